package decide_test

import (
	"strings"
	"testing"
)

func lines(texts string) string {
	return "<ul>" + each("<li>%s</li>", strings.Split(texts, ",")...) + "</ul>"
}

// lined returns two examples in which the value is the numbered one of some parts.
func lined(draw func(string) string, at int, first, second string) []example {
	return []example{
		{trip("Oban to Mull", draw(first)), text(strings.Split(first, ",")[at])},
		{trip("Uig to Tarbert", draw(second)), text(strings.Split(second, ",")[at])},
	}
}

func dotted(texts string) string {
	return `<p class="line">` + strings.ReplaceAll(texts, ",", " · ") + "</p>"
}

var ships = lined(lines, 1, "50 min,Heron,<i>North Quay</i>", "95 min,Tern,<i>The Slip</i>")

func TestAValueThatOnlyItsPositionNames(t *testing.T) {
	alike := lined(lines, 1, "Heron,North Quay,Craignure", "Tern,The Slip,Lochmaddy")
	line := lined(dotted, 0, "Heron,North Quay,50 min", "Tern,The Slip,95 min")
	for name, c := range map[string]struct {
		examples  []example
		box, want string
	}{
		"all are there":               {ships, lines("30 min,Skua,<i>Pier Road</i>"), "Skua"},
		"a later one is missing":      {ships, lines("30 min,Skua"), "<failed>"},
		"an earlier one is missing":   {ships, lines("Skua,<i>Pier Road</i>"), "<failed>"},
		"it is missing":               {ships, lines("30 min,<i>Pier Road</i>"), "<failed>"},
		"one comes before it":         {ships, lines("<b>New</b>,30 min,Skua,<i>Pier Road</i>"), "<failed>"},
		"one comes at the end":        {alike, lines("Skua,Pier Road,Achnacroish,Dogs welcome"), "Pier Road"},
		"any of them may be missing":  {alike, lines("Skua,Achnacroish"), "<failed>"},
		"a line lacks a part like it": {line, dotted("Pier Road,30 min"), "<failed>"},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, extract(t, learn(t, c.examples), trip("Oban to Lismore", c.box), 0), c.want)
		})
	}
}
