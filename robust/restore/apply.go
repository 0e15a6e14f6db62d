package restore

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/outline"
)

// The user may have updated the program for the new markup, so by default nothing is taken
// away: names join those that an element has, and an old tag is added as a further element.

// An editor changes a page or a copy of it, and can take its changes back.
type editor struct {
	plans    []*plan
	document *html.Node
	node     func(dom.Node) *html.Node
	origins  map[*html.Node]*html.Node // of a copy's elements
	undo     []func()
	// added keeps two designs from giving one name to different elements, or one element its tag twice.
	added   map[addition]bool
	selects func(n *html.Node, isBox bool) bool // see [visit.selects]
}

func newEditor(v *visit, document *html.Node, node func(dom.Node) *html.Node) *editor {
	return &editor{plans: v.plans, document: document, node: node, added: map[addition]bool{}, selects: v.selects}
}

// editCopy returns an editor of a copy of the page as it is now, which may lack elements that it had.
func (v *visit) editCopy() *editor {
	origins, twins := make(map[*html.Node]*html.Node, v.page.Len()/2), make(map[*html.Node]*html.Node, v.page.Len()/2)
	var clone func(n *html.Node) *html.Node
	clone = func(n *html.Node) *html.Node {
		twin := &html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data, Namespace: n.Namespace, Attr: slices.Clone(n.Attr)}
		if n.Type != html.TextNode {
			origins[twin], twins[n] = n, twin
		}
		for c := range n.ChildNodes() {
			twin.AppendChild(clone(c))
		}
		return twin
	}
	e := newEditor(v, clone(v.document), func(n dom.Node) *html.Node {
		source := v.page.Source(n)
		if twins[source] == nil { // it has been removed since, so its edits go to an element that nothing sees
			twins[source] = &html.Node{Type: html.ElementNode}
			new(html.Node).AppendChild(twins[source])
		}
		return twins[source]
	})
	e.origins = origins
	return e
}

// rebuildFor rebuilds the page as the first design under which wanted accepts it, if there is one.
func (e *editor) rebuildFor(wanted func(document *html.Node) bool) bool {
	for _, p := range e.plans {
		e.rebuild(p)
		if wanted(e.document) {
			return true
		}
		for _, undo := range slices.Backward(e.undo) {
			undo()
		}
		e.undo = nil
	}
	return false
}

func (e *editor) addAll() {
	for _, p := range e.plans {
		e.add(p)
	}
}

type addition struct {
	name string
	to   dom.Node
}

// rebuild gives elements their old tags, and takes out new wrappers.
func (e *editor) rebuild(p *plan) {
	boxes := map[dom.Node]bool{}
	for _, n := range p.match.Around {
		boxes[n] = true
	}
	var wrappers []*html.Node
	for n := range dom.Node(p.match.Len()) {
		if p.match.IsWrapper(n) && p.withinEdited(n) && !boxes[n] {
			wrappers = append(wrappers, e.node(n))
		}
	}
	e.restoreAttributes(p)
	retagged := map[dom.Node]bool{}
	for _, edit := range p.edits {
		for _, n := range edit.nodes {
			node, owner := e.keep(e.node(n)), p.match.Found[n].Part
			tag := edit.part.Tag
			switch {
			case !outline.MaySwap(node.Data, tag):
			case owner == edit.part || owner == nil && !retagged[n]:
				node.Data, node.DataAtom = tag, atom.Lookup([]byte(tag))
				retagged[n] = true
			case owner == nil && node.Data != tag, owner != nil && owner.Tag != tag: // its tag is another part's
				added := e.addTag(node, edit.part)
				e.undo = append(e.undo, func() { new(editor).unwrap(added) })
				node = added
			}
			node.Attr = named(node.Attr, edit.names)
		}
	}
	for _, w := range wrappers {
		e.unwrap(w)
	}
}

// withinEdited reports whether the change is one that may have brought a wrapper: it is widespread, or close by.
func (p *plan) withinEdited(n dom.Node) bool {
	return p.widespread || slices.ContainsFunc(p.edits, func(e edit) bool {
		i, _ := slices.BinarySearch(e.nodes, n)
		isWithin := i > 0 && p.match.Contains(e.nodes[i-1], n)
		isParent := i < len(e.nodes) && p.match.Parent(e.nodes[i]) == n
		return isWithin || isParent
	})
}

