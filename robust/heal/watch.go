package heal

// This file is what runs on the caller's goroutine for a page that is out of the ordinary.

import (
	"slices"
	"strings"
	"time"

	"github.com/collyheal/collyheal/robust"
)

// An inbox is the work that waits for the healer's goroutine.
type inbox struct {
	poll    bool
	samples []sample // to be gathered
	audits  []sample // taught pages, to be compared with what the set reads
	lost    []sample // unlabelled pages that call for a round of fetching
}

func (in inbox) empty() bool {
	return !in.poll && len(in.samples)+len(in.audits)+len(in.lost) == 0
}

// noteTrouble passes on a page on which some field was not read by its primary.
func (h *Healer) noteTrouble(set *robust.Set, page robust.Page, result robust.Result) {
	var agreed []string
	lost := false
	h.mu.Lock()
	for field, value := range result.Fields {
		if !h.repairs(field) {
			continue
		}
		if healed(value) && corroborated(value) && result.Refusal == "" {
			agreed = append(agreed, field)
		}
		lost = lost || failed(value) || value.Status == robust.Relocated && !value.Corroborated
	}
	if !lost {
		h.endStreak()
	} else if h.opts.Fetch != nil && h.Set() == set && h.fetching.due(h.streak.Add(1)) && len(h.inbox.lost) < quorum {
		h.inbox.lost = append(h.inbox.lost, newSample(page, nil, ""))
		h.wake()
	}
	full := len(h.inbox.samples) >= maxGathered
	h.mu.Unlock()
	if len(agreed) == 0 || full {
		return
	}

	found := foundLabels(result)
	s := newSample(page, only(found, agreed), byAgreement)
	s.identity = identify(page.Tree, found)
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.inbox.samples) < maxGathered && !slices.ContainsFunc(h.inbox.samples, s.sameItem) {
		h.inbox.samples = append(h.inbox.samples, s)
		h.wake()
	}
}

func (h *Healer) endStreak() {
	if h.streak.Load() != 0 { // spares the cores a write to share
		h.streak.Store(0)
	}
}

// repairs reports whether the field is open to repair just now. It needs mu.
func (h *Healer) repairs(field string) bool {
	frozen := slices.ContainsFunc(h.opts.Frozen, func(name string) bool { return within(name, field) })
	return !frozen && !h.setbacks[field].resting()
}

// within reports whether name is that of the field or of one of its cells.
func within(name, field string) bool { return name == field || strings.HasPrefix(name, field+"/") }

const (
	maxWitnesses = 3
	sampleEvery  = 30 * time.Second
	// testimonyLasts is how long after a layout was last seen a repair must still respect it.
	testimonyLasts = 10 * time.Minute
)

// A witness is a page that was read well lately. A repair must not change what is read from
// it, and its address can be fetched again for its values. It is never stored.
type witness = sample

// takesSample picks the first few ordinary pages, and then one now and again.
func (h *Healer) takesSample() bool {
	if n := h.wanted.Load(); n > 0 {
		return h.wanted.CompareAndSwap(n, n-1)
	}
	return h.sampled.lap(sampleEvery)
}

func (h *Healer) keepWitness(page robust.Page, labels robust.Labels) {
	if len(labels) > 0 {
		h.addWitness(newSample(page, labels, byAgreement))
	}
}

func (h *Healer) addWitness(w witness) {
	h.mu.Lock()
	defer h.mu.Unlock()
	others := slices.DeleteFunc(slices.Clone(h.witnesses), func(old witness) bool { return w.url != "" && old.url == w.url })
	others = append(others, w)
	h.witnesses = others[max(0, len(others)-maxWitnesses):]
}

// recentWitnesses returns a slice that no one changes, oldest first.
func (h *Healer) recentWitnesses() []witness {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.witnesses
}
