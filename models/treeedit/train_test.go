package treeedit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust/dom"
)

func each(pairs ...Pair) iter.Seq2[Pair, error] {
	return func(yield func(Pair, error) bool) {
		for _, pair := range pairs {
			if !yield(pair, nil) {
				return
			}
		}
	}
}

func train(t *testing.T, opts TrainOptions, pairs ...Pair) (*Model, Report) {
	t.Helper()
	m, report, err := Train(t.Context(), each(pairs...), opts)
	if err != nil {
		t.Fatal(err)
	}
	return m, report
}

// history is of a site that changes its class "price" and its og:title's name at every revision, and nothing else.
func history(t *testing.T, revisions int) (pairs []Pair) {
	t.Helper()
	for i := range revisions {
		newer := strings.NewReplacer(`"price `, fmt.Sprintf(`"cost%d `, i), "og:title", "title").Replace(shopPage(4))
		pairs = append(pairs, Pair{Site: "shop", Old: parse(t, shopPage(4)), New: parse(t, newer)})
	}
	return pairs
}

func TestTrainLearnsASitesHabits(t *testing.T) {
	trained, report := train(t, TrainOptions{}, history(t, 30)...)
	page := parse(t, shopPage(4))
	before, after := outcomes(t, Default(), page, 200, 1), outcomes(t, trained, page, 200, 1)
	for name, is := range map[string]func(*dom.Tree, dom.Node) bool{"price": hasClass("price"), "og:title": hasAttr("property", "og:title")} {
		if was, now := share(before, is), share(after, is); now > was-0.2 {
			t.Errorf("%s lasted in %.2f and now in %.2f, want far less", name, was, now)
		}
	}
	if was, now := share(before, hasClass("css-1x8dk2")), share(after, hasClass("css-1x8dk2")); now <= was {
		t.Errorf("a class that never changed lasted in %.2f and now in %.2f, want more", was, now)
	}
	want := Volatility{Name: "meta", Changed: 30, Seen: 30}
	if len(report.Deleted) != 1 || report.Deleted[0] != want || len(report.Attributes) != 1 || report.Attributes[0].Name != "class" {
		t.Errorf("the report is %+v", report)
	}
}

// Sampling and training are written apart, and must mean the same by each event.
func TestTrainRecoversTheRatesThatMadeThePairs(t *testing.T) {
	var body strings.Builder
	for i := range 60 {
		fmt.Fprintf(&body, `<section id="s%d"><div class="box%d kind%d"><p class="p%d" lang="v%d">One %d</p><p>Two %d</p><p>Three %d</p></div></section>`,
			i, i, i, i, i, i, i, i)
	}
	page := parse(t, body.String())
	observe := func(m *Model, e event) float64 {
		var total tally
		for _, o := range outcomes(t, m, page, 10, 1) {
			r := newRevision(page, o.Tree)
			for s := range r.old.subjects() {
				seen := r.outcome(s)[e]
				total.hits, total.trials = total.hits+seen.hits, total.trials+seen.trials
			}
		}
		return float64(total.hits / total.trials)
	}
	const rate = 0.08
	for _, e := range []event{removed, deleted, relabelled, twinned, classAdded, insertedIn, insertedAfter, reworded, classLost, attrLost} {
		m := uniform(impossible, map[event]float64{e: logit(rate) - tagLogit(untrainedTags(), e, "p")})
		if got := observe(m, e); math.Abs(got-rate) > 0.3*rate {
			t.Errorf("%q was sampled at %v and observed at %.3f", eventNames[e], rate, got)
		}
	}
}

func TestWhatHappensToMetadata(t *testing.T) {
	const page = `<html><meta property="og:title" content="Kettle"><script type="application/ld+json">
		{"@type": "Product", "name": "Kettle", "offers": {"price": 9, "url": "/buy"}}</script><h1>Kettle</h1>`
	for _, c := range []struct{ old, new, want string }{
		{"Kettle", "Pan", ""},
		{`content="Kettle"`, `content="Kettle | Shop"`, "diverged"},
		{`"name": "Kettle"`, `"name": "Shop"`, "key lost name"},
		{`"price"`, `"lowPrice"`, "key lost offers/price"},
		{`"offers"`, `"offer"`, "key lost offers"},
		{`"url"`, `"link"`, ""},
		{"Product", "Thing", "type lost"},
		{"<h1>", `<script type="application/ld+json">[{"@type": "Product"}]</script><h1>`, "type echoed"},
	} {
		r := newRevision(parse(t, page), parse(t, strings.ReplaceAll(page, c.old, c.new)))
		var got []string
		for s := range r.old.subjects() {
			for _, e := range []event{diverged, typeLost, typeEchoed, keyLost} {
				if r.outcome(s)[e].hits > 0 {
					got = append(got, strings.TrimSpace(eventNames[e]+" "+s.value))
				}
			}
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s to %s: got %q, want %q", c.old, c.new, got, c.want)
		}
	}
}

