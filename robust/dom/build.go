package dom

import "golang.org/x/net/html"

// A Builder makes a [Tree] from nodes given in document order, exactly as they
// are given: none of the HTML parser's repairs apply.
type Builder struct {
	outline  outline
	contents []content
}

// NewBuilder returns a builder that holds the document node and has room for size nodes.
func NewBuilder(size int) *Builder {
	return &Builder{outline: newOutline(size), contents: make([]content, 1, max(size, 1))}
}

// Open starts an element, which takes the nodes that follow until [Builder.Close].
// The tree keeps attrs.
func (b *Builder) Open(tag string, attrs []html.Attribute) {
	b.outline.start(Element)
	b.contents = append(b.contents, content{tag, attrs})
}

// Text adds a text node.
func (b *Builder) Text(data string) {
	b.outline.start(Text)
	b.outline.finish()
	b.contents = append(b.contents, content{data: data})
}

// Close ends the innermost open element, if there is one.
func (b *Builder) Close() {
	if b.outline.open != Root {
		b.outline.finish()
	}
}

// Tree closes all open elements and returns the tree. The builder is then spent.
func (b *Builder) Tree() *Tree {
	return &Tree{nodes: b.outline.complete(), contents: b.contents, closed: true}
}

// An outline links nodes that come in document order.
type outline struct {
	nodes []node
	open  Node // the node that takes the next one
	last  Node // its latest child
}

func newOutline(size int) outline {
	return outline{nodes: append(make([]node, 0, max(size, 1)), node{kind: Document, parent: None, prev: None}), open: Root, last: None}
}

func (o *outline) start(kind Kind) {
	o.nodes = append(o.nodes, node{kind: kind, parent: o.open, prev: o.last})
	o.open, o.last = Node(len(o.nodes)-1), None
}

func (o *outline) finish() {
	o.nodes[o.open].end = Node(len(o.nodes))
	o.open, o.last = o.nodes[o.open].parent, o.open
}

func (o *outline) complete() []node {
	for o.open != None {
		o.finish()
	}
	return o.nodes
}
