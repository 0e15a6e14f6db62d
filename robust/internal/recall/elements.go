package recall

import (
	"slices"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/locate"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// An elementFinder finds [robust.Elements] again on a rebuilt page, by what a set remembers of its address:
// a link by its words, a picture by its source, and a container by what stands in it.
type elementFinder struct {
	page    *locate.Page
	set     *core.Set
	address string
}

// texts returns those that a variant's elements had at this address: one list for the page, or for each row that had any.
func (e elementFinder) texts(v *schema.Variant) (lists [][]string) {
	for _, seen := range v.Profile.Seen {
		if texts := core.WholeTexts(seen); seen.URL == e.address && len(texts) > 0 {
			lists = append(lists, texts)
		}
	}
	return lists
}

// find labels a field within a node. The label is blank if it is not sure, or the field stood in several rows.
func (e elementFinder) find(f *schema.Field, within dom.Node) robust.Label {
	for _, v := range slices.Backward(f.Variants) {
		var label robust.Label
		switch lists := e.texts(v); {
		case len(lists) != 1:
		case len(v.Cells) == 0:
			label = e.leaves(v, within, lists[0])
		case v.Profile.Single:
			label = e.container(v, within)
		default:
			label = e.rows(v, within)
		}
		if len(label.Nodes) > 0 {
			return label
		}
	}
	return robust.Label{}
}

func (e elementFinder) showing(v *schema.Variant, within dom.Node, text string) []dom.Node {
	if v.Profile.Single && v.Profile.Fleeting() && e.set.IsSuperseded(e.page.Page, within, text) {
		return nil
	}
	return e.page.Showing(within, text, isLink(v))
}

func isLink(v *schema.Variant) bool {
	return v.Profile.AnyLook(func(look *schema.Look) bool { return look.Tag == "a" })
}

// leaves finds elements by their texts, in order. Links with the same words must lead to the same place.
func (e elementFinder) leaves(v *schema.Variant, within dom.Node, texts []string) robust.Label {
	var nodes []dom.Node
	after := within
	for _, text := range texts {
		found := slices.DeleteFunc(e.showing(v, within, text), func(n dom.Node) bool { return n <= after })
		leadsElsewhere := func(n dom.Node) bool { return e.target(n) != e.target(found[0]) }
		if len(found) == 0 || v.Profile.Single && slices.ContainsFunc(found, leadsElsewhere) {
			return robust.Label{}
		}
		nodes = append(nodes, found[0])
		after = e.page.End(found[0]) - 1
	}
	if len(nodes) > 1 {
		nodes = e.page.Complete(e.page.Scope(within), nodes)
	}
	return robust.Label{Nodes: nodes}
}

func (e elementFinder) target(n dom.Node) string {
	href, _ := e.page.Attr(n, "href")
	return href
}

// container finds the one element around what its cells showed. A number may be
// there by chance, or be yesterday's, so it counts only if no other cell is missing.
func (e elementFinder) container(v *schema.Variant, within dom.Node) robust.Label {
	isFleeting := func(cell *schema.Field) bool { return len(cell.Variants[0].Cells) == 0 && cell.Profile().Fleeting() }
	var lasting, fleeting [][]dom.Node
	whole := true
	for _, cell := range v.Cells {
		was := cell.Variants[0]
		for _, texts := range e.texts(was) {
			found := e.find(cell, within).Nodes
			if len(was.Cells) == 0 && len(found) > 0 { // any copy of it may be the one in the container
				found = e.showing(was, within, texts[0])
			}
			switch {
			case len(found) == 0:
				whole = false
			case isFleeting(cell):
				fleeting = append(fleeting, found)
			default:
				lasting = append(lasting, found)
			}
		}
	}
	if len(lasting) == 0 {
		return robust.Label{}
	}
	if whole {
		lasting = append(lasting, fleeting...)
	}
	n := e.around(within, lasting)
	if n == dom.None {
		return robust.Label{}
	}
	cells := robust.Labels{}
	for _, cell := range v.Cells {
		if label := e.find(cell, n); len(label.Nodes) > 0 && (whole || !isFleeting(cell)) {
			cells[cell.Name] = label
		}
	}
	if len(cells) == 0 {
		return robust.Label{}
	}
	return robust.Label{Nodes: []dom.Node{n}, Rows: []robust.Labels{cells}}
}

// around returns the smallest element below a node that holds one of each of some sorted sets, or [dom.None].
func (e elementFinder) around(within dom.Node, sets [][]dom.Node) dom.Node {
	p := e.page
	best := dom.None
	lacks := func(n dom.Node) bool {
		return slices.ContainsFunc(sets, func(set []dom.Node) bool {
			i, _ := slices.BinarySearch(set, n+1)
			return i == len(set) || set[i] >= p.End(n)
		})
	}
	for _, n := range slices.MinFunc(sets, func(a, b []dom.Node) int { return len(a) - len(b) }) {
		for n > within && lacks(n) {
			n = p.Parent(n)
		}
		if n > within && (best == dom.None || p.End(n)-n < p.End(best)-best) {
			best = n
		}
	}
	return best
}

// leastRows is how many it takes to show where one row ends and the next begins.
const leastRows = 2

// rows finds the first few by the cells that every row had, and the others as their like.
func (e elementFinder) rows(v *schema.Variant, within dom.Node) robust.Label {
	columns := map[*schema.Field][][]string{}
	for _, cell := range v.Cells {
		if was := cell.Variants[0]; len(cell.Variants) == 1 && len(was.Cells) == 0 {
			columns[cell] = e.texts(was)
		}
	}
	var known []dom.Node
	for r := 0; ; r++ {
		var sets [][]dom.Node
		for _, cell := range v.Cells {
			if was := cell.Variants[0]; !was.Profile.Optional && r < len(columns[cell]) {
				sets = append(sets, e.page.Showing(within, columns[cell][r][0], isLink(was)))
			}
		}
		if len(sets) == 0 {
			break
		}
		n := e.around(within, sets)
		if n == dom.None || len(known) > 0 && n < e.page.End(known[len(known)-1]) {
			break
		}
		known = append(known, n)
	}
	if len(known) < leastRows {
		return robust.Label{}
	}
	label := robust.Label{Nodes: e.page.Complete(e.page.Scope(within), e.widened(within, known))}
	for _, row := range label.Nodes {
		cells := robust.Labels{}
		if row <= known[len(known)-1] {
			cells = e.nextCells(columns, row)
		}
		label.Rows = append(label.Rows, cells)
	}
	return label
}

// nextCells takes from each column the texts that are next, if a row has them.
func (e elementFinder) nextCells(columns map[*schema.Field][][]string, row dom.Node) robust.Labels {
	cells := robust.Labels{}
	for cell, column := range columns {
		if len(column) == 0 {
			continue
		}
		if label := e.leaves(cell.Variants[0], row, column[0]); len(label.Nodes) > 0 {
			cells[cell.Name] = label
			columns[cell] = column[1:]
		} else if cell.Variants[0].Profile.Optional {
			cells[cell.Name] = robust.Label{}
		}
	}
	return cells
}

// widened replaces each row by the highest element around it that holds no other.
func (e elementFinder) widened(within dom.Node, rows []dom.Node) []dom.Node {
	rows = slices.Clone(rows)
	for i, row := range rows {
		for up := e.page.Parent(row); up > within; up = e.page.Parent(up) {
			if slices.ContainsFunc(rows, func(other dom.Node) bool { return other != rows[i] && e.page.Contains(up, other) }) {
				break
			}
			rows[i] = up
		}
	}
	return rows
}
