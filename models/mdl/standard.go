package mdl

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// What a public standard dictates takes no bits to describe, since both ends of the code know
// it already; and a site cannot rename it without losing its meaning. This file is that shared
// part of the codebook: HTML, microdata, JSON-LD, Open Graph and Dublin Core.

// standard reports whether a name is from a public vocabulary, and used as that prescribes.
func (n name) standard() bool {
	prefix, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(n.value), ".", ":"), ":")
	switch n.attr {
	case "type", "http-equiv":
		return true
	case "property":
		return prefix == "og" || strings.HasPrefix(n.value, "article:") || strings.HasPrefix(n.value, "product:")
	case "name":
		return slices.Contains([]string{"author", "description", "keywords", "dc"}, prefix)
	case "rel":
		return prefix == "canonical" || prefix == "next" || prefix == "prev"
	}
	return false
}

// microdata reports whether a name is from a public vocabulary, but woven into the layout.
// It costs no bits, yet goes when the layout does.
func (n name) microdata() bool { return n.attr == "itemprop" || n.attr == "itemtype" }

// contentAttributes hold what the page says, not what it calls things.
var contentAttributes = []string{"content", "datetime", "href", "src", "srcset", "value"}

// structural reports whether every page has the tag, in the same place.
func structural(tag string) bool { return tag == "html" || tag == "head" || tag == "body" }

// singular reports whether a page should have but one of the tag, for a job that every page has.
func singular(tag string) bool { return tag == "h1" || tag == "main" }

// synonyms returns the tags that could do a tag's job. There are none where the job is the tag's
// alone, as with a link, a cell or a picture.
func synonyms(tag string) []string {
	switch tag {
	case "div":
		return []string{"section", "span", "p"}
	case "span":
		return []string{"div", "p", "strong"}
	case "h1", "h2", "h3", "h4", "h5", "h6":
		return []string{"h2", "h3", "h4", "div"}
	case "ul", "ol":
		return []string{"ul", "ol", "div"}
	case "b", "strong", "i", "em", "font", "small", "u", "label":
		return []string{"span", "strong", "em"}
	case "p", "main", "section", "article", "aside", "header", "footer", "nav", "figure", "figcaption", "address",
		"blockquote", "time", "center", "dl", "dt", "dd":
		return []string{"div"}
	}
	return nil
}

// linkedData reports whether n is a script of JSON-LD.
func linkedData(page *dom.Tree, n dom.Node) bool {
	kind, _ := page.Attr(n, "type")
	return page.Tag(n) == "script" && strings.EqualFold(strings.TrimSpace(kind), "application/ld+json")
}

// fixesChildren reports whether HTML says which children a tag has, so that none can be wrapped.
func fixesChildren(tag string) bool {
	switch tag {
	case "head", "table", "thead", "tbody", "tfoot", "tr", "ul", "ol", "select", "picture":
		return true
	}
	return false
}
