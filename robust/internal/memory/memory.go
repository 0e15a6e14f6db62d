// Package memory keeps what the pages of a crawl have shown, and widens a set by it.
//
// A memory is a few dozen visits, each to another item, and an outline of the latest layouts. All counts are
// worked out from the visits. So they are those of recent pages, and the memories of two workers merge by their union.
package memory

import (
	"maps"
	"slices"
	"time"

	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/setting"
)

// A Site is a memory. It never changes once it is built.
type Site struct {
	// Visits has the oldest first.
	Visits []*Visit `json:"visits,omitempty"`
	// Outlines has the latest layout first.
	Outlines []Outline `json:"layouts,omitempty"`
}

// An Outline is that of the pages of one layout that were read well.
type Outline struct {
	Layout int           `json:"layout"`
	Root   *outline.Part `json:"outline"`
}

// A Visit is what one page showed.
type Visit struct {
	Item schema.Hash `json:"item"`
	Time time.Time   `json:"time"`
	// URL is set where the page can be fetched again.
	URL string `json:"url,omitempty"`
	// Layout is the ID of the page's layout, or 0. It is negative for one that only visits have shown.
	Layout int `json:"like,omitempty"`

	// Names and Texts mark the page's. Format 1 kept only the names that were new, in NewNames.
	Names    schema.Marks `json:"names,omitempty"`
	NewNames schema.Marks `json:"places,omitempty"`
	Texts    schema.Marks `json:"texts,omitempty"`

	Fields map[string]Sighting `json:"fields"`
}

// A Sighting is one field on one page.
type Sighting struct {
	Standing Standing `json:"standing,omitempty"`
	// Texts is the value, or the first few items of a list, if Standing vouches for it. Rows is the same for records.
	// Of a long text, only the start is kept.
	Texts []string            `json:"texts,omitempty"`
	Rows  []map[string]string `json:"rows,omitempty"`
	// Count is the number of items or rows.
	Count int `json:"count,omitempty"`

	// Variant is the one whose primary selected something, and Place is where that stood.
	Variant schema.Mark `json:"layout,omitempty"`
	Place   schema.Mark `json:"place,omitempty"`
	// Copies marks what each of that variant's copies read, or has 0. They are facts, whatever was decided.
	Copies []schema.Mark `json:"copies,omitempty"`
	// Setting is that of its first copy in the page.
	Setting setting.Sighting `json:"setting,omitempty"`
}

// A Standing says how a field was decided. It is empty where it was healed, so that a mistake cannot confirm itself.
type Standing string

// The standings.
const (
	Checked Standing = "checked" // it was read without doubt
	Absent  Standing = "absent"
	Failed  Standing = "failed"

	// agreed is what format 1 called some of the checked ones.
	agreed Standing = "agreed"
)

// HasValue reports whether the field was found without doubt.
func (s Sighting) HasValue() bool { return s.Standing == Checked || s.Standing == agreed }

// Bounds on a memory.
const (
	MaxVisits   = 40
	maxOutlines = 2
)

// Merge returns what both remember. Of two visits to an item in one state the later counts, and at the same time that of other.
func (s *Site) Merge(other *Site) *Site {
	merged := &Site{Outlines: slices.Clone(s.Outlines)}
	for _, o := range slices.Backward(other.Outlines) {
		if i := slices.IndexFunc(merged.Outlines, func(known Outline) bool { return known.Layout == o.Layout }); i >= 0 {
			o.Root = outline.Merge(merged.Outlines[i].Root, o.Root)
			merged.Outlines = slices.Delete(merged.Outlines, i, i+1)
		}
		merged.Outlines = slices.Insert(merged.Outlines, 0, o)
	}
	merged.Outlines = merged.Outlines[:min(len(merged.Outlines), maxOutlines)]

	all := slices.Concat(s.Visits, other.Visits)
	slices.SortStableFunc(all, func(a, b *Visit) int { return a.Time.Compare(b.Time) })
	for i, v := range all {
		if !slices.ContainsFunc(all[i+1:], v.sameState) {
			merged.Visits = append(merged.Visits, v)
		}
	}
	for len(merged.Visits) > MaxVisits {
		merged = merged.WithoutOne()
	}
	return merged
}

// sameState tells an item that is in stock from the same one sold out, and from one that could not be read.
func (v *Visit) sameState(other *Visit) bool {
	sameStanding := func(a, b Sighting) bool { return a.HasValue() == b.HasValue() }
	return v.Item == other.Item && v.Layout == other.Layout && maps.EqualFunc(v.Fields, other.Fields, sameStanding)
}

// Values returns those of the field, or the cell of a record, at a path.
func (v *Visit) Values(path []string) (values []schema.Seen) {
	s := v.Fields[path[0]]
	if len(path) == 1 {
		return []schema.Seen{schema.SeenOf(v.URL, s.Texts)}
	}
	for _, row := range s.Rows {
		if text := row[path[1]]; text != "" && len(path) == 2 {
			values = append(values, schema.SeenOf(v.URL, []string{text}))
		}
	}
	return values
}

// HasValues reports whether any value is remembered of the visit.
func (v *Visit) HasValues() bool {
	for _, s := range v.Fields {
		if len(s.Texts)+len(s.Rows) > 0 {
			return true
		}
	}
	return false
}

// enough is how many visits must show a trait for one of them to be spared.
const enough = 6

// WithoutOne forgets a visit: the oldest of those that show nothing rare, or else of those whose rarest trait is commonest.
func (s *Site) WithoutOne() *Site {
	counts := map[trait]int{}
	for _, v := range s.Visits {
		for _, t := range v.traits() {
			counts[t]++
		}
	}
	commonness := func(v *Visit) int {
		rarest := enough
		for _, t := range v.traits() {
			rarest = min(rarest, counts[t])
		}
		return rarest
	}
	older := s.Visits[:(len(s.Visits)+1)/2]
	i := slices.Index(older, slices.MaxFunc(older, func(a, b *Visit) int { return commonness(a) - commonness(b) }))
	return &Site{slices.Delete(slices.Clone(s.Visits), i, i+1), s.Outlines}
}

// A trait is a way in which a field may stand on a page.
type trait struct {
	field, pattern string
	standing       Standing
	place          schema.Mark
}

func (v *Visit) traits() (all []trait) {
	for name, s := range v.Fields {
		t := trait{field: name, standing: s.Standing, place: s.Place}
		if len(s.Texts) == 1 {
			t.pattern = schema.Pattern(s.Texts[0])
		}
		all = append(all, t)
	}
	return all
}

// Valid reports whether a memory that was read from a file is one that could have been built.
func (s *Site) Valid() bool {
	isBroken := func(o Outline) bool { return o.Root == nil || !o.Root.Valid() }
	inBounds := len(s.Visits) <= MaxVisits && len(s.Outlines) <= maxOutlines
	return inBounds && !slices.Contains(s.Visits, nil) && !slices.ContainsFunc(s.Outlines, isBroken)
}

// AdoptOutlines gives some outlines, the latest first, to the layouts of the latest visits.
func (s *Site) AdoptOutlines(roots []*outline.Part) {
	for _, v := range slices.Backward(s.Visits) {
		hasOutline := slices.ContainsFunc(s.Outlines, func(o Outline) bool { return o.Layout == v.Layout })
		if len(roots) > 0 && v.Layout != 0 && !hasOutline {
			s.Outlines = append(s.Outlines, Outline{v.Layout, roots[0]})
			roots = roots[1:]
		}
	}
}
