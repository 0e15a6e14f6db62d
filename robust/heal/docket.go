package heal

import (
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// Bounds on a docket.
const (
	keptPages  = 2 // of one entry
	maxEntries = 100
	maxPast    = 12 // old values of one field
	// undoPeriod is how long an answered question is kept, to be asked again if its answer is rolled back.
	undoPeriod = 7 * 24 * time.Hour
)

// A docket is what waits for a user: the questions that healing could not decide, and the repairs that it has made.
type docket struct {
	source  string // of the set
	entries []entry
}

// An entry is a question about a field on one layout or, without a field, a repair. This is also its stored form.
type entry struct {
	ID     string   `json:"id"`
	Field  []string `json:"field,omitempty"`
	Reason string   `json:"reason,omitempty"`
	// Revision is the repair, or the one under which the field has last failed.
	Revision int `json:"revision"`
	// Since is when the entry was made, and Seen the latest day on which it was borne out.
	Since time.Time `json:"since"`
	Seen  time.Time `json:"seen"`
	// Past has the values that its fields had, since the memory will forget them.
	Past map[string][]schema.Seen `json:"past,omitempty"`

	// Dismissed says that a question is not to be asked, and Answer is the revision that has answered it.
	Dismissed bool `json:"dismissed,omitempty"`
	Answer    int  `json:"answer,omitempty"`
	// Misses are the pages on which the field has failed since that answer.
	Misses []identity `json:"misses,omitempty"`

	pages []sample
}

func (e entry) isQuestion() bool { return e.Field != nil }

func (e entry) isOpen() bool { return !e.Dismissed && e.Answer == 0 }

// nameOf is how users see a path.
func nameOf(path []string) string { return strings.Join(path, "/") }

func newEntry(set *robust.Set, fields [][]string, pages []sample) entry {
	const idLength = 6
	e := entry{ID: strings.ToLower(rand.Text()[:idLength]), Revision: set.Revision(), Since: now(), Seen: now(), Past: map[string][]schema.Seen{}}
	e.pages = slices.Clone(pages[:min(len(pages), keptPages)])
	for _, path := range fields {
		past := (*core.Set)(set).Past(path)
		slices.SortStableFunc(past, func(a, b schema.Seen) int { return pagesAt(pages, b.URL) - pagesAt(pages, a.URL) })
		e.Past[nameOf(path)] = past[:min(len(past), maxPast)]
	}
	return e
}

func pagesAt(pages []sample, address string) (count int) {
	for _, s := range pages {
		if s.url == address && address != "" {
			count++
		}
	}
	return count
}

// A failure is a field or a cell that has failed on a page.
type failure struct {
	field  []string
	reason string
}

// failuresOf returns each failed field and cell once.
func failuresOf(parent []string, values map[string]robust.Value) (failures []failure) {
	add := func(f failure) {
		if !slices.ContainsFunc(failures, func(known failure) bool { return slices.Equal(known.field, f.field) }) {
			failures = append(failures, f)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		v, path := values[name], append(slices.Clip(parent), name)
		if v.Status == robust.Failed {
			add(failure{path, v.Reason})
		}
		for _, row := range v.Items {
			for _, f := range failuresOf(path, row.Fields) {
				add(f)
			}
		}
	}
	return failures
}

// ask notes that a field has failed on a page, and returns its one question for that page's layout.
func (d *docket) ask(set *robust.Set, f failure, on sample) *entry {
	i := slices.IndexFunc(d.entries, func(e entry) bool {
		return slices.Equal(e.Field, f.field) && slices.ContainsFunc(e.pages, on.isLike)
	})
	if i < 0 {
		d.entries = append(d.entries, entry{})
		i = len(d.entries) - 1
	}
	e := &d.entries[i]
	if e.Answer != 0 && !slices.Contains(e.Misses, on.identity) {
		e.Misses = append(slices.Clip(e.Misses), on.identity)
	}
	switch {
	case e.pages == nil, e.hasOutlivedAnswer(set):
		*e = newEntry(set, [][]string{f.field}, []sample{on})
		e.Field, e.Reason = f.field, f.reason
	case e.isOpen() && len(e.pages) < keptPages && !slices.ContainsFunc(e.pages, on.sameItem):
		e.pages = append(slices.Clip(e.pages), on)
	case e.Answer == 0 && time.Since(e.Seen) > 24*time.Hour: // which spares a write for each page
		e.Seen = now()
	}
	return e
}

// hasOutlivedAnswer reports whether a question is to be asked anew, since its field has failed again: on several
// pages, or under a set that has lacked the answer for a while, as when the wrapper file was not committed.
func (e entry) hasOutlivedAnswer(set *robust.Set) bool {
	if set.Revision() < e.Answer {
		return time.Since(e.Seen) > time.Minute
	}
	return len(e.Misses) >= quorum
}

// report notes the latest revision of a set, which was learnt from some pages.
func (d *docket) report(set *robust.Set, pages []sample) {
	e := newEntry(set, (*core.Set)(set).Repaired(set.Revision()), pages)
	e.Reason, e.Since = latest(set).Reason, latest(set).Time
	d.entries = append(d.entries, e)
}

// merge takes in the entries that were made while the store was down.
func (d *docket) merge(set *robust.Set, other docket) {
	if other.source != d.source {
		return
	}
	for _, e := range other.entries {
		switch {
		case e.isQuestion():
			for _, s := range e.pages {
				asked := d.ask(set, failure{e.Field, e.Reason}, s)
				asked.Revision = min(asked.Revision, e.Revision) // so that a review sees whether a later one has settled it
			}
		case !slices.ContainsFunc(d.entries, func(known entry) bool { return known.ID == e.ID }):
			e.Revision = d.numberOf(set, e)
			d.entries = append(d.entries, e)
		}
	}
}

// numberOf returns the revision that a repair is now. It has a later one if other workers saved theirs first.
func (d *docket) numberOf(set *robust.Set, repair entry) int {
	for _, r := range set.Revisions() {
		isTaken := slices.ContainsFunc(d.entries, func(e entry) bool { return !e.isQuestion() && e.Revision == r.Number })
		if r.Number >= repair.Revision && r.Time.Equal(repair.Since) && !isTaken {
			return r.Number
		}
	}
	return repair.Revision
}

// review drops what a set has made moot, and the oldest entries while there are too many.
func (d *docket) review(set *robust.Set, read reader) {
	var entries []entry
	for _, e := range d.entries {
		if e.isQuestion() {
			e = e.reviewed(set, read)
		}
		isAhead := e.Revision > set.Revision() // of this process
		if len(e.pages) > 0 && time.Since(e.Seen) < maxGatheredAge && (e.isQuestion() || isAhead || e.stands(set)) {
			entries = append(entries, e)
		}
	}
	d.entries = entries
	for len(d.entries) > maxEntries || sizeOf(d.pages()) > maxGatheredBytes {
		d.entries = d.entries[1:]
	}
}

// stands reports whether a repair is still in a set. Its number may have gone to another, as after a fresh checkout.
func (e entry) stands(set *robust.Set) bool {
	isOurs := func(r robust.Revision) bool { return r.Number == e.Revision && r.Time.Equal(e.Since) }
	return (*core.Set)(set).Holds(e.Revision) && slices.ContainsFunc(set.Revisions(), isOurs)
}

// reviewed returns a question without its pages if it is no longer open on any. Until then they keep their numbers.
func (e entry) reviewed(set *robust.Set, read reader) entry {
	inner := (*core.Set)(set)
	isOpenOn := func(s sample) bool {
		if len(e.Field) == 1 && inner.HasRead(e.Field[0], s.url, s.time) {
			return false
		}
		isThis := func(f failure) bool { return slices.Equal(f.field, e.Field) }
		return e.Revision >= set.Revision() || slices.ContainsFunc(failuresOf(nil, read(set, s.page()).Fields), isThis)
	}
	isAnswered := e.Answer != 0 && (set.Revision() < e.Answer || inner.Holds(e.Answer))
	switch {
	case isAnswered && time.Since(e.Seen) < undoPeriod:
	case isAnswered, !slices.ContainsFunc(e.pages, isOpenOn):
		e.pages = nil
	default:
		e.Revision, e.Answer, e.Misses = set.Revision(), 0, nil
	}
	return e
}

// pages returns those of all entries, each once.
func (d *docket) pages() (pages []sample) {
	for _, e := range d.entries {
		for _, s := range e.pages {
			if !slices.ContainsFunc(pages, s.isCopyOf) {
				pages = append(pages, s)
			}
		}
	}
	return pages
}

func (s sample) isCopyOf(other sample) bool {
	return s.identity == other.identity && s.time.Equal(other.time) && slices.Equal(s.names, other.names)
}
