package runs

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// Bounds say how far a run may differ. Package collyext documents each.
type Bounds struct{ Fill, Size, Failed, Healed, Constant float64 }

// Defaults are the bounds for which none is set.
var Defaults = Bounds{Fill: 0.25, Size: 0.5, Failed: 0.02, Healed: 0.25, Constant: 0.5}

// Check returns an error for a bound that is no share.
func (b Bounds) Check() error {
	for _, bound := range []float64{b.Fill, b.Size, b.Failed, b.Healed, b.Constant} {
		if !(bound >= 0 && bound <= 1) {
			return fmt.Errorf("a bound is a share from 0 to 1, not %v", bound)
		}
	}
	return nil
}

// A measure returns what is wrong with a run beside the usual ones, or "". Those of a field get its name.
type measure func(b Bounds, usual History, run Run, field string) string

var (
	ofRuns   = []measure{refusals, lostItems, fewerPages, fewerItems}
	ofFields = []measure{failures, emptier, fewerRows, moreHealed, constant}
)

// Sentence joins the first few findings.
func Sentence(findings []string) string {
	const most = 5
	if more := len(findings) - most; more > 0 {
		findings = append(findings[:most:most], fmt.Sprintf("and %d more", more))
	}
	return strings.Join(findings, "; ")
}

// Judge returns what looks wrong with a run, in a few words each.
func Judge(earlier History, run Run, b Bounds) (findings []string) {
	b = Bounds{cmp.Or(b.Fill, Defaults.Fill), cmp.Or(b.Size, Defaults.Size), cmp.Or(b.Failed, Defaults.Failed),
		cmp.Or(b.Healed, Defaults.Healed), cmp.Or(b.Constant, Defaults.Constant)}
	apply := func(measures []measure, field string) {
		for _, m := range measures {
			if finding := m(b, usual(earlier, b, m, field), run, field); finding != "" {
				findings = append(findings, finding)
			}
		}
	}
	if run.Pages == 0 && b.Size < 1 {
		return []string{fmt.Sprintf("no page was read, and %d refused", run.Refused)}
	}
	apply(ofRuns, "")
	for _, field := range slices.Sorted(maps.Keys(run.Fields)) {
		apply(ofFields, field)
	}
	return findings
}

// newNormal is the number of runs in a row after which what looked wrong counts as usual.
const newNormal = 7

// usual returns the runs to compare with. It leaves out the latest ones as long as they look wrong too,
// or a loss would soon hide behind itself.
func usual(earlier History, b Bounds, m measure, field string) History {
	from, to := 0, 0
	for i, run := range earlier {
		if m(b, earlier[from:to], run, field) == "" {
			to = i + 1
		} else if i+1-to == newNormal {
			from, to = to, i+1
		}
	}
	return earlier[from:to]
}

func refusals(b Bounds, usual History, run Run, _ string) string {
	var was share
	for _, r := range usual {
		was.part += r.Refused
		was.of += r.Refused + r.Pages
	}
	is := share{run.Refused, run.Refused + run.Pages}
	risen := is.rate() > was.rate()+b.Fill && (was.of == 0 || differ(is, was))
	return when(risen || is.rate() > max(0.5, b.Fill), "%d of %d pages were refused%s", is.part, is.of, was.usually())
}

func lostItems(b Bounds, _ History, run Run, _ string) string {
	is := share{run.Lost, run.Lost + run.Items}
	return when(is.rate() > b.Failed, "%d of %d items were not whole", is.part, is.of)
}

func fewerPages(b Bounds, usual History, run Run, _ string) string {
	median, fell := fall(b, usual, run, func(r Run) float64 { return float64(r.Pages) })
	return when(fell, "%s read (usually %.0f)", counted(run.Pages, "page was", "pages were"), median)
}

func fewerItems(b Bounds, usual History, run Run, _ string) string {
	median, fell := fall(b, usual, run, func(r Run) float64 { return float64(r.Items + r.Lost) })
	return when(fell && run.Items+run.Lost != run.Pages, "%s found (usually %.0f)", counted(run.Items+run.Lost, "item was", "items were"), median)
}

