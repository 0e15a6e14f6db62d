package runs

import (
	"math"
	"slices"
)

// This file has the one test: whether two stretches of runs differ in a measure by more than chance.
//
// Each stretch gets a score, on a scale where chance is about normal and its spread does not depend on the level.
// That spread has two parts: few pages say little, and runs differ among themselves. The test is the z-test.

// A reading is what one run says of a measure: the sum of so many numbers, and of their squares.
type reading struct{ count, sum, squares float64 }

func (r reading) times(weight float64) reading {
	return reading{weight * r.count, weight * r.sum, weight * r.squares}
}

func total(readings []reading) (all reading) {
	for _, r := range readings {
		all = reading{all.count + r.count, all.sum + r.sum, all.squares + r.squares}
	}
	return all
}

// An estimate is a measure's value in some runs, with its score and the variance that sampling gives that.
type estimate struct{ value, score, variance float64 }

// A scale makes an estimate of one reading or more.
type scale func([]reading) estimate

// share scores by Freeman and Tukey's double arcsine, which holds up where all or none of a few are counted.
func share(readings []reading) estimate {
	all := total(readings)
	angle := func(part float64) float64 { return math.Asin(math.Sqrt(part / (all.count + 1))) }
	return estimate{all.sum / all.count, angle(all.sum) + angle(all.sum+1), 1 / (all.count + 0.5)}
}

// size takes the median, so that one long crawl among the nightly ones sets no standard.
func size(readings []reading) estimate {
	var sizes []float64
	for _, r := range readings {
		sizes = append(sizes, r.sum/r.count)
	}
	median := lowerMedian(sizes)
	return estimate{value: median, score: math.Log(median + 0.5)}
}

// magnitude is for logarithms to base ten. Until they show otherwise, it takes their spread to be one.
func magnitude(readings []reading) estimate {
	all := total(readings)
	mean := all.sum / all.count
	spread := (max(0, all.squares-all.sum*mean) + 1) / all.count
	return estimate{math.Pow(10, mean), mean, spread / all.count}
}

func lowerMedian(values []float64) float64 {
	slices.Sort(values)
	return values[(len(values)-1)/2]
}

// unrest returns the variance of a run's score that sampling does not explain. It goes by how each run
// departs from the one before, or from the line through its neighbours, so that neither a jump nor a trend inflates it.
func (s scale) unrest(readings []reading) float64 {
	const medianOfSquares = 0.455 // of a standard normal
	var runs []estimate
	for i := range readings {
		runs = append(runs, s(readings[i:i+1]))
	}
	var unrests []float64
	for _, weights := range [][]float64{{1, -1}, {1, -2, 1}} {
		var excesses []float64
		for first := range len(runs) - len(weights) + 1 {
			var departure, sampling, squares float64
			for i, w := range weights {
				departure += w * runs[first+i].score
				sampling += w * w * runs[first+i].variance
				squares += w * w
			}
			excesses = append(excesses, (departure*departure/medianOfSquares-sampling)/squares)
		}
		if len(excesses) > 1 { // one departure alone may be either
			unrests = append(unrests, lowerMedian(excesses))
		}
	}
	if unrests == nil {
		return 0
	}
	return max(0, slices.Min(unrests))
}

// z returns by how many standard deviations one stretch of runs lies above another.
func (s scale) z(above, below []reading, unrest float64) float64 {
	const least = 1e-4 // so that sizes which never vary can be compared
	a, b := s(above), s(below)
	variance := a.variance + b.variance + unrest/float64(len(above)) + unrest/float64(len(below))
	return (a.score - b.score) / math.Sqrt(variance+least)
}

// falseAlarms is the chance of an alarm that a run may have in each measure, all its fields together.
const falseAlarms = 0.001

// sureZ returns the z from which a difference is no chance, where so many things are tested.
func sureZ(tests int) float64 {
	return math.Sqrt2 * math.Erfcinv(2*falseAlarms/float64(max(1, tests)))
}
