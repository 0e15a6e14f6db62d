package main

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/decide"
	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/score"
)

// An oracle takes the place of the weights in the decision. It knows the right answers,
// so that what one field takes from another does not depend on an earlier fit.
type oracle struct {
	from   *testCase
	weight float64
	real   bool

	entry *entry
	// records has what each row of a list shows.
	records map[dom.Node]map[string]string
	// trust is its confidence in what passes the check. Without any, every field is put to a contest.
	trust    float64
	contests []*score.Contest
	credits  map[*score.Entry]float64
}

// sample decides a page, and returns its contests and what passed without any. If thorough, it also puts those values to a contest.
func (o oracle) sample(site *layout.Site, p *page.Page, e *entry, thorough bool) (samples []sample) {
	labelled := *site
	if !o.from.hasRecords() {
		labelled.Fields = slices.DeleteFunc(slices.Clone(site.Fields), func(f *schema.Field) bool { return !slices.Contains(e.fieldNames(), f.Name) })
	}
	o.entry = e
	outcomes := o.decide(&labelled, p, 1, false)
	contested := map[string]bool{}
	for _, c := range o.contests {
		samples = o.appendContest(samples, c, 1)
		contested[c.Search.Field.Name] = true
	}
	if o.real {
		samples = append(samples, o.passes(labelled.Fields, outcomes, p)...)
		samples = append(samples, o.passes(labelled.Fields, o.decide(&labelled, p, 1, true), p)...)
	}
	if thorough {
		o.decide(&labelled, p, 0, false)
		for _, c := range o.contests {
			if !contested[c.Search.Field.Name] {
				samples = o.appendContest(samples, c, passedWeight)
			}
		}
	}
	return samples
}

func (o *oracle) decide(site *layout.Site, p *page.Page, trust float64, primaryOnly bool) []decide.Outcome {
	o.trust, o.contests, o.credits = trust, nil, map[*score.Entry]float64{}
	if o.from.hasRecords() {
		v := site.Fields[0].Variants[0]
		o.noteRows(p, v.Wrappers[0].Run(p.Page, p.Scope(dom.Root)), v.Run)
	}
	outcomes, _ := decide.Page(site, p, decide.Options{Arbiter: o, MinConfidence: leastLead, PrimaryOnly: primaryOnly})
	return outcomes
}

func (o *oracle) noteRows(p *page.Page, items []read.Item, run bool) {
	rows := p.Records(read.Nodes(items), run)
	o.records = map[dom.Node]map[string]string{}
	for i, record := range matchRows(p.Page, rows, o.entry.records()) {
		o.records[rows[i].Node] = record
	}
}

// Trust is the same for every pass.
func (o *oracle) Trust(score.Pass) float64 { return o.trust }

// Rank puts the right value first.
func (o *oracle) Rank(c *score.Contest) {
	if !slices.Contains(o.contests, c) {
		o.contests = append(o.contests, c)
		for _, e := range c.Entries {
			o.credits[e] = o.credit(&c.Search.Query, e.Items, e.Run())
		}
	}
	slices.SortStableFunc(c.Entries, func(a, b *score.Entry) int { return cmp.Compare(o.credits[b], o.credits[a]) })
	if len(c.Entries) == 0 || o.credits[c.Entries[0]] <= 0 {
		return
	}
	c.Lead, c.Confidence = 1, 1
	if best := c.Entries[0]; c.Search.HasCells() {
		o.noteRows(c.Search.Page, best.Items, best.Run())
	}
}

// credit is from 0 to 1 for a field's items in the query's scopes, or unknown.
func (o *oracle) credit(q *candidate.Query, items []read.Item, run bool) float64 {
	switch {
	case q.InRows():
		return columnCredit(q, items, o.records)
	case q.Field.Kind == schema.Records:
		records := o.entry.records()
		return rowsCredit(matchRows(q.Page.Page, q.Page.Records(read.Nodes(items), run), records), len(records))
	case o.from.hasRecords(): // the headings of groups
		return unknown
	}
	switch gradeOf(o.entry.Fields[q.Field.Name], read.Texts(items)) {
	case right:
		return 1
	case near:
		return nearCredit * read.Bit(!strings.HasPrefix(o.from.Suite, "made"))
	}
	return 0
}

func (o *oracle) appendContest(samples []sample, c *score.Contest, weight float64) []sample {
	const alikeBits = 64
	s := sample{from: o.from, field: c.Search.Field.Name, weight: weight * o.weight, real: o.real && weight == 1, class: c.Class}
	known := false
	for _, e := range c.Entries {
		known = known || o.credits[e] != unknown
		next := option{terms: terms(e.Evidence), credit: max(0, o.credits[e])}
		for k, other := range c.Entries[:min(len(c.Entries), alikeBits)] {
			if s.real && c.Search.Alike(e.Candidate, other.Candidate) {
				next.alike |= 1 << k
			}
		}
		s.options = append(s.options, next)
	}
	if !known {
		return samples
	}
	s.options = append(s.options, option{terms: terms(c.None), credit: read.Bit(c.Lead == 0)})
	return append(samples, s)
}

// passes returns a sample for each value and each cell that needed no contest.
func (o *oracle) passes(fields []*schema.Field, outcomes []decide.Outcome, p *page.Page) (samples []sample) {
	add := func(q candidate.Query, out decide.Outcome, weight float64) {
		if !out.Found() || out.Contest != nil || q.InRows() && out.Pass == score.Unchecked {
			return
		}
		if credit := o.credit(&q, out.Items, q.Field.Variants[0].Run); credit != unknown {
			samples = append(samples, sample{from: o.from, weight: weight, pass: out.Pass, good: credit > 0})
		}
	}
	for i, out := range outcomes {
		q := candidate.Query{Page: p, Field: fields[i], Path: []string{fields[i].Name}}
		add(q, out, 1)
		rows := p.Records(read.Nodes(out.Items), fields[i].Variants[0].Run)
		for r, cells := range out.Cells {
			for k, cell := range cells {
				column := candidate.Query{Page: p, Field: out.Columns[k], Path: []string{recordsField, out.Columns[k].Name}, Scopes: rows[r : r+1]}
				add(column, cell, 1/math.Sqrt(float64(len(rows))))
			}
		}
	}
	return samples
}

func terms(e score.Evidence) (sparse []term) {
	for f, v := range e {
		if v != 0 {
			sparse = append(sparse, term{int32(f), v})
		}
	}
	return sparse
}
