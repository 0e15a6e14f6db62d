package heal

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/collyheal/collyheal/robust"
)

const (
	maxExampleFetches = 4
	fetchTimeout      = time.Minute
	firstFetchPause   = time.Minute
	maxFetchPause     = 6 * time.Hour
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

// A fetchBackoff is this healer's own reckoning of the rounds since the last revision.
type fetchBackoff struct {
	until  time.Time
	rounds int
}

func (b fetchBackoff) due(streak int64) bool { return b.impatient(streak) || time.Now().After(b.until) }

func (b fetchBackoff) impatient(streak int64) bool {
	return streak >= firstPatience<<min(max(b.rounds-1, 0), 32)
}

// doubled returns first, doubled n times but no further than limit.
func doubled(first time.Duration, n int, limit time.Duration) time.Duration {
	return min(first<<min(max(n, 0), 20), limit)
}

// refetch does one round of fetching known pages, if it is this healer's turn.
// It also returns the pages that were lost in the meantime, for which the round has done as well.
func (h *Healer) refetch(ctx context.Context) (samples, lost []sample) {
	set := h.Set()
	known := h.knownPages(set)
	h.mu.Lock()
	impatient := h.fetching.impatient(h.streak.Load())
	h.mu.Unlock()

	ours, until := false, now().Add(firstFetchPause)
	if len(known) > 0 {
		until = h.editPool(ctx, set, func(p *pool) {
			if p.claim.Revision != set.Revision() {
				p.claim = fetchClaim{Revision: set.Revision()}
			}
			if ours = impatient || !now().Before(p.claim.Until); ours {
				p.claim.Until = now().Add(doubled(firstFetchPause, p.claim.Count, maxFetchPause))
				p.claim.Count++
			}
		}).claim.Until
	}
	var err error
	if ours {
		samples, err = h.revisit(ctx, set, known)
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	if err != nil && ctx.Err() == nil && h.fetching.rounds == 0 {
		h.queue(Event{Kind: RepairFailed, Err: err})
	}
	h.fetching.until = until
	if ours || impatient {
		h.fetching.rounds++
		h.endStreak()
	}
	if !h.fetching.impatient(h.streak.Load()) {
		lost, h.inbox.lost = h.inbox.lost, nil
	}
	return samples, lost
}

// A knownPage is an address whose values are known: to the set itself, if labels is nil.
type knownPage struct {
	url    string
	labels robust.Labels
}

func (h *Healer) knownPages(set *robust.Set) []knownPage {
	var known []knownPage
	for _, w := range slices.Backward(h.recentWitnesses()) {
		texts := maps.Clone(w.labels)
		maps.DeleteFunc(texts, func(_ string, l robust.Label) bool { return len(l.Nodes) > 0 }) // they were nodes of that visit
		if w.url != "" && len(texts) > 0 {
			known = append(known, knownPage{w.url, texts})
		}
	}
	var examples []knownPage
	for _, address := range set.URLs() {
		if len(examples) < maxExampleFetches && !slices.ContainsFunc(known, func(k knownPage) bool { return k.url == address }) {
			examples = append(examples, knownPage{url: address})
		}
	}
	return append(examples, known...)
}

// revisit fetches pages until it has a quorum, or two have shown that the site is as it was.
// It fails only if no page could be had.
func (h *Healer) revisit(ctx context.Context, set *robust.Set, known []knownPage) ([]sample, error) {
	var samples []sample
	var failures []error
	reached, unchanged := map[string]bool{}, 0
	for _, k := range known {
		if len(samples) == quorum || unchanged == 2 || ctx.Err() != nil {
			break
		}
		page, err := h.fetch(ctx, k.url)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		if page.URL != "" && (reached[page.URL] || leadsUp(k.url, page.URL)) {
			continue
		}
		reached[page.URL] = true
		page.URL = k.url
		if result := extract(set, page, robust.ExtractOptions{}); allWellRead(result) {
			unchanged++
		} else if labels := h.recall(set, page, k.labels, result); len(labels) > 0 {
			samples = append(samples, newSample(page, labels, byRecall))
		}
	}
	if len(failures) == len(known) {
		return nil, errors.Join(failures...)
	}
	return samples, nil
}

func (h *Healer) fetch(ctx context.Context, address string) (page robust.Page, err error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	if err = protect(func() (err error) { page, err = h.opts.Fetch(ctx, address); return err }); err != nil {
		return page, fmt.Errorf("fetching %s again: %w", scrubber{known: secretsOf(address)}.text(address), err)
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
func (h *Healer) recall(set *robust.Set, page robust.Page, known robust.Labels, result robust.Result) robust.Labels {
	var labels robust.Labels
	if known == nil {
		labels = set.Recall(page)
	} else {
		labels = set.RecallFrom(page, known)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(labels, func(field string, label robust.Label) bool {
		value := result.Fields[field]
		stale := value.Corroborated && !failed(value) && !covers(value.Label(), label)
		return blank(label) || !h.repairs(field) || wellRead(value) || stale
	})
	return labels
}
