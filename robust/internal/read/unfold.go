package read

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
)

// A Crease is a way in which a page sends markup out of its place, for a script to put there. To unfold it is to do that ourselves.
type Crease string

// The creases.
const (
	Streamed  Crease = "streamed" // after a skeleton, which React's script swaps it for
	Slotted   Crease = "slotted"  // beside a shadow tree, whose slots say where it is shown
	Noscript  Crease = "noscript"
	Commented Crease = "comment"
	Data      Crease = "data" // lists of records that stand only in JSON; see [Page.ListsWith] for just one
)

var placeholders = expr.Path{Steps: []expr.Step{{Name: "template", Tests: []expr.Test{{Op: expr.Has, Name: "id"}}}}}

// Unfold returns the page with the markup of some creases in its place, or the page itself if it has none.
// It takes only markup that passes the test, which may be nil.
func (p *Page) Unfold(creases []Crease, test func(markup string) bool) *Page {
	if p.Source(dom.Root) == nil {
		return p
	}
	u := unfolder{creases: creases, test: test, originals: map[*html.Node]*html.Node{}, parts: map[string]*html.Node{}}
	if slices.Contains(creases, Streamed) && len(p.Select(placeholders, p.Scope(dom.Root))) > 0 {
		u.findParts(p)
	}
	if slices.ContainsFunc(creases, Crease.IsData) {
		u.records = p.recordsMarkup(creases)
	}
	if test != nil && !test(u.records) {
		u.records = ""
	}
	u.hasShadows = slices.Contains(creases, Slotted) && len(p.Select(shadowRoots, p.Scope(dom.Root))) > 0
	if len(u.parts) == 0 && !u.hasShadows && u.records == "" && !u.hasMarkup(p) {
		return p
	}
	root := &html.Node{Type: html.DocumentNode}
	u.copyChildren(root, p.Source(dom.Root))
	unfolded := NewPage(dom.FromHTML(root), p.URL)
	unfolded.folded = p
	unfolded.origins = make([]dom.Node, unfolded.Len())
	for n := dom.Node(1); int(n) < unfolded.Len(); n++ {
		if original, isCopy := u.originals[unfolded.Source(n)]; isCopy {
			unfolded.origins[n] = p.NodeOf(original)
		} else {
			unfolded.origins[n] = unfolded.origins[unfolded.Parent(n)]
		}
	}
	return unfolded
}

// Sent returns what n was on the page as it was sent. For unfolded markup, that is the element which held it.
func (p *Page) Sent(n dom.Node) dom.Node {
	if p.folded == nil || n == dom.None {
		return n
	}
	return p.folded.Sent(p.origins[n])
}