func TestTrainTellsSeveritiesApart(t *testing.T) {
	page := parse(t, shopPage(10))
	rebuilt := strings.NewReplacer(`class="`, `class="new`, "<ul", "<div><div><ol", "</ul>", "</ol></div></div>", "span", "i",
		"<nav>", "<!--", "</nav>", "-->", "title=", "lang=", "<em", "<p><small", "</em>", "</small></p>").Replace(shopPage(10))
	var pairs []Pair
	for i := range 80 {
		if pairs = append(pairs, Pair{Old: page, New: page}); i%4 == 0 {
			pairs[i].New = parse(t, rebuilt)
		}
	}
	m, _ := train(t, TrainOptions{}, pairs...)
	if slight, severe := m.rates.shares[0], m.rates.shares[2]+m.rates.shares[3]; math.Abs(slight-0.75) > 0.05 || math.Abs(severe-0.25) > 0.05 {
		t.Errorf("the shares are %v, want three quarters slight and a quarter severe", m.rates.shares)
	}
}

func TestTrainRepeatsAndItsFileIsTheModel(t *testing.T) {
	done := 0
	first, _ := train(t, TrainOptions{Progress: func(d, total int) { done = 100 * d / total }}, history(t, 3)...)
	second, _ := train(t, TrainOptions{}, history(t, 3)...)
	if !bytes.Equal(first.Bytes(), second.Bytes()) || done != 100 {
		t.Errorf("two runs gave two files, or the progress ended at %d%%", done)
	}
	if read, err := Parse(first.Bytes()); err != nil || !bytes.Equal(read.Bytes(), first.Bytes()) {
		t.Errorf("the file did not come back the same: %v", err)
	}
	if !bytes.Equal(Default().Bytes(), defaultFile) {
		t.Error("training changed the model that it started from")
	}
}

func TestWordsCanBeKeptOut(t *testing.T) {
	var pairs []Pair
	for _, site := range []string{"ant", "ant", "ant", "bee", "cow"} {
		pairs = append(pairs, Pair{site, parse(t, shopPage(3)+`<p class="`+site+` wobbly acme">a`), parse(t, shopPage(3)+`<p class="x y">a`)})
	}
	m, _ := train(t, TrainOptions{Start: Untrained(), MinSites: 3, Omit: func(trait string) bool { return strings.HasSuffix(trait, "=acme") }}, pairs...)
	if file := string(m.Bytes()); strings.Contains(file, "word=ant") || strings.Contains(file, "acme") || !strings.Contains(file, "word=wobbly") {
		t.Error("want the word of three sites in the file, and neither that of one nor the omitted one")
	}
}

func TestTrainTakesAnyTwoPages(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 0))
	pairs := []Pair{{Old: dom.NewBuilder(0).Tree(), New: parse(t, "a")}}
	for seed := range uint64(100) {
		page := parse(t, randomPage(rng))
		pairs = append(pairs, Pair{Old: page, New: parse(t, randomPage(rng))}, Pair{Old: page, New: outcomes(t, violent()[0], page, 1, seed)[0].Tree})
	}
	m, _ := train(t, TrainOptions{}, pairs...)
	if _, err := Parse(m.Bytes()); err != nil {
		t.Error(err)
	}
}

func TestTrainFails(t *testing.T) {
	broken := errors.New("broken")
	if _, _, err := Train(t.Context(), func(yield func(Pair, error) bool) { yield(Pair{}, broken) }, TrainOptions{}); !errors.Is(err, broken) {
		t.Errorf("an error among the pairs gave %v", err)
	}
	for name, pairs := range map[string][]Pair{"no pairs": nil, "half a pair": {{Old: parse(t, "a")}}} {
		if _, _, err := Train(t.Context(), each(pairs...), TrainOptions{}); err == nil {
			t.Errorf("%s gave no error", name)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, _, err := Train(ctx, each(history(t, 2)...), TrainOptions{Progress: func(int, int) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling while fitting gave %v", err)
	}
}

func BenchmarkTrain(b *testing.B) {
	for _, rows := range []int{1000, 10_000} {
		page := parse(b, shopPage(rows))
		pair := Pair{Old: page, New: outcomes(b, uniform(-3, map[event]float64{removed: -6}), page, 1, 0)[0].Tree}
		b.Run(fmt.Sprint("rows=", rows), func(b *testing.B) {
			for b.Loop() {
				if _, _, err := Train(b.Context(), each(pair), TrainOptions{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
