package collyext_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/unstable"
)

// restyle leaves no wrapper of the price standing that goes by its class, tag or parent.
var restyle = []string{
	`<p class="buy">Price: <span class="price">`, `<div class="offer"><i>Price:</i> <b class="cost">`,
	" €</span></p>", " €</b></div>",
}

// rebuild keeps nothing of a book's page but its values.
func rebuild(page string) string {
	var id int
	_, _ = fmt.Sscanf(page[strings.LastIndex(page, `/book/`):], "/book/%d", &id)
	b := bookOf(id - 1)
	return fmt.Sprintf(`<html><head><title>Folio</title></head><body><nav><a href="/">Folio</a></nav><main><section class="x1">
<div class="x2"><u class="x3">%s</u></div><div class="x4"><s class="x5">%s</s><div class="x6">%s</div>%s</div>
<div class="x8"><kbd>%s</kbd></div></section></main><footer>Folio sends books anywhere.</footer></body></html>`,
		b.price(), b.Author, b.Title, unlessEmpty(`<var class="x7">%s</var>`, b.series()), strings.Join(b.Topics, "</kbd> <kbd>"))
}

func TestAFallbackIsReportedOnEveryPageAndLoggedOnce(t *testing.T) {
	c := newCrawl(t, newSite(t), collyext.WithRepair(heal.Off))
	_, books := c.learnBooks()
	c.site.replace(restyle...)
	c.visit("book", 4, 13)
	same(t, booksOf(4, 13), *books)
	prices := 0
	for _, f := range c.fallbacks {
		if f.Field == "price" && f.Value.Wrapper != "" && f.Value.Confidence > 0 {
			prices++
		}
	}
	same(t, 10, prices)
	if n := strings.Count(c.log.String(), "field=price"); n < 1 || n > 2 { // fallback and relocated are two pieces of news
		t.Errorf("the price was logged %d times", n)
	}
	same(t, 0, len(c.heals))
}

func TestRepairModes(t *testing.T) {
	tests := map[string]struct {
		option             collyext.Option
		repaired, proposed bool
	}{
		"repair":      {option: collyext.WithRepair(heal.Repair), repaired: true},
		"report only": {option: collyext.WithRepair(heal.ReportOnly), proposed: true},
		"frozen":      {option: collyext.WithFrozen("book", "title", "author", "price", "series", "topics")},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			c := newCrawl(t, newSite(t), test.option)
			c.learnBooks()
			c.site.replace(restyle...)
			c.visit("book", 4, 13)
			same(t, test.repaired, c.h.Stats()["book"].Revision > 1)
			same(t, test.repaired || test.proposed, len(c.heals) > 0)
			for _, e := range c.heals {
				if e.Proposed != test.proposed || len(e.Revision.Changes) == 0 || e.Revision.Reason == "" || len(e.Failed) > 0 {
					t.Errorf("event = %+v", e)
				}
			}
		})
	}
}

func TestStrictModeAndLeastConfidence(t *testing.T) {
	for want, option := range map[error]collyext.Option{collyext.ErrStrict: collyext.WithStrict(), collyext.ErrNoValue: collyext.WithMinConfidence(0.99999)} {
		c := newCrawl(t, newSite(t), option, collyext.WithRepair(heal.Off))
		_, books := c.learnBooks()
		c.site.replace(restyle...)
		c.visit("book", 4, 4)
		if len(*books) != 0 || len(c.failures) != 1 || !errors.Is(c.failures[0], want) {
			t.Errorf("books = %v, failures = %v; want %v", *books, c.failures, want)
		}
	}
}

func TestARebuiltSiteIsRelearntThroughTheUsersCollector(t *testing.T) {
	s := newSite(t)
	s.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if cookie, err := r.Cookie("session"); err != nil || cookie.Value != "s3cret" || r.Header.Get("X-Key") != "k" {
			http.Error(w, "who are you?", http.StatusForbidden)
			return
		}
		s.ServeHTTP(w, r)
	})
	setUp := func(c *colly.Collector) { c.OnRequest(func(r *colly.Request) { r.Headers.Set("X-Key", "k") }) }
	c := newCrawl(t, s, collyext.WithFetchSetup(setUp), collyext.WithMinConfidence(0.9))
	c.c.Async, c.c.AllowURLRevisit = true, false
	setUp(c.c)
	if err := c.c.SetCookies(s.URL, []*http.Cookie{{Name: "session", Value: "s3cret"}}); err != nil {
		t.Fatal(err)
	}
	_, books := c.learnBooks()
	c.h.OnHeal(func(e *collyext.Heal) {
		for _, request := range e.Failed {
			if err := request.Retry(); err != nil {
				t.Error(err)
			}
		}
	})
	c.visit("book", 1, 10)
	s.change(rebuild)
	c.visit("book", 11, 40)
	same(t, booksOf(1, 40), *books, byTitle)
	if len(c.failures) == 0 {
		t.Error("nothing failed, so nothing was retried")
	}
}

