package assign

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A redesign may put several values into one text, as in "Film, 94 min". What all of a column's texts
// share is the template's, and divides them into parts, each of which is a column again.

// comparedTexts of a column show its dividers.
const comparedTexts = 8

// parts returns the columns between the dividers of one.
func (c *Column) parts() (parts []*Column) {
	var texts []string
	for _, cell := range read.Sample(c.filled(), comparedTexts) {
		texts = append(texts, cell[0].Text)
	}
	isLong := func(text string) bool { return len(text) > read.MaxDividedBytes || read.IsAddress(text) }
	if len(texts) < 2 || c.isConstant() || read.Share(texts, isLong) > 0.5 {
		return nil
	}
	for _, cut := range read.Cuts(dividers(texts)) {
		if part := c.cut(cut); part != nil {
			parts = append(parts, part)
		}
	}
	return parts
}

// dividers returns the signs and words that nearly all of some texts have, in their order.
func dividers(texts []string) (shared []string) {
	const nearlyAll = 0.8
	for _, token := range read.Tokens(texts[0]) {
		// A word that is the template's stands once in a short text. Sentences share words by chance.
		has := func(text string) bool {
			if read.HasLetter(token) {
				return strings.Count(text, token) == 1 && len(text) <= 2*page.MaxLabelBytes
			}
			return strings.Contains(text, token)
		}
		if len(shared) < read.MaxDividers && !slices.Contains(shared, token) && read.Share(texts, has) >= nearlyAll {
			shared = append(shared, token)
		}
	}
	return shared
}

// cut returns nil unless most cells have such a part, and it differs between them.
func (c *Column) cut(cut read.Cut) *Column {
	part := &Column{cells: make([][]read.Item, len(c.cells)), reader: c.reader, isPart: true}
	part.reader.Cut = cut
	for i, cell := range c.cells {
		if len(cell) == 0 {
			continue
		}
		if text := cut.Apply(cell[0].Text); !read.IsSymbol(text) && text != "" {
			part.cells[i] = []read.Item{{Node: cell[0].Node, Text: text}}
		}
	}
	if 2*len(part.filled()) <= len(c.filled()) || part.isConstant() {
		return nil
	}
	return part
}
