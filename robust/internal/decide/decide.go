// Package decide says what each field of a page is.
//
// One pipeline decides a field over a list of scopes. A page's field has one scope, and a cell has one for each row.
//
//	check    accepts what the wrappers find in the usual setting             check.go
//	vacancy  calls a field absent where nothing unseen stands in its place   absent.go
//	contest  scores all that may be the field, for the scopes that are left  contest.go, reject.go
//
// An unchanged site ends with the first two. Rows are then the scopes of their
// cells (rows.go), and last the page as a whole may be refused (refuse.go).
package decide

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/score"
)

// A Status says how a value was found, or that there is none. They run from best to worst.
type Status uint8

// The statuses. Those after open are as in package robust.
const (
	open Status = iota
	Primary
	Fallback
	Relocated
	Absent
	Failed
)

func (s Status) String() string {
	return [...]string{"open", "primary", "fallback", "relocated", "absent", "failed"}[s]
}

// An Outcome is the decision on one field in one scope.
type Outcome struct {
	Status Status
	Items  []read.Item
	// Cells holds, for each item, the outcome of each of the Columns.
	Columns []*schema.Field
	Cells   [][]Outcome

	Confidence   float64
	Corroborated bool
	// Variety says that no change is to blame for a fallback: the page is of a known layout,
	// and the value stands where the examples had another copy of it.
	Variety bool
	// Wrapper is nil unless one found the value.
	Wrapper *schema.Wrapper
	Reason  string
	// Doubted is a text in the field's place whose setting says that it may mean something else.
	Doubted string
	// RowsHealed says that the primary did not find its rows, whatever became of their cells.
	RowsHealed bool
	// Ruled says that it is a user's ruling.
	Ruled bool
	// Reviewed says that a user has ruled on the field for such pages, or has said where it is.
	Reviewed bool
	// Contest is the one that decided it. Where there was none, Pass says how the value was accepted.
	Contest *score.Contest
	Pass    score.Pass

	// variant is the one that the value was found by, and run says that its items start runs of siblings.
	variant *schema.Variant
	run     bool
	// reader has read the items, where there was no contest.
	reader read.Reader
	// shown says that the value stands in the page itself, and firm that more than a tag and a length speak for it there.
	shown, firm bool
}

// Found reports whether there is a value.
func (o *Outcome) Found() bool { return open < o.Status && o.Status < Absent }

// Run reports whether its items start runs of siblings.
func (o *Outcome) Run() bool { return o.run }

// Given is elements that the caller has found, and those within each of them.
type Given struct {
	Nodes []dom.Node
	Cells []map[string]Given
}

// An Arbiter says how likely values are to be right. It is [score.Weights], but for the program that fits those.
type Arbiter interface {
	// Rank gives each entry of a contest its chance.
	Rank(*score.Contest)
	// Trust returns the confidence of a value that needs no contest.
	Trust(score.Pass) float64
}

// Options are the settings of a decision.
type Options struct {
	Arbiter       Arbiter
	MinConfidence float64
	PrimaryOnly   bool
	Validate      func(path []string, text string) error
	Given         map[string]Given
}

type decider struct {
	opts Options
	site *layout.Site
	page *page.Page
	view *layout.View
}

// Page decides each field of a page, in the order of the site's. The refusal says why the
// page is none of the site's, and is empty if it is one.
func Page(site *layout.Site, p *page.Page, opts Options) (outcomes []Outcome, refusal string) {
	h := Hear(site, p, opts)
	return h.firstOutcomes(), h.Refusal
}

// A task is a field with its outcome in each scope.
type task struct {
	query    candidate.Query
	outcomes []Outcome
}

// decide runs the pipeline for fields that share their scopes. parent is the path of their rows, if they are cells.
func (d *decider) decide(fields []*schema.Field, parent []string, scopes []expr.Scope, given []map[string]Given) []*task {
	tasks := make([]*task, len(fields))
	isKnown := func(row expr.Scope) bool { return d.site.Histories[parent[0]].HasName(d.page.Place(row.Node)) }
	for i, f := range fields {
		path := append(slices.Clip(parent), f.Name)
		t := &task{query: candidate.Query{
			Page: d.page, View: d.view, History: d.site.Histories[path[0]],
			Field: f, Path: path, Scopes: scopes, Siblings: fields,
			InNewRows: parent != nil && !slices.ContainsFunc(scopes, isKnown),
		}}
		t.outcomes = d.checkAll(&t.query, given)
		if d.forbidsSearch(t) {
			d.obey(t)
		}
		tasks[i] = t
	}
	if !d.opts.PrimaryOnly {
		reopenClashes(tasks)
	}
	for round := range maxRounds {
		d.holdContests(tasks, round == maxRounds-1)
	}
	for _, t := range tasks {
		d.obey(t)
		d.fillRows(t, given)
	}
	return tasks
}

