package judge

import (
	"slices"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// The judge's decisions are tested through package robust. These tests are of its parts.

func parse(t *testing.T, source string) *Page {
	t.Helper()
	tree, err := dom.Parse([]byte(source), "")
	if err != nil {
		t.Fatal(err)
	}
	return NewPage(read.NewPage(tree, ""))
}

// holding returns the innermost element with a text.
func holding(p *Page, text string) dom.Node {
	n := dom.Node(p.Len() - 1)
	for p.Kind(n) != dom.Element || p.Text(n) != text {
		n--
	}
	return n
}

func TestEveryFeatureIsNamedAndWeighted(t *testing.T) {
	var names []string
	for f := range Features {
		if f.String() == "" || slices.Contains(names, f.String()) {
			t.Errorf("feature %d is named %q", f, f)
		}
		names = append(names, f.String())
		for _, weight := range fitted.Evidence[f] {
			if float32(f.Sign())*weight < 0 {
				t.Errorf("%q weighs %v: the weights are not those of these features", f, weight)
			}
		}
	}
}

func TestPlacesAreTheSameWithAndWithoutASurvey(t *testing.T) {
	p := parse(t, `<div class="a b"><p itemprop="x">One <b>two</b></p></div><ul><li>three</ul>`)
	var quick []Mark
	for n := dom.Node(1); int(n) < p.Len(); n++ {
		quick = append(quick, p.place(n))
	}
	if surveyed := p.surveyed().places[1:]; !slices.Equal(quick, surveyed) {
		t.Errorf("got %v, then %v", quick, surveyed)
	}
}

func TestPlacesIgnoreWhatIsAnItemsOwn(t *testing.T) {
	place := func(class string) Mark {
		p := parse(t, `<div class="`+class+`"><b>x</b></div>`)
		return p.place(holding(p, "x"))
	}
	if place("card post-213 Fee_sum__x7Gq2") != place(" Fee_sum__Kp01z post-877 card") || place("card") == place("tile") {
		t.Error("places follow numbers and hashes, or ignore names")
	}
}

func TestColumnsAsABrowserLaysThemOut(t *testing.T) {
	p := parse(t, `<table><tr><th rowspan=2>Room<th colspan=2>Seats<tr><th>Free<th>Taken
		<tr><td rowspan=2>Hall<td>1<td>2<tr><td>3<td>4<tr><td colspan=3>Closed</table>`)
	for text, want := range map[string]string{"Hall": "Room", "1": "Free", "3": "Free", "4": "Taken", "Closed": spanning, "Free": ""} {
		if got := p.column(holding(p, text)); got != want {
			t.Errorf("%s is in the column %q, want %q", text, got, want)
		}
	}
}

func TestPatterns(t *testing.T) {
	for text, want := range map[string]string{"€1.299,00": "€9", "12 March 2024": "9 a 9", "3 left in stock": "9 a", "AX-17": "a-9", "none": ""} {
		if got := pattern(text); got != want {
			t.Errorf("%q has the pattern %q, want %q", text, got, want)
		}
	}
}

func TestWords(t *testing.T) {
	stored := joinWords(wordsOf("recipeIngredients__item css-1x8dk2 BYLINE"), 9)
	if stored != "recipe ingredie item css byline" || joinWords(storedWords(stored), 9) != stored {
		t.Errorf("got %q", stored)
	}
}

func TestSameLabel(t *testing.T) {
	for pair, want := range map[string]bool{"Weight|weight:": true, "Author|Authors": true, "Price|Price (€)": true, "Weight|Weight limit": false, ":|-": false} {
		if a, b, _ := strings.Cut(pair, "|"); sameLabel(a, b) != want {
			t.Errorf("%s: want %v", pair, want)
		}
	}
}
