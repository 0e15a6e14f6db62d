package candidate

import (
	"math"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// LengthLeeway is how far, as a logarithm, a look-alike's length may be from the field's: about ten times.
const LengthLeeway = 2.4

// appendLookAlikes appends every value in the scopes that is not hopelessly unlike the field.
func (s *Search) appendLookAlikes(copies []Copy) []Copy {
	switch {
	case s.InRows():
		return s.appendColumns(copies, s.Variant, s.Scopes, s.Single())
	case s.Single():
		copies = s.appendSingles(copies)
	default:
		copies = s.appendLists(copies)
	}
	if first := s.Primary().Reader; !first.Element {
		for _, leaf := range slices.Concat(s.Page.LinkedData(), s.namedData()) {
			if s.Single() {
				leaf = leaf.Item(0)
			}
			if read.IsURL(leaf.Texts[0]) == first.URL && (s.Single() || len(leaf.Texts) > 1) {
				copies = append(copies, Copy{Copy: leaf})
			}
		}
	}
	return copies
}

// namedData returns the values in other JSON than JSON-LD whose keys name the field. That JSON is costly
// to read, so it is skipped for an optional field on an intact page, and wherever a wrapper still reads something.
func (s *Search) namedData() (copies []page.Copy) {
	if s.Intact && s.Field.Optional() || len(s.selected()) > len(s.Offered) {
		return nil
	}
	names := schema.WordsOf(s.Field.Name)
	for _, leaf := range s.Page.OtherData() {
		keys := leaf.Reader.JSON.Keys
		isNamed := Mentions(keys[strings.LastIndexByte(keys, '/')+1:], names)
		if isNamed && s.Single() == (len(leaf.Texts) == 1) {
			copies = append(copies, leaf)
		}
	}
	return copies
}

// Readers returns the ways in which a field's value may be read from a node: the ways that its
// wrappers read, the node's text with or without the field's label, and for an address the usual attributes.
func Readers(v *schema.Variant) (all []read.Reader) {
	first := v.Wrappers[0].Reader
	if first.Element {
		return []read.Reader{first}
	}
	add := func(r read.Reader) {
		if r.JSON != (read.Route{}) {
			r.JSON, r.Attr = read.Route{}, ""
		}
		if !slices.Contains(all, r) && r != (read.Reader{URL: true}) {
			all = append(all, r)
		}
	}
	for _, w := range v.Wrappers {
		add(w.Reader)
		if w.Reader.Own {
			add(read.Reader{Cut: w.Reader.Cut})
		}
	}
	isAddress := first.URL || first.Attr == "href" || first.Attr == "src"
	isLink := first.Attr == "href" && !slices.ContainsFunc(all, func(r read.Reader) bool { return r.Attr == "src" || r.Attr == "content" })
	switch {
	case isLink: // it stays one
	case isAddress:
		add(read.Reader{Attr: "content", URL: first.URL})
		add(read.Reader{Attr: "src", URL: first.URL})
		if first.URL {
			add(read.Background)
		}
	default:
		add(read.Reader{})
		add(read.Reader{Attr: "content"})
		if label := v.Profile.MainLook().Label; label != "" && first.Cut == (read.Cut{}) {
			add(read.Reader{Cut: read.Cut{Prefix: strings.TrimSuffix(label, ":") + ":"}})
		}
	}
	return all
}

func (s *Search) appendSingles(copies []Copy) []Copy {
	survey, length := s.Page.Survey(), s.Profile.Shape.Length
	shortest := max(1, int(math.Exp(length-LengthLeeway)))
	longest := int(2 * math.Exp(length+LengthLeeway))
	if !s.Intact {
		copies = slices.Grow(copies, len(survey.Pieces)+len(survey.Pieces)/2)
	}
	self := make([]dom.Node, s.Page.Len()) // one backing array for all the copies' nodes
	for _, r := range Readers(s.Variant) {
		for n := dom.Node(1); int(n) < s.Page.Len(); n++ {
			if !s.mayHold(r, n, longest) {
				continue
			}
			r, text := s.Page.ReadAt(r, n)
			fits := shortest <= len(text) && len(text) <= longest
			if !fits || r.URL && !read.IsAddress(text) {
				continue
			}
			self[n] = n
			if r.Element {
				self[n] = s.elementFor(n)
			}
			c := s.Page.NewCopy(r, self[n:n+1])
			// Most of an intact page is known as other parts, and is dropped here.
			if r.Element && c.Channel == schema.Metadata || s.IsOtherPart(&Copy{Copy: c}) {
				continue
			}
			if r != (read.Reader{}) {
				c.Texts = []string{text}
			}
			copies = append(copies, Copy{Copy: c})
		}
	}
	return copies
}

// mayHold spares reading the nodes that have no value for r, or only that of an element within them.
func (s *Search) mayHold(r read.Reader, n dom.Node, longest int) bool {
	size := len(s.Page.Survey().Of(n))
	switch {
	case !r.Visible():
		return s.Page.Tag(n) != "iframe" || s.Profile.MainLook().Tag == "iframe"
	case s.Page.Survey().Bottom(n) != n, s.Page.Tag(n) == "head":
		return false
	case (r.Element || r.Own) && s.Page.Kind(n) == dom.Text:
		return false
	case r.Element:
		return true
	}
	const maxCutBytes = 4 * page.MaxLabelBytes // that a reader may cut from a text
	return size > 0 && (r.Own || size <= longest+maxCutBytes)
}

// elementFor chooses among the nested elements that have n's text: the one with
// the field's tag, or else the outermost if it must hold cells.
func (s *Search) elementFor(n dom.Node) dom.Node {
	top := s.Page.Survey().Top(n)
	for at := n; at >= top; at = s.Page.Parent(at) {
		if s.Page.Tag(at) == s.Profile.MainLook().Tag {
			return at
		}
	}
	if s.HasCells() {
		return top
	}
	return n
}

func (s *Search) appendLists(copies []Copy) []Copy {
	for _, r := range Readers(s.Variant) {
		for _, g := range s.Page.Groups() {
			if s.HasCells() && slices.ContainsFunc(g, func(n dom.Node) bool { return s.Page.Tag(n) != s.Page.Tag(g[0]) }) {
				continue // a list may have sub-headings, but rows are all alike
			}
			c, ok := s.Page.ReadGroup(r, g)
			if !ok || math.Abs(s.Page.Length(&c)-s.Profile.Shape.Length) >= LengthLeeway || s.isDoubled(&c) {
				continue
			}
			copies = append(copies, Copy{Copy: c})
			if r.Element && len(s.Variant.Cells) > 1 && s.Page.StartsRuns(g) {
				c.Run = true
				copies = append(copies, Copy{Copy: c})
			}
		}
	}
	return copies
}

func (s *Search) appendColumns(copies []Copy, v *schema.Variant, rows []expr.Scope, single bool) []Copy {
	for _, r := range Readers(v) {
		for _, g := range s.Page.Columns(rows, single) {
			if c, ok := s.Page.ReadGroup(r, g); ok {
				c.Column = single
				copies = append(copies, Copy{Copy: c})
			}
		}
	}
	return copies
}
