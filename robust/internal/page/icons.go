package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// Many pages say what a value is by a small picture before it: a telephone, a bed, a bath.

// Icon marks the picture that stands right before a value, within its element or beside it. It is 0 if there is none.
func (p *Page) Icon(n dom.Node) schema.Mark {
	const levels = 3
	if inner := p.firstShown(n); p.isIcon(inner) {
		return p.markIcon(inner)
	}
	for range levels {
		if n == dom.Root {
			break
		}
		if first := p.firstShown(p.Parent(n)); first != n {
			if p.isIcon(first) && p.nextShown(p.NextSibling(first)) == n {
				return p.markIcon(first)
			}
			break
		}
		n = p.Parent(n)
	}
	return 0
}

func (p *Page) firstShown(parent dom.Node) dom.Node {
	if p.End(parent) == parent+1 {
		return dom.None
	}
	return p.nextShown(parent + 1)
}

// nextShown returns n or the first sibling after it that is more than white space.
func (p *Page) nextShown(n dom.Node) dom.Node {
	for n != dom.None && p.Kind(n) == dom.Text && strings.TrimSpace(p.Data(n)) == "" {
		n = p.NextSibling(n)
	}
	return n
}

func (p *Page) isIcon(n dom.Node) bool {
	return n != dom.None && p.Kind(n) == dom.Element && p.End(n)-n <= maxLabelNodes && (p.Tag(n) == "svg" || p.Text(n) == "")
}

// markIcon goes by what the icon is called, or else by all that may choose its picture.
func (p *Page) markIcon(icon dom.Node) schema.Mark {
	var drawn []string
	for n := icon; n < p.End(icon); n++ {
		for _, a := range p.Attrs(n) {
			if slices.Contains([]string{"class", "src", "href", "d", "data-icon"}, a.Key) {
				drawn = append(drawn, a.Val)
			}
		}
	}
	name := cmp.Or(p.headingText(icon), strings.Join(drawn, " "))
	if name == "" {
		return 0
	}
	return schema.Fresh.Add(name).Mark()
}
