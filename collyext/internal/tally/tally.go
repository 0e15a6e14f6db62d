// Package tally counts how the fields of one set end, and tells which outcomes are news.
package tally

import (
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/collyheal/collyheal/robust"
)

var statuses = [...]robust.Status{robust.Primary, robust.Fallback, robust.Relocated, robust.Absent, robust.Failed}

type counts [len(statuses)]int64

func (c *counts) of(s robust.Status) *int64 { return &c[slices.Index(statuses[:], s)] }

// A Page holds the outcome of each field on one page.
type Page []Outcome

// An Outcome sums up one field on one page, where a cell may have ended in many ways.
type Outcome struct {
	Field string
	// Fallback is the first value that the primary did not give, and Failed the first failure.
	Fallback, Failed *robust.Value
	counts           counts
}

// Note adds one value of a field.
func (p *Page) Note(field string, v robust.Value) {
	i := slices.IndexFunc(*p, func(o Outcome) bool { return o.Field == field })
	if i < 0 {
		i, *p = len(*p), append(*p, Outcome{Field: field})
	}
	o := &(*p)[i]
	*o.counts.of(v.Status)++
	switch {
	case v.Status == robust.Failed && o.Failed == nil:
		o.Failed = new(v)
	case v.Status.Found() && v.Status != robust.Primary && o.Fallback == nil:
		o.Fallback = new(v)
	}
}

const (
	// calmPages is how many pages without trouble make the same trouble news again.
	calmPages = 100
	// maxTopics bounds what is remembered, and so reported, for a field between calm spells.
	maxTopics = 16
	// A field has vanished after minRun pages without it, or more if it was often absent:
	// so many that a run that long had less than runChance of coming about by itself.
	minRun    = 10
	runChance = 1e-6
	// shortCrawl is the fewest pages from which a whole crawl without a field is news.
	shortCrawl = 5
)

// A Tally is safe for concurrent use, and its zero value is ready.
type Tally struct {
	mu     sync.Mutex
	fields map[string]*history
}

type history struct {
	counts          counts
	present, absent int // pages, up to the latest on which the field was present
	run             int // pages without it since
	vanished        bool
	calm            int
	topics          map[string]bool
}

func (t *Tally) history(field string) *history {
	if t.fields[field] == nil {
		if t.fields == nil {
			t.fields = map[string]*history{}
		}
		t.fields[field] = &history{topics: map[string]bool{}}
	}
	return t.fields[field]
}

// An Absence is a field that the latest so many pages all lacked.
type Absence struct {
	Field string
	Pages int
}

// Add counts a page, and returns the fields that it shows to have vanished.
// A field vanishes once, until it is found again.
func (t *Tally) Add(page Page) []Absence {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.history("").rest()
	var vanished []Absence
	for _, o := range page {
		h := t.history(o.Field)
		for i, n := range o.counts {
			h.counts[i] += n
		}
		h.rest()
		switch {
		case *o.counts.of(robust.Primary) > 0 || o.Fallback != nil:
			if !h.vanished {
				h.absent += h.run
			}
			h.present, h.run, h.vanished = h.present+1, 0, false
		case o.Failed == nil:
			h.run++
			rate := float64(h.absent+1) / float64(h.absent+h.present+2)
			if !h.vanished && h.run >= minRun && math.Pow(rate, float64(h.run)) < runChance {
				h.vanished = true
				vanished = append(vanished, Absence{o.Field, h.run})
			}
		}
	}
	return vanished
}

func (h *history) rest() {
	if h.calm++; h.calm > calmPages {
		clear(h.topics)
	}
}

// NeverFound returns the fields that every page so far lacked, for the end of a crawl
// too short for [Tally.Add] to tell. They count as vanished from then on.
func (t *Tally) NeverFound() []Absence {
	t.mu.Lock()
	defer t.mu.Unlock()
	var vanished []Absence
	for _, field := range slices.Sorted(maps.Keys(t.fields)) {
		if h := t.fields[field]; !h.vanished && h.present == 0 && h.run >= shortCrawl {
			h.vanished = true
			vanished = append(vanished, Absence{field, h.run})
		}
	}
	return vanished
}

// News notes trouble of some topic with a field, or with a whole page if field is empty,
// and reports whether it is the first of its kind since things were last calm.
func (t *Tally) News(field, topic string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	h := t.history(field)
	h.calm = 0
	if h.topics[topic] || len(h.topics) >= maxTopics {
		return false
	}
	h.topics[topic] = true
	return true
}

// Counts returns how often each field has ended in each status.
func (t *Tally) Counts() map[string]map[robust.Status]int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	all := map[string]map[robust.Status]int64{}
	for field, h := range t.fields {
		if h.counts == (counts{}) {
			continue
		}
		all[field] = map[robust.Status]int64{}
		for i, n := range h.counts {
			if n > 0 {
				all[field][statuses[i]] = n
			}
		}
	}
	return all
}
