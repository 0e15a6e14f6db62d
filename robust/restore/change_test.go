package restore_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/restore"
)

// A nursery is a crawl of packets, with a process for each page.
type nursery struct {
	t     *testing.T
	store heal.Store
}

// newNursery has read the first dozen.
func newNursery(t *testing.T) nursery {
	n := nursery{t, heal.Memory()}
	for id := range 12 {
		n.read(id, packet(id))
	}
	return n
}

func (n nursery) read(id int, page string) *goquery.Document {
	n.t.Helper()
	template, doc := open(n.t, n.store), parse(page)
	report := template.Compare(restore.Page{Node: doc.Nodes[0], Address: fmt.Sprint("https://seeds.test/plant/", id)})
	report.Apply()
	save(n.t, template)
	return doc
}

// finds returns a sign for each of some pages: "+" if a selector finds anything on it, and otherwise "-".
func (n nursery) finds(selector string, change func(string) string, ids ...int) (signs string) {
	n.t.Helper()
	for _, id := range ids {
		signs += map[bool]string{true: "+", false: "-"}[n.read(id, change(packet(id))).Find(selector).Length() > 0]
	}
	return signs
}

func (n nursery) want(signs, selector string, change func(string) string, ids ...int) {
	n.t.Helper()
	if got := n.finds(selector, change, ids...); got != signs {
		n.t.Errorf("%s on pages %v: got %s, want %s", selector, ids, got, signs)
	}
}

func TestKnownTextsShowWhereAPartHasGone(t *testing.T) {
	n := newNursery(t)
	for id := 4; id < 12; id++ {
		doc := n.read(id, fmt.Sprintf(`<html><body><header class="k1"><h1 class="k2">%s week</h1></header>
			<main class="k3"><section class="k4"><p class="k5">%s</p><div class="k6"><i class="k7">%s</i></div></section></main></body></html>`,
			plantName(id+40), plantName(id), plantPrice(id)))
		if got := doc.Find(".name").Text(); got != plantName(id) && (got != "" || id == 11) {
			t.Errorf("plant %d is called %q, want %q", id, got, plantName(id))
		}
	}
}

var (
	unchanged = replace()
	costly    = replace(`"price"`, `"cost"`)
)

func TestASingleNameComesBackAfterAStreak(t *testing.T) {
	newNursery(t).want("--++", ".price", costly, 20, 21, 22, 23)
}

func TestASingleNameComesBackAtOnceAtAKnownAddress(t *testing.T) {
	newNursery(t).want("++", ".price", costly, 3, 20)
}

func TestNamesThatTakeTurnsAreVariety(t *testing.T) {
	n := newNursery(t)
	n.want("--", ".price", costly, 20, 21)
	n.want("+", ".price", unchanged, 22)
	n.want("-----", ".price", costly, 23, 24, 25, 26, 27)
}

// A crawl by category makes one name stop and another start.
func TestARenamingIsDroppedWhenTheOldNameReturns(t *testing.T) {
	n := newNursery(t)
	n.want("--++", ".price", costly, 20, 21, 22, 23)
	n.want("+", ".price", unchanged, 24)
	n.want("----", ".price", costly, 25, 26, 27, 28)
}

func TestARenamingThatKnownAddressesShowSurvivesAStalePage(t *testing.T) {
	n := newNursery(t)
	n.want("++++", ".price", costly, 0, 1, 2, 3)
	n.want("+", ".price", unchanged, 30)
	n.want("+", ".price", costly, 31)
}

func TestAStateThatChangesBackAtItsAddressIsNoRenaming(t *testing.T) {
	n := newNursery(t)
	n.want("++++", ".price", costly, 0, 1, 2, 3)
	n.want("+", ".price", unchanged, 1)
	n.want("-", ".price", costly, 31)
}

func TestASecondClassTakesALongerStreak(t *testing.T) {
	newNursery(t).want("-----++", ".up", replace("trend up", "trend rising"), 0, 1, 2, 3, 4, 5, 6)
}

func TestALateClassComesBackToo(t *testing.T) {
	long := replace(`class="price"`, `class="mt bold wide price"`)
	n := nursery{t, heal.Memory()}
	n.finds("h1", long, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)
	n.want("-----++", ".price", replace(`class="price"`, `class="mt bold wide cost"`), 20, 21, 22, 23, 24, 25, 26)
}

func TestAPartThatComesAndGoesIsNotGivenBack(t *testing.T) {
	n := nursery{t, heal.Memory()}
	for id := range 12 {
		n.finds("h1", map[bool]func(string) string{true: unchanged, false: rewrite(`<li class="height">.*?</li>`, "")}[id%2 == 0], id)
	}
	n.want("------", ".height", replace(`"height"`, `"spread"`), 20, 21, 22, 23, 24, 25)
}

func TestOneRenamingAfterAnother(t *testing.T) {
	n := newNursery(t)
	n.want("++++++", ".price", costly, 0, 1, 2, 3, 4, 5)
	n.want("++", ".price.cost", replace(`"price"`, `"sum"`), 0, 1)
	n.want("++", ".price.cost.sum", renameAllAfter(replace(`"price"`, `"sum"`)), 0, 1)
}

