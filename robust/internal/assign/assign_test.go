package assign_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/internal/testsize"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/recall"
)

const (
	heading layout = `<h2 class="b1">{name}</h2>`
	amount  layout = `<div class="b2"><b class="b3">{price}</b></div>`
	details layout = `<ul class="b4"><li class="b5">{maker}</li><li class="b6">{weight}</li><li class="b7">{code}</li><li class="b8">{day}</li></ul>`
)

// The set remembers the tools 1 to 8.
var crawls = map[string]struct{ from, to int }{"known pages": {1, 6}, "new pages": {21, 26}}

func TestARebuiltSiteIsSettled(t *testing.T) {
	set := crawled(t, original.pages(1, 8), toolLabels)
	for name, rebuilt := range map[string]layout{
		"no names or labels": heading + amount + details,
		"postage":            heading + `<p class="c1"><i class="c2">£4.95</i></p>` + amount + details,
		"a teaser":           heading + amount + details + `<aside class="c1"><a class="c2" href="/more"><h3>{other name}</h3><b>{other price}</b></a></aside>`,
		"a part of a text":   heading + amount + `<p class="c1">{maker}</p><p class="c2">Quote {code} when you order</p><p class="c3">{day}</p>`,
	} {
		for crawl, c := range crawls {
			t.Run(name+"/"+crawl, func(t *testing.T) {
				got := recall.Labels(set, newSite(rebuilt).pages(c.from, c.to), fields, nil)
				if len(got) == 0 {
					t.Fatal("the pages were taken for another kind")
				}
				unlabelled := 0
				for i, labels := range got {
					for field, want := range toolLabels(c.from + i) {
						if label, isSure := labels[field]; !isSure {
							unlabelled++
						} else if label.Text != want.Text {
							t.Errorf("tool %d: %s is %q, want %q", c.from+i, field, label.Text, want.Text)
						}
					}
				}
				if unlabelled > 1 { // on a cheap tool, the postage may be a sale's price
					t.Errorf("%d values have no label, in %v", unlabelled, got)
				}
			})
		}
	}
}

func TestNoOtherAmountBecomesThePrice(t *testing.T) {
	set := crawled(t, original.pages(1, 8), toolLabels)
	for name, test := range map[string]struct {
		amounts layout
		right   string // the only one that may be settled
	}{
		"a sale":            {`<s class="c1">{price}</s> <b class="c2">{sale}</b>`, "sale"},
		"a sale in words":   {`<span class="c1">Was {price}</span> <span class="c2">Now {sale}</span>`, "sale"},
		"a deposit":         {`<p class="c1">Reserve it for <b>{deposit}</b></p>` + amount, "price"},
		"postage alone":     {`<p class="c1"><b class="c2">£4.95</b></p>`, ""},
		"a teaser's, alone": {`<aside class="c1"><a class="c2" href="/more"><h3>{other name}</h3><b>{other price}</b></a></aside>`, ""},
	} {
		for crawl, c := range crawls {
			t.Run(name+"/"+crawl, func(t *testing.T) {
				got := recall.Labels(set, newSite(heading+test.amounts+details).pages(c.from, c.to), fields, nil)
				if len(got) == 0 {
					t.Fatal("the pages were taken for another kind")
				}
				for i, labels := range got {
					is := tool(c.from + i)
					if price, isSettled := labels["price"]; isSettled && (price.Text == "" || price.Text != is[test.right]) {
						t.Errorf("tool %d: the price is %q, of %v", c.from+i, price.Text, is)
					}
					if labels["name"].Text != is["name"] {
						t.Errorf("tool %d: the name is %q", c.from+i, labels["name"].Text)
					}
				}
			})
		}
	}
}

func TestAFieldWithOneValueGetsNoColumnOfOthers(t *testing.T) {
	const byline layout = `<p class="by"><b class="buyer">Hazel Thorn</b></p>`
	set := crawled(t, oldSite(`<h1 class="name">{name}</h1><span class="price">{price}</span>`+byline).pages(1, 8), func(n int) robust.Labels {
		return robust.Labels{"name": {Text: tool(n)["name"]}, "price": {Text: tool(n)["price"]}, "buyer": {Text: "Hazel Thorn"}}
	})
	got := recall.Labels(set, newSite(heading+amount+`<div class="by"><i>{other name}</i></div>`).pages(21, 26), []string{"name", "price", "buyer"}, nil)
	if buyer, isSettled := got[0]["buyer"]; isSettled {
		t.Errorf("the buyer is %q", buyer.Text)
	}
}

