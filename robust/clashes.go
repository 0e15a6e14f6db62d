package robust

import (
	"slices"

	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/rank"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// An optional field may be labelled only where it is present, as it always is in a repair. Its own labels then
// cannot show that a wrapper reads something wrong elsewhere. Those of the other fields can.

// A labelledScope is a page or a row with all its labels.
type labelledScope struct {
	page   int
	scope  expr.Scope
	labels Labels
}

// dropClashingWrappers drops those that read another field's label where their own has none, unless all do.
func (l *learner) dropClashingWrappers(drafts []*draft, scopes []labelledScope) {
	for _, d := range drafts {
		twins := twinsOf(d.name, scopes)
		clashes := func(c *rank.Candidate) bool {
			return slices.ContainsFunc(scopes, func(in labelledScope) bool {
				_, labelled := in.labels[d.name]
				return !labelled && readsAnother(c.Read(l.pages[in.page], in.scope), in.labels, twins)
			})
		}
		for _, layout := range d.layouts {
			if d.kind == Text && !d.above {
				if kept := slices.DeleteFunc(slices.Clone(layout.contest.Candidates), clashes); len(kept) > 0 {
					layout.contest.Candidates = kept
				}
			}
			var rows []labelledScope
			for _, in := range layout.instances {
				for i, labels := range in.label.Rows[:min(len(in.label.Rows), learntRows)] {
					rows = append(rows, labelledScope{in.page, in.table.Labelled[i], labels})
				}
			}
			l.dropClashingWrappers(layout.cells, rows)
		}
	}
}

// twinsOf returns the fields that have the same label as one in some scope.
func twinsOf(field string, scopes []labelledScope) map[string]bool {
	twins := map[string]bool{}
	for _, in := range scopes {
		for name, label := range in.labels {
			twins[name] = twins[name] || label.Text != "" && label.Text == in.labels[field].Text
		}
	}
	return twins
}

func readsAnother(items []read.Item, labels Labels, twins map[string]bool) bool {
	for name, label := range labels {
		if len(items) > 0 && !twins[name] && label.Text != "" && read.Same(items[0].Text, label.Text) {
			return true
		}
	}
	return false
}

// forgetClashingRows is for cells whose primaries go only by tags and positions. The unlabelled rows
// in which such a one reads what another cell's does are left out of its profile.
func (l *learner) forgetClashingRows(cells []*draft) {
	primaries := map[*layoutDraft]*rank.Candidate{}
	for _, cell := range cells {
		for _, layout := range cell.layouts {
			primaries[layout] = layout.contest.Choose()[0]
		}
	}
	for layout, own := range primaries {
		for i := 0; own.Path.Bare() && i < len(layout.instances); i++ {
			in := &layout.instances[i]
			in.others = slices.DeleteFunc(slices.Clone(in.others), func(row expr.Scope) bool {
				ours := own.Read(l.pages[in.page], row)
				for _, other := range primaries {
					if other != own && len(ours) > 0 && slices.Equal(ours, other.Read(l.pages[in.page], row)) {
						return true
					}
				}
				return false
			})
		}
	}
}
