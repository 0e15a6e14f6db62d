package mdl

import (
	"cmp"
	"math"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
)

const (
	// More columns of text than fullWidth, or more bytes in a cell than fullCell, add no interest.
	fullWidth = 4
	fullCell  = 80
	// groupShare is how much of a list's text lies in inner lists when it only groups them.
	groupShare = 0.6

	// What is left of a list's interest if it is all links, is another list at the wrong grain,
	// or is in a margin.
	linksOnly  = 0.4
	wrongGrain = 0.25
	marginal   = 0.1
)

// A finding is a list on its way to being ranked.
type finding struct {
	*table
	pattern  Pattern
	interest float64
}

// rank sorts lists by how likely each is to be what the page is about. The paper's score says
// how much markup a pattern saves, at which menus excel; so it is weighed against what the list says.
func rank(page *dom.Tree, texts *dom.Texts, found []finding) {
	rich := make([]bool, page.Len())
	for _, f := range found {
		if f.isRich() {
			for _, n := range slices.Concat(f.records...) {
				rich[n] = true
			}
		}
	}
	listed := textBelow(page, texts, func(n dom.Node) bool { return rich[n] })
	linked := textBelow(page, texts, func(n dom.Node) bool { return page.Tag(n) == "a" })
	margins := margins(page)
	for i := range found {
		f := &found[i]
		f.interest = math.Sqrt(max(f.pattern.Score, 0)*f.content()) * (1 - 1/float64(len(f.records)))
		f.interest *= 1 - (1-linksOnly)*f.share(linked)
		if f.share(listed) > groupShare || f.isFields() {
			f.interest *= wrongGrain
		}
		if margins[f.records[0][0]] {
			f.interest *= marginal
		}
	}
	slices.SortStableFunc(found, func(a, b finding) int { return cmp.Compare(b.interest, a.interest) })
}

// content is the bytes of a table's distinct texts, times the number of them in a row.
func (t *table) content() float64 {
	var bytes, cells int
	for _, c := range t.columns {
		if c.attr == "" {
			cells += len(c.cells)
			for _, text := range c.distinct() {
				bytes += min(len(text), fullCell)
			}
		}
	}
	return float64(bytes+1) * min(max(float64(cells)/float64(len(t.records)), 1), fullWidth)
}

// isFields reports whether the rows are rather the labelled fields of a list of records: each of
// several parents has much the same texts in the first column.
func (t *table) isFields() bool {
	parents := 1
	for i, r := range t.records[1:] {
		if t.page.Parent(r[0]) != t.page.Parent(t.records[i][0]) {
			parents++
		}
	}
	return parents > 2 && !t.isRich() && len(t.columns[0].distinct())*parents <= 2*len(t.records)
}

// isRich reports whether at least two columns have more values than half the rows.
func (t *table) isRich() bool {
	varied := 0
	for _, c := range t.columns {
		if 2*len(c.distinct()) > len(t.records) {
			varied++
		}
	}
	return varied >= 2
}

func (c *column) distinct() []string {
	texts := make([]string, len(c.cells))
	for i, part := range c.cells {
		texts[i] = part.text
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// textBelow returns, for each node, how many bytes of its text are in descendants that count.
func textBelow(page *dom.Tree, texts *dom.Texts, counts func(dom.Node) bool) []int {
	bytes := make([]int, page.Len())
	for n := dom.Node(page.Len() - 1); n > dom.Root; n-- {
		if counts(n) {
			bytes[page.Parent(n)] += len(texts.Of(n))
		} else {
			bytes[page.Parent(n)] += bytes[n]
		}
	}
	return bytes
}

// share returns what part of the records' text a result of textBelow accounts for.
func (t *table) share(bytes []int) float64 {
	part, whole := 0, 1
	for _, n := range slices.Concat(t.records...) {
		part += bytes[n]
		whole += len(t.texts.Of(n))
	}
	return float64(part) / float64(whole)
}

// margins reports, for each node, whether it lies in a menu, header, footer or the like.
func margins(page *dom.Tree) []bool {
	marked := make([]bool, page.Len())
	for n := range layout(page) {
		role, _ := page.Attr(n, "role")
		switch cmp.Or(role, page.Tag(n)) {
		case "nav", "header", "footer", "aside", "select", "navigation", "banner", "contentinfo", "menu", "menubar", "listbox":
			marked[n] = true
		default:
			marked[n] = marked[page.Parent(n)]
		}
	}
	return marked
}
