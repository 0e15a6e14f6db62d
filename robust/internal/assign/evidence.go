package assign

import (
	"math"
	"slices"

	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/score"
)

// A Source is a kind of evidence.
type Source string

// The sources.
const (
	// Known compares a column with the values that its own pages had before.
	Known Source = "known"
	// Values compares it with the field's values as a whole.
	Values Source = "values"
	// Setting is what each page alone makes of it, from its markup and the words around it.
	Setting Source = "setting"
	// None is about "none of these", and not about a column.
	None Source = "none"
)

// Sources are those that tell columns apart.
var Sources = []Source{Known, Values, Setting}

// A Feature is one piece of evidence.
type Feature struct {
	Name   string
	Source Source
	Sign   score.Sign
	of     func(*facts) float64
}

const (
	pro    score.Sign = 1
	con    score.Sign = -1
	either score.Sign = 0
)

// enoughKnown pages leave no doubt.
const enoughKnown = 4

// Features is all the evidence that is weighed for a column.
var Features = []Feature{
	{"has known values", Known, pro, func(f *facts) float64 { return min(f.recall.same, enoughKnown) }},
	{"has the words of known values", Known, pro, func(f *facts) float64 { return min(f.recall.alike, enoughKnown) }},
	{"lacks known values that last", Known, con, func(f *facts) float64 { return math.Sqrt(f.recall.other) * read.Bit(f.lasts()) }},
	{"far from known numbers", Known, con, func(f *facts) float64 { return math.Sqrt(f.recall.far) }},

	{"has earlier values", Values, pro, func(f *facts) float64 { return f.was.shareOfItems(f.is) }},
	{"has earlier words", Values, pro, func(f *facts) float64 { return f.was.shareOfWords(f.is.values, 1) }},
	{"has fewer of its words than usual", Values, con, func(f *facts) float64 {
		return max(0, f.was.shareOfWords(f.was.values, 2)-f.was.shareOfWords(f.is.values, 1))
	}},
	{"lacks its constant words", Values, con, func(f *facts) float64 {
		share, has := f.was.shareOfConstants(f.is.values)
		return read.Bit(has) * (1 - share)
	}},
	{"has new constant words", Values, con, func(f *facts) float64 {
		share, has := f.is.shareOfConstants(f.was.values)
		return read.Bit(has) * (1 - share)
	}},
	{"has its patterns", Values, pro, func(f *facts) float64 {
		return read.Share(f.is.patterns, func(p string) bool { return slices.Contains(f.was.shape.Patterns, p) })
	}},
	{"has other lengths", Values, con, func(f *facts) float64 {
		return math.Log1p(math.Abs(f.is.shape.Length-f.was.shape.Length) / (f.was.shape.Spread + 0.2))
	}},
	{"has more or fewer items", Values, con, func(f *facts) float64 {
		return min(2, math.Abs(f.is.shape.Count-f.was.shape.Count)*read.Bit(!f.contest.search().Single()))
	}},
	{"has another range", Values, con, func(f *facts) float64 {
		isComparable := f.was.shape.IsNumber() && f.was.shape.SharesPattern(&f.is.shape) && f.was.patterns != nil && f.is.patterns != nil
		return read.Bit(isComparable) * math.Log1p(math.Abs(f.is.magnitude-f.was.magnitude)/(f.was.spread+0.3))
	}},
	{"repeats itself more", Values, con, func(f *facts) float64 { return max(0, f.is.repeats-f.was.repeats) }},
	{"is less often filled", Values, con, func(f *facts) float64 { return max(0, f.usualFill()-f.fill) }},
	{"is filled", Values, pro, func(f *facts) float64 { return f.fill }},
	{"is more often filled", Values, con, func(f *facts) float64 { return max(0, f.fill-f.usualFill()) }},
	{"is cut from a text", Values, con, func(f *facts) float64 { return read.Bit(f.isPart) }},

	{"the pages' odds", Setting, pro, func(f *facts) float64 { return f.odds / 2 }},
	{"the pages' odds, many times", Setting, pro, func(f *facts) float64 { return f.odds / 2 * math.Log(float64(len(f.is.values))/3) }},
	{"the pages' trust", Setting, pro, func(f *facts) float64 { return f.chance }},
	{"the pages' trust, many times", Setting, pro, func(f *facts) float64 { return f.chance * math.Log(float64(len(f.is.values))) }},
	{"has its label", Setting, pro, func(f *facts) float64 { return f.labelled }},
	{"has a surprising setting", Setting, con, func(f *facts) float64 { return f.surprise }},

	{"none", None, either, func(*facts) float64 { return 1 }},
	{"none: the pages are intact", None, either, func(f *facts) float64 { return read.Bit(f.contest.search().Intact) }},
	{"none: pages are many", None, either, func(f *facts) float64 { return math.Log(float64(min(8, len(f.contest.answer.open))) / 3) }},
	{"none: the field is optional", None, either, func(f *facts) float64 { return 1 - f.usualFill() }},
}

// lasts reports whether the value at an address is expected to stay. Numbers change, and so do the rows of a list.
func (f *facts) lasts() bool {
	t := f.contest.table
	return !f.was.profile.Fleeting() && len(t.spots) == len(t.sheets)
}

func (f *facts) evidence(none bool) score.Evidence {
	e := make(score.Evidence, len(Features))
	for i, feature := range Features {
		if (feature.Source == None) == none {
			e[i] = float32(feature.of(f))
		}
	}
	return e
}

// A Judge gives each entry of a contest its chance. It is [Weights], but for the program that fits those.
type Judge interface{ Rank(*Contest) }

// Weights has a weight for each of the [Features], by name.
type Weights map[string]float32

// Rank is a conditional logit, like that of package score.
func (w Weights) Rank(c *Contest) {
	none, total := w.score(c.None), 1.0
	for _, e := range c.Entries {
		e.Chance = score.Exp(w.score(e.Evidence) - none)
		total += e.Chance
	}
	for _, e := range c.Entries {
		e.Chance /= total
	}
}

func (w Weights) score(e score.Evidence) (sum float64) {
	for i, v := range e {
		sum += float64(v * w[Features[i].Name])
	}
	return sum
}
