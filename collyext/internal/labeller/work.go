package labeller

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/collyext/internal/fill"
	"github.com/collyheal/collyheal/collyext/internal/labelfile"
	"github.com/collyheal/collyheal/robust"
)

// A work is the labels of each page. It never changes once it is in the history.
type work struct {
	labels []robust.Labels
	order  []string // of the names of fields and columns
}

func (w *work) clone() *work {
	next := &work{order: slices.Clone(w.order)}
	for _, labels := range w.labels {
		next.labels = append(next.labels, cloned(labels))
	}
	return next
}

func cloned(labels robust.Labels) robust.Labels {
	clone := make(robust.Labels, len(labels))
	for name, l := range labels {
		l.Rows, l.Without, l.Nodes = slices.Clone(l.Rows), slices.Clone(l.Without), nil
		for i, row := range l.Rows {
			l.Rows[i] = cloned(row)
		}
		clone[name] = l
	}
	return clone
}

// fields returns one label for each field, whose one row has a label for each column.
func (w *work) fields() robust.Labels { return merged(w.labels) }

// sorted returns the names of some labels in the order of the examples file.
func (w *work) sorted(labels robust.Labels) []string {
	return labelfile.File{Order: w.order}.Sorted(labels)
}

func merged(all []robust.Labels) robust.Labels {
	fields, rows := robust.Labels{}, map[string][]robust.Labels{}
	for _, labels := range all {
		for name, l := range labels {
			if isAbsent(fields[name]) {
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

// admit adds the new ones among some names to the order. They must be fit for a struct's tag and for the path of a cell.
func (w *work) admit(names ...string) error {
	for _, name := range names {
		switch {
		case slices.Contains(w.order, name):
		case name == "":
			return errors.New("give it a name first")
		case name == "-" || strings.ContainsAny(name, ",/`"):
			return fmt.Errorf("%q cannot be a name: leave out commas, slashes and backquotes", name)
		default:
			w.order = append(w.order, name)
		}
	}
	return nil
}

func isAbsent(l robust.Label) bool { return fill.KindOf(l) == "" }

func isBlank(row robust.Labels) bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(row)), func(l robust.Label) bool { return !isAbsent(l) })
}
