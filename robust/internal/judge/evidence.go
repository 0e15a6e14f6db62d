package judge

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// weigh fills in the evidence for and against each candidate.
func (h *Hearing) weigh() {
	ballot := h.countVotes()
	var best float32
	for _, c := range h.Candidates {
		for _, sp := range c.spots {
			best = max(best, sp.like.total)
		}
	}
	memory := h.memory()
	names, others := namesFor(h.field.Name, h.layout.Profile.Looks)
	for _, c := range h.Candidates {
		ballot.fill(c)
		h.weighMarkup(c, best)
		h.weighPosition(c, names, others)
		h.weighShape(c)
		h.weighMemory(c, memory)
		if len(h.layout.Cells) > 0 {
			h.weighRows(c)
		}
	}
	if h.field.Kind == Records {
		h.dropContainers()
		h.dropSubsets()
	}
	hasLabel := slices.ContainsFunc(h.Candidates, func(c *Candidate) bool { return c.Evidence[labelled] > 0 })
	for _, c := range h.Candidates {
		c.Evidence.set(labelElsewhere, number(hasLabel && c.Evidence[labelled] == 0 && c.Evidence[inPage] > 0))
	}
	h.None.set(noneLabel, number(hasLabel))
	h.None.set(none, 1)
	h.None.set(noneNear, h.near)
	h.None.set(noneKnown, h.familiar.known)
	h.None.set(noneOptional, number(h.layout.Profile.Optional))
	h.None.set(noneNoVotes, number(ballot.cast == 0))
	h.None.set(noneLooks, math.Log(float64(max(1, len(h.layout.Profile.Looks)))))
}

func (h *Hearing) weighMarkup(c *Candidate, best float32) {
	e, profile := &c.Evidence, &h.layout.Profile
	var l likeness
	var found uint64
	traits := h.traits(c.spots[0])
	places := map[[2]int]bool{}
	for _, sp := range c.spots {
		l.raise(&sp.like)
		found |= sp.looks
		key := [2]int{int(h.survey.nodes[sp.nodes[0]].top), len(sp.reader.JSON.Type) + len(sp.reader.JSON.Keys)}
		if !places[key] && len(places) < 8 {
			places[key], traits = true, traits.join(h.traits(sp))
		}
	}
	e[like], e[likeGap], e[words], e[around] = l.total, best-l.total, l.words, l.around
	e[sameTag], e[samePath], e[samePlace] = l.tag, l.path, l.place
	e[sameBefore], e[sameAfter], e[sameHeading] = l.before, l.after, l.heading
	e[named], e[namedAround], e[namedOther] = l.named, l.namedAround, l.namedOther*(1-l.named)
	e.set(looksFound, float64(bits.OnesCount64(found))/float64(max(1, len(profile.Looks))))
	e.set(copies, math.Log(float64(len(places))))
	e.set(inPage, number(traits&shown != 0))
	for t := Traits(1); t < 1<<traitCount; t <<= 1 {
		had, has := profile.Traits&t != 0, traits&t != 0
		if h.rows != nil && t&(peered|trailing|blocks|listed|paragraph) != 0 { // these are the rows', not the cell's
			continue
		}
		for k, holds := range [...]bool{had && has, had && !has, !had && has} {
			e.ofTrait(t)[k] = float32(number(holds))
		}
	}
}

