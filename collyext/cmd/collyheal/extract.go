package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

type extractor struct {
	pages      pageFlags
	heal       bool
	noFallback bool
	model      modelChoice
}

func extractCommand() *cobra.Command {
	var e extractor
	cmd := &cobra.Command{
		Use:   "extract WRAPPERS PAGE... [flags]",
		Short: "Extract the fields from pages, one JSON line a page",
		Long: `Extract prints each page's fields, and for each field how it was found and how surely.

A PAGE is a file, a URL, or - for standard input. When all pages are files, nothing is
fetched. Without --heal, nothing is written. The exit status is 1 if a field has failed.`,
		Example: `  collyheal extract wrappers.json saved/*.html
  collyheal extract wrappers.json https://films.example/title/7 --heal
  curl -s https://films.example/title/7 | collyheal extract wrappers.json - --url https://films.example/title/7`,
		Args: arguments,
		RunE: func(cmd *cobra.Command, args []string) error { return e.extract(cmd, args[0], args[1:]) },
	}
	e.pages.addFlags(cmd)
	cmd.Flags().BoolVar(&e.heal, "heal", false, "save repairs to WRAPPERS, and keep the pages gathered for the next one beside it")
	cmd.Flags().BoolVar(&e.noFallback, "no-fallback", false, "use each field's primary wrapper alone and unchecked")
	e.model.addFlags(cmd)
	return cmd
}

func (e *extractor) extract(cmd *cobra.Command, wrappers string, sources []string) error {
	ctx := cmd.Context()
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

	var unsaved error
	healing := heal.Options{Learn: learning, OnEvent: func(event heal.Event) {
		if event.Kind == heal.StoreFailed {
			unsaved = fmt.Errorf("could not save to %s: %w", s.title, event.Err)
		}
		tell(cmd.ErrOrStderr(), s.title, event)
	}}
	if slices.ContainsFunc(sources, isURL) {
		healing.Fetch = refetch
	}
	var set *robust.Set
	var healer *heal.Healer
	if e.heal {
		healer = heal.New(s.store, s.name, healing)
		err = healer.Load(ctx)
		set = healer.Set()
	} else {
		set, err = heal.Load(ctx, s.store, s.name)
	}
	if err != nil {
		return s.explain(err)
	}

	failed := 0
	unread := e.pages.each(cmd, sources, func(v visit) error {
		var result robust.Result
		if healer != nil && v.refusal == "" {
			result = healer.Extract(v.page, opts)
		} else {
			result = v.extract(set, opts)
		}
		if hasFailed(result) {
			failed++
		}
		if result.Refusal != "" {
			complain(cmd.ErrOrStderr(), fmt.Errorf("%s: %s", v.source, result.Refusal))
		}
		if err := printJSON(cmd.OutOrStdout(), newLine(v, result), ""); err != nil || healer == nil {
			return err
		}
		return healer.Wait(ctx) // so that the same pages always meet the same revisions
	})
	if err := errors.Join(unread, unsaved); err != nil {
		return err
	}
	if failed > 0 {
		return failedError{fmt.Errorf("a field failed on %d of %s", failed, counted(len(sources), "page"))}
	}
	return nil
}

func hasFailed(result robust.Result) bool {
	for _, value := range result.Fields {
		if value.Status == robust.Failed {
			return true
		}
	}
	return false
}

// refetch serves repairs. Their addresses come from a stored set, and must not lead to a file.
func refetch(ctx context.Context, url string) (robust.Page, error) {
	if !isURL(url) {
		return robust.Page{}, fmt.Errorf("%s is not a web address", redact(url))
	}
	return readPage(ctx, url, nil)
}

func tell(w io.Writer, title string, event heal.Event) {
	switch event.Kind {
	case heal.Repaired:
		fmt.Fprintf(w, "Repaired %s.\n", printable(title))
		printRevision(w, event.Revision)
	case heal.RepairFailed:
		complain(w, fmt.Errorf("warning: %s was not repaired: %w", title, event.Err))
	}
}
