package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/decide"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/score"
)

// A result is a case's answers as the corpus's scorer reads them. It is the quick
// look while features change, since it learns nothing again and does not repair.
type result struct {
	ID       string                `json:"id"`
	Answers  []map[string]value    `json:"answers"`
	Evidence []map[string]evidence `json:"evidence"`
}

type evidence struct {
	Status     string  `json:"status"`
	Confidence float64 `json:"confidence,omitempty"`
	Reason     string  `json:"reason,omitempty"`
}

func writeAnswers(file string, cases []*testCase, fitted [2]*score.Weights) error {
	lines := make([][]byte, len(cases))
	err := each(cases, func(i int, c *testCase) error {
		r := result{ID: c.ID, Answers: []map[string]value{}, Evidence: []map[string]evidence{}}
		for k := 0; c.real && c.set != nil && k < len(c.Tests); k++ {
			root, err := c.parse(c.Tests[k])
			if err != nil {
				return err
			}
			r.add(c, pageOf(root, c.Tests[k]), decide.Options{Arbiter: fitted[1-c.Fold], MinConfidence: robust.DefaultMinConfidence})
		}
		if c.real {
			lines[i] = append(must(json.Marshal(r)), '\n')
		}
		return nil
	})
	return errors.Join(err, os.WriteFile(file, slices.Concat(lines...), 0o644))
}

func (r *result) add(c *testCase, p *read.Page, opts decide.Options) {
	answers, why := map[string]value{}, map[string]evidence{}
	outcomes, refusal := decide.Page(c.set, page.New(p), opts)
	for i, o := range outcomes {
		if refusal != "" {
			o = decide.Outcome{Status: decide.Failed, Reason: refusal}
		}
		f := c.set.Fields[i]
		answers[f.Name], why[f.Name] = value{read.Texts(o.Items), f.Kind != schema.Text}, evidence{o.Status.String(), o.Confidence, o.Reason}
		for k, cell := range o.Columns {
			column := value{list: true}
			for _, row := range o.Cells {
				column.texts = append(column.texts, strings.Join(read.Texts(row[k].Items), " "))
				why[cell.Name] = evidence{Reason: cmp.Or(why[cell.Name].Reason, row[k].Reason)}
			}
			answers[cell.Name] = column
			delete(answers, f.Name)
		}
	}
	r.Answers, r.Evidence = append(r.Answers, answers), append(r.Evidence, why)
}
