package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/collyheal/collyheal/collyext/internal/fix"
	"github.com/collyheal/collyheal/collyext/internal/save"
	"github.com/collyheal/collyheal/robust/restore"
)

const templateSuffix = ".template.json"

// A fixing is one call of the fix subcommand.
type fixing struct {
	sources       []string
	write, retire bool
}

func fixCommand() *cobra.Command {
	var f fixing
	cmd := &cobra.Command{
		Use:   "fix [PACKAGE...] [-w] [--template PATH]",
		Short: "Update the selectors in a crawler's source after a site has changed",
		Long: `Fix finds the CSS selectors that Go packages pass to colly and goquery, and rewrites them by
the dictionary that Protect or Pages has worked out for the site's new markup. It prints a diff,
and with -w writes it. It changes nothing else, and lists what it cannot mend. Without a PACKAGE
it reads ./... and so needs Go, and a crawl of the changed site.

Once the mended crawler is deployed, --retire stops the templates from restoring the old markup.`,
		Example: `  collyheal fix
  collyheal fix -w ./crawler --template wrappers/shop.template.json
  collyheal fix --retire`,
		Args:                  arguments,
		DisableFlagsInUseLine: true,
		RunE:                  f.run,
	}
	cmd.Flags().StringArrayVar(&f.sources, "template", []string{"wrappers"}, "a template's file, a folder of them, or a set in Redis; may be repeated")
	cmd.Flags().BoolVarP(&f.write, "write", "w", false, "write the changes to the files")
	cmd.Flags().BoolVar(&f.retire, "retire", false, "stop restoring the designs that the site has left")
	return cmd
}

func (f *fixing) run(cmd *cobra.Command, patterns []string) error {
	if f.retire && (f.write || len(patterns) > 0) {
		return usageError(cmd, errors.New("--retire reads no source, and is for after the mended crawler is deployed"))
	}
	var templates []*restore.Template
	for _, source := range templatesIn(f.sources) {
		wrappers := source
		if name, isTemplate := strings.CutSuffix(source, templateSuffix); isTemplate {
			wrappers = name + ".json"
		}
		s, err := openShelf(wrappers)
		if err != nil {
			return err
		}
		defer s.close()
		t, err := restore.Open(cmd.Context(), s.store, s.name)
		if err != nil {
			return err
		}
		if t.IsEmpty() {
			return fmt.Errorf("%s has no template; a crawl under Protect or Pages writes NAME%s", redact(source), templateSuffix)
		}
		templates = append(templates, t)
	}
	if f.retire {
		return retireAll(cmd, templates)
	}
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	return fixPackages(cmd, patterns, templates, f.write)
}

// templatesIn replaces each folder among the sources by the templates in it, if it has any.
func templatesIn(sources []string) (all []string) {
	for _, source := range sources {
		entries, _ := os.ReadDir(source) // it may well be no folder
		before := len(all)
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), templateSuffix) {
				all = append(all, filepath.Join(source, entry.Name()))
			}
		}
		if len(all) == before {
			all = append(all, source)
		}
	}
	return all
}

func retireAll(cmd *cobra.Command, templates []*restore.Template) error {
	total := 0
	for _, t := range templates {
		retired, err := t.Retire(cmd.Context())
		if err != nil {
			return err
		}
		total += retired
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Retired %s.\n", counted(total, "old design"))
	return nil
}

func fixPackages(cmd *cobra.Command, patterns []string, templates []*restore.Template, write bool) error {
	translator, stderr := restore.NewTranslator(templates...), cmd.ErrOrStderr()
	if translator == nil {
		fmt.Fprintln(stderr, "No crawl has seen the site change, so there is nothing to fix.")
		return nil
	}
	plan, err := fix.Packages(cmd.Context(), "", patterns, translator)
	if err != nil {
		return err
	}
	for _, file := range plan.Files {
		name := filepath.ToSlash(relative(file.Path))
		fmt.Fprint(cmd.OutOrStdout(), udiff.Unified("a/"+name, "b/"+name, string(file.Before), string(file.After)))
		if write {
			if err := save.File(file.Path, file.After); err != nil {
				return err
			}
		}
	}
	printSummary(stderr, plan, write)
	if len(plan.Left) > 0 {
		return failedError{fmt.Errorf("%s left for you to check", counted(len(plan.Left), "place"))}
	}
	return nil
}

func printSummary(w io.Writer, plan *fix.Plan, isWritten bool) {
	for _, problem := range plan.Left {
		fmt.Fprintln(w, printable(fmt.Sprintf("%s:%d:%d: %s", relative(problem.At.Filename), problem.At.Line, problem.At.Column, problem.Reason)))
	}
	switch mended := counted(plan.Mended, "selector"); {
	case plan.Mended == 0:
		fmt.Fprintln(w, "No selector was changed.")
	case isWritten:
		fmt.Fprintf(w, "Mended %s. Test and deploy the crawler, then run \"collyheal fix --retire\".\n", mended)
	default:
		fmt.Fprintf(w, "This would mend %s. Give -w to write it.\n", mended)
	}
}

// relative returns a path from the working folder, if there is one.
func relative(path string) string {
	dir, _ := os.Getwd()
	if short, err := filepath.Rel(dir, path); err == nil {
		return short
	}
	return path
}