func TestKnownValuesTellLikeColumnsApart(t *testing.T) {
	set := crawled(t, original.pages(1, 8), toolLabels)
	rebuilt := newSite(heading + amount + `<p class="c1">{other code}</p><p class="c2">{code}</p><p class="c3">{maker}</p><p class="c4">{day}</p>`)
	got := recall.Labels(set, rebuilt.pages(4, 7), fields, nil)
	if len(got) == 0 || got[0]["code"].Text != tool(4)["code"] {
		t.Errorf("got %v, want the code %s", got, tool(4)["code"])
	}
}

func TestKnownValuesTakeAJoinedTextApart(t *testing.T) {
	set := crawled(t, original.pages(1, 8), toolLabels)
	got := recall.Labels(set, newSite(heading+amount+`<p class="c1">{maker} | {code} | {day}</p>`).pages(4, 7), fields, nil)
	for field, want := range toolLabels(4) {
		if len(got) == 0 || got[0][field].Text != want.Text {
			t.Fatalf("%s is not %q, in %v", field, want.Text, got)
		}
	}
}

func TestOtherKindsOfPageAreNoLayout(t *testing.T) {
	set := crawled(t, original.pages(1, 8), toolLabels)
	for name, other := range map[string]layout{
		"a block page":     `<html><body><h1>One moment</h1><p>Request <span>{other code}</span> is being checked</p></body></html>`,
		"a not-found page": oldSite(`<h1 class="name">Nothing here</h1><p class="hint">Perhaps you meant the <a href="/more">{other name}</a></p>`),
		"an article":       newSite(`<h2 class="d1">Caring for a {other name}</h2><p class="d2">Dry the blade after use, and rub a little oil into the handle each autumn.</p>`),
	} {
		for crawl, c := range crawls {
			for _, labels := range recall.Labels(set, other.pages(c.from, c.to), fields, nil) {
				if len(labels) > 0 {
					t.Errorf("%s, %s: got %v", name, crawl, labels)
				}
			}
		}
	}
}

func TestAThinRebuildIsNotRefusedForEver(t *testing.T) {
	set := crawled(t, original.pages(1, 8), toolLabels)
	const thin layout = `<html><body><div>{name}</div><div>{maker}</div><div>{price}</div><div>{code}</div><div>{day}</div></body></html>`
	got := recall.Labels(set, thin.pages(4, 7), fields, nil)
	if len(got) == 0 || got[0]["name"].Text != tool(4)["name"] || got[0]["price"].Text != tool(4)["price"] {
		t.Errorf("got %v", got)
	}
}

func TestAValidatorRulesOutAColumn(t *testing.T) {
	set := crawled(t, original.pages(1, 8), toolLabels)
	got := recall.Labels(set, newSite(heading+amount+details).pages(1, 6), fields, func(path []string, text string) error {
		if path[0] == "code" {
			return fmt.Errorf("%s is withdrawn", text)
		}
		return nil
	})
	if code, isSettled := got[0]["code"]; isSettled || got[0]["name"].Text == "" {
		t.Errorf("the code is %q, in %v", code.Text, got[0])
	}
}

