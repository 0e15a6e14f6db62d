package collyext

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gocolly/colly/v2"
	"golang.org/x/net/html"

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
	}
}

// A pass is [restore.Template.Restore] or [restore.Template.Compare].
type pass func(document *html.Node, selectors ...string) restore.Report

// compare returns an error for a response that is none of the template's pages. No panic gets past it.
func (t *tracker) compare(by pass, r *colly.Response, document *html.Node, limit int, selectors []string) (report restore.Report, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			report, err = restore.Report{}, fmt.Errorf("panic: %v", cause)
		}
	}()
	if err = errors.Join(statusError(r), cutOffError(r, endsItsBody(r.Body), limit)); err != nil {
		return report, err
	}
	report = by(document, selectors...)
	if report.Refusal != "" {
		return report, errors.New(report.Refusal)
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
		var cause error
		switch {
		case part.Status == robust.Failed:
			v.Reason, cause = "the page has changed, and nothing on it is surely this part", ErrNoValue
		case part.Status == robust.Relocated && t.strict:
			v.Reason, cause = "it is now "+part.Is, ErrStrict
		case part.Status == robust.Relocated:
			v.Reason, v.Confidence = "it is now "+part.Is, adopt.RestoredConfidence
			if t.tally.News("", "restored "+part.Was) {
				t.log.Warn("collyheal: name restored", "was", part.Was, "is", part.Is, "url", addressOf(r))
			}
			call(&t.onFallback, &Fallback{Set: t.name, Response: r, Field: part.Was, Value: v, Replacement: robust.Selector{CSS: part.Is}})
		}
		if part.Status == robust.Primary {
			outcomes.NoteMatch(part.Was, part.Count, "")
			continue
		}
		outcomes.Note(part.Was, v)
		if cause != nil {
			if failure.Fields == nil {
				failure.Fields = map[string]robust.Value{}
			}
			failure.Fields[part.Was] = v
			failure.Err = errors.Join(failure.Err, &robust.FieldError{Field: part.Was, Err: fmt.Errorf("%w: %s", cause, v.Reason)})
		}
	}
	if failure.Err != nil {
		t.fail(failure)
	}
}

func (t *tracker) fail(f *Failure) {
	t.logFailure(f)
	call(&t.onFailure, f)
}
