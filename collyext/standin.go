package collyext

import (
	"errors"
	"fmt"
	"slices"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/collyext/internal/adopt"
	"github.com/collyheal/collyheal/robust"
)

// This file has what a watch does once a selector matches nothing: it looks for stand-ins,
// the elements that have taken the place of the selector's matches.

// hasMoved reports whether a selector that has found nothing in one scope is to be healed.
func (w *watch) hasMoved(s *adopt.Selector) bool {
	switch {
	case w.usage.Of(s).Matched: // in another row, so this row simply lacks it
		return false
	case s.Learnt():
		return w.matchesNowhere(s)
	}
	return w.mirror != nil && w.matchesNowhere(s) && w.mirror.Rebuilt(s) != nil
}

func (w *watch) matchesNowhere(s *adopt.Selector) bool {
	missing, known := w.missing[s]
	if !known {
		missing = !s.Matches(w.document)
		w.missing[s] = missing
	}
	return missing
}

// heal returns the stand-ins for s in scope, and reports on them.
func (w *watch) heal(s *adopt.Selector, scope *html.Node) ([]*html.Node, *robust.Value) {
	t := w.tracker
	a, err := w.answer(s, scope)
	for err != nil && w.unreadable == nil {
		// A callback that can do without the selector has lost nothing that a retry should bring.
		dispensable := s.Optional() && !s.Outermost() && len(a.Withheld) == 0
		if dispensable || t.listLost(w.response.Value().Request, w.heals) {
			break
		}
		w.ruling = nil // a revision has come since
		a, err = w.answer(s, scope)
	}
	w.outcomes.Note(s.Name, a.Value)
	if status := a.Value.Status; status.Found() && status != robust.Primary && w.firstTime(report{selector: s}) {
		f := &Fallback{Set: t.name, Response: w.response.Value(), Field: s.Name, Value: a.Value, Replacement: w.ruling.Replacement(s)}
		t.logFallback(f)
		call(&t.onFallback, f)
	}
	if err != nil {
		w.fail(s, a.Value, err)
	}
	if len(a.Nodes) > 0 && a.Value.Status != robust.Primary {
		w.substitutions.Add(1)
	}
	return a.Nodes, &a.Value
}

// refusal says why the page is none of the set's, if that has been found.
func (w *watch) refusal() error {
	if w.unreadable == nil && w.ruling != nil && w.ruling.Refusal != "" {
		return errors.New(w.ruling.Refusal)
	}
	return w.unreadable
}

// answer returns the stand-ins for s in scope, and the failure to report if there is one.
func (w *watch) answer(s *adopt.Selector, scope *html.Node) (adopt.Answer, error) {
	if w.ruling == nil && w.unreadable == nil {
		w.rule()
	}
	if err := w.refusal(); err != nil {
		return adopt.Answer{Value: adopt.Outcome(robust.Failed, err.Error())}, fmt.Errorf("%w: %w", ErrRefused, err)
	}
	a := w.ruling.Answer(s, scope)
	if w.isReadOtherwise(s, a) {
		return adopt.Answer{Value: adopt.Outcome(robust.Absent, "another of the crawler's selectors reads what stands in its place")}, nil
	}
	var err error
	switch status := a.Value.Status; {
	case status == robust.Failed:
		err = fmt.Errorf("%w: %s", ErrNoValue, a.Value.Reason)
	case status == robust.Absent && !a.Value.Reviewed && w.ruling.Needs(s):
		a.Value.Status, a.Value.Reason = robust.Failed, "it always matched, and a stand-in lacks it"
		err = fmt.Errorf("%w: %s", ErrNoValue, a.Value.Reason)
	case status.Found() && status != robust.Primary && w.tracker.strict:
		a.Nodes, err = nil, fmt.Errorf("%w: %s", ErrStrict, a.Value.Reason)
	case len(a.Withheld) > 0:
		err = fmt.Errorf("%w: %d of %d %s", ErrWithheld, len(a.Withheld), len(a.Value.Items), a.Withheld[0])
	default:
		return a, nil
	}
	return a, &robust.FieldError{Field: s.Name, Err: err}
}

// isReadOtherwise reports whether a callback's stand-ins are what another callback is written for, as when a crawler knows two layouts.
func (w *watch) isReadOtherwise(s *adopt.Selector, a adopt.Answer) bool {
	if !s.Outermost() || s.XPath || len(a.Nodes) == 0 || a.Value.Status == robust.Primary {
		return false
	}
	return slices.ContainsFunc(w.tracker.selectors.CSS(), func(other string) bool {
		matcher, err := cascadia.Compile(other)
		return err == nil && len(matcher.Filter(a.Nodes)) == len(a.Nodes) && !w.tracker.template.Coincide(s.Text, other)
	})
}

// rule has the set decide the whole page, once for all its selectors.
func (w *watch) rule() {
	t := w.tracker
	var page robust.Page
	page, w.unreadable = asParsed(w.response.Value(), w.document, w.limit)
	if w.unreadable != nil {
		return
	}
	w.heals = t.heals.Load()
	t.selectors.Follow(t.healer.Set())
	given := t.selectors.Given(page.Tree)
	w.ruling = t.selectors.Rule(page.Tree, t.healer.Extract(page, t.selectors.options(given)))
	w.ruling.Usurpers = w.usurpers
	if t.selectors.validators.exist() {
		w.ruling.Validate = t.selectors.validators.check
	}
	if w.mirror == nil || t.minConfidence > adopt.RestoredConfidence {
		return
	}
	// The template has recognised the page, which overrules a refusal by the set.
	w.ruling.Mirror = w.mirror
	w.ruling.Refusal = ""
	if containers := w.ruling.Containers(t.selectors.Tree, given); containers != nil {
		w.ruling.TakeCells(t.selectors.Tree, given, t.healer.Set().Extract(page, t.selectors.options(containers)))
	}
}
