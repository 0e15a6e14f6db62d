package adopt

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// A Ruling is what a set made of one page, by selector and scope.
type Ruling struct {
	// Refusal says why the page is none of the set's, and is empty if it is one.
	Refusal string

	page   *dom.Tree
	values map[place]robust.Value
	scopes map[*Selector][]dom.Node
}

type place struct {
	selector *Selector
	scope    *html.Node
}

// Rule sorts out a result.
func (t *Tree) Rule(page *dom.Tree, result robust.Result) *Ruling {
	r := &Ruling{Refusal: result.Refusal, page: page, values: map[place]robust.Value{}, scopes: map[*Selector][]dom.Node{}}
	r.index(&t.Selector, dom.Root, result.Fields)
	return r
}

func (r *Ruling) index(outer *Selector, scope dom.Node, values map[string]robust.Value) {
	for field, v := range values {
		s := outer.children()[queryOf(field)]
		if s == nil || s.Err != nil {
			continue
		}
		r.values[place{s, r.page.Source(scope)}] = v
		r.scopes[s] = append(r.scopes[s], scope)
		for _, item := range v.Items {
			r.index(s, item.Node, item.Fields)
		}
	}
}

// An Answer is what a callback may be shown for one selector in one scope.
type Answer struct {
	Nodes []*html.Node
	// Value is the set's decision. Its status is primary only where Nodes are the selector's own matches.
	Value robust.Value
	// Withheld has, for each stand-in left out of Nodes, a selector that cannot be served within it.
	Withheld []*Selector
}

// Answer serves a selector that matches nothing, or any selector within a stand-in. There the
// set overrules the selector, for "td:nth-child(2)" matches in a changed row too, and colly
// would have shown nothing to go by.
func (r *Ruling) Answer(s *Selector, scope *html.Node) Answer {
	own := s.Find(scope)
	v, judged := r.values[place{s, scope}]
	switch {
	case !judged && len(own) == 0:
		return Answer{Value: robust.Value{Node: dom.None, Status: robust.Absent}}
	case !judged:
		return Answer{Nodes: own, Value: robust.Value{Node: dom.None, Status: robust.Primary}}
	case !v.Status.Found():
		return Answer{Value: v}
	}

	elements := r.elements(v)
	a := Answer{Value: v}
	for _, n := range elements {
		if lacking := r.unserved(s, n); lacking != nil {
			a.Withheld = append(a.Withheld, lacking)
		} else if s.read != nil {
			a.Nodes = append(a.Nodes, s.read(n)...)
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
	if a.Value.Reason == "" && a.Value.Status != robust.Primary {
		a.Value.Reason = "the selector no longer matches it"
	}
	return a
}

func (r *Ruling) elements(v robust.Value) []*html.Node {
	nodes := make([]*html.Node, len(v.Items))
	for i, item := range v.Items {
		nodes[i] = r.page.Source(item.Node)
	}
	return nodes
}

// unserved returns a selector that the callback of s counts on, and that would come back empty from n.
// Of a callback that has never been seen at work, all that is known is the set's word for what is absent.
func (r *Ruling) unserved(s *Selector, n *html.Node) *Selector {
	for _, inner := range s.sorted() {
		if inner.Optional() {
			continue
		}
		if a := r.Answer(inner, n); len(a.Nodes) == 0 && (s.observed.Load() || a.Value.Status != robust.Absent) {
			return inner
		}
	}
	return nil
}

// Lost reports whether some selector that matches nothing is not simply absent.
func (r *Ruling) Lost() bool {
	document := r.page.Source(dom.Root)
	for s, scopes := range r.scopes {
		present := slices.ContainsFunc(scopes, func(scope dom.Node) bool {
			return r.values[place{s, r.page.Source(scope)}].Status != robust.Absent
		})
		if present && s.used.Load() && !s.Matches(document) {
			return true
		}
	}
	return false
}

// Replacement returns a selector to put in the place of s. It has been tried on the page, the way
// colly would run it, and it stays the same from page to page for as long as it works.
func (r *Ruling) Replacement(s *Selector) robust.Selector {
	last := s.replacement.Load()
	if last == nil || r.tried(s, *last) != *last {
		var nodes []dom.Node
		for _, scope := range r.scopes[s] {
			for _, item := range r.values[place{s, r.page.Source(scope)}].Items {
				nodes = append(nodes, item.Node)
			}
		}
		scopes := r.scopes[s]
		if s.Outermost() {
			scopes = nil
		}
		described, _ := robust.Describe(r.page, scopes, nodes)
		if last = new(r.tried(s, described)); *last == (robust.Selector{}) {
			return *last
		}
		s.replacement.Store(last)
	}
	if s.step != "" {
		return robust.Selector{XPath: last.XPath + s.step}
	}
	return *last
}

// tried returns those forms of a selector that select just the stand-ins of s.
func (r *Ruling) tried(s *Selector, candidate robust.Selector) robust.Selector {
	works := func(q Query) bool {
		find, err := q.compile()
		return err == nil && !slices.ContainsFunc(r.scopes[s], func(n dom.Node) bool {
			scope := r.page.Source(n)
			return !slices.Equal(find(scope), r.elements(r.values[place{s, scope}]))
		})
	}
	if !works(Query{candidate.CSS, false}) {
		candidate.CSS = ""
	}
	if !works(Query{candidate.XPath, true}) {
		candidate.XPath = ""
	}
	return candidate
}
