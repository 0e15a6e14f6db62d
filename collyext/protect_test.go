package collyext_test

import (
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/PuerkitoBio/goquery"
	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/collyext/internal/redistest"
	"github.com/collyheal/collyheal/collyext/redisstore"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

// cardLine is a helper that knows only goquery.
func cardLine(card *goquery.Selection) string {
	return strings.Join([]string{card.Find("a.title").AttrOr("href", ""), card.Find("span.author").Text(), card.Find("span.price").Text(), card.Find("em.series").Text()}, "|")
}

// protectedCards is [crawl.cards] in plain colly.
func (c *crawl) protectedCards() *[]string {
	lines := new([]string)
	c.h.Protect("shelf", collyext.Paths("/shelf/*"))
	c.c.OnHTML("div.card", func(e *colly.HTMLElement) { collect(&c.mu, lines)(cardLine(e.DOM)) })
	return lines
}

// protected returns a store in which protectedCards has learnt the unchanged site.
func protected(t *testing.T, s *site, store collyext.Option) collyext.Option {
	c := newCrawl(t, s, store)
	lines := c.protectedCards()
	c.visit("shelf", 1, shelves)
	same(t, cardLines(shelves), *lines)
	c.wantQuiet()
	if err := c.h.Verdict(t.Context()); err != nil {
		t.Error(err)
	}
	return store
}

func inMemory() collyext.Option { return collyext.WithStore(heal.Memory()) }

// hashed gives every class and id a name that depends on the build.
func hashed(build string) func(string) string {
	names := regexp.MustCompile(`(class|id)="(\w+)"`)
	return func(page string) string {
		return names.ReplaceAllStringFunc(page, func(attribute string) string {
			parts := names.FindStringSubmatch(attribute)
			return fmt.Sprintf(`%s="x%x"`, parts[1], crc32.ChecksumIEEE([]byte(build+parts[2])))
		})
	}
}

func TestProtectThroughSeveralRedesigns(t *testing.T) {
	for name, open := range map[string]func(*testing.T) heal.Store{
		"memory": func(*testing.T) heal.Store { return heal.Memory() },
		"folder": func(t *testing.T) heal.Store { return heal.Dir(t.TempDir()) },
		"Redis": func(t *testing.T) heal.Store {
			store, _, err := redisstore.Open(redistest.Start(t).URL)
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = store.Close() })
			return store
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			store := protected(t, s, collyext.WithStore(open(t)))
			for _, build := range []string{"first", "second", "third"} {
				s.change(hashed(build))
				c := newCrawl(t, s, store)
				c.c.Async = true
				lines := c.protectedCards()
				c.visit("shelf", 1, shelves)
				same(t, slices.Sorted(slices.Values(cardLines(shelves))), slices.Sorted(slices.Values(*lines)))
				same(t, 0, len(c.failures))
				same(t, map[robust.Status]int64{robust.Relocated: shelves}, c.h.Stats()["shelf"].Fields["span.price"])
				same(t, 1, strings.Count(c.log.String(), "was=span.price"))
			}
		})
	}
}

func TestProtectReadsAnEmbeddedTemplate(t *testing.T) {
	s, dir := newSite(t), t.TempDir()
	protected(t, s, collyext.WithDir(dir))
	s.change(hashed("new"))
	c := newCrawl(t, s, collyext.WithFS(os.DirFS(dir)))
	lines := c.protectedCards()
	c.visit("shelf", 1, 2)
	same(t, cardLines(2), *lines)
}

func TestProtectReportsWhatItRestoredAndWhatIsLost(t *testing.T) {
	s := newSite(t)
	c := newCrawl(t, s, protected(t, s, inMemory()))
	lines := c.protectedCards()
	c.c.OnHTML("div.card > .price", func(*colly.HTMLElement) {})
	s.change(func(page string) string {
		return regexp.MustCompile(`<span class="price">.*?</span>`).ReplaceAllString(strings.ReplaceAll(page, `"card"`, `"tile"`), "")
	})
	c.visit("shelf", 1, shelves)
	if len(*lines) != shelves*perShelf || strings.Contains(strings.Join(*lines, ""), "€") {
		t.Errorf("lines = %q", *lines)
	}
	if f := c.fallbacks; len(f) != shelves || f[0].Field != "div.card" || f[0].Replacement.CSS != "div.tile" {
		t.Errorf("fallbacks = %+v", f)
	}
	if f := c.failures; len(f) != shelves || !errors.Is(f[0], collyext.ErrNoValue) || f[0].Fields["span.price"].Status != robust.Failed {
		t.Errorf("failures = %v", f)
	}
	if !strings.Contains(c.failures[0].Error(), "`div.card > .price`") || !strings.Contains(c.log.String(), "selector=div.card was=div.card") {
		t.Errorf("the crawler's selectors are not named in %v, or in the log", c.failures[0])
	}
	if err := c.h.Verdict(t.Context()); err == nil || !strings.Contains(err.Error(), "span.price") {
		t.Errorf("verdict = %v", err)
	}
}

