package locate

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// Creases returns what must be unfolded for a page to show some texts, of which cells are those in records.
// Streamed markup and slots always are. Comments and <noscript> are only where needed, since they
// mostly hold dead markup, and the page's data only if it alone has the cells.
func Creases(p *read.Page, texts, cells []string) []read.Crease {
	creases := markupCreases(p, texts)
	return append(creases, dataCreases(p, creases, cells)...)
}

func markupCreases(p *read.Page, texts []string) []read.Crease {
	creases := []read.Crease{read.Streamed, read.Slotted}
	if p.Unfold([]read.Crease{read.Noscript, read.Commented}, nil) == p {
		return creases
	}
	missing := func(texts []string, creases ...read.Crease) []string {
		if len(texts) == 0 {
			return nil
		}
		page := NewPage(p.Unfold(creases, nil))
		return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return page.showsWhole(text) })
	}
	texts = missing(texts, creases...)
	for _, crease := range []read.Crease{read.Noscript, read.Commented} {
		if left := missing(texts, append(creases, crease)...); len(left) < len(texts) {
			creases, texts = append(creases, crease), left
		}
	}
	return creases
}

// dataCreases returns what unfolds a list if the page has most of its cells only in its data, once some other creases are unfolded.
func dataCreases(p *read.Page, creases []read.Crease, cells []string) []read.Crease {
	inMarkup := func(creases ...read.Crease) float64 {
		page := NewPage(p.Unfold(creases, nil))
		return read.Share(cells, func(text string) bool {
			found, _ := page.spots(page.Scope(dom.Root), text)
			return slices.ContainsFunc(found, func(s spot) bool { return s.reader.JSON == read.Route{} && s.isTelling() })
		})
	}
	if len(cells) == 0 || inMarkup(creases...) >= 0.5 {
		return nil
	}
	for _, lists := range [][]read.Crease{p.ListsWith(cells), {read.Data}} {
		if inMarkup(slices.Concat(creases, lists)...) == 1 {
			return lists
		}
	}
	return nil
}

// isTelling is false for a part of an attribute, in which any short number turns up.
func (s spot) isTelling() bool { return s.whole() || s.reader.Visible() }

// showsWhole is [Page.Shows] for the whole page, and counts only telling spots.
func (p *Page) showsWhole(text string) bool {
	// Most texts are all that an element says, which spares the search for their other copies.
	folded := read.Fold(text)
	for n := range dom.Node(p.Len()) {
		if folded != "" && p.says(n, label{text: folded}) {
			return true
		}
	}
	found, _ := p.spots(p.Scope(dom.Root), text)
	return slices.ContainsFunc(found, spot.isTelling)
}
