package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/collyheal/collyheal/collyext/internal/labelfile"
	"github.com/collyheal/collyheal/collyext/internal/labeller"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/unstable"
)

// A labelling is one call of the label subcommand.
type labelling struct {
	out, wrappers, url string
	window             window
	model              modelChoice
}

func labelCommand() *cobra.Command {
	var l labelling
	cmd := &cobra.Command{
		Use:   "label [PAGE...] --out EXAMPLES [flags]",
		Short: "Label pages by pointing, in the browser",
		Long: `Label shows pages in your browser. Click a value and name it, or click a row to get its list.
A table shows at once what is read on all the pages. Saving writes the examples file, the
pages that it needs and the wrappers, and shows a crawler that uses them.

A PAGE is a file or a URL. If EXAMPLES exists, it is opened for editing. End with Ctrl-C:
work that is not saved comes back the next time.`,
		Example: `  collyheal label https://shop.example/item/1 https://shop.example/item/2 --out product.yaml
  collyheal label saved/*.html --out product.yaml --url https://shop.example/item/`,
		Args: arguments,
		RunE: l.run,
	}
	flags := cmd.Flags()
	flags.StringVarP(&l.out, "out", "o", "", "the `EXAMPLES` file to write, as YAML, or as JSON if it is named so")
	flags.StringVar(&l.wrappers, "wrappers", "", "the wrapper `FILE` to write (default: wrappers/NAME.json beside NAME.yaml)")
	flags.StringVar(&l.url, "url", "", "a `URL` that the files came from, to resolve their links; it is not fetched")
	l.window.addFlags(cmd)
	l.model.addFlags(cmd)
	return cmd
}

func (l *labelling) run(cmd *cobra.Command, sources []string) error {
	ctx := cmd.Context()
	stderr := cmd.ErrOrStderr()
	name := strings.TrimSuffix(filepath.Base(l.out), filepath.Ext(l.out))
	wrappers := cmp.Or(l.wrappers, filepath.Join(filepath.Dir(l.out), "wrappers", url.QueryEscape(name)+".json"))
	isExamplesFile := filepath.Clean(wrappers) == filepath.Clean(l.out) || sameFile(wrappers, l.out)
	switch {
	case l.out == "":
		return usageError(cmd, errors.New("--out is missing"))
	case filepath.Ext(wrappers) != ".json" || isExamplesFile:
		return errors.New("--wrappers must name a .json file other than the examples")
	case slices.Contains(sources, "-"):
		return errors.New("a page to label is a file or a URL: save standard input to a file first")
	}
	learning, err := l.model.options()
	if err != nil {
		return err
	}
	defer l.model.close()
	if learning.Model != nil {
		go l.model.start(ctx) // not within a round of learning, which the next click cancels
	}
	file, unsaved, err := l.open(stderr)
	if err != nil {
		return err
	}
	pages, err := l.read(ctx, file.Examples, sources, stderr)
	if err != nil {
		return err
	}
	if len(pages) == 0 {
		return usageError(cmd, errors.New("there is no page to label"))
	}
	session := labeller.New(pages, labeller.Options{Examples: l.out, Wrappers: wrappers, File: file, Unsaved: unsaved, Learn: learning})
	err = l.window.serve(cmd, "Label", session.Handler)
	for _, warning := range session.Close() {
		fmt.Fprintln(stderr, printable(warning))
	}
	return err
}

// open returns the examples to start from: those of a draft, unless the file has been changed since.
func (l *labelling) open(stderr io.Writer) (file labelfile.File, unsaved bool, err error) {
	name := l.out
	draftName := labeller.DraftOf(l.out)
	saved, savedErr := os.Stat(l.out)
	draft, draftErr := os.Stat(draftName)
	switch {
	case draftErr == nil && savedErr == nil && saved.ModTime().After(draft.ModTime()):
		if err := l.setDraftAside(stderr); err != nil {
			return file, false, err
		}
	case draftErr == nil:
		name, unsaved = draftName, true
		fmt.Fprintf(stderr, "Going on with the unsaved work in %s.\n", printable(name))
	}
	isNew := errors.Is(savedErr, fs.ErrNotExist) || savedErr == nil && saved.Size() == 0
	if isNew && !unsaved {
		return file, false, nil
	}
	file, err = readLabelFile(name, stderr)
	return file, unsaved, err
}

func (l *labelling) setDraftAside(stderr io.Writer) error {
	draft, err := os.ReadFile(labeller.DraftOf(l.out))
	if err != nil {
		return err
	}
	backup, err := labeller.BackUp(l.out, draft)
	if err != nil {
		return err
	}
	fmt.Fprintf(stderr, "%s has changed since there was unsaved work on it. That work is now in %s.\n", printable(l.out), printable(backup))
	return os.Remove(labeller.DraftOf(l.out))
}

// read returns the examples' pages, and then those of the sources that are not among them.
func (l *labelling) read(ctx context.Context, examples []labelfile.Example, sources []string, stderr io.Writer) (pages []labeller.Page, err error) {
	for _, source := range sources {
		e := labelfile.Example{Page: relativeTo(l.out, source), URL: l.url}
		if labelfile.IsURL(source) {
			e = labelfile.Example{URL: source}
		}
		isSame := func(known labelfile.Example) bool {
			if e.Page == "" {
				return unstable.CleanURL(known.URL) == unstable.CleanURL(e.URL)
			}
			return sameFile(sourceOf(known, filepath.Dir(l.out)), source)
		}
		if !slices.ContainsFunc(examples, isSame) {
			examples = append(examples, e)
		}
	}
	if len(examples) > maxUnlabelled {
		return nil, fmt.Errorf("%d pages are too many to label: give at most %d", len(examples), maxUnlabelled)
	}
	progress, finish := showProgress(stderr, "reading")
	defer finish()
	for i, e := range examples {
		progress(i, len(examples))
		page, err := readExample(ctx, e, filepath.Dir(l.out))
		if _, unfit := errors.AsType[unfitError](err); unfit && e.Labels == nil {
			warn(stderr, "left out: %w", err)
			continue
		}
		p := labeller.Page{Page: page.Page, File: e.Page, Address: e.URL, Labels: e.Labels}
		if err == nil && e.Page == "" {
			p.Body, err = dom.Decode(page.body, page.contentType)
		}
		if err != nil {
			return nil, err
		}
		pages = append(pages, p)
	}
	return pages, nil
}
