package transducer

import (
	"iter"
	"maps"
	"math"
	"slices"
)

// A layout places every parameter in one vector, as groups that each sum to 1:
// stop or go on, adopt or leave, the inserted label, and for each label, delete
// or keep and then its new label.
type layout struct {
	labels []string // sorted
}

const (
	atStop = iota
	atGoOn
	atAdopt
	atLeave
	atIns
)

func newLayout(p *Params, pairs ...*Pair) layout {
	labels := slices.AppendSeq(slices.Collect(maps.Keys(p.Del)), maps.Keys(p.Ins))
	for label, row := range p.Sub {
		labels = slices.AppendSeq(append(labels, label), maps.Keys(row))
	}
	for _, pair := range pairs {
		labels = append(labels, pair.labels...)
	}
	slices.Sort(labels)
	return layout{slices.Compact(labels)}
}

func (l layout) size() int        { return l.del(len(l.labels)) }
func (l layout) ins(v int) int    { return atIns + v }
func (l layout) del(u int) int    { return atIns + len(l.labels) + u*(2+len(l.labels)) }
func (l layout) keep(u int) int   { return l.del(u) + 1 }
func (l layout) sub(u, v int) int { return l.del(u) + 2 + v }

// groups yields where each group starts and ends.
func (l layout) groups() iter.Seq2[int, int] {
	bounds := []int{atStop, atAdopt, atIns}
	for u := range l.labels {
		bounds = append(bounds, l.del(u), l.sub(u, 0))
	}
	bounds = append(bounds, l.size())
	return func(yield func(from, to int) bool) {
		for i, to := range bounds[1:] {
			if !yield(bounds[i], to) {
				return
			}
		}
	}
}

// logs returns the logarithms of p's probabilities.
func (l layout) logs(p *Params) []float64 {
	theta := make([]float64, l.size())
	theta[atStop], theta[atGoOn] = p.Stop, 1-p.Stop
	theta[atAdopt], theta[atLeave] = p.Adopt, 1-p.Adopt
	for u, label := range l.labels {
		theta[l.ins(u)] = p.Ins[label]
		theta[l.del(u)], theta[l.keep(u)] = p.Del[label], 1-p.Del[label]
		for v, to := range l.labels {
			theta[l.sub(u, v)] = p.Sub[label][to]
		}
		if len(p.Sub[label]) == 0 {
			theta[l.sub(u, u)] = 1
		}
	}
	for i := range theta {
		theta[i] = math.Log(theta[i])
	}
	return l.softmax(theta)
}

// softmax turns any numbers into the logarithms of probabilities, in place.
func (l layout) softmax(alpha []float64) []float64 {
	for from, to := range l.groups() {
		sum := never
		for _, a := range alpha[from:to] {
			sum = logAdd(sum, a)
		}
		for i := from; i < to && sum != never; i++ {
			alpha[i] -= sum
		}
	}
	return alpha
}

func (l layout) params(logs []float64) *Params {
	p := &Params{
		Stop: math.Exp(logs[atStop]), Adopt: math.Exp(logs[atAdopt]),
		Del: map[string]float64{}, Ins: map[string]float64{}, Sub: map[string]map[string]float64{},
	}
	set := func(chances map[string]float64, label string, at int) {
		if logs[at] != never {
			chances[label] = math.Exp(logs[at])
		}
	}
	for u, label := range l.labels {
		set(p.Del, label, l.del(u))
		set(p.Ins, label, l.ins(u))
		p.Sub[label] = map[string]float64{}
		for v, to := range l.labels {
			set(p.Sub[label], to, l.sub(u, v))
		}
	}
	return p
}

// never is the logarithm of 0.
var never = math.Inf(-1)

func logAdd(a, b float64) float64 {
	if a < b {
		a, b = b, a
	}
	if b == never {
		return a
	}
	return a + math.Log1p(math.Exp(b-a))
}
