// Fleet crawls a demo shop with four worker processes that share colly's queue and visited set,
// and their wrappers, through Redis. Half-way the shop is rebuilt, and then Redis is killed and
// started again. It needs redis-server on the PATH, and runs one of its own.
//
// worker.go is the part to copy; this file only sets the stage and checks the outcome.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"os"
	"os/exec"
	"os/signal"
	"time"

	"github.com/gocolly/colly/v2"
	"github.com/gocolly/colly/v2/queue"
	"github.com/redis/go-redis/v9/logging"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/collyext/redisstore"
	"github.com/collyheal/collyheal/examples/internal/shop"
	"github.com/collyheal/collyheal/models/treeedit"
)

const (
	workers = 4
	pages   = 2000
	// The shop is rebuilt, and Redis is killed, after so many fetches.
	rebuildAt = pages / 2
	outageAt  = rebuildAt + 20
	// workerVariable holds the address of Redis in a process that is to be a worker.
	workerVariable = "FLEET_WORKER_REDIS"
)

func main() {
	logging.Disable() // or go-redis notes each failed dial
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if redisURL := os.Getenv(workerVariable); redisURL != "" {
		return work(ctx, redisURL, treeedit.Default())
	}
	outcome, err := demonstrate(ctx, os.Stdout)
	if err == nil {
		fmt.Print(outcome)
	}
	return err
}

func demonstrate(ctx context.Context, out io.Writer) (*tally, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	site := shop.Start(pages)
	defer site.Close()
	server, err := newRedisServer(ctx)
	if err != nil {
		return nil, err
	}
	defer server.close()
	if err := server.start(ctx); err != nil {
		return nil, err
	}
	if err := prepare(ctx, server.url, site.URL); err != nil {
		return nil, err
	}
	reports, dismiss, err := startWorkers(ctx, server.url)
	if err != nil {
		return nil, err
	}

	t := newTally()
	for len(t.ends) < workers {
		r := <-reports
		t.add(r)
		switch {
		case r.Kind == revised:
			fmt.Fprintf(out, "worker %d is at revision %d, %s\n", r.worker+1, r.Revision, r.Reason)
		case len(t.resting) == workers:
			dismiss()
		case r.Kind == fetched && t.fetches == rebuildAt:
			site.SetMarkup(shop.Rebuilt)
			fmt.Fprintf(out, "after %d pages: the shop is rebuilt\n", t.fetches)
		case r.Kind == fetched && t.fetches == outageAt:
			fmt.Fprintf(out, "after %d pages: Redis is down for half a second\n", t.fetches)
			server.kill()
			time.Sleep(500 * time.Millisecond)
			if err := server.start(ctx); err != nil {
				return nil, err
			}
		}
	}
	return t, ctx.Err()
}

// prepare fills the queue and learns the wrappers, once for the whole fleet.
func prepare(ctx context.Context, redisURL, siteURL string) error {
	storage, err := openCrawlStorage(redisURL)
	if err != nil {
		return err
	}
	defer storage.client.Close()
	q, err := queue.New(1, storage)
	if err != nil {
		return err
	}
	for id := 1; id <= pages; id++ {
		if err := q.AddURL(siteURL + shop.Item(id).Path()); err != nil {
			return err
		}
	}

	store, _, err := redisstore.Open(redisURL)
	if err != nil {
		return err
	}
	defer store.Close()
	var examples []collyext.Example
	for id := 1; id <= 3; id++ {
		p := shop.Item(id)
		labels := collyext.Labels{"name": p.Name, "brand": p.Brand, "price": p.Price, "rating": p.Rating, "tags": p.Tags}
		examples = append(examples, collyext.Example{URL: siteURL + p.Path(), Labels: labels})
	}
	h := collyext.New(colly.NewCollector(), collyext.WithStore(store), collyext.WithLogger(slog.New(slog.DiscardHandler)))
	_, err = collyext.Learn[product](ctx, h, setName, productPages, examples...)
	return errors.Join(err, h.Wait(ctx))
}

// A workerReport is a report and its sender. The last from each worker is of the kind ended.
type workerReport struct {
	report
	worker int
	err    error
}

const ended = "ended"

// startWorkers runs this program again for each worker. Idle workers end when dismissed.
func startWorkers(ctx context.Context, redisURL string) (_ <-chan workerReport, dismiss func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	input, dismissal, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer input.Close()
	reports := make(chan workerReport, workers)
	for worker := range workers {
		process := exec.CommandContext(ctx, self)
		process.Env = append(os.Environ(), workerVariable+"="+redisURL)
		process.Stdin, process.Stderr = input, os.Stderr
		output, err := process.StdoutPipe()
		if err == nil {
			err = process.Start()
		}
		if err != nil {
			return nil, nil, err
		}
		go func() {
			for lines := json.NewDecoder(output); ; {
				r := workerReport{worker: worker}
				if lines.Decode(&r.report) != nil {
					break
				}
				reports <- r
			}
			reports <- workerReport{report{Kind: ended}, worker, process.Wait()}
		}()
	}
	return reports, func() { _ = dismissal.Close() }, nil
}
