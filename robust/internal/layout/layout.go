// Package layout knows the designs that a site has had, and says which of them a page is of.
//
// What is new on a page says almost nothing: half of the pages of an unchanged site show something that
// three others did not. What a page has lost says a great deal. So a layout counts how many of its
// pages had each name, and a page that keeps the constant names is of that layout, whatever else it shows.
//
// A name is an element's tag and classes with those of two ancestors, so tags serve where a site has few classes.
package layout

import (
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/secret"
)

// A Layout is one design of a site's pages. It never changes once it is built, so goroutines may share it.
type Layout struct {
	// ID is the revision that was learnt from its pages. It is negative for a layout that only a crawl has seen.
	ID   int      `json:"revision"`
	URLs []string `json:"urls,omitempty"`

	// Names and Texts count the pages that had each.
	Names schema.Counts `json:"names,omitzero"`
	Texts schema.Counts `json:"words,omitzero"`
	// Routes marks the routes to the values in the pages' JSON-LD.
	Routes schema.Marks `json:"routes,omitempty"`
	// Spare is how many of the names only seem constant, because an earlier format kept no counts.
	Spare int `json:"spare,omitempty"`

	// Nodes and Prose are the least that a page had of nodes and of running text.
	Nodes int `json:"nodes"`
	Prose int `json:"prose"`
	// Closed says that every page closed its body.
	Closed bool `json:"closed,omitempty"`
	// Unfolded has the creases that were unfolded on the pages, and so must be on later ones.
	Unfolded []read.Crease `json:"unfolded,omitempty"`

	// Outline returns the names as a tree, in which those of a restyled page can be found again.
	// It is nil unless a memory has one.
	Outline func() *outline.Index `json:"-"`

	earlier
}

// earlier is what formats 1 and 2 stored: all that any page had, and the least number of names on one.
type earlier struct {
	AllNames schema.Marks `json:"places,omitempty"`
	AllTexts schema.Marks `json:"texts,omitempty"`
	Kinds    int          `json:"kinds,omitempty"`
	Data     schema.Marks `json:"data,omitempty"` // unused, but a file with an unknown key is refused
}

// Upgrade begins the counts of a layout of an earlier format.
func (l *Layout) Upgrade() {
	l.Names, l.Texts = schema.CountsOf(l.AllNames), schema.CountsOf(l.AllTexts)
	l.Spare = max(0, len(l.AllNames)-l.Kinds)
	l.earlier = earlier{}
}

// New returns the layout of some example pages.
func New(pages []*page.Page) *Layout {
	l := &Layout{Nodes: math.MaxInt, Prose: math.MaxInt, Closed: true}
	for _, p := range pages {
		l.Nodes, l.Prose = min(l.Nodes, p.Len()), min(l.Prose, p.Survey().Prose)
		l.Closed = l.Closed && p.Closed()
		if address := secret.Clean(p.URL); address != "" && !slices.Contains(l.URLs, address) {
			l.URLs = append(l.URLs, address)
		}
		for _, leaf := range p.LinkedData() {
			l.Routes = l.Routes.With(p.PlaceOf(&leaf))
		}
		l.Names = l.Names.With(within(l.Names, p.Names()))
		l.Texts = l.Texts.With(within(l.Texts, TextsOf(p)))
	}
	return l
}

// maxMarks bounds a layout's names, and its texts, to about 12 KB in a file.
const maxMarks = 3000

// within returns those of some marks that the counts have, and as many others as there is room for.
func within(counts schema.Counts, marks schema.Marks) schema.Marks {
	room := maxMarks - len(counts.Seen())
	return slices.DeleteFunc(slices.Clone(marks), func(m schema.Mark) bool {
		if counts.Seen().Has(m) {
			return false
		}
		room--
		return room < 0
	})
}

// TextsOf marks the texts of a page, or the first of them if they are very many.
func TextsOf(p *page.Page) schema.Marks {
	s := p.Survey()
	if all := s.Marks(); len(all) <= maxMarks/2 {
		return all
	}
	first := map[schema.Mark]bool{}
	for i := 0; len(first) < maxMarks/2; i++ {
		first[s.Mark(i)] = true
	}
	return slices.Sorted(maps.Keys(first))
}

// With returns the layout with the names and texts of more pages, oldest first, and with an outline unless that is nil.
func (l Layout) With(names, texts []schema.Marks, root *outline.Part) *Layout {
	l.Names = countLosses(l.Names, names)

	// A text of the crawl is the site's own, and not an item's, once several pages have had it.
	const several = 3
	times, known := schema.CountsOf(texts...), l.Texts.Seen()
	isItems := func(m schema.Mark) bool { return times.Times(m) < several && !known.Has(m) }
	for _, page := range texts {
		l.Texts = l.Texts.With(slices.DeleteFunc(slices.Clone(page), isItems))
	}
	if root != nil {
		l.Outline = sync.OnceValue(func() *outline.Index { return outline.NewIndex(root) })
	}
	return &l
}

// countLosses counts pages, but not the loss of a constant name until that name has come back.
// Otherwise a change would soon hide behind the pages that it has changed.
func countLosses(counts schema.Counts, pages []schema.Marks) schema.Counts {
	later := make([]schema.Marks, len(pages)+1)
	for i, names := range slices.Backward(pages) {
		later[i] = later[i+1].Union(names)
	}
	for i, names := range pages {
		stopped := slices.DeleteFunc(counts.Constant(), later[i].Has)
		counts = counts.With(names.Union(stopped))
	}
	return counts
}

// IsFixed reports whether all but a few of several pages have had a text.
func (l *Layout) IsFixed(text schema.Mark) bool {
	return l.Texts.Of > 1 && l.Texts.IsConstant(text)
}

// A page may lack a tenth of a layout's constant names, and more while few pages have been counted.
// On real sites, 95% of the unchanged pages stay within that, and all but the smallest redesigns do not.
const (
	leeway      = 0.1
	firstLeeway = 0.2
	// fewNames may always be missing, which is all of a small page's leeway.
	fewNames = 2
)

// Allows reports whether an unchanged site may show a change in the names that have been constant on so many pages.
func Allows(c schema.Change, pages int) bool {
	allowed := float64(c.Kept+c.Lost) * (leeway + firstLeeway/float64(max(1, pages)))
	return float64(c.Lost) <= max(allowed, fewNames)
}
