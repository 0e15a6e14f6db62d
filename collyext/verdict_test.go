package collyext_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/robust/heal"
)

func without(pattern string) func(string) string {
	return func(page string) string { return regexp.MustCompile(pattern).ReplaceAllString(page, "") }
}

// night is one process of a job that reads some books.
func night(t *testing.T, s *site, store heal.Store, first, last int, options ...collyext.Option) *crawl {
	c := newCrawl(t, s, append(options, collyext.WithStore(store))...)
	c.learnBooks()
	c.visit("book", first, last)
	return c
}

func TestVerdict(t *testing.T) {
	for name, test := range map[string]struct {
		change func(string) string
		pages  int
		bounds collyext.Bounds
		want   string
	}{
		"as usual":       {strings.TrimSpace, 24, collyext.Bounds{}, ""},
		"a field goes":   {without(`<p class="part">.*?</p>`), 24, collyext.Bounds{}, `"series" was found 0 of 24 times (usually 67%)`},
		"fewer pages":    {strings.TrimSpace, 6, collyext.Bounds{}, `6 pages were read (usually 24)`},
		"within a bound": {strings.TrimSpace, 6, collyext.Bounds{Size: 0.8}, ""},
		"a constant": {func(page string) string { return regexp.MustCompile(`\d+,50 €`).ReplaceAllString(page, "21,00 €") }, 24, collyext.Bounds{},
			`"price" had the same value on 24 items, though it used to vary`},
	} {
		t.Run(name, func(t *testing.T) {
			s, store := newSite(t), heal.Memory()
			night(t, s, store, 1, 24) // nobody asks for its verdict
			s.change(test.change)
			c := night(t, s, store, 25, 24+test.pages, collyext.WithBounds(test.bounds))
			err, want := c.h.Verdict(t.Context()), `collyheal: set "book": the run looks wrong: `+test.want
			if test.want == "" && err != nil || test.want != "" && (!errors.Is(err, collyext.ErrSuspectRun) || err.Error() != want) {
				t.Errorf("got %v, want %q", err, test.want)
			}
			same(t, fmt.Sprint(err), fmt.Sprint(c.h.Verdict(t.Context())))
		})
	}
}

func TestAFirstRunThatReadsNothingLooksWrong(t *testing.T) {
	c := newCrawl(t, newSite(t), collyext.WithStore(heal.Memory()))
	c.learnBooks()
	c.visit("shelf", 1, 2) // out of scope
	if err := c.h.Verdict(t.Context()); !errors.Is(err, collyext.ErrSuspectRun) {
		t.Errorf("got %v", err)
	}
}

func TestAVerdictEndsTheRun(t *testing.T) {
	c := night(t, newSite(t), heal.Memory(), 1, 24)
	same(t, nil, c.h.Verdict(t.Context()))
	c.wait()
	if err := c.h.Verdict(t.Context()); err == nil || !strings.Contains(err.Error(), "no page was read") {
		t.Errorf("got %v", err)
	}
}

func TestAbsenceSpansRunsOfOnePage(t *testing.T) {
	s, store := newSite(t), heal.Memory()
	var reported []int
	for day := range 12 {
		if day == 8 {
			s.change(without(`<p class="part">.*?</p>`))
		}
		if c := night(t, s, store, 1+3*day, 1+3*day); len(c.absences) > 0 {
			reported = append(reported, day)
		}
	}
	same(t, []int{11}, reported)
}

func TestAFieldThatLeavesItsOwnPageIsNoticedAtOnce(t *testing.T) {
	s, store := newSite(t), heal.Memory()
	night(t, s, store, 4, 4)
	s.change(without(`<p class="part">.*?</p>`))
	same(t, []*collyext.Absence{{Set: "book", Field: "series", Pages: 1}}, night(t, s, store, 4, 4).absences)
}

func TestAnOptionalFieldThatFailsIsInDoubt(t *testing.T) {
	s := newSite(t)
	c := night(t, s, heal.Memory(), 1, 1)
	s.replace(`<em class="series">`, `<em class="series"><s>`, "</em>", "</s></em>")
	c.visit("book", 4, 4)
	if len(c.doubts) != 1 || c.doubts[0].Field != "series" || c.doubts[0].Reason == "" || len(c.failures) > 0 {
		t.Errorf("doubts %v, failures %v", c.doubts, c.failures)
	}
}

