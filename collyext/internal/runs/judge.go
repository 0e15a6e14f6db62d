package runs

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Sentence joins the first few faults of a run.
func Sentence(faults []string) string {
	const most = 5
	if more := len(faults) - most; more > 0 {
		faults = append(faults[:most:most], fmt.Sprintf("and %d more", more))
	}
	return strings.Join(faults, "; ")
}

// Judge returns what looks wrong with a run.
func (s Standard) Judge(earlier History, run Run) (findings []Finding) {
	judge := func(m measure, field string) {
		t := trial{measure: m, field: field, bound: m.bound(s.Bounds), fields: len(run.Fields)}
		if words := t.judge(earlier, run, s.Examples); words != "" {
			findings = append(findings, Finding{t.key(run), words})
		}
	}
	for _, m := range ofRuns {
		judge(m, "")
	}
	for _, field := range slices.Sorted(maps.Keys(run.Fields)) {
		for _, m := range measuresOf(run.Fields[field]) {
			judge(m, field)
		}
	}
	if run.Pages == 0 && s.Bounds.Size < 1 { // this says it all, and cannot be accepted
		for i := range findings {
			findings[i].Words = ""
		}
		return append(findings, Finding{Words: fmt.Sprintf("no page was read, and %d refused", run.Refused)})
	}
	return append(findings, s.Floor.judge(run)...)
}

// A trial is one measure of the run, or of one field.
type trial struct {
	measure
	field  string
	bound  float64
	fields int // that are tested side by side
}

// key names the trial in a [Finding].
func (t trial) key(run Run) string {
	if t.ofJob {
		return run.Job + " " + t.name + ":" + t.field
	}
	return t.name + ":" + t.field
}

// judge returns the words for what is wrong, or "".
func (t trial) judge(earlier History, run, examples Run) string {
	own, has := t.readingOf(run)
	if !has || t.bound == 1 {
		return ""
	}
	value := t.scale([]reading{own}).value
	usual, isWrong := t.compare(t.pastOf(earlier, run).orElse(t.standIn(examples, own)), own)
	if !isWrong {
		return ""
	}
	words := t.words(t.read(run, run.Fields[t.field]), value, usual)
	if t.field == "" {
		return words
	}
	return fmt.Sprintf("%q %s", t.field, words)
}

// valuesAPage is how many independent values those of one page count as, at most. The rows of a page tend to be alike.
const valuesAPage = 5

func (t trial) readingOf(run Run) (r reading, has bool) {
	f := run.Fields[t.field]
	r = t.read(run, f)
	if most := valuesAPage * float64(run.Pages+run.Refused); r.count > most {
		r = r.times(most / r.count)
	}
	return r, r.count > 0
}

// A past is the earlier readings of a measure, oldest first, and whether each was good.
type past struct {
	readings []reading
	isGood   []bool
}

func (t trial) pastOf(earlier History, run Run) (p past) {
	key := t.key(run)
	for _, r := range earlier {
		if reading, has := t.readingOf(r); has && (!t.ofJob || r.Job == run.Job) {
			p.readings, p.isGood = append(p.readings, reading), append(p.isGood, r.isGoodIn(key))
		}
	}
	if isMoney := len(run.Fields[t.field].Currencies) > 0; t.mayDrift && !isMoney {
		return p.latest()
	}
	return p
}

// latest returns the past from the last few good readings on.
func (p past) latest() past {
	const few = 3
	first := len(p.readings)
	for good := 0; good < few && first > 0; {
		first--
		if p.isGood[first] {
			good++
		}
	}
	return past{p.readings[first:], p.isGood[first:]}
}

// standIn returns what the examples say, if they can speak for earlier runs. A user picks pages that have every
// field, so they say nothing of how often one is there. They say all the more against a run that is wrong throughout.
func (t trial) standIn(examples Run, own reading) reading {
	const weight = 2
	r, _ := t.readingOf(examples)
	isThroughout := own.sum == 0 || own.sum == own.count
	if t.ofJob || t.isFault || !isThroughout {
		return reading{}
	}
	return r.times(weight)
}

