package recall

import (
	"maps"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/assign"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Choice is one thing that a field or a cell may be.
type Choice struct {
	// Labels and Items have an entry for each page. The labels are of the outermost field, and the items are the values asked for.
	Labels []robust.Labels
	Items  [][]read.Item
	Chance float64
}

// Choices returns all that the field or cell at a path may be on some pages of one layout, the likeliest first.
// past has values of it that the set may no longer remember.
func Choices(set *robust.Set, pages []robust.Page, path []string, past []schema.Seen) (choices []Choice) {
	inner := (*core.Set)(set)
	opts := assign.Defaults(robust.DefaultMinConfidence)
	opts.Past = func(of []string) []schema.Seen {
		remembered := inner.Past(of)
		if slices.Equal(of, path) && len(past) >= len(remembered) {
			return past
		}
		return remembered
	}
	for _, c := range assign.Choices(inner.Informed(), surveyed(pages), path, opts) {
		choice := Choice{Chance: c.Chance}
		for _, l := range c.Labels {
			settled := assign.Labels{}
			if l != nil {
				settled[path[0]] = *l
			}
			choice.Labels = append(choice.Labels, labelsOf(inner.Informed().Fields, settled))
			choice.Items = append(choice.Items, itemsAt(settled, path))
		}
		choices = append(choices, choice)
	}
	return choices
}

// itemsAt gives a row the texts of its cells.
func itemsAt(labels assign.Labels, path []string) (items []read.Item) {
	l := labels[path[0]]
	if len(path) == 1 && l.Rows == nil {
		return l.Items
	}
	for i, row := range l.Rows {
		if len(path) > 1 {
			items = append(items, itemsAt(row, path[1:])...)
			continue
		}
		cells := map[string]string{}
		for name, cell := range row {
			cells[name] = strings.Join(cell.Texts(), ", ")
		}
		items = append(items, read.Item{Node: l.Items[i].Node, Text: describeRow(cells)})
	}
	return items
}

// ItemsAt returns what a result has for the field or cell at a path, as in a [Choice].
func ItemsAt(fields map[string]robust.Value, path []string) (items []read.Item) {
	v := fields[path[0]]
	if len(v.Items) == 0 && v.Node != dom.None && v.Status.Found() && len(path) == 1 {
		return []read.Item{{Node: v.Node, Text: v.Text}}
	}
	for _, item := range v.Items {
		switch {
		case len(path) > 1:
			items = append(items, ItemsAt(item.Fields, path[1:])...)
		case item.Text != "":
			items = append(items, read.Item{Node: item.Node, Text: item.Text})
		default:
			cells := map[string]string{}
			for name := range item.Fields {
				cells[name] = strings.Join(read.Texts(ItemsAt(item.Fields, []string{name})), ", ")
			}
			items = append(items, read.Item{Node: item.Node, Text: describeRow(cells)})
		}
	}
	return items
}

func describeRow(cells map[string]string) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(cells)) {
		if cells[name] != "" {
			parts = append(parts, name+": "+cells[name])
		}
	}
	return strings.Join(parts, "; ")
}
