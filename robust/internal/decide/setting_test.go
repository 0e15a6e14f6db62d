package decide_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/models/mdl"
	"github.com/collyheal/collyheal/models/treeedit"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/change"
)

func TestAValueAmongRivals(t *testing.T) {
	set := learn(t, fares)
	for name, c := range map[string]struct{ box, want string }{
		"the old fare keeps its name":        {`Was ` + fare("£20.00") + ` now <b class="offer">£16.00</b>`, "<failed>"},
		"and gains another":                  {`<span class="fare former">£20.00</span><span class="offer">£16.00</span>`, "£16.00"},
		"and nothing else changes":           {fare("£20.00") + `<span class="offer">£16.00</span>`, "£16.00"},
		"the new fare is bare text":          {fare("£20.00") + ` today £16.00`, "<failed>"},
		"both stand in the old element":      {fare(`<i class="a">£20.00</i> <i class="b">£16.00</i>`), "<failed>"},
		"the old fare is struck out":         {`<del>£20.00</del>` + fare("£16.00"), "£16.00"},
		"a fee comes beside it":              {fare("£16.00") + `<p class="fee">Harbour dues <b>£1.10</b></p>`, "£16.00"},
		"a dearer ticket comes beside it":    {fare("£16.00") + `<p class="return">Return <b>£29.00</b></p>`, "£16.00"},
		"a part payment takes its name":      {`<p class="parts">Four times ` + fare("£4.00") + ` a week</p><b class="total">£16.00</b>`, "<failed>"},
		"it is gone, and a limit in its gap": {`<p class="hint">Free parking from <span class="limit">£25.00</span></p><p>Ask at the pier</p>`, "<absent>"},
		"a hidden twin":                      {`<span class="fare" hidden>£10.00</span>` + fare("£16.00"), "£16.00"},
		"a hidden sort key within it":        {fare(`<i hidden>001600</i>£16.00`), "£16.00"},
		"it gains a word":                    {`Only ` + fare("£16.00"), "<failed>"},
		"words stand in its place":           {fare("Free on Sundays"), "<failed>"},
		"a sidebar has a lower amount":       {fare("£16.00") + `<aside><b>£12.00</b></aside>`, "£16.00"},
		"a note comes after it":              {fare("£16.00") + `<i class="note">only three left</i>`, "£16.00"},
		"it is gone":                         {``, "<absent>"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, extract(t, set, trip("Oban to Lismore", c.box), 0), c.want) })
	}
}

func TestASignLabelledAbsentIsAbsent(t *testing.T) {
	set := learn(t, append(slices.Clone(fares), example{trip("Oban to Tiree", fare("–")), robust.Label{}}))
	expect(t, extract(t, set, trip("Oban to Lismore", fare("–")), 0), "<absent>")
	expect(t, extract(t, set, trip("Oban to Lismore", fare("£5.00")), 0), "£5.00")
}

func TestLabelsThatAreRewordedTogetherNeverMakeAFieldAbsent(t *testing.T) {
	for want, v := range map[string]robust.Value{
		"70 m":     extract(t, learn(t, lengths), facts("Overall|70 m", "Width|15 m"), 0),
		"[14, 22]": extract(t, learn(t, cabins), timetable("Vessel|Berths|Levels", "Skua|14|4", "Puffin|22|2"), 0),
	} {
		if v.Status != robust.Failed {
			expect(t, v, want)
		}
	}
}

func TestACopyWithAnotherLabelIsACoincidence(t *testing.T) {
	set, err := robust.Learn(t.Context(), []robust.Example{{Page: parse(t, facts("Builder|Clyde Yards", "Owner|Clyde Yards")),
		Labels: robust.Labels{"owner": text("Clyde Yards")}}}, robust.LearnOptions{Model: treeedit.Default()})
	if err != nil {
		t.Fatal(err)
	}
	if got := set.Extract(parse(t, facts("Builder|Tay Works", "Owner|Isle Trust")), robust.ExtractOptions{}).Fields["owner"]; got.Text != "Isle Trust" {
		t.Errorf("got %+v", got)
	}
}

