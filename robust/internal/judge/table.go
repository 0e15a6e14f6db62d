package judge

import (
	"strconv"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A table knows each cell's column as a browser lays it out, merged cells and all.
type table struct {
	start    dom.Node
	columns  []int32 // by node, from start; 0 for what is not a plain cell of the body, else 1 + the column
	headings []string
}

// spanning is the heading of a cell that lies across several columns.
const spanning = "(several columns)"

// column returns the heading of the table column in which n stands, or "".
func (p *Page) column(n dom.Node) string {
	t, column := p.columnOf(n)
	switch {
	case t == nil || len(t.headings) == 0 || column == 0:
		return ""
	case column < 0:
		return spanning
	case column > len(t.headings):
		return ""
	}
	return t.headings[column-1]
}

// columnOf returns n's table and its column there, from 1; -1 across several, and 0 in the headings.
func (p *Page) columnOf(n dom.Node) (*table, int) {
	for climbed := 0; n != dom.None && p.Tag(n) != "td" && p.Tag(n) != "th"; climbed++ {
		if n = p.Parent(n); climbed > maxLabelClimb {
			return nil, 0
		}
	}
	start := n
	for start != dom.None && p.Tag(start) != "table" {
		start = p.Parent(start)
	}
	if start == dom.None {
		return nil, 0
	}
	if p.tables[start] == nil {
		if p.tables == nil {
			p.tables = map[dom.Node]*table{}
		}
		p.tables[start] = p.layOut(start)
	}
	return p.tables[start], int(p.tables[start].columns[n-start])
}

const maxColumns = 200

func (p *Page) layOut(start dom.Node) *table {
	t := &table{start: start, columns: make([]int32, p.End(start)-start)}
	var busy [maxColumns]int // the row up to which each column is taken by a cell above
	inHead := true
	for n, row := start+1, 0; n < p.End(start); n++ {
		if p.Tag(n) != "tr" {
			continue
		}
		row++
		headings := inHead && p.isHeadingRow(n, len(t.headings) == 0)
		column := 0
		for cell := range p.Children(n) {
			if p.Kind(cell) != dom.Element {
				continue
			}
			for column < maxColumns && busy[column] > row {
				column++
			}
			width := min(p.span(cell, "colspan"), maxColumns-column)
			t.note(p, cell, column, width, headings)
			for range width {
				busy[column], column = row+p.span(cell, "rowspan"), column+1
			}
		}
		isCaption := len(t.headings) == 0 && row < 3 && p.End(n)-n < maxLabelNodes && column > 0 && p.span(n+1, "colspan") > 1
		inHead = inHead && (headings || isCaption)
		n = p.End(n) - 1
	}
	return t
}

func (t *table) note(p *Page, cell dom.Node, column, width int, heading bool) {
	switch {
	case heading:
		for i := column; i < column+width; i++ {
			t.headings = append(t.headings, make([]string, max(0, i+1-len(t.headings)))...)
			t.headings[i] = read.Clip(p.Text(cell), maxLabelBytes)
		}
	case width == 1:
		t.columns[cell-t.start] = int32(column) + 1
	default:
		t.columns[cell-t.start] = -1
	}
}

// isHeadingRow reports whether a row at the top of a table heads its columns: it is marked
// so or, as the first in a table with no marked one, is set in bold and has no numbers.
func (p *Page) isHeadingRow(row dom.Node, first bool) bool {
	cells, marked, bold := 0, 0, 0
	for c := range p.Children(row) {
		if p.Kind(c) != dom.Element {
			continue
		}
		cells++
		if text := p.short(c); p.Tag(c) == "th" || text == "" && p.End(c)-c <= 2 {
			marked++
		} else if p.nearTraits(c)&emphasis != 0 && !read.HasDigit(text) {
			bold++
		}
	}
	return cells > 1 && (p.Tag(p.Parent(row)) == "thead" || marked == cells || first && cells > 2 && marked+bold == cells)
}

func (p *Page) span(cell dom.Node, attr string) int {
	value, ok := p.Attr(cell, attr)
	if !ok {
		return 1
	}
	n, _ := strconv.Atoi(value)
	return min(max(n, 1), 1<<16)
}
