package enumerate

import (
	"cmp"
	"context"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
)

// InRun is [Minimal] for a seed in a later sibling of a run: each wrapper
// first steps to that sibling, by its position or its class, and goes on from there.
func InRun(ctx context.Context, goal Goal, limits Limits) (paths []expr.Path, complete bool) {
	complete = true
	for _, step := range goal.stepsToSibling() {
		lead := expr.Path{Relative: true, Steps: []expr.Step{step}}
		inner := goal
		inner.Cases = nil
		for _, c := range goal.Cases {
			for _, sibling := range c.Page.Select(lead, c.Scope) {
				within := Case{Page: c.Page, Scope: c.Page.Scope(sibling), Harmless: c.Harmless}
				within.Targets = slices.DeleteFunc(slices.Clone(c.Targets), func(n dom.Node) bool { return !within.Scope.Holds(n) })
				inner.Cases = append(inner.Cases, within)
				if c.Page == goal.Cases[0].Page && within.Scope.Holds(goal.Seed) {
					inner.Cases[0], inner.Cases[len(inner.Cases)-1] = within, inner.Cases[0]
				}
			}
		}
		rests, all := Minimal(ctx, inner, limits)
		for _, rest := range rests {
			if p := (expr.Path{Relative: true, Steps: append([]expr.Step{step}, rest.Steps...)}); goal.isMetBy(p) {
				paths = append(paths, p)
			}
		}
		complete = complete && all
	}
	return paths, complete
}

// stepsToSibling returns the ways from the start of the run to its sibling that holds the seed.
func (g Goal) stepsToSibling() (steps []expr.Step) {
	page, scope := g.Cases[0].Page, g.Cases[0].Scope
	sibling := g.Seed
	for page.Parent(sibling) != page.Parent(scope.Node) {
		sibling = page.Parent(sibling)
	}
	bare := expr.Step{Axis: expr.Sibling, Name: cmp.Or(page.Tag(sibling), expr.TextNode)}
	for _, token := range expr.Classes(page.Tree, sibling) {
		if printable(token) && !g.Taboo(token) && len(steps) < maxTokens {
			steps = append(steps, expr.Step{Axis: expr.Sibling, Name: bare.Name, Tests: []expr.Test{{Op: expr.Token, Name: "class", Value: token}}})
		}
	}
	if !g.List {
		bare.Position = 1 + slices.Index(page.Select(expr.Path{Steps: []expr.Step{bare}}, scope), sibling)
	}
	return append(steps, bare)
}
