package outline

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// A Glance is what one pass by keys alone can tell of a page. It is all that an unchanged page costs.
type Glance struct {
	// Filled counts each part's elements that have anything in them, by [Index.Number].
	Filled []int32
	// Unknown counts the elements that have no part, though their parent has.
	Unknown int
	// Suspect says that a usual part is missing where such an element stands, that an element lacks an attribute, or that the page is blank.
	Suspect bool
}

// Glance follows a body through the outline.
func (x *Index) Glance(body *html.Node) Glance {
	g := Glance{Filled: make([]int32, len(x.order))}
	present := make([]bool, len(x.order))
	holdsUnknown := make([]bool, len(x.order))
	var walk func(n *html.Node, t *indexed)
	walk = func(n *html.Node, t *indexed) {
		present[t.from] = true
		if n.FirstChild != nil {
			g.Filled[t.from]++
		}
		g.Suspect = g.Suspect || t.attrs != nil && t.lacksAttribute(n.Attr)
		for c := n.FirstChild; c != nil && !t.opaque; c = c.NextSibling {
			if c.Type != html.ElementNode || isIgnored(c.Data) {
				continue
			}
			if i, found := slices.BinarySearch(t.keys, keyOf(c.Data, c.Attr)); found {
				walk(c, t.children[i])
			} else {
				g.Unknown++
				holdsUnknown[t.from] = true
			}
		}
	}
	walk(body, x.parts[x.Root])
	isBlank := !slices.Contains(present[1:], true)
	holdsUnknown[0] = holdsUnknown[0] || isBlank
	for i, t := range x.order {
		isMissing := func(c *Part) bool { return c.Usual(t) && !present[x.Number(c)] }
		g.Suspect = g.Suspect || holdsUnknown[i] && slices.ContainsFunc(t.Parts, isMissing)
	}
	return g
}

func (t *indexed) lacksAttribute(attrs []html.Attribute) bool {
	lacks := func(key string) bool {
		return !slices.ContainsFunc(attrs, func(a html.Attribute) bool { return a.Key == key })
	}
	return slices.ContainsFunc(t.attrs, lacks) || t.look.tag == "img" && Deferred(attrs, t.attrs) != ""
}

// Deferred returns the address of a picture that has come to be loaded lazily, given the attributes that it is known to have.
func Deferred(attrs []html.Attribute, known []string) string {
	for _, a := range attrs {
		lazy := strings.HasPrefix(a.Key, "data-") && (strings.HasSuffix(a.Key, "src") || a.Key == "data-original")
		if lazy && slices.Contains(known, "src") && !slices.Contains(known, a.Key) {
			return a.Val
		}
	}
	return ""
}

// Number returns a part's place in the order of the outline, outer before inner.
func (x *Index) Number(t *Part) int { return int(x.parts[t].from) }

// Parts returns them all in that order.
func (x *Index) Parts() []*Part { return x.order }

// Attributes returns those that a part's elements all have, and that a crawler may read.
func (x *Index) Attributes(t *Part) []string { return x.parts[t].attrs }

func readable(attrs string) (keys []string) {
	for key := range strings.FieldsSeq(attrs) {
		if IsReadable(key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// IsReadable reports whether an attribute is one that holds data.
func IsReadable(key string) bool {
	return strings.HasPrefix(key, "data-") && !isNaming(key) || slices.Contains([]string{"src", "href", "datetime", "content", "value"}, key)
}
