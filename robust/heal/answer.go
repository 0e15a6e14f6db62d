package heal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/read"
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
	case a.Field != "" && !a.Reject:
		return errors.New(`"field" goes only with "reject"`)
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
		learnt, err := q.learnFrom(ctx, a)
		if err != nil {
			return Matter{}, err
		}
		change = func(stored *core.Set) (*core.Set, error) { return q.with(stored, learnt), nil }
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

func (q *question) with(set *core.Set, learnt *robust.Set) *core.Set {
	return set.Answer((*core.Set)(learnt), q.Field, namesOf(q.samples), now())
}
