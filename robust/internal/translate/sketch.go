package translate

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/internal/css"
	"github.com/collyheal/collyheal/robust/internal/outline"
)

// A sketch is a page made from an outline, with an element for each part. It has no texts, and its siblings have no
// order. So a selector is loosened before it runs on one: it keeps only its tags, its names and its combinators.

// maxElements stops the copies of parts that have several ids.
const maxElements = 20_000

// sketchOf returns the document for an outline, and its elements in their order with the part of each.
func sketchOf(root *outline.Part) (document *html.Node, elements []*html.Node, parts map[*html.Node]*outline.Part) {
	parts = map[*html.Node]*outline.Part{}
	var draw func(t *outline.Part, isWhole bool) *html.Node
	draw = func(t *outline.Part, isWhole bool) *html.Node {
		n := elementOf(t)
		parts[n] = t
		// An outline has no order, so every part is drawn twice, and then each sibling stands before each.
		// The first time it is drawn without most of its insides, or the sketch would double at every level.
		if isWhole || len(t.Parts) == 1 {
			for _, c := range t.Parts {
				n.AppendChild(draw(c, false))
			}
		}
		if !isWhole {
			return n
		}
		for _, c := range t.Parts {
			n.AppendChild(draw(c, true))
			for _, id := range slices.Sorted(maps.Keys(c.Numbered)) {
				if !slices.Contains(c.Names, "id="+id) && len(parts) < maxElements {
					twin := draw(c, true)
					twin.Attr = append(twin.Attr, html.Attribute{Key: "id", Val: id})
					n.AppendChild(twin)
				}
			}
		}
		return n
	}
	top := &html.Node{Type: html.ElementNode, Data: "html"}
	top.AppendChild(draw(root, true))
	document = &html.Node{Type: html.DocumentNode}
	document.AppendChild(top)
	return document, slices.Collect(document.Descendants()), parts
}

func elementOf(t *outline.Part) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: t.Tag, Attr: t.NameAttrs()}
	for key := range strings.FieldsSeq(t.Attrs) {
		if key != "src" { // or it would never be seen to have moved
			n.Attr = append(n.Attr, html.Attribute{Key: key, Val: "unknown"})
		}
	}
	return n
}

// isAboutName reports whether a test asks for a class, an id or the like, in whole or in part.
func isAboutName(test string) bool {
	key := css.AttributeOf(test)
	return key == "class" || outline.IsNaming(key)
}

// loosened returns a selector without the tests that a sketch cannot answer, such as those of text and position.
func loosened(chain css.Chain) css.Chain {
	loose := slices.Clone(chain)
	for i, c := range chain {
		loose[i].Tests = slices.DeleteFunc(slices.Clone(c.Tests), func(test string) bool { return !isAboutName(test) && !isExclusion(test) })
		if c.Combinator == "+" {
			loose[i].Combinator = "~"
		}
	}
	return loose
}

// isExclusion reports whether a test is like ":not(.sold)", which a sketch can answer.
func isExclusion(test string) bool {
	name, argument := css.Pseudo(test)
	if name != "not" {
		return false
	}
	group, err := css.Parse(argument)
	isOneCompound := err == nil && len(group) == 1 && len(group[0]) == 1
	return isOneCompound && group[0].String() == loosened(group[0]).String()
}

// holdsOne reports whether each of a part's elements has had just one child.
func holdsOne(t *outline.Part) bool {
	children := 0
	for _, c := range t.Parts {
		children += c.Count
	}
	return children <= t.Count
}
