// Command swap runs one crawl under each of several change models, each a plugin program,
// and prints the wrappers that each chose and how they fared when the site was restyled.
//
//	go run ./examples/swap              builds this repository's three plugins and tries them
//	go run ./examples/swap mdl ./mine   tries installed plugins, by name or path
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/collyext"
	"github.com/collyheal/collyheal/examples/internal/shop"
	"github.com/collyheal/collyheal/plugins"
	"github.com/collyheal/collyheal/robust/heal"
)

const products = 20

type product struct {
	Name  string `heal:"name"`
	Brand string `heal:"brand"`
	Price string `heal:"price"`
}

func main() {
	if err := run(context.Background(), os.Stdout, os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, models []string) error {
	if len(models) == 0 {
		dir, err := os.MkdirTemp("", "swap")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		if models, err = build(ctx, dir); err != nil {
			return err
		}
	}
	for _, name := range models {
		fmt.Fprintln(out, strings.TrimPrefix(filepath.Base(name), "collyheal-model-"))
		if err := crawl(ctx, out, name); err != nil {
			return err
		}
	}
	return nil
}

func crawl(ctx context.Context, out io.Writer, modelName string) error {
	model, err := plugins.Open(ctx, modelName) // the only line that differs from one model to the next
	if err != nil {
		return err
	}
	defer model.Close()
	site := shop.Start(products)
	defer site.Close()

	c, store := colly.NewCollector(), heal.Memory()
	h := collyext.New(c, collyext.WithModel(model), collyext.WithStore(store),
		collyext.WithRepair(heal.Off), collyext.WithLogger(slog.New(slog.DiscardHandler)))
	extractor, err := collyext.Learn[product](ctx, h, "product", collyext.Paths("/product/*"), example(site, 1), example(site, 2))
	if err != nil {
		return err
	}
	set, err := heal.Load(ctx, store, "product")
	if err != nil {
		return err
	}
	for _, field := range set.Fields() {
		primary := field.Layouts[0].Wrappers[0]
		fmt.Fprintf(out, "  %-6s %3.0f%%  %s\n", field.Name, 100*primary.Right, primary.XPath)
	}

	var want shop.Product
	right, fallbacks := 0, 0
	extractor.OnItem(func(got product, _ *collyext.Result) {
		if got == (product{want.Name, want.Brand, want.Price}) {
			right++
		}
	})
	h.OnFallback(func(*collyext.Fallback) { fallbacks++ })
	site.SetMarkup(shop.Restyled)
	for id := 1; id <= products; id++ {
		want = shop.Item(id)
		if err := c.Visit(site.URL + want.Path()); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "  after the restyling: %d of %d products right, %d fallbacks\n\n", right, products, fallbacks)
	return h.Wait(ctx)
}

func example(site *shop.Site, id int) collyext.Example {
	p := shop.Item(id)
	return collyext.Example{URL: site.URL + p.Path(), Labels: collyext.Labels{"name": p.Name, "brand": p.Brand, "price": p.Price}}
}

// build stands in for "go install", so that the example leaves nothing on the machine.
func build(ctx context.Context, dir string) (programs []string, err error) {
	const module = "github.com/collyheal/collyheal/"
	cmd := exec.CommandContext(ctx, "go", "build", "-o", dir)
	for _, pkg := range []string{"plugins/cmd/collyheal-model-tree-edit", "plugins/cmd/collyheal-model-mdl", "examples/collyheal-model-restyle"} {
		cmd.Args = append(cmd.Args, module+pkg)
		programs = append(programs, filepath.Join(dir, filepath.Base(pkg)))
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the plugins: %w\n%s", err, output)
	}
	return programs, nil
}
