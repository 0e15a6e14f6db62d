package page

import (
	"strconv"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Heading is that of a column. Group is the heading above it, which it shares with other columns.
type Heading struct{ Text, Group string }

// Spanning is the heading of a cell that lies across several columns.
const Spanning = "(several columns)"

// A table knows each cell's column as a browser lays it out, merged cells and all.
type table struct {
	columns  map[dom.Node]int // of the cells of its body: from 1, or else severalColumns
	headings []Heading
}

const severalColumns = -1

func (p *Page) isCell(n dom.Node) bool { return p.Tag(n) == "td" || p.Tag(n) == "th" }

// ColumnHeading returns the heading of the column in which n stands, and those of all its table's columns.
func (p *Page) ColumnHeading(n dom.Node) (own Heading, all []Heading) {
	t, column := p.columnOf(n)
	switch {
	case column == 0, len(t.headings) == 0, column > len(t.headings):
		return Heading{}, nil
	case column == severalColumns:
		return Heading{Text: Spanning}, t.headings
	}
	return t.headings[column-1], t.headings
}

// columnOf returns n's table, which may be a grid of other elements, and its column there. That is 0 if it has none.
func (p *Page) columnOf(n dom.Node) (t *table, column int) {
	p.Ancestor(n, func(cell dom.Node) bool {
		if p.isCell(cell) {
			t = tableAt(p.tables, p.Ancestor(cell, func(n dom.Node) bool { return p.Tag(n) == "table" }), p.layOutTable)
		} else if row := p.Parent(cell); p.Block(cell) && row > dom.Root {
			t = tableAt(p.grids, p.Parent(p.unwrapped(row)), p.layOutGrid)
		}
		if t != nil {
			column = t.columns[cell]
		}
		return t != nil && (column != 0 || p.isCell(cell))
	})
	return t, column
}

func tableAt(tables map[dom.Node]*table, start dom.Node, layOut func(dom.Node) *table) *table {
	t, known := tables[start]
	if !known && start > dom.Root {
		t = layOut(start)
		tables[start] = t
	}
	return t
}

// Bounds on a table.
const (
	maxColumns = 200
	maxSpan    = 1 << 16
	// captionRows is how many rows above its headings may be captions.
	captionRows = 2
)

func (p *Page) layOutTable(start dom.Node) *table {
	t := &table{columns: map[dom.Node]int{}}
	var busy [maxColumns]int // the row up to which each column is taken by a cell above
	inHead := true
	for n, row := start+1, 0; n < p.End(start); n++ {
		if p.Tag(n) != "tr" {
			continue
		}
		row++
		cells, column := p.elements(n), 0
		heads := inHead && p.isHeadingRow(n, cells, len(t.headings) == 0)
		for _, cell := range cells {
			for column < maxColumns && busy[column] > row {
				column++
			}
			width := min(p.span(cell, "colspan"), maxColumns-column)
			switch {
			case heads:
				t.head(column, width, p.headingText(cell))
			case width == 1:
				t.columns[cell] = column + 1
			default:
				t.columns[cell] = severalColumns
			}
			for range width {
				busy[column] = row + p.span(cell, "rowspan")
				column++
			}
		}
		mayBeCaption := len(t.headings) == 0 && row <= captionRows && p.End(n)-n < maxLabelNodes
		isCaption := mayBeCaption && column > 0 && p.span(cells[0], "colspan") > 1
		inHead = inHead && (heads || isCaption)
		n = p.End(n) - 1
	}
	return t
}

// head gives some columns a heading. The one that they had becomes its group.
func (t *table) head(column, width int, text string) {
	t.headings = append(t.headings, make([]Heading, max(0, column+width-len(t.headings)))...)
	for i := column; i < column+width; i++ {
		t.headings[i] = Heading{text, t.headings[i].Text}
	}
}

// headingText returns a heading's text or, for an icon, what it is called.
func (p *Page) headingText(cell dom.Node) string {
	text := p.Text(cell)
	for n := cell; n < p.End(cell) && text == ""; n++ {
		for _, name := range [...]string{"alt", "title", "aria-label"} {
			if value, _ := p.Attr(n, name); text == "" {
				text = read.Collapse(value)
			}
		}
	}
	return read.Clip(text, MaxLabelBytes)
}

// isHeadingRow reports whether a row at the top of a table heads its columns: it is marked
// so or, as the first in a table with no marked one, is set in bold and has no numbers.
func (p *Page) isHeadingRow(row dom.Node, cells []dom.Node, first bool) bool {
	marked, bold := 0, 0
	for _, c := range cells {
		if text := p.Short(c); p.Tag(c) == "th" || text == "" && p.End(c)-c <= 2 {
			marked++
		} else if p.NearTraits(c)&schema.Emphasis != 0 && !read.HasDigit(text) {
			bold++
		}
	}
	isMarked := p.Tag(p.Parent(row)) == "thead" || marked == len(cells)
	isBold := first && len(cells) > 2 && marked+bold == len(cells)
	return len(cells) > 1 && (isMarked || isBold)
}

func (p *Page) span(cell dom.Node, attr string) int {
	value, _ := p.Attr(cell, attr)
	if value == "" {
		return 1
	}
	n, _ := strconv.Atoi(value)
	return min(max(n, 1), maxSpan)
}

// layOutGrid returns the table that a container's children form, or nil. They form one if most have as many
// cells, and a row of such cells, which are words and named apart from those below, stands before them.
func (p *Page) layOutGrid(container dom.Node) *table {
	const fewestColumns, sampledRows, mostRows = 3, 8, 0.7
	rows := p.elements(container)
	if len(rows) < 2 {
		return nil
	}
	below := p.cells(rows[len(rows)/2])
	isAsWide := func(row dom.Node) bool {
		cells := p.cells(row)
		return len(cells) == len(below) && p.Tag(cells[0]) == p.Tag(below[0]) && p.Block(cells[0])
	}
	hasFittingWidth := fewestColumns <= len(below) && len(below) <= maxColumns
	if !hasFittingWidth || read.Share(read.Sample(rows, sampledRows), isAsWide) < mostRows {
		return nil
	}
	heads := func(row dom.Node) bool { return isAsWide(row) && p.areHeadings(p.cells(row), below) }
	head := p.PrevSibling(p.unwrapped(container))
	for head != dom.None && p.Kind(head) != dom.Element {
		head = p.PrevSibling(head)
	}
	if head == dom.None || !heads(head) {
		head, rows = rows[0], rows[1:]
		if !heads(head) {
			return nil
		}
	}
	t := &table{columns: map[dom.Node]int{}}
	for i, cell := range p.cells(head) {
		t.head(i, 1, p.headingText(cell))
	}
	for _, row := range rows {
		cells := p.cells(row)
		for i := 0; i < len(cells) && len(cells) == len(below); i++ {
			t.columns[cells[i]] = i + 1
		}
	}
	return t
}

// areHeadings reports whether the cells of one row are named apart from those of another, and more of them are words.
func (p *Page) areHeadings(cells, below []dom.Node) bool {
	const leastShare, leastLead = 0.6, 0.3
	isWords := func(c dom.Node) bool {
		return p.End(c)-c <= maxLabelNodes && (!read.HasDigit(p.Text(c)) || read.Wordy(p.Text(c)))
	}
	return p.Place(cells[0]) != p.Place(below[0]) &&
		read.Share(cells, isWords) >= min(1, max(leastShare, read.Share(below, isWords)+leastLead))
}

// cells returns the children of a row, looking through wrappers.
func (p *Page) cells(row dom.Node) []dom.Node {
	cells := p.elements(row)
	for len(cells) == 1 {
		cells = p.elements(cells[0])
	}
	return cells
}

// unwrapped returns the outermost of n and the elements that hold nothing else.
func (p *Page) unwrapped(n dom.Node) dom.Node {
	const blanks = 2 // white space on either side
	onlyWraps := func(up dom.Node) bool { return p.End(up)-up <= p.End(n)-n+1+blanks && len(p.elements(up)) == 1 }
	for up := p.Parent(n); up > dom.Root && onlyWraps(up); up = p.Parent(up) {
		n = up
	}
	return n
}

func (p *Page) elements(parent dom.Node) (children []dom.Node) {
	for c := range p.Children(parent) {
		if p.Kind(c) == dom.Element {
			children = append(children, c)
		}
	}
	return children
}