// keep notes an element's tag and attributes, which are about to change.
func (e *editor) keep(n *html.Node) *html.Node {
	tag, tagAtom, attrs := n.Data, n.DataAtom, n.Attr
	e.undo = append(e.undo, func() { n.Data, n.DataAtom, n.Attr = tag, tagAtom, attrs })
	n.Attr = slices.Clone(attrs)
	return n
}

func (e *editor) unwrap(w *html.Node) {
	parent, next, children := w.Parent, w.NextSibling, slices.Collect(w.ChildNodes())
	parent.RemoveChild(w)
	for _, c := range children {
		w.RemoveChild(c)
		parent.InsertBefore(c, next)
	}
	e.undo = append(e.undo, func() {
		for _, c := range children {
			parent.RemoveChild(c)
			w.AppendChild(c)
		}
		parent.InsertBefore(w, next)
	})
}

func (e *editor) restoreAttributes(p *plan) {
	for _, a := range p.attributes {
		for _, n := range a.nodes {
			if node := e.keep(e.node(n)); valueOf(node.Attr, a.from) != "" {
				value := html.Attribute{Key: a.key, Val: valueOf(node.Attr, a.from)}
				node.Attr = append(slices.DeleteFunc(node.Attr, func(old html.Attribute) bool { return old.Key == a.key }), value)
			}
		}
	}
}

func (e *editor) add(p *plan) {
	e.restoreAttributes(p)
	var given []addition
	for _, edit := range p.edits {
		names := slices.DeleteFunc(slices.Clone(edit.names), func(name string) bool { return e.added[addition{name, dom.None}] })
		for _, name := range names {
			given = append(given, addition{name, dom.None})
		}
		for _, n := range edit.nodes {
			node, tag := e.node(n), addition{edit.part.Tag, n}
			lacksTag := node.Data != tag.name && outline.MaySwap(node.Data, tag.name) && !e.added[tag]
			needsTag := lacksTag && (edit.part.Named() || !holdsTag(node, tag.name))
			if needsTag && !e.selects(node, len(edit.part.Parts) > 0) {
				e.added[tag] = true
				node = e.addTag(node, edit.part)
			}
			node.Attr = named(node.Attr, names)
		}
	}
	for _, a := range given {
		e.added[a] = true
	}
}

// holdsTag reports whether an element has one with a tag within it. A selector by that tag would then read the text twice.
func holdsTag(n *html.Node, tag string) bool {
	for d := range n.Descendants() {
		if d.Type == html.ElementNode && d.Data == tag {
			return true
		}
	}
	return false
}

// addTag adds an element with a part's tag. Selectors find an unnamed value by its siblings, so there it goes around n.
// Otherwise it goes within, where it changes less.
func (e *editor) addTag(n *html.Node, t *outline.Part) *html.Node {
	added := &html.Node{Type: html.ElementNode, Data: t.Tag, DataAtom: atom.Lookup([]byte(t.Tag))}
	if e.origins != nil {
		e.origins[added] = e.origins[n]
	}
	if !t.Named() && (len(t.Parts) == 0 || t.Most > 1) {
		n.Parent.InsertBefore(added, n)
		n.Parent.RemoveChild(n)
		added.AppendChild(n)
		return added
	}
	for _, c := range slices.Collect(n.ChildNodes()) {
		n.RemoveChild(c)
		added.AppendChild(c)
	}
	n.AppendChild(added)
	return added
}

// named returns some attributes with further names, such as "class=price". Selectors match any attribute
// of a key, while programs read the first, so that has all classes and a later one just the new.
func named(attrs []html.Attribute, names []string) []html.Attribute {
	var classes []string
	for _, name := range names {
		if key, value, _ := strings.Cut(name, "="); key == "class" {
			classes = append(classes, value)
		} else {
			attrs = append(attrs, html.Attribute{Key: key, Val: value})
		}
	}
	if classes == nil {
		return attrs
	}
	old := html.Attribute{Key: "class", Val: strings.Join(classes, " ")}
	if i := slices.IndexFunc(attrs, func(a html.Attribute) bool { return a.Key == "class" }); i >= 0 {
		attrs = append(attrs, attrs[i])
		attrs[i].Val += " " + old.Val
	}
	return append(attrs, old)
}
