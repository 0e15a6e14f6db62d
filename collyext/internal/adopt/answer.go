package adopt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/antchfx/htmlquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// An Answer is what a callback may be shown for one selector in one scope.
type Answer struct {
	Nodes []*html.Node
	// Value is the decision. Its status is primary only where Nodes are the selector's own matches.
	Value robust.Value
	// Withheld says, for each stand-in left out of Nodes, how it would harm the callback.
	Withheld []string
}

// Outcome returns a value that has a status and no node.
func Outcome(status robust.Status, reason string) robust.Value {
	return robust.Value{Node: dom.None, Status: status, Reason: reason}
}

// Answer serves a selector that matches nothing, or any selector within a stand-in. Within a stand-in
// the set overrules the selector, since "td:nth-child(2)" still matches after the columns have moved.
func (r *Ruling) Answer(s *Selector, scope *html.Node) Answer {
	own := s.Find(scope)
	v, isDecided := r.decision(s, scope)
	switch {
	case !isDecided && len(own) == 0:
		return Answer{Value: Outcome(robust.Absent, "")}
	case !isDecided:
		return Answer{Nodes: own, Value: Outcome(robust.Primary, "")}
	case !v.Status.Found():
		return Answer{Value: v}
	}
	standIns := r.elements(v)
	switch {
	case len(own) == 0 && slices.ContainsFunc(standIns, r.Usurpers.has):
		return Answer{Value: Outcome(robust.Absent, "something else stands in its place")}
	case !s.suits(len(standIns)):
		reason := fmt.Sprintf("it has %d stand-ins, where it always had %d matches", len(standIns), s.always.Load())
		return Answer{Value: Outcome(robust.Failed, reason)}
	}

	a := Answer{Value: v}
	a.Nodes, a.Withheld = r.screen(s, standIns)
	switch matches := s.carriers(scope); {
	case slices.Equal(matches, standIns):
		a.Value.Status = robust.Primary
	case s.isLeaf() && slices.EqualFunc(matches, standIns, sameThing):
		a.Nodes, a.Value.Status = own, robust.Primary
	case len(a.Nodes) == 0 && len(a.Withheld) == 0:
		a.Value.Status, a.Value.Reason = robust.Failed, "its stand-in has no "+s.step
	case v.Status != robust.Relocated:
		a.Value.Status = robust.Fallback
	}
	if a.Value.Status != robust.Primary {
		r.stoodIn[s] = true
		a.Value.Reason = cmp.Or(a.Value.Reason, "the selector no longer matches it")
	}
	return a
}

// Needs reports whether s is used within stand-ins, by a callback that has never had to do without it.
func (r *Ruling) Needs(s *Selector) bool {
	withinStandIns := !s.Outermost() && r.stoodIn[s.parent]
	neverLacked := s.Learnt() && !s.Optional() && s.parent.observed.Load()
	return withinStandIns && neverLacked
}

// screen returns what the callback of s may be shown of some stand-ins, and why it may not see the others.
func (r *Ruling) screen(s *Selector, standIns []*html.Node) (shown []*html.Node, withheld []string) {
	for _, n := range standIns {
		switch harm := r.harm(s, n); {
		case harm != "":
			withheld = append(withheld, harm)
		case s.read != nil:
			shown = append(shown, s.read(r.Mirror.Added().twin(n))...)
		default:
			shown = append(shown, n)
		}
	}
	return shown, withheld
}

// objection returns what the user's validator has against n as an element of s.
func (r *Ruling) objection(s *Selector, n *html.Node) error {
	if r.Validate == nil {
		return nil
	}
	return r.Validate(s.Name, TextOf(n))
}

// harm says how the stand-in n could harm the callback of s, or returns "".
//
// It could if all its inner selectors come back empty, or if one does not give the number of matches that the callback
// may index. Until the callback has been seen at work, an inner selector that the set finds absent does no harm.
func (r *Ruling) harm(s *Selector, n *html.Node) string {
	if err := r.objection(s, n); err != nil {
		return "are not valid: " + err.Error()
	}
	var lacking *Selector
	served := false
	for _, inner := range s.sorted() {
		a := r.Answer(inner, n)
		served = served || len(a.Nodes) > 0
		switch {
		case inner.Optional():
		case !inner.suits(len(a.Nodes)):
			return fmt.Sprintf("lack what the callback selects by %q", inner.Text)
		case len(a.Nodes) == 0 && (s.observed.Load() || a.Value.Status != robust.Absent):
			lacking = inner
		}
	}
	if lacking != nil && !served {
		return fmt.Sprintf("lack what the callback selects by %q", lacking.Text)
	}
	if s.Opaque() && IsContainer(n) && !r.restores(s, n) {
		return "hold other elements, and the callback may look for those by names that are not restored"
	}
	return ""
}

// restores reports whether n is what s matches on the restored page.
func (r *Ruling) restores(s *Selector, n *html.Node) bool {
	if r.matches[s] == nil {
		r.matches[s] = map[*html.Node]bool{}
		if c := r.Mirror.Rebuilt(s); c != nil {
			for _, twin := range s.all(c.document) {
				r.matches[s][c.Origin(twin)] = true
			}
		}
	}
	return r.matches[s][n]
}

// IsContainer reports whether an element is made of parts, as a record is and a paragraph is not.
// A part is a table's cell, or an element that has a class and starts with text.
func IsContainer(n *html.Node) bool {
	parts := 0
	for d := range n.Descendants() {
		startsWithText := d.FirstChild != nil && d.FirstChild.Type == html.TextNode && strings.TrimSpace(d.FirstChild.Data) != ""
		isNamedText := startsWithText && htmlquery.ExistsAttr(d, "class")
		isCell := d.DataAtom == atom.Td || d.DataAtom == atom.Th
		if isNamedText || isCell {
			parts++
		}
	}
	return parts > 1
}
