package read

import (
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// Aside reports whether n lies beside the page's subject: in navigation, a footer, a sidebar or comments.
func (p *Page) Aside(n dom.Node) bool {
	for ; n != dom.None; n = p.Parent(n) {
		if aside, settled := p.Region(n); settled {
			return aside
		}
	}
	return false
}

// Region reports whether the element n itself declares its content to be beside the
// page's subject or to be that subject, by HTML's landmarks or the names that stand for them.
func (p *Page) Region(n dom.Node) (aside, settled bool) {
	switch p.Tag(n) {
	case "nav", "aside", "footer":
		return true, true
	case "main", "body":
		return false, true
	case "div", "section", "ul", "ol":
	default:
		return false, false
	}
	for _, a := range p.Attrs(n) {
		if a.Key != "id" && a.Key != "class" && a.Key != "role" {
			continue
		}
		for _, start := range [...]string{"comment", "related", "sidebar", "footer", "breadcrumb", "navigation", "complementary", "recommend"} {
			if strings.HasPrefix(a.Val, start) {
				return true, true
			}
		}
	}
	return false, false
}

// IsHeading reports whether a tag is one of h1 to h6.
func IsHeading(tag string) bool {
	return len(tag) == 2 && "h1" <= tag && tag <= "h6"
}
