package collyext_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"

	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/robust/heal"
)

var films = map[string][2]string{"1": {"Alien", "8,5"}, "2": {"Heat", "8,3"}, "3": {"Ran", "8,2"}, "4": {"Fargo", "8,1"}}

// filmSite serves /title/1 to /title/4, with the rating in an element of the given class.
func filmSite(class *string) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		film := films[path.Base(r.URL.Path)]
		_, _ = fmt.Fprintf(w, `<html><body><div class="film"><h1>%s</h1><p>Rating: <b class="%s">%s</b></p></div></body></html>`, film[0], *class, film[1])
	}))
}

func ExampleLearn() {
	site := filmSite(new("rating"))
	defer site.Close()

	type Film struct {
		Title  string  `heal:"title"`
		Rating float64 `heal:"rating"`
	}
	ctx, c := context.Background(), colly.NewCollector()
	h := collyext.New(c, collyext.WithStore(heal.Memory()))
	films, err := collyext.Learn[Film](ctx, h, "film", collyext.Paths("/title/*"),
		collyext.Example{URL: site.URL + "/title/1", Labels: collyext.Labels{"title": "Alien", "rating": "8,5"}},
		collyext.Example{URL: site.URL + "/title/2", Labels: collyext.Labels{"title": "Heat", "rating": "8,3"}})
	if err != nil {
		log.Print(err)
		return
	}
	films.OnItem(func(f Film, r *collyext.Result) { fmt.Println(f, r.Fields["rating"].Status) })
	h.OnFailure(func(f *collyext.Failure) { fmt.Println(f) })

	fmt.Println(c.Visit(site.URL+"/title/3"), h.Wait(ctx))
	// Output:
	// {Ran 8.2} primary
	// <nil> <nil>
}

func ExampleLoad() {
	type Film struct {
		Title string `heal:"title"`
	}
	ctx, store := context.Background(), collyext.WithStore(heal.Memory())
	// One program learns the set, ...
	_, err := collyext.Learn[Film](ctx, collyext.New(colly.NewCollector(), store), "film", nil,
		collyext.Example{Body: []byte("<h1>Alien</h1><p>A film.</p>"), Labels: collyext.Labels{"title": "Alien"}})
	if err != nil {
		log.Print(err)
		return
	}

	// ... and another reads pages with it, here without callbacks.
	h := collyext.New(colly.NewCollector(), store)
	films, err := collyext.Load[Film](ctx, h, "film", nil)
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(films.Extract(&colly.Response{Body: []byte("<h1>Fargo</h1><p>A film.</p>")}))
	fmt.Println(h.Wait(ctx))
	// Output:
	// [{Fargo}] <nil>
	// <nil>
}

func ExampleExtension_Pages() {
	class := "rating"
	site := filmSite(&class)
	defer site.Close()

	ctx, c := context.Background(), colly.NewCollector()
	h := collyext.New(c, collyext.WithStore(heal.Memory()))
	h.OnFallback(func(f *collyext.Fallback) { fmt.Println("healed", f.Field) })
	h.Pages("film", collyext.Paths("/title/*")).OnHTML("div.film", func(e *collyext.HTMLElement) {
		fmt.Println(e.ChildText("h1"), e.ChildText("b.rating"))
	})

	for _, id := range []string{"1", "2", "3"} {
		_ = c.Visit(site.URL + "/title/" + id)
	}
	_ = h.Wait(ctx)
	class = "score"
	_ = c.Visit(site.URL + "/title/4")
	_ = h.Wait(ctx)
	// Output:
	// Alien 8,5
	// Heat 8,3
	// Ran 8,2
	// healed div.film >> b.rating
	// Fargo 8,1
}

