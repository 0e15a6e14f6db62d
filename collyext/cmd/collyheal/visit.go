package main

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/collyheal/collyheal/collyext/internal/labelfile"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/unstable"
)

// pageFlags are the flags of the subcommands that decide the fields of pages.
type pageFlags struct {
	url           string
	minConfidence float64
}

// A visit is one PAGE argument, read. It has a page, or the reason why it is none.
type visit struct {
	source  string
	page    robust.Page
	refusal string
}

func (v visit) extract(set *robust.Set, opts robust.ExtractOptions) robust.Result {
	if v.refusal != "" {
		return set.Refuse(v.refusal)
	}
	return set.Extract(v.page, opts)
}

func (p *pageFlags) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&p.url, "url", "", "the `URL` that a file came from, to resolve its links; it is not fetched")
	cmd.Flags().Float64Var(&p.minConfidence, "min-confidence", robust.DefaultMinConfidence, "accept a value from this `CONFIDENCE` on, between 0 and 1")
}

func (p *pageFlags) options(sources []string) (robust.ExtractOptions, error) {
	if inRange := p.minConfidence >= 0 && p.minConfidence <= 1; !inRange {
		return robust.ExtractOptions{}, fmt.Errorf("--min-confidence is between 0 and 1, not %v", p.minConfidence)
	}
	if first := slices.Index(sources, "-"); first >= 0 && slices.Contains(sources[first+1:], "-") {
		return robust.ExtractOptions{}, errors.New("standard input holds one page, but - is given twice")
	}
	// In the library, zero stands for the default.
	return robust.ExtractOptions{MinConfidence: max(p.minConfidence, math.SmallestNonzeroFloat64)}, nil
}

func (p *pageFlags) read(cmd *cobra.Command, source string) (visit, error) {
	page, err := readPage(cmd.Context(), source, cmd.InOrStdin())
	v := visit{source: redact(source), page: page.Page}
	if unfit, ok := errors.AsType[unfitError](err); ok {
		v.refusal, err = unfit.Error(), nil
	}
	if !labelfile.IsURL(source) {
		v.page.URL = unstable.WithoutLogin(p.url)
	}
	return v, err
}

// each reads the sources in turn. One that cannot be read does not stop the others,
// and is reported at the end; an error from use does.
func (p *pageFlags) each(cmd *cobra.Command, sources []string, use func(visit) error) error {
	var unread []error
	for _, source := range sources {
		v, err := p.read(cmd, source)
		if interrupted := cmd.Context().Err(); interrupted != nil {
			return interrupted
		}
		if err != nil {
			unread = append(unread, err)
		} else if err := use(v); err != nil {
			return err
		}
	}
	return errors.Join(unread...)
}
