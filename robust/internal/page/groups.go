package page

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Group is like nodes, in document order, that may be the items of a list.
type Group []dom.Node

// A grouper gathers nodes by keys, and keeps the groups in the order in which they began.
type grouper struct {
	at     map[schema.Hash]int
	keys   []schema.Hash
	groups []Group
}

// last returns the latest node with a key, or [dom.None].
func (g *grouper) last(key schema.Hash) dom.Node {
	if i, known := g.at[key]; known {
		return g.groups[i][len(g.groups[i])-1]
	}
	return dom.None
}

func (g *grouper) add(key schema.Hash, n dom.Node) {
	i, ok := g.at[key]
	if !ok {
		if g.at == nil {
			g.at = map[schema.Hash]int{}
		}
		i = len(g.groups)
		g.at[key] = i
		g.keys = append(g.keys, key)
		g.groups = append(g.groups, nil)
	}
	g.groups[i] = append(g.groups[i], n)
}

func (g Group) hash() schema.Hash {
	key := schema.Fresh
	for _, n := range g {
		key = key.Mix(schema.Hash(n))
	}
	return key
}

// DistinctBy drops the things whose key repeats an earlier one's.
func DistinctBy[T any](all []T, keyOf func(T) schema.Hash) []T {
	seen := make(map[schema.Hash]bool, len(all))
	return slices.DeleteFunc(all, func(one T) bool {
		key := keyOf(one)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

const (
	// groupLevels is how many levels above its items a list's container may be.
	groupLevels = 4
	// groupedPositions is how many of the first positions among siblings each make a group.
	groupedPositions = 4
)

// Groups returns the page's possible lists. Nodes are alike if they have the same tags
// from the root and, for finer groups, the same signature or the same table column. Each
// group is also split by its nodes' ancestors, since one page has many lists of a kind.
func (p *Page) Groups() []Group {
	if p.groups != nil {
		return p.groups
	}
	s := p.Survey()
	paths := make([]schema.Hash, p.Len())
	var g grouper
	for n := dom.Node(1); int(n) < p.Len(); n++ {
		parent := p.Parent(n)
		paths[n] = paths[parent].Mix(schema.Fresh.Add(p.Tag(n)))
		if !p.mayBeItem(n) {
			continue
		}
		g.add(paths[n], n)
		g.add(paths[n].Mix(p.Signature(n)), n)
		if column := p.cellColumn(n); column > 0 {
			g.add(paths[n].Mix(schema.Hash(column)), n)
		} else if position, _ := p.Position(n); position <= groupedPositions && p.Tag(n) != "li" && p.Tag(n) != "p" {
			g.add(paths[n].Mix(schema.Hash(-position)), n)
		}
		if p.Block(n) && s.Of(n) != "" { // sibling blocks of any tags, such as a recipe's steps and their sub-headings
			g.add(schema.Hash(parent), n)
		}
	}
	groups := []Group{}
	for _, whole := range DistinctBy(g.groups, Group.hash) {
		if len(whole) > 1 {
			groups = append(p.appendSplits(groups, whole), whole)
		}
	}
	p.groups = DistinctBy(groups, Group.hash)
	return p.groups
}

func (p *Page) mayBeItem(n dom.Node) bool {
	switch p.Tag(n) {
	case "":
		isLine := p.Tag(max(0, p.PrevSibling(n))) == "br" || p.Tag(max(0, p.NextSibling(n))) == "br"
		return isLine && p.survey.Of(n) != "" && p.survey.Top(n) == n
	case "img", "a", "time":
		return true
	}
	return p.survey.Of(n) != ""
}

// appendSplits appends the parts of a group that share a parent, then those that share a grandparent, and so on.
func (p *Page) appendSplits(groups []Group, whole Group) []Group {
	above := slices.Clone(whole)
	for range groupLevels {
		for i, n := range above {
			above[i] = max(dom.Root, p.Parent(n))
		}
		if above[0] == above[len(above)-1] {
			break
		}
		for from, to := 0, 1; from < len(whole); from, to = to, to+1 {
			for to < len(whole) && above[to] == above[from] {
				to++
			}
			if to-from > 1 {
				groups = append(groups, whole[from:to:to])
			}
		}
	}
	return groups
}

// StartsRuns reports whether a group's nodes are siblings with other texts between them, as terms, headings or the upper halves of rows are.
func (p *Page) StartsRuns(g Group) bool {
	apart := func(i int) bool {
		return p.Parent(g[i-1]) == p.Parent(g[i]) && p.survey.nodes[p.End(g[i-1])].piece < p.survey.nodes[g[i]].piece
	}
	tag := p.Tag(g[0])
	if tag == "dt" || read.IsHeading(tag) {
		return apart(1)
	}
	allApart := apart(1) && apart((len(g)+1)/2) && apart(len(g)-1)
	return allApart && p.Block(g[0]) && p.opens(g[0], g[1])
}

// opens reports whether the first of two like siblings comes first in its run: what stands before the second does not stand before it.
func (p *Page) opens(first, second dom.Node) bool {
	before := func(n dom.Node) dom.Node {
		for n = p.PrevSibling(n); n != dom.None && p.survey.Of(n) == ""; {
			n = p.PrevSibling(n)
		}
		return n
	}
	return before(first) == dom.None || p.Signature(before(first)) != p.Signature(before(second))
}

// cellColumn returns the column of the table cell that holds n, from 1.
func (p *Page) cellColumn(n dom.Node) (column int) {
	if cell := p.Ancestor(n, p.isCell); cell != dom.None {
		_, column = p.columnOf(cell)
	}
	return column
}

// Typical returns a row with the commonest names. Just taking the middle one might give a repeated heading.
func (p *Page) Typical(rows []dom.Node) dom.Node {
	const sampled = 12
	middle := len(rows) / 2
	rows = rows[middle:min(len(rows), middle+sampled)]
	counts := map[schema.Hash]int{}
	for _, n := range rows {
		counts[p.Signature(n)]++
	}
	return slices.MaxFunc(rows, func(a, b dom.Node) int { return counts[p.Signature(a)] - counts[p.Signature(b)] })
}
