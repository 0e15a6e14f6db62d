package locate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// Nearest returns up to three texts of the scope that resemble a label which is not
// on the page, by the pairs of characters that they share with it.
func (p *Page) Nearest(scope expr.Scope, text string) []string {
	const most = 3
	longest := 4*len(text) + 20 // a longer text has many pairs by chance
	want := pairs(text)
	scores := map[string]float64{}
	note := func(candidate string) {
		if candidate == "" || len(candidate) > longest || scores[candidate] > 0 {
			return
		}
		if score := want.Overlap(pairs(candidate)); score > 0 {
			scores[candidate] = score
		}
	}
	for n := scope.Node; n < scope.End; n++ {
		if size := len(p.text(n)); size > 0 && size <= longest && n != dom.Root {
			note(p.Text(n))
		}
		for _, name := range []string{"content", "href", "src"} {
			note(read.Reader{Attr: name, URL: read.IsURL(text)}.Text(p.Page, n))
		}
	}
	bestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) }
	return slices.SortedFunc(maps.Keys(scores), bestFirst)[:min(len(scores), most)]
}

func pairs(text string) read.TermSet {
	set, before := read.TermSet{}, ' '
	for _, r := range strings.ToLower(read.Fold(text)) + " " {
		set[string(before)+string(r)] = true
		before = r
	}
	return set
}
