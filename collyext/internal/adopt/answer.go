package adopt

import (
	"fmt"
	"maps"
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
	v, judged := r.decision(s, scope)
	switch {
	case !judged && len(own) == 0:
		return Answer{Value: Outcome(robust.Absent, "")}
	case !judged:
		return Answer{Nodes: own, Value: Outcome(robust.Primary, "")}
	case !v.Status.Found():
		return Answer{Value: v}
	case len(own) == 0 && slices.ContainsFunc(r.elements(v), r.Usurpers.Has):
		return Answer{Value: Outcome(robust.Absent, "something else stands in its place")}
	case !s.Suits(len(v.Items)):
		return Answer{Value: Outcome(robust.Failed, fmt.Sprintf("it has %d stand-ins, where it always had %d matches", len(v.Items), s.always.Load()))}
	}

	elements := r.elements(v)
	a := Answer{Value: v}
	for _, n := range elements {
		if harm := r.harm(s, n); harm != "" {
			a.Withheld = append(a.Withheld, harm)
		} else if s.read != nil {
			a.Nodes = append(a.Nodes, s.read(r.Mirror.Added().Twin(n))...)
		} else {
			a.Nodes = append(a.Nodes, n)
		}
	}
	switch carriers := s.carriers(scope); {
	case slices.Equal(carriers, elements):
		a.Value.Status = robust.Primary
	case len(s.children()) == 0 && slices.EqualFunc(carriers, elements, sameThing):
		a.Nodes, a.Value.Status = own, robust.Primary
	case len(a.Nodes) == 0 && len(a.Withheld) == 0:
		a.Value.Status, a.Value.Reason = robust.Failed, "its stand-in has no "+s.step
	case v.Status != robust.Relocated:
		a.Value.Status = robust.Fallback
	}
	r.stoodIn[s] = r.stoodIn[s] || a.Value.Status != robust.Primary
	if a.Value.Reason == "" && a.Value.Status != robust.Primary {
		a.Value.Reason = "the selector no longer matches it"
	}
	return a
}

// decision chooses between the set's value for s in scope and what s matches on the restored page.
// Judged is false if neither knows anything of s.
func (r *Ruling) decision(s *Selector, scope *html.Node) (v robust.Value, judged bool) {
	at := place{s, scope}
	v, judged = r.values[at]
	if r.Mirror == nil || r.settled[at] {
		return v, judged
	}
	r.settled[at] = true
	found := v.Status.Found() && s.Suits(len(v.Items))
	// A callback that looks into its element by e.DOM needs the one that has its old names.
	needsNames := found && s.Opaque() && IsContainer(r.page.Source(v.Items[0].Node))
	nodes, err := r.restored(s, scope)
	if err != nil && !found {
		r.values[at] = Outcome(robust.Failed, "its stand-in is not valid: "+err.Error())
		return r.values[at], true
	}
	isKnown := r.Mirror.knows(s) && err == nil
	if len(nodes) == 0 && isKnown && !s.Outermost() {
		r.values[at] = Outcome(robust.Absent, "")
		return r.values[at], true
	}
	// After a redesign, what a selector matches as it is within a stand-in is no evidence against the set.
	isOwnMatch := judged && !isKnown && slices.EqualFunc(nodes, s.carriers(scope), func(n dom.Node, own *html.Node) bool { return r.page.Source(n) == own })
	setAgrees := found && slices.Equal(nodes, r.numbers(v))
	if len(nodes) == 0 || isOwnMatch || setAgrees {
		return v, judged
	}
	// The set goes by looks, and may take the link for the cell that it stands in.
	holdsIt := func(n, standIn dom.Node) bool {
		return r.page.Contains(n, standIn) && r.page.End(n)-n < 2*(r.page.End(standIn)-standIn)+4
	}
	isLeaf := len(s.children()) == 0
	widensIt := isLeaf && slices.EqualFunc(nodes, r.numbers(v), holdsIt)
	templateWins := isKnown || needsNames || widensIt
	if found && !templateWins {
		if isLeaf && v.Status != robust.Primary && r.contradicts(nodes, r.numbers(v)) {
			v = Outcome(robust.Failed, "its wrappers and the template point at different values")
			r.values[at] = v
		}
		return v, judged
	}
	v = restoredValue(r.page, nodes)
	if !judged {
		r.scopes[s] = append(r.scopes[s], r.number(scope))
	}
	r.values[at] = v
	return v, true
}

