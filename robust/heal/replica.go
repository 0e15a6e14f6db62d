package heal

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/core"
)

// A replica holds the set in use, and keeps it the same as the one in the store. Where they differ, the
// stored one wins, unless ours is being installed. Revisions that the store missed or lost are added to it.
type replica struct {
	store     Store
	key       Key
	send      func(Event)
	onPublish func(EventKind)

	current atomic.Pointer[edition] // atomic, so that reading a page takes no lock

	mu         sync.Mutex
	stored     []byte // the wrapper file as last seen in the store
	unsaved    bool   // the set in use has changes that stored lacks
	installing bool   // the set in use is to replace a stored one from another source
	broken     bool   // the last attempt to reconcile failed
	// failing has the parts whose last use of the store has failed. An outage lasts while there are any.
	failing []Part
}

// An edition is a set with the paths of its fields and cells.
type edition struct {
	set   *robust.Set
	paths pathTree
}

// silently is the kind of a change that the caller asked for, which needs no event.
const silently EventKind = ""

func (r *replica) set() *robust.Set { return r.current.Load().set }

func (r *replica) load(ctx context.Context) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.reconcile(ctx, silently)
}

func (r *replica) install(ctx context.Context, set *robust.Set) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.publish(set, silently)
	r.stored, r.unsaved, r.installing = nil, true, true
	r.noteLocked(ctx, Wrappers, r.reconcile(ctx, silently))
}

// catchUp reconciles in the background.
func (r *replica) catchUp(ctx context.Context) {
	r.mu.Lock()
	defer r.mu.Unlock()
	err := r.reconcile(ctx, Updated)
	if !r.broken {
		err = nil // there is just no set yet
	}
	r.noteLocked(ctx, Wrappers, err)
}

// reconcile makes the set in use and the stored set the same. It needs the lock.
func (r *replica) reconcile(ctx context.Context, kind EventKind) error {
	var stored []byte
	err := update(ctx, r.store, r.key, func(doc []byte) (_ []byte, err error) {
		stored, err = r.choose(ctx, doc, kind)
		return stored, err
	})
	noSetYet := r.set() == nil && errors.Is(err, fs.ErrNotExist)
	r.broken = err != nil && !noSetYet
	if !r.broken {
		r.stored, r.unsaved, r.installing = stored, false, false
	}
	return err
}

// choose returns the document that the store is to have, given the one that it has. It puts that one to use.
func (r *replica) choose(ctx context.Context, doc []byte, kind EventKind) ([]byte, error) {
	ours := r.set()
	switch {
	case doc == nil && ours == nil:
		return nil, fmt.Errorf("set %q: %w", r.key.Name, fs.ErrNotExist)
	case doc == nil:
		// The store has lost its data. If another process refills it first with an older revision, ours must still win.
		r.broken = true
		return ours.Bytes(), r.mark(ctx, ours)
	case r.stored != nil && bytes.Equal(doc, r.stored):
		if r.unsaved {
			return ours.Bytes(), nil
		}
		return doc, nil
	}
	theirs, err := robust.Parse(doc)
	switch {
	case err != nil:
		return nil, err // a file that we cannot read is not ours to overwrite
	case r.prevails(ctx, ours, theirs):
		if r.installing {
			return ours.Bytes(), nil
		}
		return ours.Bytes(), r.mark(ctx, ours) // a third process may have a later revision still
	case r.hasDiverged(ctx, ours, theirs):
		// It is in use before it is saved, so a failure to save leaves it unsaved like any other.
		merged := withRepairsOf(ours, theirs)
		r.publish(merged, kind)
		r.unsaved = true
		return merged.Bytes(), nil
	case ours == nil || !bytes.Equal(ours.Bytes(), theirs.Bytes()):
		r.publish(theirs, kind)
	}
	return doc, nil
}

// prevails reports whether our set is to replace the one that turned up in the store.
func (r *replica) prevails(ctx context.Context, ours, theirs *robust.Set) bool {
	if ours == nil {
		return false
	}
	if r.installing {
		return ours.Source() == "" || ours.Source() != theirs.Source()
	}
	storeFellBehind := descends(ours, theirs) && (r.broken || r.isMarked(ctx, theirs))
	return storeFellBehind || revives(theirs, ours)
}

// hasDiverged reports whether both have gone their own way while the store was down, or had lost its data.
func (r *replica) hasDiverged(ctx context.Context, ours, theirs *robust.Set) bool {
	if ours == nil || r.installing || ours.Source() != theirs.Source() || len(missing(ours, theirs)) == 0 {
		return false
	}
	return r.unsaved || r.isMarked(ctx, theirs)
}

