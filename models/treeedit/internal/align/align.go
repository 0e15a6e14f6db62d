// Package align tells which nodes of two versions of a page are the same.
//
// It follows GumTree (Falleri et al., ASE 2014). Identical subtrees and unique strings, the
// alignment strings of the tree-edit paper, pin nodes together. Containers are then matched
// by the pins that they share, and what is left by its place in a matched parent. What has no
// match and holds none is a block, removed or added whole, which is how adverts and comments
// cost one edit instead of thousands. The cost is O(n · depth + n log n).
package align

import (
	"strings"

	"github.com/collyheal/collyheal/models/treeedit/internal/lis"
	"github.com/collyheal/collyheal/robust/dom"
)

// A Fate is what became of an old node, or how a new one came to be.
type Fate uint8

// The fates. Matched nodes have one of the first three.
const (
	// Kept nodes have the same ancestors and order in both pages, as far as those are matched.
	Kept Fate = iota
	// Shifted nodes moved within their nearest matched ancestor.
	Shifted
	// Lifted nodes left it.
	Lifted
	// Level nodes have no match but hold one: a level that was deleted or inserted.
	Level
	// Block nodes are the roots of subtrees without any match.
	Block
	// Inside nodes lie in a block.
	Inside
	// Blank nodes are white space, which is ignored.
	Blank
)

// A Side is one of the two pages.
type Side struct {
	*dom.Tree
	// Match gives each node's counterpart in the other page, or [dom.None].
	Match []dom.Node
	Fate  []Fate

	names   []string
	digests []uint64
	texts   *dom.Texts
	scope   []dom.Node // each node's nearest matched ancestor, as of the last rescope
}

// A Namer says what sets an element apart from others of its tag for good, such as the name
// of a <meta>, or "". Elements with different names are never matched by their place alone.
type Namer func(page *dom.Tree, n dom.Node) string

// rounds is enough for strings that are unique only within what the round before has matched.
const rounds = 3

// Pages aligns two pages. No match turns an ancestor into a descendant.
func Pages(older, newer *dom.Tree, name Namer) (before, after *Side) {
	m := matcher{newSide(older, name), newSide(newer, name)}
	m.link(dom.Root, dom.Root)
	for range rounds {
		m.rescope()
		m.matchSubtrees()
		m.matchNames()
		m.matchContainers(m.pins())
		m.matchChildren()
	}
	m.rescope()
	m.old.findBlocks()
	m.new.findBlocks()
	m.findMoves()
	return m.old, m.new
}

type matcher struct{ old, new *Side }

func newSide(page *dom.Tree, name Namer) *Side {
	size := page.Len()
	s := &Side{
		Tree: page, Match: make([]dom.Node, size), Fate: make([]Fate, size),
		names: make([]string, size), digests: digests(page), texts: page.Texts(), scope: make([]dom.Node, size),
	}
	for n := range dom.Node(size) {
		s.Match[n] = dom.None
		if page.Kind(n) == dom.Element {
			s.names[n] = name(page, n)
		} else if page.Kind(n) == dom.Text && strings.TrimSpace(page.Data(n)) == "" {
			s.Fate[n] = Blank
		}
	}
	return s
}

func (s *Side) free(n dom.Node) bool { return s.Match[n] == dom.None && s.Fate[n] != Blank }

func (m matcher) link(u, v dom.Node) { m.old.Match[u], m.new.Match[v] = v, u }

// try links two free nodes of one kind, unless that would turn ancestry upside down.
func (m matcher) try(u, v dom.Node) bool {
	available := m.old.free(u) && m.new.free(v) && m.old.Kind(u) == m.new.Kind(v)
	if !available || m.old.inverts(u, m.new, v) || m.new.inverts(v, m.old, u) {
		return false
	}
	m.link(u, v)
	return true
}

// inverts reports whether an ancestor of n has its counterpart below other's node.
func (s *Side) inverts(n dom.Node, other *Side, node dom.Node) bool {
	for a := s.Parent(n); a != dom.None; a = s.Parent(a) {
		if other.Contains(node, s.Match[a]) {
			return true
		}
	}
	return false
}

func (m matcher) rescope() {
	for _, s := range []*Side{m.old, m.new} {
		for n := dom.Root + 1; int(n) < s.Len(); n++ {
			s.scope[n] = s.Parent(n)
			if s.Match[s.scope[n]] == dom.None {
				s.scope[n] = s.scope[s.scope[n]]
			}
		}
	}
}

func (s *Side) findBlocks() {
	holds := make([]bool, s.Len())
	for n := dom.Node(s.Len() - 1); n > dom.Root; n-- {
		if holds[n] || s.Match[n] != dom.None {
			holds[n], holds[s.Parent(n)] = true, true
		}
	}
	holds[dom.Root] = true
	for n := range dom.Node(s.Len()) {
		switch {
		case !s.free(n):
		case holds[n]:
			s.Fate[n] = Level
		case holds[s.Parent(n)]:
			s.Fate[n] = Block
		default:
			s.Fate[n] = Inside
		}
	}
}

// findMoves leaves as Kept, below each matched node, a largest set that is still in order.
func (m matcher) findMoves() {
	move := func(v dom.Node, fate Fate) { m.old.Fate[m.new.Match[v]], m.new.Fate[v] = fate, fate }
	stayed := make([][]dom.Node, m.old.Len()) // the counterparts of the nodes in each scope
	for u := dom.Root + 1; int(u) < m.old.Len(); u++ {
		switch v, scope := m.old.Match[u], m.old.scope[u]; {
		case v == dom.None:
		case m.new.scope[v] == m.old.Match[scope]:
			stayed[scope] = append(stayed[scope], v)
		case m.new.Contains(m.old.Match[scope], v):
			move(v, Shifted)
		default:
			move(v, Lifted)
		}
	}
	for _, nodes := range stayed {
		for i, inOrder := range lis.Members(nodes) {
			if !inOrder {
				move(nodes[i], Shifted)
			}
		}
	}
}
