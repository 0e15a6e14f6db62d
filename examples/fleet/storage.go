package main

import (
	"context"
	"crypto/rand"
	"net/url"
	"time"

	"github.com/redis/go-redis/v9"
)

// crawlStorage is colly's queue.Storage and storage.Storage in Redis.
// Neither interface has a context, so its calls last as long as the client retries.
type crawlStorage struct{ client *redis.Client }

const (
	queueKey   = "fleet:queue"
	visitedKey = "fleet:visited"
	cookiesKey = "fleet:cookies"
)

func openCrawlStorage(address string) (crawlStorage, error) {
	opts, err := redis.ParseURL(address)
	if err != nil {
		return crawlStorage{}, err
	}
	// With no queue there is nothing to crawl, so a worker may as well sit out an outage: for
	// a minute while Redis refuses connections, and about as long while it loads its data.
	opts.DialerRetries, opts.DialerRetryTimeout = 600, 100*time.Millisecond
	opts.MaxRetries, opts.MaxRetryBackoff = 60, time.Second
	return crawlStorage{redis.NewClient(opts)}, nil
}

func (s crawlStorage) Init() error { return s.client.Ping(context.Background()).Err() }

func (s crawlStorage) AddRequest(request []byte) error {
	return s.client.RPush(context.Background(), queueKey, request).Err()
}

// pop notes its answer under a ticket. If the answer is lost on its way, the client's retry gets it again.
var pop = redis.NewScript(`
local request = redis.call('GET', KEYS[2]) or redis.call('LPOP', KEYS[1])
if request then redis.call('SET', KEYS[2], request, 'EX', 120) end
return request`)

func (s crawlStorage) GetRequest() ([]byte, error) {
	request, err := pop.Run(context.Background(), s.client, []string{queueKey, "fleet:ticket:" + rand.Text()}).Text()
	return []byte(request), err
}

func (s crawlStorage) QueueSize() (int, error) {
	size, err := s.client.LLen(context.Background(), queueKey).Result()
	return int(size), err
}

func (s crawlStorage) Visited(id uint64) error {
	return s.client.SAdd(context.Background(), visitedKey, id).Err()
}

func (s crawlStorage) IsVisited(id uint64) (bool, error) {
	return s.client.SIsMember(context.Background(), visitedKey, id).Result()
}

func (s crawlStorage) Cookies(u *url.URL) string {
	return s.client.HGet(context.Background(), cookiesKey, u.Host).Val()
}

func (s crawlStorage) SetCookies(u *url.URL, cookies string) {
	s.client.HSet(context.Background(), cookiesKey, u.Host, cookies)
}
