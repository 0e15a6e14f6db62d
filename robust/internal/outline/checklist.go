package outline

import (
	"slices"

	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Checklist has what a census should show of the usual parts of an outline. Goroutines may share it.
type Checklist []check

// A check is what a census should show of one part. The checks of the parts within it follow, up to the one numbered end.
type check struct {
	key, parent Key
	end         int
	// marks stand for its names and attributes.
	marks  []schema.Mark
	isLazy bool
}

// Checklist returns the checks of an outline's usual parts.
func (t *Part) Checklist() (list Checklist) {
	var add func(part *Part, parent Key)
	add = func(part *Part, parent Key) {
		isLazy := slices.ContainsFunc(part.Readable(), IsDeferring)
		number := len(list)
		list = append(list, check{key: part.Key, parent: parent, marks: part.markupMarks(), isLazy: isLazy})
		for _, inner := range part.Parts {
			if inner.Usual(part) {
				add(inner, part.Key)
			}
		}
		list[number].end = len(list)
	}
	add(t, 0)
	return list
}

// Suspects reports whether a page may have a slight change: something new stands where a usual part is missing,
// a part lacks a name or an attribute, or a picture has come to be loaded lazily. It goes by the counts
// of earlier censuses too, which soon learn that something comes and goes.
func (list Checklist) Suspects(c *Census, counts schema.Counts) bool {
	holdsNew, isNewlyLazy := map[Key]bool{}, map[Key]bool{}
	for _, p := range c.places {
		if !counts.Seen().Has(p.key.Within(p.parent)) {
			holdsNew[p.parent] = true
		}
	}
	for _, k := range c.kinds {
		if k.lazy != 0 && !counts.Seen().Has(k.lazy) {
			isNewlyLazy[k.key] = true
		}
	}
	wasUsual := func(m schema.Mark, beside Key) bool { return isNearlyAll(counts.Times(m), counts.Times(beside.Mark())) }
	for i := 0; i < len(list); i++ {
		part := &list[i]
		if within := part.key.Within(part.parent); !c.Marks.Has(within) {
			if holdsNew[part.parent] && wasUsual(within, part.parent) {
				return true
			}
			i = part.end - 1
			continue
		}
		isLost := func(m schema.Mark) bool { return !c.Marks.Has(m) && wasUsual(m, part.key) }
		if slices.ContainsFunc(part.marks, isLost) || isNewlyLazy[part.key] && !part.isLazy {
			return true
		}
	}
	return false
}
