package robust_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
)

// A trap is a way in which scrapers go wrong: some examples, and later pages with what
// their fields must be, in the order of their names. Alternatives are joined by " or ".
type trap struct {
	examples []shown
	later    map[string]string
}

const (
	noValue = "<absent> or <failed>"
	refused = "<failed> <failed>"
)

func one(html string, l robust.Label) shown { return shown{html, value(l)} }

func facts(pairs ...string) string {
	var b strings.Builder
	for pair := range slices.Chunk(pairs, 2) {
		fmt.Fprintf(&b, "<tr><th>%s</th><td>%s</td></tr>", pair[0], pair[1])
	}
	return site("<table>" + b.String() + "</table>")
}

// timetable takes its headings and then its rows, as cells between spaces.
func timetable(lines ...string) string {
	html := "<tr><th>" + strings.ReplaceAll(lines[0], " ", "<th>") + strings.ReplaceAll("<tr><td>"+strings.Join(lines[1:], "<tr><td>"), " ", "<td>")
	return site("<table>" + strings.ReplaceAll(html, "<td>^", `<td rowspan="2">`) + "</table>")
}

// each fills a form with each line's words.
func each(form string, lines ...string) (html string) {
	for _, line := range lines {
		var args []any
		for word := range strings.FieldsSeq(line) {
			args = append(args, word)
		}
		html += fmt.Sprintf(form, args...)
	}
	return html
}

const shelfRow = `<div class="entry"><h3>%s</h3><b class="fee">%s</b></div>`

var (
	shelf     = one(site(each(shelfRow, "Atlas £3", "Birds £14", "Clouds £7")), rows("title=Atlas fee=£3", "title=Birds fee=£14", "title=Clouds fee=£7"))
	shelfRead = "[{fee=£5 title=Dunes},{fee=£20 title=Eels},{fee=£6 title=Ferns}]"
	newBooks  = []string{"Dunes £5", "Eels £20", "Ferns £6"}
)

func topics(names ...string) string {
	return site(`<h2>Topics</h2><ul class="topics">` + each("<li>%s</li>", names...) + "</ul>")
}

func stated(shown, declared string) string {
	return site(`<h1>Knots</h1><p>Deposit: <b class="fee">`+shown+`</b></p>`, `<meta name="deposit" content="`+declared+`">`,
		`<script type="application/ld+json">{"@type":"Book","offers":{"price":"`+declared+`"}}</script>`)
}

func isbn(json string) string {
	return site("<h1>Knots</h1>", `<script type="application/ld+json">`+json+`</script>`)
}

func paging(links ...string) string {
	return site("<h1>New books</h1><p>" + each(`<a class="%[1]s" href="/new/%[2]s">%[1]s</a>`, links...) + "</p>")
}

