// Package read turns nodes into values.
package read

import (
	"strings"
	"sync"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
)

// A Page is an indexed tree with what reading it needs. Goroutines may share it.
type Page struct {
	*expr.Index
	URL      string
	base     func() *base
	headline func() string
	flight   func() (first dom.Node, whole string)
	visitor  func() TermSet
	records  func() []dom.Node
	linked   func() map[dom.Node]*script
	scripts  expr.Memo[holder, *script]
	decoded  expr.Memo[dom.Node, string]
	// If the page was unfolded from another, origins has the node of that one for each of its own.
	folded  *Page
	origins []dom.Node
}

// NewPage indexes a tree that came from address, which may be empty.
func NewPage(t *dom.Tree, address string) *Page {
	p := &Page{Index: expr.NewIndex(t), URL: address}
	p.base = sync.OnceValue(p.findBase)
	p.headline = sync.OnceValue(p.findHeadline)
	p.flight = sync.OnceValues(p.decodeFlight)
	p.linked = sync.OnceValue(p.link)
	p.records = sync.OnceValue(p.findRecords)
	p.visitor = sync.OnceValue(p.findVisitor)
	return p
}

// IsURL reports whether s is an absolute web address.
func IsURL(s string) bool { return strings.HasPrefix(s, "https://") || strings.HasPrefix(s, "http://") }

// OwnText returns the text that stands directly in n.
func (p *Page) OwnText(n dom.Node) string {
	var b strings.Builder
	for c := range p.Children(n) {
		b.WriteString(p.Data(c))
		if p.Block(c) {
			b.WriteByte(' ')
		}
	}
	return Collapse(b.String())
}

// Describe returns the given text of n. If that is empty, it returns what else tells the element from others, such as its link.
func (p *Page) Describe(n dom.Node, text string) string {
	if text != "" {
		return text
	}
	for _, name := range []string{"src", "href", "content", "value"} {
		if value, _ := p.Attr(n, name); Collapse(value) != "" {
			return Collapse(value)
		}
	}
	return "<" + p.Tag(n) + ">"
}

// Nodes returns the nodes of the items.
func Nodes(items []Item) []dom.Node {
	nodes := make([]dom.Node, len(items))
	for i, item := range items {
		nodes[i] = item.Node
	}
	return nodes
}

// Texts returns the texts of the items.
func Texts(items []Item) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.Text
	}
	return texts
}

// RunText returns the text of a row, which may be a run of siblings.
func (p *Page) RunText(row expr.Scope) string {
	var texts []string
	for n := row.Node; row.Holds(n); n = p.NextSibling(n) {
		texts = append(texts, p.Text(n))
	}
	return p.Describe(row.Node, Collapse(strings.Join(texts, " ")))
}

// Above returns for each row the last of the headings before it, or the zero item. A heading
// reaches as far as the least element that holds both it and the first row after it.
func (p *Page) Above(headings []Item, rows []expr.Scope) []Item {
	above := make([]Item, len(rows))
	var last Item
	group := dom.Root
	for i, row := range rows {
		for ; len(headings) > 0 && headings[0].Node < row.Node; headings = headings[1:] {
			last = headings[0]
			group = last.Node
			for !p.Contains(group, row.Node) {
				group = p.Parent(group)
			}
		}
		if p.Contains(group, row.Node) {
			above[i] = last
		}
	}
	return above
}
