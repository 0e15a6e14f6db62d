package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// Traits is a set of plain facts about a value's node. A field tends to keep them through a redesign.
type Traits uint32

const (
	// These hold for all that an element contains.
	headline Traits = 1 << iota
	heading
	link
	control
	listed
	ordered
	paragraph
	emphasis
	aside
	hidden
	struck

	shown      // has a copy in the text
	declared   // has one in the metadata
	inData     // has one in JSON
	titled     // the page's title holds it
	slugged    // the page's address holds its words
	peered     // other nodes stand in the same place
	trailing   // and one of them comes first
	blocks     // it spans several blocks
	lazy       // its element has another address to load later
	traitCount = iota
)

var traitNames = [traitCount]string{"headline", "heading", "link", "control", "listed", "ordered", "paragraph", "emphasis",
	"aside", "hidden", "struck", "shown", "declared", "json", "titled", "slugged", "peered", "trailing", "blocks", "lazy"}

// drawbacks count against a value only if all its copies have them.
const drawbacks = aside | hidden | struck | control | peered | trailing

func (t Traits) join(other Traits) Traits { return (t|other)&^drawbacks | t&other }

// MarshalText returns the traits' names.
func (t Traits) MarshalText() ([]byte, error) {
	var names []string
	for i, name := range traitNames {
		if t&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return []byte(strings.Join(names, " ")), nil
}

// UnmarshalText is the inverse of [Traits.MarshalText].
func (t *Traits) UnmarshalText(text []byte) error {
	for name := range strings.FieldsSeq(string(text)) {
		i := slices.Index(traitNames[:], name)
		if i < 0 {
			return fmt.Errorf("unknown trait %q", name)
		}
		*t |= 1 << i
	}
	return nil
}

var tagTraits = map[string]Traits{
	"h1": headline, "h2": heading, "h3": heading, "h4": heading, "h5": heading, "h6": heading,
	"a": link, "button": control, "select": control, "textarea": control, "li": listed, "ol": ordered,
	"p": paragraph, "b": emphasis, "strong": emphasis, "s": struck, "del": struck, "strike": struck,
}

// inherit returns the traits of the element n, given its parent's.
func (p *Page) inherit(t Traits, n dom.Node) Traits {
	t |= tagTraits[p.Tag(n)]
	if isAside, settled := p.Region(n); isAside {
		t |= aside
	} else if settled {
		t &^= aside
	}
	attrs := p.Attrs(n)
	for i := range attrs {
		switch a := &attrs[i]; {
		case a.Key == "hidden", a.Key == "style" && (strings.Contains(a.Val, "display:none") || strings.Contains(a.Val, "display: none")):
			t |= hidden
		case (a.Key == "style" || a.Key == "class") && strings.Contains(a.Val, "line-through"):
			t |= struck
		}
	}
	return t
}

// nearTraits returns the traits that n has from itself, its sole children and its nearest ancestors.
func (p *Page) nearTraits(n dom.Node) (t Traits) {
	for p.End(n) > n+1 && p.End(n+1) == p.End(n) {
		n++
	}
	for range 4 {
		if n != dom.Root {
			t, n = p.inherit(t, n), p.Parent(n)
		}
	}
	return t
}

// traits returns those of a spot on a surveyed page.
func (p *Page) traits(sp *spot) (t Traits) {
	s, text := p.survey, sp.text(p, 0)
	if len(text) > 3 && len(text) <= 2*len(s.titles) && strings.Contains(s.titles, strings.ToLower(read.Fold(text))) {
		t |= titled
	}
	if isAddress(text) {
		text = slugOf(text)
	}
	if len(text) < 200 && len(s.slug) > 0 && overlap(s.slug, termSet(text)) >= 0.5 {
		t |= slugged
	}
	switch sp.channel {
	case Metadata:
		return t | declared
	case Data:
		return t | inData
	}
	n := sp.sample()
	t |= s.nodes[s.nodes[n].bottom].inherited | shown
	element := n
	if p.Kind(n) == dom.Text {
		element = p.Parent(n)
	}
	if c := s.count[s.places[element]]; int(c.n) > len(sp.nodes) {
		if t |= peered; p.End(c.first) <= sp.nodes[0] {
			t |= trailing
		}
	}
	count := 0
	for c := range p.Children(s.nodes[n].bottom) {
		if p.Block(c) && s.Of(c) != "" {
			count++
		}
	}
	if count > 1 {
		t |= blocks
	}
	if p.isStruck(n, sp.reader) {
		t |= struck
	}
	if p.deferred(n, sp.reader) != "" {
		t |= lazy
	}
	return t
}

// deferred returns the attribute in which n holds another address than the one that r reads,
// for a script to load later. The one that r reads is then a placeholder.
func (p *Page) deferred(n dom.Node, r read.Reader) string {
	if r.Attr != "src" {
		return ""
	}
	src, _ := p.Attr(n, "src")
	for _, a := range p.Attrs(n) {
		if isDeferredSource(a.Key) && a.Val != src && strings.Contains(a.Val, ".") && !strings.ContainsAny(a.Val, "{ ") {
			return a.Key
		}
	}
	return ""
}

func isDeferredSource(attr string) bool {
	return attr != "src" && (strings.HasSuffix(attr, "src") || attr == "data-original" || attr == "data-lazy")
}
