package dom

import "golang.org/x/net/html"

// A Builder makes a [Tree] from nodes given in document order, exactly as they
// are given: none of the HTML parser's repairs apply.
type Builder struct {
	nodes []node
	open  Node // the element that takes the next node
	last  Node // its latest child
}

// NewBuilder returns a builder that holds the document node and has room for size nodes.
func NewBuilder(size int) *Builder {
	nodes := make([]node, 1, max(size, 1))
	nodes[Root] = node{kind: Document, parent: None, prev: None}
	return &Builder{nodes: nodes, open: Root, last: None}
}

// Open starts an element, which takes the nodes that follow until [Builder.Close].
// The tree keeps attrs.
func (b *Builder) Open(tag string, attrs []html.Attribute) {
	b.nodes = append(b.nodes, node{kind: Element, data: tag, attrs: attrs, parent: b.open, prev: b.last})
	b.open, b.last = Node(len(b.nodes)-1), None
}

// Text adds a text node.
func (b *Builder) Text(data string) {
	n := Node(len(b.nodes))
	b.nodes = append(b.nodes, node{kind: Text, data: data, parent: b.open, prev: b.last, end: n + 1})
	b.last = n
}

// Close ends the innermost open element, if there is one.
func (b *Builder) Close() {
	if b.open == Root {
		return
	}
	b.nodes[b.open].end = Node(len(b.nodes))
	b.open, b.last = b.nodes[b.open].parent, b.open
}

// Tree closes all open elements and returns the tree. The builder is then spent.
func (b *Builder) Tree() *Tree {
	for b.open != Root {
		b.Close()
	}
	b.nodes[Root].end = Node(len(b.nodes))
	return &Tree{nodes: b.nodes, closed: true}
}
