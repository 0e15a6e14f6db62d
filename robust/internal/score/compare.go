package score

import (
	"math"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// This file sets the entries of a contest beside each other.

// leeway is the difference in fit up to which two sets of rows fit as well.
const leeway = 0.05

// compareRows drops the entries whose rows hold a list, are a part of one, or cut one wrongly.
// For the rest, it notes how much longer another list is that fits as well.
func (c *Contest) compareRows() {
	switch {
	case c.Search.Field.Kind == schema.Records:
		c.drop(c.isMiscut)
		c.drop(c.holdsRows)
		c.drop(c.isPartOf)
	case !c.Search.Single(): // an element may well hold many of what is selected in it
		c.drop(func(e, other *Entry) bool { return len(e.Items) == 1 && c.holdsRows(e, other) })
	}
	for _, e := range c.Entries {
		for _, other := range c.Entries {
			if other.Cells.Mean >= e.Cells.Mean-leeway {
				e.facts.smaller = max(e.facts.smaller, min(1, math.Log(float64(len(other.Items))/float64(len(e.Items)))/2))
			}
		}
	}
}

// drop takes out the entries that yield to another.
func (c *Contest) drop(yields func(e, other *Entry) bool) {
	all := slices.Clone(c.Entries)
	c.Entries = slices.DeleteFunc(c.Entries, func(e *Entry) bool {
		return slices.ContainsFunc(all, func(other *Entry) bool { return yields(e, other) })
	})
}

// holdsRows reports whether the first row of an entry holds two rows that fit as well.
func (c *Contest) holdsRows(e, inner *Entry) bool {
	row := c.Search.RowsOf(read.Nodes(e.Items[:min(len(e.Items), 2)]), e.Run())[0]
	i, _ := candidate.ItemFrom(inner.Items, row.Node+dom.Node(read.Bit(!e.Run())))
	holdsTwo := i < 2 && i+1 < len(inner.Items) && row.Holds(inner.Items[i+1].Node)
	slack := leeway / 5
	if e.Run() && !inner.Run() { // elements are likelier rows than runs of siblings are
		slack += 2 * leeway
	}
	return holdsTwo && inner.Cells.Worst >= e.Cells.Worst-3*leeway && inner.Cells.Mean >= e.Cells.Mean-slack
}

// isMiscut reports whether an entry's rows lie within those of a list that has every cell, and fit worse.
func (c *Contest) isMiscut(e, list *Entry) bool {
	worse := e.Cells.Mean < list.Cells.Mean-2*leeway || e.Cells.Mean < list.Cells.Mean && e.Cells.Worst < list.Cells.Worst-3*leeway
	hasEveryCell := len(list.Items) > 1 && list.Cells.Worst >= 1-schema.CloseShapes
	if !worse || !hasEveryCell || e.facts.around.outlined > 0 {
		return false
	}
	rows := c.Search.RowsOf(read.Nodes(list.Items), list.Run())
	return read.Share(read.Sample(e.Items, examined), func(item read.Item) bool {
		i, _ := candidate.ItemFrom(list.Items, item.Node+1)
		return i > 0 && rows[i-1].Holds(item.Node)
	}) > 0.5
}

// isPartOf reports whether an entry's rows are some of a list that fits as well, and has no text between its rows to divide it.
func (c *Contest) isPartOf(e, whole *Entry) bool {
	isShorter := 4*len(e.Items) <= 3*len(whole.Items)
	fitsAsWell := whole.Cells.Mean >= e.Cells.Mean-leeway && whole.facts.repeats <= 0
	if !isShorter || !fitsAsWell || e.Run() || whole.Run() {
		return false
	}
	p := c.Search.Page
	for i, row := range whole.Items[1:] {
		previous := whole.Items[i]
		_, end := p.Survey().PiecesIn(previous.Node)
		start, _ := p.Survey().PiecesIn(row.Node)
		if start > end || p.Signature(row.Node) != p.Signature(previous.Node) {
			return false
		}
	}
	return !slices.ContainsFunc(e.Items, func(row read.Item) bool {
		_, found := candidate.ItemFrom(whole.Items, row.Node)
		return !found
	})
}

// compareParts notes the entries that are parts of others. A number that has a note
// beside it in its element takes over the evidence for the two together.
func (c *Contest) compareParts() {
	for _, whole := range c.Entries {
		for _, part := range c.Entries {
			if c.isCutFrom(whole, part) {
				whole.facts.betterCut, part.facts.isCut = 1, 1
			}
			if c.addsNote(whole, part) && c.holds(whole, part) {
				whole.facts.betterPart = 1
				part.facts.around.join(whole.facts.around)
				part.facts.like.Raise(&whole.facts.like)
				part.facts.votes.join(whole.facts.votes)
			}
		}
	}
}

// addsNote reports whether a short text is a number that fits the field about as well, with a note after it.
func (c *Contest) addsNote(whole, part *Entry) bool {
	const slack = 0.1
	was, text := &c.Search.Profile.Shape, whole.Items[0].Text
	note, starts := strings.CutPrefix(text, part.Items[0].Text)
	if !starts || !was.IsNumber() || len(text) > page.MaxLabelBytes {
		return false
	}
	isNote := read.HasDigit(note) || part.facts.samePattern() && !whole.facts.samePattern()
	return isNote && was.Distance(&part.facts.shape) < was.Distance(&whole.facts.shape)+slack
}

// isCutFrom reports whether one entry is only a part of another's text, with more in common with the field.
func (c *Contest) isCutFrom(whole, part *Entry) bool {
	isSameNode := func(one *candidate.Copy) bool {
		return one.Nodes[0] == part.Items[0].Node && one.Reader.Cut == read.Cut{}
	}
	isBetter := c.Search.IsPart(&part.Copies[0].Copy) && c.Search.IsBetterPart(part.Items[0].Text, whole.Items[0].Text)
	return isBetter && slices.ContainsFunc(whole.Copies, isSameNode)
}

// holds reports whether a copy of one entry lies within a copy of another.
func (c *Contest) holds(whole, part *Entry) bool {
	return slices.ContainsFunc(whole.Copies, func(w *candidate.Copy) bool {
		return slices.ContainsFunc(part.Copies, func(p *candidate.Copy) bool {
			return w.Nodes[0] != p.Nodes[0] && c.Search.Page.Contains(w.Nodes[0], p.Nodes[0])
		})
	})
}
