package heal

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/collyheal/collyheal/robust"
)

// A link is how the set in use stands to the one in the store. The store has the last word,
// but for a set being installed and for revisions that an outage has cost it.
type link struct {
	sync.Mutex
	stored     []byte // the wrapper file as last seen in the store
	unsaved    bool   // the set in use has changes that stored lacks
	installing bool   // and is to replace a set from another source
	broken     bool   // the last attempt to reconcile failed
	reported   bool   // this outage has had its event
}

// silently is the kind of a change that the caller asked for, which needs no event.
const silently EventKind = ""

// catchUp reconciles in the background.
func (h *Healer) catchUp(ctx context.Context) {
	h.link.Lock()
	defer h.link.Unlock()
	if err := h.reconcile(ctx, Updated); !errors.Is(err, fs.ErrNotExist) || h.link.broken {
		h.reportOutage(ctx, err)
	}
}

// reconcile makes the set in use and the stored set the same. It needs the link's lock.
func (h *Healer) reconcile(ctx context.Context, kind EventKind) error {
	defer h.polled.reset()
	l := &h.link
	err := h.exchange(ctx, kind)
	for conflicts := 0; errors.Is(err, ErrConflict) && conflicts < maxConflicts; conflicts++ {
		err = h.exchange(ctx, kind)
	}
	if err != nil && (h.Set() != nil || !errors.Is(err, fs.ErrNotExist)) {
		l.broken = true
		return err
	}
	l.reported = l.reported && !l.broken
	l.unsaved, l.installing, l.broken = false, false, false
	return err
}

func (h *Healer) exchange(ctx context.Context, kind EventKind) error {
	l, ours := &h.link, h.Set()
	doc, err := h.store.Load(ctx, Key{h.name, Wrappers})
	switch {
	case errors.Is(err, fs.ErrNotExist) && ours != nil:
		l.broken = true // the store has lost its data; if a worker with less restores it first, we prevail
	case err != nil:
		return err
	case l.stored != nil && bytes.Equal(doc, l.stored):
		if !l.unsaved {
			return nil
		}
	default:
		theirs, err := robust.Parse(doc)
		if err != nil {
			return err // a file that we cannot read is not ours to overwrite
		}
		if !l.prevails(ours, theirs) {
			if ours == nil || !bytes.Equal(ours.Bytes(), theirs.Bytes()) {
				h.publish(theirs, kind)
			}
			l.stored = doc
			return nil
		}
	}
	return h.save(ctx, doc, ours)
}

func (h *Healer) save(ctx context.Context, old []byte, set *robust.Set) error {
	doc := set.Bytes()
	err := h.store.Swap(ctx, Key{h.name, Wrappers}, old, doc)
	if err == nil {
		h.link.stored = doc
	}
	return err
}

// prevails reports whether our set is to replace the one that turned up in the store.
func (l *link) prevails(ours, theirs *robust.Set) bool {
	if ours == nil {
		return false
	}
	if l.installing {
		return ours.Source() == "" || ours.Source() != theirs.Source()
	}
	return l.broken && descends(ours, theirs)
}

// descends reports whether set is a later revision of ancestor.
func descends(set, ancestor *robust.Set) bool {
	last := latest(ancestor)
	return set.Source() == ancestor.Source() && set.Revision() > last.Number &&
		slices.ContainsFunc(set.Revisions(), func(r robust.Revision) bool {
			return r.Number == last.Number && r.Time.Equal(last.Time) && slices.Equal(r.Changes, last.Changes)
		})
}

func latest(set *robust.Set) robust.Revision {
	if all := set.Revisions(); len(all) > 0 {
		return all[len(all)-1]
	}
	return robust.Revision{Number: set.Revision()}
}

// commit saves a revision of base and puts it to use. It reports false if base is out of date.
// While the store is down, the revision is used unsaved.
func (h *Healer) commit(ctx context.Context, base, next *robust.Set, kind EventKind) bool {
	l := &h.link
	l.Lock()
	defer l.Unlock()
	if h.Set() != base {
		return false
	}
	if !l.broken {
		err := h.save(ctx, l.stored, next)
		if errors.Is(err, ErrConflict) {
			return false
		}
		l.broken = err != nil
		h.reportOutage(ctx, err)
	}
	l.unsaved = l.broken
	h.publish(next, kind)
	return true
}

// publish puts a set to use. What went wrong with the one before no longer counts.
func (h *Healer) publish(set *robust.Set, kind EventKind) {
	next := &edition{set, pathsOf(set.Fields())}
	e := Event{Kind: kind, Revision: latest(set)}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.current.Store(next)
	h.fetching, h.inbox.lost = fetchBackoff{}, nil
	h.endStreak()
	h.wanted.Store(maxWitnesses)
	if kind == Updated || kind == silently {
		clear(h.setbacks)
	}
	if kind != silently {
		h.queue(e)
	}
}

// reportOutage sends the event for err, if it is the first of an outage. It needs the link's lock.
func (h *Healer) reportOutage(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil && !h.link.reported {
		h.link.reported = true
		h.send(Event{Kind: StoreFailed, Err: err})
	}
}

// storeTimeout keeps a store that hangs from holding up the healer for ever.
const storeTimeout = 15 * time.Second

// A guardedStore gives each call a deadline, and turns its panic into an error.
type guardedStore struct{ Store }

func (s guardedStore) Load(ctx context.Context, key Key) (doc []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	err = protect(func() (err error) { doc, err = s.Store.Load(ctx, key); return err })
	return doc, err
}

func (s guardedStore) Swap(ctx context.Context, key Key, old, next []byte) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return protect(func() error { return s.Store.Swap(ctx, key, old, next) })
}
