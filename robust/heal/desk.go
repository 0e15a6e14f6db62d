package heal

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/assign"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/recall"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Desk is where a user looks at the questions and repairs of a stored set, and settles them.
// It and its types are exported for "collyheal review", and may change in any release.
type Desk struct {
	Store Store
	Name  string
	Learn robust.LearnOptions
}

// A Matter is an open question, or a revision to look at.
type Matter struct {
	ID string
	// Revision is 0 for a question.
	Revision int
	Since    time.Time
	Reason   string
	Pages    []robust.Page
	// Fields has the one that a question is about, or all that a revision has changed.
	Fields []Account
}

// An Account is what a [Matter] shows of a field or a cell.
type Account struct {
	Field string
	Kind  robust.Kind
	Cells []string
	// Was has some of its old values, and WasOn those at each page's address.
	Was   []string
	WasOn [][]string
	// Columns are the likeliest answers to a question. For a revision, they are the values before it and after it.
	Columns []Column
}

// A Column is a field's values on each page of a [Matter]. Where there is none, one value has the status that says why.
type Column struct {
	ID     string
	Chance float64
	Values [][]robust.Value
}

// A sitting is a desk with all that is stored of its set.
type sitting struct {
	Desk
	set     *robust.Set
	entries []entry // the open ones
}

func (d Desk) open(ctx context.Context) (*sitting, error) {
	set, err := Load(ctx, d.Store, d.Name)
	if err != nil {
		return nil, err
	}
	memory, _ := (&recorder{send: func(Event) {}}).document().Load(ctx, d.Store, d.Name) // it only sharpens the order of the columns
	set = recall.WithMemory(set, memory)
	stored, err := storedDocket.Load(ctx, d.Store, d.Name)
	open := slices.DeleteFunc(stored.of(set, readPlainly).entries, func(e entry) bool {
		isUndone := !e.isQuestion() && !e.stands(set)
		return !e.isOpen() || isUndone
	})
	return &sitting{d, set, open}, err
}

// readPlainly is for a process that does not have the crawler's validators.
func readPlainly(set *robust.Set, page robust.Page) robust.Result {
	return extract(set, page, robust.ExtractOptions{})
}

// Count returns the number of open questions, and of repairs that nobody has looked at.
func (d Desk) Count(ctx context.Context) (questions, repairs int, err error) {
	s, err := d.open(ctx)
	if err != nil {
		return 0, 0, err
	}
	for _, e := range s.entries {
		if e.isQuestion() {
			questions++
		} else {
			repairs++
		}
	}
	return questions, repairs, nil
}

// Matters returns all that is open, oldest first. It writes nothing.
func (d Desk) Matters(ctx context.Context) (matters []Matter, err error) {
	s, err := d.open(ctx)
	if err != nil {
		return nil, err
	}
	for _, e := range s.entries {
		if e.isQuestion() {
			matters = append(matters, s.question(ctx, e).matter())
		} else {
			matters = append(matters, s.repair(e, (*core.Set)(s.set).Repaired(e.Revision)))
		}
	}
	return matters, ctx.Err()
}

// repair shows what a revision makes of its pages.
func (s *sitting) repair(e entry, fields [][]string) Matter {
	m := Matter{ID: e.ID, Revision: e.Revision, Since: e.Since, Reason: e.Reason, Pages: pagesOf(e.pages)}
	earlier, err := s.set.Rollback(e.Revision, now())
	if err != nil {
		earlier = s.set
	}
	var results [2][]robust.Result
	for _, page := range m.Pages {
		results[0], results[1] = append(results[0], readPlainly(earlier, page)), append(results[1], readPlainly(s.set, page))
	}
	for _, path := range fields {
		a := s.account(e, path, m.Pages)
		a.Columns = []Column{columnOf("before", results[0], path), columnOf("after", results[1], path)}
		m.Fields = append(m.Fields, a)
	}
	return m
}

func pagesOf(samples []sample) (pages []robust.Page) {
	for _, s := range samples {
		pages = append(pages, s.page())
	}
	return pages
}

func columnOf(id string, results []robust.Result, path []string) Column {
	c := Column{ID: id}
	coversPath := func(f failure) bool { return within(nameOf(path), nameOf(f.field)) }
	for _, result := range results {
		status := robust.Absent
		if slices.ContainsFunc(failuresOf(nil, result.Fields), coversPath) {
			status = robust.Failed
		}
		c.Values = append(c.Values, valuesOf(recall.ItemsAt(result.Fields, path), result.Fields[path[0]].Status, status))
	}
	return c
}

