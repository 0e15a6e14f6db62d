package setting

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Value is what a reader has read in one scope: one item, or those of a list.
type Value struct {
	Page   *page.Page
	Scope  expr.Scope
	Reader read.Reader
	Items  []read.Item
}

// An aspect is one thing that a reader tells a value by.
type aspect struct {
	name schema.Aspect
	// read returns what a value has of it. For an aspect of words, it also returns the words.
	read func(Value, *schema.Look) reading
	// rate is how often it is new on the third page of an unchanged site, if two have agreed.
	rate float64
	// gain and loss are how much it says of a value's meaning if the aspect has something new, or lacks what was constant.
	gain, loss float64
	nature     nature
	// differs says so in a message.
	differs string
}

// A nature says how an aspect is compared.
type nature uint8

const (
	// stemmed is for words. Each has two stems, and keeps one under another ending.
	stemmed nature = 1 << iota
	// naming is for what may tell a value from its peers. Among them, its loss is decisive.
	naming
	// labelling is for what says outright which value it is.
	labelling
	// local is for what any new markup changes. It says nothing of a value that has moved.
	local
	// inherent is for what no new markup hides. Other aspects may only seem lost where a value has moved.
	inherent
)

func (a *aspect) is(n nature) bool { return a.nature&n != 0 }

// A reading is one aspect of one value.
type reading struct {
	marks schema.Marks
	words string
	// void says that the aspect does not apply to the value.
	void bool
}

// The rates, as measured on real sites.
const (
	never  = 0.002
	seldom = 0.02
)

// The weights. Two hints together are a surprise, as one decisive difference is.
const (
	decisive = 1
	hint     = 0.45
)

// aspects is all of a setting but the value's own names, which say nothing of its meaning.
var aspects = [...]aspect{
	{schema.Label, label, seldom, decisive, hint, stemmed | naming | labelling, "has another label"},
	{schema.Column, column, never, decisive, decisive, stemmed | naming | labelling, "stands in another column"},
	{schema.Icon, icon, seldom, decisive, hint, naming | labelling | local, "has another icon"},
	{schema.Suffix, suffix, seldom, hint, hint, stemmed | naming, "has other words after it"},
	{schema.Unit, unit, seldom, hint, hint, stemmed | naming, "has another unit"},
	{schema.Prefix, prefix, seldom, decisive, 0, stemmed, "has new words before its number"},
	{schema.Currency, currency, never, decisive, decisive, naming | inherent, "has lost or changed its currency sign"},
	{schema.Number, number, never, hint, hint, naming | inherent, "has lost its number, or gained one"},
	{schema.Stroke, stroke, never, decisive, decisive, 0, "has gained or lost a stroke through it"},
	{schema.Region, region, never, decisive, 0, 0, "is hidden, or lies in a sidebar or the like"},
	{schema.Amounts, amounts, 1, 0, 0, 0, ""},
	{schema.Cheaper, cheaper, never, decisive, hint, inherent, "has a lower amount beside it, or no longer has"},
	{schema.Inner, inner, never, decisive, 0, inherent, "has a lower amount within its element"},
	{schema.Dearer, dearer, seldom, hint, 0, inherent, "has a higher amount beside it"},
	{schema.Section, section, seldom, decisive, 0, stemmed | naming | local, "stands under a new heading"},
	{schema.Target, target, never, hint, 0, 0, "leads elsewhere"},
	{schema.Parts, parts, seldom, decisive, 0, local, "has a new part"},
	{schema.Order, order, seldom, hint, decisive, local, "stands among more or fewer of its like"},
}

func (v Value) first() read.Item { return v.Items[0] }

func (v Value) inRow() bool { return v.Scope.Node != dom.Root }

func wordsOf(text string) reading { return reading{marks: schema.LabelStems(text), words: text} }

func flagOf(holds bool) reading { return reading{marks: schema.Flag(holds)} }

// beside returns the text on one side if it belongs to the value. Where the examples had a label, whatever comes before does.
func beside(v Value, look *schema.Look, side page.Side) page.Label {
	l := v.Page.Beside(v.first().Node, v.Reader, side)
	comesNext := side == page.Before && look.Label != ""
	if l.Bond == page.Apart && !comesNext || !v.Scope.Holds(l.Node) {
		return page.Label{}
	}
	return l
}

func label(v Value, look *schema.Look) reading {
	l := beside(v, look, page.Before)
	if l.Bond == page.Marked && read.IsSymbol(l.Text) { // the arrow of a link
		return reading{marks: schema.Marks{schema.TextMark(l.Text), schema.TextMark(l.Text + "…")}.With(), words: l.Text}
	}
	if read.HasDigit(l.Text) && !read.Wordy(l.Text) && !startsWithWord(l.Text) { // another value
		return reading{void: look.Label == ""}
	}
	return wordsOf(l.Text)
}

