package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// The generated cases are small catalogues of things with prices, codes and dates, each in
// a random markup, and then in that markup slightly changed, rebuilt, or short of a field.
const madeSites = 300

func generate() (cases []*testCase) {
	for i := range madeSites {
		m := maker{rand.New(rand.NewPCG(uint64(i), 1))}
		c := &testCase{ID: fmt.Sprintf("made/%d", i), Suite: "made", View: "full", Fold: i % 2}
		if i%6 < 2 {
			c.Suite = "made records"
		}
		m.fill(c)
		cases = append(cases, c)
	}
	return cases
}

type maker struct{ *rand.Rand }

func (m maker) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

func (m maker) word() string {
	var w string
	for range 1 + m.IntN(3) {
		w += m.pick("b", "d", "f", "k", "l", "m", "n", "r", "s", "t") + m.pick("a", "e", "i", "o", "u", "an", "el", "or")
	}
	return w
}

func (m maker) phrase(least, most int) string {
	words := make([]string, least+m.IntN(most-least+1))
	for i := range words {
		words[i] = m.word()
	}
	text := strings.Join(words, " ")
	return strings.ToUpper(text[:1]) + text[1:]
}

// A property is something that a catalogue states of a thing.
type property struct {
	names []string // what markup may call it; the first is its label
	value func() []string
}

func (m maker) properties() []property {
	one := func(text func() string) func() []string { return func() []string { return []string{text()} } }
	money := m.pick("€%d", "$%d.99", "£%d.50", "%d,00 kr", "%d zł")
	amount := func(form string, most int) func() []string {
		return one(func() string { return fmt.Sprintf(form, 1+m.IntN(most)) })
	}
	several := func() (items []string) {
		for range 2 + m.IntN(5) {
			items = append(items, m.phrase(1, 2))
		}
		return items
	}
	longest := 1 + m.IntN(5)
	return []property{
		{[]string{"name", "title", "heading", "product"}, one(func() string { return m.phrase(1, longest) })},
		{[]string{"price", "cost", "amount", "now", "offer"}, amount(money, 200)},
		{[]string{"delivery", "shipping", "postage"}, amount(money, 9)},
		{[]string{"maker", "brand", "vendor", "seller"}, one(func() string { return m.phrase(1, 2) })},
		{[]string{"code", "sku", "ref", "article"}, amount(m.pick("AX-%d", "No. %d", "%dK"), 9999)},
		{[]string{"added", "date", "posted"}, amount(m.pick("%d March 2024", "2024-05-%02d", "%d/07/24"), 28)},
		{[]string{"size", "length", "measure"}, amount(m.pick("%d cm", "%d kg", "%d"), 90)},
		{[]string{"about", "description", "summary", "text"}, one(func() string { return m.phrase(12, 40) + "." })},
		{[]string{"town", "location", "origin"}, one(func() string { return m.phrase(1, 3) })},
		{[]string{"colours", "options", "variants", "tags"}, several},
		{[]string{"parts", "contents", "items"}, several},
	}
}

// firstList is the first of the properties that are lists.
const firstList = 9

// A design is one way to mark a catalogue up.
type design struct {
	frame   [2]string
	box     [2]string // around a thing's details, or around the list
	row     [2]string
	order   []int
	styles  map[int]style
	heading string
	table   bool
	adverts bool // stand among the rows
}

// A style marks up one property: the value, or each item, goes in the middle.
type style struct{ lead, open, close, tail string }

func (m maker) class(kind int, names []string) string {
	switch kind {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf(` class="css-%x"`, 0x100000+m.IntN(0xefffff))
	case 2:
		return fmt.Sprintf(` class="%s"`, m.word())
	case 3:
		return fmt.Sprintf(m.pick(` itemprop="%[1]s"`, ` class="Item_%s__%x"`, ` data-testid="%[1]s"`), m.pick(names...), 0x10000+m.IntN(0xeffff))
	}
	return fmt.Sprintf(` class="%s%s"`, m.pick("", "", "item-", "product__"), m.pick(names...))
}