// reopenClashes takes a value from an optional field, or from a wrapper without a name, if another field has read it too.
func reopenClashes(tasks []*task) {
	var clashing []*Outcome
	for _, t := range tasks {
		f := t.query.Field
		for i := range t.outcomes {
			o := &t.outcomes[i]
			if f.Kind != schema.Text || !o.Found() {
				continue
			}
			yields := f.Optional() || o.Wrapper == nil || o.Wrapper.XPath.Bare()
			if yields && t.isTaken(o.Items[0], tasks) {
				clashing = append(clashing, o)
			}
		}
	}
	for _, o := range clashing {
		*o = Outcome{}
	}
}

// isTaken reports whether an item is another field's value or, if it is short or a cell, holds that value.
// It does not count where the examples were like that too.
func (t *task) isTaken(item read.Item, all []*task) bool {
	const enough, short = 50, 120
	q, ours := &t.query, t.query.Field.Profile()
	scope := q.ScopeOf(item.Node)
	for _, other := range all {
		if other == t || hasCells(other.query.Field) || hasCells(q.Field) {
			continue
		}
		theirs, claims := other.query.Field.Profile(), other.outcomes[scope].Items
		for _, claim := range claims[:min(len(claims), enough)] {
			holds := q.Page.Contains(item.Node, claim.Node) && claim.Node != item.Node
			switch {
			case claim.Text == item.Text && q.Page.Nested(item.Node, claim.Node):
				if read.Share(ours.Values, theirs.Values.Has) < 1 {
					return true
				}
			case holds && (len(item.Text) <= short || q.InRows()):
				if strings.Contains(item.Text, claim.Text) && !ours.Held(theirs) {
					return true
				}
			}
		}
	}
	return false
}

// isEchoed reports whether an item repeats another field's value, as the examples mostly did not.
// A short text that is no price may do so by chance.
func (t *task) isEchoed(item read.Item, all []*task) bool {
	if len(item.Text) <= score.ShortText && len(schema.Currencies(item.Text)) == 0 {
		return false
	}
	return slices.ContainsFunc(all, func(other *task) bool {
		claims := other.outcomes[t.query.ScopeOf(item.Node)].Items
		wereAlike := read.Share(t.query.Field.Profile().Values, other.query.Field.Profile().Values.Has) > 0.5
		return other != t && len(claims) == 1 && claims[0].Text == item.Text && !wereAlike
	})
}

func hasCells(f *schema.Field) bool { return len(f.Variants[0].Cells) > 0 }

func shapeOf(items []read.Item) *schema.Shape { return new(schema.ShapeOf(read.Texts(items))) }

// quote shortens a text for a reason.
func quote(text string) string {
	const runes = 40
	return strconv.Quote(read.Clip(text, runes))
}

// objection returns what the user's validator, or our own, has against most of the items.
func (d *decider) objection(q *candidate.Query, items []read.Item) (reason string) {
	if q.Field.Kind == schema.Records {
		return ""
	}
	objections := 0
	for _, item := range items {
		if err := d.validate(q, item.Text); err != nil {
			objections++
			reason = cmp.Or(reason, quote(item.Text)+" is not valid: "+err.Error())
		}
	}
	if 2*objections <= len(items) {
		return ""
	}
	return reason
}

var errUnfilled = errors.New("a script has not filled it in")

func (d *decider) validate(q *candidate.Query, text string) error {
	if q.Field.Kind != schema.Elements && isUnfilled(text) && !q.Field.Profile().Values.Has(schema.TextMark(text)) {
		return errUnfilled
	}
	if d.opts.Validate == nil {
		return nil
	}
	return d.opts.Validate(q.Path, text)
}

// isUnfilled reports whether a text is what templates and scripts leave where they have no value.
func isUnfilled(text string) bool {
	const longest = 80
	switch text {
	case "undefined", "NaN", "[object Object]":
		return true
	}
	braced := strings.Contains(text, "{{") && strings.Contains(text, "}}")
	substituted := strings.HasPrefix(text, "${") && strings.HasSuffix(text, "}")
	return len(text) < longest && (braced || substituted)
}
