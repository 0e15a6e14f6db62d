package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/heal"
)

// defaultStore is where a crawler keeps its sets unless it is told otherwise.
const defaultStore = "wrappers"

// A stock is the sets that a STORE argument names: those of a folder or of a Redis database, or just one.
type stock struct {
	store heal.Store
	names []string
	close func()
}

func openStock(ctx context.Context, args []string) (stock, error) {
	arg := append(args, defaultStore)[0]
	s, err := stockAt(ctx, arg)
	if err == nil && len(s.names) == 0 {
		s.close()
		err = fmt.Errorf("%s has no sets", arg)
		if strings.Contains(arg, "://") { // it may hold a password
			err = errors.New("that Redis address names no stored set")
		}
	}
	return s, err
}

func stockAt(ctx context.Context, arg string) (stock, error) {
	if strings.Contains(arg, "://") {
		store, name, err := openRedis(arg)
		if err != nil {
			return stock{}, err
		}
		s := stock{store, nil, func() { store.Close() }}
		s.names, err = store.Sets(ctx)
		if name != "" {
			s.names = slices.DeleteFunc(s.names, func(other string) bool { return other != name })
		}
		if err != nil {
			s.close()
		}
		return s, err
	}
	info, err := os.Stat(arg)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return stock{}, fmt.Errorf("%s does not exist: STORE is a folder of wrapper files, one such file, or a Redis address", arg)
	case err != nil:
		return stock{}, err
	case !info.IsDir():
		name, _ := setOf(filepath.Base(arg))
		return stock{heal.File(strings.Replace(arg, ".template.json", ".json", 1)), []string{name}, func() {}}, nil
	}
	names, err := setsIn(arg)
	return stock{heal.Dir(arg), names, func() {}}, err
}

// setsIn returns the names of the sets in a folder, also of those whose files are damaged.
func setsIn(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		name, isOurs := setOf(entry.Name())
		if isOurs && entry.Name() == url.QueryEscape(name)+".json" { // any other JSON may lie there too
			start, _ := readFile(filepath.Join(dir, entry.Name()), 1024)
			isOurs = len(start) == 0 || bytes.Contains(start, []byte(`"revisions"`))
		}
		if isOurs {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// setOf returns the set that a file would belong to, and whether it is named as a store names its files.
func setOf(file string) (name string, isOurs bool) {
	for _, suffix := range []string{".template.json", ".json.heal", ".json"} {
		if stem, has := strings.CutSuffix(file, suffix); has {
			name, err := url.QueryUnescape(stem)
			if err != nil || url.QueryEscape(name) != stem {
				return stem, false
			}
			return name, true
		}
	}
	return file, false
}
