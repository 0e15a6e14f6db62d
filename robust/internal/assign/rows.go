package assign

import (
	"cmp"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/decide"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// Rows are known by their cells. So a field with cells tries its likeliest rows, each as a table of its own,
// and takes those in which most cells are settled.

// Bounds on the rows that are tried.
const (
	maxTriedRows = 3
	// maxRows of one page are labelled.
	maxRows = 200
)

// A trial is one choice of rows, with what became of their cells.
type trial struct {
	rows    *Column
	cells   *table
	answers []*answer
	// isDecided says that the pages took these rows by themselves.
	isDecided bool
}

func (t *table) settleRows(field int, a *answer) {
	c := t.newContest(field, a)
	var best *trial
	for i, rows := range c.likelyRows() {
		next := c.try(rows)
		if next == nil {
			continue
		}
		next.isDecided = i == 0
		if next.isClear() && (best == nil || c.merit(next) > c.merit(best)) {
			best = next
		}
		if best != nil && c.merit(best) == float64(len(best.answers)) {
			break
		}
	}
	if best != nil {
		c.awardRows(best)
	}
}

// likelyRows returns the rows that the pages took by themselves, and then those that they liked best.
// Last come the whole pages for a field that is one container, which can then be found around its cells.
func (c *Contest) likelyRows() []*Column {
	t := c.table
	polls := c.poll(nil)
	proposed := t.proposedColumns(polls)
	support := map[*Column]float64{}
	for _, rows := range proposed {
		f := c.factsOf(rows, polls)
		support[rows] = f.fill * (f.odds + maxOdds)
	}
	slices.SortStableFunc(proposed, func(a, b *Column) int { return cmp.Compare(support[b], support[a]) })
	all := distinct(slices.Insert(proposed, 0, c.decidedRows()))
	all = all[:min(len(all), 1+maxTriedRows)]
	if c.search().Single() {
		all = append(all, c.wholeScopes())
	}
	return all
}

func (c *Contest) decidedRows() *Column {
	decided := c.table.newColumn(read.Reader{Element: true})
	for _, i := range c.answer.open {
		if o := c.table.outcome(c.number, i); o.Found() {
			decided.cells[i], decided.run = o.Items, o.Run()
		}
	}
	return decided
}

// wholeScopes returns a column of the open scopes themselves or, for pages, their bodies.
func (c *Contest) wholeScopes() *Column {
	whole := c.table.newColumn(read.Reader{Element: true})
	whole.isPart = true
	for _, i := range c.answer.open {
		p, n := c.table.spots[i].page, c.table.spots[i].Node
		for below := n; n == dom.Root && int(below) < p.Len(); below++ {
			if p.Tag(below) == "body" {
				n = below
			}
		}
		whole.cells[i] = []read.Item{{Node: n}}
	}
	return whole
}

// try settles the cells in some rows. It returns nil if too few pages have those.
func (c *Contest) try(rows *Column) *trial {
	if 2*len(rows.filled()) <= len(c.answer.open) {
		return nil
	}
	var sheets []sheet
	for i, s := range c.table.sheets {
		if items := c.table.items(rows, i); len(items) > 0 {
			scopes := c.searches[i].RowsOf(read.Nodes(items), rows.run)
			sheets = append(sheets, s.within(c.number, scopes[:min(len(scopes), maxRows)]))
		}
	}
	cells := newTable(c.table.opts, c.Path, sheets)
	return &trial{rows: rows, cells: cells, answers: cells.answers(func(*schema.Field) bool { return true })}
}

// merit counts the cells that a trial reads. In a single container each counts by the pages on which it is sure,
// since cells do not line up where the pages have taken different containers.
func (c *Contest) merit(t *trial) (cells float64) {
	if !c.search().Single() {
		return float64(t.countRead())
	}
	for _, a := range t.answers {
		cells += read.Bit(a.isRead()) * read.Share(a.labels, func(l *Label) bool { return l != nil })
	}
	return cells
}

func (t *trial) countRead() (count int) {
	for _, a := range t.answers {
		count += int(read.Bit(a.isRead()))
	}
	return count
}

// isClear reports whether the rows are the field's. Those that the pages did not take by themselves
// need known values, or else every cell that every row had and more than one.
func (t *trial) isClear() bool {
	if t.isDecided {
		return t.countRead() > 0
	}
	isMissing := func(a *answer) bool { return !a.isRead() && !a.field.Optional() }
	return t.isKnown() || t.countRead() > 1 && !slices.ContainsFunc(t.answers, isMissing)
}

func (t *trial) isKnown() bool {
	return slices.ContainsFunc(t.answers, func(a *answer) bool { return a.isKnown })
}

// awardRows labels the open scopes with a trial's rows and their cells.
func (c *Contest) awardRows(best *trial) {
	a := c.answer
	a.isKnown = best.isKnown()
	isNews := slices.ContainsFunc(best.answers, func(cell *answer) bool { return cell.isSettled })
	type row struct {
		on   *page.Page
		node dom.Node
	}
	cells := map[row]Labels{}
	for i, labels := range best.cells.labels(best.answers, (*answer).isRead) {
		at := best.cells.spots[i]
		cells[row{at.page, at.Node}] = labels
	}
	for _, i := range a.open {
		p, o := c.table.spots[i].page, c.table.outcome(c.number, i)
		label := &Label{Partial: !best.isDecided}
		for k, item := range best.rows.cells[i] {
			labels := cells[row{p, item.Node}]
			if best.isDecided {
				addHeadings(labels, o, k)
			}
			if best.rows.isPart {
				item.Node = around(p, labels)
			}
			c.addRow(label, item, labels, best)
		}
		a.labels[i] = nil
		if len(label.Items) > 0 {
			a.labels[i] = label
			isNews = isNews || !best.isDecided || o.RowsHealed
		}
	}
	a.isSettled = isNews
}

// addRow adds a row to a label, unless it seems to be no record. An element needs no cells to be labelled, but a record does.
func (c *Contest) addRow(label *Label, row read.Item, cells Labels, of *trial) {
	has := func(cell *answer) bool { return len(cells[cell.field.Name].Items) > 0 }
	lacks := func(cell *answer) bool { return cell.isRead() && !cell.field.Optional() && !has(cell) }
	isRecord := slices.ContainsFunc(of.answers, has) && (of.isDecided || !slices.ContainsFunc(of.answers, lacks))
	isSureElement := c.answer.field.Kind == schema.Elements && (of.isDecided || of.rows.isPart)
	switch {
	case row.Node == dom.None:
	case isRecord || isSureElement:
		label.Items = append(label.Items, row)
		label.Rows = append(label.Rows, cells)
	default:
		label.Partial = true
	}
}

// addHeadings adds the headings that a page has surely found above its numbered row.
func addHeadings(cells Labels, rows *decide.Outcome, number int) {
	for i, column := range rows.Columns {
		heading := &rows.Cells[number][i]
		if column.Above && cells != nil && (isWellRead(heading) || heading.Corroborated) {
			cells[column.Name] = *labelOf(heading)
		}
	}
}

// around returns the smallest element that holds some cells, or [dom.None] if there are none.
func around(p *page.Page, cells Labels) dom.Node {
	var nodes []dom.Node
	for _, label := range cells {
		nodes = append(nodes, read.Nodes(label.Items)...)
	}
	if nodes == nil {
		return dom.None
	}
	n := p.Parent(slices.Min(nodes))
	for !p.Contains(n, slices.Max(nodes)) {
		n = p.Parent(n)
	}
	return n
}
