package candidate

import (
	"cmp"
	"math"
	"slices"

	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// Rows and columns are decided together. For each set of rows, the field's cells are assigned to the
// columns of a few of them, the best pair first and no column twice. The assignment then says which
// rows belong to the list (whole.go), and how well it fits is evidence for the rows.
// A candidate costs a pass over six rows for each cell, and one over its part of the page.

// A CellFit says how well some rows could supply a field's cells, each figure from 0 to 1.
type CellFit struct {
	// Mean and Worst compare the shapes of the columns. Worst leaves out the optional ones.
	Mean, Worst float64
	// Like compares their markup and the words beside them.
	Like float64
}

// Bounds on the rows that are tried.
const (
	triedRows   = 6
	maxRowNodes = 1200
	// leastFit is the mean fit from which rows are worth completing.
	leastFit = 0.45
)

// fitRows gives each candidate its fit, and makes it a whole list of records. Those that come out the same are joined.
func (s *Search) fitRows(candidates []*Candidate) (whole []*Candidate) {
	var cells []cell
	for _, f := range s.Variant.Cells {
		if !f.Above {
			cells = append(cells, cell{f, s.newComparer(NamesFor(f.Name, f.Profile().Looks), f.Profile())})
		}
	}
	areRecords := s.Field.Kind == schema.Records
	for _, c := range candidates {
		columns := s.assign(c, cells)
		if areRecords && c.Cells.Mean >= leastFit && !c.Run() {
			hasChanged := s.complete(c, columns)
			if hasChanged {
				s.assign(c, cells)
			}
		}
		isNotice := areRecords && len(c.Items) == 1 && c.Cells.Worst == 0 // one row that lacks a cell is seldom a list
		if isNotice {
			continue
		}
		same := func(other *Candidate) bool { return other.Run() == c.Run() && slices.Equal(other.Items, c.Items) }
		if i := slices.IndexFunc(whole, same); i >= 0 {
			whole[i].Copies = append(whole[i].Copies, c.Copies...)
		} else {
			whole = append(whole, c)
		}
	}
	return whole
}

// A cell is one of the field's, ready to be compared with columns.
type cell struct {
	field    *schema.Field
	comparer *comparer
}

// A pairing is a cell and a column that it may be.
type pairing struct {
	cell    int
	profile *schema.Profile
	reader  read.Reader
	first   read.Item   // tells the column from others
	way     schema.Hash // the tags that lead to it from its row
	// shape says how well the column's texts fit the cell, and like how well its markup does.
	shape, like float64
}

// assign sets a candidate's fit, and returns the column of each cell that has one.
func (s *Search) assign(c *Candidate, cells []cell) (columns []pairing) {
	rows := read.Sample(s.RowsOf(read.Nodes(c.Items), c.Run()), triedRows)
	c.Cells = CellFit{}
	if len(rows) > 1 && slices.ContainsFunc(rows, func(row expr.Scope) bool { return row.End-row.Node > maxRowNodes }) {
		return nil
	}
	var pairs []pairing
	for i := range cells {
		pairs = s.appendPairings(pairs, i, cells[i], rows)
	}
	slices.SortStableFunc(pairs, func(a, b pairing) int { return cmp.Compare(b.shape+b.like/2, a.shape+a.like/2) })
	best := make([]pairing, len(cells))
	for _, p := range pairs {
		if best[p.cell].shape == 0 && !slices.ContainsFunc(columns, func(other pairing) bool { return s.clash(p, other) }) {
			best[p.cell] = p
			columns = append(columns, p)
		}
	}
	c.Cells.Worst = 1
	for i, p := range best {
		c.Cells.Mean += p.shape / float64(len(best))
		c.Cells.Like += p.like / float64(len(best))
		if !cells[i].field.Profile().Optional {
			c.Cells.Worst = min(c.Cells.Worst, p.shape)
		}
	}
	return columns
}

// clash reports whether two columns are one, or the whole text of one holds the other.
func (s *Search) clash(a, b pairing) bool {
	readWhole := a.reader == read.Reader{} && b.reader == read.Reader{}
	return a.first == b.first || readWhole && s.Page.Nested(a.first.Node, b.first.Node)
}

// appendPairings pairs the numbered cell with each column of some rows that is not wholly unlike it.
func (s *Search) appendPairings(pairs []pairing, number int, of cell, rows []expr.Scope) []pairing {
	v := of.field.Variants[0]
	for _, c := range s.appendColumns(nil, v, rows, of.field.Single(v)) {
		items := s.Page.Items(&c.Copy)
		shape := schema.ShapeOf(read.Texts(items))
		full := fullness(&v.Profile, items, len(rows))
		fit := (1 - v.Profile.Shape.Distance(&shape)) * full
		if fit <= 0 {
			continue
		}
		of.comparer.compare(&c)
		like := min(1, float64(c.Like.appeal()))
		typical := items[len(items)/2].Node
		headingIsLabel := func(look *schema.Look) bool {
			return look.Column != "" && page.SameLabel(look.Column, s.Page.Label(typical, c.Reader).Text)
		}
		if v.Profile.AnyLook(headingIsLabel) { // a table has become cards
			like = 1
		}
		row := rows[slices.IndexFunc(rows, func(row expr.Scope) bool { return row.Holds(typical) })]
		items[0].Node = s.Page.Survey().Top(items[0].Node)
		pairs = append(pairs, pairing{cell: number, profile: &v.Profile, reader: c.Reader,
			first: items[0], way: s.way(typical, row.Node), shape: fit, like: like * full})
	}
	return pairs
}

// fullness says how far a column's items supply so many rows with a cell, from 0 to 1.
func fullness(was *schema.Profile, items []read.Item, rows int) float64 {
	full := min(1, float64(len(items))/float64(rows))
	if was.Optional {
		full = math.Sqrt(full)
	}
	varies := slices.ContainsFunc(items, func(item read.Item) bool { return item.Text != items[0].Text })
	if !varies && len(items) > 2 && len(was.Values) > 2 {
		return full / 2 // a label, more likely
	}
	return full
}
