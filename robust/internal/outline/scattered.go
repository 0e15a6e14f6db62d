package outline

import (
	"cmp"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A rebuilt page keeps no box, so that its values cannot be found from the top down. This file pairs them from the
// bottom up, as Similo does (Nass et al., 2023): each lost part with each free group of about its size, by what
// they hold, the words of their names and of those around them, and their distance from the headline.
// Both sides are bounded, and so is the cost.

// Bounds on the search for scattered parts.
const (
	maxLost = 250
	maxFree = 1200
	// maxLeaves is the logarithm of the most leaves that a value or a row has.
	maxLeaves = 3.3
	// maxCountGap bounds the [countGap] of a pair.
	maxCountGap = 1.5
	// These are the least scores of any pair, and of a single value.
	leastScattered = 0.7
	leastValue     = 0.78
)

// A setting is where a part or a group stands on its page.
type setting struct {
	words  []schema.Mark // of its names and of the nearest named elements above it
	offset float32       // from the headline, as a signed logarithm of leaves
}

func offsetOf(leaves, headline float32) float32 {
	headline = max(headline, 0)
	if leaves < headline {
		return -log1p(headline - leaves)
	}
	return log1p(leaves - headline)
}

const (
	// noHeadline stands for the leaves before the headline, on a page that has none.
	noHeadline = -1
	// logoLeaves is how far down a page an <h1> may be the name of the site.
	logoLeaves = 10
)

// wordsAbove is how many words a setting takes from above.
const wordsAbove = 8

func settingWords(own, above []schema.Mark) []schema.Mark {
	words := slices.Clone(own)
	for _, w := range above {
		if len(words) < len(own)+wordsAbove && !slices.Contains(words, w) {
			words = append(words, w)
		}
	}
	return words
}

// FindScattered finds what it can of the parts that are still lost, anywhere on the page.
func (m *Match) FindScattered() {
	if !m.hasUnknown {
		return
	}
	m.dropWeak()
	m.assignScattered(m.scatteredPairs())
	m.dropWeak()
	m.dropBoxesWithoutKnown()
	m.shareWithTwins()
	m.surround(m.index.Root)
}

func (m *Match) scatteredPairs() (pairs []pair) {
	lost, was := m.lostValues()
	groups, is := m.freeGroups()
	for _, t := range lost {
		for i, g := range groups {
			if !t.Shape.isNear(&g.shape) || countGap(t, g) > maxCountGap {
				continue
			}
			if score := m.scoreScattered(t, g, was[t], is[i]); score > leastScattered-leastLead {
				pairs = append(pairs, pair{t, g, score})
			}
		}
	}
	slices.SortStableFunc(pairs, bestFirst)
	return pairs
}

// assignScattered takes the pairs, best first. A part stays lost if another value is about as like it as the best.
func (m *Match) assignScattered(pairs []pair) {
	byPart := map[*Part][]pair{}
	for _, p := range pairs {
		byPart[p.part] = append(byPart[p.part], p)
	}
	undecided := map[*Part]bool{}
	for _, p := range pairs {
		isOpen := m.Nodes[p.part] == nil && !undecided[p.part]
		if p.score < leastScattered || !isOpen || !m.isFree(p.group) {
			continue
		}
		contends := func(other pair) bool {
			return other.score > p.score-leastLead && m.isFree(other.group) && !m.sameValue(p.group, other.group)
		}
		if slices.ContainsFunc(byPart[p.part], contends) {
			undecided[p.part] = true
		} else {
			m.move(p)
		}
	}
}

// dropWeak frees the single values that were paired for little more than standing in the right box.
func (m *Match) dropWeak() {
	for t, nodes := range m.Nodes {
		leaves := t.Shape.Means[leafCount]
		isValue := t.Count <= t.Pages && leaves > 0 && leaves < threeLeaves
		if isValue && m.First(t).Score < leastValue && !m.holds[nodes[0]] {
			m.drop(t)
		}
	}
}

// isNear is a quick test of size, which spares most pairs their score.
func (s *Shape) isNear(other *Shape) bool {
	const countLeeway, lengthLeeway = 1.2, 1.5
	return abs(s.Means[leafCount]-other.Means[leafCount]) <= countLeeway+s.Spread[leafCount] &&
		abs(s.Means[leafLength]-other.Means[leafLength]) <= lengthLeeway+s.Spread[leafLength]
}

// sameValue reports whether one of two groups lies in the other, or each is one element and they have one text.
func (m *Match) sameValue(a, b *group) bool {
	x, y := a.nodes[0], b.nodes[0]
	if m.page.nested(x, y) {
		return true
	}
	areSingle := len(a.nodes) == 1 && len(b.nodes) == 1
	return areSingle && m.page.within(x).bytes == m.page.within(y).bytes && m.Text(x) == m.Text(y)
}

func (m *Match) scoreScattered(t *Part, g *group, was, is setting) float32 {
	score := m.likenessAnywhere(t, g)
	if score == 0 {
		return 0
	}
	if t.Tag == "h1" && g.look.tag == "h1" {
		score += headlineBonus
	}
	near := 1 / (1 + abs(was.offset-is.offset)/2)
	return score + 0.1*(near-0.5) + 0.15*dice(was.words, is.words)
}

// lostValues returns the lost parts that are small enough for a value or a row, and stand in no row.
// The nearest to the headline come first.
func (m *Match) lostValues() (lost []*Part, settings map[*Part]setting) {
	type place struct {
		words  []schema.Mark
		leaves float32 // before it
		inRow  bool
	}
	places := make([]place, len(m.index.order))
	var headline float32 = noHeadline
	for _, t := range m.index.order[1:] {
		above := m.index.Above(t)
		up := places[m.index.number(above)]
		at := place{settingWords(m.index.parts[t].look.words, up.words), up.leaves + t.Before, up.inRow || above.Most >= manyRows}
		places[m.index.number(t)] = at
		followsLogo := headline < logoLeaves && at.leaves > headline && len(t.Fixed) == 0
		if t.Tag == "h1" && (headline < 0 || followsLogo) {
			headline = at.leaves
		}
	}
	settings = map[*Part]setting{}
	for i, t := range m.index.order {
		if at := places[i]; m.isWorthFinding(t) && t.Shape.Means[leafCount] <= maxLeaves && !at.inRow {
			lost = append(lost, t)
			settings[t] = setting{at.words, offsetOf(at.leaves, headline)}
		}
	}
	slices.SortStableFunc(lost, func(a, b *Part) int { return cmp.Compare(abs(settings[a].offset), abs(settings[b].offset)) })
	return lost[:min(len(lost), maxLost)], settings
}

// freeGroups returns the groups that have no part and are small enough for a value or a row, with the setting of each.
func (m *Match) freeGroups() (groups []*group, settings []setting) {
	p := m.page
	var headline float32 = noHeadline
	for n := p.body; n < p.End(p.body); n++ {
		if p.Tag(n) == "h1" && headline < logoLeaves {
			headline = p.leavesBetween(p.body, n)
		}
	}
	var visit func(nodes []dom.Node, above []schema.Mark, depth int)
	visit = func(nodes []dom.Node, above []schema.Mark, depth int) {
		for _, children := range p.childGroups(nodes) {
			l := p.markup(children[0]).look()
			words := settingWords(l.words, above)
			if free := m.free(children, 1); len(free) > 0 && len(groups) < maxFree {
				g := &group{nodes: free, depth: 1, look: l, each: p.perParent(children), shape: p.shapeOf(free)}
				if leaves := g.shape.Means[leafCount]; leaves > 0 && leaves <= maxLeaves+1 {
					groups = append(groups, g)
					settings = append(settings, setting{words, offsetOf(p.leavesBetween(p.body, free[0]), headline)})
				}
			}
			if depth < maxDepth {
				visit(children, words, depth+1)
			}
		}
	}
	visit([]dom.Node{m.page.body}, nil, 0)
	return groups, settings
}