func TestDoubtOnTheOnlyPageOfARun(t *testing.T) {
	s, store := newSite(t), heal.Memory()
	job := func(first, last int) *crawl {
		c := newCrawl(t, s, collyext.WithStore(store))
		c.h.Pages("stock", nil).OnHTML("tbody tr", func(e *collyext.HTMLElement) { e.ChildText("td:nth-child(3)") })
		c.visit("stock", first, last)
		return c
	}
	job(1, 3)
	s.replace("<tr><th>", "<tr><th>Shelf</th><th>", "<tr><td>", "<tr><td>B4</td><td>")
	if c := job(4, 4); len(c.doubts) != 1 {
		t.Errorf("got %v", c.doubts)
	}
}

func TestADamagedRecordIsReportedAndBegunAfresh(t *testing.T) {
	s, store := newSite(t), heal.Memory()
	same(t, nil, store.Swap(t.Context(), heal.Key{Name: "book", Part: "runs"}, nil, []byte("{")))
	same(t, 1, len(night(t, s, store, 1, 3).errs))
	night(t, s, store, 4, 6).wantQuiet()
}

func wantVerdict(t *testing.T, c *crawl, want string) {
	t.Helper()
	err := c.h.Verdict(t.Context())
	if want == "" && err != nil || want != "" && (!errors.Is(err, collyext.ErrSuspectRun) || !strings.Contains(err.Error(), want)) {
		t.Errorf("the verdict is %v, want %q", err, want)
	}
}

func prices(to string) func(string) string {
	return func(page string) string { return regexp.MustCompile(`(\d+),50 €`).ReplaceAllString(page, to) }
}

// The ways in for a crawler that keeps its own selectors.
var existingCrawlers = map[string]func(*crawl){
	"Protect": func(c *crawl) {
		c.h.Protect("book", nil)
		c.c.OnHTML("div.book", func(e *colly.HTMLElement) { e.ChildText(".price") })
	},
	"Pages": func(c *crawl) {
		c.h.Pages("book", nil).OnHTML("div.book", func(e *collyext.HTMLElement) { e.ChildText(".price") })
	},
}

func TestTheVerdictLooksAtAnExistingCrawlersValues(t *testing.T) {
	for name, register := range existingCrawlers {
		for to, want := range map[string]string{"$1,90 €": "", "0,00 €": "was zero", " ": "was blank", "$1,50 kr": "was in kr", "${1}50 €": "had amounts of about", "Ask $1 or 5": "was a number 0 of"} {
			t.Run(name+"/"+to, func(t *testing.T) {
				s, store := newSite(t), heal.Memory()
				for _, want := range []string{"", "", want} {
					c := newCrawl(t, s, collyext.WithStore(store))
					register(c)
					if want != "" {
						s.change(prices(to))
					}
					c.visit("book", 1, 20)
					wantVerdict(t, c, want)
				}
			})
		}
	}
}

func TestTheVerdictLooksAtWholeLists(t *testing.T) {
	list := func(page, brokenFrom int, broken string) string {
		var rows strings.Builder
		for n := range 30 {
			cells := fmt.Sprintf(`<img src="/%[1]d.png"><b>%[1]d,50 €</b>`, 30*page+n)
			if n >= brokenFrom {
				cells = broken
			}
			rows.WriteString(`<li class="card">` + cells + "</li>")
		}
		return "<h1>Offers</h1><ul>" + rows.String() + "</ul>"
	}
	usual := func(page int) string { return list(page, 30, "") }
	for want, changed := range map[string]func(int) string{
		"":                           func(page int) string { return usual(page + 3) },
		"9 of 10 pages had the same": func(int) string { return usual(1) },
		`b" was zero`:                func(page int) string { return list(page, 12, `<img src="/1.png"><b>0,00 €</b>`) },
		`img @src" was blank`:        func(page int) string { return strings.ReplaceAll(usual(page), `src="`, `src="" alt="`) },
	} {
		t.Run(want, func(t *testing.T) {
			s, store := newSite(t), heal.Memory()
			for night, page := range []func(int) string{usual, usual, changed} {
				c := newCrawl(t, s, collyext.WithStore(store))
				c.h.Pages("offers", nil).OnHTML("li.card", func(e *collyext.HTMLElement) { _ = e.ChildText("b") + e.ChildAttr("img", "src") })
				for n := 1; n <= 10; n++ {
					path := fmt.Sprintf("/offers/%d/%d", night, n)
					s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page(n)) })
					same(t, nil, c.c.Visit(s.URL+path))
				}
				c.wait()
				wantVerdict(t, c, []string{"", "", want}[night])
			}
		})
	}
}

