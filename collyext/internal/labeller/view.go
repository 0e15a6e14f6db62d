package labeller

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/collyext/internal/fill"
	"github.com/collyheal/collyheal/collyext/internal/report"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// A view is all that the browser shows around one page.
type view struct {
	Version  int      `json:"version"`
	File     string   `json:"file"`
	Progress string   `json:"progress"`
	Troubles []string `json:"troubles"`
	Unsaved  bool     `json:"unsaved"`
	CanUndo  bool     `json:"canUndo"`
	CanRedo  bool     `json:"canRedo"`

	Fields []fieldView `json:"fields"`
	Pages  []pageView  `json:"pages"`
	// Next is the page most worth labelling, or -1, and Why the reasons.
	Next int      `json:"next"`
	Why  []string `json:"why"`
	// Marks and Rows are those of the page that was asked for.
	Marks []mark               `json:"marks"`
	Rows  map[string][]rowView `json:"rows"`
}

type fieldView struct {
	Name     string      `json:"name"`
	Kind     robust.Kind `json:"kind"`
	Columns  []string    `json:"columns"`
	Selector string      `json:"selector"`
	Faults   []string    `json:"faults"`
	Advice   []string    `json:"advice"`
}

type pageView struct {
	Name string `json:"name"`
	// Fetched says that its styles and pictures load without asking, and Located that they can.
	Fetched bool       `json:"fetched"`
	Located bool       `json:"located"`
	Cells   []cellView `json:"cells"` // by field
}

type cellView struct {
	Text     string        `json:"text"`
	Status   robust.Status `json:"status"`
	Reason   string        `json:"reason,omitempty"`
	Labelled bool          `json:"labelled,omitempty"`
}

type rowView struct {
	Node  dom.Node   `json:"node"`
	Cells []cellView `json:"cells"` // by column
}

// A mark is an element that shows a field's value, or with Row one of its rows.
type mark struct {
	Node  dom.Node `json:"node"`
	Field int      `json:"field"`
	Row   bool     `json:"row,omitempty"`
}

// Bounds that keep the browser quick.
const (
	maxShownRows = 300
	maxCellRunes = 160
)

// fields returns one label for each field, whose one row has a label for each column.
func (w *work) fields() robust.Labels { return merged(w.labels) }

func merged(all []robust.Labels) robust.Labels {
	fields, rows := robust.Labels{}, map[string][]robust.Labels{}
	for _, labels := range all {
		for name, l := range labels {
			if fill.KindOf(fields[name]) == "" {
				fields[name] = l
			}
			rows[name] = append(rows[name], l.Rows...)
		}
	}
	for name, its := range rows {
		if len(its) > 0 {
			fields[name] = robust.Label{Rows: []robust.Labels{merged(its)}}
		}
	}
	return fields
}

// view needs the lock.
func (s *Session) view(page int) view {
	w, t := s.work(), &s.trial
	v := view{Version: s.version, File: s.opts.Examples, Progress: t.progress, Unsaved: w != s.saved,
		CanUndo: s.now > 0, CanRedo: s.now+1 < len(s.history), Next: -1, Rows: map[string][]rowView{}}
	if s.trouble != "" {
		v.Troubles = append(v.Troubles, s.trouble)
	}
	for _, fault := range t.faults {
		if _, ofField := errors.AsType[*robust.FieldError](fault); !ofField && t.of == w {
			v.Troubles = append(v.Troubles, fault.Error())
		}
	}
	if len(t.suggestions) > 0 && t.of == w {
		v.Next, v.Why = t.suggestions[0].Example, t.suggestions[0].Reasons
	}
	fields := w.fields()
	file := s.file(w)
	for i, name := range file.Sorted(fields) {
		f := t.describe(name, t.of == w)
		f.Kind = fill.KindOf(fields[name])
		if f.Kind == robust.Records {
			f.Columns = file.Sorted(fields[name].Rows[0])
			v.Rows[name] = rowsOf(t.value(page, name), f.Columns)
		}
		v.Fields = append(v.Fields, f)
		v.Marks = s.pages[page].appendMarks(v.Marks, i, t.value(page, name))
	}
	for i, p := range s.pages {
		shown := pageView{Name: p.name(), Fetched: p.isFetched(), Located: p.base != nil}
		for _, f := range v.Fields {
			cell := cellOf(t.value(i, f.Name))
			_, cell.Labelled = w.labels[i][f.Name]
			shown.Cells = append(shown.Cells, cell)
		}
		v.Pages = append(v.Pages, shown)
	}
	return v
}

