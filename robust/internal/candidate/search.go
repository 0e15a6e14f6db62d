package candidate

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/setting"
)

// A Search is a query that the primary has not answered, with the variant that the page is most like.
type Search struct {
	Query
	Variant *schema.Variant
	// Profile is the variant's.
	Profile *schema.Profile
	// Wrappers has those of every variant.
	Wrappers []*schema.Wrapper
	Names    Names
	// Near is the share of the field's neighbours that are still there.
	Near float64
	// Intact says that the page is of a known layout, or has all but nothing new.
	Intact bool
	// Doubted says that a value in the field's place was turned down for its setting.
	Doubted bool
	// Outlined is what the wrappers make of the page in its remembered markup.
	Outlined Outlined
	// Offered are values that other pages speak for. They are proposed however unlike the field they look.
	Offered []page.Copy
}

// Outlined is a field on a restyling. The zero value says nothing.
type Outlined struct {
	// Trust is the restyling's.
	Trust float64
	// Items are the field's values, as nodes of the page itself, and Reader has read them.
	Items  []read.Item
	Reader read.Reader
	// Vacant is the share of the scopes that plainly lack it.
	Vacant float64
}

// nothingNew is the share of known names from which a page is not a new design, whatever it has lost.
const nothingNew = 0.85

// NewSearch picks the variant whose surroundings the page has kept best.
func NewSearch(q Query) *Search {
	fit := q.Fit()
	s := &Search{Query: q, Near: -1, Intact: (fit.Known || fit.Seen() >= nothingNew) && !q.InNewRows}
	for _, v := range q.Field.Variants {
		near := fit.Kept() // for a field that is in the metadata only
		if look := v.Profile.MainLook(); len(look.Near) > 0 {
			near = read.Share(look.Near, q.Page.Names().Has)
		}
		if near > s.Near {
			s.Variant, s.Profile, s.Near = v, &v.Profile, near
		}
		for i := range v.Wrappers {
			s.Wrappers = append(s.Wrappers, &v.Wrappers[i])
		}
	}
	s.Names = NamesFor(q.Field.Name, s.Profile.Looks)
	return s
}

// Single reports whether the field has one value in a scope.
func (s *Search) Single() bool { return s.Field.Single(s.Variant) }

// HasCells reports whether the field's items are rows.
func (s *Search) HasCells() bool { return len(s.Variant.Cells) > 0 }

// Primary returns the variant's first wrapper.
func (s *Search) Primary() *schema.Wrapper { return &s.Variant.Wrappers[0] }

// InOwnPlace reports whether a copy stands where the field stood in any of its variants.
func (s *Search) InOwnPlace(c *Copy) bool {
	return slices.ContainsFunc(s.Field.Variants, func(v *schema.Variant) bool {
		return v.Profile.AnyLook(func(look *schema.Look) bool { return s.Page.Within(&c.Copy, look.Places) })
	})
}

// InOtherPlace reports whether a copy's name has been seen before, and was not the field's.
func (s *Search) InOtherPlace(c *Copy) bool {
	return s.HasName(s.Page.PlaceOf(&c.Copy)) && !s.InOwnPlace(c)
}

// IsOtherPart reports whether a copy is known as something else than the field, on a page or in a row that is as we know it.
func (s *Search) IsOtherPart(c *Copy) bool {
	isKnown := (s.Intact || s.Usual != nil) && s.InOtherPlace(c)
	return (isKnown || s.isConstant(c)) && !s.HasLabel(c)
}

// isConstant reports whether a copy outside the field's place is made of texts that were the same on different items.
func (s *Search) isConstant(c *Copy) bool {
	const mostPieces = 4
	if len(s.History.Constants) == 0 || c.Channel != schema.Shown || s.InRows() {
		return false
	}
	survey := s.Page.Survey()
	from, to := survey.PiecesIn(c.Nodes[0])
	if from == to || to-from > mostPieces {
		return false
	}
	for i := from; i < to; i++ {
		isBesideNumber := s.Profile.Shape.IsNumber() && !read.HasDigit(survey.Of(survey.Pieces[i]))
		if !s.History.Constants.Has(survey.Mark(i)) && !isBesideNumber {
			return false
		}
	}
	return !s.InOwnPlace(c)
}

