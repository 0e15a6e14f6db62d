package main

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

func rollbackCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rollback WRAPPERS [REVISION]",
		Short: "Undo a repair, and keep it from being learnt again",
		Long: `Rollback takes out the wrappers that a revision added, by default the latest repair
that still stands. The set remembers them and will not take them again. Running crawlers
take up the change without a restart. "collyheal explain" lists the revisions.`,
		Example: `  collyheal rollback wrappers.json
  collyheal rollback 'redis://localhost/0?set=film' 3`,
		Args:                  arguments,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			number := 0
			if len(args) > 1 {
				number, err = strconv.Atoi(args[1])
				if err != nil || number < 1 {
					return usageError(cmd, fmt.Errorf("%q is not the number of a revision", args[1]))
				}
			}
			s, err := openShelf(args[0])
			if err != nil {
				return err
			}
			defer s.close()
			set, err := heal.Rollback(cmd.Context(), s.store, s.name, number)
			if err != nil {
				return s.explain(err)
			}
			revisions := set.Revisions()
			printRevision(cmd.OutOrStdout(), revisions[len(revisions)-1])
			return nil
		},
	}
}

func printRevision(w io.Writer, r robust.Revision) {
	fmt.Fprintf(w, "Revision %d", r.Number)
	if !r.Time.IsZero() {
		fmt.Fprintf(w, ", %s UTC", r.Time.UTC().Format(time.DateTime))
	}
	if r.RolledBack {
		fmt.Fprint(w, ", rolled back")
	}
	fmt.Fprintf(w, ": %s\n", printable(r.Reason))
	for _, c := range r.Changes {
		fmt.Fprintf(w, "  %s\n    was  %s\n    now  %s\n", printable(c.Field),
			printable(cmp.Or(c.Before, "(none)")), printable(cmp.Or(c.After, "(none)")))
	}
}
