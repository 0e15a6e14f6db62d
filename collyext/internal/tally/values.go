package tally

import (
	"math"
	"strings"
	"unicode"

	"github.com/collyheal/collyheal/collyext/internal/fill"
	"github.com/collyheal/collyheal/collyext/internal/runs"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/unstable"
)

// maxCurrencies bounds those that are counted for one field in one run.
const maxCurrencies = 4

// sumUp adds a text to what is known of a field's values.
func sumUp(v *runs.Values, text string) {
	v.Texts++
	if !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
		v.Blank++
		return
	}
	before, number, after, isAmount := unstable.Amount(strings.TrimSpace(text))
	isAddress := strings.Contains(before, "/")
	switch {
	case !isAmount, isAddress:
		return
	case number == 0:
		v.Zero++
		return
	}
	log := float32(math.Log10(number))
	v.Amounts++
	v.Logs += log
	v.Squares += log * log
	if currency := fill.CurrencyAround(before, after); currency != "" && (v.Currencies[currency] > 0 || len(v.Currencies) < maxCurrencies) {
		if v.Currencies == nil {
			v.Currencies = map[string]int64{}
		}
		v.Currencies[currency]++
	}
}

// Examples returns the pages that a set was learnt from as a run. name gives a field's name in later runs, from its path.
func Examples(set *robust.Set, name func(path []string) string) runs.Run {
	run := runs.Run{Fields: map[string]runs.Field{}}
	for _, field := range unstable.Examples(set) {
		var t Tally
		for _, texts := range field.Texts {
			var page Page
			for _, text := range texts {
				page.Note("field", robust.Value{Status: robust.Primary, Text: text})
			}
			t.Add(page)
		}
		one := t.Run("")
		f := one.Fields["field"]
		if field.Optional { // how often, the set does not say
			f.Found = 0
		}
		run.Fields[name(field.Path)] = f
		run.Pages = max(run.Pages, one.Pages)
	}
	return run
}
