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
	page := func(markup, shelf string) robust.Page {
		tree, err := dom.Parse(fmt.Appendf(nil, "<h1>Town library</h1><p>Three weeks on loan</p><div><b>Shelf</b> "+markup+"</div>", shelf), "")
		if err != nil {
			log.Fatal(err)
		}
		return robust.Page{Tree: tree}
	}
	const before, after = `<span class="shelf">%s</span>`, `<em class="mark">%s</em>`
	set, err := robust.Learn(ctx, []robust.Example{
		{Page: page(before, "AB-101"), Labels: robust.Labels{"shelf": {Text: "AB-101"}}},
		{Page: page(before, "CD-202"), Labels: robust.Labels{"shelf": {Text: "CD-202"}}},
	}, robust.LearnOptions{})
	if err != nil {
		log.Fatal(err)
	}

	h := heal.New(heal.Memory(), "books", heal.Options{
		OnEvent: func(e heal.Event) { fmt.Println(e.Kind, "as revision", e.Revision.Number) },
	})
	h.Install(ctx, set)
	for _, shelf := range []string{"EF-303", "GH-404", "JK-505", "LM-606"} {
		value := h.Extract(page(after, shelf), robust.ExtractOptions{}).Fields["shelf"]
		fmt.Println(value.Text, value.Status == robust.Primary)
		if err := h.Wait(ctx); err != nil { // a crawler waits only at its end
			log.Fatal(err)
		}
	}
	// Output:
	// EF-303 false
	// GH-404 false
	// JK-505 false
	// repaired as revision 2
	// LM-606 true
}

func ExampleRollback() {
	ctx, store := context.Background(), heal.Memory()
	page := func(markup, shelf string) robust.Page {
		tree, err := dom.Parse(fmt.Appendf(nil, "<h1>Town library</h1><p>Three weeks on loan</p><div><b>Shelf</b> "+markup+"</div>", shelf), "")
		if err != nil {
			log.Fatal(err)
		}
		return robust.Page{Tree: tree}
	}
	const before, after = `<span class="shelf">%s</span>`, `<em class="mark">%s</em>`
	set, err := robust.Learn(ctx, []robust.Example{
		{Page: page(before, "AB-101"), Labels: robust.Labels{"shelf": {Text: "AB-101"}}},
		{Page: page(before, "CD-202"), Labels: robust.Labels{"shelf": {Text: "CD-202"}}},
	}, robust.LearnOptions{})
	if err != nil {
		log.Fatal(err)
	}
	h := heal.New(store, "books", heal.Options{})
	h.Install(ctx, set)
	for _, shelf := range []string{"EF-303", "GH-404", "JK-505"} {
		h.Extract(page(after, shelf), robust.ExtractOptions{})
	}
	if err := h.Wait(ctx); err != nil {
		log.Fatal(err)
	}

	set, err = heal.Rollback(ctx, store, "books", 0) // the latest repair
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range set.Revisions()[1:] {
		fmt.Println(r.Number, r.Reason)
	}
	// Output:
	// 2 learnt from 3 pages of the crawl
	// 3 revision 2 was rolled back
}

// A program with no disk reads its set from an [io/fs.FS], such as an embedded one.
func ExampleFS() {
	ctx := context.Background()
	page := func(title string) robust.Page {
		tree, err := dom.Parse([]byte("<h1>"+title+"</h1><p>Three weeks on loan</p>"), "")
		if err != nil {
			log.Fatal(err)
		}
		return robust.Page{Tree: tree}
	}
	set, err := robust.Learn(ctx, []robust.Example{
		{Page: page("Tide Tables"), Labels: robust.Labels{"title": {Text: "Tide Tables"}}},
	}, robust.LearnOptions{})
	if err != nil {
		log.Fatal(err)
	}
	files := fstest.MapFS{"books.json": {Data: set.Bytes()}}

	h := heal.New(heal.FS(files), "books", heal.Options{})
	if err := h.Load(ctx); err != nil {
		log.Fatal(err)
	}
	fmt.Println(h.Extract(page("Night Skies"), robust.ExtractOptions{}).Fields["title"].Text, h.Wait(ctx))
	// Output: Night Skies <nil>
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