func TestRowsAndCells(t *testing.T) {
	set := learn(t, boards)
	rows := each(sailing, evening...)
	for name, c := range map[string]struct{ page, want string }{
		"a heading that counts them": {board("<h2>4 sailings</h2>", rows), eveningRead},
		"a second list in an aside":  {strings.Replace(board("", rows), "</main>", `<aside><ul class="board">`+each(sailing, morning[:2]...)+"</ul></aside></main>", 1), eveningRead},
		"a row styled apart":         {board("", strings.Replace(rows, `"sailing"`, `"sailing last-call"`, 1)), eveningRead},
		"a cell styled apart":        {board("", strings.Replace(rows, fare("£33.50"), `<b class="fare offer">£33.50</b>`, 1)), eveningRead},
		"a cell that is gone":        {board("", strings.Replace(rows, fare("£33.50"), "", 1)), strings.Replace(eveningRead, "£33.50", "<absent>", 1)},
		"a cell with a rival":        {board("", strings.Replace(rows, fare("£33.50"), fare("£33.50")+`<b class="offer">£28.00</b>`, 1)), strings.Replace(eveningRead, "£33.50", "<failed>", 1)},
		"every old fare struck out":  {board("", each(`<li class="sailing"><a href="/s">%s</a><s>`+fare("£40.00")+`</s><b class="offer">%s</b></li>`, evening...)), eveningRead},
	} {
		t.Run(name, func(t *testing.T) { expect(t, extract(t, set, c.page, 0), c.want) })
	}
}

func TestCellsKnownByTheirUnitsDoNotSlide(t *testing.T) {
	page := func(lines ...string) string {
		var rows strings.Builder
		for _, line := range lines {
			cells := slices.DeleteFunc(strings.Split(line, "|"), func(cell string) bool { return cell == "" })
			rows.WriteString(`<li><h3>` + cells[0] + `</h3><p>` + each(chip, cells[1:]...) + `</p></li>`)
		}
		return board("", rows.String())
	}
	ships := []string{"Heron|40 cars|14 kn|94 m", "Tern|12 cars|9 kn|35 m", "Skua|90 cars|17 kn|101 m"}
	set := learn(t, []example{{page(ships...), records(append([]string{"a|b|c|d"}, ships...)...)}})
	expect(t, extract(t, set, page("Gannet|20 cars|11 kn|50 m", "Auk||22 kn|18 m", "Eider|8 cars||27 m", "Shag|30 cars|12 kn|66 m"), 0),
		"[Gannet 20 cars 11 kn 50 m, Auk <absent> 22 kn 18 m, Eider 8 cars <absent> 27 m, Shag 30 cars 12 kn 66 m]")
}

func TestColumnsUnderIconsAndGroups(t *testing.T) {
	icons := func(names ...string) string {
		return "Ship|" + strings.TrimSuffix(each(`<img src="/i.png" alt="%s">|`, names...), "|")
	}
	set := learn(t, []example{{timetable(icons("Cabins", "Decks"), "Heron|12|3", "Tern|40|5"), records("ship|cabins", "Heron|12", "Tern|40")}})
	expect(t, extract(t, set, timetable(icons("Decks", "Cabins"), "Skua|4|21", "Puffin|2|19"), 0), "[21 Skua, 19 Puffin]")

	grouped := func(first, second string, lines ...string) string {
		return site(`<table><tr><th rowspan=2>Ship<th colspan=2>` + first + `<th colspan=2>` + second + `<tr><th>Adult<th>Child<th>Adult<th>Child` +
			each("<tr><td>%s<td>%s<td>%s<td>%s<td>%s", lines...) + `</table>`)
	}
	set = learn(t, []example{{grouped("Single", "Return", "Heron|12|6|20|10", "Tern|14|7|24|13"), records("ship|single", "Heron|12", "Tern|14")}})
	expect(t, extract(t, set, grouped("Return", "Single", "Skua|30|15|18|9", "Puffin|22|11|16|8"), 0), "[Skua 18, Puffin 16]")
}

