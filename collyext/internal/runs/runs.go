// Package runs keeps the counts of a job's runs, and says what looks wrong with a new one.
//
// A table of measures (measures.go) turns counts into shares and sizes. One test (chance.go) compares each
// with the runs in which it was good (judge.go). A [Book] keeps the runs in a store.
package runs

import (
	"maps"
	"slices"
	"time"
)

// A Run is the counts of one set in one run of a job.
type Run struct {
	ID string `json:"id"`
	// Attempt tells apart the runs of one ID. The next begins once one has Ended with a verdict.
	Attempt int  `json:"attempt,omitempty"`
	Ended   bool `json:"ended,omitempty"`
	// Number is one more than that of the run before, which may no longer be kept.
	Number int       `json:"number"`
	Time   time.Time `json:"time"`
	// Job says what made the run. Only the runs of one job are compared by their size.
	Job string `json:"job"`
	// Pages were read, and Refused were none of the set's or did not arrive. Items were delivered, and Lost were not whole.
	Pages   int64 `json:"pages"`
	Refused int64 `json:"refused,omitempty"`
	Items   int64 `json:"items,omitempty"`
	Lost    int64 `json:"lost,omitempty"`
	// Copies counts the pages that had the same values as the one before, at another address.
	Copies int64 `json:"copies,omitempty"`

	Fields map[string]Field `json:"fields,omitempty"`

	// Findings are what looked wrong. Later runs are not compared with this one in those measures.
	Findings []Finding `json:"findings,omitempty"`
}

// A Finding is one thing that looks wrong with a run.
type Finding struct {
	// Measure is empty for what no run is compared by, such as a floor.
	Measure string `json:"measure,omitempty"`
	// Words are kept for the latest run of a job only.
	Words string `json:"words,omitempty"`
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

	Values
	Streaks
}

// Values sum up a few of the texts that a field had on each page.
type Values struct {
	// Of the texts, so many had no letter or digit, and so many were an amount of zero.
	Texts int64 `json:"texts,omitempty"`
	Blank int64 `json:"blank,omitempty"`
	Zero  int64 `json:"zero,omitempty"`
	// Of those that were compared with the text before, so many repeated it.
	Compared int64 `json:"compared,omitempty"`
	Repeated int64 `json:"repeated,omitempty"`
	// Amounts counts those above zero. Logs and Squares sum their logarithms to base ten, and the squares of those.
	Amounts int64   `json:"amounts,omitempty"`
	Logs    float32 `json:"logs,omitempty"`
	Squares float32 `json:"squares,omitempty"`
	// Currencies counts the amounts in each of the first few.
	Currencies map[string]int64 `json:"currencies,omitempty"`
}

// Streaks are how a field stood at the end of a run. The next run takes them up, so they span runs.
type Streaks struct {
	// Lacking counts the latest pages that all lacked the field.
	Lacking int64 `json:"lacking,omitempty"`
	// Last is a hash of the latest value, and LastOn one of its page's address.
	Last   uint32 `json:"last,omitempty"`
	LastOn uint32 `json:"lastOn,omitempty"`
	// On has the hashes of the first few addresses at which the field was found.
	On []uint32 `json:"on,omitempty"`
}

func (r Run) is(other Run) bool { return r.ID == other.ID && r.Attempt == other.Attempt }

// add takes in another run's counts so many times, where -1 takes them out again.
func (r *Run) add(other Run, times int64) {
	r.Pages += times * other.Pages
	r.Refused += times * other.Refused
	r.Items += times * other.Items
	r.Lost += times * other.Lost
	r.Copies += times * other.Copies
	fields := map[string]Field{}
	maps.Copy(fields, r.Fields)
	for name, theirs := range other.Fields {
		f := fields[name]
		f.add(theirs, times)
		fields[name] = f
	}
	r.Fields = fields
}

// add also takes the other's streaks.
func (f *Field) add(other Field, times int64) {
	f.Found += times * other.Found
	f.Healed += times * other.Healed
	f.Absent += times * other.Absent
	f.Failed += times * other.Failed
	f.With += times * other.With
	f.Without += times * other.Without
	f.Rows += times * other.Rows
	f.Texts += times * other.Texts
	f.Blank += times * other.Blank
	f.Zero += times * other.Zero
	f.Compared += times * other.Compared
	f.Repeated += times * other.Repeated
	f.Amounts += times * other.Amounts
	f.Logs += float32(times) * other.Logs
	f.Squares += float32(times) * other.Squares
	currencies := map[string]int64{}
	maps.Copy(currencies, f.Currencies)
	for currency, count := range other.Currencies {
		currencies[currency] += times * count
	}
	f.Currencies, f.Streaks = currencies, other.Streaks
}

// Faults returns the words of what looks wrong with the run.
func (r Run) Faults() (words []string) {
	for _, f := range r.Findings {
		if f.Words != "" {
			words = append(words, f.Words)
		}
	}
	return words
}

func (r Run) isGoodIn(measure string) bool {
	return !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Measure == measure })
}
