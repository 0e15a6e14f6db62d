package main

import (
	"hash/fnv"
	"math"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/internal/judge"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// fitCalibrated fits the scorer to the cases that it may see, and then its confidence.
//
// The scorer learns from more absent fields and more changed pages than a crawl meets, so its
// probabilities are off for real ones. Platt scaling mends that. It is fitted on the hearings that
// the corpus's own cases lead to, each half of the sites under the weights of the other half.
func fitCalibrated(cases []*testCase, samples []sample, sees func(*testCase) bool) (*weights, error) {
	from := func(keep func(*testCase) bool) *weights {
		return fit(slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return !sees(s.from) || !keep(s.from) }))
	}
	var halves [2]*weights
	for half := range halves {
		halves[half] = from(func(c *testCase) bool { return c.half() == half })
	}
	claims := make([][]claim, len(cases))
	err := each(cases, func(i int, c *testCase) (err error) {
		if sees(c) && c.known != nil && c.Suite != "back" && !strings.HasPrefix(c.Suite, "made") {
			claims[i], err = c.claims(halves[1-c.half()])
		}
		return err
	})
	w := from(func(*testCase) bool { return true })
	w.Steepen, w.Shift = platt(slices.Concat(claims...))
	return w, err
}

func (c *testCase) half() int {
	h := fnv.New32a()
	h.Write([]byte(c.Site))
	return int(h.Sum32() >> 16 & 1)
}

// A claim is the scorer's log-odds for a value that won a hearing, and whether the value was good.
type claim struct {
	form         judge.Form
	odds, weight float64
	good         bool
}

// leastClaim is below any confidence that is worth accepting.
const leastClaim = 0.3

func (c *testCase) claims(w *weights) (claims []claim, err error) {
	for _, e := range c.Tests {
		page, err := c.page(e)
		if err != nil {
			return nil, err
		}
		outcomes, refusal := c.known.Extract(page, judge.Options{MinConfidence: leastClaim, Weights: w})
		for i, o := range outcomes {
			want, known := e.Fields[c.known.Fields[i].Name]
			if refusal != "" || !o.Found() || len(o.Heard) == 0 {
				continue
			}
			best := o.Heard[0]
			good := gradeOf(want, read.Texts(o.Items)) <= near
			if best.Form == judge.Rows {
				known, good = true, rowsCredit(page, best, e.Fields) > 0
			}
			if known {
				claims = append(claims, claim{best.Form, judge.LogOdds(best.Confidence), suiteWeights[c.Suite], good})
			}
		}
	}
	return claims, nil
}

// platt fits a slope for all forms and a shift for each, by gradient ascent.
// The slope is held near 1, and each shift near their mean, so a form without claims has the others' bias.
func platt(claims []claim) (steepen float64, shift [judge.Forms]float64) {
	const rounds, penalty = 4000, 1.0
	step := 0.4 / float64(max(1, len(claims)))
	for range rounds {
		dSteepen, dShift, mean := -penalty*steepen, shift, 0.0
		for _, v := range shift {
			mean += v / float64(len(shift))
		}
		for form := range dShift {
			dShift[form] = penalty * (mean - shift[form])
		}
		for _, c := range claims {
			miss := -1 / (1 + math.Exp(-(1+steepen)*c.odds-shift[c.form]))
			if c.good {
				miss++
			}
			dSteepen, dShift[c.form] = dSteepen+c.weight*miss*c.odds, dShift[c.form]+c.weight*miss
		}
		steepen += step * dSteepen
		for form := range shift {
			shift[form] += 10 * step * dShift[form]
		}
	}
	for form := range shift {
		shift[form] = judge.Round(shift[form])
	}
	return judge.Round(steepen), shift
}
