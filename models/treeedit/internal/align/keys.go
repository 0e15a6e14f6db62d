package align

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// A pin joins an old node and a new one.
type pin struct{ u, v dom.Node }

// A keyer yields the strings by which a node may be known again.
type keyer func(s *Side, n dom.Node, yield func(key string))

// unique returns, in the old page's order, the free nodes that share a key which no other free
// node has: in their matched scope, or failing that in the whole page.
func (m matcher) unique(keys keyer) (pins []pin) {
	type scoped struct {
		scope dom.Node // in the old page; None for the whole
		key   string
	}
	type tally struct {
		pin
		old, new int
	}
	tallies := map[scoped]*tally{}
	order := []*tally{}
	for u := range dom.Node(m.old.Len()) {
		if !m.old.free(u) {
			continue
		}
		keys(m.old, u, func(key string) {
			for _, at := range []scoped{{m.old.scope[u], key}, {dom.None, key}} {
				if tallies[at] == nil {
					tallies[at] = &tally{pin: pin{u: u}}
					order = append(order, tallies[at])
				}
				tallies[at].old++
			}
		})
	}
	for v := range dom.Node(m.new.Len()) {
		if !m.new.free(v) {
			continue
		}
		keys(m.new, v, func(key string) {
			for _, at := range []scoped{{m.new.Match[m.new.scope[v]], key}, {dom.None, key}} {
				if t := tallies[at]; t != nil {
					t.v = v
					t.new++
				}
			}
		})
	}
	for _, t := range order {
		if t.old == 1 && t.new == 1 {
			pins = append(pins, t.pin)
		}
	}
	return pins
}

// digests returns a hash of each subtree, in which the order of attributes does not count.
func digests(page *dom.Tree) []uint64 {
	hash := func(s string) uint64 {
		h := fnv.New64a()
		_, _ = h.Write([]byte(s)) // a hash never fails
		return h.Sum64()
	}
	const odd = 0x9e3779b97f4a7c15
	sums := make([]uint64, page.Len())
	for n := dom.Node(page.Len() - 1); n >= dom.Root; n-- {
		sum := hash(page.Tag(n) + "<" + page.Data(n))
		for _, a := range page.Attrs(n) {
			sum += hash(a.Key + "=" + a.Val)
		}
		for c := range page.Children(n) {
			sum = (sum^sum>>32)*odd + sums[c]
		}
		sums[n] = sum
	}
	return sums
}

func digestKey(s *Side, n dom.Node) string {
	return strconv.FormatUint(s.digests[n], 36) + " " + strconv.Itoa(int(s.End(n)-n))
}

// matchSubtrees matches identical subtrees that say something: a bare <br> is nobody's landmark.
func (m matcher) matchSubtrees() {
	keys := func(s *Side, n dom.Node, yield func(string)) {
		if s.texts.Of(n) != "" && s.Kind(n) == dom.Element || len(s.Attrs(n)) > 1 {
			yield(digestKey(s, n))
		}
	}
	for _, p := range m.unique(keys) {
		if m.try(p.u, p.v) {
			for i := range m.old.End(p.u) - p.u {
				m.try(p.u+i, p.v+i)
			}
		}
	}
}

// matchNames matches elements by what names them, and texts by what they say.
func (m matcher) matchNames() {
	keys := func(s *Side, n dom.Node, yield func(string)) {
		tag := s.Tag(n)
		switch tag {
		case "":
			yield("text " + strings.TrimSpace(s.Data(n)))
			return
		case "html", "head", "body", "title", "main":
			yield(tag)
		case "h1", "h2", "h3": // a headline's words also stand in breadcrumbs and buttons
			yield(tag + " " + s.texts.Of(n))
		}
		if s.names[n] != "" {
			yield(tag + " " + s.names[n])
		}
		if id, _ := s.Attr(n, "id"); id != "" {
			yield("id " + id)
		}
		if src, _ := s.Attr(n, "src"); src != "" {
			yield(tag + " src " + fileName(src))
		}
	}
	for _, p := range m.unique(keys) {
		m.try(p.u, p.v)
	}
}

// fileName is the part of an address that outlasts a move to another host or size.
func fileName(address string) string {
	path, _, _ := strings.Cut(address, "?")
	return path[strings.LastIndexByte(path, '/')+1:]
}

// maxPinText bounds the texts that are compared whole, which keeps the work linear.
const maxPinText = 1000

// pins returns, for each old node, a new one that stands in the same place, or None. Beside the
// matches, those are nodes that read the same or have a class of their own in common.
func (m matcher) pins() []dom.Node {
	pins := slices.Clone(m.old.Match)
	keys := func(s *Side, n dom.Node, yield func(string)) {
		if text := s.texts.Of(n); text != "" && len(text) <= maxPinText && s.innermost(n) {
			yield("text " + strings.ReplaceAll(text, " ", ""))
		}
		if s.Tag(n) == "h1" {
			yield("h1")
		}
		class, _ := s.Attr(n, "class")
		for token := range strings.FieldsSeq(class) {
			yield(s.Tag(n) + "." + token)
		}
	}
	for _, p := range m.unique(keys) {
		if pins[p.u] == dom.None {
			pins[p.u] = p.v
		}
	}
	return pins
}

// innermost reports whether no child has all of n's text.
func (s *Side) innermost(n dom.Node) bool {
	for c := range s.Children(n) {
		if len(s.texts.Of(c)) == len(s.texts.Of(n)) {
			return false
		}
	}
	return true
}

// matchChildren matches what is left in matched parents, in order and from the strictest key
// to the loosest. It works downwards, so a matched child has its own children matched in turn.
func (m matcher) matchChildren() {
	for u := range dom.Node(m.old.Len()) {
		if v := m.old.Match[u]; v != dom.None {
			m.matchInOrder(u, v, digestKey, nil)
			m.matchInOrder(u, v, classKey, nil)
			m.matchInOrder(u, v, tagKey, m.akin)
		}
	}
}

func tagKey(s *Side, n dom.Node) string { return s.Tag(n) + " " + s.names[n] }

func classKey(s *Side, n dom.Node) string {
	class, _ := s.Attr(n, "class")
	return tagKey(s, n) + " " + class
}

// akin reports whether two elements of one tag and place are one that changed, not two.
// For any tag but the two that mean nothing, the place is enough.
func (m matcher) akin(u, v dom.Node) bool {
	meaningless := m.old.Tag(u) == "div" || m.old.Tag(u) == "span"
	sameContent := m.old.texts.Of(u) == m.new.texts.Of(v) && m.old.End(u)-u == m.new.End(v)-v
	return !meaningless || sameContent || m.likeness(u, v) > sameTag
}

func (m matcher) matchInOrder(u, v dom.Node, key func(*Side, dom.Node) string, accept func(u, v dom.Node) bool) {
	waiting := map[string][]dom.Node{}
	for c := range m.new.Children(v) {
		if m.new.free(c) {
			k := key(m.new, c)
			waiting[k] = append(waiting[k], c)
		}
	}
	for c := range m.old.Children(u) {
		if len(waiting) == 0 || !m.old.free(c) {
			continue
		}
		k := key(m.old, c)
		queue := waiting[k]
		acceptable := len(queue) > 0 && (accept == nil || accept(c, queue[0]))
		if acceptable && m.try(c, queue[0]) {
			waiting[k] = queue[1:]
		}
	}
}
