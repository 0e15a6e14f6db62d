package collyext_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/robust/heal"
)

// A crawler registers its callbacks, and returns a function that crawls and says what it saw.
type crawler func(*crawl) func() []string

func tableCrawler(c *crawl) func() []string {
	var lines []string
	c.h.Pages("stock", collyext.Paths("/stock/*")).OnHTML("table#stock", func(table *collyext.HTMLElement) {
		table.ForEach("tbody tr", func(i int, row *collyext.HTMLElement) {
			lines = append(lines, fmt.Sprint(i, row.ChildText("td:nth-child(1)"), "|", row.ChildText("td:nth-child(3)")))
		})
	})
	return func() []string {
		lines = nil
		c.visit("stock", 1, 4)
		return lines
	}
}

func paginatingCrawler(c *crawl) func() []string {
	type listing struct {
		Books []struct {
			Title  string `selector:"a.title"`
			Link   string `selector:"a.title" attr:"href"`
			Price  string `selector:"span.price"`
			Series string `selector:"em.series"`
		} `selector:"div.card"`
		Next string `selector:"a.next" attr:"href"`
	}
	var lines []string
	c.h.Pages("shelf", collyext.Paths("/shelf/*")).OnHTML("#main", func(e *collyext.HTMLElement) {
		var page listing
		if err := e.Unmarshal(&page); err != nil {
			c.Error(err)
		}
		lines = append(lines, fmt.Sprint(page))
		if page.Next != "" && len(lines) <= shelves {
			_ = e.Request.Visit(page.Next)
		}
	})
	return func() []string {
		lines = nil
		c.visit("shelf", 1, 1)
		return lines
	}
}

func xpathCrawler(c *crawl) func() []string {
	var lines []string
	p := c.h.Pages("shelf", collyext.Paths("/shelf/*"))
	p.OnXML("//div[@class='card']", func(e *collyext.XMLElement) {
		lines = append(lines, fmt.Sprint(e.Index, e.ChildAttr(".//a[@class='title']", "href"), e.ChildText("./span[@class='price']/text()")))
	})
	p.OnXML("//a[@class='next']/@href", func(e *collyext.XMLElement) { lines = append(lines, e.Text) })
	return func() []string {
		lines = nil
		c.visit("shelf", 1, shelves)
		return lines
	}
}

func TestPortedCrawlersSeeTheSameAfterAChange(t *testing.T) {
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	columns := regexp.MustCompile(`<tr>(<t[dh]>.*?</t[dh]>)(<t[dh]>.*?</t[dh]>)(<t[dh]>.*?</t[dh]>)</tr>`)
	title := regexp.MustCompile(`<h2><a class="title" (.*?)</a></h2>`)
	allRenamed := replace(`class="card"`, `class="tile"`, `class="price"`, `class="cost"`, `class="next"`, `class="forward"`, `class="series"`, `class="saga"`)
	tests := map[string]struct {
		crawler crawler
		change  func(string) string
	}{
		"table, renamed": {tableCrawler, replace(`id="stock"`, `class="inventory"`)},
		"table, renamed with its columns in another order": {tableCrawler, func(page string) string {
			return columns.ReplaceAllString(replace(`id="stock"`, `id="inventory"`)(page), "<tr>$3$1$2</tr>")
		}},
		"pagination, renamed":       {paginatingCrawler, allRenamed},
		"pagination, outer renamed": {paginatingCrawler, replace(`id="main"`, `id="content"`)},
		"pagination, link round its heading": {paginatingCrawler, func(page string) string {
			return title.ReplaceAllStringFunc(page, func(old string) string {
				return "<a " + strings.Replace(title.FindStringSubmatch(old)[1], ">", `><h2 class="title">`, 1) + "</h2></a>"
			})
		}},
		"XPath, renamed": {xpathCrawler, allRenamed},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			c := newCrawl(t, newSite(t))
			run := test.crawler(c)
			before := run()
			same(t, before, run())
			c.wantQuiet()

			c.site.change(test.change)
			same(t, before, run())
			same(t, before, run()) // with what a repair has learnt since
			// On a changed page, a missing link to the next need not be known for absent.
			c.failures = slices.DeleteFunc(c.failures, func(f *collyext.Failure) bool {
				return f.Response.Request.URL.Path == fmt.Sprint("/shelf/", shelves) && strings.Contains(f.Error(), "next")
			})
			if len(c.fallbacks) == 0 || len(c.failures) > 0 {
				t.Errorf("%d fallbacks, failures = %v", len(c.fallbacks), c.failures)
			}
		})
	}
}

func TestASelectorOfOneTextIsRepairedByItsKnownValues(t *testing.T) {
	s, store := newSite(t), heal.Memory()
	var titles []string
	start := func() *crawl {
		// No stand-in on a rebuilt page is this sure, so only the known values can help.
		c := newCrawl(t, s, collyext.WithStore(store), collyext.WithMinConfidence(0.9))
		c.h.Pages("book", collyext.Paths("/book/*")).OnHTML("h1.title", func(e *collyext.HTMLElement) { titles = append(titles, e.Text) })
		return c
	}
	start().visit("book", 1, 5)

	s.change(rebuild)
	titles = nil
	c := start()
	c.visit("book", 11, 11)
	if len(titles) > 0 || len(c.heals) != 1 || len(c.heals[0].Failed) != 1 || !strings.Contains(c.heals[0].Revision.Reason, "fetched again") {
		t.Fatalf("titles = %q, repairs = %v; want one failed page and a repair", titles, c.heals)
	}
	start().visit("book", 11, 13)
	same(t, []string{bookOf(11).Title, bookOf(12).Title, bookOf(13).Title}, titles)
}

func TestAnInnerSelectorIsRepairedWhileItsOuterOneMatches(t *testing.T) {
	c := newCrawl(t, newSite(t))
	run := paginatingCrawler(c)
	before := run()
	same(t, before, run())
	c.site.replace(`class="price"`, `class="cost"`)
	same(t, before, run())
	same(t, 1, len(c.heals))
	same(t, before, run())
	same(t, 1, len(c.heals))
}

func TestABlockPageHasNoStandIns(t *testing.T) {
	heading := func(p *collyext.Pages, see func(string)) {
		p.OnHTML("h1.title", func(e *collyext.HTMLElement) { see(e.Text) })
	}
	within := func(outer string) func(*collyext.Pages, func(string)) {
		return func(p *collyext.Pages, see func(string)) {
			p.OnHTML(outer, func(e *collyext.HTMLElement) { see(e.ChildText("h1.title")); see(e.ChildText("span.price")) })
		}
	}
	for name, register := range map[string]func(*collyext.Pages, func(string)){
		"alone": heading,
		"beside a selector that matches": func(p *collyext.Pages, see func(string)) {
			p.OnHTML("title", func(*collyext.HTMLElement) {})
			heading(p, see)
		},
		"within the body": within("body"),
		"within the root": within("html"),
	} {
		t.Run(name, func(t *testing.T) {
			c := newCrawl(t, newSite(t))
			var seen string
			register(c.h.Pages("book", collyext.Paths("/book/*")), func(text string) { seen += text })
			c.visit("book", 1, 5)

			seen = ""
			c.site.change(func(string) string {
				return `<html><head><title>One Moment Please</title></head><body><h1>One Moment Please</h1></body></html>`
			})
			c.visit("book", 6, 6)
			if seen != "" || len(c.failures) != 1 || !errors.Is(c.failures[0], collyext.ErrRefused) {
				t.Errorf("seen = %q, failures = %v; want the page refused", seen, c.failures)
			}
		})
	}
}
