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
		return in.Page.showsRecord(in.Page.vicinity(n), records[i])
	}
	columns := keyColumns(records)
	// The best column is tried twice: with that check, and without.
	for i, column := range slices.Concat(columns[:1], columns) {
		in.Texts = column
		if i > 0 || !in.Partial {
			in.belongs = nil
		}
		runs := in.runs()
		slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(in.Page.doubt(a.spot), in.Page.doubt(b.spot)) })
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
			column[r] = record[c]
			firsts[r] = cmp.Or(firsts[r], record[c])
		}
		if !slices.Contains(column, "") {
			columns = append(columns, column)
		}
	}
	const distinctive = 20 // bytes; a longer text is no better as a key
	weight := func(column []string) (bytes int) {
		for _, text := range slices.Compact(slices.Sorted(slices.Values(column))) {
			bytes += min(len(text), distinctive)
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
		isInside := in.Scope.Holds(tops[0]) && tops[0] != in.Scope.Node
		if !isInside || repeats(tops) || !slices.IsSorted(tops) {
			return Table{}, false
		}
		if t, ok := p.table(tops, false, records); ok {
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
		if repeats(next) || next[0] == in.Scope.Node {
			return in.runsFrom(tops, records)
		}
		tops = next
	}
}

// repeats reports whether a node stands twice in a row.
func repeats(nodes []dom.Node) bool { return len(slices.Compact(slices.Clone(nodes))) < len(nodes) }

// maxLeadIn is how many siblings before its key a run may start.
const maxLeadIn = 4

// runsFrom takes the rows as runs of siblings, and moves their starts back until they show the records.
func (in Instance) runsFrom(starts []dom.Node, records [][]string) (Table, bool) {
	for range maxLeadIn {
		if t, ok := in.Page.table(starts, true, records); ok {
			return t, true
		}
		for i, n := range starts {
			starts[i] = expr.ElementBefore(in.Page.Tree, n)
		}
		if slices.Contains(starts, dom.None) {
			break
		}
	}
	return Table{}, false
}

// table returns the rows that begin at some nodes, and whether each shows its record.
func (p *Page) table(starts []dom.Node, run bool, records [][]string) (Table, bool) {
	rows := p.Records(starts, run)
	return Table{Labelled: rows, Run: run}, slices.EqualFunc(rows, records, p.showsRecord)
}

func (p *Page) showsRecord(row expr.Scope, record []string) bool {
	return !slices.ContainsFunc(record, func(text string) bool { return text != "" && !p.Shows(row, text) })
}

func (p *Page) depth(n dom.Node) (depth int) {
	for ; n != dom.Root; n = p.Parent(n) {
		depth++
	}
	return depth
}

// completeRows adds the rows that were not labelled, leaving out those that are built
// quite unlike the labelled ones, such as headings and pagers within a table.
func (in Instance) completeRows(t Table) Table {
	p := in.Page
	if !in.Partial {
		t.Rows = t.Labelled
		return t
	}
	known := make([]dom.Node, len(t.Labelled))
	fewest := p.Len()
	for i, row := range t.Labelled {
		known[i] = row.Node
		fewest = min(fewest, p.width(row))
	}
	starts := p.withReplies(p.wholeList(in.Scope, known))
	t.Rows = slices.DeleteFunc(p.Records(starts, t.Run), func(row expr.Scope) bool {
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
	isLoneElement := p.End(row.Node) == row.End && row.End-row.Node <= 2 // with one node in it at most
	isBlank := isLoneElement && p.text(row.Node) == "" && len(p.Attrs(row.Node)) == 0
	return isBlank || 2*p.width(row) < width
}
