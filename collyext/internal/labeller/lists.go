package labeller

import (
	"cmp"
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
	maxClimb    = 10
	maxRowNodes = 1000
	maxColumns  = 12
	maxLinks    = 2
)

// lists returns the list of rows in which n stands, and the list of values of which it is one, as far as there are such.
func (p Page) lists(n dom.Node) (choices []choice) {
	t := p.Tree
	var best table
	var values []dom.Node
	for at, climbed := n, 0; at > dom.Root && climbed < maxClimb && t.End(at)-at <= maxRowNodes; at, climbed = t.Parent(at), climbed+1 {
		peers := peersOf(t, at)
		if len(peers) < 2 || t.Tag(at) == "td" || t.Tag(at) == "th" {
			continue
		}
		if found := p.tableOf(peers); len(found.columns) > 1 && found.worth() > best.worth() {
			best = found
		}
		if values == nil && t.Text(at) == t.Text(n) {
			values = slices.DeleteFunc(peers, func(peer dom.Node) bool { return t.Text(peer) == "" || !t.Contains(t.Parent(t.Parent(at)), peer) })
		}
	}
	if best.rows != nil {
		choices = append(choices, best.choice())
	}
	if len(values) > 1 {
		c := choice{What: fmt.Sprintf("List of %d values", len(values)), Name: nameOf(t, t.Parent(values[0])), Nodes: values}
		for _, value := range values {
			c.Label.Items = append(c.Label.Items, t.Text(value))
		}
		choices = append(choices, c)
	}
	return choices
}

