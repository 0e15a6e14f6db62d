package mdl

import (
	"strconv"

	"github.com/collyheal/collyheal/robust/dom"
)

func (t *term) rate() float64 {
	if t.standard() {
		return standardRate
	}
	return rateOf(nameRate, t.bits())
}

// rename changes a name wherever it stands.
func (s *sampler) rename(t *term) {
	if t.attr == "" {
		return
	}
	for f := range s.draw(t.rate()) {
		s.scripts[f].Rename(t.attr, t.value, s.reword(t))
	}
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
