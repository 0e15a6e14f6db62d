package heal_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/heal"
)

func Example() {
	ctx := context.Background()
	h := heal.New(heal.Memory(), "books", heal.Options{
		OnEvent: func(e heal.Event) { fmt.Println(e.Kind, "as revision", e.Revision.Number) },
	})
	h.Install(ctx, learnt()) // a set from robust.Learn

	for book := 10; book <= 13; book++ {
		result := h.Extract(restyled.page(book), robust.ExtractOptions{}) // the site has changed
		fmt.Println(result.Fields["shelf"].Text, result.Fields["shelf"].Status == robust.Primary)
		if err := h.Wait(ctx); err != nil { // a crawler waits only at its end
			log.Fatal(err)
		}
	}
	// Output:
	// KW-4230 false
	// LV-4243 false
	// MU-4256 false
	// repaired as revision 2
	// NT-4269 true
}

func ExampleRollback() {
	ctx, store := context.Background(), heal.Memory()
	h := heal.New(store, "books", heal.Options{})
	h.Install(ctx, learnt())
	for book := 10; book <= 12; book++ {
		h.Extract(restyled.page(book), robust.ExtractOptions{})
	}
	if err := h.Wait(ctx); err != nil {
		log.Fatal(err)
	}

	set, err := heal.Rollback(ctx, store, "books", 0) // the latest repair
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range set.Revisions()[1:] {
		fmt.Println(r.Number, r.Reason)
	}
	// Output:
	// 2 learnt from 3 pages on which independent evidence agreed
	// 3 revision 2 was rolled back
}

// A program with no disk reads its set from an [io/fs.FS], such as an embedded one.
func ExampleFS() {
	ctx := context.Background()
	files := fstest.MapFS{"books.json": {Data: learnt().Bytes()}} // a set from robust.Learn
	h := heal.New(heal.FS(files), "books", heal.Options{})
	if err := h.Load(ctx); err != nil {
		log.Fatal(err)
	}
	fmt.Println(h.Extract(original.page(10), robust.ExtractOptions{}).Fields["shelf"].Text, h.Wait(ctx))
	// Output: KW-4230 <nil>
}

// A healer that has no set learns one from the pages that it is taught.
func ExampleHealer_Teach() {
	h := heal.New(heal.Memory(), "books", heal.Options{})
	page := func(title string) robust.Page {
		tree, err := dom.Parse([]byte("<h1>"+title+"</h1><p>Three weeks on loan</p>"), "")
		if err != nil {
			log.Fatal(err)
		}
		return robust.Page{Tree: tree}
	}
	for _, title := range []string{"Tide Tables", "Sea Birds", "Old Maps"} {
		h.Teach(page(title), robust.Labels{"title": {Text: title}})
	}
	if err := h.Wait(context.Background()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(h.Set().Extract(page("Night Skies"), robust.ExtractOptions{}).Fields["title"].Text)
	// Output: Night Skies
}
