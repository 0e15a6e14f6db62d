package heal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/recall"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// An Answer settles the [Matter] that has an ID, in one of six ways.
type Answer struct {
	ID string

	// A question takes a Column's ID, or a Value that stands on the numbered Page.
	Column string
	Page   int
	Value  *robust.Label
	// Gone says that the layout no longer has the field, and Dismiss that the question is not to be asked.
	Gone, Dismiss bool

	// A repair is accepted, or rejected for one Field or for all.
	Accept, Reject bool
	Field          string
}

func (a Answer) check(e entry) error {
	ofQuestions := read.Bit(a.Column != "") + read.Bit(a.Value != nil) + read.Bit(a.Gone) + read.Bit(a.Dismiss)
	ofRepairs := read.Bit(a.Accept) + read.Bit(a.Reject)
	switch {
	case e.isQuestion() && (ofQuestions != 1 || ofRepairs > 0):
		return errors.New(`a question takes one of "column", "value", "gone" and "dismiss"`)
	case !e.isQuestion() && (ofRepairs != 1 || ofQuestions > 0):
		return errors.New(`a repair takes either "accept" or "reject"`)
	}
	return nil
}

// Settle carries out an answer. If that makes a revision, running healers take it up, and the result shows it.
// Even with an error, the result has the answer's ID if the set has that open. If not, the error matches [fs.ErrNotExist].
func (d Desk) Settle(ctx context.Context, a Answer) (Matter, error) {
	s, err := d.open(ctx)
	if err != nil {
		return Matter{}, err
	}
	i := slices.IndexFunc(s.entries, func(e entry) bool { return e.ID == a.ID })
	if i < 0 {
		return Matter{}, fs.ErrNotExist
	}
	m, err := s.settle(ctx, s.entries[i], a)
	m.ID = a.ID
	return m, err
}

func (s *sitting) settle(ctx context.Context, e entry, a Answer) (Matter, error) {
	switch err := a.check(e); {
	case err != nil:
		return Matter{}, err
	case a.Accept:
		return Matter{}, s.edit(ctx, e.ID, func(_ *docket, e *entry) { e.pages = nil })
	case a.Dismiss:
		return Matter{}, s.edit(ctx, e.ID, func(_ *docket, e *entry) { e.Dismissed = true })
	case a.Reject:
		return s.reject(ctx, e, a.Field)
	}
	return s.question(ctx, e).answer(ctx, a)
}

// edit changes one entry of the stored docket, if that still has it.
func (s *sitting) edit(ctx context.Context, id string, edit func(*docket, *entry)) error {
	_, err := storedDocket.Update(ctx, s.Store, s.Name, func(d docket) docket {
		if i := slices.IndexFunc(d.entries, func(e entry) bool { return e.ID == id }); i >= 0 {
			edit(&d, &d.entries[i])
		}
		return d.of(s.set, readPlainly)
	})
	return err
}

// revise saves what change makes of the stored set, whatever crawlers have made of that meanwhile.
func (s *sitting) revise(ctx context.Context, change func(*core.Set) (*core.Set, error)) error {
	set, err := revise(ctx, s.Store, s.Name, func(stored *robust.Set) (*robust.Set, error) {
		if stored.Source() != s.set.Source() {
			return nil, errors.New("the set has been learnt anew meanwhile")
		}
		next, err := change((*core.Set)(stored))
		return (*robust.Set)(next), err
	})
	if err == nil {
		s.set = set
	}
	return err
}

func namesOf(pages []sample) (names []schema.Marks) {
	for _, s := range pages {
		names = append(names, s.names)
	}
	return names
}

