package robust

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/locate"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/rank"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// An instance is a field's label on one page, or a cell's in one row.
type instance struct {
	field string
	page  int
	scope expr.Scope
	where string // for messages
	label Label
	// place is the part of the scope in which the label is said to stand, or the zero scope.
	place expr.Scope
	// hasStruckRows says that some example of the field has rows that do not belong.
	hasStruckRows bool
	// table is where the rows of records or elements stand.
	table locate.Table
	// others are the unlabelled rows beside a cell's, on its first instance of each page.
	others []expr.Scope
}

func (in instance) hasValue() bool { return in.label.kind() != "" }
func (in instance) isPlaced() bool { return in.place != expr.Scope{} }

// A draft is a field whose candidate wrappers are known, but not yet ranked.
type draft struct {
	name    string
	kind    Kind
	layouts []*layoutDraft
	// above says that a cell is the heading of its row's group.
	above bool
	// faults are those of the cells that were left out, and advice names those that no row has.
	faults []error
	advice []string
}

// A layoutDraft is the instances that some wrappers serve together.
type layoutDraft struct {
	instances []instance
	contest   *rank.Contest
	cells     []*draft
	// cut says that the budget ended the search before it found any short wrapper.
	cut bool
}

func (d *draft) appendContests(contests []*rank.Contest) []*rank.Contest {
	for _, layout := range d.layouts {
		contests = append(contests, layout.contest)
		for _, cell := range layout.cells {
			contests = cell.appendContests(contests)
		}
	}
	return contests
}

