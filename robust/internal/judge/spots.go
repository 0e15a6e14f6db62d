package judge

import (
	"math"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A spot is one place where a page states a value or a list.
type spot struct {
	nodes   []dom.Node
	texts   []string // nil while they are just the nodes' texts
	reader  read.Reader
	channel Channel
	run     bool // its nodes start runs of siblings

	like     likeness // the best with any of the field's looks, aspect by aspect
	looks    uint64   // those that it resembles
	wrappers []int    // those that selected it
}

func (p *Page) newSpot(r read.Reader, nodes []dom.Node) spot {
	return spot{nodes: nodes, reader: r, channel: p.channel(r, nodes[0])}
}

func (p *Page) channel(r read.Reader, n dom.Node) Channel {
	if p.Kind(n) == dom.Text {
		n = p.Parent(n)
	}
	switch tag := p.Tag(n); {
	case r.JSON != read.Route{}:
		return Data
	case tag == "meta" || tag == "link" || tag == "title":
		return Metadata
	case r.Attr != "":
		return Attribute
	}
	return Shown
}

// sample returns a typical node: not the first of a list, which is often set apart.
func (sp *spot) sample() dom.Node { return sp.nodes[min(1, len(sp.nodes)-1)] }

func (sp *spot) text(p *Page, i int) string {
	if sp.texts != nil {
		return sp.texts[i]
	}
	return p.survey.Of(sp.nodes[i])
}

func (sp *spot) items(p *Page) []read.Item {
	items := make([]read.Item, len(sp.nodes))
	for i, n := range sp.nodes {
		items[i] = read.Item{Node: n, Text: sp.text(p, i)}
	}
	return items
}

// readers returns the ways in which a field's value may be read from a node: the page's
// text, the ways that its wrappers read, and for an address the usual attributes.
func readers(l *Layout) []read.Reader {
	first := l.Wrappers[0].Reader
	if first.Element {
		return []read.Reader{first}
	}
	var all []read.Reader
	add := func(r read.Reader) {
		if r.JSON = (read.Route{}); !slices.Contains(all, r) {
			all = append(all, r)
		}
	}
	for _, w := range l.Wrappers {
		if add(w.Reader); w.Reader.Own {
			add(read.Reader{Cut: w.Reader.Cut})
		}
	}
	if !first.URL && first.Attr != "href" && first.Attr != "src" {
		add(read.Reader{})
		add(read.Reader{Attr: "content"})
		return all
	}
	all = slices.DeleteFunc(all, func(r read.Reader) bool { return r == read.Reader{URL: true} })
	attrs := []string{"href"}
	if !slices.ContainsFunc(all, func(r read.Reader) bool { return r.Attr == "href" }) || len(all) > 1 {
		attrs = []string{"content", "src"}
	}
	for _, attr := range attrs {
		add(read.Reader{Attr: attr, URL: first.URL})
	}
	return all
}

// lengthLeeway is how far, as a logarithm, a look-alike's length may be from the field's: about ten times.
const lengthLeeway = 2.4

// singles appends every single value of the page that is not hopelessly unlike the field.
func (p *Page) singles(spots []spot, l *Layout) []spot {
	s := p.survey
	length := l.Profile.Shape.Length
	shortest, longest := int(math.Exp(length-lengthLeeway)), int(2*math.Exp(length+lengthLeeway))
	spots = slices.Grow(spots, len(s.pieces)+len(s.pieces)/2)
	self := make([]dom.Node, p.Len()) // one backing array for all the spots' nodes
	for _, r := range readers(l) {
		for n := dom.Node(1); int(n) < p.Len(); n++ {
			f := &s.nodes[n]
			size := len(s.Of(n))
			if r.Visible() && (f.bottom != n || !r.Element && (size == 0 || size > longest+4*maxLabelBytes && !r.Own)) || (r.Element || r.Own) && p.Kind(n) == dom.Text {
				continue
			}
			r, text := p.readAt(r, n)
			if r.Element && (p.channel(r, n) == Metadata || p.Tag(n) == "head") {
				continue
			}
			if text == "" || len(text) < shortest || len(text) > longest || r.URL && !isAddress(text) {
				continue
			}
			if self[n] = n; r.Element {
				self[n] = p.standIn(n, l)
			}
			sp := p.newSpot(r, self[n:n+1])
			if r != (read.Reader{}) {
				sp.texts = []string{text}
			}
			spots = append(spots, sp)
		}
	}
	for _, leaf := range p.linkedLeaves(l) {
		leaf.nodes, leaf.texts = leaf.nodes[:1], leaf.texts[:1]
		spots = append(spots, leaf)
	}
	return spots
}

// standIn chooses among the nested elements that have n's text: the one with
// the field's tag, or else the outermost if it must hold cells.
func (p *Page) standIn(n dom.Node, l *Layout) dom.Node {
	top := p.survey.nodes[n].top
	for at := n; at >= top && len(l.Profile.Looks) > 0; at = p.Parent(at) {
		if p.Tag(at) == l.Profile.Looks[0].Tag {
			return at
		}
	}
	if len(l.Cells) > 0 {
		return top
	}
	return n
}

// readAt reads a node of a surveyed page, looking past a placeholder to the address behind it.
func (p *Page) readAt(r read.Reader, n dom.Node) (read.Reader, string) {
	switch {
	case r.Attr != "":
		if attr := p.deferred(n, r); attr != "" {
			r.Attr = attr
		}
		if _, has := p.Attr(n, r.Attr); !has || p.Tag(n) == "script" || p.Tag(n) == "iframe" {
			return r, ""
		}
		return r, r.Text(p.Page, n)
	case r.Element:
		return r, p.Describe(n, p.survey.Of(n))
	case r.Own:
		if own := r.Text(p.Page, n); own != p.survey.Of(n) {
			return r, own
		}
		return r, ""
	}
	return r, r.Finish(p.Page, p.survey.Of(n))
}

// linkedLeaves returns the values in the page's JSON-LD that are addresses if and only if the field's are.
func (p *Page) linkedLeaves(l *Layout) (spots []spot) {
	first := l.Wrappers[0].Reader
	if first.Element {
		return nil
	}
	for _, leaf := range p.allLeaves() {
		if read.IsURL(leaf.texts[0]) == first.URL {
			spots = append(spots, leaf)
		}
	}
	return spots
}

func (p *Page) allLeaves() []spot {
	if p.leaves != nil {
		return p.leaves
	}
	p.leaves = []spot{}
	for _, script := range p.Select(read.LinkedData, p.Scope(dom.Root)) {
		for _, leaf := range p.Leaves(script) {
			p.leaves = append(p.leaves, spot{nodes: slices.Repeat([]dom.Node{script}, len(leaf.Texts)), texts: leaf.Texts,
				reader: read.Reader{JSON: leaf.Route}, channel: Data})
		}
	}
	return p.leaves
}

// lists appends every list of the page that is not hopelessly unlike the field.
func (p *Page) lists(spots []spot, l *Layout) []spot {
	if p.groups == nil {
		p.groups = p.findGroups()
	}
	for _, r := range readers(l) {
		for _, g := range p.groups {
			if len(l.Cells) > 0 && slices.ContainsFunc(g, func(n dom.Node) bool { return p.Tag(n) != p.Tag(g[0]) }) {
				continue // a list may have sub-headings, but rows are all alike
			}
			if sp, ok := p.readGroup(r, g); ok && math.Abs(sp.length(p)-l.Profile.Shape.Length) < lengthLeeway {
				if spots = append(spots, sp); r.Element && len(l.Cells) > 1 && p.startsRuns(g) {
					sp.run = true
					spots = append(spots, sp)
				}
			}
		}
	}
	for _, leaf := range p.linkedLeaves(l) {
		if len(leaf.texts) > 1 {
			spots = append(spots, leaf)
		}
	}
	return spots
}

// columns appends the ways to take like nodes from each of the rows.
func (p *Page) columns(spots []spot, l *Layout, rows []expr.Scope, single bool) []spot {
	groups := p.findColumns(rows, single)
	for _, r := range readers(l) {
		for _, g := range groups {
			if sp, ok := p.readGroup(r, g); ok {
				spots = append(spots, sp)
			}
		}
	}
	return spots
}

// readGroup reports false unless most of the group's nodes have a value.
func (p *Page) readGroup(r read.Reader, g group) (spot, bool) {
	_, first := p.readAt(r, g[0])
	if _, last := p.readAt(r, g[len(g)-1]); first == "" && last == "" || (r.Element || r.Own) && p.Kind(g[0]) == dom.Text {
		return spot{}, false
	}
	sp := p.newSpot(r, g)
	if r == (read.Reader{}) && !slices.ContainsFunc(g, func(n dom.Node) bool { return p.survey.Of(n) == "" }) {
		return sp, true
	}
	sp.nodes = nil
	for _, n := range g {
		if _, text := p.readAt(r, n); text != "" {
			sp.nodes, sp.texts = append(sp.nodes, n), append(sp.texts, text)
		}
	}
	return sp, 2*len(sp.nodes) > len(g)
}

// length returns the logarithm of the mean length of a few of the spot's texts.
func (sp *spot) length(p *Page) float64 {
	last := len(sp.nodes) - 1
	return math.Log1p(float64(len(sp.text(p, 0))+len(sp.text(p, last/2))+len(sp.text(p, last))) / 3)
}

// key is the same for spots with the same texts. The ends and the length of a text tell it well enough.
func (sp *spot) key(p *Page) hash {
	key := fresh + hash(number(sp.run))
	for i := range sp.nodes {
		text := sp.text(p, i)
		start := min(len(text), 24)
		key = key.add(text[:start]).add(text[max(start, len(text)-40):]).mix(hash(len(text)))
	}
	return key
}
