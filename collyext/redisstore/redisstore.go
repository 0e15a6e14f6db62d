// Package redisstore keeps wrapper sets in Redis, where a fleet of crawlers can share them.
//
// A set named film is held under keys such as collyheal:film:wrappers.
package redisstore

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/collyheal/collyheal/collyext/internal/interrupt"
	"github.com/collyheal/collyheal/robust/heal"
)

// A Store is a [heal.Store] in Redis. Goroutines may share it.
//
// Its calls end with their context, although a client's own heed only a deadline, and that only with ContextTimeoutEnabled.
type Store struct {
	client redis.Cmdable
	close  func() error
}

// New returns a store that uses client, which may be that of a cluster or a failover
// group. The client stays the caller's to close.
func New(client redis.Cmdable) *Store {
	return &Store{client: client, close: func() error { return nil }}
}

// Close closes the connections of a store from [Open]. For one from [New] it does nothing.
func (s *Store) Close() error { return s.close() }

// Load implements [heal.Store].
func (s *Store) Load(ctx context.Context, key heal.Key) ([]byte, error) {
	doc, err := interrupt.Call(ctx, func() ([]byte, error) { return s.client.Get(ctx, redisKey(key)).Bytes() })
	if errors.Is(err, redis.Nil) {
		err = noKeyError{}
	}
	if err != nil {
		return nil, fmt.Errorf("redis key %q: %w", redisKey(key), err)
	}
	return doc, nil
}

// swap takes the digest of the old document, which spares sending it (SHA-1 is the one
// that scripts have), and the next document. The client sends it again if the reply is lost,
// so it leaves a receipt under its second key: the edit would otherwise seem refused, and be made twice.
var swap = redis.NewScript(`
if redis.call('GET', KEYS[2]) then return 1 end
if redis.sha1hex(redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
if ARGV[2] == '' then redis.call('DEL', KEYS[1]) else redis.call('SET', KEYS[1], ARGV[2]) end
redis.call('SET', KEYS[2], '1', 'EX', 300)
return 1`)

// Swap implements [heal.Store].
func (s *Store) Swap(ctx context.Context, key heal.Key, old, next []byte) error {
	digest := sha1.Sum(old)
	keys := []string{redisKey(key), receiptKey(redisKey(key))}
	next = bytes.Clone(next) // the call may outlive this one
	swapped, err := interrupt.Call(ctx, func() (bool, error) { return swap.Run(ctx, s.client, keys, hex.EncodeToString(digest[:]), next).Bool() })
	if err == nil && !swapped {
		err = heal.ErrConflict
	}
	if err != nil {
		return fmt.Errorf("redis key %q: %w", redisKey(key), err)
	}
	return nil
}

// Sets returns the names of those in the database, in order. On a cluster it sees one node only.
func (s *Store) Sets(ctx context.Context) ([]string, error) {
	return interrupt.Call(ctx, func() (names []string, err error) {
		keys := s.client.Scan(ctx, 0, "collyheal:*", 1000).Iterator()
		for key := range keys.Vals(ctx) {
			if found := setKey.FindStringSubmatch(key); found != nil {
				names = append(names, found[1])
			}
		}
		slices.Sort(names)
		return slices.Compact(names), keys.Err()
	})
}

var setKey = regexp.MustCompile(`(?s)^collyheal:(.*):(?:wrappers|template|runs)$`)

func redisKey(key heal.Key) string { return "collyheal:" + key.Name + ":" + string(key.Part) }

var hashTag = regexp.MustCompile(`^[^{]*\{([^}]+)\}`)

// receiptKey returns a new key in the same slot of a cluster as a document's.
func receiptKey(key string) string {
	if tag := hashTag.FindStringSubmatch(key); tag != nil {
		key = tag[1]
	}
	return "collyheal:{" + key + "}:" + rand.Text()
}

// noKeyError is [fs.ErrNotExist] in words that do not speak of a file.
type noKeyError struct{}

func (noKeyError) Error() string { return "no such key" }
func (noKeyError) Unwrap() error { return fs.ErrNotExist }
