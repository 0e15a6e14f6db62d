// Package adopt heals the selectors of an existing crawler. It knows nothing of colly.
//
// The selectors that a crawler uses form a tree: those within a callback hang below the one
// that called it. The tree is mirrored in a wrapper set, each selector as a field of elements
// and those below it as its cells. [Tree.Lesson] says what they match on a page, for the
// set to learn from; a [Ruling] says what stands in for them where they match nothing.
//
// These words recur:
//
//   - A scope is the element within which a selector is run: the document, or a match of the selector above.
//   - A stand-in is an element that has taken the place of a selector's match. The set's wrappers
//     find it, or else the selector does on a [Mirror], a copy of the page with its old names back.
//   - A reading step is the end of an XPath that selects no element, such as "/@href".
package adopt

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust"
)

const (
	// maxInner bounds the selectors that a run may add within one callback. Only one that
	// builds them from the page's data comes near it.
	maxInner = 200
	// A selector is taken to be part of the program, not built for one page, if it
	// is first used on one of the firstPages, or on regularPages in all.
	firstPages   = 3
	regularPages = 2
	// maxLessons is how many pages are taught for the sake of one selector that is not yet learnt.
	maxLessons = 12
)

// A Selector is one place in the tree. Goroutines may share it.
type Selector struct {
	Query
	// Name is the way to the selector: "outer >> inner".
	Name string
	// Err says why the query does not compile. Such a selector finds nothing.
	Err error

	tree     *Tree
	parent   *Selector
	find     finder
	elements finder // find, without the reading step
	step     string // the reading step, if there is one
	read     finder // that step alone

	inner atomic.Pointer[map[Query]*Selector] // copied on write, under the tree's lock
	added int                                 // by this run

	used     atomic.Bool  // by this run
	regular  atomic.Bool  // it is part of the program: see firstPages
	pages    atomic.Int64 // on which it was used
	lessons  atomic.Int32 // pages taught for its sake
	learnt   atomic.Bool
	observed atomic.Bool // its callback has been seen at work on what it matched
	optional atomic.Bool // the callback above it has been seen to do without it

	// always is the number of matches that every call for a list of them has got: 0 if that is not known, or varies.
	always atomic.Int32
	// listCalls counts this run's calls for such a list, and firstLength is what the first of them got.
	listCalls, firstLength atomic.Int32

	replacement atomic.Pointer[robust.Selector]
}

// A Tree holds the selectors of one set. Its root stands for the document.
type Tree struct {
	Selector
	mu      sync.Mutex
	set     atomic.Pointer[robust.Set]
	closed  atomic.Int64 // pages
	changed atomic.Bool  // since the notes were taken
}

// NewTree returns a tree with no selectors.
func NewTree() *Tree {
	t := &Tree{}
	t.tree = t
	return t
}

// Use returns the selector for a query within s, and whether this is the run's first use of it.
// It returns nil if s has too many.
func (s *Selector) Use(q Query) (inner *Selector, first bool) {
	inner = s.children()[q]
	if inner != nil && inner.used.Load() {
		return inner, false
	}
	s.tree.mu.Lock()
	defer s.tree.mu.Unlock()
	if s.children()[q] == nil && s.parent != nil {
		if s.added == maxInner {
			return nil, false
		}
		s.added++
	}
	inner = s.child(q)
	if s.parent == nil || s.tree.closed.Load() < firstPages {
		inner.regular.Store(true)
	}
	s.tree.changed.Store(true)
	return inner, !inner.used.Swap(true)
}

func (s *Selector) children() map[Query]*Selector {
	if inner := s.inner.Load(); inner != nil {
		return *inner
	}
	return nil
}

func (s *Selector) isLeaf() bool { return len(s.children()) == 0 }

