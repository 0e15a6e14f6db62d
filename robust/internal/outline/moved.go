package outline

import (
	"cmp"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A redesign moves whole blocks, which the search from the top then misses. This file looks for them all
// over the page, among the groups that have something particular in common with them.

// Bounds on the search for parts that have moved.
const (
	leastMoved = 0.62
	// maxMoved is how many parts are looked for, and maxLikely how many groups one word may point to.
	maxMoved  = 200
	maxLikely = 12
	// maxLists is how many groups are tried for a list.
	maxLists = 96
	// manyRows is the number of like siblings from which they may be a list.
	manyRows = 4
	// headlineBonus adds to the score of an <h1> for an <h1>.
	headlineBonus = 0.1
)

// A clue is what a part and a group may share: a word in their names, being the headline or being a list.
type clue = schema.Mark

var headlineClue, listClue = schema.TextMark("<h1>"), schema.TextMark("<list>")

func (m *Match) findMoved() {
	var lost []*Part
	for _, t := range m.index.order {
		hasClue := t.Named() || t.Tag == "h1" || t.Most >= manyRows
		if hasClue && m.isWorthFinding(t) {
			lost = append(lost, t)
		}
	}
	if len(lost) == 0 || !m.hasUnknown {
		return
	}
	// What holds the most goes first, and takes its parts along.
	slices.SortStableFunc(lost, func(a, b *Part) int { return cmp.Compare(b.size(), a.size()) })
	byClue := m.groupsByClue()
	for _, t := range lost[:min(len(lost), maxMoved)] {
		if m.Nodes[t] == nil {
			m.findAnywhere(t, byClue)
		}
	}
}

// isWorthFinding reports whether a part is lost, though it is common and holds something.
func (m *Match) isWorthFinding(t *Part) bool {
	return m.Nodes[t] == nil && t.Shape.Means[leafCount] > 0 && m.index.isCommon(t)
}

func (m *Match) groupsByClue() map[clue][]*group {
	byClue := map[clue][]*group{}
	var visit func(nodes []dom.Node, depth int)
	visit = func(nodes []dom.Node, depth int) {
		for _, children := range m.page.childGroups(nodes) {
			if free := m.free(children, 1); len(free) > 0 && m.page.within(free[0]).leaves > 0 {
				g := &group{nodes: free, depth: 1, look: m.page.markup(free[0]).look(), each: m.page.perParent(free)}
				isList := g.each >= manyRows && m.page.within(free[0]).leaves > 1
				for _, c := range cluesOf(g.look, isList) {
					byClue[c] = append(byClue[c], g)
				}
			}
			if depth < maxDepth {
				visit(children, depth+1)
			}
		}
	}
	visit([]dom.Node{m.page.body}, 0)
	return byClue
}

func cluesOf(l look, isList bool) []clue {
	clues := slices.Clone(l.words)
	if l.tag == "h1" {
		clues = append(clues, headlineClue)
	}
	if isList {
		clues = append(clues, listClue)
	}
	return clues
}

// findAnywhere gives a part the best of the groups that share a clue with it, unless another is about as good.
func (m *Match) findAnywhere(t *Part, byClue map[clue][]*group) {
	pairs := m.pairsByClue(t, byClue)
	if len(pairs) == 0 || pairs[0].score < leastMoved {
		return
	}
	best := pairs[0]
	contends := func(p pair) bool {
		return p.score > best.score-leastLead && !m.page.nested(best.group.nodes[0], p.group.nodes[0])
	}
	if !slices.ContainsFunc(pairs[1:], contends) {
		m.move(best)
	}
}

// move gives a part a group that stands outside the part above, and finds the parts within.
func (m *Match) move(p pair) {
	m.give(p.part, p.group.nodes, Found{Score: min(p.score, maxScore), Moved: true})
	m.descend(p.part)
}

func (m *Match) pairsByClue(t *Part, byClue map[clue][]*group) (pairs []pair) {
	isList := t.Most >= manyRows && len(t.Parts) > 0
	for _, c := range cluesOf(m.index.parts[t].look, isList) {
		groups := byClue[c]
		if len(groups) > maxLikely && c != listClue {
			continue
		}
		for _, g := range groups[:min(len(groups), maxLists)] {
			isPaired := slices.ContainsFunc(pairs, func(p pair) bool { return p.group == g })
			if isPaired || !m.isFree(g) || !m.mayMoveTo(t, g) {
				continue
			}
			if g.shape == (Shape{}) {
				g.shape = m.page.shapeOf(g.nodes)
			}
			score := m.likenessAnywhere(t, g)
			if c == headlineClue && len(groups) == 1 {
				score += headlineBonus
			}
			pairs = append(pairs, pair{t, g, score})
		}
	}
	slices.SortStableFunc(pairs, bestFirst)
	return pairs
}

// likenessAnywhere is [Match.likeness] for a group that may stand anywhere. In the place of
// its position, it weighs whether it has as many elements as the part had on a page.
func (m *Match) likenessAnywhere(t *Part, g *group) float32 {
	return m.likeness(t, g, 1/(1+countGap(t, g)))
}

// countGap is the logarithm of the factor by which a group's elements are more, or fewer, than a part's were on a page.
func countGap(t *Part, g *group) float32 {
	return abs(log1p(t.perPage()) - log1p(float32(len(g.nodes))))
}

// mayMoveTo keeps a cell within its rows, and a single value out of a list.
func (m *Match) mayMoveTo(t *Part, g *group) bool {
	for up := m.index.Above(t); up != nil; up = m.index.Above(up) {
		if up.Count >= 2*up.Pages && up.Most > 1 {
			rows := m.Nodes[up]
			i, _ := slices.BinarySearch(rows, g.nodes[0])
			return i > 0 && m.Contains(rows[i-1], g.nodes[0])
		}
	}
	return t.Most > 1 || len(g.nodes) <= 2
}
