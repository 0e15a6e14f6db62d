package mdl_test

import (
	"context"
	"fmt"
	"log"

	"github.com/collyheal/collyheal/models/mdl"
	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
)

const films = `<h1>This week</h1>
<ul>
  <li><a class="title" href="/alien">Alien</a> <span class="year">1979</span></li>
  <li><a class="title" href="/heat">Heat</a> <span class="year">1995</span></li>
  <li><a class="title" href="/ran">Ran</a> <span class="year">1985</span></li>
</ul>`

func ExampleDiscover() {
	page, err := dom.Parse([]byte(films), "")
	if err != nil {
		log.Fatal(err)
	}
	lists, err := mdl.Discover(context.Background(), page)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(lists[0].Columns)
	for _, row := range lists[0].Rows {
		fmt.Println(row)
	}
	// Output:
	// [title link year]
	// [Alien /alien 1979]
	// [Heat /heat 1995]
	// [Ran /ran 1985]
}

func ExamplePatterns() {
	page, err := dom.Parse([]byte(films), "")
	if err != nil {
		log.Fatal(err)
	}
	best, err := mdl.Patterns(context.Background(), []*dom.Tree{page}, 1, mdl.WithAlphabet(mdl.Figure2))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(best[0], best[0].Count, best[0].Score)
	// Output: XAUXaXAUXaX 2 33
}

func ExampleNew() {
	page, err := dom.Parse([]byte(films), "")
	if err != nil {
		log.Fatal(err)
	}
	response, err := mdl.New().Futures(context.Background(), change.Request{Pages: []*dom.Tree{page}, Count: 100, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	for _, future := range response.Futures[0] {
		if _, err := change.Apply(page, future); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(len(response.Futures[0]), "futures")
	// Output: 100 futures
}
