// Package labeller serves the page on which "collyheal label" lets a user label pages by pointing.
//
// All that a user does is an edit of the examples, as the examples file has them. After each, the
// wrappers are learnt again in the background and tried on every page. The browser holds no work.
package labeller

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"sync"

	"github.com/collyheal/collyheal/robust/unstable"

	"github.com/collyheal/collyheal/collyext/internal/labelfile"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// A Page is one of those that can be labelled.
type Page struct {
	robust.Page
	// File is its path as the examples file has it, and is empty for a page that was fetched.
	File string
	// Address is its URL as it was given.
	Address string
	// Body is that of a fetched page, in UTF-8. It is saved once the page has labels.
	Body []byte
	// Labels are those that it starts with.
	Labels robust.Labels

	base    *url.URL
	unshown func() []unstable.Unshown
	byText  func() map[string]dom.Node
}

// Options say where a session's work goes, and how it learns.
type Options struct {
	Examples, Wrappers string // paths
	// File is what the examples file has. Only its order and its comments are used.
	File labelfile.File
	// Unsaved says that the labels come from a draft.
	Unsaved bool
	Learn   robust.LearnOptions
}

// A Session is the work on one examples file.
type Session struct {
	opts  Options
	pages []Page

	mu sync.Mutex
	// history has every state of the work, and now is the number of the present one.
	history []*work
	now     int
	saved   *work
	onDisk  []byte // the examples file, as it was last read or written
	trial   trial
	trouble string // with the draft
	cancel  context.CancelFunc
	running sync.WaitGroup
	// changed is closed, and version raised, whenever there is something new to show.
	changed chan struct{}
	version int
}

// A work is the labels of each page. It never changes once it is in the history.
type work struct {
	labels []robust.Labels
	order  []string // of the names of fields and columns
}

// A trial is what the wrappers of some work make of the pages.
type trial struct {
	of          *work
	set         *robust.Set // nil if nothing could be learnt
	faults      []error
	results     []robust.Result
	suggestions []unstable.Suggestion
	// progress says what is being done for the next trial, and is empty if this is up to date.
	progress string
}

// New starts a session, which must be closed.
func New(pages []Page, opts Options) *Session {
	first := &work{order: opts.File.Order}
	for i, p := range pages {
		pages[i].base = p.findBase()
		pages[i].unshown = sync.OnceValue(func() []unstable.Unshown { return unstable.UnshownOn(p.Page) })
		pages[i].byText = sync.OnceValue(p.indexTexts)
		first.labels = append(first.labels, p.Labels)
	}
	s := &Session{opts: opts, pages: pages, history: []*work{first}, changed: make(chan struct{}), cancel: func() {}}
	s.onDisk, _ = os.ReadFile(opts.Examples) // there may be none yet
	if !opts.Unsaved {
		s.saved = first
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.retry()
	return s
}

// Close ends the learning, and reports whether there is work that has not been saved.
func (s *Session) Close() (unsaved bool) {
	s.mu.Lock()
	s.cancel()
	unsaved = s.saved != s.work()
	s.mu.Unlock()
	s.running.Wait()
	return unsaved
}

// These need the lock.

func (s *Session) work() *work { return s.history[s.now] }

func (s *Session) announce() {
	close(s.changed)
	s.changed = make(chan struct{})
	s.version++
}

// moveTo makes another state of the history the present one.
func (s *Session) moveTo(number int) {
	if number < 0 || number >= len(s.history) {
		return
	}
	s.now, s.trouble = number, ""
	if err := s.writeDraft(); err != nil {
		s.trouble = fmt.Sprintf("Your work is kept only until the command ends: %v", err)
	}
	s.retry()
}

// retry starts a trial of the present work, in the place of any under way.
func (s *Session) retry() {
	s.cancel()
	ctx, cancel := context.WithCancel(context.Background())
	w := s.work()
	s.cancel = cancel
	s.trial.progress = "Learning"
	s.announce()
	publish := func(update func()) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if ctx.Err() == nil {
			update()
			s.announce()
		}
	}
	s.running.Go(func() {
		t := s.try(ctx, w, func(progress string) { publish(func() { s.trial.progress = progress }) })
		publish(func() { s.trial = t })
	})
}

func (s *Session) try(ctx context.Context, w *work, progress func(string)) (t trial) {
	defer func() {
		if cause := recover(); cause != nil { // the labels must outlast a fault of ours
			t = trial{of: w, faults: []error{fmt.Errorf("learning failed: %v", cause)}}
		}
	}()
	t.of = w
	all := make([]robust.Example, len(s.pages))
	for i, p := range s.pages {
		all[i] = robust.Example{Page: p.Page, Name: p.name(), Labels: w.labels[i]}
	}
	labelled := slices.DeleteFunc(slices.Clone(all), func(e robust.Example) bool { return len(e.Labels) == 0 })
	if len(labelled) == 0 {
		return t
	}
	set, err := robust.Learn(ctx, labelled, s.opts.Learn)
	t.faults = leaves(err)
	if set == nil || len(set.Fields()) == 0 {
		return t
	}
	t.set = set
	for i := 0; i < len(all) && ctx.Err() == nil; i++ {
		if i%5 == 0 {
			progress(fmt.Sprintf("Reading page %d of %d", i+1, len(all)))
		}
		t.results = append(t.results, set.Extract(all[i].Page, robust.ExtractOptions{}))
	}
	if ctx.Err() == nil {
		t.suggestions = unstable.Suggest(set, all)
	}
	return t
}

// leaves takes joined errors apart.
func leaves(err error) (all []error) {
	joined, ok := err.(interface{ Unwrap() []error })
	switch {
	case err == nil || errors.Is(err, context.Canceled):
		return nil
	case !ok:
		return []error{err}
	}
	for _, one := range joined.Unwrap() {
		all = append(all, leaves(one)...)
	}
	return all
}

// settled locks the session once its trial is up to date.
func (s *Session) settled(ctx context.Context) error {
	for {
		s.mu.Lock()
		if s.trial.progress == "" {
			return nil
		}
		changed := s.changed
		s.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// value returns what the wrappers read for a field on a page.
func (t *trial) value(page int, field string) robust.Value {
	if page >= len(t.results) {
		return robust.Value{}
	}
	return t.results[page].Fields[field]
}
