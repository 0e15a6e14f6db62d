// Quickstart learns a shop's product pages from two examples, crawls them, changes the
// shop's markup and crawls again, beside a plain colly selector.
package main

import (
	"context"
	"fmt"
	"log"
	"log/slog"

	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/examples/internal/shop"
	"github.com/collyheal/collyheal/robust/heal"
)

type product struct {
	Name   string   `heal:"name"`
	Price  float64  `heal:"price"`
	Rating *float64 `heal:"rating"` // a pointer may be absent
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	site := shop.Start(20)
	defer site.Close()

	c := colly.NewCollector(colly.AllowURLRevisit())
	// A real crawler would keep its wrappers, by WithDir, and its log.
	h := collyext.New(c, collyext.WithStore(heal.Memory()), collyext.WithLogger(slog.New(slog.DiscardHandler)))

	products, err := collyext.Learn[product](ctx, h, "product", collyext.Paths("/product/*"),
		collyext.Example{URL: site.URL + "/product/1", Labels: collyext.Labels{"name": "Copper Lamp B10", "price": "$26.80", "rating": "3.1"}},
		collyext.Example{URL: site.URL + "/product/4", Labels: collyext.Labels{"name": "Walnut Planter E10", "price": "$112.60", "rating": nil}},
	)
	if err != nil {
		return err
	}

	var plain, ours string
	c.OnHTML("span.price", func(e *colly.HTMLElement) { plain = e.Text })
	products.OnItem(func(p product, _ *collyext.Result) {
		rating := "unrated"
		if p.Rating != nil {
			rating = fmt.Sprintf("%.1f", *p.Rating)
		}
		ours = fmt.Sprintf("%-8.2f %-22s %s", p.Price, p.Name, rating)
	})
	h.OnFailure(func(f *collyext.Failure) { ours = f.Err.Error() })

	for _, markup := range []shop.Markup{shop.Original, shop.Restyled} {
		site.SetMarkup(markup)
		fmt.Printf("\nThe %s site\n  %-14s %s\n", markup, "span.price", "collyheal")
		for id := 6; id <= 9; id++ {
			plain = "(blank)"
			if err := c.Visit(fmt.Sprintf("%s/product/%d", site.URL, id)); err != nil {
				return err
			}
			fmt.Printf("  %-14s %s\n", plain, ours)
		}
	}
	return h.Wait(ctx)
}
