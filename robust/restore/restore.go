// Package restore gives a page whose markup has changed its old names back, so that the selectors of
// any crawler go on working. It needs only the page's [html.Node], and so suits colly v1 and goquery.
// With colly v2, call Protect in package collyext.
package restore

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A Template remembers the markup of one kind of page, through a few designs. Goroutines may share it.
type Template struct {
	store heal.Store
	name  string

	designs atomic.Pointer[[]*design] // the latest first
	loaded  atomic.Bool               // the store has been read
	sampler sampler

	mu      sync.Mutex
	unsaved []lesson
}

// A Report says what became of a page.
type Report struct {
	// Refusal says why nothing was restored on a page that is unlike the template, and is otherwise empty.
	Refusal string
	// Parts has those that were restored or are lost, and the first few named ones whose text differs from page to page.
	Parts []Part

	visit *visit // nil if there is nothing to restore
}

// A Part is some elements of the template.
type Part struct {
	// Was is the part as it is remembered, and Is as it now stands if that is otherwise: "span.price", or "img @src".
	// For an absent part, Is names anything else that has taken its place, such as "span.sold-out".
	Was, Is string
	// Status is [robust.Primary] for a part that is as it was, and [robust.Relocated] for one that was restored.
	// One that is not there is [robust.Failed] if it always was and the page has changed, and otherwise [robust.Absent].
	Status robust.Status
	// Count is the number of its elements that have anything in them, for a part that is as it was.
	Count int
}

// Changed reports whether any part was restored or has failed.
func (r *Report) Changed() bool {
	return slices.ContainsFunc(r.Parts, func(p Part) bool { return p.Status == robust.Relocated || p.Status == robust.Failed })
}

// Restore learns from the page that holds n, and gives it the names that it has lost. It leaves an
// unchanged page as it is, and so one of another kind, such as a block page. Pass it no error pages.
//
// The selectors are those that the program runs on the whole page, in CSS. Where one finds nothing, the program
// is evidently not up to date, and tags and levels are put back as they were. Otherwise names and tags are only added.
func (t *Template) Restore(n *html.Node, selectors ...string) Report {
	r := t.Compare(n, selectors...)
	if v := r.visit; v != nil {
		e, before := newEditor(v, v.document, v.page.Source), v.matching(v.document)
		gains := func(document *html.Node) bool {
			var gained, lost bool
			for k, matches := range v.matching(document) {
				gained = gained || matches && !before[k]
				lost = lost || before[k] && !matches
			}
			return gained && !lost
		}
		if !slices.Contains(before, false) || !e.rebuildFor(gains) {
			e.addAll()
		}
	}
	r.visit = nil
	return r
}

// Compare is [Template.Restore] without changing the page. [Report.Copy] gives a changed copy.
func (t *Template) Compare(n *html.Node, selectors ...string) Report {
	document, body := partsOf(n)
	if body == nil {
		return Report{}
	}
	v := &visit{document: document, selectors: compile(selectors)}
	designs := *t.designs.Load()
	own, older := v.place(designs, body)
	if len(older) > 0 {
		v.match(older)
	}
	learn := own != nil || len(designs) == 0 || v.known
	if !learn {
		maybe, surely := v.isAnotherKind(selectors, designs)
		learn = maybe
		if !surely {
			v.report.Refusal = "the page is unlike the template: another kind of page, a block page, or a rebuilt site"
		}
	}
	if learn && !v.usurped {
		t.learn(v, own)
	}
	if len(v.plans) > 0 {
		v.report.visit = v
	}
	return v.report
}

// Copy returns a restored copy of a page that was compared, and for each of its elements the one of the page that it stands for.
// If wanted is nil, names and tags are only added. Otherwise tags and levels are put back until wanted accepts the copy.
// It returns nil if there is nothing to restore, or wanted accepts nothing.
func (r *Report) Copy(wanted func(document *html.Node) bool) (document *html.Node, origins map[*html.Node]*html.Node) {
	if r.visit == nil {
		return nil, nil
	}
	e := r.visit.editCopy()
	if wanted == nil {
		e.addAll()
	} else if !e.rebuildFor(wanted) {
		return nil, nil
	}
	return e.document, e.origins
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

// A visit is the work on one page.
type visit struct {
	document  *html.Node
	selectors func() []cascadia.SelectorGroup
	page      *outline.Page // once it is needed

	novel   bool    // it has elements that its design lacks
	known   bool    // it is a changed page of some design
	usurped bool    // something else stands in a part's place, which would pass unseen once it was learnt
	variety *design // of which it is an unchanged page, though a glance could not tell
	plans   []*plan
	report  Report
}

func (v *visit) outlined() *outline.Page {
	if v.page == nil {
		v.page = outline.NewPage(page.New(read.NewPage(dom.FromHTML(v.document), "")))
	}
	return v.page
}

// place returns the oldest design of which the page is an unchanged one, if any, and those before it, from which it may have names restored.
func (v *visit) place(designs []*design, body *html.Node) (own *design, older []*design) {
	for i, d := range slices.Backward(designs) {
		if glance := d.index.Glance(body); !glance.Suspect {
			v.novel = glance.Unknown > 0
			if i == len(designs)-1 || !d.lesson.Follows {
				v.report.Parts = d.census(glance.Filled)
				return d, nil
			}
			return d, designs[i+1:]
		}
	}
	v.novel = true
	return nil, designs
}

// match plans what each of some designs would restore.
func (v *visit) match(designs []*design) {
	if v.outlined().Len() > outline.MaxNodes {
		v.known = true
		return
	}
	words, isMissed := vocabularyOf(v.page), slices.Contains(v.matching(v.document), false)
	for _, d := range slices.Backward(designs) {
		p := newPlan(d, d.index.Match(v.page), words, isMissed)
		if p == nil {
			continue
		}
		if !v.known {
			v.report.Parts = p.parts()
		}
		v.known = true
		if len(p.edits)+len(p.attributes) == 0 {
			v.variety = d
			v.usurped = slices.ContainsFunc(p.replaced, func(t *outline.Part) bool { return slices.Contains(p.unsure, t) })
			break // the page is only a variety of this design, and later ones have nothing to say
		}
		v.plans = append(v.plans, p)
	}
}
