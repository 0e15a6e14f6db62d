package mdl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/collyheal/collyheal/robust/dom"
)

// maxHeadingWords keeps a column's name short enough to type.
const maxHeadingWords = 3

// headings names the columns, each differently.
func (t *table) headings() []string {
	var headings []string
	for _, c := range t.columns {
		base := t.heading(c)
		heading := base
		for i := 2; slices.Contains(headings, heading); i++ {
			heading = base + "_" + strconv.Itoa(i)
		}
		headings = append(headings, heading)
	}
	return headings
}

// heading takes the page's own word for a column, from the nearest element that has one.
func (t *table) heading(c column) string {
	switch c.attr {
	case "href":
		return "link"
	case "src":
		return "image"
	}
	first := c.cells[0]
	var guess string
	for n := first.node; n != t.page.Parent(t.records[first.record][0]); n = t.page.Parent(n) {
		property, _ := t.page.Attr(n, "itemprop")
		if heading := identifier(t.columnHeading(n)); heading != "" {
			return heading
		}
		if t.texts.Of(n) == first.text { // else n speaks of more than this column
			guess = cmp.Or(guess, identifier(property), t.tellingClass(n), meaning(t.page.Tag(n)))
		}
	}
	return cmp.Or(guess, "text")
}

func meaning(tag string) string {
	switch tag {
	case "h1", "h2", "h3", "h4", "h5", "h6":
		return "title"
	case "time", "address":
		return tag
	}
	return ""
}

// columnHeading returns the text above a table's cell, if the table starts with a row of headings.
func (t *table) columnHeading(n dom.Node) string {
	if t.page.Tag(n) != "td" {
		return ""
	}
	top := tableOf(t.page, n)
	for top < n && t.page.Tag(top) != "tr" {
		top++
	}
	above, beside := t.elements(top), t.elements(t.page.Parent(n))
	if len(above) != len(beside) || !t.isHeading(top) {
		return ""
	}
	return t.texts.Of(above[slices.Index(beside, n)])
}

// isHeading reports whether n is a row of headings: one that is marked so, or a first row
// that has no digits where all the others have.
func (t *table) isHeading(n dom.Node) bool {
	if t.page.Tag(n) != "tr" {
		return false
	}
	hasDataCells := slices.ContainsFunc(t.elements(n), func(c dom.Node) bool { return t.page.Tag(c) == "td" })
	if t.page.Tag(t.page.Parent(n)) == "thead" || !hasDataCells {
		return true
	}
	for before := t.page.PrevSibling(n); before != dom.None; before = t.page.PrevSibling(before) {
		if t.page.Kind(before) == dom.Element {
			return false
		}
	}
	numeric := func(row dom.Node) bool { return strings.ContainsFunc(t.texts.Of(row), unicode.IsDigit) }
	below := t.elements(t.page.Parent(n))[1:]
	return len(below) > 1 && !numeric(n) && !slices.ContainsFunc(below, func(row dom.Node) bool { return !numeric(row) })
}

func (t *table) elements(parent dom.Node) []dom.Node {
	return slices.DeleteFunc(slices.Collect(t.page.Children(parent)), func(n dom.Node) bool { return t.page.Kind(n) != dom.Element })
}

// tellingClass returns the end of the first class that is made of words: "price" of "card__price".
func (t *table) tellingClass(n dom.Node) string {
	class, _ := t.page.Attr(n, "class")
	for token := range strings.FieldsSeq(class) {
		if last := token[strings.LastIndexAny(token, "-_")+1:]; len(last) > 2 && noise(token) == 0 {
			return identifier(last)
		}
	}
	return ""
}

func identifier(s string) string {
	parts := slices.Collect(words(s))
	return strings.ToLower(strings.Join(parts[:min(len(parts), maxHeadingWords)], "_"))
}
