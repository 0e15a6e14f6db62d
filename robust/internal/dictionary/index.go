package dictionary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/internal/css"
	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A rule is an entry made ready for use.
type rule struct {
	Entry
	matcher cascadia.Matcher
	// Its elements all have the names or, if there are none, the tag.
	names []string
	tag   string
	rank  int
}

// compile returns nil for an entry whose selector is not one of ours.
func compile(e Entry) *rule {
	group, err := css.Parse(e.Is)
	if err != nil || len(group) != 1 {
		return nil
	}
	last := group[0][len(group[0])-1]
	return &rule{Entry: e, matcher: cascadia.MustCompile(e.Is), names: last.Names(), tag: last.Tag}
}

func (r *rule) matches(n *html.Node) bool {
	return r.matcher.Match(n) && (r.Label == 0 || r.Label == labelOf(n))
}

// labelOf marks the nearest text before an element, if that is within a few levels of it.
func labelOf(n *html.Node) schema.Mark {
	const levels = 3
	for level := 0; level < levels && n != nil; level++ {
		for before := n.PrevSibling; before != nil; before = before.PrevSibling {
			if text := firstText(before); text != "" {
				return schema.TextMark(text)
			}
		}
		n = n.Parent
	}
	return 0
}

func firstText(n *html.Node) string {
	if n.Type == html.TextNode {
		return strings.TrimSpace(n.Data)
	}
	for c := range n.ChildNodes() {
		if text := firstText(c); text != "" {
			return text
		}
	}
	return ""
}

// An Index is a dictionary made ready for look-up. Goroutines may share it.
type Index struct {
	// byValue has the rules by the value of their first name, and byTag those without one.
	byValue, byTag map[string][]*rule
	// old has the names that it gives back, and started the new names that each stand for an old one.
	old, started map[string]bool
}

// NewIndex indexes the entries that are in use.
func NewIndex(d Dictionary) *Index { return newIndex(d, compile) }

// NewLooseIndex is [NewIndex] for a page without texts or order. It asks for no label and no position.
func NewLooseIndex(d Dictionary) *Index {
	return newIndex(d, func(e Entry) *rule {
		if e.Label != 0 && e.Was.Name == "" { // or all its siblings would lose their tags
			return nil
		}
		loose := e
		loose.Is, _, _ = strings.Cut(e.Is, ":nth-child(")
		loose.Label = 0
		r := compile(loose)
		if r != nil {
			r.Entry = e
		}
		return r
	})
}

func newIndex(d Dictionary, compile func(Entry) *rule) *Index {
	x := &Index{byValue: map[string][]*rule{}, byTag: map[string][]*rule{}, old: map[string]bool{}, started: map[string]bool{}}
	for rank, e := range d {
		r := compile(e)
		if r == nil {
			continue
		}
		r.rank = rank
		x.old[e.Was.Name] = true
		if len(r.names) == 0 {
			x.byTag[r.tag] = append(x.byTag[r.tag], r)
			continue
		}
		if e.Was.Name != "" && e.Is == css.TestFor(r.names[0]) {
			x.started[r.names[0]] = true
		}
		_, value, _ := strings.Cut(r.names[0], "=")
		x.byValue[value] = append(x.byValue[value], r)
	}
	return x
}

// Restores reports whether the index can give a name back.
func (x *Index) Restores(name string) bool { return x.old[name] }

// Replaces reports whether a name has taken the place of an old one.
func (x *Index) Replaces(name string) bool { return x.started[name] }

// Edits returns what the elements of a page have lost, in the page's order. It leaves out the names that isTaken accepts, unless that is nil.
func (x *Index) Edits(root *html.Node, isTaken func(name string) bool) (edits []Edit) {
	var rules []*rule
	for n := range root.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		rules = x.appendRules(rules[:0], n)
		slices.SortFunc(rules, func(a, b *rule) int { return cmp.Compare(a.rank, b.rank) })
		edit := Edit{Node: n, tag: n.Data, attrs: n.Attr}
		for _, r := range rules {
			if r.Was.Name == "" || isTaken == nil || !isTaken(r.Was.Name) {
				edit.add(&r.Entry)
			}
		}
		if len(edit.Losses) > 0 {
			edits = append(edits, edit)
		}
	}
	return edits
}

// appendRules appends the rules that match an element.
func (x *Index) appendRules(rules []*rule, n *html.Node) []*rule {
	take := func(candidates []*rule) {
		for _, r := range candidates {
			if r.matches(n) {
				rules = append(rules, r)
			}
		}
	}
	take(x.byTag[n.Data])
	for _, a := range n.Attr {
		switch {
		case a.Key == "class":
			for class := range strings.FieldsSeq(a.Val) {
				take(x.byValue[class])
			}
		case outline.IsNaming(a.Key):
			take(x.byValue[a.Val])
		}
	}
	return rules
}
