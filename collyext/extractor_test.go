package collyext_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gocolly/colly/v2"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/charmap"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

var bookPages = collyext.Paths("/book/*")

func bookExamples(s *site) []collyext.Example {
	var examples []collyext.Example
	for id := 1; id <= 3; id++ {
		b := bookOf(id)
		examples = append(examples, collyext.Example{
			URL:    fmt.Sprint(s.URL, "/book/", id),
			Labels: collyext.Labels{"title": b.Title, "author": b.Author, "price": b.price(), "series": b.series(), "topics": b.Topics},
		})
	}
	return examples
}

// learnBooks returns the extractor and where its items gather.
func (c *crawl) learnBooks() (*collyext.Extractor[book], *[]book) {
	c.Helper()
	x, err := collyext.Learn[book](c.Context(), c.h, "book", bookPages, bookExamples(c.site)...)
	return x, gather(c, x, err)
}

func gather[T any](c *crawl, x *collyext.Extractor[T], err error) *[]T {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
	items := new([]T)
	x.OnItem(func(item T, _ *collyext.Result) { collect(&c.mu, items)(item) })
	return items
}

func same[T any](t testing.TB, want, got T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

var byTitle = cmpopts.SortSlices(func(a, b book) bool { return a.Title < b.Title })

func TestItemsUnderAsync(t *testing.T) {
	c := newCrawl(t, newSite(t))
	c.c.Async = true
	_, books := c.learnBooks()
	c.visit("shelf", 1, 2) // out of scope
	c.visit("book", 1, 60)
	same(t, booksOf(1, 60), *books, byTitle)
	c.wantQuiet()

	stats := c.h.Stats()["book"]
	same(t, []int64{60, 60, 0}, []int64{stats.Pages, stats.Items, stats.Failures})
	same(t, map[robust.Status]int64{robust.Primary: 40, robust.Absent: 20}, stats.Fields["series"])
	if _, err := json.Marshal(c.h.Stats()); err != nil {
		t.Error(err)
	}
}

func TestExamplesAreNotMarkedAsVisited(t *testing.T) {
	c := newCrawl(t, newSite(t))
	c.c.AllowURLRevisit = false
	_, books := c.learnBooks()
	c.visit("book", 1, 3)
	same(t, booksOf(1, 3), *books)
}

type shelved struct {
	Title string   `heal:"title"`
	Price float64  `heal:"price"`
	Next  *url.URL `heal:"next"`
}

func shelfExample(s *site, n int, next any) collyext.Example {
	e := collyext.Example{URL: fmt.Sprint(s.URL, "/shelf/", n), Labels: collyext.Labels{"next": next}}
	for _, b := range booksOf((n-1)*perShelf+1, (n-1)*perShelf+2) {
		e.Rows = append(e.Rows, collyext.Labels{"title": b.Title, "price": b.price()})
	}
	return e
}

func TestListPages(t *testing.T) {
	s := newSite(t)
	c := newCrawl(t, s)
	x, err := collyext.Learn[shelved](t.Context(), c.h, "shelf", collyext.Paths("/shelf/*"), shelfExample(s, 2, "/shelf/3"), shelfExample(s, shelves, nil))
	rows := gather(c, x, err)
	x.OnItem(func(row shelved, r *collyext.Result) {
		if r.Row == perShelf-1 && row.Next != nil {
			_ = r.Response.Request.Visit(row.Next.String())
		}
	})
	bad := bookOf(8)
	s.replace(bad.Title+`</a></h2> <span class="author">`+bad.Author+`</span> <span class="price">`+bad.price()+`</span>`, bad.Title+`</a></h2> <span class="author">`+bad.Author+`</span>`)
	c.visit("shelf", 1, 1)

	var got, want []string
	for _, row := range *rows {
		got = append(got, fmt.Sprint(row.Title, row.Price))
	}
	for _, b := range slices.Delete(booksOf(1, shelves*perShelf), 7, 8) {
		want = append(want, fmt.Sprint(b.Title, b.Price))
	}
	same(t, want, got)
	if len(c.failures) != 1 || !errors.Is(c.failures[0], collyext.ErrNoValue) || c.failures[0].Row != 1 || c.failures[0].Item.(shelved).Title != bad.Title {
		t.Errorf("failures = %v, want the row with no price", c.failures)
	}
}

func TestAListWithinAnItem(t *testing.T) {
	type shelf struct {
		Books []struct {
			Title  string  `heal:"title"`
			Series *string `heal:"series"`
		} `heal:"books"`
	}
	c := newCrawl(t, newSite(t))
	x, err := collyext.Learn[shelf](t.Context(), c.h, "shelf", nil, collyext.Example{Body: []byte(shelfPage(1)), Labels: collyext.Labels{"books": collyext.Some(
		collyext.Labels{"title": bookOf(2).Title, "series": bookOf(2).series()}, collyext.Labels{"title": bookOf(3).Title, "series": nil},
	)}})
	shelves := gather(c, x, err)
	c.visit("shelf", 2, 2)
	if len(*shelves) != 1 || len((*shelves)[0].Books) != perShelf {
		t.Fatalf("got %+v", *shelves)
	}
	for i, b := range (*shelves)[0].Books {
		want := bookOf(perShelf + 1 + i)
		same(t, []*string{&want.Title, want.Series}, []*string{&b.Title, b.Series})
	}
}

func TestResponsesThatAreNoPageFailOnce(t *testing.T) {
	s := newSite(t)
	s.serve("/book/gone", http.StatusNotFound, "text/html", bookPage(7))
	s.serve("/book/json", http.StatusOK, "application/json", `{"error":"slow down"}`)
	s.serve("/book/empty", http.StatusOK, "text/html", "")
	s.serve("/book/deep", http.StatusOK, "text/html", strings.Repeat("<div>", 1000))
	s.serve("/book/long", http.StatusOK, "text/html", strings.Replace(bookPage(7), `<div class="also">`, strings.Repeat("<br>", 5000), 1))
	s.serve("/book/wall", http.StatusOK, "text/html", `<html><head><title>Wait</title></head><body><h1>Are you a robot?</h1><form><input name="code"></form></body></html>`)
	s.HandleFunc("/book/short", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "9999")
		_, _ = w.Write([]byte(bookPage(7)))
	})
	for _, parseErrors := range []bool{false, true} {
		c := newCrawl(t, s)
		c.c.ParseHTTPErrorResponse, c.c.MaxBodySize = parseErrors, 12_000
		_, books := c.learnBooks()
		for path, want := range map[string]string{
			"gone": "status 404", "json": "application/json", "empty": "empty", "deep": "too large", "long": "MaxBodySize", "wall": "", "short": "EOF",
		} {
			c.failures = nil
			_ = c.c.Visit(s.URL + "/book/" + path)
			if len(c.failures) != 1 || !errors.Is(c.failures[0], collyext.ErrRefused) || !strings.Contains(c.failures[0].Error(), want) {
				t.Errorf("%s: failures = %v, want one refusal with %q", path, c.failures, want)
			}
		}
		c.wait()
		same(t, nil, *books)
	}
}

