package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/collyheal/collyheal/collyext/internal/save"
	"github.com/collyheal/collyheal/models/treeedit"
	"github.com/collyheal/collyheal/robust/dom"
)

// A training is one call of the train subcommand.
type training struct {
	out, start string
	top        int
	pairs      int // that were read
}

func trainCommand() *cobra.Command {
	var t training
	cmd := &cobra.Command{
		Use:   "train SNAPSHOTS --out MODEL [--model-file FILE]",
		Short: "Train the tree-edit model on dated snapshots of your own pages",
		Long: `Train learns how your sites change, starting from the default tree-edit model, and prints
the tags and attributes that changed most. Give the result to learn with --model-file.

SNAPSHOTS is a folder of HTML files with a date, year first, somewhere in their paths. Files whose
paths differ only in the date are one page, and each is compared with the next:

  shop/kettle/2025-01-31.html    or  2025-01-31/kettle.html    or  kettle-20250131.html
  shop/kettle/2025-03-02.html        2025-03-02/kettle.html        kettle-20250302.html`,
		Example: `  collyheal train snapshots --out model.json
  collyheal learn examples.yaml --out wrappers.json --model-file model.json`,
		Args:                  arguments,
		DisableFlagsInUseLine: true,
		RunE:                  func(cmd *cobra.Command, args []string) error { return t.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVar(&t.out, "out", "", "write the trained model to the file `MODEL`")
	flags.StringVar(&t.start, "model-file", "", "start from the trained model in `FILE` instead of the default")
	flags.IntVar(&t.top, "top", 8, "show the `N` most volatile of each kind")
	return cmd
}

func (t *training) run(cmd *cobra.Command, folder string) error {
	if t.out == "" {
		return usageError(cmd, errors.New("--out is missing"))
	}
	if t.top < 0 {
		return usageError(cmd, errors.New("--top must not be negative"))
	}
	if err := mayWriteModel(t.out); err != nil {
		return err
	}
	start := treeedit.Default()
	if t.start != "" {
		var err error
		if start, err = readTrainedModel(t.start); err != nil {
			return err
		}
	}
	stderr := cmd.ErrOrStderr()
	snapshots, err := findSnapshots(folder, stderr)
	if err != nil {
		return err
	}

	// Reading and aligning take about as long as fitting, so each has half of the bar.
	update, finish := showProgress(stderr, "training")
	pairs := t.read(cmd.Context(), snapshots, stderr, func(done int) { update(done, 2*len(snapshots)) })
	model, report, err := treeedit.Train(cmd.Context(), pairs, treeedit.TrainOptions{
		Start: start, Progress: func(done, total int) { update(len(snapshots)+len(snapshots)*done/total, 2*len(snapshots)) },
	})
	finish()
	if err != nil {
		return err
	}
	if err := save.File(t.out, model.Bytes()); err != nil {
		return err
	}
	fmt.Fprintf(stderr, "Trained on %s of snapshots, and wrote %s.\n", counted(t.pairs, "pair"), printable(t.out))
	return t.show(cmd.OutOrStdout(), report)
}

func readTrainedModel(name string) (*treeedit.Model, error) {
	file, err := readFile(name, dom.MaxBytes)
	if err != nil {
		return nil, err
	}
	model, err := treeedit.Parse(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return model, nil
}

// mayWriteModel fails before the work and not after it, and guards a file that is no model.
func mayWriteModel(name string) error {
	if _, err := os.Stat(filepath.Dir(name)); err != nil {
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	if info, err := os.Stat(name); err == nil && info.Size() > 0 {
		if _, err := readTrainedModel(name); err != nil {
			return fmt.Errorf("--out replaces only a trained model: %w", err)
		}
	}
	return nil
}

// read yields each snapshot with the next of its page. One that is no page is passed over,
// since an archive of years has its failed downloads.
func (t *training) read(ctx context.Context, snapshots []snapshot, stderr io.Writer, progress func(done int)) iter.Seq2[treeedit.Pair, error] {
	return func(yield func(treeedit.Pair, error) bool) {
		var previous *dom.Tree
		for i, s := range snapshots {
			progress(i)
			if i > 0 && s.page != snapshots[i-1].page {
				previous = nil
			}
			page, err := readPage(ctx, s.file, nil)
			if _, unfit := errors.AsType[unfitError](err); unfit {
				complain(stderr, fmt.Errorf("passing over %w", err))
				continue
			}
			pair := treeedit.Pair{Site: s.site(), Old: previous, New: page.Tree}
			previous = page.Tree
			if pair.Old == nil && err == nil {
				continue
			}
			t.pairs++
			if !yield(pair, err) {
				return
			}
		}
	}
}

func (t *training) show(w io.Writer, report treeedit.Report) error {
	emptyLine := [][]string{nil}
	return printTable(w, slices.Concat(
		t.section("Tags inserted", report.Inserted), emptyLine,
		t.section("Tags deleted", report.Deleted), emptyLine,
		t.section("Attributes changed", report.Attributes),
	))
}

func (t *training) section(heading string, all []treeedit.Volatility) [][]string {
	const nameWidth = 40
	if len(all) == 0 {
		return [][]string{{heading + ": none"}}
	}
	rows := [][]string{{heading, "share", "count"}}
	for _, v := range all[:min(t.top, len(all))] {
		share := fmt.Sprintf("%.1f%%", 100*float64(v.Changed)/float64(v.Seen))
		rows = append(rows, []string{"  " + clip(v.Name, nameWidth), share, fmt.Sprintf("%d of %d", v.Changed, v.Seen)})
	}
	return rows
}

// A snapshot is a file, and what its path says.
type snapshot struct {
	file string
	page string // the path within the folder, without the date and the extension
	date string // digits alone, which sort by time
}

// site is the first folder that is more than a date. If there is none, all pages are of one site.
func (s snapshot) site() string {
	site, _, _ := strings.Cut(strings.TrimLeft(path.Dir(s.page), "./"), "/")
	return site
}

// datePattern matches a date, year first, down to the month at least and the second at most.
var datePattern = regexp.MustCompile(`(?:^|\D)((?:19|20)\d\d[-_./]?(?:0[1-9]|1[0-2])(?:[-_./]?[0-3]\d(?:[-_.T ]?\d\d(?:[-_.:]?\d\d){1,2})?)?)(?:\D|$)`)

// findSnapshots lists the pages that have two snapshots or more, each from its oldest to its newest.
func findSnapshots(folder string, stderr io.Writer) ([]snapshot, error) {
	names, err := htmlFiles(folder)
	if err != nil {
		return nil, err
	}
	// A page's own name may have a date too, as an article's has. The snapshot's is the one that varies.
	byFirst, byLast := datedFiles(folder, names, false), datedFiles(folder, names, true)
	snapshots := byLast
	if len(byFirst) > len(byLast) {
		snapshots = byFirst
	}
	if len(snapshots) == 0 {
		return nil, fmt.Errorf("%s has %s, and no two of them are one page at two dates\n"+
			"  name them like kettle/2025-01-31.html and kettle/2025-03-02.html, with the year first", folder, counted(len(names), "HTML file"))
	}
	if len(snapshots) < len(names) {
		complain(stderr, fmt.Errorf("passing over %s without a date or without a second snapshot", counted(len(names)-len(snapshots), "file")))
	}
	return snapshots, nil
}

func htmlFiles(folder string) ([]string, error) {
	info, err := os.Stat(folder)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", folder)
	}
	var names []string
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("%s: %w", folder, err)
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		switch extension := strings.ToLower(path.Ext(name)); {
		case entry.IsDir() && (hidden || strings.HasSuffix(name, "_files")): // a browser keeps a page's frames in the latter
			return fs.SkipDir
		case !entry.IsDir() && !hidden && slices.Contains([]string{".html", ".htm", ".xhtml"}, extension):
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// datedFiles reads the first or the last date in each name, and keeps the files whose page has another.
func datedFiles(folder string, names []string, last bool) []snapshot {
	var all []snapshot
	count := map[string]int{}
	for _, name := range names {
		bare := strings.TrimSuffix(name, path.Ext(name))
		from, to := 0, 0
		for last || to == 0 {
			at := datePattern.FindStringSubmatchIndex(bare[to:])
			if at == nil {
				break
			}
			from, to = to+at[2], to+at[3]
		}
		if to > 0 {
			date := strings.Join(strings.FieldsFunc(bare[from:to], func(r rune) bool { return r < '0' || r > '9' }), "")
			s := snapshot{filepath.Join(folder, filepath.FromSlash(name)), bare[:from] + bare[to:], date}
			all = append(all, s)
			count[s.page]++
		}
	}
	slices.SortStableFunc(all, func(a, b snapshot) int { return cmp.Or(cmp.Compare(a.page, b.page), cmp.Compare(a.date, b.date)) })
	return slices.DeleteFunc(all, func(s snapshot) bool { return count[s.page] < 2 })
}
