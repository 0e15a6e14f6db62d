package dictionary

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A Page is a document made ready to be compared with outlines. It is for one goroutine.
type Page struct {
	*outline.Page
	// These are filled in when it is first compared. They have each element's names, and the elements by name and by tag.
	names         [][]string
	byName, byTag map[string][]dom.Node
}

// NewPage takes a few passes over a document.
func NewPage(document *html.Node) *Page {
	return &Page{Page: outline.NewPage(page.New(read.NewPage(dom.FromHTML(document), "")))}
}

func (p *Page) index() {
	if p.names != nil {
		return
	}
	p.names = make([][]string, p.Len())
	p.byName, p.byTag = map[string][]dom.Node{}, map[string][]dom.Node{}
	for n := range dom.Node(p.Len()) {
		if p.Kind(n) != dom.Element {
			continue
		}
		p.names[n] = outline.MarkupOf(p.Tag(n), p.Attrs(n)).AllNames()
		p.byTag[p.Tag(n)] = append(p.byTag[p.Tag(n)], n)
		for _, name := range p.names[n] {
			p.byName[name] = append(p.byName[name], n)
		}
	}
}

func (p *Page) has(name string) bool { return p.byName[name] != nil }

// find returns the elements that a rule matches.
func (p *Page) find(r *rule) []dom.Node {
	candidates := p.byTag[r.tag]
	if len(r.names) > 0 {
		candidates = p.byName[r.names[0]]
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(n dom.Node) bool { return !r.matches(p.Source(n)) })
}

// lastingNames returns an element's names, but for those that may be one item's own.
func (p *Page) lastingNames(n dom.Node) []string {
	return outline.MarkupOf(p.Tag(n), p.Attrs(n)).LastingNames()
}