var traps = map[string]trap{
	"a field is absent or moved": {books, map[string]string{
		book("Maps", ""): "<absent> Maps",
		book("Maps", `<b class="charge">£9</b>`):                     "£9 Maps",
		book("Maps", `<span><em class="x7">£9</em></span>`):          "£9 Maps",
		book("Maps", `<del class="fee was">£15</del>`+fee("£9")):     "£9 Maps",
		book("Maps", `<s class="fee">£15</s>`):                       "<absent> Maps or <failed> Maps",
		book("Maps", fee("Ask at the desk")):                         "<failed> Maps",
		book("Maps", `<span class="gone">On loan</span>`):            "<absent> Maps",
		book("{{ book.title }}", fee("{{ book.fee }}")):              refused,
		book("Maps", fee("<del>£15</del> <ins>£9</ins>")):            "£9 Maps or <failed> Maps",
		book("Maps", `<b class="fee" hidden>£0</b>`+fee("£9")):       "£9 Maps",
		book("Maps", fee("£1,250.00")):                               "£1,250.00 Maps",
		site(`<header><h1>Maps</h1></header><p class="cost">£9</p>`): "£9 Maps",
		site(`<h1>Maps</h1><p>Was <del>£4</del>, now <b>£9</b></p>`): "£9 Maps or <failed> Maps or " + refused,
	}},
	"another item's value is near": {books, map[string]string{
		strings.Replace(book("Maps", ""), "<footer>", "<aside>"+fee("£9")+"</aside><footer>", 1):                             "<absent> Maps or <failed> Maps",
		strings.Replace(book("Maps", ""), "</div></div>", `</div><div><a href="/b/2">Stars</a>`+fee("£9")+"</div></div>", 1): "<absent> Maps or <failed> Maps",
		strings.Replace(book("Maps", fee("£2")), "<h1", `<div><h4>Stars</h4>`+fee("£9")+"</div><h1", 1):                      "£2 Maps",
	}},
	"the page is none of ours": {books, map[string]string{
		`<html><body><h1>Einen Moment bitte</h1><p><b>Noch 5 Sekunden</b></p></body></html>`:                              refused,
		`<html><body><div id="root"></div><script src="/app.js"></script></body></html>`:                                  refused,
		site(`<h1>Sivua ei löytynyt</h1><p>Virhe 404</p>`):                                                                refused,
		site("<h1>Withdrawn</h1><ul>" + each(`<li><a href="/b">%s</a><b class="fee">%s</b></li>`, newBooks...) + "</ul>"): refused,
		site(`<h1>Connexion</h1><form><label>Carte</label><input><button>Entrer</button></form>`):                         refused,
		strings.Split(book("Maps", fee("£95")), "5</b>")[0]:                                                               refused,
	}},
	"rows come and go around a label": {[]shown{one(facts("Shelf", "B4", "Pages", "212"), text("212"))}, map[string]string{
		facts("Year", "1998", "Shelf", "C1", "Pages", "96", "Plates", "12"):    "96",
		facts("Shelf", "C1", "Plates", "120"):                                  "<absent>",
		site("<dl><dt>Plates</dt><dd>120</dd><dt>Pages:</dt><dd>96</dd></dl>"): "96",
		site("<dl><dt>Shelf</dt><dd>C1</dd><dt>Plates</dt><dd>120</dd></dl>"):  noValue,
	}},
	"one value in two roles": {
		[]shown{one(facts("Held", "Annex", "Return", "Annex"), text("Annex")), one(facts("Held", "Attic", "Return", "Foyer"), text("Foyer"))},
		map[string]string{facts("Held", "Cellar", "Return", "Depot"): "Depot"}},
	"columns move or merge": {[]shown{one(timetable("Room Seats Booked", "Loft 12 40", "Nook 30 8"), items("12", "30"))}, map[string]string{
		timetable("Room Booked Seats", "Hall 3 80", "Den 55 6", "Lab 1 9"):        "[80,6,9]",
		timetable("Room Seats Booked", "^Hall 80 3", "70 55"):                     "[80,70]",
		timetable("Room Seats Booked", "Hall 80 3", "Den 6 5<tfoot>", "All 86 8"): "[80,6]",
		timetable("Room Booked", "Hall 3", "Den 55"):                              noValue,
	}},
	"columns of records move": {[]shown{one(timetable("Room Seats Booked", "Loft 12 40", "Nook 30 8", "Den 2 2"), rows("room=Loft seats=12", "room=Nook seats=30", "..."))},
		map[string]string{timetable("Booked Room Seats", "3 Hall 80", "55 Lab 6"): "[{room=Hall seats=80},{room=Lab seats=6}]"}},
	"generated names change": {
		[]shown{one(site(`<div id="rec-4410"><p class="sc-9a7f31">Rare</p><p class="sc-77b0e2" itemprop="isbn">X12</p></div>`), text("X12"))},
		map[string]string{site(`<div id="rec-9021"><p class="sc-0c55d1" itemprop="isbn">Y34</p><p class="sc-e1f208">Rare</p></div>`): "Y34 or <failed>"}},
	"part of a text": {[]shown{one(site("<p>Due: Monday (renewable)</p>"), text("Monday")), one(site("<p>Due: Friday (final)</p>"), text("Friday"))},
		map[string]string{site("<p>Due: 3 May (on hold)</p>"): "3 May", site("<p>Returned</p>"): noValue}},
	"own text": {[]shown{one(site("<p><i>Gift of</i> the parish <sup>new</sup></p>"), text("the parish"))},
		map[string]string{site("<p><i>Gift of</i> a school <sup>new</sup></p>"): "a school"}},
	"characters and spacing": {[]shown{one(site("<h1>The  Miller’s\nTALE</h1>"), text("the miller's tale "))}, map[string]string{
		site("<h1>Vol.&nbsp;½ &lt;i&gt; 한국사 m²</h1>"): "Vol. ½ <i> 한국사 m²",
		site("<h1>Sea<b>birds</b><br>of Skye</h1>"):   "Seabirds of Skye",
	}},
	"several paragraphs": {[]shown{one(site(`<div class="blurb"><p>Short.</p></div>`), text("Short.")),
		one(site(`<div class="blurb"><p>One.</p><script>x()</script><p>Two.</p></div>`), text("One. Two."))},
		map[string]string{site(`<div class="blurb"><p>Ebb.</p><p>Flow.</p><p>Rest.</p></div>`): "Ebb. Flow. Rest."}},
	"quotes in a label": {[]shown{one(facts(`Readers' "best"`, "Atlas", "Staff", "Birds"), text("Atlas"))},
		map[string]string{facts("Staff", "Eels", `Readers' "best"`, "Dunes"): "Dunes"}},
	"addresses": {[]shown{one(site(`<img class="cover" src="../c/1.png">`), text("https://library.test/c/1.png"))}, map[string]string{
		site(`<img class="cover" src="2.png">`):                                     "https://library.test/b/2.png",
		site(`<img class="cover" src="3.png">`, `<base href="//covers.test/">`):     "https://covers.test/3.png",
		site(`<img class="cover" src="/blank.gif" data-src="/c/4.png">`):            "https://library.test/c/4.png or " + noValue,
		site(`<img class="cover" src="data:image/gif;base64,R0lGODlhAQABAAAAACw">`): noValue,
	}},
	"two templates": {[]shown{books[0], {site(`<h2 id="disc">Reels</h2><p><u>£2</u></p>`), robust.Labels{"title": text("Reels"), "fee": text("£2")}}},
		map[string]string{book("Maps", fee("£9")): "£9 Maps", site(`<h2 id="disc">Jigs</h2><p><u>£3</u></p>`): "£3 Jigs"}},
	"only in JSON": {[]shown{one(isbn(`{"@type":"Book","isbn":"978-1"}`), text("978-1"))}, map[string]string{
		isbn(`{"@graph":[{"@type":"Library","name":"Town"},{"@type":"Book","isbn":"978-2"}]}`): "978-2",
		isbn(`{"@type":"Book","numberOfPages":"212"}`):                                         "<absent>",
	}},
	"only in a script's state": {[]shown{one(site(`<script>var s = {"book":{"copies":14,"id":3}};</script>`), text("14"))},
		map[string]string{site(`<script>var s = {"book":{"id":4,"copies":2}};</script>`): "2"}},
	"metadata lags behind": {[]shown{one(stated("10.50", "10.50"), text("10.50")), one(stated("22.75", "22.75"), text("22.75"))},
		map[string]string{stated("8.25", "30.00"): "8.25", stated("8.50", "8.5"): "8.50"}},
	"lists of any length": {[]shown{one(topics("Sea"), items("Sea")), one(topics("Air"), items("Air"))}, map[string]string{
		topics("Ice", "Ice", "Fog"): "[Ice,Ice,Fog]",
		topics():                    "<absent>",
		site("<h2>Topics</h2><p>Not catalogued</p>"): noValue,
	}},
	"a list labelled in part": {[]shown{one(topics("Sea", "Air", "Ice", "Fog"), robust.Label{Items: []string{"Sea", "Ice"}, Partial: true})},
		map[string]string{topics("Oak", "Elm", "Ash"): "[Oak,Elm,Ash]"}},
	"a list between headings": {[]shown{one(site("<h2>Rules</h2><p>Hush</p><p>Walk</p><h2>Hours</h2><p>Nine</p>"), items("Hush", "Walk"))},
		map[string]string{site("<h2>News</h2><p>Sale</p><h2>Rules</h2><p>Wipe</p><p>Wait</p><p>Sit</p><h2>Hours</h2><p>Ten</p>"): "[Wipe,Wait,Sit]"}},
	"a list with sub-headings": {[]shown{one(site("<section><h4>Join</h4><ol><li>Sign</li><li>Pay</li></ol><p>Ad</p></section>"), items("Join", "Sign", "Pay"))},
		map[string]string{site("<section><h4>Renew</h4><ol><li>Ring</li></ol><h4>Leave</h4><ol><li>Write</li></ol><p>Ad</p></section>"): "[Renew,Ring,Leave,Write]"}},
	"a list of bare lines": {[]shown{one(site(`<p class="hours">Mon<br>Wed</p>`), items("Mon", "Wed"))},
		map[string]string{site(`<p class="hours">Tue<br>Thu<br>Sat</p>`): "[Tue,Thu,Sat]"}},
	"records": {[]shown{shelf}, map[string]string{
		site(strings.Replace(each(shelfRow, newBooks...), fee("£20"), "", 1)):                                          strings.Replace(shelfRead, "£20", "<absent>", 1),
		site(strings.Replace(each(shelfRow, newBooks...), `"fee"`, `"offer"`, 1)):                                      shelfRead,
		site(each(`<div class="item"><h3>%s</h3><b class="fee">%s</b></div>`, newBooks...)):                            shelfRead,
		site("<ol>" + each(`<li class="hit"><h4>%s</h4><div><i class="sum">%s</i></div></li>`, newBooks...) + "</ol>"): shelfRead,
	}},
	"odd rows among records": {[]shown{shelf}, map[string]string{
		site(each(shelfRow, newBooks[0]) + `<div class="promo"><h3>Join</h3></div>` + each(shelfRow, newBooks[1:]...)): shelfRead,
		site(strings.Replace(each(shelfRow, newBooks...), `"entry"`, `"pick"`, 1)):                                     shelfRead,
		site("<p>No hits</p><aside>" + each(shelfRow, newBooks...) + "</aside>"):                                       noValue,
	}},
	"labels without markup": {[]shown{one(site(each("<div><span>%s</span><span>%s</span></div>", "Year 1998", "Pages 212", "Maps 4")), text("212"))},
		map[string]string{
			site(each("<div><span>%s</span><span>%s</span></div>", "Year 2004", "Maps 120")): "<absent>",
			site(each("<div><span>%s</span><span>%s</span></div>", "Pages 96", "Year 2004")): "96",
		}},
	"a label inside the value's element": {[]shown{one(site(each("<p><b>%s:</b> %s</p>", "Year 1998", "Pages 212")), text("212"))},
		map[string]string{site(each("<p><b>%s:</b> %s</p>", "Year 2004", "Maps 120")): "<absent>"}},
	"twin lists": {[]shown{one(site("<h2>Topics</h2><ul><li>Sea<li>Air</ul><h2>Places</h2><ul><li>Skye<li>Mull</ul>"), items("Sea", "Air"))},
		map[string]string{
			site("<h2>Places</h2><ul><li>Iona<li>Rum</ul><h2>Topics</h2><ul><li>Ice<li>Fog</ul>"): "[Ice,Fog]",
			site("<h2>Places</h2><ul><li>Iona<li>Rum</ul>"):                                       noValue,
		}},
	"records over siblings": {[]shown{one(site("<dl>"+each("<dt>%s</dt><dd>%s</dd>", "Atlas £3", "Birds £14")+"</dl>"), rows("title=Atlas fee=£3", "title=Birds fee=£14"))},
		map[string]string{site("<dl><dt>Dunes</dt><dt>Eels</dt><dd>£20</dd></dl>"): "[{fee=<absent> title=Dunes},{fee=£20 title=Eels}]"}},
	"lists inside records": {[]shown{one(site("<ul><li><b>Chess</b><time>Mon</time><time>Wed</time></li><li><b>Yarn</b><time>Fri</time></li></ul>"),
		rows("club=Chess days=[Mon,Wed]", "club=Yarn days=[Fri]"))},
		map[string]string{site("<ul><li><b>Go</b><time>Tue</time></li><li><b>Film</b><time>Thu</time><time>Sat</time><time>Sun</time></li></ul>"): "[{club=Go days=[Tue]},{club=Film days=[Thu,Sat,Sun]}]"}},
	"the last page, with arrows": {[]shown{one(site(`<p><a href="/new/1">←</a><a href="/new/3">→</a></p>`), text("/new/3"))},
		map[string]string{site(`<p><a href="/new/8">←</a></p>`): noValue}},
	"an optional cell before a like one": {[]shown{one(site(`<div class="entry"><h3>Atlas</h3><b class="fine">£1</b><b class="fee">£3</b></div><div class="entry"><h3>Birds</h3><b class="fee">£14</b></div>`),
		rows("title=Atlas fine=£1 fee=£3", "title=Birds fine= fee=£14"))},
		map[string]string{site(`<div class="entry"><h3>Dunes</h3><i class="z3">£2</i><b class="fee">£5</b></div><div class="entry"><h3>Eels</h3><b class="fee">£20</b></div>`): "[{fee=£5 fine=£2 title=Dunes},{fee=£20 fine=<absent> title=Eels}] or [{fee=£5 fine=<failed> title=Dunes},{fee=£20 fine=<failed> title=Eels}]"}},
	"the last page": {[]shown{one(paging("next 2"), text("https://library.test/new/2"))},
		map[string]string{paging("previous 4", "next 6"): "https://library.test/new/6", paging("previous 8"): "<absent>"}},
}

