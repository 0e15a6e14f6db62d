package mdl_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/models/mdl"
	"github.com/collyheal/collyheal/robust/dom"
)

func TestDiscover(t *testing.T) {
	const card = `<div class="card"><h3>Lamp %[1]d</h3><span class="card__price">€%[1]d</span><button>Buy</button></div>`
	for _, c := range []struct {
		name, page           string
		rows                 int
		columns, first, last string
	}{
		{"cards, less their constant button", repeat(4, card), 4, "title|price", "Lamp 1|€1", "Lamp 4|€4"},
		{
			"a table under headings",
			`<table><tr><th>Port of call<th>Day` + repeat(3, `<tr><td>Port %[1]d<td><b>%[1]d</b> May`) + `</table>`,
			3, "port_of_call|day", "Port 1|1 May", "Port 3|3 May",
		},
		{
			"headings in plain cells",
			`<table><tr><td>Port<td>Day` + repeat(3, `<tr><td>Port %[1]d<td>%[1]d May`) + `</table>`,
			3, "port|day", "Port 1|1 May", "Port 3|3 May",
		},
		{
			"records of two siblings",
			`<dl>` + repeat(3, `<dt>Word %[1]d<dd>Sense %[1]d`) + `</dl>`,
			3, "text|text_2", "Word 1|Sense 1", "Word 3|Sense 3",
		},
		{
			"a missing part stays in its row",
			repeat(3, card) + `<div class="card"><span class="card__price">€9</span><button>Buy</button></div>`,
			4, "title|price", "Lamp 1|€1", "|€9",
		},
		{
			"a value that is sometimes a link",
			`<table>` + repeat(3, `<tr><td>%[1]d<td><a href="/%[1]d">Ship %[1]d</a>`) + `<tr><td>4<td>Raft</table>`,
			4, "text|text_2|link", "1|Ship 1|/1", "4|Raft|",
		},
		{
			"a grid, with one card in its last row",
			repeat(4, `<div class="row">`+strings.ReplaceAll(card, "%[1]d", "%[1]da")+strings.ReplaceAll(card, "%[1]d", "%[1]db")+`</div>`) +
				`<div class="row">` + fmt.Sprintf(card, 9) + `</div>`,
			9, "title|price", "Lamp 1a|€1a", "Lamp 9|€9",
		},
		{
			"tables of one kind, but not of another",
			repeat(2, `<table><tr><th>Ship<th>Crew<tr><td>Ship %[1]da<td>%[1]d1<tr><td>Ship %[1]db<td>%[1]d2<tr><td>Ship %[1]dc<td>%[1]d3</table>`) +
				`<table><tr><th>Day<th>Tide` + repeat(2, `<tr><td>%[1]d<td>%[1]d m`) + `</table>`,
			6, "ship|crew", "Ship 1a|11", "Ship 2c|23",
		},
		{
			"records of labelled fields",
			repeat(4, `<dl><dt>Name<dd>Ship %[1]d<dt>Built<dd>190%[1]d<dt>Crew<dd>%[1]d</dl>`),
			4, "text|text_2|text_3", "Ship 1|1901|1", "Ship 4|1904|4",
		},
		{
			"beside a longer menu",
			`<nav>` + repeat(40, `<a href="/%[1]d">Department %[1]d</a>`) + `</nav>` + repeat(3, card),
			3, "title|price", "Lamp 1|€1", "Lamp 3|€3",
		},
		{
			"pictures",
			repeat(3, `<figure><img src="%[1]d.png"><figcaption itemprop="caption">View %[1]d</figcaption></figure>`),
			3, "image|caption", "1.png|View 1", "3.png|View 3",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			lists, err := mdl.Discover(t.Context(), parse(t, c.page))
			if err != nil || len(lists) == 0 {
				t.Fatalf("got %v, %v", lists, err)
			}
			best := lists[0]
			got := []string{strings.Join(best.Columns, "|"), strings.Join(best.Rows[0], "|"), strings.Join(best.Rows[len(best.Rows)-1], "|")}
			if want := []string{c.columns, c.first, c.last}; len(best.Rows) != c.rows || !slices.Equal(got, want) {
				t.Errorf("got %d rows %q, want %d rows %q", len(best.Rows), got, c.rows, want)
			}
		})
	}
}

func TestDiscoverInventsNoList(t *testing.T) {
	for _, markup := range []string{`<h1>One</h1><p>page</p>`, `<p>Same</p><p>Same</p><p>Same</p>`, `<div></div><div></div>`} {
		if lists, err := mdl.Discover(t.Context(), parse(t, markup)); err != nil || len(lists) > 0 {
			t.Errorf("%s: got %v, %v", markup, lists, err)
		}
	}
}

func FuzzDiscover(f *testing.F) {
	f.Add(shop(3))
	f.Add(`<svg><td>1</td><td>2</td></svg><math><tr><td>a</td></tr><tr><td>b</td></tr></math>`)
	f.Fuzz(func(t *testing.T, markup string) {
		page, err := dom.Parse([]byte(markup), "")
		if err != nil {
			t.Skip()
		}
		for _, alphabet := range []mdl.Alphabet{mdl.Modern, mdl.Figure2} {
			lists, err := mdl.Discover(t.Context(), page, mdl.WithAlphabet(alphabet))
			if err != nil {
				t.Fatal(err)
			}
			for _, list := range lists {
				names := slices.Compact(slices.Sorted(slices.Values(list.Columns)))
				malformed := func(row []string) bool { return len(row) != len(names) || strings.Join(row, "") == "" }
				if len(list.Rows) < 2 || slices.ContainsFunc(list.Rows, malformed) {
					t.Errorf("malformed list %q %q", list.Columns, list.Rows)
				}
			}
		}
	})
}

func BenchmarkDiscover(b *testing.B) {
	for _, rows := range []int{2_000, 20_000} {
		page := parse(b, shop(rows))
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := mdl.Discover(b.Context(), page); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
