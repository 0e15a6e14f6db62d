package restore_test

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/restore"
)

func replace(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func rewrite(pattern, with string) func(string) string {
	return func(page string) string { return regexp.MustCompile(pattern).ReplaceAllString(page, with) }
}

func wantRestored(t *testing.T, template *restore.Template, original, changed string, more ...string) restore.Report {
	t.Helper()
	doc := parse(changed)
	if slices.Equal(scrape(doc), scrape(parse(original))) {
		t.Fatal("the change breaks nothing")
	}
	report := template.Restore(doc.Nodes[0], slices.Concat(selectors, more)...)
	if diff := cmp.Diff(scrape(parse(original)), scrape(doc)); diff != "" || !report.Changed() {
		t.Errorf("report = %+v\n%s", report, diff)
	}
	if doc.Text() != parse(changed).Text() {
		t.Error("the page's text has changed")
	}
	return report
}

func wantUntouched(t *testing.T, template *restore.Template, page string) restore.Report {
	t.Helper()
	doc := parse(page)
	report := template.Restore(doc.Nodes[0], selectors...)
	if diff := cmp.Diff(render(parse(page)), render(doc)); diff != "" {
		t.Error(diff)
	}
	return report
}

func TestOldSelectorsReadAChangedPage(t *testing.T) {
	store := taught(t, eightCards)
	for name, test := range map[string]struct {
		change  func(string) string
		was, is string
		// waits is how many pages go by first. The selector is one that shows which tag the program needs.
		waits    int
		selector string
	}{
		"one class":         {change: replace(`"price"`, `"cost"`), was: "span.price", is: "span.cost"},
		"the rows' class":   {change: replace(`"card"`, `"tile"`), was: "div.card", is: "div.tile"},
		"an id":             {change: replace(`"main"`, `"content"`), was: "div#main", is: "div#content", waits: 3},
		"the next link":     {change: replace(`"next"`, `"onward"`), was: "a.next", is: "a.onward", waits: 3},
		"a tag":             {change: replace(`<h2 class="name"`, `<h3 class="title"`, "</h2", "</h3"), was: "h2.name", is: "h3.title", selector: "h2.name"},
		"a tag and a level": {change: rewrite(`<span class="price">(.*?)</span>`, `<div><b class="sum">$1</b></div>`), was: "span.price", is: "b.sum", selector: ".card > .price"},
		"an attribute":      {change: replace("data-date", "data-sown"), was: "div.card @data-date", is: "div.card @data-sown"},
		"a lazy picture":    {change: replace(` src=`, ` src="/blank.gif" data-src=`), was: "img.photo @src", is: "img.photo @data-src"},
	} {
		t.Run(name, func(t *testing.T) {
			template := open(t, store)
			for page := range test.waits {
				if report := wantUntouched(t, template, test.change(cards(60+page, 7))); !slices.Equal(report.Suspected, []string{test.was}) {
					t.Errorf("suspected: %q", report.Suspected)
				}
			}
			report := wantRestored(t, template, cards(50, 7), test.change(cards(50, 7)), test.selector)
			changed := slices.DeleteFunc(report.Parts, func(p restore.Part) bool { return p.Status == robust.Primary })
			if len(changed) != 1 || changed[0].Was != test.was || changed[0].Is != test.is || changed[0].Status != robust.Relocated {
				t.Errorf("parts = %+v", changed)
			}
		})
	}
}

func TestRandomRestylings(t *testing.T) {
	store := taught(t, eightCards)
	for seed := range 40 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			original := cards(40+seed, 3+seed%9)
			wantRestored(t, open(t, store), original, restyle(original, uint64(seed), true))
		})
	}
}