func TestTraps(t *testing.T) {
	for name, trap := range traps {
		for modelName, model := range map[string]change.Model{"ranked": restless{}, "shortest": nil} {
			t.Run(name+"/"+modelName, func(t *testing.T) {
				set := learn(t, model, trap.examples...)
				for html, want := range trap.later {
					result := set.Extract(parse(html, "https://library.test/b/later"), robust.ExtractOptions{Trace: true})
					var got []string
					for _, f := range set.Fields() {
						got = append(got, render(result.Fields[f.Name]))
					}
					if !slices.Contains(strings.Split(want, " or "), strings.Join(got, " ")) {
						t.Errorf("got %s, want %s, on %s (%s)", got, want, html[max(0, strings.Index(html, `id="page"`)):], why(result))
					}
				}
			})
		}
	}
}

// why sums up the reasons behind a result.
func why(result robust.Result) (reasons string) {
	for name, v := range result.Fields {
		reasons += "\n\t" + name + ": " + v.Reason
		for _, c := range v.Trace.Candidates[:min(2, len(v.Trace.Candidates))] {
			reasons += fmt.Sprintf("\n\t\t%q %.2f %v", c.Texts, c.Confidence, c.Evidence)
		}
		for _, row := range v.Items {
			for name, cell := range row.Fields {
				if cell.Status == robust.Failed {
					reasons += "\n\t" + name + ": " + cell.Reason
				}
			}
		}
	}
	return reasons
}

