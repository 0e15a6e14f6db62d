package collyext_test

import (
	"bytes"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/gocolly/colly/v2"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/robust/heal"
)

// withShortLinks sends /b/N on to /book/N.
func withShortLinks(s *site) *site {
	s.HandleFunc("/b/{n}", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/book/"+r.PathValue("n"), http.StatusMovedPermanently)
	})
	return s
}

func TestAnExampleThatRedirectsIsStillCrawled(t *testing.T) {
	c := newCrawl(t, withShortLinks(newSite(t)))
	c.c.AllowURLRevisit = false
	examples := bookExamples(c.site)
	for i := range examples {
		examples[i].URL = strings.Replace(examples[i].URL, "/book/", "/b/", 1)
	}
	x, err := collyext.Learn[book](t.Context(), c.h, "book", bookPages, examples...)
	books := gather(c, x, err)
	c.visit("book", 1, 4)
	same(t, booksOf(1, 4), *books)
	if c.c.Visit(c.site.URL+"/b/4") == nil {
		t.Error("the crawl's own redirect to a visited page was followed")
	}
}

func TestOurFetchesShowTheRedirectHandlerTheTrueChain(t *testing.T) {
	c := newCrawl(t, withShortLinks(newSite(t)))
	var chains []string
	c.c.SetRedirectHandler(func(next *http.Request, via []*http.Request) error {
		chains = append(chains, fmt.Sprint(len(via), " ", via[0].URL.Path, " ", next.URL.Path))
		return http.ErrUseLastResponse
	})
	example := bookExamples(c.site)[0]
	example.URL = c.site.URL + "/b/1"
	if _, err := collyext.Learn[book](t.Context(), c.h, "book", bookPages, example); err == nil {
		t.Error("the redirect was followed")
	}
	same(t, []string{"1 /b/1 /book/1"}, chains)
}

func TestRedirectedPagesFromTheCacheAreInScope(t *testing.T) {
	s, cache, store := withShortLinks(newSite(t)), t.TempDir(), inMemory()
	for run := range 2 {
		c := newCrawl(t, s, store)
		c.c.CacheDir = cache
		_, books := c.learnBooks()
		before := s.requests.Load()
		c.visit("b", 4, 6)
		same(t, booksOf(4, 6), *books)
		same(t, int64(3-3*run), s.requests.Load()-before)
		c.wantQuiet()
	}
}

func TestHeadRequestsAndTrimmedBodiesAreNoFailures(t *testing.T) {
	s, store := newSite(t), inMemory()
	s.change(func(page string) string { return "\n\n" + strings.TrimSuffix(page, "</body></html>") })
	for range 2 {
		c := newCrawl(t, s, store)
		c.c.CheckHead = true
		c.c.OnResponse(func(r *colly.Response) { r.Body = bytes.TrimSpace(r.Body) })
		c.h.Protect("template", nil)
		c.h.Pages("prices", nil).OnHTML("span.price", func(*collyext.HTMLElement) {})
		_, books := c.learnBooks()
		c.visit("book", 4, 8)
		same(t, booksOf(4, 8), *books)
		c.wantQuiet()
	}
}

func TestAPageIsLetGoAfterAPanic(t *testing.T) {
	c := newCrawl(t, newSite(t))
	var page weak.Pointer[html.Node]
	c.h.Pages("book", nil).OnHTML("h1", func(*collyext.HTMLElement) {})
	c.c.OnHTML("h1", func(e *colly.HTMLElement) {
		page = weak.Make(e.DOM.Nodes[0])
		panic("a fault of the crawler's")
	})
	func() {
		defer func() { _ = recover() }()
		_ = c.c.Visit(c.site.URL + "/book/1")
	}()
	for tries := 0; page.Value() != nil; tries++ {
		if runtime.GC(); tries == 1000 {
			t.Fatal("the page is still held")
		}
		runtime.Gosched()
	}
	c.wait()
}

func TestAnExamplesKeyIsUsedButNotStoredOrLogged(t *testing.T) {
	const key = "k3y-of-the-account"
	s, store := newSite(t), heal.Memory()
	c := newCrawl(t, s, collyext.WithStore(store), collyext.WithMinConfidence(0.995), collyext.WithFetchSetup(func(clone *colly.Collector) {
		clone.OnRequest(func(r *colly.Request) {
			if r.URL.Query().Get("api_key") != key {
				t.Errorf("%s is fetched without its key", r.URL)
			}
		})
	}))
	examples := bookExamples(s)
	for i := range examples {
		examples[i].URL += "?api_key=" + key
	}
	x, err := collyext.Learn[book](t.Context(), c.h, "book", bookPages, examples...)
	gather(c, x, err)
	s.change(rebuild)
	_ = c.c.Visit(fmt.Sprint(s.URL, "/book/9?api_key=", key))
	c.wait()
	set, err := heal.Load(t.Context(), store, "book")
	if err != nil || len(c.heals) != 1 || strings.Contains(string(set.Bytes())+c.log.String(), key) {
		t.Errorf("error = %v, %d repairs, or the key is in the set or the log", err, len(c.heals))
	}
}
