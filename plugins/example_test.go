package plugins_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/collyheal/collyheal/models/mdl"
	"github.com/collyheal/collyheal/plugins"
	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
)

// This program serves the MDL model when it is given the arguments "play mdl", and so is its
// own plugin. An installed one is opened by its name: plugins.Open(ctx, "mdl").
func ExampleOpen() {
	ctx := context.Background()
	self, err := os.Executable()
	if err != nil {
		log.Fatal(err)
	}
	page, err := dom.Parse([]byte("<ul><li>one<li>two</ul>"), "")
	if err != nil {
		log.Fatal(err)
	}
	model, err := plugins.Open(ctx, self, plugins.WithArgs("play", "mdl"))
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()

	resp, err := model.Futures(ctx, change.Request{Pages: []*dom.Tree{page}, Count: 3})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(len(resp.Futures[0]), "futures")
	// Output: 3 futures
}

// This is the whole of a plugin's main function.
func ExampleServe() {
	plugins.Serve(mdl.New())
}

func ExampleList() {
	for _, p := range plugins.List() {
		fmt.Println(p.Name, p.Path)
	}
}
