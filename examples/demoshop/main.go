// Demoshop serves the made-up shop of the tutorial on loopback, until Ctrl-C.
package main

import (
	_ "embed"
	"flag"
	"fmt"
	"html/template"
	"log"
	"net/http"
	"slices"
	"time"

	"github.com/collyheal/collyheal/examples/internal/shop"
)

//go:embed style.html
var style template.HTML

func main() {
	markup := flag.String("markup", "original", "the form of the pages: original, restyled, rebuilt or club")
	port := flag.Int("port", 8080, "the port of localhost to serve on")
	flag.Parse()
	log.SetFlags(0)
	if !slices.Contains([]shop.Markup{shop.Original, shop.Restyled, shop.Rebuilt, shop.Club}, shop.Markup(*markup)) {
		log.Fatalf("there is no markup %q: take original, restyled, rebuilt or club", *markup)
	}
	site := newSite()
	site.SetMarkup(shop.Markup(*markup))
	server := http.Server{Addr: fmt.Sprint("localhost:", *port), Handler: site, ReadHeaderTimeout: time.Minute}
	log.Printf("The %s shop is at http://%s/", *markup, server.Addr)
	log.Fatal(server.ListenAndServe())
}

func newSite() *shop.Site {
	site := shop.New(30)
	site.SetFiller(style)
	return site
}
