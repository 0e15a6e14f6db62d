// Package collyext gives a colly crawler selectors that heal when a site's markup changes.
//
// There are three ways in. [Extension.Protect] is one line in a crawler that stays as it is.
// [Extension.Pages] knows each of a crawler's selectors, and so heals more. [Learn] and [Load]
// fill your structs from a few labelled pages, with no selectors at all, and heal the most.
//
// Every callback and hook runs within one of colly's callbacks or within [Extension.Wait],
// so it needs locks only where a callback of colly's would.
package collyext

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/collyext/internal/interrupt"
	"github.com/collyheal/collyheal/collyext/internal/runs"
	"github.com/collyheal/collyheal/models/treeedit"
	"github.com/collyheal/collyheal/robust/heal"
)

// An Extension serves one collector. It holds the store, the hooks and the wrapper sets,
// and shares them with the extensions that [Extension.Attach] returns.
// Its methods are safe for concurrent use.
type Extension struct {
	*shared
	collector *colly.Collector
	hookItems sync.Once
	protects  atomic.Bool
	counters  list[counter]
	visits    sync.Map // weak.Pointer[colly.Request] → *visit; not in Ctx, which a request's children share
}

// shared is what the extensions of one [New] have in common.
type shared struct {
	settings
	hooks

	extensions list[*Extension]
	trackers   list[*tracker]
	readers    list[reader]
	mistakes   list[error]  // in the user's program, such as invalid selectors
	fullURLs   sync.Map     // an example's address as it is stored → as it was given, with any login or key
	responses  atomic.Int64 // tells Wait whether anything happened while it waited

	mu      sync.Mutex // guards the rest, and makes a search and an add one step
	pending []func()   // hooks that wait for a goroutine of the crawl's
}

// New attaches an extension to c. Call it before the first visit.
func New(c *colly.Collector, options ...Option) *Extension {
	s := &shared{}
	for _, option := range options {
		option(&s.settings)
	}
	if s.store == nil {
		s.store = heal.Dir("wrappers")
	}
	if s.model == nil {
		s.model = treeedit.Default()
	}
	if s.logger == nil {
		s.logger = slog.Default()
	}
	if least := s.minConfidence; !(least >= 0 && least <= 1) { // also for NaN
		s.mistake(fmt.Errorf("collyheal: the least confidence must be from 0 to 1, not %v", least))
		s.minConfidence = 0
	}
	if err := s.bounds.Check(); err != nil {
		s.mistake(fmt.Errorf("collyheal: %w", err))
		s.bounds = runs.Bounds{}
	}
	for name, floor := range s.floors {
		if err := floor.Check(); err != nil {
			s.mistake(fmt.Errorf("collyheal: set %q: %w", name, err))
			delete(s.floors, name)
		}
	}
	return s.attach(c)
}

// Attach serves another collector, such as a clone, which has none of its parent's callbacks.
// Every [Extractor] then reads that collector's pages too. [Pages] stand for one collector,
// so take those for c from the extension that is returned. Call it before c's first visit.
func (h *Extension) Attach(c *colly.Collector) *Extension { return h.attach(c) }

func (s *shared) attach(c *colly.Collector) *Extension {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, h := range s.extensions.all() {
		if h.collector == c {
			return h
		}
	}
	h := &Extension{shared: s, collector: c}
	s.extensions.add(h)
	if c.DetectCharset {
		s.logger.Warn("collyheal: the collector's DetectCharset guesses, and garbles short pages; without it, a page's own charset is read")
	}
	c.OnRequestHeaders(h.begin)
	c.OnResponseHeaders(h.noteRedirect)
	c.OnResponse(h.answer)
	c.OnError(h.abandon)
	c.OnScraped(h.end)
	if len(s.readers.all()) > 0 {
		h.readItems()
	}
	return h
}

// Wait returns when the collectors have finished, all learning and repair is done and saved,
// and so are any requests that a hook has retried. It leaves no goroutine running, and the
// extension can be used again. Call it in place of the collector's own Wait.
//
// If ctx ends first, Wait cancels the learning and returns the context's error.
// It also returns an error for each invalid option, and each invalid selector that [Pages] have met.
func (h *Extension) Wait(ctx context.Context) error {
	for {
		responses := h.responses.Load()
		_, err := interrupt.Call(ctx, h.waitForCollectors)
		for _, t := range h.trackers.all() {
			if waitErr := t.wait(ctx); err == nil {
				err = waitErr
			}
		}
		if err != nil {
			return err
		}
		if !h.runPending() && h.responses.Load() == responses {
			return errors.Join(h.mistakes.all()...)
		}
	}
}

func (s *shared) waitForCollectors() (struct{}, error) {
	for _, h := range s.extensions.all() {
		h.collector.Wait()
	}
	return struct{}{}, nil
}

// later runs a hook at the end of the next page, or in Wait. From the background it would race
// with a crawler that has no locks, and its retries with the collector's Wait.
func (s *shared) later(hook func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending = append(s.pending, hook)
}

func (s *shared) runPending() bool {
	s.mu.Lock()
	pending := s.pending
	s.pending = nil
	s.mu.Unlock()
	for _, hook := range pending {
		hook()
	}
	return len(pending) > 0
}

// mistake reports an error in the user's program, and keeps it for Wait.
func (s *shared) mistake(err error) {
	s.logger.Error("collyheal: mistake in the crawler", "error", err)
	s.mistakes.add(err)
	s.later(func() { call(&s.onError, err) })
}

// named returns the tracker of the named set, or nil.
func (s *shared) named(name string) *tracker {
	trackers := s.trackers.all()
	if i := slices.IndexFunc(trackers, func(t *tracker) bool { return t.name == name }); i >= 0 {
		return trackers[i]
	}
	return nil
}

// register returns the tracker that has t's name from now on: t, unless another came first.
func (s *shared) register(t *tracker) *tracker {
	s.mu.Lock()
	defer s.mu.Unlock()
	if first := s.named(t.name); first != nil {
		return first
	}
	s.trackers.add(t)
	return t
}

func errNameTaken(name string) error {
	return fmt.Errorf("collyheal: the name %q is already in use for another set", name)
}

// A list only grows, so what all returns stays valid. Goroutines may share it.
type list[T any] struct {
	mu    sync.RWMutex
	items []T
}

func (l *list[T]) all() []T {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.items
}

func (l *list[T]) add(item T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.items = append(l.items, item)
}
