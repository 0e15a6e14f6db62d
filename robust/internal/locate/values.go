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
		c := Copy{Reader: seed.reader, Place: first.place(seed), Seed: seed.node, Doubt: first.doubt(seed, labels[0], near)}
		if !seed.whole() {
			var ok bool
			if c.Reader.Cut, ok = learnCut(instances, spots, seed); !ok {
				continue
			}
			if seed.part.Before == c.Reader.Prefix && c.Reader.Visible() {
				c.Prefix = c.Reader.Prefix
			}
		}
		copies = append(copies, c)
	}
	slices.SortStableFunc(copies, func(a, b Copy) int { return cmp.Compare(a.Doubt, b.Doubt) })
	var shared []Copy
	for _, c := range copies[:min(len(copies), maxSeeds)] {
		if c.target(instances, spots, labels) {
			shared = append(shared, c)
		}
	}
	return best(shared, len(instances))
}

// target fills in the copy's targets, and reports whether every instance with a value has some.
func (c *Copy) target(instances []Instance, spots [][]spot, labels []label) bool {
	c.Targets = make([][]dom.Node, len(instances))
	for i, in := range instances {
		for _, s := range spots[i] {
			if labels[i].is(in.Page.value(c.Reader, s.node)) {
				c.Targets[i] = append(c.Targets[i], s.node)
			}
			// In this example the whole text may happen to be the element's own.
			if up := in.Page.Parent(s.node); c.Reader.Own && in.Scope.Holds(up) && labels[i].is(in.Page.value(c.Reader, up)) {
				c.Targets[i] = append(c.Targets[i], up)
			}
		}
		slices.Sort(c.Targets[i])
		if c.Targets[i] = slices.Compact(c.Targets[i]); len(c.Targets[i]) == 0 && len(in.Texts) > 0 {
			return false
		}
	}
	return slices.Contains(c.Targets[0], c.Seed)
}

// learnCut pairs the seed with the most similar part in each other instance.
func learnCut(instances []Instance, spots [][]spot, seed spot) (read.Cut, bool) {
	parts := []read.Part{seed.part}
	for i, in := range instances[1:] {
		best, bestScore := read.Part{}, -1
		for _, s := range spots[i+1] {
			score := resemblance(instances[0].Page, seed.node, in.Page, s.node)
			if s.part.Before == seed.part.Before {
				score += 4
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
		if score++; slices.Equal(p.classes(a), q.classes(b)) {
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

func (p *Page) doubt(s spot, l label, near []dom.Node) (doubt float64) {
	if !s.whole() {
		doubt += doubtCut
	}
	switch s.reader.Attr {
	case "", "content", "href", "src", "datetime":
	default:
		if !s.reader.URL && s.reader.JSON == (read.Route{}) {
			doubt += doubtAttribute
		}
	}
	if s.reader.JSON != (read.Route{}) && s.reader.JSON.Type == "" {
		doubt += doubtData
	}
	if p.Aside(s.node) {
		doubt += doubtAside
	}
	if len(l.text) <= shortValue && !read.HasLetter(l.text) {
		distance := p.Len()
		for _, n := range near {
			distance = min(distance, int(max(n-s.node, s.node-n)))
		}
		doubt += doubtFar * min(1, 4*float64(distance)/float64(p.Len()))
		doubt *= 2
	}
	return doubt
}

// best keeps the first few places, and of each the outermost and innermost elements.
// One example cannot show up a coincidence, so there far more doubtful copies go as well.
func best(copies []Copy, examples int) []Copy {
	var places []Place
	byPlace := map[Place][]Copy{}
	for _, c := range copies {
		if byPlace[c.Place] == nil {
			if len(places) == maxPlaces || examples == 1 && c.Doubt > copies[0].Doubt+doubtAttribute+doubtCut/2 {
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

// Landmark returns an element that shows the text. A short one may be there by chance, and so must be the only one.
func (p *Page) Landmark(text string) (dom.Node, bool) {
	found := slices.DeleteFunc(p.showing(text), p.Aside)
	if len(found) == 0 || len(found) > 1 && len(read.Fold(text)) <= shortValue {
		return dom.None, false
	}
	return found[len(found)-1], true
}

// showing returns the innermost elements that [read.Page.Describe] gives as a text.
func (p *Page) showing(text string) (found []dom.Node) {
	l := label{text: read.Fold(text)}
	for n := dom.Root + 1; n < p.End(dom.Root); n++ {
		if p.Kind(n) != dom.Element || p.Tag(n) == "title" || p.Tag(n) == "head" {
			continue
		}
		own := p.text(n)
		shows := l.is(own) || own == "" && p.Describe(n, "") == text
		switch last := len(found) - 1; {
		case !shows:
		case last >= 0 && p.Contains(found[last], n):
			found[last] = n
		default:
			found = append(found, n)
		}
	}
	return found
}