func TestPagesThatCollyDoesNotDecode(t *testing.T) {
	s := newSite(t)
	legacy, err := charmap.Windows1252.NewEncoder().String(strings.Replace(bookPage(7), "<head>", `<head><meta charset="windows-1252">`, 1))
	if err != nil {
		t.Fatal(err)
	}
	s.serve("/book/meta", http.StatusOK, "text/html", legacy)
	s.serve("/book/header", http.StatusOK, "text/html; charset=windows-1252", legacy)
	s.serve("/book/bom", http.StatusOK, "text/html", "\ufeff"+bookPage(7))
	c := newCrawl(t, s)
	x, _ := c.learnBooks()
	var prices []string
	x.OnItem(func(_ book, r *collyext.Result) { prices = append(prices, r.Fields["price"].Text) })
	for _, path := range []string{"meta", "header", "bom"} {
		_ = c.c.Visit(s.URL + "/book/" + path)
	}
	c.wait()
	same(t, slices.Repeat([]string{bookOf(7).price()}, 3), prices)
	c.wantQuiet()
}

func TestStoredSets(t *testing.T) {
	s, dir := newSite(t), t.TempDir()
	newCrawl(t, s, collyext.WithDir(dir)).learnBooks()

	t.Run("the same examples fetch nothing", func(t *testing.T) {
		before := s.requests.Load()
		newCrawl(t, s, collyext.WithDir(dir)).learnBooks()
		same(t, before, s.requests.Load())
	})
	t.Run("Load takes the decimal mark from the stored labels", func(t *testing.T) {
		type priced struct {
			Price float64 `heal:"price"`
		}
		c := newCrawl(t, s, collyext.WithFS(os.DirFS(dir)))
		x, err := collyext.Load[priced](t.Context(), c.h, "book", nil)
		if err != nil {
			t.Fatal(err)
		}
		got, err := x.Extract(&colly.Response{Body: []byte(strings.Replace(bookPage(7), bookOf(7).price(), "1.299 €", 1))})
		same(t, []priced{{1299}}, got)
		if c.wait(); err != nil {
			t.Error(err)
		}
	})
	t.Run("other examples are learnt", func(t *testing.T) {
		before, c := s.requests.Load(), newCrawl(t, s, collyext.WithDir(dir))
		x, err := collyext.Learn[book](t.Context(), c.h, "book", bookPages, bookExamples(s)[1:]...)
		gather(c, x, err)
		same(t, before+2, s.requests.Load())
	})
	t.Run("a missing set", func(t *testing.T) {
		if _, err := collyext.Load[book](t.Context(), newCrawl(t, s, collyext.WithDir(dir)).h, "film", nil); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("error = %v", err)
		}
	})
	t.Run("a damaged set is left alone", func(t *testing.T) {
		file := filepath.Join(dir, "book.json")
		if err := os.WriteFile(file, []byte("<<<<<<< HEAD"), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := collyext.Learn[book](t.Context(), newCrawl(t, s, collyext.WithDir(dir)).h, "book", nil, bookExamples(s)...)
		if left, _ := os.ReadFile(file); !errors.Is(err, robust.ErrDamaged) || string(left) != "<<<<<<< HEAD" {
			t.Errorf("error = %v, file = %q", err, left)
		}
	})
}

