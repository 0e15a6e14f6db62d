// Package assign decides a new layout once, from several of its pages.
//
// One page of a new layout says little, but several are a table: each place is a column, with a value
// for each page. The rows of a list make a table in the same way, so one piece of code serves both.
//
//	align    makes the columns, and more from the parts of their texts          table.go, parts.go
//	weigh    compares a column with the field's past, and asks each page        past.go, contest.go, evidence.go
//	settle   gives out the columns, the surest field first and none twice       settle.go
//
// A field with cells gets the rows in which those can be settled (rows.go). The result is labels, to learn from.
// On a single page, the same mends the cells of a list (cells.go).
package assign

import (
	"slices"

	"github.com/collyheal/collyheal/robust/internal/decide"
	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/score"
)

// Options are the settings of an assignment.
type Options struct {
	// Decide is how each page is decided alone.
	Decide decide.Options
	// Judge weighs the columns.
	Judge Judge
	// Past returns the values that the field or cell at a path has had, each with its address.
	Past func(path []string) []schema.Seen
	// Wanted names the fields to be settled.
	Wanted []string
}

// Defaults returns the options with the weights that collyheal ships.
func Defaults(minConfidence float64) Options {
	return Options{Decide: decide.Options{Arbiter: score.Fitted(), MinConfidence: minConfidence}, Judge: fitted}
}

// A Label is a field's value in one scope. The zero value says that it is absent.
type Label struct {
	Items []read.Item
	// Rows has the cells of each item, or of the first ones.
	Rows []Labels
	// Partial says that the items may be only some of the list.
	Partial bool
}

// Texts returns the texts of a label's items, and of all their cells.
func (l Label) Texts() []string {
	texts := read.Texts(l.Items)
	for _, row := range l.Rows {
		for _, cell := range row {
			texts = append(texts, cell.Texts()...)
		}
	}
	return texts
}

func (l *Label) hasItems() bool { return l != nil && len(l.Items) > 0 }

// Labels has the labels of one scope by name. It leaves out a field of which nothing is sure there.
type Labels map[string]Label

// Pages labels some pages of one layout with those of the wanted fields that are clear.
// It returns nil if the pages may well be of another kind, such as block pages.
func Pages(site *layout.Site, pages []*page.Page, opts Options) []Labels {
	t := pagesTable(site, pages, &opts)
	answers := t.answers(func(f *schema.Field) bool { return slices.Contains(opts.Wanted, f.Name) })
	if !t.isOfSite(site, answers) {
		return nil
	}
	return t.labels(answers, func(a *answer) bool { return a.isSettled })
}

func pagesTable(site *layout.Site, pages []*page.Page, opts *Options) *table {
	var sheets []sheet
	for _, p := range pages {
		sheets = append(sheets, wholePage(p, decide.Hear(site, p, opts.Decide)))
	}
	return newTable(opts, nil, sheets)
}

// An answer is what is known of one field in each scope of a table.
type answer struct {
	field  *schema.Field
	labels []*Label // nil where nothing is sure
	// open has the numbers of the scopes in which the primary does not read it without a contest.
	open []int
	// isLost says that it has been healed or has failed in some of those, and isSettled that a column has been found for them.
	isLost, isSettled bool
	// isRuled says that a user has had the last word on it.
	isRuled bool
	// isKnown says that values which it is known to have bear that column out.
	isKnown bool
	// lead is that column's chance.
	lead float64
}

// isRead reports whether the field has a value in some scope, and no scope waits for one.
func (a *answer) isRead() bool {
	return a.isSettled || !a.isLost && slices.ContainsFunc(a.labels, (*Label).hasItems)
}

// answers settles those of a table's fields that are lost and wanted.
func (t *table) answers(isWanted func(*schema.Field) bool) (answers []*answer) {
	var contests []*Contest
	for number, f := range t.fields() {
		a := t.asDecided(number)
		answers = append(answers, a)
		switch {
		case !a.isLost || a.isRuled || !isWanted(f):
		case len(f.CellNames()) > 0:
			t.settleRows(number, a)
		default:
			contests = append(contests, t.contest(number, a))
		}
	}
	t.settle(contests, answers)
	return answers
}

// asDecided begins a field's answer with what the primaries read.
func (t *table) asDecided(field int) *answer {
	a := &answer{field: t.fields()[field], labels: make([]*Label, len(t.spots))}
	for i, at := range t.spots {
		o := t.outcome(field, i)
		isSure := isWellRead(o) && t.sheets[at.sheet].hearing.Refusal == ""
		if isSure {
			a.labels[i] = labelOf(o)
		} else {
			a.isLost = true
		}
		a.isRuled = a.isRuled || o.Ruled
		if !o.Found() || !isSure || o.Contest != nil {
			a.open = append(a.open, i)
		}
	}
	return a
}

// isWellRead reports whether nothing in an outcome was healed or has failed.
func isWellRead(o *decide.Outcome) bool {
	for _, row := range o.Cells {
		for i := range row {
			if !isWellRead(&row[i]) {
				return false
			}
		}
	}
	return o.Status == decide.Primary || o.Status == decide.Absent || o.Variety
}

func labelOf(o *decide.Outcome) *Label {
	l := &Label{Items: o.Items}
	for _, cells := range o.Cells {
		row := Labels{}
		for i, column := range o.Columns {
			row[column.Name] = *labelOf(&cells[i])
		}
		l.Rows = append(l.Rows, row)
	}
	return l
}

// labels returns what some of the answers say of each scope.
func (t *table) labels(answers []*answer, keep func(*answer) bool) []Labels {
	all := make([]Labels, len(t.spots))
	for i := range all {
		all[i] = Labels{}
		for _, a := range answers {
			if keep(a) && a.labels[i] != nil {
				all[i][a.field.Name] = *a.labels[i]
			}
		}
	}
	return all
}

// noticeFields may be found on a block page by chance: it has a heading, and perhaps a time or a number.
const noticeFields = 2

// isOfSite reports whether the pages are the site's own kind. Known values show that. Without any, the pages must have
// half of the fields that every page had. They need more if they were refused, or their addresses are of a new pattern.
func (t *table) isOfSite(site *layout.Site, answers []*answer) bool {
	if slices.ContainsFunc(answers, func(a *answer) bool { return a.isKnown }) {
		return true
	}
	required := slices.DeleteFunc(slices.Clone(answers), func(a *answer) bool { return a.field.Optional() })
	isRefused := func(s sheet) bool { return s.hearing.Refusal != "" }
	isOffRoute := func(s sheet) bool { return site.IsOffRoute(s.Page.URL) }
	isKnown := func(s sheet) bool { return layout.NewView(s.Page).Best(site.Layouts).Known }
	found := read.Share(required, (*answer).isRead)
	switch {
	case read.Share(t.sheets, isRefused) > 0.5:
		count := found * float64(len(required))
		return found == 1 && count > 1 || found >= 0.5 && count > noticeFields
	case read.Share(t.sheets, isKnown) > 0.5 || len(required) == 0:
		return true
	case read.Share(t.sheets, isOffRoute) > 0.5:
		return found == 1
	}
	return found >= 0.5
}
