package decide

import (
	"slices"

	"github.com/collyheal/collyheal/robust/internal/layout"
)

// obey closes the scopes in which a user's ruling forbids a search for the field.
func (d *decider) obey(t *task) {
	for _, r := range slices.Backward(d.site.Rulings) {
		if !r.Covers(t.query.Path, d.page.Names()) {
			continue
		}
		for i := range t.outcomes {
			switch o := &t.outcomes[i]; {
			case r.Is == layout.Gone && !o.Found():
				*o = Outcome{Status: Absent, Reason: "it is known to be gone from this layout", Ruled: true}
			case r.Is == layout.Mistaken && o.Status != Primary:
				*o = Outcome{Status: Failed, Reason: "its repair was rejected, and it waits for an answer", Ruled: true}
			}
		}
		return
	}
}
