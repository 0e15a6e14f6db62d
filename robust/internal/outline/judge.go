package outline

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// This file says how far a match can be trusted.

// sureScore is more than an element scores for a part by chance.
const sureScore = 0.7

// Shares say how much of an outline a page has, each from 0 to 1.
type Shares struct {
	// Own is the share of the common parts with text that were surely found. It leaves out
	// those whose texts are the same from page to page, which are the site's frame.
	Own float32
	// Kept and Renamed are the shares of the named parts that were found under their own names, and under others.
	Kept, Renamed float32
	// Named is the share of the named parts that were found on an element with any name.
	Named float32
	// Anchors is the share of the outline's anchors that the page has. A page of another site has hardly any.
	Anchors float32
	// Covered is the share of the page's texts whose element has a part.
	Covered float32
}

// Shares measures the match as it now stands.
func (m *Match) Shares() Shares {
	if m.page.body == dom.None {
		return Shares{}
	}
	var named, kept, renamed, stillNamed float32
	for _, t := range m.index.order {
		if t.Named() && m.index.isCommon(t) {
			named++
			kept += bit(m.First(t).Kept())
			renamed += bit(m.Renamed(t))
			stillNamed += bit(m.Nodes[t] != nil && m.page.markup(m.Nodes[t][0]).Named())
		}
	}
	named = max(named, 1)
	anchors := float32(m.pageAnchors().live[len(m.index.order)]) / float32(max(1, m.index.anchorCount))
	return Shares{Own: m.ownShare(), Kept: kept / named, Renamed: renamed / named, Named: stillNamed / named,
		Anchors: anchors, Covered: m.coveredShare()}
}

// ownShare weighs each part by the logarithms of its number of elements and its size, so that a list counts for more than a label.
func (m *Match) ownShare() float32 {
	// Much of any page can be paired with any other, but not with high scores. So a part
	// counts for nothing up to sureScore, and in full from toFull above that.
	const toFull = 0.2
	const lineBytes = 50
	var frame, own struct{ found, of float32 }
	for _, t := range m.index.order {
		if !m.index.isCommon(t) || t.Shape.textless() {
			continue
		}
		sum := &frame
		if !m.isAnchored(t) && len(t.Fixed) == 0 {
			sum = &own
		}
		weight := log1p(t.perPage()) + log1p(t.size()/lineBytes)
		sum.found += weight * min(1, max(0, m.First(t).Score-sureScore)/toFull)
		sum.of += weight
	}
	const prior = 1 // a page with hardly any text of its own is judged by the rest
	all := (frame.found + own.found) / max(frame.of+own.of, 0.1)
	return (own.found + prior*all) / (own.of + prior)
}

func (m *Match) coveredShare() float32 {
	var found, all float64
	for n := m.page.body + 1; n < m.End(m.page.body); n++ {
		if !m.page.isText(n) {
			continue
		}
		holder := m.Parent(n)
		if m.Found[holder].Part == nil && m.page.fillsParent(holder) {
			holder = m.Parent(holder)
		}
		found += read.Bit(m.Found[holder].Part != nil)
		all++
	}
	return float32(found / max(1, all))
}

// Disordered reports whether a part that always had so many elements in a parent, as the cells
// of a row do, now has another number, or the same in another order.
func (m *Match) Disordered(t *Part) bool {
	const fewestRows = 3
	above, nodes := m.index.Above(t), m.Nodes[t]
	hadColumns := len(t.Columns) > 0 && t.Parents >= fewestRows
	if !hadColumns || nodes == nil || above.Most == 1 {
		return false
	}
	var rows [][]dom.Node
	for _, parent := range m.Nodes[above] {
		from, _ := slices.BinarySearch(nodes, parent)
		to, _ := slices.BinarySearch(nodes, m.End(parent))
		if to-from == len(t.Columns) {
			rows = append(rows, nodes[from:to])
		}
	}
	expected := len(m.Nodes[above]) * t.Parents / above.Count
	return len(rows) == 0 || 2*len(rows) < expected || areSwapped(t.Columns, m.page.columnShapes(rows))
}

// areSwapped reports whether any two columns are clearly more like each other's former selves than their own.
func areSwapped(was, is []Shape) bool {
	const clearly = 0.3
	for i := range is {
		for k := range i {
			inOrder := was[i].likeness(&is[i]) + was[k].likeness(&is[k])
			swapped := was[i].likeness(&is[k]) + was[k].likeness(&is[i])
			if swapped > inOrder+clearly {
				return true
			}
		}
	}
	return false
}

// Resembles reports whether a part's elements hold what it did. It is strict, for a page that has otherwise not changed:
// there, "sold-out" in the place of "in-stock" is far likelier to be another thing than a new name.
func (m *Match) Resembles(t *Part) bool {
	const likeShape = 0.5
	const longText = 4 // as a logarithm: some fifty bytes
	nodes := m.Nodes[t]
	shape := m.page.shapeOf(nodes)
	isDoubtful := m.First(t).Score < sureScore || m.First(t).Moved
	if isDoubtful || t.Shape.likeness(&shape) < likeShape || t.Shape.Means[leafCount] == 0 {
		return false
	}
	isBox := t.Shape.textless() || len(t.Parts) > 0
	if isBox || t.Shape.Means[digitShare] > manyDigits || t.Tag == "h1" {
		return true
	}
	// Words must be ones that it has had, unless new ones are to be expected.
	hasKnownWords := slices.ContainsFunc(m.page.tokens(firstFew(nodes)...), t.Seen.Has)
	hasVaried := len(t.Seen) > 1 && t.Count > 1 && t.Varies()
	return hasKnownWords || hasVaried || t.Shape.Means[leafLength] > longText
}

// KeepsOnlyItsFrame reports whether the texts that the site puts on every page are still there where
// the markup is as it was, and are gone where it is not. A restyling keeps them; another kind of page does not.
func (m *Match) KeepsOnlyItsFrame() bool {
	const few = 0.3
	var inFrame, elsewhere, survived float32
	for _, t := range m.index.order {
		isOnEveryPage := t.Pages == m.index.Root.Pages && t.isAllFixed()
		isLive := bit(m.isAnchored(t))
		switch {
		case !isOnEveryPage:
		case m.First(t).Kept():
			inFrame += isLive
		default:
			elsewhere++
			survived += isLive
		}
	}
	return inFrame > survived && survived < few*elsewhere
}

// IsWeak reports whether there is little evidence for a part's elements. A box is judged by how many of its parts
// were found: once it has its name back, a selector such as "h2" reads whatever is in it.
func (m *Match) IsWeak(t *Part) bool {
	const enough = 0.3
	var found, all float32
	t.Walk(func(inner, _ *Part) bool {
		if inner != t && 2*inner.Pages > t.Pages && !inner.Shape.textless() {
			found += bit(m.First(inner).Score >= sureScore)
			all++
		}
		return true
	})
	if t.Shape.textless() && all > 0 {
		return found < enough*all
	}
	return m.Nodes[t] != nil && m.First(t).Score < sureScore
}
