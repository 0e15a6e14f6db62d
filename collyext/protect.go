package collyext

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gocolly/colly/v2"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/collyext/internal/adopt"
	"github.com/collyheal/collyheal/collyext/internal/tally"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/restore"
)

// Protect makes the collector's own OnHTML callbacks heal, with no change to them. Call it before you register them.
//
// It remembers the template of the pages in scope, under name. When a page has changed, it gives the
// elements their old names back before the callbacks run, so they may use e.DOM and any helper.
// An unchanged page is left as it is, and so is one of another kind.
//
// What was restored goes to [Extension.OnFallback], and what could not be found to [Extension.OnFailure].
// A single new name may take a few pages to be sure of, which [Extension.OnHeal] then lists for a retry.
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
	if selectors, _ := callbacksOf(h.collector); selectors != nil && !h.protects.Load() {
		t.log.Warn("collyheal: Protect was called after OnHTML, and cannot help the callbacks before it")
	}
	h.protects.Store(true)
	h.collector.OnHTML(oncePerPage, func(e *colly.HTMLElement) {
		if scope.has(e.Response) {
			t.protect(h.collector, e.Response, documentOf(e.DOM.Nodes[0]), scope != nil)
		}
	})
	h.counters.add(counter{t, scope})
}

// protect restores a page, and reports on it. Under a scope, every page should be one of the template's.
func (t *tracker) protect(c *colly.Collector, r *colly.Response, document *html.Node, isScoped bool) {
	page := restore.Page{Node: document, Address: addressOf(r)}
	page.Selectors, page.Callbacks = callbacksOf(c)
	report, refusal := t.compare(r, page, c.MaxBodySize, !t.strict)
	t.pages.Add(1)
	if report.Refusal != "" && !isScoped && !report.Displaced {
		return
	}
	outcomes := tally.Page{Address: page.Address, Refused: refusal != nil}
	if refusal != nil {
		t.fail(&Failure{Result: Result{Set: t.name, Response: r}, Err: fmt.Errorf("%w: %w", ErrRefused, refusal)})
	}
	t.reportParts(r, report.Parts, &outcomes)
	t.count(r, outcomes)
	t.reportLate(t.template.waiting.settle(r, report))
}

// A waitingList has the latest pages that seemed to have a part under a new name, while that was not yet sure.
type waitingList struct {
	mu    sync.Mutex
	pages []waitingPage
}

type waitingPage struct {
	response *colly.Response
	parts    []string
}

// maxWaiting is more than the longest streak that a renaming needs.
const maxWaiting = 64

// A latePage has lost some parts that are restored from now on.
type latePage struct {
	response *colly.Response
	parts    []restore.Part
}

// settle takes in the report on a page, and returns the waiting ones that it shows to have lost something.
func (l *waitingList) settle(r *colly.Response, report restore.Report) (late []latePage) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pages = slices.DeleteFunc(l.pages, func(page waitingPage) bool {
		var restored []restore.Part
		hasReturned := false
		for _, part := range report.Parts {
			if slices.Contains(page.parts, part.Was) {
				hasReturned = hasReturned || part.Status == robust.Primary
				if part.Is != "" {
					restored = append(restored, part)
				}
			}
		}
		if restored != nil {
			late = append(late, latePage{page.response, restored})
		}
		return restored != nil || hasReturned
	})
	if report.Suspected != nil {
		l.pages = append(l.pages[max(0, len(l.pages)+1-maxWaiting):], waitingPage{r, report.Suspected})
	}
	return late
}

// reportLate reports pages as failed, and lists them for a retry.
func (t *tracker) reportLate(pages []latePage) {
	if pages == nil || t.strict {
		return
	}
	event := &Heal{Set: t.name, Revision: robust.Revision{Time: time.Now().UTC(), Reason: "a name has stopped, and is given back from now on"}}
	for _, page := range pages {
		failure := &Failure{Result: Result{Set: t.name, Response: page.response}}
		for _, part := range page.parts {
			failure.add(part, adopt.Outcome(robust.Failed, "it was "+part.Is+" here, before that was sure"), ErrNoValue)
		}
		t.fail(failure)
		event.Failed = append(event.Failed, page.response.Request)
	}
	t.log.Warn("collyheal: some pages were read before a renaming was sure", "failed_requests", len(event.Failed))
	t.later(func() { call(&t.onHeal, event) })
}
