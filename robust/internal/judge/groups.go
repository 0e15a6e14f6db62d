package judge

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A group is like nodes, in document order, that may be the items of a list.
type group []dom.Node

// A grouper gathers nodes by keys, and keeps the groups in the order in which they began.
type grouper struct {
	at     map[hash]int
	groups []group
}

func (g *grouper) add(key hash, n dom.Node) {
	i, ok := g.at[key]
	if !ok {
		if g.at == nil {
			g.at = map[hash]int{}
		}
		i, g.at[key] = len(g.groups), len(g.groups)
		g.groups = append(g.groups, nil)
	}
	g.groups[i] = append(g.groups[i], n)
}

// distinct drops the groups that repeat an earlier one.
func distinct(groups []group) []group {
	seen := make(map[hash]bool, len(groups))
	return slices.DeleteFunc(groups, func(g group) bool {
		key := fresh.mix(hash(g[0])).mix(hash(g[len(g)-1])).mix(hash(len(g)))
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// groupLevels is how many levels above its items a list's container may be.
const groupLevels = 4

// findGroups returns the page's possible lists. Nodes are alike if they have the same tags
// from the root and, for finer groups, the same signature or the same table column. Each
// group is also split by its nodes' ancestors, since one page has many lists of a kind.
func (p *Page) findGroups() []group {
	s := p.survey
	paths := make([]hash, p.Len())
	var g grouper
	for n := dom.Node(1); int(n) < p.Len(); n++ {
		parent := p.Parent(n)
		if paths[n] = paths[parent].mix(fresh.add(p.Tag(n))); !p.mayBeItem(n) {
			continue
		}
		g.add(paths[n], n)
		g.add(paths[n].mix(s.nodes[n].signature), n)
		if _, column := p.columnOf(n); column > 0 {
			g.add(paths[n].mix(hash(column)), n)
		} else if position, _ := p.Position(n); position <= 4 && p.Tag(n) != "li" && p.Tag(n) != "p" {
			g.add(paths[n].mix(hash(-position)), n)
		}
		if p.Block(n) && s.Of(n) != "" { // steps with sub-headings between them
			g.add(hash(parent), n)
		}
	}
	groups := []group{}
	for _, whole := range distinct(g.groups) {
		if len(whole) > 1 {
			groups = append(p.appendSplits(groups, whole), whole)
		}
	}
	return distinct(groups)
}

func (p *Page) mayBeItem(n dom.Node) bool {
	switch p.Tag(n) {
	case "":
		return p.survey.Of(n) != "" && p.survey.nodes[n].top == n && (p.Tag(max(0, p.PrevSibling(n))) == "br" || p.Tag(max(0, p.NextSibling(n))) == "br")
	case "img", "a", "time":
		return true
	}
	return p.survey.Of(n) != ""
}

func (p *Page) appendSplits(groups []group, whole group) []group {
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

// startsRuns reports whether a group's nodes are headings or terms with other siblings between them.
func (p *Page) startsRuns(g group) bool {
	tag := p.Tag(g[0])
	return (tag == "dt" || read.IsHeading(tag)) && p.Parent(g[0]) == p.Parent(g[1]) &&
		p.survey.nodes[p.End(g[0])].piece < p.survey.nodes[g[1]].piece
}

// findColumns groups the nodes of the rows by their way from the row: by tags and signatures, by
// tags alone and, for single cells, by tags and positions. A single cell is its row's first such node.
func (p *Page) findColumns(rows []expr.Scope, single bool) []group {
	s := p.survey
	var g grouper
	var keys [][3]hash
	for _, row := range rows {
		keys = slices.Grow(keys[:0], int(row.End-row.Node))[:row.End-row.Node]
		for n := row.Node; n < row.End; n++ {
			var key [3]hash
			if parent := p.Parent(n); row.Holds(parent) {
				key = keys[parent-row.Node]
			}
			tag := fresh.add(p.Tag(n))
			position, _ := p.Position(n)
			if !row.Holds(p.Parent(n)) {
				position = 0
			} else if _, column := p.columnOf(n); p.Tag(n) == "td" {
				position = column
			}
			key = [3]hash{key[0].mix(tag), key[1].mix(tag).mix(hash(position + 1)), key[0].mix(tag).mix(s.nodes[n].signature)}
			if keys[n-row.Node] = key; s.Of(n) == "" && len(p.Attrs(n)) == 0 || p.Kind(n) == dom.Text && s.nodes[n].top != n {
				continue
			}
			for k, key := range key {
				i, known := g.at[key]
				if repeated := known && row.Holds(g.groups[i][len(g.groups[i])-1]); single && !repeated || !single && k != 1 {
					g.add(key, n)
				}
			}
		}
	}
	return distinct(g.groups)
}
