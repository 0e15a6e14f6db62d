package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/collyheal/collyheal/collyext/internal/labelfile"
	"github.com/collyheal/collyheal/collyext/internal/report"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/unstable"
)

const (
	// learningBallast is in megabytes: see [ballast].
	learningBallast = 32
	// maxReaders is how many examples are read at once. It is few enough to be polite, where they are fetched.
	maxReaders    = 4
	selectorWidth = 100
)

// A learner is one call of the learn subcommand.
type learner struct {
	out       string
	keepGoing bool
	pages     pageList
	model     modelChoice
}

func learnCommand() *cobra.Command {
	var l learner
	cmd := &cobra.Command{
		Use:   "learn EXAMPLES --out WRAPPERS [flags]",
		Short: "Learn wrappers from labelled pages",
		Long: `Learn finds each label on its page, and writes for each field the wrapper most likely
to outlast changes to the site, with runner-ups that fail independently of it.

EXAMPLES is YAML or JSON. A page is relative to that file; with only a url, it is fetched.

  examples:
    - page: alien.html
      url: https://films.example/title/1
      fields:
        title: Alien
        sequel: null                            # not on this page
        cast: [Sigourney Weaver, Tom Skerritt]  # the whole list
        showings:                               # some of the records
          - {time: "18:00", price: €9}
          - "..."

With --pages, further pages of the site need no labels. Wrappers are ranked on them too,
and learn ends by naming those whose labels would help most.`,
		Example: `  collyheal learn examples.yaml --out wrappers.json --pages saved/*.html
  collyheal learn examples.yaml --out 'redis://localhost/0?set=film' --model mdl`,
		Args: cobra.ArbitraryArgs, // they are checked once --pages has taken its own
		RunE: func(cmd *cobra.Command, args []string) error {
			args = l.pages.claim(args)
			if err := arguments(cmd, args); err != nil {
				return err
			}
			if l.out == "" {
				return usageError(cmd, errors.New("--out is missing"))
			}
			return l.learn(cmd.Context(), args[0], cmd.InOrStdin(), cmd.ErrOrStderr())
		},
	}
	cmd.Flags().StringVarP(&l.out, "out", "o", "", "the `WRAPPERS` to write: a file, or redis://HOST/DB?set=NAME")
	cmd.Flags().BoolVar(&l.keepGoing, "keep-going", false, "write the fields that can be learnt even if others cannot (still exit 1)")
	l.pages.flags = cmd.Flags()
	cmd.Flags().Var(&l.pages, "pages", "further pages of the site, without labels: `PAGE...`")
	l.model.addFlags(cmd)
	return cmd
}

