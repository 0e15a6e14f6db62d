package layout

import (
	"fmt"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// boxes returns so many elements, each with a name of its own.
func boxes(prefix string, count int) string {
	var html strings.Builder
	for i := range count {
		fmt.Fprintf(&html, `<p class="%s-%c%c"><a href="/">Link</a></p>`, prefix, 'a'+i/26, 'a'+i%26)
	}
	return html.String()
}

func parse(t *testing.T, source string) *page.Page {
	t.Helper()
	tree, err := dom.Parse([]byte(source), "")
	if err != nil {
		t.Fatal(err)
	}
	return page.New(read.NewPage(tree, ""))
}

func layoutOf(t *testing.T, source string, pages int) *Layout {
	t.Helper()
	var all []*page.Page
	for range pages {
		all = append(all, parse(t, source))
	}
	return New(all)
}

func TestOnlyWhatIsLostMakesAnotherLayout(t *testing.T) {
	const article = `<main class="story"><h1>Tides</h1><p class="lead">High water comes twice a day.</p><p class="body">It is later each time.</p></main>`
	frame := boxes("menu", 50)
	for name, c := range map[string]struct {
		pages int
		later string
		known bool
	}{
		"the same":                           {3, frame + article, true},
		"much that is new":                   {3, frame + article + boxes("offer", 80), true},
		"a few blocks are missing":           {3, boxes("menu", 46) + article, true},
		"a fifth is missing, after one page": {1, boxes("menu", 40) + article, true},
		"the same after thirty":              {30, boxes("menu", 40) + article, false},
		"all is renamed":                     {3, boxes("nav", 50) + article, false},
		"only the subject is renamed":        {3, frame + strings.ReplaceAll(article, `class="`, `class="new-`), false},
	} {
		layouts := []*Layout{layoutOf(t, frame+article, c.pages)}
		if fit := NewView(parse(t, c.later)).Best(layouts); fit.Known != c.known {
			t.Errorf("%s: known is %v, with %+v", name, fit.Known, fit.Names)
		}
	}
}

func TestTheMostSpecificLayoutWins(t *testing.T) {
	plain, rich := boxes("menu", 20), boxes("menu", 20)+boxes("tab", 20)
	layouts := []*Layout{layoutOf(t, plain, 3), layoutOf(t, rich, 3)}
	for i, source := range []string{plain, rich} {
		if fit := NewView(parse(t, source)).Best(layouts); fit.Layout != layouts[i] || !fit.Known {
			t.Errorf("page %d is not of its own layout", i)
		}
	}
}

func TestALossIsCountedOnlyOnceTheNameHasComeBack(t *testing.T) {
	const rating = 2
	with, without := schema.Marks{1, rating}, schema.Marks{1}
	counts := schema.CountsOf(with, with, with)
	if !countLosses(counts, []schema.Marks{without, without, without}).Constant().Has(rating) {
		t.Error("a name that has stopped is no longer missed")
	}
	if countLosses(counts, []schema.Marks{without, without, with}).Constant().Has(rating) {
		t.Error("a name that comes and goes is still constant")
	}
}
