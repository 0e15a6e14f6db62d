package outline

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
)

// A styling is the tag and classes of an element. For one with no classes, it has those of its parent.
type styling struct{ tag, class, parentClass string }

func (m *Match) stylingOf(n dom.Node) styling {
	class, _ := m.Attr(n, "class")
	if class != "" {
		return styling{tag: m.Tag(n), class: class}
	}
	parentClass, _ := m.Attr(m.Parent(n), "class")
	return styling{tag: m.Tag(n), parentClass: parentClass}
}

// FindLikes gives a repeating part the other elements that are styled as its own now are, in one pass. A site
// renames alike what was alike, so these are rows that the outline has no place for, such as deeper replies.
func (m *Match) FindLikes() {
	owners := map[styling]Found{} // with no part, if parts of several keys have the styling
	for _, t := range m.index.order {
		if !m.Renamed(t) || t.Count < 2*t.Pages {
			continue
		}
		s := m.stylingOf(m.Nodes[t][0])
		switch other, taken := owners[s]; {
		case taken && (other.Part == nil || other.Part.Key != t.Key):
			owners[s] = Found{}
		case !taken && s.class+s.parentClass != "":
			owners[s] = m.First(t)
		}
	}
	grown := map[*Part]bool{}
	for n := m.page.body + 1; len(owners) > 0 && n < m.End(m.page.body); n++ {
		if m.Kind(n) != dom.Element || m.Found[n].Part != nil || m.holds[n] {
			continue
		}
		s := m.stylingOf(n)
		owner := owners[s]
		isTelling := s.class != "" || m.Found[m.Parent(n)].Part != nil
		if owner.Part != nil && isTelling {
			m.give(owner.Part, []dom.Node{n}, owner)
			grown[owner.Part] = true
		}
	}
	for t := range grown {
		slices.Sort(m.Nodes[t])
	}
}
