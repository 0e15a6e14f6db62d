package main

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/score"
)

// A sample is one contest with its answer, or one value that passed without any.
type sample struct {
	from   *testCase
	field  string
	weight float64
	// real says that a crawl would meet it: its page is the corpus's, and the wrappers' value did not pass unchallenged.
	real  bool
	class score.Class
	// options are the candidates and, last, "none of these". They are nil for a pass.
	options []option
	pass    score.Pass
	good    bool
}

type option struct {
	terms  []term
	credit float64 // 1 for the right value, less for a close one
	alike  uint64  // in a real sample, a bit for each option that is the same thing as this one
}

type term struct {
	feature int32
	value   float32
}

// A share is how much a suite's pages weigh, and how many treacherous changes are made to each of its cases.
type share struct {
	weight  float64
	changes int
}

// shares keep the suites with many pages of few sites from outweighing the rest.
var shares = map[string]share{
	"drift": {2, 0}, "back": {1.4, 0}, "gone": {1, 0}, "absent": {0.7, 0}, "step": {0.3, 1}, "life": {0.4, 0}, "steady": {0.4, 16}, "records": {1.5, 30},
	"site-items": {0.5, 30}, "calm-items": {0.5, 20}, "relaunch-items": {1.5, 0}, "restyle-items": {1, 0}, "redesign-items": {2, 10}, "back-items": {2, 10}, "other-items": {0.8, 0}, "one-example": {0.3, 20},
	"site-lists": {0.7, 40}, "restyle-lists": {2, 0}, "redesign-lists": {3, 8}, "back-lists": {3, 4}, "other-lists": {1, 0},
	"made": {0.2, 16}, "made records": {0.3, 40},
}

const (
	// changedWeight is that of a page with a generated change.
	changedWeight = 0.25
	// cutWeight is that of a redesigned page with a field cut out. It sets how readily the scorer says "none".
	cutWeight = 0.3
	// passedWeight is that of a value that passed the check, and is put to a contest all the same.
	passedWeight = 0.3
	// nearCredit is what a value earns that is the right one cut differently.
	nearCredit = 0.4
)

func (c *testCase) parse(e *entry) (*html.Node, error) {
	body, err := c.body(e)
	if err != nil {
		return nil, err
	}
	tree, err := dom.Parse(body, "")
	if err != nil {
		return nil, err
	}
	return tree.Source(dom.Root), nil
}

func pageOf(root *html.Node, e *entry) *read.Page { return read.NewPage(dom.FromHTML(root), e.URL) }

func sampleAll(cases []*testCase) ([]sample, error) {
	var hosts [2][]*testCase // by fold: the catalogues, into whose pages made-up ones are grafted
	for _, c := range cases {
		if c.real && strings.Contains(c.Suite, "-") {
			hosts[c.Fold] = append(hosts[c.Fold], c)
		}
	}
	samples := make([][]sample, len(cases))
	err := each(cases, func(i int, c *testCase) (err error) {
		if c.set != nil {
			samples[i], err = c.sample(newMaker(uint64(i), 2), hosts[c.Fold])
			limit(samples[i])
		}
		return err
	})
	return slices.Concat(samples...), err
}

// sample decides a case's later pages, and then treacherous changes to some of them.
func (c *testCase) sample(m maker, hosts []*testCase) (samples []sample, err error) {
	remembering, err := c.remembering()
	if err != nil {
		return nil, err
	}
	share := shares[c.Suite]
	scored := slices.DeleteFunc(slices.Clone(c.Tests), func(e *entry) bool { return len(e.Fields) == 0 })
	for k := range len(scored) + share.changes {
		unchanged, e := k < len(scored), pick(m, scored...)
		if unchanged {
			e = scored[k]
		}
		root, err := c.parse(e)
		if err != nil {
			return nil, err
		}
		o := oracle{from: c, weight: share.weight, real: c.real && unchanged}
		if !unchanged {
			e, o.weight = m.change(c, e, root), changedWeight
		} else if e.grafted {
			if root, err = m.graft(root, hosts); err != nil {
				return nil, err
			}
		}
		site := c.set
		if c.isCrawl() && unchanged || !o.real && m.chance(0.5) {
			site = remembering
		}
		samples = append(samples, o.sample(site, page.New(pageOf(root, e)), e, k == 0)...)
	}
	if c.View == "markup" && (c.Suite == "drift" || c.Suite == "back") {
		cut, err := c.sampleWithoutEachField(c.Tests[0])
		return append(samples, cut...), err
	}
	return samples, nil
}

// isCrawl reports whether the corpus's runner reads the case's pages with a memory.
func (c *testCase) isCrawl() bool {
	return slices.ContainsFunc([]string{"life", "site-", "calm-", "restyle-", "relaunch-"}, func(start string) bool { return strings.HasPrefix(c.Suite, start) })
}

// sampleWithoutEachField asks a redesigned page for each field in turn, with that field's text taken out.
func (c *testCase) sampleWithoutEachField(e *entry) (samples []sample, err error) {
	root, err := c.parse(e)
	if err != nil {
		return nil, err
	}
	p, o := pageOf(root, e), oracle{from: c, weight: cutWeight * shares[c.Suite].weight}
	texts := p.Texts()
	for _, name := range e.fieldNames() {
		script, want := change.NewScript(p.Tree), e.Fields[name].texts
		for n := dom.Node(1); int(n) < p.Len(); n++ {
			text := texts.Of(n)
			isCopyOf := func(w string) bool {
				likeInLength := len(text) < 2*len(w) && len(w) < 2*len(text)
				return likeInLength && (read.Same(w, text) || p.Kind(n) == dom.Text && recut(w, text))
			}
			if slices.ContainsFunc(want, isCopyOf) {
				script.Remove(n)
				n = p.End(n) - 1
			}
		}
		cut, err := change.Apply(p.Tree, script.Future())
		if err == nil && len(script.Future()) >= max(1, len(want)) {
			truth := &entry{Fields: map[string]value{name: e.Fields[name]}}
			samples = append(samples, o.sample(c.set, page.New(read.NewPage(cut.Tree, e.URL)), truth, false)...)
		}
	}
	return samples, nil
}

// maxFieldWeight is the most that one field of a case weighs in a class. Its pages say much the same.
const maxFieldWeight = 3

func limit(samples []sample) {
	type key struct {
		field string
		class score.Class
	}
	sums := map[key]float64{}
	for _, s := range samples {
		sums[key{s.field, s.class}] += s.weight
	}
	for i, s := range samples {
		if s.options != nil {
			samples[i].weight *= min(1, maxFieldWeight/sums[key{s.field, s.class}])
		}
	}
}

// those returns the samples of some cases.
func those(samples []sample, keep func(*testCase) bool) []sample {
	return slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return !keep(s.from) })
}
