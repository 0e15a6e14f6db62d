package judge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// conflict returns why the nodes cannot be a look's counterpart, however like it they are, or "".
// It looks only at the nodes and what is next to them.
func (p *Page) conflict(look *Look, r read.Reader, nodes []dom.Node) string {
	switch first := nodes[0]; {
	case !look.Channel.inPage():
		return ""
	case len(nodes) == 1 && look.Traits&struck == 0 && p.isStruck(first, r):
		return "is struck out"
	case look.Traits&lazy == 0 && slices.ContainsFunc(nodes, func(n dom.Node) bool { return p.deferred(n, r) != "" }):
		return "is a placeholder"
	case r.Element && !p.canStandIn(look, first):
		return "is another kind of element"
	case p.keepsItsName(look, r, first):
		return ""
	}
	return cmp.Or(p.otherColumn(look, nodes), p.otherLabel(look, r, nodes))
}

// canStandIn reports whether n has what a callback may read from a link or a picture.
func (p *Page) canStandIn(look *Look, n dom.Node) bool {
	if look.Tag == "a" && look.Traits&blocks == 0 {
		return p.nearTraits(n)&link != 0
	}
	return look.Tag != "img" || p.Tag(n) == "img"
}

// keepsItsName reports whether n is named by its markup as the look was. It then keeps its meaning when its label is reworded.
func (p *Page) keepsItsName(look *Look, r read.Reader, n dom.Node) bool {
	return look.Traits&peered == 0 && look.Words != "" && look.Places.has(p.place(n)) &&
		(look.Label == "" || !p.isLink(n, r) || p.namesItself(n, look.Label))
}

func (p *Page) otherColumn(look *Look, nodes []dom.Node) string {
	if look.Column == "" {
		return ""
	}
	for _, n := range nodes {
		if column := p.column(n); column != "" && !sameLabel(column, look.Column) {
			return fmt.Sprintf("stands in the column %q", column)
		}
	}
	return ""
}

func (p *Page) otherLabel(look *Look, r read.Reader, nodes []dom.Node) string {
	if look.Label == "" || look.Column != "" && len(nodes) > 1 {
		return ""
	}
	if len(nodes) > 1 && sameLabel(p.short(nodes[0]), look.Label) {
		return "starts with the field's own label"
	}
	l := p.label(nodes[0], r)
	if l.text == "" || sameLabel(l.text, look.Label) {
		return ""
	}
	// In the old markup any other text there is a label; in new markup only one that is marked so.
	toldApartByLabel := look.Traits&peered != 0
	inOldMarkup := look.Places.has(p.place(nodes[0])) && (toldApartByLabel || l.marked)
	inNewMarkup := len(nodes) == 1 && (toldApartByLabel && l.marked || p.isLink(nodes[0], r))
	if !inOldMarkup && !inNewMarkup {
		return ""
	}
	return fmt.Sprintf("stands under the label %q", l.text)
}

// isStruck reports whether n is struck out or, where its whole text is read, a part of it is.
func (p *Page) isStruck(n dom.Node, r read.Reader) bool {
	traits := p.nearTraits(n)
	for d := n + 1; d < p.End(n) && p.End(n)-n <= maxLabelNodes && r == (read.Reader{}); d++ {
		traits = p.inherit(traits, d)
	}
	return traits&struck != 0
}
