package heal_test

// The site of these tests is a library's catalogue, with the same books in several layouts.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/heal"
)

const (
	setName  = "books"
	bookPath = "https://library.test/book/"
)

var (
	wrappers = heal.Key{Name: setName, Part: heal.Wrappers}
	gathered = heal.Key{Name: setName, Part: "gathered"}
)

func title(n int) string {
	return fmt.Sprintf("The %s %s, Part %d", []string{"Silent", "Amber", "Last"}[n%3], []string{"Harbour", "Orchard", "Signal", "Winter"}[n%4], n)
}

func shelf(n int) string { return fmt.Sprintf("%c%c-%d", 'A'+n%26, 'Z'-n%7, 4100+13*n) }

// A layout is a page with {title} and {shelf} in it.
type layout string

const (
	original layout = `<!doctype html><html><head><title>Town library</title>
		<meta property="og:title" content="{title}"><meta name="shelfmark" content="{shelf}"></head><body>
		<nav class="menu"><a href="/">Catalogue</a> <a href="/hours">Opening hours</a> <a href="/join">Join us</a></nav>
		<div id="record"><h1 class="title">{title}</h1><p class="loan">Three weeks on loan</p>
		<div class="where"><b>Shelf mark</b> <span class="shelf">{shelf}</span></div></div>
		<footer>Ask at the desk for large print</footer></body></html>`
	// rebuilt leaves no clue but the values themselves.
	rebuilt layout = `<!doctype html><html><head><title>Libraries online</title></head><body><main><section class="x1">
		<div class="x2">Borrowers also liked these</div><div class="x3">{title}</div></section>
		<ul class="x4"><li class="x5">Hardback</li><li class="x6">{shelf}</li><li class="x7">English</li></ul></main></body></html>`
	blocked layout = `<html><body><h1>One moment</h1><p>We are checking request <span>7</span></p></body></html>`
)

var (
	// restyled breaks the shelf mark's primary, whichever copy that reads, and leaves other evidence.
	restyled = original.with(`<span class="shelf">{shelf}</span>`, `<em class="mark">{shelf}</em>`).with(`<b>Shelf mark</b>`, `<strong>Shelf mark</strong>`)
	onOrder  = original.with(`<div class="where"><b>Shelf mark</b> <span class="shelf">{shelf}</span></div>`, "").with(`<meta name="shelfmark" content="{shelf}">`, "")
)

func (l layout) with(old, next string) layout {
	return layout(strings.ReplaceAll(string(l), old, next))
}

func (l layout) page(n int) robust.Page {
	tree, err := dom.Parse([]byte(l.with("{title}", title(n)).with("{shelf}", shelf(n))), "")
	if err != nil {
		panic(err)
	}
	return robust.Page{Tree: tree, URL: bookPath + strconv.Itoa(n)}
}

var learnt = sync.OnceValue(func() *robust.Set {
	var examples []robust.Example
	for n := 1; n <= 2; n++ {
		examples = append(examples, robust.Example{Page: original.page(n), Labels: robust.Labels{"title": {Text: title(n)}, "shelf": {Text: shelf(n)}}})
	}
	set, err := robust.Learn(context.Background(), examples, robust.LearnOptions{})
	if err != nil {
		panic(err)
	}
	return set.WithSource("two books")
})

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func seeded(t testing.TB, store heal.Store) heal.Store {
	t.Helper()
	check(t, heal.Save(t.Context(), store, setName, learnt()))
	return store
}

func storedRevision(t testing.TB, store heal.Store) int {
	t.Helper()
	set, err := heal.Load(t.Context(), store, setName)
	check(t, err)
	return set.Revision()
}

// A crawler is a healer whose events are noted.
type crawler struct {
	*heal.Healer
	t      testing.TB
	mu     sync.Mutex
	events []heal.Event
}

func start(t testing.TB, store heal.Store, opts heal.Options) *crawler {
	t.Helper()
	c := &crawler{t: t}
	hook := opts.OnEvent
	opts.OnEvent = func(e heal.Event) {
		c.mu.Lock()
		c.events = append(c.events, e)
		c.mu.Unlock()
		if hook != nil {
			hook(e)
		}
	}
	c.Healer = heal.New(store, setName, opts)
	_ = c.Load(t.Context()) // some tests start without a set
	return c
}

// read extracts a book, and fails the test if a value is wrong.
func (c *crawler) read(l layout, n int) robust.Result {
	c.t.Helper()
	result := c.Extract(l.page(n), robust.ExtractOptions{})
	for field, want := range map[string]string{"title": title(n), "shelf": shelf(n)} {
		if v := result.Fields[field]; v.Status.Found() && v.Text != want {
			c.t.Errorf("book %d: %s is %q (%s), want %q", n, field, v.Text, v.Status, want)
		}
	}
	return result
}

// crawl reads books from to to, and lets the healer finish after each.
func (c *crawler) crawl(l layout, from, to int) {
	c.t.Helper()
	for n := from; n <= to; n++ {
		c.read(l, n)
		c.wait()
	}
}

func (c *crawler) wait() {
	c.t.Helper()
	check(c.t, c.Wait(c.t.Context()))
}

// expect checks and takes the events so far.
func (c *crawler) expect(kinds ...heal.EventKind) []heal.Event {
	c.t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	events := c.events
	c.events = nil
	if !slices.EqualFunc(events, kinds, func(e heal.Event, kind heal.EventKind) bool { return e.Kind == kind }) {
		c.t.Fatalf("got events %+v, want %q", events, kinds)
	}
	return events
}

func (c *crawler) expectPrimary(l layout) {
	c.t.Helper()
	result := c.Set().Extract(l.page(99), robust.ExtractOptions{})
	for field, want := range map[string]string{"title": title(99), "shelf": shelf(99)} {
		if v := result.Fields[field]; v.Status != robust.Primary || v.Text != want {
			c.t.Errorf("%s is %q (%s: %s), want %q by the primary", field, v.Text, v.Status, v.Reason, want)
		}
	}
}

// fetching serves the site in one layout, and counts the requests.
func fetching(l layout, count *atomic.Int32) func(context.Context, string) (robust.Page, error) {
	return func(_ context.Context, url string) (robust.Page, error) {
		count.Add(1)
		n, err := strconv.Atoi(strings.TrimPrefix(url, bookPath))
		return l.page(n), err
	}
}

// A model calls a function, and then foresees no change.
type model func(context.Context) error

func (m model) Futures(ctx context.Context, req change.Request) (change.Response, error) {
	futures := make([][]change.Future, len(req.Pages))
	for i := range futures {
		futures[i] = make([]change.Future, req.Count)
	}
	return change.Response{Futures: futures}, m(ctx)
}

func learningWith(m model) heal.Options { return heal.Options{Learn: robust.LearnOptions{Model: m}} }

// A flakyStore can be down, or refuse to write. It counts its calls.
type flakyStore struct {
	heal.Store
	down, readOnly atomic.Bool
	loads, swaps   atomic.Int32
}

var errDown = errors.New("the store is down")

func (s *flakyStore) Load(ctx context.Context, key heal.Key) ([]byte, error) {
	s.loads.Add(1)
	if s.down.Load() {
		return nil, errDown
	}
	return s.Store.Load(ctx, key)
}

func (s *flakyStore) Swap(ctx context.Context, key heal.Key, old, next []byte) error {
	s.swaps.Add(1)
	if s.down.Load() || s.readOnly.Load() {
		return errDown
	}
	return s.Store.Swap(ctx, key, old, next)
}