// sorted returns the valid selectors within s, in a fixed order.
func (s *Selector) sorted() []*Selector {
	inner := slices.SortedFunc(maps.Values(s.children()), func(a, b *Selector) int { return strings.Compare(a.field(), b.field()) })
	return slices.DeleteFunc(inner, func(c *Selector) bool { return c.Err != nil })
}

// child returns the selector for a query within s, and adds it if it is new. It needs the tree's lock.
func (s *Selector) child(q Query) *Selector {
	if c := s.children()[q]; c != nil {
		return c
	}
	c := &Selector{Query: q, Name: q.Text, tree: s.tree, parent: s}
	if s.parent != nil {
		c.Name = s.Name + " >> " + q.Text
	}
	c.find, c.Err = q.compile()
	c.elements = c.find
	if elements, step := q.split(); step != "" {
		find, err := elements.compile()
		read, readErr := Query{"." + step, true}.compile()
		if err == nil && readErr == nil {
			c.elements, c.step, c.read = find, step, read
		}
	}
	inner := map[Query]*Selector{q: c}
	maps.Copy(inner, s.children())
	s.inner.Store(&inner)
	return c
}

// Find returns what the selector matches from scope, in colly's order.
func (s *Selector) Find(scope *html.Node) []*html.Node {
	if s.Err != nil {
		return nil
	}
	return s.find(scope)
}

// Matches reports whether the selector matches anywhere in the document, within what those above it match.
func (s *Selector) Matches(document *html.Node) bool { return len(s.all(document)) > 0 }

func (s *Selector) all(document *html.Node) []*html.Node {
	if s.parent == nil {
		return []*html.Node{document}
	}
	var nodes []*html.Node
	for _, scope := range s.parent.all(document) {
		nodes = append(nodes, s.Find(scope)...)
	}
	return nodes
}

// Outermost reports whether the selector is that of a callback, not one within a callback.
func (s *Selector) Outermost() bool { return s.parent.parent == nil }

// Learnt reports whether the set that the tree follows has wrappers for the selector.
func (s *Selector) Learnt() bool { return s.learnt.Load() }

// HasLearnt reports whether a selector of that name, within s, is learnt.
func (s *Selector) HasLearnt(name string) bool {
	return slices.ContainsFunc(s.sorted(), func(c *Selector) bool { return c.Learnt() && (c.Name == name || c.HasLearnt(name)) })
}

// Studied reports whether the selector has been taught but is not learnt yet.
func (s *Selector) Studied() bool { return !s.Learnt() && s.lessons.Load() > 0 }

// Optional reports whether the callback that uses the selector is known to do without its match.
func (s *Selector) Optional() bool { return s.optional.Load() }

// Opaque reports whether the selector's callback is known to use no selectors that we can see. It may use e.DOM.
func (s *Selector) Opaque() bool { return s.isLeaf() && s.observed.Load() }

// Used reports whether this run has used the selector.
func (s *Selector) Used() bool { return s.used.Load() }

// CSS returns the selectors within s that are not XPath.
func (s *Selector) CSS() (selectors []string) {
	for q, c := range s.children() {
		if !q.XPath && c.Used() {
			selectors = append(selectors, q.Text)
		}
	}
	slices.Sort(selectors)
	return selectors
}

// Follow brings the tree up to date with a set, which may be nil. It is cheap for the same set.
func (t *Tree) Follow(set *robust.Set) {
	if set == nil || t.set.Load() == set {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.follow(set.Fields())
	t.set.Store(set)
}

func (s *Selector) follow(fields []robust.Field) {
	cells := map[*Selector][]robust.Field{}
	for _, f := range fields {
		if f.Kind != robust.Elements {
			continue
		}
		c := s.child(queryOf(f.Name))
		all := cells[c]
		for _, layout := range f.Layouts {
			all = append(all, layout.Fields...)
		}
		cells[c] = all // even if it is empty: the entry says that c is learnt
	}
	for _, c := range s.children() {
		all, learnt := cells[c]
		c.learnt.Store(learnt && c.Err == nil)
		c.follow(all)
	}
}
