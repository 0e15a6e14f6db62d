package robust_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust"
)

// shelves returns a set that has seen three lists of books.
func shelves(t *testing.T) *robust.Set {
	t.Helper()
	list := func(books ...string) shown {
		var labels []string
		for _, b := range books {
			labels = append(labels, each("title=%s fee=%s", b))
		}
		return one(site(`<h1>New books</h1><div class="shelf">`+each(shelfRow, books...)+`</div>`), rows(labels...))
	}
	return learn(t, nil, list("Atlas £3", "Birds £14", "Clouds £7"), list("Gales £8", "Herons £11", "Inlets £4"), list("Jetties £9", "Kelp £2", "Loch £12"))
}

func wantValue(t *testing.T, set *robust.Set, page, want string) {
	t.Helper()
	result := set.Extract(parse(page, "https://library.test/b/later"), robust.ExtractOptions{})
	if got := result.Fields["value"]; render(got) != want {
		t.Errorf("got %s (%s), want %s", render(got), got.Reason, want)
	}
}

var booksAsData = `<script type="application/json">{"menu":[{"text":"Loans"},{"text":"Events"}],"page":{"books":[` +
	strings.TrimSuffix(each(`{"id":7,"title":%q,"fee":%q},`, newBooks...), ",") + `]}}</script>`

func TestAListThatMovesIntoJSONIsFound(t *testing.T) {
	wantValue(t, shelves(t), site(`<h1>New books</h1><div id="app"></div>`, booksAsData), shelfRead)
}

func TestAListThatStandsOnlyInJSONIsLearnt(t *testing.T) {
	set := learn(t, nil, one(site(`<div id="app"></div>`, booksAsData), rows("title=Dunes fee=£5", "title=Eels fee=£20", "title=Ferns fee=£6")))
	wantValue(t, set, site(`<div id="app"></div>`, strings.ReplaceAll(booksAsData, "Eels", "<Elms> & Oaks")), strings.Replace(shelfRead, "Eels", "<Elms> & Oaks", 1))
}

func TestListsInData(t *testing.T) {
	const suggested = `[{"title":"Atlas","fee":"£3"},{"title":"Birds","fee":"£14"}]`
	data := func(json string) string {
		return site(`<div id="app"></div>`, `<script type="application/json">`+json+`</script>`)
	}
	found := func(list string) string {
		return data(`{"found":{"books":` + list + `},"suggested":{"books":` + suggested + `}}`)
	}
	books := "[" + strings.TrimSuffix(each(`{"title":%q,"fee":%q,"shelf":"B4"},`, newBooks...), ",") + "]"
	label := rows("title=Dunes fee=£5", "title=Eels fee=£20", "title=Ferns fee=£6")
	set := learn(t, nil, one(found(books), label))
	for page, want := range map[string]string{
		found(`[null,{"title":"Kelp","fee":"£2","shelf":null}]`):       "[{fee=£2 title=Kelp}]",
		found(`[{"title":"Kelp","fee":null,"was":"£9","shelf":"A1"}]`): "[{fee=<absent> title=Kelp}]",
		data(`{"moved":{"volumes":` + books + `}}`):                    shelfRead,
	} {
		wantValue(t, set, page, want)
	}
	for _, page := range []string{found("[]"), found("null"), data(`{"found":{"count":0},"suggested":{"books":` + suggested + `}}`)} {
		if got := set.Extract(parse(page, ""), robust.ExtractOptions{}).Fields["value"]; got.Status.Found() {
			t.Errorf("an empty search gives %s", render(got))
		}
	}
	for _, json := range []string{
		`{"children":[` + each(`["$","Card","k",{"book":{"title":%q,"fee":%q}}],`, newBooks...) + `null]}`,
		`{"@context":"https://schema.org","@graph":[` + each(`{"@id":"#%[1]s","title":%[1]q,"fee":%q},`, newBooks...) +
			`{"@type":"ItemList","itemListElement":[{"item":{"@id":"#Dunes"}},{"item":{"@id":"#Eels"}},{"item":{"@id":"#Ferns"}}]}]}`,
	} {
		wantValue(t, learn(t, nil, one(data(json), label)), data(json), shelfRead)
	}
}

func TestAListThatVanishesFromAChangedPageFails(t *testing.T) {
	set := shelves(t)
	for name, main := range map[string]string{
		"a mount point":            `<h1>New books</h1><div id="app"></div>`,
		"a mount point in its box": `<h1>New books</h1><div class="shelf"><book-list src="/api/new"></book-list></div>`,
		"a spinner":                `<h1>New books</h1><div class="results"><span class="spinner">Loading</span></div>`,
	} {
		t.Run(name, func(t *testing.T) { wantValue(t, set, site(main), "<failed>") })
	}
}

func TestAColumnThatVanishesFromAChangedPageFails(t *testing.T) {
	page := site(`<h1>New books</h1><div class="shelf">` + each(`<article class="card"><h3>%s</h3><span data-widget="fee"></span></article>`, "Dunes", "Eels", "Ferns") + `</div>`)
	wantValue(t, shelves(t), page, "[{fee=<failed> title=Dunes},{fee=<failed> title=Eels},{fee=<failed> title=Ferns}]")
}

func TestATextThatGetsAnElementForEachLineIsReadWhole(t *testing.T) {
	const form = `<h1>Branch</h1><h2>Address</h2><div class="%s">%s</div><h2>Hours</h2><p>Nine to six</p>`
	old := func(lines ...string) shown {
		return one(site(fmt.Sprintf(form, "address", strings.Join(lines, "<br>"))), text(strings.Join(lines, " ")))
	}
	set := learn(t, nil, old("12 Mill Lane", "Upper Coll", "UC4 2PL"), old("3 Quay Street", "Port Annan", "PA1 9RT"))
	wantValue(t, set, site(fmt.Sprintf(form, "where", "<p>40 Orchard Road</p><p>Fenby</p><p>FB7 3QA</p>")), "40 Orchard Road Fenby FB7 3QA")
}

func TestLabelsThatAreRewordedTogetherLoseNoValue(t *testing.T) {
	old := func(shelf, pages, year string) shown {
		return one(facts("Shelf", shelf, "Pages", pages+" pp.", "Year", year), text(pages+" pp."))
	}
	set := learn(t, nil, old("B4", "212", "1998"), old("C1", "96", "2004"))
	wantValue(t, set, facts("Location", "D7", "Extent", "340 pp.", "Published", "2011"), "340 pp.")
}
