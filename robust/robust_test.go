package robust_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
)

// site puts a page's main part into the frame of a made-up library's catalogue.
func site(main string, head ...string) string {
	return `<!doctype html><html><head><title>Town library</title>` + strings.Join(head, "") + `</head><body>` +
		`<nav class="top"><a href="/">Town library</a> <a href="/loans">Loans</a> <a href="/events">Events</a></nav>` +
		`<div id="page">` + main + `</div><footer><small>Open until six</small></footer></body></html>`
}

func book(title, fee string) string {
	return site(`<h1 class="book">` + title + `</h1><div class="loan">` + fee + `<i class="fine">£1</i><button>Reserve</button></div>`)
}

func fee(text string) string { return `<b class="fee">` + text + `</b>` }

func parse(source, address string) robust.Page {
	tree, err := dom.Parse([]byte(source), "")
	if err != nil {
		panic(err)
	}
	return robust.Page{Tree: tree, URL: address}
}

// A shown is a page with its labels.
type shown struct {
	html   string
	labels robust.Labels
}

func text(s string) robust.Label         { return robust.Label{Text: s} }
func items(s ...string) robust.Label     { return robust.Label{Items: s} }
func value(l robust.Label) robust.Labels { return robust.Labels{"value": l} }

// rows labels records, a row to a string such as "a=1 b=[2,3]".
func rows(records ...string) robust.Label {
	var l robust.Label
	for _, record := range records {
		if record == "..." {
			l.Partial = true
			continue
		}
		row := robust.Labels{}
		for cell := range strings.FieldsSeq(record) {
			name, content, _ := strings.Cut(cell, "=")
			if row[name] = text(content); strings.HasPrefix(content, "[") {
				row[name] = items(strings.Split(strings.Trim(content, "[]"), ",")...)
			}
		}
		l.Rows = append(l.Rows, row)
	}
	return l
}

var books = []shown{
	{book("Tide Tables", fee("£4")), robust.Labels{"title": text("Tide Tables"), "fee": text("£4")}},
	{book("Knots", fee("£12")), robust.Labels{"title": text("Knots"), "fee": text("£12")}},
}

func examples(pages ...shown) (all []robust.Example) {
	for i, p := range pages {
		all = append(all, robust.Example{Page: parse(p.html, fmt.Sprintf("https://library.test/b/example%d", i)), Name: fmt.Sprint("page ", i), Labels: p.labels})
	}
	return all
}

func learn(t testing.TB, model change.Model, pages ...shown) *robust.Set {
	t.Helper()
	set, err := robust.Learn(t.Context(), examples(pages...), robust.LearnOptions{Model: model})
	if err != nil {
		t.Fatal(err)
	}
	stored, err := robust.Parse(set.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return stored
}

// render prints a value as the tests expect it: its text, [items], {cells}, or <status> where it has none.
func render(v robust.Value) string {
	var parts []string
	switch {
	case !v.Status.Found():
		return "<" + string(v.Status) + ">"
	case v.Fields != nil:
		for _, name := range slices.Sorted(maps.Keys(v.Fields)) {
			parts = append(parts, name+"="+render(v.Fields[name]))
		}
		return "{" + strings.Join(parts, " ") + "}"
	case v.Items != nil:
		for _, item := range v.Items {
			parts = append(parts, render(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	return v.Text
}

// restless is a small change model: each future renames some classes, and adds or wraps some elements.
type restless struct{}

func (restless) Futures(_ context.Context, req change.Request) (change.Response, error) {
	r := rand.New(rand.NewPCG(req.Seed, 0))
	response := change.Response{Futures: make([][]change.Future, len(req.Pages))}
	for i, page := range req.Pages {
		for range req.Count {
			script := change.NewScript(page)
			for n := dom.Node(3); int(n) < page.Len(); n++ {
				if class, ok := page.Attr(n, "class"); ok && r.IntN(6) == 0 {
					script.SetAttr(n, "class", class+"2")
				}
				switch chance := r.IntN(24); {
				case page.Kind(n) != dom.Element || page.Tag(n) == "body":
				case chance < 2:
					script.InsertText("new", script.Insert(page.Tag(n), page.Parent(n), n, 0), dom.None)
				case chance == 2:
					script.Insert("div", page.Parent(n), page.NextSibling(n), 1)
				}
			}
			response.Futures[i] = append(response.Futures[i], script.Future())
		}
	}
	return response, nil
}
