package restore_test

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/restore"
)

func pick(words string, n int) string {
	all := strings.Fields(words)
	return all[n%len(all)]
}

func plantName(id int) string {
	return pick("Dwarf Giant Creeping Scarlet Alpine Woolly Sweet", id) + " " + pick("Thyme Fennel Poppy Sorrel Aster Yarrow Clover Lupin Sage Basil Flax", id)
}

func plantPrice(id int) string { return fmt.Sprintf("£%d.%d5", 2+id*7%9, id%10) }

func framed(content string) string {
	return `<!DOCTYPE html><html><head><title>Seed Drawer</title></head><body>
<div id="top"><a class="home" href="/">Seed Drawer</a><ul class="menu"><li><a href="/herbs">Herbs</a></li><li><a href="/flowers">Flowers</a></li><li><a href="/help">Help</a></li></ul></div>
<div id="main">` + content + `</div><div id="foot"><p class="small">Packets are posted on Mondays.</p></div></body></html>`
}

// cards returns a list page that starts at a plant. Every third has no badge.
func cards(first, count int) string {
	var list strings.Builder
	for id := first; id < first+count; id++ {
		badge := ""
		if id%3 != 0 {
			badge = `<em class="badge">` + pick("hardy edible scented native", id) + `</em>`
		}
		fmt.Fprintf(&list, `<div class="card" data-date="2024-03-%02d"><img class="photo" src="/photos/%d.jpg" alt=""><h2 class="name"><a href="/plant/%d">%s</a></h2>
<p class="about">Sow %d seeds to a pot, and keep them %s until they come up.</p><span class="price">%s</span>%s</div>`,
			1+id%28, id, id, plantName(id), 2+id%5, pick("damp warm shaded", id), plantPrice(id), badge)
	}
	return framed(fmt.Sprintf(`<h1>Seeds from %d</h1><div class="cards">%s</div><a class="next" href="/from/%d">More seeds</a>`, first, &list, first+count))
}

// table returns a page whose columns have no names, in some order.
func table(first int, order ...int) string {
	var rows strings.Builder
	for id := first; id < first+8; id++ {
		cells := []string{plantName(id), plantPrice(id), fmt.Sprintf("2024-03-%02d", 1+id%28)}
		rows.WriteString(`<tr class="line">`)
		for _, i := range order {
			rows.WriteString("<td>" + cells[i] + "</td>")
		}
	}
	return framed(`<h1>In stock</h1><table class="stock">` + rows.String() + `</table>`)
}

func parse(page string) *goquery.Document {
	doc, _ := goquery.NewDocumentFromReader(strings.NewReader(page)) // a string cannot fail to be read
	return doc
}

func render(doc *goquery.Document) string {
	page, _ := doc.Html()
	return page
}

// scrape is an ordinary crawler's callback.
func scrape(doc *goquery.Document) (lines []string) {
	for _, card := range doc.Find("div.card").EachIter() {
		lines = append(lines, strings.Join([]string{
			card.Find("h2.name").Text(), card.Find("h2.name a").AttrOr("href", ""), card.Find("span.price").Text(),
			card.Find("em.badge").Text(), card.Find("img.photo").AttrOr("src", ""), card.AttrOr("data-date", ""),
		}, "|"))
	}
	return append(lines, doc.Find("#main a.next").AttrOr("href", ""))
}

var selectors = []string{"div.card", "#main a.next"}

// restyle hashes every class and id as a build tool would. A bold one also swaps tags and adds wrappers.
func restyle(page string, seed uint64, bold bool) string {
	doc := parse(page)
	for _, s := range doc.Find("body [class], body [id]").EachIter() {
		n := s.Nodes[0]
		var hash uint32
		for i, a := range n.Attr {
			if a.Key == "class" || a.Key == "id" {
				hash = crc32.ChecksumIEEE(fmt.Append(nil, a.Val, seed))
				n.Attr[i].Val = fmt.Sprintf("x%x", hash)
			}
		}
		switch choice := rand.New(rand.NewPCG(seed, uint64(hash))).IntN(5); {
		case bold && choice == 0:
			s.WrapHtml(`<div></div>`)
		case bold && choice == 1 && slices.Contains([]string{"div", "span", "em"}, n.Data):
			n.DataAtom = map[string]atom.Atom{"div": atom.Section, "span": atom.Strong, "em": atom.I}[n.Data]
			n.Data = n.DataAtom.String()
		}
	}
	return render(doc)
}

func open(t testing.TB, store heal.Store) *restore.Template {
	t.Helper()
	template, err := restore.Open(t.Context(), store, "seeds")
	if err != nil {
		t.Fatal(err)
	}
	return template
}

// taught returns a store with the template of some pages.
func taught(t testing.TB, page func(first int) string) heal.Store {
	t.Helper()
	store := heal.Memory()
	template := open(t, store)
	for first := 1; first < 30; first += 8 {
		template.Restore(root(page(first)), selectors...)
	}
	save(t, template)
	return store
}

func save(t testing.TB, template *restore.Template) {
	t.Helper()
	if err := template.Save(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func eightCards(first int) string { return cards(first, 8) }

func root(page string) *html.Node { return parse(page).Nodes[0] }
