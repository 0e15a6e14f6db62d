package robust_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust"
)

func TestALabelWithAPlaceIsReadThere(t *testing.T) {
	page := func(held, due string) string {
		return site(`<p><b>Held at</b> <i>`+held+`</i></p><p><b>Return to</b> <i>`+due+`</i></p>`, `<meta name="held" content="`+held+`">`)
	}
	set := learn(t, restless{}, one(page("Annex", "Annex"), robust.Label{Text: "Annex", At: "//p[2]/i"}))
	wantValue(t, set, page("Cellar", "Depot"), "Depot")
}

func TestTheSecondOfTwoIsNotTakenForTheLast(t *testing.T) {
	page := func(names ...string) string {
		return site(`<p class="topics">Topics - ` + each(`<a href="/t">%s</a>, `, names...) + `</p>`)
	}
	primary := learn(t, restless{}, one(page("Sea", "Air"), robust.Label{Text: "Air", At: "//p/a[2]"})).Fields()[0].Layouts[0].Wrappers[0]
	if !strings.HasSuffix(primary.XPath, "a[2]") {
		t.Errorf("the primary is %s", primary.XPath)
	}
}

func TestMetadataStaysARunnerUpOfAPlace(t *testing.T) {
	page := func(title string) string {
		return site(`<h2>`+title+`</h2>`, `<meta property="og:title" content="`+title+`">`)
	}
	wrappers := learn(t, restless{}, one(page("Tide Tables"), robust.Label{Text: "Tide Tables", At: "//h2"})).Fields()[0].Layouts[0].Wrappers
	if wrappers[0].Reader != "text" || !slices.ContainsFunc(wrappers, func(w robust.Wrapper) bool { return w.Reader == "attribute content" }) {
		t.Errorf("got %+v", wrappers)
	}
}

func TestABadPlaceNamesItsCause(t *testing.T) {
	page := site(each(shelfRow, "Atlas £3", "Birds £14", "Clouds £7"))
	struck := rows("title=Atlas fee=£3", "title=Clouds fee=£7")
	struck.Without = []string{"//div[@id='page']/div[2]"}
	for want, label := range map[string]robust.Label{
		"invalid XPath":               {Text: "Atlas", At: "//h3["},
		"selects nothing":             {Text: "Atlas", At: "//h4"},
		"selects 3 elements":          {Text: "Atlas", At: "//h3"},
		`has "Birds" instead`:         {Text: "Atlas", At: "//div[2]/h3"},
		"only a position or a number": struck,
	} {
		_, err := robust.Learn(t.Context(), examples(one(page, label)), robust.LearnOptions{})
		if _, namesField := errors.AsType[*robust.FieldError](err); !namesField || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnAddressMayBeTypedWithSpacesAndAccents(t *testing.T) {
	link := func(words string) string {
		return site(`<a class="like" href="/find?q=` + words + `">Similar books</a>`)
	}
	set := learn(t, nil, one(link("café noir"), text("https://library.test/find?q=café noir")))
	wantValue(t, set, link("thé vert"), "https://library.test/find?q=th%C3%A9%20vert")
}
