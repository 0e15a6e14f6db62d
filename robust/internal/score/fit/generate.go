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
		m := newMaker(uint64(i), 1)
		c := &testCase{ID: fmt.Sprintf("made/%d", i), Site: fmt.Sprint(i), Suite: "made", View: "full", Fold: i % 2}
		if i%6 < 2 { // a third of each fold
			c.Suite = "made records"
		}
		m.fill(c)
		cases = append(cases, c)
	}
	return cases
}

// A maker makes things at random. The fitted weights depend on the order of its draws.
type maker struct{ rand *rand.Rand }

func newMaker(seed, stream uint64) maker { return maker{rand.New(rand.NewPCG(seed, stream))} }

func pick[T any](m maker, choices ...T) T { return choices[m.rand.IntN(len(choices))] }

func (m maker) pick(choices ...string) string { return pick(m, choices...) }
func (m maker) chance(p float64) bool         { return m.rand.Float64() < p }

func (m maker) word() string {
	var w strings.Builder
	for range 1 + m.rand.IntN(3) {
		w.WriteString(m.pick("b", "d", "f", "k", "l", "m", "n", "r", "s", "t") + m.pick("a", "e", "i", "o", "u", "an", "el", "or"))
	}
	return w.String()
}

func (m maker) phrase(least, most int) string {
	words := make([]string, least+m.rand.IntN(most-least+1))
	for i := range words {
		words[i] = m.word()
	}
	text := strings.Join(words, " ")
	return strings.ToUpper(text[:1]) + text[1:]
}

// A property is something that a catalogue states of a thing.
type property struct {
	names []string // what markup may call it
	value func() []string
	// label is what the site calls it, and unit says that it may stand after the value.
	label string
	unit  bool
}

func (m maker) properties() []property {
	one := func(text func() string) func() []string { return func() []string { return []string{text()} } }
	money := m.pick("€%d", "$%d.99", "£%d.50", "%d,00 kr", "%d zł")
	amount := func(form string, most int) func() []string {
		return one(func() string { return fmt.Sprintf(form, 1+m.rand.IntN(most)) })
	}
	several := func() (items []string) {
		for range 2 + m.rand.IntN(5) {
			items = append(items, m.phrase(1, 2))
		}
		return items
	}
	longest := 1 + m.rand.IntN(5)
	sign, thousands, _ := strings.Cut(m.pick("%d,%03d", "$%d,%03d", "%d.%03d"), "%d")
	large := one(func() string {
		return sign + m.pick(
			fmt.Sprint(m.rand.IntN(200)),
			fmt.Sprintf("%d.%dK", 1+m.rand.IntN(90), m.rand.IntN(10)),
			fmt.Sprintf("%d"+thousands, 1+m.rand.IntN(900), m.rand.IntN(1000)),
			fmt.Sprintf("%d"+thousands+thousands, 1+m.rand.IntN(90), m.rand.IntN(1000), m.rand.IntN(1000)))
	})
	words := func(least, most int) func() []string { return one(func() string { return m.phrase(least, most) }) }
	var props []property
	add := func(names string, value func() []string, unit bool) {
		p := property{strings.Fields(names), value, m.phrase(1, 2), unit && m.chance(0.5)}
		if m.chance(0.4) {
			p.label = strings.ToUpper(names[:1]) + p.names[0][1:]
		}
		props = append(props, p)
	}
	add("name title heading product", words(1, longest), false)
	add("price cost amount now offer", amount(money, 200), false)
	add("delivery shipping postage", amount(money, 9), false)
	add("maker brand vendor seller", words(1, 3), false)
	add("code sku ref article", amount(m.pick("AX-%d", "No. %d", "%dK"), 9999), false)
	add("added date posted", amount(m.pick("%d March 2024", "2024-05-%02d", "%d/07/24"), 28), false)
	add("size length measure", amount(m.pick("%d cm", "%d kg", "%d"), 90), false)
	add("about description summary text", one(func() string { return m.phrase(12, 40) + "." }), false)
	add("town location origin", words(1, 3), false)
	add("designer artist owner", words(2, 3), false)
	add("motto slogan claim", words(1, 9), false)
	add("rooms seats doors", amount("%d", 6), true)
	add("shelves drawers legs", one(func() string { return fmt.Sprint(1+m.rand.IntN(4), m.pick("", "", ".5")) }), true)
	add("sold orders total", large, true)
	add("views visits reach", large, true)
	add("colours options variants tags", several, false)
	add("parts contents items", several, false)
	return props
}

// The numbers of some properties.
const (
	nameProperty  = 0
	priceProperty = 1
	firstOther    = 2  // from here on, a catalogue states only some
	firstList     = 15 // from here on, they are lists
	noProperty    = -1
)

