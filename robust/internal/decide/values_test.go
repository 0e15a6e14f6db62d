package decide_test

import (
	"fmt"
	"html"
	"strconv"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust"
)

// shownAs returns examples that have each label in the markup before its "=>".
func shownAs(lines ...string) (examples []example) {
	for i, line := range lines {
		box, label, _ := strings.Cut(line, " => ")
		examples = append(examples, example{trip(fmt.Sprint("Crossing ", string(rune('A'+i))), box), text(label)})
	}
	return examples
}

// lastIsRead learns from all the lines but the last, and expects its label there.
func lastIsRead(t *testing.T, lines ...string) {
	t.Helper()
	all := shownAs(lines...)
	set, err := robust.Parse(learn(t, all[:len(all)-1]).Bytes())
	if err != nil {
		t.Fatal(err)
	}
	expect(t, extract(t, set, all[len(all)-1].html, 0), all[len(all)-1].label.Text)
}

func TestAValueIsWhatAReaderSees(t *testing.T) {
	ship := func(markup, label string) string { return `<p class="ship">` + markup + `</p> => ` + label }
	for name, lines := range map[string][]string{
		"readings in the examples": {ship("<ruby>白<rt>しら</rt></ruby><ruby>鳥<rt>とり</rt></ruby>丸", "白鳥丸"), ship("<ruby>海<rt>うみ</rt></ruby>の<ruby>星<rt>ほし</rt></ruby>", "海の星"),
			ship("<ruby>朝<rt>あさ</rt></ruby><ruby>日<rt>ひ</rt></ruby>号", "朝日号")},
		"readings that the labels had": {ship("<ruby>白<rt>しら</rt></ruby>丸", "白しら丸"), ship("<ruby>海<rt>うみ</rt></ruby>号", "海うみ号"), ship("<ruby>朝<rt>あさ</rt></ruby>号", "朝あさ号")},
		"an icon's title":              {ship("Heron", "Heron"), ship("Tern", "Tern"), ship("Skua<svg><title>new ship</title></svg>", "Skua")},
		"the notice that is not hidden": {
			`<p class="on">Sailing</p><p class="off" style="display:none">Cancelled</p> => Sailing`,
			`<p class="on" style="display:none">Sailing</p><p class="off">Cancelled</p> => Cancelled`,
			`<p class="on" style="display:none">Sailing</p><p class="off">Suspended</p> => Suspended`},
	} {
		t.Run(name, func(t *testing.T) { lastIsRead(t, lines...) })
	}
}

func TestCutsAndOtherReaders(t *testing.T) {
	line := func(text, label string) string { return `<p class="info">` + text + `</p> => ` + label }
	trail := func(names ...string) string {
		return `<ol class="trail">` + each(`<li><a href="/r">%s</a></li>`, names...) + `<li>Here</li></ol> => ` + names[len(names)-1]
	}
	picture := func(name, quote string) string {
		return `<div class="view" style="color:red;background: url(` + quote + `/v/` + name + `.jpg` + quote + `) no-repeat"></div> => https://ferries.test/v/` + name + `.jpg`
	}
	for name, lines := range map[string][]string{
		"one of a plural":         {line("3 stops", "3"), line("12 stops", "12"), line("1 stop", "1")},
		"the last part of a line": {line("Isles / Inner / Mull", "Mull"), line("Isles / Skye", "Skye"), line("Isles / Outer / South / Barra", "Barra")},
		"a number by its pattern": {line("Early boats £12.50 until May", "£12.50"), line("From 2 ports, £9.00", "£9.00"), line("£31.20 on 3 days a week", "£31.20")},
		"own text beside an old price": {fare("£14.20") + " => £14.20", fare("<s>£40.00</s> £31.00") + " => £31.00",
			fare("£18.00 <s>£22.00</s>") + " => £18.00"},
		"the last link of a trail": {trail("Routes", "Clyde"), trail("Routes", "Isles", "Inner"), trail("Routes", "Isles", "Outer", "South")},
		"a background":             {picture("mull", ""), picture("skye", "'"), picture("barra", "&quot;")},
	} {
		t.Run(name, func(t *testing.T) { lastIsRead(t, lines...) })
	}
}

// Each way to send a fare in markup.
var markups = map[string]func(string) string{
	"plain": fare,
	"shadow root": func(v string) string {
		return `<x-fare><template shadowrootmode="open">` + fare(v) + `</template></x-fare>`
	},
	"streamed": func(v string) string {
		return `<!--$?--><template id="B:1"></template>` + fare("£00.00") + `<!--/$--><div hidden id="S:1">` + fare(v) + `</div>`
	},
	"noscript": func(v string) string { return `<noscript>` + fare(v) + `</noscript>` },
}

// Each way to send the code of a crossing in data.
var states = map[string]func(code string) string{
	"assigned": func(v string) string { return `<script>var seen = {"n":1}; window.STATE = ` + state(v) + `;</script>` },
	"JSON.parse": func(v string) string {
		return `<script>window.DATA = JSON.parse(` + strconv.Quote(state(v)) + `)</script>`
	},
	"attribute": func(v string) string { return `<div id="app" data-props="` + html.EscapeString(state(v)) + `"></div>` },
	"flight": func(v string) string {
		payload := "2:I[7,[],\"\"]\n5:[\"$\",\"$L2\",null," + state(v) + "]\n"
		return each(`<script>self.__next_f.push([1,%s])</script>`, strconv.Quote(payload[:len(payload)-8]), strconv.Quote(payload[len(payload)-8:]))
	},
	"Nuxt": func(v string) string {
		return `<script type="application/json" id="__NUXT_DATA__">[["Reactive",1],{"next":2,"trip":4},{"code":3},"ZZ-1",{"code":5},"` + v + `"]</script>`
	},
	"keyed by id": func(v string) string {
		return `<script id="cache" type="application/json">{"Page:` + v[3:] + `":` + state(v) + `}</script>`
	},
}

