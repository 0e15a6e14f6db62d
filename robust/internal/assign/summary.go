package assign

import (
	"maps"
	"math"
	"slices"

	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A summary describes some values as a whole: those of a column, or those that a field has had.
type summary struct {
	values []schema.Seen
	// items and words count the values that have each.
	items, words map[schema.Mark]int
	shape        schema.Shape
	patterns     []string // one for each short text with a digit
	// repeats is the share of the items that repeat another.
	repeats float64
	// magnitude is the mean of its numbers' logarithms, and spread their deviation.
	magnitude, spread float64
}

// summarisedValues stand for all those of a column.
const summarisedValues = 24

func (c *Column) summarise() *summary {
	if c.summary == nil {
		var values []schema.Seen
		var length float64
		cells := read.Sample(c.filled(), summarisedValues)
		for _, cell := range cells {
			values = append(values, schema.SeenOf("", read.Texts(cell)))
			length += math.Log(float64(len(cell))) / float64(len(cells))
		}
		c.summary = summarise(values)
		c.summary.shape = schema.ShapeOf(read.Texts(slices.Concat(cells...)))
		c.summary.shape.Count = length
	}
	return c.summary
}

// summarise leaves the shape to its caller, since not every value has its texts.
func summarise(values []schema.Seen) *summary {
	s := &summary{values: values, items: map[schema.Mark]int{}, words: map[schema.Mark]int{}}
	var magnitudes []float64
	items := 0
	for i, v := range values {
		v.Items, v.Words = v.AllItems(), v.AllWords() // so that they are worked out once
		s.values[i] = v
		for _, m := range v.Items {
			s.items[m]++
			items++
		}
		for _, m := range v.Words {
			s.words[m]++
		}
		for _, text := range v.Texts {
			if pattern := schema.Pattern(text); pattern != "" {
				s.patterns = append(s.patterns, pattern)
				magnitudes = append(magnitudes, page.Magnitude(text))
			}
		}
	}
	s.repeats = float64(items-len(s.items)) / float64(max(1, items-1))
	s.magnitude = mean(magnitudes, func(m float64) float64 { return m })
	s.spread = math.Sqrt(mean(magnitudes, func(m float64) float64 { return (m - s.magnitude) * (m - s.magnitude) }))
	return s
}

func mean[T any](all []T, of func(T) float64) (sum float64) {
	for _, one := range all {
		sum += of(one) / float64(len(all))
	}
	return sum
}

// shareOfItems returns how many of another's distinct items are among these.
func (s *summary) shareOfItems(other *summary) float64 {
	return read.Share(slices.Collect(maps.Keys(other.items)), func(m schema.Mark) bool { return s.items[m] > 0 })
}

// shareOfWords returns how many of the words of a typical value have stood in at least so many of these values.
func (s *summary) shareOfWords(values []schema.Seen, least int) float64 {
	return mean(values, func(v schema.Seen) float64 {
		return read.Share(v.Words, func(m schema.Mark) bool { return s.words[m] >= least })
	})
}

// shareOfConstants returns how many of the words that nearly all these values have, such as a unit, are in a typical other one.
func (s *summary) shareOfConstants(values []schema.Seen) (share float64, has bool) {
	var constants []schema.Mark
	for m, times := range s.words {
		if times > 1 && 10*times >= 8*len(s.values) {
			constants = append(constants, m)
		}
	}
	return mean(values, func(v schema.Seen) float64 { return read.Share(constants, v.Words.Has) }), constants != nil
}
