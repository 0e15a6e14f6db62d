package assign

import (
	"cmp"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A column needs these chances to become a field. On real redesigns, nearly all that have clearLead are right.
// But a mistake lasts and one more page costs little, so up to fewScopes pages need sureLead or known values.
const (
	clearLead = 0.6
	sureLead  = 0.85
	fewScopes = 3
)

// settle gives out the columns. The surest field goes first, and what it takes no other can have.
func (t *table) settle(contests []*Contest, answers []*answer) {
	leads := map[*Contest]float64{}
	for _, c := range contests {
		for _, a := range answers {
			if a != c.answer {
				c.leaveTo(a)
			}
		}
		leads[c] = c.rank()
	}
	for len(contests) > 0 {
		surest := slices.MaxFunc(contests, func(a, b *Contest) int { return cmp.Compare(leads[a], leads[b]) })
		if !surest.isClear(leads[surest]) {
			return
		}
		surest.award()
		surest.answer.lead = leads[surest]
		contests = slices.DeleteFunc(contests, func(c *Contest) bool { return c == surest })
		for _, c := range contests {
			if c.leaveTo(surest.answer) {
				leads[c] = c.rank()
			}
		}
	}
}

func (c *Contest) isClear(lead float64) bool {
	return lead >= sureLead || lead >= clearLead && (len(c.answer.open) > fewScopes || c.Entries[0].facts.recall.bearsOut())
}

// leaveTo drops the columns that are another field's, or hold that field's values, unless the two were like that before.
// It reports whether there were any.
func (c *Contest) leaveTo(other *answer) bool {
	ours, theirs := c.answer.field.Profile(), other.field.Profile()
	if len(other.field.CellNames()) > 0 || read.Share(ours.Values, theirs.Values.Has) >= 0.5 {
		return false
	}
	mayHold := ours.Held(theirs)
	before := len(c.Entries)
	c.Entries = slices.DeleteFunc(c.Entries, func(e *Entry) bool {
		shared, clashes := 0, 0
		for i, cell := range e.cells {
			if label := other.labels[i]; len(cell) > 0 && label.hasItems() {
				clash := read.SameTexts(cell, label.Items) || !mayHold && holds(c.table.spots[i].page, cell[0], label.Items[0])
				shared++
				clashes += int(read.Bit(clash))
			}
		}
		return clashes == shared && 2*shared > len(e.filled())
	})
	return len(c.Entries) < before
}

// holds reports whether a short item has another within it.
func holds(p *page.Page, whole, part read.Item) bool {
	return len(whole.Text) <= read.MaxDividedBytes && p.Contains(whole.Node, part.Node) && strings.Contains(whole.Text, part.Text)
}

// rank sorts the entries, and returns the chance that the first is the field, or 0 if it is ruled out.
// Columns that are the same thing add to that. Those that fill the scopes which it leaves empty are no rivals.
func (c *Contest) rank() float64 {
	c.table.opts.Judge.Rank(c)
	slices.SortStableFunc(c.Entries, func(a, b *Entry) int { return cmp.Compare(b.Chance, a.Chance) })
	if len(c.Entries) == 0 || c.isRuledOut(c.Entries[0]) {
		return 0
	}
	var same, apart float64
	for _, e := range c.likely() {
		switch isSame, shared := c.compare(c.Entries[0], e); {
		case shared == 0:
			apart += e.Chance
		case isSame:
			same += e.Chance
		}
	}
	return same / (1 - apart)
}

// likely returns the entries that have a chance worth counting.
func (c *Contest) likely() []*Entry {
	const least = 0.002
	return slices.DeleteFunc(slices.Clone(c.Entries), func(e *Entry) bool { return e.Chance < least })
}

// compare counts the scopes in which two columns both have a value, and reports whether that is mostly the same thing.
func (c *Contest) compare(a, b *Entry) (isSame bool, shared int) {
	agreeing := 0
	for i := range a.cells {
		if len(a.cells[i]) > 0 && len(b.cells[i]) > 0 {
			shared++
			agreeing += int(read.Bit(c.agree(a.cells[i], b.cells[i])))
		}
	}
	return shared > 0 && agreeing >= shared-shared/3, shared
}

// bestCut returns the first entry, or the same thing cut so that it has more of the known values to the letter.
func (c *Contest) bestCut() *Entry {
	best := c.Entries[0]
	for _, e := range c.likely() {
		isSame, _ := c.compare(c.Entries[0], e)
		isBetter := e.facts.fill >= best.facts.fill && e.facts.recall.same > best.facts.recall.same
		if isSame && isBetter && !c.isRuledOut(e) {
			best = e
		}
	}
	return best
}

// agree reports whether two cells are one value, though it may be cut differently.
func (c *Contest) agree(a, b []read.Item) bool {
	if len(a) == 0 || len(b) == 0 {
		return len(a) == len(b)
	}
	if read.SameTexts(a, b) {
		return true
	}
	if len(a) == 1 && len(b) == 1 && a[0].Node == b[0].Node && !c.was.shape.IsNumber() {
		return strings.HasPrefix(a[0].Text, b[0].Text) || strings.HasPrefix(b[0].Text, a[0].Text)
	}
	return !c.was.shape.IsNumber() && c.search().Alike(&candidate.Candidate{Items: a}, &candidate.Candidate{Items: b})
}

// award labels the open scopes with the first entry. It passes over those in which likely columns say otherwise,
// as where one goes by a position and another by a label.
func (c *Contest) award() {
	a, best := c.answer, c.bestCut()
	a.isSettled, a.isKnown = true, best.facts.recall.bearsOut()
	for _, i := range a.open {
		var support, doubt float64
		for _, e := range c.likely() {
			switch {
			case c.agree(best.cells[i], e.cells[i]):
				support += e.Chance
			case len(e.cells[i]) > 0 || e.facts.labelled > best.facts.labelled:
				doubt += e.Chance
			}
		}
		// An empty cell may be one that is marked up apart, unless the field is known to come and go.
		mayBeElsewhere := len(best.cells[i]) == 0 && (!a.field.Optional() || c.table.outcome(c.number, i).Found())
		a.labels[i] = nil
		if support > 2*doubt && !mayBeElsewhere {
			a.labels[i] = &Label{Items: best.cells[i]}
		}
	}
}
