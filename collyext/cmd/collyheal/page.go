package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/collyheal/collyheal/collyext/internal/interrupt"
	"github.com/collyheal/collyheal/collyext/internal/labelfile"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/unstable"
)

const fetchTimeout = 30 * time.Second

// A download is a page with the bytes that it was parsed from. Its URL is the one after redirects, and empty for a file.
type download struct {
	robust.Page
	body        []byte
	contentType string
}

// An unfitError says that a source answered, but with nothing that can be read as a page.
type unfitError struct{ error }

func (e unfitError) Unwrap() error { return e.error }

// readPage reads and parses a PAGE argument: a file, "-" or a URL. Its errors name the source.
func readPage(ctx context.Context, source string, stdin io.Reader) (d download, err error) {
	const limit = dom.MaxBytes + 1 // enough for the parser to refuse
	switch {
	case labelfile.IsURL(source):
		if d, err = fetch(ctx, source, limit); err != nil {
			err = fmt.Errorf("%s: %w", redact(source), err)
		}
	case source == "-": // a read from a terminal or a pipe would not end on Ctrl-C
		d.body, err = interrupt.Call(ctx, func() ([]byte, error) { return io.ReadAll(io.LimitReader(stdin, limit)) })
	default:
		d.body, err = readFile(source, limit)
	}
	if err != nil {
		return download{}, err
	}
	if d.Tree, err = dom.Parse(d.body, d.contentType); err != nil {
		return download{}, fmt.Errorf("%s: %w", redact(source), unfitError{err})
	}
	return d, nil
}

func fetch(ctx context.Context, address string, limit int64) (download, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, fetchTimeout, fmt.Errorf("no answer in %v", fetchTimeout))
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return download{}, withoutURL(err)
	}
	req.Header.Set("User-Agent", "collyheal")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return download{}, withoutURL(err)
	}
	defer resp.Body.Close()
	if resp.StatusCode >= http.StatusMultipleChoices {
		return download{}, unfitError{fmt.Errorf("the server answered %s", resp.Status)}
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, limit))
	if err != nil {
		return download{}, unfitError{fmt.Errorf("the page was cut off: %w", err)}
	}
	page := robust.Page{URL: unstable.WithoutLogin(resp.Request.URL.String())}
	return download{Page: page, body: body, contentType: resp.Header.Get("Content-Type")}, nil
}

func readFile(name string, limit int64) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, limit))
}

// redact hides the password in an address. Anything else is returned as the user typed it.
func redact(source string) string {
	if u, err := url.Parse(source); err == nil && labelfile.IsURL(source) {
		if _, has := u.User.Password(); has {
			return u.Redacted()
		}
		return source
	}
	if bare := unstable.WithoutLogin(source); bare != source {
		return strings.Replace(bare, "://", "://xxxxx@", 1)
	}
	return source
}

func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
