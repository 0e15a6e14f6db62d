package main

import (
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A grade says how an answer compares with the truth, by the corpus's own rules.
type grade int

const (
	right grade = iota
	near        // the same thing cut differently
	wrong
	missed
)

// Shares of a list's items that make it right, and of its words that make it near.
const (
	rightItems = 0.9
	nearWords  = 0.75
)

func gradeOf(want value, got []string) grade {
	switch {
	case len(got) == 0 && len(want.texts) == 0:
		return right
	case len(got) == 0:
		return missed
	case len(want.texts) == 0:
		return wrong
	case agreement(want.texts, got) >= rightItems:
		return right
	case want.list && wordOverlap(want.texts, got) >= nearWords, !want.list && recut(want.texts[0], got[0]):
		return near
	}
	return wrong
}

// agreement is the share of two lists' items that lie on their longest common subsequence.
func agreement(a, b []string) float64 {
	if len(a) > 2*len(b) || len(b) > 2*len(a) {
		return 0
	}
	folded := make([]string, len(b))
	for j := range b {
		folded[j] = read.Fold(b[j])
	}
	longest := make([]int, len(b)+1)
	for _, text := range a {
		text, diagonal := read.Fold(text), 0
		for j := range b {
			next := max(longest[j], longest[j+1])
			if text == folded[j] {
				next = diagonal + 1
			}
			diagonal = longest[j+1]
			longest[j+1] = next
		}
	}
	return float64(2*longest[len(b)]) / float64(len(a)+len(b))
}

// wordOverlap is the share of two lists' words that both have.
func wordOverlap(a, b []string) float64 {
	ours, theirs := distinctWords(a), distinctWords(b)
	both := 0
	for _, word := range ours {
		if _, found := slices.BinarySearch(theirs, word); found {
			both++
		}
	}
	return float64(both) / float64(max(1, len(ours)+len(theirs)-both))
}

func distinctWords(texts []string) []string {
	divides := func(r rune) bool { return !read.HasLetter(string(r)) && !read.HasDigit(string(r)) }
	return slices.Compact(slices.Sorted(strings.FieldsFuncSeq(strings.ToLower(strings.Join(texts, " ")), divides)))
}

func eitherContains(a, b string) bool { return strings.Contains(a, b) || strings.Contains(b, a) }

var pictureSize = regexp.MustCompile(`-(\d+x\d+|scaled)$`)

// recut reports whether two texts are one picture in two sizes, or one is most of the other.
func recut(want, got string) bool {
	const shortestName, shortestText = 8, 6 // shorter ones agree by chance
	if read.IsURL(want) {
		name := func(address string) string {
			address, _, _ = strings.Cut(address, "?")
			return pictureSize.ReplaceAllString(strings.TrimSuffix(path.Base(address), path.Ext(address)), "")
		}
		return len(name(want)) >= shortestName && name(want) == name(got)
	}
	short, long := strings.ToLower(read.Fold(want)), strings.ToLower(read.Fold(got))
	if len(short) > len(long) {
		short, long = long, short
	}
	return len(short) >= shortestText && 2*len(short) >= len(long) && strings.Contains(long, short)
}

// matchRows returns for each row the record that it shows, or nil. They must come in order.
func matchRows(p *read.Page, rows []expr.Scope, records []map[string]string) []map[string]string {
	const lookAhead, maxRowBytes = 6, 1 << 16
	matched := make([]map[string]string, len(rows))
	for i, row := range rows {
		text := read.Fold(p.RunText(row))
		for n := row.Node; n < row.End && len(text) < maxRowBytes; n++ {
			for _, name := range []string{"href", "title"} {
				if value, _ := p.Attr(n, name); value != "" {
					text += read.Fold(value + p.Resolve(value))
				}
			}
		}
		isLacking := func(cell string) bool { return !strings.Contains(text, read.Fold(cell)) }
		isShown := func(record map[string]string) bool {
			return !slices.ContainsFunc(slices.Collect(maps.Values(record)), isLacking)
		}
		if k := slices.IndexFunc(records[:min(len(records), lookAhead)], isShown); k >= 0 {
			matched[i] = records[k]
			records = records[k+1:]
		}
	}
	return matched
}

// rowsCredit is 1 for rows that show the records, and less if there are a few others among them.
func rowsCredit(matched []map[string]string, records int) float64 {
	const nearRecall, nearPrecision, rightPrecision = 0.8, 0.6, 0.8
	precision := read.Share(matched, func(record map[string]string) bool { return record != nil })
	switch recall := precision * float64(len(matched)) / float64(max(1, records)); {
	case recall < nearRecall || precision < nearPrecision:
		return 0
	case recall < rightItems || precision < rightPrecision:
		return nearCredit
	}
	return 1
}

// unknown is the credit of cells in rows that are no records.
const unknown = -1

// columnCredit is the square of the share of the query's cells that the items are, if nearly all of them are right.
func columnCredit(q *candidate.Query, items []read.Item, truth map[dom.Node]map[string]string) float64 {
	const nearlyAll = 0.85
	credits := [...]float64{right: 1, near: nearCredit, wrong: 0}
	want := func(row expr.Scope) string { return truth[row.Node][q.Field.Name] }
	var credit, good, judged float64
	for _, item := range items {
		if row := q.ScopeAround(item.Node); truth[row.Node] != nil { // any other row is dropped later
			grade := gradeOf(valueOf(want(row)), []string{item.Text})
			credit += credits[grade]
			good += read.Bit(grade != wrong)
			judged++
		}
	}
	if judged == 0 {
		return unknown
	}
	if good < nearlyAll*judged {
		return 0
	}
	filled := read.Share(q.Scopes, func(row expr.Scope) bool { return want(row) != "" })
	return math.Pow(credit/float64(len(q.Scopes))/filled, 2)
}
