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
				if ways = append(ways, way); len(ways) > maxParts {
					return nil
				}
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

func wayOf(page *expr.Index, n dom.Node) string {
	class, _ := page.Attr(page.Parent(n), "class")
	tokens := append(expr.Tokens(class), "")
	return page.Tag(page.Parent(n)) + "." + tokens[0] + "/" + page.Tag(n)
}

// only returns the goal for the targets that stand in one way. The others are harmless.
func (g Goal) only(way string) Goal {
	g.Cases = slices.Clone(g.Cases)
	for i := range g.Cases {
		c := &g.Cases[i]
		c.Harmless = slices.Sorted(slices.Values(slices.Concat(c.Harmless, c.Targets)))
		c.Targets = slices.DeleteFunc(slices.Clone(c.Targets), func(n dom.Node) bool { return wayOf(c.Page, n) != way })
	}
	first := slices.IndexFunc(g.Cases, func(c Case) bool { return len(c.Targets) > 0 })
	g.Cases[0], g.Cases[first] = g.Cases[first], g.Cases[0]
	g.Seed = g.Cases[0].Targets[0]
	return g
}
