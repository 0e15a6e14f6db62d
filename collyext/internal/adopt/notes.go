package adopt

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/collyheal/collyheal/robust/heal"
)

// Notes are stored beside a set. They say what its wrappers cannot: which selectors a callback
// uses, and which of them it can do without. Flags are only ever raised, so notes merge in any order.
type notes struct {
	Format    int    `json:"format"`
	Selectors []note `json:"selectors"`
}

type note struct {
	Field    string `json:"selector"`
	Observed bool   `json:"observed,omitempty"`
	Optional bool   `json:"optional,omitempty"`
	Inner    []note `json:"inner,omitempty"`
}

const (
	notesFormat           = 1
	notesPart   heal.Part = "selectors"
	maxRaces              = 5
)

// LoadNotes adds the stored notes, if there are any, to the tree.
func (t *Tree) LoadNotes(ctx context.Context, store heal.Store, name string) error {
	_, err := t.loadNotes(ctx, store, heal.Key{Name: name, Part: notesPart})
	return err
}

func (t *Tree) loadNotes(ctx context.Context, store heal.Store, key heal.Key) ([]byte, error) {
	document, err := store.Load(ctx, key)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var stored notes
	if json.Unmarshal(document, &stored) != nil {
		return document, nil // they are soon taken again
	}
	if stored.Format > notesFormat {
		return nil, fmt.Errorf("the notes on selectors have format %d, from a newer version of collyheal", stored.Format)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.merge(stored.Selectors)
	return document, nil
}

func (s *Selector) merge(notes []note) {
	for _, n := range notes {
		c := s.child(queryOf(n.Field))
		if n.Observed {
			c.observed.Store(true)
		}
		if n.Optional {
			c.optional.Store(true)
		}
		c.merge(n.Inner)
	}
}

// Unsaved reports whether there may be something new to note.
func (t *Tree) Unsaved() bool { return t.changed.Load() }

// SaveNotes merges the tree's notes with the stored ones. It writes only if that changes them.
func (t *Tree) SaveNotes(ctx context.Context, store heal.Store, name string) (err error) {
	t.changed.Store(false)
	defer func() {
		if err != nil {
			t.changed.Store(true)
		}
	}()
	key := heal.Key{Name: name, Part: notesPart}
	for range maxRaces {
		var old, next []byte
		if old, err = t.loadNotes(ctx, store, key); err != nil {
			return err
		}
		taken := notes{notesFormat, t.notes()}
		if next, err = json.MarshalIndent(taken, "", "  "); err != nil {
			return err
		}
		if next = append(next, '\n'); string(next) == string(old) || len(taken.Selectors) == 0 {
			return nil
		}
		if err = store.Swap(ctx, key, old, next); !errors.Is(err, heal.ErrConflict) {
			return err
		}
	}
	return err
}

// notes leaves out the selectors that neither this run nor the set has any use for.
func (s *Selector) notes() []note {
	var notes []note
	for _, c := range s.sorted() {
		if s.parent == nil && !c.observed.Load() {
			continue
		}
		if c.Learnt() || c.regular.Load() || !c.Optional() {
			notes = append(notes, note{c.field(), c.observed.Load(), c.Optional(), c.notes()})
		}
	}
	return notes
}
