package collyext

import (
	"errors"
	"net/http"

	"github.com/gocolly/colly/v2"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// oncePerPage matches one element of every page, nearly always its head. For ":root",
// colly would gather the text of the whole page.
const oncePerPage = ":root > :first-child"

// A visit lasts from OnResponse to OnScraped, which colly calls on one goroutine.
type visit struct {
	read    bool // by the extractors
	watches []*watch
}

// A reader is an [Extractor] of any type.
type reader interface {
	scope() Scope
	listening() bool
	// deliver hands the items of a page to the callbacks, or reports err if there is no page.
	deliver(c *colly.Collector, r *colly.Response, page robust.Page, err error)
}

func (h *Extension) begin(r *colly.Response) { h.visits.Store(r.Request, new(visit)) }

func (h *Extension) visitOf(r *colly.Response) *visit {
	stored, _ := h.visits.Load(r.Request)
	v, _ := stored.(*visit)
	return v
}

// readItems is not called until there is an extractor, since the hook makes colly parse every page.
func (h *Extension) readItems() {
	h.hookItems.Do(func() {
		h.collector.OnHTML(oncePerPage, func(e *colly.HTMLElement) {
			if v := h.visitOf(e.Response); v != nil && !v.read {
				v.read = true
				h.read(e.Response, documentOf(e.DOM.Nodes[0]), nil)
			}
		})
	})
}

func (h *Extension) end(r *colly.Response) {
	if v := h.visitOf(r); v != nil {
		h.visits.Delete(r.Request)
		if !v.read {
			h.read(r, nil, nil)
		}
		for _, w := range v.watches {
			w.close()
		}
	}
	h.responses.Add(1)
	h.runPending()
}

// abandon reports a request that will not reach OnScraped.
func (h *Extension) abandon(r *colly.Response, err error) {
	h.responses.Add(1)
	_, seen := errors.AsType[*colly.AlreadyVisitedError](err)
	if seen || errors.Is(err, colly.ErrAbortedAfterHeaders) || errors.Is(err, colly.ErrAbortedBeforeRequest) || h.visitOf(r) != nil {
		return
	}
	if status := statusError(r); status != nil {
		err = status
	}
	response := *r
	if response.Headers == nil {
		response.Headers = &http.Header{} // for a scope that looks at them
	}
	h.read(&response, nil, err)
}

// read shows a response to the extractors whose scope it is in.
func (h *Extension) read(r *colly.Response, root *html.Node, err error) {
	if r.Request.Method == http.MethodHead {
		return
	}
	var page robust.Page
	for _, x := range h.readers.all() {
		if !x.listening() || !x.scope().has(r) {
			continue
		}
		if page.Tree == nil && err == nil {
			page, err = pageOf(r, root, h.collector.MaxBodySize)
		}
		// With no scope to say otherwise, a picture is just not one of the pages.
		if x.scope() != nil || root != nil || !errors.Is(err, dom.ErrNotHTML) {
			x.deliver(h.collector, r, page, err)
		}
	}
}

func documentOf(n *html.Node) *html.Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}
