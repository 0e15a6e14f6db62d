package labeller

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/collyheal/collyheal/robust/unstable"

	"github.com/natefinch/atomic"

	"github.com/collyheal/collyheal/collyext/internal/labelfile"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

// DraftOf returns the file that has the unsaved work on an examples file, in the same form.
func DraftOf(examples string) string { return examples + ".draft" }

// BackupOf returns the file that takes a version which would otherwise be lost.
func BackupOf(examples string) string { return examples + ".bak" }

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

// file returns some work as an examples file, whose fetched pages have no copies yet.
func (s *Session) file(w *work) labelfile.File {
	file := s.opts.File
	file.Examples, file.Order = nil, w.order
	for i, p := range s.pages {
		if len(w.labels[i]) > 0 {
			file.Examples = append(file.Examples, labelfile.Example{Page: cmp.Or(p.File, s.copyOf(p)), URL: p.storedAddress(), Labels: w.labels[i]})
		}
	}
	return file
}

// storedAddress has no key, unless the user has written it into the file.
func (p Page) storedAddress() string {
	if p.Labels != nil {
		return p.Address
	}
	return unstable.CleanURL(p.Address)
}

// copyOf returns the path of a fetched page's copy, as seen from the examples file. No other page gets that name.
func (s *Session) copyOf(p Page) string {
	const longest = 40
	words := strings.FieldsFunc(strings.ToLower(unstable.CleanURL(p.Address)), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := strings.Join(words, "-")
	sum := sha256.Sum256(p.Body)
	return fmt.Sprintf("%s/%s-%x.html", stem(s.opts.Examples)+copiesSuffix, strings.Trim(name[max(0, len(name)-longest):], "-"), sum[:4])
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// A new file gets the usual mode, and a link stays one.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	path, err = filepath.EvalSymlinks(path)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}

// writeWork writes an examples file and the fetched pages that it needs. It returns the paths of those.
func (s *Session) writeWork(path string) (copies []string, err error) {
	for i, p := range s.pages {
		if p.File != "" || len(s.work().labels[i]) == 0 {
			continue
		}
		name := filepath.Join(filepath.Dir(path), s.copyOf(p))
		copies = append(copies, name)
		if _, err := os.Stat(name); err == nil {
			continue
		}
		if err := write(name, p.Body); err != nil {
			return nil, err
		}
	}
	text, err := s.file(s.work()).Format(path)
	if err == nil {
		err = write(path, text)
	}
	return copies, err
}

func (s *Session) writeDraft() error {
	draft := DraftOf(s.opts.Examples)
	if s.work() == s.saved || len(s.work().fields()) == 0 {
		return os.RemoveAll(draft)
	}
	_, err := s.writeWork(draft)
	return err
}

// backUpOtherEdits keeps the examples file if something else has changed it, and returns what to tell the user.
func (s *Session) backUpOtherEdits() (string, error) {
	now, _ := os.ReadFile(s.opts.Examples) // there may be none yet
	if len(now) == 0 || bytes.Equal(now, s.onDisk) {
		return "", nil
	}
	backup := BackupOf(s.opts.Examples)
	return fmt.Sprintf("%s had been changed by something else. That version is now in %s. ", s.opts.Examples, backup), write(backup, now)
}

// A receipt says what was saved.
type receipt struct {
	Files []string `json:"files"`
	// Warning names what the wrappers lack, and any backup.
	Warning string `json:"warning"`
	Code    string `json:"code"`
}

func (s *Session) save(ctx context.Context) (r receipt, err error) {
	if err := s.settled(ctx); err != nil {
		return r, err
	}
	defer s.mu.Unlock()
	if len(s.work().fields()) == 0 {
		return r, errors.New("there is nothing to save yet: click a value on the page, and name it")
	}
	var copies []string
	r.Warning, err = s.backUpOtherEdits()
	if err == nil {
		copies, err = s.writeWork(s.opts.Examples)
	}
	if err != nil {
		return r, fmt.Errorf("nothing was saved: %w", err)
	}
	s.onDisk, _ = os.ReadFile(s.opts.Examples) // at worst, the next save makes a needless backup
	r.Files = append([]string{s.opts.Examples}, copies...)
	s.saved = s.work()
	s.announce()
	if err := s.writeDraft(); err != nil {
		return r, err
	}
	if s.trial.set == nil {
		r.Warning += "No field could be learnt, so no wrappers were written."
		return r, nil
	}
	for _, fault := range s.trial.faults {
		if e, ok := errors.AsType[*robust.FieldError](fault); ok {
			r.Warning += fmt.Sprintf("%q could not be learnt, and is not in the wrappers. ", e.Field)
		}
	}
	if err := heal.Save(ctx, heal.File(s.opts.Wrappers), stem(s.opts.Wrappers), s.trial.set); err != nil {
		return r, fmt.Errorf("the examples were saved, but not the wrappers: %w", err)
	}
	r.Files = append(r.Files, s.opts.Wrappers)
	r.Code, err = s.crawler()
	return r, err
}