func TestARememberedNumberIsNoEvidence(t *testing.T) {
	set := learn(t, restless{}, books...)
	page := parse(site(`<h2>Tide Tables</h2><p>Last year <i>£4</i></p><p>Today <u>£6</u></p>`), set.URLs()[0])
	if got := set.Extract(page, robust.ExtractOptions{}).Fields["fee"]; got.Text == "£4" {
		t.Errorf("got the stale value: %+v", got)
	}
}

// A site puts its default title and picture on every page, so they cannot vouch for one.
func TestMetadataDoesNotVouchForAPage(t *testing.T) {
	page := func(title, main string) string {
		return site(main, `<meta property="og:title" content="`+title+`"><meta property="og:image" content="https://library.test/`+title+`.png">`)
	}
	set := learn(t, restless{}, shown{page("Knots", `<article><h1 class="title">Knots</h1>`+strings.Repeat("<p>A line of the blurb about this book.</p>", 40)+"</article>"),
		robust.Labels{"title": text("Knots"), "cover": text("https://library.test/Knots.png")}})
	if result := set.Extract(parse(page("Oops", `<h1 class="error-title">Oops</h1>`), ""), robust.ExtractOptions{}); result.Refusal == "" {
		t.Errorf("got %+v", result.Fields)
	}
}