// HasLabel reports whether a copy stands under one of the field's labels or column headings.
func (s *Search) HasLabel(c *Copy) bool {
	first, _ := c.Ends()
	return c.Channel.InPage() && s.Profile.AnyLook(func(look *schema.Look) bool {
		if look.Column != "" && (look.Label == "" || s.InRows()) {
			heading, _ := s.Page.ColumnHeading(first)
			return page.SameLabel(look.Column, heading.Text)
		}
		return look.Label != "" && page.SameLabel(look.Label, s.Page.Label(first, c.Reader).Text)
	})
}

// Displaced reports whether the field's container is still there, and the copy is not in it.
func (s *Search) Displaced(c *Copy) bool {
	if !c.Channel.InPage() || !s.Profile.AnyLook(s.homeStands) {
		return false
	}
	for n := s.Page.Parent(c.Nodes[0]); n > dom.Root; n = s.Page.Parent(n) {
		if s.Profile.AnyLook(func(look *schema.Look) bool { return look.Home.Has(s.Page.Place(n)) }) {
			return false
		}
	}
	return true
}

// LookOf returns the look that a copy is to be compared with: the one whose place it has, or else the main one.
func (s *Search) LookOf(c *Copy) *schema.Look {
	for _, v := range slices.Concat([]*schema.Variant{s.Variant}, s.Field.Variants) {
		for i := range v.Profile.Looks {
			if look := &v.Profile.Looks[i]; look.Channel == c.Channel && s.Page.Within(&c.Copy, look.Places) {
				return look
			}
		}
	}
	return s.Profile.MainLook()
}

// Setting compares the setting of one value or one cell with its look's. A copy in a new
// place may stand for any look, and is compared with the one that suits it best.
func (s *Search) Setting(c *Copy) (best setting.Comparison) {
	if !c.Channel.InPage() {
		return best
	}
	items := s.Page.Items(&c.Copy)
	best = s.Compare(s.LookOf(c), c.Reader, items)
	for i := range s.Profile.Looks {
		if !best.Moved || best.Labelled() {
			break
		}
		look := &s.Profile.Looks[i]
		if look.Channel != c.Channel || look.Traits&(schema.Aside|schema.Hidden) != 0 {
			continue
		}
		if other := s.Compare(look, c.Reader, items); other.Surprise() < best.Surprise() || other.Labelled() {
			best = other
		}
	}
	return best
}

// IsOutlined reports whether the wrappers read an item, or one with its text around or within it, in the remembered markup.
func (s *Search) IsOutlined(item read.Item) bool {
	items := s.Outlined.Items
	after, _ := ItemFrom(items, s.Page.End(item.Node))
	if after == 0 {
		return false
	}
	other := items[after-1]
	return s.Page.Nested(item.Node, other.Node) && other.Text == item.Text
}

// WasOtherPart reports whether n has a known name in the remembered markup, which is not the field's.
func (s *Search) WasOtherPart(n dom.Node) bool {
	if s.Outlined.Trust == 0 {
		return false
	}
	r := s.Restyling()
	at := r.Node(n)
	if int(at) == r.Page.Len() {
		return false
	}
	c := r.Page.NewCopy(read.Reader{}, []dom.Node{at})
	isOwn := s.Profile.AnyLook(func(look *schema.Look) bool { return r.Page.Within(&c, look.Places) })
	return !isOwn && s.History.HasName(r.Page.Place(r.Page.Element(at)))
}

// Trust returns how far the words beside a look can be relied on. On one example, a copy
// other than the main one may be a coincidence, such as a director who is also the producer.
func Trust(p *schema.Profile, look *schema.Look) float64 {
	const coincidence = 0.4
	first := slices.IndexFunc(p.Looks, func(l schema.Look) bool { return l.Label != "" })
	if len(p.Seen) > 1 || first < 0 || p.Looks[first].Label == look.Label {
		return 1
	}
	return coincidence
}
