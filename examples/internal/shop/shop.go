// Package shop is the demo site of the examples: a shop on loopback whose markup
// can change under a running crawler while its products stay the same.
//
//	GET  /              the first page of the list
//	GET  /list/N        page N of the list, with a link to the next
//	GET  /product/N     the page of [Item](N)
package shop

import (
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"sync/atomic"
)

// A Markup is one form of the site's pages.
type Markup string

const (
	// Original is the markup that a site starts with. Its price is "span.price".
	Original Markup = "original"
	// Restyled renames a few classes and adds a level, so that "span.price" matches nothing.
	Restyled Markup = "restyled"
	// Rebuilt shares no class and little structure with the others.
	Rebuilt Markup = "rebuilt"
	// Club is Rebuilt with two prices, for guests and for members. No page says which of them a crawler wants.
	Club Markup = "club"
)

// PageSize is the number of products on a full page of the list.
const PageSize = 10

//go:embed *.html
var files embed.FS

var templates = map[Markup]*template.Template{
	Original: parse(Original),
	Restyled: parse(Restyled),
	Rebuilt:  parse(Rebuilt),
	Club:     template.Must(parse(Rebuilt).ParseFS(files, "club.html")),
}

func parse(m Markup) *template.Template {
	return template.Must(template.ParseFS(files, string(m)+".html"))
}

// A Site is a shop. Its methods are safe for concurrent use.
type Site struct {
	// URL is the address of a site from [Start], with no slash at the end.
	URL string

	items  int
	markup atomic.Pointer[template.Template]
	filler atomic.Pointer[template.HTML]
	server *httptest.Server
	routes *http.ServeMux
}

// New returns a shop of so many products, for the caller to serve.
func New(items int) *Site {
	s := &Site{items: items, routes: http.NewServeMux()}
	s.SetMarkup(Original)
	s.filler.Store(new(template.HTML))
	s.routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { s.list(w, r, 1) })
	s.routes.HandleFunc("GET /list/{n}", func(w http.ResponseWriter, r *http.Request) { s.list(w, r, number(r)) })
	s.routes.HandleFunc("GET /product/{n}", s.product)
	return s
}

// Start serves a new shop on a free loopback port, until [Site.Close].
func Start(items int) *Site {
	s := New(items)
	s.server = httptest.NewServer(s)
	s.URL = s.server.URL
	return s
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.routes.ServeHTTP(w, r) }

// Close stops the site.
func (s *Site) Close() { s.server.Close() }

// SetMarkup changes every page from now on.
func (s *Site) SetMarkup(m Markup) { s.markup.Store(templates[m]) }

// SetFiller puts trusted markup at the foot of every page, to give it a real page's weight.
func (s *Site) SetFiller(markup template.HTML) { s.filler.Store(&markup) }

// TwoNights calls crawl twice with one folder, as a nightly job would, and restyles the shop in between.
func TwoNights(items int, crawl func(start, dir string) error) error {
	site := Start(items)
	defer site.Close()
	dir, err := os.MkdirTemp("", "wrappers")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	for _, markup := range []Markup{Original, Restyled} {
		site.SetMarkup(markup)
		fmt.Printf("The %s site\n", markup)
		if err := crawl(site.URL, dir); err != nil {
			return err
		}
	}
	return nil
}

// A view is what the templates see.
type view struct {
	Product
	// Products are a list's rows, or those suggested beside a product.
	Products   []Product
	Prev, Next int // pages of the list; 0 for none
	Filler     template.HTML
}

func (s *Site) list(w http.ResponseWriter, r *http.Request, page int) {
	pages := (s.items + PageSize - 1) / PageSize
	if page < 1 || page > pages {
		http.NotFound(w, r)
		return
	}
	v := view{Prev: page - 1}
	if page < pages {
		v.Next = page + 1
	}
	for id := (page-1)*PageSize + 1; id <= min(page*PageSize, s.items); id++ {
		v.Products = append(v.Products, Item(id))
	}
	s.render(w, "list", v)
}

func (s *Site) product(w http.ResponseWriter, r *http.Request) {
	id := number(r)
	if id < 1 || id > s.items {
		http.NotFound(w, r)
		return
	}
	s.render(w, "product", view{Product: Item(id), Products: []Product{Item(id%s.items + 1), Item((id+1)%s.items + 1)}})
}

func (s *Site) render(w http.ResponseWriter, name string, v view) {
	v.Filler = *s.filler.Load()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = s.markup.Load().ExecuteTemplate(w, name, v) // fails only when the client has gone
}

// number returns the number in the request's path, or 0, which no page has.
func number(r *http.Request) int {
	n, _ := strconv.Atoi(r.PathValue("n"))
	return n
}
