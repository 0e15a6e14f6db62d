package page

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// This file says what stands around a value, further off than its label.

// AroundLevels is how many ancestors of a value are part of its look.
const AroundLevels = 5

// Around returns those ancestors, the nearest first. They start above the elements that have just the text of n.
func (p *Page) Around(n dom.Node) (ancestors []dom.Node) {
	at := p.Parent(p.Survey().Top(n))
	for at > dom.Root && p.Tag(at) != "body" && len(ancestors) < AroundLevels {
		ancestors = append(ancestors, at)
		at = p.Parent(at)
	}
	return ancestors
}

// Heading returns the heading or caption of the smallest block around n that has one before n, or [dom.None].
func (p *Page) Heading(n dom.Node, scope expr.Scope) dom.Node {
	for range maxClimb {
		if n <= scope.Node {
			break
		}
		before := p.PrevSibling(n)
		for steps := 0; before != dom.None && steps < maxLabelNodes; steps++ {
			if tag := p.Tag(before); read.IsHeading(tag) || tag == "caption" || tag == "legend" {
				return before
			}
			before = p.PrevSibling(before)
		}
		n = p.Parent(n)
	}
	return dom.None
}

// Divider returns the first heading that stands between two items of a list and in neither, or [dom.None].
func (p *Page) Divider(items []dom.Node) dom.Node {
	for i := 1; i < len(items); i++ {
		for n := p.End(items[i-1]); n < items[i]; n++ {
			if !read.IsHeading(p.Tag(n)) || p.Contains(n, items[i]) {
				continue
			}
			isItem := p.Place(p.Parent(n)) == p.Place(items[i]) // a heading in an item of its own is part of the list
			if !isItem && p.NearTraits(n)&schema.Link == 0 {
				return n
			}
		}
	}
	return dom.None
}

// maxPeers is the most like siblings that are told apart by their order. More are a list, whose length varies.
const maxPeers = 12

// Order returns the position of n among the like blocks that have an element in its place, and their number.
// The blocks are n and its siblings, or else those of the nearest ancestor that has any.
func (p *Page) Order(n dom.Node, scope expr.Scope) (position, of int) {
	place := p.Place(n)
	for range maxClimb - 1 {
		if n <= scope.Node || !scope.Holds(p.Parent(n)) {
			break
		}
		position, of = 0, 0
		for sibling := range p.Children(p.Parent(n)) {
			if sibling == n {
				position = of
			}
			if sibling == n || p.Signature(sibling) == p.Signature(n) && p.hasPlace(sibling, place) && !p.Hides(sibling) {
				of++
			}
			if of > maxPeers && sibling >= n {
				return min(position, maxPeers), maxPeers + 1
			}
		}
		if of > 1 {
			return position, of
		}
		n = p.Parent(n)
	}
	return 0, 1
}

func (p *Page) hasPlace(block dom.Node, place schema.Mark) bool {
	for n := block; n < min(p.End(block), block+closeNodes); n++ {
		if p.Place(n) == place && (p.Kind(n) == dom.Element || hasWord(p.Data(n))) {
			return true
		}
	}
	return false
}

// IsNameless reports whether neither n nor its parent has an attribute or a tag that says what it is.
func (p *Page) IsNameless(n dom.Node) bool {
	n = p.Element(n)
	isPlain := func(n dom.Node) bool {
		return len(p.Attrs(n)) == 0 && slices.Contains([]string{"div", "span", "p", "b", "strong", "i", "em"}, p.Tag(n))
	}
	return isPlain(n) && isPlain(p.Parent(n))
}

// Predecessor returns the nearest element with a text before n or one of its nearest ancestors, or [dom.None].
func (p *Page) Predecessor(n dom.Node) dom.Node {
	for climbed := 0; climbed < maxClimb && n != dom.Root; climbed++ {
		if before := p.neighbour(n, Before); before != dom.None {
			return before
		}
		n = p.Parent(n)
	}
	return dom.None
}

// InPlaces returns the nodes of a scope that stand in one of some places.
func (p *Page) InPlaces(places schema.Marks, scope expr.Scope) (nodes []dom.Node) {
	for n := scope.Node; n < scope.End; n++ {
		if slices.Contains(places, p.Place(n)) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// maxGap is how many nodes may lie between a value and the text next to it.
const maxGap = 80

// NextText returns the nearest text node on one side of n that has a letter or a digit, or [dom.None].
func (p *Page) NextText(n dom.Node, side Side) dom.Node {
	at := n - 1
	if side == After {
		at = p.End(n)
	}
	for range maxGap {
		if at <= dom.Root || int(at) >= p.Len() {
			break
		}
		if hasWord(p.Data(at)) && !p.Unseen(p.Parent(at)) {
			return at
		}
		at += dom.Node(side)
	}
	return dom.None
}

// Stems returns the word stems of the text next to what r reads in n, whether or not it belongs to the value.
func (p *Page) Stems(n dom.Node, r read.Reader, side Side) []schema.Mark {
	switch {
	case r.Attr != "" && side == Before && read.HasLetter(p.Short(n)):
		return shortStems(p.Short(n))
	case r.Visible() && side == Before && read.HasLetter(r.Prefix):
		return shortStems(r.Prefix)
	case r.Visible() && side == After && read.HasLetter(r.Suffix):
		return shortStems(r.Suffix)
	case r.Own:
		n = p.ownText(n, side)
	}
	s, piece := p.Survey(), p.NextText(n, side)
	if piece == dom.None || s.Of(piece) == "" {
		return nil
	}
	stems := &s.stems[s.nodes[piece].piece]
	if *stems == nil {
		*stems = append([]schema.Mark{}, shortStems(s.Of(piece))...)
	}
	return *stems
}

// shortStems returns the stems of a text that is short enough to say what a value is.
func shortStems(text string) []schema.Mark {
	if len(text) > 2*MaxLabelBytes {
		return nil
	}
	return schema.Stems(text)
}

// positionLevels is how many levels above a value are part of its position.
const positionLevels = 4

// Positions marks where n and its ancestors in a scope stand among their siblings, counted from
// the first and from the last. An only child does not count, so a new wrapper changes nothing.
func (s *Survey) Positions(n dom.Node, scope expr.Scope) (fromFirst, fromLast []schema.Mark) {
	n = max(s.Top(n), scope.Node)
	for ; scope.Holds(n) && n > dom.Root && len(fromFirst) < positionLevels; n = s.tree.Parent(n) {
		before, after := s.siblings(n, scope, s.tree.PrevSibling), s.siblings(n, scope, s.tree.NextSibling)
		if before+after > 0 {
			level := schema.Fresh.Mix(schema.Hash(len(fromFirst)))
			fromFirst = append(fromFirst, level.Mix(before).Mark())
			fromLast = append(fromLast, level.Mix(^after).Mark())
		}
	}
	return fromFirst, fromLast
}

// siblings counts the siblings on one side of n that a reader sees.
func (s *Survey) siblings(n dom.Node, scope expr.Scope, next func(dom.Node) dom.Node) (count schema.Hash) {
	const most = 250 // a position further along says nothing
	for n = next(n); n != dom.None && scope.Holds(n) && count < most; n = next(n) {
		if s.tree.Kind(n) == dom.Element && !s.tree.Unseen(n) || s.Of(n) != "" {
			count++
		}
	}
	return count
}
