package expr

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/dom"
)

// An Index is a tree made ready for evaluation. Goroutines may share it.
//
// Each node has a 64-bit Bloom filter of its tag, attribute names and class tokens.
// A step looks only at the few nodes that pass. The filters are stored bit by bit, so that
// a few words test 64 nodes at once, and no map need be built for each future of a page.
type Index struct {
	*dom.Tree
	blocks   []block
	ranks    func() []rank
	bySource func() map[*html.Node]dom.Node
	columns  Memo[columnKey, int32]
	sections Memo[string, []dom.Node]
}

// A Memo keeps what is worked out about a page. Goroutines may share it.
type Memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]V
}

// Get returns the value for a key, which it computes the first time.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, ok := m.values[key]
	if !ok {
		if m.values == nil {
			m.values = map[K]V{}
		}
		value = compute()
		m.values[key] = value
	}
	return value
}

// A rank is a node's place among its siblings: those of its name, and all elements.
type rank struct {
	named, element int32
	followed       bool // by another of its name
}

// NewIndex indexes t in one pass.
func NewIndex(t *dom.Tree) *Index {
	x := &Index{Tree: t, blocks: make([]block, (t.Len()+63)/64)}
	x.ranks = sync.OnceValue(x.rankAll)
	x.bySource = sync.OnceValue(x.mapSources)
	for n := range dom.Node(t.Len()) {
		if t.Kind(n) != dom.Element {
			continue
		}
		b := &x.blocks[n/64]
		node := uint64(1) << (n % 64)
		b[elementBit] |= node
		b.add(node, t.Tag(n))
		attrs := t.Attrs(n)
		for i := range attrs {
			b.add(node, attrs[i].Key)
			if attrs[i].Key == "class" {
				b.addTokens(node, attrs[i].Val)
			}
		}
	}
	return x
}

// A block holds the filters of 64 nodes in a row. Word i is the set of those that have bit i.
type block [64]uint64

// elementBit is in the filter of every element.
const elementBit = 0

// bitsOf returns the two bits that a name sets in a filter. It hashes only the name's length
// and three of its bytes: a collision costs no more than a closer look.
func bitsOf(name string) (first, second uint64) {
	if name == "" {
		return elementBit, elementBit
	}
	h := (uint64(len(name)) | uint64(name[0])<<8 | uint64(name[len(name)/2])<<16 | uint64(name[len(name)-1])<<24) * 0x9e3779b97f4a7c15
	return h >> 58, h >> 52 & 63
}

func (b *block) add(node uint64, name string) {
	first, second := bitsOf(name)
	b[first] |= node
	b[second] |= node
}

func (b *block) addTokens(node uint64, list string) {
	start := 0
	for i := range len(list) {
		if isSpace(list[i]) {
			b.add(node, list[start:i])
			start = i + 1
		}
	}
	b.add(node, list[start:])
}

// passing yields the nodes in [from, to) whose filters have all the bits of filter.
func (x *Index) passing(filter uint64, from, to dom.Node) iter.Seq[dom.Node] {
	return func(yield func(dom.Node) bool) {
		for base := from &^ 63; base < to; base += 64 {
			b := &x.blocks[base/64]
			nodes := ^uint64(0) << max(0, from-base)
			for rest := filter; rest != 0; rest &= rest - 1 {
				nodes &= b[bits.TrailingZeros64(rest)]
			}
			for ; nodes != 0; nodes &= nodes - 1 {
				n := base + dom.Node(bits.TrailingZeros64(nodes))
				if n >= to || !yield(n) {
					return
				}
			}
		}
	}
}

// filterOf returns the bits of an element that has the name.
func filterOf(name string) uint64 {
	first, second := bitsOf(name)
	return 1<<first | 1<<second
}

// filter returns the bits that every node selected by s has.
func (s *Step) filter() uint64 {
	if s.Name == TextNode {
		return 0
	}
	filter := filterOf(s.Name)
	for _, t := range s.Tests {
		switch t.Op {
		case Equals, Token, Prefix, Infix, Has: // these need the attribute to be there
			name := t.Name
			if t.Op == Token && name == "class" {
				name = t.Value
			}
			filter |= filterOf(name)
		}
	}
	return filter
}

// isSpace is white space as XPath has it, which leaves out the no-break space.
func isSpace(c byte) bool {
	const spaces uint64 = 1<<' ' | 1<<'\n' | 1<<'\t' | 1<<'\r'
	return spaces>>c&1 != 0
}

func isSpaceRune(r rune) bool { return r <= ' ' && isSpace(byte(r)) }

// Tokens splits an attribute as a [Token] test does.
func Tokens(s string) []string { return strings.FieldsFunc(s, isSpaceRune) }

// Classes returns the tokens of n's class.
func Classes(t *dom.Tree, n dom.Node) []string {
	class, _ := t.Attr(n, "class")
	return Tokens(class)
}

// ElementBefore returns the nearest element among the siblings before n, or [dom.None].
func ElementBefore(t *dom.Tree, n dom.Node) dom.Node {
	n = t.PrevSibling(n)
	for n != dom.None && t.Kind(n) != dom.Element {
		n = t.PrevSibling(n)
	}
	return n
}

// Position returns the place of n among the siblings of its name, from 1, and whether it is the last.
func (x *Index) Position(n dom.Node) (position int, last bool) {
	r := x.ranks()[n]
	return int(r.named), !r.followed
}

func (x *Index) rankAll() []rank {
	ranks := make([]rank, x.Len())
	latest := map[string]dom.Node{} // of each name; its parent tells whether it is a sibling
	for parent := range dom.Node(x.Len()) {
		elements := int32(0)
		for n := range x.Children(parent) {
			tag := x.Tag(n)
			if tag != "" {
				elements++
				ranks[n].element = elements
			}
			ranks[n].named = 1
			if before := latest[tag]; x.Parent(before) == parent {
				ranks[n].named += ranks[before].named
				ranks[before].followed = true
			}
			latest[tag] = n
		}
	}
	return ranks
}

func (x *Index) mapSources() map[*html.Node]dom.Node {
	nodes := make(map[*html.Node]dom.Node, x.Len())
	for n := range dom.Node(x.Len()) {
		nodes[x.Source(n)] = n
	}
	return nodes
}

// NodeOf returns the node that stands for one of the parser's, or [dom.Root] if none does.
func (x *Index) NodeOf(source *html.Node) dom.Node { return x.bySource()[source] }

// PathTo returns the child steps from a scope to the first of the nodes. A step has
// a position only where the last of the nodes has the same, so that a list's path selects it all.
func (x *Index) PathTo(scope dom.Node, nodes []dom.Node) Path {
	if !x.Contains(scope, nodes[0]) {
		scope = dom.Root
	}
	p := Path{Relative: scope != dom.Root}
	other := nodes[len(nodes)-1]
	for n := nodes[0]; n != scope; n = x.Parent(n) {
		step := Step{Axis: Child, Name: cmp.Or(x.Tag(n), TextNode)}
		position, last := x.Position(n)
		if same, _ := x.Position(other); position == same && (position > 1 || !last) {
			step.Position = position
		}
		p.Steps = append(p.Steps, step)
		other = max(dom.Root, x.Parent(other))
	}
	slices.Reverse(p.Steps)
	return p
}
