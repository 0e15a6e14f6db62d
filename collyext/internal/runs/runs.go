// Package runs keeps the counts of a job's latest runs, and says what looks wrong with a new one.
package runs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/collyheal/collyheal/robust/heal"
)

// A Run is the counts of one set in one run of a job.
type Run struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	// Job says what made the run. Only the runs of one job are compared by their size.
	Job string `json:"job"`
	// Pages were read, and Refused were none of the set's. Items were delivered, and Lost were not whole.
	Pages   int64 `json:"pages"`
	Refused int64 `json:"refused,omitempty"`
	Items   int64 `json:"items,omitempty"`
	Lost    int64 `json:"lost,omitempty"`

	Fields map[string]Field `json:"fields,omitempty"`
}

// A Field is the counts of one field on the pages that were read.
type Field struct {
	// These count values: a field's once a page, and a cell's once a row. The healed ones are among the found.
	Found  int64 `json:"found,omitempty"`
	Healed int64 `json:"healed,omitempty"`
	Absent int64 `json:"absent,omitempty"`
	Failed int64 `json:"failed,omitempty"`
	// With and Without count pages, and Rows the items of a list on them.
	With    int64 `json:"with,omitempty"`
	Without int64 `json:"without,omitempty"`
	Rows    int64 `json:"rows,omitempty"`
	// Of the values that were compared with that of the item before, so many repeated it.
	Compared int64 `json:"compared,omitempty"`
	Repeated int64 `json:"repeated,omitempty"`

	Streaks
}

// Streaks are how a field stood at the end of a run. The next run takes them up, so they span runs.
type Streaks struct {
	// Lacking counts the latest pages that all lacked the field, and Same the latest values that repeated the one before.
	Lacking int64 `json:"lacking,omitempty"`
	Same    int64 `json:"same,omitempty"`
	// Last is a hash of the latest value, and LastOn one of its page's address.
	Last   uint32 `json:"last,omitempty"`
	LastOn uint32 `json:"lastOn,omitempty"`
	// On has the hashes of the first few addresses at which the field was found.
	On []uint32 `json:"on,omitempty"`
}

// A History is the latest runs, oldest first.
type History []Run

// Total sums up a field, and has its latest streaks.
func (h History) Total(name string) (sum Field) {
	for _, run := range h {
		if f, known := run.Fields[name]; known {
			sum = Field{sum.Found + f.Found, sum.Healed + f.Healed, sum.Absent + f.Absent, sum.Failed + f.Failed,
				sum.With + f.With, sum.Without + f.Without, sum.Rows + f.Rows, sum.Compared + f.Compared, sum.Repeated + f.Repeated, f.Streaks}
		}
	}
	return sum
}

// With returns the latest runs with one more.
func (h History) With(run Run) History {
	return append(slices.Clone(h[max(0, len(h)+1-maxRuns):]), run)
}

// Without returns the runs but one.
func (h History) Without(id string) History {
	return slices.DeleteFunc(slices.Clone(h), func(r Run) bool { return r.ID == id })
}

const (
	format = 1

	maxRuns  = 60
	maxBytes = 250_000
)

type file struct {
	Format int     `json:"format"`
	Runs   History `json:"runs"`
}

// Record is where the runs of a set are stored.
var Record = heal.Document[History]{Part: "runs", Title: "the record of earlier runs", Format: format, Decode: decode, Encode: encode}

// Save adds a run to the stored ones, or brings it up to date. It returns the others.
func Save(ctx context.Context, store heal.Store, name string, run Run) (others History, err error) {
	_, err = Record.Update(ctx, store, name, func(stored History) History {
		others = stored.Without(run.ID)
		return others.With(run)
	})
	return others, err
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
	return f.Runs, f.Format, err
}

// encode takes one run or more. It drops the oldest that do not fit, and of the rest what only the latest needs.
func encode(runs History) ([]byte, error) {
	kept, latest := slices.Clone(runs), runs[len(runs)-1]
	for i := range len(kept) - 1 {
		kept[i].Fields = maps.Clone(kept[i].Fields)
		for name, f := range kept[i].Fields {
			if _, later := latest.Fields[name]; later {
				f.Streaks = Streaks{Lacking: f.Lacking, Same: f.Same}
				kept[i].Fields[name] = f
			}
		}
	}
	for ; ; kept = kept[(len(kept)+7)/8:] {
		if doc, err := json.Marshal(file{format, kept}); err != nil || len(doc) <= maxBytes {
			return doc, err
		}
	}
}