// draft finds a field's labels and its candidate wrappers.
func (l *learner) draft(ctx context.Context, path []string, instances []instance) (*draft, error) {
	fault := func(where string, err error) error {
		return &FieldError{Field: strings.Join(path, "/"), Page: where, Err: err}
	}
	d := &draft{name: path[len(path)-1]}
	var present, absent []instance
	for _, in := range instances {
		if !in.hasValue() {
			absent = append(absent, in)
			continue
		}
		d.kind = cmp.Or(d.kind, in.label.kind())
		if kind := in.label.kind(); kind != d.kind {
			return nil, fault(in.where, fmt.Errorf("%w: it is %s here, but %s on %s", ErrContradiction, kind, d.kind, present[0].where))
		}
		if err := l.find(&in); err != nil {
			return nil, fault(in.where, err)
		}
		present = append(present, in)
	}
	switch {
	case len(present) == 0:
		return nil, fault("", fmt.Errorf("%w: no example has a value for it", ErrNoWrapper))
	case len(path) > core.MaxNesting:
		return nil, fault("", fmt.Errorf("%w: records nest more than %d deep", ErrNoWrapper, core.MaxNesting))
	}
	if where, err := l.strikeOut(present); err != nil {
		return nil, fault(where, err)
	}
	// Lists of several items come first, since they show what the items have in common.
	slices.SortStableFunc(present, func(a, b instance) int { return min(b.label.size(), 2) - min(a.label.size(), 2) })
	if where, err := l.divide(ctx, d, present, absent); err != nil {
		return nil, fault(where, err)
	}
	for _, layout := range d.layouts {
		if err := l.draftCells(ctx, path, d, layout); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// find checks that an instance's label is on its page, and places its rows.
func (l *learner) find(in *instance) error {
	if err := l.place(in); err != nil {
		return err
	}
	page, label := l.located[in.page], in.label
	switch label.kind() {
	case Elements:
		isInvalid := func(n dom.Node) bool { return !in.scope.Holds(n) || page.Kind(n) != dom.Element }
		if !slices.IsSorted(label.Nodes) || slices.ContainsFunc(label.Nodes, isInvalid) || len(label.Rows) > len(label.Nodes) {
			return fmt.Errorf("%w: the nodes are not elements of it in document order, one for each row", ErrNotOnPage)
		}
		in.table.Rows = page.Rows(label.Nodes, false)
		in.table.Labelled = in.table.Rows[:len(label.Rows)]
	case Records:
		return l.findRows(in)
	default:
		return l.missing(*in, 1) // a list's other items are looked for one by one only if the list is not found
	}
	return nil
}

// missing returns an error for the first text, among the label's first few, that is not on the page.
func (l *learner) missing(in instance, limit int) error {
	page := l.located[in.page]
	texts := in.label.texts(page.Tree)
	for _, text := range texts[:min(len(texts), limit)] {
		if page.Shows(in.scope, text) {
			continue
		}
		nearest := page.Nearest(in.scope, text)
		if len(nearest) == 0 {
			return fmt.Errorf("%w: %q", ErrNotOnPage, read.Clip(text, quotedRunes))
		}
		for i, near := range nearest {
			nearest[i] = strconv.Quote(read.Clip(near, quotedRunes))
		}
		return fmt.Errorf("%w: %q; the nearest texts are %s", ErrNotOnPage, read.Clip(text, quotedRunes), strings.Join(nearest, ", "))
	}
	return nil
}

const quotedRunes = 80

// divide gives the field one layout if some wrapper serves all instances, else one for each template.
func (l *learner) divide(ctx context.Context, d *draft, present, absent []instance) (where string, err error) {
	attempt := func(instances ...instance) *layoutDraft {
		return l.enumerate(ctx, d.kind, append(slices.Clip(instances), absent...))
	}
	// The first instance gives the copies and their names, so one that is unlike the others must not be the only one tried.
	const triedFirsts = 3
	for first := range min(len(present), triedFirsts) {
		if whole := attempt(slices.Concat(present[first:], present[:first])...); whole != nil {
			d.layouts = []*layoutDraft{whole}
			return "", nil
		}
	}
	var groups [][]instance
next:
	for _, in := range present {
		for i, group := range groups {
			if joint := attempt(append(slices.Clip(group), in)...); joint != nil {
				groups[i] = append(group, in)
				d.layouts[i] = joint
				continue next
			}
		}
		alone := attempt(in)
		if alone == nil {
			return in.where, l.diagnose(ctx, d.kind, in, absent)
		}
		// A layout is tried before those that would misread its pages, unless it would misread theirs.
		at := len(groups)
		for i, other := range slices.Backward(d.layouts) {
			text, misled := l.misleads(other, in)
			if !misled || d.kind == Elements {
				continue
			}
			at = i
			if !l.keepClear(alone, groups[i]) {
				return in.where, l.conflict(in, groups[i][0], text)
			}
		}
		groups = slices.Insert(groups, at, []instance{in})
		d.layouts = slices.Insert(d.layouts, at, alone)
	}
	return "", nil
}

// keepClear keeps the wrappers of a layout that go by names and select nothing in some instances, and reports whether it has any.
func (l *learner) keepClear(layout *layoutDraft, instances []instance) bool {
	layout.contest.Candidates = slices.DeleteFunc(layout.contest.Candidates, func(c *rank.Candidate) bool {
		return c.Path.Positional() || c.Path.Anchored() || slices.ContainsFunc(instances, func(in instance) bool {
			return len(c.Read(l.pages[in.page], in.scope)) > 0
		})
	})
	return len(layout.contest.Candidates) > 0
}

// conflict says why two instances cannot be served together, where the wrappers of the other read a text in this one.
func (l *learner) conflict(in, other instance, text string) error {
	if l.standsApart(in, text) {
		return fmt.Errorf("%w: where %s has its label, this page has %q", ErrContradiction, other.where, text)
	}
	return fmt.Errorf("%w: %s what selects the label both here and on %s, whose wrappers read %q here", ErrNoWrapper, cannotExpress, other.where, text)
}

// cannotExpress opens the message for labels that may well be right.
const cannotExpress = "the wrapper language cannot express"

// standsApart reports whether an instance's label and another text are in differently named elements or under different labels.
// If they are peers, or one holds the other, something that we do not see may well tell which is meant.
func (l *learner) standsApart(in instance, text string) bool {
	located, p := l.located[in.page], page.New(l.pages[in.page])
	ours := located.First(in.scope, in.label.texts(nil)[0])
	theirs := located.First(in.scope, strings.TrimSuffix(text, "…"))
	if ours == dom.None || theirs == dom.None {
		return false
	}
	areNested := p.Contains(ours, theirs) || p.Contains(theirs, ours)
	return !areNested && (p.Place(ours) != p.Place(theirs) || p.Label(ours, read.Reader{}).Bond == page.Marked)
}

// diagnose says why an instance has no wrapper even by itself.
func (l *learner) diagnose(ctx context.Context, kind Kind, in instance, absent []instance) error {
	if free := l.enumerate(ctx, kind, []instance{in}); free != nil {
		for _, other := range absent {
			if text, misled := l.misleads(free, other); misled && !read.IsSymbol(text) {
				return fmt.Errorf("%w: it is labelled absent on %s, which has %q in the same place", ErrContradiction, other.where, text)
			}
		}
	}
	if kind == Elements {
		return fmt.Errorf("%w: %s what selects just these elements", ErrNoWrapper, cannotExpress)
	}
	if err := l.missing(in, in.label.size()); err != nil {
		return err
	}
	if kind == Text || in.label.Partial {
		return fmt.Errorf("%w: %s what sets the label apart", ErrNoWrapper, cannotExpress)
	}
	return fmt.Errorf("%w: %s what selects just these items in this order; if they are only some of the list, say so", ErrNoWrapper, cannotExpress)
}

// misleads reports whether nine in ten of a layout's wrappers read some other value in an
// instance, which is then of the same template. It returns one such value.
func (l *learner) misleads(layout *layoutDraft, in instance) (text string, misled bool) {
	const quotedItems = 9
	count := 0
	for _, c := range layout.contest.Candidates {
		items := c.Read(l.pages[in.page], in.scope)
		if len(items) == 0 || in.label.Text != "" && strings.EqualFold(read.Fold(items[0].Text), read.Fold(in.label.Text)) {
			continue
		}
		count++
		text = cmp.Or(text, items[0].Text)
		if layout.contest.List {
			text = strings.Join(read.Texts(items[:min(len(items), quotedItems)]), ", ")
		}
	}
	return read.Clip(text, quotedRunes), 10*count >= 9*len(layout.contest.Candidates)
}
