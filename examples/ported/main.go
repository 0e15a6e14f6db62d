// Ported is an ordinary colly crawler, from a list to detail pages with Clone and Ctx,
// after its port to collyheal. The comments mark every line that the port changed.
//
// It runs twice with one folder of wrappers, as a nightly job would, and the shop changes
// its markup in between.
package main

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http"

	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/examples/internal/shop"
)

type product struct{ name, listPrice, price, rating string }

func crawl(ctx context.Context, start, dir string) ([]product, error) {
	c := colly.NewCollector()
	detail := c.Clone()

	h := collyext.New(c, collyext.WithDir(dir))                               // new
	lists := h.Pages("list", collyext.Paths("/", "/list/*"))                  // new
	details := h.Attach(detail).Pages("detail", collyext.Paths("/product/*")) // new
	h.OnFallback(suggest())                                                   // new, and optional

	var products []product
	lists.OnHTML("div.card", func(e *collyext.HTMLElement) { // was c.OnHTML and *colly.HTMLElement
		carried := colly.NewContext()
		carried.Put("price", e.ChildText("span.price"))
		link := e.Request.AbsoluteURL(e.ChildAttr("a.name", "href"))
		if err := detail.Request(http.MethodGet, link, nil, carried, nil); err != nil {
			log.Print(err)
		}
	})
	lists.OnHTML("a.next", func(e *collyext.HTMLElement) { // likewise
		if err := e.Request.Visit(e.Attr("href")); err != nil {
			log.Print(err)
		}
	})
	details.OnHTML("div.product", func(e *collyext.HTMLElement) { // was detail.OnHTML
		products = append(products, product{
			name:      e.ChildText("h1"),
			listPrice: e.Request.Ctx.Get("price"),
			price:     e.ChildText("span.price"),
			rating:    e.ChildText("td.rating"),
		})
	})

	if err := c.Visit(start); err != nil {
		return nil, err
	}
	err := h.Wait(ctx) // was c.Wait
	return products, err
}

// suggest prints each replacement once. The log has them too.
func suggest() func(*collyext.Fallback) {
	printed := map[string]bool{}
	return func(f *collyext.Fallback) {
		if !printed[f.Field] {
			printed[f.Field] = true
			fmt.Printf("  healed %q; paste %q\n", f.Field, f.Replacement.CSS)
		}
	}
}

func main() {
	slog.SetLogLoggerLevel(slog.LevelError)
	err := shop.TwoNights(35, func(start, dir string) error {
		products, err := crawl(context.Background(), start, dir)
		right := 0
		for i, p := range products {
			if want := shop.Item(i + 1); p == (product{want.Name, want.Price, want.Price, want.Rating}) {
				right++
			}
		}
		fmt.Printf("  %d products, %d right\n", len(products), right)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
}
