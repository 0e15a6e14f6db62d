package decide_test

import (
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

const (
	fact  = "<tr><th>%s</th><td>%s</td></tr>"
	count = `<li><b>%s</b> %s</li>`
	chip  = `<span class="chip">%s</span>`
)

func facts(lines ...string) string {
	return trip("Mallaig to Rum", "<table>"+each(fact, lines...)+"</table>")
}

func timetable(headings string, lines ...string) string {
	return site(`<h1>Timetable</h1><table><tr>` + each("<th>%s</th>", strings.Split(headings, "|")...) + `</tr>` +
		each("<tr><td>%s</td><td>%s</td><td>%s</td></tr>", lines...) + `</table>`)
}

func contacts(lines ...string) string {
	return "<ul>" + each(`<li><i class="icon icon-%s"></i> <span>%s</span></li>`, lines...) + "</ul>"
}

var (
	phones = []example{
		{trip("Oban to Mull", contacts("pin|North Quay", "phone|01632 960101", "fax|01632 960102")), text("01632 960101")},
		{trip("Uig to Tarbert", contacts("pin|The Slip", "phone|01632 960555")), text("01632 960555")},
	}
	lengths = []example{{facts("Length|94 m", "Beam|16 m"), text("94 m")}, {facts("Length|61 m", "Beam|13 m"), text("61 m")}}
	// It takes two pages to show that no heading stands above the rows.
	twoBoards = append(boards[:1:1], example{board("", each(sailing, evening[1:]...)), records(append([]string{"to|fare"}, evening[1:]...)...)})
	cabins    = []example{{timetable("Ship|Cabins|Decks", "Heron|12|3", "Tern|40|5"), robust.Label{Items: []string{"12", "40"}}}}
)

// A trap is a page on which a wrapper, or what is most like the field, gives a wrong value.
type trap struct {
	examples   []example
	page, want string
}

var traps = map[string]trap{
	"struck out": {fares, trip("Oban to Lismore", fare("<s>£19.00</s>")), "<failed>"},
	"not struck out": {boxed(`<s class="was">%s</s> <b class="now">%s</b>`, "£14.20|£11.00", "£31.00|£25.00"),
		trip("Oban to Lismore", `<i class="was">£15.00</i> <del>£19.00</del>`), "<failed>"},
	"other link": {[]example{
		{board("", "") + `<a class="a1" href="/page/2">Later</a>`, text("https://ferries.test/page/2")},
		{board("", "") + `<a class="a1" href="/page/13">Later</a>`, text("https://ferries.test/page/13")},
		{board("", "") + `<a class="a2" href="/page/4">Earlier</a>`, robust.Label{}}},
		strings.ReplaceAll(board("", ""), `class="`, `class="x`) + `<a class="b2" href="/page/4">Earlier</a>`, "<failed>"},
	"other badge": {append(boxed(`<span class="flag">%s</span>`, "Pets welcome", "Pets welcome"), example{trip("Oban to Tiree", ""), robust.Label{}}),
		trip("Oban to Lismore", `<span class="pier">North Quay</span>`), "<failed>"},
	"placeholder": {[]example{{trip("Oban to Mull", `<img class="map" src="/maps/mull.png">`), text("https://ferries.test/maps/mull.png")}},
		trip("Oban to Lismore", `<img class="map" src="/maps/wait.gif" data-src="/maps/lismore.png">`), "https://ferries.test/maps/lismore.png"},
	"other column": {cabins, timetable("Ship|Decks|Crew", "Skua|4|21", "Puffin|2|9"), "<absent>"},
	"longer label": {lengths, facts("Length of ramp|12 m", "Beam|15 m"), "<failed>"},
	"other label":  {lengths, facts("Draught|40 m", "Beam|15 m"), "<absent>"},
	"other icon":   {phones, trip("Oban to Lismore", contacts("pin|Pier Road", "fax|01632 960777")), "<absent>"},
	"new icon":     {phones, trip("Oban to Lismore", contacts("pin|Pier Road", "pager|01632 960777")), "<absent>"},
	"other unit": {boxed("<ul>"+count+count+"</ul>", "4|decks|2|lifts", "6|decks|3|lifts"),
		trip("Oban to Lismore", "<ul>"+each(count, "2|lifts", "5|rafts")+"</ul>"), "<absent>"},
	"new unit": {boxed("<p>"+chip+chip+"</p>", "94 m|14 kn", "61 m|12 kn"), trip("Oban to Lismore", "<p>"+each(chip, "80 ft", "9 kn")+"</p>"), "<absent>"},
	"other words": {boxed(`<p><b class="fare">%s</b> <i>per adult</i></p><p><b class="less">%s</b> <i>per child</i></p>`, "£14.20|£7.10", "£31.00|£15.50"),
		trip("Oban to Lismore", `<p><b class="fare">£9.50</b> <i>per child</i></p>`+`<p><b class="less">£2.00</b> <i>per dog</i></p>`), "<failed>"},
	"other caption": {boxed(`<table><caption>Single fares</caption><tr><th>Adult</th><td>%s</td></tr></table>`, "£14.20", "£31.00"),
		trip("Oban to Lismore", `<table><caption>Return fares</caption><tr><th>Adult</th><td>£36.00</td></tr></table>`), "<failed>"},
	"further section": {twoBoards, board("", each(sailing, evening[:2]...)+"<li><h2>From other piers</h2></li>"+each(sailing, morning...)), "<failed>"},
	"aside": {fares, strings.Replace(trip("Oban to Lismore", ""), "</main>", `<aside><article class="trip"><div class="ticket">`+fare("£9.00")+`</div></article></aside></main>`, 1),
		"<absent>"},
	"new heading": {twoBoards, board("<p>Nothing sails today.</p><h2>Other days</h2>", each(sailing, evening...)), "<failed>"},
	"neighbour's text": {boxed("<p>%s</p><p>Tickets are sold on board, and at the pier</p>%s", "Calm water for most of the year|", "Often rough in the winter|<p>Book early</p>"),
		trip("Oban to Lismore", "<p>Tickets are sold on board, and at the pier</p>"), "<absent>"},
	"shifted": {lined(lines, 1, "50 min,Heron,North Quay,<i>Mull</i>", "95 min,Tern,The Slip,<i>Harris</i>"),
		trip("Oban to Lismore", lines("Skua,<i>Lismore</i>")), "<failed>"},
	"other section": {boxed(`<p class="by"><span class="person"><a href="/u">%s</a></span></p>`, "Ina Marsh", "Tomas Berg"),
		strings.Replace(trip("Oban to Lismore", ""), "</section>", `<ol><li><p class="by"><span class="person"><a href="/u">Ruth Vane</a></span></p></li></ol></section>`, 1), "<failed>"},
	"half a number": {boxed(fare("%s"), "£14", "£31"), trip("Oban to Lismore", fare("£19")+"<sup>50</sup>"), "<failed>"},
	"new parts":     {fares, trip("Oban to Lismore", fare(`<i class="a">£20.00</i> <i class="b">£16.00</i>`)), "<failed>"},
	"no number":     {fares, trip("Oban to Lismore", `<span class="fare closed">Suspended</span>`), "<failed>"},
	"other part": {boxed(`<span class="fare adult">%s</span><span class="fare child">%s</span>`, "£14.20|£7.10", "£31.00|£15.50"),
		trip("Oban to Lismore", `<span class="fare child">£12.00</span>`), "<absent>"},
	"other item": {fares, strings.Replace(trip("Oban to Lismore", ""), "<section", `<div class="tip"><a href="/coll">Oban to Coll</a><div class="ticket">`+fare("£22.00")+`<button>Book now</button></div></div><section`, 1),
		"<failed>"},
}

func TestWhatMeansSomethingElseIsNotTheField(t *testing.T) {
	for name, trap := range traps {
		t.Run(name, func(t *testing.T) { expect(t, extract(t, learn(t, trap.examples), trap.page, 0), trap.want) })
	}
}

// A callback that read a link's address must not be given a mere text.
func TestALinkIsNotReplacedByAText(t *testing.T) {
	page := parse(t, trip("Oban to Mull", `<a class="plan" href="/plan.pdf">Deck plan</a>`))
	link := dom.Node(page.Tree.Len() - 1)
	for page.Tree.Text(link) != "Deck plan" || page.Tree.Tag(link) != "a" {
		link--
	}
	set := learn(t, []example{{trip("Oban to Mull", `<a class="plan" href="/plan.pdf">Deck plan</a>`), robust.Label{Nodes: []dom.Node{link}}}})
	later := trip("Oban to Lismore", `<span class="plan">Deck plan</span>`)
	expect(t, extract(t, set, later, 0), "<absent>")
}

// Only further pages can show a constant.
func TestATextOfEveryItemIsNotTheField(t *testing.T) {
	var pages []robust.Example
	for i, e := range fares {
		pages = append(pages, robust.Example{Page: parse(t, e.html), Labels: robust.Labels{"value": fares[i].label}})
	}
	cancelled := func(to string) string { return trip("Oban to "+to, `<p>Cancelled. Vouchers from <b>£5.00</b></p>`) }
	for to := range strings.FieldsSeq("Coll Tiree Barra Eigg Muck Rum Canna") {
		pages = append(pages, robust.Example{Page: parse(t, cancelled(to))})
	}
	set, err := robust.Learn(t.Context(), pages, robust.LearnOptions{})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, extract(t, set, cancelled("Lismore"), 0), "<absent>")
}
