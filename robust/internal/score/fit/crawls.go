package main

import (
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/recall"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/score"
)

// The weights of package assign are fitted on crawls that meet a new layout. The corpus has few, so they are also
// run backwards, tried on other sites with the same fields, and made from unchanged sites by treacherous changes.

// A crawl is a set, the pages that it has read, and some pages of a new layout.
type crawl struct {
	from          *testCase // has the set
	read, changed []*entry
	weight        float64
	// class is 0 for a real redesign. The made-up kinds have weights of their own, which are held near those, and do not ship.
	class score.Class
	// seed, unless it is 0, stands for a change that is yet to be made to the pages.
	seed uint64
}

func (c crawl) String() string { return "a crawl of " + c.from.ID }

// The classes of crawls that are no real redesigns.
const (
	madeUp score.Class = 1 + iota
	otherSite
)

// remembered is how many pages a crawl of an unchanged site has read before the new layout.
const remembered = 8

// poolSizes are how many pages a crawl may have gathered.
var poolSizes = []int{3, 5, 8}

// relaunchesBackwards returns a case for each relaunch that learns from its new pages.
func relaunchesBackwards(cases []*testCase) (more []*testCase, err error) {
	const examples = 3
	for _, c := range cases {
		if c.Suite != "relaunch-items" || c.set == nil {
			continue
		}
		old, changed := c.aroundChange()
		back := c.derive("back-crawl", changed[:examples], nil)
		for _, e := range changed[examples:] {
			back.Tests = append(back.Tests, &entry{URL: e.URL, file: e.file})
		}
		for _, e := range old {
			whole, err := c.inFull(e)
			if err != nil {
				return nil, err
			}
			back.Tests = append(back.Tests, whole)
		}
		back.Tests = append(back.Tests, c.Examples...)
		more = append(more, back)
	}
	return more, nil
}

// aroundChange returns a case's unscored pages, and those after them.
func (c *testCase) aroundChange() (before, after []*entry) {
	first := slices.IndexFunc(c.Tests, func(e *entry) bool { return len(e.Fields) > 0 })
	return c.Tests[:first], c.Tests[first:]
}

func crawlsOf(cases []*testCase) (crawls []crawl) {
	for i, c := range cases {
		if c.set == nil {
			continue
		}
		m := newMaker(uint64(i), 3)
		switch c.Suite {
		case "relaunch-items", "back-crawl":
			crawls = append(crawls, m.realCrawls(c, 6, 0.6)...)
			crawls = append(crawls, m.crawlsOfOthers(c, cases)...)
		case "drift", "redesign-items":
			if len(c.Tests) > 1 {
				crawls = append(crawls, m.realCrawls(c, 1, 0.3)...)
			}
		case "restyle-items", "restyle-lists", "redesign-lists", "back-lists":
			crawls = append(crawls, m.realCrawls(c, 1, 0.5)...)
		case "site-items", "calm-items", "site-lists":
			crawls = append(crawls, m.madeCrawls(c)...)
			crawls = append(crawls, m.crawlsOfOthers(c, cases)...)
		}
	}
	return crawls
}

// some returns as many of some pages as a crawl may have gathered.
func (m maker) some(pages []*entry) (some []*entry) {
	for _, i := range m.rand.Perm(len(pages))[:min(len(pages), pick(m, poolSizes...))] {
		some = append(some, pages[i])
	}
	return some
}

// realCrawls returns crawls that meet the case's own change. Every second one has only new addresses.
func (m maker) realCrawls(c *testCase, count int, weight float64) (crawls []crawl) {
	before, after := c.aroundChange()
	for i := range count {
		next := crawl{from: c, read: before, changed: m.some(after), weight: weight}
		if strings.HasPrefix(c.Suite, "restyle-") {
			next.class = madeUp
		}
		for k, e := range next.changed {
			if i%2 == 1 {
				moved := *e
				moved.URL = strings.Replace(e.URL, "://", "://new.", 1)
				moved.Fields = withoutLinks(e.Fields)
				next.changed[k] = &moved
			}
		}
		crawls = append(crawls, next)
	}
	return crawls
}

