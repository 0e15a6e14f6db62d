package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var teas = []string{"", "Smoked Keemun", "Green Needle", "Winter Oolong", "Red Bush", "Silver Tip", "Roasted Twig"}

// teaPage lacks its rating for tea 3.
func teaPage(n int) string {
	rating := fmt.Sprintf(`<p>Rating: <b class="stars">4.%d</b></p>`, n)
	if n == 3 {
		rating = ""
	}
	return fmt.Sprintf(`<html><head><title>Tea shop</title><link rel="stylesheet" href="/shop.css">
<script type="application/ld+json">{"@type":"Product","gtin13":"400000000000%[1]d"}</script></head><body><nav><a href="/">Tea shop</a></nav><main>
<h1>%[2]s</h1><img class="photo" src="/photos/%[1]d.png" width="60" height="40"><p class="buy">Only <span class="price">€%[1]d.50</span></p>
<p class="weight">Tin of %[1]d00 g, loose</p>%[3]s<p><a class="maker" href="/makers/%[1]d">The garden</a></p></main></body></html>`, n, teas[n], rating)
}

func teaList(first int) string {
	var rows strings.Builder
	for n := first; n < first+4; n++ {
		if n == first+2 {
			rows.WriteString(`<li class="tea advert"><a class="name" href="/gifts">Gift cards</a> <span class="price">€25.00</span></li>`)
		}
		fmt.Fprintf(&rows, `<li class="tea"><a class="name" href="/tea/%d">%s</a> <span class="price">€%[1]d.50</span></li>`, n, teas[n])
	}
	return `<html><body><nav><a href="/">Tea shop</a> <a href="/help">Help</a></nav><h1>All teas</h1><ul class="teas">` + rows.String() + `</ul></body></html>`
}

