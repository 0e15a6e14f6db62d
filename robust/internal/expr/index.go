package expr

import (
	"cmp"
	"slices"
	"sync"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/dom"
)

// An Index is a tree made ready for evaluation. Goroutines may share it.
//
// Each node has a 64-bit Bloom filter of its tag, attribute names and class tokens.
// A step scans these words and looks only at the few nodes that pass, which costs
// about a nanosecond a node and needs no map to be built for each future of a page.
type Index struct {
	*dom.Tree
	filters  []uint64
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
	x := &Index{Tree: t, filters: make([]uint64, t.Len())}
	x.ranks, x.bySource = sync.OnceValue(x.rankAll), sync.OnceValue(x.mapSources)
	for n := range dom.Node(t.Len()) {
		if t.Kind(n) != dom.Element {
			continue
		}
		filter := elementBit | bits(t.Tag(n))
		attrs := t.Attrs(n)
		for i := range attrs {
			if filter |= bits(attrs[i].Key); attrs[i].Key == "class" {
				filter |= tokenBits(attrs[i].Val)
			}
		}
		x.filters[n] = filter
	}
	return x
}

const elementBit = uint64(1)

// bits samples s rather than hashing it whole: a collision costs only a closer look.
func bits(s string) uint64 {
	if s == "" {
		return 0
	}
	h := (uint64(len(s)) | uint64(s[0])<<8 | uint64(s[len(s)/2])<<16 | uint64(s[len(s)-1])<<24) * 0x9e3779b97f4a7c15
	return 1<<(h>>58) | 1<<(h>>52&63)
}

func tokenBits(list string) (filter uint64) {
	start := 0
	for i := range len(list) {
		if isSpace(list[i]) {
			filter, start = filter|bits(list[start:i]), i+1
		}
	}
	return filter | bits(list[start:])
}

// filter returns the bits that every node selected by s has.
func (s *Step) filter() uint64 {
	if s.Name == TextNode {
		return 0
	}
	filter := elementBit | bits(s.Name)
	for _, t := range s.Tests {
		if t.Op == Token && t.Name == "class" {
			filter |= bits(t.Value)
		} else if t.Op <= Has && t.Op != NoToken {
			filter |= bits(t.Name)
		}
	}
	return filter
}

// isSpace is white space as XPath has it, which leaves out the no-break space.
func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r') }

func nextToken(s string) (token, rest string) {
	from := 0
	for from < len(s) && isSpace(s[from]) {
		from++
	}
	to := from
	for to < len(s) && !isSpace(s[to]) {
		to++
	}
	return s[from:to], s[to:]
}

// Tokens splits an attribute as a [Token] test does.
func Tokens(s string) []string {
	var tokens []string
	for token, rest := nextToken(s); token != ""; token, rest = nextToken(rest) {
		tokens = append(tokens, token)
	}
	return tokens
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
		elements, text := int32(0), dom.None
		for n := range x.Children(parent) {
			r, before := &ranks[n], text
			if tag := x.Tag(n); tag == "" {
				text = n
			} else {
				elements++
				r.element, before, latest[tag] = elements, latest[tag], n
			}
			if r.named = 1; before > parent && x.Parent(before) == parent {
				r.named, ranks[before].followed = ranks[before].named+1, true
			}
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

// PathTo returns the child steps from a scope to the first of the nodes. A step has
// a position only where the last of the nodes has the same, so that a list's path selects it all.
func (x *Index) PathTo(scope dom.Node, nodes []dom.Node) Path {
	if !x.Contains(scope, nodes[0]) {
		scope = dom.Root
	}
	p := Path{Relative: scope != dom.Root}
	for n, other := nodes[0], nodes[len(nodes)-1]; n != scope; n, other = x.Parent(n), max(dom.Root, x.Parent(other)) {
		step := Step{Axis: Child, Name: cmp.Or(x.Tag(n), TextNode)}
		position, last := x.Position(n)
		if same, _ := x.Position(other); position == same && (position > 1 || !last) {
			step.Position = position
		}
		p.Steps = append(p.Steps, step)
	}
	slices.Reverse(p.Steps)
	return p
}
