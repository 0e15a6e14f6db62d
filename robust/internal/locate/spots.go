package locate

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A spot is a node in which a reader finds a label, whole or as a part of the text.
type spot struct {
	node   dom.Node
	reader read.Reader
	part   read.Part // zero where the label is the whole
}

func (s spot) whole() bool { return s.part == read.Part{} }

// spots returns the label's spots in a scope, the whole ones first. Letter case is
// ignored, and long texts and attributes are searched within, only if nothing else finds it.
// The label says how it was found. Callers must not change the spots.
func (p *Page) spots(scope expr.Scope, text string) ([]spot, label) {
	found := p.found.Get(search{scope, text}, func() (f finding) {
		f.spots, f.label = p.findSpots(scope, text)
		return f
	})
	return found.spots, found.label
}

// Each label is searched for several times.
type (
	search struct {
		scope expr.Scope
		text  string
	}
	finding struct {
		spots []spot
		label label
	}
)

func (p *Page) findSpots(scope expr.Scope, text string) ([]spot, label) {
	exact, loose := label{text: read.Fold(text)}, label{text: read.Fold(text), anyCase: true}
	if exact.text == "" {
		return nil, exact
	}
	for _, l := range []label{exact, loose} {
		found := append(p.wholes(scope, l, read.IsURL(strings.TrimSpace(text))), p.seen(scope, l)...)
		for _, s := range p.parts(scope, l) {
			if isAffixed(s.part) {
				found = append(found, s)
			}
		}
		if len(found) < 2 {
			found = append(found, p.inData(scope, l, text)...)
		}
		if len(found) > 0 {
			return found, l
		}
	}
	for _, l := range []label{exact, loose} {
		if found := append(p.parts(scope, l), p.attributeParts(scope, l)...); len(found) > 0 {
			return found, l
		}
	}
	// An address may be typed with the spaces and accents that the page's own has, but is read with them encoded.
	if encoded := read.Encoded(text); encoded != text {
		return p.findSpots(scope, encoded)
	}
	return nil, exact
}

// Shows reports whether the text can be found in the scope.
func (p *Page) Shows(scope expr.Scope, text string) bool { return p.First(scope, text) != dom.None }

// First returns the first node in the scope that shows the text, or [dom.None].
func (p *Page) First(scope expr.Scope, text string) dom.Node {
	if found, _ := p.spots(scope, text); len(found) > 0 {
		return found[0].node
	}
	return dom.None
}

// wholes returns the spots in which the label is a whole text, attribute or value of JSON-LD.
func (p *Page) wholes(scope expr.Scope, l label, isURL bool) (found []spot) {
	for n := scope.Node; n < scope.End; n++ {
		if p.says(n, l) {
			found = append(found, spot{node: n})
		} else if p.ownTextIs(n, l) {
			found = append(found, spot{node: n, reader: read.Reader{Own: true}})
		}
		for _, a := range p.Attrs(n) {
			r := read.Reader{Attr: a.Key, URL: isURL}
			isWorthReading := holdsValue(a.Key) && (r.IsSourceSet() || mayBe(a.Val, l, isURL))
			if isWorthReading && l.is(p.value(r, n)) {
				found = append(found, spot{node: n, reader: r})
			}
		}
		if style, _ := p.Attr(n, "style"); isURL && style != "" && l.is(p.value(read.Background, n)) {
			found = append(found, spot{node: n, reader: read.Background})
		}
		if p.Tag(n) == "script" {
			found = append(found, routes(n, "", p.leaves()[n], l, isURL)...)
		}
	}
	return found
}

// says reports whether the label is the whole text of n. A text node gives way to an element with no other text.
func (p *Page) says(n dom.Node, l label) bool {
	if n == dom.Root || !l.is(p.text(n)) {
		return false
	}
	if p.Kind(n) == dom.Text {
		return p.spans[p.Parent(n)] != p.spans[n]
	}
	return p.Tag(n) != "head" && p.Tag(n) != "html"
}

