package page

import (
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

func tagTraits(tag string) schema.Traits {
	switch tag {
	case "h1":
		return schema.Headline
	case "h2", "h3", "h4", "h5", "h6":
		return schema.Heading
	case "a":
		return schema.Link
	case "button", "select", "textarea":
		return schema.Control
	case "li":
		return schema.Listed
	case "ol":
		return schema.Ordered
	case "p":
		return schema.Paragraph
	case "b", "strong":
		return schema.Emphasis
	}
	return 0
}

// inherit returns the traits of the element n, given its parent's.
func (p *Page) inherit(t schema.Traits, n dom.Node) schema.Traits {
	if isAside, settled := p.Region(n); isAside {
		t |= schema.Aside
	} else if settled {
		t &^= schema.Aside
	}
	return t | p.ownTraits(n)
}

func (p *Page) ownTraits(n dom.Node) schema.Traits {
	t := tagTraits(p.Tag(n))
	if p.Hides(n) {
		t |= schema.Hidden
	}
	if read.Strikes(p.Tag(n), "") {
		t |= schema.Struck
	}
	for _, a := range p.Attrs(n) {
		if (a.Key == "style" || a.Key == "class") && read.Strikes("", a.Val) {
			t |= schema.Struck
		}
	}
	return t
}

// NearTraits returns the traits that n has from itself, its sole children and its nearest ancestors.
func (p *Page) NearTraits(n dom.Node) (t schema.Traits) {
	for p.End(n) > n+1 && p.End(n+1) == p.End(n) {
		n++
	}
	for climbed := 0; climbed < maxClimb && n != dom.Root; climbed++ {
		t |= p.ownTraits(n)
		n = p.Parent(n)
	}
	return t
}

// innerTraits returns the traits that the elements in a small node have of their own.
func (p *Page) innerTraits(n dom.Node) (t schema.Traits) {
	for d := n; d < min(p.End(n), n+maxLabelNodes); d++ {
		t |= p.ownTraits(d)
	}
	return t
}

// IsStruck reports whether n is struck out or, where its whole text is read, a part of it is.
func (p *Page) IsStruck(n dom.Node, r read.Reader) bool {
	traits := p.NearTraits(n)
	if p.End(n)-n <= maxLabelNodes && r == (read.Reader{}) {
		traits |= p.innerTraits(n)
	}
	return traits&schema.Struck != 0
}

// Traits returns the traits of a copy.
func (p *Page) Traits(c *Copy) schema.Traits {
	s, n := p.Survey(), c.Typical()
	t := s.echoes(p.TextOf(c, 0))
	switch c.Channel {
	case schema.Metadata:
		return t | schema.Declared
	case schema.Data:
		return t | schema.InData
	}
	t |= s.Inherited(n) | schema.InText
	if peers := s.Peers(p.Element(n)); int(peers.Count) > len(c.Nodes) {
		t |= schema.Peered
		if p.End(peers.First) <= c.Nodes[0] {
			t |= schema.Trailing
		}
	}
	blocks := 0
	for child := range p.Children(s.Bottom(n)) {
		if p.Block(child) && s.Of(child) != "" {
			blocks++
		}
	}
	if isWhole := c.Reader.Cut == (read.Cut{}); blocks > 1 && isWhole {
		t |= schema.Blocks
	}
	if p.IsStruck(n, c.Reader) {
		t |= schema.Struck
	}
	if p.Deferred(n, c.Reader) != "" {
		t |= schema.Lazy
	}
	return t
}

// echoes says whether the page's title and address repeat a text.
func (s *Survey) echoes(text string) (t schema.Traits) {
	const minTitled, maxSlugged = 4, 200 // in bytes
	mayBeInTitle := minTitled <= len(text) && len(text) <= 2*len(s.titles)
	if mayBeInTitle && strings.Contains(s.titles, strings.ToLower(read.Fold(text))) {
		t |= schema.Titled
	}
	if read.IsAddress(text) {
		text = Slug(text)
	}
	if len(text) < maxSlugged && len(s.slug) > 0 && s.slug.Overlap(read.NewTermSet(text)) >= 0.5 {
		t |= schema.Slugged
	}
	return t
}

// Deferred returns the attribute in which n holds another address than the one that r reads,
// for a script to load later. The one that r reads is then a placeholder.
func (p *Page) Deferred(n dom.Node, r read.Reader) string {
	if r.Attr != "src" {
		return ""
	}
	src, _ := p.Attr(n, "src")
	for _, a := range p.Attrs(n) {
		defers := strings.HasSuffix(a.Key, "src") || a.Key == "data-original" || a.Key == "data-lazy"
		isOther := a.Key != "src" && a.Val != src
		isFile := strings.Contains(a.Val, ".") && !strings.ContainsAny(a.Val, "{ ")
		if defers && isOther && isFile {
			return a.Key
		}
	}
	return ""
}
