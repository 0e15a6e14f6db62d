package redisstore_test

import (
	"context"
	"errors"
	"io"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/collyheal/collyheal/collyext/internal/redistest"
	"github.com/collyheal/collyheal/collyext/redisstore"
	"github.com/collyheal/collyheal/robust/heal"
)

// A meddled connection shows each reply to a function, which may break it.
type meddled struct {
	net.Conn
	meddle func(reply string) error
}

func (c meddled) Read(b []byte) (int, error) {
	n, err := c.Conn.Read(b)
	if broken := c.meddle(string(b[:n])); broken != nil {
		return 0, errors.Join(broken, c.Close())
	}
	return n, err
}

func meddledStore(t *testing.T, address string, meddle func(reply string) error) *redisstore.Store {
	opts, err := redis.ParseURL(address)
	if err != nil {
		t.Fatal(err)
	}
	opts.Dialer = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		return meddled{conn, meddle}, err
	}
	client := redis.NewClient(opts)
	t.Cleanup(func() { _ = client.Close() })
	return redisstore.New(client)
}

func TestALostReplyAppliesNoEditTwice(t *testing.T) {
	address := redistest.Start(t).URL
	other := open(t, address)
	letters := heal.Document[string]{
		Part:   film.Part,
		Decode: func(doc []byte) (string, int, error) { return string(doc), 0, nil },
		Encode: func(text string) ([]byte, error) { return []byte(text), nil },
	}
	add := func(store heal.Store, letter string) error {
		_, err := letters.Update(t.Context(), store, film.Name, func(text string) string { return text + letter })
		return err
	}
	var lost atomic.Bool
	store := meddledStore(t, address, func(reply string) error {
		if reply != ":1\r\n" || lost.Swap(true) {
			return nil
		}
		return errors.Join(io.EOF, add(other, "b")) // and another writer comes between
	})
	err := add(store, "a")
	if doc, _ := other.Load(t.Context(), film); err != nil || string(doc) != "ab" || !lost.Load() {
		t.Errorf("the document is %q, error = %v", doc, err)
	}
}

func TestCallsEndWithTheirContext(t *testing.T) {
	stuck := make(chan struct{})
	defer close(stuck)
	store := meddledStore(t, redistest.Start(t).URL, func(string) error { <-stuck; return nil })
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err := store.Load(ctx, film)
	if swapErr := store.Swap(ctx, film, nil, []byte("a")); !errors.Is(err, context.DeadlineExceeded) || !errors.Is(swapErr, context.DeadlineExceeded) {
		t.Errorf("errors = %v, %v", err, swapErr)
	}
}
