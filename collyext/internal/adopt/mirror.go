package adopt

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/restore"
)

// RestoredConfidence is that of an element that only the template has found. It is how
// often those are right after real changes, rounded down: see docs/measurements.md.
const RestoredConfidence = 0.85

// A Mirror makes private copies of a changed page, with its old names restored. A nil Mirror is that of an unchanged page.
type Mirror struct {
	report restore.Report
	added  *Copy
	copies []*Copy
	// rebuilt has the copy on which a selector matches again, or nil if none was found.
	rebuilt map[*Selector]*Copy
	known   map[*Selector]bool
}

// NewMirror returns the mirror of a page that has been compared with its template.
func NewMirror(report restore.Report) *Mirror {
	if !report.Restorable() {
		return nil
	}
	return &Mirror{report: report, rebuilt: map[*Selector]*Copy{}, known: map[*Selector]bool{}}
}

// Added returns the copy to which names have only been added, or nil.
func (m *Mirror) Added() *Copy {
	if m == nil {
		return nil
	}
	if m.added == nil {
		m.added = newCopy(m.report.Copy(nil))
	}
	return m.added
}

// Rebuilt returns a copy in the markup that s was written for, or nil.
func (m *Mirror) Rebuilt(s *Selector) *Copy {
	if m == nil {
		return nil
	}
	c, tried := m.rebuilt[s]
	if tried {
		return c
	}
	if i := slices.IndexFunc(m.copies, func(c *Copy) bool { return s.Matches(c.document) }); i >= 0 {
		c = m.copies[i]
	} else if made := newCopy(m.report.Copy(s.Matches)); made != nil {
		c = made
		m.copies = append(m.copies, made)
	}
	m.rebuilt[s] = c
	return c
}

// Find returns the page's elements in scope that s matches once the page is restored.
func (m *Mirror) Find(s *Selector, scope *html.Node) (nodes []*html.Node) {
	c := m.Rebuilt(s)
	if c == nil {
		return nil
	}
	around := scope
	for around != nil && c.twins[around] == nil { // it may be a new wrapper, which the copy lacks
		around = around.Parent
	}
	for _, twin := range s.carriers(c.Twin(around)) {
		if n := c.Origin(twin); n != scope && holds(scope, n) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// knows reports whether what s finds in scope on the restored page is beyond doubt, even if that is nothing.
func (m *Mirror) knows(s *Selector) bool {
	known, asked := m.known[s]
	if !asked {
		known = !s.XPath && m.report.Knows(s.Text) && m.knowsScopeOf(s)
		m.known[s] = known
	}
	return known
}

// knowsScopeOf reports whether s runs on the whole page, or within restored elements that are beyond doubt.
func (m *Mirror) knowsScopeOf(s *Selector) bool {
	if s.Outermost() {
		return true
	}
	return m.knows(s.parent) && m.Rebuilt(s.parent) != nil
}

// A Copy is one restored copy of a page. A nil Copy is the page itself.
type Copy struct {
	document       *html.Node
	origins, twins map[*html.Node]*html.Node
}

func newCopy(document *html.Node, origins map[*html.Node]*html.Node) *Copy {
	if document == nil {
		return nil
	}
	c := &Copy{document, origins, make(map[*html.Node]*html.Node, len(origins))}
	c.twins[origins[document]] = document
	for n := range document.Descendants() {
		// An old tag may have been added around or within the element's own twin.
		if origin := origins[n]; origin != nil && (c.twins[origin] == nil || n.Data == origin.Data) {
			c.twins[origin] = n
		}
	}
	return c
}

// Twin returns the copy's element for one of the page, or n if there is none.
func (c *Copy) Twin(n *html.Node) *html.Node {
	if c == nil || c.twins[n] == nil {
		return n
	}
	return c.twins[n]
}

// Origin returns the page's element for one of the copy, or n if there is none.
func (c *Copy) Origin(n *html.Node) *html.Node {
	if c == nil || c.origins[n] == nil {
		return n
	}
	return c.origins[n]
}

// Twins returns those of some elements, but for any that a callback has removed from the copy.
func (c *Copy) Twins(nodes []*html.Node) []*html.Node {
	if c == nil {
		return nodes
	}
	var twins []*html.Node
	for _, n := range nodes {
		if twin := c.Twin(n); twin == n || holds(c.document, twin) {
			twins = append(twins, twin)
		}
	}
	return twins
}

// Serves reports whether some elements are better shown by their twins: names have been restored in them, and the texts are the same.
// Otherwise the page's own are shown, so that what a callback does to them reaches the other callbacks.
func (c *Copy) Serves(nodes []*html.Node) bool {
	return c != nil && slices.ContainsFunc(nodes, func(n *html.Node) bool { return !sameMarkup(n, c.Twin(n)) }) &&
		!slices.ContainsFunc(nodes, func(n *html.Node) bool { return TextOf(n) != TextOf(c.Twin(n)) })
}

func sameMarkup(a, b *html.Node) bool {
	if a.Data != b.Data || !slices.Equal(a.Attr, b.Attr) {
		return false
	}
	for a, b = a.FirstChild, b.FirstChild; a != nil && b != nil; a, b = a.NextSibling, b.NextSibling {
		if !sameMarkup(a, b) {
			return false
		}
	}
	return a == b
}
