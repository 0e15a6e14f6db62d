package dictionary

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// This file says which pairs of a match are to be believed, and what their elements have lost.

// A pair is a part and the elements that are believed to be its own.
type pair struct {
	part  *outline.Part
	nodes []dom.Node
}

// How sure a claim is, where no score of the match says so.
const (
	// knownSureness is for a box around a known value. It outweighs what a few pages without one may guess.
	knownSureness = 4
	// aroundSureness is for an element that holds what a lost box did.
	aroundSureness = 0.7
	// wrapperSureness is below that of most names, since an element that no old page had looks like a wrapper too.
	wrapperSureness = 0.6
)

// claims has the elements that have each loss, with how sure that is: 1 for a certain pair.
type claims struct {
	losses []Loss // in the order of the outline
	of     map[Loss]map[dom.Node]float32
}

func (cl *claims) add(l Loss, n dom.Node, sureness float32) {
	if cl.of[l] == nil {
		cl.of[l] = map[dom.Node]float32{}
		cl.losses = append(cl.losses, l)
	}
	cl.of[l][n] = max(cl.of[l][n], sureness)
}

// pairs returns the pairs of the match that are to be believed. Where little has changed,
// a part must be one that mayHaveChanged accepts, or lie within a renamed one.
func (c *Comparison) pairs(mayHaveChanged func(*outline.Part) bool) (pairs []pair) {
	misleading, believed := c.misleadingParts(), map[*outline.Part]bool{}
	for _, t := range c.old.Parts() {
		nodes := slices.DeleteFunc(slices.Clone(c.match.Nodes[t]), func(n dom.Node) bool {
			return !c.match.Found[n].Kept() && c.match.IsOtherKind(t, n)
		})
		if n, isAround := c.match.Around[t]; isAround && c.Extent == Redesigned {
			nodes = append(nodes, n)
		}
		if len(nodes) == 0 || misleading[t] {
			continue
		}
		if c.Extent == Redesigned && c.match.IsWeak(t) && !c.match.HeldKnown(t) {
			continue
		}
		if c.Extent == Slight {
			isRenamed := c.match.Renamed(t)
			isInQuestion := believed[c.old.Above(t)] || mayHaveChanged(t)
			if !isInQuestion || isRenamed && !c.isPlainRenaming(t, nodes) {
				continue
			}
			believed[t] = isRenamed
		}
		pairs = append(pairs, pair{t, nodes})
	}
	return pairs
}

// wasUsual reports whether nearly every page that had a part's parent has had the part.
func (c *Comparison) wasUsual(t *outline.Part) bool { return t.Usual(c.old.Above(t)) }

// isPlainRenaming reports whether some elements are a part in new markup. It is strict, for a page that
// has otherwise not changed: there, one element in another's place is far likelier to be another thing.
func (c *Comparison) isPlainRenaming(t *outline.Part, nodes []dom.Node) bool {
	m := c.match
	isKnown := slices.ContainsFunc(nodes, func(n dom.Node) bool { return m.Found[n].Kept() || c.counts.Seen.Has(c.page.Place(n)) })
	return !isKnown && m.Resembles(t) && !m.StartsSale(nodes[0]) && !m.SaysOtherwise(t)
}

// misleadingParts returns the parts that were found, but whose names would lead a selector to a wrong value.
func (c *Comparison) misleadingParts() map[*outline.Part]bool {
	const selectorLevels = 4
	m, misleading := c.match, map[*outline.Part]bool{}
	for _, t := range c.old.Parts() {
		// A selector such as "td:nth-child(2)" would read the wrong column, where without us it reads nothing.
		if m.Disordered(t) {
			for up, level := t, 0; up != nil && level < selectorLevels; level++ {
				misleading[up] = true
				up = c.old.Above(up)
			}
		}
		if m.Renamed(t) {
			// Without its signs, a part that pages often lack is likelier gone than reworded. So it is beside a new struck-out price.
			lost, moved := m.LostSigns(t)
			isOptional := t.Pages < c.old.Root.Pages
			misleading[t] = misleading[t] || moved || isOptional && (lost || m.StartsSale(m.Nodes[t][0]))
		}
	}
	return misleading
}

// claimsOf returns what the elements of some pairs have lost.
func (c *Comparison) claimsOf(pairs ...pair) *claims {
	cl := &claims{of: map[Loss]map[dom.Node]float32{}}
	for _, p := range pairs {
		c.claim(cl, p)
	}
	return cl
}

