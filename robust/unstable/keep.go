package unstable

import (
	"slices"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/recall"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// Relearnt returns a set that was learnt from some examples, together with an earlier set's repairs that agree
// with their labels, and its layouts for other pages than these. It names the fields of which a repair had to go.
func Relearnt(learnt, earlier *robust.Set, examples []robust.Example, at time.Time) (set *robust.Set, dropped []string) {
	agrees := func(field string, v *schema.Variant) bool {
		alone := (*robust.Set)((*core.Set)(earlier).Only(field, v))
		for _, e := range examples {
			label, isLabelled := e.Labels[field]
			got := alone.Extract(e.Page, robust.ExtractOptions{PrimaryOnly: true}).Fields[field]
			// What the first labels taught of these very pages has now been learnt anew.
			if got.Status.Found() && (v.Revision == 1 || isLabelled && !recall.Covers(got.Label(), withCellsOf(v, label))) {
				return false
			}
		}
		return true
	}
	inner, dropped := (*core.Set)(earlier).Rebase((*core.Set)(learnt), agrees, at)
	return (*robust.Set)(inner), dropped
}

// withCellsOf returns a label without the cells that a layout does not read.
func withCellsOf(v *schema.Variant, l robust.Label) robust.Label {
	l.Rows = slices.Clone(l.Rows)
	for i, row := range l.Rows {
		l.Rows[i] = robust.Labels{}
		for _, cell := range v.Cells {
			if label, isLabelled := row[cell.Name]; isLabelled {
				l.Rows[i][cell.Name] = label
			}
		}
	}
	return l
}