// weighPosition compares where the candidate's copies stand in the page, and under what.
func (h *Hearing) weighPosition(c *Candidate, names, others []word) {
	e, s, profile := &c.Evidence, h.survey, &h.layout.Profile
	depthGaps, offsetGaps, piecesGaps := 0.3, 2.0, 0.5 // as if it were middling, where there is nothing to compare
	first, allKnown, allDisplaced := true, true, true
	for _, sp := range c.spots[:min(len(c.spots), 8)] {
		allKnown, allDisplaced = allKnown && h.knownOther(sp), allDisplaced && h.displaced(sp)
		if !sp.channel.inPage() {
			continue
		}
		depth, offset := s.depth(sp.nodes[0])
		from, to := h.piecesIn(sp.sample())
		for _, look := range profile.Looks {
			if !look.Channel.inPage() {
				continue
			}
			if first {
				first, depthGaps, offsetGaps, piecesGaps = false, 1, 8, 4
			}
			depthGaps, offsetGaps = min(depthGaps, math.Abs(depth-look.Depth)), min(offsetGaps, math.Abs(offset-look.Offset))
			piecesGaps = min(piecesGaps, math.Abs(math.Log1p(float64(to-from))-look.Pieces))
		}
		l := h.label(sp.nodes[0], sp.reader)
		above := wordsOf(l.text + " " + h.column(sp.sample()))
		if heading := s.nodes[sp.nodes[0]].heading; len(sp.nodes) > 1 && heading > 0 && len(s.Of(heading)) <= maxLabelBytes {
			above = appendWords(above, s.Of(heading))
		}
		among := func(words []word) float32 {
			return float32(number(slices.ContainsFunc(above, func(w word) bool { return slices.Contains(words, w) })))
		}
		e[namedAbove], e[otherAbove] = max(e[namedAbove], among(names)), max(e[otherAbove], among(others))
		e[labelled] = max(e[labelled], float32(number(h.labelMatches(sp))))
		e[otherLabel] = max(e[otherLabel], float32(number(l.marked)))
	}
	e[otherLabel] *= (1 - e[labelled]) * (1 - e[namedAbove])
	e[otherAbove] *= (1 - e[labelled]) * (1 - e[namedAbove])
	if e[labelledInPlace] = e[labelled] * e[samePlace]; e[labelled] > 0 { // its order among its peers then says nothing
		clear(e.ofTrait(peered))
		clear(e.ofTrait(trailing))
	}
	if sp := c.spots[0]; len(sp.nodes) > 1 && sp.channel.inPage() {
		home := shareOf(sp.nodes, func(n dom.Node) bool {
			return slices.ContainsFunc(profile.Looks, func(look Look) bool { return look.Places.has(s.places[n]) })
		})
		e.set(strays, number(home > 0 && home < 1))
	}
	if h.rows == nil {
		e.set(depthGap, depthGaps)
		e.set(offsetGap, offsetGaps/4)
		e.set(displaced, number(allDisplaced))
	}
	e.set(piecesGap, piecesGaps/2)
	e.set(knownPlace, number(allKnown))
	e.set(knownPlaceIntact, number(allKnown)*h.near)
}

func (p *Profile) offsetGap(offset float64) float64 {
	gap := 4.0
	for i := range p.Looks {
		if p.Looks[i].Channel.inPage() {
			gap = min(gap, math.Abs(offset-p.Looks[i].Offset))
		}
	}
	return gap
}

func (h *Hearing) weighShape(c *Candidate) {
	e, was := &c.Evidence, &h.layout.Profile.Shape
	texts := read.Texts(c.Items)
	if c.spots[0].run {
		texts = h.runTexts(c)
	}
	is := shapeOf(texts)
	gap := is.Length - was.Length
	e.set(shorter, max(0, -gap))
	e.set(longer, max(0, gap))
	e.set(lengthGap2, min(gap*gap, 9)/3)
	e.set(digitsGap, math.Sqrt(math.Abs(is.Digits-was.Digits)))
	e.set(symbolsGap, math.Sqrt(math.Abs(is.Symbols-was.Symbols)))
	e.set(capitalsGap, math.Abs(is.Capitals-was.Capitals))
	e.set(numericGap, math.Abs(is.Numeric-was.Numeric))
	e.set(countedGap, math.Abs(is.Counted-was.Counted))
	e.set(sentencesGap, math.Abs(is.Sentences-was.Sentences))
	e.set(urlGap, math.Abs(is.URLs-was.URLs))
	if was.Numeric > 0.99 && len(was.Patterns) > 0 {
		e.set(samePattern, number(was.sharesPattern(&is)))
		e.set(otherPattern, number(!was.sharesPattern(&is)))
	}
	if seen := h.layout.Profile.Seen; len(seen) > 0 && len(seen[0].Texts) > 0 {
		e.set(sameStart, sharedStart(seen[0].Texts[0], texts[0]))
	}
	if h.rows != nil {
		e.set(rowsFilled, min(1, float64(len(texts))/float64(len(h.rows)))-1)
	} else if !h.field.single(h.layout) {
		e.set(fewer, max(0, was.Count-is.Count))
		e.set(more, max(0, is.Count-was.Count))
		e.set(uneven, max(0, is.Spread-was.Spread))
		e.set(repeats, 1-float64(len(slices.Compact(slices.Sorted(slices.Values(texts)))))/float64(len(texts)))
	}
}

