package judge

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A label is the short text that stands before a value.
type label struct {
	text string
	// marked says that the markup or a colon makes it a label, heading that it is a heading,
	// and paired that it and the value are all that their parent holds.
	marked, heading, paired bool
}

// Bounds on a label's length and on its distance from the value.
const (
	maxLabelBytes = 48
	maxLabelNodes = 12
	maxLabelClimb = 4
)

// label returns what stands before n or, for a link or another value in an attribute, in it.
func (p *Page) label(n dom.Node, r read.Reader) label {
	if r.Attr != "" || p.isLink(n, r) {
		if own := p.short(n); own != "" {
			return label{text: own, marked: isSymbol(own) || p.namesItself(n, own)}
		}
	}
	for c := n + 1; r.Own && c < p.End(n); c = p.End(c) {
		if strings.TrimSpace(p.Data(c)) != "" {
			n = c
			break
		}
	}
	for range maxLabelClimb {
		if n == dom.Root {
			break
		}
		if p.Tag(n) == "td" {
			return p.rowLabel(n)
		}
		for before, steps := p.PrevSibling(n), 0; before != dom.None && steps < maxLabelNodes; before, steps = p.PrevSibling(before), steps+1 {
			if p.End(before)-before > maxLabelNodes {
				return label{}
			}
			if p.Unseen(before) {
				continue
			}
			if text := p.Text(before); read.HasLetter(text) || read.HasDigit(text) {
				l := p.labelIn(before, text)
				l.paired = p.nearTraits(before)&(heading|headline|link) == 0 && p.isBlankOutside(before, n)
				return l
			}
		}
		n = p.Parent(n)
	}
	return label{}
}

// isSymbol reports whether a text is no word or number, as an arrow is.
func isSymbol(text string) bool { return !read.HasLetter(text) && !read.HasDigit(text) }

// isBlankOutside reports whether two siblings are the first and the last of their parent's content.
func (p *Page) isBlankOutside(first, last dom.Node) bool {
	parent := p.Parent(first)
	for n := range p.Children(parent) {
		if (n < first || n > last) && (p.End(n) > n+1 || strings.TrimSpace(p.Data(n)) != "") {
			return false
		}
	}
	return true
}

// isLink reports whether a value is where a link leads, or the link itself.
func (p *Page) isLink(n dom.Node, r read.Reader) bool {
	return r.Attr == "href" || r.Element && p.Tag(n) == "a"
}

func (p *Page) labelIn(n dom.Node, text string) label {
	if len(text) > maxLabelBytes || !read.HasLetter(text) {
		return label{}
	}
	class, _ := p.Attr(n, "class")
	tag := p.Tag(n)
	marked := tag == "th" || tag == "dt" || tag == "label" || tag == "b" || tag == "strong" ||
		strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：") || strings.Contains(class, "label")
	return label{text: text, marked: marked, heading: read.IsHeading(tag) && tag != "h1"}
}

// rowLabel returns the label of a table cell: the cell before it if that is marked as one, or else the row's first.
func (p *Page) rowLabel(cell dom.Node) (l label) {
	cells := 0
	for c := range p.Children(p.Parent(cell)) {
		if p.Kind(c) != dom.Element {
			continue
		}
		if cells++; c < cell {
			if next := p.labelIn(c, p.short(c)); cells == 1 || next.marked {
				l = next
			}
		}
	}
	l.marked = l.marked || read.Wordy(l.text) && cells == 2
	return l
}

func (p *Page) short(n dom.Node) string {
	if p.End(n)-n > maxLabelNodes {
		return ""
	}
	if text := p.Text(n); len(text) <= maxLabelBytes {
		return text
	}
	return ""
}

// namesItself reports whether an element's text is one of its markup's words, as in <a rel=next>Next</a>.
func (p *Page) namesItself(n dom.Node, text string) bool {
	words := p.appendNodeWords(p.appendNodeWords(nil, n), max(dom.Root, p.Parent(n)))
	said := wordsOf(text)
	return len(said) <= 2 && slices.ContainsFunc(said, func(w word) bool { return slices.Contains(words, w) })
}

// sameLabel reports whether two labels are one, allowing for case, punctuation, and a unit in brackets.
func sameLabel(a, b string) bool {
	if a == b {
		return true
	}
	plain := func(s string) []string {
		if head, _, _ := strings.Cut(s, "("); read.HasLetter(head) {
			s = head
		}
		words := terms(s)
		for i, w := range words {
			words[i] = strings.TrimSuffix(w, "s")
		}
		return words
	}
	x := plain(a)
	return len(x) > 0 && slices.Equal(x, plain(b))
}