// contradicts reports whether two ways of healing have each found one element, and neither's text is in the other's.
func (r *Ruling) contradicts(a, b []dom.Node) bool {
	if len(a) != 1 || len(b) != 1 {
		return false
	}
	x, y := r.page.Text(a[0]), r.page.Text(b[0])
	return !strings.Contains(x, y) && !strings.Contains(y, x)
}

// restored returns what s matches in scope on the restored page, or what a validator has against that.
func (r *Ruling) restored(s *Selector, scope *html.Node) ([]dom.Node, error) {
	found := r.Mirror.Find(s, scope)
	for _, n := range found {
		if err := r.objection(s, n); err != nil {
			return nil, err
		}
	}
	if len(found) > 0 {
		if nodes, ok := locate(r.page, r.number(scope), found); ok {
			return nodes, nil
		}
	}
	return nil, nil
}

// objection returns what the user's validator has against n as an element of s.
func (r *Ruling) objection(s *Selector, n *html.Node) error {
	if r.Validate == nil {
		return nil
	}
	return r.Validate(s.Name, TextOf(n))
}

const restoredReason = "the selector matches it once the page has its old names back"

func restoredValue(page *dom.Tree, nodes []dom.Node) robust.Value {
	v := robust.Value{Node: nodes[0], Status: robust.Relocated, Confidence: RestoredConfidence, Reason: restoredReason}
	for _, n := range nodes {
		v.Items = append(v.Items, robust.Value{Node: n, Text: TextOf(page.Source(n)), Status: v.Status, Confidence: v.Confidence})
	}
	return v
}

func (r *Ruling) numbers(v robust.Value) []dom.Node {
	nodes := make([]dom.Node, len(v.Items))
	for i, item := range v.Items {
		nodes[i] = item.Node
	}
	return nodes
}

func (r *Ruling) number(n *html.Node) dom.Node {
	if r.numbering == nil {
		r.numbering = make(map[*html.Node]dom.Node, r.page.Len())
		for i := dom.Node(r.page.Len() - 1); i >= dom.Root; i-- {
			r.numbering[r.page.Source(i)] = i
		}
	}
	return r.numbering[n]
}

// Containers returns the given labels, and one for each outer selector that only the template could heal.
// The set can then look for the inner selectors within those. It returns nil if there is no such selector.
func (r *Ruling) Containers(t *Tree, given robust.Labels) robust.Labels {
	var labels robust.Labels
	document := r.page.Source(dom.Root)
	for _, s := range t.sorted() {
		if _, matches := given[s.field()]; matches || !s.Learnt() || len(s.children()) == 0 {
			continue
		}
		was := r.values[place{s, document}]
		if v, _ := r.decision(s, document); v.Status.Found() && !slices.Equal(r.numbers(v), r.numbers(was)) {
			if labels == nil {
				labels = maps.Clone(given)
			}
			labels[s.field()] = robust.Label{Nodes: r.numbers(v)}
		}
	}
	return labels
}

// TakeCells adds what a second look has found within the [Ruling.Containers].
func (r *Ruling) TakeCells(t *Tree, given robust.Labels, second robust.Result) {
	document := r.page.Source(dom.Root)
	for _, s := range t.sorted() {
		if _, matches := given[s.field()]; !matches && r.values[place{s, document}].Reason == restoredReason {
			for _, item := range second.Fields[s.field()].Items {
				r.index(s, item.Node, item.Fields)
			}
		}
	}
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
		case !inner.Suits(len(a.Nodes)):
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

// Needs reports whether s is used within stand-ins, by a callback that has never had to do without it.
func (r *Ruling) Needs(s *Selector) bool {
	withinStandIns := !s.Outermost() && r.stoodIn[s.parent]
	neverLacked := s.Learnt() && !s.Optional() && s.parent.observed.Load()
	return withinStandIns && neverLacked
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

// IsContainer reports whether an element holds several with texts that are named or are its cells, as a record does and a paragraph does not.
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
