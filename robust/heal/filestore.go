package heal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"
)

// Dir returns a store that keeps each set in NAME.json under dir, its template in NAME.template.json,
// and its working data in the folder NAME.json.heal. Loading writes nothing; saving creates dir.
func Dir(dir string) Store {
	return fileStore(func(name string) string { return filepath.Join(dir, fileName(name)) })
}

// File is [Dir] for a single set, of any name, whose wrapper file is path.
func File(path string) Store {
	return fileStore(func(string) string { return path })
}

// fileName escapes a set's name, so that none can point outside the store.
func fileName(name string) string { return url.QueryEscape(name) + ".json" }

// pathOf returns that of a part, given that of its set's wrapper file.
func pathOf(wrappers string, part Part) string {
	switch part {
	case Wrappers:
		return wrappers
	case Template:
		return strings.TrimSuffix(wrappers, ".json") + ".template.json"
	}
	return workingPath(wrappers, part)
}

// workingPath is where a part stands among a set's working data. An earlier release kept the template there too.
func workingPath(wrappers string, part Part) string { return wrappers + ".heal/" + string(part) }

// readPart reads a part of the set with some wrapper file. A template stays where it was until it is next saved.
func readPart[F fs.File](open func(path string) (F, error), wrappers string, part Part) ([]byte, error) {
	doc, err := readDocument(open(pathOf(wrappers, part)))
	if part == Template && errors.Is(err, fs.ErrNotExist) {
		return readDocument(open(workingPath(wrappers, part)))
	}
	return doc, err
}

// A fileStore gives the path of a set's wrapper file.
//
// Writers take turns under a lock that the system frees when its holder dies. Each renames a
// complete file into place, so readers need no lock and never see half a document.
type fileStore func(name string) string

func (s fileStore) Load(_ context.Context, key Key) ([]byte, error) {
	return readPart(os.Open, s(key.Name), key.Part)
}

func (s fileStore) Swap(ctx context.Context, key Key, old, next []byte) error {
	path := filepath.Clean(pathOf(s(key.Name), key.Part))
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // replace the file that a link points to, and not the link
	}
	mode := fs.FileMode(0o666)
	if key.Part != Wrappers && key.Part != Template {
		mode = 0o600 // pages may come from behind a login
	}
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file", path)
		}
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	unlock, err := lock(ctx, path+".lock")
	if err != nil {
		return fmt.Errorf("locking %s: %w", path, err)
	}
	defer unlock()

	current, err := s.Load(ctx, key)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case !bytes.Equal(current, old):
		return fmt.Errorf("%s: %w", path, ErrConflict)
	case len(next) > 0:
		err = replaceFile(path, next, mode)
	default:
		err = robustio.RemoveAll(path)
	}
	if err != nil || key.Part != Template {
		return err
	}
	return robustio.RemoveAll(workingPath(s(key.Name), key.Part))
}

// lock holds a lock file that exists only while it is needed.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	for {
		file := flock.New(path, flock.SetPermissions(0o666))
		if _, err := file.TryLockContext(ctx, 5*time.Millisecond); err != nil {
			return nil, err
		}
		held, err := file.Stat()
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
		// The last holder may have removed the file between our opening and locking it.
		if named, err := os.Stat(path); err == nil && os.SameFile(held, named) {
			return func() {
				_ = os.Remove(path) // if this fails, the next writer locks the same file
				_ = file.Close()
			}, nil
		}
		_ = file.Close()
	}
}

// replaceFile needs the lock. Its draft has a fixed name, so killed writers leave one at most.
func replaceFile(path string, data []byte, mode fs.FileMode) error {
	draft := path + ".draft"
	_ = os.Remove(draft)
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		err = robustio.Rename(draft, path) // on Windows it waits for a reader to close the file
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return err
}

// maxDocumentBytes is more than any valid document has. A longer file is cut off here, and then fails to parse.
const maxDocumentBytes = 64 << 20

// readDocument takes the results of opening a file.
func readDocument(file fs.File, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxDocumentBytes))
}
