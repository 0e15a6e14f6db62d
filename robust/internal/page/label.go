package page

import (
	"slices"
	"strings"
	"unicode"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Label is a short text beside a value, which may say what the value is.
type Label struct {
	Text string
	// Node has the text. It is the value's own node if the text is a link's name, or the rest of a text that is cut.
	Node dom.Node
	Bond Bond
}

// A Bond says how surely a label belongs to the value beside it.
type Bond int

// The bonds, weakest first.
const (
	Apart  Bond = iota // it only comes next
	Near               // it shares a line with the value, or is a heading right above it
	Paired             // it and the value are all that an element holds
	Marked             // a tag, a class or a colon makes it a label
)

// A Side is one side of a value.
type Side int

// The sides.
const (
	Before Side = -1
	After  Side = 1
)

// Bounds on a label.
const (
	MaxLabelBytes = 48
	// maxLabelNodes bounds its size, and its distance from the value.
	maxLabelNodes = 12
)

// Label returns the label before what r reads in n.
func (p *Page) Label(n dom.Node, r read.Reader) Label { return p.Beside(n, r, Before) }

// Beside returns the text on one side of what r reads in n. It climbs out of the elements that hold nothing else on that side.
func (p *Page) Beside(n dom.Node, r read.Reader, side Side) Label {
	if own := p.ownLabel(n, r, side); own.Text != "" || p.IsInData(n) { // where a neighbour is another key's value
		return own
	}
	if r.Own {
		n = p.ownText(n, side)
	}
	for climbed := 0; climbed < maxClimb && n != dom.Root; climbed++ {
		if p.Tag(n) == "td" {
			return p.rowLabel(n, side)
		}
		next := p.neighbour(n, side)
		for next != dom.None && p.areListed(min(next, n), max(next, n)) { // one label is for them all
			n, next = next, p.neighbour(next, side)
		}
		if next != dom.None {
			text := p.Short(next)
			return Label{text, next, p.bond(next, text, n)}
		}
		n = p.Parent(n)
	}
	return Label{}
}

// ownLabel returns the name of a link, or the words that a cut leaves on one side.
func (p *Page) ownLabel(n dom.Node, r read.Reader, side Side) Label {
	switch {
	case r.Attr != "" || p.IsLink(n, r):
		if side == Before {
			return p.nameOf(n)
		}
	case r.Cut != read.Cut{} && r.Visible():
		whole := read.Reader{Own: r.Own, Seen: r.Seen}.Text(p.Page, n)
		rest, after, _ := strings.Cut(whole, r.Apply(whole))
		if side == After {
			rest = after
		}
		rest = strings.TrimSpace(rest)
		switch {
		case len(rest) > MaxLabelBytes || !read.HasLetter(rest):
		case side == Before && endsInColon(rest):
			return Label{rest, n, Marked}
		default:
			return Label{rest, n, Paired}
		}
	}
	return Label{}
}

// nameOf returns what an element calls itself. The name is a marked label if it tells the element's job
// and not the item: if it is a mere arrow, or if the markup says it too, as in <a rel=next>Next</a>.
func (p *Page) nameOf(n dom.Node) Label {
	name := p.Short(n)
	if spoken, _ := p.Attr(n, "aria-label"); name == "" && p.Tag(n) == "a" && len(spoken) <= MaxLabelBytes {
		name = spoken
	}
	if name == "" {
		return Label{}
	}
	said := schema.WordsOf(name)
	isInMarkup := len(said) <= 2 && (p.IsCalled(n, said) || p.IsCalled(max(dom.Root, p.Parent(n)), said))
	if read.IsSymbol(name) || isInMarkup {
		return Label{name, n, Marked}
	}
	return Label{name, n, Near}
}

// IsCalled reports whether one of some words is among the names of an element.
func (p *Page) IsCalled(n dom.Node, words []schema.Word) bool {
	return slices.ContainsFunc(schema.AppendNodeWords(nil, p.Tree, n), func(w schema.Word) bool { return slices.Contains(words, w) })
}

// IsLink reports whether a value is where a link leads, or the link itself.
func (p *Page) IsLink(n dom.Node, r read.Reader) bool {
	return r.Attr == "href" || r.Element && p.Tag(n) == "a"
}

// ownText returns the first or the last text that stands directly in n.
func (p *Page) ownText(n dom.Node, side Side) dom.Node {
	found := n
	for c := range p.Children(n) {
		if strings.TrimSpace(p.Data(c)) != "" && (found == n || side == After) {
			found = c
		}
	}
	return found
}

// neighbour returns the nearest sibling on one side that is large or has a letter or a digit, or [dom.None].
func (p *Page) neighbour(n dom.Node, side Side) dom.Node {
	for range maxLabelNodes {
		if side == Before {
			n = p.PrevSibling(n)
		} else {
			n = p.NextSibling(n)
		}
		if n == dom.None {
			break
		}
		for d := n; d < p.End(n) && !p.Unseen(n); d++ {
			if d-n > maxLabelNodes || hasWord(p.Data(d)) {
				return n
			}
		}
	}
	return dom.None
}

// areListed reports whether two siblings are alike, with only a comma between them.
func (p *Page) areListed(first, second dom.Node) bool {
	comma := p.NextSibling(first)
	return p.NextSibling(comma) == second && strings.TrimSpace(p.Data(comma)) == "," && p.Signature(first) == p.Signature(second)
}

func hasWord(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r > ' ' && (unicode.IsLetter(r) || unicode.IsDigit(r)) })
}

