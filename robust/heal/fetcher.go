package heal

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/secret"
)

const (
	maxFetches      = 7 // in a round
	fetchTimeout    = time.Minute
	firstFetchPause = time.Minute
	maxFetchPause   = 6 * time.Hour
	// firstPatience is how many pages in a row must lose a field to cut a pause short. Without
	// that, one stray error page would put off the repair of a redesign that came just after.
	firstPatience = 3
)

// A fetchClaim is kept in the store, so that all processes together pause between rounds of fetching.
type fetchClaim struct {
	Revision int       `json:"revision"`
	Count    int       `json:"count"` // of rounds under that revision
	Until    time.Time `json:"until"`
}

// A fetcher gets pages whose values are known, in rounds with growing pauses, when pages lose a field.
type fetcher struct {
	fetch func(ctx context.Context, url string) (robust.Page, error) // may be nil
	shelf *shelf
	watch *watch
	send  func(Event)

	streak atomic.Int64 // how many pages in a row have lost a field

	mu     sync.Mutex
	called bool      // for a round
	until  time.Time // the end of the pause, as this healer last saw it in the store
	rounds int       // how many this healer has begun since the last revision
}

// noteLoss counts a page that has lost a field, and reports whether a round is due.
func (f *fetcher) noteLoss() bool {
	if f.fetch == nil {
		return false
	}
	f.streak.Add(1)
	f.mu.Lock()
	defer f.mu.Unlock()
	due := f.impatient() || time.Now().After(f.until)
	f.called = f.called || due
	return due
}

// impatient reports whether enough pages in a row have lost a field to cut the pause short.
// The number doubles with each round. It needs the lock.
func (f *fetcher) impatient() bool {
	return f.streak.Load() >= firstPatience<<min(max(f.rounds-1, 0), 32)
}

func (f *fetcher) endStreak() {
	if f.streak.Load() != 0 { // a write on every page would make the cores contend
		f.streak.Store(0)
	}
}

// takeCall reports whether a page has called for a round since the last one.
func (f *fetcher) takeCall() (called bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	called, f.called = f.called, false
	return called
}

func (f *fetcher) reset() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.called, f.until, f.rounds = false, time.Time{}, 0
	f.endStreak()
}

// round fetches known pages, if it is this healer's turn.
func (f *fetcher) round(ctx context.Context, set *robust.Set) (samples []sample) {
	f.mu.Lock()
	impatient := f.impatient()
	f.mu.Unlock()

	ours, claim := false, fetchClaim{Until: now().Add(firstFetchPause)}
	known := set.URLs()
	if len(known) > 0 {
		claim = f.shelf.edit(ctx, set, func(p *pool) {
			if p.claim.Revision != set.Revision() {
				p.claim = fetchClaim{Revision: set.Revision()}
			}
			ours = impatient || !now().Before(p.claim.Until)
			if ours {
				p.claim.Until = now().Add(doubled(firstFetchPause, p.claim.Count, maxFetchPause))
				p.claim.Count++
			}
		}).claim
	}
	var err error
	if ours {
		samples, err = f.revisit(ctx, set, share(known, claim.Count-1))
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	if err != nil && ctx.Err() == nil && f.rounds == 0 {
		f.send(Event{Kind: RepairFailed, Err: err})
	}
	f.until = claim.Until
	if ours || impatient {
		f.rounds++
		f.endStreak()
	}
	f.called = f.called && f.impatient() // the pages that were lost meanwhile have had their round
	return samples
}

// share returns the addresses to fetch in a round. Where there are too many, each round starts further down the list.
func share(known []string, round int) []string {
	if len(known) <= maxFetches {
		return known
	}
	first := max(0, round) % len(known)
	return read.Sample(slices.Concat(known[first:], known[:first]), maxFetches)
}

// revisit fetches pages until it has a quorum, or two have shown that the site is as it was.
// It fails only if no page could be had.
func (f *fetcher) revisit(ctx context.Context, set *robust.Set, known []string) ([]sample, error) {
	var samples []sample
	var failures []error
	reached, unchanged := map[string]bool{}, 0
	for _, address := range known {
		if len(samples) == quorum || unchanged == 2 || ctx.Err() != nil {
			break
		}
		page, err := f.get(ctx, address)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		if page.URL != "" && (reached[page.URL] || leadsUp(address, page.URL)) {
			continue
		}
		reached[page.URL] = true
		page.URL = address
		result := f.watch.read(set, page)
		if allWellRead(result) {
			unchanged++
			continue
		}
		if lost := f.watch.lostFields(result); lost != nil {
			samples = append(samples, lostSample(set, page, result, lost, byFetching))
		}
	}
	if len(failures) == len(known) {
		return nil, errors.Join(failures...)
	}
	return samples, nil
}

func (f *fetcher) get(ctx context.Context, address string) (page robust.Page, err error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	err = protect(func() (err error) { page, err = f.fetch(ctx, address); return err })
	if err != nil {
		return page, fmt.Errorf("fetching %s again: %w", secret.Clean(address), err)
	}
	return page, nil
}

// leadsUp reports whether a redirect went to a page above the item, such as its category,
// where its values may well stand in a list.
func leadsUp(from, to string) bool {
	a, errA := url.Parse(from)
	b, errB := url.Parse(to)
	return errA == nil && errB == nil &&
		strings.HasPrefix(strings.TrimRight(a.Path, "/"), strings.TrimRight(b.Path, "/")+"/")
}
