package assign

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/decide"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/secret"
)

// A sheet is one page's part of a table, with what was decided there.
type sheet struct {
	page.Sheet
	hearing *decide.Hearing
	address string // as it is stored
}

func wholePage(p *page.Page, h *decide.Hearing) sheet {
	return sheet{page.Sheet{Page: p, Scopes: []expr.Scope{p.Scope(dom.Root)}}, h, secret.Clean(p.URL)}
}

// within returns the sheet of some rows of the numbered field.
func (s sheet) within(field int, rows []expr.Scope) sheet {
	return sheet{page.Sheet{Page: s.Page, Scopes: rows}, s.hearing.Cells(field, rows), s.address}
}

// A spot is one scope of a table.
type spot struct {
	expr.Scope
	page *page.Page
	// sheet is the number of its sheet, and scope its number there.
	sheet, scope int
}

// A table is like scopes: whole pages, or the rows of one list on several pages.
type table struct {
	opts   *Options
	path   []string // of the field whose rows it has; nil for pages
	sheets []sheet
	spots  []spot
	firsts []int // the number of each sheet's first spot

	aligned map[bool][][]page.Group
	read    map[reading][]*Column
}

// A reading is a way to read a table's columns.
type reading struct {
	reader read.Reader
	single bool
}

func newTable(opts *Options, path []string, sheets []sheet) *table {
	t := &table{opts: opts, path: path, sheets: sheets, aligned: map[bool][][]page.Group{}, read: map[reading][]*Column{}}
	for i, s := range sheets {
		t.firsts = append(t.firsts, len(t.spots))
		for k, scope := range s.Scopes {
			t.spots = append(t.spots, spot{scope, s.Page, i, k})
		}
	}
	return t
}

func (t *table) fields() []*schema.Field { return t.sheets[0].hearing.Fields() }

func (t *table) pathOf(f *schema.Field) []string { return append(slices.Clip(t.path), f.Name) }

func (t *table) outcome(field, number int) *decide.Outcome {
	at := t.spots[number]
	return t.sheets[at.sheet].hearing.Outcome(field, at.scope)
}

// A Column is a place, with what it has in each scope of a table.
type Column struct {
	cells  [][]read.Item
	reader read.Reader
	// run says that its items start runs of siblings, and isPart that they are cut from longer texts in a way that the field's were not.
	run, isPart bool

	summary *summary // once it is asked for
}

func (t *table) newColumn(r read.Reader) *Column {
	return &Column{cells: make([][]read.Item, len(t.spots)), reader: r}
}

// fill puts some items of a sheet into a column's cells.
func (t *table) fill(c *Column, sheet int, items []read.Item) {
	within := candidate.Query{Scopes: t.sheets[sheet].Scopes}
	for _, item := range items {
		number := t.firsts[sheet] + within.ScopeOf(item.Node)
		c.cells[number] = append(c.cells[number], item)
	}
}

// items returns all that a column has on one sheet.
func (t *table) items(c *Column, sheet int) []read.Item {
	first := t.firsts[sheet]
	return slices.Concat(c.cells[first : first+len(t.sheets[sheet].Scopes)]...)
}

// columns returns the columns that have different texts when they are read in one way, and the parts of those.
func (t *table) columns(how reading) []*Column {
	if known, isRead := t.read[how]; isRead {
		return known
	}
	if t.aligned[how.single] == nil {
		var sheets []page.Sheet
		for _, s := range t.sheets {
			sheets = append(sheets, s.Sheet)
		}
		t.aligned[how.single] = page.Align(sheets, how.single)
	}
	var columns []*Column
	for _, groups := range t.aligned[how.single] {
		if c := t.readColumn(how.reader, groups); c != nil {
			columns = append(columns, c)
		}
	}
	columns = distinct(columns)
	if how.single && how.reader.IsDivisible() {
		for _, whole := range columns {
			columns = append(columns, whole.parts()...)
		}
	}
	t.read[how] = distinct(columns)
	return t.read[how]
}

// readColumn returns nil if no scope has a value.
func (t *table) readColumn(r read.Reader, groups []page.Group) (c *Column) {
	for i, g := range groups {
		if len(g) == 0 {
			continue
		}
		p := t.sheets[i].Page
		if found, ok := p.ReadGroup(r, g); ok {
			if c == nil {
				c = t.newColumn(r)
			}
			t.fill(c, i, p.Items(&found))
		}
	}
	return c
}

// distinct drops the columns that have the texts of an earlier one.
func distinct(columns []*Column) []*Column {
	return page.DistinctBy(columns, func(c *Column) schema.Hash {
		key := schema.Fresh
		for _, cell := range c.cells {
			key = key.Mix(hashOf(cell))
		}
		return key
	})
}

func hashOf(items []read.Item) schema.Hash {
	key := schema.Fresh
	for _, item := range items {
		key = key.Mix(schema.Hash(schema.TextMark(item.Text))).Mix(schema.Hash(len(item.Text)))
	}
	return key
}

// within returns a column's cells in some scopes alone.
func (c *Column) within(numbers []int) *Column {
	if len(numbers) == len(c.cells) {
		return c
	}
	part := *c
	part.cells, part.summary = make([][]read.Item, len(c.cells)), nil
	for _, i := range numbers {
		part.cells[i] = c.cells[i]
	}
	return &part
}

// filled returns the cells that have a value.
func (c *Column) filled() [][]read.Item {
	return slices.DeleteFunc(slices.Clone(c.cells), func(cell []read.Item) bool { return len(cell) == 0 })
}

// isConstant reports whether a column has one value, in several scopes. It is then the template's, or else too early to tell.
func (c *Column) isConstant() bool {
	cells := c.filled()
	return len(cells) > 1 && !slices.ContainsFunc(cells[1:], func(cell []read.Item) bool { return hashOf(cell) != hashOf(cells[0]) })
}
