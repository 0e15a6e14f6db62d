package outline

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A page at a known address mostly shows the item that it did before. The texts of that item
// then say where its parts have gone, however little of their markup is left.

// shortestKnown is the length from which a text does not turn up by chance.
const shortestKnown = 8

// FindKnown finds the single values whose texts the page has again, and returns how many.
// It leaves out amounts, since one that is still there may be the price before a sale.
func (m *Match) FindKnown() (found int) {
	bearers := m.bearersOfTexts()
	for _, t := range m.index.order {
		isSingle := t.Count == t.Pages && m.index.Common(t) && t.Shape.Means[leafCount] < threeLeaves
		if !isSingle || !t.holdsItemsText() {
			continue
		}
		var texts []schema.Mark
		for _, text := range t.Seen {
			if bearers[text] != nil {
				texts = append(texts, text)
			}
		}
		// With several, it is no part of this item: they are a menu's, or those of related items.
		if len(texts) == 1 && m.giveKnown(t, bearers[texts[0]]) {
			found++
		}
	}
	return found
}

// holdsItemsText reports whether a part has had different texts. On its only page, just the headline is known to be the item's.
func (t *Part) holdsItemsText() bool {
	if t.Pages == 1 {
		return t.Tag == "h1"
	}
	return len(t.Seen) > 1 && t.Varies()
}

// bearersOfTexts returns the elements that have each telling text as their own.
func (m *Match) bearersOfTexts() map[schema.Mark][]dom.Node {
	bearers := map[schema.Mark][]dom.Node{}
	for n := m.page.body; n < m.End(m.page.body); n++ {
		if m.Kind(n) == dom.Element && isIgnored(m.Tag(n)) {
			n = m.End(n) - 1
			continue
		}
		text := strings.Trim(m.Data(n), " \t\r\n:")
		if len(text) >= shortestKnown && read.HasLetter(text) && schema.Currencies(text) == nil {
			bearers[schema.TextMark(text)] = append(bearers[schema.TextMark(text)], m.Parent(n))
		}
	}
	return bearers
}

// giveKnown gives a part one of the elements that have its text.
// It reports false if the part is still as it was, or the element is surely another's.
func (m *Match) giveKnown(t *Part, bearers []dom.Node) bool {
	if m.First(t).Kept() {
		return false
	}
	n := m.likestBearer(t, bearers)
	if other := m.Found[n].Part; other != nil && other != t {
		if m.Found[n].Score >= maxScore {
			return false
		}
		m.drop(other)
	}
	m.drop(t)
	m.move(pair{t, &group{nodes: []dom.Node{n}}, maxScore})
	for box := m.index.Above(t); box != m.index.Root; box = m.index.Above(box) {
		if m.known == nil {
			m.known = map[*Part]dom.Node{}
		}
		m.known[box] = n
	}
	return true
}

// HeldKnown reports whether a part held a value that has been found by its text.
func (m *Match) HeldKnown(t *Part) bool {
	_, held := m.known[t]
	return held
}

// dropBoxesWithoutKnown frees the parts that held a known value, and were paired with elements that do not.
func (m *Match) dropBoxesWithoutKnown() {
	for box, n := range m.known {
		holds := func(outer dom.Node) bool { return m.Contains(outer, n) }
		if !m.First(box).Kept() && !slices.ContainsFunc(m.Nodes[box], holds) {
			m.drop(box)
		}
	}
}

// boxAround returns the element that is to be a box around a known value. What was its parent stays that. Any other
// is the nearest with the box's tag, if that says anything, or else the one that also holds most of the box's other parts.
func (m *Match) boxAround(box *Part, value, holder dom.Node) dom.Node {
	if t := m.Found[value].Part; t != nil && m.index.Above(t) == box {
		return m.Parent(value)
	}
	for up := m.Parent(value); up > m.page.body; up = m.Parent(up) {
		hasTag := m.Tag(up) == box.Tag && box.Tag != "div" && box.Tag != "span"
		if hasTag || m.Contains(up, holder) {
			return up
		}
	}
	return m.Parent(value)
}

// likestBearer returns the element that has a part's tag, or else the first. It may be one that only wraps a bearer.
func (m *Match) likestBearer(t *Part, bearers []dom.Node) dom.Node {
	for _, n := range bearers {
		for up := n; up > m.page.body && m.page.within(up).bytes == m.page.within(n).bytes; up = m.Parent(up) {
			if m.Tag(up) == t.Tag {
				return up
			}
		}
	}
	return bearers[0]
}
