package adopt

import (
	"slices"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/unstable"
)

// A Ruling is what a set made of one page, by selector and scope.
type Ruling struct {
	// Refusal says why the page is none of the set's, and is empty if it is one.
	Refusal string

	// Mirror and Validate are for elements that only the template can find. Either may be nil.
	Mirror   *Mirror
	Validate func(selector, text string) error
	// Usurpers are never taken as stand-ins.
	Usurpers Usurpers

	page   *dom.Tree
	values map[place]robust.Value
	scopes map[*Selector][]dom.Node
	// stoodIn has the selectors that have been answered by other elements than their matches.
	stoodIn map[*Selector]bool

	// These are filled in as the template is asked.
	asked     map[place]bool
	matches   map[*Selector]map[*html.Node]bool // on the restored page
	numbering map[*html.Node]dom.Node
}

// Usurpers are selectors for the elements that have stood in the place of others and said that they are
// something else, as a column "Draws" does in that of "Losses". Wrappers go by looks, and may take them.
type Usurpers []string

func (u Usurpers) has(n *html.Node) bool {
	return slices.ContainsFunc(u, func(text string) bool {
		selector, err := cascadia.Parse(text)
		return err == nil && selector.Match(n)
	})
}

type place struct {
	selector *Selector
	scope    *html.Node
}

// Rule indexes a set's result by selector and scope.
func (t *Tree) Rule(page *dom.Tree, result robust.Result) *Ruling {
	r := &Ruling{
		Refusal: result.Refusal, page: page, values: map[place]robust.Value{}, scopes: map[*Selector][]dom.Node{},
		stoodIn: map[*Selector]bool{}, asked: map[place]bool{}, matches: map[*Selector]map[*html.Node]bool{},
	}
	r.index(&t.Selector, dom.Root, result.Fields)
	return r
}

func (r *Ruling) index(outer *Selector, scope dom.Node, values map[string]robust.Value) {
	for field, v := range values {
		s := outer.children()[queryOf(field)]
		if s == nil || s.Err != nil {
			continue
		}
		if unstable.HasVanished(v) { // the selector's own history says whether that is a loss
			v.Status = robust.Absent
		}
		r.values[place{s, r.page.Source(scope)}] = v
		r.scopes[s] = append(r.scopes[s], scope)
		for _, item := range v.Items {
			r.index(s, item.Node, item.Fields)
		}
	}
}

func (r *Ruling) valueIn(s *Selector, scope dom.Node) robust.Value {
	return r.values[place{s, r.page.Source(scope)}]
}

func nodesOf(v robust.Value) (nodes []dom.Node) {
	for _, item := range v.Items {
		nodes = append(nodes, item.Node)
	}
	return nodes
}

func (r *Ruling) elements(v robust.Value) (nodes []*html.Node) {
	for _, item := range v.Items {
		nodes = append(nodes, r.page.Source(item.Node))
	}
	return nodes
}

// Lost reports whether some selector matches nothing although the set does not find its field absent.
func (r *Ruling) Lost() bool {
	for s, scopes := range r.scopes {
		isPresent := slices.ContainsFunc(scopes, func(scope dom.Node) bool { return r.valueIn(s, scope).Status != robust.Absent })
		if isPresent && s.Used() && !s.Matches(r.page.Source(dom.Root)) {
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
		last = new(r.tried(s, r.describe(s)))
		if *last == (robust.Selector{}) {
			return *last
		}
		s.replacement.Store(last)
	}
	if s.step != "" {
		return robust.Selector{XPath: last.XPath + s.step}
	}
	return *last
}

// describe returns a selector for the stand-ins of s in all its scopes.
func (r *Ruling) describe(s *Selector) robust.Selector {
	scopes := r.scopes[s]
	var nodes []dom.Node
	for _, scope := range scopes {
		nodes = append(nodes, nodesOf(r.valueIn(s, scope))...)
	}
	if s.Outermost() {
		scopes = nil
	}
	described, _ := robust.Describe(r.page, scopes, nodes) // an empty one fails when it is tried
	return described
}

// maxTried bounds the rows on which a replacement is tried, since the XPath engine is quadratic in them.
// Our own evaluator has found all of them.
const maxTried = 50

// tried returns those forms of a selector that select just the stand-ins of s.
func (r *Ruling) tried(s *Selector, candidate robust.Selector) robust.Selector {
	scopes := r.scopes[s][:min(len(r.scopes[s]), maxTried)]
	works := func(q Query) bool {
		find, err := q.compile()
		failsIn := func(scope dom.Node) bool {
			standIns := r.elements(r.valueIn(s, scope))
			isTooLong := q.XPath && len(standIns) > maxTried
			return !isTooLong && !slices.Equal(find(r.page.Source(scope)), standIns)
		}
		return err == nil && !slices.ContainsFunc(scopes, failsIn)
	}
	if !works(Query{candidate.CSS, false}) {
		candidate.CSS = ""
	}
	if !works(Query{candidate.XPath, true}) {
		candidate.XPath = ""
	}
	return candidate
}
