package redisstore

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/redis/go-redis/v9"
)

// Open returns the store at an address such as redis://:password@host:6379/0?set=film, and
// the value of its set parameter, which may be missing. The scheme rediss uses TLS, and the
// other parameters are those of [redis.ParseURL].
//
// Open does not connect. Neither its errors nor the store's show the password.
func Open(address string) (store *Store, set string, err error) {
	u, err := url.Parse(address)
	// A bare / ? or # in a password ends the host early, and the parsers' errors quote the pieces.
	if err != nil || u.Opaque != "" || strings.Contains(u.EscapedPath()+u.RawQuery+u.Fragment, "@") {
		return nil, "", errors.New("not a Redis address of the form redis://USER:PASSWORD@HOST:PORT/DB?set=NAME " +
			"(within a password or a name, write % / ? # @ as %25 %2F %3F %23 %40)")
	}
	query := u.Query()
	set = query.Get("set")
	query.Del("set")
	u.RawQuery = query.Encode()
	opts, err := redis.ParseURL(u.String())
	if err != nil {
		return nil, "", fmt.Errorf("not a Redis address: %w", err)
	}
	opts.ContextTimeoutEnabled = true
	client := redis.NewClient(opts)
	return &Store{client: client, close: client.Close}, set, nil
}
