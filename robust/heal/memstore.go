package heal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"
)

// FS returns a store that reads the files in the root of fsys, named as in [Dir],
// and keeps all changes in memory.
func FS(fsys fs.FS) Store {
	return &memoryStore{base: fsys, changed: map[Key][]byte{}}
}

// Memory returns an empty store that lasts as long as the process.
func Memory() Store { return FS(nil) }

type memoryStore struct {
	base fs.FS // may be nil

	mu      sync.Mutex
	changed map[Key][]byte // an empty document hides the one in base
}

func (s *memoryStore) Load(_ context.Context, key Key) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	doc, err := s.current(key)
	return bytes.Clone(doc), err
}

func (s *memoryStore) Swap(_ context.Context, key Key, old, next []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	current, err := s.current(key)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if !bytes.Equal(current, old) {
		return fmt.Errorf("set %q: %w", key.Name, ErrConflict)
	}
	s.changed[key] = bytes.Clone(next)
	return nil
}

func (s *memoryStore) current(key Key) ([]byte, error) {
	doc, changed := s.changed[key]
	switch {
	case len(doc) > 0:
		return doc, nil
	case !changed && s.base != nil && key.Part != gatheredPages && key.Part != underReview: // pages are never read from base
		return readPart(s.base.Open, fileName(key.Name), key.Part)
	}
	return nil, fmt.Errorf("set %q: %w", key.Name, fs.ErrNotExist)
}
