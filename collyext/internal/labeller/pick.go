package labeller

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"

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
	List string `json:"list"`
	Row  int    `json:"row"`
}

// A choice is one label that can be made of an element or of the page's data.
type choice struct {
	What  string       `json:"what"`
	Name  string       `json:"name"` // proposed for its field
	Label robust.Label `json:"label"`
	// Columns are those of a list of rows, and Nodes the elements to mark.
	Columns []string   `json:"columns,omitempty"`
	Nodes   []dom.Node `json:"nodes,omitempty"`
}

// maxValueBytes keeps a click on the page's background from offering all its text.
const maxValueBytes = 20_000

func (p Page) pick(n dom.Node) pick {
	t := p.Tree
	found, text := pick{Node: n}, t.Text(n)
	offer := func(what, name, value string) {
		if value != "" && len(value) <= maxValueBytes && !slices.ContainsFunc(found.Choices, func(c choice) bool { return c.Label.Text == value }) {
			found.Choices = append(found.Choices, choice{What: what, Name: name, Label: robust.Label{Text: value}})
		}
	}
	offer("Text", nameOf(t, n), text)
	for at := n; at > dom.Root && found.Wider == 0; at = t.Parent(at) {
		if t.End(at)-at > t.End(n)-n && t.Text(at) != text && t.Tag(at) != "body" && t.Tag(at) != "html" {
			found.Wider = at
		}
	}
	if picture := nearest(t, n, "img"); picture != dom.None {
		offer("Picture", "picture", p.picture(picture))
	}
	if link := nearest(t, n, "a"); link != dom.None {
		offer("Link", "link", p.link(link))
	}
	for _, a := range t.Attrs(n) {
		if !slices.Contains([]string{"class", "style", "href", "src"}, a.Key) && !strings.HasPrefix(a.Key, "on") && len(a.Val) < 300 {
			offer("Attribute "+a.Key, plainName(strings.TrimPrefix(a.Key, "data-")), strings.Join(strings.Fields(a.Val), " "))
		}
	}
	found.Choices = append(found.Choices, p.lists(n)...)
	return found
}

// nearest returns the element with a tag that is n, is around it, or is the only one in a small n.
func nearest(t *dom.Tree, n dom.Node, tag string) dom.Node {
	const small = 12
	for at := n; at > dom.Root; at = t.Parent(at) {
		if t.Tag(at) == tag {
			return at
		}
	}
	only := dom.None
	for at := n; at < t.End(n) && t.End(n)-n <= small; at++ {
		if t.Tag(at) == tag && only != dom.None {
			return dom.None
		} else if t.Tag(at) == tag {
			only = at
		}
	}
	return only
}

func attr(t *dom.Tree, n dom.Node, key string) string {
	value, _ := t.Attr(n, key)
	return strings.TrimSpace(value)
}

func (p Page) link(n dom.Node) string { return p.absolute(attr(p.Tree, n, "href")) }

func (p Page) picture(n dom.Node) string {
	return p.absolute(cmp.Or(attr(p.Tree, n, "data-src"), attr(p.Tree, n, "src")))
}

// absolute returns "" for an address that leads nowhere.
func (p Page) absolute(ref string) string {
	if ref == "" || ref[0] == '#' || strings.HasPrefix(ref, "data:") || strings.HasPrefix(ref, "javascript:") {
		return ""
	}
	if target, err := url.Parse(ref); err == nil && !target.IsAbs() && p.base != nil {
		return p.base.ResolveReference(target).String()
	}
	return ref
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

// nameOf proposes a name for an element's value: its label's, its markup's, or none.
func nameOf(t *dom.Tree, n dom.Node) string {
	for at := n; at > dom.Root && t.End(at)-at <= t.End(n)-n+4; at = t.Parent(at) {
		before := t.PrevSibling(at)
		if before != dom.None && t.Text(before) == "" {
			before = t.PrevSibling(before)
		}
		if before != dom.None && t.End(before)-before < 6 {
			if text, tag := t.Text(before), t.Tag(before); (tag == "th" || tag == "dt" || strings.HasSuffix(text, ":")) && plainName(text) != "" {
				return plainName(text)
			}
		}
		if t.Tag(at) == "h1" {
			return "title"
		}
		for _, name := range slices.Concat([]string{attr(t, at, "itemprop")}, strings.Fields(attr(t, at, "class")), []string{attr(t, at, "id")}) {
			name = name[strings.LastIndex(name, "__")+1:]
			if len(name) > 3 && !strings.ContainsAny(name, "0123456789") && plainName(name) != "" {
				return plainName(name)
			}
		}
	}
	return ""
}

// plainName returns a few words in lower case with underscores between them, or "" for a longer text.
func plainName(text string) string {
	const mostWords = 4
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) > mostWords {
		return ""
	}
	return strings.Join(words, "_")
}

// A hit is a value that a search has found: an element, or else a label.
type hit struct {
	choice
	Node dom.Node `json:"node"`
}

// search returns the first few texts and the first few unshown values that have some words, and whether there are more.
func (p Page) search(words string) (hits []hit, more bool) {
	const mostOfEach = 25
	words = strings.ToLower(strings.TrimSpace(words))
	has := func(text string) bool { return strings.Contains(strings.ToLower(text), words) }
	for n := dom.Root; int(n) < p.Tree.Len() && words != ""; n++ {
		if p.Tree.Unseen(n) || p.Tree.Tag(n) == "head" {
			n = p.Tree.End(n) - 1
			continue
		}
		holder := p.Tree.Parent(n)
		if p.Tree.Tag(n) == "img" {
			holder = n
		}
		text := cmp.Or(attr(p.Tree, n, "alt"), strings.TrimSpace(p.Tree.Data(n)))
		if text == "" || !has(text) {
			continue
		}
		if len(hits) == mostOfEach {
			more = true
			break
		}
		hits = append(hits, hit{choice{What: "On the page", Label: robust.Label{Text: text}}, holder})
	}
	shown := len(hits)
	for _, u := range p.unshown() {
		if len(u.Texts) == 0 || !has(u.Where) && !slices.ContainsFunc(u.Texts, has) {
			continue
		} else if len(hits) == shown+mostOfEach {
			return hits, true
		}
		c := choice{What: u.Where, Name: plainName(u.Where[strings.LastIndexAny(u.Where, "/: ")+1:]), Label: robust.Label{Items: u.Texts}}
		if len(u.Texts) == 1 {
			c.Label = robust.Label{Text: u.Texts[0]}
		}
		hits = append(hits, hit{choice: c})
	}
	return hits, more
}
