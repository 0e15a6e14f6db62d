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

// compareRows drops the rows that hold a list, are a part of one or cut it wrongly. It notes how much longer another is that fits as well.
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

func itemFrom(items []read.Item, n dom.Node) (index int, found bool) {
	return slices.BinarySearchFunc(items, n, func(item read.Item, n dom.Node) int { return int(item.Node - n) })
}

// holdsRows reports whether the first row of an entry holds two rows that fit as well.
func (c *Contest) holdsRows(e, inner *Entry) bool {
	row := c.Search.RowsOf(read.Nodes(e.Items[:min(len(e.Items), 2)]), e.Run())[0]
	i, _ := itemFrom(inner.Items, row.Node+dom.Node(read.Bit(!e.Run())))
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
	if !worse || e.facts.around.outlined > 0 || list.Cells.Worst < 1-schema.CloseShapes || len(list.Items) < 2 {
		return false
	}
	rows := c.Search.RowsOf(read.Nodes(list.Items), list.Run())
	return read.Share(read.Sample(e.Items, examined), func(item read.Item) bool {
		i, _ := itemFrom(list.Items, item.Node+1)
		return i > 0 && rows[i-1].Holds(item.Node)
	}) > 0.5
}

// isPartOf reports whether an entry's rows are some of a list that fits as well, and has no text between its rows to divide it.
func (c *Contest) isPartOf(e, whole *Entry) bool {
	if 4*len(e.Items) > 3*len(whole.Items) || e.Run() || whole.Run() || whole.Cells.Mean < e.Cells.Mean-leeway || whole.facts.repeats > 0 {
		return false
	}
	for i, row := range whole.Items[1:] {
		_, end := c.Search.Page.Survey().PiecesIn(whole.Items[i].Node)
		if start, _ := c.Search.Page.Survey().PiecesIn(row.Node); start > end || c.Search.Page.Signature(row.Node) != c.Search.Page.Signature(whole.Items[i].Node) {
			return false
		}
	}
	return !slices.ContainsFunc(e.Items, func(row read.Item) bool { _, found := itemFrom(whole.Items, row.Node); return !found })
}

// compareParts is for a value that has a note beside it in its element. What speaks for the two speaks for the value.
func (c *Contest) compareParts() {
	for _, whole := range c.Entries {
		for _, part := range c.Entries {
			note, starts := strings.CutPrefix(whole.Items[0].Text, part.Items[0].Text)
			fits := c.Search.Profile.Shape.Distance(&part.facts.shape) < c.Search.Profile.Shape.Distance(&whole.facts.shape)+0.1
			isNote := read.HasDigit(note) || part.facts.samePattern() && !whole.facts.samePattern()
			isNumbersNote := c.Search.Profile.Shape.IsNumber() && starts && fits && isNote && len(whole.Items[0].Text) <= page.MaxLabelBytes
			if isCutFrom(whole, part) {
				whole.facts.betterCut, part.facts.isCut = 1, 1
			}
			if isNumbersNote && c.holds(whole, part) {
				whole.facts.betterPart = 1
				part.facts.around.join(whole.facts.around)
				part.facts.like.Raise(&whole.facts.like)
				part.facts.votes.join(whole.facts.votes)
			}
		}
	}
}

// isCutFrom reports whether one entry is only a part of another's text, with more in common with the field.
func isCutFrom(whole, part *Entry) bool {
	isSameNode := func(c *candidate.Copy) bool { return c.Nodes[0] == part.Items[0].Node && c.Reader.Cut == read.Cut{} }
	isBetter := part.facts.search.IsPart(&part.Copies[0].Copy) && part.facts.search.IsBetterPart(part.Items[0].Text, whole.Items[0].Text)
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
