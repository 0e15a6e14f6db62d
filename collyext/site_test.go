package collyext_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gocolly/colly/v2"
	"go.uber.org/goleak"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/robust/heal"
)

func TestMain(m *testing.M) {
	http.DefaultTransport.(*http.Transport).DisableKeepAlives = true
	goleak.VerifyTestMain(m)
}

// A book is the truth behind the test site's pages.
type book struct {
	Title  string   `heal:"title"`
	Author string   `heal:"author"`
	Price  float64  `heal:"price"`
	Series *string  `heal:"series"`
	Topics []string `heal:"topics"`
}

func bookOf(id int) book {
	pick := func(words string, n int) string { all := strings.Fields(words); return all[n%len(all)] }
	b := book{
		Title:  "The " + pick("Silent Amber Hollow Ninth Winter Salt Paper", id) + " " + pick("Orchard Ferry Archive Lantern Meridian Garden Tide Bridge Engine Coast Atlas", id),
		Author: pick("Ada Bram Cleo Dev Edda", id) + " " + pick("Marsh Okoro Lindqvist Varga Tanaka Quill", id),
		Price:  float64(7+id*3%40) + 0.5,
		Topics: []string{pick("travel history crime science", id), pick("sea family war music letters", id)},
	}
	if id%3 != 0 {
		b.Series = new(pick("Northern Harbour Clockwork Lowland", id) + " Tales")
	}
	return b
}

func (b book) price() string { return strings.Replace(fmt.Sprintf("%.2f €", b.Price), ".", ",", 1) }

func (b book) series() string {
	if b.Series == nil {
		return ""
	}
	return *b.Series
}

func unlessEmpty(format, text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf(format, text)
}

func layout(title, content string) string {
	return `<!DOCTYPE html><html><head><title>` + title + ` - Folio</title></head><body>
<div id="top"><a href="/">Folio</a> <ul class="menu"><li><a href="/new">New</a></li><li><a href="/help">Help</a></li></ul></div>
<div id="main">` + content + `</div><div id="foot"><p>Folio sends books anywhere.</p></div></body></html>`
}

func bookPage(id int) string {
	b := bookOf(id)
	return layout(b.Title, fmt.Sprintf(`<div class="book"><h1 class="title">%s</h1>
<p class="by">by <a class="author" href="/author/%d">%s</a></p>%s
<p class="buy">Price: <span class="price">%s</span></p>
<h3>Topics</h3><ul class="topics"><li>%s</li></ul></div>
<div class="also"><h3>Readers also bought</h3><a href="/book/%d">%s</a></div>`,
		b.Title, id%30, b.Author, unlessEmpty(`<p class="part">Series: <em class="series">%s</em></p>`, b.series()),
		b.price(), strings.Join(b.Topics, "</li><li>"), id+1, bookOf(id+1).Title))
}

const shelves, perShelf = 5, 6

func shelfPage(n int) string {
	var cards strings.Builder
	for id := (n-1)*perShelf + 1; id <= n*perShelf; id++ {
		b := bookOf(id)
		fmt.Fprintf(&cards, `<div class="card"><h2><a class="title" href="/book/%d">%s</a></h2> <span class="author">%s</span> <span class="price">%s</span>%s</div>`+"\n",
			id, b.Title, b.Author, b.price(), unlessEmpty(` <em class="series">%s</em>`, b.series()))
	}
	pager := ""
	if n > 1 {
		pager += fmt.Sprintf(`<a class="prev" href="/shelf/%d">Previous</a> `, n-1)
	}
	if n < shelves {
		pager += fmt.Sprintf(`<a class="next" href="/shelf/%d">Next</a>`, n+1)
	}
	return layout(fmt.Sprint("Shelf ", n), fmt.Sprintf(`<h1>Shelf %d</h1><div class="cards">%s</div><div class="pager">%s</div>`, n, &cards, pager))
}

