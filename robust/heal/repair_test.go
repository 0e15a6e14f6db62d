package heal_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

func TestThreePagesMakeARepair(t *testing.T) {
	store := seeded(t, heal.Memory())
	c := start(t, store, heal.Options{})
	c.crawl(restyled, 10, 11)
	c.expect()
	c.crawl(restyled, 12, 12)
	e := c.expect(heal.Repaired)[0]
	r := e.Revision
	isNext := e.Name == setName && r.Number == 2
	onlyShelf := len(r.Changes) == 1 && r.Changes[0].Field == "shelf"
	if !isNext || !onlyShelf || !strings.Contains(r.Reason, "3 pages") {
		t.Errorf("got %+v", e)
	}
	c.expectPrimary(restyled)
	c.expectPrimary(original)
	if doc, _ := store.Load(t.Context(), gathered); storedRevision(t, store) != 2 || doc != nil {
		t.Errorf("the store has revision %d and %d gathered bytes", storedRevision(t, store), len(doc))
	}
}

func TestOnePageARunRepairsToo(t *testing.T) {
	store := seeded(t, heal.Dir(t.TempDir()))
	for day, want := range []int{1, 1, 2, 2} {
		start(t, store, heal.Options{}).crawl(restyled, 10+day, 10+day)
		if got := storedRevision(t, store); got != want {
			t.Fatalf("day %d: revision %d, want %d", day, got, want)
		}
	}
}

func TestOneItemNeverRewritesTheSet(t *testing.T) {
	c := start(t, seeded(t, heal.Memory()), heal.Options{})
	for visit := range 6 {
		page := restyled.with("</footer>", fmt.Sprintf(" <time>12:0%d</time></footer>", visit)).page(10)
		page.URL += fmt.Sprint("?visit=", visit)
		c.Extract(page, robust.ExtractOptions{})
		c.wait()
	}
	c.expect()
}

func TestPagesThatTeachNothingAreNotGathered(t *testing.T) {
	for name, test := range map[string]struct {
		layout layout
		opts   heal.Options
	}{
		"unchanged":     {layout: original},
		"absent field":  {layout: onOrder},
		"repair is off": {restyled, heal.Options{Mode: heal.Off}},
		"frozen field":  {restyled, heal.Options{Frozen: []string{"shelf"}}},
	} {
		t.Run(name, func(t *testing.T) {
			store := &flakyStore{Store: seeded(t, heal.Memory())}
			test.opts.Learn.Model = model(func(context.Context) error { panic("the model was started") })
			c := start(t, store, test.opts)
			c.crawl(test.layout, 10, 17)
			c.expect()
			_, err := store.Load(t.Context(), gathered)
			wroteWhileOff := test.opts.Mode == heal.Off && store.swaps.Load() > 0
			if err == nil || storedRevision(t, store) != 1 || wroteWhileOff {
				t.Errorf("pages were gathered or the set revised, in %d writes", store.swaps.Load())
			}
		})
	}
}

func TestReportOnlyProposesOnce(t *testing.T) {
	store := &flakyStore{Store: seeded(t, heal.Memory())}
	c := start(t, store, heal.Options{Mode: heal.ReportOnly})
	c.crawl(restyled, 10, 19)
	if e := c.expect(heal.Proposed)[0]; len(e.Revision.Changes) != 1 || c.Set().Revision() != 1 || store.swaps.Load() > 0 {
		t.Errorf("got %+v, with revision %d in use and %d writes", e, c.Set().Revision(), store.swaps.Load())
	}
}

func TestTwoLayoutsAtOnceDoNotFlap(t *testing.T) {
	c := start(t, seeded(t, heal.Memory()), heal.Options{})
	for n := 10; n < 40; n += 2 {
		c.crawl(restyled, n, n)
		c.crawl(original, n+1, n+1)
	}
	c.expect(heal.Repaired)
}

func TestEndlessLayoutsAreRationed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var fetches atomic.Int32
		var current layout
		c := start(t, seeded(t, heal.Memory()), heal.Options{Fetch: func(ctx context.Context, url string) (robust.Page, error) {
			return fetching(current, &fetches)(ctx, url)
		}})
		for i := range 12 {
			current = rebuilt.with(`"x`, fmt.Sprintf(`"%c`, 'a'+i)).with("ul", fmt.Sprintf("list-%c", 'a'+i)).with("<li", fmt.Sprintf("<item-%c", 'a'+i)).with("</li", fmt.Sprintf("</item-%c", 'a'+i))
			for n := range 4 {
				c.Extract(current.page(10+4*i+n), robust.ExtractOptions{})
				c.wait()
			}
			time.Sleep(time.Minute)
		}
		revised := 0
		for _, r := range c.Set().Revisions()[1:] {
			for _, change := range r.Changes {
				if change.Field == "shelf" {
					revised++
				}
			}
		}
		if revised != 6 {
			t.Errorf("the field was revised %d times, want 6", revised)
		}
	})
}

