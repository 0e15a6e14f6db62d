package transducer

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// This file runs the process literally, so that the tests can hold the recurrences to it.

// Sample runs the process on source. Nodes that survive keep their keys.
func (p *Params) Sample(source Forest, rng *rand.Rand) Forest {
	return p.take(source, p.gap(nil, rng), rng)
}

func (p *Params) take(source, out Forest, rng *rand.Rand) Forest {
	for _, tree := range source {
		if rng.Float64() < p.Del[tree.Label] {
			out = p.take(tree.Kids, out, rng)
			continue
		}
		if row := p.Sub[tree.Label]; len(row) > 0 {
			tree.Label = draw(row, rng)
		}
		tree.Kids = p.Sample(tree.Kids, rng)
		out = p.gap(append(out, tree), rng)
	}
	return out
}

func (p *Params) gap(out Forest, rng *rand.Rand) Forest {
	for rng.Float64() >= p.Stop {
		first := len(out)
		for first > 0 && rng.Float64() < p.Adopt {
			first--
		}
		out = append(out[:first], Tree{Label: draw(p.Ins, rng), Kids: slices.Clone(out[first:])})
	}
	return out
}

func draw(chances map[string]float64, rng *rand.Rand) (label string) {
	left := rng.Float64()
	for _, candidate := range slices.Sorted(maps.Keys(chances)) {
		if chances[candidate] > 0 && left >= 0 {
			label, left = candidate, left-chances[candidate]
		}
	}
	return label
}

// LogProb returns the logarithm of the probability that [Params.Sample] turns the pair's
// source into its target, or -Inf if it cannot. All sums are taken in logarithms, since
// the probability for a real page is far below the least float64.
func (p *Params) LogProb(pair *Pair) float64 {
	l := newLayout(p, pair)
	e := evaluator{layout: l, logs: l.logs(p)}
	return e.forward(pair)
}

// ForestOf returns a page with tags as labels and texts as keys. White space between
// elements is left out.
func ForestOf(page *dom.Tree) Forest { return forestBelow(page, dom.Root) }

func forestBelow(page *dom.Tree, parent dom.Node) Forest {
	var forest Forest
	for n := range page.Children(parent) {
		if page.Kind(n) == dom.Element {
			forest = append(forest, Tree{Label: page.Tag(n), Kids: forestBelow(page, n)})
		} else if text := strings.TrimSpace(page.Data(n)); text != "" {
			forest = append(forest, Tree{Label: Text, Key: text})
		}
	}
	return forest
}

// String returns the labels in the form "a(b c) d".
func (f Forest) String() string {
	trees := make([]string, len(f))
	for i, tree := range f {
		if trees[i] = tree.Label; len(tree.Kids) > 0 {
			trees[i] += "(" + tree.Kids.String() + ")"
		}
	}
	return strings.Join(trees, " ")
}
