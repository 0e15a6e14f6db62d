package core

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/memory"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// Known is the value that a field had at some address. One of Text, Items and Rows is set.
type Known struct {
	Text  string
	Items []string
	Rows  []map[string]string
	// Partial says that Items or Rows are only some of the list.
	Partial bool
}

func (k Known) isEmpty() bool {
	return strings.TrimSpace(k.Text) == "" && len(k.Items)+len(k.Rows) == 0
}

// recentPages is how many of the memory's addresses are offered for a repair.
const recentPages = 8

// URLs returns the memory's latest addresses and those of the examples, the ones with most known fields first.
func (s *Set) URLs() (urls []string) {
	var all []string
	for _, v := range slices.Backward(s.memory.site.Visits) {
		if v.URL != "" && v.HasValues() && len(all) < recentPages {
			all = append(all, v.URL)
		}
	}
	for _, l := range s.file.Layouts {
		all = append(all, l.URLs...)
	}
	known := map[string]int{}
	for _, address := range all {
		if _, listed := known[address]; !listed {
			known[address] = len(s.KnownAt(address))
			urls = append(urls, address)
		}
	}
	slices.SortStableFunc(urls, func(a, b string) int { return known[b] - known[a] })
	return urls
}

// KnownAt returns the newest values that the set or its memory has for an address, by field.
func (s *Set) KnownAt(address string) map[string]Known {
	known := map[string]Known{}
	for _, f := range s.file.Fields {
		var oldestFirst []Known
		for _, v := range slices.Backward(f.Variants) {
			oldestFirst = append(oldestFirst, fromExamples(f, v, address))
		}
		for _, visit := range s.memory.site.Visits {
			if address != "" && visit.URL == address {
				oldestFirst = append(oldestFirst, fromVisit(f, visit.Fields[f.Name]))
			}
		}
		for _, k := range oldestFirst {
			if !k.isEmpty() {
				known[f.Name] = k
			}
		}
	}
	return known
}

func fromVisit(f *schema.Field, s memory.Sighting) Known {
	switch {
	case f.Kind == schema.Text && len(s.Texts) > 0:
		return Known{Text: s.Texts[0]}
	case f.Kind == schema.List:
		return Known{Items: s.Texts, Partial: len(s.Texts) < s.Count}
	case f.Kind == schema.Records:
		return Known{Rows: s.Rows, Partial: true}
	}
	return Known{}
}

func fromExamples(f *schema.Field, v *schema.Variant, address string) Known {
	if f.Kind == schema.Records {
		return Known{Rows: firstRows(v, address), Partial: true}
	}
	for _, seen := range v.Profile.Seen {
		texts := WholeTexts(seen)
		switch {
		case seen.URL != address || len(texts) == 0:
		case f.Kind == schema.Text, IsLeaf(f):
			return Known{Text: texts[0]}
		case f.Kind == schema.List:
			return Known{Items: texts, Partial: seen.Clipped}
		}
	}
	return Known{}
}

// firstRows puts rows together from the first few values of each cell. Those line up only for cells that no row lacks.
func firstRows(records *schema.Variant, address string) (rows []map[string]string) {
	for _, cell := range records.Cells {
		isInEveryRow := len(cell.Variants) == 1 && !cell.Profile().Optional && !cell.Above
		if cell.Kind != schema.Text || !isInEveryRow {
			continue
		}
		for r, seen := range cell.Profile().Seen {
			if seen.URL != address || len(seen.Texts) == 0 || seen.Texts[0] == schema.Lost {
				break
			}
			if r == len(rows) {
				rows = append(rows, map[string]string{})
			}
			if !seen.Clipped {
				rows[r][cell.Name] = seen.Texts[0]
			}
		}
	}
	return rows
}

// WholeTexts returns a value's texts, but for those that were too long to be kept whole.
func WholeTexts(seen schema.Seen) []string {
	return slices.DeleteFunc(slices.Clone(seen.Texts), func(text string) bool {
		return seen.Clipped && strings.HasSuffix(text, "…")
	})
}

// IsLeaf reports whether a field is one element that is wanted for its text, and so can be known by that text.
func IsLeaf(f *schema.Field) bool {
	v := f.Variants[0]
	isOneElement := f.Kind == schema.Elements && v.Profile.Single && len(v.Cells) == 0
	return isOneElement && !v.Profile.AnyLook(func(look *schema.Look) bool { return look.Tag == "a" || look.Tag == "img" })
}

// IsSuperseded reports whether a known value, though still within a node, seems to have been
// replaced: it is struck out, a new amount stands beside it, or another headline before it.
func (s *Set) IsSuperseded(on *read.Page, within dom.Node, text string) bool {
	history := layout.History{Layouts: s.informed.Layouts}
	isNew := func(r page.Rival) bool { return !history.HasText(schema.TextMark(r.Text)) }
	p := page.New(on)
	survey := p.Survey()
	for n := within + 1; n < p.End(within); n++ {
		isInnermost := p.Kind(n) == dom.Element && survey.Bottom(n) == n
		shown := survey.Of(n)
		isWhole := isInnermost && len(shown) <= 2*len(text) && read.Same(shown, text)
		isAmountInWords := isInnermost && len(shown) <= page.MaxLabelBytes && schema.Pattern(text) != "" && strings.Contains(shown, text)
		if !isWhole && !isAmountInWords {
			continue
		}
		isOvertaken := within == dom.Root && survey.Peers(n).First < n && schema.Pattern(text) == ""
		hasRival := slices.ContainsFunc(p.Rivals(read.Item{Node: n, Text: text}, p.Scope(within)), isNew)
		if isOvertaken || hasRival || survey.Inherited(n)&schema.Struck != 0 {
			return true
		}
	}
	return false
}
