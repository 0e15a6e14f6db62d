package locate

import (
	"cmp"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// Bounds on the copies that are followed up, the least doubtful first.
const (
	maxPlaces = 7
	maxNested = 3
	maxSeeds  = 40
)

// values returns the copies that all instances have anywhere in their scopes.
func values(instances []Instance, near []dom.Node) []Copy {
	spots, labels := make([][]spot, len(instances)), make([]label, len(instances))
	for i, in := range instances {
		if len(in.Texts) > 0 {
			spots[i], labels[i] = in.Page.spots(in.Scope, in.Texts[0])
		}
	}
	first := instances[0].Page
	var copies []Copy
	for _, seed := range spots[0] {
		c := Copy{Reader: seed.reader, Place: first.place(seed), Seed: seed.node, Doubt: first.valueDoubt(seed, labels[0], near)}
		if !seed.whole() {
			cut, ok := learnCut(instances, spots, seed)
			if !ok {
				continue
			}
			c.Reader.Cut = cut
			if seed.part.Before == c.Reader.Prefix && c.Reader.Visible() {
				c.Prefix = c.Reader.Prefix
			}
		}
		copies = append(copies, c)
	}
	slices.SortStableFunc(copies, byDoubt)
	var shared []Copy
	for _, c := range copies[:min(len(copies), maxSeeds)] {
		c.Targets = targets(c.Reader, instances, spots, labels)
		if c.Targets != nil && slices.Contains(c.Targets[0], c.Seed) {
			shared = append(shared, c)
		}
	}
	return best(shared, len(instances))
}

func byDoubt(a, b Copy) int { return cmp.Compare(a.Doubt, b.Doubt) }

// targets returns, for each instance, the nodes in which a reader finds the label. It returns nil if one with a value has none.
func targets(r read.Reader, instances []Instance, spots [][]spot, labels []label) (all [][]dom.Node) {
	for i, in := range instances {
		var nodes []dom.Node
		for _, s := range spots[i] {
			if labels[i].is(in.Page.value(r, s.node)) {
				nodes = append(nodes, s.node)
			}
			// In this example the whole text may happen to be the element's own.
			if up := in.Page.Parent(s.node); r.Own && in.Scope.Holds(up) && labels[i].is(in.Page.value(r, up)) {
				nodes = append(nodes, up)
			}
		}
		if len(nodes) == 0 && len(in.Texts) > 0 {
			return nil
		}
		slices.Sort(nodes)
		all = append(all, slices.Compact(nodes))
	}
	return all
}

// learnCut pairs the seed with the most similar part in each other instance.
func learnCut(instances []Instance, spots [][]spot, seed spot) (read.Cut, bool) {
	const samePrefix = 4 // counts as much as two like ancestors
	parts := []read.Part{seed.part}
	for i, in := range instances[1:] {
		best, bestScore := read.Part{}, -1
		for _, s := range spots[i+1] {
			score := resemblance(instances[0].Page, seed.node, in.Page, s.node)
			if s.part.Before == seed.part.Before {
				score += samePrefix
			}
			if !s.whole() && s.reader == seed.reader && score > bestScore {
				best, bestScore = s.part, score
			}
		}
		if bestScore >= 0 {
			parts = append(parts, best)
		}
	}
	return read.LearnCut(parts)
}

// resemblance counts the tags and classes that two nodes and their ancestors share.
func resemblance(p *Page, a dom.Node, q *Page, b dom.Node) (score int) {
	for a != dom.None && b != dom.None && p.Tag(a) == q.Tag(b) {
		score++
		if slices.Equal(p.classes(a), q.classes(b)) {
			score++
		}
		a, b = p.Parent(a), q.Parent(b)
	}
	return score
}

// Doubts add up. They are on the scale of robustness, from which ranking takes them.
const (
	doubtCut       = 0.12
	doubtAttribute = 0.2
	doubtAside     = 0.2
	doubtData      = 0.05
	doubtFar       = 0.15
	// A value this short, such as a count, turns up on a page by chance.
	shortValue = 5
)

// doubt returns how likely a spot is to be a coincidence, whatever its text.
func (p *Page) doubt(s spot) (doubt float64) {
	if !s.whole() {
		doubt += doubtCut
	}
	isData := s.reader.JSON != read.Route{}
	isUsual := s.reader.URL || slices.Contains([]string{"", "content", "href", "src", "datetime"}, s.reader.Attr)
	if !isUsual && !isData {
		doubt += doubtAttribute
	}
	if isData && s.reader.JSON.Type == "" {
		doubt += doubtData
	}
	if p.Aside(s.node) {
		doubt += doubtAside
	}
	return doubt
}

// valueDoubt doubles the doubt for a short number, and adds to it with the distance from the nodes of other fields.
func (p *Page) valueDoubt(s spot, l label, near []dom.Node) float64 {
	if len(l.text) > shortValue || read.HasLetter(l.text) {
		return p.doubt(s)
	}
	distance := p.Len()
	for _, n := range near {
		distance = min(distance, int(max(n-s.node, s.node-n)))
	}
	farness := min(1, 4*float64(distance)/float64(p.Len())) // a quarter of the page is as far as any
	return 2 * (p.doubt(s) + doubtFar*farness)
}

// best keeps the first few places, and of each the outermost and innermost elements.
// One example cannot show up a coincidence, so there far more doubtful copies go as well.
func best(copies []Copy, examples int) []Copy {
	var places []Place
	byPlace := map[Place][]Copy{}
	for _, c := range copies {
		if byPlace[c.Place] == nil {
			isFarBehind := c.Doubt > copies[0].Doubt+doubtAttribute+doubtCut/2
			if len(places) == maxPlaces || examples == 1 && isFarBehind {
				continue
			}
			places = append(places, c.Place)
		}
		byPlace[c.Place] = append(byPlace[c.Place], c)
	}
	var kept []Copy
	for _, place := range places {
		nested := byPlace[place]
		if len(nested) > maxNested {
			nested = slices.Delete(nested, 1, len(nested)-maxNested+1)
		}
		slices.Reverse(nested)
		kept = append(kept, nested...)
	}
	return kept
}

// Landmark returns the last element outside the page's asides that shows the text, and holds no other that does.
// A short text may be there by chance, and so must be shown only once.
func (p *Page) Landmark(text string) (dom.Node, bool) {
	folded := read.Fold(text)
	var found []dom.Node
	for n := range dom.Node(p.Len()) {
		isInBody := p.Kind(n) == dom.Element && p.Tag(n) != "title" && p.Tag(n) != "head"
		if isInBody && (p.text(n) == folded || p.text(n) == "" && p.Describe(n, "") == text) {
			if last := len(found) - 1; last >= 0 && p.Contains(found[last], n) {
				found = found[:last]
			}
			found = append(found, n)
		}
	}
	found = slices.DeleteFunc(found, p.Aside)
	if len(found) == 0 || len(found) > 1 && len(folded) <= shortValue {
		return dom.None, false
	}
	return found[len(found)-1], true
}
