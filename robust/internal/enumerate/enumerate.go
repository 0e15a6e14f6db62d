// Package enumerate finds minimal wrappers: paths that select the targets and
// nothing else, and no longer do once any one of their constraints is taken away.
//
// It is Algorithm 1 of Dalvi, Bohannon and Sha (SIGMOD 2009). Start from //*, and
// specialise one constraint at a time; drop a path that has lost a target, and
// finish one that selects only targets. Constraints come from the first target and
// its ancestors, since a path with full recall must match those.
//
// Invariant: a queued path has full recall, is not yet precise, and was built from
// its last step upwards, each step's constraints in a fixed order. A new step comes
// with its first constraint, and is kept even if it selects the same nodes as before:
// the paper's Lemma 5.1 would drop //div/a beside //a, and with it //nav/div/a.
//
// The search is best first. Trying a path costs a few passes over a bit set of the
// page; within [Limits.Size] and an ample budget, every minimal wrapper is found.
package enumerate

import (
	"cmp"
	"container/heap"
	"context"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
)

// A Case is what a wrapper must select in one scope. All node lists are in document order.
type Case struct {
	Page  *expr.Index
	Scope expr.Scope
	// Targets is empty where the wrapper must select nothing.
	Targets []dom.Node
	// Harmless nodes may be selected too.
	Harmless []dom.Node
}

// A Goal is what a wrapper must select in every case.
type Goal struct {
	Cases []Case
	// Seed is a target of the first case.
	Seed dom.Node
	// List asks for all of a case's targets; otherwise any of them will do.
	List bool
	// Pointed says that the targets were pointed at, and not only found by their texts.
	Pointed bool
	// Struck says that some items were struck out of the list. No position or number may leave them out.
	Struck bool
	// Taboo reports whether a text comes from the labelled values, and so must not be relied on.
	Taboo func(text string) bool
	// Firm asks for wrappers that hold on to something. That //span selects only the value is an accident of the examples.
	Firm bool
	// Prefix is the text that stands before the value within the seed, if any.
	Prefix string
}

// ChooseSeed takes the first target as the seed, and moves its case to the front. It reports false if there is none.
func (g *Goal) ChooseSeed() bool {
	first := slices.IndexFunc(g.Cases, func(c Case) bool { return len(c.Targets) > 0 })
	if first < 0 {
		return false
	}
	g.Cases[0], g.Cases[first] = g.Cases[first], g.Cases[0]
	g.Seed = g.Cases[0].Targets[0]
	return true
}

// Limits bound a search.
type Limits struct {
	Size     int // constraints in one wrapper
	Tries    int // paths evaluated
	Wrappers int
}

// Minimal returns the goal's minimal wrappers, cheapest first, and whether the
// limits left none of that size unseen. If it finds none, it tries a longer one.
func Minimal(ctx context.Context, goal Goal, limits Limits) (paths []expr.Path, complete bool) {
	s := newSearch(goal)
	if goal.Seed == goal.Cases[0].Scope.Node {
		if self := (expr.Path{Relative: true}); goal.isMetBy(self) {
			return []expr.Path{self}, true
		}
		return nil, true
	}
	start := &state{steps: []step{{}}}
	start.wrong, _ = s.evaluate(start)
	if !s.precise(start) {
		start.wrong = max(start.wrong, 1) // //* has no recall of a text node, but is where its search starts too
	}
	s.queue = queue{start}
	for len(s.queue) > 0 && s.tries < limits.Tries && len(s.found) < limits.Wrappers && ctx.Err() == nil {
		next := s.queue.next()
		if next.wrong == 0 {
			s.finish(next)
		} else if next.size < limits.Size {
			s.expand(next)
		}
	}
	complete = len(s.queue) == 0
	for len(s.queue) > 0 && len(s.found) < limits.Wrappers {
		next := s.queue.next()
		if next.wrong == 0 {
			s.finish(next)
		}
	}
	if len(s.found) == 0 && ctx.Err() == nil {
		s.lastResort()
	}
	return append(s.found, s.firsts...), complete
}

// isMetBy reports whether p is a wrapper for the goal, by plain evaluation.
func (g Goal) isMetBy(p expr.Path) bool {
	for _, c := range g.Cases {
		hits := 0
		for _, n := range c.Page.Select(p, c.Scope) {
			if has(c.Targets, n) {
				hits++
			} else if !has(c.Harmless, n) {
				return false
			}
		}
		if hits < len(c.Targets) && (g.List || hits == 0) {
			return false
		}
	}
	return true
}

func has(sorted []dom.Node, n dom.Node) bool {
	_, found := slices.BinarySearch(sorted, n)
	return found
}

// A step is a path's step, bound to a level of the seed's ancestry (0 is the seed).
type step struct {
	level       int
	direct      bool // the step below it is its child, not any descendant
	constraints []*constraint
}

// A state is a path from its last step upwards.
type state struct {
	steps    []step
	rooted   bool    // the top step is a child of the scope
	size     int     // the number of its constraints
	priority float64 // their costs, and any penalties
	wrong    int     // nodes selected that should not be
	serial   int
}

