package robust

import (
	"fmt"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/locate"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// This file follows what labels point at: their places, and the rows that were struck out.

// place finds the element in which an instance's label is said to stand.
func (l *learner) place(in *instance) error {
	if in.label.At == "" {
		return nil
	}
	nodes, err := l.pointedAt(in.page, in.label.At)
	if err != nil {
		return err
	}
	if len(nodes) > 1 {
		return misplaced(in.label.At, fmt.Sprintf("selects %d elements", len(nodes)))
	}
	p := l.located[in.page]
	place := p.Scope(nodes[0])
	if in.label.kind() == Text {
		place = p.Around(nodes[0], in.scope)
	}
	has := func(text string) bool { return p.Shows(place, text) }
	// The cells of rows have places of their own, and one that heads a group of rows may stand outside the list.
	if !slices.ContainsFunc(in.label.texts(nil), has) {
		return misplaced(in.label.At, fmt.Sprintf("has %q instead", read.Clip(p.Describe(nodes[0], p.Text(nodes[0])), quotedRunes)))
	}
	// Rows are found by their texts, so of two equal ones a cell may have been given the other.
	if in.scope.Holds(place.Node) {
		in.place = place
	}
	return nil
}

func misplaced(xpath, fault string) error {
	return fmt.Errorf("%w: its place %s %s; point at it again, or take the place out", ErrNotOnPage, xpath, fault)
}

// pointedAt returns what an XPath selects on a page as it was sent, as nodes of the unfolded page.
func (l *learner) pointedAt(page int, xpath string) ([]dom.Node, error) {
	query, err := expr.Compile(xpath)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotOnPage, err)
	}
	p, sent := l.pages[page], l.sent[page]
	nodes, _ := query.Select(sent.Index, sent.Scope(dom.Root))
	if p != sent {
		nodes = p.Unfolded(nodes)
	}
	if len(nodes) == 0 {
		return nil, misplaced(xpath, "selects nothing")
	}
	return nodes, nil
}

// strikeOut takes the rows that were struck out of some instances, and all that are like them but have no label.
// It returns the instance at fault with an error.
func (l *learner) strikeOut(instances []instance) (where string, err error) {
	var signs []locate.Sign
	for _, in := range instances {
		for _, xpath := range in.label.Without {
			struck, err := l.pointedAt(in.page, xpath)
			if err != nil {
				return in.where, err
			}
			for _, row := range struck {
				sign, found := locate.SignOf(l.pages[in.page].Tree, row, startsOf(in.table.Rows))
				if !found {
					return in.where, fmt.Errorf("%w: only a position or a number sets the row %s apart from the others", ErrNoWrapper, xpath)
				}
				signs = append(signs, sign)
			}
		}
	}
	for i := 0; signs != nil && i < len(instances); i++ {
		in := &instances[i]
		in.hasStruckRows = true
		in.table.Rows = slices.DeleteFunc(slices.Clone(in.table.Rows), func(row expr.Scope) bool {
			isAlike := func(s locate.Sign) bool { return s.Marks(l.pages[in.page].Tree, row.Node) }
			return slices.ContainsFunc(signs, isAlike) && !slices.Contains(in.table.Labelled, row)
		})
	}
	return "", nil
}

func startsOf(rows []expr.Scope) (starts []dom.Node) {
	for _, row := range rows {
		starts = append(starts, row.Node)
	}
	return starts
}
