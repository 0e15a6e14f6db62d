// Package score weighs a field's candidates against each other, and against "none of these".
//
// The scorer is a conditional logit (McFadden, 1974): a candidate's score is the sum of its
// [Features] times their weights, "none" has a score too, and their softmax gives each its chance
// of being right. It costs one pass over the features for each of some twenty candidates.
// The command in fit/ estimates the weights.
package score

import (
	"cmp"
	"math"
	"slices"

	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Class is the contests for which the evidence weighs alike: those for one form of field,
// on pages that are intact or on pages that are not.
type Class int

// The forms. Each has two classes.
const (
	Phrase Class = iota
	Title
	Passage
	Number
	LabelledText
	LabelledNumber
	Address
	Items
	Rows
	Column
	Cell // of the rows that are left when the rest of the column is decided
	Forms
	Classes = 2 * Forms
)

// Form returns the class of the same form on a page that is not intact.
func (c Class) Form() Class { return c % Forms }

func classOf(s *candidate.Search) Class {
	const longText = 4.3 // as a logarithm: about 70 characters
	look := s.Profile.MainLook()
	form, shape := Phrase, &s.Profile.Shape
	labelled := look.Label != "" || len(look.FixedSuffix()) > 0
	switch {
	case s.HasCells():
		form = Rows
	case s.Usual != nil:
		form = Cell
	case s.InRows():
		form = Column
	case !s.Single():
		form = Items
	case shape.URLs > 0.5:
		form = Address
	case shape.IsNumber() && labelled:
		form = LabelledNumber
	case shape.IsNumber():
		form = Number
	case s.Profile.Traits&(schema.Headline|schema.Titled) != 0:
		form = Title
	case shape.Length > longText:
		form = Passage
	case labelled:
		form = LabelledText
	}
	return form + Forms*Class(read.Bit(s.Intact))
}

// A Contest is the candidates for one field, with the evidence for each.
type Contest struct {
	Search  *candidate.Search
	Class   Class
	Entries []*Entry
	// None is the evidence that it is none of them.
	None Evidence
	// Lead is the first entry's chance, with that of the entries that are alike. Confidence is the same, calibrated.
	Lead, Confidence float64

	none facts
}

// An Entry is a candidate in a contest.
type Entry struct {
	*candidate.Candidate
	Evidence Evidence
	Chance   float64
	// Odds is how much likelier it is than "none of these", as a logarithm. The other entries have no part in that.
	Odds float64

	facts facts
}

// Evidence holds a value for each of the [Features], mostly from 0 to 1.
type Evidence []float32

// Weigh fills in the evidence. taken reports whether another field has an item.
func (c *Contest) Weigh(taken func(read.Item) bool) {
	c.None = evidence(&c.none, true)
	for _, e := range c.Entries {
		e.facts.taken = read.Share(read.Sample(e.Items, examined), taken)
		e.Evidence = evidence(&e.facts, false)
	}
}

func evidence(f *facts, none bool) Evidence {
	e := make(Evidence, len(Features))
	for i := range Features {
		if Features[i].forNone == none {
			e[i] = float32(Features[i].of(f))
		}
	}
	return e
}

// Rank sets the chance of each entry of a contest, and sorts them, best first.
func (w *Weights) Rank(c *Contest) {
	const negligible = 0.005
	none, total := w.score(c.None, c.Class), 1.0
	for _, e := range c.Entries {
		e.Odds = w.score(e.Evidence, c.Class) - none
		e.Chance = Exp(e.Odds)
		total += e.Chance
	}
	slices.SortStableFunc(c.Entries, func(a, b *Entry) int { return cmp.Compare(b.Chance, a.Chance) })
	c.Lead = 0
	for _, e := range c.Entries {
		e.Chance /= total
		if e.Chance > negligible && c.isLikeFirst(e) {
			c.Lead += e.Chance
		}
	}
	c.Confidence = w.Confidence(c.Lead, c.Class)
}

// Exp undoes the logarithm of some odds, and keeps them finite.
func Exp(logOdds float64) float64 { return math.Exp(min(50, logOdds)) }

// isLikeFirst reports whether an entry is the first one cut differently. Such entries do not compete.
func (c *Contest) isLikeFirst(e *Entry) bool {
	return c.Search.Alike(c.Entries[0].Candidate, e.Candidate)
}

// RunnerUp returns the chance of the best entry that is another value than the first.
func (c *Contest) RunnerUp() float64 {
	for _, e := range c.Entries {
		if !c.isLikeFirst(e) {
			return e.Chance
		}
	}
	return 0
}

// A Term is one feature's part in a score.
type Term struct {
	Name   string
	Weight float64
}

// Terms returns the n terms that count most for and against an entry.
func (c *Contest) Terms(e *Entry, w *Weights, n int) (terms []Term) {
	for i, v := range e.Evidence {
		if weight := schema.Round(float64(v * w.Features[i][c.Class])); weight != 0 {
			terms = append(terms, Term{Features[i].Name, weight})
		}
	}
	slices.SortStableFunc(terms, func(a, b Term) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	return terms[:min(len(terms), n)]
}
