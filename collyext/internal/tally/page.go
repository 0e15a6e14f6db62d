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
	// texts are those of the first few values.
	texts []string
}

func (o *Outcome) found() bool { return o.counts.found() > 0 }

// notedTexts of a field on one page are looked at.
const notedTexts = 8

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

func (p *Page) note(field string, v robust.Value, rows int) {
	i := slices.IndexFunc(p.Outcomes, func(o Outcome) bool { return o.Field == field })
	if i < 0 {
		i = len(p.Outcomes)
		p.Outcomes = append(p.Outcomes, Outcome{Field: field})
	}
	o := &p.Outcomes[i]
	*o.counts.of(v.Status)++
	o.rows += int64(rows)
	if v.Text != "" && v.Status.Found() && len(o.texts) < notedTexts {
		o.texts = append(o.texts, v.Text)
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

func hash(text string) uint32 {
	const enough = 200
	h := fnv.New32a()
	_, _ = io.WriteString(h, text[:min(len(text), enough)])
	return h.Sum32()
}