func renameAllAfter(change func(string) string) func(string) string {
	return func(page string) string { return renameAll(change(page)) }
}

func TestASiteMayServeTwoDesignsAtOnce(t *testing.T) {
	n := newNursery(t)
	for id := 20; id < 26; id++ {
		n.want("+", "span.price", renameAll, id)
		if page := packet(id + 10); render(n.read(id+10, page)) != render(parse(page)) {
			t.Error("a page of the old design was changed")
		}
	}
}

func TestWhatTheProgramReadsByNewNamesGetsNoOldOnes(t *testing.T) {
	changed := replace(`"card"`, `"tile"`, `"name"`, `"label"`, `"price"`, `"cost"`)(eightCards(50))
	doc := parse(changed)
	open(t, taught(t, eightCards)).Restore(doc.Nodes[0], "div.card", "div.tile")
	if cards, tiles := doc.Find("div.card").Length(), doc.Find("div.tile").Length(); cards != 0 || tiles != 8 {
		t.Errorf("%d cards and %d tiles", cards, tiles)
	}
}

func TestLaterPagesExtendTheDictionary(t *testing.T) {
	template := open(t, taught(t, eightCards))
	template.Restore(root(renameAll(rewrite(`<em.*?</em>`, "")(eightCards(40)))), selectors...)
	wantRestored(t, template, eightCards(50), renameAll(eightCards(50)))
}

func TestARealAddressIsNeverOverwritten(t *testing.T) {
	template := open(t, taught(t, eightCards))
	for first := 40; first < 80; first += 8 {
		wantUntouched(t, template, rewrite(`src="/photos/(\d+).jpg"`, `$0 data-zoom-src="/large/$1.jpg"`)(eightCards(first)))
	}
}

func TestAPostIsNotDressedAsAProduct(t *testing.T) {
	product := func(id int) string {
		return fmt.Sprintf(`<nav><a href="/">Home</a></nav><main><div class="packet"><h1 class="name">%s</h1><span class="price">%s</span>
<div class="about"><p>Sow %d seeds to a pot, and keep them damp.</p></div><button class="buy">Buy</button></div></main><footer><p>Posted on Mondays.</p></footer>`, plantName(id), plantPrice(id), id)
	}
	post := replace(`"packet"`, `"post"`, `"name"`, `"headline"`, `"price"`, `"date"`, `"about"`, `"story"`, `<button class="buy">Buy</button>`, `<a class="back" href="/blog">All posts</a>`)
	wantUntouched(t, open(t, taught(t, product)), post(product(50)))
}

func TestARebuiltPageAtAKnownAddressIsNotTakenForAnotherKind(t *testing.T) {
	n := newNursery(t)
	page := root(`<ul class="menu"><li>Herbs</li></ul><table><tr><td>Thyme</td><td>in stock</td></tr></table>`)
	report := open(t, n.store).Compare(restore.Page{Node: page, Address: "https://seeds.test/plant/3", Selectors: []string{"ul.menu"}})
	if !report.Changed() {
		t.Errorf("report = %+v", report)
	}
}

// Whatever the restyling, an element keeps its texts and attributes, and has none twice. Without a sign of the program's age it keeps its place and tag too.
func TestRewritingOnlyAdds(t *testing.T) {
	store := taught(t, eightCards)
	for seed := range uint64(40) {
		changed := restyle(cards(50, 5), seed, true)
		before, after := parse(changed).Find("*"), parse(changed)
		open(t, store).Restore(after.Nodes[0], "body")
		if after.Find("*").Length() != before.Length() || after.Find(".price").Length() != 5 {
			t.Fatalf("seed %d:\n%s", seed, render(after))
		}
		for i, n := range after.Find("*").Nodes {
			was := before.Nodes[i]
			isKept := slices.EqualFunc(was.Attr, n.Attr, func(a, b html.Attribute) bool {
				return a == b || a.Key == "class" && b.Key == "class" && strings.HasPrefix(b.Val, a.Val+" ")
			})
			if n.Data != was.Data || !isKept {
				t.Errorf("seed %d: %s %v has become %s %v", seed, was.Data, was.Attr, n.Data, n.Attr)
			}
		}
	}
}

func TestNumberedBoxesAreKnownByTheirFirstTexts(t *testing.T) {
	page := func(id int, order ...int) string {
		var boxes strings.Builder
		for _, i := range order {
			fmt.Fprintf(&boxes, `<div id="fact-%d" class="fact"><b>%s:</b> <span>%d cm</span></div>`, i+1, pick("Height Spread Depth", i), 10+(id*7+i*31)%80)
		}
		return framed(`<h1 class="plant">` + plantName(id) + `</h1>` + boxes.String())
	}
	doc := parse(renameAll(page(50, 2, 1)))
	open(t, taught(t, func(id int) string { return page(id, 0, 1, 2) })).Restore(doc.Nodes[0], "#fact-2")
	if got, want := doc.Find("#fact-2 span").Text(), parse(page(50, 1)).Find("span").Text(); got != want || doc.Find("#fact-1").Length() > 0 {
		t.Errorf("got %q, want %q", got, want)
	}
}
