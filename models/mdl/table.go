package mdl

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

const (
	// A column has a value in at least one record in sparsest.
	sparsest = 4
	// maxColumns cuts off the lists within records, whose items would each be a column.
	maxColumns = 24
)

// A table is records with their parts aligned in columns.
type table struct {
	page    *dom.Tree
	texts   *dom.Texts
	records []record
	columns []column
}

type column struct {
	attr  string // where the values stand; empty for texts
	cells []cell // in the order of the records
}

// A cell is a part of a record.
type cell struct {
	record int
	node   dom.Node
	text   string
}

// tabulate aligns the records from the top down. It leaves out the columns that say the same
// in each, which are labels, and the records that then have no values.
func tabulate(page *dom.Tree, texts *dom.Texts, records []record) *table {
	t := &table{page: page, texts: texts}
	t.records = slices.DeleteFunc(slices.Clone(records), func(r record) bool { return t.isHeading(r[0]) })
	var parts [maxRecordWidth][]cell
	for i, r := range t.records {
		for j, n := range r {
			parts[j] = append(parts[j], cell{record: i, node: n})
		}
	}
	for _, cells := range parts {
		t.align(cells, true)
	}
	t.dropEmptyRecords()
	return t
}

// align makes columns of elements that correspond, one from each of some records, and of all
// that they hold. Texts are wanted unless an ancestor's column has them.
func (t *table) align(cells []cell, wantTexts bool) {
	if len(cells)*sparsest < len(t.records) || len(cells) < 2 || len(t.columns) >= maxColumns {
		return
	}
	groups := t.group(cells)
	if wantTexts && t.isValue(cells, groups) {
		t.add("", cells)
		wantTexts = false
	}
	switch t.page.Tag(cells[0].node) {
	case "a":
		t.add("href", cells)
	case "img":
		t.add("src", cells)
	}
	for _, g := range groups {
		t.align(g, wantTexts)
	}
}

// group sorts the children of the cells by what tells them from their siblings: their tag, a
// class that many records use, and their order.
func (t *table) group(cells []cell) [][]cell {
	type kind struct{ tag, class string }
	type place struct {
		kind
		ordinal int
	}
	var children []cell
	popularity := map[kind]int{}
	for _, c := range cells {
		for n := range t.page.Children(c.node) {
			if t.page.Kind(n) == dom.Element && !opaque(t.page, n) {
				children = append(children, cell{record: c.record, node: n})
				popularity[kind{t.page.Tag(n), firstClass(t.page, n)}]++
			}
		}
	}
	var groups [][]cell
	known := map[place]int{}
	ordinals := map[kind]int{}
	for i, c := range children {
		if i > 0 && c.record != children[i-1].record {
			ordinals = map[kind]int{}
		}
		k := kind{t.page.Tag(c.node), firstClass(t.page, c.node)}
		if k.tag == "td" || k.tag == "th" {
			k = kind{tag: "td"}
		} else if popularity[k]*sparsest < len(cells) || popularity[k] < 2 {
			k.class = ""
		}
		p := place{k, ordinals[k]}
		ordinals[k]++
		if _, ok := known[p]; !ok {
			known[p] = len(groups)
			groups = append(groups, nil)
		}
		groups[known[p]] = append(groups[known[p]], c)
	}
	return groups
}

// isValue reports whether the cells' texts are whole values: many hold text of their own, or
// each holds one text, but not all in the same kind of child.
func (t *table) isValue(cells []cell, groups [][]cell) bool {
	var filled, own, parts, largest int
	for _, c := range cells {
		if t.texts.Of(c.node) != "" {
			filled++
		}
		for n := range t.page.Children(c.node) {
			if strings.ContainsFunc(t.page.Data(n), isWordRune) {
				own++
				break
			}
		}
	}
	for _, g := range groups {
		size := 0
		for _, c := range g {
			if t.texts.Of(c.node) != "" {
				size++
			}
		}
		parts += size
		largest = max(largest, size)
	}
	return own*sparsest >= filled || parts <= filled && largest < filled
}

// add keeps a column unless it is sparse, constant or a copy of another.
func (t *table) add(attr string, cells []cell) {
	c := column{attr: attr}
	varies := false
	for _, part := range cells {
		part.text = t.value(part.node, attr)
		if part.text != "" {
			c.cells = append(c.cells, part)
			varies = varies || part.text != c.cells[0].text
		}
	}
	copied := slices.ContainsFunc(t.columns, func(other column) bool {
		return slices.EqualFunc(c.cells, other.cells, func(a, b cell) bool { return a.record == b.record && a.text == b.text })
	})
	worthKeeping := varies && !copied && len(c.cells)*sparsest >= len(t.records)
	if worthKeeping && len(t.columns) < maxColumns {
		t.columns = append(t.columns, c)
	}
}

func (t *table) value(n dom.Node, attr string) string {
	if attr == "" {
		return t.texts.Of(n)
	}
	address, _ := t.page.Attr(n, attr)
	address = strings.Join(strings.Fields(address), " ")
	if scheme, _, _ := strings.Cut(address, ":"); scheme == "data" || scheme == "javascript" || strings.HasPrefix(address, "#") {
		return ""
	}
	return address
}

func (t *table) dropEmptyRecords() {
	filled := make([]bool, len(t.records))
	for _, c := range t.columns {
		for _, part := range c.cells {
			filled[part.record] = true
		}
	}
	var kept []record
	renumbered := make([]int, len(t.records))
	for i, r := range t.records {
		renumbered[i] = len(kept)
		if filled[i] {
			kept = append(kept, r)
		}
	}
	for _, c := range t.columns {
		for i := range c.cells {
			c.cells[i].record = renumbered[c.cells[i].record]
		}
	}
	t.records = kept
}

func (t *table) rows() [][]string {
	rows := make([][]string, len(t.records))
	for i := range rows {
		rows[i] = make([]string, len(t.columns))
	}
	for j, c := range t.columns {
		for _, part := range c.cells {
			rows[part.record][j] = part.text
		}
	}
	return rows
}
