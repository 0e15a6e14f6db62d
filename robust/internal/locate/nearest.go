package locate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// Nearest returns up to three texts of the scope that resemble a label which is not
// on the page, by the pairs of characters that they share with it.
func (p *Page) Nearest(scope expr.Scope, text string) []string {
	want := pairs(text)
	scores := map[string]float64{}
	note := func(candidate string) {
		if _, seen := scores[candidate]; seen || candidate == "" || len(candidate) > 4*len(text)+20 {
			return
		}
		have, shared := pairs(candidate), 0
		for pair := range have {
			if want[pair] {
				shared++
			}
		}
		scores[candidate] = float64(2*shared) / float64(len(want)+len(have))
	}
	for n := scope.Node; n < scope.End; n++ {
		if size := len(p.text(n)); size > 0 && size <= 4*len(text)+20 && n != dom.Root {
			note(p.Text(n))
		}
		for _, name := range []string{"content", "href", "src"} {
			note(read.Reader{Attr: name, URL: read.IsURL(text)}.Text(p.Page, n))
		}
	}
	var nearest []string
	for candidate, score := range scores {
		if score > 0 {
			nearest = append(nearest, candidate)
		}
	}
	slices.SortFunc(nearest, func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	return nearest[:min(len(nearest), 3)]
}

func pairs(text string) map[[2]rune]bool {
	set, before := map[[2]rune]bool{}, ' '
	for _, r := range strings.ToLower(read.Fold(text)) + " " {
		set[[2]rune{before, r}], before = true, r
	}
	return set
}