func TestARestylingGivesBackLateClassesAndTheBodys(t *testing.T) {
	page := func(id int) string {
		return replace("<body", `<body class="shelf"`, `class="price"`, `class="mt bold wide price"`)(eightCards(id))
	}
	doc := parse(renameAll(page(50)))
	open(t, taught(t, page)).Restore(doc.Nodes[0])
	if got, want := doc.Find("body.shelf .price").Text(), parse(page(50)).Find(".price").Text(); got != want || want == "" {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUpdatedSelectorsKeepWorking(t *testing.T) {
	store := taught(t, eightCards)
	for seed := range uint64(40) {
		changed := restyle(cards(50, 6), seed, true)
		before, after := parse(changed), parse(changed)
		var updated []string
		for _, s := range before.Find("body [class]").EachIter() {
			updated = append(updated, s.Nodes[0].Data+"."+s.AttrOr("class", ""))
		}
		updated = append(updated, fmt.Sprintf("[class=%q]", before.Find("img").AttrOr("class", "")), "div > :first-child", ":not(.about)")
		open(t, store).Restore(after.Nodes[0], updated...)
		for _, selector := range updated {
			if a, b := before.Find(selector), after.Find(selector); a.Length() != b.Length() || a.Text() != b.Text() {
				t.Fatalf("seed %d: %s has %d matches, and had %d", seed, selector, b.Length(), a.Length())
			}
		}
		if after.Find(".price").Length() != 6 {
			t.Errorf("seed %d: the old selector does not work beside them", seed)
		}
	}
}

func TestANewTagUnderAnOldClassIsPutBackOnlyForAKnownSelector(t *testing.T) {
	store, want := taught(t, eightCards), parse(eightCards(50)).Find("h2").Text()
	for known, test := range map[string]struct {
		working string
		status  robust.Status
	}{"div.card": {"h3.name", robust.Failed}, "h2.name": {"h2.name", robust.Relocated}} {
		doc := parse(replace("<h2", "<h3", "</h2", "</h3")(eightCards(50)))
		report := open(t, store).Restore(doc.Nodes[0], known) // another program than the one that was taught
		if doc.Find(test.working).Text() != want || doc.Find(".name").Text() != want || statusOf(report, "h2.name") != test.status {
			t.Errorf("knowing %s: %+v\n%s", known, report, render(doc))
		}
	}
}

// The selectors within callbacks cannot be seen, so the program as a whole must show which markup they are for.
func TestTagsComeBackForTheProgramThatReadTheOldDesign(t *testing.T) {
	store, changed := heal.Memory(), replace("<span", "<b", "</span", "</b")(renameAll(eightCards(50)))
	read := func(template *restore.Template, page string, callback any) *goquery.Document {
		doc := parse(page)
		report := template.Compare(restore.Page{Node: doc.Nodes[0], Selectors: []string{"body"}, Callbacks: []uintptr{reflect.ValueOf(callback).Pointer()}})
		report.Apply()
		return doc
	}
	first := open(t, store)
	for page := range 4 {
		read(first, eightCards(8*page), scrape)
	}
	save(t, first)
	if doc := read(open(t, store), changed, scrape); doc.Find("#main span.price").Length() != 8 {
		t.Errorf("the same program does not get its tags and ids:\n%s", render(doc))
	}
	if doc := read(open(t, store), changed, textsOf); doc.Find("b.price").Length() != 8 || doc.Find("#main").Length() > 0 {
		t.Errorf("another program does not keep the new tags and ids:\n%s", render(doc))
	}
}

func statusOf(report restore.Report, part string) robust.Status {
	if i := slices.IndexFunc(report.Parts, func(p restore.Part) bool { return p.Was == part }); i >= 0 {
		return report.Parts[i].Status
	}
	return ""
}

func TestAnUnchangedSiteIsLeftAlone(t *testing.T) {
	store := taught(t, eightCards)
	for name, page := range map[string]string{
		"other plants":  cards(50, 20),
		"one plant":     cards(51, 1),
		"the last page": rewrite(`<a class="next".*?</a>`, "")(cards(50, 5)),
		"a notice":      replace(`<h1>`, `<p class="notice">Closed on Friday</p><h1>`)(cards(50, 5)),
		"one sold out":  replace(`<span class="price">`+plantPrice(52), `<span class="gone">Sold out`)(cards(50, 5)),
		"all sold out":  rewrite(`<span class="price">.*?<`, `<span class="gone">Sold out<`)(cards(50, 5)),
	} {
		t.Run(name, func(t *testing.T) {
			if report := wantUntouched(t, open(t, store), page); report.Changed() || report.Refusal != "" {
				t.Errorf("report = %+v", report)
			}
		})
	}
}

func TestAPageOfAnotherKindGetsNothing(t *testing.T) {
	store := taught(t, eightCards)
	for name, page := range map[string]string{
		"a block page": `<div class="box"><h1>Are you human?</h1><p class="why">We saw 120 requests in a minute.</p><span class="ref">4.17</span></div>`,
		"a login form": framed(`<h1>Log in</h1><form class="login"><label class="ask">Name</label><input></form>`),
		"an article":   framed(`<div class="post"><h2 class="headline">On frost</h2>` + strings.Repeat(`<p>Cover the beds when the night is clear and still, and uncover them by noon.</p>`, 6) + `</div>`),
		"nothing":      ``,
	} {
		t.Run(name, func(t *testing.T) {
			if report := wantUntouched(t, open(t, store), page); report.Refusal == "" {
				t.Errorf("report = %+v", report)
			}
		})
	}
}

func TestALostPartIsReported(t *testing.T) {
	doc := parse(restyle(rewrite(`<span class="price">.*?</span>`, "")(cards(50, 6)), 1, false))
	report := open(t, taught(t, eightCards)).Restore(doc.Nodes[0], selectors...)
	if statusOf(report, "span.price") != robust.Failed || doc.Find(".price").Length() > 0 || doc.Find("div.card").Length() != 6 {
		t.Errorf("report = %+v", report)
	}
}

func TestRowsGetNoNamesOnceTheirColumnsHaveMoved(t *testing.T) {
	store := taught(t, func(first int) string { return table(first, 0, 1, 2) })
	for _, test := range []struct {
		order []int
		rows  int
	}{{[]int{0, 1, 2}, 8}, {[]int{1, 0, 2}, 0}, {[]int{0, 2, 1}, 0}, {[]int{0, 2, 1, 2}, 0}} {
		doc := parse(restyle(table(50, test.order...), 1, false))
		report := open(t, store).Restore(doc.Nodes[0], "tr.line")
		if rows := doc.Find("tr.line").Length(); rows != test.rows || (statusOf(report, "tr.line") == robust.Failed) != (rows == 0) {
			t.Errorf("columns %v: %d rows, report = %+v", test.order, rows, report)
		}
	}
}

func TestFactsAreToldApartByTheirLabels(t *testing.T) {
	facts := func(format string, order ...int) func(int) string {
		return func(id int) string {
			var rows strings.Builder
			for _, i := range order {
				fmt.Fprintf(&rows, format, pick("height spread depth", i), pick("Height Spread Depth", i), 10+(id*7+i*31)%80)
			}
			return framed(`<h1 class="plant">` + plantName(id) + `</h1><table class="facts">` + rows.String() + `</table>`)
		}
	}
	original := facts(`<tr><th>%[2]s</th><td class="%[1]s">%[3]d cm</td></tr>`, 0, 1, 2)
	store := taught(t, original)
	for name, changed := range map[string]string{
		"new names in a new order": restyle(facts(`<tr><th>%[2]s</th><td class="%[1]s">%[3]d cm</td></tr>`, 2, 0, 1)(50), 1, false),
		"one name for all":         restyle(facts(`<tr><th>%[2]s</th><td class="fact">%[3]d cm</td></tr>`, 1, 2, 0)(50), 1, false),
	} {
		doc := parse(changed)
		open(t, store).Restore(doc.Nodes[0])
		for _, selector := range []string{"td.height", "td.spread", "td.depth"} {
			if got, want := doc.Find(selector).Text(), parse(original(50)).Find(selector).Text(); got != want {
				t.Errorf("%s: %s = %q, want %q", name, selector, got, want)
			}
		}
	}
}

func TestValuesAreFoundOnARebuiltPage(t *testing.T) {
	about := func(id int) string {
		return strings.Repeat("Sow "+plantName(id)+" thinly, and water it from below. ", 6)
	}
	original := func(id int) string {
		return framed(fmt.Sprintf(`<p class="trail"><a href="/">Home</a><span class="here">%[1]s</span></p><div class="plant"><div class="head"><h1 class="name">%[1]s</h1></div>
<div class="buy"><span class="price">%s</span></div><p class="about">%s</p></div>`, plantName(id), plantPrice(id), about(id)))
	}
	doc := parse(fmt.Sprintf(`<header><a href="/">Seed Drawer</a><nav><a href="/herbs">Herbs</a><a href="/flowers">Flowers</a><a href="/help">Help</a></nav></header>
<main><div><div><div><div><div><div><div><div><section><h1>%s</h1><form><button>Buy</button><div><b class="sale-price">%s</b></div></form><p class="about-text">%s</p></section>
</div></div></div></div></div></div></div><ul><li>One<li>Two<li>Three<li>Four</ul></div></main><footer>Packets are posted on Mondays.</footer>`, plantName(50), plantPrice(50), about(50)))
	open(t, taught(t, original)).Restore(doc.Nodes[0], "div.plant")
	for _, selector := range []string{"div.plant h1.name", "div.plant span.price", "div.plant p.about", ".here"} {
		if got, want := doc.Find(selector).Text(), parse(original(50)).Find(selector).Text(); got != want {
			t.Errorf("%s = %q, want %q", selector, got, want)
		}
	}
}

func TestRepliesAtANewDepthGetTheirNames(t *testing.T) {
	thread := func(id, depth int) string {
		var posts strings.Builder
		for top := range 3 {
			for level := range depth {
				fmt.Fprintf(&posts, `<div class="post"><p class="by"><b class="who">%s</b> <i class="when">%d May</i></p><p class="says">Mine came up in a week, under glass.</p><div class="replies">`, plantName(id+top*5+level), id+level)
			}
			posts.WriteString(strings.Repeat("</div></div>", depth))
		}
		return framed(posts.String())
	}
	doc := parse(restyle(thread(50, 4), 1, false))
	open(t, taught(t, func(id int) string { return thread(id, 2) })).Restore(doc.Nodes[0])
	if got, want := doc.Find("div.post b.who").Text(), parse(thread(50, 4)).Find("b.who").Text(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSeveralRedesignsInARow(t *testing.T) {
	store := taught(t, eightCards)
	for seed := range uint64(7) { // more than are kept
		template := open(t, store)
		for first := 50; first < 80; first += 8 {
			wantRestored(t, template, eightCards(first), restyle(eightCards(first), seed, true))
		}
		if err := template.Save(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if report := wantUntouched(t, open(t, store), eightCards(90)); report.Changed() {
		t.Errorf("after the site has gone back, report = %+v", report)
	}
}

func TestSelectorsUpdatedOnceSurviveTheNextRedesign(t *testing.T) {
	template, second := open(t, taught(t, eightCards)), replace(`"card"`, `"tile"`, `"price"`, `"cost"`)
	for first := 50; first < 80; first += 8 {
		template.Restore(root(second(eightCards(first))), "div.tile")
	}
	doc := parse(restyle(eightCards(90), 1, false))
	template.Restore(doc.Nodes[0], "div.tile")
	if got, want := doc.Find("div.tile span.cost").Text(), parse(eightCards(90)).Find("span.price").Text(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCompareLeavesThePageAndCopyLeadsBackToIt(t *testing.T) {
	changed := restyle(eightCards(50), 3, true)
	doc := parse(changed)
	report := open(t, taught(t, eightCards)).Compare(restore.Page{Node: doc.Nodes[0], Selectors: selectors})
	restored, origins := report.Copy(nil)
	if render(doc) != changed {
		t.Error("the page has changed")
	}
	prices := parse("").FindNodes().AddNodes(restored).Find("span.price")
	for i, n := range prices.Nodes {
		if got := doc.FindNodes(origins[n]).Text(); got != plantPrice(50+i) {
			t.Errorf("price %d comes from %q", i, got)
		}
	}
	if unwanted, _ := report.Copy(func(*html.Node) bool { return false }); prices.Length() != 8 || unwanted != nil {
		t.Errorf("%d prices, and an unwanted copy: %v", prices.Length(), unwanted != nil)
	}
}

func TestGoroutinesShareATemplate(t *testing.T) {
	template := open(t, taught(t, eightCards))
	var group sync.WaitGroup
	for worker := range 4 {
		group.Go(func() {
			for first := 40 + worker; first < 100; first += 4 {
				wantRestored(t, template, eightCards(first), restyle(eightCards(first), 2, true))
				if err := template.Save(t.Context()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
}

func FuzzRestore(f *testing.F) {
	store := taught(f, eightCards)
	f.Add(restyle(cards(50, 3), 1, true), "div.card")
	f.Add(table(1, 0, 1), "tr >")
	f.Add("<frameset>", "")
	f.Fuzz(func(t *testing.T, page, selector string) {
		n, err := html.Parse(strings.NewReader(page))
		if err != nil {
			return
		}
		doc := parse("").FindNodes().AddNodes(n)
		text, template := doc.Text(), open(t, store)
		if template.Restore(n, selector); doc.Text() != text {
			t.Error("the page's text has changed")
		}
		if err := template.Save(t.Context()); err != nil {
			t.Error(err)
		}
		open(t, store)
	})
}

// BenchmarkRestore reports what restoring a restyled page costs, in parses of that page.
func BenchmarkRestore(b *testing.B) {
	for _, rows := range []int{20, 200, 2000} {
		b.Run(fmt.Sprint(rows, " rows"), func(b *testing.B) {
			template, page := open(b, taught(b, eightCards)), restyle(cards(50, rows), 1, true)
			for range 12 { // the first pages of a process are all learnt from
				template.Restore(root(page), selectors...)
			}
			var parsing, restoring time.Duration
			for b.Loop() {
				start := time.Now()
				n := root(page)
				parsed := time.Now()
				if report := template.Restore(n, selectors...); !report.Changed() {
					b.Fatal("nothing was restored")
				}
				parsing, restoring = parsing+parsed.Sub(start), restoring+time.Since(parsed)
			}
			b.ReportMetric(float64(restoring)/float64(parsing), "parses")
		})
	}
}