func TestProtectNoticesAValueThatHasJustGone(t *testing.T) {
	s := newSite(t)
	c := newCrawl(t, s, protected(t, s, inMemory()))
	c.protectedCards()
	s.change(func(page string) string {
		return regexp.MustCompile(`<span class="price">.*?</span>`).ReplaceAllString(page, "")
	})
	c.visit("shelf", 1, shelves)
	if err := c.h.Verdict(t.Context()); err == nil || !strings.Contains(err.Error(), "span.price") || len(c.absences) != 1 {
		t.Errorf("verdict = %v, absences = %v", err, c.absences)
	}
}

func TestProtectKeepsUpdatedSelectorsWorking(t *testing.T) {
	s := newSite(t)
	c := newCrawl(t, s, protected(t, s, inMemory()))
	s.replace(`class="card"`, `class="tile"`, `<span class="price">`, `<div class="deal"><b class="sum">`, "€</span>", "€</b></div>")
	var got, want []string
	c.h.Protect("shelf", nil)
	c.c.OnHTML("div.tile", func(e *colly.HTMLElement) { got = append(got, e.ChildText("div.deal > b"), e.ChildText(".price")) })
	c.visit("shelf", 1, 1)
	for _, b := range booksOf(1, perShelf) {
		want = append(want, b.price(), b.price())
	}
	same(t, want, got)
}

// Only a crawler's own selectors can show that a new level must go. This fails if colly's fields change, so that they cannot be read.
func TestProtectSeesTheCollectorsSelectors(t *testing.T) {
	s := newSite(t)
	c := newCrawl(t, s, protected(t, s, inMemory()))
	s.replace(`<span class="price">`, `<div><span class="cost">`, "€</span>", "€</span></div>")
	var prices []string
	c.h.Protect("shelf", nil)
	c.c.OnHTML("div.card > span.price", func(e *colly.HTMLElement) { prices = append(prices, e.Text) })
	c.visit("shelf", 1, 1)
	same(t, perShelf, len(prices))
}

func TestProtectUnderStrictRestoresNothing(t *testing.T) {
	s := newSite(t)
	store := protected(t, s, inMemory())
	s.replace(renamed...)
	for range 2 { // the change does not become the usual
		c := newCrawl(t, s, store, collyext.WithStrict())
		lines := c.protectedCards()
		c.visit("shelf", 1, 2)
		if len(*lines) > 0 || len(c.fallbacks) > 0 || len(c.failures) != 2 || !errors.Is(c.failures[0], collyext.ErrStrict) {
			t.Errorf("lines = %q, failures = %v", *lines, c.failures)
		}
	}
}

func TestProtectRefusesOtherPages(t *testing.T) {
	s := newSite(t)
	s.serve("/shelf/blocked", http.StatusOK, "text/html", `<div class="box"><h2><a href="/why">Why am I here?</a></h2><span>Wait</span> <span>10,00 s</span></div>`)
	s.serve("/shelf/busy", http.StatusServiceUnavailable, "text/html", hashed("new")(shelfPage(1)))
	s.serve("/shelf/book", http.StatusOK, "text/html", bookPage(1))
	store := protected(t, s, inMemory())
	for _, page := range []string{"blocked", "busy", "book"} {
		c := newCrawl(t, s, store)
		c.c.ParseHTTPErrorResponse = true
		lines := c.protectedCards()
		_ = c.c.Visit(s.URL + "/shelf/" + page)
		if c.wait(); len(*lines) > 0 || len(c.fallbacks) > 0 || len(c.failures) != 1 || !errors.Is(c.failures[0], collyext.ErrRefused) {
			t.Errorf("%s: lines = %q, failures = %v", page, *lines, c.failures)
		}
	}
}

