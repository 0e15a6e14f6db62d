package mdl

import (
	"slices"
	"strconv"

	"github.com/collyheal/collyheal/robust/dom"
)

// maxLabelDepth is how far a label's text may lie below the element that stands before the value.
const maxLabelDepth = 4

func (t *term) rate() float64 {
	if t.standard() {
		return standardRate
	}
	return rateOf(nameRate, t.bits())
}

// rename changes a name wherever it stands. An attribute is as likely to go as to change.
func (s *sampler) rename(t *term) {
	if t.attr == "" {
		s.rewordLabel(t)
		return
	}
	for f := range s.draw(t.rate()) {
		switch dropped := t.attr != "class" && s.IntN(2) == 0; {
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
	nodes := slices.DeleteFunc(slices.Clone(t.nodes), func(n dom.Node) bool { return !s.mayLabel(n) })
	if len(nodes) == 0 {
		return
	}
	for f := range s.draw(t.rate()) {
		for _, n := range nodes {
			s.scripts[f].SetText(n, filler)
		}
	}
}

// mayLabel reports whether the text n is a heading of cells, or stands before something else.
// The end of a record labels nothing: the next record follows it by chance.
func (s *sampler) mayLabel(n dom.Node) bool {
	for range maxLabelDepth {
		if n == dom.Root || s.roles[n].last {
			return false
		}
		if s.page.Tag(n) == "th" {
			return true
		}
		for next := s.page.NextSibling(n); next != dom.None; next = s.page.NextSibling(next) {
			if s.page.Kind(next) == dom.Element || !blank(s.page.Data(next)) {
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
	fresh := "z" + strconv.FormatUint(s.Uint64N(1<<20), 36)
	bits := s.Float64()*(nameRate/ratePerBit+t.bits()) - nameRate/ratePerBit
	i := 0
	for word := range words(t.value) {
		if bits -= t.words[i]; bits < 0 || i == maxWords-1 {
			return t.value[:word.from] + fresh
		}
		i++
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
// that makes a short name last also makes it likely to be written again.
func (s *sampler) stray(t *term, containers []dom.Node) {
	if t.attr != "class" && t.attr != "itemprop" || len(containers) == 0 {
		return
	}
	for f := range s.draw(strayRate * newWordBits / max(t.bits(), newWordBits)) {
		script := s.scripts[f]
		n := script.Insert(s.page.Tag(t.nodes[0]), pick(s.lottery, containers), dom.None, 0)
		script.SetAttr(n, t.attr, t.value)
		script.InsertText(filler, n, dom.None)
	}
}
