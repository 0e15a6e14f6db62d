package redisstore_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/collyheal/collyheal/collyext/internal/redistest"
	"github.com/collyheal/collyheal/collyext/redisstore"
	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/heal/storetest"
)

var film = heal.Key{Name: "film", Part: heal.Wrappers}

func open(t *testing.T, address string) *redisstore.Store {
	t.Helper()
	store, _, err := redisstore.Open(address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func TestContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) heal.Store { return open(t, redistest.Start(t).URL) })
}

func TestNewLeavesTheClientOpen(t *testing.T) {
	opts, err := redis.ParseURL(redistest.Start(t).URL)
	if err != nil {
		t.Fatal(err)
	}
	client := redis.NewClient(opts)
	defer client.Close()
	store := redisstore.New(client)
	if err := errors.Join(store.Swap(t.Context(), film, nil, []byte("doc")), store.Close()); err != nil {
		t.Fatal(err)
	}
	if got, err := client.Get(t.Context(), "collyheal:film:wrappers").Result(); got != "doc" {
		t.Errorf("the documented key holds %q, %v", got, err)
	}
}

func TestAnOutageIsNeitherAbsenceNorConflict(t *testing.T) {
	server := redistest.Start(t)
	store := open(t, server.URL+"?max_retries=-1")
	if err := store.Swap(t.Context(), film, nil, []byte("doc")); err != nil {
		t.Fatal(err)
	}
	server.Stop()
	_, loadErr := store.Load(t.Context(), film)
	for _, err := range []error{loadErr, store.Swap(t.Context(), film, nil, []byte("doc"))} {
		if err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, heal.ErrConflict) || strings.Contains(err.Error(), redistest.Password) {
			t.Errorf("with the server down: %v", err)
		}
	}
	server.Restart() // which forgets the script too
	if err := store.Swap(t.Context(), film, nil, []byte("again")); err != nil {
		t.Errorf("after the restart: %v", err)
	}
}

func TestWrongPasswordIsNotShown(t *testing.T) {
	address := strings.Replace(redistest.Start(t).URL, redistest.Password, "hunter2", 1)
	if _, err := open(t, address).Load(t.Context(), film); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestOpenReadsTheSetsName(t *testing.T) {
	for address, want := range map[string]string{
		"redis://127.0.0.1:1/0?set=film":                       "film",
		"rediss://u:p%2Fq@127.0.0.1:1?dial_timeout=1s&set=a+b": "a b",
		"redis://127.0.0.1:1":                                  "",
	} {
		store, got, err := redisstore.Open(address)
		if err != nil || got != want {
			t.Fatalf("Open(%q) = %q, %v; want %q", address, got, err, want)
		}
		_ = store.Close()
	}
}

func TestOpenRefusesWithoutShowingThePassword(t *testing.T) {
	for _, address := range []string{
		"redis://:hunter2%@127.0.0.1:1/0",
		"redis://:hunter2/x@127.0.0.1:1/0",
		"redis://:12/hunter2@127.0.0.1:1/0",
		"redis://:12?hunter2@127.0.0.1:1/0",
		"redis://:12#hunter2@127.0.0.1:1/0",
		"redis://:hunter2@127.0.0.1:port/0",
		"redis://:hunter2@127.0.0.1:1/first",
		"redis://:hunter2@127.0.0.1:1/0?colour=red",
		"redis://127.0.0.1:1/0?password=hunter2",
		"redis:hunter2@127.0.0.1:1",
		"http://:hunter2@127.0.0.1:1",
	} {
		if _, _, err := redisstore.Open(address); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("Open(%q): %v", address, err)
		}
	}
}
