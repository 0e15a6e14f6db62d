// Command collyheal-model-restyle is a whole change model, written with public packages only.
// It stands for a site whose designers rename classes and wrap elements, and do nothing else.
//
//	go install ./examples/collyheal-model-restyle
//	collyheal learn examples.yaml --out wrappers.json --model restyle
package main

import (
	"context"
	"math/rand/v2"
	"strings"

	"github.com/collyheal/collyheal/plugins"
	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
)

const (
	renameRate = 0.2  // of class names
	wrapRate   = 0.05 // of block elements
)

func main() { plugins.Serve(restyle{}) }

type restyle struct{}

func (restyle) Futures(ctx context.Context, req change.Request) (change.Response, error) {
	var resp change.Response
	for i, page := range req.Pages {
		chance := rand.New(rand.NewPCG(req.Seed, uint64(i)))
		futures := make([]change.Future, req.Count)
		for j := range futures {
			if err := ctx.Err(); err != nil {
				return change.Response{}, err
			}
			futures[j] = future(page, chance)
		}
		resp.Futures = append(resp.Futures, futures)
	}
	return resp, nil
}

func future(page *dom.Tree, chance *rand.Rand) change.Future {
	script := change.NewScript(page)
	decided := map[string]bool{} // a renaming holds all over the page
	for n := range dom.Node(page.Len()) {
		classes, _ := page.Attr(n, "class")
		for class := range strings.FieldsSeq(classes) {
			if !decided[class] && chance.Float64() < renameRate {
				script.Rename("class", class, "new-"+class)
			}
			decided[class] = true
		}
		wrappable := page.Block(n) && page.Parent(n) != dom.Root && page.Tag(page.Parent(n)) != "html"
		if wrappable && chance.Float64() < wrapRate {
			script.Move(n, script.Insert("div", page.Parent(n), n, 0), dom.None)
		}
	}
	return script.Future()
}
