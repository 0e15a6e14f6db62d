package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"log/slog"
	"os"
	"time"

	"github.com/gocolly/colly/v2"
	"github.com/gocolly/colly/v2/queue"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/collyext/redisstore"
	"github.com/collyheal/collyheal/robust/change"
)

const setName = "product"

var productPages = collyext.Paths("/product/*")

type product struct {
	Name   string   `heal:"name"`
	Brand  string   `heal:"brand"`
	Price  string   `heal:"price"`
	Rating string   `heal:"rating,optional"`
	Tags   []string `heal:"tags,required"`
}

// A report is one line of a worker's output.
type report struct {
	Kind     string
	Path     string  `json:",omitzero"`
	Product  product `json:",omitzero"`
	Revision int     `json:",omitzero"`
	Reason   string  `json:",omitzero"`
}

// The kinds of report.
const (
	fetched   = "fetched"
	delivered = "delivered"
	failed    = "failed"
	revised   = "revised"
	idle      = "idle" // the queue is empty
	finished  = "finished"
)

const maxRetries = 3

// work is one worker process. It crawls until the queue is empty, and ends when its input does.
func work(ctx context.Context, redisURL string, model change.Model) error {
	out := json.NewEncoder(os.Stdout)
	send := func(r report) { _ = out.Encode(r) } // a closed pipe ends the process

	// colly's queue and visited set are shared through Redis...
	storage, err := openCrawlStorage(redisURL)
	if err != nil {
		return err
	}
	c := colly.NewCollector()
	c.SetRequestTimeout(3 * time.Minute) // a request reads its cookies from Redis, and so sits out an outage too
	q, err := queue.New(1, storage)
	if err != nil {
		return err
	}
	if err := c.SetStorage(storage); err != nil {
		return err
	}
	if err := c.Limit(&colly.LimitRule{DomainGlob: "*", Delay: 5 * time.Millisecond}); err != nil {
		return err
	}

	// ...and so are the wrappers.
	store, _, err := redisstore.Open(redisURL)
	if err != nil {
		return err
	}
	h := collyext.New(c, collyext.WithStore(store), collyext.WithModel(model), collyext.WithLogger(slog.New(slog.DiscardHandler)))
	products, err := collyext.Load[product](ctx, h, setName, productPages)
	if err != nil {
		return err
	}

	c.OnResponse(func(r *colly.Response) { send(report{Kind: fetched, Path: r.Request.URL.Path}) })
	c.OnHTML(`a[href^="/product/"]`, func(e *colly.HTMLElement) {
		_ = q.AddURL(e.Request.AbsoluteURL(e.Attr("href"))) // the visited set weeds out repeats
	})
	products.OnItem(func(p product, r *collyext.Result) {
		send(report{Kind: delivered, Path: r.Response.Request.URL.Path, Product: p})
	})
	unanswered := map[string]int{}
	h.OnFailure(func(f *collyext.Failure) {
		request := f.Response.Request
		switch {
		case f.Response.StatusCode != 0:
			send(report{Kind: failed, Path: request.URL.Path})
		case unanswered[request.URL.Path] < maxRetries:
			unanswered[request.URL.Path]++
			_ = request.Retry() // it was never fetched, and the queue has already forgotten it
		default:
			log.Print(f)
		}
	})
	h.OnHeal(func(e *collyext.Heal) { // for this worker's repair, and for any other's
		send(report{Kind: revised, Revision: e.Revision.Number, Reason: e.Revision.Reason})
		for _, request := range e.Failed {
			_ = request.Retry() // OnFailure hears of it if it fails again
		}
	})

	if err := errors.Join(q.Run(c), h.Wait(ctx)); err != nil {
		return err
	}
	send(report{Kind: idle})
	_, _ = io.Copy(io.Discard, os.Stdin) // meanwhile, the others may yet repair something
	if err := h.Wait(ctx); err != nil {
		return err
	}
	send(report{Kind: finished, Revision: h.Stats()[setName].Revision})
	return errors.Join(store.Close(), storage.client.Close())
}
