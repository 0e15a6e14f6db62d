package labeller

import (
	"net/url"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// A pick is all that the user may mean by pointing at an element.
type pick struct {
	Node dom.Node `json:"node"`
	// Wider is the next element around it that holds more, or 0.
	Wider   dom.Node `json:"wider"`
	Choices []choice `json:"choices"`
	// List and Row say where it stands, if that is in a row that the wrappers read.
	List string   `json:"list"`
	Row  dom.Node `json:"row"`
}

// A choice is one label that can be made of an element or of the page's data.
type choice struct {
	What  string       `json:"what"`
	Label robust.Label `json:"label"`
	// Attr is the attribute that has its value, or "" for a text.
	Attr string `json:"attr"`
	// AsField and AsColumn are the names that are proposed for it.
	AsField  proposal `json:"asField"`
	AsColumn proposal `json:"asColumn"`
	// Columns are those of a list of rows, and Nodes the elements to mark.
	Columns []string   `json:"columns,omitempty"`
	Nodes   []dom.Node `json:"nodes,omitempty"`

	node dom.Node // has a single value
	rows []row    // are all those of a list
}

// A proposal is a name. Own says that the name already stands for this very value or list.
type proposal struct {
	Name string `json:"name"`
	Own  bool   `json:"own"`
}

// maxValueBytes keeps a click on the page's background from offering all its text.
const maxValueBytes = 20_000

// maxAttributeBytes leaves out the attributes that hold a script's data.
const maxAttributeBytes = 300

func (p Page) pick(n dom.Node) pick {
	t := p.Tree
	found := pick{Node: n, Wider: wider(t, n)}
	offer := func(what, name string, at dom.Node, attr, value string) {
		isOffered := slices.ContainsFunc(found.Choices, func(c choice) bool { return c.Label.Text == value })
		if isValue(value) && !isOffered {
			found.Choices = append(found.Choices, choice{What: what, Label: p.labelAt(at, value), Attr: attr, AsField: proposal{Name: name}, node: at})
		}
	}
	if price, old, isSale := p.pointer.Sale(n); isSale {
		offer("Price", "price", t.Parent(price), "", t.Text(price))
		offer("Old price", "old_price", t.Parent(old), "", t.Text(old))
	}
	offer("Text", nameOf(t, n), n, "", t.Text(n))
	if img := nearest(t, n, "img"); img != dom.None {
		source := p.sourceOf(img)
		offer("Picture", "picture", img, source, p.pointer.Address(img, source))
	}
	if a := nearest(t, n, "a"); a != dom.None {
		offer("Link", linkName(t, a), a, "href", p.link(a))
	}
	for _, a := range t.Attrs(n) {
		isMarkup := slices.Contains([]string{"class", "style", "href", "src"}, a.Key) || strings.HasPrefix(a.Key, "on")
		if !isMarkup && len(a.Val) < maxAttributeBytes {
			offer("Attribute "+a.Key, plainName(strings.TrimPrefix(a.Key, "data-")), n, a.Key, strings.Join(strings.Fields(a.Val), " "))
		}
	}
	found.Choices = append(found.Choices, p.lists(n)...)
	return found
}

func isValue(text string) bool { return text != "" && len(text) <= maxValueBytes }

// wider returns the next element around n that has more text, or the root if that would be the whole body.
func wider(t *dom.Tree, n dom.Node) dom.Node {
	text := t.Text(n)
	for at := n; at > dom.Root; at = t.Parent(at) {
		isWholePage := t.Tag(at) == "body" || t.Tag(at) == "html"
		if !isWholePage && t.Text(at) != text {
			return at
		}
	}
	return dom.Root
}

// labelAt returns the label of a text that stands at n.
func (p Page) labelAt(n dom.Node, text string) robust.Label {
	return robust.Label{Text: text, At: p.pointer.PlaceOf(elementOf(p.Tree, n))}
}

// link returns the address of a link, or "" if it stays on its page.
func (p Page) link(a dom.Node) string {
	if strings.HasPrefix(attr(p.Tree, a, "href"), "#") {
		return ""
	}
	return p.pointer.Address(a, "href")
}

// size counts n and the nodes within it.
func size(t *dom.Tree, n dom.Node) int { return int(t.End(n) - n) }

// overlap reports whether one of two nodes holds the other.
func overlap(t *dom.Tree, a, b dom.Node) bool { return t.Contains(a, b) || t.Contains(b, a) }

// elementOf returns n, or its parent if it is a text.
func elementOf(t *dom.Tree, n dom.Node) dom.Node {
	if t.Kind(n) == dom.Text {
		return t.Parent(n)
	}
	return n
}

// nearest returns the element with a tag that is n, is around it, or is the only one in a small n.
func nearest(t *dom.Tree, n dom.Node, tag string) dom.Node {
	const small = 12 // nodes
	for at := n; at > dom.Root; at = t.Parent(at) {
		if t.Tag(at) == tag {
			return at
		}
	}
	var inner []dom.Node
	for at := n; at < t.End(n) && size(t, n) <= small; at++ {
		if t.Tag(at) == tag {
			inner = append(inner, at)
		}
	}
	if len(inner) != 1 {
		return dom.None
	}
	return inner[0]
}

func attr(t *dom.Tree, n dom.Node, key string) string {
	value, _ := t.Attr(n, key)
	return strings.TrimSpace(value)
}

// findBase returns nil if the page's address is not known.
func (p Page) findBase() *url.URL {
	base, err := url.Parse(p.URL)
	for n := range dom.Node(p.Tree.Len()) {
		if err == nil && p.Tree.Tag(n) == "base" && attr(p.Tree, n, "href") != "" {
			base, err = base.Parse(attr(p.Tree, n, "href"))
			break
		}
	}
	if err != nil || !base.IsAbs() {
		return nil
	}
	return base
}