func (m maker) pair(kind int, names []string, tags ...string) [2]string {
	tag := m.pick(tags...)
	return [2]string{"<" + tag + m.class(kind, names) + ">", "</" + tag + ">"}
}

func (m maker) design(props []property, chosen []int, menu []string, records bool) design {
	kind, labels := m.IntN(7), m.IntN(5)
	var links string
	for _, entry := range menu {
		links += fmt.Sprintf(`<li><a href="/%s">%s</a></li>`, strings.ToLower(entry), entry)
	}
	main := m.pair(kind, []string{"content", "page"}, "main", "main", "div")
	d := design{order: slices.Clone(chosen), styles: map[int]style{}, heading: "h1", table: records && m.IntN(4) == 0,
		frame: [2]string{"<html><head><title>Shop</title></head><body><header><nav><ul" + m.class(kind, []string{"menu"}) + ">" + links + "</ul></nav></header>" + main[0],
			main[1] + "<footer><p>" + menu[0] + " since 1998</p></footer></body></html>"},
		box: m.pair(kind, []string{"details", "info", "list"}, "div", "section"),
		row: m.pair(max(kind, 1), []string{"card", "tile", "result", "entry"}, "div", "article", "li")}
	if records {
		d.heading, labels = m.pick("h2", "h3", "a"), 3*m.IntN(2)
	}
	m.Shuffle(len(d.order)-1, func(i, j int) { d.order[i+1], d.order[j+1] = d.order[j+1], d.order[i+1] })
	if records && m.IntN(4) == 0 {
		d.order[0], d.order[1] = d.order[1], d.order[0]
	}
	for _, i := range chosen {
		d.styles[i] = m.style(props[i], i, kind, labels, d.heading)
	}
	return d
}

func (m maker) style(p property, index, kind, labels int, heading string) style {
	label := strings.ToUpper(p.names[0][:1]) + p.names[0][1:]
	switch {
	case index == 0:
		tags := m.pair(kind*m.IntN(2), p.names, heading)
		return style{open: tags[0], close: tags[1]}
	case index >= firstList:
		list, item, above := m.pair(kind, p.names, "ul", "ol"), "li", "<h2>"+label+"</h2>"
		if m.IntN(3) == 0 {
			list, item = m.pair(kind, p.names, "div"), m.pick("div", "span", "p")
		}
		if kind > 2 && labels == 0 {
			above = ""
		}
		return style{above + list[0], "<" + item + ">", "</" + item + ">", list[1]}
	case labels == 1 && index > 1:
		return style{"<dl><dt>" + label + "</dt>", "<dd>", "</dd>", "</dl>"}
	case labels == 2 && index > 1:
		return style{"<table><tr><th>" + label + "</th>", "<td>", "</td>", "</tr></table>"}
	case labels == 4 && index > 1:
		return style{"<div><span>" + label + "</span>", "<span>", "</span>", "</div>"}
	case labels == 3 && index > 1 || kind == 0 && heading == "h1":
		tags := m.pair(kind, p.names, "span", "em")
		return style{"<p>" + label + ": ", tags[0], tags[1], "</p>"}
	}
	tags, around := m.pair(kind, p.names, "span", "div", "p", "b"), [2]string{}
	if m.IntN(3) == 0 {
		around = [2]string{"<div>", "</div>"}
	}
	return style{around[0], tags[0], tags[1], around[1]}
}

// retouch changes a design a little: a class renamed, a level added, or the order.
func (m maker) retouch(d design, props []property, field int) design {
	d.styles, d.order = maps.Clone(d.styles), slices.Clone(d.order)
	s := d.styles[field]
	switch bare := strings.TrimSuffix(strings.Fields(s.open)[0], ">"); m.IntN(6) {
	case 0, 1:
		s.open = bare + m.class(1+m.IntN(4), props[field].names) + ">"
	case 2:
		s.lead, s.tail = "<div"+m.class(2, nil)+">"+s.lead, s.tail+"</div>"
	case 3:
		slices.Reverse(d.order[1:])
	case 4:
		d.adverts = true
		d.order = append(d.order[:1], append(d.order[2:], d.order[1])...)
	default:
		d.box = m.pair(2, nil, "div", "section")
		d.row = m.pair(2, nil, "div", "article")
	}
	d.styles[field] = s
	return d
}

