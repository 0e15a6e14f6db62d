package restore

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// The pages of an unchanged site differ, and one element often stands where another did. This file tells that
// from a change: in a change, a name that every page had stops, and one that no page had starts.

// A vocabulary has the tags and the names of some elements, each alone and each name with its tag.
type vocabulary map[word]bool

// A word is a tag, a name such as "class=price", or both.
type word struct{ tag, name string }

func vocabularyOf(p *outline.Page) vocabulary {
	words := vocabulary{}
	for n := range dom.Node(p.Len()) {
		if p.Kind(n) == dom.Element {
			words.add(outline.MarkupOf(p.Tag(n), p.Attrs(n)))
		}
	}
	return words
}

func (v vocabulary) add(m outline.Markup) {
	v[word{tag: m.Tag}] = true
	for _, name := range m.AllNames() {
		v[word{m.Tag, name}] = true
		v[word{name: name}] = true
	}
}

// lacks reports whether some markup has a name that the vocabulary has not on that tag or, if it has no name, such a tag.
func (v vocabulary) lacks(m outline.Markup) bool {
	names := m.AllNames()
	if names == nil {
		return !v[word{tag: m.Tag}]
	}
	return slices.ContainsFunc(names, func(name string) bool { return !v[word{m.Tag, name}] })
}

func (d *design) isConstant(t *outline.Part) bool { return t.Pages == d.index.Root.Pages }

// compare counts the design's constant names that a page has kept and lost.
func (d *design) compare(page vocabulary) (change schema.Change) {
	for w := range d.constant {
		switch {
		case w.tag != "":
		case page[w]:
			change.Kept++
		default:
			change.Lost++
		}
	}
	return change
}

// keepsNames reports whether a page has as many of the constant names as an unchanged one does.
// It reports false for a design with too few names to tell.
func (d *design) keepsNames(change schema.Change) bool {
	const enough = 10
	return change.Kept >= enough && layout.Allows(change, max(d.index.Root.Pages, trustedPages))
}

// isDependable reports whether the loss of a part says that the site has changed. On a design's first pages every part
// seems constant, so the page must then have lost nothing else: one name, or only the tag of many elements.
func (p *plan) isDependable(t *outline.Part) bool {
	isOnlyLoss := p.lost == 1 || p.lost == 0 && t.Count >= trustedPages
	return p.design.isConstant(t) && (t.Pages >= trustedPages || isOnlyLoss || p.isMissed)
}

// isRenamed reports whether such a part has stopped, and an element with new markup stands in its place.
func (p *plan) isRenamed(t *outline.Part, n dom.Node) bool {
	return p.isDependable(t) && p.page.lacks(t.Markup) && p.design.known.lacks(p.markup(n))
}
