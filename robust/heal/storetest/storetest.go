// Package storetest checks that a [heal.Store] keeps its contract.
package storetest

import (
	"bytes"
	"errors"
	"io/fs"
	"strconv"
	"sync"
	"testing"

	"github.com/collyheal/collyheal/robust/heal"
)

// Run tests a kind of store. It calls open once for each subtest, and expects an empty store.
func Run(t *testing.T, open func(t *testing.T) heal.Store) {
	t.Helper()
	for _, test := range []struct {
		name string
		run  func(subject)
	}{
		{"swaps only what was expected", swapsOnlyWhatWasExpected},
		{"keeps any bytes", keepsAnyBytes},
		{"keeps keys apart", keepsKeysApart},
		{"shares no memory with callers", sharesNoMemory},
		{"loses no update", losesNoUpdate},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(subject{t, open(t)}) })
	}
}

var film = heal.Key{Name: "film", Part: heal.Wrappers}

type subject struct {
	*testing.T
	store heal.Store
}

// swap expects an error that matches want, which may be nil.
func (s subject) swap(key heal.Key, old, next string, want error) {
	s.Helper()
	if err := s.store.Swap(s.Context(), key, []byte(old), []byte(next)); !errors.Is(err, want) {
		s.Fatalf("Swap(%q, %.20q, %.20q) = %v, want %v", key, old, next, err, want)
	}
}

// holds expects the document want, or none if that is empty.
func (s subject) holds(key heal.Key, want string) []byte {
	s.Helper()
	var wantErr error
	if want == "" {
		wantErr = fs.ErrNotExist
	}
	doc, err := s.store.Load(s.Context(), key)
	if string(doc) != want || !errors.Is(err, wantErr) {
		s.Fatalf("Load(%q) = %.20q, %v; want %.20q, %v", key, doc, err, want, wantErr)
	}
	return doc
}

func swapsOnlyWhatWasExpected(s subject) {
	for _, key := range []heal.Key{film, {Name: film.Name, Part: "gathered"}, {Name: film.Name, Part: "other"}} {
		s.holds(key, "")
		s.swap(key, "", "", nil)
		s.swap(key, "one", "two", heal.ErrConflict)
		s.holds(key, "")

		s.swap(key, "", "one", nil)
		s.swap(key, "", "two", heal.ErrConflict)
		s.swap(key, "One", "two", heal.ErrConflict)
		s.swap(key, "two", "", heal.ErrConflict)
		s.holds(key, "one")

		s.swap(key, "one", "two", nil)
		s.holds(key, "two")
		s.swap(key, "two", "", nil)
		s.holds(key, "")
		s.swap(key, "", "three", nil)
	}
}

func keepsAnyBytes(s subject) {
	doc := string(bytes.Repeat([]byte("\x00\xff\r\n é"), 1<<19))
	s.swap(film, "", doc, nil)
	s.holds(film, doc)
	s.swap(film, doc[:len(doc)-1]+"x", "short", heal.ErrConflict)
	s.swap(film, doc, "short", nil)
	s.holds(film, "short")
}

func keepsKeysApart(s subject) {
	var keys []heal.Key
	for _, name := range []string{"film", "film.json", "film:wrappers", "a/b", "a%2Fb", "a b", "a+b", "../film", "映画"} {
		keys = append(keys, heal.Key{Name: name, Part: heal.Wrappers}, heal.Key{Name: name, Part: "gathered"})
	}
	for i, key := range keys {
		s.swap(key, "", strconv.Itoa(i), nil)
	}
	for i, key := range keys {
		s.holds(key, strconv.Itoa(i))
	}
}

func sharesNoMemory(s subject) {
	doc := []byte("one")
	if err := s.store.Swap(s.Context(), film, nil, doc); err != nil {
		s.Fatal(err)
	}
	clear(doc)
	clear(s.holds(film, "one"))
	s.holds(film, "one")
}

// losesNoUpdate has several writers count together, which also shows any half-written document.
func losesNoUpdate(s subject) {
	const writers, turns = 4, 15
	s.swap(film, "", "0", nil)
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			for done := 0; done < turns; {
				err := s.count()
				switch {
				case err == nil:
					done++
				case !errors.Is(err, heal.ErrConflict):
					s.Error(err)
					return
				}
			}
		})
	}
	group.Wait()
	s.holds(film, strconv.Itoa(writers*turns))
}

func (s subject) count() error {
	old, err := s.store.Load(s.Context(), film)
	if err != nil {
		return err
	}
	n, err := strconv.Atoi(string(old))
	if err != nil {
		return err
	}
	return s.store.Swap(s.Context(), film, old, []byte(strconv.Itoa(n+1)))
}