// inNewFolder writes some files, given as names and contents by turns, and returns a function that gives their paths.
func inNewFolder(t *testing.T, files ...string) func(name string) string {
	dir := t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		if err := os.WriteFile(filepath.Join(dir, pair[0]), []byte(pair[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return func(name string) string { return filepath.Join(dir, name) }
}

func textOf(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// A teaShop notes what is asked of it.
type teaShop struct {
	*httptest.Server
	mu    sync.Mutex
	asked []string
}

func newTeaShop(t *testing.T) *teaShop {
	s := &teaShop{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.asked = append(s.asked, r.URL.Path+r.Referer())
		if n, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/tea/")); err == nil {
			fmt.Fprint(w, teaPage(n))
		} else if r.URL.Path == "/shop.css" {
			w.Header().Set("Content-Type", "text/css")
			fmt.Fprint(w, "h1 { color: rgb(1, 2, 3) }")
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *teaShop) requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(s.asked)))
}

const styled = `frame.contentWindow.getComputedStyle(` + scraped + `.querySelector('h1')).color === 'rgb(1, 2, 3)'`

// runCrawler builds the program that the page has shown, and returns what it prints.
func runCrawler(t *testing.T, code string) string {
	path := inNewFolder(t, "main.go", code)
	var logged strings.Builder
	crawler := exec.CommandContext(t.Context(), "go", "run", path("main.go"))
	crawler.Stderr = &logged
	output, err := crawler.Output()
	if err != nil {
		t.Fatalf("%v\n%s\n%s", err, &logged, code)
	}
	return string(output)
}

func TestLabelAProduct(t *testing.T) {
	shop, path := newTeaShop(t), inNewFolder(t)
	address, _ := startLabel(t, shop.URL+"/tea/1", shop.URL+"/tea/2", shop.URL+"/tea/3", "--out", path("tea.yaml"))
	u := newUser(t, address)
	u.until(styled)

	u.point("h1", "Text")
	u.call("")
	u.point(".price", "Text")
	u.call("")
	u.point(".stars", "Text")
	u.call("")
	u.wantTable("Page|title|price|rating",
		shop.URL+"/tea/1|Smoked Keemun labelled|€1.50 labelled|4.1 labelled",
		shop.URL+"/tea/2|Green Needle found|€2.50 found|4.2 found",
		shop.URL+"/tea/3 label next|Winter Oolong found|€3.50 found|not on the page")
	if marked := evaluate[int](u, scraped+`.querySelectorAll('[data-collyheal-value]').length`); marked != 3 {
		t.Errorf("%d values are marked", marked)
	}

	u.point("img", "Picture")
	u.call("")
	u.point("a.maker", "Link")
	u.call("maker")
	evaluate[bool](u, `(() => { const text = %s.querySelector('.weight').firstChild; %[1]s.getSelection().setBaseAndExtent(text, 7, text, 12); text.parentNode.click(); return true })()`, scraped)
	u.until(picking + ` && value.value === '100 g'`)
	u.call("")
	u.click("#search")
	u.keys("gtin")
	u.until(`hits.dataset.words === 'gtin'`)
	u.keys(kb.Enter)
	u.until(picking)
	u.call("")

	u.change("#next button")
	u.change(`[aria-label="rating is not on this page"]`)
	if got, want := u.table()[3], fmt.Sprintf("labelled absent|%s/photos/3.png found|%[1]s/makers/3 found|300 g found|4000000000003 found", shop.URL); !strings.HasSuffix(got, want) {
		t.Errorf("the third page has\n%s\nwant\n%s", got, want)
	}

	want := fmt.Sprintf("{Title:Smoked Keemun Price:€1.50 Rating:4.1 Picture:%s/photos/1.png Maker:%[1]s/makers/1 Weight:100 g Gtin13:4000000000001}\n", shop.URL) +
		fmt.Sprintf("{Title:Winter Oolong Price:€3.50 Rating: Picture:%s/photos/3.png Maker:%[1]s/makers/3 Weight:300 g Gtin13:4000000000003}\n", shop.URL)
	if code := u.save(); runCrawler(t, code) != want || !strings.Contains(code, `"rating,optional"`) {
		t.Errorf("the crawler prints %s\n%s", runCrawler(t, code), code)
	}
	shop.Close() // what was saved stands alone
	if status := run(t.Context(), []string{"learn", path("tea.yaml"), "--out", path("again.json")}, nil, io.Discard, io.Discard); status != exitDone ||
		textOf(t, path("again.json")) != textOf(t, path("wrappers/tea.json")) {
		t.Errorf("learn ends with %d, or makes other wrappers of the saved examples", status)
	}
	if asked := strings.Join(shop.requests(), " "); strings.Contains(asked, "http") {
		t.Errorf("a request has a referrer: %s", asked)
	}
}

func TestLabelAList(t *testing.T) {
	path := inNewFolder(t, "1.html", teaList(1), "2.html", teaList(3))
	address, _ := startLabel(t, path("1.html"), path("2.html"), "--out", path("teas.json"), "--url", "https://teas.test/all")
	u := newUser(t, address)
	u.point("li:nth-child(2) .price", "List of 5 rows")
	u.call("teas")
	u.change(`[aria-label="Drop link"]`)
	u.click(`[aria-label="Name of price"]`)
	u.changing(func() { u.keys(kb.End + "_eur" + kb.Enter) })
	u.change(`[aria-label="Row 3 does not belong"]`)
	rows := []string{"|name|price_eur", "Strike out|Smoked Keemun|€1.50", "Strike out|Green Needle|€2.50", "Strike out|Winter Oolong|€3.50", "Strike out|Red Bush|€4.50"}
	u.wantTable(rows...)

	u.change("#undo")
	u.wantTable(slices.Insert(slices.Clone(rows), 3, "Strike out|Gift cards|€25.00")...)
	u.change("#redo")
	u.point("li:nth-child(2) a", "Link")
	u.call("page")
	u.changing(func() { u.keys("]") })
	u.wantTable("|name|price_eur|page", "Strike out|Winter Oolong|€3.50|https://teas.test/tea/3", "Strike out|Red Bush|€4.50|https://teas.test/tea/4",
		"Strike out|Silver Tip|€5.50|https://teas.test/tea/5", "Strike out|Roasted Twig|€6.50|https://teas.test/tea/6")

	// For files, --url is only what their links start from, so the crawler reads the files and asks for addresses.
	code := u.save()
	if printed := runCrawler(t, code); !strings.Contains(printed, "{Name:Red Bush PriceEur:€4.50 Page:https://teas.test/tea/4}") || !strings.Contains(code, "Fill in") {
		t.Errorf("the crawler prints %s\n%s", printed, code)
	}
}

func TestEditASavedFile(t *testing.T) {
	const before = `# Teas of the shop.
version: 1
examples:
  # The usual page.
  - page: 1.html
    url: https://teas.test/tea/1
    fields:
      title: Smoked Keemun # the heading
      sizes: [Tin, '...']
      price: Only €1.50
      gone: null
`
	path := inNewFolder(t, "1.html", teaPage(1), "2.html", teaPage(2), "tea.yaml", before)
	args := []string{path("2.html"), path("1.html"), "--out", path("tea.yaml")}
	address, stop := startLabel(t, args...)
	u := newUser(t, address)
	if u.save(); textOf(t, path("tea.yaml")) != before {
		t.Errorf("opened and saved, the file is\n%s", textOf(t, path("tea.yaml")))
	}

	// A click on a value in the table sets out to correct it.
	for _, page := range []string{"1", "2"} {
		u.click("tbody tr:nth-child(" + page + ") td:nth-child(4) button")
		u.until(frameReady + " && frame.dataset.ready.startsWith('pages/' + (" + page + " - 1))")
		u.point(".price", "Text")
		u.call("")
	}
	table := u.table()
	u.do(chromedp.Reload())
	u.until(frameReady)
	u.wantTable(table...)

	if stderr := stop(); !strings.Contains(stderr, "not saved") || textOf(t, path("tea.yaml")) != before {
		t.Errorf("the command says %q, or has changed the file", stderr)
	}
	u.until(`trouble.textContent.includes('The command has ended')`)
	address, _ = startLabel(t, args...)
	u.do(chromedp.Navigate(address))
	u.until(frameReady)
	u.save()
	const placed = "{text: €%d.50, at: '/html/body/main/p[1]/span'}"
	want := strings.NewReplacer("version: 1", "version: 2", "Only €1.50", fmt.Sprintf(placed, 1)).Replace(before) +
		"  - page: 2.html\n    fields:\n      price: " + fmt.Sprintf(placed, 2) + "\n"
	if _, err := os.Stat(path("tea.yaml.draft")); textOf(t, path("tea.yaml")) != want || err == nil {
		t.Errorf("the draft is left, or the file is\n%s", textOf(t, path("tea.yaml")))
	}
}

func TestCorrectingAListNeverLosesIt(t *testing.T) {
	var rows strings.Builder
	for n := 1; n <= 5; n++ {
		fmt.Fprintf(&rows, `<tr><td><a href="/tea/%d">%s</a>, loose</td><td>€%[1]d.50</td></tr>`, n, teas[n])
	}
	path := inNewFolder(t, "1.html", "<h1>Teas</h1><table><tr><th>Tea</th><th>Price</th></tr>"+rows.String()+"</table>")
	address, _ := startLabel(t, path("1.html"), "--out", path("teas.yaml"))
	u := newUser(t, address)
	u.point("td:nth-child(2)", "List of 5 rows")
	u.call("teas")
	u.change(`[aria-label="Drop link"]`)

	u.click("tbody tr:nth-child(1) td:nth-child(2) button")
	u.point("a", "Text")
	u.call("")
	want := []string{"|tea|price"}
	for n := 1; n <= 5; n++ {
		want = append(want, fmt.Sprintf("Strike out|%s|€%d.50", teas[n], n))
	}
	u.wantTable(want...)

	u.click(`[aria-label="Row 3 does not belong"]`)
	u.until(`trouble.textContent.includes('sets that row apart')`)
	u.wantTable(want...)
}

func TestSavingLosesNoOtherWork(t *testing.T) {
	path := inNewFolder(t, "1.html", teaPage(1), "real.yaml", "")
	if err := os.Symlink("real.yaml", path("tea.yaml")); err != nil {
		t.Skip(err)
	}
	args := []string{path("1.html"), "--out", path("tea.yaml")}
	address, stop := startLabel(t, args...)
	u := newUser(t, address)
	u.point("h1", "Text")
	u.call("")
	u.save()
	edit := func(line string) string {
		text := textOf(t, path("real.yaml")) + "      " + line + "\n"
		if err := os.WriteFile(path("real.yaml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return text
	}
	byHand := edit("price: €1.50")

	u.click(`[aria-label="Name of title"]`)
	u.keys(kb.End + "_text")
	u.do(chromedp.KeyEvent("s", chromedp.KeyModifiers(kb.ModifierCtrl)))
	u.until(`saved.open && warning.textContent.includes('tea.yaml.bak')`)
	if saved := textOf(t, path("real.yaml")); !strings.Contains(saved, "title_text:") || textOf(t, path("tea.yaml.bak")) != byHand {
		t.Errorf("the edit by hand is not in the backup, or the file is\n%s", saved)
	}

	u.keys(kb.Escape)
	u.point(".stars", "Text")
	u.call("")
	stop()
	edit("price: €1.50")
	if err := os.Chtimes(path("tea.yaml.draft"), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	_, stop = startLabel(t, args...)
	if stderr := stop(); !strings.Contains(stderr, "tea.yaml.bak") || !strings.Contains(textOf(t, path("tea.yaml.bak")), "rating:") {
		t.Errorf("the older draft is lost: %s", stderr)
	}
}

func TestAPageRunsNothingAndItsTextStaysText(t *testing.T) {
	const markup = `<img src=x onerror="document.title='ran'"></script><b>bold</b>`
	shop := newTeaShop(t)
	ran := fmt.Sprintf(`top.document.title='ran'; fetch('%s/ran')`, shop.URL)
	path := inNewFolder(t, "1.html", fmt.Sprintf(`<html><head><meta http-equiv="refresh" content="0;url=%[1]s/moved"><meta name="referrer" content="unsafe-url">
<link rel="stylesheet" href="/shop.css" referrerpolicy="unsafe-url"><link rel="prefetch" href="/early"><script>%[2]s</script><script src="/app.js"></script></head>
<body onload="%[2]s"><h1 onclick="%[2]s">%[3]s</h1><img src="/photo.png" onerror="%[2]s"><a id="script" href="javascript:%[2]s">Run</a> <a id="away" href="/away" ping="/ping">Away</a>
<svg><script>%[2]s</script></svg><iframe src="/frame"></iframe><object data="/object"></object><noscript><img src="/pixel"></noscript>
<form action="/post"><button>Send</button></form></body></html>`, shop.URL, ran, strings.NewReplacer("<", "&lt;").Replace(markup)))
	address, _ := startLabel(t, path("1.html"), "--out", path("out.yaml"), "--url", shop.URL+"/tea/1")
	u := newUser(t, address)
	poke := func() {
		for _, selector := range []string{"#script", "#away", "button"} {
			u.point(selector, "Text")
			u.keys(kb.Escape)
		}
	}
	poke()
	u.point("h1", "Text")
	u.call(`<i>"名前"`)
	u.wantTable(`Page|<i>"名前"`, "1.html|"+markup+" labelled")
	if asked := shop.requests(); len(asked) > 0 {
		t.Errorf("unasked, it has loaded %q", asked)
	}

	u.click("#loads")
	u.until(frameReady + " && frame.dataset.ready.endsWith('true') && " + scraped + ".readyState === 'complete' && " + styled)
	poke()
	code := u.save()
	if asked := shop.requests(); !slices.Equal(asked, []string{"/photo.png", "/shop.css"}) {
		t.Errorf("it has loaded %q", asked)
	}
	if evaluate[bool](u, `document.title === 'ran' || Boolean(document.querySelector('body img, body i'))`) {
		t.Error("a script has run, or a text has become markup")
	}
	if built, err := exec.CommandContext(t.Context(), "go", "vet", inNewFolder(t, "main.go", code)("main.go")).CombinedOutput(); err != nil {
		t.Errorf("%v %s\n%s", err, built, code)
	}
}

func TestLabelByKeysAlone(t *testing.T) {
	path := inNewFolder(t, "1.html", teaPage(1), "2.html", teaPage(2))
	address, _ := startLabel(t, path("1.html"), path("2.html"), "--out", path("tea.yaml"))
	u := newUser(t, address)
	u.keys("/1.50")
	u.until(`hits.dataset.words === '1.50'`)
	u.keys(kb.ArrowDown + kb.Enter)
	u.until(picking)
	u.keys("a,b" + kb.Enter)
	u.until(`trouble.textContent.includes('cannot be a name')`)
	u.call("price")
	u.wantTable("Page|price", "1.html|€1.50 labelled", "2.html|€2.50 found")
	u.changing(func() { u.do(chromedp.KeyEvent("z", chromedp.KeyModifiers(kb.ModifierCtrl))) })
	u.wantTable("Page", "1.html", "2.html")
}

func TestTheServerAnswersOnlyItsOwnPage(t *testing.T) {
	path := inNewFolder(t, "1.html", teaPage(1))
	address, _ := startLabel(t, path("1.html"), "--out", path("tea.yaml"), "--model", "none")
	origin := address[:strings.LastIndex(address[:len(address)-1], "/")]
	for name, test := range map[string]struct {
		method, address, host, origin string
		want                          int
	}{
		"its page":            {http.MethodGet, address, "", "", http.StatusOK},
		"its edit":            {http.MethodPost, address + "edit", "", origin, http.StatusOK},
		"no token":            {http.MethodGet, origin + "/pages/0/frame", "", "", http.StatusForbidden},
		"another token":       {http.MethodGet, origin + "/AAAAAAAAAAAAAAAAAAAAAAAAAA/", "", "", http.StatusForbidden},
		"another host":        {http.MethodGet, address, "teas.test", "", http.StatusForbidden},
		"another origin":      {http.MethodPost, address + "edit", "", "https://teas.test", http.StatusForbidden},
		"an edit without one": {http.MethodPost, address + "edit", "", "", http.StatusForbidden},
		"no such page":        {http.MethodGet, address + "pages/7/view", "", "", http.StatusBadRequest},
		"no such element":     {http.MethodGet, address + "pages/0/pick?node=99999", "", "", http.StatusBadRequest},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), test.method, test.address, strings.NewReader(`{"do":"undo"}`))
		if request.Host = test.host; test.origin != "" {
			request.Header.Set("Origin", test.origin)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != test.want {
			t.Errorf("%s: status %d, want %d", name, response.StatusCode, test.want)
		}
	}
}
