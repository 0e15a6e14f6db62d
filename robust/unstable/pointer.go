package unstable

import (
	"slices"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/locate"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Pointer turns the elements of a page into the parts of labels, just as learning will read them. Goroutines may share it.
type Pointer struct{ page *read.Page }

// NewPointer returns the pointer of a page, which must have a tree.
func NewPointer(p robust.Page) Pointer { return Pointer{read.NewPage(p.Tree, p.URL)} }

// PlaceOf returns an XPath for [robust.Label.At]. It starts from the nearest element with an id of its own.
func (p Pointer) PlaceOf(n dom.Node) string {
	for at := n; at > dom.Root; at = p.page.Parent(at) {
		id, _ := p.page.Attr(at, "id")
		if !expr.PlainName(id) || p.page.Private(id) {
			continue
		}
		path := expr.Path{Steps: []expr.Step{{Tests: []expr.Test{{Op: expr.Equals, Name: "id", Value: id}}}}}
		if len(p.page.Select(path, p.page.Scope(dom.Root))) == 1 {
			path.Steps = append(path.Steps, p.page.PathTo(at, []dom.Node{n}).Steps...)
			return path.String()
		}
	}
	return p.page.PathTo(dom.Root, []dom.Node{n}).String()
}

// At returns the first element that a place selects, or [dom.None].
func (p Pointer) At(place string) dom.Node {
	query, err := expr.Compile(place)
	if err != nil || place == "" {
		return dom.None
	}
	nodes, _ := query.Select(p.page.Index, p.page.Scope(dom.Root))
	return append(slices.Clip(nodes), dom.None)[0]
}

// Address returns the absolute address in an element's attribute, or "" if that leads nowhere.
func (p Pointer) Address(n dom.Node, attr string) string {
	return read.Reader{Attr: attr, URL: true}.Text(p.page, n)
}

// Likeness returns a test for the rows, of any page, that go with one which is struck out of a list.
// It returns nil if only a position or a number sets that row apart.
func Likeness(tree *dom.Tree, row dom.Node, rows []dom.Node) func(tree *dom.Tree, row dom.Node) bool {
	sign, found := locate.SignOf(tree, row, rows)
	if !found {
		return nil
	}
	return sign.Marks
}

// Sale returns the two texts in an element that has nothing but a price and a higher one that it had before.
func (p Pointer) Sale(n dom.Node) (price, old dom.Node, isSale bool) {
	var texts []dom.Node
	for d := n; d < p.page.End(n) && len(texts) <= 2; d++ {
		if p.page.Kind(d) == dom.Text && p.page.Text(d) != "" {
			texts = append(texts, d)
		}
	}
	if len(texts) != 2 || schema.Currencies(p.page.Text(texts[0])) == nil {
		return dom.None, dom.None, false
	}
	ratio, areAmounts := page.Ratio(p.page.Text(texts[0]), p.page.Text(texts[1]))
	if ratio > 1 {
		slices.Reverse(texts)
	}
	return texts[0], texts[1], areAmounts && ratio != 1
}