// A release with another digest would learn every stored set afresh, and drop its repairs.
func TestTheExamplesDigestNeverChanges(t *testing.T) {
	type film struct {
		Title string   `heal:"title"`
		Tags  []string `heal:"tags"`
	}
	store := heal.Memory()
	c := newCrawl(t, nil, collyext.WithStore(store))
	x, err := collyext.Learn[film](t.Context(), c.h, "film", nil, collyext.Example{
		URL:    "https://reader:secret@films.test/1",
		Body:   []byte("<h1>Alien</h1>\r\n<ul><li>space<li>horror</ul><p><b>18:00</b></p>"),
		Labels: collyext.Labels{"title": "Alien", "tags": []string{"space", "horror"}},
	})
	gather(c, x, err)
	c.wait()
	set, err := heal.Load(t.Context(), store, "film")
	if err != nil {
		t.Fatal(err)
	}
	same(t, "examples sha256:c9052cd48ef7f9d5f41a348d99683db63fc559c91bfd802af9afe36fbdd346c0", set.Source())
}

func TestAFailedSaveDoesNotEndTheCrawl(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	c := newCrawl(t, newSite(t), collyext.WithDir(filepath.Join(file, "wrappers")))
	_, books := c.learnBooks()
	c.visit("book", 4, 6)
	same(t, booksOf(4, 6), *books)
	same(t, 1, len(c.errs))
}

