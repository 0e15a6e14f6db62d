package treeedit_test

import (
	"context"
	"fmt"
	"log"

	"github.com/collyheal/collyheal/models/treeedit"
	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
)

func mustParse(body string) *dom.Tree {
	page, err := dom.Parse([]byte(body), "")
	if err != nil {
		log.Fatal(err)
	}
	return page
}

func ExampleDefault() {
	page := mustParse(`<h1 class="title css-1x8dk2">Kettle</h1>`)
	response, err := treeedit.Default().Futures(context.Background(), change.Request{Pages: []*dom.Tree{page}, Count: 100})
	if err != nil {
		log.Fatal(err)
	}
	renamed := map[string]int{}
	for _, future := range response.Futures[0] {
		for _, edit := range future {
			if edit.Op == change.Rename {
				renamed[edit.Old]++
			}
		}
	}
	fmt.Println("the generated class goes first:", renamed["css-1x8dk2"] > renamed["title"])
	// Output: the generated class goes first: true
}

func ExampleTrain() {
	snapshots := []string{
		`<h1>Kettle</h1><p class="price">9.50</p>`,
		`<h1>Kettle</h1><p class="cost">9.50</p><aside>Sale!</aside>`,
		`<h1>Kettle</h1><p class="amount">8.50</p>`,
	}
	pairs := func(yield func(treeedit.Pair, error) bool) {
		for i := 1; i < len(snapshots); i++ {
			if !yield(treeedit.Pair{Site: "shop", Old: mustParse(snapshots[i-1]), New: mustParse(snapshots[i])}, nil) {
				return
			}
		}
	}
	model, report, err := treeedit.Train(context.Background(), pairs, treeedit.TrainOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n%+v\n", report.Inserted, report.Attributes)

	// The bytes are what --model-file and Parse take.
	_, err = treeedit.Parse(model.Bytes())
	fmt.Println(err)
	// Output:
	// [{Name:aside Changed:1 Seen:1}]
	// [{Name:class Changed:2 Seen:2}]
	// <nil>
}
