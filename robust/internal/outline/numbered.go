package outline

import (
	"maps"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/secret"
)

// An id with a digit is mostly one item's, as "post-213" is. But some sites number the boxes of every page, as in "tab3".
// Such boxes are one part, and only the text that each begins with tells them apart once their ids have changed.

const maxNumbered = 16

// numberedIDs returns those of some elements, each with the mark of its first text.
func (p *Page) numberedIDs(nodes []dom.Node) (ids map[string]schema.Mark) {
	for _, n := range nodes[:min(len(nodes), maxNumbered)] {
		if id, _ := p.Attr(n, "id"); !isKeyed("id", id, hasClass(p.Attrs(n))) && len(id) <= maxNameBytes && !secret.InMarkup(id) {
			if ids == nil {
				ids = map[string]schema.Mark{}
			}
			ids[id] = p.firstTextMark(n)
		}
	}
	return ids
}

func (p *Page) firstTextMark(n dom.Node) schema.Mark {
	for d := n + 1; d < p.End(n); d++ {
		if p.Kind(d) == dom.Text && p.within(d).leaves > 0 {
			return schema.TextMark(p.Text(d))
		}
	}
	return 0
}

// provenIDs returns the numbered ids of two parts that are known to be the site's: an earlier page had them, and their text too.
func provenIDs(a, b *Part) map[string]schema.Mark {
	ids := map[string]schema.Mark{}
	maps.Copy(ids, a.Numbered)
	maps.Copy(ids, b.Numbered)
	for _, id := range slices.Sorted(maps.Keys(b.unproven)) {
		if len(ids) < maxNumbered && a.Seen.Has(TokenOf("id", id)) {
			ids[id] = b.unproven[id]
		}
	}
	if len(ids) == 0 {
		return nil
	}
	return ids
}

// NumberedID returns the one that an element of a part used to have, as a name, or "".
func (m *Match) NumberedID(t *Part, n dom.Node) (name string) {
	for id, text := range t.Numbered {
		switch {
		case text == 0 || text != m.page.firstTextMark(n):
		case name != "":
			return ""
		default:
			name = "id=" + id
		}
	}
	return name
}
