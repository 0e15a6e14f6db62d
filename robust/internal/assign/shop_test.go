package assign_test

// The site of these tests sells garden tools, in several layouts.

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/recall"
)

// tool returns the texts of one item, by the names that layouts use for them.
func tool(n int) map[string]string {
	pounds := 14 + 37*n%71
	return map[string]string{
		"name":    []string{"Border", "Copper", "Long-handled", "Folding", "Dutch"}[n%5] + " " + []string{"spade", "trowel", "hoe", "pruning saw", "rake", "dibber", "edging iron"}[n%7],
		"price":   fmt.Sprintf("£%d.%02d", pounds, 5*n%100),
		"sale":    fmt.Sprintf("£%d.%02d", pounds*4/5, 5*n%100),
		"deposit": fmt.Sprintf("£%d.00", 2+n%6),
		"code":    fmt.Sprintf("GT-%d", 7000+131*n),
		"maker":   []string{"Ashby Forge", "Norland", "Fen Works"}[n%3],
		"weight":  fmt.Sprintf("%d g", 300+n*47%900),
		"day":     fmt.Sprintf("%d %s 2025", 1+n*3%27, []string{"March", "June", "October"}[n%3]),
	}
}

// A layout is a page with names such as {price} in it. {other price} is that of another item.
type layout string

func (l layout) fill(n int) string {
	text := string(l)
	for name, value := range tool(n) {
		text = strings.ReplaceAll(text, "{"+name+"}", value)
		text = strings.ReplaceAll(text, "{other "+name+"}", tool(n + 51)[name])
	}
	return text
}

func (l layout) page(n int) robust.Page { return parse(l.fill(n), fmt.Sprint("/tool/", n)) }

func (l layout) pages(from, to int) (pages []robust.Page) {
	for n := from; n <= to; n++ {
		pages = append(pages, l.page(n))
	}
	return pages
}

func parse(source, path string) robust.Page {
	tree, err := dom.Parse([]byte(source), "")
	if err != nil {
		panic(err)
	}
	return robust.Page{Tree: tree, URL: "https://garden.test" + path}
}

func oldSite(content layout) layout {
	return `<html><head><title>The potting shed</title></head><body>
		<div id="top"><a href="/">Home</a> <a href="/tools">Tools</a> <a href="/seeds">Seeds</a></div>
		<div id="content">` + content + `</div><div id="bottom">We send parcels on weekdays</div></body></html>`
}

// newSite shares no name with the old one.
func newSite(content layout) layout {
	return `<html><head><title>Potting Shed Online</title></head><body>
		<header class="a1"><nav class="a2"><a class="a3" href="/">Start</a> <a class="a3" href="/tools">Tools</a></nav></header>
		<main class="a4"><article class="a5">` + content + `</article></main>
		<footer class="a6"><p class="a7">Every tool that we sell has been tried for a season in our own beds, and can be sent back within a month.</p></footer></body></html>`
}

var original = oldSite(`<h1 class="name">{name}</h1><span class="price">{price}</span>
	<table class="facts"><tr><th>Code</th><td class="code">{code}</td></tr>
	<tr><th>Maker</th><td class="maker">{maker}</td></tr><tr><th>Added</th><td class="day">{day}</td></tr></table>`)

var fields = []string{"name", "price", "code", "maker", "day"}

func toolLabels(n int) robust.Labels {
	labels := robust.Labels{}
	for _, field := range fields {
		labels[field] = robust.Label{Text: tool(n)[field]}
	}
	return labels
}

// crawled returns a set that has learnt from the first three pages, and remembers them all.
func crawled(t testing.TB, pages []robust.Page, labels func(n int) robust.Labels) *robust.Set {
	t.Helper()
	var examples []robust.Example
	for i, page := range pages[:3] {
		examples = append(examples, robust.Example{Page: page, Labels: labels(i + 1)})
	}
	set, err := robust.Learn(t.Context(), examples, robust.LearnOptions{})
	if err != nil {
		t.Fatal(err)
	}
	memory := &core.Memory{}
	for _, page := range pages {
		memory = memory.Merge(recall.Observe(set, page, set.Extract(page, robust.ExtractOptions{}), time.Now()))
	}
	return recall.WithMemory(set, memory)
}
