package candidate

import (
	"slices"
	"sync"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// conventions are the names under which markup states common things: the properties
// of schema.org and Open Graph, and the words that class names use for them. A site
// that is redesigned tends to move from one name of a group to another.
var conventions = sync.OnceValue(func() (groups [][]schema.Word) {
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
		groups = append(groups, schema.WordsOf(names))
	}
	return groups
})

// Names are the words that may name a field, and those that name other things.
type Names struct{ Own, Others []schema.Word }

// NamesFor chooses a field's group by its name or, if that is in none, by the words of its markup.
func NamesFor(field string, looks []schema.Look) Names {
	names := Names{Own: schema.WordsOf(field)}
	hints := [][]schema.Word{names.Own}
	for _, look := range looks {
		hints = append(hints, schema.StoredWords(look.Words))
	}
	group := conventionOf(hints)
	for i, g := range conventions() {
		if i == group {
			names.Own = append(names.Own, g...)
		} else {
			names.Others = append(names.Others, g[0], g[min(1, len(g)-1)])
		}
	}
	used := slices.Concat(hints...)
	names.Others = slices.DeleteFunc(names.Others, func(w schema.Word) bool { return slices.Contains(used, w) })
	return names
}

// conventionOf returns the number of the group that the earliest hint points to, or -1. A hint's last word says most.
func conventionOf(hints [][]schema.Word) int {
	for _, hint := range hints {
		for _, w := range slices.Backward(hint) {
			if group := slices.IndexFunc(conventions(), func(g []schema.Word) bool { return slices.Contains(g, w) }); group >= 0 {
				return group
			}
		}
	}
	return -1
}

// Mentions reports whether a text has one of the words.
func Mentions(text string, words []schema.Word) bool {
	return slices.ContainsFunc(schema.WordsOf(text), func(w schema.Word) bool { return slices.Contains(words, w) })
}

// Suggests reports whether the markup of a value, or its label, names it as its field is named.
func Suggests(field string, p *page.Page, r read.Reader, n dom.Node) bool {
	names := NamesFor(field, nil).Own
	if r.JSON != (read.Route{}) {
		return Mentions(r.JSON.Keys, names)
	}
	named := p.Ancestor(n, func(at dom.Node) bool {
		isSmall := at == n || at == p.Parent(n) || p.End(at)-at <= maxNamedNodes
		return isSmall && p.IsCalled(at, names)
	})
	return named != dom.None || Mentions(p.Label(n, r).Text, names)
}

// maxNamedNodes is the size of the largest element whose name is still that of a value within it.
const maxNamedNodes = 12
