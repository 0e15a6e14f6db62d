package labeller

import (
	"fmt"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// This file proposes a list from one click. Each element around the click may be a row: its list is the
// elements with the same tags above them and mostly the same below. The list with the most cells wins.

// Bounds on a proposal.
const (
	maxClimb    = 10 // elements around the click
	maxRowNodes = 1000
	// maxValueDepth is how far within its item a value of a list may stand.
	maxValueDepth = 3
)

// lists returns the list of rows in which n stands, and the list of values of which it is one, as far as there are such.
// A list that stands in several boxes may be several lists, so the part in the box of n is offered too.
func (p Page) lists(n dom.Node) (choices []choice) {
	t := p.Tree
	var best table
	var values []dom.Node
	for at, climbed := n, 0; at > dom.Root && climbed < maxClimb && size(t, at) <= maxRowNodes; at, climbed = t.Parent(at), climbed+1 {
		peers := peersOf(t, at)
		if len(peers) < 2 || t.Tag(at) == "td" || t.Tag(at) == "th" {
			continue
		}
		found := p.tableOf(peers)
		if len(found.columns) > 1 && found.filledCells() > best.filledCells() {
			best = found
		}
		switch {
		case len(values) > 1: // the innermost list of values wins
		case t.Text(at) == t.Text(n):
			values = slices.DeleteFunc(peers, func(peer dom.Node) bool { return t.Text(peer) == "" || !t.Contains(t.Parent(t.Parent(at)), peer) })
		case climbed <= maxValueDepth:
			values = found.columnOf(t, n)
		}
	}
	if best.rows != nil {
		choices = append(choices, p.rowsChoice(best, ""))
		if box, rows := inBox(t, n, best.rows); rows != nil {
			if part := p.tableOf(rows); len(part.columns) > 1 {
				c := p.rowsChoice(part, inThisBox)
				c.AsField.Name = boxName(t, box)
				choices = append(choices, c)
			}
		}
	}
	if len(values) > 1 {
		choices = append(choices, p.valuesChoice(values, ""))
		if _, part := inBox(t, n, values); part != nil {
			choices = append(choices, p.valuesChoice(part, inThisBox))
		}
	}
	if isValue(t.Text(n)) { // other pages may have more
		c := p.valuesChoice([]dom.Node{n}, "")
		c.What = "List with this one value"
		choices = append(choices, c)
	}
	return choices
}

const inThisBox = ", in this box only"

// inBox returns the largest element around n that holds several of some items but not all, and those items.
func inBox(t *dom.Tree, n dom.Node, items []dom.Node) (box dom.Node, inside []dom.Node) {
	for at := n; !t.Contains(at, items[0]) || !t.Contains(at, items[len(items)-1]); at = t.Parent(at) {
		box = at
	}
	inside = slices.DeleteFunc(slices.Clone(items), func(item dom.Node) bool { return !t.Contains(box, item) })
	if box == dom.Root || len(inside) < 2 || inside[0] == box {
		return dom.None, nil
	}
	return box, inside
}

func boxName(t *dom.Tree, box dom.Node) string {
	if id := plainName(attr(t, box, "id")); id != "" && !hasDigit(id) {
		return id
	}
	return "rows"
}

func (p Page) valuesChoice(values []dom.Node, which string) choice {
	c := choice{
		What: fmt.Sprintf("List of %d values%s", len(values), which), Nodes: values,
		Label: robust.Label{At: p.placeAround(values)}, AsField: proposal{Name: nameOf(p.Tree, p.Tree.Parent(values[0]))},
	}
	for _, value := range values {
		c.Label.Items = append(c.Label.Items, p.Tree.Text(value))
	}
	return c
}

func (p Page) rowsChoice(t table, which string) choice {
	c := choice{What: fmt.Sprintf("List of %d rows%s", len(t.rows), which), AsField: proposal{Name: "rows"}, Nodes: t.rows}
	for _, n := range t.rows {
		c.rows = append(c.rows, row{node: n, cells: robust.Labels{}, ways: map[string]string{}})
	}
	for _, column := range t.columns {
		name := freeName(p.columnName(t, column), func(name string) bool { return slices.Contains(c.Columns, name) })
		c.Columns = append(c.Columns, name)
		for r, cell := range column.cells {
			if cell.text != "" {
				c.rows[r].cells[name], c.rows[r].ways[name] = robust.Label{Text: cell.text, Nodes: []dom.Node{cell.node}}, cell.way
			} else if !t.mayHave(p.Tree, r, column) {
				c.rows[r].cells[name] = robust.Label{}
			}
		}
	}
	c.Label = p.listOf(excerpt(c.rows), t.rows)
	return c
}

// peersOf returns n and the elements like it: in the same parent, in others like that, and within one another as replies are.
func peersOf(t *dom.Tree, n dom.Node) (peers []dom.Node) {
	const levels = 3 // how far up the common ancestor may be
	for at := n; at > dom.Root; at = t.Parent(at) {
		if isNamesake(t, at, n) { // n is a reply
			n = at
		}
	}
	top := n
	for i := 0; i < levels && t.Parent(top) > dom.Root; i++ {
		top = t.Parent(top)
	}
	inside := insideOf(t, n)
	for other := top; other < t.End(top); other++ {
		if t.Tag(other) != t.Tag(n) || size(t, other) > maxRowNodes || !areCousins(t, n, other, top) {
			continue
		}
		sameKind := kindOfElement(t, n) == kindOfElement(t, other)
		isComparable := sameKind || len(inside) > 1
		if !isComparable || !alike(inside, insideOf(t, other), sameKind) {
			continue
		}
		for reply := other; reply < t.End(other); reply++ {
			if reply == other || isNamesake(t, reply, other) {
				peers = append(peers, reply)
			}
		}
	}
	return peers
}

// areCousins reports whether the same kinds of element lead from a common ancestor, at most top, to a and b.
func areCousins(t *dom.Tree, a, b, top dom.Node) bool {
	a, b = t.Parent(a), t.Parent(b)
	for a != b && b > top && kindOfElement(t, a) == kindOfElement(t, b) {
		a, b = t.Parent(a), t.Parent(b)
	}
	return a == b
}

// isNamesake reports whether two elements have the same tag and the same classes, and at least one class.
func isNamesake(t *dom.Tree, a, b dom.Node) bool {
	return t.Tag(a) == t.Tag(b) && attr(t, a, "class") != "" && attr(t, a, "class") == attr(t, b, "class")
}

// kindOfElement is its tag and first class, without a serial number.
func kindOfElement(t *dom.Tree, n dom.Node) string {
	class, _, _ := strings.Cut(attr(t, n, "class"), " ")
	return t.Tag(n) + "." + strings.TrimRight(class, "0123456789")
}

// insideOf returns the kinds of element in n, each with the weight that it has in a comparison.
func insideOf(t *dom.Tree, n dom.Node) map[string]int {
	kinds, cells := map[string]int{}, 0
	for d := n + 1; d < t.End(n); d++ {
		if t.Kind(d) == dom.Element {
			kinds[kindOfElement(t, d)] = 1
		}
		if t.Tag(d) == "td" && t.Parent(d) == n {
			cells++
		}
	}
	if t.Tag(n) == "tr" { // a row of another width is a heading or a footer
		kinds[fmt.Sprint(cells, " cells")] = 2
	}
	return kinds
}

// alike asks for half to be shared by elements of one kind, and for two thirds by others.
func alike(a, b map[string]int, sameKind bool) bool {
	shared, all := 0, 0
	for kind, weight := range a {
		shared += b[kind]
		all += weight
	}
	for _, weight := range b {
		all += weight
	}
	if sameKind {
		return 4*shared >= all
	}
	return 3*shared >= all
}
