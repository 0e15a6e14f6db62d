package locate

import (
	"cmp"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A Table is where labelled records stand on a page.
type Table struct {
	// Rows holds every row, labelled or not.
	Rows []expr.Scope
	// Labelled holds the scope of each labelled record.
	Labelled []expr.Scope
	// Run says that a row is a run of siblings, not one element.
	Run bool
}

// Rows finds records, each given as the first text of each of its cells ("" for none).
//
// One column is found as a list; a row is then the least around each item that shows the
// record's other cells. Where that takes in other items too, rows are runs of siblings.
func Rows(in Instance, records [][]string) (Table, bool) {
	var tables []Table
	// Where rows are left out, an unlabelled one may have the same key as a labelled one.
	in.belongs = func(i int, before, n dom.Node) bool {
		for !in.Page.Contains(in.Page.Parent(n), before) {
			n = in.Page.Parent(n)
		}
		return in.Page.shows(Table{Labelled: []expr.Scope{in.Page.vicinity(n)}}, records[i:i+1])
	}
	columns := keyColumns(records)
	for i, column := range slices.Concat(columns[:1], columns) {
		if in.Texts = column; i > 0 || !in.Partial {
			in.belongs = nil
		}
		runs := in.runs()
		slices.SortStableFunc(runs, func(a, b run) int {
			return cmp.Compare(in.Page.doubt(a.spot, label{text: "item"}, nil), in.Page.doubt(b.spot, label{text: "item"}, nil))
		})
		for _, r := range runs {
			if r.reader.JSON != (read.Route{}) {
				continue
			}
			for _, together := range []bool{true, false} {
				if t, ok := in.around(r.nodes, records, together); ok {
					tables = append(tables, t)
				}
			}
		}
		if len(tables) > 0 {
			break
		}
	}
	if len(tables) == 0 {
		return Table{}, false
	}
	t := tables[max(0, slices.IndexFunc(tables, func(t Table) bool { return !t.Run }))]
	return in.completeRows(t), true
}

// vicinity returns n with the siblings that could be in one run with it.
func (p *Page) vicinity(n dom.Node) expr.Scope {
	scope := p.Scope(n)
	for before := p.PrevSibling(n); before != dom.None && p.Tag(before) != p.Tag(n); before = p.PrevSibling(before) {
		scope.Node = before
	}
	for after := p.NextSibling(n); after != dom.None && p.Tag(after) != p.Tag(n); after = p.NextSibling(after) {
		scope.End = p.End(after)
	}
	return scope
}

// keyColumns returns the columns without gaps, the most distinctive first. If every
// column has gaps, each record's first cell stands in.
func keyColumns(records [][]string) (columns [][]string) {
	firsts := make([]string, len(records))
	for c := range records[0] {
		column := make([]string, len(records))
		for r, record := range records {
			column[r], firsts[r] = record[c], cmp.Or(firsts[r], record[c])
		}
		if !slices.Contains(column, "") {
			columns = append(columns, column)
		}
	}
	weight := func(column []string) (bytes int) {
		for _, text := range slices.Compact(slices.Sorted(slices.Values(column))) {
			bytes += min(len(text), 20)
		}
		return bytes
	}
	slices.SortStableFunc(columns, func(a, b []string) int { return weight(b) - weight(a) })
	return append(columns, firsts)
}

// around climbs from the keys to their rows. They climb together where rows lie at different
// depths, as replies do, and otherwise the deepest first, where keys do within their rows.
func (in Instance) around(keys []dom.Node, records [][]string, together bool) (Table, bool) {
	p := in.Page
	tops := slices.Clone(keys)
	for i, n := range tops {
		if p.Kind(n) == dom.Text {
			tops[i] = p.Parent(n)
		}
	}
	for {
		distinct := len(slices.Compact(slices.Clone(tops))) == len(tops)
		if !distinct || !in.Scope.Holds(tops[0]) || tops[0] == in.Scope.Node {
			return Table{}, false
		}
		if !slices.IsSorted(tops) {
			return Table{}, false
		}
		if t := p.table(tops, false); p.shows(t, records) {
			return t, !together || !slices.ContainsFunc(tops, func(n dom.Node) bool { return p.Tag(n) != p.Tag(tops[0]) })
		}
		next, deepest := slices.Clone(tops), 0
		for _, n := range tops {
			deepest = max(deepest, p.depth(n))
		}
		for i, n := range tops {
			if together || p.depth(n) == deepest {
				next[i] = p.Parent(n)
			}
		}
		if len(slices.Compact(slices.Clone(next))) < len(next) || next[0] == in.Scope.Node {
			return in.runsFrom(tops, records)
		}
		tops = next
	}
}

// maxLeadIn is how many siblings before its key a run may start.
const maxLeadIn = 4

func (in Instance) runsFrom(starts []dom.Node, records [][]string) (Table, bool) {
	p := in.Page
	for range maxLeadIn {
		if t := p.table(starts, true); p.shows(t, records) {
			return t, true
		}
		for i, n := range starts {
			for n = p.PrevSibling(n); n != dom.None && p.Kind(n) != dom.Element; {
				n = p.PrevSibling(n)
			}
			if starts[i] = n; n == dom.None {
				return Table{}, false
			}
		}
	}
	return Table{}, false
}

func (p *Page) table(starts []dom.Node, run bool) Table {
	return Table{Labelled: p.Records(starts, run), Run: run}
}

func (p *Page) depth(n dom.Node) (depth int) {
	for ; n != dom.Root; n = p.Parent(n) {
		depth++
	}
	return depth
}

func (p *Page) shows(t Table, records [][]string) bool {
	for r, record := range records {
		for _, text := range record {
			if text != "" && !p.Shows(t.Labelled[r], text) {
				return false
			}
		}
	}
	return true
}

// completeRows adds the rows that were not labelled, leaving out those that are built
// quite unlike the labelled ones, such as headings and pagers within a table.
func (in Instance) completeRows(t Table) Table {
	p := in.Page
	if t.Rows = t.Labelled; !in.Partial {
		return t
	}
	known := make([]dom.Node, len(t.Labelled))
	fewest := p.Len()
	for i, row := range t.Labelled {
		known[i], fewest = row.Node, min(fewest, p.width(row))
	}
	t.Rows = slices.DeleteFunc(p.Records(p.withReplies(p.Complete(in.Scope, known)), t.Run), func(row expr.Scope) bool {
		return p.odd(row, fewest) && !slices.Contains(known, row.Node)
	})
	for i, n := range known {
		t.Labelled[i] = t.Rows[slices.IndexFunc(t.Rows, func(row expr.Scope) bool { return row.Node == n })]
	}
	return t
}

// width counts the cells of a table row.
func (p *Page) width(row expr.Scope) (cells int) {
	for c := range p.Children(row.Node) {
		if p.Tag(c) == "td" {
			cells++
		}
	}
	return cells
}

// odd reports whether a row is no record: it is blank, or has under half the cells of one.
func (p *Page) odd(row expr.Scope, width int) bool {
	return 2*p.width(row) < width || p.End(row.Node) == row.End && p.text(row.Node) == "" && row.End-row.Node <= 2 && len(p.Attrs(row.Node)) == 0
}
