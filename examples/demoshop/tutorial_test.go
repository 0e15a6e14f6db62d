package main

import (
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/examples/internal/shop"
	"github.com/collyheal/collyheal/robust/heal"
)

// buildTutorial builds the tutorial's program in a folder, for a shop at another address.
func buildTutorial(t *testing.T, dir, address string) {
	page, err := os.ReadFile("../../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	program := regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindStringSubmatch(string(page))[1]
	program = strings.NewReplacer("http://localhost:8080", address, "localhost", "127.0.0.1").Replace(program)
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte(program), 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", filepath.Join(dir, "prices.exe"), filepath.Join(dir, "main.go")).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestTheTutorialsCrawlerOutlastsEveryRedesign(t *testing.T) {
	site, dir := newSite(), t.TempDir()
	server := httptest.NewServer(site)
	defer server.Close()
	buildTutorial(t, dir, server.URL)

	type product struct {
		Name   string `heal:"name"`
		Price  string `heal:"price"`
		Rating string `heal:"rating,optional"`
	}
	h := collyext.New(colly.NewCollector(), collyext.WithDir(filepath.Join(dir, "wrappers")))
	if _, err := collyext.Learn[product](t.Context(), h, "product", nil,
		collyext.Example{URL: server.URL + "/product/1", Labels: collyext.Labels{"name": "Copper Lamp B10", "price": "$26.80", "rating": "3.1"}},
		collyext.Example{URL: server.URL + "/product/4", Labels: collyext.Labels{"name": "Walnut Planter E10", "price": "$112.60", "rating": nil}},
	); err != nil {
		t.Fatal(err)
	}

	var want []string
	for id := 1; id <= 30; id++ {
		p := shop.Item(id)
		price, _ := strconv.ParseFloat(p.Price[1:], 64)
		rating, _ := strconv.ParseFloat(p.Rating, 64)
		want = append(want, fmt.Sprintln(p.Name, price, rating))
	}
	slices.Sort(want)
	run := func(program string, args ...string) (printed, logged string, err error) {
		var log strings.Builder
		cmd := exec.CommandContext(t.Context(), filepath.Join(dir, program), args...)
		cmd.Dir, cmd.Stderr = dir, &log
		out, err := cmd.Output()
		return string(out), log.String(), err
	}
	night := func(markup shop.Markup, isGood, isQuiet bool) {
		t.Helper()
		site.SetMarkup(markup)
		printed, logged, err := run("prices.exe")
		if got := slices.Sorted(strings.Lines(printed)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q\n%s", markup, got, logged)
		}
		if (err == nil) != isGood || (logged == "") != isQuiet {
			t.Errorf("%s: it ends with %v, and logs %q", markup, err, logged)
		}
	}
	night(shop.Original, true, false) // it is told that there is no earlier run
	night(shop.Original, true, true)
	for _, markup := range []shop.Markup{shop.Restyled, shop.Rebuilt} {
		night(markup, false, false)
		night(markup, true, true)
	}

	site.SetMarkup(shop.Club)
	if printed, logged, err := run("prices.exe"); printed != "" || err == nil || !strings.Contains(logged, `"price" failed 30 of 30 times`) {
		t.Fatalf("with two prices it ends with %v, prints %q and logs %q", err, printed, logged)
	}
	answerWithGuestsPrice(t, heal.Desk{Store: heal.Dir(filepath.Join(dir, "wrappers")), Name: "product"})
	night(shop.Club, true, true)
}

func answerWithGuestsPrice(t *testing.T, desk heal.Desk) {
	matters, err := desk.Matters(t.Context())
	matters = slices.DeleteFunc(matters, func(m heal.Matter) bool { return m.Revision > 0 })
	if err != nil || len(matters) != 1 {
		t.Fatalf("%d questions: %v", len(matters), err)
	}
	q := matters[0].Fields[0]
	known := slices.IndexFunc(q.WasOn, func(was []string) bool { return was != nil })
	i := slices.IndexFunc(q.Columns, func(c heal.Column) bool { return c.Values[known][0].Text == q.WasOn[known][0] })
	if i < 0 {
		t.Fatalf("no column has the old price: %+v", q)
	}
	isForMembers := func(c heal.Column) bool {
		id, _ := strconv.Atoi(path.Base(matters[0].Pages[0].URL))
		return c.Values[0][0].Text == shop.Item(id).MembersPrice()
	}
	if !slices.ContainsFunc(q.Columns, isForMembers) {
		t.Error("the members' price is not offered")
	}
	if _, err := desk.Settle(t.Context(), heal.Answer{ID: matters[0].ID, Column: q.Columns[i].ID}); err != nil {
		t.Fatal(err)
	}
}
