package heal

import (
	"context"
	"time"

	"github.com/collyheal/collyheal/robust"
)

// Load reads the named set and writes nothing. If there is none, its error matches [io/fs.ErrNotExist].
func Load(ctx context.Context, store Store, name string) (*robust.Set, error) {
	doc, err := store.Load(ctx, Key{name, Wrappers})
	if err != nil {
		return nil, err
	}
	return robust.Parse(doc)
}

// Save puts set in the place of whatever is stored under name, and drops the memory, the gathered pages and the questions of that.
func Save(ctx context.Context, store Store, name string, set *robust.Set) error {
	for _, part := range []Part{gatheredPages, underReview, remembered, refilled} {
		if err := put(ctx, store, Key{name, part}, nil); err != nil {
			return err
		}
	}
	return put(ctx, store, Key{name, Wrappers}, set.Bytes())
}

// Rollback applies [robust.Set.Rollback] to the stored set, and returns the result.
// Running healers take it up like any other revision.
func Rollback(ctx context.Context, store Store, name string, number int) (*robust.Set, error) {
	return revise(ctx, store, name, func(stored *robust.Set) (*robust.Set, error) { return stored.Rollback(number, now()) })
}

// revise puts what change makes of the stored set in its place. It calls change again if another writer came first.
func revise(ctx context.Context, store Store, name string, change func(*robust.Set) (*robust.Set, error)) (*robust.Set, error) {
	if _, err := Load(ctx, store, name); err != nil { // a missing set would otherwise be reported as a damaged one
		return nil, err
	}
	var set *robust.Set
	err := update(ctx, store, Key{name, Wrappers}, func(doc []byte) ([]byte, error) {
		stored, err := robust.Parse(doc)
		if err != nil {
			return nil, err
		}
		set, err = change(stored)
		if err != nil {
			return nil, err
		}
		return set.Bytes(), nil
	})
	if err != nil {
		return nil, err
	}
	return set, nil
}

// now is the time as it is stored.
func now() time.Time { return time.Now().UTC().Truncate(time.Second) }