// missing returns the revisions of ours that theirs lacks.
func missing(ours, theirs *robust.Set) []robust.Revision {
	known := theirs.Revisions()
	return slices.DeleteFunc(ours.Revisions(), func(r robust.Revision) bool {
		return r.Number < known[0].Number || slices.ContainsFunc(known, func(other robust.Revision) bool { return sameRevision(r, other) })
	})
}

// withRepairsOf adds ours to theirs, but for those that it has already or has rolled back.
func withRepairsOf(ours, theirs *robust.Set) *robust.Set {
	merged := (*core.Set)(theirs)
	for _, r := range missing(ours, theirs) {
		if next, err := merged.Replay((*core.Set)(ours), core.Revision{Number: r.Number, Time: r.Time, Reason: r.Reason}); err == nil {
			merged = next
		}
	}
	return (*robust.Set)(merged)
}

// refilled is the part that holds a hash of the revision that a process has put into an empty store. A process
// with a later revision may replace that one. Any other older set in the store was put there by the user, and stays.
const refilled Part = "refilled"

func markOf(set *robust.Set) []byte { return fmt.Appendf(nil, "%x", sha256.Sum256(set.Bytes())) }

func (r *replica) mark(ctx context.Context, set *robust.Set) error {
	return put(ctx, r.store, Key{r.key.Name, refilled}, markOf(set))
}

func (r *replica) isMarked(ctx context.Context, set *robust.Set) bool {
	mark, err := r.store.Load(ctx, Key{r.key.Name, refilled})
	return err == nil && bytes.Equal(mark, markOf(set))
}

// revives reports whether set builds on a revision that ours has rolled back, and does not know of the rollback.
func revives(set, ours *robust.Set) bool {
	return !descends(set, ours) && !descends(ours, set) && slices.ContainsFunc(ours.Revisions(), func(undone robust.Revision) bool {
		return undone.RolledBack && slices.ContainsFunc(set.Revisions(), func(r robust.Revision) bool { return !r.RolledBack && sameRevision(r, undone) })
	})
}

func sameRevision(a, b robust.Revision) bool {
	return a.Number == b.Number && a.Time.Equal(b.Time) && slices.Equal(a.Changes, b.Changes)
}

// descends reports whether set is a later revision of ancestor.
func descends(set, ancestor *robust.Set) bool {
	last := latest(ancestor)
	return set.Source() == ancestor.Source() && set.Revision() > last.Number &&
		slices.ContainsFunc(set.Revisions(), func(r robust.Revision) bool { return sameRevision(r, last) })
}

func latest(set *robust.Set) robust.Revision {
	if all := set.Revisions(); len(all) > 0 {
		return all[len(all)-1]
	}
	return robust.Revision{Number: set.Revision()}
}

// commit saves a revision of base and puts it to use. It reports false if base is out of date.
// While the store is down, the revision is used unsaved.
func (r *replica) commit(ctx context.Context, base, next *robust.Set, kind EventKind) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.set() != base {
		return false
	}
	if !r.broken {
		doc := next.Bytes()
		err := r.store.Swap(ctx, r.key, r.stored, doc)
		if errors.Is(err, ErrConflict) {
			return false
		}
		r.broken = err != nil
		if !r.broken {
			r.stored = doc
			// If the mark cannot be deleted, the only harm is that the user cannot go back to the marked revision.
			_ = put(ctx, r.store, Key{r.key.Name, refilled}, nil)
		}
		r.noteLocked(ctx, Wrappers, err)
	}
	r.unsaved = r.broken
	r.publish(next, kind)
	return true
}

func (r *replica) publish(set *robust.Set, kind EventKind) {
	r.current.Store(&edition{set, pathsOf(set.Fields())})
	r.onPublish(kind)
	if kind != silently {
		r.send(Event{Kind: kind, Revision: latest(set), Unsaved: r.unsaved && kind != Updated})
	}
}

// noteOutage notes how a part's use of the store went, and sends the event if that is the start of an outage.
func (r *replica) noteOutage(ctx context.Context, part Part, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.noteLocked(ctx, part, err)
}

func (r *replica) noteLocked(ctx context.Context, part Part, err error) {
	switch {
	case err == nil && part == Wrappers && slices.Contains(r.failing, part):
		r.failing = nil // the outage is over, though the other parts may not be tried again for long
	case err == nil:
		r.failing = slices.DeleteFunc(r.failing, func(p Part) bool { return p == part })
	case ctx.Err() == nil && !errors.Is(err, errHeld) && !slices.Contains(r.failing, part):
		r.failing = append(r.failing, part)
		if len(r.failing) == 1 {
			r.send(Event{Kind: StoreFailed, Err: err})
		}
	}
}
