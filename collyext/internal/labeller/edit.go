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
	"github.com/collyheal/collyheal/collyext/internal/report"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// An edit is one thing that the user does.
type edit struct {
	Do   string `json:"do"`
	Page int    `json:"page"`
	// Field is what it is about, or with Column a column of that list. Row is the first element of a row.
	Field  string   `json:"field"`
	Column string   `json:"column"`
	Row    dom.Node `json:"row"`
	// Name is the new name in a renaming.
	Name  string       `json:"name"`
	Label robust.Label `json:"label"`
	// Columns has the order of a new list's columns.
	Columns []string `json:"columns"`
	// Replace says that the user means to replace the value that the name has now.
	Replace bool `json:"replace"`
}

// A change is an edit on its way into a copy of the work.
type change struct {
	edit
	work  *work
	pages []Page
	trial trial
	// isCurrent says that the trial is of the work before the edit, and not of an earlier one.
	isCurrent bool
}

// A clashError asks whether a name's value is to be replaced.
type clashError struct{ name, has string }

func (e clashError) Error() string {
	return fmt.Sprintf("%q is already %s: replace that, or type another name", e.name, e.has)
}

func clash(name string, with robust.Label) error {
	const width = 40
	if with.Text != "" {
		return clashError{name, "“" + report.Shorten(with.Text, width) + "”"}
	}
	return clashError{name, kindNames[fill.KindOf(with)]}
}

var actions = map[string]func(*change, context.Context) error{
	"label":   (*change).label,
	"forget":  (*change).forget,
	"rename":  (*change).rename,
	"drop":    (*change).drop,
	"confirm": (*change).confirm,
	"cell":    (*change).correctCell,
	"strike":  (*change).strike,
}

func (s *Session) edit(ctx context.Context, e edit) error {
	s.editing.Lock()
	defer s.editing.Unlock()
	step := map[string]int{"undo": -1, "redo": 1}[e.Do]
	if step != 0 {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.moveTo(s.now + step)
		return nil
	}
	apply, isKnown := actions[e.Do]
	if !isKnown || e.Page < 0 || e.Page >= len(s.pages) {
		return errors.New("there is no such action or page")
	}
	e.Field, e.Column, e.Name = strings.TrimSpace(e.Field), strings.TrimSpace(e.Column), strings.TrimSpace(e.Name)
	c := s.begin(e)
	if c.needsCurrentTrial() {
		if err := s.settle(ctx); err != nil {
			return err
		}
		c = s.begin(e)
	}
	if err := apply(c, ctx); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.history = append(s.history[:s.now+1], c.work)
	s.moveTo(s.now + 1)
	return nil
}

func (s *Session) begin(e edit) *change {
	s.mu.Lock()
	defer s.mu.Unlock()
	return &change{edit: e, work: s.work().clone(), pages: s.pages, trial: s.trial, isCurrent: s.trial.of == s.work()}
}

// needsCurrentTrial reports whether the edit takes labels from what is read, and so must wait for the learning.
func (c *change) needsCurrentTrial() bool {
	if c.Do == "strike" {
		hasRows := len(c.labels()[c.Field].Rows) > 0 && len(c.rows(c.Page)) > 0
		return !hasRows
	}
	return c.Do == "confirm" || c.Do == "cell"
}

func (c *change) labels() robust.Labels { return c.work.labels[c.Page] }

var kindNames = map[robust.Kind]string{robust.Text: "one value", robust.List: "a list of values", robust.Records: "a list of rows"}

func (c *change) label(context.Context) error {
	old := c.labels()[c.Field]
	if !isAbsent(old) && !c.Replace && !reflect.DeepEqual(old, c.Label) {
		return clash(c.Field, old)
	}
	is := fill.KindOf(c.Label)
	for page, labels := range c.work.labels {
		was := fill.KindOf(labels[c.Field])
		isOtherKind := was != "" && is != "" && was != is
		if page != c.Page && isOtherKind {
			return fmt.Errorf("%q is %s on another page, and this is %s", c.Field, kindNames[was], kindNames[is])
		}
	}
	if err := refuseTwin(c.labels(), c.Field, c.Label); err != nil {
		return err
	}
	maps.Copy(c.labels(), cloned(robust.Labels{c.Field: c.Label}))
	return c.work.admit(append([]string{c.Field}, c.Columns...)...)
}

// refuseTwin keeps one value from getting two names, which would then compete for it on every page.
func refuseTwin(labels robust.Labels, name string, l robust.Label) error {
	if l.Text == "" || l.At == "" {
		return nil
	}
	for other, theirs := range labels {
		isSame := theirs.Text == l.Text && theirs.At == l.At
		if isSame && other != name {
			return fmt.Errorf("%q already has that value: rename it if you want it called %q", other, name)
		}
	}
	return nil
}

func (c *change) forget(context.Context) error {
	delete(c.labels(), c.Field)
	return nil
}

// holders returns all the labels that have the edit's field or column, and its name in them.
func (c *change) holders() (all []robust.Labels, name string) {
	if c.Column == "" {
		return c.work.labels, c.Field
	}
	for _, labels := range c.work.labels {
		all = append(all, labels[c.Field].Rows...)
	}
	return all, c.Column
}

func (c *change) rename(context.Context) error {
	all, old := c.holders()
	for _, labels := range all {
		if _, isTaken := labels[c.Name]; isTaken {
			return fmt.Errorf("the name %q is taken", c.Name)
		}
		if l, has := labels[old]; has {
			labels[c.Name] = l
			delete(labels, old)
		}
	}
	order := c.work.order
	if slices.Contains(order, c.Name) {
		return nil
	}
	err := c.work.admit(c.Name)
	c.work.order = slices.Insert(order, max(0, slices.Index(order, old)), c.Name) // not last, but where the old name stands
	return err
}

func (c *change) drop(context.Context) error {
	all, name := c.holders()
	for _, labels := range all {
		delete(labels, name)
	}
	for page := range c.work.labels {
		c.unlabelRows(page, isBlank)
	}
	return nil
}

// confirm takes what is read on a page for its labels, where it has none.
func (c *change) confirm(context.Context) error {
	if c.Page >= len(c.trial.results) {
		return errors.New("nothing is read on this page yet")
	}
	for name, v := range c.trial.results[c.Page].Fields {
		if _, isLabelled := c.labels()[name]; !isLabelled && v.Status != robust.Failed {
			c.labels()[name] = c.pages[c.Page].labelOf(v)
		}
	}
	return nil
}

// isLearnable reports whether the edit's list, and its column if it has one, can be learnt from the work.
func (c *change) isLearnable(ctx context.Context) bool {
	only := make([]robust.Labels, len(c.pages))
	for i, labels := range c.work.labels {
		if l, has := labels[c.Field]; has {
			only[i] = robust.Labels{c.Field: l}
		}
	}
	_, err := robust.Learn(ctx, withLabels(examplesOf(c.pages, only)), robust.LearnOptions{})
	return !slices.ContainsFunc(leaves(err), func(fault error) bool {
		f, ofField := errors.AsType[*robust.FieldError](fault)
		return !ofField || f.Field == c.Field || f.Field == c.Field+"/"+c.Column
	})
}
