package heal

import (
	"fmt"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/locate"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// An origin says why the labels of a sample are believed.
type origin string

const (
	byAgreement origin = "agreed"   // independent evidence agreed on them
	byRecall    origin = "recalled" // they were known from an earlier visit
	byTeaching  origin = "taught"   // the caller vouches for them
)

// A sample is a labelled copy of a page. It keeps the tree rather than the source, so that the
// labels' nodes keep their numbers under any later parser, whatever callbacks do to the original.
type sample struct {
	url      string
	time     time.Time
	origin   origin
	labels   robust.Labels
	nodes    []node // in document order, without the document
	closed   bool
	posted   bool
	identity identity // set only until the worker takes the sample; it is not stored
}

// A node is an element or, without a tag, a text. This is also its stored form.
type node struct {
	Parent dom.Node `json:"in"`
	Tag    string   `json:"tag,omitempty"`
	Attrs  []string `json:"attrs,omitempty"` // names and values by turns
	Text   string   `json:"text,omitempty"`
}

func newSample(page robust.Page, labels robust.Labels, why origin) sample {
	tree := shown(page, labels)
	nodes := make([]node, tree.Len()-1)
	for i := range nodes {
		n := dom.Node(i + 1)
		attrs := make([]string, 0, 2*len(tree.Attrs(n)))
		for _, a := range tree.Attrs(n) {
			attrs = append(attrs, a.Key, a.Val)
		}
		nodes[i] = node{tree.Parent(n), tree.Tag(n), attrs, tree.Data(n)}
	}
	labels = mapTexts(labels, func(text string) string { return text })
	return sample{url: page.URL, time: now(), origin: why, labels: labels, nodes: nodes, closed: page.Tree.Closed(), posted: page.Posted}
}

// shown returns the page's tree, unfolded if a label stands in markup that was sent out of its place,
// as in a comment. That must happen now, since a sample keeps no comments.
func shown(page robust.Page, labels robust.Labels) *dom.Tree {
	const enough = 100
	var texts []string
	for _, label := range labels {
		if len(label.Nodes) > 0 {
			return page.Tree
		}
	}
	mapTexts(labels, func(text string) string {
		if text != "" && len(texts) < enough {
			texts = append(texts, text)
		}
		return text
	})
	p := read.NewPage(page.Tree, page.URL)
	return p.Unfold(locate.Creases(p, texts), nil).Tree
}

func (s sample) sameItem(other sample) bool { return s.identity == other.identity }

// page builds the page again. It goes through the parser's nodes, on which XPaths written by hand run.
func (s sample) page() robust.Page {
	built := make([]html.Node, len(s.nodes)+1)
	built[dom.Root].Type = html.DocumentNode
	for i, n := range s.nodes {
		b := &built[i+1]
		b.Type, b.Data = html.TextNode, n.Text
		if n.Tag != "" {
			b.Type, b.Data = html.ElementNode, n.Tag
		}
		for a := 0; a+1 < len(n.Attrs); a += 2 {
			b.Attr = append(b.Attr, html.Attribute{Key: n.Attrs[a], Val: n.Attrs[a+1]})
		}
		built[n.Parent].AppendChild(b)
	}
	// Reuse reads from the source only whether the page was closed, and returns no error for either of these.
	source := "<html>"
	if s.closed {
		source += "</html>"
	}
	tree, _ := dom.Reuse(&built[dom.Root], []byte(source), "")
	return robust.Page{Tree: tree, URL: s.url, Posted: s.posted}
}

// gist returns the first text of a label, or of a list all of them.
func (s sample) gist(l robust.Label) string {
	switch {
	case len(l.Nodes) > 0:
		p := read.NewPage(s.page().Tree, "")
		return p.Describe(l.Nodes[0], p.Text(l.Nodes[0]))
	case len(l.Rows) > 0:
		return fmt.Sprint(l.Rows)
	}
	return l.Text + strings.Join(l.Items, " ")
}

// size is about the bytes that the sample takes when stored, before compression.
func (s sample) size() int {
	size := 0
	for _, n := range s.nodes {
		size += 32 + len(n.Tag) + len(n.Text)
		for _, a := range n.Attrs {
			size += 3 + len(a)
		}
	}
	return size
}

func (n node) attr(name string) string {
	for i := 0; i+1 < len(n.Attrs); i += 2 {
		if n.Attrs[i] == name {
			return n.Attrs[i+1]
		}
	}
	return ""
}
