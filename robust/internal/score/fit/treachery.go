package main

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/antchfx/htmlquery"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// The corpus shows few of the things that the scorer must refuse. This file makes them
// from its pages, so that the truth is known by construction.

// A scene is a page that is being changed, with its truth.
type scene struct {
	maker
	root  *html.Node
	truth map[string]value
	// shown has the elements that show each field, or each column, and rows those of a list.
	shown map[string][]*html.Node
	rows  []*html.Node
	// labels has the texts that stand beside each field, and go when it does.
	labels map[string][]*html.Node
}

func newScene(m maker, c *testCase, e *entry, root *html.Node) *scene {
	s := &scene{maker: m, root: root, truth: maps.Clone(e.Fields), shown: map[string][]*html.Node{}, labels: map[string][]*html.Node{}}
	s.locate(c, e)
	return s
}

// change makes one treacherous change to a page, often beside a harmless one, and returns its new truth.
func (m maker) change(c *testCase, e *entry, root *html.Node) *entry {
	s := newScene(m, c, e, root)
	fields := slices.Sorted(maps.Keys(s.shown))
	restyled := len(fields) == 0 || m.chance(0.45)
	if len(fields) > 0 && (!restyled || m.chance(0.35)) {
		// A change that stands here twice is twice as likely.
		changes := []func(string){s.cut, s.cut, s.rename, s.rename, s.move, s.addTeaser, s.addRival, s.addRival, s.addRival, s.moveIntoData}
		if s.rows != nil {
			changes = []func(string){s.cut, s.cutSome, s.cutSome, s.replaceSome, s.rename, s.renameSome, s.renameSome, s.renameSome, s.addRival,
				s.addColumn, s.swapColumns, s.addOddRows, s.addSuggestions, s.renameRows, s.shadeRows, s.groupRows, s.splitRows}
		}
		pick(m, changes...)(pick(m, fields...))
	}
	if len(s.rows) > 0 && len(s.rows) == len(e.records()) && m.chance(0.3) {
		s.shorten()
	}
	if restyled {
		if len(s.shown) == len(s.truth) && m.chance(0.5) {
			s.rebuild()
		}
		s.restyle()
	} else if m.chance(0.08) {
		s.reword(true)
	}
	return &entry{URL: e.URL, Fields: s.truth}
}

// locate finds the values by the wrappers that read them rightly.
func (s *scene) locate(c *testCase, e *entry) {
	p := page.New(pageOf(s.root, e))
	for _, f := range c.set.Fields {
		if v := f.Variants[0]; f.Kind != schema.Records {
			s.locateField(p, f, p.Scope(dom.Root), e.Fields[f.Name])
		} else if !v.Run {
			rows := p.Records(read.Nodes(v.Wrappers[0].Run(p.Page, p.Scope(dom.Root))), false)
			for i, record := range matchRows(p.Page, rows, e.records()) {
				for _, cell := range v.Cells {
					s.locateField(p, cell, rows[i], valueOf(record[cell.Name]))
				}
				s.rows = append(s.rows, p.Source(rows[i].Node))
			}
		}
	}
}

func (s *scene) locateField(p *page.Page, f *schema.Field, scope expr.Scope, want value) {
	for _, w := range f.Variants[0].Wrappers {
		items, look := w.Run(p.Page, scope), f.Variants[0].Look(&w)
		if look.Channel != schema.Shown || len(items) == 0 || gradeOf(want, read.Texts(items)) != right {
			continue
		}
		switch {
		case w.Reader.Cut != read.Cut{}: // its label is in its own text
		case look.Label != "":
			s.addLabel(f.Name, p, p.NextText(items[0].Node, page.Before))
		case len(look.FixedSuffix()) > 0:
			s.addLabel(f.Name, p, p.NextText(items[0].Node, page.After))
		}
		for _, item := range items {
			n := p.Source(item.Node)
			overlaps := func(other *html.Node) bool { return holds(other, n) || holds(n, other) }
			if !slices.ContainsFunc(s.shown[f.Name], overlaps) {
				s.shown[f.Name] = append(s.shown[f.Name], n)
			}
		}
	}
}

func (s *scene) addLabel(field string, p *page.Page, n dom.Node) {
	if n != dom.None {
		s.labels[field] = append(s.labels[field], p.Source(n))
	}
}

// cut takes a field out, with all its copies and often its label.
func (s *scene) cut(field string) {
	withLabel := s.chance(0.9)
	for _, n := range s.shown[field] {
		n = outermost(n)
		for withLabel && parentAddsLabel(n) && !s.showsOther(n.Parent, field) {
			n = n.Parent
		}
		if s.showsOther(n, field) {
			return
		}
		vacate(n)
	}
	for _, n := range s.labels[field] {
		if withLabel {
			remove(n)
		}
	}
	want := s.truth[field].texts
	filled := slices.DeleteFunc(slices.Clone(want), func(text string) bool { return text == "" })
	if s.rows == nil {
		s.dropCopies(want)
		s.truth[field] = value{}
	} else if len(s.shown[field]) >= len(filled) {
		s.truth[field] = value{make([]string, len(want)), true}
	}
}

