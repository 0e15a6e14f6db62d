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
	for _, column := range c.withRivalsAhead(distinct(append(columns, c.alignedColumns()...))) {
		choice := Choice{Chance: chances[column]}
		for _, cell := range column.cells {
			choice.Labels = append(choice.Labels, &Label{Items: cell})
		}
		choices = append(choices, choice)
	}
	return choices
}

// A user is shown the likeliest columns, and then some rivals.
const (
	likeliest = 6
	rivals    = 3
	// Shown is the number of choices that are worth showing.
	Shown = likeliest + rivals
)

// withRivalsAhead moves up the columns that have other values than the likeliest, but of the field's shape.
// The likeliest are often cuts of one text, and the second price that made the question necessary is not among them.
func (c *Contest) withRivalsAhead(columns []*Column) []*Column {
	ahead := slices.Clone(columns[:min(len(columns), likeliest)])
	rest := slices.DeleteFunc(slices.Clone(columns[len(ahead):]), (*Column).isConstant)
	unlikeness := func(column *Column) float64 {
		shareFilled := float64(len(column.filled())) / float64(len(column.cells))
		return c.was.shape.Distance(&column.summarise().shape) - shareFilled
	}
	slices.SortStableFunc(rest, func(a, b *Column) int { return cmp.Compare(unlikeness(a), unlikeness(b)) })
	for _, column := range rest {
		if len(ahead) < Shown && !slices.ContainsFunc(ahead, column.sharesValueWith) {
			ahead = append(ahead, column)
		}
	}
	return distinct(append(ahead, columns...))
}

// sharesValueWith reports whether two columns have the same value in some scope.
func (c *Column) sharesValueWith(other *Column) bool {
	for i, cell := range c.cells {
		if len(cell) > 0 && hashOf(cell) == hashOf(other.cells[i]) {
			return true
		}
	}
	return false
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
