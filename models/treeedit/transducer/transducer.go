// Package transducer is the plain tree-edit model of Dalvi, Bohannon and Sha,
// "Robust Web Extraction" (SIGMOD 2009): a random process that deletes, relabels and
// inserts the nodes of a forest. [Params.Sample] runs it, [Params.LogProb] gives the
// exact probability of an outcome, and [Fit] learns it from pairs of forests.
//
// The process keeps a list of output trees. It runs a gap, and then takes the source
// trees in order. A root u is deleted with probability Del[u], and its children are taken
// in its place. Otherwise it is relabelled by Sub[u], its children are transformed as a
// forest of their own, it joins the output, and a gap follows. In a gap, until a draw
// with probability Stop ends it, a node labelled by Ins is inserted. It adopts the output's
// trees from the last backwards, each with probability Adopt, until one is not taken.
//
// The paper stops once a forest and adopts uniformly, but the recurrences that it prints
// do not describe that process, and sum to more than 1. For this one they are exact.
package transducer

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// Text is the label of a text node.
const Text = "#text"

// A Forest is a list of ordered, labelled trees.
type Forest []Tree

// A Tree is a node with all that lies below it.
type Tree struct {
	Label string
	// Key is the paper's alignment string, or empty. Where a key occurs exactly once in
	// each forest of a [Pair], the two nodes are taken to be the same node.
	Key  string
	Kids Forest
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

// Params are the probabilities of the process. A label that they do not name is never
// deleted, relabelled or inserted.
type Params struct {
	// Stop must be above 0, or no gap ever ends.
	Stop  float64            `json:"stop"`
	Adopt float64            `json:"adopt"`
	Del   map[string]float64 `json:"del"`
	// Ins sums to 1.
	Ins map[string]float64 `json:"ins"`
	// Each row of Sub sums to 1, and includes the label staying as it is.
	Sub map[string]map[string]float64 `json:"sub"`
}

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