func state(code string) string { return `{"next":{"code":"ZZ-1"},"trip":{"code":"` + code + `"}}` }

func TestWhatFrontEndsSendIsRead(t *testing.T) {
	try := func(ways map[string]func(string) string, values ...string) {
		for learnt, before := range ways {
			set := learn(t, shownAs(before(values[0])+" => "+values[0], before(values[1])+" => "+values[1]))
			for sent, after := range ways {
				t.Run(learnt+" then "+sent, func(t *testing.T) {
					page := trip("Crossing C", after(values[2]))
					v := extract(t, set, page, 0)
					if expect(t, v, values[2]); int(v.Node) >= parse(t, page).Tree.Len() {
						t.Errorf("node %d is none of the caller's page", v.Node)
					}
				})
			}
		}
	}
	try(markups, "£14.20", "£31.00", "£16.00")
	try(states, "OM-4411", "UT-5120", "LC-6093")
}

func TestAValueIsReadAsItsSlotsShowIt(t *testing.T) {
	host := func(shadow, children string) string {
		return `<p class="fare"><x-fare><template shadowrootmode="open">` + shadow + `</template>` + children + `</x-fare></p>`
	}
	plain := func(v string) string { return host(`<slot></slot>`, v) }
	set := learn(t, shownAs(plain("£14.20")+" => £14.20", plain("£31.00")+" => £31.00"))
	for name, markup := range map[string]string{
		"a named slot comes first":        host(`<slot name="sign"></slot><slot></slot>`, `16.00<i slot="sign">£</i>`),
		"a slot that is filled":           host(`<slot>£0.00</slot>`, "£16.00"),
		"a slot that is not":              host(`<slot name="a">£16.00</slot>`, `<i slot="b">£0.00</i>`),
		"only the first slot is filled":   host(`<slot></slot><slot></slot>`, "£16.00"),
		"a slot is passed to another one": host(`<x-sum><template shadowrootmode="open">£<slot></slot></template><slot></slot></x-sum>`, "16.00"),
	} {
		t.Run(name, func(t *testing.T) { expect(t, extract(t, set, trip("Crossing C", markup), 0), "£16.00") })
	}
}

func TestAPriceFailsIfItsElementGainsALowerOne(t *testing.T) {
	fare := func(v string) string { return `<p class="fare">£` + v + ` <small>return</small></p>` }
	set := learn(t, shownAs(fare("14.20")+" => 14.20", fare("31.00")+" => 31.00"))
	if v := extract(t, set, trip("Crossing C", fare("96.00 <b>£9.50</b>")), 0); v.Text == "96.00" {
		t.Errorf("got the old price, as %s", v.Status)
	}
}

func TestCommentsAreReadOnlyForListsOrWhereLabelled(t *testing.T) {
	commented := func(lines ...string) string {
		return site(`<h1>Departures</h1><!-- <ul class="board">` + each(sailing, lines...) + `</ul> -->`)
	}
	expect(t, extract(t, learn(t, []example{{commented(morning...), boards[0].label}}), commented(evening...), 0), eveningRead)
	expect(t, extract(t, learn(t, boards), commented(evening...), 0), eveningRead)
	expect(t, extract(t, learn(t, fares), trip("Oban to Lismore", "<!--"+fare("£16.00")+"-->"), 0), "<absent>")
}

func TestAPictureInNoscript(t *testing.T) {
	lazy := func(name string) string {
		return `<img class="wait" src="data:,"><noscript><img class="view" src="/v/` + name + `.jpg"></noscript> => https://ferries.test/v/` + name + `.jpg`
	}
	lastIsRead(t, lazy("mull"), lazy("skye"), lazy("barra"))
}

func TestCentsInANewElementDoNotJoinThePounds(t *testing.T) {
	expect(t, extract(t, learn(t, fares), trip("Oban to Lismore", fare("£19<sup>50</sup>")), 0), "<failed>")
}

func TestTheOwnItemsScriptMayComeLast(t *testing.T) {
	stated := func(own string, offers ...string) string {
		return trip(own, each(`<script type="application/ld+json">{"@type":"Trip","name":"%s","offers":{"price":"%s"}}</script>`, offers...))
	}
	set := learn(t, []example{{stated("Oban to Mull", "Oban to Mull|14.20"), text("14.20")}})
	expect(t, extract(t, set, stated("Oban to Lismore", "Oban to Coll|22.00", "Oban to Lismore|19.50"), 0), "19.50")
}

func TestABadgeDoesNotJoinAValue(t *testing.T) {
	set := learn(t, boxed(`<p class="ship"><span>%s</span></p>`, "Heron", "Tern"))
	expect(t, extract(t, set, trip("Oban to Lismore", `<p class="ship"><i class="flag">Refitted</i><span>Skua</span></p>`), 0), "<failed>")
}
