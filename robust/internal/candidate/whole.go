package candidate

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// An incomplete list is a wrong one. This file makes a candidate's rows whole.

// complete drops a candidate's rows that lack most of its columns, and adds the rows around them that have
// them all: those of another class, and replies at any depth. It reports whether the rows have changed.
func (s *Search) complete(c *Candidate, columns []pairing) bool {
	p := s.Page
	required := slices.DeleteFunc(slices.Clone(columns), func(column pairing) bool { return column.profile.Optional })
	if len(required) > 0 {
		columns = required
	}
	was := read.Nodes(c.Items)
	anyText := func(*schema.Profile, string) bool { return true }
	rows := slices.DeleteFunc(slices.Clone(was), func(n dom.Node) bool { return s.filled(n, columns, anyText) < 0.5 })
	if 2*len(rows) <= len(was) {
		return false
	}
	fits := func(n dom.Node) bool { return s.filled(n, columns, admits) == 1 }
	between := slices.DeleteFunc(s.among(rows), func(n dom.Node) bool { return !fits(n) })
	before := s.along(rows[0], p.PrevSibling, fits)
	after := s.along(rows[len(rows)-1], p.NextSibling, fits)
	rows = slices.Concat(rows, between, before, after)
	slices.Sort(rows)
	if slices.Equal(rows, was) {
		return false
	}
	grown, _ := s.Page.ReadGroup(c.Copies[0].Reader, rows)
	c.Items = s.withoutStrays(s.Profile, grown.Reader, p.Items(&grown))
	c.terms = nil
	c.Copies = c.Copies[:1]
	c.Copies[0].Copy = p.CopyOf(grown.Reader, c.Items)
	c.Copies[0].Completed = true
	return true
}

func admits(cell *schema.Profile, text string) bool {
	return cell.Shape.Admits(new(schema.ShapeOf([]string{text})))
}

// filled returns the share of the columns in which a row has a text that passes the test.
func (s *Search) filled(row dom.Node, columns []pairing, test func(*schema.Profile, string) bool) float64 {
	return read.Share(columns, func(column pairing) bool {
		for n := row; n < min(s.Page.End(row), row+maxRowNodes); n++ {
			if s.way(n, row) != column.way {
				continue
			}
			if _, text := s.Page.ReadAt(column.reader, n); text != "" && test(column.profile, text) {
				return true
			}
		}
		return false
	})
}

// way hashes the tags that lead from a row to n.
func (s *Search) way(n, row dom.Node) schema.Hash {
	way := schema.Fresh
	for ; n > row; n = s.Page.Parent(n) {
		way = way.Add(s.Page.Tag(n))
	}
	return way
}

// among returns the other elements in the rows' part of the page that are their siblings or have their names.
func (s *Search) among(rows []dom.Node) (others []dom.Node) {
	p := s.Page
	typical, last := p.Typical(rows), rows[len(rows)-1]
	for !p.Contains(p.Parent(last), rows[0]) {
		last = p.Parent(last)
	}
	_, named := p.Attr(typical, "class")
	for n, next := rows[0], 0; n < p.End(last); n++ {
		switch {
		case next < len(rows) && n == rows[next]:
			next++
		case p.Tag(n) != p.Tag(typical):
		case p.Parent(n) == p.Parent(rows[next-1]), named && p.Signature(n) == p.Signature(typical):
			others = append(others, n)
		}
	}
	return others
}

// along returns the siblings on one side of a row that fit, up to the first with a text that does not.
func (s *Search) along(row dom.Node, next func(dom.Node) dom.Node, fits func(dom.Node) bool) (rows []dom.Node) {
	for n := next(row); n != dom.None; n = next(n) {
		if s.Page.Tag(n) == s.Page.Tag(row) && fits(n) {
			rows = append(rows, n)
		} else if s.Page.Survey().Of(n) != "" {
			break
		}
	}
	return rows
}

// LeavesOutRows reports whether, close to some rows, a new element is built of the same parts as they are.
func (q *Query) LeavesOutRows(rows []dom.Node) bool {
	const levels = 3
	p := q.Page
	around, typical := rows[0], p.Typical(rows)
	for range levels {
		around = max(dom.Root, p.Parent(around))
	}
	parts, count := q.partsOf(typical)
	if count < 2 {
		return false
	}
	for _, n := range p.Select(expr.Path{Steps: []expr.Step{{Name: p.Tag(typical)}}}, p.Scope(around)) {
		_, isRow := slices.BinarySearch(rows, n)
		isFarSmaller := 4*(p.End(n)-n) < p.End(typical)-typical
		if isRow || isFarSmaller {
			continue
		}
		if theirs, _ := q.partsOf(n); theirs == parts && q.IsNew(n) {
			return true
		}
	}
	return false
}

// partsOf hashes the names of an element's children, and counts them.
func (q *Query) partsOf(n dom.Node) (parts schema.Hash, count int) {
	for c := range q.Page.Children(n) {
		if q.Page.Kind(c) == dom.Element {
			parts = parts.Mix(q.Page.Signature(c))
			count++
		}
	}
	return parts, count
}
