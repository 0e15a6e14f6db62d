package assign

import (
	"math"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A past is what a field has been.
type past struct {
	*summary
	profile *schema.Profile
	// at has its values by their addresses.
	at map[string][]schema.Seen
}

func newPast(values []schema.Seen, profile *schema.Profile) *past {
	p := &past{summary: summarise(slices.Clone(values)), profile: profile, at: map[string][]schema.Seen{}}
	p.shape = profile.Shape
	for _, v := range p.values {
		if v.URL != "" {
			p.at[v.URL] = append(p.at[v.URL], v)
		}
	}
	return p
}

// A recall says how a column stands to the values that the field had at the same addresses. Each figure counts pages.
type recall struct {
	// same is for the very value, and alike for its words in any form. A value that many items have counts for less.
	same, alike float64
	// other is for a value that is unlike the known one. Of numbers, far is how much so, as a logarithm.
	other, far float64
}

// bearsOut reports whether the column has a telling value again, and few others.
func (r recall) bearsOut() bool {
	const aboutOne = 0.9
	return r.same >= aboutOne && r.other <= r.same/2
}

// knownRows of one list count as much as a page each.
const knownRows = 3

// recall compares a column with the known values. An address counts once, however often it was fetched.
func (c *Contest) recall(column *Column) (r recall) {
	t, was := c.table, c.was
	var counted []string
	for i, s := range t.sheets {
		known := was.at[s.address]
		if known == nil || c.searches[i] == nil || slices.Contains(counted, s.address) {
			continue
		}
		counted = append(counted, s.address)
		items := t.items(column, i)
		if len(items) > 0 && t.path == nil && was.isOvertaken(s.Page, items[0].Node) {
			continue
		}
		weight := float64(min(len(known), knownRows)) / float64(len(known))
		for _, v := range known {
			r.add(was, v, items, weight)
		}
	}
	return r
}

// isOvertaken reports whether n follows others of its like, where the field was the first of those and moves on with time.
// Yesterday's value then stands at n because it is no longer the field.
func (p *past) isOvertaken(on *page.Page, n dom.Node) bool {
	wasFirst := p.profile.Traits&(schema.Peered|schema.Trailing) == schema.Peered && p.profile.MainLook().Label == ""
	s, own := on.Survey(), on.Element(n)
	first := s.Peers(own).First
	return wasFirst && p.profile.Fleeting() && first < own && schema.Pattern(s.Of(first)) == schema.Pattern(s.Of(own))
}

// add compares one known value with all that a column has at its address.
func (r *recall) add(was *past, known schema.Seen, items []read.Item, weight float64) {
	items = items[:min(len(items), summarisedValues)]
	same := read.Share(known.Items, func(m schema.Mark) bool {
		return slices.ContainsFunc(items, func(item read.Item) bool { return schema.TextMark(item.Text) == m })
	})
	alike := same
	for some := range slices.Chunk(items, len(known.Items)) {
		if same < 1 {
			alike = max(alike, known.Words.Overlap(schema.SeenOf("", read.Texts(some)).AllWords()))
		}
	}
	telling := weight * was.rarity(known)
	r.same += telling * same
	r.alike += telling * alike * alike
	r.other += weight * (1 - alike)
	areNumbers := len(items) == 1 && len(known.Texts) == 1 && was.shape.IsNumber()
	if areNumbers && schema.Pattern(items[0].Text) == schema.Pattern(known.Texts[0]) {
		gap := page.Magnitude(items[0].Text) - page.Magnitude(known.Texts[0])
		r.far += weight * min(2, math.Abs(gap))
	}
}

// rarity is 1 for a value that no other place would have by chance, and less for a short one or a common one.
func (p *past) rarity(known schema.Seen) float64 {
	const telling = 5 // characters
	const leastForCommon = 0.3
	length := math.Expm1(p.shape.Length)
	if len(known.Texts) > 0 {
		length = float64(len(strings.Join(known.Texts, "")))
	}
	others := float64(p.items[known.Items[0]]-1) / float64(len(p.values))
	return min(1, length/telling) * max(leastForCommon, 1-others)
}

// promise is a rough score, which decides only whether a column is offered to the pages.
func (p *past) promise(c *Column, r recall) float64 {
	is := c.summarise()
	return 2*min(1, r.alike) + p.shareOfItems(is)/2 + p.shareOfWords(is.values, 1)/2 - p.shape.Distance(&is.shape)/2
}
