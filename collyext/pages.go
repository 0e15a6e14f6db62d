package collyext

import (
	"context"
	"fmt"

	"github.com/collyheal/collyheal/collyext/internal/adopt"
	"github.com/collyheal/collyheal/robust"
)

// Pages take a collector's place for callbacks whose selectors are to heal.
//
// While a selector matches, its callback sees just what colly would show it, and the pages
// teach the set what the selector means. Where it matches nothing, the callback is shown
// the elements that now stand in its place, if there are any and they are sure enough.
type Pages struct {
	h       *Extension
	tracker *tracker // nil if the name was taken
	scope   Scope
}

// Pages returns the pages of one kind, whose wrappers are stored under name. Its callbacks
// run on every page of h's collector, as the collector's own would; those in scope heal.
//
// Pages reads the store. If that fails, the crawl goes on and [Extension.OnError] is told.
func (h *Extension) Pages(name string, scope Scope) *Pages {
	t := h.named(name)
	if t == nil {
		ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
		defer cancel()
		t = h.newTracker(ctx, name, h.frozen[name])
		t.selectors = &selectors{Tree: adopt.NewTree(), tracker: t}
		t.selectors.load(ctx)
		t.openTemplate(ctx)
		t = h.register(t)
	}
	if t.selectors == nil {
		h.mistake(errNameTaken(name))
		return &Pages{h: h}
	}
	h.counters.add(counter{t, scope})
	return &Pages{h: h, tracker: t, scope: scope}
}

// Validate adds a check of the texts of a selector's elements; one within a callback is named "outer >> inner".
// An element that it rejects never stands in for the selector. A match of the selector itself that it rejects
// is in doubt: see [Extension.OnDoubt] and [WithDoubtWithheld]. It may be called with any text on the page, from any goroutine.
func (p *Pages) Validate(selector string, check func(text string) error) {
	if p.tracker != nil {
		p.tracker.selectors.validators.add(validator{selector, check})
	}
}

// outermost returns the selector of a callback, or nil after a mistake.
func (p *Pages) outermost(q adopt.Query) *adopt.Selector {
	if p.tracker == nil {
		return nil
	}
	s, first := p.tracker.selectors.Use(q)
	if s.Err == nil {
		return s
	}
	if first {
		p.tracker.reportInvalid(s)
	}
	return nil
}

func (t *tracker) reportInvalid(s *adopt.Selector) {
	t.mistake(fmt.Errorf("collyheal: set %q: %w", t.name, invalid(s)))
}

func invalid(s *adopt.Selector) error {
	return &robust.FieldError{Field: s.Name, Err: fmt.Errorf("%w: %w", ErrInvalidSelector, s.Err)}
}