func TestProtectWithClonesAndScopes(t *testing.T) {
	s, store := newSite(t), inMemory()
	run := func() (titles []string) {
		c := newCrawl(t, s, store)
		detail := c.c.Clone()
		c.h.Protect("shelf", collyext.Paths("/shelf/*"))
		c.h.Attach(detail).Protect("book", bookPages)
		c.c.OnHTML("div.card a.title", func(e *colly.HTMLElement) { _ = detail.Visit(e.Request.AbsoluteURL(e.Attr("href"))) })
		detail.OnHTML("div.book", func(e *colly.HTMLElement) { titles = append(titles, e.DOM.Find("h1.title, span.price").Text()) })
		c.visit("stock", 1, 1) // out of scope
		c.visit("shelf", 1, 3)
		same(t, 0, len(c.failures))
		return titles
	}
	before := run()
	same(t, 3*perShelf, len(before))
	s.change(hashed("new"))
	same(t, before, run())
}

// With no scope, one template takes in each kind of page that the crawler's selectors are written for.
func TestProtectLearnsSeveralKindsOfPage(t *testing.T) {
	s, store := newSite(t), inMemory()
	run := func() (c *crawl, texts []string) {
		c = newCrawl(t, s, store)
		c.h.Protect("site", nil)
		c.c.OnHTML("div.card", func(e *colly.HTMLElement) { texts = append(texts, cardLine(e.DOM)) })
		c.c.OnHTML("div.book", func(e *colly.HTMLElement) { texts = append(texts, e.ChildText("span.price")) })
		c.visit("shelf", 1, shelves)
		c.visit("book", 1, 6)
		return c, texts
	}
	first, before := run()
	first.wantQuiet()
	second, again := run()
	second.wantQuiet()
	same(t, before, again)
	s.change(hashed("new"))
	_, after := run()
	same(t, before, after)
}

func TestProtectMistakes(t *testing.T) {
	c := newCrawl(t, newSite(t))
	c.c.OnHTML("h1", func(*colly.HTMLElement) {})
	c.h.Protect("late", nil)
	if !strings.Contains(c.log.String(), "Protect was called after OnHTML") {
		t.Error("no warning")
	}
	c.h.Pages("taken", nil)
	c.h.Protect("taken", nil)
	if err := c.h.Wait(t.Context()); err == nil || !strings.Contains(err.Error(), `"taken"`) {
		t.Errorf("error = %v", err)
	}
}

func TestTheVerdictSeesValuesDwindle(t *testing.T) {
	crawlers := map[string]func(*crawl){"Protect": func(c *crawl) { c.protectedCards() }, "Pages": func(c *crawl) { c.cards("span.price") }}
	for loss, change := range map[string]func(string) string{
		"prices are emptied": rewrite(`"price">[^<]*`, `"price">`),
		"most cards go":      rewrite(`(?s)(<div class="card">.*?</div>).*</div>\n`, "$1"),
	} {
		for name, register := range crawlers {
			t.Run(name+", "+loss, func(t *testing.T) {
				s, store := newSite(t), inMemory()
				night := func() error {
					c := newCrawl(t, s, store)
					register(c)
					c.visit("shelf", 1, shelves)
					return c.h.Verdict(t.Context())
				}
				same(t, nil, errors.Join(night(), night(), night()))
				if s.change(change); !errors.Is(night(), collyext.ErrSuspectRun) {
					t.Error("the run passes")
				}
			})
		}
	}
}

func TestPagesTakesNoDisabledLinkForTheNext(t *testing.T) {
	s, store := newSite(t), inMemory()
	night := func(last int) (links []string) {
		c := newCrawl(t, s, store)
		c.h.Pages("shelf", nil).OnHTML("a.next", func(e *collyext.HTMLElement) { links = append(links, e.Attr("href")) })
		c.visit("shelf", 2, last)
		return links
	}
	night(shelves - 1)
	s.change(rewrite(`class="next" href="[^"]*"`, `class="off" href="#"`))
	same(t, nil, night(2))
}

func TestProtectRebuildsNoPageForADetachedSelector(t *testing.T) {
	s := newSite(t)
	store := protected(t, s, inMemory())
	s.change(func(page string) string {
		return regexp.MustCompile(`<span class="price">(.*?)</span>`).ReplaceAllString(page, `<div class="offer"><b class="amount">$1</b></div>`)
	})
	c, prices := newCrawl(t, s, store), 0
	c.h.Protect("shelf", collyext.Paths("/shelf/*"))
	c.c.OnHTML("div.card > span.price", func(*colly.HTMLElement) {})
	c.c.OnHTMLDetach("div.card > span.price")
	c.c.OnHTML("div.card", func(e *colly.HTMLElement) { prices += e.DOM.Find(".offer > b").Length() })
	c.visit("shelf", 1, 1)
	if want := len(cardLines(1)); prices != want {
		t.Errorf("got %d prices in their new markup, want %d", prices, want)
	}
}