func TestARepairFetchesOnlyWhatRobotsRulesAllow(t *testing.T) {
	for _, ignored := range []bool{true, false} {
		s := newSite(t)
		s.serve("/robots.txt", http.StatusOK, "text/plain", "User-agent: *\nAllow: /book/7\nDisallow: /book/\n")
		var forbidden atomic.Int64
		s.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/robots.txt" && !strings.HasPrefix(r.URL.Path, "/book/7") {
				forbidden.Add(1)
			}
			s.ServeHTTP(w, r)
		})
		c := newCrawl(t, s, collyext.WithMinConfidence(0.9))
		c.learnBooks()
		forbidden.Store(0)

		c.c.IgnoreRobotsTxt = ignored
		s.change(rebuild)
		c.visit("book", 70, 79)
		if n := forbidden.Load(); (n > 0) != ignored {
			t.Errorf("with IgnoreRobotsTxt = %t, %d example pages were fetched again", ignored, n)
		}
	}
}

func TestARepairFetchesWithinTheCollectorsLimit(t *testing.T) {
	const delay = 30 * time.Millisecond
	s := newSite(t)
	c := newCrawl(t, s, collyext.WithMinConfidence(0.9))
	c.learnBooks()

	var mu sync.Mutex
	var arrivals []time.Time
	s.change(func(page string) string {
		mu.Lock()
		defer mu.Unlock()
		arrivals = append(arrivals, time.Now())
		return rebuild(page)
	})
	if err := c.c.Limit(&colly.LimitRule{DomainGlob: "*", Parallelism: 1, Delay: delay}); err != nil {
		t.Fatal(err)
	}
	c.visit("book", 70, 75)
	if len(arrivals) < 6+2 {
		t.Fatalf("%d requests for 6 visits: want two examples fetched again", len(arrivals))
	}
	for i := 1; i < len(arrivals); i++ {
		if gap := arrivals[i].Sub(arrivals[i-1]); gap < delay { // load can only widen it
			t.Errorf("request %d came %v after the one before, want at least %v", i+1, gap, delay)
		}
	}
}

func TestValidatorsTakePartInJudging(t *testing.T) {
	c := newCrawl(t, newSite(t))
	x, books := c.learnBooks()
	err := x.Validate("author", func(text string) error {
		if text == bookOf(5).Author {
			return errors.New("a pen name")
		}
		return nil
	})
	if err != nil || x.Validate("auhtor", nil) == nil {
		t.Errorf("error = %v, want one for the misspelt field only", err)
	}
	c.visit("book", 4, 5)
	same(t, booksOf(4, 4), *books)
	if len(c.failures) != 1 || c.failures[0].Item.(book).Title != bookOf(5).Title {
		t.Errorf("failures = %v", c.failures)
	}
}

func TestAFieldThatIsGoneFromEveryPage(t *testing.T) {
	c := newCrawl(t, newSite(t))
	_, books := c.learnBooks()
	c.visit("book", 1, 15)
	series := regexp.MustCompile(`<p class="part">.*?</p>`)
	c.site.change(func(page string) string { return series.ReplaceAllString(page, "") })
	c.visit("book", 16, 60)
	if len(*books) != 60 || len(c.absences) != 1 || c.absences[0].Field != "series" {
		t.Errorf("%d books, absences = %v", len(*books), c.absences)
	}
	same(t, 10, c.h.Stats()["book"].Fields["series"][robust.Primary])
}

func TestARequestMadeByHandIsNotListedForARetry(t *testing.T) {
	c := newCrawl(t, newSite(t))
	books, _ := c.learnBooks()
	c.site.change(rebuild)
	address := &url.URL{Scheme: "https", Host: "books.test", Path: "/book/7"}
	if _, err := books.Extract(&colly.Response{Request: &colly.Request{URL: address}, Body: []byte(rebuild(bookPage(7)))}); err == nil {
		t.Fatal("the rebuilt page does not fail")
	}
	c.wait()
	if len(c.heals) != 1 || len(c.heals[0].Failed) != 0 {
		t.Errorf("got %+v", c.heals)
	}
}

