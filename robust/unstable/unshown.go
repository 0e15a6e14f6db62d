package unstable

import (
	"cmp"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// An Unshown is a value that a page states in its metadata or its JSON. It can be a label like any text.
type Unshown struct {
	// Where is such as "meta og:title" or "Product/offers/price".
	Where string
	// Texts has one text, or the items of a list.
	Texts []string
}

// UnshownOn returns all such values, in the order of the page.
func UnshownOn(p robust.Page) (values []Unshown) {
	if p.Tree == nil {
		return nil
	}
	page := read.NewPage(p.Tree, p.URL)
	add := func(where, text string) {
		if text != "" {
			values = append(values, Unshown{where, []string{text}})
		}
	}
	for n := range dom.Node(page.Len()) {
		attr := func(key string) string { return read.Reader{Attr: key}.Text(page, n) }
		switch page.Tag(n) {
		case "title":
			add("title", page.Text(n))
		case "meta":
			add("meta "+cmp.Or(attr("property"), attr("name"), attr("itemprop"), attr("http-equiv")), attr("content"))
		case "link":
			if attr("rel") == "canonical" {
				add("link canonical", page.Resolve(attr("href")))
			}
		}
		for holder, key := range page.Holders(n, n+1, "") {
			for _, leaf := range page.Leaves(holder, key) {
				values = append(values, Unshown{leaf.Route.String(), leaf.Texts})
			}
		}
	}
	return values
}
