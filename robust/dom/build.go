package dom

import "golang.org/x/net/html"

// A Builder makes a [Tree] from nodes given in document order, exactly as they
// are given: none of the HTML parser's repairs apply.
type Builder struct {
	linker   linker
	contents []content
}

// NewBuilder returns a builder that holds the document node and has room for size nodes.
func NewBuilder(size int) *Builder {
	return &Builder{linker: newLinker(size), contents: make([]content, 1, max(size, 1))}
}

// Open starts an element, which takes the nodes that follow until [Builder.Close].
// The tree keeps attrs.
func (b *Builder) Open(tag string, attrs []html.Attribute) {
	b.linker.start(Element)
	b.contents = append(b.contents, content{tag, attrs})
}

// Text adds a text node.
func (b *Builder) Text(data string) {
	b.linker.start(Text)
	b.linker.finish()
	b.contents = append(b.contents, content{data: data})
}

// Close ends the innermost open element, if there is one.
func (b *Builder) Close() {
	if b.linker.open != Root {
		b.linker.finish()
	}
}

// Tree closes all open elements and returns the tree. The builder is then spent.
func (b *Builder) Tree() *Tree {
	return &Tree{nodes: b.linker.complete(), contents: b.contents, closed: true}
}

// A linker links nodes that come in document order.
type linker struct {
	nodes []node
	open  Node // the node that takes the next one
	last  Node // its latest child
}

func newLinker(size int) linker {
	return linker{nodes: append(make([]node, 0, max(size, 1)), node{kind: Document, parent: None, prev: None}), open: Root, last: None}
}

func (l *linker) start(kind Kind) {
	l.nodes = append(l.nodes, node{kind: kind, parent: l.open, prev: l.last})
	l.open = Node(len(l.nodes) - 1)
	l.last = None
}

func (l *linker) finish() {
	l.nodes[l.open].end = Node(len(l.nodes))
	l.last = l.open
	l.open = l.nodes[l.open].parent
}

func (l *linker) complete() []node {
	for l.open != None {
		l.finish()
	}
	return l.nodes
}
