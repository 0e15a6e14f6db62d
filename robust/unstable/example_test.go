package unstable_test

import (
	"fmt"
	"log"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/unstable"
)

func ExampleUnshownOn() {
	tree, err := dom.Parse([]byte(`<script type="application/ld+json">{"@type":"Book","isbn":"9780000000002"}</script><h1>Knots</h1>`), "")
	if err != nil {
		log.Fatal(err)
	}
	for _, value := range unstable.UnshownOn(robust.Page{Tree: tree}) {
		fmt.Println(value.Where, value.Texts)
	}
	// Output: Book/isbn [9780000000002]
}

func ExampleCleanURL() {
	const address = "https://reader:hunter2@library.test/loans?page=2&api_key=abc123"
	fmt.Println(unstable.CleanURL(address))
	fmt.Println(unstable.WithoutLogin(address))
	// Output:
	// https://library.test/loans?page=2&api_key=
	// https://library.test/loans?page=2&api_key=abc123
}
