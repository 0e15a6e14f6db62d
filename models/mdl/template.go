package mdl

import (
	"github.com/collyheal/collyheal/robust/dom"
)

// A template is what one page shows of the program that wrote it. A site changes that program,
// not its output, so the units of change are the template's and not single nodes.
type template struct {
	page  *dom.Tree
	slots []slot
	terms []term
	runs  []run
}

// A slot is the elements that one piece of the template wrote, such as the price of each record.
type slot struct {
	nodes []dom.Node
	bits  float64 // of the tag, on average
	// listed says that the nodes are the records of a run.
	listed bool
}

// A term is a name with all its uses.
type term struct {
	name
	nodes []dom.Node
	words [maxWords]float64 // the bits of each, on average
}

func (t *term) bits() (sum float64) {
	for _, bits := range t.words {
		sum += bits
	}
	return sum
}

func newTemplate(page *dom.Tree, m *markup, runs []run) *template {
	return &template{page: page, slots: slotsOf(page, m, runs), terms: termsOf(m), runs: runs}
}

// slotsOf puts two elements in one slot if their parents are, and they stand alike among their siblings.
func slotsOf(page *dom.Tree, m *markup, runs []run) []slot {
	type place struct {
		parent     int32 // its slot
		tag, class string
		ordinal    int // among the siblings of that tag and class; for a record's node, below 0
	}
	inRecord := make([]int, page.Len())
	for _, r := range runs {
		for _, rec := range r.records {
			for i, n := range rec {
				inRecord[n] = -1 - i
			}
		}
	}
	type tally struct {
		parent dom.Node
		count  int
	}
	var slots []slot
	known, siblings := map[place]int32{}, map[place]tally{}
	slotOf := make([]int32, page.Len())
	slotOf[dom.Root] = -1
	for n := range layout(page) {
		if page.Kind(n) != dom.Element {
			continue
		}
		parent := page.Parent(n)
		p := place{parent: slotOf[parent], tag: page.Tag(n), ordinal: inRecord[n]}
		switch {
		case p.tag == "td" || p.tag == "th": // a column, with its heading
			p.parent, p.tag = slotOf[tableOf(page, n)], "td"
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
			i, known[p] = int32(len(slots)), int32(len(slots))
			slots = append(slots, slot{listed: p.ordinal < 0})
		}
		s := &slots[i]
		slotOf[n], s.nodes = i, append(s.nodes, n)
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

func termsOf(m *markup) []term {
	var terms []term
	known := map[name]int{}
	for _, u := range m.uses {
		i, ok := known[u.name]
		if !ok {
			i, known[u.name] = len(terms), len(terms)
			terms = append(terms, term{name: u.name})
		}
		t := &terms[i]
		t.nodes = append(t.nodes, u.node)
		for w, bits := range m.bits[u.at.from:u.at.to] {
			t.words[w] += (bits - t.words[w]) / float64(len(t.nodes))
		}
	}
	return terms
}
