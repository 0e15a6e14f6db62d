package unstable

import (
	"slices"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/core"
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
			if got.Status.Found() && (v.Revision == 1 || isLabelled && !covers(got.Label(), label)) {
				return false
			}
		}
		return true
	}
	inner, dropped := (*core.Set)(earlier).Rebase((*core.Set)(learnt), agrees, at)
	return (*robust.Set)(inner), dropped
}

// covers reports whether a value has all that a label says. It may have further rows and cells if the label leaves those open.
func covers(got, want robust.Label) bool {
	sameRow := func(got, want robust.Labels) bool {
		for name, cell := range got {
			if label, isLabelled := want[name]; isLabelled && !covers(cell, label) {
				return false
			}
		}
		return true
	}
	sameText := func(a, b string) bool { return a == b }
	return got.Text == want.Text && includes(got.Items, want.Items, want.Partial, sameText) && includes(got.Rows, want.Rows, want.Partial, sameRow)
}

func includes[T any](got, want []T, isPartial bool, same func(got, want T) bool) bool {
	if !isPartial {
		return slices.EqualFunc(got, want, same)
	}
	for _, item := range got {
		if len(want) > 0 && same(item, want[0]) {
			want = want[1:]
		}
	}
	return len(want) == 0
}
