package mdl

import (
	"context"
	"math"
	"math/bits"
)

// A symbol is one letter of a sequence. Negative ones end sequences.
type symbol int32

// A state is a node of a suffix tree.
type state int32

const (
	root state = 0
	// leafEnd is the end of every edge to a leaf, which thus grows with the text at no cost.
	leafEnd = math.MaxInt32
	// checkEvery is how many steps of a long loop pass between two looks at its context.
	checkEvery = 1 << 12
)

// A suffixTree is a generalised suffix tree, built as in Ukkonen, "On-line construction of
// suffix trees" (Algorithmica 14, 1995), in time and space linear in its text.
//
// The sequences stand one after another in text, each closed by a symbol that occurs nowhere
// else. So every suffix ends in a leaf, no repeated pattern reaches from one sequence into the
// next, and a pattern occurs as often as there are leaves below it.
type suffixTree struct {
	text  []symbol
	nodes []treeNode
	// edges finds a node by its parent and first symbol. It is a hash table with linear probing,
	// at most half full, and a quarter the size of a map since the nodes hold its keys.
	edges []state
}

type treeNode struct {
	from, to int32  // the edge from the parent spells text[from:to]
	depth    int32  // the length of an inner node's pattern
	count    int32  // leaves at or below the node
	first    symbol // text[from]
	parent   state
	link     state // the node of this one's pattern less its first symbol
}

func newSuffixTree(ctx context.Context, sequences ...[]symbol) (*suffixTree, error) {
	size := len(sequences)
	for _, s := range sequences {
		size += len(s)
	}
	t := &suffixTree{
		text:  make([]symbol, 0, size),
		nodes: make([]treeNode, 1, 2*size+1),
		edges: make([]state, 4*size+1),
	}
	for i, s := range sequences {
		t.text = append(append(t.text, s...), symbol(-1-i))
	}
	var c cursor
	for i := range int32(size) {
		if i%checkEvery == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		t.extend(&c, i)
	}
	t.countLeaves()
	return t, nil
}

// A cursor is Ukkonen's active point. After text[:i] is in, the pending shortest suffixes have
// no leaf yet, and the longest of them ends length symbols below node.
type cursor struct {
	node            state
	length, pending int32
}

// extend takes in text[i].
func (t *suffixTree) extend(c *cursor, i int32) {
	c.pending++
	unlinked := root // the latest fork, which waits for its link; the root's own is never read
	for c.pending > 0 {
		fork := c.node
		if next := *t.edge(c.node, t.text[i-c.length]); next != root {
			n := &t.nodes[next]
			if span := n.to - n.from; c.length >= span {
				c.node = next
				c.length -= span
				continue
			}
			if t.text[n.from+c.length] == t.text[i] {
				t.nodes[unlinked].link = c.node
				c.length++
				return
			}
			fork = t.split(next, c.length)
		}
		t.add(treeNode{from: i, to: leafEnd, count: 1, parent: fork})
		t.nodes[unlinked].link = fork
		unlinked = root
		if fork != c.node {
			unlinked = fork
		}
		c.pending--
		if c.node != root {
			c.node = t.nodes[c.node].link
		} else if c.length > 0 {
			c.length--
		}
	}
}

// edge returns the place of parent's child that starts with first. It holds root if there is none.
func (t *suffixTree) edge(parent state, first symbol) *state {
	const golden = 0x9e3779b97f4a7c15 // Fibonacci hashing
	i, _ := bits.Mul64((uint64(first)<<32|uint64(parent))*golden, uint64(len(t.edges)))
	for {
		if s := t.edges[i]; s == root || t.nodes[s].parent == parent && t.nodes[s].first == first {
			return &t.edges[i]
		}
		i++
		if i == uint64(len(t.edges)) {
			i = 0
		}
	}
}

func (t *suffixTree) add(n treeNode) state {
	s := state(len(t.nodes))
	n.first = t.text[n.from]
	t.nodes = append(t.nodes, n)
	*t.edge(n.parent, n.first) = s
	return s
}

// split puts a node on the edge to s, after length symbols.
func (t *suffixTree) split(s state, length int32) state {
	n := &t.nodes[s]
	fork := t.add(treeNode{from: n.from, to: n.from + length, depth: t.nodes[n.parent].depth + length, parent: n.parent})
	n.from += length
	n.first = t.text[n.from]
	n.parent = fork
	*t.edge(fork, n.first) = s
	return fork
}

// countLeaves hands each node's count to its parent once all its children have handed in theirs.
func (t *suffixTree) countLeaves() {
	waiting := make([]int32, len(t.nodes))
	for _, n := range t.nodes[1:] {
		waiting[n.parent]++
	}
	for leaf := range t.nodes {
		if t.nodes[leaf].to != leafEnd {
			continue
		}
		for s := state(leaf); s != root && waiting[s] == 0; s = t.nodes[s].parent {
			t.nodes[t.nodes[s].parent].count += t.nodes[s].count
			waiting[t.nodes[s].parent]--
		}
	}
}

// descend returns the node at or just below the end of pattern, which must occur in the text,
// starting from a node that stands so to a prefix of it. It looks at one symbol for each edge.
func (t *suffixTree) descend(s state, pattern []symbol) state {
	for t.nodes[s].to != leafEnd && int(t.nodes[s].depth) < len(pattern) {
		s = *t.edge(s, pattern[t.nodes[s].depth])
	}
	return s
}

// pattern returns a place in the text that spells the way to an inner node.
func (n *treeNode) pattern() span { return span{n.to - n.depth, n.to} }