func TestACrawlersOwnSelectorIsAskedAbout(t *testing.T) {
	for name, answerTo := range map[string]func(heal.Matter) heal.Answer{
		"by a value": func(q heal.Matter) heal.Answer {
			return heal.Answer{ID: q.ID, Value: &robust.Label{Text: bookOf(11).Author}}
		},
		"by a column": func(q heal.Matter) heal.Answer {
			columns := q.Fields[0].Columns
			i := slices.IndexFunc(columns, func(c heal.Column) bool { return c.Values[0][0].Text == bookOf(11).Author })
			return heal.Answer{ID: q.ID, Column: columns[i].ID}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, store := newSite(t), heal.Memory()
			c := newCrawl(t, s, collyext.WithStore(store), collyext.WithFetchSetup(func(clone *colly.Collector) {
				clone.OnRequest((*colly.Request).Abort) // known values would settle it
			}))
			var author string
			c.h.Pages("book", nil).OnHTML("div.book", func(e *collyext.HTMLElement) { author = e.ChildText("a.author") })
			c.visit("book", 1, 4)
			s.change(func(page string) string {
				return regexp.MustCompile(`<p class="by">by <a class="author" href="(.*?)">(.*?)</a></p>`).ReplaceAllString(page, `<div><i>Finn Aldous</i></div><div><b>$2</b></div>`)
			})
			c.visit("book", 11, 11)
			desk := heal.Desk{Store: store, Name: "book"}
			open, err := desk.Matters(t.Context())
			if err != nil || len(open) == 0 || open[0].Revision != 0 {
				t.Fatalf("got %+v: %v", open, err)
			}
			if _, err := desk.Settle(t.Context(), answerTo(open[0])); err != nil {
				t.Fatal(err)
			}
			next := newCrawl(t, s, collyext.WithStore(store))
			next.h.Pages("book", nil).OnHTML("div.book", func(e *collyext.HTMLElement) { author = e.ChildText("a.author") })
			next.visit("book", 12, 12)
			same(t, bookOf(12).Author, author)
		})
	}
}

// offers is a list under Pages. read returns what a night's callbacks get for the price.
type offers struct {
	*site
	t     *testing.T
	store heal.Store
}

func (o offers) read(first int, list, row string) (prices []string) {
	c := newCrawl(o.t, o.site, collyext.WithStore(o.store))
	c.h.Pages("offers", nil).OnHTML("div.card", func(e *collyext.HTMLElement) {
		_ = e.ChildText("h2.name")
		prices = append(prices, e.ChildText("span.price"))
	})
	for page := first; page < first+5; page++ {
		var rows strings.Builder
		for n := 5 * page; n < 5*page+5; n++ {
			rows.WriteString(strings.NewReplacer("{name}", bookOf(n).Title, "{price}", bookOf(n).price(), "{other}", bookOf(3*n+1).price()).Replace(row))
		}
		path := fmt.Sprint("/offers/", page)
		o.serve(path, http.StatusOK, "text/html", layout("Offers", fmt.Sprintf(list, rows.String())))
		same(o.t, nil, c.c.Visit(o.URL+path))
	}
	c.wait()
	return prices
}

func newOffers(t *testing.T) (offers, heal.Desk) {
	o := offers{newSite(t), t, heal.Memory()}
	o.read(1, `<div class="grid">%s</div>`, `<div class="card"><h2 class="name">{name}</h2><span class="price">{price}</span></div>`)
	return o, heal.Desk{Store: o.store, Name: "offers"}
}

func firstMatter(t *testing.T, desk heal.Desk, isQuestion bool) heal.Matter {
	t.Helper()
	all, err := desk.Matters(t.Context())
	i := slices.IndexFunc(all, func(m heal.Matter) bool { return isQuestion == (m.Revision == 0) })
	if i < 0 {
		t.Fatalf("got %d other matters: %v", len(all), err)
	}
	return all[i]
}

func TestAReviewOverrulesTheTemplate(t *testing.T) {
	const list, row = `<div class="x1">%s</div>`, `<div class="x2"><h2 class="x3">{name}</h2><span class="x4">{other}</span><p class="full">Guests <b>{price}</b></p></div>`
	o, desk := newOffers(t)
	o.read(10, list, row)
	_, err := desk.Settle(t.Context(), heal.Answer{ID: firstMatter(t, desk, false).ID, Reject: true, Field: "div.card/span.price"})
	same(t, nil, err)
	same(t, make([]string, 25), o.read(20, list, row))

	q := firstMatter(t, desk, true)
	_, err = desk.Settle(t.Context(), heal.Answer{ID: q.ID, Value: &robust.Label{Text: q.Pages[0].Tree.Text(unstable.NewPointer(q.Pages[0]).At("//p/b")), At: "(//p/b)[1]"}})
	same(t, nil, err)
	same(t, bookOf(150).price(), o.read(30, list, row)[0])
}

func TestAnInnerSelectorIsAskedAbout(t *testing.T) {
	o, desk := newOffers(t)
	for _, first := range []int{10, 20} {
		o.read(first, `<table><tr><th>Book<th>Members<th>Guests</tr>%s</table>`, `<tr><td>{name}<td>{other}<td>{price}`)
	}
	same(t, "div.card/span.price", firstMatter(t, desk, true).Fields[0].Field)
}
