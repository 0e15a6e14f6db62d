package collyext

import (
	"reflect"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/gocolly/colly/v2"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/collyext/internal/adopt"
	"github.com/collyheal/collyheal/robust"
)

// An HTMLElement is colly's, with selectors that heal in every method that takes one.
// On a changed page, its DOM is part of a private copy in which the old names are restored.
type HTMLElement struct {
	*colly.HTMLElement
	at spot
}

// OnHTML is the collector's OnHTML, and keeps its place in the order of the collector's callbacks.
// The collector's OnHTMLDetach removes it.
// An invalid selector is logged at once, and [Extension.Wait] returns the error.
func (p *Pages) OnHTML(selector string, callback func(*HTMLElement)) {
	s := p.outermost(adopt.Query{Text: selector})
	if s == nil {
		return
	}
	p.tracker.selectors.callbacks.add(reflect.ValueOf(callback).Pointer())
	p.h.collector.OnHTML(selector, htmlMarker)
	isAttached := htmlFields.attachment(p.h.collector, selector)
	p.h.collector.OnHTML(oncePerPage, func(e *colly.HTMLElement) {
		if !isAttached() {
			return
		}
		document := documentOf(e.DOM.Nodes[0])
		whole := selection{Selection: goquery.NewDocumentFromNode(document).Selection}
		whole.at.watch = p.watch(e.Response, document)
		whole.findBy(s).each(e.Response, func(_ int, e *HTMLElement) bool {
			e.at.run(func() { callback(e) })
			return true
		})
	})
}

// A selection is goquery's, with where its elements came from.
type selection struct {
	*goquery.Selection
	at spot
}

func (e *HTMLElement) find(selector string) selection { return selection{e.DOM, e.at}.find(selector) }

func (from selection) find(selector string) selection {
	if s := from.at.inner(adopt.Query{Text: selector}); s != nil {
		return from.findBy(s)
	}
	return selection{Selection: from.Find(selector)}
}

func (from selection) findBy(s *adopt.Selector) selection {
	found := selection{Selection: from.FindNodes()} // empty, and leads back here by End
	for _, scope := range from.Nodes {
		var nodes []*html.Node
		if from.at.watch == nil {
			nodes = s.Find(scope)
		} else {
			nodes, found.at = from.at.find(s, scope)
		}
		if len(from.Nodes) == 1 {
			found.Nodes = nodes
		} else {
			found.Nodes = found.AddNodes(nodes...).Nodes
		}
	}
	return found
}

func (from selection) each(r *colly.Response, callback func(int, *HTMLElement) bool) {
	from.EachWithBreak(func(i int, one *goquery.Selection) bool {
		from.at.shown()
		return callback(i, &HTMLElement{colly.NewHTMLElementFromSelectionNode(r, one, one.Nodes[0], i), from.at})
	})
}

// holding returns the elements from which to read an attribute. For a stand-in, that may be the link within a heading.
func (from selection) holding(attribute string) *goquery.Selection {
	holders := from.Selection
	if from.at.standIn {
		holders = from.FindNodes().AddNodes(from.at.carriers(from.Nodes, attribute)...)
	}
	if len(holders.Nodes) > 0 {
		from.at.readAttribute(holders.Nodes[0], attribute)
	}
	return holders
}

// Evidence says how a selector's elements are found within e, or e itself for "". The status is
// primary where the selector matches. Otherwise the value has the confidence and the reason.
func (e *HTMLElement) Evidence(selector string) robust.Value {
	return e.at.evidence(adopt.Query{Text: selector}, e.DOM.Nodes[0], selector == "" || e.DOM.Find(selector).Length() > 0)
}

// Attr is [colly.HTMLElement.Attr].
func (e *HTMLElement) Attr(attribute string) string {
	if len(e.DOM.Nodes) > 0 {
		e.at.readAttribute(e.DOM.Nodes[0], attribute)
	}
	return e.HTMLElement.Attr(attribute)
}

// ChildText is [colly.HTMLElement.ChildText].
func (e *HTMLElement) ChildText(selector string) string {
	return strings.TrimSpace(e.find(selector).Text())
}

// ChildTexts is [colly.HTMLElement.ChildTexts].
func (e *HTMLElement) ChildTexts(selector string) []string {
	var texts []string
	found := e.find(selector)
	for _, one := range found.EachIter() {
		texts = append(texts, strings.TrimSpace(one.Text()))
	}
	found.at.listed(len(texts))
	return texts
}

// ChildAttr is [colly.HTMLElement.ChildAttr].
func (e *HTMLElement) ChildAttr(selector, attribute string) string {
	return strings.TrimSpace(e.find(selector).holding(attribute).AttrOr(attribute, ""))
}

// ChildAttrs is [colly.HTMLElement.ChildAttrs].
func (e *HTMLElement) ChildAttrs(selector, attribute string) []string {
	var values []string
	found := e.find(selector)
	found.at.listed(found.Length())
	for _, one := range found.holding(attribute).EachIter() {
		if value, ok := one.Attr(attribute); ok {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

// ForEach is [colly.HTMLElement.ForEach].
func (e *HTMLElement) ForEach(selector string, callback func(int, *HTMLElement)) {
	e.find(selector).each(e.Response, func(i int, e *HTMLElement) bool {
		callback(i, e)
		return true
	})
}

// ForEachWithBreak is [colly.HTMLElement.ForEachWithBreak].
func (e *HTMLElement) ForEachWithBreak(selector string, callback func(int, *HTMLElement) bool) {
	e.find(selector).each(e.Response, callback)
}
