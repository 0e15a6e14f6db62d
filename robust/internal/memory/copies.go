package memory

import (
	"cmp"
	"slices"

	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// On a few examples, a label may stand somewhere by coincidence: the director also wrote the film, or
// the item was that week's tip. On other items such a copy differs from the true ones.

// strays returns the numbers of a variant's copies that are coincidences. One copy at least is always left.
func (s *Site) strays(f *schema.Field, v *schema.Variant) (strays []int) {
	c := copies{field: f.Name, looks: v.Profile.Looks}
	id := v.ID()
	for _, visit := range s.Visits {
		if sighting := visit.Fields[f.Name]; sighting.Variant == id && len(sighting.Copies) == len(c.looks) {
			c.read = append(c.read, sighting.Copies)
		}
	}
	for i := range c.looks {
		for other := range c.looks {
			if c.differ(i, other) && c.prevails(other, i) {
				strays = append(strays, i+1)
				break
			}
		}
	}
	if !slices.ContainsFunc(v.Wrappers, func(w schema.Wrapper) bool { return !slices.Contains(strays, w.Copy) }) {
		return nil
	}
	return strays
}

// copies is what the visits have shown of one variant's copies, which are numbered from 0 here.
type copies struct {
	field string
	looks []schema.Look
	read  [][]schema.Mark // on each visit
}

func (c copies) compare(a, b int) (same, different int) {
	for _, marks := range c.read {
		switch {
		case marks[a] == 0 || marks[b] == 0:
		case marks[a] == marks[b]:
			same++
		default:
			different++
		}
	}
	return same, different
}

// differ reports whether two copies disagree more often than one that is merely out of date would.
func (c copies) differ(a, b int) bool {
	same, different := c.compare(a, b)
	return different >= fewestItems && 2*different >= same
}

func (c copies) agree(a, b int) bool {
	same, different := c.compare(a, b)
	return a != b && same >= fewestItems && 10*different <= same
}

// prevails reports whether there is reason to believe one copy rather than another.
func (c copies) prevails(a, b int) bool {
	switch {
	case c.varies(a) != c.varies(b) && c.named(b) == c.named(a):
		return c.varies(a)
	case c.named(a) != c.named(b):
		return c.named(a) && (c.varies(a) || !c.varies(b)) && c.mayOverrule(a, b)
	}
	return c.backers(a) > 0 && c.backers(b) == 0 && c.mayOverrule(a, b)
}

// mayOverrule keeps to the rule that what a reader sees beats metadata, unless it stands beside the page's subject.
func (c copies) mayOverrule(a, b int) bool {
	return c.looks[a].Channel.InPage() || !c.looks[b].Channel.InPage() || c.looks[b].Traits&schema.Aside != 0
}

// varies reports whether a copy has had more than one value.
func (c copies) varies(i int) bool {
	var first schema.Mark
	for _, marks := range c.read {
		first = cmp.Or(first, marks[i])
		if marks[i] != 0 && marks[i] != first {
			return true
		}
	}
	return false
}

func (c copies) named(i int) bool {
	return candidate.Mentions(c.looks[i].Words+" "+c.looks[i].Label, schema.WordsOf(c.field))
}

func (c copies) backers(i int) (n int) {
	for other := range c.looks {
		if c.agree(i, other) {
			n++
		}
	}
	return n
}