// Unfolded returns what has become of some sorted nodes of the page as it was sent.
func (p *Page) Unfolded(sent []dom.Node) (nodes []dom.Node) {
	for n := range dom.Node(p.Len()) {
		_, isAsked := slices.BinarySearch(sent, p.Sent(n))
		if isAsked && (n == dom.Root || p.Sent(p.Parent(n)) != p.Sent(n)) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// Closed reports whether the page as it was sent closed its body.
func (p *Page) Closed() bool {
	if p.folded != nil {
		return p.folded.Closed()
	}
	return p.Tree.Closed()
}

type unfolder struct {
	creases []Crease
	test    func(string) bool
	// originals has, for each copy of a node, the page's own.
	originals map[*html.Node]*html.Node
	// parts has what was streamed, by the id of its placeholder, and moved all that was sent to hold it.
	parts map[string]*html.Node
	moved map[*html.Node]bool
	// records is the page's data as markup.
	records string
	// hasShadows says that shadow trees are to be flattened, and host is the one whose tree is being copied.
	hasShadows bool
	host       *host
}

// findParts pairs each placeholder "B:1" or "P:1" with the hidden element "S:1".
func (u *unfolder) findParts(p *Page) {
	segments := map[string]dom.Node{}
	for _, n := range p.Select(expr.Path{Steps: []expr.Step{{Tests: []expr.Test{{Op: expr.Infix, Name: "id", Value: "S:"}}}}}, p.Scope(dom.Root)) {
		id, _ := p.Attr(n, "id")
		segments[id] = n
	}
	u.moved = map[*html.Node]bool{}
	toSegment := strings.NewReplacer("B:", "S:", "P:", "S:")
	for _, n := range p.Select(placeholders, p.Scope(dom.Root)) {
		id, _ := p.Attr(n, "id")
		segment, sent := segments[toSegment.Replace(id)]
		if !sent {
			continue
		}
		outer := segment
		for outer > dom.Root && !p.Hides(outer) && segment-outer < 3 { // a part of a table comes in a hidden table
			outer = p.Parent(outer)
		}
		if p.Hides(outer) && !p.Contains(outer, n) {
			u.parts[id] = p.Source(segment)
			u.moved[p.Source(outer)] = true
		}
	}
}

func (u *unfolder) hasMarkup(p *Page) bool {
	if !slices.Contains(u.creases, Noscript) && !slices.Contains(u.creases, Commented) {
		return false
	}
	for n := range p.Source(dom.Root).Descendants() {
		if u.markupIn(n) != "" {
			return true
		}
	}
	return false
}

func (u *unfolder) markupIn(n *html.Node) (markup string) {
	isNoscript := n.Type == html.ElementNode && n.Data == "noscript"
	switch {
	case n.Type == html.CommentNode && n.Parent.Type == html.ElementNode && slices.Contains(u.creases, Commented):
		markup = n.Data
	case isNoscript && n.FirstChild != nil && slices.Contains(u.creases, Noscript):
		markup = n.FirstChild.Data
	}
	if !strings.HasPrefix(strings.TrimSpace(markup), "<") || u.test != nil && !u.test(markup) {
		return ""
	}
	return markup
}

func (u *unfolder) copyChildren(to, from *html.Node) {
	for n := from.FirstChild; n != nil; n = n.NextSibling {
		id, _ := attrOf(n, "id")
		part := u.parts[id]
		if part == nil || n.Data != "template" {
			u.copyNode(to, n)
			continue
		}
		delete(u.parts, id)
		u.copyChildren(to, part)
		if strings.Contains(id, "B:") {
			n = skeletonEnd(n)
		}
	}
	if from.Data == "body" && from.Type == html.ElementNode && u.records != "" {
		appendMarkup(to, u.records)
	}
}

func (u *unfolder) copyNode(to, n *html.Node) {
	switch markup := u.markupIn(n); {
	case markup != "":
		appendMarkup(to, markup)
	case u.host != nil && n.Type == html.ElementNode && n.Data == "slot":
		u.copySlot(to, n)
	case !u.moved[n]:
		twin := &html.Node{Type: n.Type, Data: n.Data, DataAtom: n.DataAtom, Namespace: n.Namespace, Attr: n.Attr}
		u.originals[twin] = n
		to.AppendChild(twin)
		if root := shadowRootOf(n); root != nil && u.hasShadows {
			u.copyHost(twin, n, root)
		} else {
			u.copyChildren(twin, n)
		}
	}
}

func appendMarkup(to *html.Node, markup string) {
	context := &html.Node{Type: html.ElementNode, Data: to.Data, DataAtom: atom.Lookup([]byte(to.Data))}
	nodes, _ := html.ParseFragment(strings.NewReader(markup), context) // one that nests too deep stays folded
	for _, c := range nodes {
		to.AppendChild(c)
	}
}

// skeletonEnd returns the comment "/$" that closes the skeleton after a placeholder, or without one the placeholder.
func skeletonEnd(placeholder *html.Node) *html.Node {
	open := 1
	for n := placeholder.NextSibling; n != nil; n = n.NextSibling {
		if n.Type == html.CommentNode && strings.HasPrefix(n.Data, "$") {
			open++
		} else if n.Type == html.CommentNode && n.Data == "/$" {
			open--
		}
		if open == 0 {
			return n
		}
	}
	return placeholder
}
