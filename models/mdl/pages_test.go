package mdl_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust/dom"
)

func parse(tb testing.TB, markup string) *dom.Tree {
	tb.Helper()
	page, err := dom.Parse([]byte(markup), "")
	if err != nil {
		tb.Fatal(err)
	}
	return page
}

// repeat writes a format n times, with 1 to n for each %[1]d.
func repeat(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i+1)
	}
	return b.String()
}

// shop is a product page with one of most things that the model tells apart.
func shop(reviews int) string {
	return `<html><head><title>Kettle | Pots and Pans</title><meta property="og:title" content="Kettle">
<script type="application/ld+json">{"@type":"Product","name":"Kettle","offers":{"price":"30"}}</script>
<script id="state">{"page":{"item":"Kettle"}}</script></head>
<body><nav><ul>` + repeat(6, `<li><a href="/aisle/%[1]d">Aisle %[1]d</a></li>`) + `</ul></nav>
<div id="product"><h1 itemprop="name">Kettle</h1>
<p class="price Price_amount__x7Gq2"><b>30</b> euros</p>
<p class="once-only-notice-strip">Sale</p>
<dl><dt>Colour:</dt><dd>red</dd><dt>Weight:</dt><dd>1 kg</dd><dt>Volume:</dt><dd>2 l</dd></dl>
<table><tr><th>Shop</th><th>Stock</th></tr>` + repeat(4, `<tr><td>Branch %[1]d</td><td>%[1]d left</td></tr>`) + `</table>
<div id="reviews">` + repeat(reviews, `<div class="review" id="review-%[1]d"><h3 class="by">Buyer %[1]d</h3><p>It boils, take %[1]d.</p></div>`) + `</div>
</div></body></html>`
}
