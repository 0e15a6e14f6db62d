package outline

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A sign is a word that tells a reader what a value is: of its label, its column's heading, its unit or its link.
// A new name leaves the signs as they were. So an element with none of a part's signs is something else, however like it.

// Bounds on signs.
const (
	maxSignBytes = 16
	// trustedSigns is how many elements must have shared them.
	trustedSigns = 3
	maxSiblings  = 64
)

func (p *Page) signsOf(n dom.Node) (signs schema.Marks) {
	texts := []string{p.labelOf(n)}
	if p.Tag(n) == "td" {
		heading, _ := p.facts.ColumnHeading(n)
		texts = append(texts, heading.Text)
	}
	if p.within(n).bytes <= 2*maxSignBytes {
		text := p.Text(n)
		words := strings.Trim(text, "0123456789., \u00a0")
		isUnitOrLink := read.HasDigit(text) || p.Tag(n) == "a"
		if isUnitOrLink && len(words) <= maxSignBytes {
			texts = append(texts, words)
		}
	}
	for _, text := range texts {
		for _, word := range read.Terms(text[:min(len(text), maxTokenBytes)]) {
			if read.HasLetter(word) {
				signs = signs.With(schema.TextMark(word))
			}
		}
	}
	return signs
}

func (p *Page) someChildren(parent dom.Node) (children []dom.Node) {
	for c := range p.Children(parent) {
		if len(children) == maxSiblings {
			break
		}
		if p.Kind(c) == dom.Element {
			children = append(children, c)
		}
	}
	return children
}

// commonSigns returns the signs that all of a sample of some elements have.
func (p *Page) commonSigns(nodes []dom.Node) schema.Marks {
	signs := p.signsOf(nodes[0])
	for _, n := range read.Sample(nodes, sampled) {
		if len(signs) > 0 {
			signs = both(signs, p.signsOf(n))
		}
	}
	return signs
}

func both(a, b schema.Marks) schema.Marks {
	return slices.DeleteFunc(slices.Clone(a), func(m schema.Mark) bool { return !b.Has(m) })
}

// LostSigns reports whether most of a part's elements have none of its signs, and whether those are now on a sibling of theirs.
func (m *Match) LostSigns(t *Part) (lost, moved bool) {
	if t.Count < trustedSigns || len(t.Signs) == 0 {
		return false, false
	}
	nodes := read.Sample(m.Nodes[t], sampled)
	has := func(n dom.Node) bool { return slices.ContainsFunc(m.page.signsOf(n), t.Signs.Has) }
	lost = read.Share(nodes, has) < 0.5
	return lost, lost && slices.ContainsFunc(m.page.someChildren(m.Parent(nodes[0])), has)
}

// IsOtherKind reports whether one of a part's elements holds what the part never did.
func (m *Match) IsOtherKind(t *Part, n dom.Node) bool {
	if t.Count < trustedSigns || len(t.Parts) > 0 {
		return false
	}
	return m.lacksNumber(t, n) || m.lacksWords(t, n) || m.isOtherBadge(t, n)
}

// lacksWords reports whether a bare element has only a number where a part had words: a rating in the place of a brand.
func (m *Match) lacksWords(t *Part, n dom.Node) bool {
	isBare := len(m.Attrs(n)) == 0 && familyOf(m.Tag(n)) <= inline
	if !isBare || t.Shape.Means[digitShare] != 0 {
		return false
	}
	return read.HasDigit(m.Text(n)) && !read.HasLetter(m.Text(n))
}

// isOtherBadge reports whether a part is a badge, which comes and goes but always says the same, and an element says something else.
func (m *Match) isOtherBadge(t *Part, n dom.Node) bool {
	hasOneText := len(t.Seen) == 1 && len(t.Fixed) == 1 && t.Attrs == ""
	isBadge := hasOneText && !t.required(m.index.Above(t))
	return isBadge && read.HasLetter(m.Text(n)) && !t.Fixed.Has(schema.TextMark(strings.Trim(m.Text(n), " :")))
}

// lacksNumber reports whether an element has only words where a part had numbers, and is styled
// unlike any of the part's elements that has one: "Sold out" in the place of a price.
func (m *Match) lacksNumber(t *Part, n dom.Node) bool {
	if t.Shape.Means[digitShare] < 0.5 {
		return false
	}
	if text := m.Text(n); read.HasDigit(text) || !read.HasLetter(text) {
		return false
	}
	return !slices.ContainsFunc(read.Sample(m.Nodes[t], sampled), func(other dom.Node) bool {
		return m.stylingOf(other) == m.stylingOf(n) && read.HasDigit(m.Text(other))
	})
}

// SaysOtherwise reports whether a part's elements say that they are something else: they lack a sign, or are links that lead nowhere.
func (m *Match) SaysOtherwise(t *Part) bool {
	lost, _ := m.LostSigns(t)
	href, has := m.Attr(m.Nodes[t][0], "href")
	leadsNowhere := has && t.Kinds["href"] == addressKind && KindOf(href) != addressKind
	return lost || leadsNowhere
}
