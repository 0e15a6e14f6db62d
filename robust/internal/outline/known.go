package outline

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A page at a known address mostly shows the item that it did before. The texts of that item
// then say where its parts have gone, however little of their markup is left.

// shortestKnown is the length from which a text does not turn up by chance.
const shortestKnown = 8

// FindKnown finds the single values whose texts the page has again, and reports whether it has found any.
// It leaves out amounts, since one that is still there may be the price before a sale.
func (m *Match) FindKnown() (found bool) {
	bearers := m.bearersOfTexts()
	for _, t := range m.index.order {
		isSingle := t.Count == t.Pages && m.index.isCommon(t) && t.Shape.Means[leafCount] < threeLeaves
		if !isSingle || !t.holdsItemsText() {
			continue
		}
		texts := slices.DeleteFunc(slices.Clone(t.Seen), func(text schema.Mark) bool { return bearers[text] == nil })
		// A page that has several of them shows no one item's: they are in a menu, or among related items.
		if len(texts) == 1 && m.giveKnown(t, bearers[texts[0]]) {
			found = true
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
		text := m.page.trimmedText(n)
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

// boxAround chooses the element for a lost box that held a known value. If the box was the value's parent, it still is.
// Otherwise it is the nearest ancestor that has the box's tag, unless that is div or span, or that contains holder.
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

// likestBearer returns the first bearer that has a part's tag, or a wrapper of one that has. Failing that, it returns the first.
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
