package labeller

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/unstable"
)

// This file corrects lists. Only a few of a list's rows have labels, and an edit leaves those as they are.

// A row is the labels of one, with its first element.
type row struct {
	node  dom.Node
	cells robust.Labels
	// ways says how each cell is read, where that differs between rows.
	ways map[string]string
}

// rows returns the rows of the edit's list that are read on a page.
func (c *change) rows(page int) []robust.Value { return c.trial.value(page, c.Field).Items }

// labelOf returns a value that has been read as a label.
func (p Page) labelOf(v robust.Value) robust.Label {
	if l := v.Label(); len(l.Rows) == 0 {
		return l
	}
	return p.listOf(excerpt(p.rowsOf(v.Items)), nodesOf(v.Items))
}

func (p Page) rowsOf(read []robust.Value) (rows []row) {
	for _, v := range read {
		rows = append(rows, row{node: v.Node, cells: p.cellsOf(v)})
	}
	return rows
}

// cellsOf returns the labels of a row, without the cells that have failed. They have nodes and no places yet:
// a place takes time to find, so [Page.placeCells] adds them for the few rows that are kept.
func (p Page) cellsOf(read robust.Value) robust.Labels {
	cells := robust.Labels{}
	for name, v := range read.Fields {
		l := v.Label()
		isWithinRow := v.Node > read.Node && p.Tree.Contains(read.Node, v.Node)
		if l.Text != "" && v.Status == robust.Primary && isWithinRow {
			l.Nodes = []dom.Node{v.Node}
		}
		if v.Status != robust.Failed {
			cells[name] = l
		}
	}
	return cells
}

// placeCells returns a row's labels with places for their nodes.
func (p Page) placeCells(cells robust.Labels) robust.Labels {
	cells = maps.Clone(cells)
	for name, l := range cells {
		if l.Nodes != nil {
			cells[name] = p.labelAt(l.Nodes[0], l.Text)
		}
	}
	return cells
}

// listOf labels a list by some of its rows.
func (p Page) listOf(labelled []row, all []dom.Node) robust.Label {
	l := robust.Label{At: p.placeAround(all), Partial: len(labelled) < len(all)}
	for _, r := range labelled {
		l.Rows = append(l.Rows, p.placeCells(r.cells))
	}
	return l
}

// placeAround returns the place of the smallest element that holds some nodes, which are in order.
func (p Page) placeAround(nodes []dom.Node) string {
	box := p.Tree.Parent(nodes[0])
	for box > dom.Root && !p.Tree.Contains(box, nodes[len(nodes)-1]) {
		box = p.Tree.Parent(box)
	}
	areInPageData := len(nodes) > 1 && nodes[0] == nodes[len(nodes)-1] // all in one script
	if box <= dom.Root || areInPageData {
		return ""
	}
	return p.pointer.PlaceOf(box)
}

func nodesOf(values []robust.Value) (nodes []dom.Node) {
	for _, v := range values {
		nodes = append(nodes, v.Node)
	}
	return nodes
}

// excerpt returns a list's first few rows, its last, and the first in which each column is empty or is read in each way.
func excerpt(rows []row) (some []row) {
	const firstRows = 3
	type state struct {
		column, way string
		isAbsent    bool
	}
	seen := map[state]bool{}
	for i, r := range rows {
		known := len(seen)
		for name, cell := range r.cells {
			seen[state{name, r.ways[name], isAbsent(cell)}] = true
		}
		isTelling := i < firstRows || i == len(rows)-1 || len(seen) > known
		if isTelling && !isBlank(r.cells) {
			some = append(some, r)
		}
	}
	return some
}

// find returns the number of the row that has some labels, or -1. It goes by their places, or else by their texts.
func (p Page) find(labelled robust.Labels, rows []row) int {
	for _, name := range slices.Sorted(maps.Keys(labelled)) {
		at := p.pointer.At(labelled[name].At)
		for i, r := range slices.Backward(rows) { // a reply comes after the row that holds it
			if at != dom.None && r.node > dom.Root && p.Tree.Contains(r.node, at) {
				return i
			}
		}
	}
	return slices.IndexFunc(rows, func(r row) bool { return mostlyAgree(labelled, r.cells) })
}

func mostlyAgree(a, b robust.Labels) bool {
	balance := 0
	for name, l := range a {
		if other, has := b[name]; has {
			balance += agreement(l, other)
		}
	}
	return balance > 0
}

// agreement is 1 for two cells with the same text, -1 for different ones, and 0 if both are empty.
func agreement(a, b robust.Label) int {
	switch {
	case a.Text != b.Text:
		return -1
	case a.Text != "":
		return 1
	}
	return 0
}

