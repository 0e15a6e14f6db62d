package judge

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// standInConfidence is that of a cell found in a row that is styled apart from the others.
const standInConfidence = 0.85

// fillGaps decides the rows in which a column has no value: absent, unless the row has a stand-in.
func (s *sheet) fillGaps(cell *Field, path []string, column []Outcome) {
	var usual map[Mark]bool
	for r := range column {
		if column[r].Status != 0 {
			continue
		}
		column[r] = Outcome{Status: Absent, Reason: "nothing like it stands in the row"}
		if s.PrimaryOnly || standInConfidence < s.MinConfidence {
			continue
		}
		if usual == nil {
			usual = s.usualPlaces(column)
		}
		if o := s.standIn(cell, path, s.rows[r], usual); o.Found() {
			column[r] = o
		}
	}
}

// sampledRows are enough to show what a column's rows are like.
const sampledRows = 20

// usualPlaces marks all that stands in rows which have the cell. None of it can stand in for the cell.
func (s *sheet) usualPlaces(column []Outcome) map[Mark]bool {
	usual, rows := map[Mark]bool{}, 0
	for r, row := range s.rows {
		if !column[r].Found() || rows == sampledRows {
			continue
		}
		for n := row.Node; n < row.End; n++ {
			usual[signature(s.Page.Page, n).mark()] = true
		}
		rows++
	}
	return usual
}

// standIn returns the one node of a row that has the cell's tag and shape under a new name, if
// a runner-up selects it or its value has the cell's pattern.
func (s *sheet) standIn(cell *Field, path []string, row expr.Scope, usual map[Mark]bool) Outcome {
	l := cell.Layouts[0]
	fits := func(item read.Item) bool {
		shape := shapeOf([]string{item.Text})
		return l.Profile.Shape.admits(&shape) && (!l.Profile.Shape.isNumber() || l.Profile.Shape.sharesPattern(&shape)) && !s.claimed(item.Node)
	}
	isNew := func(n dom.Node) bool {
		return !usual[signature(s.Page.Page, n).mark()] && !s.templatesOf(cell).knownPlace(s.place(n))
	}
	for i := range l.Wrappers[1:] {
		w := &l.Wrappers[i+1]
		o := s.inRow(cell, path, l, w, row)
		if o.Found() && fits(o.Items[0]) && (o.settled && !w.XPath.Positional() || w.XPath.Anchored() || isNew(o.Items[0].Node) && l.Profile.Shape.isNumber()) {
			o.Status, o.Confidence, o.Reason = Fallback, standInConfidence, "the primary does not select it"
			return o
		}
	}
	var found []read.Item
	r := l.Wrappers[0].Reader
	for n := row.Node + 1; n < row.End && l.Profile.Shape.isNumber() && cell.single(l) && len(l.Profile.Looks) > 0; n++ {
		if s.Kind(n) != dom.Element || !isNew(n) {
			continue
		}
		item := read.Item{Node: n, Text: r.Text(s.Page.Page, n)}
		if item.Text != "" && fits(item) && s.conflict(&l.Profile.Looks[0], r, []dom.Node{n}) == "" && s.invalid(cell, path, []read.Item{item}) == nil {
			found = append(found, item)
		}
	}
	if items, alone := One(found); alone {
		return Outcome{Status: Relocated, Items: items, Confidence: standInConfidence, Reason: "no wrapper selects it", layout: l}
	}
	return Outcome{}
}

// claimed reports whether n holds, or is, another cell's value.
func (s *sheet) claimed(n dom.Node) bool {
	return slices.ContainsFunc(s.taken, func(c claim) bool {
		i, _ := slices.BinarySearchFunc(c.items, n, func(item read.Item, n dom.Node) int { return int(item.Node - n) })
		return i < len(c.items) && s.Contains(n, c.items[i].Node) ||
			i > 0 && s.Contains(c.items[i-1].Node, n) && c.items[i-1].Text == s.Text(n)
	})
}
