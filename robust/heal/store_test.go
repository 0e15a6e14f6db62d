package heal_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gofrs/flock"

	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/heal/storetest"
)

func TestContract(t *testing.T) {
	for name, open := range map[string]func(*testing.T) heal.Store{
		"Dir":    func(t *testing.T) heal.Store { return heal.Dir(filepath.Join(t.TempDir(), "new")) },
		"FS":     func(*testing.T) heal.Store { return heal.FS(fstest.MapFS{}) },
		"Memory": func(*testing.T) heal.Store { return heal.Memory() },
	} {
		t.Run(name, func(t *testing.T) { storetest.Run(t, open) })
	}
}

func files(t *testing.T, dir string) []string {
	t.Helper()
	var names []string
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func TestDirLeavesOnlyItsDocuments(t *testing.T) {
	root := t.TempDir()
	store := heal.Dir(filepath.Join(root, "sets"))
	if _, err := store.Load(t.Context(), wrappers); !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	if entries, _ := os.ReadDir(root); len(entries) > 0 {
		t.Errorf("loading made %v", entries)
	}
	for _, key := range []heal.Key{wrappers, gathered, {Name: "../up", Part: heal.Wrappers}} {
		check(t, store.Swap(t.Context(), key, nil, []byte("doc")))
	}
	want := []string{"sets/..%2Fup.json", "sets/books.json", "sets/books.json.heal/gathered"}
	if got := files(t, root); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFileKeepsLinkAndPermissions(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	check(t, os.WriteFile(target, []byte("one"), 0o600))
	if err := os.Symlink(target, link); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	check(t, heal.File(link).Swap(t.Context(), wrappers, []byte("one"), []byte("two")))
	doc, _ := os.ReadFile(target)
	if info, _ := os.Stat(target); string(doc) != "two" || info.Mode().Perm() != 0o600 {
		t.Errorf("the target holds %q with mode %v", doc, info.Mode())
	}
}

func TestFileReplacesOnlyFiles(t *testing.T) {
	if err := heal.File(t.TempDir()).Swap(t.Context(), wrappers, nil, []byte("doc")); err == nil {
		t.Error("a folder was replaced")
	}
}

func TestFileWaitsForTheLockNoLongerThanAsked(t *testing.T) {
	path := filepath.Join(t.TempDir(), "set.json")
	held := flock.New(path + ".lock")
	check(t, held.Lock())
	defer held.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := heal.File(path).Swap(ctx, wrappers, nil, []byte("doc")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestFSKeepsChangesInMemory(t *testing.T) {
	fsys := fstest.MapFS{"books.json": {Data: []byte("one")}}
	store := heal.FS(fsys)
	check(t, store.Swap(t.Context(), wrappers, []byte("one"), []byte("two")))
	if doc, _ := store.Load(t.Context(), wrappers); string(doc) != "two" || string(fsys["books.json"].Data) != "one" {
		t.Errorf("the store holds %q and the file %q", doc, fsys["books.json"].Data)
	}
	check(t, store.Swap(t.Context(), wrappers, []byte("two"), nil))
	if _, err := store.Load(t.Context(), wrappers); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("after deleting: %v", err)
	}
}
