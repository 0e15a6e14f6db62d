package mdl

import (
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// What a public standard dictates takes no bits to describe, since both ends of the code know
// it already; and a site cannot rename it without losing its meaning. This file is that shared
// part of the codebook: HTML, microdata, JSON-LD, Open Graph and Dublin Core.

// standard reports whether a name is from a public vocabulary.
func (n name) standard() bool {
	switch n.attr {
	case "itemprop", "itemtype", "property", "rel", "type", "http-equiv", "lang":
		return true
	case "name":
		prefix, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(n.value), ".", ":"), ":")
		switch prefix {
		case "author", "description", "keywords", "og", "article", "dc", "dcterms":
			return true
		}
	}
	return false
}

// carriesContent reports whether an attribute holds what the page says, not what it calls things.
func carriesContent(attr string) bool {
	switch attr {
	case "content", "datetime", "href", "src", "srcset", "value":
		return true
	}
	return false
}

// structural reports whether every page has the tag, in the same place.
func structural(tag string) bool { return tag == "html" || tag == "head" || tag == "body" }

// synonyms returns the tags that could do a tag's job. There are none where the job is the tag's
// alone, as with a link, a cell or a picture.
func synonyms(tag string) []string {
	switch tag {
	case "div":
		return []string{"section", "span", "p"}
	case "span":
		return []string{"div", "p", "strong"}
	case "h2", "h3", "h4", "h5", "h6":
		return []string{"h2", "h3", "h4", "div"}
	case "ul", "ol":
		return []string{"ul", "ol", "div"}
	case "b", "strong", "i", "em", "font", "small", "u", "label":
		return []string{"span", "strong", "em"}
	case "p", "section", "article", "aside", "header", "footer", "nav", "figure", "center", "dl", "dt", "dd":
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
