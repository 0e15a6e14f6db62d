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
		c := &testCase{ID: fmt.Sprintf("made/%d", i), Site: fmt.Sprint(i), Suite: "made", View: "full", Fold: i % 2}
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
	var w strings.Builder
	for range 1 + m.IntN(3) {
		w.WriteString(m.pick("b", "d", "f", "k", "l", "m", "n", "r", "s", "t") + m.pick("a", "e", "i", "o", "u", "an", "el", "or"))
	}
	return w.String()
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
		if d.titled {
			d.frame[0] = strings.Replace(d.frame[0], "<title>", "<title>"+values[0][0]+" | ", 1)
		}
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
		var head strings.Builder
		for _, i := range slices.DeleteFunc(slices.Clone(d.order), func(i int) bool { return i == skip }) {
			head.WriteString("<th>" + props[i].names[0] + "</th>")
		}
		body = "<table><tr>" + head.String() + "</tr>" + body + "</table>"
	}
	e.html = d.frame[0] + d.box[0] + body + m.pick("", "<button>Order</button>") + d.box[1] + d.frame[1]
}
