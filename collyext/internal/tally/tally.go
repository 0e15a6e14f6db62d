// Package tally counts how the fields of one set end, sums them up as a run, and tells which outcomes are news.
package tally

import (
	"crypto/rand"
	"maps"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/collyheal/collyheal/collyext/internal/runs"
	"github.com/collyheal/collyheal/robust"
)

const (
	// calmPages is how many pages without trouble make the same trouble news again.
	calmPages = 100
	// maxTopics bounds what is remembered, and so reported, for a field between calm spells.
	maxTopics = 16
	// A field has vanished after minRun pages without it, or more if it was often absent:
	// so many that a run that long had less than runChance of coming about by itself.
	minRun    = 10
	runChance = 1e-6
	// A whole run without a field is news if it had less than lostChance or, where nothing is known of the field, shortCrawl pages.
	lostChance = 1e-3
	shortCrawl = 5
	// keptAddresses is how many of those at which a run found a field are kept for the next.
	keptAddresses = 8
)

// A Tally is safe for concurrent use, and its zero value is ready.
type Tally struct {
	mu     sync.Mutex
	fields map[string]*history
	run    runs.Run // without its fields
	// last is the digest of the latest page that was read, and lastAt its address.
	last   uint32
	lastAt string
}

// A history is all that is known of one field. That of the field "" is about whole pages.
type history struct {
	counts counts     // since the process began
	run    runs.Field // since the run did

	present, absent int64 // pages of all known runs, up to the latest on which the field was present
	vanished        bool
	// foundAt has addresses at which the last run found the field, if every run has. lostAt says that it is now absent at one.
	foundAt []uint32
	lostAt  bool

	calm   int             // pages since the latest trouble
	topics map[string]bool // the troubles that have been reported
}

// Resume takes up the runs before this one.
func (t *Tally) Resume(earlier runs.History) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := range earlier {
		for field := range earlier[i].Fields {
			if t.fields[field] != nil && t.fields[field].present+t.fields[field].run.Lacking > 0 {
				continue
			}
			h := t.history(field)
			sum := earlier.Total(field)
			h.present = sum.With
			h.absent = max(0, sum.Without-sum.Lacking)
			h.run.Streaks = sum.Streaks
			h.run.On = nil
			lackedIt := func(r runs.Run) bool { return r.Fields[field].With == 0 && r.Fields[field].Without > 0 }
			if !slices.ContainsFunc(earlier, lackedIt) {
				h.foundAt = sum.On
			}
		}
	}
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
	if page.Refused {
		t.run.Refused++
	} else {
		t.addRead(&page)
	}
	var vanished []Absence
	for i := range page.Outcomes {
		o := &page.Outcomes[i]
		h := t.history(o.Field)
		for i, n := range o.counts {
			h.counts[i] += n
		}
		h.rest()
		if page.Refused {
			continue
		}
		h.add(o, page.Address)
		longGone := h.run.Lacking >= minRun && h.chanceOfLack() < runChance
		if longGone && h.run.Without > 0 && !h.vanished {
			h.vanished = true
			vanished = append(vanished, Absence{o.Field, int(h.run.Lacking)})
		}
	}
	return vanished
}

func (t *Tally) addRead(page *Page) {
	t.run.Pages++
	t.run.Items += page.Items
	t.run.Lost += page.Lost
	digest := page.digest()
	if digest != 0 && digest == t.last && page.Address != t.lastAt {
		t.run.Copies++
	}
	t.last, t.lastAt = digest, page.Address
}

func (h *history) add(o *Outcome, address string) {
	f := &h.run
	at := hash(address)
	f.Found += o.counts.found()
	f.Healed += o.healed
	f.Absent += *o.counts.of(robust.Absent)
	f.Failed += *o.counts.of(robust.Failed)
	f.Rows += o.rows
	switch {
	case o.found():
		if !h.vanished {
			h.absent += f.Lacking
		}
		h.present++
		h.vanished = false
		f.With++
		f.Lacking = 0
		if address != "" && len(f.On) < keptAddresses {
			f.On = append(f.On, at)
		}
	case o.Failed == nil && *o.counts.of(robust.Absent) > 0:
		f.Without++
		f.Lacking++
		h.lostAt = h.lostAt || slices.Contains(h.foundAt, at)
	}
	for i, text := range o.texts.kept {
		sumUp(&f.Values, text)
		// A value that stays the same at one address is only unchanged.
		otherPage := f.Last != 0 && (address == "" || at != f.LastOn)
		if i > 0 || otherPage {
			f.Compared++
			if hash(text) == f.Last {
				f.Repeated++
			}
		}
		f.Last, f.LastOn = hash(text), at
	}
}

// chanceOfLack is that of so many pages in a row lacking the field by themselves.
func (h *history) chanceOfLack() float64 {
	return math.Pow(float64(h.absent+1)/float64(h.absent+h.present+2), float64(h.run.Lacking))
}

// rest counts a page towards the calm after which old trouble is news again.
func (h *history) rest() {
	h.calm++
	if h.calm > calmPages {
		clear(h.topics)
	}
}

// NeverFound returns the fields that every page of the run has lacked, where that is unlike them, for
// the end of a run too short for [Tally.Add] to tell. They count as vanished from then on.
func (t *Tally) NeverFound() []Absence {
	t.mu.Lock()
	defer t.mu.Unlock()
	var vanished []Absence
	for _, field := range slices.Sorted(maps.Keys(t.fields)) {
		h := t.fields[field]
		neverSeen := h.present == 0 && h.run.Lacking >= shortCrawl
		unusual := h.lostAt || neverSeen || h.chanceOfLack() < lostChance
		lackedAllRun := h.run.With == 0 && h.run.Without > 0
		if lackedAllRun && unusual && !h.vanished {
			h.vanished = true
			vanished = append(vanished, Absence{field, int(h.run.Lacking)})
		}
	}
	return vanished
}

// Run returns the counts of the run so far.
func (t *Tally) Run(job string) runs.Run {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.run.ID == "" {
		t.run.ID = rand.Text()[:10]
	}
	run := t.run
	run.Time = time.Now().UTC().Truncate(time.Second)
	run.Job, run.Fields = job, map[string]runs.Field{}
	for field, h := range t.fields {
		if f := h.run; f.Found+f.Absent+f.Failed+f.Texts > 0 {
			f.On, f.Currencies = slices.Clone(f.On), maps.Clone(f.Currencies)
			run.Fields[field] = f
		}
	}
	return run
}

// EndRun begins the next run.
func (t *Tally) EndRun() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.run, t.last = runs.Run{}, 0
	for _, h := range t.fields {
		h.lostAt = false
		if h.run.With+h.run.Without > 0 {
			h.foundAt = h.run.On
		}
		h.run = runs.Field{Streaks: h.run.Streaks}
		h.run.On = nil
	}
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
				all[field][Statuses[i]] = n
			}
		}
	}
	return all
}
