package mdl_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/collyheal/collyheal/models/mdl"
	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
)

// outcomes applies count futures of the first page.
func outcomes(tb testing.TB, model *mdl.Model, count int, pages ...*dom.Tree) []change.Outcome {
	tb.Helper()
	response, err := model.Futures(tb.Context(), change.Request{Pages: pages, Count: count, Seed: 1})
	if err != nil || len(response.Futures) != len(pages) || len(response.Futures[0]) != count {
		tb.Fatalf("got %v, %v; want %d futures for each of %d pages", response, err, count, len(pages))
	}
	all := make([]change.Outcome, count)
	for i, future := range response.Futures[0] {
		if all[i], err = change.Apply(pages[0], future); err != nil {
			tb.Fatal(err)
		}
	}
	return all
}

// A hook is something true of a node, which a future may keep or break.
type hook func(page *dom.Tree, n dom.Node) bool

func tag(name string) hook { return func(p *dom.Tree, n dom.Node) bool { return p.Tag(n) == name } }

func text(part string) hook {
	return func(p *dom.Tree, n dom.Node) bool { return strings.Contains(p.Data(n), part) }
}

func attr(name, part string) hook {
	return func(p *dom.Tree, n dom.Node) bool {
		value, _ := p.Attr(n, name)
		return strings.Contains(value, part)
	}
}