func TestRollbackIsRemembered(t *testing.T) {
	store := seeded(t, heal.Memory())
	c := start(t, store, heal.Options{})
	c.crawl(restyled, 10, 12)
	c.expect(heal.Repaired)
	_, err := heal.Rollback(t.Context(), store, setName, 0)
	check(t, err)
	c.wait()
	c.expect(heal.Updated)

	for _, c := range []*crawler{c, start(t, store, heal.Options{})} {
		c.crawl(restyled, 20, 31)
		if e := c.expect(heal.RepairFailed)[0]; !errors.Is(e.Err, robust.ErrRolledBack) || storedRevision(t, store) != 3 {
			t.Errorf("got %v and revision %d", e.Err, storedRevision(t, store))
		}
	}
}

func TestARolledBackFieldDoesNotHoldUpAnother(t *testing.T) {
	store := seeded(t, heal.Memory())
	start(t, store, heal.Options{}).crawl(restyled, 10, 12)
	_, err := heal.Rollback(t.Context(), store, setName, 0)
	check(t, err)

	c := start(t, store, heal.Options{})
	c.crawl(restyled.with(`<h1 class="title">{title}</h1>`, `<h2 class="name">{title}</h2>`), 20, 22)
	if r := c.expect(heal.Repaired, heal.RepairFailed)[0].Revision; len(r.Changes) != 1 || r.Changes[0].Field != "title" {
		t.Errorf("got %+v", r)
	}
}

func TestLearningIsOffTheCallersPath(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		entered, release := make(chan struct{}), make(chan struct{})
		enter := sync.OnceFunc(func() { close(entered) })
		c := start(t, seeded(t, heal.Memory()), learningWith(func(context.Context) error { enter(); <-release; return nil }))
		for n := 10; n <= 12; n++ {
			c.read(restyled, n)
		}
		<-entered
		for n := 13; n <= 60; n++ {
			if v := c.read(restyled, n).Fields["shelf"]; !v.Status.Found() {
				t.Errorf("while learning: %+v", v)
			}
		}
		close(release)
		c.wait()
		c.expect(heal.Repaired)
	})
}

func TestWaitCancelsLearningAndLosesNoPages(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		c := start(t, seeded(t, heal.Memory()), learningWith(func(learning context.Context) error {
			if ctx.Err() == nil {
				cancel()
				<-learning.Done()
			}
			return learning.Err()
		}))
		c.crawl(restyled, 10, 11)
		c.read(restyled, 12)
		if err := c.Wait(ctx); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
		c.expect()
		c.crawl(restyled, 13, 13)
		c.expect(heal.Repaired)
	})
}

func TestABrokenModelIsReportedOnceAndRested(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		var mended atomic.Bool
		c := start(t, seeded(t, heal.Memory()), learningWith(func(context.Context) error {
			calls.Add(1)
			if !mended.Load() {
				panic("out of order")
			}
			return nil
		}))
		c.crawl(restyled, 10, 40)
		if e := c.expect(heal.RepairFailed)[0]; !strings.Contains(e.Err.Error(), "out of order") || calls.Load() != 2 {
			t.Errorf("got %v after %d calls", e.Err, calls.Load())
		}
		mended.Store(true)
		time.Sleep(2 * time.Second)
		c.crawl(restyled, 41, 41)
		c.expect(heal.Repaired)
	})
}

func TestNoPanicEscapes(t *testing.T) {
	c := start(t, seeded(t, heal.Memory()), heal.Options{
		OnEvent: func(heal.Event) { panic("hook") },
		Fetch:   func(context.Context, string) (robust.Page, error) { panic("fetch") },
	})
	result := c.Extract(original.page(5), robust.ExtractOptions{Validate: func([]string, string) error { panic("validator") }})
	if !strings.Contains(result.Refusal, "validator") {
		t.Errorf("got %+v", result)
	}
	c.wait()
	c.crawl(restyled, 10, 12)
	events := c.expect(heal.RepairFailed, heal.Repaired, heal.RepairFailed)
	if !strings.Contains(events[0].Err.Error(), "panic: fetch") || !strings.Contains(events[2].Err.Error(), "panic: hook") {
		t.Errorf("got %+v", events)
	}

	var noStore heal.Store
	if err := heal.New(noStore, setName, heal.Options{}).Load(t.Context()); err == nil {
		t.Error("a store that panics gave no error")
	}
}

func BenchmarkWellReadPage(b *testing.B) {
	page, set := original.page(5), learnt()
	b.Run("set", func(b *testing.B) {
		for b.Loop() {
			set.Extract(page, robust.ExtractOptions{})
		}
	})
	b.Run("healer", func(b *testing.B) {
		c := start(b, seeded(b, heal.Memory()), heal.Options{})
		for b.Loop() {
			c.Extract(page, robust.ExtractOptions{})
		}
		c.wait()
	})
}
