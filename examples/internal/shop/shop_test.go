package shop_test

import (
	"strings"
	"testing"

	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/examples/internal/shop"
)

func TestEveryMarkupShowsEveryProduct(t *testing.T) {
	const items = 2*shop.PageSize + 3
	site := shop.Start(items)
	defer site.Close()
	for _, markup := range []shop.Markup{shop.Original, shop.Restyled, shop.Rebuilt} {
		site.SetMarkup(markup)
		texts, plainPrices := map[string]string{}, 0
		c := colly.NewCollector()
		c.OnHTML("body", func(e *colly.HTMLElement) { texts[e.Request.URL.Path] = e.Text })
		c.OnHTML("span.price", func(*colly.HTMLElement) { plainPrices++ })
		c.OnHTML("a[href]", func(e *colly.HTMLElement) { _ = e.Request.Visit(e.Attr("href")) })
		if err := c.Visit(site.URL); err != nil {
			t.Fatal(err)
		}
		for id := 1; id <= items; id++ {
			p := shop.Item(id)
			for _, want := range append(p.Tags, p.Name, p.Brand, p.Price, p.SKU, p.Rating) {
				if !strings.Contains(texts[p.Path()], want) {
					t.Errorf("%s: %s lacks %q", markup, p.Path(), want)
				}
			}
		}
		if (plainPrices > 0) != (markup == shop.Original) {
			t.Errorf("%s: span.price matched %d times", markup, plainPrices)
		}
	}
}
