package plugintest

import (
	"fmt"
	"strings"

	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
)

const futuresPerPage = 32

type trial struct {
	name    string
	request change.Request
}

func trials() []trial {
	on := func(name string, pages ...*dom.Tree) trial {
		return trial{name, change.Request{Pages: pages, Count: futuresPerPage, Seed: 1}}
	}
	return []trial{
		{"ordinary pages", ordinary(1)},
		{"ordinary pages and the largest seed", ordinary(1<<64 - 1)},
		{"one future", change.Request{Pages: ordinary(1).Pages, Count: 1}},
		{"no futures", change.Request{Pages: ordinary(1).Pages}},
		on("no pages"),
		on("an empty body", parse("<html></html>")),
		on("bare text", parse("only text")),
		on("a deep page", parse(strings.Repeat("<div>", 400)+"deep")),
		on("a wide page", parse("<ul>"+strings.Repeat("<li>item", 1000))),
		on("odd markup", parse(`<fb:like @click="go" class=" " id=""></fb:like><svg viewBox="0 0 1 1"><a xlink:href="#x">
			<text>日本語</text></a></svg><template><td>cell</td></template><script type="application/ld+json">{"cut": [</script>`)),
	}
}

// ordinary returns a request for two pages of a shop.
func ordinary(seed uint64) change.Request {
	req := change.Request{Count: futuresPerPage, Seed: seed}
	for _, rows := range []int{5, 12} {
		var cards strings.Builder
		for i := range rows {
			fmt.Fprintf(&cards, `<li class="card new"><a href="/seed/%d"><img src="/%[1]d.png" alt=""></a><h2>Seed %[1]d</h2>
				<p>Sow in week %[1]d <span class="price">%d.50</span></p></li>`, i, i+2)
		}
		req.Pages = append(req.Pages, parse(`<!DOCTYPE html><html lang="en"><head><title>Seeds</title>
			<meta property="og:title" content="Seeds"><script type="application/ld+json">{"@type":"Store","name":"Seeds"}</script>
			</head><body><nav id="top"><a href="/">Home</a> <a href="/bulbs">Bulbs</a></nav><main><h1 class="title">Seeds</h1>
			<table><tr><th>Post</th><td>2 days</td></tr><tr><th>Origin</th><td>Kent</td></tr></table>
			<ul id="seeds">`+cards.String()+`</ul></main><footer>Open daily</footer></body></html>`))
	}
	return req
}

func parse(markup string) *dom.Tree {
	tree, err := dom.Parse([]byte(markup), "")
	if err != nil {
		panic(err) // the markup is this package's own
	}
	return tree
}