func (h hook) nodes(page *dom.Tree) (nodes []dom.Node) {
	for n := range dom.Node(page.Len()) {
		if h(page, n) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// survivals counts the futures in which the hook still holds of the first node that it held of.
func (h hook) survivals(page *dom.Tree, futures []change.Outcome) (count int) {
	first := h.nodes(page)[0]
	for _, f := range futures {
		if slices.ContainsFunc(h.nodes(f.Tree), func(n dom.Node) bool { return f.Origin[n] == first }) {
			count++
		}
	}
	return count
}

func TestWhatIsCheapToDescribeLasts(t *testing.T) {
	page := parse(t, shop(8))
	futures := outcomes(t, mdl.New(), 400, page)
	for name, c := range map[string]struct{ lasting, fleeting hook }{
		"a standard name, over the site's own": {attr("itemprop", "name"), attr("id", "product")},
		"a recurring class, over a one-off":    {attr("class", "by"), attr("class", "once-only-notice-strip")},
		"a word, over a hash":                  {attr("class", "price"), attr("class", "Price_amount__x7Gq2")},
		"a hashed name's stem, over the whole": {attr("class", "Price_amount__"), attr("class", "Price_amount__x7Gq2")},
		"structure, over decoration":           {tag("dl"), tag("b")},
		"JSON-LD, over a script's own data":    {text(`"name":"Kettle"`), text(`"item":"Kettle"`)},
		"a short path in JSON, over a long":    {text(`"name"`), text(`"offers":{"price"`)},
		"Open Graph, over the title's words":   {attr("property", "og:title"), text("| Pots and Pans")},
		"content, over a label":                {text("1 kg"), text("Weight:")},
	} {
		if lasting, fleeting := c.lasting.survivals(page, futures), c.fleeting.survivals(page, futures); lasting <= fleeting {
			t.Errorf("%s: they survive %d and %d futures", name, lasting, fleeting)
		}
	}
}

func TestOtherPagesShowWhatIsTemplate(t *testing.T) {
	page, class := parse(t, shop(3)), attr("class", "once-only-notice-strip")
	alone := class.survivals(page, outcomes(t, mdl.New(), 200, page))
	confirmed := class.survivals(page, outcomes(t, mdl.New(), 200, page, parse(t, shop(4)), parse(t, shop(5))))
	if confirmed <= alone {
		t.Errorf("the class survives %d futures of one page, and %d when two more have it", alone, confirmed)
	}
}

func TestRecordsComeGoAndTradePlaces(t *testing.T) {
	page := parse(t, shop(8))
	reviews := attr("class", "review").nodes(page)
	var added, removed, reordered int
	for _, f := range outcomes(t, mdl.New(), 100, page) {
		var kept []dom.Node
		var tags []string
		for n, origin := range f.Origin {
			switch id, _ := f.Tree.Attr(dom.Node(n), "id"); {
			case !slices.Contains(reviews, origin):
			case !f.Cloned[n]:
				kept, tags = append(kept, origin), append(tags, f.Tree.Tag(dom.Node(n)))
			case strings.HasPrefix(id, "review-"):
				t.Errorf("a new record has the id %s of an old one", id)
			default:
				added++
			}
		}
		if len(kept) < len(reviews) {
			removed++
		}
		if !slices.IsSorted(kept) {
			reordered++
		}
		if len(slices.Compact(tags)) > 1 {
			t.Errorf("the records of one template changed apart: %v", tags)
		}
	}
	if min(added, removed, reordered) < 5 {
		t.Errorf("of 100 futures, %d add a record, %d remove one and %d reorder them", added, removed, reordered)
	}
}

func TestATableStaysRectangular(t *testing.T) {
	widened := 0
	for _, f := range outcomes(t, mdl.New(), 100, parse(t, shop(3))) {
		var widths []int
		for _, row := range tag("tr").nodes(f.Tree) {
			if !f.Cloned[row] && f.Origin[row] != dom.None {
				widths = append(widths, len(slices.Collect(f.Tree.Children(row))))
			}
		}
		if len(slices.Compact(widths)) != 1 {
			t.Errorf("rows of %v cells", widths)
		} else if widths[0] > 2 {
			widened++
		}
	}
	if widened == 0 {
		t.Error("no future adds a column")
	}
}

func TestLinkedDataStaysJSON(t *testing.T) {
	for _, f := range outcomes(t, mdl.New(), 100, parse(t, shop(3))) {
		for _, n := range text("@type").nodes(f.Tree) {
			if !json.Valid([]byte(f.Tree.Data(n))) {
				t.Errorf("not JSON: %s", f.Tree.Data(n))
			}
		}
	}
}

func TestTheSeedIsTheOnlyChance(t *testing.T) {
	pages := []*dom.Tree{parse(t, shop(3)), parse(t, shop(9))}
	sample := func(seed uint64) change.Response {
		response, err := mdl.New().Futures(t.Context(), change.Request{Pages: pages, Count: 20, Seed: seed})
		if err != nil {
			t.Fatal(err)
		}
		return response
	}
	if first := sample(1); !reflect.DeepEqual(first, sample(1)) || reflect.DeepEqual(first, sample(2)) {
		t.Error("futures must be the same for one seed, and differ for another")
	}
}

func TestBadRequests(t *testing.T) {
	pages := []*dom.Tree{parse(t, shop(3))}
	for want, req := range map[string]change.Request{
		"takes no model file": {Pages: pages, Count: 1, Params: []byte{}},
		"cannot sample -1":    {Pages: pages, Count: -1},
	} {
		if _, err := mdl.New().Futures(t.Context(), req); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	pages := []*dom.Tree{parse(t, shop(3))}
	_, sampling := mdl.New().Futures(ctx, change.Request{Pages: pages, Count: 1})
	_, scoring := mdl.Patterns(ctx, pages, 1)
	_, discovering := mdl.Discover(ctx, pages[0])
	for _, err := range []error{sampling, scoring, discovering} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want the context's error", err)
		}
	}
}

func TestFuturesOfTagSoupAreValid(t *testing.T) {
	parts := strings.Fields(`<div> </div> <div> </div> <p> <b> </b> <span> </span> <ul> <li> </ul> <dl> <dt> <dd> <table> <tr> <td> <th>
		</table> <a/href=/x> </a> <p/class=a> <i/id=b> <script> </script> <svg> </svg> <title> </title> one two Label:`)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 300 {
		var soup strings.Builder
		for range 1 + random.IntN(8) {
			var piece strings.Builder
			for range 1 + random.IntN(8) {
				piece.WriteString(parts[random.IntN(len(parts))])
			}
			soup.WriteString(strings.Repeat(piece.String(), 1+random.IntN(4)))
		}
		outcomes(t, mdl.New(mdl.WithAlphabet(mdl.Alphabet(i%2))), 20, parse(t, soup.String()))
	}
	outcomes(t, mdl.New(), 20, parse(t, `<p class="`+repeat(20_000, "c%[1]d ")+`">`))
	outcomes(t, mdl.New(), 5, dom.NewBuilder(0).Tree())
	outcomes(t, mdl.New(), 0, parse(t, shop(3)))
}

func FuzzFutures(f *testing.F) {
	f.Add(shop(3))
	f.Fuzz(func(t *testing.T, markup string) {
		if page, err := dom.Parse([]byte(markup), ""); err == nil {
			outcomes(t, mdl.New(), 10, page)
		}
	})
}

func BenchmarkFutures(b *testing.B) {
	for _, rows := range []int{500, 2_000, 20_000} {
		req := change.Request{Pages: []*dom.Tree{parse(b, shop(rows))}, Count: 100}
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := mdl.New().Futures(b.Context(), req); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
