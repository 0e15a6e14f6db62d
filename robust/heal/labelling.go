package heal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/recall"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/unstable"
)

// This file turns an answer into labels, and those into wrappers.

// learnFrom returns the wrappers of the first labelling that an answer may mean and that can be learnt.
func (q *question) learnFrom(ctx context.Context, a Answer) (learnt *robust.Set, err error) {
	labellings, err := q.labellings(a)
	for _, labels := range labellings {
		var examples []robust.Example
		for i, page := range q.pages {
			examples = append(examples, robust.Example{Page: page, Name: fmt.Sprint("page ", i), Labels: labels[i]})
		}
		if learnt, err = q.learn(ctx, examples); err == nil {
			break
		}
	}
	return learnt, err
}

func (q *question) learn(ctx context.Context, examples []robust.Example) (learnt *robust.Set, err error) {
	err = protect(func() (err error) { learnt, err = robust.Learn(ctx, examples, q.Learn); return err })
	if err != nil {
		return nil, err
	}
	if was, is := fieldAt(q.set, q.Field), fieldAt(learnt, q.Field); was == nil || is == nil || is.Kind != was.Kind {
		return nil, fmt.Errorf("that is not the kind of value that %q has", nameOf(q.Field))
	}
	return learnt, readsBack((*robust.Set)(q.with((*core.Set)(q.set), learnt)), examples, q.Field[0])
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
		case !recall.Covers(v.Label(), label) && !hasNearlyAllRows(v.Label(), label):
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

// hasNearlyAllRows allows for a long list, in which the odd row that was labelled turns out to be an advert.
func hasNearlyAllRows(got, want robust.Label) bool {
	const nearlyAll = 0.9
	isRead := func(row robust.Labels) bool { return hasRows(got, robust.Label{Rows: []robust.Labels{row}}) }
	return want.Rows != nil && read.Share(want.Rows, isRead) >= nearlyAll
}

// triedColumns of those that have an answer's value are learnt from.
const triedColumns = 3

// labellings returns the ways to label the pages, best first: with the column that an answer names, or with those
// that have its value. Last, a value labels its own page alone, as it must if it is a part of a text.
func (q *question) labellings(a Answer) (all [][]robust.Labels, err error) {
	if a.Value == nil {
		i := q.named(a.Column)
		if i < 0 {
			return nil, fmt.Errorf("it has no column %q: its pages may have changed, so list it again", a.Column)
		}
		all = q.byColumn(q.choices[i])
		return append(all, q.onKeptPages(all[len(all)-1])), nil
	}
	if a.Page < 0 || a.Page >= len(q.pages) || recall.IsBlank(*a.Value) {
		return nil, fmt.Errorf("a value must not be empty, and must stand on a page from 0 to %d", len(q.pages)-1)
	}
	pointed := unstable.NewPointer(q.pages[a.Page]).At(a.Value.At)
	if a.Value.At != "" && pointed == dom.None {
		return nil, fmt.Errorf("the place %q selects nothing on page %d", a.Value.At, a.Page)
	}
	columns := slices.DeleteFunc(slices.Clone(q.choices), func(c recall.Choice) bool { return !q.has(c, a.Page, *a.Value, pointed) })
	if slices.ContainsFunc(columns, func(c recall.Choice) bool { return q.areRivals(columns[0], c, a.Page) }) {
		return nil, fmt.Errorf(`that value stands in two places on page %d, which differ on other pages: give its place with "at", or choose a column`, a.Page)
	}
	for _, c := range columns[:min(len(columns), triedColumns)] {
		all = append(all, q.byColumn(c)...)
	}
	alone := make([]robust.Labels, len(q.pages))
	alone[a.Page], err = q.labelAlone(a.Page, *a.Value)
	if err != nil {
		return all, err
	}
	return append(all, alone), nil
}

// onKeptPages drops the labels of the gathered pages. A column may stray on one of those.
func (q *question) onKeptPages(labels []robust.Labels) []robust.Labels {
	kept := make([]robust.Labels, len(labels))
	copy(kept, labels[:len(q.entry.pages)])
	return kept
}

// areRivals reports whether two columns have one value at different places on a page, and unrelated ones on another.
func (q *question) areRivals(a, b recall.Choice, page int) bool {
	isSingle := func(i int) bool { return len(a.Items[i]) == 1 && len(b.Items[i]) == 1 }
	if !isSingle(page) || a.Items[page][0].Node == b.Items[page][0].Node {
		return false
	}
	for i := range q.pages {
		if isSingle(i) && !strings.Contains(a.Items[i][0].Text, b.Items[i][0].Text) && !strings.Contains(b.Items[i][0].Text, a.Items[i][0].Text) {
			return true
		}
	}
	return false
}

// byColumn takes a column's gaps for absences only if the field may be absent, and then tries
// without them too: a gap may be a value that is marked up apart.
func (q *question) byColumn(c recall.Choice) [][]robust.Labels {
	var filled []robust.Labels
	for _, labels := range c.Labels {
		if recall.IsBlank(labels[q.Field[0]]) {
			labels = nil
		}
		filled = append(filled, labels)
	}
	if f := fieldAt(q.set, q.Field); f != nil && f.Optional() {
		return [][]robust.Labels{c.Labels, filled}
	}
	return [][]robust.Labels{filled}
}

// has reports whether a choice has a value on a page, at a node unless that is [dom.None].
func (q *question) has(c recall.Choice, page int, value robust.Label, at dom.Node) bool {
	if value.Rows != nil {
		return len(q.Field) == 1 && hasRows(c.Labels[page][q.Field[0]], value) && (value.Partial || !q.hasOtherLists(c, page, value))
	}
	tree, items := q.pages[page].Tree, c.Items[page]
	if value.Items != nil {
		return slices.EqualFunc(read.Texts(items), value.Items, read.Same)
	}
	f := fieldAt(q.set, q.Field)
	isContainer := f.Kind == schema.Elements && f.CellNames() != nil
	return slices.ContainsFunc(items, func(item read.Item) bool {
		if isContainer { // anything in a container points at that
			return tree.Contains(item.Node, at) || at == dom.None && strings.Contains(tree.Text(item.Node), value.Text)
		}
		isThere := at == dom.None || tree.Contains(at, item.Node) || tree.Contains(item.Node, at)
		return isThere && read.Same(item.Text, value.Text)
	})
}

// hasOtherLists reports whether a choice has more rows than some given ones, and none of the rest is beside those.
// The given ones are then a whole list, and not just the first few.
func (q *question) hasOtherLists(c recall.Choice, page int, given robust.Label) bool {
	rows, items, tree := c.Labels[page][q.Field[0]].Rows, c.Items[page], q.pages[page].Tree
	var ofGiven, ofRest []dom.Node // their parents
	for i, item := range items {
		isThis := func(row robust.Labels) bool {
			return hasRows(robust.Label{Rows: rows[i : i+1]}, robust.Label{Rows: []robust.Labels{row}})
		}
		if i < len(rows) && slices.ContainsFunc(given.Rows, isThis) {
			ofGiven = append(ofGiven, tree.Parent(item.Node))
		} else {
			ofRest = append(ofRest, tree.Parent(item.Node))
		}
	}
	return ofRest != nil && !slices.ContainsFunc(ofRest, func(parent dom.Node) bool { return slices.Contains(ofGiven, parent) })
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
		value.Partial = value.Partial || len(value.Rows) == 1 // one row is an example
		return robust.Labels{name: value}, nil
	}
	list, pointed := readPlainly(q.set, on).Fields[name], unstable.NewPointer(on).At(value.At)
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
