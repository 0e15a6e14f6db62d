package locate

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A Sign is what sets a row apart from the rest of its list: a feature that it has, or one that it lacks.
// It holds on other pages too, so it is never a position or a number.
type Sign struct {
	feature
	lacked bool
}

// A feature is a name in or around a row, without its digits.
type feature struct {
	where whereabouts
	name  string
}

// The nearer a feature is to the row itself, the less likely it is to differ by chance.
type whereabouts int

const (
	onRow whereabouts = iota
	aroundRow
	inRow
)

// comparedRows of a long list stand for all.
const comparedRows = 200

// SignOf returns what sets one row apart from some others, which may include it.
// Of several signs it takes the nearest, and of those the one that the fewest rows share.
func SignOf(t *dom.Tree, row dom.Node, rows []dom.Node) (best Sign, found bool) {
	rows = slices.Compact(slices.Sorted(slices.Values(append(slices.Clip(rows), row))))
	own, _ := slices.BinarySearch(rows, row)
	if len(rows) > comparedRows {
		from := min(max(0, own-comparedRows/2), len(rows)-comparedRows)
		rows = slices.Concat(rows[from:from+comparedRows], rows[:1], rows[len(rows)-1:])
		own -= from
	}
	var features []feature
	holders := map[feature][]bool{}
	for i, n := range rows {
		for _, f := range featuresOf(t, n) {
			if holders[f] == nil {
				features = append(features, f)
				holders[f] = make([]bool, len(rows))
			}
			holders[f][i] = true
		}
	}
	fewest := 0
	for _, f := range features {
		has := holders[f]
		alike := len(slices.DeleteFunc(slices.Clone(has), func(other bool) bool { return other != has[own] }))
		isLackedByMost := !has[own] && 2*alike > len(rows)
		if alike == len(rows) || isLackedByMost || alternates(has[:min(len(has), comparedRows)]) {
			continue
		}
		if !found || cmp.Or(cmp.Compare(f.where, best.where), cmp.Compare(alike, fewest)) < 0 {
			best, fewest, found = Sign{f, !has[own]}, alike, true
		}
	}
	return best, found
}

// Marks reports whether a row has the sign.
func (s Sign) Marks(t *dom.Tree, row dom.Node) bool {
	return slices.Contains(featuresOf(t, row), s.feature) != s.lacked
}

// alternates reports whether every second row has something, as stripes do.
func alternates(has []bool) bool {
	const fewestRows = 6 // of fewer, two adverts may stand so by chance
	for i := 1; i < len(has); i++ {
		if has[i] == has[i-1] {
			return false
		}
	}
	return len(has) >= fewestRows
}

func featuresOf(t *dom.Tree, row dom.Node) (features []feature) {
	const levelsAround = 3
	add := func(where whereabouts, name string) {
		if !namesPosition(name) {
			features = append(features, feature{where, strings.Join(strings.FieldsFunc(name, unicode.IsDigit), "")})
		}
	}
	addClasses := func(where whereabouts, n dom.Node) {
		for _, token := range expr.Classes(t, n) {
			add(where, "."+token)
		}
	}
	add(onRow, t.Tag(row))
	addClasses(onRow, row)
	for _, a := range t.Attrs(row) {
		if a.Key != "class" && a.Key != "style" {
			add(onRow, "@"+a.Key)
		}
	}
	for up, level := t.Parent(row), 0; up > dom.Root && level < levelsAround; up, level = t.Parent(up), level+1 {
		addClasses(aroundRow, up)
		id, _ := t.Attr(up, "id")
		add(aroundRow, "#"+id)
		add(aroundRow, "under "+headingBefore(t, up))
	}
	for n := row + 1; n < t.End(row); n++ {
		addClasses(inRow, n)
		if t.Parent(n) == row && t.Kind(n) == dom.Element {
			add(inRow, t.Tag(n))
		}
	}
	return features
}

var positionWords = strings.Fields("first last odd even left middle center right")

// namesPosition reports whether a class only says where its row stands.
func namesPosition(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	isPosition := func(word string) bool { return slices.Contains(positionWords, word) }
	return strings.HasPrefix(name, ".") && slices.ContainsFunc(words, isPosition)
}

// headingBefore returns the text of the element right before n, if that is a heading.
func headingBefore(t *dom.Tree, n dom.Node) string {
	if before := expr.ElementBefore(t, n); before != dom.None && read.IsHeading(t.Tag(before)) {
		return t.Text(before)
	}
	return ""
}
