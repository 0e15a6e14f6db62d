package labeller

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/collyext/internal/fill"
	"github.com/collyheal/collyheal/robust"
)

// An edit is one thing that the user does.
type edit struct {
	Do   string `json:"do"`
	Page int    `json:"page"`
	// Field is what it is about, or with Column a column of that list. Row counts those that the wrappers read.
	Field  string `json:"field"`
	Column string `json:"column"`
	Row    int    `json:"row"`
	// Name is a new one.
	Name  string       `json:"name"`
	Label robust.Label `json:"label"`
	// Columns orders those of a new list.
	Columns []string `json:"columns"`

	// learnable reports whether the field, and the column if there is one, could be learnt from a label on this page.
	learnable func(robust.Label) bool
}

// An action changes a copy of the work. It may use what the present wrappers read.
type action struct {
	apply     func(w *work, e edit, t *trial) error
	needsRead bool
}

var actions = map[string]action{
	"label":   {apply: label},
	"forget":  {apply: forget},
	"rename":  {apply: rename},
	"drop":    {apply: drop},
	"confirm": {apply: confirm, needsRead: true},
	"cell":    {apply: correctCell, needsRead: true},
	"strike":  {apply: strike, needsRead: true},
}

func (s *Session) edit(ctx context.Context, e edit) error {
	a, known := actions[e.Do]
	if !a.needsRead {
		s.mu.Lock()
	} else if err := s.settled(ctx); err != nil {
		return err
	}
	defer s.mu.Unlock()
	switch {
	case e.Do == "undo":
		s.moveTo(s.now - 1)
		return nil
	case e.Do == "redo":
		s.moveTo(s.now + 1)
		return nil
	case !known || e.Page < 0 || e.Page >= len(s.pages):
		return errors.New("there is no such action or page")
	}
	next := &work{order: slices.Clone(s.work().order)}
	for _, labels := range s.work().labels {
		next.labels = append(next.labels, cloned(labels))
	}
	e.Field, e.Column, e.Name = strings.TrimSpace(e.Field), strings.TrimSpace(e.Column), strings.TrimSpace(e.Name)
	e.learnable = func(l robust.Label) bool {
		_, err := robust.Learn(ctx, []robust.Example{{Page: s.pages[e.Page].Page, Labels: robust.Labels{e.Field: l}}}, robust.LearnOptions{})
		return !slices.ContainsFunc(leaves(err), func(fault error) bool {
			f, ofField := errors.AsType[*robust.FieldError](fault)
			return !ofField || f.Field == e.Field || f.Field == e.Field+"/"+e.Column
		})
	}
	if err := a.apply(next, e, &s.trial); err != nil {
		return err
	}
	s.history = append(s.history[:s.now+1], next)
	s.moveTo(s.now + 1)
	return nil
}

func cloned(labels robust.Labels) robust.Labels {
	clone := make(robust.Labels, len(labels))
	for name, l := range labels {
		l.Rows, l.Nodes = slices.Clone(l.Rows), nil
		for i, row := range l.Rows {
			l.Rows[i] = cloned(row)
		}
		clone[name] = l
	}
	return clone
}

// admit notes some names. A new one must be fit for a struct's tag and for the path of a cell.
func (w *work) admit(names ...string) error {
	for _, name := range names {
		switch {
		case slices.Contains(w.order, name):
		case name == "":
			return errors.New("give it a name first")
		case name == "-" || strings.ContainsAny(name, ",/`"):
			return fmt.Errorf("%q cannot be a name: leave out commas, slashes and backquotes", name)
		default:
			w.order = append(w.order, name)
		}
	}
	return nil
}

var kindNames = map[robust.Kind]string{robust.Text: "one value", robust.List: "a list of values", robust.Records: "a list of rows"}

func label(w *work, e edit, _ *trial) error {
	for page, labels := range w.labels {
		if was, is := fill.KindOf(labels[e.Field]), fill.KindOf(e.Label); page != e.Page && was != "" && is != "" && was != is {
			return fmt.Errorf("%q is %s on another page, and this is %s", e.Field, kindNames[was], kindNames[is])
		}
	}
	maps.Copy(w.labels[e.Page], cloned(robust.Labels{e.Field: e.Label}))
	return w.admit(append([]string{e.Field}, e.Columns...)...)
}

func forget(w *work, e edit, _ *trial) error {
	delete(w.labels[e.Page], e.Field)
	return nil
}

// holders returns all the labels that have an edit's field or column, and its name in them.
func (w *work) holders(e edit) (all []robust.Labels, name string) {
	if e.Column == "" {
		return w.labels, e.Field
	}
	for _, labels := range w.labels {
		all = append(all, labels[e.Field].Rows...)
	}
	return all, e.Column
}