func ExampleExtension_Protect() {
	class := "rating"
	site := filmSite(&class)
	defer site.Close()

	c := colly.NewCollector(colly.AllowURLRevisit())
	h := collyext.New(c, collyext.WithStore(heal.Memory()))
	h.OnFallback(func(f *collyext.Fallback) { fmt.Println(f.Field, "is now", f.Replacement.CSS) })
	h.Protect("film", collyext.Paths("/title/*"))
	c.OnHTML("div.film", func(e *colly.HTMLElement) { fmt.Println(e.DOM.Find("h1").Text(), e.DOM.Find("b.rating").Text()) })

	_ = c.Visit(site.URL + "/title/1")
	class = "score"
	_ = c.Visit(site.URL + "/title/1")
	_ = c.Visit(site.URL + "/title/2")
	_ = h.Wait(context.Background())
	// Output:
	// Alien 8,5
	// b.rating is now b.score
	// Alien 8,5
	// b.rating is now b.score
	// Heat 8,3
}

// With Rows, each row of a list page is an item.
func ExampleLearn_listPage() {
	type Showing struct {
		Film  string `heal:"film"`
		Seats int    `heal:"seats"`
	}
	programme := func(rows ...string) []byte {
		return []byte("<h1>Tonight</h1><table><tr><th>Film<th>Seats<tr><td>" + strings.Join(rows, "<tr><td>") + "</table>")
	}
	ctx := context.Background()
	h := collyext.New(colly.NewCollector(), collyext.WithStore(heal.Memory()))
	showings, err := collyext.Learn[Showing](ctx, h, "programme", nil, collyext.Example{
		Body: programme("Alien<td>40", "Heat<td>12", "Ran<td>75"),
		Rows: []collyext.Labels{{"film": "Alien", "seats": "40"}, {"film": "Heat", "seats": "12"}},
	})
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(showings.Extract(&colly.Response{Body: programme("Fargo<td>31", "Brazil<td>18")}))
	fmt.Println(h.Wait(ctx))
	// Output:
	// [{Fargo 31} {Brazil 18}] <nil>
	// <nil>
}

// A clone has none of its parent's callbacks, so it is attached too.
func ExampleExtension_Attach() {
	site := filmSite(new("rating"))
	defer site.Close()

	c := colly.NewCollector()
	h := collyext.New(c, collyext.WithStore(heal.Memory()))
	details := c.Clone()
	h.Attach(details).Pages("film", collyext.Paths("/title/*")).OnXML("//div[@class='film']", func(e *collyext.XMLElement) {
		fmt.Println(e.ChildText("./h1"))
	})

	if err := details.Visit(site.URL + "/title/2"); err != nil {
		log.Print(err)
	}
	if err := h.Wait(context.Background()); err != nil {
		log.Print(err)
	}
	fmt.Println(h.Stats()["film"].Pages, "page")
	// Output:
	// Heat
	// 1 page
}

func ExampleExtension_Verdict() {
	site := filmSite(new("rating"))
	defer site.Close()

	ctx, store := context.Background(), collyext.WithStore(heal.Memory())
	for _, films := range []string{"1 2 3 4", "1"} { // two nights
		c := colly.NewCollector()
		h := collyext.New(c, store)
		h.Pages("film", nil).OnHTML("h1", func(*collyext.HTMLElement) {})
		for film := range strings.FieldsSeq(films) {
			_ = c.Visit(site.URL + "/title/" + film)
		}
		if err := h.Wait(ctx); err != nil {
			log.Print(err)
		}
		fmt.Println(h.Verdict(ctx))
	}
	// Output:
	// <nil>
	// collyheal: set "film": the run looks wrong: 1 page was read (usually 4)
}

func ExampleWithFloor() {
	site := filmSite(new("rating"))
	defer site.Close()

	ctx, c := context.Background(), colly.NewCollector()
	h := collyext.New(c, collyext.WithStore(heal.Memory()), collyext.WithFloor("film", collyext.Floor{Pages: 4}))
	h.Pages("film", nil).OnHTML("h1", func(*collyext.HTMLElement) {})
	if err := errors.Join(c.Visit(site.URL+"/title/1"), h.Wait(ctx)); err != nil {
		log.Print(err)
	}
	fmt.Println(h.Verdict(ctx))
	// Output: collyheal: set "film": the run looks wrong: 1 of at least 4 pages were read
}
