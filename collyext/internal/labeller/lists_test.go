package labeller

import (
	"fmt"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

func repeated(format string, from, to int) string {
	var all strings.Builder
	for i := from; i <= to; i++ {
		fmt.Fprintf(&all, format, i)
	}
	return all.String()
}

func TestOneClickProposesItsList(t *testing.T) {
	const (
		card = `<div class="card"><h3 class="name">Tea %[1]d</h3><span class="note">Price</span><b class="price">€%[1]d.50</b></div>`
		post = `<div class="post"><p class="head"><b class="author">Reader %[1]d</b> <i class="when">%[1]d May</i></p><div class="replies">`
		row  = `<tr><td>Tea %[1]d</td><td>€%[1]d.50</td></tr>`
	)
	for name, test := range map[string]struct{ body, click, want string }{
		"cards in the rows of a grid": {
			`<div class="line">` + repeated(card, 1, 3) + `</div><div class="line">` + repeated(card, 4, 5) + `</div>`,
			"€2.50", "List of 5 rows [name price]"},
		"a table with a footer": {
			`<table><tr><th>Tea</th><th>Price per tin</th></tr>` + repeated(row, 1, 4) + `<tr><td colspan="2">4 teas</td></tr></table>`,
			"Tea 3", "List of 4 rows [tea price_per_tin]"},
		"a table with headings in plain cells": {
			`<table><tr><td>Tea</td><td>Cost</td></tr>` + repeated(row, 1, 4) + `</table>`,
			"Tea 3", "List of 4 rows [tea cost]"},
		"replies, by one of the deepest": {
			repeated(post, 1, 3) + strings.Repeat("</div></div>", 3) + repeated(post, 4, 5) + strings.Repeat("</div></div>", 2),
			"Reader 3", "List of 5 rows [author when]"},
		"facts, of which the first row lacks one": {
			`<div class="card"><h3 class="name">Tea 1</h3><dl><dt>Price</dt><dd>€1.50</dd></dl></div>` +
				repeated(`<div class="card"><h3 class="name">Tea %[1]d</h3><dl><dt>Year</dt><dd>202%[1]d</dd><dt>Price</dt><dd>€%[1]d.50</dd></dl></div>`, 2, 4),
			"Tea 3", "List of 4 rows [name price year]"},
		"plain values": {`<ul class="sizes">` + repeated(`<li>%d00 g</li>`, 1, 3) + `</ul>`, "200 g", "List of 3 values []"},
		"no list":      {`<h1>Tea 1</h1><p>€1.50</p>`, "€1.50", "List with this one value []"},
		"values with a note each": {
			`<p class="tags">` + repeated(`<span class="tag"><a>Kind %d</a><i>?</i></span>`, 1, 3) + `</p>`, "Kind 2", "List of 3 values []"},
	} {
		t.Run(name, func(t *testing.T) {
			tree, err := dom.Parse([]byte("<main>"+test.body+"</main>"), "")
			if err != nil {
				t.Fatal(err)
			}
			p, got := Page{Page: robust.Page{Tree: tree}}.prepared(), ""
			if choices := p.lists(p.indexTexts()[test.click]); len(choices) > 0 {
				got = fmt.Sprint(choices[0].What, " ", choices[0].Columns)
				labels := robust.Labels{"list": choices[0].Label}
				set, err := robust.Learn(t.Context(), []robust.Example{{Page: p.Page, Labels: labels}}, robust.LearnOptions{})
				if err != nil {
					t.Fatal(err)
				}
				if read := set.Extract(p.Page, robust.ExtractOptions{}).Fields["list"].Items; len(read) != len(choices[0].Nodes) {
					t.Errorf("the wrappers read %d items of %q", len(read), got)
				}
			}
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAColumnThatIsReadUnderTwoNamesGetsTheFirst(t *testing.T) {
	price := robust.Label{Text: "€1.50"}
	proposed := []row{{node: 1, cells: robust.Labels{"number": price}}}
	read := []row{{node: 1, cells: robust.Labels{"price": price, "cost": price, "total": price}}}
	for range 50 { // maps are walked in another order each time
		if got := matchColumns(proposed, read)["number"]; got != "cost" {
			t.Fatalf("got %q, want %q", got, "cost")
		}
	}
}
