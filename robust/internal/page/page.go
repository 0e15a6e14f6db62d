// Package page works out facts about a page: places, labels, table headings, what stands beside a
// value, and the groups of nodes that may be lists. Learning and deciding use the same ones.
//
// Each fact is computed when it is first asked for. Those on a [Page] look at a few nodes only,
// which is all that an unchanged page costs. Those on its [Survey] need a pass over all of it.
package page

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Page is a page with what has been worked out about it. It is for one goroutine.
type Page struct {
	*read.Page

	signatures    []schema.Hash // 0 until it is asked for
	names         schema.Marks
	survey        *Survey
	tables, grids map[dom.Node]*table
	groups        []Group
	columns       map[columnsKey][]Group
	linkedData    []Copy
	otherData     []Copy
}

// New returns p ready to be asked about.
func New(p *read.Page) *Page {
	return &Page{
		Page:       p,
		signatures: make([]schema.Hash, p.Len()),
		tables:     map[dom.Node]*table{},
		grids:      map[dom.Node]*table{},
		columns:    map[columnsKey][]Group{},
	}
}

// Signature hashes the tag and the names of n.
func (p *Page) Signature(n dom.Node) schema.Hash {
	if n == dom.None {
		return schema.Fresh
	}
	if p.signatures[n] == 0 {
		p.signatures[n] = schema.Signature(p.Tag(n), p.Attrs(n))
	}
	return p.signatures[n]
}

// Place marks n by its signature and those of its parent and grandparent.
func (p *Page) Place(n dom.Node) schema.Mark {
	if p.survey != nil {
		return p.survey.nodes[n].place
	}
	parent, grandparent := p.Parent(n), dom.None
	if parent != dom.None {
		grandparent = p.Parent(parent)
	}
	return schema.PlaceMark(p.Signature(n), p.Signature(parent), p.Signature(grandparent))
}

// Names returns the places of all the page's elements, but for those within drawings.
func (p *Page) Names() schema.Marks {
	if p.names != nil {
		return p.names
	}
	var recent [1024]schema.Mark // most places repeat, and need not be sorted twice
	names := make(schema.Marks, 0, len(recent)/2)
	for n := dom.Root + 1; int(n) < p.Len(); n++ {
		if p.Kind(n) != dom.Element {
			continue
		}
		place := p.Place(n)
		slot := &recent[int(place)%len(recent)]
		if *slot != place {
			*slot = place
			names = append(names, place)
		}
		if p.Tag(n) == "svg" {
			n = p.End(n) - 1
		}
	}
	slices.Sort(names)
	p.names = slices.Compact(names)
	return p.names
}

// Element returns n, or the element that holds it if it is a text.
func (p *Page) Element(n dom.Node) dom.Node {
	if p.Kind(n) == dom.Text {
		return p.Parent(n)
	}
	return n
}

// Nested reports whether one of two nodes is the other, or lies within it.
func (p *Page) Nested(a, b dom.Node) bool { return p.Contains(a, b) || p.Contains(b, a) }

// Ancestor returns the nearest of n and the few elements above it that passes the test, or [dom.None].
func (p *Page) Ancestor(n dom.Node, test func(dom.Node) bool) dom.Node {
	for climbed := 0; n > dom.Root && climbed <= maxClimb; climbed++ {
		if test(n) {
			return n
		}
		n = p.Parent(n)
	}
	return dom.None
}

// maxClimb is how many levels above a value its label, table cell or heading may be.
const maxClimb = 4
