package enumerate

import (
	"math/bits"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
)

// A view is one case as bit sets. Bit i is the node Scope.Node+i.
type view struct {
	Case
	elements, targets, allowed bitset
	at, next                   bitset             // scratch
	openings                   map[opening]bitset // what lies below each
}

// An opening is a top step with one constraint, such as //div/. Most paths share theirs with many others.
type opening struct {
	only   *constraint
	direct bool
}

type bitset []uint64

func newView(c Case) *view {
	v := &view{Case: c, openings: map[opening]bitset{}}
	v.elements = v.matching(expr.Step{})
	v.targets = v.set(c.Targets)
	v.allowed = v.set(slices.Concat(c.Targets, c.Harmless))
	v.at, v.next = v.set(nil), v.set(nil)
	return v
}

func (v *view) set(nodes []dom.Node) bitset {
	b := make(bitset, (v.Scope.End-v.Scope.Node+63)/64)
	for _, n := range nodes {
		if v.Scope.Holds(n) {
			b.add(n - v.Scope.Node)
		}
	}
	return b
}

func (v *view) matching(s expr.Step) bitset {
	return v.set(v.Page.Select(expr.Path{Steps: []expr.Step{s}}, v.Scope))
}

func (b bitset) add(i dom.Node)      { b[i>>6] |= 1 << (i & 63) }
func (b bitset) has(i dom.Node) bool { return b[i>>6]&(1<<(i&63)) != 0 }

// evaluate returns how many nodes the path selects that it should not, and whether it has full recall.
func (s *search) evaluate(st *state) (wrong int, recall bool) {
	for i, v := range s.views {
		v.run(st, i)
		hits, misses := 0, 0
		for w, word := range v.at {
			hits += bits.OnesCount64(word & v.targets[w])
			misses += bits.OnesCount64(v.targets[w] &^ word)
			wrong += bits.OnesCount64(word &^ v.allowed[w])
		}
		if misses > 0 && (s.List || hits == 0) {
			return 0, false
		}
	}
	return wrong, true
}

// run leaves what the path selects in v.at.
func (v *view) run(st *state, index int) {
	steps := st.steps
	if top := steps[len(steps)-1]; len(steps) > 1 && len(top.constraints) == 1 && !st.rooted {
		v.open(opening{top.constraints[0], top.direct}, index)
		steps = steps[:len(steps)-1]
	} else {
		clear(v.at)
		v.at.add(0)
		v.descend(st.rooted)
	}
	for i, step := range slices.Backward(steps) {
		if len(step.constraints) == 0 {
			v.at.keep(v.elements)
		}
		for _, c := range step.constraints {
			v.at.keep(c.sets[index])
		}
		if i > 0 {
			v.descend(step.direct)
		}
	}
}

// open leaves in v.at the nodes among which the step after an opening looks.
func (v *view) open(o opening, index int) {
	if below, known := v.openings[o]; known {
		copy(v.at, below)
		return
	}
	copy(v.at, o.only.sets[index])
	v.descend(o.direct)
	v.openings[o] = slices.Clone(v.at)
}

func (b bitset) keep(other bitset) {
	for w := range b {
		b[w] &= other[w]
	}
}

// descend replaces v.at by its children or its descendants.
func (v *view) descend(direct bool) {
	if !direct {
		v.toDescendants()
		return
	}
	clear(v.next)
	base := v.Scope.Node
	for w, word := range v.at {
		for ; word != 0; word &= word - 1 {
			for c := range v.Page.Children(base + dom.Node(w<<6+bits.TrailingZeros64(word))) {
				if c < v.Scope.End {
					v.next.add(c - base)
				}
			}
		}
	}
	v.at, v.next = v.next, v.at
}

// toDescendants looks only at the outermost nodes, whose subtrees hold the others.
// It may leave nodes past the scope, which are in no set that a step keeps.
func (v *view) toDescendants() {
	base, end := v.Scope.Node, dom.Node(0) // end is that of the latest subtree
	for w, word := range v.at {
		first := dom.Node(w << 6)
		below := lowBits(end - first)
		for word &^= below; word != 0; word &^= lowBits(end - first) {
			n := first + dom.Node(bits.TrailingZeros64(word))
			end = v.Page.End(base+n) - base
			below |= lowBits(end-first) &^ lowBits(n+1-first)
		}
		v.at[w] = below
	}
}

// lowBits returns a word with the bits below n, which may be any number.
func lowBits(n dom.Node) uint64 { return 1<<max(n, 0) - 1 }
