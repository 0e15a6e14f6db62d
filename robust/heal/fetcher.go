package heal

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/recall"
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
	lost   []sample  // unlabelled pages that call for a round
	until  time.Time // the end of the pause, as this healer last saw it in the store
	rounds int       // how many this healer has begun since the last revision
}

// noteLoss takes a page that has lost a field, and reports whether a round is due.
func (f *fetcher) noteLoss(page robust.Page) bool {
	if f.fetch == nil {
		return false
	}
	f.streak.Add(1)
	f.mu.Lock()
	defer f.mu.Unlock()
	due := (f.impatient() || time.Now().After(f.until)) && len(f.lost) < quorum
	if due {
		f.lost = append(f.lost, newSample(page, nil, ""))
	}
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

func (f *fetcher) takeLost() (lost []sample) {
	f.mu.Lock()
	defer f.mu.Unlock()
	lost, f.lost = f.lost, nil
	return lost
}

func (f *fetcher) reset() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.lost, f.until, f.rounds = nil, time.Time{}, 0
	f.endStreak()
}

// round fetches known pages, if it is this healer's turn. It also returns the pages
// that lost a field in the meantime, so that they do not start another round.
func (f *fetcher) round(ctx context.Context, set *robust.Set) (samples, lost []sample) {
	f.mu.Lock()
	impatient := f.impatient()
	f.mu.Unlock()

	ours, claim := false, fetchClaim{Until: now().Add(firstFetchPause)}
	if len(f.knownPages(set, 0)) > 0 {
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
		samples, err = f.revisit(ctx, set, f.knownPages(set, claim.Count-1))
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
	if !f.impatient() {
		lost, f.lost = f.lost, nil
	}
	return samples, lost
}

// A knownPage is an address whose values are known. If labels is nil, the set itself has them.
type knownPage struct {
	url    string
	labels robust.Labels
}

// knownPages returns the pages to fetch in a round. Where there are too many, each round starts further down the list.
func (f *fetcher) knownPages(set *robust.Set, round int) (known []knownPage) {
	for _, address := range set.URLs() {
		known = append(known, knownPage{url: address})
	}
	for _, w := range slices.Backward(f.watch.recentWitnesses()) {
		texts := maps.Clone(w.labels)
		maps.DeleteFunc(texts, func(_ string, l robust.Label) bool { return len(l.Nodes) > 0 }) // node numbers mean nothing in a new fetch
		if w.url == "" || w.posted || len(texts) == 0 {
			continue
		}
		if i := slices.IndexFunc(known, func(k knownPage) bool { return k.url == w.url }); i >= 0 {
			known[i].labels = texts
		} else {
			known = append(known, knownPage{w.url, texts})
		}
	}
	if len(known) <= maxFetches {
		return known
	}
	first := max(0, round) % len(known)
	return read.Sample(slices.Concat(known[first:], known[:first]), maxFetches)
}

// revisit fetches pages until it has a quorum, or two have shown that the site is as it was.
// It fails only if no page could be had.
func (f *fetcher) revisit(ctx context.Context, set *robust.Set, known []knownPage) ([]sample, error) {
	var samples []sample
	var failures []error
	reached, unchanged := map[string]bool{}, 0
	for _, k := range known {
		if len(samples) == quorum || unchanged == 2 || ctx.Err() != nil {
			break
		}
		page, err := f.get(ctx, k.url)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		if page.URL != "" && (reached[page.URL] || leadsUp(k.url, page.URL)) {
			continue
		}
		reached[page.URL] = true
		page.URL = k.url
		result := f.watch.read(set, page)
		if allWellRead(result) {
			unchanged++
			continue
		}
		if labels := f.recall(set, page, k.labels, result); len(labels) > 0 {
			samples = append(samples, newSample(page, labels, byRecall))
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

// recall returns the known values of the fields that need them. Where the page's own evidence
// agrees on another value, the known one is stale.
func (f *fetcher) recall(set *robust.Set, page robust.Page, known robust.Labels, result robust.Result) robust.Labels {
	var labels robust.Labels
	if known == nil {
		labels = recall.Labels(set, page)
	} else {
		labels = set.RecallFrom(page, known)
	}
	maps.DeleteFunc(labels, func(field string, label robust.Label) bool {
		value := result.Fields[field]
		stale := value.Corroborated && !failed(value) && !covers(value.Label(), label)
		needsRepair := f.watch.setbacks.open(field) && !wellRead(value)
		return blank(label) || !needsRepair || stale
	})
	return labels
}
