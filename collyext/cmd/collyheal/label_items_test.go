package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"golang.org/x/text/encoding/charmap"
)

// teaPages returns a page for each of some parts, with a title and a price before it.
func teaPages(parts ...string) (pages []string) {
	for i, part := range parts {
		pages = append(pages, fmt.Sprintf(`<html><body><nav><a href="/">Tea shop</a></nav><main><h1>%s</h1><p class="price">€%d.50</p>%s</main></body></html>`, teas[i+1], i+1, part))
	}
	return pages
}

// filled returns a form for each of some lines, whose parts are divided by bars.
func filled(form string, lines ...string) (parts []string) {
	for _, line := range lines {
		var values []any
		for value := range strings.SplitSeq(line, "|") {
			values = append(values, value)
		}
		parts = append(parts, fmt.Sprintf(form, values...))
	}
	return parts
}

func writeTo(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func (u user) pressSave() { u.do(chromedp.KeyEvent("s", chromedp.KeyModifiers(kb.ModifierCtrl))) }

func TestThePlaceThatWasClickedIsLearnt(t *testing.T) {
	const facts = `<div class="fact"><h4>Grown by</h4><span>%s</span></div><div class="fact"><h4>Packed by</h4><span>%s</span></div>
		<p class="styles"><b>Style:</b> <a href="/s">%s</a></p><p class="kinds"><b>Kinds:</b> <a href="/k">%s</a> <a href="/k">%s</a></p><p class="was">%s</p>`
	u, _, _ := labelFiles(t, teaPages(filled(facts,
		"Hill Estate|Hill Estate|Strong Black|Loose|Black|€1.50", "Lake Garden|Port Traders|Light Green|Bagged|Green|€9.00", "Mist Farm|Town Blenders|Roasted|Loose|Blue|€7.20")...)...)
	u.take(".fact:nth-of-type(2) span", "Text", "firm")
	u.take(".kinds a:last-child", "Text", "kind")
	u.take(".price", "Text", "")
	u.wantTable("Page|firm|kind|price", "1.html|Hill Estate labelled|Black labelled|€1.50 labelled",
		"2.html|Port Traders found|Green found|€2.50 found", "3.html|Town Blenders found|Blue found|€3.50 found")
}

func TestAPlaceThatNoLongerFitsIsAnError(t *testing.T) {
	u, path, _ := labelFiles(t, teaPages("")...)
	u.take(".price", "Text", "")
	u.save()
	for page, want := range map[string]string{
		`<main><h1>Tea</h1><p>Sold out</p><b>€1.50</b></main>`: `has "Sold out" instead`,
		`<h1>Tea</h1><p>€1.50</p>`:                             "selects nothing",
	} {
		writeTo(t, path("1.html"), page)
		said := call(t, exitFailed, "learn", path("x.yaml"), "--out", path("w.json")).stderr
		if !strings.Contains(said, `field "price" on `) || !strings.Contains(said, "its place /html/body/main/p "+want) {
			t.Errorf("learn says %s", said)
		}
	}
}

func TestLabellingOneFieldLeavesAnotherAlone(t *testing.T) {
	u, _, _ := labelFiles(t, teaPages(filled(`<p class="region">Region of %s</p>`, "Anhui", "Zhejiang", "Fujian")...)...)
	u.take("h1", "Text", "")
	u.point(".region", "Text")
	evaluate[bool](u, `value.value = 'Anhui', true`)
	u.call("region")
	u.correct(2, 1)
	u.take("h1", "Text", "")
	if got, want := u.table()[2], "Green Needle labelled|Zhejiang found"; !strings.HasSuffix(got, want) {
		t.Errorf("the second page has %s, want %s", got, want)
	}
}

func TestTheOnlyFieldCanBeLabelledAbsent(t *testing.T) {
	u, _, _ := labelFiles(t, teaPages(`<div class="facts"><span class="packer"><b>Packed by</b> <i>Hill Estate</i></span></div>`,
		`<div class="facts"><span class="grower"><b>Grown by</b> <i>Lake Garden</i></span></div>`)...)
	u.take(".packer i", "Text", "packer")
	u.correct(2, 1)
	u.change("#hint button")
	u.wantTable("Page|packer", "1.html|Hill Estate labelled", "2.html|labelled absent")
}

func TestANameInUseIsNeitherProposedNorReplacedUnasked(t *testing.T) {
	u, _, _ := labelFiles(t, teaPages(filled(`<p><a class="a" href="/maker/%s">Maker</a></p><p><a class="b" href="/guide/%[1]s">Guide</a></p>`, "1", "2")...)...)
	u.take(".a", "Link", "")
	u.take(".b", "Link", "")
	u.point("h1", "Text")
	u.click("#name")
	evaluate[bool](u, `document.getElementById('name').select(), true`)
	u.keys("link" + kb.Enter)
	u.wantTrouble(`"link" is already “https://teas.test/maker/1”`)
	if got, want := u.table()[1], "1.html|https://teas.test/maker/1 labelled|https://teas.test/guide/1 labelled"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	u.change("#replace")
	if got, want := u.table()[1], "1.html|Smoked Keemun labelled|https://teas.test/guide/1 labelled"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCorrectingALinkOffersTheLinkAndScrollsToIt(t *testing.T) {
	u, _, _ := labelFiles(t, teaPages(filled(strings.Repeat("<p>Steep it briefly.</p>", 80)+`<a class="maker" href="/maker/%s">Maker</a>`, "1", "2")...)...)
	u.take(".maker", "Link", "")
	const isInView = `(({top}) => top > 0 && top < frame.clientHeight)(` + scraped + `.querySelector('.maker').getBoundingClientRect())`
	for range 2 {
		u.correct(2, 1)
		u.until(isInView)
		evaluate[bool](u, `frame.contentWindow.scrollTo(0, 0), true`)
	}
	u.clickIn(scraped, ".maker")
	u.until(picking)
	u.call("")
	u.wantTable("Page|link", "1.html|https://teas.test/maker/1 labelled", "2.html|https://teas.test/maker/2 labelled")
}

func TestAnEditByHandOutlastsARestart(t *testing.T) {
	u, path, stop := labelFiles(t, teaPages("")...)
	u.take("h1", "Text", "")
	u.save()
	byHand := "# Mine.\n" + strings.Replace(textOf(t, path("x.yaml")), "title:", "name:", 1)
	writeTo(t, path("x.yaml"), byHand)
	u.take(".price", "Text", "")
	u.wantTrouble("x.yaml.bak")
	stop()
	address, _ := startLabel(t, "--out", path("x.yaml"))
	u.do(chromedp.Navigate(address))
	u.until(frameReady)
	if u.save(); textOf(t, path("x.yaml.bak")) != byHand || !strings.Contains(textOf(t, path("x.yaml")), "price:") {
		t.Errorf("the backup is\n%s", textOf(t, path("x.yaml.bak")))
	}
}

func TestSavingTakesWhatIsBeingTyped(t *testing.T) {
	u, path, _ := labelFiles(t, teaPages("")...)
	u.take("h1", "Text", "")
	u.point(".price", "Text")
	u.pressSave()
	u.until(`saved.open && warning.textContent.includes('you have not added it')`)
	u.keys(kb.Escape)
	u.until("!saved.open")

	u.click("#name")
	u.keys(kb.End + "_eur")
	u.pressSave()
	u.until(`saved.open && pick.hidden && !warning.textContent`)
	if saved := textOf(t, path("x.yaml")); !strings.Contains(saved, "price_eur:") {
		t.Errorf("the file is\n%s", saved)
	}
}

func TestANameThatIsBeingTypedOutlastsARedraw(t *testing.T) {
	for _, ending := range []string{kb.Enter, kb.Tab} {
		u, _, _ := labelFiles(t, teaPages("")...)
		u.take(".price", "Text", "")
		u.click(`[aria-label="Name of price"]`)
		u.keys(kb.End + "_eur")
		evaluate[bool](u, `window.typedIn = document.activeElement, import('./state.js').then(({update}) => update({})), true`)
		u.until("!typedIn.isConnected")
		u.changing(func() { u.keys(ending) })
		u.wantTable("Page|price_eur", "1.html|€1.50 labelled")
	}
}

func TestADoubleClickCountsOnce(t *testing.T) {
	u, _, _ := labelFiles(t, teaPages(`<p class="weight">100 g</p>`, "")...)
	for _, selector := range []string{"h1", ".price", ".weight"} {
		u.take(selector, "Text", "")
	}
	u.doubleClick(`[aria-label="Drop title"]`)
	u.changing(func() { u.keys("]") })
	u.doubleClick(`[aria-label="weight is not on this page"]`)
	u.wantTable("Page|price|weight", "1.html|€1.50 labelled|100 g labelled", "2.html|€2.50 found|labelled absent")
}

func TestAFailedWriteIsNotForgotten(t *testing.T) {
	u, path, stop := labelFiles(t, teaPages("")...)
	writeTo(t, path("wrappers"), "a file, and no folder")
	u.take("h1", "Text", "")
	u.click("#save")
	u.wantTrouble("The wrappers are not saved")
	u.do(chromedp.Reload())
	u.until(frameReady + " && progress.textContent === 'Not saved yet'")
	u.wantTrouble("The wrappers are not saved")
	if said := stop(); !strings.Contains(said, "The wrappers are not saved") {
		t.Errorf("the command says %q", said)
	}
}

func TestSavingKeepsTheRepairsThatAgree(t *testing.T) {
	u, path, _ := labelFiles(t, teaPages(filled(`<p class="weight">%s g</p>`, "100", "250")...)...)
	u.take("h1", "Text", "")
	u.take(".price", "Text", "")
	u.save()
	var rebuilt []string
	for n := 3; n <= 6; n++ {
		rebuilt = append(rebuilt, path(fmt.Sprint("new-", n, ".html")))
		writeTo(t, rebuilt[n-3], fmt.Sprintf(`<html><body><nav><a href="/">Tea shop</a></nav><main><h1>%s</h1><div class="buy"><b class="cost">€%d.50</b></div></main></body></html>`, teas[n], n))
	}
	wrappers := path("wrappers/x.json")
	call(t, exitDone, append([]string{"extract", wrappers, "--heal"}, rebuilt...)...)
	isRepaired := func() bool {
		return strings.Contains(call(t, exitDone, "extract", wrappers, rebuilt[0]).stdout, `"price":{"status":"primary"`)
	}
	if !isRepaired() {
		t.Fatal("there is no repair to keep")
	}

	u.take("h1 + p + p", "Text", "")
	u.change(`[aria-label="Drop weight"]`)
	if u.save(); !isRepaired() {
		t.Error("the repair is gone")
	}
	u.change(`[aria-label="Drop price"]`)
	u.click("#save")
	u.until(`saved.open && warning.textContent.includes('A repair of "price"')`)
}

func TestLabellingFromAddresses(t *testing.T) {
	site := http.NewServeMux()
	site.Handle("/old", http.RedirectHandler("/teas/new/", http.StatusMovedPermanently))
	site.HandleFunc("/teas/new/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=iso-8859-2")
		page, _ := charmap.ISO8859_2.NewEncoder().String(`<html><body><h1>Żółta herbata</h1><a href="guide">Guide</a></body></html>`)
		fmt.Fprint(w, page)
	})
	server := httptest.NewServer(site)
	defer server.Close()
	path := inNewFolder(t)
	address, stop := startLabel(t, server.URL+"/old", server.URL+"/missing", "--out", path("x.yaml"))
	u := newUser(t, address)
	u.take("h1", "Text", "")
	u.take("a", "Link", "")
	want := "{Title:Żółta herbata Link:" + server.URL + "/teas/new/guide}\n"
	if printed := runCrawler(t, u.save()); printed != want {
		t.Errorf("the crawler prints %s, want %s", printed, want)
	}
	if said := stop(); !strings.Contains(said, "left out") || !strings.Contains(said, "404") {
		t.Errorf("the command says %q", said)
	}
	server.Close()
	call(t, exitDone, "learn", path("x.yaml"), "--out", path("again.json")) // the copy stands alone
}

func TestStylesAndPicturesLoadWhenAsked(t *testing.T) {
	shop := newTeaShop(t)
	path := inNewFolder(t, "1.html", strings.Replace(teaPage(1), `src="/photos/1.png"`, `src="/blank.gif" data-lazy-src="/photos/1.png"`, 1))
	address, _ := startLabel(t, path("1.html"), "--out", path("x.yaml"), "--url", shop.URL+"/tea/1")
	u := newUser(t, address)
	if asked := shop.requests(); len(asked) > 0 {
		t.Errorf("unasked, it has loaded %q", asked)
	}
	u.click("#loads")
	u.until(frameReady + " && frame.dataset.ready.endsWith('true') && " + scraped + ".readyState === 'complete' && " + styled)
	if asked := strings.Join(shop.requests(), " "); asked != "/photos/1.png /shop.css" {
		t.Errorf("it has loaded %s", asked)
	}
}
