package enumerate

import (
	"slices"
	"strings"
	"unicode"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// anchorReach is how many siblings back a label may stand.
const anchorReach = 3

// maxLabelNodes keeps a short menu from passing for a label.
const maxLabelNodes = 7

// anchors adds the heads that rely on a label: before the node, at its start or end, or above its column.
func (g *gatherer) anchors(name string, bare *constraint) {
	if isFrame(name) || !expr.PlainName(name) && name != expr.TextNode {
		return
	}
	g.labelBefore(name)
	if bare == nil || name == expr.TextNode {
		return
	}
	named := func(op expr.Op, a expr.Anchor) {
		g.add(expr.Step{Name: name, Tests: []expr.Test{{Op: op, Name: a.Name, Value: a.Value}}}, anchorCost+plainCost/2, bare)
	}
	if heading, ok := g.label(g.heading()); ok {
		named(expr.Column, heading)
	}
	if heading, ok := g.label(g.section()); ok {
		named(expr.Under, heading)
	}
	if unit := g.unit(); unit != "" {
		named(expr.Says, expr.Anchor{Value: unit})
	}
	if label, ok := g.label(g.trail()); ok {
		named(expr.Labeled, label)
	}
	lead := g.lead()
	if label, ok := g.label(lead); ok {
		named(expr.Labeled, label)
	} else if text := g.opening(lead); g.isLabel(text) && (!g.lone() || !read.HasDigit(text)) {
		named(expr.Begins, expr.Anchor{Value: text})
	}
}

// labelBefore adds the head that goes by the nearest label among the node's earlier siblings.
func (g *gatherer) labelBefore(name string) {
	n := g.node
	for back := range anchorReach {
		n = expr.ElementBefore(g.page.Tree, n)
		if n == dom.None {
			return
		}
		// One example cannot show that the link or item before the one that was pointed at is a value too.
		if isPeer := g.page.Tag(n) == name && (name == "a" || name == "li"); isPeer && g.Pointed && g.lone() {
			return
		}
		if label, ok := g.label(n); ok {
			step := expr.Step{Name: name, After: label}
			if back == 0 && name != expr.TextNode {
				step.Name = "" // the very next element, which a later one cannot stand in for
			}
			g.add(step, anchorCost, nil)
			return
		}
	}
}

// unit returns the sign or word that goes with a cell's number, by which it can be told from like cells beside it.
func (g *gatherer) unit() string {
	const fewestRows = 3 // fewer share a word by chance
	isCell := g.node == g.Seed && !g.List && g.relative()
	if !isCell || len(g.Cases) < fewestRows || g.page.Tag(g.node) == "td" {
		return ""
	}
	words := strings.FieldsFunc(g.page.Normalized(g.node, maxLabelBytes), func(r rune) bool { return unicode.IsDigit(r) || unicode.IsSpace(r) })
	words = slices.DeleteFunc(words, func(w string) bool { return w == "." || w == "," })
	if len(words) != 1 || !read.HasDigit(g.page.Text(g.node)) || !printable(words[0]) {
		return ""
	}
	return words[0]
}

// label returns n as an anchor, if it may be a label.
func (g *gatherer) label(n dom.Node) (expr.Anchor, bool) {
	if n == dom.None {
		return expr.Anchor{}, false
	}
	p := g.page
	tag := p.Tag(n)
	isHidden := p.Unseen(n) || read.Hides(p.Tree, n)
	if isHidden || !expr.PlainName(tag) || p.End(n)-n > maxLabelNodes {
		return expr.Anchor{}, false
	}
	text := p.Normalized(n, maxLabelBytes)
	isMarked := tag == "th" || tag == "dt" || tag == "td" || strings.HasSuffix(text, ":")
	mayVary := tag == "h1" || read.HasDigit(text) && !isMarked
	if mayVary && g.lone() {
		return expr.Anchor{}, false
	}
	return expr.Anchor{Name: tag, Value: text}, g.isLabel(text) && !read.HoldsValue(p.Tree, n, text)
}

// maxLabelWords keeps sentences from being labels where one example cannot show that they vary.
const maxLabelWords = 5

func (g *gatherer) isLabel(text string) bool {
	if g.lone() && (strings.Count(text, " ") >= maxLabelWords || !read.Wordy(text)) {
		return false
	}
	return read.HasLetter(text) && printable(text) && !g.Taboo(text)
}

// section returns the heading under which a list's node stands among its siblings.
func (g *gatherer) section() dom.Node {
	for n := g.page.PrevSibling(g.node); n != dom.None && g.List; n = g.page.PrevSibling(n) {
		if tag := g.page.Tag(n); read.IsHeading(tag) && tag != "h1" || tag == "dt" {
			return n
		}
	}
	return dom.None
}

// lead returns the node's first child that has text, if that stands before the seed.
func (g *gatherer) lead() dom.Node {
	for c := range g.page.Children(g.node) {
		if g.page.Contains(c, g.Seed) {
			break
		}
		for d := c; d < g.page.End(c); d++ {
			if strings.TrimSpace(g.page.Data(d)) != "" {
				return c
			}
		}
	}
	return dom.None
}

// trail returns the second of a node's two children, if the first holds the seed: a label may stand below its value.
func (g *gatherer) trail() dom.Node {
	children := g.elementsIn(g.node)
	if g.List || len(children) != 2 || !g.page.Contains(children[0], g.Seed) {
		return dom.None
	}
	if tag := g.page.Tag(children[1]); tag == "a" || tag == "button" {
		return dom.None
	}
	return children[1]
}

func (g *gatherer) elementsIn(parent dom.Node) []dom.Node {
	return g.page.Select(expr.Path{Steps: []expr.Step{{Axis: expr.Child}}}, g.page.Scope(parent))
}

// opening returns the words with which the node starts, before the value.
func (g *gatherer) opening(lead dom.Node) string {
	startsWithSeed := g.node == g.Seed || lead == dom.None && g.page.Parent(g.Seed) == g.node
	switch {
	case g.Prefix != "" && startsWithSeed:
		return strings.TrimSpace(g.Prefix)
	case lead != dom.None && g.page.Kind(lead) == dom.Text:
		return g.page.Normalized(lead, maxLabelBytes)
	}
	return ""
}

// heading returns the cell that heads the node's column: the one at its position in the table's
// last row of headings before it, or else in the first row of as many cells.
func (g *gatherer) heading() dom.Node {
	p := g.page
	row, table := p.Parent(g.node), p.TableAround(g.node)
	if p.Tag(g.node) != "td" || p.Tag(row) != "tr" || table == dom.None {
		return dom.None
	}
	own := g.elementsIn(row)
	column := slices.Index(own, g.node)
	isFact := len(own) <= 2 && !g.List && !g.relative() // above it stands another fact's value
	heading := dom.None
	for n := table + 1; n < row; n++ {
		if p.Tag(n) != "tr" {
			continue
		}
		cells := g.elementsIn(n)
		isFirst := heading == dom.None && !isFact
		if len(cells) == len(own) && (isFirst || p.Tag(cells[column]) == "th") {
			heading = cells[column]
		}
		n = p.End(n) - 1
	}
	return heading
}
