package mdl_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/collyheal/collyheal/models/mdl"
	"github.com/collyheal/collyheal/robust/dom"
)

// The paper's section 4 finds "AUXa" on news sites.
func TestNewsPattern(t *testing.T) {
	front := parse(t, `<table><tr><td><font><a href="/1"><b>Dam</b> opens</a></font></td></tr></table>
		<ul><li><a href="/2">Rates fall</a> an hour ago<li><a href="/3">Rain <i>due</i></a></ul>`)
	sport := parse(t, `<h2>Sport</h2><a href="/4">Cup won</a><script>ignored()</script><table><tr><td>Also: <a href="/5">Cup lost</a></table>`)
	got, err := mdl.Patterns(t.Context(), []*dom.Tree{front, sport}, 1, mdl.WithAlphabet(mdl.Figure2))
	if err != nil {
		t.Fatal(err)
	}
	want := []mdl.Pattern{{Tokens: []string{"A", "U", "X", "a"}, Count: 5, Score: 5*4 + 4}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOptionsDecideTheBestPattern(t *testing.T) {
	page := parse(t, `<h1><a href="/">a</a></h1><h2><a href="/">b</a></h2><h3><a href="/">c</a></h3><h4><a href="/">d</a></h4>
		<ol><li><p>e<b>f</b></p></li></ol><hr><ol><li><p><span>g</span></p></li></ol>`)
	for name, c := range map[string]struct {
		option mdl.Option
		want   string
		score  float64
	}{
		"count":  {mdl.WithAlpha(0), "<a>UX</a>", 4 * 4},
		"length": {mdl.WithAlpha(10), "<ol><li><p>X</p></li></ol>", 2*7 + 10*7},
	} {
		got, err := mdl.Patterns(t.Context(), []*dom.Tree{page}, 1, c.option)
		if err != nil || got[0].String() != c.want || got[0].Score != c.score {
			t.Errorf("%s: got %#v, %v; want %s with %v", name, got, err, c.want, c.score)
		}
	}
}

func TestPatternsComeBestFirst(t *testing.T) {
	pages := []*dom.Tree{parse(t, shop(5))}
	all, err := mdl.Patterns(t.Context(), pages, 1000)
	if err != nil || len(all) < 10 || !slices.IsSortedFunc(all, func(a, b mdl.Pattern) int { return int(b.Score - a.Score) }) {
		t.Errorf("got %v, %v", all, err)
	}
	if none, err := mdl.Patterns(t.Context(), pages, -1); err != nil || len(none) > 0 {
		t.Errorf("asked for none, got %v, %v", none, err)
	}
}