func stockPage(n int) string {
	var rows strings.Builder
	for id := (n-1)*perShelf + 1; id <= n*perShelf; id++ {
		b := bookOf(id)
		fmt.Fprintf(&rows, "<tr><td>%s</td><td>%s</td><td>%s</td></tr>\n", b.Title, b.Author, b.price())
	}
	return layout(fmt.Sprint("Stock ", n), `<h1>Stock</h1><table id="stock"><thead><tr><th>Title</th><th>Author</th><th>Price</th></tr></thead><tbody>`+rows.String()+`</tbody></table>`)
}

// A site serves /book/N, /shelf/N and /stock/N, through an edit that a test can change.
type site struct {
	*httptest.Server
	*http.ServeMux
	edit     atomic.Pointer[func(string) string]
	requests atomic.Int64
}

func startSite() *site {
	s := &site{ServeMux: http.NewServeMux()}
	s.replace()
	for kind, page := range map[string]func(int) string{"book": bookPage, "shelf": shelfPage, "stock": stockPage} {
		s.HandleFunc("/"+kind+"/{n}", func(w http.ResponseWriter, r *http.Request) {
			s.requests.Add(1)
			n, _ := strconv.Atoi(r.PathValue("n"))
			w.Header().Set("Content-Type", "text/html")
			_, _ = w.Write([]byte((*s.edit.Load())(page(n))))
		})
	}
	s.Server = httptest.NewServer(s.ServeMux)
	return s
}

func newSite(t *testing.T) *site {
	s := startSite()
	t.Cleanup(s.Close)
	return s
}

func (s *site) change(edit func(string) string) { s.edit.Store(&edit) }

func (s *site) replace(pairs ...string) { s.change(strings.NewReplacer(pairs...).Replace) }

// serve adds a page of its own.
func (s *site) serve(path string, status int, contentType, body string) {
	s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	})
}

// A crawl is a collector and its extension, with all that they reported.
type crawl struct {
	*testing.T
	site *site
	c    *colly.Collector
	h    *collyext.Extension

	mu        sync.Mutex
	log       bytes.Buffer
	fallbacks []*collyext.Fallback
	failures  []*collyext.Failure
	heals     []*collyext.Heal
	absences  []*collyext.Absence
	doubts    []*collyext.Doubt
	errs      []error
}

func newCrawl(t *testing.T, s *site, options ...collyext.Option) *crawl {
	c := &crawl{T: t, site: s, c: colly.NewCollector(colly.AllowURLRevisit())}
	defaults := []collyext.Option{collyext.WithStore(heal.Memory()), collyext.WithLogger(slog.New(slog.NewTextHandler(&c.log, nil)))}
	c.h = collyext.New(c.c, append(defaults, options...)...)
	c.h.OnFallback(collect(&c.mu, &c.fallbacks))
	c.h.OnFailure(collect(&c.mu, &c.failures))
	c.h.OnHeal(collect(&c.mu, &c.heals))
	c.h.OnAbsence(collect(&c.mu, &c.absences))
	c.h.OnDoubt(collect(&c.mu, &c.doubts))
	c.h.OnError(collect(&c.mu, &c.errs))
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("\n" + c.log.String())
		}
	})
	return c
}

func collect[E any](mu *sync.Mutex, events *[]E) func(E) {
	return func(e E) {
		mu.Lock()
		defer mu.Unlock()
		*events = append(*events, e)
	}
}

// visit gets pages first to last of a kind, and waits.
func (c *crawl) visit(kind string, first, last int) {
	c.Helper()
	for n := first; n <= last; n++ {
		if err := c.c.Visit(fmt.Sprintf("%s/%s/%d", c.site.URL, kind, n)); err != nil {
			c.Fatal(err)
		}
	}
	c.wait()
}

func (c *crawl) wait() {
	c.Helper()
	if err := c.h.Wait(c.Context()); err != nil {
		c.Fatal(err)
	}
}

func (c *crawl) wantQuiet() {
	c.Helper()
	if n := len(c.fallbacks) + len(c.failures) + len(c.heals) + len(c.absences) + len(c.doubts) + len(c.errs); n > 0 {
		c.Errorf("%d events on an unchanged site: %v %v", n, c.failures, c.errs)
	}
}

func booksOf(first, last int) []book {
	var books []book
	for id := first; id <= last; id++ {
		books = append(books, bookOf(id))
	}
	return books
}
