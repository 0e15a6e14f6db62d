package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/collyheal/collyheal/internal/testsize"
)

const teaRow = `<li class="item{class}"><span class="name">{name}</span> <span class="price">{price}</span>{more}</li>`

// teaRows returns some from a first tea on. Each entry of odd is a row's number from 1, a placeholder and its value, divided by bars.
func teaRows(form string, first, count int, odd ...string) string {
	var rows strings.Builder
	for i := range count {
		n, row := first+i, form
		for _, entry := range odd {
			if parts := strings.Split(entry, "|"); parts[0] == strconv.Itoa(i+1) {
				row = strings.Replace(row, parts[1], parts[2], 1)
			}
		}
		rows.WriteString(strings.NewReplacer("{name}", teaName(n), "{price}", fmt.Sprintf("€%d.50", n), "{n}", strconv.Itoa(n), "{class}", "", "{more}", "").Replace(row))
	}
	return rows.String()
}

func teaName(n int) string {
	return fmt.Sprint(teas[1+n%6], " ", []string{"Tin", "Bag", "Jar", "Box", "Cake"}[n%5])
}

func listPage(content string) string {
	return `<html><body><nav><a href="/">Tea shop</a></nav><main><h1>All teas</h1>` + content + `</main></body></html>`
}

// teaLists returns two pages of five rows.
func teaLists(form string, odd ...string) []string {
	return []string{listPage("<ul>" + teaRows(form, 1, 5, odd...) + "</ul>"), listPage("<ul>" + teaRows(form, 6, 5, odd...) + "</ul>")}
}

// wantRows expects the name and the price of some teas, and further cells in which {n} is a tea's number.
func (u user) wantRows(headings, more string, numbers ...int) {
	u.Helper()
	want := []string{"|" + headings}
	for _, n := range numbers {
		want = append(want, fmt.Sprintf("Strike out|%s|€%d.50%s", teaName(n), n, strings.ReplaceAll(more, "{n}", strconv.Itoa(n))))
	}
	u.wantTable(want...)
}

func (u user) turnPage() { u.Helper(); u.changing(func() { u.keys("]") }) }

func strike(row int) string { return fmt.Sprintf(`[aria-label="Row %d does not belong"]`, row) }

func TestAStruckRowTakesItsLikesWithIt(t *testing.T) {
	for name, odd := range map[string]string{
		"a class":      "{class}| sponsored",
		"an attribute": `{class}|" data-advert="yes`,
		"a badge":      `</span>|<i class="badge"></i></span>`,
	} {
		t.Run(name, func(t *testing.T) {
			u, _, _ := labelFiles(t, listPage("<ul>"+teaRows(teaRow, 1, 5, "3|"+odd, "5|"+odd)+"</ul>"), listPage("<ul>"+teaRows(teaRow, 6, 5, "1|"+odd)+"</ul>"))
			u.take(".name", "List of 5 rows", "")
			u.change(strike(3))
			u.wantRows("name|price", "", 1, 2, 4)
			u.turnPage()
			u.wantRows("name|price", "", 7, 8, 9, 10)
		})
	}
}

func TestRowsOfSeveralKindsCanBeStruck(t *testing.T) {
	u, path, _ := labelFiles(t, teaLists(teaRow, "1|{class}| gift", "4|{class}| sponsored")...)
	u.take(".name", "List of 5 rows", "")
	u.change(strike(1))
	u.change(strike(3))
	u.turnPage()
	u.wantRows("name|price", "", 7, 8, 10)
	u.save()
	if call(t, exitDone, "learn", path("x.yaml"), "--out", path("again.json")); textOf(t, path("again.json")) != textOf(t, path("wrappers/x.json")) {
		t.Error("learn makes other wrappers of the saved examples")
	}
}

func TestARowThatOnlyItsNumberSetsApartIsNotStruck(t *testing.T) {
	u, _, _ := labelFiles(t, teaLists(strings.Replace(teaRow, "{class}", ` num-{n}{class}" id="tea{n}`, 1), "2|{class}| even", "4|{class}| even")...)
	u.take(".name", "List of 5 rows", "")
	u.click(strike(2))
	u.wantTrouble("Only its position or a number")
	u.wantRows("name|price", "", 1, 2, 3, 4, 5)
}

