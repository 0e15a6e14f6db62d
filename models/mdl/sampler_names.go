package mdl

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/collyheal/collyheal/robust/dom"
)

// maxLabelDepth is how far a label's text may lie below the element that stands before the value.
const maxLabelDepth = 4

// A name turns up in a new place the more often, the more slots use it, up to maxStrays slots.
const maxStrays = 4

func (t *term) rate() float64 {
	switch {
	case t.standard(): // the core of a vocabulary, as "og:image", outlasts its refinements
		return standardRate * float64(max(1, strings.Count(t.value, ":")+strings.Count(t.value, "_")))
	case t.microdata():
		return nameRate
	}
	return rateOf(nameRate, t.bits())
}

// rename changes a name wherever it stands. An attribute is as likely to go as to change.
func (s *sampler) rename(t *term) {
	if t.attr == "" {
		s.rewordLabel(t)
		return
	}
	for f := range s.lottery.draw(t.rate()) {
		dropped := t.attr != "class" && s.lottery.IntN(2) == 0
		switch {
		case t.attr == "href":
			for _, n := range t.nodes {
				s.scripts[f].SetAttr(n, t.attr, filler)
			}
		case dropped && len(t.nodes) == 1: // spares sending the value
			s.scripts[f].DropAttr(t.nodes[0], t.attr)
		case dropped:
			s.scripts[f].Rename(t.attr, t.value, "")
		default:
			s.scripts[f].Rename(t.attr, t.value, s.reword(t))
		}
	}
}

// rewordLabel changes a short text where a wrapper could rely on its words.
func (s *sampler) rewordLabel(t *term) {
	if strings.ContainsFunc(t.value, unicode.IsDigit) || !strings.ContainsFunc(t.value, unicode.IsLetter) {
		return
	}
	nodes := slices.DeleteFunc(slices.Clone(t.nodes), func(n dom.Node) bool { return !s.mayLabel(n) })
	if len(nodes) == 0 {
		return
	}
	for f := range s.lottery.draw(t.rate()) {
		for _, n := range nodes {
			s.scripts[f].SetText(n, filler)
		}
	}
}

// mayLabel reports whether the text n is a heading of cells, or stands before something else.
func (s *sampler) mayLabel(n dom.Node) bool {
	for range maxLabelDepth {
		if n == dom.Root {
			return false
		}
		if s.page.Tag(n) == "th" {
			return true
		}
		for next := s.page.NextSibling(n); next != dom.None; next = s.page.NextSibling(next) {
			if hasContent(s.page, next) {
				return true
			}
		}
		n = s.page.Parent(n)
	}
	return false
}

// reword returns another value for a term. Each word is the first to differ in proportion to
// what it adds to the term's rate, so "Price_amount__x7Gq2" mostly keeps its stem.
func (s *sampler) reword(t *term) string {
	fresh := "z" + strconv.FormatUint(s.lottery.Uint64N(1<<20), 36)
	bits := s.lottery.Float64()*(nameRate/ratePerBit+t.bits()) - nameRate/ratePerBit - t.placeBits()
	at := 0
	for i, word := range slices.Collect(words(t.value)) {
		at += strings.Index(t.value[at:], word)
		bits -= t.words[i]
		if bits < 0 || i == maxWords-1 {
			return t.value[:at] + fresh
		}
		at += len(word)
	}
	return fresh
}

// containers returns the elements in which new content may turn up.
func (s *sampler) containers() []dom.Node {
	var nodes []dom.Node
	for _, sl := range s.slots {
		if n := sl.nodes[0]; s.page.Tag(n) == "body" || s.page.Tag(n) == "div" && len(sl.nodes) == 1 {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// stray uses a name again in another place, which is how a loose wrapper goes wrong. The code
// that makes a short name last also makes it likely to be written again, and so does wide use.
func (s *sampler) stray(t *term, containers []dom.Node) {
	if t.attr != "class" && t.attr != "itemprop" || len(containers) == 0 {
		return
	}
	spelling := max(t.bits()-t.placeBits(), newWordBits)
	rate := strayRate * float64(min(t.slots, maxStrays)) * newWordBits / spelling
	for f := range s.lottery.draw(rate) {
		script := s.scripts[f]
		n := script.Insert(s.page.Tag(t.nodes[0]), pick(s.lottery, containers), dom.None, 0)
		script.SetAttr(n, t.attr, t.value)
		script.InsertText(filler, n, dom.None)
	}
}
