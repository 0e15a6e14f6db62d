package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A design is one way to mark a catalogue up.
type design struct {
	frame   tags
	box     tags // around a thing's details, or around the list
	row     tags
	props   []property // with the labels of this design
	order   []int      // of the properties
	styles  map[int]style
	table   bool
	titled  bool // the page's title has the thing's name
	adverts bool // stand among the rows
}

// The tags are what stands before and after some content.
type tags struct{ open, close string }

// A style marks up one property: the value, or each item, goes in the middle.
type style struct{ lead, open, close, tail string }

// The ways in which a design names its elements. The remaining ones give them classes that say what they are.
const (
	noNames = iota
	hashedNames
	randomNames
	toolNames // microdata, CSS modules or test ids
	namings   = 7
)

// The ways in which a design labels its values.
const (
	noLabels = iota
	termLabels
	tableLabels
	colonLabels
	spanLabels
	boldLabels
	labellings
)

func (m maker) class(naming int, names []string) string {
	switch naming {
	case noNames:
		return ""
	case hashedNames:
		return fmt.Sprintf(` class="css-%x"`, 0x100000+m.rand.IntN(0xefffff))
	case randomNames:
		return fmt.Sprintf(` class="%s"`, m.word())
	case toolNames:
		return fmt.Sprintf(m.pick(` itemprop="%[1]s"`, ` class="Item_%s__%x"`, ` data-testid="%[1]s"`), m.pick(names...), 0x10000+m.rand.IntN(0xeffff))
	}
	return fmt.Sprintf(` class="%s%s"`, m.pick("", "", "item-", "product__"), m.pick(names...))
}

// tags returns those of one of some elements, with one of some names.
func (m maker) tags(naming int, names []string, elements ...string) tags {
	tag := m.pick(elements...)
	return tags{"<" + tag + m.class(naming, names) + ">", "</" + tag + ">"}
}

func (m maker) design(c catalogue) design {
	naming := m.rand.IntN(namings)
	main := m.tags(naming, []string{"content", "page"}, "main", "main", "div")
	d := design{props: c.props, order: slices.Clone(c.stated), styles: map[int]style{}}
	d.table = c.records && m.rand.IntN(4) == 0
	d.frame = m.frame(naming, c.menu, main)
	d.box = m.tags(naming, []string{"details", "info", "list"}, "div", "section")
	d.row = m.tags(max(naming, hashedNames), []string{"card", "tile", "result", "entry"}, "div", "article", "li")
	heading, labelling := m.pick("h1", "h1", "h1", "h2"), c.labelling
	d.titled = m.rand.IntN(3) > 0 && !c.records
	if c.records {
		heading = m.pick("h3", "h4", "a")
		labelling = pick(m, noLabels, colonLabels)
	}
	rest := d.order[1:] // after the name
	m.rand.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	if c.records && m.rand.IntN(4) == 0 {
		d.order[0], d.order[1] = d.order[1], d.order[0]
	}
	for _, i := range c.stated {
		d.styles[i] = m.style(c.props[i], i, naming, labelling, heading)
	}
	return d
}

func (m maker) frame(naming int, menu []string, main tags) tags {
	var links strings.Builder
	for _, entry := range menu {
		fmt.Fprintf(&links, `<li><a href="/%s">%s</a></li>`, strings.ToLower(entry), entry)
	}
	header := "<header><nav><ul" + m.class(naming, []string{"menu"}) + ">" + links.String() + "</ul></nav></header>"
	footer := "<footer><p>" + menu[0] + " since 1998</p></footer>"
	return tags{"<html><head><title>Shop</title></head><body>" + header + main.open, main.close + footer + "</body></html>"}
}

func (m maker) style(p property, number, naming, labelling int, heading string) style {
	inRow := heading != "h1" && heading != "h2"
	if number == priceProperty { // a price needs no label
		labelling = noLabels
	}
	switch {
	case number == nameProperty:
		t := m.tags(pick(m, noNames, naming), p.names, heading)
		return style{open: t.open, close: t.close}
	case number >= firstList:
		return m.listStyle(p, naming, labelling)
	case p.unit && inRow: // it is one of several like chips
		return style{open: "<span>", close: "</span>"}
	case p.unit:
		return style{"<div>", "<b>", "</b>", " " + strings.ToLower(p.label) + "</div>"}
	case labelling == boldLabels:
		return style{"<div><b>" + p.label + ":</b> ", "", "", "</div>"}
	case labelling == termLabels:
		return style{"<dl><dt>" + p.label + "</dt>", "<dd>", "</dd>", "</dl>"}
	case labelling == tableLabels:
		return style{"<table><tr><th>" + p.label + "</th>", "<td>", "</td>", "</tr></table>"}
	case labelling == spanLabels:
		return style{"<div><span>" + p.label + "</span>", "<span>", "</span>", "</div>"}
	case labelling == colonLabels, naming == noNames && !inRow:
		t := m.tags(naming, p.names, "span", "em")
		return style{"<p>" + p.label + ": ", t.open, t.close, "</p>"}
	}
	t := m.tags(naming, p.names, "span", "div", "p", "b")
	if m.rand.IntN(3) == 0 {
		return style{"<div>", t.open, t.close, "</div>"}
	}
	return style{open: t.open, close: t.close}
}

func (m maker) listStyle(p property, naming, labelling int) style {
	box, item := m.tags(naming, p.names, "ul", "ol"), "li"
	if m.rand.IntN(3) == 0 {
		box = m.tags(naming, p.names, "div")
		item = m.pick("div", "span", "p")
	}
	if naming <= randomNames || labelling != noLabels { // unless its name says what it is
		box.open = "<h2>" + p.label + "</h2>" + box.open
	}
	return style{box.open, "<" + item + ">", "</" + item + ">", box.close}
}

// bare returns an opening tag without its attributes and its closing bracket.
func bare(open string) string { return strings.TrimSuffix(strings.Fields(open)[0], ">") }

// retouch changes a design a little: a class renamed, a level added, or the order.
func (m maker) retouch(d design, field int) design {
	d.styles = maps.Clone(d.styles)
	d.order = slices.Clone(d.order)
	s := d.styles[field]
	switch m.rand.IntN(6) {
	case 0, 1:
		if s.open != "" {
			s.open = bare(s.open) + m.class(hashedNames+m.rand.IntN(4), d.props[field].names) + ">"
		}
	case 2:
		s.lead = "<div" + m.class(randomNames, nil) + ">" + s.lead
		s.tail += "</div>"
	case 3:
		slices.Reverse(d.order[1:])
	case 4:
		d.adverts = true
		d.order = slices.Concat(d.order[:1], d.order[2:], d.order[1:2])
	default:
		d.box = m.tags(randomNames, nil, "div", "section")
		d.row = m.tags(randomNames, nil, "div", "article")
	}
	d.styles[field] = s
	return d
}

// thing marks up one thing, leaving out the property skip, and returns its values by property.
func (d design) thing(skip int) (html string, values map[int][]string) {
	values = map[int][]string{}
	for _, i := range d.order {
		if i == skip {
			continue
		}
		values[i] = d.props[i].value()
		s := d.styles[i]
		if d.table {
			s = style{open: "<td>", close: "</td>"}
		}
		html += s.lead + s.open + strings.Join(values[i], s.close+s.open) + s.close + s.tail
	}
	return html, values
}
