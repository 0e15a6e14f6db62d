package outline

import (
	"cmp"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// An anchor is a text or an attribute that a page shares with a few parts of the outline, such as
// a label. Elements are like a part if they hold the anchors that it holds, and no others.

// An Index is an outline made ready for matching. Goroutines may share it.
type Index struct {
	Root  *Part
	parts map[*Part]*indexed
	// order has the parts outer before inner, and homes the numbers of those that have each token.
	order []*Part
	homes map[schema.Mark][]int32
	// anchorCount is how many a page could have.
	anchorCount int
}

// indexed is what an index knows of one part.
type indexed struct {
	parent *Part
	look   look
	// The part has the number from, and those within it have the numbers up to to.
	from, to int32
}

const (
	// maxHomes is the most parts that may share an anchor.
	maxHomes = 6
	// tellingPages is how many it takes to tell the site's texts from the items'.
	tellingPages = 3
)

// NewIndex indexes an outline.
func NewIndex(root *Part) *Index {
	x := &Index{Root: root, parts: map[*Part]*indexed{}, homes: map[schema.Mark][]int32{}}
	root.Walk(func(t, parent *Part) bool {
		number := int32(len(x.order))
		x.order = append(x.order, t)
		x.parts[t] = &indexed{parent: parent, look: t.look(), from: number, to: number + 1}
		tokens := t.Fixed
		if t.Pages < tellingPages {
			tokens = t.Seen
		}
		for _, token := range tokens {
			x.homes[token] = append(x.homes[token], number)
		}
		return true
	})
	for _, t := range slices.Backward(x.order[1:]) {
		parent := x.parts[x.Above(t)]
		parent.to = max(parent.to, x.parts[t].to)
	}
	for _, homes := range x.homes {
		if len(homes) <= maxHomes {
			x.anchorCount += len(homes)
		}
	}
	return x
}

// Parts returns all parts, outer before inner.
func (x *Index) Parts() []*Part { return x.order }

// number returns a part's place in that order.
func (x *Index) number(t *Part) int { return int(x.parts[t].from) }

// Above returns the part that holds t, or nil for the body.
func (x *Index) Above(t *Part) *Part { return x.parts[t].parent }

// isCommon reports whether at least half of the outline's pages had a part.
func (x *Index) isCommon(t *Part) bool { return 2*t.Pages >= x.Root.Pages }

type anchor struct {
	node  dom.Node
	token schema.Mark
}

// anchors are those of one page.
type anchors struct {
	all []anchor // in document order
	// live is a running sum: live[i] counts the anchors of the parts numbered below i that are anywhere on the page.
	live []int32
}

func (m *Match) pageAnchors() *anchors {
	if m.anchors != nil {
		return m.anchors
	}
	a := &anchors{live: make([]int32, len(m.index.order)+1)}
	seen := map[schema.Mark]bool{}
	for n := m.page.body; n < m.End(m.page.body); n++ {
		if isIgnored(m.Tag(n)) {
			n = m.End(n) - 1
			continue
		}
		for _, token := range m.page.tokens(n) {
			homes := m.index.homes[token]
			if len(homes) == 0 || len(homes) > maxHomes {
				continue
			}
			a.all = append(a.all, anchor{n, token})
			if !seen[token] {
				seen[token] = true
				for _, home := range homes {
					a.live[home+1]++
				}
			}
		}
	}
	for i := range m.index.order {
		a.live[i+1] += a.live[i]
	}
	m.anchors = a
	return a
}

// isAnchored reports whether one of a part's own anchors is anywhere on the page.
func (m *Match) isAnchored(t *Part) bool {
	live, i := m.pageAnchors().live, m.index.number(t)
	return live[i+1] > live[i]
}

// groupAnchors are the distinct anchors within a group.
type groupAnchors struct {
	count int
	homes []int32 // sorted
}

func (m *Match) anchorsOf(g *group) *groupAnchors {
	if g.anchors != nil {
		return g.anchors
	}
	all := m.pageAnchors().all
	var tokens schema.Marks
	for _, n := range read.Sample(g.nodes, 4*sampled) {
		i, _ := slices.BinarySearchFunc(all, n, func(a anchor, n dom.Node) int { return cmp.Compare(a.node, n) })
		for ; i < len(all) && all[i].node < m.End(n); i++ {
			tokens = append(tokens, all[i].token)
		}
	}
	tokens = tokens.With()
	g.anchors = &groupAnchors{count: len(tokens)}
	for _, token := range tokens {
		g.anchors.homes = append(g.anchors.homes, m.index.homes[token]...)
	}
	slices.Sort(g.anchors.homes)
	return g.anchors
}

// sharedAnchors returns how far a part and a group hold the same anchors, from 0 to 1, and how much that counts beside their shapes.
func (m *Match) sharedAnchors(t *indexed, g *group) (share, weight float32) {
	theirs := m.anchorsOf(g)
	ours := float32(m.anchors.live[t.to] - m.anchors.live[t.from])
	from, _ := slices.BinarySearch(theirs.homes, t.from)
	to, _ := slices.BinarySearch(theirs.homes, t.to)
	shared, count := float32(to-from), float32(theirs.count)
	if g.whole != nil && m.index.order[t.from].Most > 1 { // it is only some of the part's elements
		ours = min(ours, max(shared, 1))
	}
	evidence := ours + count
	if evidence == 0 {
		return 0, 0
	}
	return (shared + min(shared, count)) / evidence, 2 * evidence / (evidence + 2)
}
