package heal

import (
	"time"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/locate"
	facts "github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/secret"
)

// An origin says how a sample came to be kept.
type origin string

const (
	byCrawling origin = "crawled" // the crawl met it
	byFetching origin = "fetched" // it was fetched again, since its values are known
	byTeaching origin = "taught"  // the caller vouches for its labels
)

// A sample is a copy of a page. It keeps the tree rather than the source, so that the
// labels' nodes keep their numbers under any later parser, whatever callbacks do to the original.
type sample struct {
	url    string
	time   time.Time
	origin origin
	// labels are those that were taught. Until it is scrubbed, any other sample has what was found on it.
	labels   robust.Labels
	nodes    []node // in document order, without the document
	closed   bool
	posted   bool
	identity identity

	// These are for a gathered page.
	lost     []string     // the fields that were not read well
	revision int          // under which that was so
	names    schema.Marks // which tell its layout
	refused  bool
	failures []failure // are not stored
	// telling says that it has known values, or one of a lost field.
	telling bool
}

// A node is an element or, without a tag, a text. This is also its stored form.
type node struct {
	Parent dom.Node `json:"in"`
	Tag    string   `json:"tag,omitempty"`
	Attrs  []string `json:"attrs,omitempty"` // names and values by turns
	Text   string   `json:"text,omitempty"`
}

// newSample copies a page, with the markup of some creases unfolded.
func newSample(page robust.Page, labels robust.Labels, why origin, creases ...read.Crease) sample {
	tree := shown(page, labels, creases)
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
func shown(page robust.Page, labels robust.Labels, creases []read.Crease) *dom.Tree {
	var texts, cells []string
	for field, label := range labels {
		if len(label.Nodes) > 0 {
			return page.Tree
		}
		some := someTexts(robust.Labels{field: label})
		texts = append(texts, some...)
		if len(label.Rows) > 0 {
			cells = append(cells, some...)
		}
	}
	p := read.NewPage(page.Tree, page.URL)
	return p.Unfold(append(locate.Creases(p, texts, cells), creases...), nil).Tree
}

func someTexts(labels robust.Labels) (texts []string) {
	const enough = 12
	mapTexts(labels, func(text string) string {
		if text != "" && len(texts) < enough {
			texts = append(texts, text)
		}
		return text
	})
	return texts
}

// lostSample copies a page on which some fields were not read well.
func lostSample(set *robust.Set, page robust.Page, result robust.Result, lost []string, why origin) sample {
	found := foundLabels(result)
	s := newSample(page, found, why, append((*core.Set)(set).Learnt().Unfolded(), read.Streamed)...)
	s.identity, s.lost, s.revision, s.refused = identify(page.Tree, found), lost, set.Revision(), result.Refusal != ""
	s.telling, s.failures = len(only(found, lost)) > 0, failuresOf(nil, result.Fields)
	return s
}

// sameItem reports whether one of two samples adds nothing to the other. A second fetch of one address does not, even if the page differs.
func (s sample) sameItem(other sample) bool {
	isFetchedAgain := s.url == other.url && !s.posted && !other.posted && (s.origin == byFetching || other.origin == byFetching)
	return (s.origin == byTeaching) == (other.origin == byTeaching) && (s.identity == other.identity || isFetchedAgain)
}

// sameLayout is the overlap of two pages' names from which they are of one layout.
const sameLayout = 0.6

func (s sample) isLike(other sample) bool { return s.names.Overlap(other.names) >= sameLayout }

// gathered returns a sample as it is stored.
func (s sample) gathered(set *robust.Set) sample {
	var known []string
	for _, values := range (*core.Set)(set).KnownAt(secret.Clean(s.url)) {
		s.telling = true
		for _, v := range values {
			known = append(known, v.Texts...)
		}
	}
	s = s.scrubbed(known...)
	if s.origin != byTeaching {
		s.labels = nil
	}
	s.names = s.readNames()
	return s
}

func (s sample) readNames() schema.Marks { return facts.New(read.NewPage(s.page().Tree, "")).Names() }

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
