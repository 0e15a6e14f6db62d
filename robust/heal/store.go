package heal

import (
	"context"
	"errors"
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

// The parts of a stored set.
const (
	Wrappers Part = "wrappers" // the wrapper file
	Gathered Part = "gathered" // the pages kept for the next repair; binary, and safe to delete
)
