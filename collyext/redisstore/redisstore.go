// Package redisstore keeps wrapper sets in Redis, where a fleet of crawlers can share them.
//
// A set named film is held under the keys collyheal:film:wrappers and collyheal:film:gathered.
package redisstore

import (
	"context"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"

	"github.com/redis/go-redis/v9"

	"github.com/collyheal/collyheal/robust/heal"
)

// A Store is a [heal.Store] in Redis. Goroutines may share it.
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
	doc, err := s.client.Get(ctx, redisKey(key)).Bytes()
	if errors.Is(err, redis.Nil) {
		err = noKeyError{}
	}
	if err != nil {
		return nil, fmt.Errorf("redis key %q: %w", redisKey(key), err)
	}
	return doc, nil
}

// swap takes the digest of the old document, which spares sending it (SHA-1 is the one
// that scripts have), and the next document.
var swap = redis.NewScript(`
if redis.sha1hex(redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
if ARGV[2] == '' then redis.call('DEL', KEYS[1]) else redis.call('SET', KEYS[1], ARGV[2]) end
return 1`)

// Swap implements [heal.Store].
func (s *Store) Swap(ctx context.Context, key heal.Key, old, next []byte) error {
	digest := sha1.Sum(old)
	swapped, err := swap.Run(ctx, s.client, []string{redisKey(key)}, hex.EncodeToString(digest[:]), next).Bool()
	if err == nil && !swapped {
		err = heal.ErrConflict
	}
	if err != nil {
		return fmt.Errorf("redis key %q: %w", redisKey(key), err)
	}
	return nil
}

func redisKey(key heal.Key) string { return "collyheal:" + key.Name + ":" + string(key.Part) }

// noKeyError is [fs.ErrNotExist] in words that do not speak of a file.
type noKeyError struct{}

func (noKeyError) Error() string { return "no such key" }
func (noKeyError) Unwrap() error { return fs.ErrNotExist }