type search struct {
	Goal
	levels [][]*constraint
	views  []*view
	queue  queue
	tries  int
	found  []expr.Path
	firsts []expr.Path // wrappers of the form (//t)[1]
	seen   map[string]bool
}

func newSearch(goal Goal) *search {
	s := &search{Goal: goal, seen: map[string]bool{}}
	for _, c := range goal.Cases {
		s.views = append(s.views, newView(c))
	}
	s.levels = s.constraints()
	return s
}

// idlePenalty holds back a path whose latest constraint ruled nothing out: it can
// still turn into a minimal wrapper, but seldom does.
const idlePenalty = 1.5

// expand considers every path that has one more constraint: in the top step, as its root, or in a new step above.
func (s *search) expand(from *state) {
	top := from.steps[len(from.steps)-1]
	for _, c := range s.levels[top.level] {
		if top.admits(c) {
			next := from.with(c.cost)
			next.steps[len(next.steps)-1].constraints = append(slices.Clip(top.constraints), c)
			s.consider(next, from)
		}
	}
	if top.level == len(s.levels)-1 && s.relative() {
		next := from.with(rootCost)
		next.rooted = true
		s.consider(next, from)
	}
	for level := top.level + 1; level < len(s.levels); level++ {
		for _, c := range s.levels[level] {
			for _, direct := range []bool{false, true} {
				if direct && level > top.level+1 {
					continue
				}
				next := from.with(c.cost + distanceCost*float64(level-top.level))
				next.steps = append(next.steps, step{level, direct, []*constraint{c}})
				s.consider(next, from)
			}
		}
	}
}

func (st *state) with(cost float64) *state {
	steps := append(make([]step, 0, len(st.steps)+1), st.steps...)
	return &state{steps: steps, size: st.size + 1, priority: st.priority + cost}
}

// admits keeps a step's constraints in order, and to one head.
func (st step) admits(c *constraint) bool {
	if len(st.constraints) == 0 {
		return true
	}
	return !c.head && c.order > st.constraints[len(st.constraints)-1].order
}

// consider queues a path that still has full recall.
func (s *search) consider(st, from *state) {
	s.tries++
	var recall bool
	st.wrong, recall = s.evaluate(st)
	if !recall || st.rooted && st.wrong > 0 {
		return
	}
	if st.wrong == 0 && !s.holds(st) {
		st.wrong = 1
	} else if st.wrong == from.wrong {
		st.priority += idlePenalty
	}
	if st.wrong > 0 && len(st.steps) == 1 {
		s.tryFirst(st)
	}
	st.serial = s.tries
	heap.Push(&s.queue, st)
}

// maxFirsts bounds the wrappers of the form (//t)[1], which are for values that a page repeats.
const maxFirsts = 3

func (s *search) tryFirst(st *state) {
	isPageValue := !s.List && !s.relative()
	if !isPageValue || st.size > 1 || len(s.firsts) == maxFirsts {
		return
	}
	if p := s.path(st); !p.Positional() && !p.Anchored() && s.holds(st) {
		p.First = true
		if s.isMetBy(p) {
			s.firsts = append(s.firsts, p)
		}
	}
}

// finish keeps a precise path if it is minimal.
func (s *search) finish(st *state) {
	for simpler := range st.simplifications() {
		if s.precise(simpler) {
			return
		}
	}
	if p := s.path(st); !s.seen[p.String()] {
		s.seen[p.String()] = true
		s.found = append(s.found, p)
	}
}

func (s *search) precise(st *state) bool {
	wrong, recall := s.evaluate(st)
	return recall && wrong == 0 && s.holds(st)
}

// holds reports whether a path is firm enough for the goal: it has a name, a label or a tag with a meaning, or positions in two steps.
func (s *search) holds(st *state) bool {
	if !s.Firm {
		return true
	}
	p := s.path(st)
	return p.Firm() || len(p.Steps) > 1 && p.Positional()
}

func (s *search) relative() bool { return s.Cases[0].Scope.Node != dom.Root }

func (s *search) path(st *state) expr.Path {
	p := expr.Path{Relative: s.relative()}
	child := st.rooted
	for _, st := range slices.Backward(st.steps) {
		var out expr.Step
		for _, c := range st.constraints {
			if c.head {
				out.Name, out.Position, out.After = c.step.Name, c.step.Position, c.step.After
			}
			out.Tests = append(out.Tests, c.step.Tests...)
		}
		if child {
			out.Axis = expr.Child
		}
		p.Steps = append(p.Steps, out)
		child = st.direct
	}
	return p
}

// A queue is a heap of paths: the cheapest first, and of those the oldest.
type queue []*state

func (q *queue) next() *state { return heap.Pop(q).(*state) }

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q queue) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(q[i].priority, q[j].priority), q[i].serial-q[j].serial) < 0
}

func (q *queue) Push(x any) { *q = append(*q, x.(*state)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
