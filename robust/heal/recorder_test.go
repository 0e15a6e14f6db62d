package heal_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

var memory = heal.Key{Name: setName, Part: "memory"}

func (c *crawler) expectRemembered(want string) {
	c.t.Helper()
	if got := strings.Join(c.Set().Fields()[0].Remembered, "; "); !strings.HasPrefix(got, want) {
		c.t.Errorf("remembered %q, want %q", got, want)
	}
}

func TestWorkersShareOneMemory(t *testing.T) {
	store := seeded(t, heal.Memory())
	a, b := start(t, store, heal.Options{}), start(t, store, heal.Options{})
	a.crawl(original, 10, 12)
	b.crawl(onOrder, 13, 14)
	a.crawl(original, 15, 15)
	start(t, store, heal.Options{Mode: heal.Off}).expectRemembered("found on 4 and absent on 2 of 6")
}

func TestTheMemoryCostsNoWriteAPage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &flakyStore{Store: seeded(t, heal.Memory())}
		c := start(t, store, heal.Options{})
		for n := range 500 {
			c.read(original, n)
			synctest.Wait()
		}
		c.wait()
		if store.swaps.Load() != 1 {
			t.Errorf("%d writes, want one at the end", store.swaps.Load())
		}
	})
}

func TestAMemoryThatCannotBeRead(t *testing.T) {
	for doc, want := range map[string]string{`{"format":1,"visi`: "found on 2", `{"format":9}`: ""} {
		store := seeded(t, heal.Memory())
		check(t, store.Swap(t.Context(), memory, nil, []byte(doc)))
		c := start(t, store, heal.Options{})
		c.crawl(original, 10, 11)
		c.expect(heal.MemoryLost)
		if stored, _ := store.Load(t.Context(), memory); (string(stored) == doc) != (want == "") {
			t.Errorf("%s became %.40s; want a damaged one begun afresh, and a newer one left alone", doc, stored)
		}
		start(t, store, heal.Options{}).expectRemembered(want)
	}
}

func TestPagesOfAnEarlierRunServeWhenTheExamplesAreGone(t *testing.T) {
	store := seeded(t, heal.Memory())
	start(t, store, heal.Options{}).crawl(original, 10, 15)
	c := start(t, store, heal.Options{Fetch: func(ctx context.Context, url string) (robust.Page, error) {
		if url == bookPath+"1" || url == bookPath+"2" {
			return robust.Page{}, errors.New("404")
		}
		return fetching(rebuilt, new(atomic.Int32))(ctx, url)
	}})
	c.crawl(rebuilt, 16, 16)
	c.expect(heal.Repaired)
	c.expectPrimary(rebuilt)
}

func TestAPostedPageIsNeverFetched(t *testing.T) {
	c := start(t, seeded(t, heal.Memory()), heal.Options{Fetch: func(_ context.Context, url string) (robust.Page, error) {
		if url != bookPath+"1" && url != bookPath+"2" {
			t.Errorf("%s was fetched", url)
		}
		return blocked.page(0), nil
	}})
	for n, l := range []layout{original, original, restyled, restyled, restyled, blocked} {
		page := l.page(10 + n)
		page.Posted = true
		c.Extract(page, robust.ExtractOptions{})
		c.wait()
	}
	c.expect(heal.Repaired)
}

func TestARepairHeedsTheValidator(t *testing.T) {
	masked := original.with(`<span class="shelf">{shelf}</span>`, `<span class="shelf">XX-0000</span> <span class="shelf-live">{shelf}</span>`).with(`<meta name="shelfmark" content="{shelf}">`, `<meta name="mark" content="{shelf}">`)
	opts := robust.ExtractOptions{Validate: func(_ []string, text string) error {
		if strings.Contains(text, "0000") {
			return errors.New("a dummy")
		}
		return nil
	}}
	c := start(t, seeded(t, heal.Memory()), heal.Options{})
	for n := 10; n < 14; n++ {
		c.Extract(masked.page(n), opts)
		c.wait()
	}
	if got := c.Extract(masked.page(20), opts).Fields["shelf"]; got.Text != shelf(20) || got.Status != robust.Primary {
		t.Errorf("got %q (%s), want %q by the primary", got.Text, got.Status, shelf(20))
	}
	c.wait()
}

func TestAValueThatEveryItemHasIsNotLearnt(t *testing.T) {
	c := start(t, seeded(t, heal.Memory()), heal.Options{})
	for n := 10; n < 16; n++ {
		c.Extract(restyled.with("{shelf}", "AA-1000").page(n), robust.ExtractOptions{})
		c.wait()
	}
	c.expect()
}

func TestACoincidenceIsCorrectedOnAnUnchangedSite(t *testing.T) {
	const picked layout = `<html><body><p id="pick"><b>The Amber Orchard, Part 1</b></p><div><div><q>{title}</q></div><b>New</b><q>Three weeks on loan</q></div></body></html>`
	set, err := robust.Learn(t.Context(), []robust.Example{{Page: picked.page(1), Labels: robust.Labels{"name": {Text: title(1)}}}}, robust.LearnOptions{})
	check(t, err)
	for mode, want := range map[heal.Mode]heal.EventKind{heal.Repair: heal.Repaired, heal.ReportOnly: heal.Proposed} {
		c := start(t, heal.Memory(), heal.Options{Mode: mode})
		c.Install(t.Context(), set)
		c.crawl(picked, 10, 15)
		c.expect(want)
		if got := c.Set().Extract(picked.page(20), robust.ExtractOptions{}).Fields["name"]; (got.Text == title(20)) != (mode == heal.Repair) {
			t.Errorf("mode %d: got %q (%s)", mode, got.Text, got.Status)
		}
	}
}
