// Package dom holds a page as a flat tree: its nodes are numbered in document
// order, so a subtree is a range of numbers and a set of nodes is a sorted slice.
//
// A tree keeps the document, its elements and its text nodes; comments and the
// doctype are left out. It never changes, and goroutines may share it.
package dom

import (
	"iter"

	"golang.org/x/net/html"
)

// A Node is a position in one [Tree].
type Node int32

const (
	// Root is the document node of every tree.
	Root Node = 0
	// None stands where there is no node, such as for the parent of [Root].
	None Node = -1
)

// A Kind tells documents, elements and texts apart.
type Kind uint8

// The kinds of node.
const (
	Document Kind = iota
	Element
	Text
)

// A Tree is a parsed page.
type Tree struct {
	// The nodes hold no pointers, and a parsed tree borrows its content, since
	// copying it would cost a tenth of the parse. A built tree has contents instead.
	nodes    []node
	sources  []*html.Node
	contents []content
	closed   bool
}

type node struct {
	parent, prev, end Node
	kind              Kind
}

type content struct {
	data  string // tag name or text
	attrs []html.Attribute
}

func (t *Tree) data(n Node) string {
	if t.sources != nil {
		return t.sources[n].Data
	}
	return t.contents[n].data
}

// Len returns the number of nodes. They are numbered from 0 to Len()-1.
func (t *Tree) Len() int { return len(t.nodes) }

// Kind returns what n is.
func (t *Tree) Kind(n Node) Kind { return t.nodes[n].kind }

// Tag returns an element's name, and "" for any other node.
func (t *Tree) Tag(n Node) string {
	if t.nodes[n].kind != Element {
		return ""
	}
	return t.data(n)
}

// Data returns a text node's characters as parsed, and "" for any other node.
func (t *Tree) Data(n Node) string {
	if t.nodes[n].kind != Text {
		return ""
	}
	return t.data(n)
}

// Attrs returns an element's attributes, which the caller must not change.
func (t *Tree) Attrs(n Node) []html.Attribute {
	if t.sources != nil {
		return t.sources[n].Attr
	}
	return t.contents[n].attrs
}

// Attr returns the value of the named attribute, and whether n has it.
func (t *Tree) Attr(n Node, name string) (string, bool) {
	attrs := t.Attrs(n)
	for i := range attrs {
		if attrs[i].Key == name {
			return attrs[i].Val, true
		}
	}
	return "", false
}

// Parent returns the node that holds n, or [None].
func (t *Tree) Parent(n Node) Node { return t.nodes[n].parent }

// End returns the first node after n's subtree, which is the range [n, End(n)).
func (t *Tree) End(n Node) Node { return t.nodes[n].end }

// Contains reports whether n is ancestor or lies below it.
func (t *Tree) Contains(ancestor, n Node) bool { return ancestor <= n && n < t.nodes[ancestor].end }

// PrevSibling returns the sibling before n, or [None].
func (t *Tree) PrevSibling(n Node) Node { return t.nodes[n].prev }

// NextSibling returns the sibling after n, or [None].
func (t *Tree) NextSibling(n Node) Node {
	if p, next := t.nodes[n].parent, t.nodes[n].end; p != None && next < t.nodes[p].end {
		return next
	}
	return None
}

// Children yields the children of n in order.
func (t *Tree) Children(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for c, end := n+1, t.nodes[n].end; c < end && yield(c); {
			c = t.nodes[c].end
		}
	}
}

// Source returns the parser's node for n, or nil in a tree made by a [Builder].
func (t *Tree) Source(n Node) *html.Node {
	if t.sources == nil {
		return nil
	}
	return t.sources[n]
}

// Closed reports whether the page's source closed its body or html element.
// Where a site's pages do, one that does not was probably cut off.
func (t *Tree) Closed() bool { return t.closed }
