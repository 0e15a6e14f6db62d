package main

import (
	"slices"
	"strings"

	"github.com/antchfx/htmlquery"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/internal/read"
)

// Small edits of a parsed page.

func text(data string) *html.Node { return &html.Node{Type: html.TextNode, Data: data} }

func element(tag, class string, content ...*html.Node) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: tag}
	addClass(n, class)
	for _, c := range content {
		n.AppendChild(c)
	}
	return n
}

func clone(n *html.Node) *html.Node {
	twin := &html.Node{Type: n.Type, Data: n.Data, Attr: n.Attr}
	for c := range n.ChildNodes() {
		twin.AppendChild(clone(c))
	}
	return twin
}

func attribute(n *html.Node, name string) string { return htmlquery.SelectAttr(n, name) }
func textOf(n *html.Node) string                 { return read.Collapse(htmlquery.InnerText(n)) }
func descendants(n *html.Node) []*html.Node      { return slices.Collect(n.Descendants()) }

func children(n *html.Node) []*html.Node {
	return slices.DeleteFunc(slices.Collect(n.ChildNodes()), func(c *html.Node) bool { return c.Type != html.ElementNode })
}

func holds(outer, n *html.Node) bool {
	for n != nil && n != outer {
		n = n.Parent
	}
	return n != nil
}

// outermost returns the highest element, below a table's cell, that has just the text of n.
func outermost(n *html.Node) *html.Node {
	for n.Parent != nil && !fixedTags[n.Parent.Data] && textOf(n.Parent) == textOf(n) {
		n = n.Parent
	}
	return n
}

func addClass(n *html.Node, more string) {
	if class := strings.TrimSpace(attribute(n, "class") + more); class != "" {
		n.Attr = slices.DeleteFunc(slices.Clone(n.Attr), func(a html.Attribute) bool { return a.Key == "class" })
		n.Attr = append(n.Attr, html.Attribute{Key: "class", Val: class})
	}
}

// setClass makes a class the only attribute of n.
func setClass(n *html.Node, class string) { n.Attr = []html.Attribute{{Key: "class", Val: class}} }

func setText(n *html.Node, data string) {
	for n.FirstChild != nil {
		remove(n.FirstChild)
	}
	n.AppendChild(text(data))
}

func remove(n *html.Node) *html.Node {
	if n.Parent != nil {
		n.Parent.RemoveChild(n)
	}
	return n
}

// vacate removes n, or empties it if it is a table's cell, so that the other cells stay under their headings.
func vacate(n *html.Node) {
	if n.Data == "td" {
		setText(n, "")
	} else {
		remove(n)
	}
}

func insertBefore(n, added *html.Node) { n.Parent.InsertBefore(added, n) }
func insertAfter(n, added *html.Node)  { n.Parent.InsertBefore(added, n.NextSibling) }

func wrap(n, around *html.Node) {
	insertBefore(n, around)
	around.AppendChild(remove(n))
}
