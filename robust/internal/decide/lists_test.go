package decide_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust"
)

func TestListsAreWhole(t *testing.T) {
	set := learn(t, boards)
	rows, first, rest := each(sailing, evening...), each(sailing, evening[:2]...), each(sailing, evening[2:]...)
	shaded := strings.Replace(sailing, "sailing", "shaded", 1)
	skeleton := `<li class="sailing pulse" aria-busy="true"><a href="#">Loading</a><span class="fare">£0.00</span></li>`
	for name, page := range map[string]string{
		"alternating classes": board("", each(sailing, evening[0])+each(shaded, evening[1])+each(sailing, evening[2])+each(shaded, evening[3])),
		"a later group":       board("", first+`</ul><ul class="later">`+rest),
		"an advert":           board("", first+`<li class="promo"><b>Join our club</b></li>`+rest),
		"a template":          board("", rows+`<template>`+each(sailing, "Island|£0.00")+`</template>`),
		"skeletons":           board("", rows+skeleton+skeleton),
		"a copy for phones":   site(`<h1>Departures</h1><div class="wide"><ul class="board">` + rows + `</ul></div><div class="narrow"><ul class="board">` + rows + `</ul></div>`),
	} {
		t.Run(name, func(t *testing.T) { expect(t, extract(t, set, page, 0), eveningRead) })
	}
}

func TestATableThroughRedesigns(t *testing.T) {
	const headings = "Ship|Cabins|Built"
	old, later := []string{"Heron|12|1994", "Tern|40|2003", "Shag|26|1987", "Auk|33|2011"}, []string{"Skua|21|1999", "Puffin|19|2015", "Eider|54|1978", "Gannet|37|2020"}
	set := learn(t, []example{{timetable(headings, old...), records(append([]string{"a|cabins|year"}, old...)...)}})
	const want = "[Skua 21 1999, Puffin 19 2015, Eider 54 1978, Gannet 37 2020]"
	divs := regexp.MustCompile(`<(table|tr|td|th)>`).ReplaceAllString(timetable(headings, later...), `<div class="x-$1">`)
	for name, page := range map[string]string{
		"it becomes divs": regexp.MustCompile(`</(table|tr|td|th)>`).ReplaceAllString(divs, `</div>`),
		"each row is split in two": site(`<h1>Timetable</h1><table>` +
			each(`<tr class="ship"><td colspan=2>%s</td></tr><tr class="data"><td>Cabins: <b>%s</b></td><td>Built: <b>%s</b></td></tr>`, later...) + `</table>`),
		"a column comes": site(`<h1>Timetable</h1><table><tr><th>Ship<th>Crew<th>Cabins<th>Built` + each(`<tr><td>%s<td>14<td>%s<td>%s`, later...) + `</table>`),
	} {
		// Four rows say little, so the confidence may be just short of the default.
		t.Run(name, func(t *testing.T) { expect(t, extract(t, set, page, 0.75), want) })
	}
}

func TestRepliesAtAnyDepth(t *testing.T) {
	post := func(line string, replies ...string) string {
		return `<div class="post">` + each(`<b class="who">%s</b><p class="said">%s</p>`, line) + strings.Join(replies, "") + `</div>`
	}
	thread := func(posts ...string) string {
		return site(`<h1>Ask the crew</h1><section class="thread">` + strings.Join(posts, "") + `</section>`)
	}
	later := thread(post("gull|Any food?", post("cook|Soup.", post("gull|Which one?", post("cook|Leek.")))), post("seal|Is it rough?"))
	const want = "[Any food? gull, Soup. cook, Which one? gull, Leek. cook, Is it rough? seal]"
	lines := []string{"who|said", "otter|Are dogs allowed?", "mate|On deck only.", "crab|Where do I park?"}
	for name, page := range map[string]string{
		"learnt with replies": thread(post(lines[1], post(lines[2], post("otter|Fair enough."))), post(lines[3])),
		"learnt without":      thread(post(lines[1]), post(lines[2]), post(lines[3])),
	} {
		label := records(lines...)
		label.Partial = true
		t.Run(name, func(t *testing.T) { expect(t, extract(t, learn(t, []example{{page, label}}), later, 0), want) })
	}
}

