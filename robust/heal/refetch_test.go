package heal_test

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

type request func() error

func (r request) Retry() error { return r() }

func TestRebuiltSiteIsLearntFromKnownValuesOnce(t *testing.T) {
	var fetches atomic.Int32
	c := start(t, seeded(t, heal.Memory()), heal.Options{
		Fetch: fetching(rebuilt, &fetches),
		OnEvent: func(e heal.Event) {
			for _, f := range e.Failed {
				_ = f.Request.Retry()
			}
		},
	})
	var delivered [100]atomic.Int32
	var visit func(n int) error
	visit = func(n int) error {
		fields := c.Extract(rebuilt.page(n), robust.ExtractOptions{}, request(func() error { return visit(n) })).Fields
		if fields["title"].Text == title(n) && fields["shelf"].Text == shelf(n) {
			delivered[n].Add(1)
		}
		return nil
	}
	var group sync.WaitGroup
	for worker := range 4 {
		group.Go(func() {
			for n := worker; n < len(delivered); n += 4 {
				_ = visit(n)
			}
		})
	}
	group.Wait()
	c.wait()

	c.expect(heal.Repaired)
	if fetches.Load() != 2 {
		t.Errorf("%d fetches, want one for each example", fetches.Load())
	}
	for n := range delivered {
		if got := delivered[n].Load(); got != 1 {
			t.Errorf("book %d was delivered %d times", n, got)
		}
	}
}

func TestPagesReadLatelyServeWhenTheExamplesAreGone(t *testing.T) {
	c := start(t, seeded(t, heal.Memory()), heal.Options{Fetch: func(ctx context.Context, url string) (robust.Page, error) {
		if len(url) == len(bookPath)+1 {
			return robust.Page{}, errors.New("404")
		}
		return fetching(rebuilt, new(atomic.Int32))(ctx, url)
	}})
	c.crawl(original, 10, 15)
	c.crawl(rebuilt, 16, 16)
	if e := c.expect(heal.Repaired)[0]; len(e.Failed) != 1 || e.Failed[0].URL != bookPath+"16" {
		t.Errorf("got %+v", e)
	}
	c.expectPrimary(rebuilt)
}

func TestFetchingBacksOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var fetches atomic.Int32
		store := seeded(t, heal.Memory())
		opts := heal.Options{Fetch: fetching(blocked.with("{shelf}", "7"), &fetches)}
		rounds := func(want int32) {
			t.Helper()
			if got := fetches.Swap(0) / 2; got != want {
				t.Fatalf("%d rounds of fetching, want %d", got, want)
			}
		}
		for n := range 5 { // the pause outlasts a process
			start(t, store, opts).crawl(blocked, n, n)
		}
		rounds(1)
		time.Sleep(61 * time.Second)
		c := start(t, store, opts)
		c.crawl(blocked, 1, 1)
		rounds(1)
		c.crawl(blocked, 1, 200) // after 6, 12, 24, 48 and 96 more pages
		rounds(5)
		c.expect()
	})
}

func TestAStrayPageDoesNotPutOffARepair(t *testing.T) {
	site := original
	c := start(t, seeded(t, heal.Memory()), heal.Options{Fetch: func(ctx context.Context, url string) (robust.Page, error) {
		return fetching(site, new(atomic.Int32))(ctx, url)
	}})
	c.crawl(blocked, 10, 10)
	c.expect()
	site = rebuilt
	c.crawl(rebuilt, 11, 16)
	c.expect(heal.Repaired)
}

func TestARedirectToTheListTeachesNothing(t *testing.T) {
	c := start(t, seeded(t, heal.Memory()), heal.Options{Fetch: func(ctx context.Context, url string) (robust.Page, error) {
		page, err := fetching(rebuilt, new(atomic.Int32))(ctx, url)
		page.URL = bookPath + "?from=" + url
		return page, err
	}})
	c.crawl(blocked, 10, 12)
	c.expect()
}

func TestFailuresAreListedOnceAndUpToABound(t *testing.T) {
	c := start(t, seeded(t, heal.Memory()), heal.Options{})
	page := layout("<p>Closed").page(0)
	for n := range heal.MaxFailed + 5 {
		page.URL = strconv.Itoa(n)
		c.Extract(page, robust.ExtractOptions{}, nil)
		if n == 0 {
			c.Extract(page, robust.ExtractOptions{}, nil)
		}
	}
	c.crawl(restyled, 10, 12)
	if e := c.expect(heal.Repaired)[0]; len(e.Failed) != heal.MaxFailed || e.Failed[1].URL != "1" || e.Unlisted != 5 {
		t.Errorf("%d listed and %d not", len(e.Failed), e.Unlisted)
	}
}
