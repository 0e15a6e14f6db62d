// Collyv1 is a crawler for colly v1 that heals through package restore. The comments mark the lines that were added.
// It is a module of its own, so that no user of collyheal depends on colly v1.
//
// It runs twice with one folder, as a nightly job would, and the shop is restyled in between.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/gocolly/colly"

	"github.com/collyheal/collyheal/examples/internal/shop"
	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/restore"
)

func crawl(ctx context.Context, start, dir string) (prices []string, err error) {
	c := colly.NewCollector()

	template, err := restore.Open(ctx, heal.Dir(dir), "list") // new
	if err != nil {
		log.Print(err) // the template works all the same
	}
	c.OnHTML("html", func(e *colly.HTMLElement) { template.Restore(e.DOM.Nodes[0]) }) // new, before the others

	c.OnHTML("div.card", func(e *colly.HTMLElement) { prices = append(prices, e.DOM.Find("span.price").Text()) })
	c.OnHTML("a.next", func(e *colly.HTMLElement) {
		if err := e.Request.Visit(e.Attr("href")); err != nil {
			log.Print(err)
		}
	})

	if err := c.Visit(start); err != nil {
		return nil, err
	}
	return prices, template.Save(ctx) // new
}

func main() {
	err := shop.TwoNights(12, func(start, dir string) error {
		prices, err := crawl(context.Background(), start, dir)
		fmt.Printf("  %v\n", prices)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
}
