package transducer

import (
	"math"
	"slices"
)

// An evaluator weighs the cells of one pair after another, in time linear in their number.
// It sums in logarithms, since the probability of a real page is far below the least float64.
type evaluator struct {
	layout
	logs []float64

	local []int     // the layout's number for each of the pair's labels
	a, b  []float64 // log A and log B of each cell
}

// terms returns the logarithms of the three terms of a cell's recurrences.
func (e *evaluator) terms(c *cell) (sub, del, ins float64) {
	sub, del, ins = never, never, never
	if c.rest != none {
		u, v := e.local[c.u], e.local[c.v]
		sub = e.logs[e.keep(u)] + e.logs[e.sub(u, v)] + 2*e.logs[atStop] + e.a[c.rest] + e.a[c.kids]
	}
	if c.deleted != none {
		del = e.logs[e.del(e.local[c.u])] + e.b[c.deleted]
	}
	if c.inserted != none {
		ins = e.logs[atGoOn] + e.logs[e.ins(e.local[c.v])] + e.a[c.inserted]
		if c.adopted > 0 {
			ins += float64(c.adopted) * e.logs[atAdopt]
		}
		if !c.adoptedAll {
			ins += e.logs[atLeave]
		}
	}
	return sub, del, ins
}

// forward returns the logarithm of the probability that the pair's source becomes its target.
func (e *evaluator) forward(pair *Pair) float64 {
	if len(pair.cells) == 0 {
		return never
	}
	e.local, e.a, e.b = e.local[:0], e.a[:0], e.b[:0]
	for _, label := range pair.labels {
		at, _ := slices.BinarySearch(e.labels, label)
		e.local = append(e.local, at)
	}
	for i := range pair.cells {
		c := &pair.cells[i]
		sub, del, ins := e.terms(c)
		b := logAdd(sub, del)
		if c.u == none && c.v == none {
			b = 0
		}
		e.a, e.b = append(e.a, logAdd(b, ins)), append(e.b, b)
	}
	return e.logs[atStop] + e.a[len(e.a)-1]
}

// backward adds to counts how often each parameter is expected to be used on the way from
// the pair's source to its target. It follows a forward pass that found a way.
func (e *evaluator) backward(pair *Pair, counts []float64) {
	viaA, viaB := make([]float64, len(pair.cells)), make([]float64, len(pair.cells))
	viaA[len(viaA)-1] = pair.Weight
	counts[atStop] += pair.Weight
	for i := range slices.Backward(pair.cells) {
		c := &pair.cells[i]
		sub, del, ins := e.terms(c)
		viaB[i] += share(viaA[i], e.b[i], e.a[i])
		if n := share(viaA[i], ins, e.a[i]); n > 0 {
			viaA[c.inserted] += n
			counts[atGoOn] += n
			counts[e.ins(e.local[c.v])] += n
			counts[atAdopt] += n * float64(c.adopted)
			if !c.adoptedAll {
				counts[atLeave] += n
			}
		}
		if n := share(viaB[i], del, e.b[i]); n > 0 {
			viaB[c.deleted] += n
			counts[e.del(e.local[c.u])] += n
		}
		if n := share(viaB[i], sub, e.b[i]); n > 0 {
			viaA[c.rest] += n
			viaA[c.kids] += n
			counts[atStop] += 2 * n
			counts[e.keep(e.local[c.u])] += n
			counts[e.sub(e.local[c.u], e.local[c.v])] += n
		}
	}
}

// share returns the part of flow that passes through one term of a sum, both in logarithms.
func share(flow, term, sum float64) float64 {
	switch {
	case flow == 0 || term == never:
		return 0
	case term == sum:
		return flow
	}
	return flow * math.Exp(term-sum)
}
