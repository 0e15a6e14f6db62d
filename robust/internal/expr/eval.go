package expr

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// Select returns the nodes that p selects, in document order. Each step costs
// at most one scan of the scope.
func (x *Index) Select(p Path, scope Scope) []dom.Node {
	nodes := []dom.Node{scope.Node}
	for i := range p.Steps {
		switch s := &p.Steps[i]; s.Axis {
		case Descendant:
			nodes = x.descendants(s, nodes, scope.End)
		case Child:
			nodes = x.children(s, nodes, scope.End)
		case Sibling:
			nodes = x.siblings(s, scope)
		}
	}
	if p.First && len(nodes) > 1 {
		return nodes[:1]
	}
	for _, other := range p.Or {
		nodes = append(nodes, x.Select(other, scope)...)
		slices.Sort(nodes)
		nodes = slices.Compact(nodes)
	}
	return nodes
}

func (x *Index) descendants(s *Step, from []dom.Node, end dom.Node) (nodes []dom.Node) {
	filter := s.filter()
	done := dom.Root // the end of the last subtree that was searched
	for _, top := range from {
		if top < done {
			continue
		}
		done = min(x.End(top), end)
		if s.After.Value != "" && s.After.Name != "" {
			nodes = x.appendFollowers(nodes, s, top, done)
			continue
		}
		for n := range x.passing(filter, top+1, done) {
			if x.matches(s, n) {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}

// appendFollowers is for a step that follows a label. It starts from the labels, which are few.
func (x *Index) appendFollowers(nodes []dom.Node, s *Step, top, end dom.Node) []dom.Node {
	before := len(nodes)
	for label := range x.passing(filterOf(s.After.Name), top+1, end) {
		if !x.is(label, s.After) {
			continue
		}
		n := x.NextSibling(label)
		for n != dom.None && !x.named(n, s.Name) && !x.is(n, s.After) {
			n = x.NextSibling(n)
		}
		if n != dom.None && n < end && x.matches(s, n) {
			nodes = append(nodes, n)
		}
	}
	slices.Sort(nodes[before:])
	return slices.Compact(nodes)
}

func (x *Index) children(s *Step, from []dom.Node, end dom.Node) (nodes []dom.Node) {
	for _, parent := range from {
		for n := range x.Children(parent) {
			if n < end && x.matches(s, n) {
				nodes = append(nodes, n)
			}
		}
	}
	if !slices.IsSorted(nodes) { // the parents nest
		slices.Sort(nodes)
	}
	return nodes
}

func (x *Index) siblings(s *Step, scope Scope) (nodes []dom.Node) {
	position := 0
	for n := x.NextSibling(scope.Node); scope.Holds(n); n = x.NextSibling(n) {
		if !x.named(n, s.Name) {
			continue
		}
		position++
		if (s.Position == 0 || s.Position == position) && x.passes(s.Tests, n) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func (x *Index) matches(s *Step, n dom.Node) bool {
	if !x.named(n, s.Name) || s.Position != 0 && !x.placed(s, n) {
		return false
	}
	return (s.After.Value == "" || x.follows(s, n)) && x.passes(s.Tests, n)
}

func (x *Index) named(n dom.Node, name string) bool {
	switch name {
	case "":
		return x.Kind(n) == dom.Element
	case TextNode:
		return x.Kind(n) == dom.Text
	}
	return x.Tag(n) == name
}

// placed reports whether n has the step's position.
func (x *Index) placed(s *Step, n dom.Node) bool {
	// count returns how many siblings on one side have the step's name, up to a limit.
	count := func(next func(dom.Node) dom.Node, limit int) (found int) {
		for m := next(n); m != dom.None && found < limit; m = next(m) {
			if x.named(m, s.Name) {
				found++
			}
		}
		return found
	}
	switch {
	case s.Position == Last, s.Position == NotLast:
		return (count(x.NextSibling, 1) == 0) == (s.Position == Last)
	case s.Position == NextToLast:
		return count(x.NextSibling, 2) == 1
	case s.Position == NotFirst:
		return count(x.PrevSibling, 1) > 0
	case s.Position <= countedPositions:
		return count(x.PrevSibling, s.Position) == s.Position-1
	case s.Name == "":
		return int(x.ranks()[n].element) == s.Position
	}
	return int(x.ranks()[n].named) == s.Position
}

// countedPositions are found by looking at siblings; later ones are worth ranking the whole page for.
const countedPositions = 32

// follows reports whether n is the first sibling of the step's name after the step's label.
func (x *Index) follows(s *Step, n dom.Node) bool {
	for n = x.PrevSibling(n); n != dom.None; n = x.PrevSibling(n) {
		if x.is(n, s.After) {
			return true
		}
		if x.named(n, s.Name) {
			break
		}
	}
	return false
}

func (x *Index) passes(tests []Test, n dom.Node) bool {
	for i := range tests {
		if !x.pass(&tests[i], n) {
			return false
		}
	}
	return true
}

func (x *Index) pass(t *Test, n dom.Node) bool {
	switch t.Op {
	case Holds, NoChild, Labeled:
		for c := range x.Children(n) {
			if x.Tag(c) == t.Name && (t.Op != Labeled || x.is(c, Anchor{t.Name, t.Value})) {
				return t.Op != NoChild
			}
		}
		return t.Op == NoChild
	case Inner, NoInner:
		for d := n + 1; d < x.End(n); d++ {
			if value, _ := x.Attr(d, t.Name); hasToken(value, t.Value) {
				return t.Op == Inner
			}
		}
		return t.Op == NoInner
	case Column:
		return x.inColumn(n, Anchor{t.Name, t.Value})
	case Under:
		heading := x.nearestBefore(t.Name)[n]
		return heading != dom.Root && x.reads(heading, t.Value, true)
	case Begins, NotBegins:
		return x.reads(n, t.Value, false) == (t.Op == Begins)
	case Says:
		var text strings.Builder
		for d := n; d < x.End(n); d++ {
			text.WriteString(x.Data(d))
		}
		return strings.Contains(text.String(), t.Value)
	case OneOf:
		return hasToken(t.Value, x.Tag(n))
	}
	value, has := x.Attr(n, t.Name)
	switch t.Op {
	case Equals:
		return has && value == t.Value
	case Token, NoToken:
		return hasToken(value, t.Value) == (t.Op == Token)
	case Prefix:
		return strings.HasPrefix(value, t.Value)
	case Infix, NoInfix:
		return strings.Contains(value, t.Value) == (t.Op == Infix)
	}
	return has == (t.Op == Has)
}

func hasToken(list, want string) bool {
	if !strings.Contains(list, want) {
		return false
	}
	for token := range strings.FieldsFuncSeq(list, isSpaceRune) {
		if token == want {
			return true
		}
	}
	return false
}

func (x *Index) is(n dom.Node, a Anchor) bool { return x.Tag(n) == a.Name && x.reads(n, a.Value, true) }

// reads compares normalize-space() of n with want, whole or as a prefix, and stops at the first difference.
func (x *Index) reads(n dom.Node, want string, whole bool) bool {
	at := 0        // in want
	space := false // one is due before the next character
	for end := x.End(n); n < end; n++ {
		for _, c := range []byte(x.Data(n)) {
			if isSpace(c) {
				space = at > 0
				continue
			}
			if space && at < len(want) {
				if want[at] != ' ' {
					return false
				}
				at++
				space = false
			}
			if at == len(want) {
				return !whole
			}
			if want[at] != c {
				return false
			}
			at++
		}
	}
	return at == len(want)
}

// Normalized returns normalize-space() of n, or "" if that is longer than limit bytes.
func (x *Index) Normalized(n dom.Node, limit int) string {
	var text []byte
	space := false
	for end := x.End(n); n < end; n++ {
		for _, c := range []byte(x.Data(n)) {
			if isSpace(c) {
				space = len(text) > 0
				continue
			}
			if space {
				text = append(text, ' ')
				space = false
			}
			text = append(text, c)
			if len(text) > limit {
				return ""
			}
		}
	}
	return string(text)
}

// nearestBefore returns for each node the nearest sibling before it with the tag, or the root.
func (x *Index) nearestBefore(tag string) []dom.Node {
	return x.sections.Get(tag, func() []dom.Node {
		nearest := make([]dom.Node, x.Len())
		for n := range dom.Node(x.Len()) {
			switch before := x.PrevSibling(n); {
			case before == dom.None:
			case x.Tag(before) == tag:
				nearest[n] = before
			default:
				nearest[n] = nearest[before]
			}
		}
		return nearest
	})
}

type columnKey struct {
	table   dom.Node
	heading Anchor
}

// TableAround returns the nearest table that holds n, or [dom.None].
func (x *Index) TableAround(n dom.Node) dom.Node {
	table := x.Parent(n)
	for table != dom.None && x.Tag(table) != "table" {
		table = x.Parent(table)
	}
	return table
}

func (x *Index) inColumn(n dom.Node, heading Anchor) bool {
	key := columnKey{x.TableAround(n), heading}
	if key.table == dom.None {
		return false
	}
	return x.columns.Get(key, func() int32 { return x.column(key) }) == x.ranks()[n].element
}

// column returns the heading's position in its row, or 0 unless the table has exactly one such.
func (x *Index) column(key columnKey) (position int32) {
	for n := key.table + 1; n < x.End(key.table); n++ {
		if x.is(n, key.heading) {
			if position != 0 {
				return 0
			}
			position = x.ranks()[n].element
		}
	}
	return position
}
