package heal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync/atomic"
	"time"

	"github.com/collyheal/collyheal/robust"
)

// A Store keeps documents for any number of goroutines and processes.
// Package [github.com/collyheal/collyheal/robust/heal/storetest] checks an implementation.
type Store interface {
	// Load returns the document under key. If there is none, its error matches [io/fs.ErrNotExist].
	Load(ctx context.Context, key Key) ([]byte, error)
	// Swap puts next under key, in one step, provided that the document there still equals
	// old; otherwise its error matches [ErrConflict]. An empty old stands for no
	// document, and an empty next deletes it.
	Swap(ctx context.Context, key Key, old, next []byte) error
}

// ErrConflict is the cause when [Store.Swap] finds that another writer came first.
var ErrConflict = errors.New("changed by another writer")

// A Key names one document of one set.
type Key struct {
	// Name is the set's name, which may be any text.
	Name string
	Part Part
}

// A Part is one of the documents that make up a stored set. It is a word in lower case.
// A store must take any such word: other packages keep parts of their own.
type Part string

// These are the parts that cannot be learnt again, and so belong under version control.
const (
	// Wrappers holds the wrapper file.
	Wrappers Part = "wrappers"
	// Template holds the designs that a crawler's own selectors were written for.
	Template Part = "template"
)

// A Document is a part that holds a T. A missing one holds the zero T, a damaged one is begun afresh, and one
// in a newer format is never overwritten. It is exported for collyheal's own packages, and may change in any release.
type Document[T any] struct {
	Part   Part
	Title  string // names it in errors
	Format int    // the latest version that Decode knows
	// Decode returns the version that doc states, even if it cannot read the rest.
	Decode func(doc []byte) (value T, format int, err error)
	Encode func(T) ([]byte, error) // no bytes delete the document

	// Irreplaceable says that it cannot be learnt again, so a damaged one is not overwritten either.
	Irreplaceable bool

	onUnreadable func(error) // may be nil
}

// ErrDamaged is the cause when [Document.Load] finds a document that the next update will replace.
var ErrDamaged = errors.New("damaged, and is begun afresh")

// Load returns the named set's value, or the zero T with an error.
func (d Document[T]) Load(ctx context.Context, store Store, name string) (value T, err error) {
	doc, err := store.Load(ctx, Key{name, d.Part})
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return value, nil
	case err != nil:
		return value, err
	}
	return d.decode(doc)
}

// Update stores what edit makes of the stored value, and returns that. It calls edit again if another writer came first.
func (d Document[T]) Update(ctx context.Context, store Store, name string, edit func(T) T) (edited T, err error) {
	err = update(ctx, store, Key{name, d.Part}, func(doc []byte) ([]byte, error) {
		stored, err := d.decode(doc)
		if err != nil && !errors.Is(err, ErrDamaged) {
			return nil, err
		}
		edited = edit(stored)
		return d.Encode(edited)
	})
	return edited, err
}

func (d Document[T]) decode(doc []byte) (none T, err error) {
	if doc == nil {
		return none, nil
	}
	value, format, err := d.Decode(doc)
	switch {
	case format > d.Format:
		err = fmt.Errorf("%s has format %d, from a newer version of collyheal", d.Title, format)
	case err == nil:
		return value, nil
	case d.Irreplaceable:
		err = fmt.Errorf("%s is damaged; mend it, or delete it to begin afresh: %w", d.Title, err)
	case !errors.Is(err, robust.ErrNewerFormat):
		err = fmt.Errorf("%s is %w: %w", d.Title, ErrDamaged, err)
	}
	if d.onUnreadable != nil {
		d.onUnreadable(err)
	}
	return none, err
}

// maxConflicts bounds the retries of an update. Only a faulty store makes one writer lose so often.
const maxConflicts = 50

// update changes a document by compare-and-swap, and calls edit again if another writer came first.
// edit gets nil where there is no document. Nothing is written where it changes nothing.
func update(ctx context.Context, store Store, key Key, edit func(doc []byte) ([]byte, error)) error {
	for conflicts := 0; ; conflicts++ {
		old, err := store.Load(ctx, key)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			old = nil
		case err != nil:
			return err
		case old == nil:
			old = []byte{}
		}
		next, err := edit(old)
		if err != nil || bytes.Equal(next, old) {
			return err
		}
		err = store.Swap(ctx, key, old, next)
		if !errors.Is(err, ErrConflict) || conflicts == maxConflicts {
			return err
		}
	}
}

// put replaces a document, whatever it holds. An empty doc deletes it.
func put(ctx context.Context, store Store, key Key, doc []byte) error {
	return update(ctx, store, key, func([]byte) ([]byte, error) { return doc, nil })
}

// storeTimeout keeps a store that hangs from holding up the healer for ever.
const storeTimeout = 15 * time.Second

// A guardedStore gives each call a deadline, and turns its panic into an error.
type guardedStore struct {
	Store
	held atomic.Bool
}

// errHeld is met like an outage that nobody is told of: the work goes on in memory, and is saved when it ends.
var errHeld = errors.New("nothing is saved until Wait is called")

func (s *guardedStore) Load(ctx context.Context, key Key) (doc []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	err = protect(func() (err error) { doc, err = s.Store.Load(ctx, key); return err })
	return doc, err
}

func (s *guardedStore) Swap(ctx context.Context, key Key, old, next []byte) error {
	if s.held.Load() {
		return errHeld
	}
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return protect(func() error { return s.Store.Swap(ctx, key, old, next) })
}
