package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/judge"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A sample is one hearing with its answer, or one value that needed none.
type sample struct {
	from   *testCase
	weight float64
	form   judge.Form
	// options are the candidates and, last, "none of these".
	options []option
	// shortcut is set instead for a value that skipped the hearing.
	shortcut shortcut
	good     bool
}

type option struct {
	terms  []term
	credit float64 // 1 for the right value, less for a close one
}

type term struct {
	feature int32
	value   float32
}

type shortcut int

const (
	corroborated shortcut = iota + 1
	alone
	unchecked
)

// suiteWeights keep the suites with many pages of few sites from outweighing the rest.
var suiteWeights = map[string]float64{"drift": 1, "back": 0.7, "gone": 1, "absent": 0.7, "step": 0.3, "life": 0.4,
	"steady": 0.4, "records": 1, "made": 0.35, "made records": 0.7}

const (
	// cutWeight is that of a page with a field cut out. It sets how readily the scorer says "none".
	cutWeight  = 0.35
	nearCredit = 0.4
)

func (c *testCase) page(e *entry) (*read.Page, error) {
	body, err := c.body(e)
	if err != nil {
		return nil, err
	}
	tree, err := dom.Parse(body, "")
	if err != nil {
		return nil, err
	}
	return read.NewPage(tree, e.URL), nil
}

func hearAll(cases []*testCase) ([]sample, error) {
	samples := make([][]sample, len(cases))
	err := each(cases, func(i int, c *testCase) error {
		for _, e := range c.Tests {
			if c.known == nil {
				break
			}
			page, err := c.page(e)
			if err != nil {
				return err
			}
			samples[i] = slices.Concat(samples[i], c.hear(page, e.Fields, suiteWeights[c.Suite]), c.shortcuts(page, e))
			if c.View == "markup" && (c.Suite == "drift" || c.Suite == "back") {
				samples[i] = append(samples[i], c.hearCut(page, e)...)
			}
		}
		return nil
	})
	return slices.Concat(samples...), err
}

// hear returns a sample for each field whose truth is known. The right answers take the place
// of the weights, so that what one field takes from another does not depend on an earlier fit.
func (c *testCase) hear(page *read.Page, truth map[string]value, weight float64) (samples []sample) {
	c.known.Extract(page, judge.Options{MinConfidence: 0.5, HearAll: true, Oracle: func(h *judge.Hearing) (best *judge.Candidate) {
		s := sample{from: c, weight: weight, form: h.Form}
		want, known := truth[h.Path[len(h.Path)-1]]
		bestCredit := 0.0
		for _, candidate := range h.Candidates {
			credit := [...]float64{right: 1, near: nearCredit, wrong: 0}[gradeOf(want, read.Texts(candidate.Items))]
			if h.Form == judge.Rows {
				known, credit = true, rowsCredit(page, candidate, truth)
			} else if credit < 1 && strings.HasPrefix(c.Suite, "made") {
				credit = 0
			}
			if s.options = append(s.options, option{terms(&candidate.Evidence), credit}); credit > bestCredit {
				best, bestCredit = candidate, credit
			}
		}
		none := option{terms: terms(&h.None)}
		if best == nil {
			none.credit = 1
		}
		if s.options = append(s.options, none); known {
			samples = append(samples, s)
		}
		return best
	}})
	return samples
}

func terms(e *judge.Evidence) (sparse []term) {
	for f, v := range e {
		if v != 0 {
			sparse = append(sparse, term{int32(f), v})
		}
	}
	return sparse
}

// rowsCredit is 1 for rows that show the records in order, with at most a few others between them.
func rowsCredit(page *read.Page, c *judge.Candidate, columns map[string]value) float64 {
	var texts []string
	for _, row := range page.Rows(read.Nodes(c.Items), c.Run()) {
		texts = append(texts, read.Fold(page.RunText(row)))
	}
	for _, column := range columns {
		shown := 0
		for _, text := range texts {
			if shown < len(column.texts) && strings.Contains(text, read.Fold(column.texts[shown])) {
				shown++
			}
		}
		isLink := len(column.texts) > 0 && strings.Count(column.texts[0], "/") > 0 && read.HasLetter(column.texts[0])
		if len(column.texts) > 0 && (len(texts) > 2*len(column.texts) || !isLink && 10*shown < 9*len(column.texts)) {
			return 0
		}
	}
	return 1
}

// hearCut hears each field on the page without that field's value.
func (c *testCase) hearCut(page *read.Page, e *entry) (samples []sample) {
	texts := page.Texts()
	for _, name := range slices.Sorted(maps.Keys(e.Fields)) {
		script, want := change.NewScript(page.Tree), e.Fields[name]
		for n := dom.Node(1); int(n) < page.Len(); n++ {
			if text := texts.Of(n); text != "" && slices.ContainsFunc(want.texts, func(w string) bool {
				return len(text) < 2*len(w) && len(w) < 2*len(text) && (read.Same(w, text) || page.Kind(n) == dom.Text && recut(w, text))
			}) {
				script.Remove(n)
				n = page.End(n) - 1
			}
		}
		out, err := change.Apply(page.Tree, script.Future())
		if err != nil || len(script.Future()) < len(want.texts) {
			continue
		}
		only := *c
		only.known = &judge.Knowledge{Templates: c.known.Templates,
			Fields: slices.DeleteFunc(slices.Clone(c.known.Fields), func(f *judge.Field) bool { return f.Name != name })}
		samples = append(samples, only.hear(read.NewPage(out.Tree, e.URL), e.Fields, cutWeight*suiteWeights[c.Suite])...)
	}
	return samples
}

// shortcuts grades the values that need no hearing, on the corpus as it is.
func (c *testCase) shortcuts(page *read.Page, e *entry) (samples []sample) {
	if c.Suite == "back" || strings.HasPrefix(c.Suite, "made") {
		return nil
	}
	for _, primaryOnly := range []bool{false, true} {
		outcomes, _ := c.known.Extract(page, judge.Options{PrimaryOnly: primaryOnly, Oracle: func(*judge.Hearing) *judge.Candidate { return nil }})
		for i, o := range outcomes {
			want, known := e.Fields[c.known.Fields[i].Name]
			if !known || !o.Found() {
				continue
			}
			s := sample{from: c, shortcut: alone, good: gradeOf(want, read.Texts(o.Items)) <= near}
			switch {
			case primaryOnly:
				s.shortcut = unchecked
			case o.Corroborated:
				s.shortcut = corroborated
			}
			samples = append(samples, s)
		}
	}
	return samples
}
