package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/collyheal/collyheal/collyext/internal/labelfile"
	"github.com/collyheal/collyheal/collyext/internal/save"
	"github.com/collyheal/collyheal/models/mdl"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/unstable"
)

const (
	// A table is cut to fit a wide terminal.
	discoverColumns   = 6
	discoverCellWidth = 28
)

// A discovery is one call of the discover subcommand.
type discovery struct {
	top, rows, list int
	out, url        string
	force           bool
}

func discoverCommand() *cobra.Command {
	var d discovery
	cmd := &cobra.Command{
		Use:   "discover PAGE [--out EXAMPLES] [--list N]",
		Short: "Find a page's lists without labels, and write one as an examples file",
		Long: `Discover shows the likeliest lists of a page as tables. With --out it writes one of them as
an examples file for learn, in which you can rename and delete columns. A PAGE is a file, "-" or
a URL; in the last two cases a copy of it is saved beside the examples file.`,
		Example: `  collyheal discover page.html
  collyheal discover page.html --list 2 --out examples.yaml
  collyheal learn examples.yaml --out wrappers.json`,
		Args:                  arguments,
		DisableFlagsInUseLine: true,
		RunE:                  func(cmd *cobra.Command, args []string) error { return d.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.IntVar(&d.top, "top", 3, "show the best `N` lists")
	flags.IntVar(&d.rows, "rows", 5, "show `N` rows of each")
	flags.IntVar(&d.list, "list", 0, "show and write only list number `N` (by default, the first is written)")
	flags.StringVar(&d.out, "out", "", "write the list to the file `EXAMPLES`, as YAML, or as JSON if it is named so")
	flags.StringVar(&d.url, "url", "", "the `URL` that a page in a file came from")
	flags.BoolVar(&d.force, "force", false, "let --out replace files")
	return cmd
}

func (d *discovery) run(cmd *cobra.Command, source string) error {
	if min(d.top, d.rows) < 1 || cmd.Flags().Changed("list") && d.list < 1 {
		return usageError(cmd, errors.New("--top, --rows and --list count from 1"))
	}
	page, err := readPage(cmd.Context(), source, cmd.InOrStdin())
	if err != nil {
		return err
	}
	lists, err := mdl.Discover(cmd.Context(), page.Tree)
	switch {
	case err != nil:
		return err
	case len(lists) == 0:
		return failedError{fmt.Errorf("%s: no list found; one that a script builds is not in the page's HTML", redact(source))}
	case d.list > len(lists):
		return fmt.Errorf("--list %d: the last list of %s is number %d", d.list, redact(source), len(lists))
	}
	err = d.show(cmd.OutOrStdout(), lists)
	if err != nil || d.out == "" {
		return err
	}
	page.URL = unstable.CleanURL(cmp.Or(page.URL, d.url))
	chosen := max(d.list, 1)
	labels, err := learnableExcerpt(cmd.Context(), page.Page, lists[chosen-1])
	if err != nil {
		return failedError{fmt.Errorf("list %d was not written, as learn would refuse it; try another with --list: %w", chosen, err)}
	}
	if err := d.write(labels, source, page); err != nil {
		return err
	}
	for _, caveat := range labels.caveats() {
		fmt.Fprintln(cmd.ErrOrStderr(), printable(caveat))
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Wrote list %d to %s. Rename or delete its columns as you like, then run learn on it.\n",
		chosen, printable(d.out))
	return nil
}

func (d *discovery) show(w io.Writer, lists []mdl.List) error {
	from, to := 0, min(d.top, len(lists))
	if d.list > 0 {
		from, to = d.list-1, d.list
	}
	for i := from; i < to; i++ {
		list := lists[i]
		if i > from {
			fmt.Fprintln(w)
		}
		fmt.Fprintf(w, "List %d of %d: %d rows\n", i+1, len(lists), len(list.Rows))
		shown := min(discoverColumns, len(list.Columns))
		var table [][]string
		for _, row := range slices.Concat([][]string{list.Columns}, list.Rows[:min(d.rows, len(list.Rows))]) {
			cells := make([]string, shown)
			for j := range cells {
				cells[j] = clip(cmp.Or(row[j], "-"), discoverCellWidth)
			}
			table = append(table, cells)
		}
		if err := printTable(w, table); err != nil {
			return err
		}
		if more := list.Columns[shown:]; len(more) > 0 {
			fmt.Fprintln(w, "More columns:", printable(strings.Join(more, ", ")))
		}
	}
	return nil
}

// write saves the examples file. A page that is no file is saved too: its rows are the labels,
// and they would soon be gone from a live site.
func (d *discovery) write(labels excerpt, source string, page download) error {
	pageFile := source
	copied := source == "-" || labelfile.IsURL(source)
	if copied {
		pageFile = strings.TrimSuffix(d.out, filepath.Ext(d.out)) + ".page.html"
	}
	if err := d.mayWrite(pageFile, copied); err != nil {
		return err
	}
	example := labelfile.Example{Page: relativeTo(d.out, pageFile), URL: page.URL, Labels: labels.labels()}
	text, err := labelfile.File{Examples: []labelfile.Example{example}, Order: labels.list.Columns}.Format(d.out)
	if err != nil {
		return err
	}
	if copied {
		body, err := dom.Decode(page.body, page.contentType)
		if err != nil {
			return err
		}
		if err := save.File(pageFile, body); err != nil {
			return err
		}
	}
	if err := save.File(d.out, text); err != nil {
		return fmt.Errorf("writing %s: %w", d.out, err)
	}
	return nil
}

// mayWrite guards the page, and labels that someone may have spent time on.
func (d *discovery) mayWrite(pageFile string, copied bool) error {
	_, outErr := os.Stat(d.out)
	_, pageErr := os.Stat(pageFile)
	switch {
	case sameFile(d.out, pageFile):
		return fmt.Errorf("--out %s is the page itself", d.out)
	case !d.force && outErr == nil:
		return fmt.Errorf("%s exists; add --force to replace it", d.out)
	case !d.force && copied && pageErr == nil:
		return fmt.Errorf("%s exists; add --force to replace it", pageFile)
	}
	return nil
}

// relativeTo returns the path of page as seen from the examples file, as far as there is one.
func relativeTo(examples, page string) string {
	dir, dirErr := filepath.Abs(filepath.Dir(examples))
	page, pageErr := filepath.Abs(page)
	relative, err := filepath.Rel(dir, page)
	if errors.Join(dirErr, pageErr, err) == nil {
		page = relative
	}
	return filepath.ToSlash(page)
}