func (l *learner) learn(ctx context.Context, examplesFile string, stdin io.Reader, stderr io.Writer) error {
	defer runtime.KeepAlive(ballast(learningBallast))
	if sameFile(examplesFile, l.out) {
		return fmt.Errorf("--out would overwrite the examples file %s", examplesFile)
	}
	out, err := openShelf(l.out)
	if err != nil {
		return err
	}
	defer out.close()
	opts, err := l.model.options()
	if err != nil {
		return err
	}
	defer l.model.close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if opts.Model != nil {
		go l.model.start(ctx) // while the pages are parsed
	}
	examples, err := readExamples(ctx, examplesFile, stderr)
	if err != nil {
		return err
	}
	labelled := len(examples)
	further, err := l.pages.read(ctx, stdin, stderr)
	if err != nil {
		return err
	}
	examples = append(examples, further...)

	var finish func()
	opts.Progress, finish = showProgress(stderr, "learning")
	set, unlearnt := robust.Learn(ctx, examples, opts)
	finish()
	_, ofFields := errors.AsType[*robust.FieldError](unlearnt)
	switch {
	case unlearnt == nil:
	case !ofFields:
		return unlearnt
	case set == nil || len(set.Fields()) == 0:
		return failedError{fmt.Errorf("%w\nnothing was written", unlearnt)}
	case !l.keepGoing:
		return failedError{fmt.Errorf("%w\nnothing was written; --keep-going writes the other fields", unlearnt)}
	default:
		unlearnt = failedError{unlearnt}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	earlier, err := heal.Load(ctx, out.store, out.name)
	if err == nil && earlier.Revision() > 1 {
		warn(stderr, "%s was at revision %d, and its repairs and answers are dropped; \"collyheal label\" would keep them", out.title, earlier.Revision())
	}
	if err := heal.Save(ctx, out.store, out.name, set); err != nil {
		return err
	}
	if err := summarize(stderr, set, labelled, out.title); err != nil {
		return err
	}
	suggest(stderr, set, examples)
	return unlearnt
}

func readLabelFile(name string, stderr io.Writer) (labelfile.File, error) {
	text, err := readFile(name, labelfile.MaxBytes+1)
	if err != nil {
		return labelfile.File{}, err
	}
	file, err := labelfile.Parse(text)
	if err != nil {
		return file, fmt.Errorf("%s: %w", name, err)
	}
	for _, warning := range file.Warnings {
		warn(stderr, "%s: %s", name, warning)
	}
	return file, nil
}

func readExamples(ctx context.Context, name string, stderr io.Writer) ([]robust.Example, error) {
	file, err := readLabelFile(name, stderr)
	if err != nil {
		return nil, err
	}
	examples := make([]robust.Example, len(file.Examples))
	faults := make([]error, len(file.Examples))
	var pages errgroup.Group
	pages.SetLimit(min(runtime.GOMAXPROCS(0), maxReaders))
	for i, e := range file.Examples {
		pages.Go(func() error {
			page, err := readExample(ctx, e, filepath.Dir(name))
			if err != nil {
				faults[i] = fmt.Errorf("%s: example %d: %w", name, i+1, err)
			}
			examples[i] = robust.Example{Page: page.Page, Name: cmp.Or(e.Page, redact(e.URL)), Labels: e.Labels}
			return ctx.Err()
		})
	}
	return examples, errors.Join(pages.Wait(), errors.Join(faults...))
}

// readExample reads an example's page, given the folder of its examples file.
func readExample(ctx context.Context, e labelfile.Example, dir string) (download, error) {
	page, err := readPage(ctx, sourceOf(e, dir), nil)
	page.URL = cmp.Or(page.URL, unstable.WithoutLogin(e.URL))
	return page, err
}

// sourceOf returns an example's page as a PAGE argument, given the folder of its examples file.
func sourceOf(e labelfile.Example, dir string) string {
	path := filepath.Join(dir, e.Page)
	switch {
	case e.Page == "":
		return e.URL
	case filepath.IsAbs(e.Page):
		return e.Page
	case path == "-": // a file of that name, not standard input
		return "./-"
	}
	return path
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// summarize lists what was learnt, and where another example would help.
func summarize(w io.Writer, set *robust.Set, examples int, title string) error {
	fmt.Fprintf(w, "Learnt %s from %s and wrote %s.\n\n", counted(len(set.Fields()), "field"), counted(examples, "example"), printable(title))
	rows := [][]string{{"FIELD", "KIND", "ROBUSTNESS", "RUNNER-UPS", "PRIMARY"}}
	var warnings strings.Builder
	for _, f := range report.New(title, set).Fields {
		for i, wrapper := range f.Wrappers {
			if wrapper.Primary {
				rows = append(rows, []string{f.Name, string(f.Kind), robustness(wrapper), runnerUps(f.Wrappers[i+1:]), clip(wrapper.Selector(), selectorWidth)})
			}
		}
		for _, advice := range f.Advice {
			fmt.Fprintf(&warnings, "warning: %s: %s\n", printable(f.Name), printable(advice))
		}
	}
	err := printTable(w, rows)
	if err != nil || warnings.Len() == 0 {
		return err
	}
	_, err = fmt.Fprint(w, "\n", warnings.String())
	return err
}

func robustness(w report.Wrapper) string {
	if !w.Ranked() {
		return "unranked"
	}
	return report.Percent(w.Right)
}

// runnerUps counts the wrappers up to the next layout's primary.
func runnerUps(rest []report.Wrapper) string {
	n := 0
	for n < len(rest) && !rest[n].Primary {
		n++
	}
	return strconv.Itoa(n)
}

// ballast spares a short run most of its garbage collections, for as long as it is kept alive.
// Unlike a higher GOGC, it adds no more than its own size to a large heap.
func ballast(megabytes int) []byte { return make([]byte, megabytes<<20) }