func (c *Comparison) claim(cl *claims, p pair) {
	for _, n := range p.nodes {
		found := c.match.Found[n]
		isOwn, sureness := found.Part == p.part, found.Score
		if !isOwn {
			sureness = aroundSureness
		}
		if c.match.HeldKnown(p.part) {
			sureness = knownSureness
		}
		for _, name := range c.lostNames(p.part, n) {
			if c.mayGet(n, p.part, name) {
				cl.add(Loss{Name: name}, n, sureness)
			}
		}
		tag := c.page.Tag(n)
		isFree := (isOwn || found.Part == nil) && !c.match.NeedsItsTag(n)
		getsTagBack := tag != p.part.Tag && outline.MaySwap(tag, p.part.Tag) && isFree
		// A box around a known value claims the very tag that it has, so that a guess on another page cannot take it away.
		isKnownBox := !isOwn && p.part.Named() && c.match.HeldKnown(p.part)
		if getsTagBack || isKnownBox && tag == p.part.Tag {
			cl.add(Loss{Tag: p.part.Tag}, n, sureness)
		}
	}
	if l, moved := c.movedAttribute(p); moved {
		for _, n := range p.nodes {
			cl.add(l, n, 1)
		}
	}
}

// mayGet reports whether an element of a part may be given one of its names.
func (c *Comparison) mayGet(n dom.Node, t *outline.Part, name string) bool {
	key := attributeOf(name)
	value, _ := c.page.Attr(n, key)
	if key != "class" && value != "" && !c.isNew(key+"="+value) {
		return false // old selectors need the name that it has
	}
	// An element that is as like another part gets only what both had. On a textless one the rest may be data, such as the number of stars.
	found := c.match.Found[n]
	hasRival := found.Part == t && found.Rival != nil
	if hasRival && len(t.Parts) == 0 && !slices.Contains(found.Rival.AllNames(), name) {
		return false
	}
	// Among unchanged markup, an element that has only lost a class is in another state.
	return c.Extent != Slight || len(c.startedNames(t, n)) > 0
}

// claimWrappers adds the new levels: all of them or, where little has changed, those next to some pairs.
func (c *Comparison) claimWrappers(cl *claims, pairs ...pair) {
	isNear, isBox := map[dom.Node]bool{}, map[dom.Node]bool{}
	for _, n := range c.match.Around {
		isBox[n] = true
	}
	for _, p := range pairs {
		for _, n := range p.nodes {
			isNear[n] = c.match.Renamed(p.part)
			for up := c.page.Parent(n); isNear[n] && c.match.IsWrapper(up); up = c.page.Parent(up) {
				isNear[up] = true
			}
		}
	}
	for n := dom.Root + 1; int(n) < c.page.Len(); n++ {
		isChanged := c.Extent != Slight || isNear[n] || isNear[c.page.Parent(n)]
		if isChanged && !isBox[n] && c.match.IsWrapper(n) {
			cl.add(Loss{Wrapper: true}, n, wrapperSureness)
		}
	}
}

// movedAttribute reports whether a part's data has moved to another attribute: all its elements have lost
// the same one, and gained just one with the same kind of value. A lazy picture may keep a placeholder in its src.
func (c *Comparison) movedAttribute(p pair) (l Loss, moved bool) {
	had := p.part.Readable()
	if len(had) == 0 {
		return l, false
	}
	first := c.page.Attrs(p.nodes[0])
	allHave := func(key, value string) bool {
		return !slices.ContainsFunc(p.nodes, func(n dom.Node) bool { return valueOf(c.page.Attrs(n), key) != value })
	}
	var gained []string
	for _, a := range first {
		isLacked := slices.ContainsFunc(p.nodes, func(n dom.Node) bool { return valueOf(c.page.Attrs(n), a.Key) == "" })
		isNew := !slices.Contains(had, a.Key) && !c.counts.Seen.Has(p.part.Key.With(a.Key))
		if outline.IsReadable(a.Key) && isNew && !isLacked {
			gained = append(gained, a.Key)
		}
	}
	if i := slices.IndexFunc(gained, outline.IsDeferring); i >= 0 && p.part.Tag == "img" && slices.Contains(had, "src") {
		l = Loss{Attribute: "src", From: gained[i]}
		left := valueOf(first, "src")
		if isBlank(left) {
			return l, true
		}
		l.Placeholder = schema.TextMark(left)
		isNewForAll := allHave("src", left) && !p.part.Seen.Has(outline.TokenOf("src", left))
		return l, isNewForAll && left != valueOf(first, l.From)
	}
	lost := slices.DeleteFunc(had, func(key string) bool { return !allHave(key, "") })
	if len(lost) != 1 || len(gained) != 1 {
		return l, false
	}
	return Loss{Attribute: lost[0], From: gained[0]}, p.part.Kinds[lost[0]] == outline.KindOf(valueOf(first, gained[0]))
}