// sharedStart says how far two different texts open alike: as addresses in one folder, or as "Last updated …" does.
func sharedStart(a, b string) float64 {
	if isAddress(a) {
		_, a, _ = strings.Cut(a, "//")
		_, b, _ = strings.Cut(b, "//")
	} else if !read.HasDigit(a) || len(a) > 4*maxLabelBytes {
		return 0
	}
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] && (a[n] < '0' || a[n] > '9' || n < 8 && strings.Contains(a, "/")) {
		n++
	}
	return min(1, float64(n)/20)
}

// memory returns the words of the field's value when this same item was an example. A value
// that may have changed, such as a number or the first of many headlines, is not remembered.
func (h *Hearing) memory() map[string]bool {
	profile := &h.layout.Profile
	if h.rows != nil || h.field.single(h.layout) && profile.Fleeting() {
		return nil
	}
	for _, seen := range profile.Seen {
		if h.URL != "" && slugOf(seen.URL) == slugOf(h.URL) || len(profile.Seen) == 1 && h.familiar.sameItem {
			return termSet(seen.Texts...)
		}
	}
	return nil
}

// Fleeting reports whether a single value may change while its page's item stays the same.
func (p *Profile) Fleeting() bool {
	const shortText = 4.1 // as a logarithm: 60 characters
	return p.Shape.URLs == 0 && p.Shape.Numeric > 0 && p.Shape.Digits > 0.08 && p.Shape.Length < shortText ||
		p.Traits&peered != 0 && p.Traits&(link|heading) != 0 && p.Traits&(declared|inData) == 0 && p.Shape.Length > 3.2
}

func (h *Hearing) weighMemory(c *Candidate, memory map[string]bool) {
	e, values := &c.Evidence, h.layout.Profile.Values
	own := shareOf(c.Items, func(item read.Item) bool { return values.has(textMark(item.Text)) })
	if memory != nil {
		var texts []string
		for _, item := range c.Items[:min(len(c.Items), seenItems)] {
			texts = append(texts, read.Clip(item.Text, seenRunes))
		}
		similar := overlap(memory, termSet(texts...))
		e.set(remembered, own)
		e.set(rememberedWords, similar*similar)
		own = max(own, number(similar > 0.6))
	}
	if sp := c.spots[0]; sp.channel == Shown && own < 0.5 {
		known := shareOf(sp.nodes[:min(len(sp.nodes), seenItems)], func(n dom.Node) bool {
			from, to := h.piecesIn(n)
			return from < to && h.knownText(h.survey.marks[from]) && h.knownText(h.survey.marks[to-1])
		})
		// Numbers recur by chance, and today's headline was a teaser on the examples.
		if len(c.Items[0].Text) <= minKnownText && !read.HasLetter(c.Items[0].Text) ||
			h.survey.nodes[h.survey.nodes[sp.nodes[0]].bottom].inherited&(headline|link) == headline && !h.familiar.sameItem {
			known = 0
		}
		e.set(knownText, known)
		e.set(knownTextSameItem, known*number(h.familiar.sameItem))
	}
}