// orElse puts a reading first, if there is no good one.
func (p past) orElse(first reading) past {
	if first.count == 0 || slices.Contains(p.isGood, true) {
		return p
	}
	return past{slices.Insert(p.readings, 0, first), slices.Insert(p.isGood, 0, true)}
}

// good returns the good ones among the first so many readings.
func (p past) good(first int) (good []reading) {
	for i, r := range p.readings[:first] {
		if p.isGood[i] {
			good = append(good, r)
		}
	}
	return good
}

// compare reports whether a run lies beyond the bound, and not by chance.
func (t trial) compare(p past, own reading) (usual float64, isWrong bool) {
	good := p.good(len(p.readings))
	if good == nil {
		return 0, t.isFault && t.isBeyond(own, 0)
	}
	usual = t.scale(t.usual(good)).value
	if !t.isBeyond(own, usual) {
		return usual, false
	}
	if t.isLoss && usual < t.bound {
		return usual, true
	}
	// A run too short to tell counts together with those just before it that were as bad.
	since := len(p.readings)
	for since > 1 && t.isBeyond(p.readings[since-1], usual) {
		since--
	}
	before, lately := t.usual(p.good(since)), append(slices.Clone(p.readings[since:]), own)
	return usual, len(before) > 0 && t.worse.sign*t.scale.z(lately, before, t.scale.unrest(before)) > sureZ(t.fields*len(lately))
}

func (t trial) isBeyond(r reading, usual float64) bool {
	const rounding = 1e-9
	value := t.scale([]reading{r}).value
	return max(value, usual) >= t.least && t.worse.sign*(value-t.worse.limit(usual, t.bound)) > rounding
}

// longestSeason is the number of runs after which a rise sets the standard, however long the job has run.
const longestSeason = recentRuns

// usual returns the readings that set the standard. They are the best stretch, unless that is a passing season:
// a sale brings more old prices, and its end is no loss. But a job that has grown or was mended is held to that at once.
func (t trial) usual(readings []reading) []reading {
	from, to := t.best(readings, 0, len(readings))
	best := readings[from:to]
	if t.ofJob || t.isFault || len(best) == 0 {
		return best
	}
	var plain, since []reading // the runs that were surely out of season, and those after the last of them
	isRise := false
	level := t.scale(best).value
	for i, r := range readings {
		since = append(since, r)
		if t.isBeyond(r, level) && t.worse.sign*t.scale.z([]reading{r}, best, 0) > sureZ(len(readings)) {
			plain, since = append(plain, r), nil
			isRise = isRise || i < to
		}
	}
	if isRise && len(since) < longestSeason && total(since).count <= total(plain).count {
		return t.usual(plain)
	}
	return best
}

// shortestStretch keeps one freak run from setting the standard.
const shortestStretch = 2

// best returns the stretch between two indices that is surely better than the rest, or all of it. So neither trial runs
// nor a slow decay lower the standard. It cuts the runs where the two sides differ most, and goes on with the better side.
func (t trial) best(readings []reading, from, to int) (bestFrom, bestTo int) {
	unrest := t.scale.unrest(readings[from:to])
	most := sureZ(t.fields * (to - from))
	bestFrom, bestTo = from, to
	for cut := from + shortestStretch; cut <= to-shortestStretch; cut++ {
		worsening := t.worse.sign * t.scale.z(readings[cut:to], readings[from:cut], unrest)
		switch {
		case worsening > most:
			most, bestFrom, bestTo = worsening, from, cut
		case -worsening > most:
			most, bestFrom, bestTo = -worsening, cut, to
		}
	}
	if bestFrom == from && bestTo == to {
		return from, to
	}
	return t.best(readings, bestFrom, bestTo)
}