func TestStatuses(t *testing.T) {
	set := learn(t, restless{}, books...)
	noNines := func(_ []string, text string) error {
		if strings.Contains(text, "9") {
			return errors.New("no nines")
		}
		return nil
	}
	for name, c := range map[string]struct {
		html string
		opts robust.ExtractOptions
		want robust.Status
	}{
		"unchanged":       {book("Maps", fee("£9")), robust.ExtractOptions{}, robust.Primary},
		"tag and class":   {book("Maps", `<u class="sum">£9</u>`), robust.ExtractOptions{}, robust.Relocated},
		"primary only":    {book("Maps", `<u class="sum">£9</u>`), robust.ExtractOptions{PrimaryOnly: true}, robust.Failed},
		"not sure enough": {book("Maps", `<u class="sum">£9</u>`), robust.ExtractOptions{MinConfidence: 0.9999}, robust.Failed},
		"invalid":         {book("Maps", fee("£9")), robust.ExtractOptions{Validate: noNines}, robust.Failed},
	} {
		got := set.Extract(parse(c.html, ""), c.opts).Fields["fee"]
		if got.Status != c.want || got.Status.Found() != (got.Wrapper != "" && got.Confidence > 0) || (got.Reason == "") != (c.want == robust.Primary) {
			t.Errorf("%s: got %+v, want status %s", name, got, c.want)
		}
	}
}

