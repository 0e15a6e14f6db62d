package transducer

import (
	"context"
	"fmt"
	"math"
	"slices"
)

// FitOptions are the settings of [Fit].
type FitOptions struct {
	// Steps is the most steps to take. Fit ends sooner when it has converged.
	Steps int
	// Inertia is the number of imagined observations, for each group of parameters, that agree
	// with the start. It keeps rare labels near the start; 0 gives maximum likelihood.
	Inertia float64
	// Progress, if set, is called after each step, with the log-likelihood that it reached.
	Progress func(step int, logLikelihood float64)
}

const (
	// Armijo's rule accepts a step that gains this share of what the gradient promised.
	sufficientGain = 1e-4
	shortestStep   = 1e-6
	// Fit has converged when a step gains less than this share of the log-likelihood.
	convergedGain = 1e-6
	// longestStride bounds what one step adds to a softmax parameter, which keeps it finite.
	longestStride = 5
)

// Fit climbs from start to parameters under which the pairs are likelier, by gradient ascent on
// softmax parameters with Armijo steps (the paper's section 4.2). A probability that starts at
// 0 stays there, and a pair that is impossible under start is an error.
//
// One backward pass gives the whole gradient. The counts of rare and common tags differ a
// millionfold, and so would the step that suits them, so each component is scaled by
// its own expected count: see [ascent.direction].
func Fit(ctx context.Context, start *Params, pairs []*Pair, opts FitOptions) (*Params, error) {
	c := newAscent(start, pairs, opts.Inertia)
	here, err := c.visit(ctx, c.logs(start))
	if err != nil {
		return nil, err
	}
	for step := 1; step <= opts.Steps; step++ {
		next, err := c.climb(ctx, here)
		if err != nil {
			return nil, err
		}
		gain := next.height - here.height
		here = next
		if opts.Progress != nil {
			opts.Progress(step, here.logLikelihood)
		}
		if gain <= convergedGain*math.Abs(here.height) {
			break
		}
	}
	return c.params(here.logs), nil
}

type ascent struct {
	layout
	pairs    []*Pair
	imagined []float64 // the counts that inertia adds
}

// A point is some parameters with what the pairs say of them.
type point struct {
	logs, counts  []float64
	logLikelihood float64
	height        float64 // the log-likelihood with the imagined observations
}

func newAscent(start *Params, pairs []*Pair, inertia float64) *ascent {
	c := &ascent{layout: newLayout(start, pairs...), pairs: pairs}
	for _, log := range c.logs(start) {
		c.imagined = append(c.imagined, inertia*math.Exp(log))
	}
	return c
}

func (c *ascent) visit(ctx context.Context, logs []float64) (point, error) {
	p := point{logs: logs, counts: slices.Clone(c.imagined)}
	e := evaluator{layout: c.layout, logs: logs}
	for i, pair := range c.pairs {
		if err := ctx.Err(); err != nil {
			return point{}, err
		}
		logProb := e.forward(pair)
		if logProb == never {
			return point{}, fmt.Errorf("pair %d is impossible under these parameters", i)
		}
		p.logLikelihood += pair.Weight * logProb
		e.backward(pair, p.counts)
	}
	p.height = p.logLikelihood
	for i, n := range c.imagined {
		if n > 0 {
			p.height += n * logs[i]
		}
	}
	return p, nil
}

// gradient returns the slope of the height along each softmax parameter: how often the pairs
// use it, less how often its probability says that they should, which is also returned.
func (c *ascent) gradient(p point) (gradient, predicted []float64) {
	gradient, predicted = make([]float64, c.size()), make([]float64, c.size())
	for from, to := range c.groups() {
		total := 0.0
		for _, n := range p.counts[from:to] {
			total += n
		}
		for i := from; i < to; i++ {
			predicted[i] = total * math.Exp(p.logs[i])
			gradient[i] = p.counts[i] - predicted[i]
		}
	}
	return gradient, predicted
}

// direction scales the gradient so that a step of 1 is that of expectation maximisation.
// No component changes its sign, so the slope along the direction is never negative.
func (c *ascent) direction(p point) (direction []float64, slope float64) {
	gradient, predicted := c.gradient(p)
	direction = make([]float64, len(gradient))
	for i, g := range gradient {
		if predicted[i] > 0 {
			direction[i] = min(max(math.Log1p(g/predicted[i]), -longestStride), longestStride)
			slope += g * direction[i]
		}
	}
	return direction, slope
}

// climb takes the longest step that Armijo's rule accepts, or stays if there is none.
func (c *ascent) climb(ctx context.Context, here point) (point, error) {
	direction, slope := c.direction(here)
	for length := 1.0; length >= shortestStep; length /= 2 {
		alpha := slices.Clone(here.logs)
		for i, d := range direction {
			alpha[i] += length * d
		}
		next, err := c.visit(ctx, c.softmax(alpha))
		if err != nil || next.height >= here.height+sufficientGain*length*slope {
			return next, err
		}
	}
	return here, nil
}
