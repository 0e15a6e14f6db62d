package outline

// A restyling leaves every element where it was, so the two trees can be aligned as wholes. [Index.Match] pairs a part
// before it looks inside, and may slip by a level. Here a pair is worth its own likeness and the best pairs within it:
//
//	worth(part, group) = likeness(part, group) − doubt + Σ worth(child part, child group)
//
// The children are paired greedily, the worthiest first. Either side may have a level that holds nothing else and that the
// other lacks. Each pair is valued once and only if its parents were, so the cost is about the product of the trees' widths,
// which maxValued bounds.

import (
	"cmp"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// Bounds on an alignment.
const (
	// doubt is the likeness that unrelated elements reach. A pair below hopeless is not looked into.
	doubt    = 0.6
	hopeless = 0.5
	// levelCost is that of a level which only one side has.
	levelCost = 0.1
	maxValued = 1_000_000
)

// A branch is the elements of a page that have one key and the same classes, within those of the branch above.
type branch struct {
	group
	tokens   []schema.Mark
	children []*branch
	// fills says that its elements are all that their parents hold.
	fills bool
}

// isWrapper reports whether a branch holds one other, and nothing else.
func (b *branch) isWrapper() bool { return len(b.children) == 1 && b.children[0].fills }

// An alignment is a part and a branch with the best pairs within them.
type alignment struct {
	part     *Part
	branch   *branch
	likeness float32
	worth    float32
	inner    []*alignment
}

type aligner struct {
	*Match
	valued map[partAndBranch]*alignment
}

type partAndBranch struct {
	part   *Part
	branch *branch
}

// Align finds the parts on a page that has been restyled. On any other it finds few.
func (x *Index) Align(p *Page) *Match {
	a := aligner{x.newMatch(p), map[partAndBranch]*alignment{}}
	if p.body == dom.None {
		return a.Match
	}
	body := a.branch([]dom.Node{p.body}, 0)
	_, inner := a.pairChildren(x.Root, body.children)
	a.take(&alignment{part: x.Root, branch: body, inner: inner})
	for _, nodes := range a.Nodes {
		slices.Sort(nodes)
	}
	return a.Match
}

func (a aligner) branch(nodes []dom.Node, depth int) *branch {
	b := &branch{group: group{nodes: nodes, depth: 1, look: a.page.markup(nodes[0]).look()}}
	rows := a.describe(&b.group)
	b.each = float32(len(nodes)) / float32(len(rows))
	b.fills = a.page.fillsParent(nodes[0])
	b.tokens = a.page.tokens(firstFew(nodes)...)
	for _, children := range groupChildren(a.page, nodes, a.fullKeyOf) {
		if depth < 2*maxDepth {
			b.children = append(b.children, a.branch(children, depth+1))
		}
	}
	return b
}

// A fullKey tells apart elements that have one key. They may have been two parts: a restyling
// may drop the name that told them apart, or put the same wrapper around both.
type fullKey struct {
	key, wrapped Key
	classes, id  string
}

func (a aligner) fullKeyOf(n dom.Node) fullKey {
	full := fullKey{key: a.page.key(n)}
	full.classes, _ = a.Attr(n, "class")
	if id, _ := a.Attr(n, "id"); !isItemsOwn("id", id) {
		full.id = id
	}
	if children := a.page.someChildren(n); len(children) == 1 && a.page.fillsParent(children[0]) {
		full.wrapped = a.page.key(children[0])
	}
	return full
}

func (a aligner) take(al *alignment) {
	score := min(al.likeness, maxScore)
	if a.page.key(al.branch.nodes[0]) == al.part.Key {
		score = 1
	}
	a.give(al.part, al.branch.nodes, Found{Score: score})
	for _, inner := range al.inner {
		a.take(inner)
	}
}

// align values a pair. It returns nil for one that cannot be.
func (a aligner) align(t *Part, b *branch) *alignment {
	al, isValued := a.valued[partAndBranch{t, b}]
	if isValued || len(a.valued) >= maxValued {
		return al
	}
	if likeness := a.ownLikeness(t, b); likeness > hopeless {
		within, inner := a.pairChildren(t, b.children)
		al = &alignment{part: t, branch: b, likeness: likeness, worth: likeness - doubt + within, inner: inner}
	}
	a.valued[partAndBranch{t, b}] = al
	return al
}

// pairChildren pairs the parts within t with some siblings, and returns what that is worth.
func (a aligner) pairChildren(t *Part, siblings []*branch) (worth float32, pairs []*alignment) {
	type offer struct {
		part   *Part
		branch *branch
		worth  float32
		pairs  []*alignment
	}
	var offers []offer
	for _, b := range siblings {
		for _, c := range t.Parts {
			al, cost := a.alignThroughLevels(c, b)
			if al == nil {
				continue
			}
			const positionWeight, oftenWeight = 0.3, 0.1
			position := wanted{part: c, before: c.Before, after: c.After}.position(&b.group)
			often := float32(c.Pages) / float32(t.Pages)
			offered := al.worth - cost + positionWeight*(position-0.5) + oftenWeight*(often-1)
			offers = append(offers, offer{c, b, offered, []*alignment{al}})
		}
		if b.fills && len(b.children) > 1 { // it may be a new level around all of them
			within, inner := a.pairChildren(t, b.children)
			offers = append(offers, offer{nil, b, within - levelCost, inner})
		}
	}
	slices.SortStableFunc(offers, func(x, y offer) int { return cmp.Compare(y.worth, x.worth) })
	paired, holders := map[*branch]bool{}, map[*Part][]*branch{}
	for _, o := range offers {
		isSingle := o.part != nil && o.part.Most == 1
		isTaken := isSingle && slices.ContainsFunc(holders[o.part], func(other *branch) bool { return a.shareParent(other, o.branch) })
		if o.worth > 0 && !paired[o.branch] && !isTaken {
			paired[o.branch] = true
			holders[o.part] = append(holders[o.part], o.branch)
			worth += o.worth / float32(len(holders[o.part])) // or a list would be worth more, the more its rows differ
			pairs = append(pairs, o.pairs...)
		}
	}
	return worth, pairs
}

// alignThroughLevels is [aligner.align], but may skip wrappers on either side. It also returns what the skipping costs.
func (a aligner) alignThroughLevels(t *Part, b *branch) (best *alignment, cost float32) {
	best = a.align(t, b)
	consider := func(al *alignment, skipped float32) {
		if al != nil && (best == nil || al.worth-skipped > best.worth-cost) {
			best, cost = al, skipped
		}
	}
	const maxSkipped = 2
	inner := b
	for skipped := 1; skipped <= maxSkipped && inner.isWrapper(); skipped++ {
		inner = inner.children[0]
		consider(a.align(t, inner), float32(skipped)*levelCost)
	}
	if len(t.Parts) == 1 && t.Shape.textless() {
		consider(a.align(t.Parts[0], b), 2*levelCost)
	}
	return best, cost
}

func (a aligner) shareParent(x, y *branch) bool {
	parents := map[dom.Node]bool{}
	for _, n := range x.nodes {
		parents[a.Parent(n)] = true
	}
	return slices.ContainsFunc(y.nodes, func(n dom.Node) bool { return parents[a.Parent(n)] })
}

// ownLikeness is 1 for elements that have all that a restyling leaves: as many names and attributes, the same texts or like ones,
// and mostly their tag. It is 0 for a pair that cannot be.
func (a aligner) ownLikeness(t *Part, b *branch) float32 {
	was, is := &a.index.parts[t].look, &b.look
	tags := tagLikeness(was.tag, is.tag)
	const leastTags = 0.2 // which a link for another tag does not reach
	const maxGrowth = 2.5 // as a logarithm
	isOtherSize := abs(t.Shape.Means[leafCount]-b.shape.Means[leafCount]) > maxGrowth+2*t.Shape.Spread[leafCount]
	isNewlyStruck := is.struck && !was.struck && is.tag != was.tag
	if tags < leastTags || isOtherSize || isNewlyStruck {
		return 0
	}
	var classes float32
	switch extra := is.classes - was.classes; {
	case extra == 0, extra == 1 && is.tag != was.tag: // one may style the new tag as the old
		classes = 1
	case extra > 0 && was.classes >= keyedClasses: // the later ones vary
		classes = 0.8
	case extra > 0:
		classes = 0.2
	}
	attributes := (overlap(was.attrs, is.attrs) + bit(was.otherNames == is.otherNames)) / 2
	likeness := 0.2*tags + 0.25*classes + 0.1*attributes + 0.35*t.Shape.likeness(&b.shape) + 0.1*t.repetition(&b.group)
	if slices.ContainsFunc(b.tokens, t.Seen.Has) {
		likeness += 0.15
	} else if t.isAllFixed() {
		likeness -= 0.15
	}
	return likeness + 0.2*max(dice(was.names, is.names), dice(was.words, is.words))
}
