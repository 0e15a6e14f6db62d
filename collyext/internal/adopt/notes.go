package adopt

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/collyheal/collyheal/robust/heal"
)

// Notes are stored beside a set. They say what its wrappers cannot: which selectors a callback
// uses, which of them it can do without, and how many matches it may count on.
// Flags are only ever raised, so notes merge in any order.
type notes struct {
	Format    int    `json:"format"`
	Selectors []note `json:"selectors"`
}

type note struct {
	Field    string `json:"selector"`
	Observed bool   `json:"observed,omitempty"`
	Optional bool   `json:"optional,omitempty"`
	Always   int32  `json:"always,omitempty"`
	Inner    []note `json:"inner,omitempty"`
}

const notesFormat = 1

var storedNotes = heal.Document[[]note]{
	Part: "selectors", Title: "the file of notes on selectors", Format: notesFormat,
	Decode: func(doc []byte) ([]note, int, error) {
		var file notes
		err := json.Unmarshal(doc, &file)
		return file.Selectors, file.Format, err
	},
	Encode: func(selectors []note) ([]byte, error) {
		if len(selectors) == 0 {
			return nil, nil
		}
		doc, err := json.MarshalIndent(notes{notesFormat, selectors}, "", "  ")
		return append(doc, '\n'), err
	},
}

// LoadNotes adds the stored notes, if there are any, to the tree.
func (t *Tree) LoadNotes(ctx context.Context, store heal.Store, name string) error {
	stored, err := storedNotes.Load(ctx, store, name)
	if errors.Is(err, heal.ErrDamaged) {
		return nil // they are soon taken again
	}
	t.takeUp(stored)
	return err
}

func (t *Tree) takeUp(stored []note) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.merge(stored)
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
		c.noteAlways(n.Always)
		c.merge(n.Inner)
	}
}

// Unsaved reports whether there may be something new to note.
func (t *Tree) Unsaved() bool { return t.changed.Load() }

// SaveNotes merges the tree's notes with the stored ones. It writes only if that changes them.
func (t *Tree) SaveNotes(ctx context.Context, store heal.Store, name string) error {
	t.changed.Store(false)
	_, err := storedNotes.Update(ctx, store, name, func(stored []note) []note {
		t.takeUp(stored)
		if taken := t.notes(); len(taken) > 0 {
			return taken
		}
		return stored
	})
	if err != nil {
		t.changed.Store(true)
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
			notes = append(notes, note{c.field(), c.observed.Load(), c.Optional(), c.always.Load(), c.notes()})
		}
	}
	return notes
}
