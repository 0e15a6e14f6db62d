package layout

import (
	"slices"

	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Site is all that a decision knows: a set's fields and layouts, with what a memory has added.
type Site struct {
	Fields  []*schema.Field `json:"fields"`
	Layouts []*Layout       `json:"templates"`
	// Rulings has the latest last.
	Rulings []Ruling `json:"-"`
	// Histories has one for each field, by name.
	Histories map[string]*History `json:"-"`
}

// A History is where one field has been read. Its cells share it.
type History struct {
	// Layouts are those on which it has been read. On the others, what is known as another part may well be the field.
	Layouts []*Layout
	// Others are the names that are known to be something else, beyond those of the examples.
	Others schema.Marks
	// Examples are the layouts as they were learnt.
	Examples []*Layout
	// Constants marks the texts that are the same on different items, and so are not the field.
	Constants schema.Marks
	// Presence is the share of the remembered pages that had it, or 0 without a memory.
	Presence float64
	// Missed says that the latest pages have all lacked the field, which was usual before.
	Missed bool
	// Values has its latest value at some addresses.
	Values map[string]string
	// Columns has the cells that its rows had there.
	Columns map[string][]string
}

// NewSite returns a site that knows its examples only.
func NewSite(fields []*schema.Field, layouts []*Layout) *Site {
	s := &Site{Fields: fields, Layouts: layouts, Histories: map[string]*History{}}
	for _, f := range fields {
		learnt := slices.DeleteFunc(slices.Clone(layouts), func(l *Layout) bool {
			return !slices.ContainsFunc(f.Variants, func(v *schema.Variant) bool { return v.Revision == l.ID })
		})
		if len(learnt) == 0 { // its variants were written by hand
			learnt = layouts
		}
		s.Histories[f.Name] = &History{Layouts: learnt, Examples: learnt, Constants: f.Profile().Constants}
	}
	return s
}

// Unfolded returns the creases that any of the layouts needs unfolded.
func (s *Site) Unfolded() (creases []read.Crease) {
	for _, l := range s.Layouts {
		creases = append(creases, l.Unfolded...)
	}
	return creases
}

// HasName reports whether a name has been seen together with the field, or taking turns with it.
func (h *History) HasName(name schema.Mark) bool {
	for _, l := range h.Examples {
		if l.Names.Seen().Has(name) || l.Routes.Has(name) {
			return true
		}
	}
	return h.Others.Has(name)
}

// HasText reports whether a text stood on an example, or on several pages of the crawl.
func (h *History) HasText(text schema.Mark) bool {
	return slices.ContainsFunc(h.Layouts, func(l *Layout) bool { return l.Texts.Seen().Has(text) })
}
