package enumerate

import (
	"iter"
	"slices"
)

// simplifications yields the paths that are one constraint short of st. A step that
// loses its only constraint goes with it, unless it is the last.
func (st *state) simplifications() iter.Seq[*state] {
	return func(yield func(*state) bool) {
		if st.rooted && !yield(&state{steps: st.steps}) {
			return
		}
		for i, at := range st.steps {
			for j, c := range at.constraints {
				rest := slices.Delete(slices.Clone(at.constraints), j, j+1)
				if c.weaker != nil {
					rest = slices.Insert(rest, j, c.weaker)
				}
				if !yield(st.replace(i, rest)) {
					return
				}
			}
		}
	}
}

// replace returns the path with other constraints in one of its steps.
func (st *state) replace(i int, constraints []*constraint) *state {
	next := &state{steps: slices.Clone(st.steps), rooted: st.rooted}
	next.steps[i].constraints = constraints
	if len(constraints) > 0 || i == 0 {
		return next
	}
	if i == len(st.steps)-1 {
		next.rooted = false
	} else {
		next.steps[i+1].direct = false
	}
	next.steps = slices.Delete(next.steps, i, i+1)
	return next
}

// lastResort works from the other end, for targets that no short path selects: it takes
// every constraint that keeps recall, and then drops the dearest while the path stays precise.
func (s *search) lastResort() {
	st := &state{}
	for level, constraints := range s.levels {
		s.saturate(st, level, constraints)
	}
	if !s.precise(st) {
		st.rooted = s.relative()
		if !s.precise(st) {
			return
		}
	}
	for {
		best := st
		for simpler := range st.simplifications() {
			if simpler.total() < best.total() && s.precise(simpler) {
				best = simpler
			}
		}
		if best == st {
			break
		}
		st = best
	}
	s.finish(st)
}

// saturate puts a step for level on top of st: the head that rules out most, and each test that rules out more.
func (s *search) saturate(st *state, level int, constraints []*constraint) {
	below := slices.Clip(st.steps)
	adjacent := level > 0 && below[len(below)-1].level == level-1
	best, fewest := step{level: level}, -1
	try := func(top step) {
		wrong, recall := s.evaluate(&state{steps: append(below, top)})
		if recall && (fewest < 0 || wrong < fewest) {
			best, fewest = top, wrong
		}
	}
	for _, c := range constraints {
		if c.head && adjacent {
			try(step{level, true, []*constraint{c}})
		}
	}
	for _, c := range constraints {
		if c.head {
			try(step{level, false, []*constraint{c}})
		} else {
			try(step{level, best.direct, append(slices.Clip(best.constraints), c)})
		}
	}
	if fewest >= 0 || level == 0 {
		st.steps = append(st.steps, best)
	}
}

func (st *state) total() (cost float64) {
	if st.rooted {
		cost = rootCost
	}
	for _, at := range st.steps {
		for _, c := range at.constraints {
			cost += c.cost
		}
	}
	return cost
}
