package adopt

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// A selector can heal in two ways: the set's wrappers find its elements, or it matches again once the template
// has restored the page's old names. The set has the first word. The template fills its gaps, and overrules it
// where it is sure of the selector. It never overrules a review.

// decision returns the value of s in scope, and whether the set or the template knows anything of s.
func (r *Ruling) decision(s *Selector, scope *html.Node) (v robust.Value, isDecided bool) {
	at := place{s, scope}
	if r.Mirror != nil && !r.asked[at] && !r.values[at].Reviewed {
		r.asked[at] = true
		r.askTemplate(s, scope)
	}
	v, isDecided = r.values[at]
	return v, isDecided
}

// askTemplate corrects the set's value by what s matches on the restored page.
func (r *Ruling) askTemplate(s *Selector, scope *html.Node) {
	at := place{s, scope}
	v, setKnows := r.values[at]
	setFinds := v.Status.Found() && s.suits(len(v.Items))
	restored, err := r.restored(s, scope)
	if err != nil {
		if !setFinds {
			r.values[at] = Outcome(robust.Failed, "its stand-in is not valid: "+err.Error())
		}
		return
	}
	isSure := r.Mirror.isSureOf(s)
	isSame := func(n dom.Node, own *html.Node) bool { return r.page.Source(n) == own }
	switch {
	case len(restored) == 0:
		if isSure && !s.Outermost() {
			r.values[at] = Outcome(robust.Absent, "")
		}
	case !setKnows:
		r.values[at] = r.restoredValue(restored)
		r.scopes[s] = append(r.scopes[s], r.number(scope))
	case !isSure && slices.EqualFunc(restored, s.carriers(scope), isSame):
		// The selector matches these without any restoring. After a redesign that may be chance.
	case setFinds:
		r.values[at] = r.reconcile(s, v, restored)
	default:
		r.values[at] = r.restoredValue(restored)
	}
}

// reconcile returns the value of s where the set and the template have both found elements.
func (r *Ruling) reconcile(s *Selector, bySet robust.Value, restored []dom.Node) robust.Value {
	standIns := nodesOf(bySet)
	if slices.Equal(restored, standIns) {
		return bySet
	}
	// A callback that looks into its element by e.DOM needs the one that has its old names.
	needsNames := s.Opaque() && IsContainer(r.page.Source(standIns[0]))
	// The set goes by looks, and may take a link for the cell around it.
	setIsTooNarrow := s.isLeaf() && slices.EqualFunc(restored, standIns, r.closelyHolds)
	switch {
	case r.Mirror.isSureOf(s), needsNames, setIsTooNarrow:
		return r.restoredValue(restored)
	case s.isLeaf() && bySet.Status != robust.Primary && r.contradicts(restored, standIns):
		return Outcome(robust.Failed, "its wrappers and the template point at different values")
	}
	return bySet
}

// closelyHolds reports whether outer holds n, and has not much more than twice its nodes.
func (r *Ruling) closelyHolds(outer, n dom.Node) bool {
	const spareNodes = 4
	return r.page.Contains(outer, n) && r.page.End(outer)-outer < 2*(r.page.End(n)-n)+spareNodes
}

// contradicts reports whether a and b are one element each, and neither's text is in the other's.
func (r *Ruling) contradicts(a, b []dom.Node) bool {
	if len(a) != 1 || len(b) != 1 {
		return false
	}
	x, y := r.page.Text(a[0]), r.page.Text(b[0])
	return !strings.Contains(x, y) && !strings.Contains(y, x)
}

// restored returns what s matches in scope on the restored page, or what a validator has against that.
func (r *Ruling) restored(s *Selector, scope *html.Node) ([]dom.Node, error) {
	found := r.Mirror.find(s, scope)
	if len(found) == 0 {
		return nil, nil
	}
	for _, n := range found {
		if err := r.objection(s, n); err != nil {
			return nil, err
		}
	}
	nodes, _ := locate(r.page, r.number(scope), found)
	return nodes, nil
}

const restoredReason = "the selector matches it once the page has its old names back"

func (r *Ruling) restoredValue(nodes []dom.Node) robust.Value {
	v := robust.Value{Node: nodes[0], Status: robust.Relocated, Confidence: RestoredConfidence, Reason: restoredReason}
	for _, n := range nodes {
		v.Items = append(v.Items, robust.Value{Node: n, Text: TextOf(r.page.Source(n)), Status: v.Status, Confidence: v.Confidence})
	}
	return v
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
	labels := maps.Clone(given)
	for _, s := range t.sorted() {
		_, matches := given[s.field()]
		if matches || !s.Learnt() || s.isLeaf() {
			continue
		}
		bySet := r.valueIn(s, dom.Root)
		v, _ := r.decision(s, r.page.Source(dom.Root))
		if v.Status.Found() && !slices.Equal(nodesOf(v), nodesOf(bySet)) {
			labels[s.field()] = robust.Label{Nodes: nodesOf(v)}
		}
	}
	if len(labels) == len(given) {
		return nil
	}
	return labels
}

// TakeCells adds what a second look has found within the [Ruling.Containers].
func (r *Ruling) TakeCells(t *Tree, given robust.Labels, second robust.Result) {
	for _, s := range t.sorted() {
		_, matches := given[s.field()]
		if matches || r.valueIn(s, dom.Root).Reason != restoredReason {
			continue
		}
		for _, item := range second.Fields[s.field()].Items {
			r.index(s, item.Node, item.Fields)
		}
	}
}
