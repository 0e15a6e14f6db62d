package outline

import (
	"math"
	"math/bits"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Page is a tree with the sums from which the shape of any element follows. It is for one goroutine.
type Page struct {
	*dom.Tree
	facts *page.Page
	body  dom.Node
	// before has, for each node, the sums over all nodes before it.
	before []sums
	keys   []Key
	// contents has a bit for each telling tag, such as "time", and each attribute, in an element or below it.
	contents []uint32
}

// sums count what some nodes hold. A leaf is a text that is not blank, a picture or a control.
type sums struct{ leaves, bytes, digits, links, pictures int32 }

// MaxNodes is the size of the largest page that is worth outlining or matching.
const MaxNodes = 400_000

// NewPage takes one pass over the tree.
func NewPage(facts *page.Page) *Page {
	t := facts.Tree
	p := &Page{Tree: t, facts: facts, body: dom.None,
		before: make([]sums, t.Len()+1), keys: make([]Key, t.Len()), contents: make([]uint32, t.Len())}
	var s sums
	opaqueTo := dom.Root
	for n := range dom.Node(t.Len()) {
		p.before[n] = s
		if n < opaqueTo {
			continue
		}
		tag := t.Tag(n)
		if tag == "" {
			s.addText(t.Data(n))
			continue
		}
		if tag == "body" && p.body == dom.None {
			p.body = n
		}
		if isOpaque(tag) {
			opaqueTo = t.End(n)
		}
		p.contents[n] = s.addElement(t, n)
	}
	p.before[t.Len()] = s
	for n := dom.Node(t.Len() - 1); n > dom.Root; n-- {
		p.contents[t.Parent(n)] |= p.contents[n]
	}
	return p
}

func (s *sums) addText(text string) {
	before := s.bytes
	for _, c := range []byte(text) {
		if c > ' ' {
			s.bytes++
		}
		if '0' <= c && c <= '9' {
			s.digits++
		}
	}
	if s.bytes > before {
		s.leaves++
	}
}

// addElement counts an element, and returns the bits of its own tag and attributes.
func (s *sums) addElement(t *dom.Tree, n dom.Node) (contents uint32) {
	tag := t.Tag(n)
	if isIgnored(tag) {
		return 0
	}
	switch tag {
	case "a":
		s.links++
	case "img":
		s.leaves++
		s.pictures++
	case "input", "select":
		s.leaves++
		contents = bitFor(tag)
	case "h1", "button", "time", "svg":
		contents = bitFor(tag)
	case "h2", "h3", "h4", "h5", "h6":
		contents = bitFor("h2")
	}
	for _, a := range t.Attrs(n) {
		if a.Key != "class" && a.Key != "id" {
			contents |= bitFor(a.Key)
		}
	}
	return contents
}

// isIgnored reports whether elements with a tag are no part of an outline.
func isIgnored(tag string) bool {
	switch tag {
	case "", "script", "style", "noscript", "template", "br", "wbr", "link", "head":
		return true
	}
	return false
}

// isOpaque reports whether what lies within elements with a tag is no part of an outline.
func isOpaque(tag string) bool { return tag == "svg" || tag == "select" || isIgnored(tag) }

func (p *Page) markup(n dom.Node) Markup { return MarkupOf(p.Tag(n), p.Attrs(n)) }

func (p *Page) key(n dom.Node) Key {
	if p.keys[n] == 0 {
		p.keys[n] = keyOf(p.Tag(n), p.Attrs(n))
	}
	return p.keys[n]
}

// Place returns the mark that a [Census] has for an element's key within its parent's.
func (p *Page) Place(n dom.Node) schema.Mark { return p.key(n).Within(p.key(p.Parent(n))) }

// HasLabel reports whether a label stands right before an element, or before what it fills.
func (p *Page) HasLabel(n dom.Node) bool {
	for p.labelOf(n) == "" && p.Parent(n) > p.body && p.fillsParent(n) {
		n = p.Parent(n)
	}
	return p.labelOf(n) != ""
}

// within returns the sums over n and all that lies in it.
func (p *Page) within(n dom.Node) sums {
	a, b := &p.before[n], &p.before[p.End(n)]
	return sums{b.leaves - a.leaves, b.bytes - a.bytes, b.digits - a.digits, b.links - a.links, b.pictures - a.pictures}
}

// fillsParent reports whether the parent of n holds nothing else, and so is a mere wrapper.
func (p *Page) fillsParent(n dom.Node) bool { return p.within(n) == p.within(p.Parent(n)) }

// nested reports whether either of two nodes holds the other.
func (p *Page) nested(a, b dom.Node) bool { return p.Contains(a, b) || p.Contains(b, a) }

func (p *Page) ancestor(n dom.Node, levels int) dom.Node {
	for range levels {
		n = p.Parent(n)
	}
	return n
}

func (p *Page) leavesBetween(from, to dom.Node) float32 {
	return float32(p.before[to].leaves - p.before[from].leaves)
}

// margins returns the mean number of leaves before and after some rows, each within its ancestor so many levels up.
func (p *Page) margins(rows [][]dom.Node, levels int) (before, after float32) {
	for _, row := range rows {
		first, last := row[0], row[len(row)-1]
		ancestor := p.ancestor(first, levels)
		before += p.leavesBetween(ancestor, first) / float32(len(rows))
		after += p.leavesBetween(p.End(last), p.End(ancestor)) / float32(len(rows))
	}
	return before, after
}

// childGroups returns the children of some elements by key, in the order in which the keys first occur.
func (p *Page) childGroups(nodes []dom.Node) [][]dom.Node { return groupChildren(p, nodes, p.key) }

func groupChildren[K comparable](p *Page, nodes []dom.Node, keyOf func(dom.Node) K) (groups [][]dom.Node) {
	numbers := map[K]int{}
	for _, n := range nodes {
		for c := range p.Children(n) {
			if isIgnored(p.Tag(c)) || isOpaque(p.Tag(n)) {
				continue
			}
			key := keyOf(c)
			i, known := numbers[key]
			if !known {
				i = len(groups)
				numbers[key] = i
				groups = append(groups, nil)
			}
			groups[i] = append(groups[i], c)
		}
	}
	return groups
}

// bySiblings cuts some nodes into runs that have one parent.
func (p *Page) bySiblings(nodes []dom.Node) [][]dom.Node {
	return runs(nodes, func(first, n dom.Node) bool { return p.Parent(n) == p.Parent(first) })
}

// perParent returns how many of some nodes one parent has, on average.
func (p *Page) perParent(nodes []dom.Node) float32 {
	return float32(len(nodes)) / float32(len(p.bySiblings(nodes)))
}

// runs cuts a list of nodes into runs. A node starts a new run unless it belongs with the first of the current one.
func runs(nodes []dom.Node, belongs func(first, n dom.Node) bool) (rows [][]dom.Node) {
	for len(nodes) > 0 {
		end := 1
		for end < len(nodes) && belongs(nodes[0], nodes[end]) {
			end++
		}
		rows = append(rows, nodes[:end])
		nodes = nodes[end:]
	}
	return rows
}

// maxTokenBytes is the size of the longest text that may belong to the template, and not to an item.
const maxTokenBytes = 120

// tokens returns the marks of what a restyling leaves of some elements: their labels, the values of their attributes and their own short texts.
func (p *Page) tokens(nodes ...dom.Node) (tokens []schema.Mark) {
	for _, n := range nodes {
		if label := p.labelOf(n); label != "" {
			tokens = append(tokens, TokenOf("", label))
		}
		for _, a := range p.Attrs(n) {
			if a.Key != "class" && a.Val != "" && len(a.Val) <= maxTokenBytes {
				tokens = append(tokens, TokenOf(a.Key, a.Val))
			}
		}
		for c := range p.Children(n) {
			if p.isText(c) && p.within(c).bytes <= maxTokenBytes && read.HasLetter(p.Data(c)) {
				tokens = append(tokens, schema.TextMark(p.trimmedText(c)))
			}
		}
	}
	return tokens
}

// isText reports whether n is a text that is not blank.
func (p *Page) isText(n dom.Node) bool { return p.Kind(n) == dom.Text && p.within(n).leaves > 0 }

// trimmedText returns a text node as it is marked: without white space or a label's colon around it.
func (p *Page) trimmedText(n dom.Node) string { return strings.Trim(p.Data(n), " \t\r\n:") }

// labelOf returns the label that stands right before an element, if its markup or a colon makes it one.
func (p *Page) labelOf(n dom.Node) string {
	isFirst := p.before[n].leaves == p.before[max(dom.Root, p.Parent(n))].leaves
	if p.Kind(n) != dom.Element || isFirst {
		return ""
	}
	label := p.facts.Label(n, read.Reader{})
	if label.Bond != page.Marked || p.Parent(label.Node) != p.Parent(n) {
		return ""
	}
	return strings.TrimRight(label.Text, ": ")
}

// TokenOf marks an attribute with its value.
func TokenOf(key, value string) schema.Mark { return schema.Fresh.Add(key).Add(value).Mark() }

// The figures of a shape.
const (
	leafCount  = iota // as a logarithm
	leafLength        // likewise
	digitShare
	linkShare
	pictureShare
	ownText // whether it has a text for a child
	figures
)

// Bounds on the figure leafCount, each a little above that of so many leaves.
const (
	oneLeaf     = 0.8
	twoLeaves   = 1.2
	threeLeaves = 1.5
)

// A Shape says what some elements hold, whatever their names.
type Shape struct {
	Means [figures]float32 `json:"means"`
	// Spread is the mean deviation of their logarithms of leaves and of length.
	Spread [2]float32 `json:"spread,omitzero"`
	// Contents has a bit for each telling tag and each attribute in them.
	Contents uint32 `json:"kinds,omitempty"`
}

// manyDigits is the share of digits above which a text is more a number than words.
const manyDigits = 0.2

// textless reports whether most of the elements have no text for a child.
func (s *Shape) textless() bool { return s.Means[ownText] < 0.5 }

// sampled is how many elements stand for all of their group.
const sampled = 12

// firstFew returns the first elements of a group, as many as stand for all.
func firstFew(nodes []dom.Node) []dom.Node { return nodes[:min(len(nodes), sampled)] }

func (p *Page) shapeOf(nodes []dom.Node) (s Shape) {
	for i, n := range read.Sample(nodes, sampled) {
		sum := p.within(n)
		leaves := float32(max(1, sum.leaves))
		one := Shape{Contents: p.contents[n], Means: [figures]float32{
			leafCount:    log1p(float32(sum.leaves)),
			leafLength:   log1p(float32(sum.bytes) / leaves),
			digitShare:   float32(sum.digits) / float32(max(1, sum.bytes)),
			linkShare:    min(1, float32(sum.links)/leaves),
			pictureShare: float32(sum.pictures) / leaves,
			ownText:      bit(p.hasOwnText(n)),
		}}
		if i == 0 {
			s = one
		}
		s = s.mix(one, 1/float32(i+1))
	}
	return s
}

func (p *Page) hasOwnText(n dom.Node) bool {
	for c := range p.Children(n) {
		if p.isText(c) {
			return true
		}
	}
	return false
}

// mix returns the shape of two sets of elements, of which the other is the given share.
func (s Shape) mix(other Shape, share float32) Shape {
	for i := range s.Spread {
		s.Spread[i] = round(mix(s.Spread[i], other.Spread[i], share) + share*(1-share)*abs(s.Means[i]-other.Means[i]))
	}
	for i := range s.Means {
		s.Means[i] = mix(s.Means[i], other.Means[i], share)
	}
	s.Contents |= other.Contents
	return s
}

// likeness is 1 for shapes that are the same, and near 0 for a number and a name.
func (s *Shape) likeness(other *Shape) float32 {
	gap := func(figure int) float32 { return abs(s.Means[figure] - other.Means[figure]) }
	d := 0.45*gap(leafCount)/(0.6+s.Spread[leafCount]) + 0.3*gap(leafLength)/(0.6+s.Spread[leafLength]) +
		1.6*gap(digitShare) + 0.5*gap(linkShare) + gap(pictureShare) + 0.3*(1-overlap(s.Contents, other.Contents))
	if (s.Means[leafLength] == 0) != (other.Means[leafLength] == 0) { // only one has any text
		d += 0.7
	}
	return float32(math.Exp(float64(-d)))
}

func (s *Shape) bytes() float32 {
	return float32(math.Expm1(float64(s.Means[leafCount])) * math.Expm1(float64(s.Means[leafLength])))
}

// overlap is the share of the bits that both have, and 1 if neither has any.
func overlap(a, b uint32) float32 {
	return float32(1+bits.OnesCount32(a&b)) / float32(1+bits.OnesCount32(a|b))
}

func mix(a, b, share float32) float32 { return round(a + (b-a)*share) }
func round(v float32) float32         { return float32(schema.Round(float64(v))) }
func log1p(v float32) float32         { return float32(math.Log1p(float64(v))) }
func abs(v float32) float32           { return max(v, -v) }
func bit(b bool) float32              { return float32(read.Bit(b)) }
