// Package candidate proposes the values that a field may have: what its wrappers select, and
// what looks like it. It says how each stands, and leaves the verdict to the later stages.
package candidate

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/setting"
)

// A Query asks for one field in some scopes of a page: in the document or, for a cell, in rows.
type Query struct {
	Page    *page.Page
	View    *layout.View
	History *layout.History

	Field *schema.Field
	// Path names the field: a cell's has the name of its records first.
	Path   []string
	Scopes []expr.Scope
	// Siblings are the fields that share its scopes, itself among them.
	Siblings []*schema.Field
	// Usual holds the names in rows whose cell is decided. None of them is new in another row.
	Usual map[schema.Mark]bool
	// InNewRows says that the field is a cell, and that its rows have other names than they had.
	InNewRows bool
}

// InRows reports whether the field is a cell.
func (q *Query) InRows() bool { return len(q.Path) > 1 }

// ScopeOf returns the number of the innermost scope that holds n.
func (q *Query) ScopeOf(n dom.Node) int {
	after, _ := slices.BinarySearchFunc(q.Scopes, n+1, func(s expr.Scope, n dom.Node) int { return int(s.Node - n) })
	i := max(0, after-1)
	for i > 0 && !q.Scopes[i].Holds(n) { // rows may lie within rows
		i--
	}
	return i
}

// ScopeAround returns that scope itself.
func (q *Query) ScopeAround(n dom.Node) expr.Scope { return q.Scopes[q.ScopeOf(n)] }

// RowsOf returns the scopes of the field's rows. A record ends where one within it starts.
func (q *Query) RowsOf(starts []dom.Node, run bool) []expr.Scope {
	if q.Field.Kind == schema.Records {
		return q.Page.Records(starts, run)
	}
	return q.Page.Rows(starts, run)
}

// Fit compares the page with the layouts on which the field has been read.
func (q *Query) Fit() *layout.Fit { return q.View.Best(q.History.Layouts) }

// Presence returns the share of the remembered pages that had the field. Nothing is remembered of a cell.
func (q *Query) Presence() float64 { return read.Bit(!q.InRows()) * q.History.Presence }

// Restyling returns the page in the markup of a layout that it has left, or nil.
func (q *Query) Restyling() *layout.Restyling { return q.View.Restyling(q.History.Layouts) }

// HasName reports whether a name has been seen before.
func (q *Query) HasName(name schema.Mark) bool { return q.Usual[name] || q.History.HasName(name) }

// IsNew reports whether the element at n has a name that has not been seen before.
func (q *Query) IsNew(n dom.Node) bool { return !q.HasName(q.Page.Place(q.Page.Element(n))) }

// HasText reports whether a text is one of the site's that have been seen before.
func (q *Query) HasText(text string) bool { return q.History.HasText(schema.TextMark(text)) }

// Compare returns how the setting of some items, which lie in one scope, compares with a look's.
func (q *Query) Compare(look *schema.Look, r read.Reader, items []read.Item) setting.Comparison {
	return setting.Compare(setting.Value{Page: q.Page, Scope: q.ScopeAround(items[0].Node), Reader: r, Items: items}, look)
}

// IsUnplaced reports whether the page is built unlike all those on which the field was learnt.
// The wrappers were not made for such a page, so their silence does not show that the field is absent.
func (q *Query) IsUnplaced() bool {
	if q.InRows() {
		return false
	}
	learnt := q.View.Best(q.History.Examples)
	return learnt == nil || !learnt.Known && learnt.Kept() < rebuilt
}

// rebuilt is the share of a layout's constant names under which a page is no mere variety of it.
const rebuilt = 0.5

// InGap reports whether n is new, and the nearest known element around it held the field or, if that is gone, stood near it.
func (q *Query) InGap(n dom.Node, was *schema.Profile) bool {
	if !q.IsNew(n) {
		return false
	}
	around := q.Page.Parent(q.Page.Element(n))
	for around > dom.Root && q.IsNew(around) {
		around = q.Page.Parent(around)
	}
	name := q.Page.Place(around)
	return was.AnyLook(func(look *schema.Look) bool {
		return look.Home.Has(name) || look.Near.Has(name) && !q.homeStands(look)
	})
}

// homeStands reports whether the page has the element that held a look, and most of those around it.
func (q *Query) homeStands(look *schema.Look) bool {
	stands := q.Page.Names().Has
	return slices.ContainsFunc(look.Home, stands) && read.Share(look.Near, stands) >= 0.5
}
