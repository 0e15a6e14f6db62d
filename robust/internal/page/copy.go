package page

import (
	"math"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Copy is one place where a page states a value, a list, or a column of its rows.
type Copy struct {
	Nodes   []dom.Node
	Texts   []string // nil while they are just the nodes' texts
	Reader  read.Reader
	Channel schema.Channel
	// Run says that the nodes start runs of siblings, and Column that each is a value of its own.
	Run, Column bool
}

// NewCopy returns the copy that r reads in the nodes.
func (p *Page) NewCopy(r read.Reader, nodes []dom.Node) Copy {
	c := Copy{Nodes: nodes, Reader: r, Channel: schema.Shown}
	switch tag := p.Tag(p.Element(nodes[0])); {
	case r.JSON != read.Route{}:
		c.Channel = schema.Data
	case tag == "meta" || tag == "link" || tag == "title":
		c.Channel = schema.Metadata
	case r.Attr != "":
		c.Channel = schema.Attribute
	}
	return c
}

// CopyOf returns the copy of items that r has read.
func (p *Page) CopyOf(r read.Reader, items []read.Item) Copy {
	c := p.NewCopy(r, read.Nodes(items))
	c.Texts = read.Texts(items)
	return c
}

// Typical returns one of the nodes: not the first of a list, which is often set apart.
func (c *Copy) Typical() dom.Node { return c.Nodes[min(1, len(c.Nodes)-1)] }

// Ends returns the nodes before and after which the copy's surroundings lie.
func (c *Copy) Ends() (first, last dom.Node) {
	if c.Column {
		return c.Typical(), c.Typical()
	}
	return c.Nodes[0], c.Nodes[len(c.Nodes)-1]
}

// Item returns a copy of the numbered item alone.
func (c *Copy) Item(i int) Copy {
	one := Copy{Nodes: c.Nodes[i : i+1], Reader: c.Reader, Channel: c.Channel, Run: c.Run}
	if c.Texts != nil {
		one.Texts = c.Texts[i : i+1]
	}
	return one
}

// TextOf returns the text of a copy's numbered item.
func (p *Page) TextOf(c *Copy, i int) string {
	if c.Texts != nil {
		return c.Texts[i]
	}
	return p.Survey().Of(c.Nodes[i])
}

// Items returns a copy's items.
func (p *Page) Items(c *Copy) []read.Item {
	items := make([]read.Item, len(c.Nodes))
	for i, n := range c.Nodes {
		items[i] = read.Item{Node: n, Text: p.TextOf(c, i)}
	}
	return items
}

// Length returns the logarithm of the mean length of a few of a copy's texts.
func (p *Page) Length(c *Copy) float64 {
	last := len(c.Nodes) - 1
	return math.Log1p(float64(len(p.TextOf(c, 0))+len(p.TextOf(c, last/2))+len(p.TextOf(c, last))) / 3)
}

// PlaceOf marks where a copy stands: for JSON, its route.
func (p *Page) PlaceOf(c *Copy) schema.Mark {
	if c.Channel == schema.Data {
		return schema.Fresh.Add(c.Reader.JSON.String()).Mark()
	}
	return p.Place(c.Typical())
}

// Within reports whether a copy, or an element with the same text, stands in one of the places.
func (p *Page) Within(c *Copy, places schema.Marks) bool {
	if has := places.Has(p.PlaceOf(c)); has || c.Channel == schema.Data {
		return has
	}
	s := p.Survey()
	for at := s.Bottom(c.Typical()); at >= s.Top(c.Typical()); at = p.Parent(at) {
		if places.Has(p.Place(at)) {
			return true
		}
	}
	return false
}

// LinkedData returns a copy for each route in the page's JSON-LD.
func (p *Page) LinkedData() []Copy {
	if p.linkedData == nil {
		p.linkedData = []Copy{}
		for _, script := range p.Select(read.LinkedData, p.Scope(dom.Root)) {
			p.linkedData = p.appendLeaves(p.linkedData, script, "")
		}
	}
	return p.linkedData
}

// OtherData returns a copy for each route in the rest of the page's JSON.
func (p *Page) OtherData() []Copy {
	if p.otherData != nil {
		return p.otherData
	}
	p.otherData = []Copy{}
	linked := p.Select(read.LinkedData, p.Scope(dom.Root))
	for n, attr := range p.Holders(dom.Root, dom.Node(p.Len()), "{") {
		if !slices.Contains(linked, n) {
			p.otherData = p.appendLeaves(p.otherData, n, attr)
		}
	}
	return p.otherData
}

func (p *Page) appendLeaves(copies []Copy, holder dom.Node, attr string) []Copy {
	for _, leaf := range p.Leaves(holder, attr) {
		nodes := slices.Repeat([]dom.Node{holder}, len(leaf.Texts))
		r := read.Reader{Attr: attr, JSON: leaf.Route}
		copies = append(copies, Copy{Nodes: nodes, Texts: leaf.Texts, Reader: r, Channel: schema.Data})
	}
	return copies
}

// Coverage returns the share of the page's text that a copy's nodes hold.
func (p *Page) Coverage(c *Copy) float64 {
	s, size := p.Survey(), 0
	for _, row := range p.Rows(c.Nodes, c.Run) {
		for n := row.Node; row.Holds(n); n = p.NextSibling(n) {
			size += len(s.Of(n))
		}
	}
	return min(1, float64(size)/float64(1+len(s.Of(dom.Root))))
}
