package collyext

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/gocolly/colly/v2"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/unstable"
)

// pageOf returns the page in a response, or why there is none to trust. Root is the
// document if colly has parsed it, and limit the collector's MaxBodySize.
func pageOf(r *colly.Response, root *html.Node, limit int) (robust.Page, error) {
	if err := statusError(r); err != nil {
		return robust.Page{}, err
	}
	contentType := header(r, "Content-Type")
	mayBeHTML := root != nil || contentType == "" || strings.Contains(strings.ToLower(contentType), "html")
	var tree *dom.Tree
	var err error
	if mayBeHTML {
		tree, err = dom.Reuse(root, r.Body, contentType)
	} else {
		err = fmt.Errorf("%w: its type is %.60q", dom.ErrNotHTML, contentType)
	}
	if err == nil {
		err = cutOffError(r, tree.Closed(), limit)
	}
	return robust.Page{Tree: tree, URL: locationOf(r), Posted: posted(r)}, err
}

func posted(r *colly.Response) bool {
	return r.Request != nil && r.Request.Method != "" && r.Request.Method != http.MethodGet
}

// statusError lets a response with no status pass, since a test may make one so.
func statusError(r *colly.Response) error {
	if r.StatusCode > http.StatusNonAuthoritativeInfo {
		return fmt.Errorf("status %d %s", r.StatusCode, http.StatusText(r.StatusCode))
	}
	return nil
}

// cutOffError notices what colly does not: it cuts a body at its limit without a word. Since transcoding
// and the user's callbacks change a body's length, a length near the limit proves nothing alone.
// A body that is shorter than declared needs no check, for net/http makes that an error.
func cutOffError(r *colly.Response, closed bool, limit int) error {
	size := len(r.Body)
	declared, _ := strconv.Atoi(header(r, "Content-Length"))
	if limit <= 0 || declared == size {
		return nil
	}
	endsOpenNearLimit := declared == 0 && size > limit-limit/100 && !closed
	if declared > limit || size == limit || endsOpenNearLimit {
		return fmt.Errorf("the body was cut off at the collector's MaxBodySize of %d bytes", limit)
	}
	return nil
}

func header(r *colly.Response, name string) string {
	if r.Headers == nil {
		return ""
	}
	return r.Headers.Get(name)
}

// addressOf returns a response's address without any login or key, so that it may be logged.
func addressOf(r *colly.Response) string { return unstable.CleanURL(locationOf(r)) }

// locationOf is the address against which a response's links resolve.
func locationOf(r *colly.Response) string {
	if r == nil || r.Request == nil || r.Request.URL == nil {
		return ""
	}
	return unstable.WithoutLogin(arrived(r).Request.URL.String())
}
