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
	// Reading can be large, so it is left out if the browser has it.
	Reading *reading `json:"reading"`
}

// A reading is what one trial has read on the page that was asked for.
type reading struct {
	Trial int                  `json:"trial"`
	Marks map[string]*marks    `json:"marks"` // by field
	Rows  map[string][]rowView `json:"rows"`  // likewise
}

type fieldView struct {
	Name     string      `json:"name"`
	Kind     robust.Kind `json:"kind"`
	Columns  []string    `json:"columns"`
	Selector string      `json:"selector"`
	// Attrs has the attribute that is read for each column, and under "" for the field itself.
	Attrs  map[string]string `json:"attrs"`
	Faults []string          `json:"faults"`
	Advice []string          `json:"advice"`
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
	Node  dom.Node            `json:"node"`
	Cells map[string]cellView `json:"cells"`
}

// marks are the elements that show a field's values, and its rows.
type marks struct {
	Values []dom.Node `json:"values"`
	Rows   []dom.Node `json:"rows"`
}

const maxCellRunes = 160

// view leaves out the reading if it is still that of knownTrial.
func (s *Session) view(page, knownTrial int) view {
	s.mu.Lock()
	defer s.mu.Unlock()
	w, t := s.work(), s.trial
	if t.of != w { // these are about labels that have changed since
		t.faults, t.suggestions = nil, nil
	}
	v := view{
		Version: s.version, File: s.opts.Examples, Progress: t.progress, Troubles: s.disk.troubles(), Unsaved: !s.isSaved(),
		CanUndo: s.now > 0, CanRedo: s.now+1 < len(s.history), Next: -1,
	}
	for _, fault := range t.faults {
		if _, ofField := errors.AsType[*robust.FieldError](fault); !ofField {
			v.Troubles = append(v.Troubles, fault.Error())
		}
	}
	if len(t.suggestions) > 0 {
		v.Next, v.Why = t.suggestions[0].Example, t.suggestions[0].Reasons
	}
	fields := w.fields()
	for _, name := range w.sorted(fields) {
		f := t.describe(name)
		f.Kind, f.Columns = fill.KindOf(fields[name]), w.sorted(merged(fields[name].Rows))
		v.Fields = append(v.Fields, f)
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
	if knownTrial != t.number {
		v.Reading = t.reading(page, s.pages[page])
	}
	return v
}

func (t *trial) describe(name string) fieldView {
	f := fieldView{Name: name, Attrs: map[string]string{}}
	for _, fault := range t.faults {
		e, ofField := errors.AsType[*robust.FieldError](fault)
		if ofField && (e.Field == name || strings.HasPrefix(e.Field, name+"/")) {
			f.Faults = append(f.Faults, e.Error())
		}
	}
	i := slices.IndexFunc(t.fields, func(learnt robust.Field) bool { return learnt.Name == name })
	if i < 0 {
		return f
	}
	learnt := t.fields[i]
	primary := learnt.Layouts[0].Wrappers[0]
	f.Selector, f.Advice, f.Attrs[""] = cmp.Or(primary.CSS, primary.XPath), learnt.Advice, attributeOf(primary)
	if primary.Reader != "text" && learnt.Kind != robust.Records {
		f.Selector += ", " + primary.Reader
	}
	for _, cell := range learnt.Layouts[0].Fields {
		f.Attrs[cell.Name] = attributeOf(cell.Layouts[0].Wrappers[0])
	}
	return f
}

// attributeOf returns the attribute that a wrapper reads, or "".
func attributeOf(w robust.Wrapper) string {
	if words := strings.Fields(w.Reader); len(words) > 1 && words[0] == "attribute" {
		return words[1]
	}
	return ""
}

func cellOf(v robust.Value) cellView {
	text := v.Text
	switch {
	case len(v.Items) == 0:
	case v.Items[0].Fields == nil:
		text = strings.Join(v.Label().Items, " · ")
	case len(v.Items) == 1:
		text = "1 row"
	default:
		text = fmt.Sprint(len(v.Items), " rows")
	}
	cell := cellView{Text: report.Shorten(text, maxCellRunes), Status: v.Status, Reason: v.Reason}
	if failed := failedColumns(v); failed != nil {
		cell.Status, cell.Reason = robust.Failed, "some rows lack "+strings.Join(failed, ", ")
	}
	return cell
}

func failedColumns(list robust.Value) []string {
	failed := map[string]bool{}
	for _, row := range list.Items {
		for name, cell := range row.Fields {
			if cell.Status == robust.Failed {
				failed[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(failed))
}

func (t *trial) reading(page int, p Page) *reading {
	r := &reading{Trial: t.number, Marks: map[string]*marks{}, Rows: map[string][]rowView{}}
	for _, f := range t.fields {
		value := t.value(page, f.Name)
		r.Marks[f.Name] = &marks{}
		p.addMarks(r.Marks[f.Name], value)
		if f.Kind != robust.Records {
			continue
		}
		for _, row := range value.Items {
			shown := rowView{Node: row.Node, Cells: map[string]cellView{}}
			for name, cell := range row.Fields {
				shown.Cells[name] = cellOf(cell)
			}
			r.Rows[f.Name] = append(r.Rows[f.Name], shown)
		}
	}
	return r
}

func (p Page) addMarks(to *marks, v robust.Value) {
	switch {
	case v.Fields != nil:
		to.Rows = append(to.Rows, v.Node)
		for _, cell := range v.Fields {
			p.addMarks(to, cell)
		}
	case v.Text != "" && v.Node > dom.Root:
		to.Values = append(to.Values, p.showing(v))
	}
	for _, item := range v.Items {
		p.addMarks(to, item)
	}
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
	t, first := p.Tree, map[string]dom.Node{}
	for n := range dom.Node(t.Len()) {
		holder := t.Parent(n)
		isShownText := t.Kind(n) == dom.Text && t.Tag(holder) != "title" && !t.Unseen(holder)
		if isShownText && first[t.Text(n)] == dom.Root {
			first[t.Text(n)] = holder
		}
	}
	return first
}
