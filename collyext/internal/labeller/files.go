package labeller

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/collyheal/collyheal/collyext/internal/labelfile"
	"github.com/collyheal/collyheal/collyext/internal/save"
	"github.com/collyheal/collyheal/robust/unstable"
)

// This file writes the examples and their draft, and keeps track of what is on the disk.

// DraftOf returns the file that has the unsaved work on an examples file, in the same form.
func DraftOf(examples string) string { return examples + ".draft" }

// BackUp keeps a version of an examples file that would otherwise be lost, and returns where. Earlier backups get a number.
func BackUp(examples string, text []byte) (backup string, err error) {
	backup = examples + ".bak"
	exists := func(name string) bool { _, err := os.Lstat(name); return err == nil }
	if exists(backup) {
		if err := os.Rename(backup, freeName(backup, exists)); err != nil {
			return "", err
		}
	}
	return backup, write(backup, text)
}

// isFetched reports whether the page was given as a URL, now or when its copy was saved.
func (p Page) isFetched() bool {
	return p.File == "" || p.Address != "" && strings.HasSuffix(filepath.Dir(p.File), copiesSuffix)
}

func (p Page) name() string {
	if p.isFetched() {
		return unstable.CleanURL(p.Address)
	}
	return p.File
}

const copiesSuffix = ".pages"

// storedAddress returns the page's URL for the examples file. It has no secrets, unless the user has written them there.
// After a redirect it is the last address, since the copy's links start from that.
func (p Page) storedAddress() string {
	if last := unstable.CleanURL(p.URL); p.File == "" && last != unstable.CleanURL(p.Address) {
		return last
	}
	if p.Labels != nil {
		return p.Address
	}
	return unstable.CleanURL(p.Address)
}

// copyOf returns the path of a fetched page's copy, as seen from the examples file. No other page gets that name.
func (s *Session) copyOf(p Page) string {
	const longest = 40
	isUnfit := func(r rune) bool { return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789", r) }
	words := strings.FieldsFunc(strings.ToLower(unstable.CleanURL(p.Address)), isUnfit)
	name := strings.Join(words, "-")
	sum := sha256.Sum256(p.Body)
	return fmt.Sprintf("%s/%s-%x.html", stem(s.opts.Examples)+copiesSuffix, strings.Trim(name[max(0, len(name)-longest):], "-"), sum[:4])
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return save.File(path, data)
}

// writeWork writes an examples file and the fetched pages that it needs. It returns the paths of those pages.
func (s *Session) writeWork(path string) (copies []string, err error) {
	w, file := s.work(), s.opts.File
	file.Examples, file.Order = nil, w.order
	for i, p := range s.pages {
		if len(w.labels[i]) == 0 {
			continue
		}
		example := labelfile.Example{Page: cmp.Or(p.File, s.copyOf(p)), URL: p.storedAddress(), Labels: w.labels[i]}
		file.Examples = append(file.Examples, example)
		if p.File != "" {
			continue
		}
		name := filepath.Join(filepath.Dir(path), example.Page)
		copies = append(copies, name)
		if _, err := os.Stat(name); err == nil {
			continue
		}
		if err := write(name, p.Body); err != nil {
			return nil, err
		}
	}
	text, err := file.Format(path)
	if err == nil {
		err = write(path, text)
	}
	return copies, err
}

// A disk is what is known of the files.
type disk struct {
	// examples is the work that the examples file has, and wrappers the one that the wrappers were learnt from.
	examples, wrappers *work
	// text is that of the examples file, as it was last read or written.
	text []byte
	// backup tells of a version that was changed by hand. The faults are those of the last writes.
	backup                    string
	draftFault, wrappersFault error
}

func openDisk(opts Options, first *work) (d disk) {
	d.text, _ = os.ReadFile(opts.Examples) // there may be none yet
	if !opts.Unsaved {
		d.examples = first
	}
	if _, err := os.Stat(opts.Wrappers); err == nil || len(first.fields()) == 0 {
		d.wrappers = d.examples
	}
	return d
}

func (d *disk) troubles() (sentences []string) {
	if d.draftFault != nil {
		sentences = append(sentences, fmt.Sprintf("Your work is kept only until the command ends: %v.", d.draftFault))
	}
	if d.wrappersFault != nil {
		sentences = append(sentences, fmt.Sprintf("The wrappers are not saved: %v.", d.wrappersFault))
	}
	if d.backup != "" {
		sentences = append(sentences, d.backup)
	}
	return sentences
}

// The rest of this file needs the lock.

func (s *Session) isSaved() bool { return s.disk.examples == s.work() && s.disk.wrappers == s.work() }

func (s *Session) farewell() []string {
	sentences := s.disk.troubles()
	switch {
	case s.isSaved() || len(s.work().fields()) == 0 || s.disk.draftFault != nil:
	case s.disk.examples != s.work():
		sentences = append(sentences, fmt.Sprintf("The last changes are not saved. The same command brings them back from %s.", DraftOf(s.opts.Examples)))
	default:
		sentences = append(sentences, fmt.Sprintf("The examples are saved, but %s is not. Run the same command, and save.", s.opts.Wrappers))
	}
	return sentences
}

// writeDraft first keeps any edit by hand, since the next run takes a newer draft in the place of the examples file.
func (s *Session) writeDraft() error {
	draft := DraftOf(s.opts.Examples)
	if s.work() == s.disk.examples || len(s.work().fields()) == 0 {
		return os.RemoveAll(draft)
	}
	if err := s.backUpOtherEdits(); err != nil {
		return err
	}
	_, err := s.writeWork(draft)
	return err
}

// backUpOtherEdits keeps the examples file if something else has changed it.
func (s *Session) backUpOtherEdits() error {
	now, _ := os.ReadFile(s.opts.Examples) // there may be none yet
	if len(now) == 0 || bytes.Equal(now, s.disk.text) {
		return nil
	}
	backup, err := BackUp(s.opts.Examples, now)
	if err == nil {
		s.disk.text, s.disk.examples = now, nil
		s.disk.backup = fmt.Sprintf("%s had been changed by something else. That version is now in %s.", s.opts.Examples, backup)
	}
	return err
}
