// Package labeller serves the page on which "collyheal label" lets a user label pages by pointing,
// and the page of "collyheal review" (review.go).
//
// All that a user does is an edit of the examples, as the examples file has them. After each, the
// wrappers are learnt again in the background and tried on every page. The browser holds no work.
package labeller

import (
	"context"
	"net/url"
	"sync"

	"github.com/collyheal/collyheal/collyext/internal/labelfile"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/unstable"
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

	base          *url.URL
	pointer       unstable.Pointer
	unshown       func() []unstable.Unshown
	byText        func() map[string]dom.Node
	sharedSources func() map[string]bool
}

func (p Page) prepared() Page {
	p.base, p.pointer = p.findBase(), unstable.NewPointer(p.Page)
	p.unshown = sync.OnceValue(func() []unstable.Unshown { return unstable.UnshownOn(p.Page) })
	p.byText = sync.OnceValue(p.indexTexts)
	p.sharedSources = sync.OnceValue(p.findSharedSources)
	return p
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

	// editing is held for the whole of an edit or a save, which may take a while. mu is only ever held briefly.
	editing sync.Mutex

	mu sync.Mutex
	// history has every state of the work, and now is the number of the present one.
	history []*work
	now     int
	trial   trial
	disk    disk
	cancel  context.CancelFunc
	running sync.WaitGroup
	// changed is closed, and version raised, whenever there is something new to show.
	changed chan struct{}
	version int
}

// New starts a session, which must be closed.
func New(pages []Page, opts Options) *Session {
	first := &work{order: opts.File.Order}
	for i, p := range pages {
		pages[i] = p.prepared()
		first.labels = append(first.labels, p.Labels)
	}
	s := &Session{opts: opts, pages: pages, history: []*work{first}, changed: make(chan struct{}), cancel: func() {}}
	s.disk = openDisk(opts, first)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.retry()
	return s
}

// Close ends the learning, and returns what the user should know of the files, in sentences.
func (s *Session) Close() (warnings []string) {
	s.mu.Lock()
	s.cancel()
	warnings = s.farewell()
	s.mu.Unlock()
	s.running.Wait()
	return warnings
}

// await returns once a condition holds, which it tests under the lock.
func (s *Session) await(ctx context.Context, holds func() bool) error {
	for {
		s.mu.Lock()
		isDone, changed := holds(), s.changed
		s.mu.Unlock()
		if isDone {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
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
	s.now = number
	s.disk.draftFault = s.writeDraft()
	s.retry()
}
