package labeller

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/dom"
)

// The scraped page is shown in a frame. Three things each keep its scripts from running: they are
// left out here, the frame is sandboxed, and its policy allows none.

// framePolicy returns the Content-Security-Policy of a frame, which may or may not load styles and pictures from the web.
func framePolicy(loads bool) string {
	web := ""
	if loads {
		web = " http: https:"
	}
	return "sandbox allow-same-origin; frame-ancestors 'self'; form-action 'none'; default-src 'none'; " +
		"style-src 'unsafe-inline'" + web + "; img-src data:" + web + "; font-src data:" + web
}

var (
	leftOut = strings.Fields("script noscript iframe frame frameset object embed applet meta base title noembed noframes audio video source")
	// A referrer would give away the address of the session.
	unsafeAttributes = strings.Fields("referrerpolicy ping action formaction target autofocus srcdoc contenteditable integrity crossorigin disabled inert data-collyheal")
)

// plainStyles make a page readable without its own.
const plainStyles = `body{font:15px/1.5 system-ui,sans-serif;margin:20px;color:#1b2430}a{color:#1f5fb0}[style*=color]{color:inherit!important}td,th{padding:2px 8px;text-align:left}
img,svg{max-width:96px;max-height:64px}svg{max-width:24px;max-height:24px}`

// writeFrame writes the page with each element's number in its attribute data-collyheal.
func (p Page) writeFrame(w io.Writer, loads bool) error {
	document := &html.Node{Type: html.DocumentNode}
	document.AppendChild(&html.Node{Type: html.DoctypeNode, Data: "html"})
	p.copyChildren(document, dom.Root, loads)
	return html.Render(w, document)
}

func element(tag string, attrs ...html.Attribute) *html.Node {
	return &html.Node{Type: html.ElementNode, Data: tag, Attr: attrs}
}

func (p Page) copyChildren(to *html.Node, parent dom.Node, loads bool) {
	t := p.Tree
	switch {
	case t.Tag(parent) != "head":
	case !loads:
		to.AppendChild(element("style"))
		to.LastChild.AppendChild(&html.Node{Type: html.TextNode, Data: plainStyles})
	case p.base != nil:
		to.AppendChild(element("base", html.Attribute{Key: "href", Val: p.base.String()}))
	}
	for n := range t.Children(parent) {
		tag := t.Tag(n)
		isWantedStyle := loads && strings.EqualFold(attr(t, n, "rel"), "stylesheet")
		switch {
		case tag == "":
			to.AppendChild(&html.Node{Type: html.TextNode, Data: t.Data(n)})
			continue
		case slices.Contains(leftOut, tag), tag == "link" && !isWantedStyle, tag == "template" && t.Unseen(n):
			continue
		case tag == "template" || tag == "plaintext" || tag == "xmp":
			tag = "div"
		}
		copied := element(tag, html.Attribute{Key: "data-collyheal", Val: strconv.Itoa(int(n))})
		copied.Namespace = t.Source(n).Namespace
		if tag == "img" && p.sourceOf(n) != "src" {
			copied.Attr = append(copied.Attr, html.Attribute{Key: "src", Val: p.pointer.Address(n, p.sourceOf(n))}) // of two, the first counts
		}
		for _, a := range t.Attrs(n) {
			if !strings.HasPrefix(a.Key, "on") && !slices.Contains(unsafeAttributes, a.Key) {
				copied.Attr = append(copied.Attr, a)
			}
		}
		to.AppendChild(copied)
		p.copyChildren(copied, n, loads)
	}
}