// parentAddsLabel reports whether the parent of n has no more text beyond that of n than a label has.
func parentAddsLabel(n *html.Node) bool {
	return n.Parent != nil && n.Parent.Data != "body" && len(textOf(n.Parent)) < len(textOf(n))+page.MaxLabelBytes
}

// cutSome takes a cell out of some rows.
func (s *scene) cutSome(field string) { s.dropSome(field, vacate) }

// replaceSome puts a notice in the place of a cell in some rows.
func (s *scene) replaceSome(field string) {
	class, notice := s.word(), s.phrase(1, 3)+s.pick("", "", " 2 "+s.word())
	s.dropSome(field, func(n *html.Node) {
		if !fixedTags[n.Data] {
			insertBefore(n, element("span", class, text(notice)))
		}
		vacate(n)
	})
}

func (s *scene) dropSome(field string, drop func(*html.Node)) {
	column := slices.Clone(s.truth[field].texts)
	oneInEachRow := len(s.rows) == len(column) && len(s.shown[field]) <= len(column)
	for _, n := range s.shown[field] {
		r := slices.IndexFunc(s.rows, func(row *html.Node) bool { return holds(row, n) })
		n = outermost(n)
		mayDrop := oneInEachRow && r >= 0 && !s.showsOther(n, field)
		if mayDrop && s.chance(0.3) {
			column[r] = ""
			drop(n)
		}
	}
	s.truth[field] = value{column, true}
}

func (s *scene) showsOther(n *html.Node, field string) bool {
	for other, nodes := range s.shown {
		if other != field && slices.ContainsFunc(nodes, func(shown *html.Node) bool { return holds(n, shown) }) {
			return true
		}
	}
	return false
}

// dropCopies removes the scripts' contents, and the metadata and the texts that state a value.
func (s *scene) dropCopies(texts []string) {
	const byChance = 5 // the most bytes of a value that other texts may have by chance
	for _, n := range descendants(s.root) {
		isMeta := n.Data == "meta"
		inScript := !isMeta && n.Parent != nil && n.Parent.Data == "script"
		stated := n.Data + attribute(n, "content") + attribute(n, "alt")
		states := func(text string) bool {
			isMostOfIt := len(text) > byChance && len(stated) < 3*len(text)
			return (isMeta || isMostOfIt) && strings.Contains(read.Fold(stated), read.Fold(text))
		}
		if inScript && len(texts) > 0 || slices.ContainsFunc(texts, states) {
			remove(n)
		}
	}
}

// rename gives a field's elements other names, and perhaps new words or a wrapper.
func (s *scene) rename(field string) { s.renameShare(field, 1) }

// renameSome styles a cell apart in some rows.
func (s *scene) renameSome(field string) { s.renameShare(field, 0.25) }

func (s *scene) renameShare(field string, share float64) {
	class, tag := s.word(), s.pick("", "span", "div", "b")
	addsWords, wraps := s.chance(0.25), s.chance(0.3)
	lead := s.phrase(1, 2) + " "
	for _, n := range s.shown[field] {
		if n.Type != html.ElementNode || !s.chance(share) {
			continue
		}
		setClass(n, class)
		if fixedTags[n.Data] {
			continue
		}
		n.Data = cmp.Or(tag, n.Data)
		if addsWords {
			insertBefore(n, text(lead))
		}
		if wraps {
			wrap(n, element("div", class+"-box"))
		}
	}
}

// moveIntoData takes a field out of the markup, and puts it into a script among other values. Now and then only those are there.
func (s *scene) moveIntoData(field string) {
	want := s.truth[field]
	s.cut(field)
	if len(want.texts) == 0 || len(s.truth[field].texts) > 0 {
		return
	}
	other := value{[]string{s.another(want.texts[0], 2)}, want.list}
	item := map[string]value{s.word(): other, s.word(): valueOf(s.phrase(1, 3))}
	if s.chance(0.8) {
		item[field], s.truth[field] = want, want
	}
	data := map[string]map[string]value{s.word(): item, s.word(): {s.word(): valueOf(s.word())}}
	htmlquery.FindOne(s.root, "//body").AppendChild(element("script", "", text(string(must(json.Marshal(data))))))
}

// move puts a field's block elsewhere among its siblings, with its label and perhaps a new name.
func (s *scene) move(field string) {
	n := s.shown[field][0]
	for n.Parent.Data != "body" && !s.mayMove(n) && n.Parent.Parent != nil {
		n = n.Parent
	}
	if siblings := children(n.Parent); len(siblings) > 1 && s.mayAllMove(siblings) {
		if other := pick(s.maker, siblings...); other != n {
			insertBefore(other, remove(n))
		}
	}
	if n.Type == html.ElementNode {
		addClass(n, " "+s.word())
	}
}

