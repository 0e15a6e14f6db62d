package outline

// The match runs from the top down, as in Selkow's tree distance (1977), but greedily and on groups of
// elements. Given the elements of one part, its children that have kept their keys are found at once.
// The others are scored against the groups a few levels below, since wrappers come and go, and the
// best pair is taken first. What is still missing at the end is looked for all over the page (moved.go).
//
// An element has at most one part, and lies within the elements of that part's parent unless it has moved.
// Each element is scored a few times for each of its nearest ancestors that has lost a child, and
// maxPairs bounds the scores for one part, so the cost is linear in the size of the page.

import (
	"cmp"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
)

// A Match says where the parts of an outline stand on a page.
type Match struct {
	*dom.Tree
	// Found has the part of each element, or nothing.
	Found []Found
	// Nodes has the elements of each part that was found.
	Nodes map[*Part][]dom.Node
	// Around has, for a lost part, an element that holds what it held. [Match.FindScattered] sets it.
	Around map[*Part]dom.Node

	page       *Page
	index      *Index
	anchors    *anchors // once they are needed
	hasUnknown bool     // some element within a part has a key that is not known there
	// known has, for each part that held a known value, the element which has that value now.
	known map[*Part]dom.Node
	holds []bool // an element has a part's element below it
}

// Found is the part of one element.
type Found struct {
	Part *Part
	// Score is 1 for an element that has kept its key, and otherwise says how like the part it is.
	Score float32
	// Rival is another part that it is about as like.
	Rival *Part
	// Moved says that it does not stand within an element of the part above.
	Moved bool
}

// Kept reports whether the element has its part's key, and so needs nothing restored.
func (f Found) Kept() bool { return f.Score == 1 }

// Bounds on a match.
const (
	leastScore = 0.56
	// maxScore is that of an element with a new key, since 1 means that it has kept its key.
	maxScore = 0.99
	// leastLead is by how much a value must be more like a part than any other value is.
	leastLead = 0.04
	maxPairs  = 20_000
)

// levelsByPass says how many further levels of the page each pass of a search takes in.
var levelsByPass = [...]int{3, 2, 2}

// Match finds the parts on a page.
func (x *Index) Match(p *Page) *Match {
	m := x.newMatch(p)
	if p.body != dom.None {
		m.give(x.Root, []dom.Node{p.body}, Found{Score: 1})
		m.descend(x.Root)
		m.findMoved()
	}
	return m
}

func (x *Index) newMatch(p *Page) *Match {
	return &Match{
		Tree: p.Tree, Found: make([]Found, p.Len()), Nodes: map[*Part][]dom.Node{}, Around: map[*Part]dom.Node{},
		page: p, index: x, known: map[*Part]dom.Node{}, holds: make([]bool, p.Len()),
	}
}

// First returns what was found of a part's first element, or nothing if the part is lost.
func (m *Match) First(t *Part) Found {
	if m.Nodes[t] == nil {
		return Found{}
	}
	return m.Found[m.Nodes[t][0]]
}

// Renamed reports whether a part was found under another key.
func (m *Match) Renamed(t *Part) bool { return m.Nodes[t] != nil && !m.First(t).Kept() }

// give adds some elements to those of a part.
func (m *Match) give(t *Part, nodes []dom.Node, f Found) {
	f.Part = t
	m.Nodes[t] = append(m.Nodes[t], nodes...)
	for _, n := range nodes {
		m.Found[n] = f
		for up := m.Parent(n); up > dom.Root && !m.holds[up]; up = m.Parent(up) {
			m.holds[up] = true
		}
	}
}

// drop takes a part's elements from it.
func (m *Match) drop(t *Part) {
	for _, n := range m.Nodes[t] {
		m.Found[n] = Found{}
	}
	delete(m.Nodes, t)
}

