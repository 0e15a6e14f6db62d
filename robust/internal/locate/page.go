// Package locate finds labels on their pages, in all their copies.
package locate

import (
	"slices"
	"strings"
	"sync"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A Page is a page with its text folded once, so that comparing a node with a label
// is comparing two strings. Goroutines may share it.
type Page struct {
	*read.Page
	folded string
	spans  [][2]int32 // for each node, where its text starts and ends in folded
	paths  []int32    // nodes with the same tags from the root have the same number
	veiled []dom.Node // the elements just above those with a text that is not read, in order
	found  expr.Memo[search, finding]
	leaves func() map[dom.Node][]read.Leaf // the values in each JSON-LD script
}

// NewPage prepares p in one pass.
func NewPage(p *read.Page) *Page {
	page := &Page{Page: p, spans: make([][2]int32, p.Len()), paths: make([]int32, p.Len())}
	type step struct {
		parent int32
		tag    string
	}
	numbers := map[step]int32{}
	var folded []byte
	var walk func(n dom.Node)
	walk = func(n dom.Node) {
		from := len(folded)
		folded = read.AppendFold(folded, p.Data(n))
		for c := range p.Children(n) {
			key := step{page.paths[n], p.Tag(c)}
			if numbers[key] == 0 {
				numbers[key] = int32(len(numbers)) + 1
			}
			page.paths[c] = numbers[key]
			if !p.Unseen(c) {
				walk(c)
			}
		}
		page.spans[n] = [2]int32{int32(from), int32(len(folded))}
	}
	walk(dom.Root)
	page.folded = string(folded)
	page.veiled = page.findVeiled()
	page.leaves = sync.OnceValue(func() map[dom.Node][]read.Leaf {
		leaves := map[dom.Node][]read.Leaf{}
		for _, n := range p.Select(read.LinkedData, p.Scope(dom.Root)) {
			leaves[n] = p.Leaves(n, "")
		}
		return leaves
	})
	return page
}

func (p *Page) findVeiled() (veiled []dom.Node) {
	const levels = 3
	for n := range dom.Node(p.Len()) {
		if p.text(n) == "" || !p.Unread(n) {
			continue
		}
		for up, level := p.Parent(n), 0; up > dom.Root && level < levels; up, level = p.Parent(up), level+1 {
			veiled = append(veiled, up)
		}
	}
	slices.Sort(veiled)
	return slices.Compact(veiled)
}

func (p *Page) text(n dom.Node) string { return p.folded[p.spans[n][0]:p.spans[n][1]] }

// value returns what r reads in n, folded.
func (p *Page) value(r read.Reader, n dom.Node) string {
	if r == (read.Reader{}) {
		return p.text(n)
	}
	if items := r.Read(p.Page, []dom.Node{n}); len(items) > 0 {
		return read.Fold(items[0].Text)
	}
	return ""
}

// outermost returns the highest element with the text of n. Nodes that share it are one copy.
func (p *Page) outermost(n dom.Node) dom.Node {
	for up := p.Parent(n); up > dom.Root && p.spans[up] == p.spans[n] && p.text(n) != ""; up = p.Parent(up) {
		n = up
	}
	return n
}

func (p *Page) classes(n dom.Node) []string { return expr.Classes(p.Tree, n) }

// A label is a folded text to look for.
type label struct {
	text    string
	anyCase bool
}

func (l label) is(folded string) bool {
	return folded == l.text || l.anyCase && strings.EqualFold(folded, l.text)
}

// An Instance is a field's label in one scope: a page, or a row of it.
type Instance struct {
	Page  *Page
	Scope expr.Scope
	// Place is the part of the scope in which the label is known to stand, or the zero scope.
	Place expr.Scope
	// Texts holds the one value or the list's items, and is empty where the field is absent.
	Texts   []string
	Partial bool

	// belongs, if set, says whether n may be item i, given the item before it.
	belongs func(i int, before, n dom.Node) bool
}

// A Copy is one of the places where the examples show a field.
type Copy struct {
	Reader read.Reader
	// Place is the same for copies that are nested elements with one text.
	Place Place
	// Seed is a target in the first instance.
	Seed dom.Node
	// Prefix is the text before the value in the seed, for a reader that cuts.
	Prefix string
	// Targets holds, for each instance, the nodes in which Reader finds the label.
	Targets [][]dom.Node
	// Doubt, from 0 to 1, is how likely the copy is to be a coincidence.
	Doubt float64
	// Second says that another copy was pointed at, so this one must not be the primary's.
	Second bool
}

// A Place identifies a copy.
type Place struct {
	node  dom.Node
	route read.Route
}

func (p *Page) place(s spot) Place {
	if s.reader.Visible() {
		return Place{node: p.outermost(s.node)}
	}
	return Place{node: s.node, route: s.reader.JSON}
}
