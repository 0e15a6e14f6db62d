package outline

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A group is the elements of a page that have one key, so many levels below those of a part that has been found.
type group struct {
	nodes []dom.Node
	depth int
	look  look
	shape Shape
	// each is how many of them one parent has.
	each          float32
	before, after float32
	cost          float32 // of the elements between, which the outline lacks
	anchors       *groupAnchors
	// strands divide the group by position among siblings, since a redesign may give one name to what had several.
	// In a strand, whole is the group that was divided.
	strands []*group
	whole   *group
	// singles divide the group into its elements, once a part asks for that. single is set in each of them.
	singles []*group
	single  bool
}

// What a level costs that only one side has. A wrapper holds nothing else, and a box does.
const (
	lostCost    = 0.03
	wrapperCost = 0.01
	boxCost     = 0.03
	wordsCost   = 0.12 // of a box with text of its own, which says what the rest is
	strandCost  = 0.02
)

// maxStrands is the most siblings that are told apart one by one. Of more, only the first, the odd and the even are.
const maxStrands = 10

func (m *Match) newGroups(sets [][]dom.Node, parent *group) (groups []*group) {
	for _, nodes := range sets {
		g := &group{nodes: nodes, depth: 1, look: m.page.markup(nodes[0]).look()}
		if parent != nil {
			g.depth = parent.depth + 1
			g.cost = parent.cost + m.skipCost(nodes[0])
		}
		rows := m.describe(g)
		g.each = float32(len(nodes)) / float32(len(rows))
		for _, nodes := range byPosition(rows) {
			strand := &group{nodes: nodes, depth: g.depth, look: g.look, each: g.each, cost: g.cost, whole: g}
			m.describe(strand)
			g.strands = append(g.strands, strand)
		}
		groups = append(groups, g)
	}
	return groups
}

// byPosition divides the elements of some rows into strands. It returns none if no row has several.
func byPosition(rows [][]dom.Node) [][]dom.Node {
	longest := len(slices.MaxFunc(rows, func(a, b []dom.Node) int { return len(a) - len(b) }))
	if longest == 1 {
		return nil
	}
	strands := make([][]dom.Node, maxStrands)
	for _, row := range rows {
		for i, n := range row {
			if longest > maxStrands && i > 0 {
				i = 1 + i%2
			}
			strands[i] = append(strands[i], n)
		}
	}
	return slices.DeleteFunc(strands, func(nodes []dom.Node) bool { return nodes == nil })
}

// maxSingles is the most rows of a table of facts.
const maxSingles = 40

// singlesFor returns a group's elements one by one if a part was in only one row and the group is in all, and otherwise nil.
// In a table of facts each row's value may have had its own name, and now they share one.
func (m *Match) singlesFor(t *Part, g *group) []*group {
	above := m.index.Above(t)
	rows := len(m.Nodes[above])
	wasInOneRow := t.Count <= t.Pages && 2*t.Parents <= above.Count
	isInEveryRow := rows > 1 && len(g.nodes) >= rows
	if !wasInOneRow || !isInEveryRow || len(g.nodes) > maxSingles {
		return nil
	}
	for i := len(g.singles); i < len(g.nodes); i++ {
		single := &group{nodes: g.nodes[i : i+1], depth: g.depth, look: g.look, each: 1, cost: g.cost, single: true}
		m.describe(single)
		g.singles = append(g.singles, single)
	}
	return g.singles
}

// describe sets a group's shape and position, and returns its elements by the ancestor that they are looked for in.
func (m *Match) describe(g *group) [][]dom.Node {
	rows := runs(g.nodes, func(first, n dom.Node) bool { return m.Contains(m.page.ancestor(first, g.depth), n) })
	g.shape = m.page.shapeOf(g.nodes)
	g.before, g.after = m.page.margins(rows, g.depth)
	return rows
}

// skipCost is that of the parent of n, as a level that the outline lacks.
func (m *Match) skipCost(n dom.Node) float32 {
	switch {
	case m.page.fillsParent(n):
		return wrapperCost
	case m.page.hasOwnText(m.Parent(n)):
		return wordsCost
	}
	return boxCost
}

// below returns the groups of the children of some groups, as far as those could still get a part.
func (m *Match) below(level []*group) (next []*group) {
	for _, g := range level {
		open := slices.DeleteFunc(slices.Clone(g.nodes), func(n dom.Node) bool { return m.Found[n].Part != nil })
		next = append(next, m.newGroups(m.page.childGroups(open), g)...)
	}
	return next
}

// score says how like a wanted part a group is, from about 0 to 1.
func (m *Match) score(w wanted, g *group) float32 {
	score := m.likeness(w.part, g, w.position(g)) - w.cost - g.cost
	if g.whole != nil && w.part.Most == 1 {
		score -= strandCost
	}
	return score
}

// likeness weighs what a part and a group hold, their markup, their position and their names. It is 0 for a pair that cannot be.
func (m *Match) likeness(t *Part, g *group, position float32) float32 {
	const leastShape = 0.1
	was, is := &m.index.parts[t].look, &g.look
	tags := tagLikeness(was.tag, is.tag)
	shape := t.Shape.likeness(&g.shape)
	newlyStruck := is.struck && !was.struck
	isUnlike := tags == 0 || shape < leastShape || newlyStruck
	if isUnlike || m.onSale(t) {
		return 0
	}
	shared, weight := m.sharedAnchors(m.index.parts[t], g)
	content := (shape + weight*shared) / (1 + weight)
	sameOwnText := 1 - abs(t.Shape.Means[ownText]-g.shape.Means[ownText])
	markup := 0.5*tags + 0.15*overlap(was.attrs, is.attrs) + 0.2*sameOwnText +
		0.1*bit(was.classes == is.classes) + 0.05*bit(was.otherNames == is.otherNames)
	names := max(dice(was.names, is.names), 0.8*dice(was.words, is.words), bit(is.struck))
	return 0.5*content + 0.25*markup + 0.15*position + 0.1*t.repetition(g) + 0.2*names
}

// position is 1 for a group that has as much before and after it as the part had. One side is
// nearly enough, since a list on the other may have any length.
func (w wanted) position(g *group) float32 {
	if g.whole != nil && w.part.Most > 1 {
		g = g.whole
	}
	near := func(a, b float32) float32 { return 1 / (1 + 2*abs(log1p(a)-log1p(b))) }
	before, after := near(w.before, g.before), near(w.after, g.after)
	return 0.6*max(before, after) + 0.4*min(before, after)
}

// repetition is 1 for a group that has about as many elements in a parent as the part had.
func (t *Part) repetition(g *group) float32 {
	if g.whole != nil && t.Most == 1 {
		const oneOfSeveral = 0.7
		return oneOfSeveral
	}
	tooFew := log1p(float32(t.Least)) - log1p(g.each)
	tooMany := log1p(g.each) - log1p(float32(t.Most))
	return 1 / (1 + max(0, tooFew, tooMany))
}

// dice is the share of their marks that two lists have in common.
func dice(a, b []schema.Mark) float32 {
	var shared float32
	for _, m := range a {
		shared += bit(slices.Contains(b, m))
	}
	return 2 * shared / float32(max(1, len(a)+len(b)))
}