// failures allows as many as are usual, but never more than a quarter.
func failures(b Bounds, usual History, run Run, field string) string {
	const many = 0.25
	f, sum := run.Fields[field], usual.Total(field)
	is, was := share{f.Failed, f.Found + f.Absent + f.Failed}, share{sum.Failed, sum.Found + sum.Absent + sum.Failed}
	risen := is.rate() > was.rate()+b.Failed && (was.rate() < b.Failed || differ(is, was))
	return when(risen || is.rate() > max(many, b.Failed), "%q failed %d of %d times", field, is.part, is.of)
}

// Bounds on what counts as more than chance.
const (
	// streakChance is the least chance of a streak that is still taken for one.
	streakChance = 2e-4
	// unbroken is the number of pages from which a field that all of them had is counted on.
	unbroken = 10
)

func emptier(b Bounds, usual History, run Run, field string) string {
	f, sum := run.Fields[field], usual.Total(field)
	is, was := share{f.Found, f.Found + f.Absent}, share{sum.Found, sum.Found + sum.Absent}
	if is.of == 0 || is.rate() >= (1-b.Fill)*was.rate() {
		return ""
	}
	alwaysThere := sum.Without == 0 && sum.With >= unbroken
	gone := f.With == 0 && (alwaysThere || unlikely(f.Lacking, share{sum.Without, sum.With + sum.Without}))
	return when(gone || differ(is.onPages(f), was.onPages(sum)), "%q was found %d of %d times%s", field, is.part, is.of, was.usually())
}

func fewerRows(b Bounds, usual History, run Run, field string) string {
	rows := func(r Run) float64 { return float64(r.Fields[field].Rows) / float64(max(1, r.Fields[field].With)) }
	median, fell := fall(b, usual, run, rows)
	return when(fell && rows(run) > 0 && median >= fewestRows, "%q had %.3g rows a page (usually %.3g)", field, rows(run), median)
}

// fewestRows is the length from which a list's is worth watching. Shorter ones, such as an item's tags, halve by chance.
const fewestRows = 5

func moreHealed(b Bounds, usual History, run Run, field string) string {
	f, sum := run.Fields[field], usual.Total(field)
	is, was := share{f.Healed, f.Found}, share{sum.Healed, sum.Found}
	noneToAll := was.part == 0 && is.part == is.of
	beyondChance := noneToAll || was.of == 0 || differ(is.onPages(f), was.onPages(sum))
	return when(is.rate() > was.rate()+b.Healed && beyondChance, "%q was healed %d of %d times%s", field, is.part, is.of, was.usually())
}

func constant(b Bounds, usual History, run Run, field string) string {
	f, sum := run.Fields[field], usual.Total(field)
	is, was := share{f.Repeated, f.Compared}, share{sum.Repeated, sum.Compared}
	stuck := is.rate() >= 0.9 && was.of > 0 && is.rate() > was.rate()+b.Constant
	beyondChance := unlikely(f.Same, was) || differ(is, was)
	return when(stuck && beyondChance, "%q had the same value on %d items, though it used to vary", field, 1+max(f.Same, f.Repeated))
}

// when is fmt.Sprintf for a finding that holds.
func when(holds bool, format string, args ...any) string {
	if !holds {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

func counted(n int64, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

// fall returns the median size of the job's usual runs, and whether a run's lies below it
// by more than the bound, and by far more than they differ among themselves.
func fall(b Bounds, usual History, run Run, size func(Run) float64) (median float64, fell bool) {
	var logs []float64
	for _, r := range usual {
		if r.Job == run.Job && size(r) > 0 {
			logs = append(logs, math.Log(size(r)))
		}
	}
	if len(logs) == 0 {
		return 0, false
	}
	middle := medianOf(logs)
	for i := range logs {
		logs[i] = math.Abs(logs[i] - middle)
	}
	const deviations = 6 // median ones: about four standard deviations
	median = math.Exp(middle)
	return median, size(run) < median*min(1-b.Size, math.Exp(-deviations*medianOf(logs)))-1e-9
}

func medianOf(values []float64) float64 {
	slices.Sort(values)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}
