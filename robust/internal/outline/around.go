package outline

import (
	"cmp"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
)

// A redesign may leave a part no element of its own. This file finds another element that can be given its names.

// leastTwin is the score above which a value is sure enough to keep its element, and to lend it to a twin.
const leastTwin = 0.8

// shareWithTwins gives a lost value the element of one that always had the same text, such as a title and its breadcrumb.
func (m *Match) shareWithTwins() {
	byLength := map[float32][]*Part{}
	for _, t := range m.index.order {
		if t.isOneText() && len(m.Nodes[t]) == 1 {
			byLength[t.Shape.Means[leafLength]] = append(byLength[t.Shape.Means[leafLength]], t)
		}
	}
	for _, t := range m.index.order {
		if !t.isOneText() || m.First(t).Score > leastTwin {
			continue
		}
		best := float32(leastTwin)
		for _, twin := range byLength[t.Shape.Means[leafLength]] {
			sameTexts := len(both(t.Seen, twin.Seen)) >= min(t.Pages, maxTokens/3)
			if score := m.First(twin).Score; sameTexts && score > best {
				m.Around[t] = m.Nodes[twin][0]
				best = score
			}
		}
		if best > leastTwin {
			m.drop(t)
		}
	}
}

// isOneText reports whether a part stood once on each of its pages, and held one short text and nothing else.
func (t *Part) isOneText() bool {
	onlyText := len(t.Parts) == 0 && t.Shape.Means[ownText] == 1 && t.Shape.Means[leafCount] < oneLeaf
	return onlyText && t.Count == t.Pages && len(t.Seen) > 0
}

// A span is the elements of one part that was found.
type span struct {
	first, last dom.Node
	weight      float32
}

// surround notes, for each lost box within t, the element around most of what it held. It returns the spans within t.
func (m *Match) surround(t *Part) (spans []span) {
	for _, c := range t.Parts {
		spans = append(spans, m.surround(c)...)
	}
	if nodes := m.Nodes[t]; nodes != nil {
		return append(spans, span{nodes[0], nodes[len(nodes)-1], m.First(t).Score * log1p(t.size())})
	}
	if n, shares := m.Around[t]; shares {
		const twinWeight = 0.1 // a twin may stand anywhere
		return []span{{n, n, twinWeight}}
	}
	if len(spans) == 0 || t.Count > t.Pages && !m.HeldKnown(t) {
		return spans
	}
	n, weight := m.holderOfMost(spans)
	if value, hasKnown := m.known[t]; hasKnown { // a selector must find that within it, whatever else is lost
		n = m.boxAround(t, value, n)
		m.Around[t] = n
		return append(spans, span{n, n, weight})
	}
	const maxGrowth, sameSize = 1.5, 0.1 // as logarithms
	growth := func(n dom.Node) float32 { return log1p(float32(m.page.within(n).leaves)) - t.Shape.Means[leafCount] }
	// A box around a leaf or two may be read as a value, and so must hold no more than it did.
	if t.Shape.Means[leafCount] < twoLeaves && abs(growth(n)) > sameSize {
		n = spans[0].first
		if abs(growth(n)) > sameSize {
			return spans
		}
	}
	if n > m.page.body && growth(n) < maxGrowth {
		m.Around[t] = n
		spans = append(spans, span{n, n, weight})
	}
	return spans
}

// NeedsItsTag reports whether an element must keep its tag, because it stands for a lost named box that had that tag.
func (m *Match) NeedsItsTag(n dom.Node) bool {
	for t, around := range m.Around {
		if around == n && t.Named() && t.Tag == m.Tag(n) {
			return true
		}
	}
	return false
}

// holderOfMost returns the nearest element above the heaviest span that holds most of the spans' weight, and their whole weight.
func (m *Match) holderOfMost(spans []span) (n dom.Node, all float32) {
	const most = 0.7
	for _, s := range spans {
		all += s.weight
	}
	held := func(n dom.Node) (weight float32) {
		for _, s := range spans {
			if n < s.first && s.last < m.End(n) {
				weight += s.weight
			}
		}
		return weight
	}
	n = slices.MaxFunc(spans, func(a, b span) int { return cmp.Compare(a.weight, b.weight) }).first
	for n > m.page.body && held(n) < most*all {
		n = m.Parent(n)
	}
	return n, all
}
