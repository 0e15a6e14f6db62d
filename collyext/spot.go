package collyext

import (
	"fmt"
	"slices"
	"strings"

	"github.com/antchfx/htmlquery"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/collyext/internal/adopt"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/restore"
)

// A spot says how a callback came by an element: on which page, by which selector, and whether by healing.
// The zero spot is that of an element that does not heal.
type spot struct {
	watch    *watch
	selector *adopt.Selector
	// standIn says that the element, or one on the way to it, is not its selector's match.
	standIn bool
	// healed is the decision that put the element in the place of the selector's match, if one did.
	healed *robust.Value
	// copy is the private one of which the element is part, or nil for the page itself.
	copy *adopt.Copy
}

// inner returns the selector for a query at the spot, or nil if it is left to colly.
func (at spot) inner(q adopt.Query) *adopt.Selector {
	if at.watch == nil || q.Text == "" {
		return nil
	}
	s, first := at.selector.Use(q)
	if s != nil && s.Err != nil {
		if first {
			at.watch.tracker.reportInvalid(s)
		}
		at.watch.mu.Lock()
		defer at.watch.mu.Unlock()
		at.watch.fail(s, adopt.Outcome(robust.Failed, ""), invalid(s))
	}
	return s
}

// find returns what a callback is to be shown for s in scope, and where that came from.
func (at spot) find(s *adopt.Selector, scope *html.Node) ([]*html.Node, spot) {
	w := at.watch
	found := spot{watch: at.watch, selector: s, standIn: at.standIn, copy: at.copy}
	if s.Err != nil {
		return nil, found
	}
	scope = at.copy.Origin(scope)
	var nodes []*html.Node
	if !at.standIn {
		nodes = s.Find(scope)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case at.standIn:
		nodes, found.healed = w.heal(s, scope)
	case len(nodes) > 0:
		w.usage.Of(s).Matched = true
		nodes = w.admit(s, nodes)
	case w.hasMoved(s):
		found.standIn = true
		nodes, found.healed = w.heal(s, scope)
		w.usage.Of(s).Empty = w.usage.Of(s).Empty || found.healed.Status == robust.Absent
	default:
		if isUndecided := s.Studied() && !w.usage.Of(s).Matched && w.matchesNowhere(s); isUndecided {
			w.postponed = true
		}
		w.outcomes.Note(s.Name, robust.Value{Status: robust.Absent})
		w.usage.Of(s).Empty = true
	}
	if s.Outermost() || at.copy == nil && found.standIn {
		found.copy = w.copyFor(s, nodes, found.standIn)
	}
	return found.copy.Twins(nodes), found
}

// evidence is what [spot.find] would decide. It counts nothing, and reports nothing.
// Matches says whether the query matches under colly, for one that does not heal.
func (at spot) evidence(q adopt.Query, scope *html.Node, matches bool) robust.Value {
	v := adopt.Outcome(robust.Absent, "")
	if matches {
		v.Status = robust.Primary
	}
	if s := at.inner(q); s != nil && s.Err == nil {
		w := at.watch
		scope := at.copy.Origin(scope)
		w.mu.Lock()
		defer w.mu.Unlock()
		switch own := len(s.Find(scope)) > 0; {
		case at.standIn || !own && w.hasMoved(s):
			a, _ := w.answer(s, scope)
			v = a.Value
		case own:
			v.Status = robust.Primary
		default:
			v.Status = robust.Absent
		}
	} else if q.Text == "" && at.healed != nil {
		v = *at.healed
	}
	if v.Status == robust.Primary && v.Confidence == 0 {
		v.Confidence = 1
	}
	return robust.Value{Node: dom.None, Status: v.Status, Confidence: v.Confidence, Corroborated: v.Corroborated, Wrapper: v.Wrapper, Reason: v.Reason}
}

// listed notes that a callback has got a list of the spot's elements, which it may index.
func (at spot) listed(n int) {
	if at.watch != nil && at.selector != nil && !at.standIn {
		at.selector.Listed(n)
	}
}

// run calls an outermost callback. If it panics after it was shown what colly would not have shown it, that is a failure.
func (at spot) run(callback func()) {
	w := at.watch
	if w == nil {
		callback()
		return
	}
	before := w.substitutions.Load()
	defer func() {
		if !at.standIn && at.copy == nil && w.substitutions.Load() == before {
			return
		}
		if cause := recover(); cause != nil {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.withhold(at.selector, fmt.Sprintf("the callback panicked on a changed page: %v", cause))
		}
	}()
	callback()
}

// readAttribute notes an attribute that the callback has just read from an element, and reports it if it was restored or is lost.
func (at spot) readAttribute(n *html.Node, key string) {
	w := at.watch
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	name, value := at.selector.Name+" @"+key, htmlquery.SelectAttr(n, key)
	w.outcomes.NoteText(name, value)
	if len(w.attributes) == 0 {
		return
	}
	origin := at.copy.Origin(n)
	i := slices.IndexFunc(w.attributes, func(part restore.Part) bool {
		isLost := part.Is == ""
		return strings.HasSuffix(part.Was, " @"+key) && isLost == (value == "")
	})
	untouched := value != "" && !w.tracker.strict && value == htmlquery.SelectAttr(origin, key)
	if i < 0 || untouched {
		return
	}
	if part := w.attributes[i]; w.firstTime(report{selector: at.selector, attribute: key}) {
		part.Was = name
		if part.Status == robust.Absent {
			part.Status = robust.Failed
		}
		w.tracker.reportParts(w.response.Value(), []restore.Part{part}, &w.outcomes)
	}
}

// shown notes that an element from this spot is handed to a callback.
func (at spot) shown() {
	if w := at.watch; w != nil && !at.standIn {
		w.tracker.selectors.called.Store(true)
		w.mu.Lock()
		defer w.mu.Unlock()
		w.usage.Of(at.selector).Shown = true
	}
}

// carriers returns the elements in or around the stand-ins that have an attribute. If there is none, that is a failure.
func (at spot) carriers(standIns []*html.Node, attribute string) []*html.Node {
	var nodes []*html.Node
	for _, n := range standIns {
		if carrier := adopt.Carrier(n, attribute); carrier != nil {
			nodes = append(nodes, carrier)
		}
	}
	if len(nodes) == 0 && len(standIns) > 0 && !at.selector.Matches(at.watch.document) {
		at.watch.mu.Lock()
		defer at.watch.mu.Unlock()
		v := adopt.Outcome(robust.Failed, fmt.Sprintf("its stand-in has no attribute %q", attribute))
		at.watch.fail(at.selector, v, &robust.FieldError{Field: at.selector.Name, Err: fmt.Errorf("%w: %s", ErrNoValue, v.Reason)})
	}
	return nodes
}
