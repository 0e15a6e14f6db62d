package runs

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/collyheal/collyheal/robust/heal"
)

// A History is the runs that are kept, oldest first.
type History []Run

// Total sums up a field, and has its latest streaks.
func (h History) Total(name string) (sum Field) {
	for _, run := range h {
		if f, known := run.Fields[name]; known {
			sum.add(f, 1)
		}
	}
	return sum
}

// Faults returns what looks wrong with the last run of each job.
func (h History) Faults() (words []string) {
	for i, run := range h {
		if h.isLatest(i) {
			words = append(words, run.Faults()...)
		}
	}
	return words
}

// openAttempt returns the attempt at a run to which new counts belong.
func (h History) openAttempt(id string) int {
	for _, run := range slices.Backward(h) {
		switch {
		case run.ID == id && run.Ended:
			return run.Attempt + 1
		case run.ID == id:
			return run.Attempt
		}
	}
	return 0
}

func (h History) isLatest(i int) bool {
	return !slices.ContainsFunc(h[i+1:], func(later Run) bool { return later.Job == h[i].Job })
}

// Accepted returns the history in which whatever is unusual about each job's last run is usual from now on.
// The runs before it then no longer count in those measures.
func (h History) Accepted() History {
	h = slices.Clone(h)
	for i := range h {
		if !h.isLatest(i) {
			continue
		}
		var remaining []Finding
		for _, f := range h[i].Findings {
			if f.Measure == "" || f.Words == "" {
				remaining = append(remaining, f)
			} else {
				h[:i].disregard(f.Measure)
			}
		}
		h[i].Findings = remaining
	}
	return h
}

func (h History) disregard(measure string) {
	for i, run := range h {
		if run.isGoodIn(measure) {
			h[i].Findings = append(slices.Clip(run.Findings), Finding{Measure: measure})
		}
	}
}

const (
	maxRuns = 60
	// recentRuns of those are the very latest.
	recentRuns = 20
	maxBytes   = 250_000
)

// with returns the history with one more run.
func (h History) with(run Run) History {
	if len(h) > 0 {
		run.Number = h[len(h)-1].Number + 1
	}
	h = append(slices.Clone(h), run)
	for len(h) > maxRuns {
		h = h.thinned()
	}
	return h
}

// thinned drops one of the older runs. A long loss must not push out the runs that it is compared with, so one that looked
// wrong goes first. Otherwise the rest stay evenly spread over the job's life, so that the slowest decay shows too.
func (h History) thinned() History {
	older := h[:len(h)-min(recentRuns, len(h)/2)]
	spare := slices.IndexFunc(older, func(r Run) bool { return r.Findings != nil })
	if spare < 0 {
		gap := func(i int) int { return h[i+1].Number - h[i-1].Number }
		spare = len(older) - 1
		for i := spare - 1; i > 0; i-- {
			if gap(i) <= gap(spare) {
				spare = i
			}
		}
	}
	return slices.Delete(h, spare, spare+1)
}

const format = 2

// Record is where the runs of a set are stored.
var Record = heal.Document[History]{Part: "runs", Title: "the record of earlier runs", Format: format, Decode: decode, Encode: encode}

type file struct {
	Format int     `json:"format"`
	Runs   History `json:"runs"`
}

func decode(doc []byte) (History, int, error) {
	if len(doc) == 0 {
		return nil, format, nil
	}
	var f file
	err := json.Unmarshal(doc, &f)
	if f.Format < 1 || len(doc) > maxBytes || len(f.Runs) > maxRuns {
		err = cmp.Or(err, errors.New("it lacks its format, or is too large"))
	}
	if f.Format == 1 && err == nil { // it did not say which runs were good
		for i, run := range f.Runs {
			f.Runs[i].Number, f.Runs[i].Findings = i, Standard{}.Judge(f.Runs[:i], run)
		}
	}
	return f.Runs, f.Format, err
}

// encode leaves out what only the latest runs need, and thins the runs until they fit.
func encode(runs History) ([]byte, error) {
	if len(runs) == 0 {
		return nil, nil
	}
	kept := slices.Clone(runs)
	for i := range kept {
		if !runs.isLatest(i) {
			kept[i] = kept[i].abridged(runs[len(runs)-1])
		}
	}
	for {
		doc, err := json.Marshal(file{format, kept})
		if err != nil || len(doc) <= maxBytes {
			return doc, err
		}
		for range (len(kept) + 7) / 8 {
			kept = kept.thinned()
		}
	}
}

// abridged returns a run without its words, and without the streaks that a later one has taken up.
func (r Run) abridged(later Run) Run {
	r.Findings = slices.Clone(r.Findings)
	for i := range r.Findings {
		r.Findings[i].Words = ""
	}
	r.Fields = maps.Clone(r.Fields)
	for name, f := range r.Fields {
		if _, isTakenUp := later.Fields[name]; isTakenUp {
			f.Streaks = Streaks{}
			r.Fields[name] = f
		}
	}
	return r
}