func TestProtectListsThePagesThatARenamingLostForARetry(t *testing.T) {
	s, store := newSite(t), inMemory()
	night := func(first, last int) (*crawl, map[string]string) {
		c, prices := newCrawl(t, s, store), map[string]string{}
		c.h.OnHeal(func(heal *collyext.Heal) {
			for _, request := range heal.Failed {
				_ = request.Retry()
			}
		})
		c.h.Protect("book", bookPages)
		c.c.OnHTML("div.book", func(e *colly.HTMLElement) { prices[e.Request.URL.Path] = e.ChildText("span.price") })
		c.visit("book", first, last)
		return c, prices
	}
	night(1, 8)
	s.replace(`"price"`, `"cost"`)
	c, prices := night(9, 13)
	for id := 9; id <= 13; id++ {
		same(t, bookOf(id).price(), prices[fmt.Sprint("/book/", id)])
	}
	if len(c.heals) != 1 || len(c.heals[0].Failed) != 2 || len(c.failures) != 2 {
		t.Errorf("heals = %+v, failures = %v", c.heals, c.failures)
	}
}

// Without a scope nothing says which pages are the template's, unless one of them stood at the same address.
func TestProtectWithoutAScopeRefusesOnlyAtKnownAddresses(t *testing.T) {
	s, store := newSite(t), inMemory()
	night := func() *crawl {
		c := newCrawl(t, s, store)
		c.h.Protect("site", nil)
		c.c.OnHTML("div.card", func(*colly.HTMLElement) {})
		c.visit("shelf", 1, shelves)
		c.visit("book", 1, 12)
		c.visit("stock", 1, 2)
		return c
	}
	for range 2 {
		c := night()
		c.wantQuiet()
		same(t, nil, c.h.Verdict(t.Context()))
	}
	s.change(func(string) string { return `<div class="wall"><p>Are you human?</p></div>` })
	c := night()
	if len(c.failures) != shelves || !errors.Is(c.failures[0], collyext.ErrRefused) || c.h.Verdict(t.Context()) == nil {
		t.Errorf("failures = %v", c.failures)
	}
}

func TestProtectHealsInAFreshCheckout(t *testing.T) {
	s, dir := newSite(t), t.TempDir()
	protected(t, s, collyext.WithDir(dir))
	committed, err := os.ReadFile(filepath.Join(dir, "shelf.template.json"))
	if err != nil {
		t.Fatal(err)
	}
	s.replace(`"price"`, `"cost"`)
	c := newCrawl(t, s, collyext.WithFS(fstest.MapFS{"shelf.template.json": {Data: committed}}))
	lines := c.protectedCards()
	c.visit("shelf", 1, 2)
	same(t, cardLines(2), *lines)
}

func TestDetachingRemovesACallbackOfPages(t *testing.T) {
	c, calls := newCrawl(t, newSite(t)), map[string]int{}
	p := c.h.Pages("shelf", nil)
	for _, selector := range []string{"div.card", "div.pager"} {
		p.OnHTML(selector, func(*collyext.HTMLElement) { calls[selector]++ })
	}
	p.OnXML("//h1", func(*collyext.XMLElement) { calls["//h1"]++ })
	c.visit("shelf", 1, 1)
	c.c.OnHTMLDetach("div.card")
	c.c.OnXMLDetach("//h1")
	c.visit("shelf", 2, 3)
	same(t, map[string]int{"div.card": perShelf, "div.pager": 3, "//h1": 1}, calls)
}

func TestPagesReadsEachCardOnceWhenTheCrawlerKnowsBothLayouts(t *testing.T) {
	s, store := newSite(t), inMemory()
	night := func() (cards int) {
		c := newCrawl(t, s, store)
		p := c.h.Pages("shelf", nil)
		for _, selector := range []string{"div.card", "div.tile"} {
			p.OnHTML(selector, func(*collyext.HTMLElement) { cards++ })
		}
		c.visit("shelf", 1, shelves)
		return cards
	}
	for _, class := range []string{`"card"`, `"tile"`, `"card"`} {
		s.replace(`"card"`, class)
		same(t, shelves*perShelf, night())
	}
}
