package assign

import (
	"cmp"
	"slices"

	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Choice is one way to label a field that could not be settled.
type Choice struct {
	// Labels has one for each page, of the outermost field. It is nil where a page does not have that.
	Labels []*Label
	Chance float64
}

// Choices returns all that the field or cell at a path may be on some pages of one layout, the likeliest first.
// Nothing is ruled out, since it is for a user to say.
func Choices(site *layout.Site, pages []*page.Page, path []string, opts Options) []Choice {
	return pagesTable(site, pages, &opts).choices(path)
}

func (t *table) choices(path []string) []Choice {
	number := slices.IndexFunc(t.fields(), func(f *schema.Field) bool { return f.Name == path[0] })
	if number < 0 {
		return nil
	}
	a := t.asDecided(number)
	a.open = a.open[:0]
	for i := range t.spots {
		a.open = append(a.open, i)
	}
	switch {
	case len(path) > 1:
		return t.newContest(number, a).choicesOfCell(path[1:])
	case len(a.field.CellNames()) > 0:
		return t.newContest(number, a).choicesOfRows()
	}
	return t.contest(number, a).choices()
}

func (c *Contest) choices() (choices []Choice) {
	c.rank()
	chances := map[*Column]float64{}
	var columns []*Column
	for _, e := range c.Entries {
		columns = append(columns, e.Column)
		chances[e.Column] = e.Chance
	}
	for _, column := range distinct(append(columns, c.alignedColumns()...)) {
		choice := Choice{Chance: chances[column]}
		for _, cell := range column.cells {
			choice.Labels = append(choice.Labels, &Label{Items: cell})
		}
		choices = append(choices, choice)
	}
	return choices
}

// choicesOfRows returns the likely rows, each with the cells that are clear in them. Their share is its chance.
func (c *Contest) choicesOfRows() (choices []Choice) {
	for _, rows := range c.likelyRows() {
		if t := c.try(rows); t != nil && t.countRead() > 0 {
			c.awardRows(t)
			choices = append(choices, Choice{slices.Clone(c.answer.labels), c.merit(t) / float64(len(t.answers))})
		}
	}
	slices.SortStableFunc(choices, func(a, b Choice) int { return cmp.Compare(b.Chance, a.Chance) })
	return choices
}

// choicesOfCell keeps the rows that the pages took, and their other cells.
func (c *Contest) choicesOfCell(path []string) (choices []Choice) {
	t := c.try(c.decidedRows())
	if t == nil {
		return nil
	}
	t.isDecided = true
	i := slices.IndexFunc(t.answers, func(a *answer) bool { return a.field.Name == path[0] })
	for _, choice := range t.cells.choices(path) {
		t.answers[i].labels, t.answers[i].isSettled = choice.Labels, true
		c.awardRows(t)
		choices = append(choices, Choice{slices.Clone(c.answer.labels), choice.Chance})
	}
	return choices
}
