package decide_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/models/treeedit"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

// crawl reads pages in turn as one site's, each at an address of its own, and returns their values.
func crawl(t *testing.T, set *robust.Set, pages ...string) (values []robust.Value) {
	t.Helper()
	h := heal.New(heal.Memory(), "trips", heal.Options{})
	h.Install(t.Context(), set)
	for i, html := range pages {
		page := parse(t, html)
		page.URL = fmt.Sprint("https://ferries.test/trips/n", i)
		values = append(values, h.Extract(page, robust.ExtractOptions{Trace: true}).Fields["value"])
		if err := h.Wait(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	return values
}

var islands = strings.Fields("Coll Tiree Barra Eigg Muck Rum Canna Jura Gigha Bute")

func TestTheSameMarkupWithAnotherMeaning(t *testing.T) {
	const dated = `<p>%[2]s <time class="day">%[1]s</time></p>`
	for name, c := range map[string]struct {
		examples []example
		box      string
	}{
		"a word before the price":     {fares, "Was " + fare("£20.00")},
		"the same in Finnish":         {fares, "Ennen " + fare("£20.00")},
		"the same in Japanese":        {fares, "通常価格 " + fare("£20.00")},
		"a word within the price":     {fares, fare("Deposit £5.00")},
		"another currency":            {fares, fare("€20.00")},
		"words in an amount's place":  {fares, fare("N/A")},
		"another unit":                {boxed(fare("%s"), "94 m", "61 m"), fare("308 ft")},
		"another word before a date":  {boxed(dated, "3 May 2025|Published", "9 June 2025|Published"), each(dated, "1 July 2026|Updated")},
		"the same in Russian":         {boxed(dated, "03.05.2025|Опубликовано", "09.06.2025|Опубликовано"), each(dated, "01.07.2026|Изменено")},
		"one more word in its label":  {boxed(dated, "£14|Fare:", "£31|Fare:"), each(dated, "£9|Child fare:")},
		"two prices that change over": {boxed(`<b class="a">%s</b><b class="b">%s</b>`, "£11.00|£14.20", "£25.00|£31.00"), `<b class="a">£19.00</b><b class="b">£15.00</b>`},
	} {
		t.Run(name, func(t *testing.T) {
			// It does not become usual by being repeated.
			var pages []string
			for _, to := range islands[:6] {
				pages = append(pages, trip("Oban to "+to, c.box))
			}
			for _, v := range crawl(t, learn(t, c.examples), pages...) {
				expect(t, v, "<failed>")
			}
		})
	}
}

func TestAnAspectThatVariedIsNoSurprise(t *testing.T) {
	const captioned = `<p>%[2]s <span class="fare">%[1]s</span></p>`
	set := learn(t, boxed(captioned, "£14.20|Heron", "£31.00|Tern", "£9.50|Shag"))
	expect(t, extract(t, set, trip("Oban to Lismore", each(captioned, "£16.00|Skua")), 0), "£16.00")
}

func TestTheCrawlShowsThatALabelWasTheItemsOwnText(t *testing.T) {
	const captioned = `<p><b>%[2]s</b> <span class="fare">%[1]s</span></p>`
	var pages []string
	for i, ship := range strings.Fields("Skua Auk Eider Gannet Puffin") {
		pages = append(pages, trip("Oban to "+islands[i], each(captioned, "£16.00|"+ship)))
	}
	values := crawl(t, learn(t, boxed(captioned, "£14.20|Heron", "£31.00|Heron")), pages...)
	expect(t, values[0], "<failed>")
	expect(t, values[len(values)-1], "£16.00")
}

func TestVarietyNeedsNoContest(t *testing.T) {
	set := learn(t, append(boxed(fare("%s"), "£14.20", "£31.00"), example{trip("Oban to Tiree", ""), robust.Label{}}))
	news := `<section class="alert"><h2>Gales</h2><p class="fee">Refunds from £3.00</p></section></main>`
	for box, want := range map[string]string{fare("£16.00"): "£16.00", "": "<absent>"} {
		v := extract(t, set, strings.Replace(trip("Oban to Lismore", box), "</main>", news, 1), 0)
		if expect(t, v, want); len(v.Trace.Candidates) > 0 {
			t.Errorf("%s needed a contest", want)
		}
	}
}

func TestOneRenamedClassHealsAndIsRepaired(t *testing.T) {
	var pages []string
	for i, to := range islands[:5] {
		pages = append(pages, trip("Oban to "+to, fmt.Sprintf(`<b class="sum">£1%d.00</b>`, i)))
	}
	values := crawl(t, learn(t, fares), pages...)
	for i, v := range values {
		expect(t, v, fmt.Sprintf("£1%d.00", i))
	}
	if first, last := values[0], values[len(values)-1]; !first.Healed() || last.Status != robust.Primary {
		t.Errorf("the first page is %s and the last %s", first.Status, last.Status)
	}
}

func TestASecondCopyIsVarietyAndNoHealing(t *testing.T) {
	page := func(main, trail string) string {
		return strings.Replace(trip("A crossing", main), "<main>", `<main><p class="trail"><b>Region:</b> <i>`+trail+`</i></p>`, 1)
	}
	named := func(region string) string {
		return page(`<p>More in <span class="region" itemprop="area">`+region+`</span></p>`, region)
	}
	set := learn(t, []example{{named("Inner Isles"), text("Inner Isles")}, {named("Clyde"), text("Clyde")}})
	for _, html := range []string{page("", "Outer Isles"), strings.Replace(named("Outer Isles"), `<p class="trail"><b>Region:</b> <i>Outer Isles</i></p>`, "", 1)} {
		v := extract(t, set, html, 0)
		if expect(t, v, "Outer Isles"); v.Healed() {
			t.Errorf("it counts as healed: %s, %s", v.Status, v.Reason)
		}
	}
}

func TestTheLinkToTheNextPage(t *testing.T) {
	const last = 5
	for name, links := range map[string][2]string{
		"words":   {`<a href="/list/%d">Earlier</a>`, `<a href="/list/%d">Later</a>`},
		"classes": {`<a class="previous" href="/list/%d">previous</a>`, `<a class="next" href="/list/%d">next</a>`},
		"arrows":  {`<a href="/list/%d">‹</a>`, `<a href="/list/%d">›</a>`},
		"icons":   {`<a aria-label="Back" href="/list/%d"><i></i></a>`, `<a aria-label="Forward" href="/list/%d"><i></i></a>`},
	} {
		page := func(n int) robust.Page {
			pager := ""
			if n > 1 {
				pager += fmt.Sprintf(links[0], n-1)
			}
			if n < last {
				pager += fmt.Sprintf(links[1], n+1)
			}
			p := parse(t, board("", each(sailing, morning...))+`<div class="pager">`+pager+`</div>`)
			p.URL = fmt.Sprint("https://ferries.test/list/", n)
			return p
		}
		t.Run(name, func(t *testing.T) {
			first := robust.Example{Page: page(1), Labels: robust.Labels{"value": text("/list/2")}}
			set, err := robust.Learn(t.Context(), []robust.Example{first}, robust.LearnOptions{Model: treeedit.Default()})
			if err != nil {
				t.Fatal(err)
			}
			for n, want := range map[int]string{3: "/list/4", last: "<absent>"} {
				expect(t, set.Extract(page(n), robust.ExtractOptions{Trace: true}).Fields["value"], want)
			}
		})
	}
}

func TestAListOfLinksTakesNoButtons(t *testing.T) {
	set := learn(t, []example{{board("", each(`<li><a href="/trips/%[1]s">%[1]s</a></li>`, islands[:3]...)),
		robust.Label{Items: []string{"/trips/Coll", "/trips/Tiree", "/trips/Barra"}}}})
	later := board("", each(`<li><a href="/trips/%[1]s">%[1]s</a> <a href="/basket/%[1]s">Book</a></li>`, islands[3:6]...))
	expect(t, extract(t, set, later, 0), "[/trips/Eigg, /trips/Muck, /trips/Rum]")
}

func TestAnOptionalFieldIsNotFilledFromAnother(t *testing.T) {
	sale := func(name, was, now string) robust.Example {
		box := `<b class="now">` + now + `</b>`
		if was != "" {
			box = `<i class="was">` + was + `</i>` + box
		}
		return robust.Example{Page: parse(t, trip(name, box)), Labels: robust.Labels{"value": text(was), "now": text(now)}}
	}
	examples := []robust.Example{sale("Oban to Mull", "£20.00", "£14.20"), sale("Uig to Tarbert", "", "£31.00")}
	set, err := robust.Learn(t.Context(), examples, robust.LearnOptions{Model: treeedit.Default()})
	if err != nil {
		t.Fatal(err)
	}
	for _, box := range []string{`<i class="q1">£16.00</i>`, `<b class="now">£16.00</b><i class="q1">£16.00</i>`} {
		if v := extract(t, set, trip("Oban to Lismore", box), 0); v.Status.Found() {
			t.Errorf("%s gives the old fare %s", box, v.Text)
		}
	}
}

func TestANotFoundPageInTheSitesFrameIsRefused(t *testing.T) {
	set, err := robust.Learn(t.Context(), []robust.Example{
		{Page: parse(t, fares[0].html), Labels: robust.Labels{"name": text("Oban to Mull"), "fare": fares[0].label}},
		{Page: parse(t, fares[1].html), Labels: robust.Labels{"name": text("Uig to Tarbert"), "fare": fares[1].label}},
	}, robust.LearnOptions{Model: treeedit.Default()})
	if err != nil {
		t.Fatal(err)
	}
	if result := set.Extract(parse(t, site(`<h1>Page introuvable</h1><p>Erreur 404</p>`)), robust.ExtractOptions{}); result.Refusal == "" {
		t.Errorf("got %+v", result.Fields)
	}
}

func TestANoticeInTheItemsOwnMarkupIsNoItem(t *testing.T) {
	set := learn(t, []example{{trip("Oban to Mull", fare("£14.20")), text("Oban to Mull")}, {trip("Uig to Tarbert", fare("£31.00")), text("Uig to Tarbert")}})
	notice := parse(t, site(`<article class="trip"><h1>Chan eil e ann</h1></article>`))
	if result := set.Extract(notice, robust.ExtractOptions{}); result.Refusal == "" {
		t.Errorf("got %s", render(result.Fields["value"]))
	}
}
