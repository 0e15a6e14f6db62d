// Package setting reads what a reader would tell a value by, and says how surprising that is for a field.
//
// A setting has a few aspects: the label, the unit, a stroke through the value, and so on (aspects.go).
// A field counts what each aspect was on its examples and in the crawl. An aspect that differs is as
// surprising as it has been constant: a label that was the same on 40 pages matters, and one that took
// five values does not. So no word need be understood. It is enough that "Was" stands where nothing did.
package setting

import (
	"fmt"
	"slices"

	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Comparison is a value's setting beside that of a look.
type Comparison struct {
	// Moved says that the value's names, or those around it, are not the look's.
	Moved bool

	aspects  [len(aspects)]difference
	labelled bool
	// slid says that the value has the text of a peer, which has slid into the position of the look.
	slid bool
}

// A difference is how one aspect compares. The zero value is for one that says nothing.
type difference struct {
	// surprise is from 0 to about 1.
	surprise float64
	// kept says that all of what was constant is there and nothing else, and gone that hardly any of it is.
	kept, gone bool
	// inflected says that a word has a new ending.
	inflected bool
	words     string
}

// Compare reads a value's setting, but only the aspects that have been constant for the look.
func Compare(v Value, look *schema.Look) (c Comparison) {
	c.Moved = hasMoved(v, look)
	c.slid = hasSlid(v.first().Text, look.Setting[schema.PeerTexts])
	for i := range aspects {
		a := &aspects[i]
		counts := look.Setting[a.name]
		if weight := constancy(counts, a.rate); weight > 0 && a.gain+a.loss > 0 {
			c.aspects[i] = a.compare(a.read(v, look), counts, look.Peered && !c.Labelled(), c.Moved)
			c.aspects[i].surprise *= weight
			c.labelled = c.labelled || c.aspects[i].kept && a.is(labelling)
		}
	}
	return c
}

func hasMoved(v Value, look *schema.Look) bool {
	names := look.Setting[schema.OwnNames]
	// Where most items have names of their own, such as "post-123", a new one says nothing. But any list would then pass for the field.
	if varies := names.Changes > 1 && 2*names.Changes >= names.Of; varies && len(v.Items) == 1 {
		return false
	}
	return slices.ContainsFunc(v.Items, func(item read.Item) bool {
		return !look.Places.Has(v.Page.Place(item.Node)) && !names.Seen().Has(namesOf(v.Page, item.Node, v.Scope))
	})
}

// hasSlid reports whether a text was a peer's. A short one must have been so on every example,
// since the peers may be values of one kind, such as genres.
func hasSlid(text string, peers schema.Counts) bool {
	const sentence = 20
	times := peers.Times(schema.TextMark(text))
	wasAlways := times > 1 && times == peers.Of
	return times > 0 && len(text) >= sentence || wasAlways && read.HasLetter(text)
}

// These turn counts into constancy. They are those of a beta prior, under which one example says little.
const (
	priorSightings = 0.05
	// variety is the chance of a difference from which it is no surprise at all.
	variety = 0.25
)

// constancy is 1 for an aspect that is all but sure to be the same on the next page, and 0 for one that varies.
func constancy(c schema.Counts, rate float64) float64 {
	if c.Of == 0 {
		return 0
	}
	chance := (float64(c.Changes) + rate) / (float64(c.Of-1) + rate + priorSightings)
	return max(0, 1-chance/variety)
}

// compare sets a reading beside the counts. amongPeers says that the value has peers, and no label has yet told it from them.
func (a *aspect) compare(r reading, counts schema.Counts, amongPeers, moved bool) difference {
	if r.void || moved && a.is(local) {
		return difference{}
	}
	change, least := counts.Compare(r.marks), 1
	if a.is(stemmed) {
		least = 2
	}
	gained, lost := change.Gained >= least, change.Lost >= least
	isMostlyOther := gained && lost && change.Kept < change.Gained+change.Lost
	d := difference{
		kept:      change.Kept > 0 && !gained && !lost,
		gone:      (gained || lost) && change.Kept < least || isMostlyOther,
		inflected: change.Gained > 0 && !gained,
		words:     r.words,
	}
	if gained {
		d.surprise = a.gain
	}
	switch {
	case !lost:
	case moved && !gained && !a.is(inherent): // the new markup may only hide it
	case amongPeers && a.is(naming) && change.Kept < 2*least: // a label that keeps two words has only been shortened
		d.surprise += decisive
	default:
		d.surprise += a.loss
	}
	return d
}

// Surprise sums up the differences.
func (c *Comparison) Surprise() float64 { return c.surpriseWithout(0) }

func (c *Comparison) surpriseWithout(n nature) (sum float64) {
	for i := range c.aspects {
		if !aspects[i].is(n) {
			sum += c.aspects[i].surprise
		}
	}
	return sum
}

// surprising is the sum from which a value may well mean something else.
const surprising = 0.75

// Surprising reports whether the value may well mean something else than the field.
func (c *Comparison) Surprising() bool { return c.slid || c.Surprise() >= surprising }

// IsOnlyRelabelled reports whether nothing would be surprising about the value, but for its label or its column's heading.
func (c *Comparison) IsOnlyRelabelled() bool {
	return !c.slid && c.Surprise() == c.of(schema.Label).surprise+c.of(schema.Column).surprise
}

// SurprisingInWords is [Comparison.Surprising] without the aspects that any new markup changes.
func (c *Comparison) SurprisingInWords() bool { return c.surpriseWithout(local) >= surprising }

func (c *Comparison) of(name schema.Aspect) *difference {
	return &c.aspects[slices.IndexFunc(aspects[:], func(a aspect) bool { return a.name == name })]
}

// Of returns the surprise in some aspects, from 0 to 1.
func (c *Comparison) Of(names ...schema.Aspect) (sum float64) {
	for _, name := range names {
		sum += c.of(name).surprise
	}
	return min(1, sum)
}

// Keeps reports whether one of some aspects has constant marks, and is as it was.
func (c *Comparison) Keeps(names ...schema.Aspect) bool {
	return slices.ContainsFunc(names, func(name schema.Aspect) bool { return c.of(name).kept })
}

// Labelled reports whether the value has the look's label, column heading or icon.
func (c *Comparison) Labelled() bool { return c.labelled }

// Told reports whether something that may tell peers apart says that the value is the look's.
func (c *Comparison) Told() bool {
	return c.Labelled() || c.Keeps(schema.Suffix, schema.Unit, schema.Section, schema.Currency)
}

// Renamed reports whether the value is called something else: by other words altogether, or by some that are known
// to be another value's. A new label that has only gained or lost a word may mean the same.
func (c *Comparison) Renamed(isKnown func(words string) bool) bool {
	if c.slid {
		return true
	}
	for i, d := range c.aspects {
		switch a := &aspects[i]; {
		case !a.is(naming):
		case d.surprise > 0:
			hasOwnWords := a.name != schema.Column && d.words != ""
			return d.gone || hasOwnWords && isKnown(d.words)
		case d.inflected && isKnown(d.words):
			return true
		case d.kept && a.name == schema.Label && c.of(schema.Column).surprise == 0:
			return false
		}
	}
	return false
}

// String says what differs most, as the rest of a sentence about the value.
func (c *Comparison) String() string {
	if c.slid {
		return "was the text of a neighbour"
	}
	most := 0
	for i, d := range c.aspects {
		if d.surprise > c.aspects[most].surprise {
			most = i
		}
	}
	if words := c.aspects[most].words; words != "" {
		return fmt.Sprintf("%s (%q)", aspects[most].differs, words)
	}
	return aspects[most].differs
}
