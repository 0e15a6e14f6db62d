package decide

import (
	"slices"

	"github.com/collyheal/collyheal/robust/internal/layout"
)

// fateOf returns what a user has last said of a field on pages like this one, or "".
func (d *decider) fateOf(t *task) layout.Fate {
	for _, r := range slices.Backward(d.site.Rulings) {
		if r.Covers(t.query.Path, d.page.Names()) {
			return r.Is
		}
	}
	return ""
}

// forbidsSearch reports whether a ruling applies before any contest. A field that is only gone
// from some pages of its own layout must still heal there.
func (d *decider) forbidsSearch(t *task) bool {
	fate := d.fateOf(t)
	return fate == layout.Mistaken || fate == layout.Gone && !d.view.Best(t.query.History.Examples).Known
}

// obey puts a user's ruling in the place of the outcomes that it is about.
func (d *decider) obey(t *task) {
	fate := d.fateOf(t)
	for i := range t.outcomes {
		switch o := &t.outcomes[i]; {
		case fate == layout.Gone && !o.Found():
			*o = Outcome{Status: Absent, Reason: "it is known to be gone from such pages", Ruled: true}
		case fate == layout.Mistaken && o.Status != Primary:
			*o = Outcome{Status: Failed, Reason: "its repair was rejected, and it waits for an answer", Ruled: true}
		}
		t.outcomes[i].Reviewed = fate != ""
	}
}
