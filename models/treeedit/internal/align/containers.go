package align

import (
	"cmp"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

const (
	// maxProbes is how many of a container's pins are asked where they went.
	maxProbes = 25
	// Containers must share this much of their pins, by Dice's coefficient. Those that look
	// alike need less.
	minOverlap      = 0.5
	minOverlapAlike = 0.25
	// sameTag is the likeness of two elements that have nothing else in common.
	sameTag = 0.2
)

type candidate struct {
	pin
	score float64
}

// matchContainers matches free elements that hold the same pins, the most alike first and
// among equals the innermost.
func (m matcher) matchContainers(pins []dom.Node) {
	var from, to []dom.Node // the pins' nodes in each page, in its own order
	for u, v := range pins {
		if v != dom.None && dom.Node(u) != dom.Root {
			from, to = append(from, dom.Node(u)), append(to, v)
		}
	}
	slices.Sort(to)
	var candidates []candidate
	for u := dom.Node(m.old.Len() - 1); u > dom.Root; u-- {
		held := m.old.within(u, from)
		if !m.old.free(u) || m.old.Kind(u) != dom.Element || len(held) == 0 {
			continue
		}
		probes := make([]dom.Node, min(len(held), maxProbes))
		for i := range probes {
			probes[i] = pins[held[i*len(held)/len(probes)]]
		}
		slices.Sort(probes)
		// Whatever holds most of the probes holds the middle one.
		for v := probes[len(probes)/2]; v != dom.Root; v = m.new.Parent(v) {
			if !m.new.free(v) || m.new.Kind(v) != dom.Element {
				continue
			}
			shared := float64(len(held)*len(m.new.within(v, probes))) / float64(len(probes))
			overlap := min(1, 2*shared/float64(len(held)+len(m.new.within(v, to))))
			if overlap < minOverlapAlike {
				continue
			}
			if likeness := m.likeness(u, v); overlap >= minOverlap || likeness > sameTag {
				candidates = append(candidates, candidate{pin{u, v}, overlap + likeness})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	for _, c := range candidates {
		m.try(c.u, c.v)
	}
}

// within returns those of the sorted nodes that lie in n's subtree.
func (s *Side) within(n dom.Node, nodes []dom.Node) []dom.Node {
	from, _ := slices.BinarySearch(nodes, n)
	to, _ := slices.BinarySearch(nodes, s.End(n))
	return nodes[from:to]
}

// likeness is sameTag for a common tag, plus the share of attributes and class tokens in common.
func (m matcher) likeness(u, v dom.Node) float64 {
	likeness := 0.0
	if m.old.Tag(u) == m.new.Tag(v) {
		likeness = sameTag
	}
	before, after := m.old.marks(u), m.new.marks(v)
	for _, mark := range before {
		if slices.Contains(after, mark) {
			likeness += 2 / float64(len(before)+len(after))
		}
	}
	return likeness
}

type mark struct{ name, value string }

// maxMarks keeps the comparison of two elements cheap, however many classes they have.
const maxMarks = 16

func (s *Side) marks(n dom.Node) []mark {
	var marks []mark
	for _, a := range s.Attrs(n) {
		if a.Key != "class" {
			marks = append(marks, mark{a.Key, a.Val})
			continue
		}
		for token := range strings.FieldsSeq(a.Val) {
			marks = append(marks, mark{a.Key, token})
		}
	}
	return marks[:min(len(marks), maxMarks)]
}
