// Package randomtree makes small random pages for property tests.
package randomtree

import (
	"math/rand/v2"
	"strings"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/dom"
)

// A Palette is what a page is made of.
type Palette struct{ Tags, Classes, Texts []string }

// New returns a page of about size elements, nested in any way whatever HTML's rules say.
func New(r *rand.Rand, p Palette, size int) *dom.Tree {
	pick := func(from []string) string { return from[r.IntN(len(from))] }
	document, body := &html.Node{Type: html.DocumentNode}, &html.Node{Type: html.ElementNode, Data: "body"}
	document.AppendChild(body)
	elements := []*html.Node{body}
	for range size {
		n := &html.Node{Type: html.ElementNode, Data: pick(p.Tags)}
		if r.IntN(2) == 0 {
			n.Attr = []html.Attribute{{Key: "class", Val: strings.Join([]string{pick(p.Classes), pick(p.Classes)}[:1+r.IntN(2)], " ")}}
		}
		elements[r.IntN(len(elements))].AppendChild(n)
		elements = append(elements, n)
		if parent := elements[r.IntN(len(elements))]; len(p.Texts) > 0 && (parent.LastChild == nil || parent.LastChild.Type != html.TextNode) {
			parent.AppendChild(&html.Node{Type: html.TextNode, Data: pick(p.Texts)})
		}
	}
	return dom.FromHTML(document)
}
