package outline

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// In a sale, a struck-out part takes the place of the usual price. What stands beside it
// is the sale's price, however like the usual one it looks.

// byStrike sets apart the pairs with a struck-out group. They are assigned first, since they say what stands beside them.
// The others leave out the parts that have a good pair among those.
func byStrike(pairs []pair) (struck, others []pair) {
	for _, p := range pairs {
		if p.group.look.struck {
			struck = append(struck, p)
		}
	}
	return struck, slices.DeleteFunc(pairs, func(p pair) bool {
		return slices.ContainsFunc(struck, func(s pair) bool { return s.part == p.part && s.score >= leastScore })
	})
}

// struckFor returns the struck-out part that has taken turns with t, if this page has it: each parent had one of the two.
func (m *Match) struckFor(t *Part) *Part {
	above := m.index.Above(t)
	if t.Parents == above.Count {
		return nil
	}
	for _, other := range above.Parts {
		// One that stood as often as t may just as well have stood with it.
		alternates := other.Parents+t.Parents == above.Count && other.Parents != t.Parents
		if alternates && m.index.parts[other].look.struck && m.Nodes[other] != nil {
			return other
		}
	}
	return nil
}

// onSale reports whether a part that a page has once at most has given way to a struck-out one.
func (m *Match) onSale(t *Part) bool { return t.Count == t.Pages && m.struckFor(t) != nil }

// notOnSale returns the nodes that t could still get, which are those not beside a struck-out part that stands for it.
func (m *Match) notOnSale(t *Part, nodes []dom.Node) []dom.Node {
	struck := m.struckFor(t)
	if struck == nil {
		return nodes
	}
	return slices.DeleteFunc(slices.Clone(nodes), func(n dom.Node) bool {
		for m.Parent(n) > m.page.body && m.page.fillsParent(n) {
			n = m.Parent(n)
		}
		return m.onSale(t) || m.hasIn(m.Parent(n), struck)
	})
}

// StartsSale reports whether an element has a struck-out sibling that the outline does not know.
func (m *Match) StartsSale(n dom.Node) bool {
	return slices.ContainsFunc(m.page.someChildren(m.Parent(n)), func(sibling dom.Node) bool {
		class, _ := m.Attr(sibling, "class")
		return m.Found[sibling].Part == nil && read.Strikes(m.Tag(sibling), class)
	})
}
