package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/internal/judge"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A reporter tells how weights do on the sites that they were not fitted on. It is the quick
// look while features change: it does not repair, and grades records column by column.
type reporter struct {
	enabled, failures bool
	minConfidence     float64
}

type verdict struct {
	rows []string
	grade
	line string
}

func (r reporter) print(cases []*testCase, fitted [2]*weights) error {
	if !r.enabled {
		return nil
	}
	verdicts := make([][]verdict, len(cases))
	err := each(cases, func(i int, c *testCase) (err error) {
		verdicts[i], err = r.judge(c, fitted[1-c.Fold])
		return err
	})
	counts := map[string][missed + 1]float64{}
	for _, v := range slices.Concat(verdicts...) {
		if r.failures && v.grade >= wrong {
			fmt.Println(v.line)
		}
		for _, row := range v.rows {
			count := counts[row]
			count[v.grade]++
			counts[row] = count
		}
	}
	for _, row := range slices.Sorted(maps.Keys(counts)) {
		n := counts[row]
		all := n[right] + n[near] + n[wrong] + n[missed]
		fmt.Printf("%-28s %5.0f values, %5.1f%% right or close, %5.1f%% wrong\n", row, all, 100*(n[right]+n[near])/all, 100*n[wrong]/all)
	}
	return err
}

func (r reporter) judge(c *testCase, w *weights) (verdicts []verdict, err error) {
	for number, e := range c.Tests {
		if c.Suite == "back" {
			break
		}
		answers, err := r.answers(c, e, w)
		if err != nil {
			return nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(e.Fields)) {
			want, o := e.Fields[name], answers[name]
			v := verdict{rows: c.rows(name, want), grade: gradeOf(want, read.Texts(o.Items))}
			if v.grade == near && c.Suite != "drift" {
				v.grade = wrong
			} else if v.grade == right && c.Suite == "absent" && o.Status == judge.Failed {
				v.grade = missed
			}
			if o.Found() && !strings.HasPrefix(c.Suite, "made") {
				v.rows = append(v.rows, fmt.Sprintf("confidence from %.1f", float64(int(10*min(0.99, o.Confidence)))/10))
			}
			v.line = fmt.Sprintf("%s %s page-%d %s: want %s got %s (%.2f; %s) %s", v.grade, c.ID, number, name,
				brief(want.texts), brief(read.Texts(o.Items)), o.Confidence, read.Clip(o.Reason, 30), heard(o, want))
			verdicts = append(verdicts, v)
		}
	}
	return verdicts, nil
}

func (r reporter) answers(c *testCase, e *entry, w *weights) (map[string]judge.Outcome, error) {
	answers := map[string]judge.Outcome{}
	page, err := c.page(e)
	if c.known == nil || err != nil {
		return answers, err
	}
	outcomes, refusal := c.known.Extract(page, judge.Options{MinConfidence: r.minConfidence, Weights: w})
	for i, o := range outcomes {
		if refusal != "" {
			o = judge.Outcome{Status: judge.Failed, Reason: refusal}
		}
		answers[c.known.Fields[i].Name] = o
		for k, cell := range o.Columns {
			column := o
			column.Items = nil
			for _, row := range o.Cells {
				column.Items, column.Reason = append(column.Items, row[k].Items...), cmp.Or(row[k].Reason, column.Reason)
			}
			answers[cell.Name] = column
		}
	}
	return answers, nil
}

func (c *testCase) rows(field string, want value) []string {
	switch {
	case c.Suite == "absent" && len(want.texts) > 0:
		return []string{"absent, other fields"}
	case c.Suite != "drift":
		return []string{c.Suite}
	}
	rows := []string{"drift/" + c.View}
	if !slices.ContainsFunc(c.Examples, func(e *entry) bool { return gradeOf(want, e.Fields[field].texts) == right }) {
		rows = append(rows, rows[0]+", new values")
	}
	return rows
}

func brief(texts []string) string {
	if len(texts) == 0 {
		return "null"
	}
	return fmt.Sprintf("%d:%q", len(texts), read.Clip(texts[0], 45))
}

// heard says how the right value fared in the hearing.
func heard(o judge.Outcome, want value) string {
	for rank, c := range o.Heard {
		if gradeOf(want, read.Texts(c.Items)) <= near {
			return fmt.Sprintf("heard at rank %d, %.2f", rank+1, c.Confidence)
		}
	}
	if o.Heard == nil {
		return "no hearing"
	}
	return "not heard"
}
