package outline

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/dom"
)

// IsWrapper reports whether an element is a new level. It has no part, and either holds elements
// that have one, or stands around what was its parent's own text.
func (m *Match) IsWrapper(n dom.Node) bool {
	isPlain := familyOf(m.Tag(n)) <= inline && !isIgnored(m.Tag(n))
	if m.Found[n].Part != nil || n <= m.page.body || !isPlain {
		return false
	}
	parent := m.Found[m.Parent(n)]
	parentHadText := parent.Part != nil && !parent.Kept() && parent.Part.Shape.Means[ownText] > 0
	aroundText := parentHadText && m.page.fillsParent(n) && m.page.within(n).leaves > 0
	return aroundText || m.holds[n] && !m.page.hasOwnText(n)
}

// Rebuild returns the page as it would be in the outline's markup, and for each of its nodes the one that it was made from.
func (m *Match) Rebuild() (*dom.Tree, []dom.Node) {
	b := dom.NewBuilder(m.Len())
	origins := make([]dom.Node, 1, m.Len()) // the root comes from the root
	var copyChildren func(dom.Node)
	copyChildren = func(parent dom.Node) {
		for n := range m.Children(parent) {
			switch f := m.Found[n]; {
			case m.Kind(n) == dom.Text:
				b.Text(m.Data(n))
				origins = append(origins, n)
				continue
			case m.IsWrapper(n):
				copyChildren(n)
				continue
			case f.Part == nil || f.Kept():
				b.Open(m.Tag(n), m.Attrs(n))
			default:
				b.Open(f.Part.Tag, append(f.Part.NameAttrs(), withoutNames(m.Attrs(n))...))
			}
			origins = append(origins, n)
			copyChildren(n)
			b.Close()
		}
	}
	copyChildren(dom.Root)
	return b.Tree(), origins
}

func withoutNames(attrs []html.Attribute) []html.Attribute {
	return slices.DeleteFunc(slices.Clone(attrs), func(a html.Attribute) bool { return a.Key == "class" || IsNaming(a.Key) })
}
