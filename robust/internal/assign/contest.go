package assign

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/score"
)

// A Contest is the columns that one field may be.
type Contest struct {
	// Path names the field.
	Path    []string
	Entries []*Entry
	// None is the evidence that it is none of them.
	None score.Evidence

	table  *table
	number int // of the field
	answer *answer
	was    *past
	// searches has one for each sheet on which the field is open, and nil for the others.
	searches []*candidate.Search
}

// An Entry is a column in a contest.
type Entry struct {
	*Column
	Evidence score.Evidence
	Chance   float64

	facts facts
}

// Texts returns an entry's texts on each page of a contest.
func (c *Contest) Texts(e *Entry) map[*page.Page][]string {
	texts := map[*page.Page][]string{}
	for i, s := range c.table.sheets {
		if c.searches[i] != nil {
			texts[s.Page] = read.Texts(c.table.items(e.Column, i))
		}
	}
	return texts
}

// Bounds on a contest.
const (
	// maxOffered columns are put to every page, and maxProposed of each page's own candidates become columns.
	maxOffered  = 12
	maxProposed = 8
)

// contest gathers a field's columns, and the evidence for each.
func (t *table) contest(field int, a *answer) *Contest {
	c := t.newContest(field, a)
	aligned := c.alignedColumns()
	offered := c.mostPromising(aligned)
	polls := c.poll(offered)
	proposed := t.proposedColumns(polls)
	favoured := slices.DeleteFunc(aligned, func(column *Column) bool { return !c.isFavoured(column, polls) })
	for _, column := range distinct(slices.Concat(proposed, offered, favoured)) {
		f := c.factsOf(column, polls)
		c.Entries = append(c.Entries, &Entry{Column: column, Evidence: f.evidence(false), facts: f})
	}
	c.None = (&facts{contest: c, was: c.was}).evidence(true)
	return c
}

func (t *table) newContest(field int, a *answer) *Contest {
	c := &Contest{Path: t.pathOf(a.field), table: t, number: field, answer: a, searches: make([]*candidate.Search, len(t.sheets))}
	scopes := make([][]expr.Scope, len(t.sheets))
	for _, number := range a.open {
		at := t.spots[number]
		scopes[at.sheet] = append(scopes[at.sheet], at.Scope)
	}
	for i, s := range t.sheets {
		if scopes[i] != nil {
			c.searches[i] = s.hearing.Search(field, scopes[i])
		}
	}
	c.was = newPast(t.opts.Past(c.Path), c.search().Profile)
	return c
}

// search returns the search of the first sheet on which the field is open.
func (c *Contest) search() *candidate.Search {
	return c.searches[c.table.spots[c.answer.open[0]].sheet]
}

// alignedColumns returns the columns that are not hopelessly unlike the field, read in any way that it may be.
func (c *Contest) alignedColumns() (columns []*Column) {
	s := c.search()
	for _, r := range candidate.Readers(s.Variant) {
		for _, column := range c.table.columns(reading{r, s.Single()}) {
			column = column.within(c.answer.open)
			if cells := column.filled(); len(cells) >= min(2, len(c.answer.open)) && c.mayBe(cells[0][0].Text) {
				columns = append(columns, column)
			}
		}
	}
	return columns
}

func (c *Contest) mayBe(text string) bool {
	gap := math.Abs(math.Log1p(float64(utf8.RuneCountInString(text))) - c.was.shape.Length)
	return gap < candidate.LengthLeeway && (c.was.shape.URLs < 1 || read.IsAddress(text))
}