// reject takes fields out of a repair, and asks where they are instead.
func (s *sitting) reject(ctx context.Context, e entry, field string) (Matter, error) {
	fields := slices.DeleteFunc((*core.Set)(s.set).Repaired(e.Revision), func(path []string) bool {
		return nameOf(path) != field && (field != "" || len(path) > 1)
	})
	if len(fields) == 0 {
		return Matter{}, fmt.Errorf("revision %d has no wrappers for %q", e.Revision, field)
	}
	err := s.revise(ctx, func(stored *core.Set) (*core.Set, error) {
		return stored.Reject(e.Revision, fields, namesOf(e.pages), now()), nil
	})
	if err != nil {
		return Matter{}, err
	}
	err = s.edit(ctx, e.ID, func(d *docket, _ *entry) {
		for _, path := range fields {
			for _, page := range e.pages {
				d.ask(s.set, failure{path, "its repair was rejected"}, page).Past = e.Past
			}
		}
	})
	return s.receipt(e, fields), err
}

// receipt shows the latest revision on an entry's pages.
func (s *sitting) receipt(e entry, fields [][]string) Matter {
	e.Revision, e.Since, e.Reason = s.set.Revision(), latest(s.set).Time, latest(s.set).Reason
	return s.repair(e, fields)
}

func (q *question) answer(ctx context.Context, a Answer) (Matter, error) {
	change := func(stored *core.Set) (*core.Set, error) {
		return stored.Forgo(q.Field, namesOf(q.samples), now()), nil
	}
	if !a.Gone {
		examples, err := q.examples(a)
		if err != nil {
			return Matter{}, err
		}
		learnt, err := q.learn(ctx, examples)
		if errors.Is(err, robust.ErrContradiction) { // a column's gap may be a value that is marked up apart
			examples = withoutAbsences(examples)
			learnt, err = q.learn(ctx, examples)
		}
		if err != nil {
			return Matter{}, err
		}
		change = func(stored *core.Set) (*core.Set, error) {
			next := stored.Answer((*core.Set)(learnt), q.Field, namesOf(q.samples), now())
			return next, readsBack((*robust.Set)(next), examples, q.Field[0])
		}
	}
	if err := q.revise(ctx, change); err != nil {
		return Matter{}, err
	}
	err := q.edit(ctx, q.ID, func(d *docket, e *entry) {
		e.Answer, e.Seen = q.set.Revision(), now()
		q.followUp(d)
	})
	answered := q.entry
	answered.pages = q.samples
	return q.receipt(answered, [][]string{q.Field}), err
}

// followUp asks for the cells that the rows of an answer still lack.
func (q *question) followUp(d *docket) {
	for _, s := range q.entry.pages {
		for _, f := range failuresOf(nil, readPlainly(q.set, s.page()).Fields) {
			if len(f.field) > len(q.Field) && within(nameOf(f.field), nameOf(q.Field)) {
				d.ask(q.set, f, s)
			}
		}
	}
}

func (q *question) learn(ctx context.Context, examples []robust.Example) (learnt *robust.Set, err error) {
	err = protect(func() (err error) { learnt, err = robust.Learn(ctx, examples, q.Learn); return err })
	if err != nil {
		return nil, err
	}
	if was, is := fieldAt(q.set, q.Field), fieldAt(learnt, q.Field); was == nil || is == nil || is.Kind != was.Kind {
		return nil, fmt.Errorf("that is not the kind of value that %q has", nameOf(q.Field))
	}
	return learnt, nil
}

func withoutAbsences(examples []robust.Example) []robust.Example {
	for _, e := range examples {
		maps.DeleteFunc(e.Labels, func(_ string, l robust.Label) bool { return recall.IsBlank(l) })
	}
	return examples
}

// readsBack returns an error unless a set reads a field as it was labelled on most pages, and differently on none.
func readsBack(set *robust.Set, examples []robust.Example, field string) error {
	margin := 0
	for _, e := range examples {
		label, isLabelled := e.Labels[field]
		v := readPlainly(set, e.Page).Fields[field]
		switch {
		case !isLabelled || recall.IsBlank(label):
		case !v.Status.Found():
			margin--
		case !recall.Covers(v.Label(), label):
			return &robust.FieldError{Field: field, Page: e.Name, Err: errors.New("no wrapper reads that value there and nothing else")}
		default:
			margin++
		}
	}
	if margin <= 0 {
		return &robust.FieldError{Field: field, Err: errors.New("no wrapper reads those values surely")}
	}
	return nil
}