// peersOf returns n and the elements like it: in the same parent, in others like that, and within one another as replies are.
func peersOf(t *dom.Tree, n dom.Node) (peers []dom.Node) {
	const levels = 3
	for at := n; at > dom.Root; at = t.Parent(at) {
		if isNamesake(t, at, n) {
			n = at
		}
	}
	top := n
	for i := 0; i < levels && t.Parent(top) > dom.Root; i++ {
		top = t.Parent(top)
	}
	inside := insideOf(t, n)
	for other := top; other < t.End(top); other++ {
		if t.Tag(other) != t.Tag(n) || t.End(other)-other > maxRowNodes || !areCousins(t, n, other, top) {
			continue
		}
		if sameKind := kindOfElement(t, n) == kindOfElement(t, other); (sameKind || len(inside) > 1) && alike(inside, insideOf(t, other), sameKind) {
			for reply := other; reply < t.End(other); reply++ {
				if reply == other || isNamesake(t, reply, other) {
					peers = append(peers, reply)
				}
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

// isNamesake reports whether two elements have one tag and the same classes, and some.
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
		shared, all = shared+b[kind], all+weight
	}
	for _, weight := range b {
		all += weight
	}
	if sameKind {
		return 4*shared >= all
	}
	return 3*shared >= all
}

// A table is a proposed list.
type table struct {
	rows    []dom.Node
	columns []*column
}

type column struct {
	name   string
	values []string // by row
	filled int
}

func (t table) worth() (cells int) {
	for _, c := range t.columns {
		cells += c.filled
	}
	return cells
}

func (p Page) tableOf(rows []dom.Node) table {
	rows, headings := withoutHeadings(p.Tree, rows)
	found, byPath := table{rows: rows}, map[string]*column{}
	for r, row := range rows {
		reader := rowReader{Page: p, row: row, headings: headings, yield: func(path string, name func() string, value string) {
			c := byPath[path]
			if value == "" {
				return
			} else if c == nil {
				c = &column{name: name(), values: make([]string, len(rows))}
				byPath[path] = c
				found.columns = append(found.columns, c)
			}
			c.values[r] = value
			c.filled++
		}}
		reader.cells(row, "", false)
	}
	var kept []*column
	links := 0
	for _, c := range found.columns {
		distinct := slices.Compact(slices.DeleteFunc(slices.Clone(c.values), func(value string) bool { return value == "" }))
		isTwin := slices.ContainsFunc(kept, func(other *column) bool { return slices.Equal(other.values, c.values) })
		isLink := c.name == "link"
		// A text that every row has is a label.
		if 4*c.filled < len(rows) || len(distinct) < 2 || isTwin || len(kept) == maxColumns || isLink && links == maxLinks {
			continue
		}
		kept = append(kept, c)
		if isLink {
			links++
		}
	}
	found.columns = kept
	return found
}

// withoutHeadings takes out a first row, and its repeats, if it has words where the next ones have numbers. It returns that row too.
func withoutHeadings(t *dom.Tree, rows []dom.Node) (records []dom.Node, headings dom.Node) {
	hasDigit := func(row dom.Node) bool { return strings.ContainsAny(t.Text(row), "0123456789") }
	if t.Tag(rows[0]) != "tr" || len(rows) < 4 || hasDigit(rows[0]) || !hasDigit(rows[1]) || !hasDigit(rows[2]) {
		return rows, dom.None
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row dom.Node) bool { return t.Text(row) == t.Text(rows[0]) }), rows[0]
}

// A rowReader yields the values of a row, each with a path that is the same in every row.
type rowReader struct {
	Page
	row      dom.Node
	headings dom.Node // a row of plain cells that names the columns, or none
	yield    func(path string, name func() string, value string)
}

// cells reads n. Within a value, it yields only links and pictures.
func (p rowReader) cells(n dom.Node, path string, inValue bool) {
	t := p.Tree
	if t.Tag(n) == "img" {
		p.yield(path+" picture", func() string { return "picture" }, p.picture(n))
	}
	isPlainCell := t.Tag(n) == "td" && t.End(n)-n <= 4
	if !inValue && n != p.row && (hasOwnText(t, n) || isPlainCell) {
		p.yield(path, func() string { return cmp.Or(p.headingOf(n), nameOf(t, n), "text") }, t.Text(n))
		inValue = true
	}
	if t.Tag(n) == "a" {
		p.yield(path+" link", func() string { return "link" }, p.link(n))
	}
	counts, term := map[string]int{}, ""
	for c := range t.Children(n) {
		if t.Kind(c) != dom.Element || t.Unseen(c) || t.Tag(c) == "svg" || isNamesake(t, c, p.row) {
			continue
		}
		kind := kindOfElement(t, c)
		switch {
		case t.Tag(n) == "tr":
			kind = "cell"
		case t.Tag(c) == "dt" && t.Tag(n) == "dl" && n != p.row:
			term = t.Text(c) // it names what follows, wherever that stands in another row
			continue
		case term != "":
			kind = term
		}
		counts[kind]++
		p.cells(c, fmt.Sprint(path, "/", kind, counts[kind]), inValue)
	}
}

func hasOwnText(t *dom.Tree, n dom.Node) bool {
	for c := range t.Children(n) {
		if text := strings.TrimSpace(t.Data(c)); plainName(text) != "" && !strings.HasSuffix(text, ":") || len(text) > 20 {
			return true
		}
	}
	return false
}

// headingOf returns a name from the heading of the table's column in which n stands.
func (p rowReader) headingOf(n dom.Node) string {
	t := p.Tree
	cell := nearest(t, n, "td")
	if cell == dom.None || !t.Contains(cell, n) {
		return ""
	}
	position := func(cell dom.Node) (before int) {
		for c := t.PrevSibling(cell); c != dom.None; c = t.PrevSibling(c) {
			before += min(len(t.Tag(c)), 1)
		}
		return before
	}
	for at := max(nearest(t, cell, "table"), dom.Root); at < t.Parent(cell); at++ {
		if (t.Tag(at) == "th" || t.Tag(at) == "td" && t.Parent(at) == p.headings) && position(at) == position(cell) {
			return plainName(t.Text(at))
		}
	}
	return ""
}

func (t table) choice() choice {
	c := choice{What: fmt.Sprintf("List of %d rows", len(t.rows)), Name: "rows", Nodes: t.rows}
	rows := make([]robust.Labels, len(t.rows))
	for r := range rows {
		rows[r] = robust.Labels{}
	}
	for _, column := range t.columns {
		name := column.name
		for i := 2; slices.Contains(c.Columns, name); i++ {
			name = fmt.Sprint(column.name, "_", i)
		}
		c.Columns = append(c.Columns, name)
		for r, value := range column.values {
			if value != "" { // it may stand elsewhere in this row, so nothing is said
				rows[r][name] = robust.Label{Text: value}
			}
		}
	}
	c.Label = excerpt(rows, func(int) bool { return false })
	return c
}