func TestFailedRequestsCount(t *testing.T) {
	for name, register := range existingCrawlers {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.HandleFunc("/cut", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
			c := newCrawl(t, s)
			register(c)
			register(c)
			for range 6 {
				_ = c.c.Visit(s.URL + "/cut")
			}
			c.visit("book", 1, 3)
			wantVerdict(t, c, "6 of ")
		})
	}
}

func TestALossUnderProtectNeverBecomesNormal(t *testing.T) {
	s, store := newSite(t), heal.Memory()
	for n := range 45 {
		c, want := newCrawl(t, s, collyext.WithStore(store)), ""
		if n >= 2 {
			s.change(without(`<span class="price">.*?</span>`))
			want = "span.price"
		}
		existingCrawlers["Protect"](c)
		c.visit("book", 1, 12)
		wantVerdict(t, c, want)
	}
}

// A brokenStore keeps no runs.
type brokenStore struct{ heal.Store }

func (s brokenStore) Swap(ctx context.Context, key heal.Key, old, next []byte) error {
	if key.Part == "runs" {
		return fs.ErrPermission
	}
	return s.Store.Swap(ctx, key, old, next)
}

func TestNoCleanVerdictWithoutTheRecordOfRuns(t *testing.T) {
	s, store := newSite(t), heal.Memory()
	wantVerdict(t, night(t, s, brokenStore{store}, 1, 6), "could not be read or saved: permission denied")
	same(t, nil, store.Swap(t.Context(), heal.Key{Name: "book", Part: "runs"}, nil, []byte("{")))
	wantVerdict(t, night(t, s, store, 1, 6), "the record of earlier runs is damaged")
	wantVerdict(t, night(t, s, store, 1, 6), "")
}

func TestAFleetGetsOneVerdict(t *testing.T) {
	s, store := newSite(t), heal.Memory()
	fleet := func(day string, workers int) *crawl {
		for n := range workers {
			night(t, s, store, 1+6*n, 6+6*n, collyext.WithRun(day))
		}
		return night(t, s, store, 1, 0, collyext.WithRun(day)) // it reads no page
	}
	wantVerdict(t, fleet("Monday", 4), "")
	wantVerdict(t, fleet("Tuesday", 4), "")
	wantVerdict(t, fleet("Wednesday", 1), "6 pages were read (usually 24)")

	// A second attempt stands alone, for better or worse.
	wantVerdict(t, fleet("Wednesday", 1), "6 pages were read (usually 24)")
	wantVerdict(t, fleet("Wednesday", 4), "")
	wantVerdict(t, fleet("Wednesday", 0), "no page was read")
}

func TestAFloorMustNameASet(t *testing.T) {
	wantVerdict(t, night(t, newSite(t), heal.Memory(), 1, 6, collyext.WithFloor("books", collyext.Floor{Items: 1})), `set "books": the run looks wrong: it has a floor`)
}

// A job in CI starts from a checkout, which has the wrapper file. Its cache has the working data, unless that is gone.
func TestANightlyJobFromAFreshCheckout(t *testing.T) {
	const noHistory = "no earlier run is on record"
	s, repository, cache := newSite(t), t.TempDir(), ""
	job := func(pages int, want string, options ...collyext.Option) (log string) {
		t.Helper()
		dir := t.TempDir()
		same(t, nil, os.CopyFS(dir, os.DirFS(repository)))
		if cache != "" {
			same(t, nil, os.CopyFS(filepath.Join(dir, "book.json.heal"), os.DirFS(cache)))
		}
		c := night(t, s, heal.Dir(dir), 1, pages, options...)
		wantVerdict(t, c, want)
		cache = filepath.Join(dir, "book.json.heal")
		same(t, nil, os.Rename(filepath.Join(dir, "book.json"), filepath.Join(repository, "book.json")))
		return c.log.String()
	}
	job(24, "")
	if strings.Contains(job(6, "6 pages were read (usually 24)"), noHistory) {
		t.Error("it has its cache, and is told otherwise")
	}

	cache = ""
	if !strings.Contains(job(6, ""), noHistory) {
		t.Error("it is not told that its cache is gone")
	}
	cache = ""
	job(6, "6 of at least 20 items were delivered", collyext.WithFloor("book", collyext.Floor{Items: 20}))
	cache = ""
	s.change(prices("0,00 €"))
	job(24, `"price" was zero 24 of 24 times`)

	s.replace()
	embedded := newCrawl(t, s, collyext.WithFS(os.DirFS(repository)))
	embedded.learnBooks()
	embedded.visit("book", 1, 6)
	if wantVerdict(t, embedded, ""); strings.Contains(embedded.log.String(), noHistory) {
		t.Error("a job that keeps no history by choice is nagged")
	}
}
