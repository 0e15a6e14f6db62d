package read

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/internal/expr"
)

// This file flattens declarative shadow DOM. A browser shows a host's shadow tree in the place of its children. A child
// is shown only where a slot of its name stands in that tree, and a slot shows its own content only if it gets no child.

var shadowRoots = expr.Path{Steps: []expr.Step{{Name: "template", Tests: []expr.Test{{Op: expr.Has, Name: "shadowrootmode"}}}}}

// A host is an element whose shadow tree is being copied.
type host struct {
	// children are those that no slot has taken yet, by the name of theirs.
	children map[string][]*html.Node
	// outer is the host in whose shadow tree this one stands, if any. The slots among its children are that one's.
	outer *host
}

// shadowRootOf returns nil if n is no host.
func shadowRootOf(n *html.Node) *html.Node {
	for c := range n.ChildNodes() {
		mode, _ := attrOf(c, "shadowrootmode")
		if c.Data == "template" && (strings.EqualFold(mode, "open") || strings.EqualFold(mode, "closed")) {
			return c
		}
	}
	return nil
}

func (u *unfolder) copyHost(to, from, root *html.Node) {
	h := &host{children: map[string][]*html.Node{}, outer: u.host}
	for c := range from.ChildNodes() {
		if name, _ := attrOf(c, "slot"); c != root && c.Type != html.CommentNode {
			h.children[name] = append(h.children[name], c)
		}
	}
	u.host = h
	u.copyChildren(to, root)
	u.host = h.outer

	// Scripts are not shown either way, but may hold data.
	for c := range from.ChildNodes() {
		if name, _ := attrOf(c, "slot"); c.Type == html.ElementNode && c.Data == "script" && h.children[name] != nil {
			u.copyNode(to, c)
		}
	}
}

func (u *unfolder) copySlot(to, slot *html.Node) {
	h := u.host
	name, _ := attrOf(slot, "name")
	assigned := h.children[name]
	delete(h.children, name) // the first slot of a name takes them all
	if _, isHidden := attrOf(slot, "hidden"); isHidden {
		return
	}
	if assigned == nil {
		u.copyChildren(to, slot)
		return
	}
	u.host = h.outer
	for _, c := range assigned {
		u.copyNode(to, c)
	}
	u.host = h
}

func attrOf(n *html.Node, key string) (value string, has bool) {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
		return n.Attr[i].Val, true
	}
	return "", false
}
