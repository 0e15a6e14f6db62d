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
	sure    map[*Selector]bool
}

// NewMirror returns the mirror of a page that has been compared with its template.
func NewMirror(report restore.Report) *Mirror {
	if !report.Restorable() {
		return nil
	}
	return &Mirror{report: report, rebuilt: map[*Selector]*Copy{}, sure: map[*Selector]bool{}}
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
	if _, tried := m.rebuilt[s]; !tried {
		m.rebuilt[s] = m.copyFor(s)
	}
	return m.rebuilt[s]
}

// copyFor makes a new copy only if s matches on none of the earlier ones.
func (m *Mirror) copyFor(s *Selector) *Copy {
	for _, c := range m.copies {
		if s.Matches(c.document) {
			return c
		}
	}
	c := newCopy(m.report.Copy(s.Matches))
	if c != nil {
		m.copies = append(m.copies, c)
	}
	return c
}

// find returns the page's elements in scope that s matches once the page is restored.
func (m *Mirror) find(s *Selector, scope *html.Node) (nodes []*html.Node) {
	c := m.Rebuilt(s)
	if c == nil {
		return nil
	}
	around := scope
	for around != nil && c.twins[around] == nil { // it may be a new wrapper, which the copy lacks
		around = around.Parent
	}
	for _, twin := range s.carriers(c.twin(around)) {
		if n := c.Origin(twin); n != scope && holds(scope, n) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// isSureOf reports whether what s finds in a scope on the restored page is beyond doubt, even if that is nothing.
func (m *Mirror) isSureOf(s *Selector) bool {
	if _, asked := m.sure[s]; !asked {
		m.sure[s] = !s.XPath && m.report.Knows(s.Text) && m.isSureOfScope(s)
	}
	return m.sure[s]
}

func (m *Mirror) isSureOfScope(s *Selector) bool {
	return s.Outermost() || m.isSureOf(s.parent) && m.Rebuilt(s.parent) != nil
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

// twin returns the copy's element for one of the page, or n if there is none.
func (c *Copy) twin(n *html.Node) *html.Node {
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

// Twins returns the copy's elements for some of the page, without any that a callback has removed.
func (c *Copy) Twins(nodes []*html.Node) []*html.Node {
	if c == nil {
		return nodes
	}
	var twins []*html.Node
	for _, n := range nodes {
		if twin := c.twin(n); twin == n || holds(c.document, twin) {
			twins = append(twins, twin)
		}
	}
	return twins
}

// Serves reports whether some elements are better shown by their twins: names have been restored in them, and the texts are the same.
// Otherwise the page's own are shown, so that what a callback does to them reaches the other callbacks.
func (c *Copy) Serves(nodes []*html.Node) bool {
	isRestored := func(n *html.Node) bool { return !sameMarkup(n, c.twin(n)) }
	hasOtherText := func(n *html.Node) bool { return TextOf(n) != TextOf(c.twin(n)) }
	return c != nil && slices.ContainsFunc(nodes, isRestored) && !slices.ContainsFunc(nodes, hasOtherText)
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
