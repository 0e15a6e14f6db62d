package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/collyheal/collyheal/collyext/internal/runs"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

// A standing is what status says of a store, and its JSON form.
type standing struct {
	OK   bool          `json:"ok"`
	Sets []setStanding `json:"sets"`
}

type setStanding struct {
	Set     string   `json:"set"`
	Verdict verdict  `json:"verdict"`
	Faults  []string `json:"faults,omitempty"`
	LastRun *lastRun `json:"last_run"`
	// Repairs are those of the last recentPeriod. Unreviewed counts those of any age that nobody has looked at.
	Repairs    []repair `json:"recent_repairs"`
	Unreviewed int      `json:"unreviewed_repairs"`
	Questions  int      `json:"questions"`
}

type verdict string

const (
	good       verdict = "good"
	notRun     verdict = "not run"
	wrong      verdict = "wrong"
	overdue    verdict = "overdue"
	unreadable verdict = "unreadable"
)

type lastRun struct {
	Time  time.Time `json:"time"`
	Pages int64     `json:"pages"`
	Items int64     `json:"items"`
}

type repair struct {
	Revision int       `json:"revision"`
	Time     time.Time `json:"time"`
	Fields   []string  `json:"fields"`
}

const recentPeriod = 30 * 24 * time.Hour

type statusCall struct {
	asJSON bool
	accept []string
	maxAge time.Duration
}

func statusCommand() *cobra.Command {
	var c statusCall
	cmd := &cobra.Command{
		Use:   "status [STORE] [flags]",
		Short: "Show each set's last run, verdict, repairs and questions",
		Long: `Status prints a line for each set in a STORE: a folder ("wrappers" if none is given),
one wrapper file, or a Redis address.

The exit status is 1 if a set's last run looks wrong or is overdue, or if a set cannot
be read. A loss looks wrong until it ends, or until --accept makes it the standard.`,
		Example: `  collyheal status wrappers --max-age 26h
  collyheal status redis://localhost/0 --json
  collyheal status --accept product`,
		Args: arguments,
		RunE: c.run,
	}
	cmd.Flags().BoolVar(&c.asJSON, "json", false, "print JSON in place of the table")
	cmd.Flags().StringArrayVar(&c.accept, "accept", nil, "take the last run of this `SET` for the standard, in all that looks wrong with it")
	cmd.Flags().DurationVar(&c.maxAge, "max-age", 0, "also fail if a set has not run for this `TIME`, such as 26h")
	return cmd
}

func (c *statusCall) run(cmd *cobra.Command, args []string) error {
	ctx := cmd.Context()
	s, err := openStock(ctx, args)
	if err != nil {
		return err
	}
	defer s.close()
	for _, name := range c.accept {
		if err := s.accept(ctx, name, cmd.ErrOrStderr()); err != nil {
			return err
		}
	}
	var all standing
	var bad []string
	for _, name := range s.names {
		one := c.standingOf(ctx, s.store, name)
		all.Sets = append(all.Sets, one)
		if one.Verdict != good && one.Verdict != notRun {
			bad = append(bad, strconv.Quote(name))
		}
	}
	all.OK = bad == nil
	if c.asJSON {
		err = printJSON(cmd.OutOrStdout(), all, "  ")
	} else {
		err = all.print(cmd.OutOrStdout())
	}
	if err != nil || all.OK {
		return err
	}
	return failedError{fmt.Errorf("all is not well with %s", strings.Join(bad, ", "))}
}

func (s stock) accept(ctx context.Context, name string, stderr io.Writer) error {
	if !slices.Contains(s.names, name) {
		return fmt.Errorf("there is no set %q, but only %q", name, s.names)
	}
	before, err := runs.Record.Load(ctx, s.store, name) // an update would replace a damaged record
	if err != nil {
		return fmt.Errorf("set %q: %w", name, err)
	}
	after, err := runs.Record.Update(ctx, s.store, name, runs.History.Accepted)
	if err != nil {
		return fmt.Errorf("set %q: %w", name, err)
	}
	remaining := after.Faults()
	accepted := slices.DeleteFunc(before.Faults(), func(fault string) bool { return slices.Contains(remaining, fault) })
	for _, fault := range accepted {
		fmt.Fprintln(stderr, "Accepted:", printable(fault))
	}
	if len(accepted) == 0 {
		warn(stderr, "%q has no loss that can be accepted", name)
	}
	return nil
}

