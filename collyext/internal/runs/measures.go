package runs

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
)

// A measure is one way in which a run can be worse than usual.
type measure struct {
	name  string
	scale scale
	worse direction
	bound func(Bounds) float64
	// read returns a count of zero if the run says nothing of it.
	read func(Run, Field) reading
	// words are given the run's own reading and value, and the usual value.
	words func(is reading, value, usual float64) string

	// least is the value that either side must reach for a difference to matter.
	least float64
	// isFault says that a first run is compared with one that had none of it.
	isFault bool
	// isLoss says that chance is no excuse where there used to be next to none.
	isLoss bool
	// ofJob says that other jobs' runs do not count.
	ofJob bool
	// mayDrift says that only the latest good runs count, unless the field is money. Serial numbers and counts grow.
	mayDrift bool
}

// A direction says which way is worse, and from which value on.
type direction struct {
	sign  float64
	limit func(usual, bound float64) float64
}

var (
	rises      = direction{+1, func(usual, bound float64) float64 { return usual + bound }}
	falls      = direction{-1, func(usual, bound float64) float64 { return usual * (1 - bound) }}
	multiplies = direction{+1, func(usual, bound float64) float64 { return usual / (1 - bound) }}
)

var ofRuns = []measure{
	{
		name: "refused", scale: share, worse: rises, bound: Bounds.fill, isFault: true,
		read:  func(r Run, _ Field) reading { return part(r.Refused, r.Refused+r.Pages) },
		words: ofAll("%.0f of %.0f pages were refused"),
	}, {
		name: "lost", scale: share, worse: rises, bound: Bounds.failed, isFault: true, isLoss: true,
		read:  func(r Run, _ Field) reading { return part(r.Lost, r.Lost+r.Items) },
		words: ofAll("%.0f of %.0f items were not whole"),
	}, {
		name: "pages", scale: size, worse: falls, bound: Bounds.size, ofJob: true,
		read:  func(r Run, _ Field) reading { return part(r.Pages, 1) },
		words: soMany("page was read", "pages were read"),
	}, {
		name: "items", scale: size, worse: falls, bound: Bounds.size, ofJob: true,
		read: func(r Run, _ Field) reading {
			if r.Items+r.Lost == r.Pages { // the pages say the same
				return reading{}
			}
			return part(r.Items+r.Lost, 1)
		},
		words: soMany("item was found", "items were found"),
	}, {
		name: "copies", scale: share, worse: rises, bound: Bounds.constant,
		read:  func(r Run, _ Field) reading { return part(r.Copies, r.Pages) },
		words: ofAll("%.0f of %.0f pages had the same values as the one before"),
	},
}

var ofFields = []measure{
	{
		name: "failed", scale: share, worse: rises, bound: Bounds.failed, isFault: true, isLoss: true,
		read:  func(_ Run, f Field) reading { return part(f.Failed, f.Found+f.Absent+f.Failed) },
		words: ofAll("failed %.0f of %.0f times"),
	}, {
		name: "found", scale: share, worse: falls, bound: Bounds.fill,
		read:  func(_ Run, f Field) reading { return part(f.Found, f.Found+f.Absent) },
		words: ofAll("was found %.0f of %.0f times"),
	}, {
		name: "healed", scale: share, worse: rises, bound: Bounds.healed, isFault: true,
		read:  func(_ Run, f Field) reading { return part(f.Healed, f.Found) },
		words: ofAll("was healed %.0f of %.0f times"),
	}, {
		// Shorter lists, such as an item's tags, halve by chance.
		name: "rows", scale: size, worse: falls, bound: Bounds.size, least: 5, ofJob: true,
		read:  func(_ Run, f Field) reading { return part(f.Rows, min(f.With, f.Rows)) },
		words: beside("had %s rows a page (usually %s)"),
	}, {
		name: "blank", scale: share, worse: rises, bound: Bounds.fill,
		read:  func(_ Run, f Field) reading { return part(f.Blank, f.Texts) },
		words: ofAll("was blank %.0f of %.0f times"),
	}, {
		name: "zero", scale: share, worse: rises, bound: Bounds.fill,
		read:  func(_ Run, f Field) reading { return part(f.Zero, f.Texts) },
		words: ofAll("was zero %.0f of %.0f times"),
	}, {
		name: "same", scale: share, worse: rises, bound: Bounds.constant, least: 0.9,
		read: repeats,
		words: func(is reading, _, _ float64) string {
			return fmt.Sprintf("had the same value on %.0f items, though it used to vary", 2*is.sum+1)
		},
	}, {
		name: "number", scale: share, worse: falls, bound: Bounds.constant, least: 0.9,
		read:  func(_ Run, f Field) reading { return part(f.Amounts+f.Zero, f.Texts-f.Blank) },
		words: ofAll("was a number %.0f of %.0f times"),
	}, {
		name: "smaller", scale: magnitude, worse: falls, bound: Bounds.tenfold, mayDrift: true,
		read:  amounts,
		words: beside("had amounts of about %s (usually %s)"),
	}, {
		name: "larger", scale: magnitude, worse: multiplies, bound: Bounds.tenfold, mayDrift: true,
		read:  amounts,
		words: beside("had amounts of about %s (usually %s)"),
	},
}

// measuresOf returns those of a field, with one for each of its currencies.
func measuresOf(field Field) []measure {
	measures := slices.Clip(ofFields)
	for _, currency := range slices.Sorted(maps.Keys(field.Currencies)) {
		measures = append(measures, measure{
			name: "in " + currency, scale: share, worse: rises, bound: Bounds.constant,
			read:  func(_ Run, f Field) reading { return part(f.Currencies[currency], f.Amounts) },
			words: ofAll("was in " + currency + " %.0f of %.0f times"), // no currency has a percent sign
		})
	}
	return measures
}

func part(sum, count int64) reading { return reading{count: float64(count), sum: float64(sum)} }

// repeats counts each comparison as half of one, since every text takes part in two.
func repeats(_ Run, f Field) reading {
	return reading{count: float64(f.Compared) / 2, sum: float64(f.Repeated) / 2}
}

// amounts says nothing of a field in which they are the exception, such as a title.
func amounts(_ Run, f Field) reading {
	if 2*f.Amounts <= f.Texts {
		return reading{}
	}
	all := reading{float64(f.Amounts), float64(f.Logs), float64(f.Squares)}
	if len(f.Currencies) > 0 {
		return all
	}
	// A number that every page repeats, such as the day of the month, is seen only once.
	return all.times(float64(f.Texts-f.Repeated) / float64(f.Texts))
}

func ofAll(format string) func(reading, float64, float64) string {
	return func(is reading, _, usual float64) string {
		words := fmt.Sprintf(format, is.sum, is.count)
		if math.Round(100*usual) == 0 {
			return words
		}
		return fmt.Sprintf("%s (usually %.0f%%)", words, 100*usual)
	}
}

func beside(format string) func(reading, float64, float64) string {
	return func(_ reading, value, usual float64) string {
		return fmt.Sprintf(format, rounded(value), rounded(usual))
	}
}

// rounded has three digits that count, and no exponent.
func rounded(x float64) string {
	x, _ = strconv.ParseFloat(fmt.Sprintf("%.3g", x), 64)
	return strconv.FormatFloat(x, 'f', -1, 64)
}

func soMany(one, many string) func(reading, float64, float64) string {
	return func(_ reading, value, usual float64) string {
		if value == 1 {
			return fmt.Sprintf("1 %s (usually %.0f)", one, usual)
		}
		return fmt.Sprintf("%.0f %s (usually %.0f)", value, many, usual)
	}
}