func startsWithWord(text string) bool {
	from, _ := page.Numeral(text)
	return read.HasLetter(text[:from]) && strings.HasSuffix(text[:from], " ")
}

func suffix(v Value, look *schema.Look) reading {
	l := beside(v, look, page.After)
	if from, to := page.Numeral(l.Text); from < to && !read.HasLetter(l.Text[:from]) { // another value
		return reading{}
	}
	return wordsOf(l.Text)
}

func column(v Value, look *schema.Look) (r reading) {
	for _, item := range read.Sample(v.Items, sampledItems) {
		heading, _ := v.Page.ColumnHeading(item.Node)
		r.marks = r.marks.With(schema.Stems(heading.Text + " " + heading.Group)...)
		if r.words == "" || !page.SameLabel(heading.Text, look.Column) {
			r.words = cmp.Or(heading.Text, r.words)
		}
	}
	r.void = r.words == "" // a table need not repeat its headings
	return r
}

// sampledItems stand for all those of a list.
const sampledItems = 6

func icon(v Value, _ *schema.Look) reading {
	if mark := v.Page.Icon(v.first().Node); mark != 0 {
		return reading{marks: schema.Marks{mark}}
	}
	return reading{}
}

// aroundNumber returns the texts before and after a value's number. It reports false for what may be a date, since a
// date's words change with the month. That is a text with several numbers, or with a number that may be a day or a
// year, unless it has a currency or has peers from which only its words tell it.
func aroundNumber(v Value, look *schema.Look) (before, after string, ok bool) {
	text := v.first().Text
	from, to := page.Numeral(text)
	if from == to || read.HasDigit(text[to:]) {
		return "", "", false
	}
	const lastDay, firstYear, lastYear = 31, 1900, 2100
	whole, err := strconv.Atoi(text[from:to])
	mayBeDate := err == nil && (whole <= lastDay || firstYear <= whole && whole <= lastYear)
	return text[:from], text[to:], !mayBeDate || look.Peered || len(schema.Currencies(text)) > 0
}

func unit(v Value, look *schema.Look) reading {
	_, after, ok := aroundNumber(v, look)
	return reading{marks: schema.StemsOf(after), words: strings.TrimSpace(after), void: !ok}
}

// prefix leaves out letters that touch the number, which are part of a code.
func prefix(v Value, look *schema.Look) reading {
	before, _, ok := aroundNumber(v, look)
	before = before[:max(0, strings.LastIndexByte(before, ' '))]
	return reading{marks: schema.StemsOf(before), words: before, void: !ok}
}

func currency(v Value, _ *schema.Look) reading {
	return reading{marks: schema.Currencies(v.first().Text)}
}

func number(v Value, _ *schema.Look) reading { return flagOf(read.HasDigit(v.first().Text)) }

func stroke(v Value, _ *schema.Look) reading {
	return flagOf(v.Page.IsStruck(v.first().Node, v.Reader))
}

func region(v Value, _ *schema.Look) (r reading) {
	first, last := v.first().Node, v.Items[len(v.Items)-1].Node
	isHidden := func(n dom.Node) bool { return v.Page.NearTraits(n)&schema.Hidden != 0 }
	isFoldedRow := v.inRow() && isHidden(v.Scope.Node)
	if v.Reader.Visible() && len(v.Items) == 1 && isHidden(first) && !isFoldedRow {
		r.marks = r.marks.With(schema.Mark(schema.Hidden))
	}
	if !v.inRow() && (v.Page.Aside(first) || v.Page.Aside(last)) {
		r.marks = r.marks.With(schema.Mark(schema.Aside))
	}
	return r
}

func amounts(v Value, _ *schema.Look) (r reading) {
	for _, rival := range v.Page.Rivals(v.first(), v.Scope) {
		r.marks = r.marks.With(schema.TextMark(rival.Text))
	}
	return r
}

// hasRival reports whether an amount close by is between two multiples of the value.
// It leaves out the amounts that every page has, such as the postage.
func hasRival(v Value, look *schema.Look, least, most float64) reading {
	usual := look.Setting[schema.Amounts]
	return flagOf(slices.ContainsFunc(v.Page.Rivals(v.first(), v.Scope), func(r page.Rival) bool {
		isOnEveryPage := usual.Of > 1 && usual.IsConstant(schema.TextMark(r.Text))
		return least <= r.Ratio && r.Ratio < most && !isOnEveryPage
	}))
}

// LeastSale is the share of an amount below which another is a fee or an instalment, and not the price in a sale.
const LeastSale = 0.25

func cheaper(v Value, look *schema.Look) reading { return hasRival(v, look, LeastSale, 1) }

func dearer(v Value, look *schema.Look) reading { return hasRival(v, look, 1, math.Inf(1)) }

