// Package restore gives a page whose markup has changed its old names back, so that the selectors of
// any crawler go on working. It needs only the page's [html.Node], and so suits colly v1 and goquery.
// With colly v2, call Protect in package collyext.
//
// A [Template] knows each design of a site by counts of its names, and leaves the pages of an unchanged one alone.
// When a new design takes an old one's place, the template works out a dictionary of renamings
// between them. It keeps that, and rewrites every page of the new design by looking its names up.
package restore

import (
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/internal/css"
	"github.com/collyheal/collyheal/robust/internal/dictionary"
	"github.com/collyheal/collyheal/robust/internal/outline"
)

// A Template remembers the markup of a site's pages, through a few designs. Goroutines may share it.
type Template struct {
	store heal.Store
	name  string

	designs atomic.Pointer[designs] // with the unsaved sightings
	program atomic.Pointer[program] // the latest
	// samples picks the pages to learn from, and beginnings those that may begin a design.
	samples, beginnings sampler

	mu      sync.Mutex
	unsaved []sighting

	saving sync.Mutex // guards the rest
	saved  designs
	// loaded says that the store has been read, and behind that the latest save was not finished.
	loaded, behind bool
}

// A Report says what became of a page.
type Report struct {
	// Refusal says why nothing was restored on a page that is unlike the template, and is otherwise empty.
	Refusal string
	// Displaced says that such a page stands at an address where one of the template's did.
	Displaced bool
	// Parts has the parts that were restored or are lost, and the first few named ones whose text differs from page to page.
	Parts []Part
	// Suspected has the parts that the page seems to have under a new name. They are restored once later pages bear that out.
	Suspected []string
	// Usurpers are selectors for elements that have stood in a part's place, and are known to be something else.
	Usurpers []string

	visit *visit // nil if there is nothing to restore
}

// A Part is some elements of the template.
type Part struct {
	// Was is the part as it is remembered, and Is as it now stands if that is otherwise: "span.price", or "img @src".
	Was, Is string
	// Selector is one of the program's that asks for a name of the part, if there is one.
	Selector string
	// Status is [robust.Primary] for a part that is as it was, and [robust.Relocated] for one that was restored.
	// One that is not there is [robust.Failed] if it always was and the page has changed, and otherwise [robust.Absent].
	Status robust.Status
	// Partly says that a part has its classes back, but not its tag or its id.
	Partly bool
	// Count is the number of its elements that have anything in them, for a part that is as it was.
	Count int
	// Text is the start of the first one's.
	Text string
}

// Changed reports whether any part was restored or has failed.
func (r *Report) Changed() bool {
	return slices.ContainsFunc(r.Parts, func(p Part) bool { return p.Status == robust.Relocated || p.Status == robust.Failed })
}

// Restore learns from the page that holds n, and gives it the names that it has lost. It leaves an
// unchanged page as it is, and so one of another kind, such as a block page. Pass it no error pages.
//
// The selectors are those that the program runs on the whole page, in CSS. Tags, ids and levels are put back only if the program
// is evidently written for the old markup: a selector needs them, or the program has not been
// rebuilt since it read the old one. Otherwise classes and attributes are only added, so that updated selectors keep working.
func (t *Template) Restore(n *html.Node, selectors ...string) Report {
	r := t.Compare(Page{Node: n, Selectors: selectors})
	r.Apply()
	return r
}

// A Page is one that a program is about to read.
type Page struct {
	// Node is any of its nodes.
	Node *html.Node
	// Address may be empty. A page at a known address shows sooner that a single name has changed.
	Address string
	// Selectors are as for [Template.Restore], and Callbacks the addresses of the functions that go with them. Either may be empty.
	Selectors []string
	Callbacks []uintptr
}

// Compare is [Template.Restore] without changing the page.
func (t *Template) Compare(p Page) Report {
	document, body := partsOf(p.Node)
	if body == nil {
		return Report{}
	}
	v := &visit{
		document: document, census: outline.CensusOf(body), at: locationOf(p.Address),
		program: t.programOf(p.Selectors, p.Callbacks), comparisons: map[*design]*dictionary.Comparison{},
	}
	known := *t.designs.Load()
	own, sightings := v.examine(known, &t.samples, &t.beginnings)
	if len(sightings) > 0 {
		known, own = t.note(sightings)
	}
	return v.report(known, own)
}

// Apply changes a page that was compared as [Template.Restore] would have.
func (r *Report) Apply() {
	if r.visit != nil {
		r.Parts = r.visit.parts(r.visit.rewrite(r.visit.document, nil))
		r.visit = nil
	}
}

// Restorable reports whether a page that was compared has anything to get back.
func (r *Report) Restorable() bool { return r.visit != nil }

// Knows reports whether the page has only been restyled, and the dictionary has all the names that a selector needs.
// The selector then finds on a restored copy just what it would have found before the change.
func (r *Report) Knows(selector string) bool {
	group, err := css.Parse(selector)
	return err == nil && r.visit != nil && slices.ContainsFunc(r.visit.restorations, func(old restoration) bool {
		isUnknown := func(name string) bool { return !old.link.lookUp().Restores(name) && !r.visit.own.stillUses(name) }
		return old.link.Change == restyled && !slices.ContainsFunc(group.Names(), isUnknown)
	})
}

// Copy returns a restored copy of a page that was compared, and for each of its elements the one of the page that it stands for.
// If wanted is nil, it is changed as by [Report.Apply]. Otherwise all is put back, as in the first old design that wanted accepts.
// It returns nil if there is nothing to restore, or wanted accepts nothing.
func (r *Report) Copy(wanted func(document *html.Node) bool) (document *html.Node, origins map[*html.Node]*html.Node) {
	if r.visit == nil {
		return nil, nil
	}
	return r.visit.restoredCopy(wanted)
}

func partsOf(n *html.Node) (document, body *html.Node) {
	if n == nil {
		return nil, nil
	}
	for n.Parent != nil {
		n = n.Parent
	}
	for top := range n.ChildNodes() {
		for c := range top.ChildNodes() {
			if c.Type == html.ElementNode && c.Data == "body" {
				return n, c
			}
		}
	}
	return n, nil
}
