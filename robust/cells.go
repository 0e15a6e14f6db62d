package robust

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/locate"
	"github.com/collyheal/collyheal/robust/internal/rank"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// This file drafts the rows of records, and their cells.

// findRows places the rows of an instance. If they do not hold all their cells, it places them by the others,
// since a cell may be the heading of a group, and one that cannot be learnt must not cost the rest.
func (l *learner) findRows(in *instance) error {
	placeBy := func(keep func(cell string, label Label) bool) (found bool) {
		if records := in.label.records(keep); len(records) > 0 {
			in.table, found = locate.Rows(l.toLocate(*in).Narrowed(), records)
		}
		return found
	}
	all := func(string, Label) bool { return true }
	onPage := func(_ string, label Label) bool {
		return l.missing(instance{page: in.page, scope: in.scope, label: label}, label.size()) == nil
	}
	if placeBy(all) || placeBy(onPage) {
		return nil
	}
	for _, heading := range in.label.cellNames() {
		repeats := len(in.label.headings(heading)) < len(in.label.Rows)
		others := func(cell string, label Label) bool { return cell != heading && onPage(cell, label) }
		if repeats && placeBy(others) {
			return nil
		}
	}
	return cmp.Or(l.missing(*in, in.label.size()*len(in.label.Rows[0])),
		fmt.Errorf("%w: its texts are there, but not as rows in this order, each with its own cells", ErrNotOnPage))
}

// Bounds on the rows of one page from which a cell is learnt, and on which it is tried.
const (
	learntRows = 40
	triedRows  = 40
)

// draftCells leaves out the cells that cannot be learnt, and fails only if records are left without any.
func (l *learner) draftCells(ctx context.Context, path []string, d *draft, layout *layoutDraft) error {
	instances := cellInstances(layout)
	for _, name := range slices.Sorted(maps.Keys(instances)) {
		if !slices.ContainsFunc(instances[name], instance.hasValue) {
			if d.kind == Records && len(d.layouts) == 1 {
				d.advice = append(d.advice, fmt.Sprintf("the cell %q is null in every labelled row, so it is not read; label a row that has it", name))
			}
			continue
		}
		cellPath := append(slices.Clip(path), name)
		cell, err := l.draft(ctx, cellPath, instances[name])
		if errors.Is(err, ErrNotOnPage) && d.kind == Records && len(path) == 1 {
			if heading := l.draftHeading(ctx, cellPath, layout); heading != nil {
				cell, err = heading, nil
			}
		}
		if err != nil {
			d.faults = append(d.faults, err)
			continue
		}
		layout.cells = append(layout.cells, cell)
		d.faults = append(d.faults, cell.faults...)
	}
	if d.kind == Records && !slices.ContainsFunc(layout.cells, func(cell *draft) bool { return !cell.above }) {
		return errors.Join(d.faults...)
	}
	return nil
}

// cellInstances returns the labels of each cell. Of a page's rows it takes the first few for each kind of label, absent being one.
func cellInstances(layout *layoutDraft) map[string][]instance {
	type key struct {
		cell string
		kind Kind
	}
	instances := map[string][]instance{}
	for _, in := range layout.instances {
		unlabelled := slices.DeleteFunc(slices.Clone(in.table.Rows), func(row expr.Scope) bool {
			_, isLabelled := slices.BinarySearchFunc(in.table.Labelled, row, inPageOrder)
			return isLabelled
		})
		counts := map[key]int{}
		for r, row := range in.label.Rows {
			for name, label := range row {
				cell := instance{field: name, page: in.page, scope: in.table.Labelled[r], where: fmt.Sprintf("%s, row %d", in.where, r+1), label: label}
				k := key{name, label.kind()}
				counts[k]++
				if counts[k] == 1 && cell.hasValue() {
					cell.others = read.Sample(unlabelled, triedRows)
				}
				if counts[k] <= learntRows {
					instances[name] = append(instances[name], cell)
				}
			}
		}
	}
	return instances
}

func inPageOrder(a, b expr.Scope) int { return cmp.Compare(a.Node, b.Node) }

// draftHeading drafts a cell as the list of the headings above its rows, or returns nil if it is none.
func (l *learner) draftHeading(ctx context.Context, path []string, rows *layoutDraft) *draft {
	name := path[len(path)-1]
	var instances []instance
	for _, in := range rows.instances {
		if texts := in.label.headings(name); len(texts) > 0 {
			instances = append(instances, instance{field: name, page: in.page, scope: in.scope, where: in.where, label: Label{Items: texts, Partial: true}})
		}
	}
	d, err := l.draft(ctx, path, instances)
	if err != nil || len(d.layouts) > 1 {
		return nil
	}
	contest := d.layouts[0].contest
	contest.Candidates = slices.DeleteFunc(contest.Candidates, func(c *rank.Candidate) bool {
		return slices.ContainsFunc(rows.instances, func(in instance) bool {
			p := l.pages[in.page]
			above := p.Above(c.Read(p, in.scope), in.table.Rows)
			return !slices.EqualFunc(in.table.Labelled, in.label.Rows, func(row expr.Scope, labels Labels) bool {
				want, labelled := labels[name]
				i, _ := slices.BinarySearchFunc(in.table.Rows, row, inPageOrder)
				return !labelled || read.Same(above[i].Text, want.Text)
			})
		})
	})
	if len(contest.Candidates) == 0 {
		return nil
	}
	d.above = true
	return d
}