// seen returns the elements whose text is the label without their hidden parts, readings and icons.
func (p *Page) seen(scope expr.Scope, l label) (found []spot) {
	r := read.Reader{Seen: true}
	from, _ := slices.BinarySearch(p.veiled, scope.Node)
	for _, n := range p.veiled[from:] {
		if n >= scope.End {
			break
		}
		if size := len(p.text(n)); len(l.text) < size && size < 4*len(l.text)+maxUnread && l.is(p.value(r, n)) {
			found = append(found, spot{node: n, reader: r})
		}
	}
	return found
}

// maxUnread is the most text that is looked past in a short value, in bytes.
const maxUnread = 200

func routes(holder dom.Node, attr string, leaves []read.Leaf, l label, isURL bool) (found []spot) {
	for _, leaf := range leaves {
		if slices.ContainsFunc(leaf.Texts, func(text string) bool { return l.is(read.Fold(text)) }) {
			found = append(found, spot{node: holder, reader: read.Reader{Attr: attr, JSON: leaf.Route, URL: isURL}})
		}
	}
	return found
}

// inData searches attributes with JSON, and the scripts other than JSON-LD, which are large and slow to read.
func (p *Page) inData(scope expr.Scope, l label, text string) (found []spot) {
	// JSON may escape anything but ASCII letters and digits, so the longest run of those is sought.
	words := strings.FieldsFunc(text, func(r rune) bool { return !isAlphanumeric(r) })
	longest := slices.MaxFunc(append(words, ""), func(a, b string) int { return len(a) - len(b) })
	for n, attr := range p.Holders(scope.Node, scope.End, longest) {
		if attr != "" || p.leaves()[n] == nil {
			found = append(found, routes(n, attr, p.Leaves(n, attr), l, read.IsURL(text))...)
		}
	}
	return found
}