// inner goes by all of the element's own text, since the value may be cut from that without its sign.
func inner(v Value, _ *schema.Look) reading {
	n := v.Page.Element(v.first().Node)
	own := read.Item{Node: n + 1, Text: v.Page.OwnText(n)}
	return flagOf(slices.ContainsFunc(v.Page.Rivals(own, v.Page.Scope(n)), func(r page.Rival) bool { return r.Ratio < 1 }))
}

// section goes by a heading's words only where they tell the value from its peers, since they
// are often those of the item or its category. A list also has the headings between its items.
func section(v Value, look *schema.Look) (r reading) {
	for _, heading := range []dom.Node{v.Page.Heading(v.first().Node, v.Scope), v.Page.Divider(read.Nodes(v.Items))} {
		if heading == dom.None || v.Page.Tag(heading) == "h1" {
			continue
		}
		r.words = v.Page.Short(heading)
		name := v.Page.Signature(heading).Mix(schema.Hash(read.Bit(heading > v.first().Node)))
		if v.Page.Tag(heading) == "caption" || look.Peered && !v.Reader.Element {
			r.marks = r.marks.With(schema.LabelStems(r.words)...)
		} else {
			r.marks = r.marks.With(name.Mark(), name.Add("…").Mark())
		}
	}
	return r
}

// parts are the named elements with a text within a short value, such as a badge. Bare tags such as <em> only style a text.
// A number that runs on in the next element has that as a part too.
func parts(v Value, _ *schema.Look) (r reading) {
	p, item := v.Page, v.first()
	if isInLines(p, item.Node) {
		return r
	}
	for n := item.Node + 1; n < p.End(item.Node); n++ {
		if p.Unread(n) {
			n = p.End(n) - 1
			continue
		}
		if _, named := p.Attr(n, "class"); !named && p.Tag(n) != "sup" {
			continue
		}
		if text := p.Short(n); text != "" && text != item.Text && strings.Contains(item.Text, text) {
			r.marks = r.marks.With(p.Signature(n).Mark())
		}
	}
	if next := p.NextSibling(item.Node); next != dom.None && isFraction(p.Short(next)) && read.HasDigit(item.Text) {
		r.marks = r.marks.With(0)
	}
	return r
}

// isInLines reports whether all of an element's text stands in several blocks of one class, which are then only its lines.
func isInLines(p *page.Page, n dom.Node) bool {
	var kinds []string
	for c := range p.Children(n) {
		if strings.TrimSpace(p.Data(c)) != "" || p.Kind(c) == dom.Element && !p.Block(c) {
			return false
		}
		if classes, _ := p.Attr(c, "class"); p.Kind(c) == dom.Element {
			first, _, _ := strings.Cut(classes, " ")
			kinds = append(kinds, p.Tag(c)+"."+first)
		}
	}
	return len(kinds) > 1 && len(slices.Compact(kinds)) == 1
}

func isFraction(text string) bool {
	text = strings.TrimLeft(text, ".,")
	return len(text) == 2 && strings.Trim(text, "0123456789") == ""
}

// order counts the parts of a line, such as "Oban · Mull · 50 min", as peers too.
// Where no name tells a value either, what stands before it is part of its order.
func order(v Value, look *schema.Look) reading {
	n := v.first().Node
	if sign := cmp.Or(v.Reader.Suffix, v.Reader.Prefix); strings.TrimSpace(sign) != "" && !read.HasLetter(sign) {
		line := v.Page.Text(n)
		before, _, _ := strings.Cut(line, v.first().Text)
		return reading{marks: schema.OrderMarks(strings.Count(before, sign), 1+strings.Count(line, sign))}
	}
	marks := schema.OrderMarks(v.Page.Order(n, v.Scope))
	if v.Page.IsNameless(n) && !v.inRow() && !look.Peered {
		marks = marks.With(v.Page.Signature(v.Page.Predecessor(n)).Mark())
	}
	return reading{marks: marks}
}

func target(v Value, _ *schema.Look) (r reading) {
	for _, item := range read.Sample(v.Items, sampledItems) {
		r.marks = r.marks.With(Folder(v.Page, item.Node))
	}
	return r
}

// Folder marks the first part of a link's path, if more follows it.
func Folder(p *page.Page, n dom.Node) schema.Mark {
	link, _ := p.Attr(n, "href")
	if _, rest, absolute := strings.Cut(link, "//"); absolute {
		_, link, _ = strings.Cut(rest, "/")
	}
	link = strings.TrimPrefix(link, "/")
	return schema.TextMark(link[:max(0, strings.IndexAny(link, "/?"))])
}

// namesOf marks a node's place. That of a cell leaves out its row, which may be styled apart.
func namesOf(p *page.Page, n dom.Node, scope expr.Scope) schema.Mark {
	if scope.Node == dom.Root {
		return p.Place(n)
	}
	if parent := p.Parent(n); parent > scope.Node {
		return p.Signature(parent).Mix(p.Signature(n)).Mark()
	}
	return p.Signature(n).Mark()
}
