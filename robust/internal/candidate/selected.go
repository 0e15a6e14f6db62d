package candidate

import (
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// maxSelected bounds the values that are taken from a wrapper that now selects many.
const maxSelected = 4

// selected returns what the wrappers select, on the page and in its remembered markup, and what is offered.
func (s *Search) selected() (copies []Copy) {
	add := func(r read.Reader, items []read.Item, wrappers ...int) {
		c := Copy{Copy: s.Page.CopyOf(r, items), Wrappers: wrappers}
		c.Run, c.Column = s.Variant.Run, s.InRows() && s.Single()
		copies = append(copies, c)
	}
	for i, w := range s.Wrappers {
		for _, items := range s.values(w) {
			add(w.Reader, items, i)
		}
	}
	if s.Outlined.Items != nil {
		add(s.Outlined.Reader, s.Outlined.Items)
	}
	for _, c := range s.Offered {
		copies = append(copies, Copy{Copy: c, offered: true})
	}
	return copies
}

// values returns each value that a wrapper reads. In rows, the first match in each row is one, and the second another.
func (s *Search) values(w *schema.Wrapper) (values [][]read.Item) {
	if !s.Single() {
		var list []read.Item
		for _, scope := range s.Scopes {
			list = append(list, s.Run(s.Variant, w, scope)...)
		}
		if list == nil {
			return nil
		}
		return [][]read.Item{list}
	}
	most := maxSelected
	if w.Reader.JSON != (read.Route{}) {
		most = 1
	}
	for _, scope := range s.Scopes {
		items := s.Run(s.Variant, w, scope)
		for i, item := range items[:min(len(items), most)] {
			if i == len(values) {
				values = append(values, nil)
			}
			values[i] = append(values[i], item)
		}
	}
	return values
}
