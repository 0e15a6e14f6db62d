package heal

import (
	"maps"
	"slices"
	"strconv"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/recall"
)

// A pathTree holds the names of fields and, below each, those of its cells in any layout.
type pathTree map[string]pathTree

func pathsOf(fields []robust.Field) pathTree {
	cells := map[string][]robust.Field{}
	for _, f := range fields {
		all := cells[f.Name]
		for _, layout := range f.Layouts {
			all = append(all, layout.Fields...)
		}
		cells[f.Name] = all
	}
	tree := pathTree{}
	for name, all := range cells {
		tree[name] = pathsOf(all)
	}
	return tree
}

// A path names a field or, with the quoted names that lead to it, one of its cells.
type path struct{ field, cell string }

// lacking returns the paths that have a value in labels and no place in the tree.
// It allocates nothing where there are none.
func (t pathTree) lacking(labels robust.Labels) map[path]bool {
	var news map[path]bool
	for field, label := range labels {
		cells, known := t[field]
		if recall.IsBlank(label) || known && cells.holdsCells(label) {
			continue
		}
		if news == nil {
			news = map[path]bool{}
		}
		if !known {
			news[path{field: field}] = true
		}
		for _, row := range label.Rows {
			for p := range cells.lacking(row) {
				news[path{field, strconv.Quote(p.field) + p.cell}] = true
			}
		}
	}
	return news
}

func (t pathTree) holdsCells(label robust.Label) bool {
	return !slices.ContainsFunc(label.Rows, func(row robust.Labels) bool { return t.lacking(row) != nil })
}

// incomplete returns the fields in which the samples have a path that the tree lacks.
func (t pathTree) incomplete(samples []sample) []string {
	fields := map[string]bool{}
	for _, s := range samples {
		for p := range t.lacking(s.labels) {
			fields[p.field] = true
		}
	}
	return slices.Sorted(maps.Keys(fields))
}
