package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/collyheal/collyheal/collyext/internal/runs"
	"github.com/collyheal/collyheal/collyext/internal/tally"
	"github.com/collyheal/collyheal/robust"
)

// A checkup is what check found, and its JSON form.
type checkup struct {
	OK       bool                    `json:"ok"`
	Revision int                     `json:"revision"`
	Fields   map[string]*fieldHealth `json:"fields"`
	Pages    []pageHealth            `json:"pages"`
	// Unusual says how the pages differ from those of earlier runs.
	Unusual []string `json:"unusual,omitempty"`
}

type fieldHealth struct {
	OK        bool                  `json:"ok"`
	Statuses  map[robust.Status]int `json:"statuses"`
	RunnerUps int                   `json:"runner_ups"`
	// Working is the fewest runner-ups that gave the value on any page that had one.
	Working *int `json:"working"`
}

type pageHealth struct {
	Source  string             `json:"source"`
	Refusal string             `json:"refusal,omitempty"`
	Fields  map[string]finding `json:"fields"`
}

type finding struct {
	evidence
	Working *int `json:"working,omitempty"`
}

type checker struct {
	pages                  pageFlags
	strict, asJSON, record bool
	bounds                 runs.Bounds
}

func checkCommand() *cobra.Command {
	var c checker
	cmd := &cobra.Command{
		Use:   "check WRAPPERS PAGE... [flags]",
		Short: "Check that the wrappers still work, for CI and cron",
		Long: `Check counts for each field on how many pages it was found in which way, and how many
of its runner-ups still give the value on the page where fewest do. It compares the counts
with those of earlier runs: a crawler's, "extract --heal" and "check --record".
Without --record it writes nothing.

The exit status is 1 if a field or one of its cells has failed, or the run is unlike the
earlier ones. With --strict it is also 1 if a field needed a runner-up or was relocated.`,
		Example: `  collyheal check wrappers.json https://films.example/title/1 https://films.example/title/2 --record
  collyheal check wrappers.json saved/*.html --strict --json`,
		Args: arguments,
		RunE: func(cmd *cobra.Command, args []string) error { return c.check(cmd, args[0], args[1:]) },
	}
	c.pages.addFlags(cmd)
	cmd.Flags().BoolVar(&c.strict, "strict", false, "also fail when a field falls back or is relocated")
	cmd.Flags().BoolVar(&c.asJSON, "json", false, "print JSON in place of the table")
	cmd.Flags().BoolVar(&c.record, "record", false, "keep this run's counts beside WRAPPERS, for later runs to be compared with")
	addBoundFlags(cmd, &c.bounds)
	return cmd
}

func (k *checker) check(cmd *cobra.Command, wrappers string, sources []string) error {
	ctx := cmd.Context()
	opts, err := k.pages.options(sources)
	if err := cmp.Or(err, k.bounds.Check()); err != nil {
		return err
	}
	opts.Trace = true
	s, err := openShelf(wrappers)
	if err != nil {
		return err
	}
	defer s.close()
	set, err := s.load(ctx, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	r, err := startRun(ctx, s, "check", standardOf(set, k.bounds), cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	c := newCheckup(set)
	unread := k.pages.each(cmd, sources, func(v visit) error {
		result := v.extract(set, opts)
		r.add(v, result)
		c.add(v.source, result, k.strict)
		return nil
	})
	if len(c.Pages) == 0 || ctx.Err() != nil {
		return unread
	}
	c.Unusual = r.faults()
	if k.record {
		unread = errors.Join(unread, r.save(ctx))
	}
	verdict := c.verdict()
	c.OK = verdict == nil && unread == nil
	if k.asJSON {
		err = printJSON(cmd.OutOrStdout(), c, "  ")
	} else {
		err = c.print(cmd.OutOrStdout())
	}
	return cmp.Or(errors.Join(unread, err), verdict)
}

func newCheckup(set *robust.Set) checkup {
	c := checkup{Revision: set.Revision(), Fields: map[string]*fieldHealth{}}
	for _, f := range set.Fields() {
		health := &fieldHealth{OK: true, Statuses: map[robust.Status]int{}}
		for _, status := range tally.Statuses {
			health.Statuses[status] = 0
		}
		for _, layout := range f.Layouts {
			health.RunnerUps += len(layout.Wrappers)
		}
		health.RunnerUps = max(health.RunnerUps-1, 0)
		c.Fields[f.Name] = health
	}
	return c
}

func (c *checkup) add(source string, result robust.Result, strict bool) {
	page := pageHealth{Source: source, Refusal: result.Refusal, Fields: map[string]finding{}}
	for name, value := range result.Fields {
		health := c.Fields[name]
		found := finding{evidence: newEvidence(value)}
		health.Statuses[value.Status]++
		if found.failed() || strict && found.healed() {
			health.OK = false
		}
		if value.Status.Found() && value.Trace != nil {
			found.Working = new(workingRunnerUps(value.Trace.Trials))
			if health.Working == nil || *found.Working < *health.Working {
				health.Working = found.Working
			}
		}
		page.Fields[name] = found
	}
	c.Pages = append(c.Pages, page)
}

// workingRunnerUps counts the wrappers but the very first that gave the value. Those of
// earlier layouts are among them, since they too stand by.
func workingRunnerUps(trials []robust.Trial) (n int) {
	for i, trial := range trials {
		if i > 0 && trial.Agrees {
			n++
		}
	}
	return n
}

func (c *checkup) verdict() error {
	var bad []string
	for _, name := range slices.Sorted(maps.Keys(c.Fields)) {
		if !c.Fields[name].OK {
			bad = append(bad, strconv.Quote(name))
		}
	}
	var errs []error
	if bad != nil {
		errs = append(errs, fmt.Errorf("the check failed for %s", strings.Join(bad, ", ")))
	}
	if c.Unusual != nil {
		errs = append(errs, fmt.Errorf("the run looks wrong: %s", runs.Sentence(c.Unusual)))
	}
	if errs == nil {
		return nil
	}
	return failedError{errors.Join(errs...)}
}

func (c *checkup) print(w io.Writer) error {
	names := slices.Sorted(maps.Keys(c.Fields))
	rows := [][]string{{"FIELD", "PRIMARY", "FALLBACK", "RELOCATED", "ABSENT", "FAILED", "RUNNER-UPS WORKING"}}
	for _, name := range names {
		health := c.Fields[name]
		row := []string{name}
		for _, status := range tally.Statuses {
			row = append(row, strconv.Itoa(health.Statuses[status]))
		}
		working := "-"
		if health.Working != nil {
			working = fmt.Sprintf("%d of %d", *health.Working, health.RunnerUps)
		}
		rows = append(rows, append(row, working))
	}
	if err := printTable(w, rows); err != nil {
		return err
	}
	var notes [][]string
	for _, page := range c.Pages {
		if page.Refusal != "" {
			notes = append(notes, []string{page.Source, "all fields", string(robust.Failed), page.Refusal})
			continue
		}
		for _, name := range names {
			switch found := page.Fields[name]; {
			case found.FailedCells > 0:
				notes = append(notes, []string{page.Source, name, string(found.Status), counted(found.FailedCells, "cell") + " failed"})
			case found.failed() || found.healed():
				notes = append(notes, []string{page.Source, name, string(found.Status), found.Reason})
			}
		}
	}
	if notes == nil {
		return nil
	}
	fmt.Fprintln(w)
	return printTable(w, append([][]string{{"PAGE", "FIELD", "STATUS", "WHY"}}, notes...))
}
