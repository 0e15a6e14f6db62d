package schema

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
)

// Counts says how often each of some marks has been seen: the names on the pages of a layout, or the
// words of a value's label. The zero value has seen nothing. Counts never change, so goroutines may share them.
type Counts struct {
	// Of is the number of sightings.
	Of int
	// Changes is how many of them differed from those before: they had a new mark, or lacked a constant one.
	Changes int

	marks Marks
	times []int32 // for each mark
}

// CountsOf returns the counts of some sightings, in their order.
func CountsOf(sightings ...Marks) (c Counts) {
	for _, marks := range sightings {
		c = c.With(marks)
	}
	return c
}

// With returns the counts with one more sighting.
func (c Counts) With(marks Marks) Counts {
	next := Counts{Of: c.Of + 1, Changes: c.Changes}
	if change := c.Compare(marks); c.Of > 0 && change.Gained+change.Lost > 0 {
		next.Changes++
	}
	next.marks = make(Marks, 0, max(len(c.marks), len(marks)))
	next.times = make([]int32, 0, cap(next.marks))

	for i, m := range c.marks {
		for len(marks) > 0 && marks[0] < m {
			next.add(marks[0], 1)
			marks = marks[1:]
		}
		if len(marks) > 0 && marks[0] == m {
			next.add(m, c.times[i]+1)
			marks = marks[1:]
		} else {
			next.add(m, c.times[i])
		}
	}
	for _, m := range marks {
		next.add(m, 1)
	}
	return next
}

// add appends a mark to counts that are being built.
func (c *Counts) add(m Mark, times int32) {
	c.marks = append(c.marks, m)
	c.times = append(c.times, times)
}

// Halved returns the counts with half their weight, so that later sightings count for more. Marks that were seen once are forgotten.
func (c Counts) Halved() Counts {
	half := Counts{Of: c.Of / 2, Changes: c.Changes / 2}
	for i, m := range c.marks {
		if c.times[i] > 1 {
			half.add(m, c.times[i]/2)
		}
	}
	return half
}

// isConstant reports whether nine in ten sightings had the numbered mark.
func (c Counts) isConstant(i int) bool { return 10*int(c.times[i]) >= 9*c.Of }

// IsConstant reports whether all but a few sightings had a mark.
func (c Counts) IsConstant(m Mark) bool {
	i, found := slices.BinarySearch(c.marks, m)
	return found && c.isConstant(i)
}

// Seen returns the marks that any sighting had.
func (c Counts) Seen() Marks { return c.marks }

// Times returns how many sightings had a mark.
func (c Counts) Times(m Mark) int {
	if i, found := slices.BinarySearch(c.marks, m); found {
		return int(c.times[i])
	}
	return 0
}

// Constant returns the marks that all but a few sightings had.
func (c Counts) Constant() (constant Marks) {
	for i, m := range c.marks {
		if c.isConstant(i) {
			constant = append(constant, m)
		}
	}
	return constant
}

// A Change is how a sighting differs from those that were counted.
type Change struct {
	// Gained counts its marks that are new. Kept and Lost count the constant marks that it has and lacks.
	Gained, Kept, Lost int
}

// Compare returns how a sighting differs, in one pass over both.
func (c Counts) Compare(marks Marks) Change {
	change, seen := Change{Gained: len(marks)}, 0
	for i, m := range c.marks {
		for seen < len(marks) && marks[seen] < m {
			seen++
		}
		isSeen := seen < len(marks) && marks[seen] == m
		if isSeen {
			change.Gained--
		}
		switch {
		case !c.isConstant(i):
		case isSeen:
			change.Kept++
		default:
			change.Lost++
		}
	}
	return change
}

// storedCounts groups the marks by how often they were seen, which keeps them short.
type storedCounts struct {
	Of      int             `json:"of"`
	Changes int             `json:"changes,omitempty"`
	Times   map[int32]Marks `json:"times,omitempty"`
}

// MarshalJSON returns the counts as they are stored.
func (c Counts) MarshalJSON() ([]byte, error) {
	stored := storedCounts{c.Of, c.Changes, map[int32]Marks{}}
	for i, m := range c.marks {
		stored.Times[c.times[i]] = append(stored.Times[c.times[i]], m)
	}
	return json.Marshal(stored)
}

// UnmarshalJSON is the inverse of [Counts.MarshalJSON].
func (c *Counts) UnmarshalJSON(data []byte) error {
	var stored storedCounts
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	if min(stored.Of, stored.Changes) < 0 {
		return errors.New("a count is negative")
	}
	*c = Counts{Of: stored.Of, Changes: stored.Changes}
	c.marks = c.marks.With(slices.Concat(slices.Collect(maps.Values(stored.Times))...)...)
	c.times = make([]int32, len(c.marks))
	for times, marks := range stored.Times {
		for _, m := range marks {
			i, _ := slices.BinarySearch(c.marks, m)
			c.times[i] = max(c.times[i], times)
		}
	}
	return nil
}
