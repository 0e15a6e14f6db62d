package restore_test

import (
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"

	"github.com/collyheal/collyheal/robust/restore"
)

// translatorAfter returns that of a template which has seen some pages before and after a change.
func translatorAfter(t testing.TB, page func(int) string, change func(string) string) *restore.Translator {
	t.Helper()
	template := open(t, taught(t, page))
	for first := 40; first < 90; first += 8 {
		template.Restore(root(change(page(first))), selectors...)
	}
	return restore.NewTranslator(template)
}

func textsOf(found *goquery.Selection) string {
	return strings.Join(found.Map(func(_ int, s *goquery.Selection) string { return s.Text() + s.AttrOr("src", "") }), "|")
}

func TestTranslatedSelectorsFindWhatTheOldOnesDid(t *testing.T) {
	old := []string{
		"div.card", "#main a.next", ".card > .price", "div.cards > div:nth-child(2) h2 a", "h2.name + p", "em", `p:contains("damp") ~ span.price`,
		".card:not(:has(.badge)) .name", "img.photo[src], .badge", `[class*="abou"]`, "ul.menu > li:last-child", "h1",
	}
	refused := 0
	for seed := range uint64(30) {
		change := func(page string) string { return restyle(page, seed, true) }
		translator, before, after := translatorAfter(t, eightCards, change), parse(eightCards(95)), parse(change(eightCards(95)))
		for _, selector := range old {
			translated, err := translator.Translate(selector)
			if err != nil {
				refused++
				t.Logf("seed %d: %s: %v", seed, selector, err)
				continue
			}
			if got, want := textsOf(after.Find(translated)), textsOf(before.Find(selector)); got != want || want == "" {
				t.Errorf("seed %d: %s has become %s, which finds %q and not %q", seed, selector, translated, got, want)
			}
			if again, err := translator.Translate(translated); again != translated || err != nil {
				t.Errorf("seed %d: %s has become %s, and then %s, %v", seed, selector, translated, again, err)
			}
		}
	}
	if refused > 30*len(old)/20 {
		t.Errorf("%d were refused", refused)
	}
}

func TestTranslate(t *testing.T) {
	change := func(page string) string {
		page = rewrite(`<p class="about">.*?</p>`, "")(page)
		return replace(`"card"`, `"tile"`, `<span class="price"`, `<b class="md:cost"`, "</span", "</b", `"name"`, `"label"`, `"photo"`, `"picture"`, `"badge"`, `"flag"`)(page)
	}
	translator := translatorAfter(t, eightCards, change)
	for _, test := range []struct{ selector, within, want string }{
		{"div.card", "", "div.tile"},
		{"span.price", "div.card", `b[class~="md:cost"]`},
		{"#main   A.next", "", "#main   A.next"},
		{"div.tile", "", "div.tile"},
		{".card, .tile", "", ".tile"},
		{".never-seen", "", ".never-seen"},
		{"p.about", "", "error: nothing in the new markup"},
		{"div >", "", "error: it cannot be read"},
	} {
		got, err := translator.Translate(test.selector, test.within)
		if err != nil {
			got = "error: " + err.Error()
		}
		if got != test.want && (err == nil || !strings.HasPrefix(got, test.want)) {
			t.Errorf("%s: got %q, want %q", test.selector, got, test.want)
		}
	}
}

func TestATranslationServesBothDesignsOfASplitTest(t *testing.T) {
	template := open(t, taught(t, eightCards))
	for first := 40; first < 90; first += 8 {
		template.Restore(root(renameAll(eightCards(first))), selectors...)
		template.Restore(root(eightCards(first)), selectors...)
	}
	got, err := restore.NewTranslator(template).Translate("span.price")
	if err != nil || parse(eightCards(1)).Find(got).Length() != 8 || parse(renameAll(eightCards(1))).Find(got).Length() != 8 {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAnUnchangedSiteHasNoTranslator(t *testing.T) {
	if translatorAfter(t, eightCards, unchanged) != nil {
		t.Error("it has one")
	}
}

func TestARetiredDesignIsNoLongerRestored(t *testing.T) {
	store := taught(t, eightCards)
	template := open(t, store)
	wantRestored(t, template, eightCards(50), renameAll(eightCards(50)))
	save(t, template)
	for _, want := range []int{1, 0} {
		if retired, err := open(t, store).Retire(t.Context()); retired != want || err != nil {
			t.Errorf("retired %d, %v; want %d", retired, err, want)
		}
	}
	template.Restore(root(renameAll(eightCards(60))), selectors...)
	save(t, template) // a running crawler takes it up
	if report := wantUntouched(t, template, renameAll(eightCards(70))); report.Changed() {
		t.Errorf("report = %+v", report)
	}
}

func FuzzTranslate(f *testing.F) {
	translator := translatorAfter(f, eightCards, func(page string) string { return restyle(page, 1, true) })
	f.Add("div.card > :not(.price):nth-of-type(2)", "#main")
	f.Add(`[class^='pr'] ~ em:has(a), *`, "")
	f.Fuzz(func(t *testing.T, selector, within string) {
		if translated, err := translator.Translate(selector, within); err == nil {
			if _, err := cascadia.ParseGroup(translated); err != nil {
				t.Errorf("%q has become %q: %v", selector, translated, err)
			}
		}
	})
}
