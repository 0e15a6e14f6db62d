package collyext

import (
	"context"
	"errors"
	"io/fs"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/collyext/internal/adopt"
	"github.com/collyheal/collyheal/robust"
)

// storeTimeout bounds the calls to the store that have no context of the user's.
const storeTimeout = 10 * time.Second

// selectors is the part of a tracker that only an existing crawler needs.
type selectors struct {
	*adopt.Tree
	tracker    *tracker
	validators validators
	callbacks  list[uintptr]

	called  atomic.Bool  // some callback has begun, so that some inner selectors may be known
	samples atomic.Int64 // how many pages have been offered as one
	sampled atomic.Int64 // when the latest was taken, in nanoseconds

	saving  sync.Mutex // held while the notes are saved
	retryAt time.Time  // after a failed save

	mu             sync.Mutex
	undecided      []*colly.Response // see postpone
	undecidedBytes int
}

func (s *selectors) load(ctx context.Context) {
	t := s.tracker
	err := t.healer.Load(ctx)
	if err == nil {
		s.Follow(t.healer.Set())
		err = s.LoadNotes(ctx, t.store, t.name)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.trouble("store failed", err)
	}
}

// options are those for deciding a page on which some selectors have found their elements.
func (s *selectors) options(given robust.Labels) robust.ExtractOptions {
	opts := robust.ExtractOptions{Given: given, MinConfidence: s.tracker.minConfidence}
	if s.validators.exist() {
		opts.Validate = func(path []string, text string) error { return s.validators.check(adopt.NameOf(path), text) }
	}
	return opts
}

const (
	// Every one of the firstSamples is checked and taught, and then a page in each samplePeriod.
	// That is every page of a polite crawl, and about a hundredth of the time of a fast one.
	firstSamples = 20
	samplePeriod = 500 * time.Millisecond
)

func (s *selectors) takesSample() bool {
	if !s.called.Load() {
		return false
	}
	if s.samples.Add(1) <= firstSamples {
		return true
	}
	now, last := time.Now().UnixNano(), s.sampled.Load()
	return now-last >= int64(samplePeriod) && s.sampled.CompareAndSwap(last, now)
}

// saveSoon saves the notes in the background, unless that is going on or has just failed.
func (s *selectors) saveSoon() {
	if !s.Unsaved() || !s.saving.TryLock() {
		return
	}
	if time.Now().Before(s.retryAt) {
		s.saving.Unlock()
		return
	}
	go func() {
		defer s.saving.Unlock()
		s.save(context.Background())
	}()
}

func (s *selectors) save(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	err := s.SaveNotes(ctx, s.tracker.store, s.tracker.name)
	if err == nil {
		s.retryAt = time.Time{}
		return
	}
	if s.retryAt.IsZero() {
		s.tracker.trouble("saving the notes on selectors failed", err)
	}
	s.retryAt = time.Now().Add(storeTimeout)
}

// finish is the last step of Wait.
func (s *selectors) finish(ctx context.Context) {
	s.review()
	s.saving.Lock()
	defer s.saving.Unlock()
	if s.Unsaved() {
		s.save(ctx)
	}
}

// Bounds on the pages that wait for a selector's first wrappers.
const (
	maxUndecidedPages = 1000
	maxUndecidedBytes = 32 << 20
)

// postpone keeps a page on which a selector matched nothing while it was still being learnt.
func (s *selectors) postpone(r *colly.Response) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.undecidedBytes+len(r.Body) <= maxUndecidedBytes && len(s.undecided) < maxUndecidedPages {
		s.undecided = append(s.undecided, r)
		s.undecidedBytes += len(r.Body)
	}
}

// review announces the postponed pages on which a selector turns out to have moved, so they can be retried.
func (s *selectors) review() {
	t := s.tracker
	set := t.healer.Set()
	if set == nil {
		return
	}
	s.Follow(set)
	s.mu.Lock()
	responses := s.undecided
	s.undecided, s.undecidedBytes = nil, 0
	s.mu.Unlock()

	revisions := set.Revisions()
	event := &Heal{Set: t.name, Revision: revisions[len(revisions)-1]}
	for _, r := range responses {
		page, err := reparsed(r, 0)
		if err != nil {
			continue
		}
		result := set.Extract(page, s.options(s.Given(page.Tree)))
		if s.Rule(page.Tree, result).Lost() {
			event.Failed = append(event.Failed, r.Request)
		}
	}
	if len(event.Failed) > 0 {
		t.log.Warn("collyheal: selectors missed on some pages before they were learnt", "failed_requests", len(event.Failed))
		t.later(func() { call(&t.onHeal, event) })
	}
}
