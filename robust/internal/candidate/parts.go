package candidate

import (
	"math"
	"slices"

	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A redesign may put a value into one text with others, as in "Film, 94 min".

// dividedValues is how many of the most promising values are searched for a part.
const dividedValues = 8

// betterParts returns the parts of some values' texts that are more like the field than the whole is.
func (s *Search) betterParts(values [][]*Copy) (parts []Copy) {
	for _, copies := range values[:min(len(values), dividedValues)] {
		whole := copies[0]
		text := s.Page.TextOf(&whole.Copy, len(whole.Nodes)/2)
		if !whole.Reader.IsDivisible() || len(text) > read.MaxDividedBytes {
			continue
		}
		signs := slices.DeleteFunc(read.Tokens(text), read.HasLetter)
		for _, cut := range read.Cuts(signs[:min(len(signs), read.MaxDividers)]) {
			if !s.IsBetterPart(cut.Apply(text), text) {
				continue
			}
			if part, ok := s.cut(whole, cut); ok {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

// IsBetterPart reports whether a part of a text fits the field and the whole does not.
// A text fits if it is one of the field's values, has their pattern, or lacks digits as they do.
func (s *Search) IsBetterPart(part, whole string) bool {
	const fewestValues = 3 // to show what the field's are like
	was := s.Profile
	fits := func(text string) bool {
		switch {
		case was.Values.Has(schema.TextMark(text)):
			return true
		case was.Shape.Patterned():
			return slices.Contains(was.Shape.Patterns, schema.Pattern(text))
		}
		return was.Shape.Numeric == 0 && was.Shape.Length < math.Log(page.MaxLabelBytes) && !read.HasDigit(text)
	}
	return len(was.Values) >= fewestValues && !read.IsSymbol(part) && fits(part) && !fits(whole)
}

// cut reports false unless most of a copy's texts have the part.
func (s *Search) cut(whole *Copy, cut read.Cut) (part Copy, ok bool) {
	part = Copy{Copy: whole.Copy, offered: true}
	part.Reader.Cut, part.Nodes, part.Texts = cut, nil, nil
	for i, n := range whole.Nodes {
		if text := cut.Apply(s.Page.TextOf(&whole.Copy, i)); text != "" {
			part.Nodes = append(part.Nodes, n)
			part.Texts = append(part.Texts, text)
		}
	}
	return part, 2*len(part.Nodes) > len(whole.Nodes)
}

// IsPart reports whether a copy is cut from a text in a way that the field was not.
func (s *Search) IsPart(c *page.Copy) bool {
	return c.Reader.Cut != read.Cut{} && !slices.ContainsFunc(Readers(s.Variant), func(r read.Reader) bool { return r.Cut == c.Reader.Cut })
}
