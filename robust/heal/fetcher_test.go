package heal_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

func TestRebuiltSiteIsLearntFromKnownValuesOnce(t *testing.T) {
	var fetches atomic.Int32
	c := start(t, seeded(t, heal.Memory()), heal.Options{Fetch: fetching(rebuilt, &fetches)})
	var group sync.WaitGroup
	for worker := range 4 {
		group.Go(func() {
			for n := worker; n < 100; n += 4 {
				c.Extract(rebuilt.page(n), robust.ExtractOptions{})
			}
		})
	}
	group.Wait()
	c.wait()
	c.expect(heal.Repaired)
	if fetches.Load() != 2 {
		t.Errorf("%d fetches, want one for each example", fetches.Load())
	}
	c.expectPrimary(rebuilt)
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
	c.expect(heal.Repaired)
	c.expectPrimary(rebuilt)
}

func TestOneKnownPageNeedsASecondToBearItOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		visits := 0
		c := start(t, seeded(t, heal.Memory()), heal.Options{Fetch: func(_ context.Context, url string) (robust.Page, error) {
			if url != bookPath+"1" {
				return robust.Page{}, errors.New("404")
			}
			visits++
			return rebuilt.with("online", strings.Repeat("!", visits)).page(1), nil
		}})
		nothingAgreed := robust.ExtractOptions{MinConfidence: 1}
		for _, books := range [][]int{{1, 1, 1, 1}, {10, 11, 12, 13, 14, 15}} {
			c.expect()
			for _, n := range books {
				c.Extract(rebuilt.page(n), nothingAgreed)
				c.wait()
			}
			time.Sleep(time.Minute)
		}
		c.expect(heal.Repaired)
		c.expectPrimary(rebuilt)
	})
}

func TestFetchingBacksOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var fetches atomic.Int32
		store := seeded(t, heal.Memory())
		opts := heal.Options{Fetch: fetching(blocked, &fetches)}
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
		c.crawl(blocked, 1, 200) // after 3, 6, 12, 24, 48 and 96 more pages
		rounds(6)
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
	c.crawl(blocked, 11, 13)
	c.expectPrimary(rebuilt)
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
