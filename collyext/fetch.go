package collyext

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"

	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/robust"
)

// fetch gets a page through a clone of c, past its cache and its record of visits.
func (s *shared) fetch(ctx context.Context, c *colly.Collector, url string) (robust.Page, error) {
	if fullURL, has := s.fullURLs.Load(url); has {
		url, _ = fullURL.(string)
	}
	clone := c.Clone()
	clone.AllowURLRevisit = true
	clone.CacheDir = ""
	clone.Async = false
	clone.Context = ctx
	clone.ParseHTTPErrorResponse = true
	if s.setUpFetch != nil {
		s.setUpFetch(clone)
	}
	forgetRedirects(clone)
	var response *colly.Response
	clone.OnResponse(func(r *colly.Response) { response = r })

	// Visit would refuse a redirect to a page that c has seen; a request made this way does not.
	stored, err := json.Marshal(struct{ URL, Method string }{url, http.MethodGet})
	if err != nil {
		return robust.Page{}, err
	}
	request, err := clone.UnmarshalRequest(stored)
	if err != nil {
		return robust.Page{}, err
	}
	if err := request.Do(); err != nil {
		return robust.Page{}, err
	}
	if response == nil {
		return robust.Page{}, errors.New("the request was aborted")
	}
	return pageOf(response, nil, clone.MaxBodySize)
}

// forgetRedirects keeps a clone from marking the targets of its redirects as visited.
//
// A clone shares its parent's client, whose CheckRedirect marks each target by its address and its body. So the
// clone gets a client that shows it another body, and leaves all else to it. Colly has no call for that,
// so this copies the unexported backend, limits and all. It does nothing if colly's fields have changed.
func forgetRedirects(clone *colly.Collector) {
	field := reflect.ValueOf(clone).Elem().FieldByName("backend")
	if field.Kind() != reflect.Pointer || field.IsNil() || field.Elem().Kind() != reflect.Struct {
		return
	}
	shared := reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
	own := reflect.New(field.Type().Elem())
	own.Elem().Set(shared.Elem())
	slot := own.Elem().FieldByName("Client")
	if !slot.IsValid() {
		return
	}
	parents, ok := reflect.TypeAssert[*http.Client](slot)
	if !ok || parents.CheckRedirect == nil {
		return
	}
	client := *parents
	client.CheckRedirect = func(r *http.Request, via []*http.Request) error {
		defer func(own func() (io.ReadCloser, error)) { r.GetBody = own }(r.GetBody)
		r.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("collyheal")), nil }
		return parents.CheckRedirect(r, via)
	}
	slot.Set(reflect.ValueOf(&client))
	shared.Set(own)
}
