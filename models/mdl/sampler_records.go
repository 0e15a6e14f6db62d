package mdl

import (
	"strings"

	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
)

// maxClonedNodes is the size of the largest record that a future copies. Larger ones are the
// columns and sections of a layout, which repeat by chance.
const maxClonedNodes = 200

// addRecord puts a copy of a run's pattern at either end, where it shifts all the others. It has
// what two records have in common: the names and the label of just one do not come along.
func (s *sampler) addRecord(r *run) {
	first, last := r.records[0], r.records[len(r.records)-1]
	other := last
	if other[0] == r.pattern[0] {
		other = first
	}
	if max(s.size(r.pattern), s.size(other)) > maxClonedNodes {
		return
	}
	shared := s.namesIn(other)
	for f := range s.lottery.draw(recordRate) {
		before := first[0]
		if s.lottery.IntN(3) == 0 {
			before = s.page.NextSibling(last[len(last)-1])
		}
		for _, n := range r.pattern {
			clone := s.scripts[f].Clone(n, s.page.Parent(n), before)
			s.generalise(s.scripts[f], n, clone, shared)
		}
	}
}

func (s *sampler) size(r record) dom.Node { return s.page.End(r[len(r)-1]) - r[0] }

func (s *sampler) namesIn(r record) map[name]bool {
	found := map[name]bool{}
	for n := r[0]; n < r[0]+s.size(r); n++ {
		if s.page.Kind(n) == dom.Text {
			found[name{value: strings.TrimSpace(s.page.Data(n))}] = true
		}
		for named := range names(s.page, n) {
			found[named] = true
		}
	}
	return found
}

// generalise takes from the clone of a subtree the names that are not shared.
func (s *sampler) generalise(script *change.Script, original, clone dom.Node, shared map[name]bool) {
	labelled := false
	for n := original; n < s.page.End(original); n++ {
		twin := clone + n - original
		if text := strings.TrimSpace(s.page.Data(n)); text != "" && !labelled {
			labelled = true
			if len(text) <= maxLabelBytes && !shared[name{value: text}] {
				script.SetText(twin, filler)
			}
		}
		var classes []string
		particular := false
		for named := range names(s.page, n) {
			switch {
			case named.attr != "class" && !shared[named]:
				script.SetAttr(twin, named.attr, filler)
			case named.attr != "class":
			case shared[named]:
				classes = append(classes, named.value)
			default:
				particular = true
			}
		}
		if particular {
			script.SetAttr(twin, "class", strings.Join(classes, " "))
		}
	}
}

func (s *sampler) moveRecord(r *run) {
	if len(r.records) < 2 {
		return
	}
	for f := range s.lottery.draw(recordRate) {
		i := 1 + s.lottery.IntN(len(r.records)-1)
		before := r.records[s.lottery.IntN(i)][0]
		for _, n := range r.records[i] {
			s.scripts[f].Move(n, s.page.Parent(n), before)
		}
	}
}

// removeRecord spares short runs, which are more often parts of a layout than lists.
func (s *sampler) removeRecord(r *run) {
	const shortestList = 3
	if len(r.records) < shortestList {
		return
	}
	for f := range s.lottery.draw(recordRate) {
		for _, n := range pick(s.lottery, r.records) {
			s.scripts[f].Remove(n)
			s.gone[loss{f, n}] = true
		}
	}
}
