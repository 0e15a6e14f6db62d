package heal_test

import (
	"fmt"
	"testing"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

// meetBlockPages reads many, each with a number of its own.
func (c *crawler) meetBlockPages() {
	for n := 20; n < 40; n++ {
		c.crawl(blocked.with("7", fmt.Sprintf("%x", n*0x9e3779b97f4a7)), n, n)
	}
}

func TestBlockPagesMakeNoRevision(t *testing.T) {
	c := start(t, seeded(t, heal.Memory()), heal.Options{})
	c.crawl(original, 1, 8)
	c.meetBlockPages()
	c.expect()
}

func TestAWaveOfBlockPagesDoesNotPushOutALayout(t *testing.T) {
	store := seeded(t, heal.Memory())
	start(t, store, heal.Options{}).crawl(restyled, 10, 11)
	start(t, store, heal.Options{}).meetBlockPages()
	c := start(t, store, heal.Options{})
	c.crawl(restyled, 12, 12)
	c.expect(heal.Repaired)
}

func TestPagesOnWhichNothingIsHealedStillMakeARepair(t *testing.T) {
	store := seeded(t, heal.Memory())
	start(t, store, heal.Options{}).crawl(original, 1, 8)
	for n := 4; n <= 6; n++ { // a process for each
		c := start(t, store, heal.Options{})
		if v := c.read(rebuilt, n).Fields["shelf"]; v.Status != robust.Failed {
			t.Fatalf("book %d: the shelf mark is %s, so this tests nothing", n, v.Status)
		}
		c.wait()
	}
	start(t, store, heal.Options{}).expectPrimary(rebuilt)
}

func TestAHeldHealerWritesNothingUntilWait(t *testing.T) {
	store := &flakyStore{Store: seeded(t, heal.Memory())}
	repaired := make(chan struct{}, 1)
	c := start(t, store, heal.Options{OnEvent: func(heal.Event) { repaired <- struct{}{} }})
	c.Hold()
	for n := 10; n <= 12; n++ {
		c.read(restyled, n)
	}
	<-repaired
	c.expectPrimary(restyled)
	if writes := store.swaps.Load(); writes > 0 {
		t.Errorf("%d writes before Wait", writes)
	}
	c.wait()
	c.expect(heal.Repaired)
	if got := storedRevision(t, store); got != 2 {
		t.Errorf("the store has revision %d", got)
	}
}
