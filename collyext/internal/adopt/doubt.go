package adopt

import (
	"slices"
	"strings"

	"github.com/antchfx/htmlquery"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust"
)

// A Doubt is a selector whose matches are not what the set points at.
type Doubt struct {
	Selector          *Selector
	Matched, Expected string
}

// Doubts compares what the selectors match with a ruling that was made without their help. It takes
// the fields in doubt out of the page's lesson, lest the set learn to make the same mistake.
func (r *Ruling) Doubts(lesson robust.Labels) []Doubt {
	var doubts []Doubt
	for s, scopes := range r.scopes {
		for _, scope := range scopes {
			v := r.valueIn(s, scope)
			if !v.Status.Found() {
				continue
			}
			own, expected := s.carriers(r.page.Source(scope)), r.elements(v)
			if len(own) > 0 && differ(own, expected) {
				doubts = append(doubts, Doubt{s, TextOf(own...), TextOf(expected...)})
				if s.Used() {
					delete(lesson, s.top().field())
				}
				break
			}
		}
	}
	slices.SortFunc(doubts, func(a, b Doubt) int { return strings.Compare(a.Selector.Name, b.Selector.Name) })
	return doubts
}

// differ compares by text. For a list one shared text is enough, since wrappers may take a few items
// more or fewer than the selector does.
func differ(own, expected []*html.Node) bool {
	texts := map[string]bool{}
	for _, n := range expected {
		texts[TextOf(n)] = true
	}
	expects := func(n *html.Node) bool { return texts[TextOf(n)] }
	if len(expected) == 1 {
		return slices.ContainsFunc(own, func(n *html.Node) bool { return !expects(n) })
	}
	return !slices.ContainsFunc(own, expects)
}

func (s *Selector) top() *Selector {
	for !s.Outermost() {
		s = s.parent
	}
	return s
}

// TextOf returns the words of some elements, with single spaces between them.
func TextOf(nodes ...*html.Node) string {
	var words []string
	for _, n := range nodes {
		words = append(words, strings.Fields(htmlquery.InnerText(n))...)
	}
	return strings.Join(words, " ")
}

// sameThing reports whether two elements are one thing to a reader: one holds the other, and nothing else with text.
func sameThing(a, b *html.Node) bool { return (holds(a, b) || holds(b, a)) && TextOf(a) == TextOf(b) }

func holds(outer, n *html.Node) bool {
	for n != nil && n != outer {
		n = n.Parent
	}
	return n != nil
}

// Carrier returns the element that has the attribute for a stand-in: itself, or else
// the one within or around it that is the same thing to a reader. It returns nil if there is none.
func Carrier(standIn *html.Node, attribute string) *html.Node {
	has := func(n *html.Node) bool { return htmlquery.ExistsAttr(n, attribute) && sameThing(n, standIn) }
	if has(standIn) {
		return standIn
	}
	var inner []*html.Node
	for n := range standIn.Descendants() {
		if has(n) {
			inner = append(inner, n)
		}
	}
	switch {
	case len(inner) == 1:
		return inner[0]
	case len(inner) == 0 && standIn.Parent != nil && has(standIn.Parent):
		return standIn.Parent
	}
	return nil
}
