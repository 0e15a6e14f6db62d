package page

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

func parse(t testing.TB, source string) *Page {
	t.Helper()
	tree, err := dom.Parse([]byte(source), "")
	if err != nil {
		t.Fatal(err)
	}
	return New(read.NewPage(tree, ""))
}

// holding returns the innermost element with a text.
func holding(p *Page, text string) dom.Node {
	n := dom.Node(p.Len() - 1)
	for p.Kind(n) != dom.Element || p.Text(n) != text {
		n--
	}
	return n
}

func TestPlacesAreTheSameWithAndWithoutASurvey(t *testing.T) {
	p := parse(t, `<div class="a b"><p itemprop="x">One <b>two</b></p></div><ul><li>three</ul>`)
	places := func() (all []schema.Mark) {
		for n := dom.Node(1); int(n) < p.Len(); n++ {
			all = append(all, p.Place(n))
		}
		return all
	}
	quick := places()
	if p.Survey(); !slices.Equal(quick, places()) {
		t.Errorf("got %v, then %v", quick, places())
	}
}

func TestPlacesIgnoreWhatIsAnItemsOwn(t *testing.T) {
	place := func(class string) schema.Mark {
		p := parse(t, `<div class="`+class+`"><b>x</b></div>`)
		return p.Place(holding(p, "x"))
	}
	if place("card post-213 Fee_sum__x7Gq2") != place(" Fee_sum__Kp01z post-877 card") || place("card") == place("tile") {
		t.Error("places follow numbers and hashes, or ignore names")
	}
}

func TestColumnHeadings(t *testing.T) {
	for source, headings := range map[string]map[string]Heading{
		`<table><tr><th rowspan=2>Room<th colspan=2>Seats<tr><th>Free<th>Taken
		<tr><td rowspan=2>Hall<td>1<td>2<tr><td>3<td>4<tr><td colspan=3>Closed</table>`: {
			"Hall": {"Room", ""}, "1": {"Free", "Seats"}, "3": {"Free", "Seats"}, "4": {"Taken", "Seats"}, "Closed": {Spanning, ""}, "Free": {}},
		`<table><thead><tr><th>Room<th><img alt="Lamps"><th><i title="Desks"></i><tbody><tr><td>Hall<td>1<td>2</table>`: {
			"1": {"Lamps", ""}, "2": {"Desks", ""}},
		`<div><div class="top"><div>Room</div><div>Free</div><div>Taken</div></div>
		<div class="line"><div>Hall</div><div><b>1</b></div><div>2</div></div><div class="line"><div>Den</div><div>3</div><div>4</div></div></div>`: {
			"Hall": {"Room", ""}, "1": {"Free", ""}, "4": {"Taken", ""}, "Free": {}},
		`<div><div><p>Hall</p><p>Oak</p><p>East</p></div><div><p>Den</p><p>Elm</p><p>West</p></div></div>`: {"Elm": {}},
	} {
		p := parse(t, source)
		for n := range dom.Node(p.Len()) { // what is asked first must not matter
			p.ColumnHeading(n)
		}
		for text, want := range headings {
			if got, _ := p.ColumnHeading(holding(p, text)); got != want {
				t.Errorf("%s is in the column %q, want %q", text, got, want)
			}
		}
	}
}

func TestSameLabel(t *testing.T) {
	for pair, want := range map[string]bool{"Weight|weight:": true, "Author|Authors": true, "Price|Price (€)": true, "Weight|Weight limit": false, ":|-": false} {
		if a, b, _ := strings.Cut(pair, "|"); SameLabel(a, b) != want {
			t.Errorf("%s: want %v", pair, want)
		}
	}
}

func TestLabels(t *testing.T) {
	for source, want := range map[string]Label{
		`<p>Was <b>£9</b></p>`:                                  {Text: "Was", Bond: Paired},
		`<p>Was <b>£9</b> a day</p>`:                            {Text: "Was", Bond: Near},
		`<p><i>Fee:</i> <script>x()</script><b>£9</b></p>`:      {Text: "Fee:", Bond: Marked},
		`<table><tr><td>Fee</td><td>£9</td></tr></table>`:       {Text: "Fee", Bond: Marked},
		`<h1>Maps</h1><p><b>£9</b><button>Reserve</button></p>`: {Text: "Maps", Bond: Apart},
		`<b>£9</b>`: {},
	} {
		p := parse(t, source)
		got := p.Label(holding(p, "£9"), read.Reader{})
		if got.Text != want.Text || got.Bond != want.Bond {
			t.Errorf("%s: got %+v, want %+v", source, got, want)
		}
	}
}

func TestRivals(t *testing.T) {
	for others, want := range map[string]string{
		`<i>£4.50</i>`:                   "£4.50 0.5",
		`or <i>just £18</i> a year`:      "just £18 2",
		`<i>£<b>4</b><sup>.50</sup></i>`: "£4.50 0.5",
		`<i>£9.00</i><i>4.50</i>`:        "",
		`<s>£12</s><i hidden>£3</i>`:     "",
		`<script>"£4.50"</script>`:       "",
	} {
		p := parse(t, `<p><u>£9</u>`+others+`</p>`)
		var got []string
		for _, r := range p.Rivals(read.Item{Node: holding(p, "£9"), Text: "£9"}, p.Scope(dom.Root)) {
			got = append(got, fmt.Sprint(r.Text, " ", r.Ratio))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q, want %q", others, got, want)
		}
	}
}

func TestPositionsOutlastWrappers(t *testing.T) {
	positions := func(source string) []schema.Mark {
		p := parse(t, source)
		return slices.Concat(p.Survey().Positions(holding(p, "x"), p.Scope(dom.Root)))
	}
	plain := positions(`<ul><li>a<li>b<li><b>c</b><i>x</i></ul>`)
	if !slices.Equal(plain, positions(`<div><div><p>a</p><p>b</p><div><p><u>c</u><em><u>x</u></em></p></div></div></div>`)) ||
		slices.Equal(plain, positions(`<ul><li>a<li><b>c</b><i>x</i><li>b</ul>`)) {
		t.Error("positions follow wrappers and tags, or ignore order")
	}
}

func FuzzRivalry(f *testing.F) {
	f.Add("£1,250.00", "or £99 a month")
	f.Add("4 290 Kč", "1.2.3 Kč")
	f.Fuzz(func(t *testing.T, text, other string) {
		own, _ := amountOf(text)
		if ratio, _ := own.ratioIn(other); ratio < 0 {
			t.Errorf("%q over %q is %v", other, text, ratio)
		}
	})
}

func TestTheMarksOfAllPiecesLeaveEachPieceItsOwn(t *testing.T) {
	texts := []string{"Oban", "Mull", "Oban", "Coll", "Tiree"}
	s := parse(t, "<p>"+strings.Join(texts, "<p>")).Survey()
	if got := len(s.Marks()); got != 4 {
		t.Errorf("got %d different marks, want 4", got)
	}
	for i, text := range texts {
		if s.Mark(i) != schema.TextMark(text) {
			t.Errorf("piece %d has not the mark of %q", i, text)
		}
	}
}