// descend finds the parts within one that has been found.
func (m *Match) descend(t *Part) {
	slices.Sort(m.Nodes[t])
	groups := m.page.childGroups(m.Nodes[t])
	partOf := func(g []dom.Node) *Part { return t.child(m.page.key(g[0])) }
	isMissing := func(c *Part) bool {
		return c.required(t) && !slices.ContainsFunc(groups, func(g []dom.Node) bool { return m.page.key(g[0]) == c.Key })
	}
	hasUnknown := slices.ContainsFunc(groups, func(g []dom.Node) bool { return partOf(g) == nil })
	m.hasUnknown = m.hasUnknown || hasUnknown
	// A tag alone names an element only where nothing around it has changed.
	tagSuffices := !hasUnknown || m.First(t).Kept() && !slices.ContainsFunc(t.Parts, isMissing)
	var found []*Part
	var rest [][]dom.Node
	for _, g := range groups {
		if c := partOf(g); c != nil && (c.Named() || tagSuffices) {
			m.give(c, g, Found{Score: 1})
			found = append(found, c)
		} else {
			rest = append(rest, g)
		}
	}
	if len(rest) > 0 && len(found) < len(t.Parts) {
		found = append(found, m.search(t, rest)...)
	}
	for _, c := range found {
		m.descend(c)
	}
}

// A wanted part is one that is looked for among the groups below an ancestor.
type wanted struct {
	part          *Part
	before, after float32 // in leaves of that ancestor
	cost          float32 // of the parts between them, which the page lacks
}

// search pairs the missing parts within t with groups of elements, and returns the parts that it has found.
// Each pass goes deeper, both in the page and in the outline.
func (m *Match) search(t *Part, children [][]dom.Node) (found []*Part) {
	var missing []wanted
	for _, c := range t.Parts {
		missing = append(missing, wanted{c, c.Before, c.After, 0})
	}
	var groups []*group
	level := m.newGroups(children, nil)
	for pass, levels := range levelsByPass {
		for range levels {
			groups = append(groups, level...)
			level = m.below(level)
		}
		missing = slices.DeleteFunc(missing, func(w wanted) bool { return m.Nodes[w.part] != nil })
		groups = slices.DeleteFunc(groups, func(g *group) bool { return len(m.free(g.nodes, g.depth)) == 0 })
		if len(missing) == 0 || len(groups) == 0 {
			break
		}
		struck, others := byStrike(m.pairs(missing, groups))
		found = append(found, m.assign(struck)...)
		found = append(found, m.assign(others)...)
		// A part that is still missing may be a box that has gone and left its contents, so those are wanted next.
		for _, w := range missing {
			isDeepest := w.cost == lostCost*float32(pass) // it was added by the pass before
			mayBeBox := w.part.required(m.index.Above(w.part)) || len(w.part.Parts) == 1
			if m.Nodes[w.part] == nil && isDeepest && mayBeBox {
				for _, c := range w.part.Parts {
					missing = append(missing, wanted{c, w.before + c.Before, w.after + c.After, w.cost + lostCost})
				}
			}
		}
	}
	return found
}

// free returns the nodes that could still get a part. The others hold an element that has one, or have one
// themselves, or lie in such an element less than depth levels up.
func (m *Match) free(nodes []dom.Node, depth int) []dom.Node {
	taken := func(n dom.Node) bool {
		if m.holds[n] {
			return true
		}
		for range depth {
			if m.Found[n].Part != nil {
				return true
			}
			n = m.Parent(n)
		}
		return false
	}
	if !slices.ContainsFunc(nodes, taken) {
		return nodes
	}
	return slices.DeleteFunc(slices.Clone(nodes), taken)
}

// isFree reports whether all of a group's elements could still get a part.
func (m *Match) isFree(g *group) bool { return len(m.free(g.nodes, g.depth)) == len(g.nodes) }

// A pair is a part and a group that may be its elements.
type pair struct {
	part  *Part
	group *group
	score float32
}

func bestFirst(a, b pair) int { return cmp.Compare(b.score, a.score) }

// pairs scores the missing parts against some groups. It returns, the best first, the pairs
// that are good enough to be taken or to cast doubt on one that is.
func (m *Match) pairs(missing []wanted, groups []*group) (pairs []pair) {
	budget := maxPairs
	for _, g := range groups {
		for _, w := range missing {
			if budget <= 0 {
				break
			}
			budget--
			repeats := w.part.Most > 1
			switch singles := m.singlesFor(w.part, g); {
			case singles != nil:
				budget -= len(singles)
				for _, single := range singles {
					pairs = append(pairs, pair{w.part, single, m.score(w, single)})
				}
			case len(g.strands) == 0 || repeats && g.look.classes > 0:
				pairs = append(pairs, pair{w.part, g, m.score(w, g)})
			default:
				budget -= len(g.strands)
				whole := m.score(w, g)
				for _, strand := range g.strands {
					score := m.score(w, strand)
					if repeats {
						score = (score + max(score, whole)) / 2
					}
					pairs = append(pairs, pair{w.part, strand, score})
				}
			}
		}
	}
	pairs = slices.DeleteFunc(pairs, func(p pair) bool { return p.score < leastScore-leastLead })
	slices.SortStableFunc(pairs, bestFirst)
	return pairs
}