var number = regexp.MustCompile(`\d+`)

// another returns a value of the same pattern: a number by the factor, or else other words.
func (m maker) another(text string, factor float64) string {
	at := number.FindStringIndex(text)
	if at == nil {
		return m.phrase(1+strings.Count(text, " ")/2, 1+strings.Count(text, " "))
	}
	n, _ := strconv.ParseFloat(text[at[0]:at[1]], 64)
	other := math.Round(n * factor)
	if other == n {
		other++
	}
	return text[:at[0]] + strconv.FormatFloat(other, 'f', 0, 64) + text[at[1]:]
}

// A rivalry says how another number comes to stand beside a field's.
type rivalry struct {
	usurps bool    // the rival has the old element, and the field a new one
	first  bool    // the new element stands before the old
	gone   bool    // the field goes, and leaves the rival in its gap
	factor float64 // of the rival to the field
	// These say that the rival has words around it, that the field has some before it, and that the rival's have a box.
	rivalWords, ownWords, boxed bool
	// The new element has the tag and the class, unless the rival is the old markup with a modifier class.
	modifier, class, tag string
	lead, trail, own     string // the words
}

// addRival puts another number beside a field's.
func (s *scene) addRival(field string) {
	if !read.HasDigit(strings.Join(s.truth[field].texts, "")) || s.truth[field].list && s.rows == nil {
		s.rename(field)
		return
	}
	r := rivalry{usurps: s.chance(0.45), first: s.chance(0.5), gone: s.rows == nil && s.chance(0.2),
		factor:     pick(s.maker, 0.05, 0.1, 0.25, 1.2, 1.3, 1.5, 2+s.rand.Float64()),
		rivalWords: s.chance(0.7), ownWords: s.chance(0.2), boxed: s.chance(0.5),
		modifier: s.pick("", "", " "+s.word()), class: s.word(), tag: s.pick("span", "strong", "div", "p"),
		lead: s.phrase(1, 3) + " ", trail: s.pick("", " "+s.word()), own: s.phrase(1, 2) + " "}
	for _, old := range s.shown[field] {
		if !isLoose(old) || old.Parent == nil || len(textOf(old)) > page.MaxLabelBytes {
			return
		}
		s.placeRival(r, old)
	}
	if r.gone || s.chance(0.5) {
		dropMetadata(s.root)
	}
	if r.gone {
		s.dropCopies(s.truth[field].texts)
		s.truth[field] = value{}
	}
}

// isLoose reports whether n is an element that may have any other beside it.
func isLoose(n *html.Node) bool { return n.Type == html.ElementNode && !fixedTags[n.Data] }

func (s *scene) placeRival(r rivalry, old *html.Node) {
	was := textOf(old)
	added := element(r.tag, r.class, text(s.another(was, r.factor)))
	truth, rival := old, added
	if r.usurps {
		truth, rival = added, old
		setText(truth, was)
		setText(rival, s.another(was, r.factor))
	} else if r.modifier != "" {
		rival.Data = old.Data
		rival.Attr = slices.Clone(old.Attr)
	}
	addClass(rival, r.modifier)
	if r.first {
		insertBefore(old, added)
	} else {
		insertAfter(old, added)
	}
	if r.rivalWords || r.gone {
		if r.boxed {
			wrap(rival, element("div", r.class+"-note"))
		}
		insertBefore(rival, text(r.lead))
		insertAfter(rival, text(r.trail))
	}
	if r.ownWords {
		insertBefore(truth, text(r.own))
	}
	if r.gone {
		remove(truth)
	}
}

// addTeaser shows the field of a few other items nearby, and sometimes takes the page's own away.
func (s *scene) addTeaser(field string) {
	n := s.shown[field][0]
	if !isLoose(n) || s.truth[field].list {
		s.cut(field)
		return
	}
	beside, class := outermost(n), s.word()
	for range 1 + s.rand.IntN(3) {
		if beside.Parent.Data != "body" && beside.Data != "body" {
			beside = beside.Parent
		}
	}
	block := element(s.pick("div", "section"), s.word())
	for range 1 + s.rand.IntN(4) {
		twin := &html.Node{Type: n.Type, Data: n.Data, Attr: n.Attr}
		twin.AppendChild(text(s.another(textOf(n), 0.5+s.rand.Float64())))
		block.AppendChild(element("div", class, element(s.pick("a", "h3", "span"), "", text(s.phrase(2, 4))), twin))
	}
	if s.chance(0.3) {
		insertBefore(beside, block)
	} else {
		insertAfter(beside, block)
	}
	if s.chance(0.5) {
		s.cut(field)
	}
}