// mostPromising returns the columns that look most like the field, by their values and by their markup on one page.
func (c *Contest) mostPromising(columns []*Column) []*Column {
	promises := map[*Column]float64{}
	for i, s := range c.searches {
		var unscored []*Column
		var copies []page.Copy
		for _, column := range columns {
			if _, isScored := promises[column]; isScored || s == nil {
				continue
			}
			if one, has := c.copyOf(column, i); has {
				unscored = append(unscored, column)
				copies = append(copies, one)
			}
		}
		if copies == nil {
			continue
		}
		for k, promise := range s.Promises(copies) {
			column := unscored[k]
			promises[column] = promise + c.was.promise(column, c.recall(column)) - read.Bit(c.isTemplate(column))
		}
	}
	best := slices.Clone(columns)
	slices.SortStableFunc(best, func(a, b *Column) int { return cmp.Compare(promises[b], promises[a]) })
	return best[:min(len(best), maxOffered)]
}

// isTemplate reports whether a column has one value throughout, which the field has not had.
func (c *Contest) isTemplate(column *Column) bool {
	return column.isConstant() && c.was.shareOfWords(column.summarise().values, 1) < 1
}

// copyOf returns a column's part of one sheet, as the page's own candidates are.
func (c *Contest) copyOf(column *Column, sheet int) (one page.Copy, has bool) {
	s, items := c.searches[sheet], c.table.items(column, sheet)
	if len(items) == 0 {
		return one, false
	}
	one = s.Page.CopyOf(column.reader, items)
	one.Column = s.InRows() && s.Single()
	return one, true
}

// A poll is one page's own contest.
type poll struct {
	*score.Contest
	byTexts map[schema.Hash]*score.Entry
}

// poll has each page on which the field is open rank its own candidates together with some columns.
func (c *Contest) poll(offered []*Column) []poll {
	polls := make([]poll, len(c.searches))
	for i, s := range c.searches {
		if s == nil {
			continue
		}
		for _, column := range offered {
			if one, has := c.copyOf(column, i); has {
				s.Offered = append(s.Offered, one)
			}
		}
		polls[i] = poll{c.table.sheets[i].hearing.Contest(c.number, s), map[schema.Hash]*score.Entry{}}
		for _, e := range slices.Backward(polls[i].Entries) {
			polls[i].byTexts[foldedHash(e.Items)] = e
		}
	}
	return polls
}

// entryFor returns the page's entry with the texts of some items, or nil.
func (p poll) entryFor(items []read.Item) *score.Entry { return p.byTexts[foldedHash(items)] }

func foldedHash(items []read.Item) schema.Hash {
	const enough = 200
	key := schema.Fresh
	for _, item := range items {
		key = key.Mix(schema.Fresh.Add(read.Fold(item.Text[:min(len(item.Text), enough)])))
	}
	return key
}

// isFavoured reports whether any page has a column's value among its best few.
func (c *Contest) isFavoured(column *Column, polls []poll) bool {
	for i, p := range polls {
		if p.Contest == nil {
			continue
		}
		if e := p.entryFor(c.table.items(column, i)); e != nil && slices.Index(p.Entries, e) < maxProposed {
			return true
		}
	}
	return false
}

// proposedColumns joins the pages' best candidates by their places. That takes in what no alignment
// of elements has, such as a value in JSON or a list's rows.
func (t *table) proposedColumns(polls []poll) (columns []*Column) {
	type place struct {
		mark   schema.Mark
		reader read.Reader
		run    bool
	}
	byPlace := map[place]*Column{}
	for i, p := range polls {
		if p.Contest == nil {
			continue
		}
		for _, e := range p.Entries[:min(len(p.Entries), maxProposed)] {
			for _, one := range e.Copies {
				at := place{p.Search.Page.PlaceOf(&one.Copy), one.Reader, one.Run}
				if byPlace[at] == nil {
					byPlace[at] = t.newColumn(one.Reader)
					byPlace[at].run, byPlace[at].isPart = one.Run, p.Search.IsPart(&one.Copy)
					columns = append(columns, byPlace[at])
				}
				if len(t.items(byPlace[at], i)) == 0 {
					t.fill(byPlace[at], i, p.Search.Page.Items(&one.Copy))
				}
			}
		}
	}
	return columns
}
