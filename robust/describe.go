package robust

import (
	"context"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/enumerate"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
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
	index := expr.NewIndex(page)
	sorted := slices.Compact(slices.Sorted(slices.Values(nodes)))
	values := map[string]bool{}
	for _, text := range (Label{Nodes: sorted}).texts(page) {
		values[schema.Plain(text)] = len(schema.Plain(text)) > controlName
	}
	goal := enumerate.Goal{List: true, Taboo: func(text string) bool { return values[schema.Plain(text)] }}
	for _, scope := range scopes {
		from, _ := slices.BinarySearch(sorted, scope)
		to, _ := slices.BinarySearch(sorted, page.End(scope))
		goal.Cases = append(goal.Cases, enumerate.Case{Page: index, Scope: index.Scope(scope), Targets: sorted[from:to]})
	}
	if !goal.ChooseSeed() {
		return Selector{}, false
	}
	paths, _ := enumerate.Minimal(context.Background(), goal, enumerate.Limits{Size: wrapperSize, Tries: fieldTries / 2, Wrappers: fieldWrappers / 2})
	if len(paths) == 0 {
		return Selector{}, false
	}
	// A name outlasts a tag or a position, and CSS is what most crawlers are written in.
	flaws := func(p expr.Path) []float64 { // the worst first
		return []float64{read.Bit(p.CSS() == ""), read.Bit(p.Positional()), read.Bit(len(p.Hooks()) == 0)}
	}
	best := slices.MinFunc(paths, func(a, b expr.Path) int { return slices.Compare(flaws(a), flaws(b)) })
	return Selector{XPath: best.String(), CSS: best.CSS()}, true
}