func TestBadExamples(t *testing.T) {
	s := newSite(t)
	s.serve("/gone", http.StatusGone, "text/html", bookPage(1))
	for want, spoil := range map[string]func(*collyext.Example){
		`field "title" on URL/book/1: label is not on the page`: func(e *collyext.Example) { e.Labels["title"] = "The Amber Fairy Boat" },
		`field "titel" on URL/book/1: the struct has no field`:  func(e *collyext.Example) { e.Labels["titel"] = "x" },
		`field "price" on URL/book/1: a label is text`:          func(e *collyext.Example) { e.Labels["price"] = 10.5 },
		`reading "free" as float64`:                             func(e *collyext.Example) { e.Labels["price"] = "free" },
		`the decimal mark is not known`:                         func(e *collyext.Example) { e.Labels["price"] = "1.299" },
		`wants a list of values, but the label is one value`:    func(e *collyext.Example) { e.Labels["topics"] = "sea" },
		`field "author": no example has a value for it`:         func(e *collyext.Example) { delete(e.Labels, "author") },
		`URL/gone: status 410`:                                  func(e *collyext.Example) { e.URL = s.URL + "/gone" },
		`example 1 has no URL, File or Body`:                    func(e *collyext.Example) { e.URL = "" },
		`nowhere.html`:                                          func(e *collyext.Example) { e.File = "nowhere.html" },
	} {
		example := bookExamples(s)[0]
		spoil(&example)
		_, err := collyext.Learn[book](t.Context(), newCrawl(t, s).h, "book", nil, example)
		if want = strings.Replace(want, "URL/", s.URL+"/", 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}

func TestANameServesOneSet(t *testing.T) {
	c := newCrawl(t, newSite(t))
	c.learnBooks()
	_, err := collyext.Load[book](t.Context(), c.h, "book", nil)
	c.h.Pages("book", nil).OnHTML("h1", func(*collyext.HTMLElement) {})
	if pagesErr := c.h.Wait(t.Context()); err == nil || pagesErr == nil {
		t.Errorf("errors = %v, %v", err, pagesErr)
	}
}

func TestLearningStopsWithItsContext(t *testing.T) {
	c := newCrawl(t, newSite(t))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := collyext.Learn[book](ctx, c.h, "book", nil, bookExamples(c.site)...); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}

func TestAttachServesAClone(t *testing.T) {
	c := newCrawl(t, newSite(t))
	_, books := c.learnBooks()
	detail := c.c.Clone()
	detail.Async = true
	c.h.Attach(detail)
	c.h.Attach(detail)
	c.c.OnHTML("a.title", func(e *colly.HTMLElement) { _ = detail.Visit(e.Request.AbsoluteURL(e.Attr("href"))) })
	c.visit("shelf", 1, 1)
	same(t, booksOf(1, perShelf), *books, byTitle)
}

func TestExtractInACallbackReadsEachPageOnce(t *testing.T) {
	c := newCrawl(t, newSite(t))
	x, err := collyext.Learn[book](t.Context(), c.h, "book", bookPages, bookExamples(c.site)...)
	if err != nil {
		t.Fatal(err)
	}
	var books []book
	c.c.OnResponse(func(r *colly.Response) {
		found, _ := x.Extract(r)
		books = append(books, found...)
	})
	c.visit("book", 4, 6)
	same(t, booksOf(4, 6), books)
	same(t, 3, c.h.Stats()["book"].Pages)

	_, err = x.Extract(&colly.Response{StatusCode: http.StatusForbidden, Body: []byte(bookPage(4))})
	if failure, ok := errors.AsType[*collyext.Failure](err); !ok || failure.Fields["title"].Status != robust.Failed {
		t.Errorf("error = %v", err)
	}
	c.wantQuiet()
}

func TestScopes(t *testing.T) {
	scope := collyext.Paths("/", "/book/*", "docs/**.html")
	for path, want := range map[string]bool{
		"": true, "/?q=1": true, "/book/1": true, "/book/1/": true, "/docs/a/b.html": true, "/book/": false, "/book/1/reviews": false, "/docs/axhtml": false,
	} {
		address, _ := url.Parse("https://books.example" + path)
		r := &colly.Response{Request: &colly.Request{URL: address}}
		if scope(r) != want || !collyext.URLs(regexp.MustCompile(`^https://books\.`))(r) || collyext.URLs(regexp.MustCompile(`^/`))(r) {
			t.Errorf("%q: want %v", path, want)
		}
	}
}

func TestAConfidenceInPercentIsAMistake(t *testing.T) {
	if err := newCrawl(t, nil, collyext.WithMinConfidence(80)).h.Wait(t.Context()); err == nil {
		t.Error("no error")
	}
}

func TestARedirectOutOfScopeIsAFailure(t *testing.T) {
	s := newSite(t)
	s.serve("/login", http.StatusOK, "text/html", layout("Log in", "<h1>Log in</h1>"))
	for from, to := range map[string]string{"/book/a": "/login", "/book/b": "/login", "/book/c": "/book/7", "/book/d": "/book/7"} {
		s.Handle(from, http.RedirectHandler(to, http.StatusFound))
	}
	c := newCrawl(t, s)
	c.c.AllowURLRevisit = false
	_, books := c.learnBooks()
	for _, name := range []string{"a", "b", "c", "d"} {
		_ = c.c.Visit(s.URL + "/book/" + name)
	}
	c.wait()
	same(t, booksOf(7, 7), *books)
	var failed []string
	for _, f := range c.failures {
		failed = append(failed, strings.ReplaceAll(f.Error(), s.URL, ""))
	}
	same(t, []string{
		"book on /book/a: page refused: it redirects to /login, which is out of scope",
		"book on /book/b: page refused: it redirects to /login, which is out of scope",
	}, failed)
}
