package read

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// A Reader says which text of a node is the value. The zero Reader takes the node's text.
type Reader struct {
	// At most one of these is set, but JSON may be in an attribute.
	Own     bool   `json:"own,omitempty"`     // only the text between the node's child elements
	Seen    bool   `json:"seen,omitempty"`    // the node's text without its hidden parts, readings and icons
	Element bool   `json:"element,omitempty"` // the node is the value; the text only describes it
	Attr    string `json:"attr,omitempty"`
	JSON    Route  `json:"json,omitzero"`

	Cut
	URL bool `json:"url,omitempty"`
}

// Background reads the address of the picture in an element's style.
var Background = Reader{Attr: "style", URL: true}

var background = regexp.MustCompile(`(?i)url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))\s*\)`)

// Visible reports whether the reader reads text of the page, as against its markup or data.
func (r Reader) Visible() bool { return r.Attr == "" && r.JSON == Route{} }

// IsSourceSet reports whether the reader takes the first address of several sizes of a picture.
func (r Reader) IsSourceSet() bool {
	return r.URL && r.Cut == Cut{} && strings.HasSuffix(r.Attr, "srcset")
}

// String describes the reader in words.
func (r Reader) String() string {
	s := "text"
	switch {
	case r.Own:
		s = "own text"
	case r.Element:
		s = "element"
	case r.Seen:
		s = "visible text"
	case r.JSON != Route{} && r.Attr != "":
		s = "JSON " + r.JSON.String() + " in attribute " + r.Attr
	case r.Attr != "":
		s = "attribute " + r.Attr
	case r.JSON != Route{}:
		s = "JSON " + r.JSON.String()
	}
	if r.Pattern != "" {
		s += fmt.Sprintf(" like %q", r.Pattern)
	}
	if r.Last {
		s += fmt.Sprintf(" after the last %q", r.Prefix)
	} else if r.Prefix != "" {
		s += fmt.Sprintf(" after %q", r.Prefix)
	}
	if r.Suffix != "" {
		s += fmt.Sprintf(" before %q", r.Suffix)
	}
	if r.URL {
		s += " as URL"
	}
	return s
}

// An Item is one value and the node that it was read from.
type Item struct {
	Node dom.Node
	Text string
}

// Read returns the values of the nodes. A node that has none is passed over.
func (r Reader) Read(p *Page, nodes []dom.Node) []Item {
	if r.JSON != (Route{}) {
		return r.readJSON(p, nodes)
	}
	items := make([]Item, 0, len(nodes))
	for _, n := range nodes {
		if text := r.Text(p, n); text != "" {
			items = append(items, Item{n, text})
		}
	}
	return items
}

// readJSON returns the values of the first script that has any, since pages repeat theirs.
func (r Reader) readJSON(p *Page, nodes []dom.Node) (items []Item) {
	for _, n := range nodes {
		texts, _ := p.script(n, r.Attr).follow(r.JSON, r.URL)
		for _, text := range texts {
			if value := r.Finish(p, text); value != "" {
				items = append(items, Item{n, value})
			}
		}
		if items != nil {
			break
		}
	}
	return items
}

// Text returns the value of n for a reader that does not read JSON, or "".
func (r Reader) Text(p *Page, n dom.Node) string {
	switch {
	case r == Background:
		style, _ := p.Attr(n, r.Attr)
		if found := background.FindStringSubmatch(style); found != nil {
			return p.Resolve(found[1] + found[2] + found[3])
		}
		return ""
	case r.Seen:
		return r.Finish(p, p.SeenText(n))
	case r.Attr != "":
		value, _ := p.Attr(n, r.Attr)
		if r.IsSourceSet() {
			first, _, _ := strings.Cut(Collapse(value), " ")
			value = strings.TrimSuffix(first, ",")
		}
		if r.URL && r.Cut == (Cut{}) {
			return p.Resolve(strings.TrimSpace(value))
		}
		return r.Finish(p, Collapse(value))
	case r.Own:
		return r.Finish(p, p.OwnText(n))
	case r.Element:
		return p.Describe(n, p.Text(n))
	}
	return r.Finish(p, p.Text(n))
}

// Finish cuts and resolves a text that has been read.
func (r Reader) Finish(p *Page, text string) string {
	if r.URL {
		return p.Resolve(r.Apply(text))
	}
	return r.Apply(text)
}
