//go:build unix

package bench

import (
	"net/http"
	"path"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/gocolly/colly/v2"
	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/examples/internal/shop"
)

// BenchmarkSoak reads 100,000 pages both by example and by ported selectors, on four goroutines,
// through two changes of markup. It fails for a wrong or missing item, for a heap that grows
// while the markup stays the same, and for a goroutine that outlives Wait.
func BenchmarkSoak(b *testing.B) {
	const stages, perStage, workers, slack = 10, 10_000, 4, 1 << 20
	changes := map[int]shop.Markup{3: shop.Restyled, 6: shop.Rebuilt}
	for b.Loop() {
		site, running := serve(b, "light"), goleak.IgnoreCurrent()
		transport := &http.Transport{MaxIdleConnsPerHost: workers + 1}
		c := colly.NewCollector(colly.AllowURLRevisit()) // or colly's record of visits would grow
		c.WithTransport(transport)
		h := extend(c)
		right, wrong := readBothWays(b, h, site)

		var heaps []uint64
		for stage := range stages {
			if markup, ok := changes[stage]; ok {
				switched, err := http.Post(site+"/markup/"+string(markup), "", nil)
				if err != nil {
					b.Fatal(err)
				}
				switched.Body.Close()
			}
			var group errgroup.Group
			group.SetLimit(workers)
			for i := range perStage {
				group.Go(func() error { return c.Visit(site + "/product/" + strconv.Itoa(stage*perStage+i+1)) })
			}
			if err := group.Wait(); err != nil {
				b.Fatal(err)
			}
			heaps = append(heaps, liveHeap())
			if _, changed := changes[stage]; stage > 0 && !changed && heaps[stage] > heaps[stage-1]+slack {
				b.Errorf("the heap grew in stage %d", stage)
			}
		}
		if err := h.Wait(b.Context()); err != nil {
			b.Fatal(err)
		}
		transport.CloseIdleConnections()
		http.DefaultClient.CloseIdleConnections()
		if err := goleak.Find(running); err != nil {
			b.Error(err)
		}
		if right.Load() != stages*perStage || wrong.Load() != 0 {
			b.Errorf("%d items were right and %d values wrong", right.Load(), wrong.Load())
		}
		b.Log("live heap after each stage:", heaps, "stats:", h.Stats())
		b.ReportMetric(float64(heaps[0])/1e6, "first-MB")
		b.ReportMetric(float64(slices.Max(heaps))/1e6, "most-MB")
		b.ReportMetric(float64(heaps[stages-1])/1e6, "last-MB")
	}
}

// readBothWays counts the products that arrive right, and the wrong values of either way.
// Requests that fail are retried after a repair.
func readBothWays(b *testing.B, h *collyext.Extension, site string) (right, wrong *atomic.Int64) {
	b.Helper()
	right, wrong = new(atomic.Int64), new(atomic.Int64)
	want := func(r *colly.Request) product {
		id, _ := strconv.Atoi(path.Base(r.URL.Path))
		return productOf(id)
	}
	learn(b, h, site).OnItem(func(p product, r *collyext.Result) {
		expected := want(r.Response.Request)
		if !r.Fields["rating"].Status.Found() {
			expected.Rating = "" // missed, perhaps, but not wrong
		}
		if p == expected {
			right.Add(1)
		} else {
			wrong.Add(1)
		}
	})
	pages := h.Pages("selectors", nil)
	for selector := range new(product).bySelector() {
		pages.OnHTML(selector, func(e *collyext.HTMLElement) {
			if expected := want(e.Request); e.Text != *expected.bySelector()[selector] {
				wrong.Add(1)
			}
		})
	}
	h.OnHeal(func(e *collyext.Heal) {
		for _, request := range e.Failed {
			if e.Set == "product" && request.Retry() != nil {
				wrong.Add(1)
			}
		}
	})
	return right, wrong
}

func liveHeap() uint64 {
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return memory.HeapAlloc
}
