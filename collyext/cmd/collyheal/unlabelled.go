package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/unstable"
)

// A pageList is the flag --pages. It also takes the arguments that follow it, so that a shell's pattern can.
type pageList struct {
	flags   *pflag.FlagSet
	sources []string
	before  int // how many arguments came before the flag
}

func (p *pageList) String() string { return strings.Join(p.sources, " ") }
func (p *pageList) Type() string   { return "pages" }

func (p *pageList) Set(source string) error {
	if p.sources == nil {
		p.before = p.flags.NArg()
	}
	p.sources = append(p.sources, source)
	return nil
}

// claim takes the pages among some arguments, and returns the rest. If none came before the flag, the last is not a page.
func (p *pageList) claim(args []string) []string {
	switch {
	case p.sources == nil || len(args) == 0:
		return args
	case p.before == 0:
		p.sources = append(p.sources, args[:len(args)-1]...)
		return args[len(args)-1:]
	}
	p.sources = append(p.sources, args[p.before:]...)
	return args[:p.before]
}

// maxUnlabelled keeps the parsed pages to a few hundred megabytes.
const maxUnlabelled = 200

// read passes over what is no page, such as a picture that a pattern has matched.
func (p *pageList) read(ctx context.Context, stdin io.Reader, stderr io.Writer) (examples []robust.Example, err error) {
	sources := p.sources
	if len(sources) > maxUnlabelled {
		warn(stderr, "only the first %d of %d pages are used", maxUnlabelled, len(sources))
		sources = sources[:maxUnlabelled]
	}
	for _, source := range sources {
		page, err := readPage(ctx, source, stdin)
		if unfit, ok := errors.AsType[unfitError](err); ok {
			warn(stderr, "%s is left out: %w", redact(source), unfit)
			continue
		}
		if err != nil {
			return nil, err
		}
		examples = append(examples, robust.Example{Page: page.Page, Name: redact(source)})
	}
	return examples, nil
}

func suggest(w io.Writer, set *robust.Set, examples []robust.Example) {
	if !slices.ContainsFunc(examples, func(e robust.Example) bool { return len(e.Labels) == 0 }) {
		return
	}
	suggestions := unstable.Suggest(set, examples)
	if len(suggestions) == 0 {
		fmt.Fprintln(w, "\nAll the pages without labels are read without doubt.")
		return
	}
	fmt.Fprintln(w, "\nLabels for these pages would help most:")
	for _, s := range suggestions {
		fmt.Fprintln(w, " ", printable(examples[s.Example].Name))
		for _, reason := range s.Reasons {
			fmt.Fprintln(w, "   ", printable(reason))
		}
	}
}
