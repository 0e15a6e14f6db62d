package mdl

import (
	"context"
	"slices"

	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
)

// The rates of change, as shares of all futures. They are chosen by hand, and only their
// proportions matter: wrappers are compared on the same futures.
const (
	standardRate = 0.03 // of whatever a public standard dictates
	nameRate     = 0.14 // of a name of the site's own that costs no bits
	tagRate      = 0.04 // likewise of a tag
	ratePerBit   = 0.005
	maxRate      = 1.2

	decorationRate = 0.2  // of a decorative tag being swapped, and again of its being unwrapped
	wrapRate       = 0.04 // of an element getting a new parent
	unwrapRate     = 0.03 // of a mere container going
	siblingRate    = 0.12 // of an element getting a look-alike beside it
	extraRate      = 0.5  // of a text's tag turning up nearby too, shared among the slots that have it
	strayRate      = 0.04 // of a class or an itemprop turning up somewhere else too
	recordRate     = 0.2  // of a run gaining a record, of its losing one, and of one moving
)

// filler is the text of whatever a future adds.
const filler = "new"

// A sampler writes all the futures of one page at once, change by change.
type sampler struct {
	*template
	lottery  lottery
	alphabet Alphabet
	scripts  []*change.Script
	gone     map[loss]bool
}

// A loss is a node that a future has taken away.
type loss struct {
	future int
	node   dom.Node
}

// sample keeps every edit valid by the order of its steps: those that rely on a node's place in
// the page come before those that change places, and those that take nodes away come last.
func (s *sampler) sample(ctx context.Context) ([]change.Future, error) {
	s.scripts = make([]*change.Script, len(s.lottery.ends))
	s.gone = map[loss]bool{}
	for i := range s.scripts {
		s.scripts[i] = change.NewScript(s.page)
	}
	containers := s.containers()
	each(ctx, s.terms, s.rename)
	// Strays add nodes, so there is at most one name for each node of the page. Real pages have fewer.
	each(ctx, s.terms[:min(len(s.terms), s.page.Len())], func(t *term) { s.stray(t, containers) })
	each(ctx, s.slots, s.reviseData)
	each(ctx, s.slots, s.relabel)
	each(ctx, s.slots, s.addSibling)
	tags := s.slotsByTag()
	each(ctx, s.slots, func(sl *slot) { s.addExtra(sl, tags) })
	each(ctx, s.runs, s.addRecord)
	each(ctx, s.runs, s.moveRecord)
	each(ctx, s.slots, s.wrap)
	each(ctx, s.runs, s.removeRecord)
	each(ctx, s.slots, s.drop)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	futures := make([]change.Future, len(s.scripts))
	for i, script := range s.scripts {
		futures[i] = script.Future()
	}
	return futures, nil
}

// each stops early if ctx ends.
func each[T any](ctx context.Context, units []T, step func(*T)) {
	for i := 0; i < len(units) && ctx.Err() == nil; i++ {
		step(&units[i])
	}
}

// rateOf is how often something changes that takes so many bits to describe.
func rateOf(base, bits float64) float64 { return min(base+ratePerBit*bits, maxRate) }

func (s *sampler) relabel(sl *slot) {
	tag := s.page.Tag(sl.nodes[0])
	others := slices.DeleteFunc(synonyms(tag), func(other string) bool { return other == tag })
	if len(others) == 0 {
		return
	}
	rate := rateOf(tagRate, sl.bits)
	switch {
	case singular(tag):
		rate = standardRate
	case s.alphabet.drops(s.page, sl.nodes[0]):
		rate = decorationRate
	}
	for f := range s.lottery.draw(rate) {
		other := pick(s.lottery, others)
		for _, n := range sl.nodes {
			s.scripts[f].Relabel(n, other)
		}
	}
}

