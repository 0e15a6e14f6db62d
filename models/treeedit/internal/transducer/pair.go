package transducer

import (
	"github.com/collyheal/collyheal/models/treeedit/internal/lis"
)

// A Pair holds all the ways in which one forest can become another. They do not depend
// on the parameters, so training finds them once and weighs them many times.
//
// With u and v the rightmost roots of S and T, [u] the subtree at u, and S−u the forest
// with u's children in its place:
//
//	P(S,T) = stop · A(S,T)
//	A(S,T) = B(S,T) + (1−stop) · ins(v) · q(v) · A(S, T−v)
//	B(S,T) = (1−del(u)) · sub(u,v) · P(S−[u], T−[v]) · P(kids(u), kids(v)) + del(u) · B(S−u, T)
//	B(∅,∅) = 1
//
// A is the chance that the output is T while the last gap is still open, B that it is T
// when that gap opens, and q(v) that v adopts just its children. A term that needs a root
// of an empty forest is 0.
type Pair struct {
	// Weight is how much the pair counts in [Fit]. It starts as 1.
	Weight float64

	labels []string
	// cells has every cell after those that it needs, and the whole forests last.
	// It is empty if there is no way from the one to the other.
	cells []cell
}

// A cell stands for A and B of two subforests.
type cell struct {
	u, v              int32 // labels of the rightmost roots
	rest, kids        int32 // the cells for u becoming v
	deleted, inserted int32 // the cells without u, and without v
	adopted           int32 // the number of v's children
	adoptedAll        bool  // whether they were all that it could adopt
}

// none stands for a cell whose probability is 0 under all parameters.
const none = -1

// NewPair prepares the dynamic program for source becoming target.
//
// It visits only Zhang and Shasha's special subforests, which are at most size times depth
// for each forest, but pairs each with each. The alignment strings of the paper's section 4.1.1
// make that all but linear for similar forests: subforests are paired only if they hold the
// same strings (see [Tree]; of those that cross, a largest set that does not is used).
// That leaves out improbable ways, so the result is a lower bound.
func NewPair(source, target Forest) *Pair {
	b := builder{pair: &Pair{Weight: 1}, labels: map[string]int32{}, memo: map[[2]span]int32{}}
	b.source, b.target = b.flatten(nil, source), b.flatten(nil, target)
	b.sourcePins, b.targetPins = pin(b.source, b.target)
	if b.cell(span{0, int32(len(b.source))}, span{0, int32(len(b.target))}) == none {
		b.pair.cells = nil
	}
	return b.pair
}

// A node is one of a forest in postorder, where each special subforest is a span.
type node struct {
	label, kids int32
	first       int32 // where its subtree starts
	key         string
}

type span struct{ from, to int32 }

func (s span) size() int32 { return s.to - s.from }

type builder struct {
	pair                   *Pair
	labels                 map[string]int32
	source, target         []node
	sourcePins, targetPins []int32
	memo                   map[[2]span]int32
}

func (b *builder) flatten(nodes []node, forest Forest) []node {
	for _, tree := range forest {
		label, known := b.labels[tree.Label]
		if !known {
			label = int32(len(b.labels))
			b.labels[tree.Label] = label
			b.pair.labels = append(b.pair.labels, tree.Label)
		}
		first := int32(len(nodes))
		nodes = append(b.flatten(nodes, tree.Kids), node{label, int32(len(tree.Kids)), first, tree.Key})
	}
	return nodes
}

// pin counts, for each position in each forest, the alignment strings before it.
// They come in the same order in both, so two counts name a span's set of them.
func pin(source, target []node) (sourcePins, targetPins []int32) {
	inSource, inTarget := uniqueKeys(source), uniqueKeys(target)
	var from, to []int
	for i, n := range source {
		if j, shared := inTarget[n.key]; shared && j != none && inSource[n.key] != none {
			from, to = append(from, i), append(to, j)
		}
	}
	sourcePins, targetPins = make([]int32, len(source)+1), make([]int32, len(target)+1)
	for k, inOrder := range lis.Members(to) {
		if inOrder {
			sourcePins[from[k]+1], targetPins[to[k]+1] = 1, 1
		}
	}
	for _, pins := range [][]int32{sourcePins, targetPins} {
		for i := 1; i < len(pins); i++ {
			pins[i] += pins[i-1]
		}
	}
	return sourcePins, targetPins
}

// uniqueKeys gives the position of each key, and none for one that repeats.
func uniqueKeys(nodes []node) map[string]int {
	at := map[string]int{}
	for i, n := range nodes {
		if _, repeats := at[n.key]; repeats {
			at[n.key] = none
		} else if n.key != "" {
			at[n.key] = i
		}
	}
	return at
}

// similar reports whether two subforests hold the same alignment strings.
func (b *builder) similar(s, t span) bool {
	sPins := span{b.sourcePins[s.from], b.sourcePins[s.to]}
	tPins := span{b.targetPins[t.from], b.targetPins[t.to]}
	return sPins == tPins || sPins.size()+tPins.size() == 0
}

// cell returns the cell for two subforests, having added all that it needs.
func (b *builder) cell(s, t span) int32 {
	if !b.similar(s, t) {
		return none
	}
	if s.size() == 0 {
		s = span{}
	}
	if t.size() == 0 {
		t = span{}
	}
	at, known := b.memo[[2]span{s, t}]
	if !known {
		at = none
		c := b.expand(s, t)
		reachable := c.rest != none || c.deleted != none || c.inserted != none
		if reachable || s.size()+t.size() == 0 {
			at = int32(len(b.pair.cells))
			b.pair.cells = append(b.pair.cells, c)
		}
		b.memo[[2]span{s, t}] = at
	}
	return at
}

func (b *builder) expand(s, t span) cell {
	c := cell{u: none, v: none, rest: none, kids: none, deleted: none, inserted: none}
	var u, v node
	if s.size() > 0 {
		u = b.source[s.to-1]
		c.u = u.label
		c.deleted = b.cell(span{s.from, s.to - 1}, t)
	}
	if t.size() > 0 {
		v = b.target[t.to-1]
		c.v = v.label
		c.inserted = b.cell(s, span{t.from, t.to - 1})
		c.adopted, c.adoptedAll = v.kids, v.first == t.from
	}
	sRest, tRest := span{s.from, u.first}, span{t.from, v.first}
	if c.u != none && c.v != none && b.similar(sRest, tRest) {
		c.kids = b.cell(span{u.first, s.to - 1}, span{v.first, t.to - 1})
		if c.kids != none {
			c.rest = b.cell(sRest, tRest)
		}
	}
	return c
}
