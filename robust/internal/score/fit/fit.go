package main

import (
	"bytes"
	"fmt"
	"go/format"
	"math"
	"strings"

	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/score"
)

// The fit maximises the likelihood of the right answers under the conditional logit, by Adam on all
// samples at once. A class's weight is the sum of four parts: one that all classes share, one for its
// form, one for its kind of page, and its own. The later ones are penalised more, so a class with
// few samples borrows from the others.
const (
	steps = 160
	rate  = 0.15
	// By pruningStep the weights are good enough to tell which options are hopeless.
	pruningStep = steps / 5
	// These are how much of its running means of the gradient, and of its square, Adam keeps at each step.
	meanDecay, squareDecay = 0.9, 0.98
	epsilon                = 1e-8
)

// The parts are numbered: first each class's own, then these.
const (
	formPart   = int(score.Classes)
	pagePart   = formPart + int(score.Forms)
	sharedPart = pagePart + 2
	parts      = sharedPart + 1
)

func partsOf(class score.Class) [4]int {
	return [4]int{int(class), formPart + int(class.Form()), pagePart + int(class/score.Forms), sharedPart}
}

func penalty(part int) float64 {
	switch {
	case part < formPart:
		return 10
	case part < sharedPart:
		return 3
	}
	return 0.4
}

// parameters holds the parts of each feature's weights.
type parameters [][parts]float64

// fit returns the weights that explain the samples best. Each feature's keep its sign, unless that is 0.
func fit(samples []sample, signs []score.Sign) *score.Weights {
	n := len(signs)
	p, mean, square := make(parameters, n), make(parameters, n), make(parameters, n)
	for step := 1.0; step <= steps; step++ {
		if step == pruningStep {
			samples = p.withoutHopeless(samples)
		}
		g := p.gradient(samples)
		for f := range p {
			for k := range p[f] {
				mean[f][k] += (1 - meanDecay) * (g[f][k] - mean[f][k])
				square[f][k] += (1 - squareDecay) * (g[f][k]*g[f][k] - square[f][k])
				m := mean[f][k] / (1 - math.Pow(meanDecay, step))
				s := square[f][k] / (1 - math.Pow(squareDecay, step))
				p[f][k] += rate * (1 - step/steps) * m / (math.Sqrt(s) + epsilon)
			}
			p.keepSign(f, float64(signs[f]))
		}
	}
	w := &score.Weights{Features: make([][score.Classes]float32, n)}
	for f := range p {
		for class := range score.Classes {
			w.Features[f][class] = float32(schema.Round(p.weight(f, class)))
		}
	}
	return w
}

func (p parameters) weight(feature int, class score.Class) (sum float64) {
	for _, part := range partsOf(class) {
		sum += p[feature][part]
	}
	return sum
}

// keepSign holds evidence to the side that it is known to speak for.
func (p parameters) keepSign(feature int, sign float64) {
	if p[feature][sharedPart]*sign < 0 {
		p[feature][sharedPart] = 0
	}
	for class := range score.Classes {
		if weight := p.weight(feature, class); weight*sign < 0 {
			p[feature][class] -= weight
		}
	}
}

func (p parameters) weights() (weights [score.Classes][]float32) {
	for class := range score.Classes {
		for f := range p {
			weights[class] = append(weights[class], float32(p.weight(f, class)))
		}
	}
	return weights
}

// withoutHopeless drops the wrong options that have no chance, which are most and teach nothing.
func (p parameters) withoutHopeless(samples []sample) (kept []sample) {
	const noChance = 3e-5
	weights := p.weights()
	for _, s := range samples {
		all := s.options
		chances := s.chances(nil, weights[s.class])
		s.options = nil
		for i, o := range all {
			if o.credit > 0 || chances[i] > noChance || i == len(all)-1 { // the last is "none of these"
				s.options = append(s.options, o)
			}
		}
		kept = append(kept, s)
	}
	return kept
}

func (p parameters) gradient(samples []sample) parameters {
	const leastPull = 1e-5 // most are weaker, and not worth adding
	weights := p.weights()
	pulls := make(parameters, len(p)).weights() // on each class's weights, from zero
	var chances []float64
	for _, s := range samples {
		chances = s.chances(chances[:0], weights[s.class])
		credited := 1e-300 // never zero, since it divides
		for i, o := range s.options {
			credited += o.credit * chances[i]
		}
		for i, o := range s.options {
			if pull := float32(s.weight * chances[i] * (o.credit/credited - 1)); pull > leastPull || pull < -leastPull {
				for _, t := range o.terms {
					pulls[s.class][t.feature] += pull * t.value
				}
			}
		}
	}
	g := make(parameters, len(p))
	for f := range g {
		for class := range score.Classes {
			for _, part := range partsOf(class) {
				g[f][part] += float64(pulls[class][f])
			}
		}
		for part := range parts {
			g[f][part] -= penalty(part) * p[f][part]
		}
	}
	return g
}

// chances appends the softmax of the options' scores.
func (s *sample) chances(chances []float64, weights []float32) []float64 {
	total := 0.0
	for _, o := range s.options {
		var sum float32
		for _, t := range o.terms {
			sum += t.value * weights[t.feature]
		}
		chances = append(chances, math.Exp(float64(sum)))
		total += chances[len(chances)-1]
	}
	for i := range chances {
		chances[i] /= total
	}
	return chances
}

func source(w *score.Weights) []byte {
	var b bytes.Buffer
	b.WriteString("// Code generated by ./fit. DO NOT EDIT.\n\npackage score\n\n")
	fmt.Fprintf(&b, "var fitted = Weights{\nCalibration: Calibration{\nSlope: %v,\nCeiling: %v,\n", w.Slope, w.Ceiling)
	fmt.Fprintf(&b, "Shift: [Classes]float64{%s},\n},\nPasses: [Passes]float64{%s},\n}\n\n", commaList(w.Shift[:]), commaList(w.Passes[:]))
	b.WriteString("// The forms, from Phrase to Cell; then the same on an intact page.\n")
	b.WriteString("var fittedFeatures = map[string][Classes]float32{\n")
	for f, weights := range w.Features {
		fmt.Fprintf(&b, "%q: {%s},\n", score.Features[f].Name, commaList(weights[:]))
	}
	b.WriteString("}\n")
	return must(format.Source(b.Bytes()))
}

func commaList[T float32 | float64](numbers []T) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ", ")
}
