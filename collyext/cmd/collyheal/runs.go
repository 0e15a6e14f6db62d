package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/collyheal/collyheal/collyext/internal/runs"
	"github.com/collyheal/collyheal/collyext/internal/tally"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

// A counter counts the pages of one call, to be compared with those of earlier ones.
type counter struct {
	shelf    shelf
	job      string
	book     *runs.Book
	standard runs.Standard
	tally    tally.Tally
	gone     []tally.Absence
}

func startRun(ctx context.Context, s shelf, job string, standard runs.Standard, stderr io.Writer) (*counter, error) {
	book, err := runs.Open(ctx, s.store, s.name)
	if errors.Is(err, heal.ErrDamaged) {
		warn(stderr, "%s: %w", s.title, err)
	} else if err != nil {
		return nil, err
	}
	r := &counter{shelf: s, job: job, book: book, standard: standard}
	r.tally.Resume(book.History)
	return r, nil
}

func standardOf(set *robust.Set, bounds runs.Bounds) runs.Standard {
	return runs.Standard{Bounds: bounds, Examples: tally.Examples(set, func(path []string) string { return strings.Join(path, "/") })}
}

func (r *counter) add(v visit, result robust.Result) {
	page := tally.Page{Address: v.page.URL, Refused: result.Refusal != ""}
	page.NoteAll("", result.Fields)
	r.gone = append(r.gone, r.tally.Add(page)...)
}

func (r *counter) save(ctx context.Context) error {
	if _, err := r.book.Save(ctx, r.tally.Run(r.job), r.standard); err != nil {
		return fmt.Errorf("could not record the run for %s: %w", r.shelf.title, err)
	}
	return nil
}

// faults returns what looks wrong beside the earlier runs. It leaves out failures, which the commands report page by page.
func (r *counter) faults() []string {
	standard, run := r.standard, r.tally.Run(r.job)
	standard.Bounds.Failed = 1
	if len(r.book.History) == 0 { // a fallback alone fails only a strict check
		standard.Bounds.Healed, standard.Bounds.Fill = 1, 1
	}
	run.Findings = standard.Judge(r.book.History, run)
	return run.Faults()
}

func (r *counter) warnOfAbsences(stderr io.Writer) {
	for _, a := range append(r.gone, r.tally.NeverFound()...) {
		warn(stderr, "%q has been absent on the last %s", a.Field, counted(a.Pages, "page"))
	}
}

func addBoundFlags(cmd *cobra.Command, b *runs.Bounds) {
	d := runs.Defaults
	cmd.Flags().Float64Var(&b.Fill, "max-fill-drop", d.Fill, "the `SHARE` by which a field may be found less often than in earlier runs")
	cmd.Flags().Float64Var(&b.Size, "max-size-drop", d.Size, "the `SHARE` by which the pages, or the rows a page, may be fewer")
	cmd.Flags().Float64Var(&b.Healed, "max-healed-rise", d.Healed, "by what `SHARE` of its values a field may need a fallback more often")
	cmd.Flags().Float64Var(&b.Constant, "max-constant-rise", d.Constant, "by what `SHARE` of its values a field may repeat itself more often")
}