// A catalogue is what a made-up site says, whatever its design.
type catalogue struct {
	id        string
	records   bool // a page lists many things
	props     []property
	stated    []int          // the numbers of the properties that its pages have
	fields    map[int]string // the names of those that the user asks for
	menu      []string
	labelling int
}

func (m maker) catalogue(id string, records bool) catalogue {
	c := catalogue{id: id, records: records, props: m.properties(), stated: []int{nameProperty, priceProperty}, fields: map[int]string{}}
	others := m.rand.Perm(len(c.props) - firstOther)
	for _, i := range others[:1+m.rand.IntN(8)] {
		if i := firstOther + i; i < firstList || !records {
			c.stated = append(c.stated, i)
		}
	}
	for i, p := range c.props {
		if records && p.unit {
			c.props[i].value = func() []string { return []string{p.value()[0] + " " + strings.ToLower(p.label)} }
		}
	}
	for n, i := range c.stated {
		isNeeded := records && i < firstOther
		isLastChance := len(c.fields) == 0 && n == len(c.stated)-1
		if isNeeded || m.rand.IntN(3) > 0 || isLastChance {
			c.fields[i] = m.pick(c.props[i].names[0], c.props[i].names[1], fmt.Sprint("field", i))
		}
	}
	c.menu = []string{m.phrase(1, 1), m.phrase(1, 2), m.phrase(1, 1)}
	c.labelling = m.rand.IntN(labellings)
	return c
}

// fill gives a case the examples and the later pages of a new catalogue.
func (m maker) fill(t *testCase) {
	c := m.catalogue(t.ID, t.hasRecords())
	d := m.design(c)
	for range 1 + m.rand.IntN(3)/2 {
		t.Examples = append(t.Examples, m.page(c, d, noProperty))
	}
	fields := slices.Sorted(maps.Keys(c.fields))
	optional := func() int { return max(priceProperty, pick(m, fields...)) }
	retouched := func() design { return m.retouch(d, pick(m, fields...)) }
	rebuilt := func(skip int, grafted bool) *entry {
		e := m.page(c, m.redesign(c), skip)
		e.grafted = grafted
		return e
	}
	t.Tests = []*entry{
		m.page(c, d, noProperty), m.page(c, d, optional()),
		m.page(c, retouched(), noProperty), m.page(c, retouched(), noProperty), m.page(c, retouched(), optional()),
		rebuilt(noProperty, false), rebuilt(optional(), false),
		rebuilt(noProperty, true), rebuilt(noProperty, true), rebuilt(optional(), true),
	}
}

// redesign returns a new design, in which some labels are reworded.
func (m maker) redesign(c catalogue) design {
	if c.labelling != noLabels || m.chance(0.3) { // a site that has labels keeps them
		c.labelling = 1 + m.rand.IntN(labellings-1)
	}
	c.props = slices.Clone(c.props)
	for i, p := range c.props {
		longer, shorter := p.label+" "+m.word(), p.label[strings.IndexByte(p.label, ' ')+1:]
		c.props[i].label = m.pick(p.label, p.label, p.label, p.label, longer, shorter, m.phrase(1, 2))
	}
	return m.design(c)
}

// page returns one of a catalogue in a design, without the property skip.
func (m maker) page(c catalogue, d design, skip int) *entry {
	e := &entry{URL: fmt.Sprintf("https://shop.test/%s/%d", c.id, m.rand.IntN(1e6)), Fields: map[string]value{}}
	things, body := 1, ""
	if c.records {
		things = 3 + m.rand.IntN(3+m.rand.IntN(30))
	}
	hasAdverts := d.adverts && c.records && !d.table
	for range things {
		html, values := d.thing(skip)
		if d.titled {
			d.frame.open = strings.Replace(d.frame.open, "<title>", "<title>"+values[nameProperty][0]+" | ", 1)
		}
		for i, name := range c.fields {
			e.Fields[name] = value{append(e.Fields[name].texts, values[i]...), c.records || i >= firstList}
		}
		switch {
		case d.table:
			html = "<tr>" + html + "</tr>"
		case c.records:
			html = d.row.open + html + d.row.close
		}
		body += html
		if hasAdverts && m.rand.IntN(4) == 0 {
			body += bare(d.row.open) + ` class="promo">` + m.phrase(2, 6) + d.row.close
		}
	}
	if d.table {
		var head strings.Builder
		for _, i := range slices.DeleteFunc(slices.Clone(d.order), func(i int) bool { return i == skip }) {
			head.WriteString("<th>" + d.props[i].label + "</th>")
		}
		body = "<table><tr>" + head.String() + "</tr>" + body + "</table>"
	}
	e.html = d.frame.open + d.box.open + body + m.pick("", "<button>Order</button>") + d.box.close + d.frame.close
	return e
}
