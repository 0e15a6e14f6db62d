package mdl

import (
	"math"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
)

// A template is what one page shows of the program that wrote it. A site changes that program,
// not its output, so the units of change are the template's and not single nodes.
type template struct {
	page   *dom.Tree
	slots  []slot
	terms  []term
	runs   []run
	roles  []role  // by node
	slotOf []int32 // by element
}

// maxEditedRecords is how many records of a run a future changes. A wrapper that survives
// that would survive the rest, and so a huge list costs no more edits than a long one.
const maxEditedRecords = 200

// A role is what a node has to do with records.
type role struct {
	part  uint8 // which of a record's siblings it is, from 1; or 0
	inert bool  // whether it lies in a record past maxEditedRecords
}

// A slot is the elements that one piece of the template wrote, such as the price of each record.
type slot struct {
	nodes []dom.Node
	bits  float64 // of the tag, on average
}

// A term is a name with all its uses.
type term struct {
	name
	nodes []dom.Node
	words [maxWords]float64 // the bits of each, on average
	slots int               // how many use it
}

func (t *term) bits() float64 {
	sum := t.placeBits()
	for _, bits := range t.words {
		sum += bits
	}
	return sum
}

// placeBits is the cost of saying where a class is used, by which one that styles many things
// is dearer than one that names one thing.
func (t *term) placeBits() float64 {
	if t.attr != "class" {
		return 0
	}
	return newWordBits * math.Log2(float64(t.slots))
}

func newTemplate(page *dom.Tree, m *markup, runs []run) *template {
	t := &template{page: page, roles: make([]role, page.Len()), slotOf: make([]int32, page.Len())}
	for _, r := range runs {
		for i, rec := range r.records {
			for j, n := range rec {
				t.roles[n] = role{part: uint8(j + 1), inert: i >= maxEditedRecords}
			}
		}
	}
	for n := range layout(page) {
		t.roles[n].inert = t.roles[n].inert || t.roles[page.Parent(n)].inert
	}
	t.runs = slices.DeleteFunc(runs, func(r run) bool { return t.roles[r.records[0][0]].inert })
	t.slots, t.terms = t.findSlots(m), t.findTerms(m)
	return t
}

// findSlots puts two elements in one slot if their parents are, and they stand alike among their siblings.
func (t *template) findSlots(m *markup) []slot {
	type place struct {
		parent     int32 // its slot
		tag, class string
		ordinal    int // among the siblings of that tag and class; for a record's node, below 0
	}
	page := t.page
	type tally struct {
		parent dom.Node
		count  int
	}
	var slots []slot
	known := map[place]int32{}
	siblings := map[place]tally{}
	t.slotOf[dom.Root] = -1
	for n := range layout(page) {
		if page.Kind(n) != dom.Element || t.roles[n].inert {
			continue
		}
		parent := page.Parent(n)
		p := place{parent: t.slotOf[parent], tag: page.Tag(n), ordinal: -int(t.roles[n].part)}
		switch {
		case p.tag == "td" || p.tag == "th": // a column, with its heading
			p.parent = t.slotOf[tableOf(page, n)]
			p.tag = "td"
		case p.ordinal == 0:
			p.class, _ = page.Attr(n, "class")
		}
		if p.ordinal == 0 {
			seen := siblings[p]
			if seen.parent != parent {
				seen = tally{parent: parent}
			}
			siblings[p] = tally{parent, seen.count + 1}
			p.ordinal = seen.count
		}
		i, ok := known[p]
		if !ok {
			i = int32(len(slots))
			known[p] = i
			slots = append(slots, slot{})
		}
		s := &slots[i]
		t.slotOf[n] = i
		s.nodes = append(s.nodes, n)
		s.bits += (m.bits[m.tags[n]] - s.bits) / float64(len(s.nodes))
	}
	return slots
}

// tableOf returns the table that holds a cell, or the document.
func tableOf(page *dom.Tree, n dom.Node) dom.Node {
	for n != dom.Root && page.Tag(n) != "table" {
		n = page.Parent(n)
	}
	return n
}

func (t *template) findTerms(m *markup) []term {
	var terms []term
	known := map[name]int{}
	placed := map[[2]int32]bool{}
	for _, u := range m.uses {
		if t.roles[u.node].inert {
			continue
		}
		i, ok := known[u.name]
		if !ok {
			i = len(terms)
			known[u.name] = i
			terms = append(terms, term{name: u.name})
		}
		found := &terms[i]
		found.nodes = append(found.nodes, u.node)
		if in := [2]int32{int32(i), t.slotOf[u.node]}; !placed[in] {
			placed[in] = true
			found.slots++
		}
		for w, bits := range m.bits[u.at.from:u.at.to] {
			found.words[w] += (bits - found.words[w]) / float64(len(found.nodes))
		}
	}
	return terms
}
