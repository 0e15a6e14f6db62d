package main

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/collyheal/collyheal/examples/internal/shop"
)

func TestTheSecondRunHeals(t *testing.T) {
	const items = 35
	site, dir := shop.Start(items), t.TempDir()
	defer site.Close()
	var want []product
	for id := 1; id <= items; id++ {
		p := shop.Item(id)
		want = append(want, product{p.Name, p.Price, p.Price, p.Rating})
	}
	for _, markup := range []shop.Markup{shop.Original, shop.Restyled} {
		site.SetMarkup(markup)
		got, err := crawl(t.Context(), site.URL, dir)
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(product{})); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", markup, err, diff)
		}
	}
}
