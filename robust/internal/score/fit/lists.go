package main

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// This file makes the changes that only a list can have.

// container returns the element that holds the rows: for a table, the whole of it.
func (s *scene) container() *html.Node {
	if parent := s.rows[0].Parent; parent.Data == "tbody" {
		return parent.Parent
	}
	return s.rows[0].Parent
}

// anyColumn draws a number which, modulo a row's length, is one of its columns.
func (s *scene) anyColumn() int { return s.rand.IntN(12) }

// lines returns the rows of a list with those like them, such as a table's headings.
func (s *scene) lines() (lines []*html.Node) {
	for _, n := range descendants(s.container()) {
		if slices.Contains(s.rows, n) || n.Data == "tr" && len(children(n)) == len(children(s.rows[0])) {
			lines = append(lines, n)
		}
	}
	return lines
}

// addColumn repeats a column, with other values and under another heading.
func (s *scene) addColumn(string) {
	from, to := s.anyColumn(), s.anyColumn()
	heading := s.phrase(1, 1)
	for _, line := range s.lines() {
		if cells := children(line); len(cells) > 1 {
			model := cells[from%len(cells)]
			cell := element(model.Data, strings.ToLower(heading), text(heading))
			if slices.Contains(s.rows, line) {
				setText(cell, s.another(textOf(model), 0.3+2*s.rand.Float64()))
			}
			insertBefore(cells[to%len(cells)], cell)
		}
	}
}

func (s *scene) swapColumns(string) {
	from, to := s.anyColumn(), s.anyColumn()
	for _, line := range s.lines() {
		if cells := children(line); len(cells) > 1 && from%len(cells) != to%len(cells) {
			insertBefore(cells[to%len(cells)], remove(cells[from%len(cells)]))
		}
	}
}

// shorten makes a list the last page of its kind.
func (s *scene) shorten() {
	kept := min(len(s.rows), 1+s.rand.IntN(6))
	for _, row := range s.rows[kept:] {
		remove(row)
	}
	for name, column := range s.truth {
		s.truth[name] = value{column.texts[:min(kept, len(column.texts))], true}
	}
	s.rows = s.rows[:kept]
}

func (s *scene) addOddRows(string) {
	for _, row := range s.rows {
		if s.chance(0.15) {
			setClass(row, "featured")
		}
		if s.chance(0.15) {
			insertAfter(row, element(row.Data, "promo", element("a", "", text(s.phrase(2, 6)))))
		}
	}
}

// addSuggestions shows a few rows again, with other texts, elsewhere on the page.
func (s *scene) addSuggestions(string) {
	list := s.container()
	block := element(list.Data, s.pick(attribute(list, "class"), s.word()))
	for _, row := range s.rows[:min(len(s.rows)/2, 2+s.rand.IntN(3))] {
		twin := clone(row)
		for _, n := range descendants(twin) {
			if words := strings.TrimSpace(n.Data); n.Type == html.TextNode && len(words) > 2 {
				n.Data = s.another(words, 0.5+s.rand.Float64())
			}
		}
		block.AppendChild(twin)
	}
	insertAfter(list, element("section", s.word(), element("h2", "", text(s.phrase(2, 3))), block))
}

// renameRows gives the rows new names, and perhaps their container too.
func (s *scene) renameRows(string) {
	class := s.word()
	if s.chance(0.5) {
		setClass(s.rows[0].Parent, s.word())
	}
	for _, row := range s.rows {
		setClass(row, class)
	}
}

// shadeRows gives every second row a name of its own.
func (s *scene) shadeRows(string) {
	class := s.word()
	for i := 1; i < len(s.rows); i += 2 {
		setClass(s.rows[i], class)
	}
}

// groupRows moves the later rows into a second container.
func (s *scene) groupRows(string) {
	list := s.rows[0].Parent
	if list == s.rows[len(s.rows)-1].Parent && list.Data != "body" {
		group := element(list.Data, s.word())
		for _, row := range s.rows[(len(s.rows)+1)/2:] {
			group.AppendChild(remove(row))
		}
		insertAfter(list, group)
	}
}

// splitRows makes two of each row.
func (s *scene) splitRows(string) {
	upper, lower := s.word(), s.word()
	at := s.anyColumn()
	for _, row := range s.rows {
		if cells := children(row); len(cells) > 1 {
			rest := element(row.Data, lower)
			for _, cell := range cells[1+at%(len(cells)-1):] {
				rest.AppendChild(remove(cell))
			}
			setClass(row, upper)
			insertAfter(row, rest)
		}
	}
}
