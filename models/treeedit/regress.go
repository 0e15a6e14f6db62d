package treeedit

import (
	"math"
	"slices"

	"github.com/collyheal/collyheal/models/treeedit/internal/transducer"
)

// A regression fits the rates to the evidence: a mixture of logistic regressions, by hard
// expectation maximisation. Each round gives every pair the severity that explains it best,
// and then improves each weight in turn by a Newton step. A round is linear in the evidence.
//
// Every weight is drawn towards the one that training started from. What one page says of a trait
// is one opinion however often it is repeated, so the pull is measured in pairs, not in trials.
type regression struct {
	*evidence
	tags          *transducer.Params
	start, fitted rates
	severity      []int // of each pair
}

const (
	sweeps = 4
	// The pull on a weight is that of so many pairs' trials at even odds, and of so many single trials.
	pullInPairs  = 1.0
	pullInTrials = 2.0
	// imaginedPairs is the weight of the starting shares of the severities.
	imaginedPairs = 4
	longestStep   = 1.0
)

// odds returns the odds of each trial of an event, before severity is counted.
func (g *regression) odds(e event) []float64 {
	weights := make([]float64, len(g.traits))
	for id := range g.traits {
		if w := g.fitted.weights[g.traits[id].trait]; w != nil {
			weights[id] = w[e]
		}
	}
	odds := make([]float64, len(g.trials[e]))
	for i, t := range g.trials[e] {
		sum := tagLogit(g.tags, e, g.rows[t.row].label)
		for _, id := range g.rows[t.row].traits {
			sum += weights[id]
		}
		odds[i] = float64(oddsOf(sum))
	}
	return odds
}

// assign chooses each pair's severity, and sets the shares by them.
func (g *regression) assign() {
	fits := make([][severities]float64, len(g.pairs))
	for e := range events {
		odds := g.odds(e)
		for severity, base := range g.fitted.bases[e] {
			factor := math.Exp(base)
			for i, t := range g.trials[e] {
				if r := &g.rows[t.row]; !r.hash {
					fits[r.pair][severity] += float64(t.weight) * (float64(t.share)*base - math.Log1p(odds[i]*factor))
				}
			}
		}
	}
	g.severity = g.severity[:0]
	var shares [severities]float64
	total := float64(imaginedPairs)
	for p, fit := range fits {
		best := slices.Index(fit[:], slices.Max(fit[:]))
		g.severity = append(g.severity, best)
		shares[best] += g.pairs[p].weight
		total += g.pairs[p].weight
	}
	for severity, share := range shares {
		g.fitted.shares[severity] = (share + imaginedPairs*g.start.shares[severity]) / total
	}
}

// A column is one weight with the trials that it bears on.
type column struct {
	weight *float64
	start  float64
	trials []int32
	pull   float64
}

// improve refits the bases and weights of one event.
func (g *regression) improve(e event) {
	trials := g.trials[e]
	odds := g.odds(e)
	weights := make([]float64, len(trials))
	for i, t := range trials {
		pair := g.rows[t.row].pair
		odds[i] *= math.Exp(g.fitted.bases[e][g.severity[pair]])
		weights[i] = float64(t.weight) * g.pairs[pair].weight
	}
	columns := g.columns(e, weights)
	for range sweeps {
		for _, c := range columns {
			slope, curvature := c.pull*(c.start-*c.weight), c.pull
			for _, i := range c.trials {
				p := odds[i] / (1 + odds[i])
				slope += weights[i] * (float64(trials[i].share) - p)
				curvature += weights[i] * p * (1 - p)
			}
			step := min(max(slope/curvature, -longestStep), longestStep)
			*c.weight += step
			factor := math.Exp(step)
			for _, i := range c.trials {
				odds[i] *= factor
			}
		}
	}
}

// columns returns the bases, and then the weights of the traits that may be learnt.
func (g *regression) columns(e event, weights []float64) []column {
	bySeverity, byTrait := make([][]int32, severities), make([][]int32, len(g.traits))
	for i, t := range g.trials[e] {
		r := &g.rows[t.row]
		bySeverity[g.severity[r.pair]] = append(bySeverity[g.severity[r.pair]], int32(i))
		for _, id := range r.traits {
			byTrait[id] = append(byTrait[id], int32(i))
		}
	}
	var columns []column
	for severity, trials := range bySeverity {
		columns = append(columns, column{&g.fitted.bases[e][severity], g.start.bases[e][severity], trials, g.pull(e, trials, weights)})
	}
	for id, trials := range byTrait {
		if len(trials) == 0 || !g.mayLearn(g.traits[id]) {
			continue
		}
		t := g.traits[id].trait
		start := 0.0
		if g.fitted.weights[t] == nil {
			g.fitted.set(t, e, 0)
		}
		if w := g.start.weights[t]; w != nil {
			start = w[e]
		}
		columns = append(columns, column{&g.fitted.weights[t][e], start, trials, g.pull(e, trials, weights)})
	}
	return columns
}

// pull grows with the weight of a column's trials in the average pair that has any.
func (g *regression) pull(e event, trials []int32, weights []float64) float64 {
	var total, pairs float64
	last := int32(-1)
	for _, i := range trials {
		total += weights[i]
		if pair := g.rows[g.trials[e][i].row].pair; pair != last {
			pairs += g.pairs[pair].weight
			last = pair
		}
	}
	if pairs == 0 {
		return pullInTrials
	}
	return pullInTrials + pullInPairs*total/pairs
}
