package adopt

import (
	"maps"
	"slices"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// Given returns what the learnt selectors match on a page. Those that match nothing are left
// out, since a set does not refuse a page on which anything is given.
func (t *Tree) Given(page *dom.Tree) robust.Labels {
	l := labeller{page: page, matched: map[*Selector]bool{}, takes: (*Selector).Learnt}
	labels := l.within(&t.Selector, dom.Root)
	maps.DeleteFunc(labels, func(_ string, label robust.Label) bool { return len(label.Nodes) == 0 })
	return labels
}

// Lesson returns what the selectors match on a page, for a set to learn from, and those that matched.
// A selector that matches nowhere is labelled absent only while it is being learnt, since later it
// may have moved, and only if it was used on several pages, since it may have been built for one.
func (t *Tree) Lesson(page *dom.Tree) (robust.Labels, map[*Selector]bool) {
	l := labeller{page: page, matched: map[*Selector]bool{}, takes: func(s *Selector) bool {
		return s.regular.Load() || s.Learnt() && !s.Outermost()
	}}
	labels := l.within(&t.Selector, dom.Root)
	l.settleAbsences(&t.Selector, labels)
	for s := range l.matched {
		if s.needsLesson() {
			s.lessons.Add(1)
		}
	}
	return labels, l.matched
}

func (s *Selector) needsLesson() bool { return !s.Learnt() && s.lessons.Load() < maxLessons }

// A labeller turns what selectors match on a page into labels.
type labeller struct {
	page    *dom.Tree
	takes   func(*Selector) bool
	matched map[*Selector]bool
}

func (l labeller) within(outer *Selector, scope dom.Node) robust.Labels {
	labels := robust.Labels{}
	for _, s := range outer.children() {
		if s.Err != nil || !l.takes(s) {
			continue
		}
		nodes, ok := locate(l.page, scope, s.carriers(l.page.Source(scope)))
		if !ok {
			continue
		}
		label := robust.Label{Nodes: nodes}
		for _, n := range nodes {
			l.matched[s] = true
			if !s.isLeaf() && s.step == "" {
				label.Rows = append(label.Rows, l.within(s, n))
			}
		}
		labels[s.field()] = label
	}
	return labels
}

// settleAbsences takes out the labels that must not say "absent", as [Tree.Lesson] explains.
func (l labeller) settleAbsences(outer *Selector, labels robust.Labels) {
	for field, label := range labels {
		s := outer.children()[queryOf(field)]
		if !l.matched[s] && (s.Learnt() || s.pages.Load() < regularPages) {
			delete(labels, field)
		} else if l.matched[s] && len(label.Nodes) == 0 {
			s.tree.mark(&s.optional) // other rows have it, and the callback gets this row as it is
		}
		for _, row := range label.Rows {
			l.settleAbsences(s, row)
		}
	}
}

// carriers returns the elements that the selector matches or, if it has a reading step, reads.
func (s *Selector) carriers(scope *html.Node) []*html.Node {
	return slices.DeleteFunc(s.elements(scope), func(n *html.Node) bool { return s.read != nil && len(s.read(n)) == 0 })
}

// locate numbers the nodes in document order. It fails unless all are elements below scope:
// an XPath can reach out of its row, where a cell cannot.
func locate(page *dom.Tree, scope dom.Node, nodes []*html.Node) ([]dom.Node, bool) {
	wanted := map[*html.Node]bool{}
	for _, n := range nodes {
		wanted[n] = true
	}
	var found []dom.Node
	for n := scope + 1; n < page.End(scope) && len(found) < len(wanted); n++ {
		if page.Kind(n) == dom.Element && wanted[page.Source(n)] {
			found = append(found, n)
		}
	}
	if len(found) < len(wanted) {
		return nil, false
	}
	return found, true
}
