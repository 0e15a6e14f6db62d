package robust

import (
	"context"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/enumerate"
	"github.com/collyheal/collyheal/robust/internal/expr"
)

// A Selector selects elements. CSS is empty where CSS cannot say it.
type Selector struct{ XPath, CSS string }

// Describe returns a short selector for exactly the nodes, as seen from each of the scopes
// that hold them; with no scopes, from the document. It reports false if it finds none.
func Describe(page *dom.Tree, scopes, nodes []dom.Node) (Selector, bool) {
	outside := func(n dom.Node) bool { return n < dom.Root || int(n) >= page.Len() }
	if page == nil || slices.ContainsFunc(scopes, outside) || slices.ContainsFunc(nodes, outside) {
		return Selector{}, false
	}
	if len(scopes) == 0 {
		scopes = []dom.Node{dom.Root}
	}
	index, sorted := expr.NewIndex(page), slices.Compact(slices.Sorted(slices.Values(nodes)))
	values := map[string]bool{}
	for text := range (Label{Nodes: sorted}).texts(page) {
		values[plain(text)] = len(plain(text)) > controlName
	}
	goal := enumerate.Goal{List: true, Taboo: func(text string) bool { return values[plain(text)] }}
	for _, scope := range scopes {
		from, _ := slices.BinarySearch(sorted, scope)
		to, _ := slices.BinarySearch(sorted, page.End(scope))
		goal.Cases = append(goal.Cases, enumerate.Case{Page: index, Scope: index.Scope(scope), Targets: sorted[from:to]})
	}
	first := slices.IndexFunc(goal.Cases, func(c enumerate.Case) bool { return len(c.Targets) > 0 })
	if first < 0 {
		return Selector{}, false
	}
	goal.Cases[0], goal.Cases[first] = goal.Cases[first], goal.Cases[0]
	goal.Seed = goal.Cases[0].Targets[0]
	paths, _ := enumerate.Minimal(context.Background(), goal, enumerate.Limits{Size: wrapperSize, Tries: fieldTries / 2, Wrappers: fieldWrappers / 2})
	if len(paths) == 0 {
		return Selector{}, false
	}
	// A name outlasts a tag or a position, and CSS is what most crawlers are written in.
	rank := func(p expr.Path) (n int) {
		for _, flaw := range []bool{p.CSS() == "", p.Positional(), len(p.Hooks()) == 0} {
			if n *= 2; flaw {
				n++
			}
		}
		return n
	}
	best := slices.MinFunc(paths, func(a, b expr.Path) int { return rank(a) - rank(b) })
	return Selector{XPath: best.String(), CSS: best.CSS()}, true
}
