// Package crawler has selectors in all the places that people write them.
package crawler

import (
	"log"

	"github.com/PuerkitoBio/goquery"
	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/collyext/internal/fix/testdata/names"
)

const (
	card  = "div.old-card" // each product
	title = `h2.old-name`  // its name
	key   = ".old-key"
)

var seen = map[string]bool{key: true}

type item struct {
	Name  string `json:"old-name" selector:"h2.old-name"`
	Since string `selector:"time" attr:"data-old"`
	Note  string `selector:"-"`
}

func text(s *goquery.Selection, css string) string {
	if s.Find(css).Length() == 0 {
		log.Print("no ", css)
	}
	return s.Find(css).Text()
}

func register(c *colly.Collector, p *collyext.Pages, id string) {
	c.OnHTML(card, func(e *colly.HTMLElement) {
		price := "span.old-price"
		log.Print("old-price", e.ChildText(title), e.ChildText(price), e.ChildAttr("a", "href"), text(e.DOM, ".old-badge"))
		e.DOM.Find("table").First().Each(func(_ int, s *goquery.Selection) { s.Find("td").Closest(".old-row") })
		e.ForEach("[quoted]", func(int, *colly.HTMLElement) {})
		_ = e.UnmarshalWithMap(&item{}, map[string]string{"Name": ".old-name"})
		e.ChildText("#item-" + id)
		e.ChildText("b" + ".old-sum")
		e.ChildText(key)
		e.ChildText(".gone")
	})
	c.OnHTML(names.Pager, func(*colly.HTMLElement) {})
	c.OnHTMLDetach(card)
	c.OnXML("//div[@class='old-card']", func(*colly.XMLElement) {})
	p.Validate("div.old-card >> td", nil)
}