// withoutLinks leaves out the fields whose values may depend on their page's address.
func withoutLinks(fields map[string]value) map[string]value {
	fields = maps.Clone(fields)
	maps.DeleteFunc(fields, func(_ string, v value) bool { return slices.ContainsFunc(v.texts, read.IsURL) })
	return fields
}

// madeCrawls returns crawls of an unchanged site that meet a made-up change. They have read some of the pages before.
func (m maker) madeCrawls(c *testCase) (crawls []crawl) {
	const count, weight = 2, 0.25
	for range count {
		next := crawl{from: c, read: c.Tests[:min(remembered, len(c.Tests)/2)], changed: m.some(c.Tests), weight: weight, class: madeUp}
		next.seed = 1 + m.rand.Uint64N(1<<32)
		crawls = append(crawls, next)
	}
	return crawls
}

// crawlsOfOthers returns crawls that go on to another site with fields of the same names. No redesign is more thorough.
func (m maker) crawlsOfOthers(c *testCase, cases []*testCase) (crawls []crawl) {
	const count, weight = 3, 0.4
	if c.hasRecords() {
		return nil
	}
	known := c.Tests[:min(remembered, len(c.Tests))]
	if c.Suite == "relaunch-items" || c.Suite == "back-crawl" {
		known, _ = c.aroundChange()
	}
	for _, i := range m.rand.Perm(len(cases)) {
		other := cases[i]
		isCrawl := slices.Contains([]string{"site-items", "calm-items", "relaunch-items", "back-crawl"}, other.Suite)
		if isCrawl && len(crawls) < count && c.mayBeTriedOn(other) {
			_, changed := other.aroundChange()
			crawls = append(crawls, crawl{from: c, read: known, changed: m.some(changed), weight: weight, class: otherSite})
		}
	}
	return crawls
}

// mayBeTriedOn reports whether another site of the same fold has several of the case's fields.
func (c *testCase) mayBeTriedOn(other *testCase) bool {
	return other.Site != c.Site && other.Fold == c.Fold && len(sharedFields(c, other)) > 1
}

// sharedFields returns those that two cases both have, with values of one kind.
func sharedFields(a, b *testCase) (names []string) {
	for name, ours := range a.Examples[0].Fields {
		theirs, was := b.Examples[0].Fields[name], schema.ShapeOf(ours.texts)
		inBoth := len(ours.texts) > 0 && len(theirs.texts) > 0
		if inBoth && ours.list == theirs.list && was.Admits(new(schema.ShapeOf(theirs.texts))) {
			names = append(names, name)
		}
	}
	return names
}

// informed returns the crawl's set with its memory.
func (c crawl) informed() (*core.Set, error) {
	set, err := robust.Parse(c.from.file)
	if err != nil {
		return nil, err
	}
	memory := &core.Memory{}
	for _, e := range c.read {
		root, err := c.from.parse(e)
		if err != nil {
			return nil, err
		}
		p := robust.Page{Tree: dom.FromHTML(root), URL: e.URL}
		memory = memory.Merge(recall.Observe(set, p, set.Extract(p, robust.ExtractOptions{}), time.Time{}))
	}
	return (*core.Set)(set).WithMemory(memory), nil
}

// changeAlike makes the same change to each page that it is given with one seed, and returns the page's new truth.
func (c *testCase) changeAlike(seed uint64, e *entry, root *html.Node) *entry {
	s := newScene(newMaker(seed, 0), c, e, root)
	field := pick(s.maker, c.Examples[0].fieldNames()...)
	change := pick(s.maker, s.cut, s.rename, s.addRival, s.addRival, s.addTeaser)
	if s.rows != nil {
		change = pick(s.maker, s.cut, s.addRival, s.addColumn, s.swapColumns)
	}
	isRedesigned := s.chance(0.7)
	if s.shown[field] != nil {
		change(field)
	}
	if isRedesigned {
		// Each step starts its draws afresh, since the one before has used more of them on some pages than on others.
		s.maker = newMaker(seed, 1)
		s.rebuild()
		s.maker = newMaker(seed, 2)
		s.restyle()
	}
	return &entry{URL: e.URL, Fields: s.truth}
}
