package collyext

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"runtime"
	"slices"
	"weak"

	"github.com/gocolly/colly/v2"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/collyext/internal/tally"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// oncePerPage matches one element of every page, nearly always its head. For ":root",
// colly would gather the text of the whole page.
const oncePerPage = ":root > :first-child"

// A visit lasts from OnRequestHeaders to OnScraped or OnError, which colly calls on one goroutine.
type visit struct {
	requested *url.URL // before any redirect; nil for a response from the cache
	answered  bool     // OnScraped will follow, even if OnError comes first
	read      bool     // by the extractors
	watches   []*watch
	cleanup   runtime.Cleanup
}

// A reader is an [Extractor] of any type.
type reader interface {
	scope() Scope
	listening() bool
	// deliver hands the items of a page to the callbacks, or reports err if there is no page.
	deliver(c *colly.Collector, r *colly.Response, page robust.Page, err error)
}

func (h *Extension) begin(r *colly.Request) { h.visitTo(r).requested = r.URL }

func (h *Extension) answer(r *colly.Response) { h.visitOf(r).answered = true }

func (h *Extension) visitOf(r *colly.Response) *visit { return h.visitTo(r.Request) }

// visitTo holds the request weakly, since neither OnScraped nor OnError comes if a callback panics.
func (h *Extension) visitTo(r *colly.Request) *visit {
	key := weak.Make(r)
	stored, ok := h.visits.Load(key)
	if !ok {
		stored = &visit{cleanup: runtime.AddCleanup(r, func(key weak.Pointer[colly.Request]) { h.visits.Delete(key) }, key)}
		h.visits.Store(key, stored)
	}
	v, _ := stored.(*visit)
	return v
}

func (h *Extension) forget(r *colly.Request) {
	h.visitTo(r).cleanup.Stop()
	h.visits.Delete(weak.Make(r))
}

// redirectHeader has the address at which a request ended. Colly's cache keeps headers, but not that address.
const redirectHeader = "X-Collyheal-Location"

func (h *Extension) noteRedirect(r *colly.Response) {
	switch requested := h.visitOf(r).requested; {
	case requested == nil:
	case h.collector.CacheDir != "" && requested != r.Request.URL:
		r.Headers.Set(redirectHeader, r.Request.URL.String())
	default:
		r.Headers.Del(redirectHeader) // it is not the site's to say
	}
}

// arrived returns a response with the address at which it ended, which one from the cache has lost.
func arrived(r *colly.Response) *colly.Response {
	if location := header(r, redirectHeader); location != "" {
		if address, err := url.Parse(location); err == nil {
			return movedTo(r, address)
		}
	}
	return r
}

// readItems is not called until there is an extractor, since the hook makes colly parse every page.
func (h *Extension) readItems() {
	h.hookItems.Do(func() {
		h.collector.OnHTML(oncePerPage, func(e *colly.HTMLElement) { h.read(e.Response, documentOf(e.DOM.Nodes[0]), nil) })
	})
}

func (h *Extension) end(r *colly.Response) {
	h.read(r, nil, nil)
	for _, w := range h.visitOf(r).watches {
		w.close()
	}
	h.forget(r.Request)
	h.responses.Add(1)
	h.runPending()
}

// abandon reports a request that will not reach OnScraped.
func (h *Extension) abandon(r *colly.Response, err error) {
	if h.visitOf(r).answered {
		return
	}
	defer h.forget(r.Request)
	defer h.responses.Add(1)
	if errors.Is(err, colly.ErrAbortedAfterHeaders) || errors.Is(err, colly.ErrAbortedBeforeRequest) {
		return
	}
	response := *r
	if response.Headers == nil {
		response.Headers = &http.Header{} // for a scope that looks at them
	}
	h.read(&response, nil, cmp.Or(statusError(r), err))
	if _, isRepeated := errors.AsType[*colly.AlreadyVisitedError](err); isRepeated {
		return
	}
	var counted []*tracker
	for _, c := range h.counters.all() {
		if c.scope.has(&response) && !slices.Contains(counted, c.tracker) {
			c.tracker.count(&response, tally.Page{Refused: true})
			counted = append(counted, c.tracker)
		}
	}
}

// A counter is a set of an existing crawler's, with some of its pages. No callback of its own sees their requests fail.
type counter struct {
	tracker *tracker
	scope   Scope
}

// read shows a response, once, to the extractors whose scope it is in.
func (h *Extension) read(r *colly.Response, root *html.Node, err error) {
	v := h.visitOf(r)
	if v.read || r.Request.Method == http.MethodHead {
		return
	}
	v.read = true
	final := r
	repeat, repeated := errors.AsType[*colly.AlreadyVisitedError](err)
	if repeated {
		final = movedTo(r, repeat.Destination)
	}

	var page robust.Page
	for _, x := range h.readers.all() {
		scope := x.scope()
		switch {
		case !x.listening():
		case !scope.has(final):
			// A redirect to the login page must not lose an item without a word.
			asked := cmp.Or(v.requested, r.Request.URL)
			redirected := asked != arrived(final).Request.URL
			if redirected && scope(movedTo(r, asked)) {
				x.deliver(h.collector, movedTo(r, asked), robust.Page{}, fmt.Errorf("it redirects to %s, which is out of scope", addressOf(final)))
			}
		case !repeated:
			if page.Tree == nil && err == nil {
				page, err = pageOf(r, root, h.collector.MaxBodySize)
			}
			// With no scope to say otherwise, a picture is just not one of the pages.
			if scope != nil || root != nil || !errors.Is(err, dom.ErrNotHTML) {
				x.deliver(h.collector, r, page, err)
			}
		}
	}
}

// movedTo returns the response as if it had come from another address.
func movedTo(r *colly.Response, address *url.URL) *colly.Response {
	response, request := *r, *r.Request
	response.Request = &request
	request.URL = address
	return &response
}

func documentOf(n *html.Node) *html.Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}
