// Rebuilt crawls a shop that is rebuilt from scratch half-way through, under Async.
// The wrappers repair themselves, the requests that failed meanwhile are retried,
// and every product arrives once and right.
package main

import (
	"context"
	"fmt"
	"log"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/examples/internal/shop"
	"github.com/collyheal/collyheal/robust/heal"
)

const items = 200

type product struct {
	Name  string   `heal:"name"`
	Brand string   `heal:"brand"`
	Price string   `heal:"price"`
	SKU   string   `heal:"sku"`
	Tags  []string `heal:"tags,required"`
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	site := shop.Start(items)
	defer site.Close()

	c := colly.NewCollector(colly.Async())
	if err := c.Limit(&colly.LimitRule{DomainGlob: "*", Parallelism: 4}); err != nil {
		return err
	}
	var responses atomic.Int64
	c.OnResponseHeaders(func(*colly.Response) {
		if responses.Add(1) == items/2 {
			site.SetMarkup(shop.Rebuilt)
		}
	})

	h := collyext.New(c, collyext.WithStore(heal.Memory()))
	products, err := collyext.Learn[product](ctx, h, "product", collyext.Paths("/product/*"),
		example(site, 1), example(site, 2), example(site, 4))
	if err != nil {
		return err
	}

	var mu sync.Mutex
	arrived := map[string][]product{}
	products.OnItem(func(p product, r *collyext.Result) {
		mu.Lock()
		defer mu.Unlock()
		path := r.Response.Request.URL.Path
		arrived[path] = append(arrived[path], p)
	})
	h.OnHeal(func(e *collyext.Heal) {
		for _, request := range e.Failed {
			if err := request.Retry(); err != nil {
				log.Printf("retrying %s: %v", request.URL, err)
			}
		}
	})

	for id := 1; id <= items; id++ {
		if err := c.Visit(site.URL + shop.Item(id).Path()); err != nil {
			return err
		}
	}
	if err := h.Wait(ctx); err != nil {
		return err
	}
	compare(arrived)
	fmt.Println("repaired:", h.Stats()["product"].Revision > 1)
	return nil
}

// example labels a page as a user would, by copying what it shows.
func example(site *shop.Site, id int) collyext.Example {
	p := shop.Item(id)
	return collyext.Example{
		URL:    site.URL + p.Path(),
		Labels: collyext.Labels{"name": p.Name, "brand": p.Brand, "price": p.Price, "sku": p.SKU, "tags": p.Tags},
	}
}

func compare(arrived map[string][]product) {
	right, wrong := 0, 0
	for id := 1; id <= items; id++ {
		want := shop.Item(id)
		for i, p := range arrived[want.Path()] {
			if i == 0 && p.Name == want.Name && p.Brand == want.Brand && p.Price == want.Price && p.SKU == want.SKU && slices.Equal(p.Tags, want.Tags) {
				right++
			} else {
				wrong++
			}
		}
	}
	fmt.Printf("%d products: %d right, %d wrong or repeated, %d missing\n", items, right, wrong, items-len(arrived))
}
