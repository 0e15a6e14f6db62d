// Package recall takes what a crawl has read into a set's memory, and gives it back as labels after a redesign.
package recall

import (
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/assign"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// Observe returns a memory of one page, given what the set made of it.
func Observe(set *robust.Set, on robust.Page, result robust.Result, at time.Time) *core.Memory {
	if on.Tree == nil || result.Refusal != "" {
		return &core.Memory{}
	}
	visit := core.Visit{Tree: on.Tree, URL: on.URL, Posted: on.Posted, Time: at, Fields: map[string]core.Finding{}}
	for name, v := range result.Fields {
		f := core.Finding{Absent: v.Status == robust.Absent, Failed: v.Status == robust.Failed,
			Healed: v.Healed(), Corroborated: v.Corroborated, Confidence: v.Confidence, Text: v.Text}
		for _, item := range v.Items {
			row := map[string]string{}
			for name, cell := range item.Fields {
				row[name] = cell.Text
			}
			f.Items = append(f.Items, item.Text)
			f.Rows = append(f.Rows, row)
		}
		visit.Fields[name] = f
	}
	return (*core.Set)(set).Observe(visit)
}

// WithMemory returns the set with m in the place of any other memory.
func WithMemory(set *robust.Set, m *core.Memory) *robust.Set {
	return (*robust.Set)((*core.Set)(set).WithMemory(m))
}

// Labels settles some fields from several pages of one layout, and labels each page with those that are clear.
// It returns nil if the pages may well be of another kind than the set's.
func Labels(set *robust.Set, pages []robust.Page, fields []string, validate func(path []string, text string) error) []robust.Labels {
	inner := (*core.Set)(set)
	opts := assign.Defaults(robust.DefaultMinConfidence)
	opts.Past, opts.Wanted, opts.Decide.Validate = inner.Past, fields, validate
	var all []robust.Labels
	for _, labels := range assign.Pages(inner.Informed(), surveyed(pages), opts) {
		all = append(all, labelsOf(inner.Informed().Fields, labels))
	}
	return all
}

func surveyed(pages []robust.Page) (all []*page.Page) {
	for _, p := range pages {
		all = append(all, page.New(read.NewPage(p.Tree, p.URL)))
	}
	return all
}

func labelsOf(fields []*schema.Field, settled assign.Labels) robust.Labels {
	labels := robust.Labels{}
	for _, f := range fields {
		if l, isSure := settled[f.Name]; isSure {
			labels[f.Name] = labelOf(f, l)
		}
	}
	return labels
}

func labelOf(f *schema.Field, l assign.Label) (label robust.Label) {
	switch {
	case len(l.Items) == 0:
		return label
	case f.Kind == schema.Text:
		label.Text = l.Items[0].Text
	case f.Kind == schema.List:
		label.Items = read.Texts(l.Items)
	case f.Kind == schema.Elements:
		label.Nodes = read.Nodes(l.Items)
	default:
		label.Partial = l.Partial
	}
	var cells []*schema.Field
	for _, name := range f.CellNames() {
		cells = append(cells, f.Cell(name, f.Variants[0]))
	}
	for _, row := range l.Rows {
		label.Rows = append(label.Rows, labelsOf(cells, row))
	}
	return label
}
