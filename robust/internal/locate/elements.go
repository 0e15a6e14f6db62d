package locate

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// This file finds elements, as against values, by what they are known to show.

// Showing returns the elements within a node that [read.Page.Describe] gives as text. Of nested ones, it takes
// a link if asked to, and otherwise the innermost. Those beside the page's subject count only if there are no others.
func (p *Page) Showing(within dom.Node, text string, link bool) (found []dom.Node) {
	l := label{text: read.Fold(text)}
	for n := within + 1; n < p.End(within); n++ {
		own := p.text(n)
		if p.Kind(n) != dom.Element || p.Tag(n) == "title" || p.Tag(n) == "head" || !l.is(own) && (own != "" || p.Describe(n, "") != text) {
			continue
		}
		if last := len(found) - 1; last < 0 || !p.Contains(found[last], n) {
			found = append(found, n)
		} else if !link || p.Tag(found[last]) != "a" {
			found[last] = n
		}
	}
	if main := slices.DeleteFunc(slices.Clone(found), p.Aside); len(main) > 0 {
		return main
	}
	return found
}