func endsInColon(text string) bool {
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// bond says how surely a sibling, whose text is given, belongs to a value.
func (p *Page) bond(sibling dom.Node, text string, value dom.Node) Bond {
	isMarked := p.isMarked(sibling, text)
	switch {
	case isMarked && sibling < value:
		return Marked
	case text == "", isMarked && endsInColon(text): // a label after the value is the next value's
		return Apart
	}
	traits := p.innerTraits(sibling)
	first, last := min(sibling, value), max(sibling, value)
	switch {
	case traits&(schema.Headline|schema.Link|schema.Control|schema.Hidden) != 0:
		return Apart
	case traits&schema.Heading != 0 && sibling < value:
		return Near
	case traits&schema.Heading != 0:
		return Apart
	case p.holdsOnly(first, last):
		return Paired
	case p.onOneLine(first, last):
		return Near
	}
	return Apart
}

func (p *Page) isMarked(n dom.Node, text string) bool {
	switch p.Tag(n) {
	case "th", "dt", "label", "b", "strong":
		return read.HasLetter(text)
	}
	class, _ := p.Attr(n, "class")
	return read.HasLetter(text) && (endsInColon(text) || strings.Contains(class, "label"))
}

// holdsOnly reports whether two siblings are the first and the last of their parent's content.
func (p *Page) holdsOnly(first, last dom.Node) bool {
	for n := range p.Children(p.Parent(first)) {
		outside := n < first || n > last
		if outside && (p.End(n) > n+1 || strings.TrimSpace(p.Data(n)) != "") {
			return false
		}
	}
	return true
}

func (p *Page) onOneLine(first, last dom.Node) bool {
	for n := first; n != dom.None && n <= last; n = p.NextSibling(n) {
		if p.Block(n) {
			return false
		}
	}
	return true
}

// rowLabel returns the label of a table cell: the nearest cell before it that is marked as one, or else the row's first.
func (p *Page) rowLabel(cell dom.Node, side Side) (l Label) {
	if side == After {
		return l
	}
	cells := 0
	for c := range p.Children(p.Parent(cell)) {
		if p.Kind(c) != dom.Element {
			continue
		}
		cells++
		if c >= cell {
			continue
		}
		if text := p.Short(c); p.isMarked(c, text) {
			l = Label{text, c, Marked}
		} else if cells == 1 {
			l = Label{text, c, Apart}
		}
	}
	if cells == 2 && read.Wordy(l.Text) {
		l.Bond = Marked
	}
	return l
}

// Short returns the text of n if it is small enough to be a label, or else "".
func (p *Page) Short(n dom.Node) string {
	if p.End(n)-n > maxLabelNodes {
		return ""
	}
	var text string
	if p.survey != nil {
		text = p.survey.Of(n)
	}
	if text == "" {
		text = p.Text(n)
	}
	if len(text) > MaxLabelBytes {
		return ""
	}
	return text
}

// SameLabel reports whether two labels are one, allowing for case, punctuation, plurals and a unit in brackets.
func SameLabel(a, b string) bool {
	if a == b {
		return true
	}
	x := plainWords(a)
	return len(x) > 0 && slices.Equal(x, plainWords(b))
}

func plainWords(label string) []string {
	if head, _, _ := strings.Cut(label, "("); read.HasLetter(head) {
		label = head
	}
	words := read.Terms(label)
	for i, w := range words {
		words[i] = strings.TrimSuffix(w, "s")
	}
	return words
}
