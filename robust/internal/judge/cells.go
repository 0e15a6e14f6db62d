package judge

import (
	"cmp"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A sheet is the rows of one field, with what has been decided of their cells.
type sheet struct {
	*judge
	rows  []expr.Scope
	given []map[string]Given
	cells [][]Outcome
}

// fillRows decides the cells of a field's rows. The field has one outcome
// on a page, or as a cell one in each row; all their rows are decided together.
func (j *judge) fillRows(f *Field, path []string, outcomes []*Outcome, given []Given) {
	names := f.cellNames()
	s := &sheet{judge: j}
	var layout *Layout
	for i, o := range outcomes {
		if len(names) == 0 || !o.Found() {
			continue
		}
		s.rows, layout = append(s.rows, j.Rows(read.Nodes(o.Items), o.run)...), o.layout
		for k := range o.Items {
			s.cells, s.given = append(s.cells, make([]Outcome, len(names))), append(s.given, nil)
			if k < len(given[i].Cells) {
				s.given[len(s.given)-1] = given[i].Cells[k]
			}
		}
		o.Cells = s.cells[len(s.cells)-len(o.Items):]
	}
	if layout == nil {
		return
	}
	cells := make([]*Field, len(names))
	for i, name := range names {
		cells[i] = f.cell(name, layout)
	}
	s.decide(cells, path)
	for _, o := range outcomes {
		if o.Columns = cells; o.Found() && f.Kind == Records {
			j.sumUp(o)
		}
	}
}

func (s *sheet) decide(cells []*Field, path []string) {
	pageClaims := s.taken
	s.taken = nil
	defer func() { s.taken = pageClaims }()
	columns := make([][]Outcome, len(cells))
	var open []int
	for i, cell := range cells {
		var holds bool
		if columns[i], holds = s.primaries(cell, append(slices.Clip(path), cell.Name)); holds {
			s.claim(cell, columns[i])
		} else {
			open = append(open, i)
		}
	}
	// A row that has several of every cell holds records, and is not one.
	crowded := make([]bool, len(s.rows))
	for r := range crowded {
		crowded[r] = len(cells) > 1 && !slices.ContainsFunc(columns, func(column []Outcome) bool { return column[r].Reason != severalValues })
	}
	hearings := map[int]*Hearing{}
	for _, i := range open {
		hearings[i] = s.hear(cells[i], append(slices.Clip(path), cells[i].Name), s.rows)
	}
	slices.SortStableFunc(open, func(a, b int) int { return cmp.Compare(hearings[b].lead, hearings[a].lead) })
	for _, i := range open {
		s.spread(cells[i], s.rule(hearings[i]), columns[i], crowded)
		s.claim(cells[i], columns[i])
	}
	for i, cell := range cells {
		within := append(slices.Clip(path), cell.Name)
		s.fillGaps(cell, within, columns[i])
		inner, given := make([]*Outcome, len(s.rows)), make([]Given, len(s.rows))
		for r := range s.rows {
			inner[r], given[r] = &columns[i][r], s.given[r][cell.Name]
		}
		s.fillRows(cell, within, inner, given)
		for r := range s.rows {
			s.cells[r][i] = columns[i][r]
		}
	}
}

func (s *sheet) claim(cell *Field, column []Outcome) {
	var items []read.Item
	for _, o := range column {
		items = append(items, o.Items...)
	}
	slices.SortFunc(items, func(a, b read.Item) int { return int(a.Node - b.Node) })
	s.taken = append(s.taken, claim{cell, items})
}

// primaries runs a cell's primaries in each row, and reports whether they hold for the column as a whole.
func (s *sheet) primaries(cell *Field, path []string) (column []Outcome, holds bool) {
	column = make([]Outcome, len(s.rows))
	var texts []string
	var filled, atHome, given int
	for r, row := range s.rows {
		if g := s.given[r][cell.Name]; len(g.Nodes) > 0 {
			column[r], given = s.take(cell, g), given+1
			continue
		}
		for _, l := range cell.Layouts {
			if o := s.inRow(cell, path, l, &l.Wrappers[0], row); o.Found() || column[r].Status == 0 {
				column[r] = o
			}
			if column[r].Found() {
				filled, atHome = filled+1, atHome+int(number(column[r].settled))
				texts = append(texts, column[r].Items[0].Text)
				break
			}
		}
	}
	if s.PrimaryOnly || given > 0 {
		return column, true
	}
	profile, shape := &cell.Layouts[0].Profile, shapeOf(texts)
	fits := len(cell.Layouts[0].Cells) > 0 || profile.Shape.admits(&shape)
	if w := &cell.Layouts[0].Wrappers[0]; !w.XPath.Named() && !w.XPath.Anchored() && !profile.Shape.mayShare(&shape) {
		fits = false
	}
	return column, !s.HearAll && filled > 0 && fits && 2*atHome >= filled && (2*filled >= len(s.rows) || profile.Optional || atHome == filled)
}

const severalValues = "the row has several such values"

// inRow runs one wrapper in one row. It returns no status unless it finds a value or an invalid one.
func (s *sheet) inRow(cell *Field, path []string, l *Layout, w *Wrapper, row expr.Scope) Outcome {
	items, look := w.Run(s.Page.Page, row), l.look(w)
	if look != nil && !s.PrimaryOnly && len(l.Cells) == 0 {
		items = slices.DeleteFunc(items, func(item read.Item) bool { return s.conflict(look, w.Reader, []dom.Node{item.Node}) != "" })
	}
	alone := len(items) > 0
	if cell.Kind == Text {
		items, alone = s.oneInPlace(look, items)
	}
	if len(items) == 0 {
		return Outcome{}
	}
	o := Outcome{Status: Primary, Items: items, Wrapper: w, Confidence: s.Weights.Alone, Corroborated: true, layout: l, run: l.Run}
	if s.PrimaryOnly {
		return o
	}
	if !alone {
		return Outcome{Status: Failed, Reason: severalValues}
	}
	if err := s.invalid(cell, path, items); err != nil {
		return Outcome{Status: Failed, Reason: notValid(items[0].Text, err)}
	}
	o.settled = look == nil || look.Places.has(s.place(items[0].Node)) || look.Column != "" && s.column(items[0].Node) != ""
	if w.XPath.Positional() && look != nil && look.Column == "" && look.Label == "" && len(l.Cells) == 0 && s.shifted(cell, l, look, items[0]) {
		return Outcome{}
	}
	return o
}

// shifted reports whether a cell that is known by its position only seems to be its neighbour.
func (s *sheet) shifted(cell *Field, l *Layout, look *Look, item read.Item) bool {
	if table, _ := s.columnOf(item.Node); table != nil {
		return false
	}
	shape := shapeOf([]string{item.Text})
	return !l.Profile.Shape.admits(&shape) || !look.Places.has(s.place(item.Node)) && s.templatesOf(cell).knownPlace(s.place(item.Node))
}

// spread hands a column that was heard out to its rows.
func (s *sheet) spread(cell *Field, whole Outcome, column []Outcome, crowded []bool) {
	items := whole.Items
	if cell.Kind == Text { // a column may be another's in some rows only
		items = slices.DeleteFunc(slices.Clone(items), s.anothers)
	}
	whole.Heard = nil
	for r, row := range s.rows {
		if crowded[r] {
			continue
		}
		if !whole.Found() {
			column[r] = whole
			continue
		}
		for len(items) > 0 && items[0].Node < row.Node {
			items = items[1:]
		}
		n := 0
		for n < len(items) && row.Holds(items[n].Node) {
			n++
		}
		if column[r] = (Outcome{}); n > 0 {
			column[r] = whole
			if column[r].Items = items[:n:n]; cell.Kind == Text {
				column[r].Items = items[:1:1]
			}
		}
	}
}

// sumUp gives records the status of their weakest cell. It drops the rows that are no records: those without
// any value, such as headings, and those that are marked up apart and lack half their cells, such as adverts.
func (j *judge) sumUp(o *Outcome) {
	items, cells := o.Items[:0:0], o.Cells[:0:0]
	kinds := map[hash]int{}
	for _, item := range o.Items {
		kinds[signature(j.Page.Page, item.Node)]++
	}
	for i, row := range o.Cells {
		found, n := shareOf(row, func(cell Outcome) bool { return cell.Found() }), o.Items[i].Node
		apart := 2*kinds[signature(j.Page.Page, n)] < len(o.Items) &&
			!slices.ContainsFunc(o.layout.Profile.Looks, func(look Look) bool { return look.Places.has(j.place(n)) })
		if found == 0 || found <= 0.5 && apart {
			continue
		}
		for _, cell := range row {
			if cell.Found() {
				o.Status, o.Confidence = max(o.Status, cell.Status), min(o.Confidence, cell.Confidence)
			}
		}
		items, cells = append(items, o.Items[i]), append(cells, row)
	}
	if o.Items, o.Cells = items, cells; len(items) == 0 {
		*o = Outcome{Status: Failed, Reason: "rows were found, but none of their cells", Heard: o.Heard}
	} else if o.Status != Primary && o.Reason == "" {
		o.Reason = "the primary of a cell does not select it"
	}
}

// anothers reports whether another cell has the same text from the same node.
func (s *sheet) anothers(item read.Item) bool {
	return slices.ContainsFunc(s.taken, func(c claim) bool {
		i, found := slices.BinarySearchFunc(c.items, item.Node, func(other read.Item, n dom.Node) int { return int(other.Node - n) })
		return found && c.field.Kind == Text && c.items[i].Text == item.Text
	})
}
