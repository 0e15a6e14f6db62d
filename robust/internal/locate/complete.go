package locate

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A trait is what some items have in common at one level of their ancestry.
type trait struct {
	node     dom.Node // the first item's ancestor
	shared   bool     // it is every item's ancestor
	classes  []string
	position int // 0 where it varies or does not count
}

// wholeList returns the whole list of which some items are known: the nodes that stand as
// they do, level by level. It looks beyond their common ancestor only if the items have a
// class or are rows under the same headings, since a page's bare lists are all alike.
func (p *Page) wholeList(scope expr.Scope, known []dom.Node) []dom.Node {
	all := slices.Clone(known)
	done := map[int32]bool{}
	for _, n := range known {
		if done[p.paths[n]] {
			continue
		}
		done[p.paths[n]] = true
		same := slices.DeleteFunc(slices.Clone(known), func(m dom.Node) bool { return p.paths[m] != p.paths[n] })
		traits := p.traits(same)
		for m := scope.Node; m < scope.End; m++ {
			if p.paths[m] == p.paths[n] && p.fits(m, traits) {
				all = append(all, m)
			}
		}
	}
	slices.Sort(all)
	all = slices.Compact(all)
	if all[0] != known[0] && p.isHeading(all[0], known) {
		all = all[1:]
	}
	return all
}

// traits returns what some items with the same path have in common, from their own level up to the root.
func (p *Page) traits(items []dom.Node) []trait {
	level := slices.Clone(items)
	var traits []trait
	for level[0] != dom.Root {
		t := trait{node: level[0], shared: level[0] == level[len(level)-1], classes: p.classes(level[0])}
		t.position, _ = p.Position(level[0])
		for i, n := range level {
			own := p.classes(n)
			t.classes = slices.DeleteFunc(t.classes, func(c string) bool { return !slices.Contains(own, c) })
			if position, _ := p.Position(n); position != t.position {
				t.position = 0
			}
			level[i] = p.Parent(n)
		}
		traits = append(traits, t)
	}
	if len(items) == 1 {
		p.guessRepeating(traits)
	}
	marked := false
	for i := range traits {
		t := &traits[i]
		if t.shared || p.setApart(t) {
			t.position = 0
		}
		marked = marked || !t.shared && len(t.classes) > 0
		if id, _ := p.Attr(t.node, "id"); id == "" || read.HasDigit(id) {
			// Like containers hold more of the list; one known by its id does not.
			t.shared = t.shared && !marked && p.headings(t.node) == ""
		}
	}
	return traits
}

// guessRepeating finds, for a single known item, the lowest level that has siblings like it.
func (p *Page) guessRepeating(traits []trait) {
	for i := range traits {
		t := &traits[i]
		t.shared = false
		for n := range p.Children(p.Parent(t.node)) {
			if p.isTwin(n, t) && p.Tag(n) != "td" && p.text(n) != "" {
				t.position = 0
				return
			}
		}
	}
	for i := range traits {
		traits[i].shared = i > 0
	}
}

// setApart reports whether the trait's classes tell its node from its siblings, so that position need not.
func (p *Page) setApart(t *trait) bool {
	if t.position == 0 || len(t.classes) == 0 {
		return false
	}
	for n := range p.Children(p.Parent(t.node)) {
		if p.isTwin(n, t) {
			return false
		}
	}
	return true
}

// isTwin reports whether n is another node with the tag and the classes of a trait.
func (p *Page) isTwin(n dom.Node, t *trait) bool {
	return n != t.node && p.Tag(n) == p.Tag(t.node) && overlaps(p.classes(n), t.classes)
}

// headings returns the row of headings of a table or its body, by which its like can be known. It is "" for any other node.
func (p *Page) headings(n dom.Node) string {
	if p.Tag(n) == "tbody" {
		n = p.Parent(n)
	}
	for d := n; p.Tag(n) == "table" && d < p.End(n) && p.Tag(d) != "td"; d++ {
		if p.Tag(d) == "th" {
			return p.text(p.Parent(d))
		}
	}
	return ""
}

// fits reports whether n and its ancestors have the traits.
func (p *Page) fits(n dom.Node, traits []trait) bool {
	for _, t := range traits {
		if t.shared {
			return n == t.node
		}
		position, _ := p.Position(n)
		hasPosition := t.position == 0 || position == t.position
		hasClasses := len(t.classes) == 0 || overlaps(p.classes(n), t.classes)
		if !hasPosition || !hasClasses || p.headings(n) != p.headings(t.node) {
			return false
		}
		n = p.Parent(n)
	}
	return true
}

// overlaps reports whether classes has the first of want, and at least half of all: rows differ in a modifier or two.
func overlaps(classes, want []string) bool {
	if len(want) == 0 {
		return len(classes) == 0
	}
	has := func(class string) bool { return slices.Contains(classes, class) }
	return has(want[0]) && read.Share(want, has) >= 0.5
}

// isHeading reports whether n, the first of its kind and not labelled, is unlike all the
// labelled items in its digits or its markup, as a table's first row often is.
func (p *Page) isHeading(n dom.Node, known []dom.Node) bool {
	outline := func(n dom.Node) (tags string) {
		for d := n; d < p.End(n); d++ {
			tags += p.Tag(d)
		}
		return tags
	}
	return !slices.ContainsFunc(known, func(item dom.Node) bool {
		return outline(item) == outline(n) && read.HasDigit(p.text(item)) == read.HasDigit(p.text(n))
	})
}

// withReplies adds to some rows those that their markup repeats within them, at any depth.
func (p *Page) withReplies(rows []dom.Node) []dom.Node {
	like := func(a, b dom.Node) bool {
		return p.Tag(a) == p.Tag(b) && len(p.classes(b)) > 0 && overlaps(p.classes(a), p.classes(b))
	}
	list := p.Parent(rows[0])
	for !p.Contains(list, rows[len(rows)-1]) {
		list = p.Parent(list)
	}
	all := slices.Clone(rows)
	done := dom.Root // the end of the latest thread
	for _, row := range rows {
		if row < done {
			continue
		}
		thread := row
		for p.Parent(thread) != list && thread != list {
			thread = p.Parent(thread)
		}
		done = p.End(thread)
		for n, replyEnd := thread+1, thread; n < done; n++ {
			if like(n, thread) {
				replyEnd = max(replyEnd, p.End(n))
			}
			if n < replyEnd && like(n, row) {
				all = append(all, n)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
