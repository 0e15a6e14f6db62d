package collyext

import (
	"strings"

	"github.com/antchfx/htmlquery"
	"github.com/antchfx/xmlquery"
	"github.com/gocolly/colly/v2"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/collyext/internal/adopt"
	"github.com/collyheal/collyheal/robust"
)

// An XMLElement is colly's. On an HTML page, the queries of all its methods heal,
// and on a changed one its DOM is part of a private copy in which the old names are restored.
type XMLElement struct {
	*colly.XMLElement
	at spot
}

// OnXML is the collector's OnXML, and keeps its place in the order of the collector's callbacks.
// The collector's OnXMLDetach removes it.
// XML documents pass through unhealed. An invalid query is logged at once, and [Extension.Wait] returns the error.
func (p *Pages) OnXML(query string, callback func(*XMLElement)) {
	s := p.outermost(adopt.Query{Text: query, XPath: true})
	if s == nil {
		return
	}
	p.h.collector.OnXML(query, xmlMarker)
	isAttached := xmlFields.attachment(p.h.collector, query)
	p.h.collector.OnXML("/", func(whole *colly.XMLElement) {
		if !isAttached() {
			return
		}
		r := whole.Response
		switch document := whole.DOM.(type) {
		case *xmlquery.Node:
			for _, n := range xmlquery.Find(document, query) {
				callback(&XMLElement{XMLElement: colly.NewXMLElementFromXMLNode(r, n)})
			}
		case *html.Node:
			var nodes []*html.Node
			at := spot{watch: p.watch(r, document)}
			if at.watch == nil {
				nodes = s.Find(document)
			} else {
				nodes, at = at.find(s, document)
			}
			for i, n := range nodes {
				e := colly.NewXMLElementFromHTMLNode(r, n)
				e.Index = i
				at.shown()
				at.run(func() { callback(&XMLElement{e, at}) })
			}
		}
	})
}

// find reports false for a query that is left to colly.
func (e *XMLElement) find(query string) (nodes []*html.Node, at spot, ok bool) {
	scope, isHTML := e.DOM.(*html.Node)
	if s := e.at.inner(adopt.Query{Text: query, XPath: true}); s != nil && isHTML {
		nodes, at = e.at.find(s, scope)
		return nodes, at, true
	}
	return nil, spot{}, false
}

// Evidence is [HTMLElement.Evidence] for an XPath.
func (e *XMLElement) Evidence(query string) robust.Value {
	scope, _ := e.DOM.(*html.Node)
	matches := query == "" || e.at.watch == nil && len(e.XMLElement.ChildTexts(query)) > 0
	return e.at.evidence(adopt.Query{Text: query, XPath: true}, scope, matches)
}

// Attr is [colly.XMLElement.Attr].
func (e *XMLElement) Attr(attribute string) string {
	if n, isHTML := e.DOM.(*html.Node); isHTML {
		e.at.readAttribute(n, attribute)
	}
	return e.XMLElement.Attr(attribute)
}

// ChildText is [colly.XMLElement.ChildText].
func (e *XMLElement) ChildText(query string) string {
	nodes, _, ok := e.find(query)
	switch {
	case !ok:
		return e.XMLElement.ChildText(query)
	case len(nodes) == 0:
		return ""
	}
	return strings.TrimSpace(htmlquery.InnerText(nodes[0]))
}

// ChildTexts is [colly.XMLElement.ChildTexts].
func (e *XMLElement) ChildTexts(query string) []string {
	nodes, at, ok := e.find(query)
	if !ok {
		return e.XMLElement.ChildTexts(query)
	}
	at.listed(len(nodes))
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		texts[i] = strings.TrimSpace(htmlquery.InnerText(n))
	}
	return texts
}

// ChildAttr is [colly.XMLElement.ChildAttr].
func (e *XMLElement) ChildAttr(query, attribute string) string {
	nodes, at, ok := e.find(query)
	if !ok {
		return e.XMLElement.ChildAttr(query, attribute)
	}
	if values := at.attributes(nodes[:min(1, len(nodes))], attribute); len(values) > 0 {
		return values[0]
	}
	return ""
}

// ChildAttrs is [colly.XMLElement.ChildAttrs].
func (e *XMLElement) ChildAttrs(query, attribute string) []string {
	nodes, at, ok := e.find(query)
	if !ok {
		return e.XMLElement.ChildAttrs(query, attribute)
	}
	at.listed(len(nodes))
	return at.attributes(nodes, attribute)
}

func (at spot) attributes(nodes []*html.Node, attribute string) []string {
	if at.standIn {
		nodes = at.carriers(nodes, attribute)
	}
	if len(nodes) > 0 {
		at.readAttribute(nodes[0], attribute)
	}
	var values []string
	for _, n := range nodes {
		for _, a := range n.Attr {
			if a.Key == attribute {
				values = append(values, strings.TrimSpace(a.Val))
			}
		}
	}
	return values
}
