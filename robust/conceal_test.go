package robust_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

func TestASetQuotesOnlyWhatWasLabelled(t *testing.T) {
	order := func(n int) string {
		return site(`<p>Hello, Some Buyer</p><h1>` + titleOf(n) + `</h1><div data-csrf="quietkey" data-owner="a.buyer@mail.example">
<p>Fee for Some Buyer:</p><span>` + feeOf(n) + `</span></div><p>Sent to a.buyer@mail.example: <b>today</b></p><a class="file" href="/f/1?token=quietkey">File</a>
<ul><li><i>Ann</i> <u>07700 900001</u><li><i>Bea</i> <u>07700 900002</u><li><i>Cyd</i> <u>07700 900003</u></ul>`)
	}
	example := func(n int, labels func(*dom.Tree) robust.Labels) robust.Example {
		page := parse(order(n), addressOf(n)+"?api_key=quietkey")
		return robust.Example{Page: page, Labels: labels(page.Tree)}
	}
	learnFrom := func(labels func(int, *dom.Tree) robust.Labels) *robust.Set {
		var all []robust.Example
		for n := 1; n <= 2; n++ {
			all = append(all, example(n, func(tree *dom.Tree) robust.Labels { return labels(n, tree) }))
		}
		set, err := robust.Learn(t.Context(), all, robust.LearnOptions{})
		if err != nil {
			t.Fatal(err)
		}
		return set
	}
	fees := learnFrom(func(n int, _ *dom.Tree) robust.Labels {
		return robust.Labels{"fee": text(feeOf(n)), "sent": text("today"), "file": text("https://library.test/f/1?token=quietkey")}
	})
	repaired, err := fees.Revise(learnFrom(func(n int, _ *dom.Tree) robust.Labels { return robust.Labels{"title": text(titleOf(n))} }), "a repair", noon)
	if err != nil {
		t.Fatal(err)
	}
	for name, set := range map[string]*robust.Set{
		"values":   fees,
		"a repair": repaired,
		"part of a list": learnFrom(func(int, *dom.Tree) robust.Labels {
			return value(robust.Label{Items: []string{"Ann", "Bea"}, Partial: true})
		}),
		"some of the cells": learnFrom(func(int, *dom.Tree) robust.Labels { return value(rows("who=Ann", "who=Bea", "...")) }),
		"elements": learnFrom(func(_ int, tree *dom.Tree) robust.Labels {
			page := robust.Page{Tree: tree}
			label := robust.Label{Nodes: tagged(page, "li")}
			for _, n := range tagged(page, "u") {
				label.Rows = append(label.Rows, robust.Labels{"u": {Nodes: []dom.Node{n}}})
			}
			return value(label)
		}),
	} {
		for _, private := range []string{"buyer", "quietkey", "cyd", "07700 9", titleOf(1)} {
			if strings.Contains(strings.ToLower(string(set.Bytes())), strings.ToLower(private)) {
				t.Errorf("%s: the set holds %q", name, private)
			}
		}
	}
	isTitle := func(v schema.Seen) bool { return slices.Contains(v.AllItems(), schema.TextMark(titleOf(1))) }
	if known := (*core.Set)(repaired).KnownAt(addressOf(1) + "?api_key=")["title"]; !slices.ContainsFunc(known, isTitle) {
		t.Errorf("the hashed title is not among %v", known)
	}
}

func TestANeighboursValueIsNoAnchor(t *testing.T) {
	for _, facts := range []string{
		`<table><tr><th>Owner</th><td>Quillmark</td></tr><tr><td>£4</td></tr></table>`,
		`<table><tr><th>Owner</th><td>Quillmark</td></tr><tr><th>Fee</th><td>£4</td></tr><tr><th>Due</th><td>May</td></tr></table>`,
		`<table><tr><td>Owner</td><td>Quillmark</td></tr><tr><td>Fee</td><td>£4</td></tr><tr><td>Due</td><td>May</td></tr></table>`,
		`<dl><dt>Owner</dt><dd>Quillmark</dd><dd>£4</dd></dl>`,
		`<div hidden>Quillmark</div><p>£4</p>`,
		`<b style="display:none">Quillmark</b><p>£4</p>`,
		`<p>Owner: Quillmark</p><p>£4</p>`,
		`<p>Owner: <b>Quillmark</b></p><p>£4</p>`,
	} {
		set, err := robust.Learn(t.Context(), []robust.Example{{Page: parse(site(facts), ""), Labels: value(text("£4"))}}, robust.LearnOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(string(set.Bytes()), "Quillmark") {
			t.Errorf("%s: the set quotes the owner", facts)
		}
	}
}
