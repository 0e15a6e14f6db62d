package mdl

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"
)

// A lottery decides in which futures a change happens.
//
// Each future has a severity, from a touch-up to a redesign, which scales every rate; so changes
// come together. The futures lie end to end on a line, each as long as it is severe, and a change
// of rate r falls once, anywhere, in each stretch of length 1/r. This is stratified sampling: a
// change happens in very nearly its expected number of futures, so a hundred of them tell
// wrappers apart as independent draws could not, and the cost is per hit, not per future.
type lottery struct {
	*rand.Rand
	ends []float64 // by future: where it ends on the line
}

func newLottery(futures int, random *rand.Rand) lottery {
	l := lottery{Rand: random, ends: make([]float64, futures)}
	// Severities are evenly spaced quantiles of an exponential distribution of mean 1. Their order
	// is random, so that the first few futures are a fair sample too.
	var end float64
	for i, rank := range random.Perm(futures) {
		end -= math.Log1p(-(float64(rank) + 0.5) / float64(futures))
		l.ends[i] = end
	}
	return l
}

// draw yields the futures in which a change happens, each at most once. While it is small, the
// rate is their share.
func (l lottery) draw(rate float64) iter.Seq[int] {
	return func(yield func(int) bool) {
		last := -1
		for stretch := 0.0; rate > 0; stretch++ {
			future, _ := slices.BinarySearch(l.ends, (stretch+l.Float64())/rate)
			if future == len(l.ends) || future != last && !yield(future) {
				return
			}
			last = future
		}
	}
}

func pick[T any](l lottery, choices []T) T { return choices[l.IntN(len(choices))] }