func TestTheLeastConfidenceHoldsForCells(t *testing.T) {
	set := learn(t, boards)
	page := board("", strings.Replace(each(sailing, evening...), fare("£33.50"), `<b class="offer">£33.50</b>`, 1))
	var confidences []float64
	for _, least := range []float64{0.84, 0.9, 0.95, 0.98, 0.995, 0.9999} {
		v := extract(t, set, page, least)
		if v.Status == robust.Absent {
			t.Errorf("at %v the list is absent", least)
		}
		for _, row := range v.Items {
			for name, cell := range row.Fields {
				if cell.Status == robust.Absent || cell.Status.Found() && cell.Confidence < least {
					t.Errorf("at %v, %s is %s with %v", least, name, cell.Status, cell.Confidence)
				}
				if least == 0.84 && name == "fare" {
					confidences = append(confidences, cell.Confidence)
				}
			}
		}
	}
	if len(confidences) != len(evening) || confidences[1] == confidences[0] {
		t.Errorf("the restyled fare has the confidence of the others: %v", confidences)
	}
}

func TestCorroborationTakesTwoSources(t *testing.T) {
	set := learn(t, fares)
	for page, want := range map[string]bool{
		trip("Oban to Lismore", fare("£16.00")):                          true, // its name and its place
		trip("Oban to Lismore", `<b class="sum">£16.00</b>`):             true, // its gap and the words after it
		site(`<h1>Oban to Lismore</h1><p><b class="sum">£16.00</b></p>`): false,
	} {
		if got := extract(t, set, page, 0.5); got.Text != "£16.00" || got.Corroborated != want {
			t.Errorf("got %q, corroborated: %v; want %v, on %s", got.Text, got.Corroborated, want, page)
		}
	}
}

func TestARebuiltPageIsNotRefused(t *testing.T) {
	var prose, gallery string
	for i := range 100 {
		prose += "<p>A long account of the crossing, its tides, its birds and its weather.</p>"
		gallery += fmt.Sprintf(`<div class="tile-%c%c"><span>View %d</span></div>`, 'a'+i%26, 'a'+i/26, i)
	}
	set := learn(t, []example{{trip("Oban to Mull", fare("£14.20")+prose), text("£14.20")}})
	if refusal := set.Extract(parse(t, `<html><body><h2>Oban to Lismore</h2>`+gallery+`</body></html>`), robust.ExtractOptions{}).Refusal; refusal != "" {
		t.Errorf("a page with much new markup: %s", refusal)
	}
	cards := `<html><body><section>` + each(`<div><p>%[2]s</p><h4>%[1]s</h4></div>`, evening...) + `</section></body></html>`
	if refusal := learn(t, boards).Extract(parse(t, cards), robust.ExtractOptions{MinConfidence: 0.9999}).Refusal; refusal != "" {
		t.Errorf("a page with its rows: %s", refusal)
	}
}

func TestANameBeatsABarePath(t *testing.T) {
	for name, model := range map[string]change.Model{"tree-edit": treeedit.Default(), "mdl": mdl.New()} {
		for seed := range uint64(5) {
			var all []robust.Example
			for _, e := range fares {
				all = append(all, robust.Example{Page: parse(t, e.html), Labels: robust.Labels{"value": e.label}})
			}
			set, err := robust.Learn(t.Context(), all, robust.LearnOptions{Model: model, Seed: seed})
			if err != nil {
				t.Fatal(err)
			}
			if primary := set.Fields()[0].Layouts[0].Wrappers[0]; !strings.Contains(primary.XPath, "' fare '") {
				t.Errorf("%s, seed %d: the primary is %+v", name, seed, primary)
			}
		}
	}
}