func tagged(page robust.Page, tag string) (nodes []dom.Node) {
	for n := range dom.Node(page.Tree.Len()) {
		if page.Tree.Tag(n) == tag {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func TestElementsAreSearchedWithinGivenOnes(t *testing.T) {
	before := parse(site(each(`<article><h3>%s</h3><b class="fee">%s</b></article>`, "Atlas £3", "Birds £14")), "")
	label := robust.Label{Nodes: tagged(before, "article")}
	for _, n := range tagged(before, "b") {
		label.Rows = append(label.Rows, robust.Labels{"fee": {Nodes: []dom.Node{n}}})
	}
	set, err := robust.Learn(t.Context(), []robust.Example{{Page: before, Labels: value(label)}}, robust.LearnOptions{Model: restless{}})
	if err != nil {
		t.Fatal(err)
	}
	after := parse(site(each(`<article><h3>%s</h3><i class="cost">%s</i></article>`, newBooks...)), "")
	given := tagged(after, "article")[1:]
	got := set.Extract(after, robust.ExtractOptions{Given: value(robust.Label{Nodes: given})}).Fields["value"]
	if render(got) != "[{fee=[£20]},{fee=[£6]}]" {
		t.Fatalf("got %s", render(got))
	}
	if selector, ok := robust.Describe(after.Tree, given, tagged(after, "i")[1:]); !ok || selector.CSS != ".cost" {
		t.Errorf("described as %+v", selector)
	}
}
