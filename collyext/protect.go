package collyext

import (
	"context"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/gocolly/colly/v2"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/collyext/internal/tally"
)

// Protect makes the collector's own OnHTML callbacks heal, with no change to them. Call it before you register them.
//
// It remembers the template of the pages in scope, under name. When a page has changed, it gives the
// elements their old names back before the callbacks run, so they may use e.DOM and any helper.
// An unchanged page is left as it is, and so is one of another kind.
//
// What was restored goes to [Extension.OnFallback], and what could not be found to [Extension.OnFailure].
// For a clone of the collector, call it on what [Extension.Attach] returns.
func (h *Extension) Protect(name string, scope Scope) {
	t := h.named(name)
	if t == nil {
		ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
		defer cancel()
		t = h.newTracker(ctx, name, nil)
		t.openTemplate(ctx)
		t = h.register(t)
	}
	if t.template == nil || t.selectors != nil {
		h.mistake(errNameTaken(name))
		return
	}
	if len(selectorsOf(h.collector)) > 0 && !h.protects.Load() {
		t.log.Warn("collyheal: Protect was called after OnHTML, and cannot help the callbacks before it")
	}
	h.protects.Store(true)
	h.collector.OnHTML(oncePerPage, func(e *colly.HTMLElement) {
		if scope.has(e.Response) {
			t.protect(h.collector, e.Response, documentOf(e.DOM.Nodes[0]))
		}
	})
	h.collector.OnError(func(r *colly.Response, _ error) {
		if statusError(r) != nil && r.Headers != nil && scope.has(r) {
			t.count(r, tally.Page{Refused: true})
		}
	})
}

// selectorsOf returns those of a collector's own OnHTML callbacks that are not detached. Colly does not export them,
// so this returns none if its fields change; restoring then only ever adds.
func selectorsOf(c *colly.Collector) (selectors []string) {
	fields := reflect.ValueOf(c).Elem()
	callbacks, lock := fields.FieldByName("htmlCallbacks"), fields.FieldByName("lock")
	if callbacks.Kind() != reflect.Slice || !lock.IsValid() || lock.Type() != reflect.TypeFor[*sync.RWMutex]() {
		return nil
	}
	mu := (*sync.RWMutex)(lock.UnsafePointer())
	mu.RLock()
	defer mu.RUnlock()
	for _, callback := range callbacks.Seq2() {
		callback = reflect.Indirect(callback)
		if callback.Kind() != reflect.Struct {
			return nil
		}
		if selector := callback.FieldByName("Selector"); selector.Kind() == reflect.String && selector.String() != oncePerPage && !isDetached(callback) {
			selectors = append(selectors, selector.String())
		}
	}
	return selectors
}

// isDetached reads the flag that OnHTMLDetach clears.
func isDetached(callback reflect.Value) bool {
	active := callback.FieldByName("active")
	isFlag := active.IsValid() && active.CanAddr() && active.Type() == reflect.TypeFor[atomic.Bool]()
	return isFlag && !(*atomic.Bool)(active.Addr().UnsafePointer()).Load()
}

func (t *tracker) protect(c *colly.Collector, r *colly.Response, document *html.Node) {
	by := t.template.Restore
	if t.strict {
		by = t.template.Compare
	}
	report, refusal := t.compare(by, r, document, c.MaxBodySize, selectorsOf(c))
	outcomes := tally.Page{Refused: refusal != nil}
	if refusal != nil {
		t.fail(&Failure{Result: Result{Set: t.name, Response: r}, Err: fmt.Errorf("%w: %w", ErrRefused, refusal)})
	}
	t.reportParts(r, report.Parts, &outcomes)
	t.pages.Add(1)
	t.count(r, outcomes)
}
