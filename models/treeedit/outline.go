package treeedit

import (
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// An outline is a page with what the traits of its nodes need, found in linear time.
type outline struct {
	*dom.Tree
	facts   []facts
	objects map[dom.Node][]object // of each JSON-LD script
}

type facts struct {
	name     string // see nameOf
	zone     string // the nearest landmark around the node
	text     int32  // bytes of visible text in the subtree
	elements int32  // in the subtree
	kids     int32  // children that are not blank
	blank    bool
	drawn    bool // whether it is part of an <svg> without text, which changes only as a whole
	ownText  bool
	row      bool // whether a sibling is just like it
	headline bool // whether the subtree has an <h1>
	linked   bool // whether the subtree has JSON-LD
}

func newOutline(page *dom.Tree) *outline {
	o := &outline{Tree: page, facts: make([]facts, page.Len()), objects: map[dom.Node][]object{}}
	for n := dom.Node(page.Len() - 1); n > dom.Root; n-- {
		o.sumUp(n)
	}
	first := map[rowKey]dom.Node{}
	for n := dom.Root + 1; int(n) < page.Len(); n++ {
		f, parent := &o.facts[n], &o.facts[page.Parent(n)]
		f.drawn = parent.zone == "svg" && parent.text == 0
		f.zone = parent.zone
		switch page.Tag(n) {
		case "":
			continue
		case "head", "body", "nav", "header", "footer", "aside", "main", "article", "form", "svg", "table":
			f.zone = page.Tag(n)
		}
		if parent.kids < 2 {
			continue
		}
		key := o.rowKey(n, page.Parent(n))
		if sibling, seen := first[key]; seen {
			f.row, o.facts[sibling].row = true, true
		} else {
			first[key] = n
		}
	}
	return o
}

// sumUp completes the facts of n, whose children have theirs, and adds them to its parent's.
func (o *outline) sumUp(n dom.Node) {
	f, parent := &o.facts[n], &o.facts[o.Parent(n)]
	if o.Kind(n) == dom.Text {
		f.text = int32(len(strings.TrimSpace(o.Data(n))))
		f.blank = f.text == 0
		if f.blank {
			return
		}
		parent.ownText = true
	} else {
		f.name = nameOf(o.Tree, n)
		f.headline = f.headline || o.Tag(n) == "h1"
		f.elements++
		if f.name == linkedData {
			o.objects[n] = objectsIn(o.source(n))
			f.linked = true
			if objects := o.objects[n]; len(objects) > 0 {
				f.name += " " + objects[0].kind
			}
		}
		if o.Unseen(n) {
			f.text = 0
		}
	}
	parent.kids++
	parent.text += f.text
	parent.elements += f.elements
	parent.headline = parent.headline || f.headline
	parent.linked = parent.linked || f.linked
}

const linkedData = "application/ld+json"

// nameOf returns what tells an element of the page's metadata from others of its tag, or "".
func nameOf(page *dom.Tree, n dom.Node) string {
	var naming []string
	switch page.Tag(n) {
	case "meta":
		naming = []string{"property", "name", "itemprop", "http-equiv"}
	case "link":
		naming = []string{"rel", "itemprop"}
	case "script":
		naming = []string{"type"}
	}
	for _, attr := range naming {
		if value, _ := page.Attr(n, attr); value != "" {
			return value
		}
	}
	return ""
}

// source returns the text of a script.
func (o *outline) source(n dom.Node) string {
	if o.End(n) == n+1 {
		return ""
	}
	return o.Data(n + 1)
}

// A rowKey is the same for the rows of one list.
type rowKey struct {
	parent           dom.Node
	tag, name, class string
}

func (o *outline) rowKey(n, parent dom.Node) rowKey {
	class, _ := o.Attr(n, "class")
	return rowKey{parent, o.Tag(n), o.facts[n].name, class}
}

// isFrame reports whether n is a node that every page has, in its one place.
func (o *outline) isFrame(n dom.Node) bool {
	switch o.Tag(n) {
	case "html", "head", "body":
		return true
	}
	return n == dom.Root
}

// isSealed reports whether n is an element that cannot hold other elements.
func (o *outline) isSealed(n dom.Node) bool {
	switch o.Tag(n) {
	case "title", "textarea", "option", "meta", "link", "base", "img", "br", "hr", "input", "source", "wbr":
		return true
	}
	return o.Unseen(n)
}

// around returns the innermost node that holds both a and b.
func around(page *dom.Tree, a, b dom.Node) dom.Node {
	for !page.Contains(a, b) {
		a = page.Parent(a)
	}
	return a
}
