package locate

import (
	"math"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A run is one way to find a list's items in an instance.
type run struct {
	spot
	nodes   []dom.Node
	skipped int // like nodes between the items that are not among them
	loose   int // index in likenesses
}

// Lists returns the copies of a list that all instances share. The first instance must have items.
// Where a list is labelled in part, its targets are the whole list.
func Lists(instances []Instance) []Copy {
	runs := make([][]run, len(instances))
	single := true
	for i, in := range instances {
		if len(in.Texts) > 0 {
			runs[i] = in.runs()
			single = single && len(in.Texts) == 1
		}
	}
	first := instances[0].Page
	var copies []Copy
	for _, seed := range runs[0] {
		c := Copy{Reader: seed.reader, Place: first.place(seed.spot), Seed: seed.node, Targets: make([][]dom.Node, len(instances)),
			Doubt: first.doubt(seed.spot)}
		// A list of one item has that item's text, but is not the item.
		shared := !single || seed.reader != read.Reader{} || !first.holdsItem(seed.node)
		for i, in := range instances {
			match := seed
			if i > 0 {
				match = closest(runs[i], in.Page, first, seed)
			}
			c.Targets[i] = match.nodes
			if in.Partial && len(match.nodes) > 0 && seed.reader.JSON == (read.Route{}) {
				c.Targets[i] = slices.DeleteFunc(in.Page.wholeList(in.Scope, match.nodes), func(n dom.Node) bool {
					return in.Page.value(c.Reader, n) == ""
				})
			}
			shared = shared && (len(match.nodes) > 0 || len(in.Texts) == 0)
		}
		if shared {
			copies = append(copies, c)
		}
	}
	slices.SortStableFunc(copies, byDoubt)
	return best(copies, len(instances))
}

// holdsItem reports whether n is a mere container around an element with the same text.
func (p *Page) holdsItem(n dom.Node) bool {
	if tag := p.Tag(n); tag == "li" || tag == "a" {
		return false
	}
	for c := range p.Children(n) {
		if p.Kind(c) == dom.Element && p.spans[c] == p.spans[n] {
			return true
		}
	}
	return false
}

// closest returns the run, among those with the seed's reader, that stands most like the seed.
func closest(runs []run, page, seedPage *Page, seed run) (best run) {
	bestScore := -1
	for _, r := range runs {
		if score := resemblance(page, r.node, seedPage, seed.node); r.reader == seed.reader && score > bestScore {
			best, bestScore = r, score
		}
	}
	return best
}

// maxStarts bounds the spots of the first item from which a list is followed.
const maxStarts = 60

// runs returns the ways to find the items that skip least.
func (in Instance) runs() []run {
	starts, first := in.Page.spots(in.Scope, in.Texts[0])
	labels := make([]label, len(in.Texts))
	for i, text := range in.Texts {
		labels[i].text = read.Fold(text)
	}
	var runs []run
	for _, anyCase := range []bool{first.anyCase, true} {
		for i := range labels {
			labels[i].anyCase = anyCase
		}
		for _, start := range starts[:min(len(starts), maxStarts)] {
			if !start.whole() && slices.ContainsFunc(runs, func(r run) bool { return r.whole() }) {
				break
			}
			if r, ok := in.follow(start, labels); ok {
				runs = append(runs, r)
			}
		}
		if len(runs) > 0 {
			break
		}
	}
	all := slices.Clone(runs)
	return slices.DeleteFunc(runs, func(r run) bool {
		return slices.ContainsFunc(all, func(other run) bool {
			tighter := other.skipped < r.skipped && (other.reader == r.reader || r.skipped > len(labels)+2)
			stricter := other.reader == r.reader && r.loose >= sameTag && other.loose < sameTag
			return tighter || stricter
		})
	})
}

// likenesses say which nodes may be further items of the list that starts at a, strictest first.
var likenesses = []func(p *Page, a, b dom.Node) bool{
	func(p *Page, a, b dom.Node) bool { return p.sameClasses(a, b) && p.samePosition(a, b) },
	(*Page).samePosition,
	(*Page).sameClasses,
	func(p *Page, a, b dom.Node) bool { return p.paths[a] == p.paths[b] },
	sameParentPath: func(p *Page, a, b dom.Node) bool {
		return p.Kind(a) == p.Kind(b) && p.paths[p.Parent(a)] == p.paths[p.Parent(b)]
	},
	sameTag: func(p *Page, a, b dom.Node) bool { return p.Tag(a) == p.Tag(b) },
	func(p *Page, a, b dom.Node) bool { return p.Kind(a) == p.Kind(b) },
}

// Indexes in likenesses.
const (
	sameParentPath = 4
	sameTag        = 5
)

// sameClasses reports whether a and b have the same path, and they and their parents the same classes.
func (p *Page) sameClasses(a, b dom.Node) bool {
	if p.paths[a] != p.paths[b] {
		return false
	}
	for range 2 {
		x, _ := p.Attr(a, "class")
		if y, _ := p.Attr(b, "class"); x != y {
			return false
		}
		a, b = p.Parent(a), p.Parent(b)
		if a == dom.None {
			break
		}
	}
	return true
}

// samePosition reports whether a and b stand alike in two different rows.
func (p *Page) samePosition(a, b dom.Node) bool {
	if p.paths[a] != p.paths[b] || p.Parent(a) == p.Parent(b) {
		return false
	}
	for ; p.Parent(a) != p.Parent(b); a, b = p.Parent(a), p.Parent(b) {
		x, _ := p.Position(a)
		if y, _ := p.Position(b); x != y {
			return false
		}
	}
	return true
}

// follow finds the other items after the first, by the likeness that skips least.
func (in Instance) follow(start spot, labels []label) (best run, found bool) {
	p := in.Page
	if start.reader.JSON != (read.Route{}) {
		return run{spot: start, nodes: []dom.Node{start.node}}, in.listed(start.reader.Read(p.Page, []dom.Node{start.node}), labels)
	}
	if !start.whole() {
		cut, ok := in.listCut(start)
		if !ok {
			return run{}, false
		}
		start.reader.Cut = cut
	}
	best.skipped = math.MaxInt
	for loose, like := range likenesses {
		r := run{spot: start, nodes: []dom.Node{start.node}, loose: loose}
		for n := p.End(start.node); n < in.Scope.End && len(r.nodes) < len(labels) && r.skipped < best.skipped; n++ {
			if !like(p, start.node, n) {
				continue
			}
			i, value := len(r.nodes), p.value(start.reader, n)
			if labels[i].is(value) && (in.belongs == nil || in.belongs(i, r.nodes[i-1], n)) {
				r.nodes = append(r.nodes, n)
				n = p.End(n) - 1
			} else if value != "" {
				r.skipped++
			}
		}
		if len(r.nodes) == len(labels) && r.skipped < best.skipped {
			best, found = r, true
		}
	}
	if best.loose >= sameParentPath && start.reader == (read.Reader{}) {
		p.align(best.nodes)
		best.node = best.nodes[0]
	}
	return best, found
}

// listed reports whether the items are the labelled list.
func (in Instance) listed(items []read.Item, labels []label) bool {
	matched := 0
	for _, item := range items {
		if matched < len(labels) && labels[matched].is(read.Fold(item.Text)) {
			matched++
		}
	}
	return matched == len(labels) && (in.Partial || len(items) == matched)
}

// listCut learns a cut from the first few items that stand like the first.
func (in Instance) listCut(start spot) (read.Cut, bool) {
	const firstFew = 8
	p := in.Page
	search := p.attributeParts
	if start.reader.Visible() {
		search = p.parts
	}
	standsAlike := func(s spot) bool { return s.reader == start.reader && p.paths[s.node] == p.paths[start.node] }
	parts := []read.Part{start.part}
	for _, text := range in.Texts[1:min(len(in.Texts), firstFew)] {
		found := search(in.Scope, label{text: read.Fold(text)})
		if i := slices.IndexFunc(found, standsAlike); i >= 0 {
			parts = append(parts, found[i].part)
		}
	}
	return read.LearnCut(parts)
}

// Blanks returns the nodes of a tag in which r finds no value, and which a wrapper may therefore select.
// Where the field is absent, a sign such as "?" or "–" is no value either.
func (p *Page) Blanks(scope expr.Scope, r read.Reader, tag string, absent bool) (blanks []dom.Node) {
	if r.JSON != (read.Route{}) {
		return nil
	}
	cuts := r.Cut != read.Cut{}
	for n := scope.Node; n < scope.End; n++ {
		_, hasAttr := p.Attr(n, r.Attr)
		isReadable := p.Tag(n) == tag && (hasAttr || r.Attr == "")
		if !isReadable || cuts && len(p.text(n)) > maxRemainder {
			continue
		}
		value := p.value(r, n)
		if value == "" && !cuts || absent && read.IsSymbol(value) {
			blanks = append(blanks, n)
		}
	}
	return blanks
}

// align picks, among the nested elements that have an item's text, the one that stands as most other items do.
func (p *Page) align(items []dom.Node) {
	nested := func(n dom.Node) (chain []dom.Node) {
		top := p.outermost(n)
		for d := top; d < p.End(top); d++ {
			if p.spans[d] == p.spans[n] && p.Kind(d) == p.Kind(n) {
				chain = append(chain, d)
			}
		}
		return chain
	}
	counts := map[int32]int{}
	for _, n := range items {
		for _, d := range nested(n) {
			counts[p.paths[d]]++
		}
	}
	for i, n := range items {
		items[i] = slices.MaxFunc(nested(n), func(a, b dom.Node) int { return counts[p.paths[a]] - counts[p.paths[b]] })
	}
}
