package restore

import (
	"slices"
	"sync"
	"time"

	"github.com/collyheal/collyheal/robust/internal/dictionary"
	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// An id names a design. It is a hash of its first page's census.
type id uint32

// A design is the markup of one kind of page between two changes. It never changes once it is prepared, so goroutines may share it.
type design struct {
	ID id `json:"id"`
	// Links say how it stands to earlier designs.
	Links []link `json:"follows,omitempty"`
	// Used says that a program has been written for it, though it follows another.
	Used bool `json:"used,omitempty"`
	// Build is the hash of the latest program to read it before any change.
	Build uint32 `json:"build,omitempty"`

	// Names counts the marks of its pages' censuses.
	Names schema.Counts `json:"names"`
	// Addresses marks those of its first pages, and Routes their patterns and hosts.
	Addresses schema.Marks `json:"addresses,omitempty"`
	Routes    schema.Marks `json:"routes,omitempty"`

	Watched  []watched            `json:"watched,omitempty"`
	Suspects []dictionary.Suspect `json:"suspects,omitempty"`
	Usurpers []string             `json:"usurpers,omitempty"`
	// Outline is nil for a foreign design: one of pages that the program does not read, such as block pages.
	Outline *outline.Part `json:"outline,omitempty"`

	// These follow from the outline, which they need, and are worked out when they are first needed.
	index     func() *outline.Index
	parts     func() *namedParts
	checklist func() outline.Checklist
}

// A link says how a design stands to an earlier one.
type link struct {
	From id `json:"design"`
	// Change is empty while no page has shown that the design has taken the other's place. Pages counts those compared with the other.
	Change change    `json:"change,omitempty"`
	Pages  int       `json:"pages"`
	Since  time.Time `json:"since,omitzero"`
	// Returned says that the old design has been served since, and Flipped that this was at an address of the new one.
	Returned bool `json:"returned,omitempty"`
	Flipped  bool `json:"flipped,omitempty"`
	// Stopped has the marks that only the old design's pages have, after a slight change.
	Stopped schema.Marks `json:"stopped,omitempty"`
	// Retired says that the program no longer needs the old design.
	Retired    bool                  `json:"retired,omitempty"`
	Dictionary dictionary.Dictionary `json:"dictionary,omitempty"`

	inUse  func() dictionary.Dictionary
	lookUp func() *dictionary.Index
}

// A change is a [dictionary.Extent] as it is stored.
type change string

const (
	slight     change = "slight"
	restyled   change = "restyled"
	redesigned change = "redesigned"
)

// prepare must follow any change to a design. It resets what is worked out when first needed.
// What follows from the outline is kept if was, the design before the change, had the same one.
func (d *design) prepare(was *design) *design {
	if was == nil || was.Outline != d.Outline {
		d.index = sync.OnceValue(func() *outline.Index { return outline.NewIndex(d.Outline) })
		d.checklist = sync.OnceValue(d.Outline.Checklist)
		d.parts = sync.OnceValue(func() *namedParts { return namedPartsOf(d.Outline) })
	}
	for i := range d.Links {
		l := &d.Links[i]
		l.inUse = sync.OnceValue(func() dictionary.Dictionary { return l.Dictionary.InUse(d.stillUses) })
		l.lookUp = sync.OnceValue(func() *dictionary.Index { return dictionary.NewIndex(l.inUse()) })
	}
	return d
}

// changed returns a copy of the design after an edit.
func (d *design) changed(edit func(*design)) *design {
	next := *d
	next.Links, next.Suspects = slices.Clone(d.Links), slices.Clone(d.Suspects)
	edit(&next)
	return next.prepare(d)
}

func (d *design) isForeign() bool { return d.Outline == nil }

// stillUses reports whether more than a stray page of the design has had a name.
func (d *design) stillUses(name string) bool {
	const strayOneIn = 10
	return strayOneIn*d.Names.Times(outline.NameMark(name)) > d.Names.Of
}

func (d *design) hasCounted(name string) bool { return d.Names.Seen().Has(outline.NameMark(name)) }

func (d *design) hasInOutline(name string) bool { return d.parts().names[name] }

// alwaysHad reports whether every page of the design has had a part. It goes by the outline as well as
// by the counts, since those take in the pages on which a change was only suspected.
func (d *design) alwaysHad(t namedPart) bool {
	return t.Pages == d.Outline.Pages || d.Names.IsConstant(t.Key.Mark())
}

// linkTo returns nil if the design has not been compared with the other.
func (d *design) linkTo(other id) *link {
	if i := slices.IndexFunc(d.Links, func(l link) bool { return l.From == other }); i >= 0 {
		return &d.Links[i]
	}
	return nil
}

// trustedPages is how many pages it takes to tell the site's names from one page's.
const trustedPages = 3

// A fit is how a page's census compares with a design's counts.
type fit struct {
	schema.Change
	design *design
	marks  int // in the census
}

func (d *design) fit(marks schema.Marks) fit { return fit{d.Names.Compare(marks), d, len(marks)} }

// holds reports whether the page has as many of the constant names as an unchanged one does.
func (f fit) holds() bool { return layout.Allows(f.Change, max(f.design.Names.Of, trustedPages)) }

// keepsMost reports whether the page has at least half of the constant names.
func (f fit) keepsMost() bool { return f.kept() >= 0.5 }

// A page shows nothing new if at most one in quietOneIn of its marks is new, and is unusual if more than one in unusualOneIn is.
const quietOneIn, unusualOneIn = 20, 10

// showsNothingNew reports whether the page only lacks a part of the design, so that nothing on it can have been renamed.
func (f fit) showsNothingNew() bool { return f.keepsMost() && quietOneIn*f.Gained <= f.marks }

func (f fit) isUnusual() bool { return unusualOneIn*f.Gained > f.marks }

// kept returns the share of the constant names that the page has.
func (f fit) kept() float64 { return float64(f.Kept) / float64(max(1, f.Kept+f.Lost)) }

// isOldOn reports whether a page has most of the marks that a slight change took away.
func (l *link) isOldOn(marks schema.Marks) bool {
	return read.Share(l.Stopped, marks.Has) > 0.5
}

// namedParts are the parts of an outline that have names, one for each markup, and all those names.
type namedParts struct {
	all   []namedPart
	names map[string]bool
}

type namedPart struct {
	*outline.Part
	markup string
	names  []string
}

func namedPartsOf(root *outline.Part) *namedParts {
	parts, places := &namedParts{names: map[string]bool{}}, map[string]int{}
	root.Walk(func(t, _ *outline.Part) bool {
		for numbered := range t.Numbered {
			parts.names["id="+numbered] = true
		}
		if !t.Named() {
			return true
		}
		part := namedPart{t, t.String(), t.AllNames()}
		for _, name := range part.names {
			parts.names[name] = true
		}
		i, isKnown := places[part.markup]
		switch {
		case !isKnown:
			places[part.markup] = len(parts.all)
			parts.all = append(parts.all, part)
		case t.Pages > parts.all[i].Pages:
			parts.all[i] = part
		}
		return true
	})
	return parts
}
