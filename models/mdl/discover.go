package mdl

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// A List is the records of one pattern, as a table.
type List struct {
	// Columns are distinct names of letters, digits and underscores, taken from the
	// page's headings and attributes.
	Columns []string
	// Rows has a row for each record, in page order, and a cell for each column: a text, or the
	// address of a link or picture as the page spells it. It is empty where the record has none.
	Rows [][]string
	// Pattern is the commonest form of record. Its Count is that of all the rows.
	Pattern Pattern
}

// Discover finds the lists of a page without labels, and returns them with the likeliest to be
// the page's subject first: long lists of rich records, outside its menus and footers.
//
// It fails only if ctx ends.
func Discover(ctx context.Context, page *dom.Tree, options ...Option) ([]List, error) {
	ix, err := newIndex(ctx, []*dom.Tree{page}, newSettings(options))
	if err != nil {
		return nil, err
	}
	finder := ix.recordFinder(0, page)
	runs, err := finder.runs(ctx)
	if err != nil {
		return nil, err
	}
	var found []finding
	texts := page.Texts()
	for _, r := range finder.join(runs) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if t := tabulate(page, texts, r.records); len(t.records) > 1 {
			found = append(found, finding{table: t, pattern: ix.pattern(finder.span(r.pattern), len(t.records))})
		}
	}
	rank(page, texts, found)
	lists := make([]List, len(found))
	for i, f := range found {
		lists[i] = List{Columns: f.headings(), Rows: f.rows(), Pattern: f.pattern}
	}
	return lists, nil
}

// join makes one run of those that a layout has cut apart, as into the rows of a grid or a table
// for each day: like records whose parents have the same path of tags, class and first heading.
func (f *recordFinder) join(runs []run) []run {
	type step struct {
		from int
		name string
	}
	ids := map[step]int{}
	id := func(s step) int {
		if ids[s] == 0 {
			ids[s] = len(ids) + 1
		}
		return ids[s]
	}
	path, kind := make([]int, f.page.Len()), make([]int, f.page.Len())
	parents := map[int][]dom.Node{0: {dom.Root}}
	for n := range layout(f.page) {
		if f.page.Kind(n) == dom.Element {
			path[n] = id(step{path[f.page.Parent(n)], f.page.Tag(n)})
			kind[n] = id(step{path[n], "." + firstClass(f.page, n) + " " + firstHeading(f.page, n)})
			parents[kind[n]] = append(parents[kind[n]], n)
		}
	}

	// Among parents of one kind, the pattern of the longest run gathers records from them all.
	slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(len(b.records), len(a.records)) })
	var joined []run
	taken := make([]bool, f.page.Len())
	lists := map[int]int{}
	for _, r := range runs {
		k := kind[f.page.Parent(r.pattern[0])]
		if taken[r.pattern[0]] {
			continue
		}
		among := parents[k]
		lists[k]++
		if lists[k] > maxListsPerParent {
			among = []dom.Node{f.page.Parent(r.pattern[0])} // keeps the cost linear
		}
		r.records = nil
		for _, parent := range among {
			more, _ := f.gather(r.pattern, slices.DeleteFunc(f.children(parent), func(n dom.Node) bool { return taken[n] }))
			r.records = append(r.records, more.records...)
		}
		for _, n := range slices.Concat(r.records...) {
			taken[n] = true
		}
		joined = append(joined, r)
	}
	return joined
}

func firstClass(page *dom.Tree, n dom.Node) string {
	class, _ := page.Attr(n, "class")
	for token := range strings.FieldsSeq(class) {
		return token
	}
	return ""
}

// firstHeading returns the text of the <th> that starts a table body's table, if one does.
func firstHeading(page *dom.Tree, n dom.Node) string {
	if page.Tag(n) != "tbody" {
		return ""
	}
	// A heading is among a table's first nodes or nowhere; looking no further keeps many bodies cheap.
	const reach = 64
	table := page.Parent(n)
	for cell := table; cell < min(page.End(table), table+reach) && page.Tag(cell) != "td"; cell++ {
		if page.Tag(cell) == "th" {
			return page.Text(cell)
		}
	}
	return ""
}