// valuesOf gives some items a status, or returns the one value that says why there are none.
func valuesOf(items []read.Item, found, none robust.Status) (values []robust.Value) {
	for _, item := range items {
		values = append(values, robust.Value{Text: item.Text, Node: item.Node, Status: found})
	}
	if values == nil {
		return []robust.Value{{Node: dom.None, Status: none}}
	}
	return values
}

// shownPast is how many old values help to tell a field.
const shownPast = 5

func (s *sitting) account(e entry, path []string, pages []robust.Page) Account {
	a := Account{Field: nameOf(path), WasOn: make([][]string, len(pages))}
	if f := fieldAt(s.set, path); f != nil {
		a.Kind, a.Cells = robust.Kind(f.Kind), f.CellNames()
	}
	for _, seen := range e.Past[a.Field] {
		for i, page := range pages {
			if page.URL == seen.URL && seen.URL != "" {
				a.WasOn[i] = append(a.WasOn[i], seen.Texts...)
			}
		}
		if text := strings.Join(seen.Texts, " · "); text != "" && len(a.Was) < shownPast && !slices.Contains(a.Was, text) {
			a.Was = append(a.Was, text)
		}
	}
	return a
}

// fieldAt returns nil if a set has no such field or cell.
func fieldAt(set *robust.Set, path []string) (f *schema.Field) {
	fields := (*core.Set)(set).Fields()
	if i := slices.IndexFunc(fields, func(f *schema.Field) bool { return f.Name == path[0] }); i >= 0 {
		f = fields[i]
	}
	for _, name := range path[1:] {
		if f == nil || !slices.Contains(f.CellNames(), name) {
			return nil
		}
		f = f.Cell(name, f.Variants[0])
	}
	return f
}

// A question is an entry with its pages built, and all that its field may be on them.
type question struct {
	*sitting
	entry
	samples []sample
	pages   []robust.Page
	choices []recall.Choice
}

// question adds the gathered pages of the same layout to the kept ones: more pages make a surer answer.
func (s *sitting) question(ctx context.Context, e entry) *question {
	q := &question{sitting: s, entry: e, samples: slices.Clone(e.pages)}
	gathered, _ := storedPool.Load(ctx, s.Store, s.Name) // the kept pages will do
	for _, other := range gathered.layoutOf(e.pages[0]) {
		if gathered.source == s.set.Source() && slices.Contains(other.lost, e.Field[0]) && !slices.ContainsFunc(q.samples, other.sameItem) {
			q.samples = append(q.samples, other)
		}
	}
	q.pages = pagesOf(q.samples)
	// A fault of ours on one page must not hide the question, which can still be answered by a value.
	_ = protect(func() error {
		q.choices = recall.Choices(s.set, q.pages, e.Field, e.Past[nameOf(e.Field)])
		return nil
	})
	return q
}

func (q *question) matter() Matter {
	a := q.account(q.entry, q.Field, q.pages)
	for _, choice := range q.choices[:min(len(q.choices), assign.Shown)] {
		c := Column{ID: q.idOf(choice), Chance: choice.Chance}
		for _, items := range choice.Items {
			c.Values = append(c.Values, valuesOf(items, robust.Relocated, robust.Absent))
		}
		a.Columns = append(a.Columns, c)
	}
	return Matter{ID: q.ID, Since: q.Since, Reason: q.Reason, Pages: q.pages, Fields: []Account{a}}
}

// idOf names a column by its values, so that an answer cannot come to mean another: first by those on the kept
// pages, and then by all. A running crawler may exchange the gathered pages between a question and its answer.
func (q *question) idOf(c recall.Choice) string {
	markOf := func(pages [][]read.Item) schema.Mark {
		sum := schema.Fresh
		for _, items := range pages {
			sum = sum.Add(strings.Join(read.Texts(items), "\x00")).Add("\n")
		}
		return sum.Mark()
	}
	return fmt.Sprintf("%06x-%06x", markOf(c.Items[:len(q.entry.pages)]), markOf(c.Items))
}

// named returns the number of the choice that has an ID or else, if only the gathered pages have changed, of the likeliest that had. It may be -1.
func (q *question) named(id string) int {
	if i := slices.IndexFunc(q.choices, func(c recall.Choice) bool { return q.idOf(c) == id }); i >= 0 {
		return i
	}
	onKept, _, _ := strings.Cut(id, "-")
	return slices.IndexFunc(q.choices, func(c recall.Choice) bool {
		return strings.HasPrefix(q.idOf(c), onKept+"-") && len(slices.Concat(c.Items[:len(q.entry.pages)]...)) > 0
	})
}