func TestAHeadingGivesItsRowsACell(t *testing.T) {
	day := func(name string, lines ...string) string {
		return `<section><h3 class="day">` + name + `</h3><ul class="board">` + each(sailing, lines...) + `</ul></section>`
	}
	label := records("day|to|fare", "Monday|"+morning[0], "Monday|"+morning[1], "Tuesday|"+morning[2])
	label.Partial = true
	set := learn(t, []example{{site(`<h1>Departures</h1>` + day("Monday", morning[:2]...) + day("Tuesday", morning[2:]...)), label}})
	set, err := robust.Parse(set.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	page := site(`<h1>Departures</h1>` + day("Friday", evening[:1]...) + day("Sunday", evening[1:]...))
	const want = "[Friday £8.30 Gigha, Sunday £33.50 Harris, Sunday £21.70 Islay, Sunday £6.90 Jura]"
	expect(t, extract(t, set, page, 0), want)
	expect(t, extract(t, set, strings.ReplaceAll(page, `"day"`, `"when"`), 0), want)
	expect(t, extract(t, set, site(`<h1>Departures</h1>`+day("Friday", evening[:2]...)+`<section><ul class="board">`+each(sailing, evening[2:]...)+`</ul></section>`), 0),
		"[Friday £8.30 Gigha, Friday £33.50 Harris, <absent> £21.70 Islay, <absent> £6.90 Jura]")
}

func TestAPlaceholderInALabelledRowIsNoObstacle(t *testing.T) {
	lines := []string{"Arran|£9.10", "Bute|?", "Coll|£27.00"}
	set := learn(t, []example{{board("", each(sailing, lines...)), records("to|fare", lines[0], "Bute|", lines[2])}})
	expect(t, extract(t, set, board("", each(sailing, "Gigha|?", "Islay|£21.70", "Jura|£6.90")), 0), "[<absent> Gigha, £21.70 Islay, £6.90 Jura]")
}

func TestARowOfTotalsIsNoRecord(t *testing.T) {
	const headings = "Ship|Cabins|Crew"
	old := []string{"Heron|12|19", "Tern|40|23", "Shag|26|31"}
	set := learn(t, []example{{timetable(headings, old...), records(append([]string{"a|cabins|crew"}, old...)...)}})
	const want = "[Skua 21 14, Puffin 19 25, Eider 54 30"
	expect(t, extract(t, set, timetable(headings, "Skua|21|14", "Puffin|19|25", "Eider|54|30", "Fleet|94|69"), 0), want+"]")
	expect(t, extract(t, set, timetable(headings, "Skua|21|14", "Puffin|19|25", "Eider|54|30", "Fulmar|94|42"), 0), want+", Fulmar 94 42]")
}

func TestHeadingsThatChangePlacesBeatNames(t *testing.T) {
	named := func(headings string, lines ...string) string {
		return site(`<h1>Timetable</h1><table><tr>` + each(`<th>%s<th>%s<th>%s`, headings) + each(`<tr><td>%s<td class="cabins">%s<td class="crew">%s`, lines...) + `</table>`)
	}
	old := []string{"Heron|12|19", "Tern|40|23", "Shag|26|31"}
	set := learn(t, []example{{named("Ship|Cabins|Crew", old...), records(append([]string{"a|cabins|crew"}, old...)...)}})
	expect(t, extract(t, set, named("Ship|Crew|Cabins", "Skua|14|21", "Puffin|25|18"), 0), "[Skua 21 14, Puffin 18 25]")
}

func TestACellNamedUnlikeItsColumnIsNotTakenByItsPosition(t *testing.T) {
	rows := func(class string, cells ...string) string {
		var lines []string
		for i, cell := range cells {
			lines = append(lines, fmt.Sprintf(`%c|%s`, 'A'+i, cell))
		}
		return board("", each(`<li class="`+class+`"><a href="/s">Ship %s</a><span>Daily</span>%s<span>On time</span></li>`, lines...))
	}
	span := func(class, text string) string { return `<span class="` + class + `">` + text + `</span>` }
	set := learn(t, []example{{rows("sailing", span("fare", "£14.20"), span("fare", "£31.00"), span("fare", "£9.50")),
		records("a|fare", "Ship A|£14.20", "Ship B|£31.00", "Ship C|£9.50")}})
	usual := slices.Repeat([]string{span("q2", "£12.00"), span("q2", "£27.00")}, 4)
	later := rows("q1", append([]string{span("q3", "£40.00") + span("q2", "£11.00"), span("q4", "Sold out")}, usual...)...)
	got, _, _ := strings.Cut(render(extract(t, set, later, 0)), ", Ship D")
	if want := "[Ship A <failed>, Ship B <failed>, Ship C £12.00"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOneHiddenRowIsNoRecord(t *testing.T) {
	set := learn(t, boards)
	forScriptsToCopy := strings.Replace(each(sailing, "Port|£0.00"), "<li", "<li hidden", 1)
	expect(t, extract(t, set, board("", each(sailing, evening...)+forScriptsToCopy), 0), eveningRead)
	folded := each(sailing, evening[:2]...) + strings.ReplaceAll(each(sailing, evening[2:]...), "<li", "<li hidden")
	expect(t, extract(t, set, board("", folded), 0), eveningRead)
}

func TestATableWithinARowHasNoRowsOfTheList(t *testing.T) {
	set := learn(t, []example{{timetable("Ship|Cabins|Notes", "Heron|12|New", "Tern|40|Old", "Shag|8|Slow"), records("a|b", "Heron|12", "Tern|40", "Shag|8")}})
	inner := "<table>" + each("<tr><td>%s</td><td>%s</td><td></td></tr>", "Single|5", "Double|16") + "</table>"
	expect(t, extract(t, set, timetable("Ship|Cabins|Notes", "Skua|21|"+inner, "Auk|9|Fast", "Eider|14|Old"), 0), "[Skua 21, Auk 9, Eider 14]")
}

func TestARowWhoseCellsAllFailIsNotDropped(t *testing.T) {
	doubled := `<li class="sailing"><a href="/s">Harris</a><a href="/s">Lewis</a>` + fare("£33.50") + fare("£33.90") + `</li>`
	got := extract(t, learn(t, boards), board("", each(sailing, evening[0])+doubled+each(sailing, evening[2:]...)), 0)
	expect(t, got, strings.Replace(eveningRead, "£33.50 Harris", "<failed> <failed>", 1))
}
