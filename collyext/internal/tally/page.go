package tally

import (
	"cmp"
	"hash/fnv"
	"io"
	"slices"

	"github.com/collyheal/collyheal/robust"
)

// Statuses are all the ways in which a field can end, best first.
var Statuses = [...]robust.Status{robust.Primary, robust.Fallback, robust.Relocated, robust.Absent, robust.Failed}

type counts [len(Statuses)]int64

func (c *counts) of(s robust.Status) *int64 { return &c[slices.Index(Statuses[:], s)] }

func (c *counts) found() int64 {
	return *c.of(robust.Primary) + *c.of(robust.Fallback) + *c.of(robust.Relocated)
}

// A Page holds the outcome of each field on one page.
type Page struct {
	Address  string
	Refused  bool
	Outcomes []Outcome
	// Items were delivered, and Lost were not whole.
	Items, Lost int64
}

// An Outcome sums up one field on one page, where a cell may have ended in many ways.
type Outcome struct {
	Field string
	// Fallback is the first value that was healed, and Failed the first failure.
	Fallback, Failed *robust.Value

	counts       counts
	rows, healed int64
	texts        sample
}

func (o *Outcome) found() bool { return o.counts.found() > 0 }

// A sample has a few texts, evenly spread over all that it was given. The last rows of a page may be broken alone.
type sample struct {
	kept     []string
	given    int
	halvings int
}

func (s *sample) add(text string) {
	const most = 12
	if s.given%(1<<s.halvings) == 0 {
		s.kept = append(s.kept, text)
	}
	s.given++
	if len(s.kept) == most {
		for i := range most / 2 {
			s.kept[i] = s.kept[2*i]
		}
		s.kept = s.kept[:most/2]
		s.halvings++
	}
}

// Note adds one value of a field.
func (p *Page) Note(field string, v robust.Value) {
	if len(v.Items) > 0 && v.Text == "" {
		v.Text = v.Items[0].Text
	}
	p.note(field, v, len(v.Items))
}

// NoteMatch adds the elements that a selector has matched in one scope, with the text of the first, which may be blank.
func (p *Page) NoteMatch(selector string, elements int, text string) {
	p.note(selector, robust.Value{Status: robust.Primary, Text: cmp.Or(text, " ")}, elements)
}

// NoteText adds a text to the run's values alone, such as that of an attribute. It counts as no outcome.
func (p *Page) NoteText(field, text string) { p.outcome(field).texts.add(cmp.Or(text, " ")) }

func (p *Page) outcome(field string) *Outcome {
	i := slices.IndexFunc(p.Outcomes, func(o Outcome) bool { return o.Field == field })
	if i < 0 {
		i = len(p.Outcomes)
		p.Outcomes = append(p.Outcomes, Outcome{Field: field})
	}
	return &p.Outcomes[i]
}

func (p *Page) note(field string, v robust.Value, rows int) {
	o := p.outcome(field)
	*o.counts.of(v.Status)++
	o.rows += int64(rows)
	if v.Text != "" && v.Status.Found() {
		o.texts.add(v.Text)
	}
	switch {
	case v.Status == robust.Failed && o.Failed == nil:
		o.Failed = new(v)
	case v.Healed():
		o.healed++
		if o.Fallback == nil {
			o.Fallback = new(v)
		}
	}
}

// NoteAll adds the values of some fields, and their cells as "records/cell".
func (p *Page) NoteAll(prefix string, values map[string]robust.Value) {
	for name, v := range values {
		p.Note(prefix+name, v)
		for _, item := range v.Items {
			p.NoteAll(prefix+name+"/", item.Fields)
		}
	}
}

// digest is the same for pages that have the same texts, and 0 for one that has none.
func (p *Page) digest() (sum uint32) {
	for _, o := range p.Outcomes {
		for _, text := range o.texts.kept {
			sum += hash(text)
		}
	}
	return sum
}

func hash(text string) uint32 {
	const enough = 200
	h := fnv.New32a()
	_, _ = io.WriteString(h, text[:min(len(text), enough)])
	return h.Sum32()
}
