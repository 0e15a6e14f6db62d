package judge

import (
	"slices"
	"sync"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// conventions are the names under which markup states common things: the properties
// of schema.org and Open Graph, and the words that class names use for them. A site
// that is redesigned tends to move from one name of a group to another.
var conventions = sync.OnceValue(func() (groups [][]word) {
	for _, names := range []string{
		"title headline name heading",
		"author byline creator writer contributor",
		"description summary excerpt abstract standfirst subtitle subheadline dek lead intro teaser",
		"image photo picture thumbnail img hero featured",
		"price amount cost fee salary",
		"date published modified updated datetime",
		"category section course genre topic",
		"ingredient",
		"instruction direction step method preparation",
		"paragraph body",
		"rating score stars",
		"brand manufacturer publisher",
		"company organization employer",
		"sku gtin isbn mpn",
		"address location",
		"availability stock",
		"tag keyword",
		"comment reply review",
		"note tip",
		"caption credit",
	} {
		groups = append(groups, wordsOf(names))
	}
	return groups
})

// namesFor returns the words that may name a field, and those that name other things.
// The field's own name chooses its group or, if it is in none, the words of its markup do.
func namesFor(name string, looks []Look) (own, others []word) {
	own = wordsOf(name)
	hints := [][]word{own}
	for _, look := range looks {
		hints = append(hints, storedWords(look.Words))
	}
	group := -1
	for _, hint := range hints {
		for _, w := range slices.Backward(hint) {
			if group < 0 {
				group = slices.IndexFunc(conventions(), func(g []word) bool { return slices.Contains(g, w) })
			}
		}
	}
	for i, g := range conventions() {
		if i == group {
			own = append(own, g...)
		} else {
			others = append(others, g[0], g[min(1, len(g)-1)])
		}
	}
	for _, hint := range hints {
		others = slices.DeleteFunc(others, func(w word) bool { return slices.Contains(hint, w) })
	}
	return own, others
}

// Suggests reports whether the markup of a value names it as its field is named.
func Suggests(field string, page *read.Page, r read.Reader, n dom.Node) bool {
	names, _ := namesFor(field, nil)
	p := NewPage(page)
	words := p.appendNodeWords(p.appendNodeWords(nil, n), max(dom.Root, p.Parent(n)))
	if r.JSON != (read.Route{}) {
		words = wordsOf(r.JSON.Keys)
	}
	return slices.ContainsFunc(words, func(w word) bool { return slices.Contains(names, w) })
}
