package assign

import (
	"slices"

	"github.com/collyheal/collyheal/robust/internal/decide"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// Cells mends the lists of one page, whose rows are a table by themselves.
// A cell that has failed in most rows gets its column, if that has the least confidence.
func Cells(p *page.Page, h *decide.Hearing, opts Options) {
	for number, f := range h.Fields() {
		rows := len(h.Outcome(number, 0).Cells)
		if f.Kind == schema.Records && fewScopes < rows && rows <= maxRows {
			mendCells(p, h, number, &opts)
		}
	}
}

func mendCells(p *page.Page, h *decide.Hearing, field int, opts *Options) {
	list := h.Outcome(field, 0)
	columnOf := func(cell *schema.Field) int {
		return slices.IndexFunc(list.Columns, func(column *schema.Field) bool { return column.Name == cell.Name })
	}
	isLost := func(cell *schema.Field) bool {
		i := columnOf(cell)
		return i >= 0 && read.Share(list.Cells, func(row []decide.Outcome) bool { return row[i].Status == decide.Failed }) > 0.5
	}
	if !slices.ContainsFunc(list.Columns, isLost) {
		return
	}
	whole := wholePage(p, h)
	rows := h.Search(field, whole.Scopes).RowsOf(read.Nodes(list.Items), list.Run())
	t := newTable(opts, []string{h.Fields()[field].Name}, []sheet{whole.within(field, rows)})
	for _, a := range t.answers(isLost) {
		confidence := min(a.lead, list.Confidence)
		if !a.isSettled || confidence < opts.Decide.MinConfidence {
			continue
		}
		for row, label := range a.labels {
			cell := &list.Cells[row][columnOf(a.field)]
			if cell.Status == decide.Failed && label.hasItems() {
				*cell = decide.Outcome{Status: decide.Relocated, Items: label.Items, Confidence: confidence, Reason: "its column as a whole is like the cell"}
				list.Status, list.Confidence, list.Variety = decide.Relocated, confidence, false
			}
		}
	}
}