func TestAnIconSaysWhichValueItIs(t *testing.T) {
	forms := map[string]string{
		"a font":    `<span class="spec"><i class="fa fa-%s"></i> %s</span>`,
		"a picture": `<span class="spec"><img src="/icons/%s.png"><b>%s</b></span>`,
		"a sprite":  `<span class="spec"><span><svg><use href="#%s"/></svg></span><span><b>%s</b></span></span>`,
	}
	for name, form := range forms {
		t.Run(name, func(t *testing.T) {
			ship := func(name string, specs ...string) string {
				return "<li><h3>" + name + "</h3><p>" + each(form, specs...) + "</p></li>"
			}
			one := func(specs ...string) string { return trip("Oban to Lismore", "<ul>"+ship("Skua", specs...)+"</ul>") }
			set := learn(t, []example{{one("bed|12", "car|40", "dog|3"), text("40")}, {one("bed|18", "car|75", "dog|6"), text("75")}})
			expect(t, extract(t, set, one("car|31", "dog|2"), 0), "31")
			expect(t, extract(t, set, one("bed|14", "dog|20"), 0), "<absent>")

			set = learn(t, []example{{board("", ship("Heron", "bed|12", "car|40")+ship("Tern", "bed|18", "car|75")+ship("Shag", "bed|26", "car|33")),
				records("a|beds|cars", "Heron|12|40", "Tern|18|75", "Shag|26|33")}})
			later := board("", ship("Skua", "bed|14", "car|52")+ship("Auk", "car|21")+ship("Eider", "bed|16")+ship("Gull", "bed|11", "car|60"))
			expect(t, extract(t, set, later, 0), "[Skua 14 52, Auk <absent> 21, Eider 16 <absent>, Gull 11 60]")
		})
	}
}

func TestALinkWithItsWordsMayLeadAnywhere(t *testing.T) {
	page := func(href string) string {
		return trip("Oban to Mull", `<a class="next" href="`+href+`">Later sailings</a>`)
	}
	set := learn(t, []example{{page("/list/2"), text("/list/2")}, {page("/list/3"), text("/list/3")}})
	file := strings.Replace(string(set.Bytes()), `"wrappers": [`, `"wrappers": [{"xpath": "//a[@class='next']", "read": {"attr": "href"}, "copy": 1},
		{"xpath": "//*[contains(@href,'/list/')]", "read": {"attr": "href"}, "copy": 1},`, 1)
	set, err := robust.Parse([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, extract(t, set, page("/timetable?from=40"), 0), "/timetable?from=40")
}

func TestTheWordsAfterANumberSayWhatItCounts(t *testing.T) {
	const rate = `<p><b class="rate">%s</b> <small>%s</small></p>`
	set := learn(t, boxed(rate, "£14|per night", "£31|per night"))
	for words, want := range map[string]string{"per night": "£20", "per nights": "£20", "per week": "<failed>", "CAD": "<failed>", "Sold out": "<failed>"} {
		expect(t, extract(t, set, trip("Oban to Lismore", each(rate, "£20|"+words)), 0), want)
	}
}

func TestAHeadingInTheFieldsOwnBoxStartsNoOtherSection(t *testing.T) {
	set := learn(t, boxed(`<span class="ship">%s</span>`, "Heron", "Tern"))
	expect(t, extract(t, set, trip("Oban to Lismore", `<div><h4>Relief vessel</h4><p><span class="ship">Skua</span></p></div>`), 0), "Skua")
}

func TestAStruckOutFieldIsTheDearerOfTwo(t *testing.T) {
	set := learn(t, boxed(`<b class="line-through">%s</b> <b class="now">%s</b>`, "£14.20|£11.00", "£31.00|£25.00"))
	expect(t, extract(t, set, trip("Oban to Lismore", `<b class="q1">£15.00</b> <b class="q2">£19.00</b>`), 0), "£19.00")
}

func TestATeaserIsAnotherItemsEvenIfTheExamplesHadIt(t *testing.T) {
	teasers := func(class string) string {
		return `<div class="more">` + each(`<div class="tip"><h3><a href="/t">%s</a></h3><span class="`+class+`">%s</span></div>`, "Oban to Coll|£22.00", "Uig to Rum|£9.40", "Ayr to Arran|£17.10") + "</div><section"
	}
	examples := slices.Clone(fares)
	for i := range examples {
		examples[i].html = strings.Replace(examples[i].html, "<section", teasers("from"), 1)
	}
	later := strings.ReplaceAll(strings.Replace(trip("Oban to Lismore", ""), "<section", teasers("fare"), 1), `class="t`, `class="xt`)
	if v := extract(t, learn(t, examples), later, 0.01); v.Status.Found() {
		t.Errorf("got a teaser's fare, %s", v.Text)
	}
}
