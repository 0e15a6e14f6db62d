package decide

import (
	"slices"
	"strconv"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// fillRows decides the cells of a field's rows. As a cell itself, the field has rows in
// each of its scopes; they are all decided together.
func (d *decider) fillRows(t *task, given []map[string]Given) {
	q := &t.query
	if len(q.Field.CellNames()) == 0 {
		return
	}
	var rows []expr.Scope
	var within []map[string]Given
	var variant *schema.Variant
	for i, o := range t.outcomes {
		if !o.Found() {
			continue
		}
		cells := make([]map[string]Given, len(o.Items))
		copy(cells, given[i][q.Field.Name].Cells)
		within = append(within, cells...)
		rows = append(rows, q.RowsOf(read.Nodes(o.Items), o.run)...)
		variant = o.variant
	}
	if len(rows) == 0 {
		return
	}

	columns, headings := cellsOf(q.Field, variant)
	var cells [][]Outcome
	for _, column := range d.decide(columns, q.Path, rows, within) {
		if hasVanished(t, variant, column) {
			lost := Outcome{Status: Failed, Reason: Vanished}
			column.outcomes = slices.Repeat([]Outcome{lost}, len(rows))
		}
		cells = append(cells, column.outcomes)
	}
	for _, heading := range headings {
		cells = append(cells, d.fromAbove(heading, q, rows))
	}

	next := 0
	for i := range t.outcomes {
		o := &t.outcomes[i]
		if !o.Found() {
			continue
		}
		o.Columns, o.RowsHealed = slices.Concat(columns, headings), o.Status != Primary
		for range o.Items {
			o.Cells = append(o.Cells, row(cells, next, o))
			next++
		}
		if q.Field.Kind == schema.Records {
			keepRecords(q, o, len(columns))
			sumUp(o)
		}
	}
}

// Vanished is the reason for a cell that has failed since no row has it.
const Vanished = "no row has it, on a page that has changed"

// hasVanished reports whether a column that seems absent from every row may well be lost: the rows' layout
// was learnt without it, or every row had it and the page has changed.
func hasVanished(list *task, variant *schema.Variant, column *task) bool {
	q, cell := &list.query, column.query.Field
	isAllAbsent := !slices.ContainsFunc(column.outcomes, func(o Outcome) bool { return o.Status != Absent || o.Ruled })
	// A crawler's own selector may well match nothing, unless it has always matched and its rows have been healed too.
	mayBeUnused := cell.Kind == schema.Elements && (cell.Optional() || variant.Revision <= cell.Variants[0].Revision && list.outcomes[0].Status == Primary)
	if !isAllAbsent || q.InRows() || mayBeUnused {
		return false
	}
	isLearnt := slices.ContainsFunc(variant.Cells, func(other *schema.Field) bool { return other.Name == cell.Name })
	if !isLearnt || cell.Optional() {
		return !isLearnt && variant.Revision > cell.Variants[0].Revision
	}
	wasHere := slices.Contains(q.History.Columns[q.Page.URL], cell.Name)
	fit := q.Fit()
	hasChanged := !fit.Known || fit.Kept() < usuallyKept && fit.Names.Gained > 0
	return wasHere || hasChanged || list.outcomes[0].Status != Primary
}

// cellsOf returns a field's cells for rows that a variant has found: those in the rows, and the headings above them.
func cellsOf(f *schema.Field, variant *schema.Variant) (columns, headings []*schema.Field) {
	for _, name := range f.CellNames() {
		if cell := f.Cell(name, variant); cell.Above {
			headings = append(headings, cell)
		} else {
			columns = append(columns, cell)
		}
	}
	return columns, headings
}

// fromAbove decides the headings of the rows' groups as a list of the page, and gives each row its own.
func (d *decider) fromAbove(cell *schema.Field, records *candidate.Query, rows []expr.Scope) (outcomes []Outcome) {
	list := &schema.Field{Name: records.Path[0], Kind: schema.List, Variants: cell.Variants}
	ofPage := *d
	if d.opts.Validate != nil {
		ofPage.opts.Validate = func(_ []string, text string) error {
			return d.opts.Validate(append(slices.Clip(records.Path), cell.Name), text)
		}
	}
	headings := ofPage.decide([]*schema.Field{list}, nil, []expr.Scope{d.page.Scope(dom.Root)}, []map[string]Given{nil})[0].outcomes[0]
	for _, heading := range d.page.Above(headings.Items, rows) {
		o := headings
		o.Items = []read.Item{heading}
		if headings.Found() && heading.Text == "" {
			o = Outcome{Status: Absent, Reason: "no heading stands above the row"}
		}
		outcomes = append(outcomes, o)
	}
	return outcomes
}

// row returns the cells of one row. None is surer than the rows are, if those had to be searched for.
func row(columns [][]Outcome, number int, rows *Outcome) []Outcome {
	cells := make([]Outcome, len(columns))
	for i, column := range columns {
		cells[i] = column[number]
		if cells[i].Found() && rows.Contest != nil {
			cells[i].Confidence = min(cells[i].Confidence, rows.Confidence)
		}
	}
	return cells
}

// sumUp gives a list the status of its weakest cell that has a value.
func sumUp(o *Outcome) {
	found, healed := false, o.Status != Primary
	for _, cells := range o.Cells {
		for i := range cells {
			if cell := &cells[i]; cell.Found() {
				found = true
				healed = healed || cell.Status != Primary && !cell.Variety
				o.Status, o.Confidence = max(o.Status, cell.Status), min(o.Confidence, cell.Confidence)
			}
		}
	}
	o.Variety = !healed
	if !found {
		*o = Outcome{Status: Failed, Reason: "rows were found, but none of their cells", Contest: o.Contest}
	} else if o.Status != Primary && o.Reason == "" {
		o.Reason = "the primary of a cell does not select it"
	}
}

// keepRecords drops the rows that are no records: headings, adverts, totals, and the hidden one that scripts copy.
// The first own columns stand in the rows themselves, and the rest above them.
func keepRecords(q *candidate.Query, o *Outcome, own int) {
	p := q.Page
	kinds, hidden := map[schema.Hash]int{}, 0
	for _, item := range o.Items {
		kinds[p.Signature(item.Node)]++
		hidden += int(read.Bit(p.Hides(item.Node)))
	}
	hasPattern := hidden == 1 && len(o.Items) > 1 && !o.variant.Profile.Ever(schema.Hidden)

	var items []read.Item
	var rows [][]Outcome
	scopes := q.RowsOf(read.Nodes(o.Items), o.run)
	for i, item := range o.Items {
		cells := o.Cells[i][:own]
		found := read.Share(cells, func(cell Outcome) bool { return cell.Found() })
		isApart := 2*kinds[p.Signature(item.Node)] < len(o.Items)
		isAdvert := isApart && found <= 0.5 && !o.variant.Profile.Stood(p.Place(item.Node))
		isPattern := hasPattern && p.Hides(item.Node)
		isUnread := found == 0 && !isApart && slices.ContainsFunc(cells, func(cell Outcome) bool { return holdsUnreadValue(q, cell) })
		isRecord := found > 0 && !isHeading(q, scopes[i], o.Columns, cells, isApart) || isUnread
		if isRecord && !isAdvert && !isPattern {
			items = append(items, item)
			rows = append(rows, o.Cells[i])
		}
	}
	if i := totalRow(rows); i >= 0 {
		items, rows = slices.Delete(items, i, i+1), slices.Delete(rows, i, i+1)
	}
	o.Items, o.Cells = items, rows
}

// holdsUnreadValue reports whether a cell has failed with a text in its place that is not one of the site's own.
func holdsUnreadValue(q *candidate.Query, cell Outcome) bool {
	return cell.Status == Failed && cell.Doubted != "" && !q.HasText(cell.Doubted)
}

// isHeading reports whether a row's cells are the headings of their columns, or the site's own texts in a row that should have numbers.
// The examples' own rows may have had such a text, so that counts only in a row that is styled apart.
func isHeading(q *candidate.Query, row expr.Scope, columns []*schema.Field, cells []Outcome, isApart bool) bool {
	const mostlyNumbers = 0.8
	areHeadings, needsNumber := true, false
	for i, cell := range cells {
		was := columns[i].Profile()
		needsNumber = needsNumber || was.Shape.Numeric > mostlyNumbers
		if !cell.Found() {
			continue
		}
		text := cell.Items[0].Text
		heads := was.AnyLook(func(look *schema.Look) bool { return look.Column != "" && strings.EqualFold(look.Column, text) })
		isSites := q.HasText(text) && (isApart || !was.Values.Has(schema.TextMark(text)))
		if !heads && !isSites {
			return false
		}
		areHeadings = areHeadings && heads
	}
	if areHeadings || !needsNumber {
		return areHeadings
	}
	texts := 0
	for n := row.Node; n < row.End; n++ {
		if read.HasDigit(q.Page.Data(n)) {
			return false
		}
		texts += int(read.Bit(read.HasLetter(q.Page.Data(n))))
	}
	return texts > 1
}

// totalRow returns the number of the first or the last row if it has the sums of the others in every column of whole numbers, or else -1.
func totalRow(rows [][]Outcome) int {
	const fewestRows, leastSum = 4, 20 // small numbers add up by chance
	if len(rows) < fewestRows {
		return -1
	}
	for _, total := range []int{0, len(rows) - 1} {
		columns, summed := 0, 0
		for k := range rows[0] {
			if stated, sum, ok := sums(rows, k, total); ok {
				columns++
				summed += int(read.Bit(stated == sum && sum >= leastSum))
			}
		}
		if summed == columns && columns > 1 {
			return total
		}
	}
	return -1
}

var digitGroups = strings.NewReplacer(",", "", ".", "", " ", "")

// sums returns one row's number in a column, and the sum of the others. It reports false unless the column is all numbers.
func sums(rows [][]Outcome, column, row int) (own, others int, ok bool) {
	for i := range rows {
		if !rows[i][column].Found() {
			return 0, 0, false
		}
		n, err := strconv.Atoi(digitGroups.Replace(rows[i][column].Items[0].Text))
		if err != nil {
			return 0, 0, false
		}
		others += n
		if i == row {
			own = n
		}
	}
	return own, others - own, true
}
