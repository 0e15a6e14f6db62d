package collyext

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/collyext/internal/adopt"
	"github.com/collyheal/collyheal/collyext/internal/tally"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/restore"
)

// A template is the part of a tracker that remembers the markup of an existing crawler's pages.
type template struct {
	*restore.Template

	saving sync.Mutex // held while it is saved
	saveAt time.Time

	waiting   waitingList // under [Extension.Protect]
	selectors sync.Map    // an absent part → the user's selector that asks for it
}

const (
	templateSavePeriod = time.Minute
	// templateRetryPeriod is shorter, since nothing heals while the stored template is unread.
	templateRetryPeriod = 5 * time.Second
)

func (t *tracker) openTemplate(ctx context.Context) {
	opened, err := restore.Open(ctx, t.store, t.name)
	t.template = &template{Template: opened, saveAt: time.Now().Add(templateSavePeriod)}
	if err != nil {
		t.template.saveAt = time.Now().Add(templateRetryPeriod)
		t.trouble("store failed", err)
	} else if opened.IsEmpty() {
		t.log.Info("collyheal: there is no template yet, so this run learns one; keep it for the next")
	}
}

// compare shows a page to the template, and restores it if rewrite is set. It returns an error for
// a response that is none of the template's pages. No panic gets past it.
func (t *tracker) compare(r *colly.Response, page restore.Page, limit int, rewrite bool) (report restore.Report, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			report, err = restore.Report{}, fmt.Errorf("panic: %v", cause)
		}
	}()
	if err = errors.Join(statusError(r), cutOffError(r, endsItsBody(r.Body), limit)); err != nil {
		return report, err
	}
	if posted(r) { // one address then has many pages
		page.Address = ""
	}
	report = t.template.Compare(page)
	if report.Refusal != "" {
		return report, errors.New(report.Refusal)
	}
	if rewrite {
		report.Apply()
	}
	if m := t.template; m.saving.TryLock() {
		if time.Now().Before(m.saveAt) {
			m.saving.Unlock()
		} else {
			go t.saveTemplate(context.Background())
		}
	}
	return report, nil
}

func endsItsBody(body []byte) bool {
	const tail = 2000
	end := bytes.ToLower(body[max(0, len(body)-tail):])
	return bytes.Contains(end, []byte("</body")) || bytes.Contains(end, []byte("</html"))
}

// saveTemplate needs the template's lock, and frees it.
func (t *tracker) saveTemplate(ctx context.Context) {
	defer t.template.saving.Unlock()
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	err := t.template.Save(ctx)
	if err == nil {
		t.template.saveAt = time.Now().Add(templateSavePeriod)
		return
	}
	t.template.saveAt = time.Now().Add(templateRetryPeriod)
	if t.tally.News("", "template unsaved") {
		t.trouble("store failed", err)
	}
}

// reportParts tells the hooks what was restored on a page and what was lost, and notes both in its outcomes.
func (t *tracker) reportParts(r *colly.Response, parts []restore.Part, outcomes *tally.Page) {
	failure := &Failure{Result: Result{Set: t.name, Response: r}}
	for _, part := range parts {
		v := adopt.Outcome(part.Status, "")
		switch {
		case part.Status == robust.Primary:
			if part.Selector == "" {
				part.Count = 0 // the number of elements that no selector asks for varies by itself
			}
			outcomes.NoteMatch(part.Was, part.Count, part.Text)
			continue
		case part.Status == robust.Absent:
			t.template.noteSelector(part)
		case part.Status == robust.Failed && part.Is != "":
			v.Reason = "it is now " + part.Is + ", and its old tag or id cannot be given back safely"
			failure.add(part, v, ErrNoValue)
		case part.Status == robust.Failed:
			v.Reason = "the page has changed, and nothing on it is surely this part"
			failure.add(part, v, ErrNoValue)
		case t.strict:
			v.Reason = "it is now " + part.Is
			failure.add(part, v, ErrStrict)
		default:
			v.Reason, v.Confidence = "it is now "+part.Is, adopt.RestoredConfidence
			t.logRestored(r, part)
			call(&t.onFallback, &Fallback{Set: t.name, Response: r, Field: part.Was, Value: v, Replacement: robust.Selector{CSS: part.Is}})
		}
		outcomes.Note(part.Was, v)
	}
	if failure.Err != nil {
		t.fail(failure)
	}
}

// add takes in a part that has failed, and names the selector that needs it.
func (f *Failure) add(part restore.Part, v robust.Value, cause error) {
	if f.Fields == nil {
		f.Fields = map[string]robust.Value{}
	}
	f.Fields[part.Was] = v
	err := fmt.Errorf("%w: %s", cause, v.Reason)
	if part.Selector != "" {
		err = fmt.Errorf("%w; the selector `%s` asks for it", err, part.Selector)
	}
	f.Err = errors.Join(f.Err, &robust.FieldError{Field: part.Was, Err: err})
}

func (t *tracker) logRestored(r *colly.Response, part restore.Part) {
	if !t.tally.News("", "restored "+part.Was) {
		return
	}
	message := "collyheal: name restored"
	if part.Partly {
		message = "collyheal: class restored, but not the tag or id; run collyheal fix if a selector asks for those"
	}
	t.withSelector(part.Selector).Warn(message, "was", part.Was, "is", part.Is, "url", addressOf(r))
}

// withSelector returns the log, with one of the user's selectors unless that is "".
func (t *tracker) withSelector(selector string) *slog.Logger {
	if selector == "" {
		return t.log
	}
	return t.log.With("selector", selector)
}

// noteSelector keeps that of an absent part, for the log to name if the part turns out to be lost.
func (m *template) noteSelector(part restore.Part) {
	if part.Selector != "" {
		m.selectors.Store(part.Was, part.Selector)
	}
}

// selectorOf returns what noteSelector has kept, or "". A nil template has none.
func (m *template) selectorOf(part string) (selector string) {
	if m != nil {
		stored, _ := m.selectors.Load(part)
		selector, _ = stored.(string)
	}
	return selector
}

func (t *tracker) fail(f *Failure) {
	t.logFailure(f)
	call(&t.onFailure, f)
}
