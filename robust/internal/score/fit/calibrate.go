package main

import (
	"hash/fnv"
	"math"
	"slices"
	"sync"

	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/score"
)

// fitCalibrated fits the scorer to the samples, and then its confidence.
//
// The scorer learns from more absent fields and more changed pages than a crawl meets, so its
// probabilities are off for real ones. Two steps mend that: "none" gets the odds that it has after a
// real redesign, and then Platt scaling makes a lead a confidence. Both are fitted on the contests
// that the corpus's own pages lead to, each half of the sites under the weights of the other half.
// It returns those weights too, by the half that they have not seen.
func fitCalibrated(samples []sample) (w *score.Weights, unseen [2]*score.Weights) {
	signs := scorerSigns()
	var trials []trial
	var whole sync.WaitGroup
	whole.Go(func() { w = fit(samples, signs) })
	for half := range 2 {
		unseen[half] = fit(those(samples, func(c *testCase) bool { return c.half() != half }), signs)
		trials = appendTrials(trials, those(samples, func(c *testCase) bool { return c.half() == half }), unseen[half])
	}
	whole.Wait()
	shift := noneShift(trials)
	none := slices.IndexFunc(score.Features, func(f score.Feature) bool { return f.Name == "none" })
	calibration := platt(claims(trials, shift))
	for _, one := range []*score.Weights{w, unseen[0], unseen[1]} {
		for form := range score.Forms {
			one.Features[none][form] = float32(schema.Round(float64(one.Features[none][form]) + shift))
		}
		one.Calibration = calibration
		for pass := range score.Passes {
			one.Passes[pass] = passRate(samples, pass)
		}
	}
	return w, unseen
}

func scorerSigns() (signs []score.Sign) {
	for _, f := range score.Features {
		signs = append(signs, f.Sign)
	}
	return signs
}

// half splits the sites in two, for calibration. Each fold has sites in both halves.
func (c *testCase) half() int {
	h := fnv.New32a()
	h.Write([]byte(c.Site))
	return int(h.Sum32() >> 16 & 1)
}

// A trial is a real contest under weights that have not seen its site.
type trial struct {
	sample
	chances []float64
}

func appendTrials(trials []trial, samples []sample, w *score.Weights) []trial {
	weights := make([]float32, len(w.Features))
	for _, s := range samples {
		for f := range weights {
			weights[f] = w.Features[f][s.class]
		}
		if s.real {
			trials = append(trials, trial{s, s.chances(nil, weights)})
		}
	}
	return trials
}

// share returns the chance of some options, with the log-odds of "none" shifted if the page is not intact.
// On an intact page the scorer stays as wary as the treacherous changes have made it.
func (t *trial) share(shift float64, part func(i int) float64) float64 {
	var sum, total float64
	for i, chance := range t.chances {
		if i == len(t.chances)-1 && t.class < score.Forms {
			chance *= math.Exp(shift)
		}
		sum, total = sum+chance*part(i), total+chance
	}
	return sum / total
}

// noneShift returns the shift under which the right answers are likeliest.
func noneShift(trials []trial) (best float64) {
	const lowest, step = -3.0, 0.1
	const floor = 1e-3 // keeps one hopeless contest from deciding
	bestLikelihood := math.Inf(-1)
	for shift := lowest; shift <= 0; shift += step {
		likelihood := 0.0
		for _, t := range trials {
			likelihood += t.weight * math.Log(floor+t.share(shift, func(i int) float64 { return math.Ceil(t.options[i].credit) }))
		}
		if likelihood > bestLikelihood {
			best, bestLikelihood = shift, likelihood
		}
	}
	return best
}

// A claim is the lead of a value that led a contest, and whether the value was good.
type claim struct {
	class        score.Class
	lead, weight float64
	good         bool
}

// leastLead is the least chance that can win a contest.
const leastLead = 0.5

func claims(trials []trial, shift float64) (all []claim) {
	for _, t := range trials {
		candidates := t.chances[:len(t.chances)-1]
		best := t.options[slices.Index(candidates, slices.Max(candidates))]
		if lead := t.share(shift, func(i int) float64 { return float64(best.alike >> i & 1) }); lead >= leastLead {
			all = append(all, claim{t.class, lead, min(1, 2*t.weight), best.credit > 0})
		}
	}
	return all
}

// platt fits a slope and a ceiling for all classes and a shift for each form, by gradient ascent.
// The slope is held near 1, and each shift near their mean, so a form without claims has the others' bias.
func platt(claims []claim) score.Calibration {
	const rounds, penalty = 6000, 5
	const firstCeiling, highestCeiling = 0.98, 0.998
	const shiftSpeed, ceilingSlowness = 4, 500 // beside the slope's steps
	c := score.Calibration{Slope: 1, Ceiling: firstCeiling}
	step := 1 / float64(max(1, len(claims)))
	for range rounds {
		dSlope, dCeiling, mean := penalty*(1-c.Slope), 0.0, 0.0
		var dShift [score.Forms]float64
		for _, v := range c.Shift {
			mean += v / float64(len(c.Shift))
		}
		for _, claim := range claims {
			p := c.Confidence(claim.lead, claim.class)
			miss := claim.weight * (read.Bit(claim.good) - p) / (1 - p)
			pull := miss * (1 - p/c.Ceiling)
			dSlope, dCeiling = dSlope+pull*score.LogOdds(claim.lead), dCeiling+miss
			dShift[claim.class.Form()] += pull
		}
		c.Slope += step * dSlope
		c.Ceiling = min(highestCeiling, c.Ceiling+step*dCeiling/ceilingSlowness)
		for class := range score.Classes {
			c.Shift[class] += shiftSpeed * step * (dShift[class.Form()] + penalty*(mean-c.Shift[class]))
		}
	}
	for class := range c.Shift {
		c.Shift[class] = schema.Round(c.Shift[class])
	}
	c.Slope, c.Ceiling = schema.Round(c.Slope), math.Round(1000*c.Ceiling)/1000
	return c
}

// passRate returns how many of a pass's values were good. A pass with few of them is held near the usual rate.
func passRate(samples []sample, pass score.Pass) float64 {
	const usualRate, imagined = 0.95, 30.0
	good, all := usualRate*imagined, imagined
	for _, s := range samples {
		if s.options == nil && s.pass == pass {
			good, all = good+s.weight*read.Bit(s.good), all+s.weight
		}
	}
	return math.Round(1000*good/all) / 1000
}