// assign takes the pairs, best first, and returns the parts that have got elements.
func (m *Match) assign(pairs []pair) (found []*Part) {
	best, undecided := map[*Part]pair{}, map[*Part]bool{}
	for i, p := range pairs {
		nodes := m.notOnSale(p.part, m.free(p.group.nodes, p.group.depth))
		if p.score < leastScore || len(nodes) == 0 || undecided[p.part] {
			continue
		}
		runnersUp := pairs[i+1:]
		if end := slices.IndexFunc(runnersUp, func(other pair) bool { return other.score < p.score-leastLead }); end >= 0 {
			runnersUp = runnersUp[:end]
		}
		isContender := func(other pair) bool { return m.contends(other, p, pairs) }
		switch first, isFound := best[p.part]; {
		case isFound:
			if !m.joins(p, first, nodes) {
				continue
			}
		case slices.ContainsFunc(runnersUp, isContender):
			undecided[p.part] = true
			continue
		default:
			best[p.part] = p
			found = append(found, p.part)
		}
		m.give(p.part, nodes, Found{Score: min(p.score, maxScore), Rival: m.rival(p, nodes, runnersUp)})
	}
	for _, t := range found {
		m.completeRun(best[t])
	}
	return found
}

// rival returns another missing part that could have the elements of a pair, or nil.
func (m *Match) rival(p pair, nodes []dom.Node, runnersUp []pair) *Part {
	for _, other := range runnersUp {
		if m.competes(other, p) && len(m.notOnSale(other.part, nodes)) > 0 {
			return other.part
		}
	}
	return nil
}

// competes reports whether another pair wants the group of p for another part, which is still missing.
func (m *Match) competes(other, p pair) bool {
	return other.group == p.group && other.part != p.part && m.Nodes[other.part] == nil
}

// joins reports whether a part that has been paired may take the group of p as well. A repeating part takes one that has
// the same key or is about as like it. A single part takes one that is about as like it and stands in other parents.
func (m *Match) joins(p, first pair, nodes []dom.Node) bool {
	if p.part.Most > 1 {
		return m.page.key(nodes[0]) == m.page.key(first.group.nodes[0]) || p.score > first.score-2*leastLead
	}
	sharesParent := func(n dom.Node) bool { return m.hasIn(m.page.ancestor(n, p.group.depth), p.part) }
	isClose := p.score > first.score-3*leastLead
	return !p.group.single && isClose && !slices.ContainsFunc(firstFew(nodes), sharesParent)
}

// hasIn reports whether a part has an element within another.
func (m *Match) hasIn(ancestor dom.Node, t *Part) bool {
	const maxScanned = 2000
	for n := ancestor + 1; n < min(m.End(ancestor), ancestor+maxScanned); n++ {
		if m.Found[n].Part == t {
			return true
		}
	}
	return false
}

// contends reports whether another pair offers the part of p, a single value, a second element in the same parent.
// The part could then be either, unless a different part is waiting for that element.
func (m *Match) contends(other, p pair, pairs []pair) bool {
	isValue := p.part.Most <= 1 && !p.part.Shape.textless()
	if other.part != p.part || !isValue || len(m.free(other.group.nodes, other.group.depth)) == 0 {
		return false
	}
	a, b := p.group.nodes[0], other.group.nodes[0]
	sameParent := p.group.single || m.page.ancestor(a, p.group.depth) == m.page.ancestor(b, other.group.depth)
	isWaiting := func(third pair) bool { return m.competes(third, other) && third.score > other.score-leastLead }
	return sameParent && !m.page.nested(a, b) && !slices.ContainsFunc(pairs, isWaiting)
}

// completeRun gives a repeating part the rest of a run of siblings, if it has at least half of them. An incomplete list is a wrong one.
func (m *Match) completeRun(p pair) {
	if whole := p.group.whole; whole != nil && p.part.Most > 1 {
		if rest := m.free(whole.nodes, whole.depth); len(rest) <= len(m.Nodes[p.part]) {
			m.give(p.part, rest, Found{Score: leastScore})
		}
	}
}