// thing marks up one thing, leaving out the property skip, and returns its values by property.
func (d design) thing(props []property, skip int) (html string, values map[int][]string) {
	values = map[int][]string{}
	for _, i := range d.order {
		if i == skip {
			continue
		}
		s := d.styles[i]
		if values[i] = props[i].value(); d.table {
			s = style{open: "<td>", close: "</td>"}
		}
		html += s.lead + s.open + strings.Join(values[i], s.close+s.open) + s.close + s.tail
	}
	return html, values
}

func (m maker) fill(c *testCase) {
	props := m.properties()
	chosen := append([]int{0, 1}, m.Perm(len(props) - 2)[:m.IntN(7)]...)
	for i := range chosen[2:] {
		chosen[2+i] += 2
	}
	if c.hasRecords() {
		chosen = slices.DeleteFunc(chosen, func(i int) bool { return i >= firstList })
	}
	names := map[int]string{}
	for n, i := range chosen {
		if n < 2 && c.hasRecords() || m.IntN(3) > 0 || len(names) == 0 && n == len(chosen)-1 {
			names[i] = m.pick(props[i].names[0], props[i].names[1], fmt.Sprint("field", i))
		}
	}
	menu := []string{m.phrase(1, 1), m.phrase(1, 2), m.phrase(1, 1)}
	d, fields := m.design(props, chosen, menu, c.hasRecords()), slices.Sorted(maps.Keys(names))
	anyField := func() int { return fields[m.IntN(len(fields))] }
	optional := func() int { return max(1, anyField()) }
	page := func(d design, skip int) *entry {
		e := &entry{URL: fmt.Sprintf("https://shop.test/%s/%d", c.ID, m.IntN(1e6)), Fields: map[string]value{}}
		m.render(e, d, props, names, skip, c.hasRecords())
		return e
	}
	for range 1 + m.IntN(2) {
		c.Examples = append(c.Examples, page(d, -1))
	}
	rebuilt := func() design { return m.design(props, chosen, menu, c.hasRecords()) }
	c.Tests = []*entry{page(d, -1), page(d, optional()), page(m.retouch(d, props, anyField()), -1), page(m.retouch(d, props, anyField()), -1),
		page(m.retouch(d, props, anyField()), optional()), page(rebuilt(), -1), page(rebuilt(), -1), page(rebuilt(), optional())}
}

func (m maker) render(e *entry, d design, props []property, names map[int]string, skip int, records bool) {
	things, body := 1, ""
	if records {
		things = 3 + m.IntN(8)
	}
	for range things {
		html, values := d.thing(props, skip)
		for i, name := range names {
			e.Fields[name] = value{append(e.Fields[name].texts, values[i]...), records || i >= firstList}
		}
		switch {
		case d.table:
			html = "<tr>" + html + "</tr>"
		case records:
			html = d.row[0] + html + d.row[1]
		}
		if body += html; d.adverts && records && !d.table && m.IntN(4) == 0 {
			body += strings.Fields(strings.TrimSuffix(d.row[0], ">"))[0] + ` class="promo">` + m.phrase(2, 6) + d.row[1]
		}
	}
	if d.table {
		head := ""
		for _, i := range slices.DeleteFunc(slices.Clone(d.order), func(i int) bool { return i == skip }) {
			head += "<th>" + props[i].names[0] + "</th>"
		}
		body = "<table><tr>" + head + "</tr>" + body + "</table>"
	}
	e.html = d.frame[0] + d.box[0] + body + m.pick("", "<button>Order</button>") + d.box[1] + d.frame[1]
}
