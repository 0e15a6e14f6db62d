package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/collyheal/collyheal/models/mdl"
	"github.com/collyheal/collyheal/robust"
)

const (
	excerptField = "rows"
	excerptRows  = 3
)

// An excerpt is the rows and columns of a discovered list that serve as its labels.
type excerpt struct {
	list          mdl.List
	rows, columns []int
	// found is how many rows the wrappers learnt from it give on the same page.
	found int
}

// learnableExcerpt tries a few choices of rows, and returns the one from which most of the list
// is learnt. Discovery goes by likeness, which a wrapper cannot always express.
func learnableExcerpt(ctx context.Context, page robust.Page, list mdl.List) (excerpt, error) {
	var best excerpt
	var failure error
	for _, rows := range [][]int{tellingRows(list), rowsFrom(list, 0), rowsFrom(list, (len(list.Rows)-1)/2)} {
		e := excerpt{list: list, rows: rows}
		for j := range list.Columns {
			if hasValue(list, rows, j) {
				e.columns = append(e.columns, j)
			}
		}
		if err := e.try(ctx, page); err != nil {
			failure = err
			continue
		}
		if best.rows == nil || e.coverage() > best.coverage() {
			best = e
		}
		if best.caveats() == nil {
			break
		}
	}
	if best.rows == nil {
		return best, failure
	}
	return best, ctx.Err()
}

func rowsFrom(list mdl.List, first int) (rows []int) {
	for i := first; i < min(first+excerptRows, len(list.Rows)); i++ {
		rows = append(rows, i)
	}
	return rows
}

// tellingRows returns the first few rows, the last, which shows how far the list reaches, and
// one for each column that those leave empty.
func tellingRows(list mdl.List) []int {
	rows := append(rowsFrom(list, 0), len(list.Rows)-1)
	for j := range list.Columns {
		if !hasValue(list, rows, j) {
			rows = append(rows, slices.IndexFunc(list.Rows, func(row []string) bool { return row[j] != "" }))
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

func hasValue(list mdl.List, rows []int, column int) bool {
	return slices.ContainsFunc(rows, func(i int) bool { return list.Rows[i][column] != "" })
}

func (e *excerpt) labels() robust.Labels {
	label := robust.Label{Partial: len(e.rows) < len(e.list.Rows)}
	for _, i := range e.rows {
		row := robust.Labels{}
		for _, j := range e.columns {
			row[e.list.Columns[j]] = robust.Label{Text: e.list.Rows[i][j]}
		}
		label.Rows = append(label.Rows, row)
	}
	return robust.Labels{excerptField: label}
}

// try learns from the excerpt, giving up each column that cannot be learnt.
func (e *excerpt) try(ctx context.Context, page robust.Page) error {
	for {
		example := robust.Example{Page: page, Name: "the page", Labels: e.labels()}
		set, err := robust.Learn(ctx, []robust.Example{example}, robust.LearnOptions{})
		if err == nil {
			e.found = len(set.Extract(page, robust.ExtractOptions{}).Fields[excerptField].Items)
			return nil
		}
		fault, ok := errors.AsType[*robust.FieldError](err)
		culprit := slices.IndexFunc(e.columns, func(j int) bool { return ok && fault.Field == excerptField+"/"+e.list.Columns[j] })
		if culprit < 0 || len(e.columns) == 1 {
			return err
		}
		e.columns = slices.Delete(e.columns, culprit, culprit+1)
	}
}

// coverage is the number of columns, scaled down by the rows that are missed or found in excess.
func (e *excerpt) coverage() float64 {
	return float64(len(e.columns)*min(e.found, len(e.list.Rows))) / float64(max(e.found, len(e.list.Rows)))
}

// caveats says how what will be extracted differs from the table that was shown.
func (e *excerpt) caveats() (caveats []string) {
	for j, name := range e.list.Columns {
		if !slices.Contains(e.columns, j) {
			caveats = append(caveats, fmt.Sprintf("The column %q is left out: no wrapper was found for it.", name))
		}
	}
	if e.found != len(e.list.Rows) {
		caveats = append(caveats, fmt.Sprintf("Wrappers learnt from these labels give %d rows, not %d: check what extract prints.",
			e.found, len(e.list.Rows)))
	}
	return caveats
}
