package treeedit

import "github.com/collyheal/collyheal/robust/dom"

// This file is the transducer's process (see package transducer), run on a page and written
// as edits. Blocks that are removed, rows that are cloned and nodes that move are added to it.
//
// Nodes are taken from left to right, so whatever lies to the right of the current one
// or above it is still where the page has it, and can be named as a place.

// A level is the output list of one kept node.
type level struct {
	node   dom.Node
	before dom.Node // what follows the node in its parent's list
	// trees is how many its list has so far. Moved nodes, echoes and extras are not counted.
	trees int
}

// maxInsertions ends a gap.
const maxInsertions = 3

// transform runs the process on the children of the kept node n.
func (f *future) transform(n dom.Node) {
	first := dom.None
	if n+1 < f.page.End(n) {
		first = n + 1
	}
	f.gap(insertedIn, n, first)
	f.takeChildren(n, dom.None)
}

// takeChildren takes the children of n, which now stand before end.
func (f *future) takeChildren(n, end dom.Node) {
	for c := range f.page.Children(n) {
		next := f.page.NextSibling(c)
		if next == dom.None {
			next = end
		}
		f.take(c, next)
	}
}

func (f *future) here() *level { return &f.path[len(f.path)-1] }

// take decides what becomes of n, which stands before next.
func (f *future) take(n, next dom.Node) {
	r := &f.nodes[n]
	if f.page.Kind(n) == dom.Text {
		f.here().trees++
		f.gap(insertedAfter, n, next)
		return
	}
	if f.gone[n] {
		f.edits.Remove(n)
		return
	}
	if f.happens(diverged, r) && f.spend(1) {
		f.supplant(n)
		f.here().trees++
		return
	}
	if f.happens(twinned, r) && f.spend(int(f.page.End(n)-n)) {
		f.edits.Clone(n, f.here().node, n)
		f.here().trees++
	}
	if f.happens(deleted, r) {
		f.edits.Delete(n)
		f.takeChildren(n, next)
		return
	}
	if f.happens(relabelled, r) {
		f.edits.Relabel(n, f.newTag(f.swap[labelOf(f.page.Tag(n))], f.page.Tag(n)))
	}
	f.path = append(f.path, level{node: n, before: next})
	f.transform(n)
	f.path = f.path[:len(f.path)-1]
	if !f.move(n, next) {
		f.here().trees++
		f.gap(insertedAfter, n, next)
	}
}

// supplant replaces a <meta> by one of the same name that says something else.
func (f *future) supplant(n dom.Node) {
	stranger := f.edits.Insert(f.page.Tag(n), f.here().node, n, 0)
	for _, a := range f.page.Attrs(n) {
		if a.Key != "" && a.Val == f.page.facts[n].name {
			f.edits.SetAttr(stranger, a.Key, a.Val)
		}
	}
	f.fill(stranger, f.page.Tag(n))
	f.edits.Remove(n)
}

// move reports whether n has left its place: for one beside an ancestor, or further along.
func (f *future) move(n, next dom.Node) bool {
	switch r := &f.nodes[n]; {
	case f.happens(lifted, r):
		i := len(f.path) - 1
		for i > 0 && !f.page.isFrame(f.path[i-1].node) && f.rng.IntN(2) == 0 {
			i--
		}
		if f.page.isFrame(f.path[i].node) {
			return false
		}
		before := f.path[i].node
		if f.rng.IntN(2) == 0 {
			before = f.path[i].before
		}
		f.edits.Move(n, f.path[i-1].node, before)
		return true
	case next != dom.None && f.happens(shifted, r):
		for passed := false; next != dom.None && (!passed || f.rng.IntN(2) == 0); next = f.page.NextSibling(next) {
			passed = passed || !f.page.facts[next].blank
		}
		f.edits.Move(n, f.here().node, next)
		return true
	}
	return false
}

// gap inserts nodes before next: levels around the trees so far, or new blocks.
func (f *future) gap(e event, n, next dom.Node) {
	r := &f.nodes[n]
	for i := range uint64(maxInsertions) {
		if !f.happensTo(r.key+i*uint64(events), e, r) || !f.spend(3) {
			return
		}
		l := f.here()
		adopted := 0
		for adopted < l.trees && f.page.facts[n].zone != "head" && f.rng.Float64() < f.model.tags.Adopt {
			adopted++
		}
		l.trees += 1 - adopted
		tag := f.newTag(f.insert, "")
		blockAfter := adopted == 0 && e == insertedAfter
		if blockAfter && f.common(f.page.Tag(n)) && f.happens(insertedAlike, r) {
			tag = f.page.Tag(n)
		}
		inserted := f.edits.Insert(tag, l.node, next, adopted)
		if adopted == 0 {
			f.fill(inserted, tag)
		}
	}
}

// newTag draws a tag other than old. It is never one that is rare on the page: how often
// those spread is learnt for each, as an echo, and would be counted twice.
func (f *future) newTag(tags wheel, old string) string {
	switch tag := tags.spin(f.rng.Float64()); {
	case f.common(tag) && tag != old:
		return tag
	case old == "div":
		return "span"
	}
	return "div"
}