// isAlphanumeric tells the letters and digits of ASCII.
func isAlphanumeric(r rune) bool {
	return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

func holdsValue(attr string) bool {
	return attr != "class" && attr != "id" && attr != "style" && attr != "itemprop"
}

// mayBe rules out most attribute values without folding or resolving them.
func mayBe(value string, l label, isURL bool) bool {
	value = strings.TrimSpace(value)
	if value == "" {
		return false
	}
	last := value[len(value)-1]
	if last >= utf8.RuneSelf || l.anyCase || isURL && last == '.' {
		return true
	}
	endsAlike := last == l.text[len(l.text)-1]
	if !isURL || read.IsURL(value) {
		return endsAlike
	}
	// An address is slow to resolve, and that leaves the letters and digits at its end as they are.
	tail := value[len(strings.TrimRightFunc(value, isAlphanumeric)):]
	return strings.HasSuffix(l.text, tail) && (endsAlike || strings.ContainsAny(value, ` |[]"'<>`))
}

func (p *Page) ownTextIs(n dom.Node, l label) bool {
	if p.Kind(n) != dom.Element || len(p.text(n)) <= len(l.text) {
		return false
	}
	size := 0
	for c := range p.Children(n) {
		if p.Kind(c) == dom.Text {
			size += len(p.text(c))
		}
	}
	return size == len(l.text) && l.is(read.Fold(p.OwnText(n)))
}

// maxParts bounds the search for a short label, which any long page has many times.
const maxParts = 200

// parts returns the smallest elements whose text has the label as a part, between word boundaries.
func (p *Page) parts(scope expr.Scope, l label) (found []spot) {
	from, to := int(p.spans[scope.Node][0]), int(p.spans[scope.Node][1])
	for n := p.NextSibling(scope.Node); scope.Holds(n); n = p.NextSibling(n) {
		to = max(to, int(p.spans[n][1]))
	}
	seen := map[dom.Node]bool{}
	for len(seen) < maxParts {
		i := l.index(p.folded[from:to])
		if i < 0 {
			break
		}
		start := from + i
		from = start + len(l.text)
		lowest := p.covering(scope, start, from)
		if lowest == dom.None {
			continue
		}
		// A text node gives way to its element, and counts beside it only if that has more text.
		nodes := []dom.Node{lowest}
		if up := p.Parent(lowest); p.Kind(lowest) == dom.Text && scope.Holds(up) {
			nodes = []dom.Node{up}
			if p.spans[up] != p.spans[lowest] {
				nodes = append(nodes, lowest)
			}
		}
		for _, n := range nodes {
			if !seen[n] && len(p.text(n)) < len(l.text)+maxRemainder && !l.is(p.text(lowest)) {
				if part, ok := l.split(p.Text(n)); ok {
					found = append(found, spot{node: n, part: part})
				}
			}
			seen[n] = true
		}
	}
	return found
}

// maxRemainder is the most text that may stand around a value in its node.
const maxRemainder = 2000

// covering returns the lowest node in the scope whose folded text covers the range.
func (p *Page) covering(scope expr.Scope, from, to int) dom.Node {
	best := dom.None
	for n := scope.Node; n < scope.End; {
		if span := p.spans[n]; int(span[0]) <= from && to <= int(span[1]) {
			best, scope.End = n, p.End(n)
			n++
		} else {
			n = p.End(n)
		}
	}
	return best
}

func (p *Page) attributeParts(scope expr.Scope, l label) (found []spot) {
	for n := scope.Node; n < scope.End; n++ {
		for _, a := range p.Attrs(n) {
			if len(a.Val) > len(l.text)+maxRemainder || l.index(read.Fold(a.Val)) < 0 {
				continue
			}
			if part, ok := l.split(read.Collapse(a.Val)); ok {
				found = append(found, spot{n, read.Reader{Attr: a.Key}, part})
			}
		}
	}
	return found
}

// index returns where the label first stands in a folded text, or -1.
func (l label) index(folded string) int {
	if !l.anyCase {
		return strings.Index(folded, l.text)
	}
	for i := range folded {
		if end := i + len(l.text); end <= len(folded) && strings.EqualFold(folded[i:end], l.text) {
			return i
		}
	}
	return -1
}

// split finds the label in an unfolded text.
func (l label) split(text string) (read.Part, bool) {
	var folded []byte
	var starts, ends []int // in text, of the character behind each folded byte
	for i, r := range text {
		folded = read.AppendFold(folded, string(r))
		for len(starts) < len(folded) {
			starts = append(starts, i)
			ends = append(ends, min(i+utf8.RuneLen(r), len(text)))
		}
	}
	for at, all := 0, string(folded); ; at++ {
		i := l.index(all[at:])
		if i < 0 {
			return read.Part{}, false
		}
		at += i
		from, to := starts[at], ends[at+len(l.text)-1]
		part := read.Part{Before: text[:from], Value: text[from:to], After: text[to:]}
		if part.Value != text && isBoundary(text, from) && isBoundary(text, to) {
			return part, true
		}
	}
}

// isBoundary reports whether a value may start or end at i: not within a word or a number.
func isBoundary(text string, i int) bool {
	before, size := utf8.DecodeLastRuneInString(text[:i])
	after, next := utf8.DecodeRuneInString(text[i:])
	spaced := func(r rune) bool {
		return unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Arabic, unicode.Hebrew)
	}
	joins := func(r rune) bool { return r == '.' || r == ',' }
	earlier, _ := utf8.DecodeLastRuneInString(text[:i-size])
	later, _ := utf8.DecodeRuneInString(text[i+next:])
	inNumber := unicode.IsDigit(before) && (unicode.IsDigit(after) || joins(after) && unicode.IsDigit(later)) ||
		unicode.IsDigit(after) && joins(before) && unicode.IsDigit(earlier)
	return !inNumber && (!spaced(before) || !spaced(after))
}

// isAffixed reports whether the rest of the text looks like a label or a tag line, and not like prose.
func isAffixed(part read.Part) bool {
	const spacesBefore, bytesBefore, bytesAfter = 3, 30, 50
	after := strings.TrimSpace(part.After)
	first, _ := utf8.DecodeRuneInString(after)
	isShort := strings.Count(part.Before, " ") <= spacesBefore && len(part.Before) <= bytesBefore && len(after) <= bytesAfter
	runsOn := (unicode.IsLetter(first) || unicode.IsDigit(first)) && strings.Contains(after, " ")
	return isShort && !runsOn
}
