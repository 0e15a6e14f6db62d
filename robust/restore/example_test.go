package restore_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/restore"
)

func ExampleOpen() {
	ctx := context.Background()
	template, err := restore.Open(ctx, heal.Memory(), "film") // or heal.Dir("wrappers")
	if err != nil {
		log.Print(err)
	}

	for _, page := range []string{
		`<div class="film"><h1 class="title">Alien</h1><p>Rating: <b class="rating">8.5</b></p></div>`,
		`<div class="film"><h1 class="title">Heat</h1><p>Rating: <b class="rating">8.3</b></p></div>`,
		`<div class="x2c"><h1 class="x9a">Fargo</h1><p>Rating: <b class="x7f">8.1</b></p></div>`,
	} {
		doc, _ := goquery.NewDocumentFromReader(strings.NewReader(page))
		report := template.Restore(doc.Nodes[0])
		fmt.Println(doc.Find("h1").Text(), doc.Find("b.rating").Text(), report.Changed())
	}
	fmt.Println(template.Save(ctx))
	// Output:
	// Alien 8.5 false
	// Heat 8.3 false
	// Fargo 8.1 true
	// <nil>
}

func ExampleNewTranslator() {
	template, _ := restore.Open(context.Background(), heal.Memory(), "film")
	for _, page := range []string{
		`<div class="film"><h1 class="title">Alien</h1><p>Rating: <b class="rating">8.5</b></p></div>`,
		`<div class="x2c"><h1 class="x9a">Fargo</h1><p>Rating: <strong class="x7f">8.1</strong></p></div>`,
	} {
		doc, _ := goquery.NewDocumentFromReader(strings.NewReader(page))
		template.Restore(doc.Nodes[0])
	}
	fmt.Println(restore.NewTranslator(template).Translate("div.film b.rating"))
	// Output: div.x2c strong.x7f <nil>
}