func TestTwoHundredFieldsAreSettledLikeFive(t *testing.T) {
	count := testsize.Of(200, 30)
	value := func(n, field int) string { return fmt.Sprintf("%d mm", 100+(n*7919+field*field*31+n*field*17)%9000) }
	name := func(field int) string { return fmt.Sprintf("%c%c gauge", 'A'+field/26, 'a'+field%26) }
	pages := func(site func(layout) layout, row string, from, to int) (pages []robust.Page) {
		for n := from; n <= to; n++ {
			var rows strings.Builder
			for field := range count {
				fmt.Fprintf(&rows, row, name(field), value(n, field))
			}
			pages = append(pages, site("<h1>{name}</h1>"+layout(rows.String())).page(n))
		}
		return pages
	}
	var names []string
	for field := range count {
		names = append(names, name(field))
	}
	set := crawled(t, pages(oldSite, `<p class="fact"><b>%s</b> <span>%s</span></p>`, 1, 3), func(n int) robust.Labels {
		labels := robust.Labels{}
		for field, name := range names {
			labels[name] = robust.Label{Text: value(n, field)}
		}
		return labels
	})

	got := recall.Labels(set, pages(newSite, `<dl class="c1"><dt>%s</dt><dd>%s</dd></dl>`, 21, 23), names, nil)
	if len(got) == 0 {
		t.Fatal("the pages were taken for another kind")
	}
	for field, name := range names {
		if text := got[0][name].Text; text != value(21, field) {
			t.Errorf("%s is %q, want %q", name, text, value(21, field))
		}
	}
}

const rowsPerPage = 6

func listPages(site func(layout) layout, start, row, end layout, from, to int) (pages []robust.Page) {
	for n := from; n <= to; n++ {
		var rows strings.Builder
		for i := range rowsPerPage {
			rows.WriteString(row.fill(n*rowsPerPage + i))
		}
		pages = append(pages, parse(string(site(start+layout(rows.String())+end)), fmt.Sprint("/tools/", n)))
	}
	return pages
}

var cells = []string{"name", "price", "code"}

func listLabels(n int) robust.Labels {
	var list robust.Label
	for i := range rowsPerPage {
		row := robust.Labels{}
		for _, cell := range cells {
			row[cell] = robust.Label{Text: tool(n*rowsPerPage + i)[cell]}
		}
		list.Rows = append(list.Rows, row)
	}
	return robust.Labels{"tools": list}
}

func TestTheCellsOfAListAreSettled(t *testing.T) {
	old := listPages(oldSite, `<table class="tools">`, `<tr class="tool"><td class="code">{code}</td><td class="name">{name}</td><td class="price">{price}</td></tr>`, `</table>`, 1, 8)
	set := crawled(t, old, listLabels)
	const card layout = `<section class="c2"><p class="c3">{maker}</p><h3 class="c4">{name}</h3><i class="c5">{price}</i><i class="c6">£4.95</i><small class="c7">{code}</small></section>`
	for crawl, c := range crawls {
		got := recall.Labels(set, listPages(newSite, `<div class="c1">`, card, `</div>`, c.from, c.to), []string{"tools"}, nil)
		if len(got) == 0 {
			t.Fatalf("%s: the pages were taken for another kind", crawl)
		}
		isSame := slices.EqualFunc(got[0]["tools"].Rows, listLabels(c.from)["tools"].Rows, func(got, want robust.Labels) bool {
			return !slices.ContainsFunc(cells, func(cell string) bool { return got[cell].Text != want[cell].Text })
		})
		if !isSame {
			t.Errorf("%s: got %v", crawl, got[0]["tools"].Rows)
		}
	}
}

func TestTheRowsOfOnePageSettleACell(t *testing.T) {
	const start, end = `<table class="tools">`, `</table>`
	old := listPages(oldSite, start, `<tr class="tool"><td class="code">{code}</td><td class="name">{name}</td><td class="price">{price}</td></tr>`, end, 1, 8)
	set := crawled(t, old, listLabels)
	// Nothing in a row says which of two codes is its own, but one column has the codes that this page had.
	const row layout = `<tr class="tool"><td class="name">{name}</td><td class="price">{price}</td><td><i>{other code}</i><b>{code}</b></td></tr>`
	rows := set.Extract(listPages(oldSite, start, row, end, 4, 4)[0], robust.ExtractOptions{}).Fields["tools"].Items
	if len(rows) != rowsPerPage {
		t.Fatalf("%d rows", len(rows))
	}
	for i, want := range listLabels(4)["tools"].Rows {
		if got := rows[i].Fields["code"]; got.Text != want["code"].Text || !strings.Contains(got.Reason, "its column as a whole") {
			t.Errorf("row %d: the code is %q (%s), want %q", i, got.Text, got.Reason, want["code"].Text)
		}
	}
}