func TestTwoLikeListsCanBeToldApart(t *testing.T) {
	both := func(first int) string {
		return listPage(`<ul id="new">` + teaRows(teaRow, first, 4) + `</ul><ul id="used">` + teaRows(teaRow, first+4, 4) + `</ul>`)
	}
	t.Run("by a choice", func(t *testing.T) {
		u, _, _ := labelFiles(t, both(1), both(11))
		u.take("#new .name", "List of 4 rows", "")
		u.take("#used .name", "List of 4 rows", "")
		u.turnPage()
		u.wantRows("name|price", "", 15, 16, 17, 18)
		u.click("#tabs button:nth-child(2)")
		u.until(`tabs.querySelector('[aria-pressed=true]').textContent.includes('new')`)
		u.wantRows("name|price", "", 11, 12, 13, 14)
	})
	t.Run("by striking", func(t *testing.T) {
		u, _, _ := labelFiles(t, both(1), both(11))
		u.take("#new .name", "List of 8 rows", "")
		u.change(strike(8))
		u.turnPage()
		u.wantRows("name|price", "", 11, 12, 13, 14)
	})
}

func TestANewColumnLeavesTheOthersAlone(t *testing.T) {
	const links = `<a href="/tea/{n}">See</a> <a class="maker" href="/maker/{n}">Maker</a> <a class="guide" href="/guide/{n}">Guide</a>`
	u, _, _ := labelFiles(t, teaLists(strings.Replace(teaRow, "{more}", links, 1))...)
	u.take(".name", "List of 5 rows", "")
	u.take(".guide", "Link", "")
	u.point(".maker", "Link")
	evaluate[bool](u, `document.getElementById('name').focus(), document.getElementById('name').select(), true`)
	u.keys("address" + kb.Enter)
	u.wantTrouble(`"link_2" already has that value`)
	u.wantRows("name|price|link|link_2|link_3", "|https://teas.test/tea/{n}|https://teas.test/maker/{n}|https://teas.test/guide/{n}", 1, 2, 3, 4, 5)
}

func TestAListThatIsTakenAgainKeepsItsNames(t *testing.T) {
	u, _, _ := labelFiles(t, teaLists(teaRow)...)
	u.take(".name", "List of 5 rows", "teas")
	u.click(`[aria-label="Name of name"]`)
	u.changing(func() { u.keys(kb.End + "_long" + kb.Enter) })
	u.take(".name", "List of 5 rows", "")
	u.wantRows("name_long|price", "", 1, 2, 3, 4, 5)
	u.click("#following")
	u.until(frameReady + " && frame.dataset.ready.startsWith('pages/1')")
	u.take(".name", "List of 5 rows", "")
	u.wantRows("name_long|price", "", 6, 7, 8, 9, 10)
	u.click("#tabs button")
	u.until(`table.textContent.includes('Page')`)
	u.wantTable("Page|teas", "1.html|5 rows labelled", "2.html|5 rows labelled")
}

func TestASecondListGetsItsOwnName(t *testing.T) {
	const hours = `<table><tr><th>Day</th><th>Opens</th></tr><tr><td>Monday</td><td>9:00</td></tr><tr><td>Friday</td><td>8:30</td></tr><tr><td>Sunday</td><td>11:00</td></tr></table>`
	u, _, _ := labelFiles(t, listPage("<ul>"+teaRows(teaRow, 1, 5)+"</ul>"+hours))
	u.take(".name", "List of 5 rows", "")
	u.take("td", "List of 3 rows", "")
	u.click("#tabs button")
	u.until(`table.textContent.includes('Page')`)
	u.wantTable("Page|rows|rows_2", "1.html|5 rows labelled|3 rows labelled")
}

func TestLinksAndPicturesAreTheirRealAddresses(t *testing.T) {
	u, _, _ := labelFiles(t, teaLists(strings.Replace(teaRow, "{more}", `<a href="/find?q=thé no. {n}">See</a>`+
		`<p class="a"><img src="/blank.gif" data-original="/a/{n}.jpg"></p><p class="b"><img src="/wait.gif" data-lazy-src="/b/{n}.jpg"></p>`+
		`<p class="c"><img src="/wait.gif" srcset="/c/{n}.jpg 1x, /c/{n}-large.jpg 2x"></p>`, 1))...)
	u.take(".name", "List of 5 rows", "")
	u.turnPage()
	u.wantRows("name|price|link|picture|picture_2|picture_3",
		"|https://teas.test/find?q=th%C3%A9%20no.%20{n}|https://teas.test/a/{n}.jpg|https://teas.test/b/{n}.jpg|https://teas.test/c/{n}.jpg", 6, 7, 8, 9, 10)
}

