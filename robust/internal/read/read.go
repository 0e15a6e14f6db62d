// Package read turns nodes into values.
package read

import (
	"fmt"
	"net/url"
	"strings"
	"sync"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
)

// A Page is an indexed tree with what reading it needs. Goroutines may share it.
type Page struct {
	*expr.Index
	URL     string
	base    func() *url.URL
	scripts expr.Memo[dom.Node, *script]
}

// NewPage indexes a tree that came from address, which may be empty.
func NewPage(t *dom.Tree, address string) *Page {
	p := &Page{Index: expr.NewIndex(t), URL: address}
	p.base = sync.OnceValue(p.findBase)
	return p
}

func (p *Page) findBase() *url.URL {
	base, err := url.Parse(p.URL)
	if err != nil {
		base = &url.URL{}
	}
	stated := expr.Path{Steps: []expr.Step{{Name: "base", Tests: []expr.Test{{Op: expr.Has, Name: "href"}}}}}
	if nodes := p.Select(stated, p.Scope(dom.Root)); len(nodes) > 0 {
		href, _ := p.Attr(nodes[0], "href")
		if u, err := base.Parse(strings.TrimSpace(href)); err == nil {
			return u
		}
	}
	return base
}

// Resolve returns ref as an absolute URL, as far as the page's address is known.
// It returns "" for a reference that leads nowhere, such as "#" or inline data.
func (p *Page) Resolve(ref string) string {
	switch {
	case ref == "", ref == "#", strings.HasPrefix(ref, "data:"), strings.HasPrefix(ref, "javascript:"), ref == "about:blank":
		return ""
	case IsURL(ref) || !p.base().IsAbs():
		return ref
	}
	u, err := p.base().Parse(ref)
	if err != nil {
		return ""
	}
	return u.String()
}

// IsURL reports whether s is an absolute web address.
func IsURL(s string) bool { return strings.HasPrefix(s, "https://") || strings.HasPrefix(s, "http://") }

// A Reader says which text of a node is the value. The zero Reader takes the node's text.
type Reader struct {
	// At most one of these is set.
	Own     bool   `json:"own,omitempty"`     // only the text between the node's child elements
	Element bool   `json:"element,omitempty"` // the node is the value; the text only describes it
	Attr    string `json:"attr,omitempty"`
	JSON    Route  `json:"json,omitzero"`

	Cut
	URL bool `json:"url,omitempty"`
}

// Visible reports whether the reader reads text of the page, as against its markup or data.
func (r Reader) Visible() bool { return r.Attr == "" && r.JSON == Route{} }

// String describes the reader in words.
func (r Reader) String() string {
	s := "text"
	switch {
	case r.Own:
		s = "own text"
	case r.Element:
		s = "element"
	case r.Attr != "":
		s = "attribute " + r.Attr
	case r.JSON != Route{}:
		s = "JSON " + r.JSON.String()
	}
	if r.Prefix != "" {
		s += fmt.Sprintf(" after %q", r.Prefix)
	}
	if r.Suffix != "" {
		s += fmt.Sprintf(" before %q", r.Suffix)
	}
	if r.URL {
		s += " as URL"
	}
	return s
}

// An Item is one value and the node that it was read from.
type Item struct {
	Node dom.Node
	Text string
}

// Read returns the values of the nodes. A node that has none is passed over. A script
// may have many, and only the first script that has any counts, since pages repeat theirs.
func (r Reader) Read(p *Page, nodes []dom.Node) []Item {
	items := make([]Item, 0, len(nodes))
	for _, n := range nodes {
		if r.JSON == (Route{}) {
			if text := r.Text(p, n); text != "" {
				items = append(items, Item{n, text})
			}
			continue
		}
		for _, text := range p.script(n).follow(r.JSON, r.URL) {
			if text = r.Finish(p, text); text != "" {
				items = append(items, Item{n, text})
			}
		}
		if len(items) > 0 {
			break
		}
	}
	return items
}

// Text returns the value of n for a reader that does not read JSON, or "".
func (r Reader) Text(p *Page, n dom.Node) string {
	switch {
	case r.Attr != "":
		value, _ := p.Attr(n, r.Attr)
		return r.Finish(p, Collapse(value))
	case r.Own:
		return r.Finish(p, p.OwnText(n))
	case r.Element:
		return p.Describe(n, p.Text(n))
	}
	return r.Finish(p, p.Text(n))
}

// Finish cuts and resolves a text that has been read.
func (r Reader) Finish(p *Page, text string) string {
	if text = r.Apply(text); r.URL {
		return p.Resolve(text)
	}
	return text
}

// OwnText returns the text that stands directly in n.
func (p *Page) OwnText(n dom.Node) string {
	var b strings.Builder
	for c := range p.Children(n) {
		if b.WriteString(p.Data(c)); p.Block(c) {
			b.WriteByte(' ')
		}
	}
	return Collapse(b.String())
}

// Describe returns text, the text of n, or for an element without any what else tells it from others.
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
