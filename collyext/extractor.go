package collyext

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/collyext/internal/fill"
	"github.com/collyheal/collyheal/collyext/internal/tally"
	"github.com/collyheal/collyheal/robust"
)

// An Extractor turns the pages of one kind into structs of type T.
// Its methods are safe for concurrent use.
type Extractor[T any] struct {
	tracker    *tracker
	plan       *fill.Plan
	pages      Scope
	onItem     list[func(T, *Result)]
	validators validators
	byHand     atomic.Bool // Extract has been called
}

type validator struct {
	field string
	check func(text string) error
}

// validators are the user's checks of texts, by field or selector.
type validators struct{ list[validator] }

func (vs *validators) exist() bool { return len(vs.all()) > 0 }

func (vs *validators) check(field, text string) error {
	for _, v := range vs.all() {
		if v.field != field {
			continue
		}
		if err := v.check(text); err != nil {
			return err
		}
	}
	return nil
}

func newExtractor[T any](t *tracker, plan *fill.Plan, scope Scope) (*Extractor[T], error) {
	t.logbook.nameOf = plan.Name
	if t.register(t) != t {
		return nil, errNameTaken(t.name)
	}
	x := &Extractor[T]{tracker: t, plan: plan, pages: scope}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.readers.add(x)
	for _, h := range t.extensions.all() {
		h.readItems()
	}
	return x, nil
}

// OnItem registers a callback for each page in scope or, on list pages, for each row.
// Every item reaches either the callbacks or [Extension.OnFailure], once.
func (x *Extractor[T]) OnItem(callback func(item T, r *Result)) { x.onItem.add(callback) }

// Validate adds a check of the named field's text; a cell is named "records/cell". A text that
// it rejects is not the field, so the search goes on among the other candidates. It may be called
// with any text on the page, from any goroutine. The error is for a field that T does not have.
func (x *Extractor[T]) Validate(field string, check func(text string) error) error {
	if !x.plan.Has(field) {
		return fmt.Errorf("collyheal: %v has no field with the tag heal:%q that holds text", reflect.TypeFor[T](), field)
	}
	x.validators.add(validator{field, check})
	return nil
}

// Extract returns the whole items of a response, in or out of scope, and an error that joins
// a [*Failure] for each of the others. It calls neither OnItem nor the hooks for fallbacks
// and failures, but the page is counted and may help a repair. Only the Body need be set.
// Nothing is saved until [Extension.Wait] is called, so a unit test leaves the wrapper file alone.
func (x *Extractor[T]) Extract(r *colly.Response) ([]T, error) {
	if r == nil {
		return nil, errors.New("collyheal: the response is nil")
	}
	x.byHand.Store(true)
	x.tracker.healer.Hold()
	page, err := pageOf(r, nil, x.tracker.fetcher.Load().MaxBodySize)
	var items []T
	var failures []error
	x.read(r, page, err, outlets[T]{
		item:     func(item T, _ *Result) { items = append(items, item) },
		failure:  func(f *Failure) { failures = append(failures, f) },
		fallback: func(*Fallback) {},
		doubt:    func(*Doubt) {},
	})
	return items, errors.Join(failures...)
}

func (x *Extractor[T]) scope() Scope { return x.pages }

// listening is false once the user reads pages by Extract alone, so that none is read twice.
func (x *Extractor[T]) listening() bool { return len(x.onItem.all()) > 0 || !x.byHand.Load() }

func (x *Extractor[T]) deliver(c *colly.Collector, r *colly.Response, page robust.Page, err error) {
	t := x.tracker
	t.fetcher.Store(c)
	x.read(r, page, err, outlets[T]{
		item: func(item T, result *Result) {
			for _, callback := range x.onItem.all() {
				callback(item, result)
			}
		},
		failure:  func(f *Failure) { call(&t.onFailure, f) },
		fallback: func(f *Fallback) { call(&t.onFallback, f) },
		doubt:    func(d *Doubt) { call(&t.onDoubt, d) },
	})
}

// outlets say where a page's items and events go: to the hooks, or to the caller of Extract.
type outlets[T any] struct {
	item     func(T, *Result)
	failure  func(*Failure)
	fallback func(*Fallback)
	doubt    func(*Doubt)
}

// blames reports whether one of the errors that err joins is about a field.
func blames(err error, field string) bool {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return slices.ContainsFunc(joined.Unwrap(), func(one error) bool { return blames(one, field) })
	}
	cause, ok := errors.AsType[*robust.FieldError](err)
	return ok && cause.Field == field
}

// read reports on a page, or on the refusal of a response that has none.
func (x *Extractor[T]) read(r *colly.Response, page robust.Page, refusal error, to outlets[T]) {
	t := x.tracker
	items, outcomes := x.decide(r.Request, page, refusal)
	t.pages.Add(1)
	t.count(r, outcomes)
	for _, o := range outcomes.Outcomes {
		// A field that has failed and cost no item is optional, and its nil may mislead.
		lostByIt := func(item fill.Item) bool { return blames(item.Err, o.Field) }
		if o.Failed != nil && outcomes.Items > 0 && !slices.ContainsFunc(items, lostByIt) {
			to.doubt(&Doubt{Set: t.name, Response: r, Field: o.Field, Reason: o.Failed.Reason})
		}
		if o.Fallback != nil {
			f := &Fallback{Set: t.name, Response: r, Field: o.Field, Value: *o.Fallback}
			t.logFallback(f)
			to.fallback(f)
		}
	}
	for _, item := range items {
		result := Result{Set: t.name, Response: r, Row: item.Row, Fields: item.Fields}
		if value, ok := reflect.TypeAssert[T](item.Value); ok && item.Err == nil {
			t.items.Add(1)
			to.item(value, &result)
		} else {
			f := &Failure{Result: result, Item: item.Value.Interface(), Err: item.Err}
			t.logFailure(f)
			to.failure(f)
		}
	}
}

// decide returns a page's items, and lists the request for a retry if one of them is lost.
// If a repair came meanwhile, the request would have missed its list, so the page is decided again.
func (x *Extractor[T]) decide(request *colly.Request, page robust.Page, refusal error) ([]fill.Item, tally.Page) {
	t := x.tracker
	if refusal != nil {
		return x.itemsOf(page, t.healer.Set().Refuse(refusal.Error()), refusal)
	}
	opts := robust.ExtractOptions{Validate: x.validate, MinConfidence: t.minConfidence}
	canRetry := request != nil && request.ID != 0 // one made by hand has no collector, and would panic
	for {
		heals := t.heals.Load()
		items, outcomes := x.itemsOf(page, t.healer.Extract(page, opts), nil)
		if outcomes.Lost == 0 || !canRetry || t.listLost(request, heals) {
			return items, outcomes
		}
	}
}

func (x *Extractor[T]) itemsOf(page robust.Page, result robust.Result, refusal error) (items []fill.Item, outcomes tally.Page) {
	if refusal == nil && result.Refusal != "" {
		refusal = errors.New(result.Refusal)
	}
	items = x.plan.Items(page, result, fill.Options{Strict: x.tracker.strict, Note: outcomes.Note})
	for i := range items {
		if refusal != nil {
			items[i].Err = fmt.Errorf("%w: %w", ErrRefused, refusal)
			outcomes.Refused = true
		}
		if items[i].Err == nil {
			outcomes.Items++
		} else {
			outcomes.Lost++
		}
	}
	return items, outcomes
}

func (x *Extractor[T]) validate(path []string, text string) error {
	if err := x.validators.check(x.plan.Name(path), text); err != nil {
		return err
	}
	return x.plan.Admit(path, text)
}