func TestAnOldPriceIsAColumnOfItsOwn(t *testing.T) {
	for name, sale := range map[string]string{
		"struck out": `<s>€38.00</s> €{n}.50`,
		"two spans":  `<span class="old">€38.00</span> <span class="new">€{n}.50</span>`,
		"an edit":    `<del>€38.00</del> <ins>€{n}.50</ins>`,
	} {
		t.Run(name, func(t *testing.T) {
			u, _, _ := labelFiles(t, teaLists(teaRow, "3|{price}|"+sale)...)
			u.take(".name", "List of 5 rows", "")
			u.turnPage()
			want := []string{"|name|price|old_price"}
			for i, old := range []string{"none", "none", "€38.00", "none", "none"} {
				want = append(want, fmt.Sprintf("Strike out|%s|€%d.50|%s", teaName(6+i), 6+i, old))
			}
			u.wantTable(want...)
		})
	}
}

func TestARowThatLacksACellHasNone(t *testing.T) {
	const row = `<li class="item"><span class="name">{name}</span> <span class="price">{price}</span><p><a class="kind" href="#">Kind {n}</a>{more}</p></li>`
	u, _, _ := labelFiles(t, teaLists(row, `1|{more}| <a class="garden" href="#">Hill Estate</a>`, `4|{more}| <a class="garden" href="#">Mist Farm</a>`)...)
	u.take(".name", "List of 5 rows", "")
	if rows := u.table(); !strings.HasSuffix(rows[2], "Kind 2|none") || !strings.HasSuffix(rows[4], "Kind 4|Mist Farm") {
		t.Errorf("the table has %q", rows)
	}
}

// pagedList has four pages.
func pagedList(number int) string {
	var pager strings.Builder
	if number > 1 {
		fmt.Fprintf(&pager, `<a href="/list/%d">Previous</a> `, number-1)
	}
	for n := 1; n <= 4; n++ {
		if n == number {
			fmt.Fprintf(&pager, `<b>%d</b> `, n)
		} else {
			fmt.Fprintf(&pager, `<a href="/list/%d">%[1]d</a> `, n)
		}
	}
	if number < 4 {
		fmt.Fprintf(&pager, `<a href="/list/%d">Next</a>`, number+1)
	}
	return listPage("<ul>" + teaRows(teaRow, 5*number, 5) + `</ul><div class="pager">` + pager.String() + "</div>")
}

func TestTheCrawlerFollowsTheNextLink(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		number, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/list/"))
		fmt.Fprint(w, pagedList(number))
	}))
	defer site.Close()
	list := site.URL + "/list/"
	address, _ := startLabel(t, list+"1", list+"2", list+"3", list+"4", "--out", inNewFolder(t)("x.yaml"))
	u := newUser(t, address)
	u.take(".pager a:last-child", "Link", "")
	for i, want := range []string{list + "2 labelled", list + "3 found", list + "4 found", "|not on the page"} {
		if got := u.table()[i+1]; !strings.HasSuffix(got, want) {
			t.Errorf("page %d has %s, want %s", i+1, got, want)
		}
	}
	u.take(".name", "List of 5 rows", "")
	if printed := runCrawler(t, u.save()); strings.Count(printed, "Price:") != 20 {
		t.Errorf("the crawler prints %s", printed)
	}
}

func TestALongTableScrollsAndShowsThatItIsBusy(t *testing.T) {
	count := testsize.Of(5000, 1000)
	u, _, _ := labelFiles(t, listPage("<ul>"+teaRows(teaRow, 1, count, "2|{class}| sponsored")+"</ul>"))
	u.take(".name", fmt.Sprintf("List of %d rows", count), "")
	evaluate[bool](u, `window.said = new Set(), new MutationObserver(() => said.add(progress.textContent)).observe(progress, {childList: true}), true`)
	u.change(strike(2))
	u.until(`said.has('Working…') && said.has('Learning…')`)

	evaluate[bool](u, `scroller.scrollTop = scroller.scrollHeight, true`)
	u.until(fmt.Sprintf(`table.textContent.includes('€%d.50') && table.rows.length < 200`, count))
	if marked := evaluate[int](u, scraped+`.querySelectorAll('[data-collyheal-row]').length`); marked != count-1 {
		t.Errorf("%d rows are marked", marked)
	}
}
