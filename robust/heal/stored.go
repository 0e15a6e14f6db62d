package heal

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/collyheal/collyheal/robust"
)

// Load reads the named set and writes nothing. If there is none, its error matches [fs.ErrNotExist].
func Load(ctx context.Context, store Store, name string) (*robust.Set, error) {
	doc, err := store.Load(ctx, Key{name, Wrappers})
	if err != nil {
		return nil, err
	}
	return robust.Parse(doc)
}

// Save puts set in the place of whatever is stored under name, and drops the pages gathered for that.
func Save(ctx context.Context, store Store, name string, set *robust.Set) error {
	if err := dropGathered(ctx, store, name); err != nil {
		return err
	}
	return update(ctx, store, Key{name, Wrappers}, func([]byte) ([]byte, error) { return set.Bytes(), nil })
}

// Rollback applies [robust.Set.Rollback] to the stored set, and returns the result.
// Running healers take it up like any other revision.
func Rollback(ctx context.Context, store Store, name string, number int) (*robust.Set, error) {
	if _, err := Load(ctx, store, name); err != nil { // the store's own words for a missing set
		return nil, err
	}
	var set *robust.Set
	err := update(ctx, store, Key{name, Wrappers}, func(doc []byte) (_ []byte, err error) {
		if set, err = robust.Parse(doc); err != nil {
			return nil, err
		}
		if set, err = set.Rollback(number, now()); err != nil {
			return nil, err
		}
		return set.Bytes(), nil
	})
	if err != nil {
		return nil, err
	}
	return set, nil
}

func dropGathered(ctx context.Context, store Store, name string) error {
	return update(ctx, store, Key{name, Gathered}, func([]byte) ([]byte, error) { return nil, nil })
}

// maxConflicts ends a contest that only a faulty store could make one writer lose so often.
const maxConflicts = 50

// update changes a document by compare-and-swap, calling edit again if another writer came first.
// It writes nothing where edit changes nothing.
func update(ctx context.Context, store Store, key Key, edit func(doc []byte) ([]byte, error)) error {
	for conflicts := 0; ; conflicts++ {
		old, err := store.Load(ctx, key)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		next, err := edit(old)
		if err != nil || string(next) == string(old) {
			return err
		}
		if err = store.Swap(ctx, key, old, next); !errors.Is(err, ErrConflict) || conflicts == maxConflicts {
			return err
		}
	}
}

// now is the time as it is stored.
func now() time.Time { return time.Now().UTC().Truncate(time.Second) }
