package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/collyext/internal/labelfile"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/heal"
)

// These benchmarks report costs in parses: html.Parse of the same pages, in the same run.
// They read the cases in $COLLYHEAL_CASES, a folder of folders that each hold an examples.json
// and later pages named page-N.html. Without it they make a case of their own.

// A speedCase is a set's examples and later pages, with their sources.
type speedCase struct {
	name            string
	examples        []robust.Example
	sources, laters [][]byte
}

func speedCases(b *testing.B) (cases []speedCase) {
	b.Helper()
	folder := os.Getenv("COLLYHEAL_CASES")
	if folder == "" {
		return []speedCase{madeCase(b, 300, false)}
	}
	files, err := filepath.Glob(filepath.Join(folder, "*", "examples.json"))
	check(b, err)
	for _, name := range files {
		c := speedCase{name: filepath.Base(filepath.Dir(name))}
		read := func(name string) []byte {
			data, err := os.ReadFile(name)
			check(b, err)
			return data
		}
		entries, err := labelfile.Parse(read(name))
		check(b, err)
		for _, e := range entries.Examples {
			c.add(b, read(filepath.Join(filepath.Dir(name), e.Page)), e.URL, e.Labels)
		}
		laters, err := filepath.Glob(filepath.Join(filepath.Dir(name), "page-*.html"))
		check(b, err)
		slices.SortStableFunc(laters, func(a, b string) int { return len(a) - len(b) }) // page-9 before page-10
		for _, later := range laters {
			c.laters = append(c.laters, read(later))
		}
		cases = append(cases, c)
	}
	return cases
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (c *speedCase) add(b *testing.B, source []byte, url string, labels robust.Labels) {
	b.Helper()
	tree, err := dom.Parse(source, "")
	check(b, err)
	c.sources, c.examples = append(c.sources, source), append(c.examples, robust.Example{Page: robust.Page{Tree: tree, URL: url}, Labels: labels})
}

// madeCase is a seed catalogue with so many rows; its later page is in other markup.
func madeCase(b *testing.B, rows int, labelRows bool) (c speedCase) {
	b.Helper()
	page := func(head, row string) []byte {
		var s strings.Builder
		s.WriteString("<html><head><title>Seeds</title></head><body><nav><a href=/>Home</a></nav><main>" + head + "<ul>")
		for i := range rows {
			fmt.Fprintf(&s, row, i, i, i%90+10)
		}
		return []byte(s.String() + "</ul></main></body></html>")
	}
	labels := robust.Labels{"title": {Text: "Spring beans"}, "postage": {Text: "£4.20"}}
	if labelRows {
		list := robust.Label{Partial: true}
		for i := range 3 {
			list.Rows = append(list.Rows, robust.Labels{"name": {Text: fmt.Sprint("Bean no. ", i)}, "price": {Text: fmt.Sprintf("£%d.00", i+10)}})
		}
		labels = robust.Labels{"rows": list}
	}
	c.add(b, page(`<h1 class="title">Spring beans</h1><p>Postage: <b class="postage">£4.20</b></p>`,
		`<li class="seed"><a class="name" href="/seeds/%d">Bean no. %d</a> <span class="price">£%d.00</span></li>`), "", labels)
	c.laters = [][]byte{page(`<header><h1>Summer beans</h1><div>Postage: <em>£3.80</em></div></header>`,
		`<li class="tile"><h3><a href="/s/%d">Bean no. %d</a></h3><div><b class="cost">£%d.00</b></div></li>`)}
	return c
}

func startModel(b *testing.B) robust.LearnOptions {
	b.Helper()
	model := &modelChoice{name: defaultModel}
	model.start(b.Context())
	check(b, model.err)
	b.Cleanup(model.close)
	return robust.LearnOptions{Model: model}
}

// quickest returns the least time of a few runs, which is the one least disturbed.
func quickest(runs int, work func()) float64 {
	least := time.Hour
	for range runs {
		start := time.Now()
		work()
		least = min(least, time.Since(start))
	}
	return least.Seconds()
}

func parseTime(b *testing.B, sources ...[]byte) float64 {
	b.Helper()
	return quickest(5, func() {
		for _, source := range sources {
			_, err := html.Parse(bytes.NewReader(source))
			check(b, err)
		}
	})
}

func extractPage(b *testing.B, set *robust.Set, source []byte) robust.Result {
	b.Helper()
	tree, err := dom.Parse(source, "")
	check(b, err)
	return set.Extract(robust.Page{Tree: tree, URL: "https://seeds.test/later"}, robust.ExtractOptions{})
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func BenchmarkLearn(b *testing.B) {
	cases, opts := speedCases(b), startModel(b)
	defer runtime.KeepAlive(ballast(32))
	var ratios []float64
	for b.Loop() {
		for _, c := range cases {
			took := quickest(1, func() {
				if set, err := robust.Learn(b.Context(), c.examples, opts); set == nil {
					b.Logf("%s: %v", c.name, err)
				}
			})
			ratios = append(ratios, took/parseTime(b, c.sources...))
		}
	}
	b.ReportMetric(median(ratios), "parses/median-case")
}

// BenchmarkSites extracts from all later pages of each case, which are to be those of an unchanged site.
func BenchmarkSites(b *testing.B) {
	cases, opts := speedCases(b), startModel(b)
	var ratios []float64
	for b.Loop() {
		for _, c := range cases {
			set, err := robust.Learn(b.Context(), c.examples, opts)
			if set == nil { // a field that fails is left out
				b.Fatal(err)
			}
			var extracting, parsing float64
			for _, source := range c.laters {
				extracting += quickest(3, func() { extractPage(b, set, source) })
				parsing += parseTime(b, source)
			}
			b.Logf("%.2f parses: %s", extracting/parsing, c.name)
			ratios = append(ratios, extracting/parsing)
		}
	}
	b.ReportMetric(median(ratios), "parses/median-site")
	b.ReportMetric(slices.Max(ratios), "parses/worst-site")
}

// An unchanged page is an example, or any page of a case whose name starts with "steady".
// The ratios are of total times, parse included.
func BenchmarkExtract(b *testing.B) {
	type job struct {
		set    *robust.Set
		source []byte
	}
	opts, jobs := startModel(b), map[string][]job{}
	for _, c := range speedCases(b) {
		set, _ := robust.Learn(b.Context(), c.examples, opts) // a field that fails is left out
		if set == nil {
			continue
		}
		jobs["examples"] = append(jobs["examples"], job{set, c.sources[0]})
		for _, source := range c.laters {
			kind := "steady"
			if !strings.HasPrefix(c.name, kind) {
				kind = "other"
				for _, v := range extractPage(b, set, source).Fields {
					if v.Status == robust.Relocated {
						kind = "relocation"
					}
				}
			}
			jobs[kind] = append(jobs[kind], job{set, source})
		}
	}
	for _, kind := range []string{"examples", "steady", "relocation"} {
		if len(jobs[kind]) == 0 {
			continue
		}
		b.Run(kind, func(b *testing.B) {
			var extracting, parsing float64
			for b.Loop() {
				for _, j := range jobs[kind] {
					extracting, parsing = extracting+quickest(5, func() { extractPage(b, j.set, j.source) }), parsing+parseTime(b, j.source)
				}
			}
			b.ReportMetric(extracting/parsing, "parses/page")
			b.ReportMetric(float64(len(jobs[kind])), "pages")
		})
	}
}

func BenchmarkTenTimesTheRows(b *testing.B) {
	opts := startModel(b)
	cost := func(work func()) [2]float64 {
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		seconds := quickest(3, work)
		runtime.ReadMemStats(&after)
		return [2]float64{seconds, float64(after.TotalAlloc - before.TotalAlloc)}
	}
	costs := func(rows int) map[string][2]float64 {
		c := madeCase(b, rows, true)
		var set *robust.Set
		reading := func(source []byte) func() {
			return func() {
				if got := len(extractPage(b, set, source).Fields["rows"].Items); got != rows {
					b.Fatalf("%d of %d rows", got, rows)
				}
			}
		}
		learning := cost(func() {
			var err error
			set, err = robust.Learn(b.Context(), c.examples, opts)
			check(b, err)
		})
		return map[string][2]float64{"learn": learning, "extract": cost(reading(c.sources[0])), "relocate": cost(reading(c.laters[0]))}
	}
	for b.Loop() {
		few, many := costs(2000), costs(20_000)
		for work := range few {
			b.ReportMetric(many[work][0]/few[work][0], work+"-time-ratio")
			b.ReportMetric(many[work][1]/few[work][1], work+"-bytes-ratio")
		}
	}
}

// A gatedStore holds up a healer's background work until it is unlocked.
type gatedStore struct {
	heal.Store
	sync.RWMutex
}

func (s *gatedStore) Load(ctx context.Context, key heal.Key) ([]byte, error) {
	s.RLock()
	defer s.RUnlock()
	return s.Store.Load(ctx, key)
}

// BenchmarkRepair compares a repair from a case's last eight pages, which are to be of a new layout, with
// learning from the same pages once they are labelled. The repair has all that follows the reading of the pages.
func BenchmarkRepair(b *testing.B) {
	const count = 8
	cases, opts := speedCases(b), startModel(b)
	cases = slices.DeleteFunc(cases, func(c speedCase) bool { return len(c.laters) < count })
	if len(cases) == 0 {
		b.Skip("no case has enough later pages")
	}
	var ratios []float64
	for b.Loop() {
		for _, c := range cases {
			set, _ := robust.Learn(b.Context(), c.examples, opts)
			store := &gatedStore{Store: heal.Memory()}
			check(b, heal.Save(b.Context(), store, c.name, set))
			healer := heal.New(store, c.name, heal.Options{Learn: opts})
			check(b, healer.Load(b.Context()))

			var changed speedCase
			store.Lock()
			for i, source := range c.laters[len(c.laters)-count:] {
				changed.add(b, source, "", robust.Labels{})
				healer.Extract(changed.examples[i].Page, robust.ExtractOptions{})
			}
			repairing := quickest(1, func() {
				store.Unlock()
				check(b, healer.Wait(b.Context()))
			})
			if healer.Set().Revision() == set.Revision() {
				continue
			}
			for _, e := range changed.examples {
				for name, v := range healer.Set().Extract(e.Page, robust.ExtractOptions{}).Fields {
					if v.Status == robust.Primary {
						e.Labels[name] = v.Label()
					}
				}
			}
			ratios = append(ratios, repairing/quickest(1, func() { _, _ = robust.Learn(b.Context(), changed.examples, opts) }))
		}
	}
	b.Logf("%.1f", ratios)
	b.ReportMetric(median(ratios), "learnings/median-case")
}
