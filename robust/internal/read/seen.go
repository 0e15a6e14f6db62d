package read

import (
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// Hides reports whether an element's own attributes hide it.
func (p *Page) Hides(n dom.Node) bool { return Hides(p.Tree, n) }

// Hides is [Page.Hides] for a bare tree.
func Hides(t *dom.Tree, n dom.Node) bool {
	_, hidden := t.Attr(n, "hidden")
	style, _ := t.Attr(n, "style")
	return hidden || strings.Contains(style, "display:none") || strings.Contains(style, "display: none")
}

// Unread reports whether an element within a text is no part of it to a reader: it is hidden or decorative, a reading aid, or an icon.
func (p *Page) Unread(n dom.Node) bool {
	switch p.Tag(n) {
	case "rt", "rp", "svg":
		return true
	}
	decorative, _ := p.Attr(n, "aria-hidden")
	return decorative == "true" || p.Hides(n)
}

// IsStandIn reports whether an element only stands in for content: it is a template for scripts, or a skeleton.
func (p *Page) IsStandIn(n dom.Node) bool {
	busy, _ := p.Attr(n, "aria-busy")
	return busy == "true" || p.Tag(n) == "template" && p.Unseen(n)
}

// SeenText returns the text of n without its [Page.Unread] parts.
func (p *Page) SeenText(n dom.Node) string {
	var parts []dom.Node
	for d := n + 1; d < p.End(n); d++ {
		if p.Unread(d) {
			parts = append(parts, d)
			d = p.End(d) - 1
		}
	}
	if parts == nil {
		return p.Text(n)
	}
	return p.TextWithout(n, parts)
}

// TextWithout returns the text of n without that of some elements within it, which are in document order.
func (p *Page) TextWithout(n dom.Node, parts []dom.Node) string {
	var text strings.Builder
	for d := n; d < p.End(n); d++ {
		for len(parts) > 0 && parts[0] < d { // it lay in a script or a template
			parts = parts[1:]
		}
		before := p.PrevSibling(d)
		followsBlock := d > n && before != dom.None && p.Block(before)
		if followsBlock || p.Block(d) {
			text.WriteByte(' ')
		}
		text.WriteString(p.Data(d))
		if len(parts) > 0 && d == parts[0] || p.Unseen(d) {
			d = p.End(d) - 1
		}
	}
	return Collapse(text.String())
}

// Strikes reports whether a tag, or a class or style, strikes a text out.
func Strikes(tag, styling string) bool {
	byTag := tag == "s" || tag == "del" || tag == "strike"
	return byTag || strings.Contains(styling, "line-through")
}
