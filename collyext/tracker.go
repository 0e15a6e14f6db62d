package collyext

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/collyext/internal/tally"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/unstable"
)

// maxLost is the most requests that a [Heal] lists.
const maxLost = 10_000

// A tracker follows one set through a crawl, and turns what happens into hooks, logs and counts.
type tracker struct {
	*shared
	name   string
	log    *slog.Logger
	healer *heal.Healer
	// fetcher is the collector that last brought a page of the set, and so may fetch others.
	fetcher   atomic.Pointer[colly.Collector]
	selectors *selectors // nil but for [Pages]
	template  *template  // nil for a set that was learnt by example

	tally                  tally.Tally
	logbook                logbook
	pages, items, failures atomic.Int64

	// Not every page on which a field failed is listed, since retrying those would deliver
	// items twice: only the pages that lost something.
	lostMu   sync.Mutex
	lost     []*colly.Request
	unlisted int
	heals    atomic.Int64 // how often lost has been handed over
}

func (h *Extension) newTracker(ctx context.Context, name string, frozen []string) *tracker {
	t := &tracker{shared: h.shared, name: name, log: h.logger.With("set", name)}
	t.fetcher.Store(h.collector)
	t.healer = heal.New(h.store, name, heal.Options{
		Learn:   robust.LearnOptions{Model: h.model},
		Mode:    h.repairMode(),
		Frozen:  frozen,
		OnEvent: t.announce,
		Fetch: func(ctx context.Context, url string) (robust.Page, error) {
			return t.fetch(ctx, t.fetcher.Load(), url)
		},
	})
	t.resume(ctx)
	return t
}

// listLost keeps a request for the next [Heal] to list. Heals is what t.heals was when the page was decided.
// If a revision has come since, it keeps nothing and returns false: the page should be decided again.
func (t *tracker) listLost(request *colly.Request, heals int64) bool {
	t.lostMu.Lock()
	defer t.lostMu.Unlock()
	switch {
	case t.heals.Load() != heals:
		return false
	case slices.Contains(t.lost[max(0, len(t.lost)-64):], request): // a page may be decided for both OnHTML and OnXML
	case len(t.lost) < maxLost:
		t.lost = append(t.lost, request)
	default:
		t.unlisted++
	}
	return true
}

// announce logs an event of the healer and queues its hook. It runs on the healer's goroutine.
func (t *tracker) announce(e heal.Event) {
	if t.selectors != nil && unlearnable(e.Err) {
		t.log.Info("collyheal: some selectors cannot be learnt, and work as in colly", "reason", e.Err)
		return
	}
	if e.Err != nil {
		t.trouble(string(e.Kind), e.Err)
		return
	}
	event := &Heal{Set: t.name, Revision: e.Revision, Proposed: e.Kind == heal.Proposed}
	if e.Kind == heal.Repaired || e.Kind == heal.Updated {
		t.lostMu.Lock()
		event.Failed, event.Unlisted = t.lost, t.unlisted
		t.lost, t.unlisted = nil, 0
		t.heals.Add(1)
		t.lostMu.Unlock()
	}
	fields := make([]string, len(e.Revision.Changes))
	for i, change := range e.Revision.Changes {
		fields[i] = change.Field
	}
	if e.Kind == heal.Learnt {
		t.log.Info("collyheal: wrappers learnt", "revision", e.Revision.Number)
	} else {
		t.log.Info("collyheal: wrappers "+string(e.Kind), "revision", e.Revision.Number, "fields", fields,
			"reason", e.Revision.Reason, "failed_requests", len(event.Failed)+event.Unlisted)
		t.later(func() { call(&t.onHeal, event) })
	}
	if t.selectors != nil {
		t.selectors.review()
	}
}

// unlearnable reports whether learning failed for what was selected, such as every link on a page.
func unlearnable(err error) bool {
	causes := []error{robust.ErrNoWrapper, robust.ErrNotOnPage, robust.ErrContradiction, robust.ErrNothingNew}
	return slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) })
}

// trouble reports an error that does not end the crawl.
func (t *tracker) trouble(what string, err error) {
	t.log.Error("collyheal: "+what, "error", unstable.CleanURL(err.Error()))
	t.later(func() { call(&t.onError, fmt.Errorf("collyheal: set %q: %s: %w", t.name, what, err)) })
}

// count takes in how the fields of a page ended. It logs each failed one, unless the page is logged as a whole.
func (t *tracker) count(r *colly.Response, page tally.Page) {
	if page.Address == "" { // cleaning one is dear, so it may have been done already
		page.Address = addressOf(r)
	}
	t.reportAbsences(t.tally.Add(page))
	underProtect := t.template != nil && t.selectors == nil
	if page.Refused || underProtect {
		return
	}
	for _, o := range page.Outcomes {
		if o.Failed != nil && t.tally.News(o.Field, "failed") {
			t.log.Error("collyheal: field failed", "field", o.Field, "reason", o.Failed.Reason, "url", addressOf(r))
		}
	}
}

func (t *tracker) reportAbsences(absences []tally.Absence) {
	for _, a := range absences {
		if t.selectors != nil && !t.selectors.HasLearnt(a.Field) {
			continue // it has never matched, so it has not gone
		}
		t.withSelector(t.template.selectorOf(a.Field)).Warn("collyheal: field is absent on every page", "field", a.Field, "pages", a.Pages)
		t.later(func() { call(&t.onAbsence, &Absence{Set: t.name, Field: a.Field, Pages: a.Pages}) })
	}
}

func (t *tracker) logFallback(f *Fallback) {
	topic := string(f.Value.Status)
	if f.Value.Status == robust.Fallback {
		topic += f.Value.Wrapper // that of a relocated value is a path, which differs from page to page
	}
	if !t.tally.News(f.Field, topic) {
		return
	}
	attrs := []slog.Attr{
		slog.String("field", f.Field), slog.String("status", string(f.Value.Status)), slog.Float64("confidence", math.Round(f.Value.Confidence*1000)/1000),
		slog.String("wrapper", f.Value.Wrapper), slog.String("reason", f.Value.Reason), slog.String("url", addressOf(f.Response)),
	}
	if f.Replacement.CSS != "" {
		attrs = append(attrs, slog.String("replacement_css", f.Replacement.CSS))
	}
	if f.Replacement.XPath != "" {
		attrs = append(attrs, slog.String("replacement_xpath", f.Replacement.XPath))
	}
	t.log.LogAttrs(context.Background(), slog.LevelWarn, "collyheal: field fell back", attrs...)
}

func (t *tracker) logFailure(f *Failure) {
	t.failures.Add(1)
	field, topic := "", "refused"
	if cause, ok := errors.AsType[*robust.FieldError](f.Err); ok {
		field, topic = cause.Field, "failed"
	} else {
		topic += fmt.Sprint(f.Response.StatusCode)
	}
	if t.tally.News(field, topic) {
		t.log.Error("collyheal: extraction failed", "error", unstable.CleanURL(f.Err.Error()), "url", addressOf(f.Response))
	}
}

func (t *tracker) wait(ctx context.Context) error {
	if err := t.healer.Wait(ctx); err != nil {
		return err
	}
	if t.selectors != nil {
		t.selectors.finish(ctx)
	}
	if t.template != nil {
		t.template.saving.Lock() // which saveTemplate frees
		t.saveTemplate(ctx)
	}
	t.reportAbsences(t.tally.NeverFound())
	t.record(ctx)
	return nil
}