// addSibling puts a nameless look-alike before or after each of a slot's elements. Records have
// their own way of doing so.
func (s *sampler) addSibling(sl *slot) {
	first := sl.nodes[0]
	tag := s.page.Tag(first)
	if s.roles[first].part > 0 || structural(tag) || tag == "title" {
		return
	}
	rate := siblingRate
	if singular(tag) {
		rate = standardRate
	}
	hasText := s.hasText(first)
	for f := range s.lottery.draw(rate) {
		script := s.scripts[f]
		after := s.lottery.IntN(3) == 0
		for _, n := range sl.nodes {
			before := n
			if after {
				before = s.page.NextSibling(n)
			}
			sibling := script.Insert(s.page.Tag(n), s.page.Parent(n), before, 0)
			if hasText {
				script.InsertText(filler, sibling, dom.None)
			} else if tag == "img" {
				script.SetAttr(sibling, "src", filler)
			}
		}
	}
}

func (s *sampler) hasText(n dom.Node) bool {
	return !opaque(s.page, n) && slices.ContainsFunc(slices.Collect(s.page.Children(n)), func(c dom.Node) bool { return !blank(s.page.Data(c)) })
}

func (s *sampler) slotsByTag() map[string]int {
	counts := map[string]int{}
	for _, sl := range s.slots {
		counts[s.page.Tag(sl.nodes[0])]++
	}
	return counts
}

// addExtra writes a text's tag once more, at the start of something around it. A tag that could do
// another's job costs next to no bits, so other items and later revisions use it for other things.
func (s *sampler) addExtra(sl *slot, slotsByTag map[string]int) {
	tag := s.page.Tag(sl.nodes[0])
	reusable := synonyms(tag) != nil || tag == "a"
	if !reusable || singular(tag) || !s.hasText(sl.nodes[0]) {
		return
	}
	for f := range s.lottery.draw(max(siblingRate, extraRate/float64(slotsByTag[tag]))) {
		levels := s.lottery.IntN(2)
		last := dom.None
		for _, n := range sl.nodes {
			host := s.page.Parent(n)
			for up := levels; !structural(s.page.Tag(host)) && (up > 0 || fixesChildren(s.page.Tag(host))); up-- {
				host = s.page.Parent(host)
			}
			if host != last {
				extra := s.scripts[f].Insert(tag, host, host+1, 0)
				s.scripts[f].InsertText(filler, extra, dom.None)
			}
			last = host
		}
	}
}

func (s *sampler) wrap(sl *slot) {
	first := sl.nodes[0]
	wrapper, rate := "div", wrapRate
	switch tag := s.page.Tag(first); {
	case structural(tag) || opaque(s.page, first) || fixesChildren(s.page.Tag(s.page.Parent(first))):
		return
	case s.alphabet.drops(s.page, first):
		wrapper, rate = "span", decorationRate
	}
	for f := range s.lottery.draw(rate) {
		for _, n := range sl.nodes {
			parent := s.scripts[f].Insert(wrapper, s.page.Parent(n), n, 0)
			s.scripts[f].Move(n, parent, dom.None)
		}
	}
}

// drop unwraps decoration and containers, and removes what no reader would miss.
func (s *sampler) drop(sl *slot) {
	first := sl.nodes[0]
	edit, rate := (*change.Script).Delete, 0.0
	switch tag := s.page.Tag(first); {
	case structural(tag) || singular(tag):
	case linkedData(s.page, first) || tag == "meta" || tag == "link":
		edit, rate = (*change.Script).Remove, standardRate
	case tag == "script": // its data has the shape of the site's code, and lasts no longer
		edit, rate = (*change.Script).Remove, rateOf(nameRate, scriptBits)
	case s.alphabet.drops(s.page, first) && s.page.End(first) > first+1:
		rate = decorationRate
	case synonyms(tag) != nil && s.roles[first].part == 0:
		rate = unwrapRate
	}
	for f := range s.lottery.draw(rate) {
		for _, n := range sl.nodes {
			if !s.gone[loss{f, n}] {
				edit(s.scripts[f], n)
			}
		}
	}
}
