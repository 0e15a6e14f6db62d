package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/collyheal/collyheal/collyext/internal/report"
	"github.com/collyheal/collyheal/robust"
)

func explainCommand() *cobra.Command {
	var pages pageFlags
	var htmlFile string
	cmd := &cobra.Command{
		Use:   "explain WRAPPERS [PAGE] [flags]",
		Short: "Show a set's wrappers and revisions, and why a page was decided as it was",
		Long: `Explain lists each field's wrappers with their robustness: the shares of the change
model's futures in which a wrapper was right, wrong or empty. With a page, it adds what
each wrapper selected there, the values that were weighed, and why one was chosen.`,
		Example: `  collyheal explain wrappers.json
  collyheal explain wrappers.json page.html --html report.html`,
		Args: arguments,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts, err := pages.options(args[1:])
			if err != nil {
				return err
			}
			opts.Trace = true
			s, err := openShelf(args[0])
			if err != nil {
				return err
			}
			defer s.close()
			set, err := s.load(cmd.Context(), cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			r := report.New(s.title, set)
			err = pages.each(cmd, args[1:], func(v visit) error {
				r.AddPage(v.source, v.page.Tree, v.extract(set, opts))
				return nil
			})
			if err != nil {
				return err
			}
			if htmlFile != "" {
				return writeReport(r, htmlFile, cmd.OutOrStdout())
			}
			return printReport(cmd.OutOrStdout(), r)
		},
	}
	pages.addFlags(cmd)
	cmd.Flags().StringVar(&htmlFile, "html", "", "write one self-contained web page to `FILE`, or with - to standard output")
	return cmd
}

func writeReport(r *report.Report, name string, stdout io.Writer) error {
	html, err := r.HTML()
	if err != nil {
		return err
	}
	if name == "-" {
		_, err := stdout.Write(html)
		return err
	}
	// "explain wrappers.json --html page.html" must not cost the user that page.
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		const headBytes = 512
		start, _ := readFile(name, headBytes) // a file that cannot be read is not replaced either
		if !bytes.Contains(start, []byte(report.Signature)) {
			return fmt.Errorf("--html names the file to write, and %s exists and is not an earlier report", name)
		}
	}
	return os.WriteFile(name, html, 0o666)
}

func printReport(w io.Writer, r *report.Report) error {
	fmt.Fprintf(w, "%s, revision %d\n", printable(r.Title), r.Revision)
	if r.Source != "" {
		fmt.Fprintln(w, "on", printable(r.Source))
	}
	if r.Refusal != "" {
		fmt.Fprintln(w, "This is not one of the set's pages:", printable(r.Refusal))
	}
	for _, f := range r.Fields {
		fmt.Fprintf(w, "\n%s (%s)\n", printable(f.Name), f.Kind)
		if err := printField(w, f, r.Revision > 1); err != nil {
			return err
		}
	}
	fmt.Fprintln(w)
	for _, revision := range r.Revisions {
		printRevision(w, revision)
	}
	fmt.Fprintln(w, "\nNext:", printable(r.NextStep()))
	return nil
}

func printField(w io.Writer, f report.Field, revised bool) error {
	if d := f.Decision; d != nil {
		verdict := string(d.Status)
		if d.Status.Found() {
			verdict += fmt.Sprintf(", %s sure: %s", report.Percent(d.Confidence), d.Value)
		}
		fmt.Fprintf(w, "  %s\n  %s\n", printable(verdict), printable(d.Why))
	}
	rows := [][]string{{"", "", "RIGHT", "WRONG", "EMPTY", "WRAPPER"}}
	for _, wrapper := range f.Wrappers {
		rows = append(rows, wrapperRows(wrapper, revised)...)
	}
	if err := printTable(w, rows); err != nil {
		return err
	}
	if f.Decision != nil {
		for _, c := range f.Decision.Candidates {
			fmt.Fprintf(w, "  weighed %s: %s\n", printable(c.Value.String()), report.Percent(c.Confidence))
			if len(c.Evidence) > 0 {
				fmt.Fprintln(w, "   ", printable(terms(c.Evidence)))
			}
		}
	}
	for _, sentence := range f.Remembered {
		fmt.Fprintln(w, "  remembered:", printable(sentence))
	}
	for _, advice := range f.Advice {
		fmt.Fprintln(w, "  warning:", printable(advice))
	}
	return nil
}

func wrapperRows(w report.Wrapper, revised bool) [][]string {
	role := w.Role()
	text := w.Selector()
	if revised && w.Primary {
		role += fmt.Sprintf(" (rev. %d)", w.Revision)
	}
	if reading := w.Reading(); reading != "" {
		text += "  (" + reading + ")"
	}
	rows := [][]string{{"", role, "-", "-", "-", text}}
	if w.Ranked() {
		copy(rows[0][2:], []string{report.Percent(w.Right), report.Percent(w.Wrong), report.Percent(w.Empty())})
	}
	var outcome string
	switch {
	case w.Tried && w.Agrees:
		outcome = "✓ " + w.Selected.String()
	case w.Tried:
		outcome = "✗ " + w.Selected.String()
	case w.Cells > 0:
		outcome = "✓ gave " + counted(w.Cells, "cell")
	default:
		return rows
	}
	return append(rows, []string{"", "", "", "", "", "  " + outcome})
}

func terms(evidence []robust.Evidence) string {
	parts := make([]string, len(evidence))
	for i, e := range evidence {
		parts[i] = fmt.Sprintf("%s %+.1f", e.Name, e.Weight)
	}
	return strings.Join(parts, ", ")
}
