package heal_test

import (
	"os"
	"testing"

	"github.com/collyheal/collyheal/robust/heal"
)

// repairedIn returns a folder's store, a worker that has repaired its set, and what empties it.
func repairedIn(t *testing.T) (heal.Store, *crawler, func()) {
	dir := t.TempDir()
	store := seeded(t, heal.Dir(dir))
	worker := start(t, store, heal.Options{})
	worker.crawl(restyled, 10, 13)
	worker.expect(heal.Repaired)
	return store, worker, func() { check(t, os.RemoveAll(dir)) }
}

func TestARollbackOutlastsAFlush(t *testing.T) {
	store, worker, flush := repairedIn(t)
	idle := start(t, store, heal.Options{})
	_, err := heal.Rollback(t.Context(), store, setName, 0)
	check(t, err)
	worker.wait()
	flush()
	idle.wait()
	worker.wait()
	idle.wait()
	if storedRevision(t, store) != 3 || idle.Set().Revision() != 3 {
		t.Errorf("the store has revision %d, and the idle worker %d", storedRevision(t, store), idle.Set().Revision())
	}
}

func TestARepairOutlastsAFlushButNotTheUsersOwnSet(t *testing.T) {
	first, err := heal.Load(t.Context(), seeded(t, heal.Memory()), setName)
	check(t, err)
	store, worker, flush := repairedIn(t)
	flush()
	newcomer := heal.New(store, setName, heal.Options{})
	newcomer.Install(t.Context(), first)
	check(t, newcomer.Wait(t.Context()))
	worker.wait()
	if storedRevision(t, store) != 2 {
		t.Error("the repair is lost")
	}
	check(t, heal.Save(t.Context(), store, setName, first))
	worker.wait()
	if worker.Set().Revision() != 1 {
		t.Error("the worker has not taken the set that was saved")
	}
}

func TestARepairSaysIfItIsUnsaved(t *testing.T) {
	for _, readOnly := range []bool{false, true} {
		store := &flakyStore{Store: seeded(t, heal.Memory())}
		c := start(t, store, heal.Options{})
		store.readOnly.Store(readOnly)
		c.crawl(restyled, 10, 16)
		kinds := []heal.EventKind{heal.Repaired}
		if readOnly {
			kinds = []heal.EventKind{heal.StoreFailed, heal.Repaired}
		}
		if events := c.expect(kinds...); events[len(events)-1].Unsaved != readOnly {
			t.Errorf("events = %+v", events)
		}
	}
}
