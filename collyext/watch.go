package collyext

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"
	"weak"

	"github.com/gocolly/colly/v2"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/collyext/internal/adopt"
	"github.com/collyheal/collyheal/collyext/internal/tally"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/restore"
)

// A watch serves the selectors of one set on one document. It does little more than
// count until a selector matches nothing.
type watch struct {
	tracker  *tracker
	response weak.Pointer[colly.Response] // see [Extension.visitTo]; colly and every element hold it
	document *html.Node
	limit    int  // the collector's MaxBodySize
	isSecond bool // colly parses a page once for OnHTML and once for OnXML

	// These are what the template makes of the page: nothing, if it has not changed.
	mirror            *adopt.Mirror
	usurpers          adopt.Usurpers
	parts, attributes []restore.Part

	substitutions atomic.Int64 // how often a callback has got something else than from colly

	mu        sync.Mutex // a callback may hand its element to other goroutines
	usage     adopt.Usage
	taught    map[*adopt.Selector]bool // nil unless the page is a sample
	missing   map[*adopt.Selector]bool // whether it matches nowhere on the page
	outcomes  tally.Page
	reported  map[report]bool
	doubted   map[*adopt.Selector]string // why
	postponed bool                       // a selector that is still being learnt has matched nothing

	ruling     *adopt.Ruling // nil until a selector needs a stand-in
	heals      int64         // the tracker's, when the ruling was made
	unreadable error         // why there is no page to rule on
}

// A report names something that the hooks hear of at most once a page.
type report struct {
	selector  *adopt.Selector // nil for the page
	attribute string
	failure   bool
	doubt     bool
}

// watch returns the watch over a document, and begins one if need be. It returns nil for a page out of scope.
func (p *Pages) watch(r *colly.Response, document *html.Node) *watch {
	if !p.scope.has(r) {
		return nil
	}
	v := p.h.visitOf(r)
	t := p.tracker
	var first *watch
	for _, w := range v.watches {
		if w.tracker != t {
			continue
		}
		if w.document == document {
			return w
		}
		first = w
	}
	w := &watch{
		tracker: t, response: weak.Make(r), document: document, limit: p.h.collector.MaxBodySize, isSecond: first != nil,
		usage: adopt.Usage{}, missing: map[*adopt.Selector]bool{}, reported: map[report]bool{},
	}
	v.watches = append(v.watches, w)
	t.fetcher.Store(p.h.collector)
	t.selectors.Follow(t.healer.Set())
	w.compare()
	if w.isSecond {
		w.taught, w.doubted = first.taught, first.doubted
	} else if sampled := t.selectors.takesSample(); sampled || t.withholdDoubt {
		// This cannot wait for the page's end: the callbacks may change the tree, or visit other pages first.
		if page, err := asParsed(r, document, w.limit); err == nil {
			w.check(page, sampled)
		}
	}
	return w
}

// compare asks the template what has changed. It ignores a refusal, since the wrappers decide that.
func (w *watch) compare() {
	t := w.tracker
	w.outcomes.Address = addressOf(w.response.Value())
	page := restore.Page{Node: w.document, Address: w.outcomes.Address, Selectors: t.selectors.CSS(), Callbacks: t.selectors.callbacks.all()}
	report, _ := t.compare(w.response.Value(), page, w.limit, false)
	w.mirror, w.usurpers = adopt.NewMirror(report), report.Usurpers
	for _, part := range report.Parts {
		if isAttribute := strings.Contains(part.Was, " @"); isAttribute && part.Status != robust.Primary {
			w.attributes = append(w.attributes, part)
		}
		if part.Status == robust.Relocated || part.Status == robust.Failed {
			w.parts = append(w.parts, part)
		}
	}
}

// asParsed is [pageOf] for just the document that callbacks see, even if colly did not decode it.
func asParsed(r *colly.Response, document *html.Node, limit int) (robust.Page, error) {
	if err := statusError(r); err != nil {
		return robust.Page{}, err
	}
	body := bytes.TrimPrefix(r.Body, []byte("\ufeff"))
	if !utf8.Valid(body) {
		body = bytes.ToValidUTF8(body, []byte("?"))
	}
	tree, err := dom.Reuse(document, body, "text/html; charset=utf-8") // so that no <meta> has it parsed again
	if err == nil {
		err = cutOffError(r, tree.Closed(), limit)
	}
	return robust.Page{Tree: tree, URL: locationOf(r), Posted: posted(r)}, err
}

// reparsed is [asParsed] for a document that callbacks may have changed since.
func reparsed(r *colly.Response, limit int) (robust.Page, error) {
	document, err := html.Parse(bytes.NewReader(r.Body))
	if err != nil {
		return robust.Page{}, err
	}
	return asParsed(r, document, limit)
}

func (w *watch) withhold(s *adopt.Selector, reason string) {
	v := adopt.Outcome(robust.Failed, reason)
	w.outcomes.Note(s.Name, v)
	w.fail(s, v, &robust.FieldError{Field: s.Name, Err: fmt.Errorf("%w: %s", ErrWithheld, reason)})
}

// copyFor returns the private copy from which a selector's elements are to be shown, or nil for the page itself.
func (w *watch) copyFor(s *adopt.Selector, nodes []*html.Node, standIn bool) *adopt.Copy {
	if w.mirror == nil || len(nodes) == 0 {
		return nil
	}
	var c *adopt.Copy
	if standIn {
		c = w.mirror.Rebuilt(s)
	}
	if c == nil {
		c = w.mirror.Added()
		if !standIn && !c.Serves(nodes) {
			c = nil
		}
	}
	// We cannot see which names a callback looks up through e.DOM, so all the restored ones are reported.
	usesDOM := c != nil && s.Opaque() && slices.ContainsFunc(nodes, adopt.IsContainer)
	if usesDOM && !w.isSecond {
		w.tracker.reportParts(w.response.Value(), w.parts, &w.outcomes)
		w.parts = nil
	}
	if w.tracker.strict {
		return nil
	}
	return c
}

// close ends the page: it learns from what the callbacks did, and counts the outcomes.
func (w *watch) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	t := w.tracker
	t.selectors.Follow(t.healer.Set())
	hasNewSelector := t.selectors.Close(w.usage, w.taught)
	// The first page of a run could not be checked before its callbacks had shown their selectors.
	isFirstPage := w.taught == nil && t.selectors.samples.Load() == 0
	if hasNewSelector || isFirstPage && t.selectors.takesSample() {
		if page, err := reparsed(w.response.Value(), w.limit); err == nil {
			w.check(page, true)
		}
	}
	if w.postponed {
		t.selectors.postpone(w.response.Value())
	}
	t.selectors.saveSoon()
	if !w.isSecond {
		t.pages.Add(1)
	}
	w.outcomes.Refused = w.refusal() != nil
	t.count(w.response.Value(), w.outcomes)
}

func (w *watch) fail(s *adopt.Selector, v robust.Value, err error) {
	about := report{selector: s, failure: true}
	if errors.Is(err, ErrRefused) {
		about.selector = nil
	}
	if t := w.tracker; w.firstTime(about) {
		t.fail(&Failure{Result: Result{Set: t.name, Response: w.response.Value(), Fields: map[string]robust.Value{s.Name: v}}, Err: err})
	}
}

func (w *watch) firstTime(r report) bool {
	first := !w.reported[r]
	w.reported[r] = true
	return first
}
