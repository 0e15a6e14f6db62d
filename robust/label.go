package robust

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// kind returns "" for a label that says that its field is absent.
func (l Label) kind() Kind {
	switch {
	case len(l.Nodes) > 0:
		return Elements
	case len(l.Rows) > 0:
		return Records
	case len(l.Items) > 0:
		return List
	case strings.TrimSpace(l.Text) != "":
		return Text
	}
	return ""
}

func (l Label) size() int { return max(len(l.Nodes), len(l.Rows), len(l.Items), 1) }

// shortElement is the size in nodes up to which a labelled element's text could pass for an anchor.
const shortElement = 8

// texts returns every text that the label quotes, cells in the order of their names.
// Given the page, it adds those of the short elements that the label points at.
func (l Label) texts(page *dom.Tree) []string {
	if l.kind() == Text {
		return []string{l.Text}
	}
	texts := slices.Clone(l.Items)
	for _, n := range l.Nodes {
		isOnPage := page != nil && n > dom.Root && int(n) < page.Len()
		if isOnPage && page.End(n)-n <= shortElement {
			texts = append(texts, page.Text(n))
		}
	}
	for _, row := range l.Rows {
		for _, name := range slices.Sorted(maps.Keys(row)) {
			texts = append(texts, row[name].texts(page)...)
		}
	}
	return texts
}

func (l Label) cellNames() []string {
	names := map[string]bool{}
	for _, row := range l.Rows {
		for name := range row {
			names[name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// headings returns a cell's texts, each once for the successive rows that share it.
func (l Label) headings(cell string) (texts []string) {
	for _, row := range l.Rows {
		if row[cell].kind() == Text {
			texts = append(texts, row[cell].Text)
		}
	}
	return slices.Compact(texts)
}

// records returns, for each row, the first text of each cell that is to be kept, and then the last of each that has several.
// Cells are in the order of their names, with "" for no text. It returns nil if a row has no text at all.
func (l Label) records(keep func(cell string, label Label) bool) (records [][]string) {
	names := l.cellNames()
	for _, row := range l.Rows {
		record := make([]string, 2*len(names))
		for i, name := range names {
			if !keep(name, row[name]) {
				continue
			}
			for _, text := range row[name].texts(nil) {
				if record[i] == "" {
					record[i] = text
				} else {
					record[len(names)+i] = text
				}
			}
		}
		if cmp.Or(record...) == "" {
			return nil
		}
		records = append(records, record)
	}
	return records
}

// Label returns the value as a label for its page: the zero label unless it was found.
// Cells that failed are left out of their rows.
func (v Value) Label() (l Label) {
	if !v.Status.Found() {
		return l
	}
	if v.kind == Text {
		return Label{Text: v.Text}
	}
	for _, item := range v.Items {
		if v.kind == List {
			l.Items = append(l.Items, item.Text)
			continue
		}
		if v.kind == Elements {
			l.Nodes = append(l.Nodes, item.Node)
		}
		if item.Fields == nil {
			continue
		}
		row := Labels{}
		for name, cell := range item.Fields {
			if cell.Status != Failed {
				row[name] = cell.Label()
			}
		}
		l.Rows = append(l.Rows, row)
	}
	return l
}