func rename(w *work, e edit, _ *trial) error {
	all, old := w.holders(e)
	if slices.ContainsFunc(all, func(labels robust.Labels) bool { _, taken := labels[e.Name]; return taken }) {
		return fmt.Errorf("the name %q is taken", e.Name)
	}
	for _, labels := range all {
		if l, has := labels[old]; has {
			labels[e.Name] = l
			delete(labels, old)
		}
	}
	known := len(w.order)
	if err := w.admit(e.Name); err != nil || len(w.order) == known {
		return err
	}
	w.order = slices.Insert(w.order[:known], max(0, slices.Index(w.order, old)), e.Name)
	return nil
}

func drop(w *work, e edit, _ *trial) error {
	all, name := w.holders(e)
	for _, labels := range all {
		delete(labels, name)
	}
	for _, labels := range w.labels {
		if l := labels[e.Field]; len(l.Rows) > 0 {
			rows := len(l.Rows)
			l.Rows = slices.DeleteFunc(l.Rows, isBlank)
			l.Partial = l.Partial || len(l.Rows) < rows
			if len(l.Rows) == 0 {
				delete(labels, e.Field)
			} else {
				labels[e.Field] = l
			}
		}
	}
	return nil
}

func isBlank(row robust.Labels) bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(row)), func(l robust.Label) bool { return fill.KindOf(l) != "" })
}

// confirm takes what is read on a page for its labels, where it has none.
func confirm(w *work, e edit, t *trial) error {
	if e.Page >= len(t.results) {
		return errors.New("nothing is read on this page yet")
	}
	for name, v := range t.results[e.Page].Fields {
		if _, labelled := w.labels[e.Page][name]; !labelled && v.Status != robust.Failed {
			l := v.Label()
			if len(l.Rows) > 0 {
				l = excerpt(l.Rows, func(int) bool { return false })
			}
			w.labels[e.Page][name] = l
		}
	}
	return nil
}

func readRows(e edit, t *trial) ([]robust.Labels, error) {
	rows := t.value(e.Page, e.Field).Label().Rows
	if e.Row < 0 || e.Row >= len(rows) {
		return nil, errors.New("that row is no longer read")
	}
	return rows, nil
}

func correctCell(w *work, e edit, t *trial) error {
	rows, err := readRows(e, t)
	if err != nil {
		return err
	}
	// What the user has said of a row outweighs what is read there.
	old, labelled := w.labels[e.Page][e.Field], map[int]bool{e.Row: true}
	next := 0
	for _, said := range old.Rows {
		if i := slices.IndexFunc(rows[next:], func(row robust.Labels) bool { return mostlyAgree(said, row) }); i >= 0 {
			maps.Copy(rows[next+i], said)
			labelled[next+i], next = true, next+i+1
		}
	}
	rows[e.Row][e.Column] = robust.Label{Text: e.Label.Text}
	whole := len(old.Rows) > 0 && !old.Partial
	l := excerpt(rows, func(i int) bool { return whole || labelled[i] })
	if !e.learnable(l) {
		// The other rows may have the very mistake that this one corrects.
		for i, row := range rows {
			if i != e.Row {
				delete(row, e.Column)
			}
		}
		l = excerpt(rows, func(i int) bool { return whole || labelled[i] })
		if e.Label.Text == "" || !e.learnable(l) {
			return fmt.Errorf("that cannot be learnt for %q: take a value from within the row, or drop the column", e.Column)
		}
	}
	w.labels[e.Page][e.Field] = l
	return w.admit(e.Column)
}

func mostlyAgree(a, b robust.Labels) bool {
	balance := 0
	for name, l := range a {
		if other, has := b[name]; has && reflect.DeepEqual(l, other) {
			balance++
		} else if has {
			balance--
		}
	}
	return balance > 0
}

// strike labels the whole list without a row, since only a whole list says what is not in it.
func strike(w *work, e edit, t *trial) error {
	rows, err := readRows(e, t)
	if err != nil {
		return err
	}
	l := robust.Label{Rows: slices.DeleteFunc(slices.Delete(rows, e.Row, e.Row+1), isBlank)}
	if len(l.Rows) > 0 && !e.learnable(l) {
		return errors.New("nothing in the markup sets that row apart from the others, so leave it out in your crawler")
	}
	w.labels[e.Page][e.Field] = l
	return nil
}

// excerpt labels a list by its first few rows, its last, those that are wanted, and the first in which each column is filled or empty.
func excerpt(rows []robust.Labels, wanted func(row int) bool) (l robust.Label) {
	const firstRows = 3
	type state struct {
		column string
		filled bool
	}
	seen := map[state]bool{}
	for i, row := range rows {
		known := len(seen)
		for name, cell := range row {
			seen[state{name, fill.KindOf(cell) != ""}] = true
		}
		if !isBlank(row) && (i < firstRows || i == len(rows)-1 || wanted(i) || len(seen) > known) {
			l.Rows = append(l.Rows, row)
		}
	}
	l.Partial = len(l.Rows) < len(rows)
	return l
}