func (t *trial) describe(name string, current bool) fieldView {
	f := fieldView{Name: name}
	for _, fault := range t.faults {
		if e, ok := errors.AsType[*robust.FieldError](fault); ok && current && (e.Field == name || strings.HasPrefix(e.Field, name+"/")) {
			f.Faults = append(f.Faults, e.Error())
		}
	}
	for i := 0; t.set != nil && i < len(t.set.Fields()); i++ {
		if learnt := t.set.Fields()[i]; learnt.Name == name {
			primary := learnt.Layouts[0].Wrappers[0]
			f.Selector = cmp.Or(primary.CSS, primary.XPath)
			f.Advice = learnt.Advice
			if primary.Reader != "text" && learnt.Kind != robust.Records {
				f.Selector += ", " + primary.Reader
			}
		}
	}
	return f
}

func cellOf(v robust.Value) cellView {
	l := v.Label()
	text := l.Text + strings.Join(l.Items, " · ")
	if len(l.Rows) == 1 {
		text = "1 row"
	} else if len(l.Rows) > 1 {
		text = fmt.Sprint(len(l.Rows), " rows")
	}
	return cellView{Text: report.Shorten(text, maxCellRunes), Status: v.Status, Reason: v.Reason}
}

func rowsOf(v robust.Value, columns []string) (rows []rowView) {
	for _, item := range v.Items[:min(len(v.Items), maxShownRows)] {
		row := rowView{Node: item.Node}
		for _, name := range columns {
			row.Cells = append(row.Cells, cellOf(item.Fields[name]))
		}
		rows = append(rows, row)
	}
	return rows
}

func (p Page) appendMarks(marks []mark, field int, v robust.Value) []mark {
	switch {
	case !v.Status.Found() && v.Text == "" && v.Fields == nil:
		return marks
	case v.Fields != nil:
		marks = append(marks, mark{v.Node, field, true})
		for _, name := range slices.Sorted(maps.Keys(v.Fields)) {
			marks = p.appendMarks(marks, field, v.Fields[name])
		}
	case len(v.Items) == 0 && v.Node > dom.Root:
		return append(marks, mark{Node: p.showing(v), Field: field})
	}
	for _, item := range v.Items[:min(len(v.Items), maxShownRows)] {
		marks = p.appendMarks(marks, field, item)
	}
	return marks
}

// showing returns the element in which a value is seen, also if it was read from the page's data.
func (p Page) showing(v robust.Value) dom.Node {
	switch t := p.Tree; t.Tag(v.Node) {
	case "":
		return t.Parent(v.Node)
	case "script", "meta", "title":
		return p.byText()[v.Text]
	}
	return v.Node
}

// indexTexts returns the first element of the body that has each text.
func (p Page) indexTexts() map[string]dom.Node {
	first := map[string]dom.Node{}
	for n := range dom.Node(p.Tree.Len()) {
		if holder := p.Tree.Parent(n); p.Tree.Kind(n) == dom.Text && p.Tree.Tag(holder) != "title" && !p.Tree.Unseen(holder) && first[p.Tree.Text(n)] == 0 {
			first[p.Tree.Text(n)] = holder
		}
	}
	return first
}

// fieldWith returns the field for which a text is read on a page, if any.
func (t *trial) fieldWith(page int, text string) string {
	for i := 0; text != "" && page < len(t.results) && i < len(t.set.Fields()); i++ {
		if name := t.set.Fields()[i].Name; t.value(page, name).Text == text {
			return name
		}
	}
	return ""
}

// rowAround returns the list and the row, among those that are read, in which an element stands.
func (t *trial) rowAround(page int, tree *dom.Tree, n dom.Node) (list string, row int) {
	for i := 0; page < len(t.results) && i < len(t.set.Fields()); i++ {
		name := t.set.Fields()[i].Name
		for r, item := range slices.Backward(t.value(page, name).Items) {
			if item.Fields != nil && item.Node > dom.Root && tree.Contains(item.Node, n) {
				return name, r
			}
		}
	}
	return "", 0
}
