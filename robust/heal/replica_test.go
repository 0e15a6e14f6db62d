package heal_test

import (
	"context"
	"errors"
	"io/fs"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

func TestOthersPickUpARevisionAsPagesCome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &flakyStore{Store: seeded(t, heal.Memory())}
		other := start(t, store, heal.Options{Mode: heal.Off})
		start(t, store.Store, heal.Options{}).crawl(restyled, 10, 12)
		for n := range 50 {
			other.read(original, n)
		}
		synctest.Wait()
		other.expect()
		if store.loads.Load() != 3 { // the set, its memory and its questions
			t.Errorf("%d loads before the time to poll", store.loads.Load())
		}
		time.Sleep(5 * time.Second)
		other.read(original, 1)
		synctest.Wait()
		if e := other.expect(heal.Updated)[0]; e.Revision.Number != 2 {
			t.Errorf("got %+v", e)
		}
	})
}

func TestOfTwoRepairsOneWins(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := seeded(t, heal.Memory())
		entered, release := make(chan struct{}), make(chan struct{})
		enter := sync.OnceFunc(func() { close(entered) })
		slow := start(t, store, learningWith(func(context.Context) error { enter(); <-release; return nil }))
		slow.crawl(restyled, 10, 11)
		slow.read(restyled, 12)
		<-entered
		quick := start(t, store, heal.Options{})
		quick.crawl(restyled, 13, 13)
		close(release)
		slow.wait()

		quick.expect(heal.Repaired)
		slow.expect(heal.Updated)
		if storedRevision(t, store) != 2 || string(slow.Set().Bytes()) != string(quick.Set().Bytes()) {
			t.Error("the two are not on revision 2")
		}
	})
}

func TestRepairGoesOnWhileTheStoreFails(t *testing.T) {
	for _, fault := range []string{"down", "read-only"} {
		t.Run(fault, func(t *testing.T) {
			store := &flakyStore{Store: seeded(t, heal.Memory())}
			failing := &store.down
			if fault == "read-only" {
				failing = &store.readOnly
			}
			a, b := start(t, store, heal.Options{}), start(t, store, heal.Options{})
			failing.Store(true)
			for i, c := range []*crawler{a, b} {
				c.crawl(restyled, 10+10*i, 16+10*i)
				c.expect(heal.StoreFailed, heal.Repaired)
				c.expectPrimary(restyled)
			}

			failing.Store(false)
			a.wait()
			b.wait()
			stored, err := heal.Load(t.Context(), store, setName)
			check(t, err)
			if doc := string(stored.Bytes()); stored.Revision() != 2 || doc != string(a.Set().Bytes()) || doc != string(b.Set().Bytes()) {
				t.Error("they did not catch up with one another")
			}

			a.expect()
			store.down.Store(true)
			a.wait()
			a.expect(heal.StoreFailed)
		})
	}
}

func TestAStoreThatLostItsDataGetsTheLatestRevisionBack(t *testing.T) {
	store := &flakyStore{Store: seeded(t, heal.Memory())}
	behind, ahead := start(t, store, heal.Options{}), start(t, store, heal.Options{})
	ahead.crawl(restyled, 10, 12)
	store.down.Store(true)
	ahead.wait()
	store.Store = heal.Memory()
	store.down.Store(false)

	behind.wait()
	ahead.wait()
	behind.wait()
	if storedRevision(t, store) != 2 || behind.Set().Revision() != 2 {
		t.Errorf("revision %d is stored, and %d in use", storedRevision(t, store), behind.Set().Revision())
	}
}

func TestASetLearntAfreshReplacesTheRepairedOne(t *testing.T) {
	store := seeded(t, heal.Memory())
	c := start(t, store, heal.Options{})
	c.crawl(restyled, 10, 12)
	seeded(t, store)
	c.wait()
	if e := c.expect(heal.Repaired, heal.Updated)[1]; e.Revision.Number != 1 {
		t.Errorf("got %+v", e)
	}
}

func TestSaveDropsGatheredPages(t *testing.T) {
	store := seeded(t, heal.Memory())
	start(t, store, heal.Options{}).crawl(restyled, 10, 11)
	if _, err := seeded(t, store).Load(t.Context(), gathered); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestADamagedFileIsLeftAlone(t *testing.T) {
	store := seeded(t, heal.Memory())
	c := start(t, store, heal.Options{})
	check(t, store.Swap(t.Context(), wrappers, learnt().Bytes(), []byte("<<<<<<< HEAD")))
	c.crawl(restyled, 10, 14)
	e := c.expect(heal.StoreFailed, heal.Repaired)[0]
	if doc, _ := store.Load(t.Context(), wrappers); string(doc) != "<<<<<<< HEAD" || !errors.Is(e.Err, robust.ErrDamaged) {
		t.Errorf("got %v, and the store holds %.20q", e.Err, doc)
	}
}

func TestInstall(t *testing.T) {
	store := &flakyStore{Store: heal.Memory()}
	c := start(t, store, heal.Options{})
	if err := c.Load(t.Context()); !errors.Is(err, fs.ErrNotExist) || len(c.read(original, 5).Fields) > 0 {
		t.Fatalf("with no set: %v", err)
	}
	store.down.Store(true)
	c.Install(t.Context(), learnt())
	c.wait()
	c.expect(heal.StoreFailed)
	store.down.Store(false)
	c.crawl(restyled, 10, 12)

	late := heal.New(store, setName, heal.Options{})
	late.Install(t.Context(), learnt())
	if late.Set().Revision() != 2 || storedRevision(t, store) != 2 {
		t.Error("the same examples undid a repair")
	}
	late.Install(t.Context(), learnt().WithSource("other books"))
	if late.Set().Revision() != 1 || storedRevision(t, store) != 1 {
		t.Error("other examples did not replace the set")
	}
}
