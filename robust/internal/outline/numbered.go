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

// numberedIDs returns the ids that the key of some elements leaves out, each with the mark of its element's first text.
func (p *Page) numberedIDs(nodes []dom.Node) (ids map[string]schema.Mark) {
	for _, n := range nodes[:min(len(nodes), maxNumbered)] {
		id, _ := p.Attr(n, "id")
		if !isKeyed("id", id, hasClass(p.Attrs(n))) && len(id) <= maxNameBytes && !secret.InMarkup(id) {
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
		if p.isText(d) {
			return schema.TextMark(p.Text(d))
		}
	}
	return 0
}

// provenIDs returns the numbered ids of two parts that are known to be the site's, because more than one page had them.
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

// NumberedID returns the numbered id that an element of a part used to have, such as "id=tab3".
// It returns "" unless the element's first text points to just one.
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