// withRow adds rows[number] to a list's label, in page order, unless it is there. It also returns that row's labels.
func (p Page) withRow(list robust.Label, rows []row, number int) (robust.Label, robust.Labels) {
	before := 0
	for i, labelled := range list.Rows {
		switch found := p.find(labelled, rows); {
		case found == number:
			return list, labelled
		case found < number:
			before = i + 1
		}
	}
	cells := p.placeCells(rows[number].cells)
	list.Rows = slices.Insert(list.Rows, before, cells)
	return list, cells
}

// withExcerpt adds the [excerpt] of some of the rows to a list's label.
func (p Page) withExcerpt(list robust.Label, rows, some []row) robust.Label {
	for _, r := range excerpt(some) {
		list, _ = p.withRow(list, rows, numberOf(r.node, rows))
	}
	return list
}

// numberOf returns the number of the row which starts at an element, or -1.
func numberOf(start dom.Node, rows []row) int {
	return slices.IndexFunc(rows, func(r row) bool { return r.node == start })
}

// unlabelRows takes some rows of the edit's list out of a page's labels.
func (c *change) unlabelRows(page int, isGone func(robust.Labels) bool) {
	labels := c.work.labels[page]
	l := labels[c.Field]
	had := len(l.Rows)
	l.Rows = slices.DeleteFunc(l.Rows, isGone)
	switch {
	case len(l.Rows) == had:
	case len(l.Rows) == 0:
		delete(labels, c.Field)
	default:
		l.Partial = true
		labels[c.Field] = l
	}
}

// pointedRow returns the rows that are read and the number of the edit's own. It labels the list on this page if it has no label.
func (c *change) pointedRow() (rows []row, number int, err error) {
	p := c.pages[c.Page]
	rows = p.rowsOf(c.rows(c.Page))
	number = numberOf(c.Row, rows)
	if number < 0 {
		return nil, 0, errors.New("that row is no longer read")
	}
	if len(c.labels()[c.Field].Rows) == 0 {
		c.labels()[c.Field] = p.labelOf(c.trial.value(c.Page, c.Field))
	}
	return rows, number, nil
}

func (c *change) correctCell(ctx context.Context) error {
	rows, number, err := c.pointedRow()
	if err != nil {
		return err
	}
	list, cells := c.pages[c.Page].withRow(c.labels()[c.Field], rows, number)
	if old := cells[c.Column]; !isAbsent(old) && !c.Replace && old.Text != c.Label.Text {
		return clash(c.Column, old)
	}
	if err := errors.Join(refuseTwin(cells, c.Column, c.Label), c.work.admit(c.Column)); err != nil {
		return err
	}
	corrected := robust.Label{Text: c.Label.Text, At: c.Label.At}
	c.labels()[c.Field], cells[c.Column] = list, corrected
	if c.isLearnable(ctx) {
		return nil
	}
	// The column's other labels may have the very mistake that this one corrects.
	others, _ := c.holders()
	for _, other := range others {
		delete(other, c.Column)
	}
	cells[c.Column] = corrected
	for page := range c.pages {
		c.unlabelRows(page, isBlank)
	}
	if c.Label.Text == "" || !c.isLearnable(ctx) {
		return fmt.Errorf("that cannot be learnt for %q: take a value from within the row, or drop the column", c.Column)
	}
	return nil
}

// strike makes a row a counter-example. The rows that are like it lose their labels, on every page.
func (c *change) strike(ctx context.Context) error {
	rows, _, err := c.pointedRow()
	if err != nil {
		return err
	}
	p := c.pages[c.Page]
	isAlike := unstable.Likeness(p.Tree, c.Row, nodesOf(c.rows(c.Page)))
	if isAlike == nil {
		return errors.New("only its position or a number sets that row apart, and that would not hold on other pages: leave it out in your crawler")
	}
	list := c.labels()[c.Field]
	for page, other := range c.pages {
		if len(c.work.labels[page][c.Field].Rows) == 0 {
			continue
		}
		read := other.rowsOf(c.rows(page))
		c.unlabelRows(page, func(labelled robust.Labels) bool {
			i := other.find(labelled, read)
			return i >= 0 && isAlike(other.Tree, read[i].node)
		})
	}
	list.Rows, list.Partial = c.labels()[c.Field].Rows, true
	list.Without = append(list.Without, p.pointer.PlaceOf(c.Row))
	if c.isCurrent { // what is read now can stand in for the labels that have gone
		remaining := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return isAlike(p.Tree, r.node) })
		list = p.withExcerpt(list, rows, remaining)
	}
	c.labels()[c.Field] = list
	if len(list.Rows) == 0 || !c.isLearnable(ctx) {
		return errors.New("no selector can say what sets that row apart from the others: leave it out in your crawler")
	}
	return nil
}
