package enumerate

import (
	"context"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
)

// Bounds on a union: its parts, and how many unions are made of their best wrappers.
const (
	maxParts  = 4
	maxUnions = 4
)

// Union returns wrappers for a list whose items stand in a few different ways, such as
// steps and their sub-headings: one minimal wrapper for each way, joined.
func Union(ctx context.Context, goal Goal, limits Limits) (paths []expr.Path) {
	var ways []string
	for _, c := range goal.Cases {
		for _, n := range c.Targets {
			if way := wayOf(c.Page, n); !slices.Contains(ways, way) {
				ways = append(ways, way)
			}
			if len(ways) > maxParts {
				return nil
			}
		}
	}
	if len(ways) < 2 {
		return nil
	}
	limits.Wrappers = maxUnions
	paths = make([]expr.Path, maxUnions)
	for i, way := range ways {
		part := goal.only(way)
		if !part.Cases[0].Page.Contains(part.Cases[0].Scope.Node, part.Seed) {
			return nil
		}
		found, _ := Minimal(ctx, part, limits)
		if len(found) == 0 {
			return nil
		}
		for k := range paths {
			if p := found[k%len(found)]; i == 0 {
				paths[k] = p
			} else {
				paths[k].Or = append(paths[k].Or, p)
			}
		}
	}
	return paths
}

// wayOf names the way in which n stands: by its parent's tag and first class, and its own tag.
func wayOf(page *expr.Index, n dom.Node) string {
	parent := page.Parent(n)
	firstClass := append(expr.Classes(page.Tree, parent), "")[0]
	return page.Tag(parent) + "." + firstClass + "/" + page.Tag(n)
}

// only returns the goal for the targets that stand in one way. The others are harmless.
func (g Goal) only(way string) Goal {
	g.Cases = slices.Clone(g.Cases)
	for i := range g.Cases {
		c := &g.Cases[i]
		c.Harmless = slices.Sorted(slices.Values(slices.Concat(c.Harmless, c.Targets)))
		c.Targets = slices.DeleteFunc(slices.Clone(c.Targets), func(n dom.Node) bool { return wayOf(c.Page, n) != way })
	}
	g.ChooseSeed()
	return g
}
