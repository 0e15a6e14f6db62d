package labeller

import (
	"cmp"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// A hit is a value that a search has found. One that the page has only in its data has no Node.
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
		matches := has(u.Where) || slices.ContainsFunc(u.Texts, has)
		if !matches || len(u.Texts) == 0 {
			continue
		}
		if len(hits) == shown+mostOfEach {
			return hits, true
		}
		c := choice{What: u.Where, Label: robust.Label{Items: u.Texts}}
		c.AsField.Name = plainName(u.Where[strings.LastIndexAny(u.Where, "/: ")+1:])
		if len(u.Texts) == 1 {
			c.Label = robust.Label{Text: u.Texts[0]}
		}
		hits = append(hits, hit{choice: c})
	}
	return hits, more
}