// examples labels the pages with the column that an answer names, or that has its value.
// A value that is in no column, such as a part of a text, labels its own page alone.
func (q *question) examples(a Answer) (examples []robust.Example, err error) {
	for i, page := range q.pages {
		examples = append(examples, robust.Example{Page: page, Name: fmt.Sprint("page ", i)})
	}
	isMeant := func(c recall.Choice) bool { return idOf(c) == a.Column }
	if a.Value != nil {
		if a.Page < 0 || a.Page >= len(q.pages) || recall.IsBlank(*a.Value) {
			return nil, fmt.Errorf("a value must not be empty, and must stand on a page from 0 to %d", len(q.pages)-1)
		}
		pointed := nodeAt(q.pages[a.Page], a.Value.At)
		isMeant = func(c recall.Choice) bool { return q.has(c, a.Page, *a.Value, pointed) }
	}
	i := slices.IndexFunc(q.choices, isMeant)
	switch {
	case i >= 0:
		for page, labels := range q.choices[i].Labels {
			examples[page].Labels = labels
		}
		if f := fieldAt(q.set, q.Field); f != nil && !f.Optional() {
			examples = withoutAbsences(examples)
		}
	case a.Value == nil:
		return nil, fmt.Errorf("it has no column %q: its pages may have changed, so list it again", a.Column)
	default:
		examples[a.Page].Labels, err = q.labelAlone(a.Page, *a.Value)
	}
	return examples, err
}

// nodeAt returns the first node that an XPath selects, or [dom.None].
func nodeAt(page robust.Page, xpath string) dom.Node {
	query, err := expr.Compile(xpath)
	if err != nil || xpath == "" {
		return dom.None
	}
	p := read.NewPage(page.Tree, page.URL)
	nodes, _ := query.Select(p.Index, p.Scope(dom.Root))
	return append(slices.Clip(nodes), dom.None)[0]
}

// has reports whether a choice has a value on a page, at a node unless that is [dom.None].
func (q *question) has(c recall.Choice, page int, value robust.Label, at dom.Node) bool {
	if value.Rows != nil {
		return len(q.Field) == 1 && hasRows(c.Labels[page][q.Field[0]], value)
	}
	tree, items := q.pages[page].Tree, c.Items[page]
	if value.Items != nil {
		return slices.EqualFunc(read.Texts(items), value.Items, read.Same)
	}
	return slices.ContainsFunc(items, func(item read.Item) bool {
		isThere := at == dom.None || tree.Contains(at, item.Node) || tree.Contains(item.Node, at)
		return isThere && read.Same(item.Text, value.Text)
	})
}

// hasRows reports whether a label has some rows among its own, whatever places they were given.
func hasRows(label, rows robust.Label) bool {
	rows.Partial = true
	return recall.Covers(label, rows)
}

// labelAlone makes the labels of one page from a value. A cell goes into the row that has it, beside the cells that are read.
func (q *question) labelAlone(page int, value robust.Label) (robust.Labels, error) {
	name, on := q.Field[0], q.pages[page]
	if len(q.Field) == 1 {
		value.Partial = value.Rows != nil
		return robust.Labels{name: value}, nil
	}
	list, pointed := readPlainly(q.set, on).Fields[name], nodeAt(on, value.At)
	i := slices.IndexFunc(list.Items, func(row robust.Value) bool {
		return on.Tree.Contains(row.Node, pointed) || pointed == dom.None && strings.Contains(on.Tree.Text(row.Node), value.Text)
	})
	label := list.Label()
	if i < 0 || i >= len(label.Rows) || len(q.Field) > 2 {
		return nil, &robust.FieldError{Field: nameOf(q.Field), Page: fmt.Sprint("page ", page), Err: errors.New("no row has that value")}
	}
	for _, row := range label.Rows {
		delete(row, q.Field[1])
	}
	label.Rows[i][q.Field[1]] = value
	return robust.Labels{name: label}, nil
}