func (c *statusCall) standingOf(ctx context.Context, store heal.Store, name string) setStanding {
	s := setStanding{Set: name, Verdict: notRun, Repairs: []repair{}}
	history, err := runs.Record.Load(ctx, store, name)
	if len(history) > 0 {
		last := history[len(history)-1]
		s.Verdict, s.Faults, s.LastRun = good, history.Faults(), &lastRun{last.Time, last.Pages, last.Items}
	}
	err = cmp.Or(s.addRepairs(ctx, store), err)
	switch {
	case err != nil:
		s.Verdict, s.Faults = unreadable, append(s.Faults, err.Error())
	case c.maxAge > 0 && (s.LastRun == nil || time.Since(s.LastRun.Time) > c.maxAge):
		s.Verdict, s.Faults = overdue, append(s.Faults, fmt.Sprintf("no run is on record for the last %v", c.maxAge))
	case s.Faults != nil:
		s.Verdict = wrong
	}
	return s
}

func (s *setStanding) addRepairs(ctx context.Context, store heal.Store) error {
	set, err := heal.Load(ctx, store, s.Set)
	if errors.Is(err, fs.ErrNotExist) { // as under Protect, which has a template instead
		_, err = store.Load(ctx, heal.Key{Name: s.Set, Part: heal.Template})
		if errors.Is(err, fs.ErrNotExist) && s.LastRun != nil {
			return nil
		}
		return err
	}
	if err != nil {
		return err
	}
	for _, r := range set.Revisions() {
		fields := repairedFields(r)
		if time.Since(r.Time) < recentPeriod && fields != nil && isInUse(set, r.Number) {
			s.Repairs = append(s.Repairs, repair{r.Number, r.Time, fields})
		}
	}
	s.Questions, s.Unreviewed, err = heal.Desk{Store: store, Name: s.Set}.Count(ctx)
	return err
}

// isInUse is false for a rollback too, which changes fields but has no wrappers of its own.
func isInUse(set *robust.Set, revision int) bool {
	return slices.ContainsFunc(set.Fields(), func(f robust.Field) bool {
		return slices.ContainsFunc(f.Layouts, func(l robust.Layout) bool { return l.Revision == revision })
	})
}

func repairedFields(r robust.Revision) (fields []string) {
	for _, c := range r.Changes {
		if c.Before != "" && c.After != "" {
			fields = append(fields, c.Field)
		}
	}
	return fields
}

func (all standing) print(w io.Writer) error {
	rows := [][]string{{"SET", "LAST RUN", "PAGES", "VERDICT", "REPAIRS", "QUESTIONS"}}
	var notes []string
	isOpen := false
	for _, s := range all.Sets {
		when, pages, repairs := "-", "-", strconv.Itoa(len(s.Repairs))
		if s.LastRun != nil {
			when, pages = s.LastRun.Time.Local().Format("2006-01-02 15:04"), fmt.Sprint(s.LastRun.Pages)
		}
		if s.Unreviewed > 0 {
			repairs += fmt.Sprintf(" (%d to review)", s.Unreviewed)
		}
		rows = append(rows, []string{s.Set, when, pages, string(s.Verdict), repairs, strconv.Itoa(s.Questions)})
		if s.Faults != nil {
			notes = append(notes, printable(s.Set+": "+runs.Sentence(s.Faults)))
		}
		isOpen = isOpen || s.Questions+s.Unreviewed > 0
	}
	if isOpen {
		notes = append(notes, `"collyheal review" shows the questions and repairs.`)
	}
	if err := printTable(w, rows); err != nil || notes == nil {
		return err
	}
	_, err := fmt.Fprintf(w, "\n%s\n", strings.Join(notes, "\n"))
	return err
}
