package judge

import (
	"math"
	"math/bits"
	"slices"
)

// A ballot counts the wrappers' votes. Each weighs by how rarely it goes wrong, and near-copies share one vote.
type ballot struct {
	*Hearing
	weights     []float64
	choices     [][]*Candidate // of each wrapper
	total, cast float64
}

func (h *Hearing) countVotes() *ballot {
	b := &ballot{Hearing: h, weights: make([]float64, len(h.wrappers)), choices: make([][]*Candidate, len(h.wrappers))}
	for _, c := range h.Candidates {
		for _, sp := range c.spots {
			for _, i := range sp.wrappers {
				if !slices.Contains(b.choices[i], c) {
					b.choices[i] = append(b.choices[i], c)
				}
			}
		}
	}
	for i, w := range h.wrappers {
		twins := 0.0
		for _, other := range h.wrappers {
			twins += number(other == w || other.Copy == w.Copy && sharesHook(w, other))
		}
		b.weights[i] = max(0.1, 1-3*w.Wrong) / twins
		if w.XPath.Positional() {
			b.weights[i] /= 2
		}
		// Wrappers of other layouts are expected to fail.
		if h.owns(w) || len(b.choices[i]) > 0 {
			b.total += b.weights[i]
		}
		b.cast += b.weights[i] * number(len(b.choices[i]) > 0)
	}
	return b
}

func (h *Hearing) owns(w *Wrapper) bool {
	for i := range h.layout.Wrappers {
		if w == &h.layout.Wrappers[i] {
			return true
		}
	}
	return false
}

func (b *ballot) fill(c *Candidate) {
	e := &c.Evidence
	var sum float64
	var voting uint64
	alone := false
	for i, w := range b.wrappers {
		if !slices.Contains(b.choices[i], c) {
			continue
		}
		share := 1 / float64(len(b.choices[i]))
		sum, voting, alone = sum+share*b.weights[i], voting|1<<(w.Copy%64), alone || share == 1
		if !w.XPath.Positional() && (len(w.XPath.Hooks()) > 0 || w.XPath.Foreign()) {
			e[hookVotes] = max(e[hookVotes], float32(share))
		}
		if w == &b.layout.Wrappers[0] {
			e.set(primaryVote, share)
		}
		if share < 1 && !slices.ContainsFunc(b.choices[i], func(other *Candidate) bool { return other.Items[0].Node < c.Items[0].Node }) {
			e[firstRival] = 1
		}
	}
	e.set(votes, math.Sqrt(sum/b.total))
	e.set(votesAgainst, math.Sqrt(max(0, b.cast-sum)/b.total))
	e.set(copiesVoting, math.Log1p(float64(bits.OnesCount64(voting))))
	e.set(rivals, number(sum > 0 && !alone))
}
