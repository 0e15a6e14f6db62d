package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/redis/go-redis/v9/logging"

	"github.com/collyheal/collyheal/collyext/redisstore"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

// A shelf is where a WRAPPERS argument keeps its set: a file, or a name in Redis.
type shelf struct {
	store heal.Store
	name  string
	title string // for messages; it never holds a password
	close func()
}

func openShelf(wrappers string) (shelf, error) {
	switch {
	case wrappers == "" || wrappers == "-":
		return shelf{}, errors.New("WRAPPERS must name a file or a set in Redis")
	case !strings.Contains(wrappers, "://"):
		return shelf{store: heal.File(wrappers), name: wrappers, title: wrappers, close: func() {}}, nil
	}
	store, name, err := openRedis(wrappers)
	if err != nil {
		return shelf{}, err
	}
	if name == "" {
		store.Close()
		return shelf{}, errors.New("the Redis address must name its set, as in redis://localhost/0?set=film")
	}
	return shelf{store: store, name: name, title: fmt.Sprintf("set %q in Redis", name), close: func() { store.Close() }}, nil
}

func openRedis(address string) (store *redisstore.Store, set string, err error) {
	if scheme, _, _ := strings.Cut(address, "://"); !strings.EqualFold(scheme, "redis") && !strings.EqualFold(scheme, "rediss") {
		return nil, "", fmt.Errorf("wrappers are in a file or at redis://HOST/DB?set=NAME, and cannot be at a %s:// address", scheme)
	}
	logging.Disable() // the client would log each attempt to connect; its last error says it all
	return redisstore.Open(address)
}

// load reads the set with its memory, and writes nothing.
func (s shelf) load(ctx context.Context, stderr io.Writer) (*robust.Set, error) {
	healer := heal.New(s.store, s.name, heal.Options{Mode: heal.Off, OnEvent: func(event heal.Event) { tell(stderr, s.title, event) }})
	if err := healer.Load(ctx); err != nil {
		return nil, s.explain(err)
	}
	set := healer.Set()
	return set, healer.Wait(ctx)
}

// explain words an error from reading the set.
func (s shelf) explain(err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s does not exist; \"collyheal learn\" writes it", s.title)
	case errors.Is(err, robust.ErrDamaged), errors.Is(err, robust.ErrNewerFormat):
		return fmt.Errorf("%s: %w", s.title, err)
	}
	return err
}
