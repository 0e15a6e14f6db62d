// Unchanged is an ordinary colly crawler that selects through e.DOM and a helper. Its callbacks
// know nothing of collyheal; the comments mark the lines that were added.
//
// It runs twice with one folder, as a nightly job would, and the shop is restyled in between.
package main

import (
	"context"
	"fmt"
	"log"
	"log/slog"

	"github.com/PuerkitoBio/goquery"
	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/examples/internal/shop"
)

type product struct{ name, price string }

func productOf(card *goquery.Selection) product {
	return product{card.Find("a.name").Text(), card.Find("span.price").Text()}
}

func crawl(ctx context.Context, start, dir string) ([]product, error) {
	c := colly.NewCollector()
	h := collyext.New(c, collyext.WithDir(dir)) // new
	h.Protect("list", nil)                      // new

	var products []product
	c.OnHTML("div.card", func(e *colly.HTMLElement) { products = append(products, productOf(e.DOM)) })
	c.OnHTML("a.next", func(e *colly.HTMLElement) {
		if err := e.Request.Visit(e.Attr("href")); err != nil {
			log.Print(err)
		}
	})

	if err := c.Visit(start); err != nil {
		return nil, err
	}
	err := h.Wait(ctx) // was c.Wait
	return products, err
}

func main() {
	log.SetFlags(0)
	slog.SetLogLoggerLevel(slog.LevelWarn)
	err := shop.TwoNights(35, func(start, dir string) error {
		products, err := crawl(context.Background(), start, dir)
		fmt.Printf("  %d products: %v ...\n", len(products), products[:min(2, len(products))])
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
}
