package mdl

import (
	"context"

	"github.com/collyheal/collyheal/robust/dom"
)

const (
	// maxRecordWidth is the most siblings that make one record, as a <dt> and its <dd> do.
	maxRecordWidth = 4
	// minLikeness is the share of tokens that a record has in common with its list's pattern.
	minLikeness = 0.6
	// maxListsPerParent bounds the rounds of search among one node's children.
	maxListsPerParent = 3
)

// A record is one or more siblings in a row.
type record []dom.Node

// A run is the records of one pattern among the children of one node.
type run struct {
	records []record
	pattern record // an exact occurrence
}

// A recordFinder finds the runs of one page of an index.
//
// Taken literally, the paper's score favours single tokens and counts overlapping occurrences.
// Here a candidate is the tokens of a few whole siblings, and its count is of disjoint
// occurrences under their parent. Real records have optional parts, so the siblings that only
// resemble the best pattern then join its run.
//
// Each candidate costs one descent of the suffix tree, which is at worst its length; the whole
// is bounded by the page's tokens times its depth, and is close to linear on real pages.
type recordFinder struct {
	*index
	page  *dom.Tree
	spans []span
	bag   []int32 // by symbol; all zero between calls of resembles
}

func (ix *index) recordFinder(i int, page *dom.Tree) *recordFinder {
	return &recordFinder{index: ix, page: page, spans: ix.spans[i], bag: make([]int32, len(ix.tokens))}
}

// runs returns the page's runs, in the order of their parents.
func (f *recordFinder) runs(ctx context.Context) ([]run, error) {
	var runs []run
	for parent := range dom.Node(f.page.Len()) {
		if parent%checkEvery == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		// The cells of a row repeat too, but they are its fields.
		if tag := f.page.Tag(parent); tag == "tr" || tag == "head" {
			continue
		}
		siblings := f.children(parent)
		for range maxListsPerParent {
			pattern := f.bestPattern(siblings)
			if pattern == nil {
				break
			}
			var r run
			r, siblings = f.gather(pattern, siblings)
			runs = append(runs, r)
		}
	}
	return runs, nil
}

// children returns the elements in parent that have tokens.
func (f *recordFinder) children(parent dom.Node) []dom.Node {
	var nodes []dom.Node
	for c := range f.page.Children(parent) {
		if f.page.Kind(c) == dom.Element && f.spans[c].len() > 0 {
			nodes = append(nodes, c)
		}
	}
	return nodes
}

func (f *recordFinder) span(r record) span { return span{f.spans[r[0]].from, f.spans[r[len(r)-1]].to} }

// bestPattern returns the first occurrence of the pattern that scores highest, if any repeats.
func (f *recordFinder) bestPattern(siblings []dom.Node) record {
	if len(siblings) < 2 {
		return nil
	}
	type identity struct {
		state  state
		length int
	}
	type tally struct{ first, width, count, free int } // free: the first sibling after those counted
	var tallies []tally
	known := map[identity]int{}
	tags := map[string]int{}
	for i, first := range siblings {
		tags[f.page.Tag(first)]++
		s := root
		for width := 1; width <= min(maxRecordWidth, len(siblings)-i); width++ {
			r := record(siblings[i : i+width])
			at := f.span(r)
			s = f.tree.descend(s, f.symbols(at))
			if f.tree.nodes[s].count < 2 || width > 1 && f.resembles(r[0], r[width-1]) {
				break // it is unique, or the next record has begun
			}
			k, seen := known[identity{s, at.len()}]
			if !seen {
				k = len(tallies)
				known[identity{s, at.len()}] = k
				tallies = append(tallies, tally{first: i, width: width})
			}
			if t := &tallies[k]; i >= t.free {
				t.count++
				t.free = i + width
			}
		}
	}
	var best record
	var bestScore float64
	for _, t := range tallies {
		r := record(siblings[t.first : t.first+t.width])
		// A wide pattern must be the rule for its tag, or it is a record and a chance neighbour.
		byChance := t.width > 1 && 2*t.count*t.width < tags[f.page.Tag(r[0])]
		if t.count < 2 || byChance {
			continue
		}
		if score := f.score(f.span(r), t.count); best == nil || score > bestScore {
			best, bestScore = r, score
		}
	}
	return best
}

// gather returns the pattern's run, and the siblings that are no part of it.
func (f *recordFinder) gather(pattern record, siblings []dom.Node) (r run, rest []dom.Node) {
	r.pattern = pattern
	for len(siblings) > 0 {
		if !f.resembles(pattern[0], siblings[0]) {
			rest = append(rest, siblings[0])
			siblings = siblings[1:]
			continue
		}
		width := 1
		for width < min(len(pattern), len(siblings)) &&
			f.page.Tag(siblings[width]) == f.page.Tag(pattern[width]) && !f.resembles(pattern[0], siblings[width]) {
			width++
		}
		r.records = append(r.records, siblings[:width:width])
		siblings = siblings[width:]
	}
	return r, rest
}

// resembles reports whether two elements have one tag and, by Dice's coefficient, mostly the same tokens.
func (f *recordFinder) resembles(a, b dom.Node) bool {
	x, y := f.symbols(f.spans[a]), f.symbols(f.spans[b])
	needed := minLikeness * float64(len(x)+len(y)) / 2
	if f.page.Tag(a) != f.page.Tag(b) || float64(min(len(x), len(y))) < needed {
		return false
	}
	for _, s := range x {
		f.bag[s]++
	}
	shared := 0
	for _, s := range y {
		if f.bag[s] > 0 {
			f.bag[s]--
			shared++
		}
	}
	for _, s := range x {
		f.bag[s] = 0
	}
	return float64(shared) >= needed
}
