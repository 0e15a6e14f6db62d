package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/collyheal/collyheal/collyext/internal/labelfile"
	"github.com/collyheal/collyheal/collyext/internal/runs"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

type extractor struct {
	pages      pageFlags
	heal       bool
	noFallback bool
	model      modelChoice

	failed  int   // the number of pages with a failed field
	unsaved error // of the latest repair that could not be saved
}

func extractCommand() *cobra.Command {
	var e extractor
	cmd := &cobra.Command{
		Use:   "extract WRAPPERS PAGE... [flags]",
		Short: "Extract the fields from pages, one JSON line a page",
		Long: `Extract prints each page's fields, and for each field how it was found and how surely.

A PAGE is a file, a URL, or - for standard input. When all pages are files, nothing is
fetched. A page of a new layout waits for the next few, from which that layout is learnt.
Without --heal, nothing is written. The exit status is 1 if a field or a cell has failed.`,
		Example: `  collyheal extract wrappers.json saved/*.html
  collyheal extract wrappers.json https://films.example/title/7 --heal
  curl -s https://films.example/title/7 | collyheal extract wrappers.json - --url https://films.example/title/7`,
		Args: arguments,
		RunE: func(cmd *cobra.Command, args []string) error { return e.extract(cmd, args[0], args[1:]) },
	}
	e.pages.addFlags(cmd)
	cmd.Flags().BoolVar(&e.heal, "heal", false, "save repairs to WRAPPERS, and keep a memory of the site beside it")
	cmd.Flags().BoolVar(&e.noFallback, "no-fallback", false, "use each field's primary wrapper alone and unchecked")
	e.model.addFlags(cmd)
	return cmd
}

func (e *extractor) extract(cmd *cobra.Command, wrappers string, sources []string) error {
	defer runtime.KeepAlive(ballast(8))
	opts, err := e.pages.options(sources)
	if err != nil {
		return err
	}
	opts.PrimaryOnly = e.noFallback
	learning, err := e.model.options()
	if err != nil {
		return err
	}
	defer e.model.close()
	s, err := openShelf(wrappers)
	if err != nil {
		return err
	}
	defer s.close()

	if e.heal {
		err = e.extractAndHeal(cmd, s, sources, opts, learning)
	} else {
		err = e.extractOnly(cmd, s, sources, opts, learning)
	}
	if err == nil && e.unsaved == nil && e.failed > 0 {
		return failedError{fmt.Errorf("a field failed on %d of %s", e.failed, counted(len(sources), "page"))}
	}
	return errors.Join(err, e.unsaved)
}

func (e *extractor) print(cmd *cobra.Command, v visit, result robust.Result) error {
	for _, value := range result.Fields {
		if newEvidence(value).failed() {
			e.failed++
			break
		}
	}
	if result.Refusal != "" {
		complain(cmd.ErrOrStderr(), fmt.Errorf("%s: %s", v.source, result.Refusal))
	}
	return printJSON(cmd.OutOrStdout(), newLine(v, result), "")
}

func (e *extractor) extractOnly(cmd *cobra.Command, s shelf, sources []string, opts robust.ExtractOptions, learning robust.LearnOptions) error {
	ctx := cmd.Context()
	healing := heal.Options{Learn: learning, OnEvent: func(event heal.Event) {
		switch event.Kind {
		case heal.Repaired:
			fmt.Fprintf(cmd.ErrOrStderr(), "The pages have a layout that %s lacks. It was learnt for this call only; --heal saves it.\n", printable(s.title))
		case heal.MemoryLost:
			tell(cmd.ErrOrStderr(), s.title, event)
		}
	}}
	if len(sources) == 1 {
		healing.Mode = heal.Off
	}
	healer := heal.New(newScratchStore(s.store), s.name, healing)
	if err := healer.Load(ctx); err != nil {
		return s.explain(err)
	}
	stored := healer.Set()
	return e.readAll(cmd, healer, sources, opts, func(v visit, result robust.Result) error {
		if healer.Set().Revision() != stored.Revision() {
			markUnsaved(result, stored.Extract(v.page, robust.ExtractOptions{PrimaryOnly: true}))
		}
		return e.print(cmd, v, result)
	})
}

// markUnsaved calls a value relocated if its primary is not the stored one, since the stored set would not say "primary" of it.
func markUnsaved(result, stored robust.Result) {
	for name, v := range result.Fields {
		if v.Status == robust.Primary && !reflect.DeepEqual(v.Label(), stored.Fields[name].Label()) {
			v.Status, v.Reason = robust.Relocated, "its wrapper was learnt from these pages, and is not saved"
			result.Fields[name] = v
		}
	}
}

// readAll passes the result for each source to use, and returns when the healer has finished too.
func (e *extractor) readAll(cmd *cobra.Command, healer *heal.Healer, sources []string, opts robust.ExtractOptions, use func(visit, robust.Result) error) error {
	ahead := lookahead{healer: healer, opts: opts, use: use}
	unread := e.pages.each(cmd, sources, func(v visit) error { return ahead.add(cmd.Context(), v) })
	if err := cmp.Or(ahead.finish(), healer.Wait(cmd.Context())); err != nil {
		return err
	}
	return unread
}

func (e *extractor) extractAndHeal(cmd *cobra.Command, s shelf, sources []string, opts robust.ExtractOptions, learning robust.LearnOptions) error {
	ctx := cmd.Context()
	healing := heal.Options{Learn: learning, OnEvent: func(event heal.Event) {
		if event.Kind == heal.StoreFailed {
			e.unsaved = fmt.Errorf("could not save to %s: %w", s.title, event.Err)
		}
		tell(cmd.ErrOrStderr(), s.title, event)
	}}
	if slices.ContainsFunc(sources, labelfile.IsURL) {
		healing.Fetch = refetch
	}
	healer := heal.New(s.store, s.name, healing)
	if err := healer.Load(ctx); err != nil {
		return s.explain(err)
	}
	// One call may have one page, and the next a thousand.
	r, err := startRun(ctx, s, "extract", standardOf(healer.Set(), runs.Bounds{Size: 1}), cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	unread := e.readAll(cmd, healer, sources, opts, func(v visit, result robust.Result) error {
		r.add(v, result)
		return e.print(cmd, v, result)
	})
	if ctx.Err() != nil {
		return unread
	}
	r.warnOfAbsences(cmd.ErrOrStderr())
	return errors.Join(unread, r.save(ctx))
}

// refetch serves repairs. Their addresses come from a stored set, and must not lead to a file.
func refetch(ctx context.Context, url string) (robust.Page, error) {
	if !labelfile.IsURL(url) {
		return robust.Page{}, fmt.Errorf("%s is not a web address", redact(url))
	}
	page, err := readPage(ctx, url, nil)
	return page.Page, err
}

func tell(w io.Writer, title string, event heal.Event) {
	switch event.Kind {
	case heal.Repaired:
		if event.Unsaved {
			fmt.Fprintf(w, "Made a repair for this run, which could not be saved to %s.\n", printable(title))
		} else {
			fmt.Fprintf(w, "Repaired %s.\n", printable(title))
		}
		printRevision(w, event.Revision)
	case heal.MemoryLost:
		warn(w, "%s: %w", title, event.Err)
	case heal.RepairFailed:
		warn(w, "%s was not repaired: %w", title, event.Err)
	}
}
