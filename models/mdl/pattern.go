package mdl

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// A Pattern is a run of tokens that repeats.
type Pattern struct {
	Tokens []string
	// Count is the number of occurrences.
	Count int
	// Score is (Count + α) × the number of tokens.
	Score float64
}

// String returns the tokens side by side, such as "AUXa".
func (p Pattern) String() string { return strings.Join(p.Tokens, "") }

// Patterns returns the n repeated patterns of the pages that score highest, best first. It is
// the algorithm of the paper's section 3.3 as written: each inner node of the suffix tree is a
// candidate, even if its occurrences overlap or cut across elements. [Discover] finds records.
//
// It fails only if ctx ends.
func Patterns(ctx context.Context, pages []*dom.Tree, n int, options ...Option) ([]Pattern, error) {
	ix, err := newIndex(ctx, pages, newSettings(options))
	if err != nil {
		return nil, err
	}
	type candidate struct {
		state state
		score float64
	}
	var candidates []candidate
	for s, node := range ix.tree.nodes {
		if node.depth > 0 {
			candidates = append(candidates, candidate{state(s), ix.score(node.pattern(), int(node.count))})
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.state, b.state))
	})
	patterns := make([]Pattern, min(max(n, 0), len(candidates)))
	for i := range patterns {
		node := &ix.tree.nodes[candidates[i].state]
		patterns[i] = ix.pattern(node.pattern(), int(node.count))
	}
	return patterns, nil
}

// An index is the suffix tree of some pages' tokens, ready to score any part of its text.
type index struct {
	tree   *suffixTree
	tokens []string // by symbol
	spans  [][]span // by page and node, in the tree's text
	alpha  float64
}

func newIndex(ctx context.Context, pages []*dom.Tree, s settings) (*index, error) {
	ix := &index{alpha: s.alpha}
	t := newTokeniser(s.alphabet)
	var sequences [][]symbol
	var offset int32
	for _, page := range pages {
		seq := t.tokenise(page)
		for n, at := range seq.spans {
			seq.spans[n] = span{at.from + offset, at.to + offset}
		}
		sequences = append(sequences, seq.symbols)
		ix.spans = append(ix.spans, seq.spans)
		offset += int32(len(seq.symbols)) + 1
	}
	tree, err := newSuffixTree(ctx, sequences...)
	if err != nil {
		return nil, err
	}
	ix.tree, ix.tokens = tree, t.tokens
	return ix, nil
}

func (ix *index) symbols(at span) []symbol { return ix.tree.text[at.from:at.to] }

// score is the paper's formula, for a pattern that stands at the span and occurs count times.
func (ix *index) score(at span, count int) float64 {
	return float64(count*at.len()) + ix.alpha*float64(at.len())
}

func (ix *index) pattern(at span, count int) Pattern {
	p := Pattern{Tokens: make([]string, at.len()), Count: count, Score: ix.score(at, count)}
	for i, s := range ix.symbols(at) {
		p.Tokens[i] = ix.tokens[s]
	}
	return p
}
