package assign

import (
	"math"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/setting"
)

// isRuledOut reports whether a column cannot be the field, however much speaks for it.
func (c *Contest) isRuledOut(e *Entry) bool {
	f := &e.facts
	isSomethingElse := f.unproposed > 0.5 || f.teasing > 0.5
	isUnlike := f.isTemplate || e.isBlank() || c.lacksUsualWords(e)
	return isUnlike || c.isInvalid(e) || c.mayBeOldPrice(e) || (isSomethingElse || c.hasTwin(e)) && !f.recall.bearsOut()
}

// hasTwin reports whether only its position tells a column of numbers from another, as with the prices for members and for guests.
func (c *Contest) hasTwin(e *Entry) bool {
	if !c.was.shape.IsNumber() || e.facts.labelled > 0.5 {
		return false
	}
	return slices.ContainsFunc(c.Entries, func(twin *Entry) bool {
		isSame, shared := c.compare(e, twin)
		isAsFilled := shared >= len(e.filled()) && !twin.facts.isTemplate && twin.facts.superseded <= 0.5
		if isSame || !isAsFilled {
			return false
		}
		ours, theirs := e.facts.is, twin.facts.is
		isInRange := math.Abs(theirs.magnitude-ours.magnitude) <= ours.spread
		return isInRange && ours.shape.SharesPattern(&theirs.shape) && c.isMarkedUpAlike(e.Column, twin.Column)
	})
}

// isMarkedUpAlike reports whether two columns are different elements with the same names, wherever both have one.
func (c *Contest) isMarkedUpAlike(a, b *Column) bool {
	for i, cell := range a.cells {
		if len(cell) == 0 || len(b.cells[i]) == 0 {
			continue
		}
		p, one, other := c.table.spots[i].page, cell[0].Node, b.cells[i][0].Node
		if one == other || p.Place(one) != p.Place(other) {
			return false
		}
	}
	return a.reader == b.reader
}

// isBlank reports whether a column's elements show nothing, as form fields do once their values are scrubbed.
// Nothing then bears out the wrappers that would be learnt from them.
// An element without a text or an address is read as its tag, such as "<input>".
func (c *Column) isBlank() bool {
	return c.reader.Element && !slices.ContainsFunc(c.filled(), func(cell []read.Item) bool {
		return !strings.HasPrefix(cell[0].Text, "<") || !strings.HasSuffix(cell[0].Text, ">")
	})
}

// lacksUsualWords reports whether the field has nearly always had the same few values, and a column has none of their words.
func (c *Contest) lacksUsualWords(e *Entry) bool {
	const fewestValues, mostlyRepeated = 3, 0.75
	hasFewValues := len(c.was.values) >= fewestValues && c.was.repeats >= mostlyRepeated
	return hasFewValues && !c.was.shape.IsNumber() && c.was.shareOfWords(e.facts.is.values, 1) == 0
}

// isInvalid reports whether the caller's validator objects to most of a column.
func (c *Contest) isInvalid(e *Entry) bool {
	validate := c.table.opts.Decide.Validate
	return validate != nil && read.Share(e.filled(), func(cell []read.Item) bool { return validate(c.Path, cell[0].Text) != nil }) > 0.5
}

// mayBeOldPrice reports whether a column of numbers is struck out, or has a lower one beside it that may have taken its place.
// Known values are no help here: they are just what a price was before a sale.
func (c *Contest) mayBeOldPrice(e *Entry) bool {
	if !c.was.shape.IsNumber() {
		return false
	}
	return e.facts.superseded > 0.5 || slices.ContainsFunc(c.Entries, func(lower *Entry) bool {
		least, isLower := undercuts(lower.Column, e.Column)
		isAsLikely := lower.facts.chance >= max(0.5, e.facts.chance-0.1)
		isSale := least >= setting.LeastSale && e.facts.reworded > 0.5
		isOfThisItem := lower.facts.teasing <= 0.5 && !lower.facts.isTemplate
		return isLower && isOfThisItem && (isAsLikely || isSale)
	})
}

// undercuts reports whether one column has a lower amount than another wherever both have one, and returns the least ratio.
func undercuts(lower, higher *Column) (least float64, isLower bool) {
	least, pairs := 1, 0
	for i, cell := range higher.cells {
		if len(cell) != 1 || len(lower.cells[i]) != 1 {
			continue
		}
		ratio, areAmounts := page.Ratio(lower.cells[i][0].Text, cell[0].Text)
		if !areAmounts || ratio >= 1 {
			return 0, false
		}
		least = min(least, ratio)
		pairs++
	}
	return least, 2*pairs > len(higher.filled())
}
