// Package report gathers what "collyheal explain" shows of a wrapper set, and of its
// decisions on one page, and writes that as a web page.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// A list is shown by so many of its texts, each of at most so many characters.
const (
	shownTexts = 3
	textWidth  = 70
)

// A Report describes a set. Its texts are as they stood on pages, and need escaping.
type Report struct {
	Title    string
	Revision int
	// Fields has each field of records followed by its cells.
	Fields    []Field
	Revisions []robust.Revision

	// Source names the page, and is empty in a report of the set alone.
	Source  string
	Refusal string
	Outline []Line
}

// A Field is one field or cell, and with a page the decision on it.
type Field struct {
	// Name is "records/cell" for a cell.
	Name       string
	Kind       robust.Kind
	IsCell     bool
	Wrappers   []Wrapper
	Samples    Texts
	Advice     []string
	Remembered []string
	Decision   *Decision
}

// A Wrapper is one wrapper of a field, and with a page what it did there.
type Wrapper struct {
	robust.Wrapper
	Revision int
	Primary  bool
	// Tried says that Selected and Agrees are known. For a cell they are known only in a row where
	// it has failed, and otherwise Cells counts the rows whose value it gave.
	Tried    bool
	Selected Texts
	Agrees   bool
	Cells    int
}

// Ranked reports whether a change model gave the wrapper its shares.
func (w Wrapper) Ranked() bool { return w.Right > 0 || w.Wrong > 0 }

// Selector returns the wrapper in CSS if that can say it, and otherwise in XPath.
func (w Wrapper) Selector() string { return cmp.Or(w.CSS, w.XPath) }

// Empty returns the share of futures in which the wrapper selected nothing.
func (w Wrapper) Empty() float64 { return max(1-w.Right-w.Wrong, 0) }

// Role returns the wrapper's place in its layout, in words.
func (w Wrapper) Role() string {
	if w.Primary {
		return "primary"
	}
	return "runner-up"
}

// Reading returns the wrapper's reader, unless that goes without saying.
func (w Wrapper) Reading() string {
	if w.Reader == "text" || w.Reader == "element" {
		return ""
	}
	return w.Reader
}

// Texts is the start of a list of texts.
type Texts struct {
	Shown []string
	More  int
}

func firstTexts(all []string) Texts {
	var t Texts
	for _, text := range all[:min(len(all), shownTexts)] {
		t.Shown = append(t.Shown, Shorten(text, textWidth))
	}
	t.More = len(all) - len(t.Shown)
	return t
}

// String quotes the texts, and says "nothing" where there are none.
func (t Texts) String() string {
	if len(t.Shown) == 0 {
		return "nothing"
	}
	text := "“" + strings.Join(t.Shown, "”, “") + "”"
	if t.More > 0 {
		text += fmt.Sprintf(" and %d more", t.More)
	}
	return text
}

// Percent writes a share. It never rounds up to certainty.
func Percent(share float64) string {
	if share < 1 {
		share = min(share, 0.99)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// Shorten keeps at most width characters of a text, and marks the cut.
func Shorten(text string, width int) string {
	for i := range text {
		width--
		if width < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

// New describes a set.
func New(title string, set *robust.Set) *Report {
	r := &Report{Title: title, Revision: set.Revision(), Revisions: set.Revisions()}
	r.addFields("", set.Fields())
	css := map[string]string{} // by XPath, so that a revision's changes can be shown in the shorter form
	for _, f := range r.Fields {
		for _, w := range f.Wrappers {
			css[w.XPath] = w.CSS
		}
	}
	for _, revision := range r.Revisions {
		for i, c := range revision.Changes {
			revision.Changes[i] = robust.Change{Field: c.Field, Before: cmp.Or(css[c.Before], c.Before), After: cmp.Or(css[c.After], c.After)}
		}
	}
	return r
}

// addFields merges the fields of one name, since each layout of records has cells of its own.
func (r *Report) addFields(prefix string, fields []robust.Field) {
	byName := map[string][]robust.Field{}
	for _, f := range fields {
		byName[f.Name] = append(byName[f.Name], f)
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		first := byName[name][0]
		merged := Field{
			Name: prefix + name, Kind: first.Kind, IsCell: prefix != "",
			Samples: firstTexts(first.Samples), Advice: first.Advice, Remembered: first.Remembered,
		}
		var cells []robust.Field
		for _, f := range byName[name] {
			for _, layout := range f.Layouts {
				for i, w := range layout.Wrappers {
					merged.Wrappers = append(merged.Wrappers, Wrapper{Wrapper: w, Revision: layout.Revision, Primary: i == 0})
				}
				cells = append(cells, layout.Fields...)
			}
		}
		r.Fields = append(r.Fields, merged)
		r.addFields(merged.Name+"/", cells)
	}
}

// AddPage adds the decisions of a traced result. A page that could not be parsed has no tree.
func (r *Report) AddPage(source string, page *dom.Tree, result robust.Result) {
	r.Source, r.Refusal = source, result.Refusal
	values := map[string][]robust.Value{}
	gather(values, "", result.Fields)
	o := newOutliner(page)
	for i := range r.Fields {
		f := &r.Fields[i]
		f.decide(page, values[f.Name])
		o.add(f.Name, values[f.Name])
	}
	if page != nil {
		r.Outline = o.outline()
	}
}

// gather lists each field's value, and each cell's values in all its rows.
func gather(values map[string][]robust.Value, prefix string, fields map[string]robust.Value) {
	for name, v := range fields {
		values[prefix+name] = append(values[prefix+name], v)
		for _, row := range v.Items {
			gather(values, prefix+name+"/", row.Fields)
		}
	}
}
