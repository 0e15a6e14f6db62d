package score

import (
	"math"
	"sync"
)

// Weights are all that is fitted.
type Weights struct {
	// Features has a weight for each of the [Features] in each class.
	Features [][Classes]float32
	Calibration
	// Passes has the confidence of each kind of value that needs no contest.
	Passes [Passes]float64
}

// A Calibration makes a lead a confidence: the share of such values that are right on real pages.
type Calibration struct {
	// The lead's log-odds are multiplied by Slope and moved by Shift. Ceiling is for the
	// errors that no evidence shows, such as a later label that means another copy.
	Slope, Ceiling float64
	Shift          [Classes]float64
}

// Confidence calibrates a lead.
func (c *Calibration) Confidence(lead float64, class Class) float64 {
	return c.Ceiling / (1 + math.Exp(-c.Slope*LogOdds(lead)-c.Shift[class]))
}

// A Pass is a way in which a value is accepted without a contest.
type Pass int

// The passes. A cell has its own: InRow added to Corroborated, Alone or Unusual.
const (
	Unchecked    Pass = iota // the primary's value, when it is asked for alone
	Picture                  // an address, of which a page has many crops and copies
	Corroborated             // two sources agree
	Alone
	Unusual // its setting is as learnt, but not its shape
	InRow   = Unusual - Picture
	Passes  = Unusual + InRow + 1
)

// Trust returns the confidence of a value that needs no contest.
func (w *Weights) Trust(pass Pass) float64 { return w.Passes[pass] }

func (w *Weights) score(e Evidence, class Class) (score float64) {
	for i, v := range e {
		score += float64(v * w.Features[i][class])
	}
	return score
}

// LogOdds is the logit of a chance, kept finite.
func LogOdds(chance float64) float64 {
	chance = min(max(chance, 1e-4), 1-1e-4)
	return math.Log(chance / (1 - chance))
}

// Fitted returns the weights that collyheal ships.
var Fitted = sync.OnceValue(func() *Weights {
	w := fitted
	for _, f := range Features {
		w.Features = append(w.Features, fittedFeatures[f.Name])
	}
	return &w
})
