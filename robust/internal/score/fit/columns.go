package main

import (
	"bytes"
	"fmt"
	"go/format"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/assign"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/score"
)

// The weights of the further samples that are made from a contest.
const (
	withoutTruthWeight = 0.15 // without the right columns, as if the field were gone
	unmarkedWeight     = 0.4  // without the evidence of the markup
)

// A columnOracle takes the place of the weights in an assignment, as an oracle does in a decision.
type columnOracle struct {
	crawl   crawl
	truth   map[*page.Page]*entry
	credits map[*assign.Entry]float64
	seen    map[*assign.Contest]bool
	samples []sample
}

// sampleCrawls assigns the fields of each crawl. Its pages are scored under weights that have not seen its site.
func sampleCrawls(crawls []crawl, unseen [2]*score.Weights) ([]sample, error) {
	samples := make([][]sample, len(crawls))
	err := each(crawls, func(i int, c crawl) (err error) {
		samples[i], err = c.sample(unseen[c.from.half()])
		return err
	})
	return slices.Concat(samples...), err
}

func (c crawl) sample(w *score.Weights) ([]sample, error) {
	set, err := c.informed()
	if err != nil {
		return nil, err
	}
	o := &columnOracle{crawl: c, truth: map[*page.Page]*entry{}, credits: map[*assign.Entry]float64{}, seen: map[*assign.Contest]bool{}}
	var pages []*page.Page
	for _, e := range c.changed {
		root, err := c.from.parse(e)
		if err != nil {
			return nil, err
		}
		if c.seed != 0 {
			e = c.from.changeAlike(c.seed, e, root)
		}
		p := page.New(pageOf(root, e))
		pages = append(pages, p)
		o.truth[p] = e
	}
	opts := assign.Defaults(robust.DefaultMinConfidence)
	opts.Decide.Arbiter, opts.Judge, opts.Past = w, o, set.Past
	for _, f := range set.Fields() {
		if _, isScored := c.changed[0].Fields[f.Name]; isScored || c.from.hasRecords() {
			opts.Wanted = append(opts.Wanted, f.Name)
		}
	}
	assign.Pages(set.Informed(), pages, opts)
	return o.samples, nil
}

// Rank gives the best column all the chance, and keeps a sample of each contest as it first stands.
func (o *columnOracle) Rank(c *assign.Contest) {
	if !o.seen[c] {
		o.seen[c] = true
		o.grade(c)
	}
	for _, e := range c.Entries {
		e.Chance = read.Bit(o.credits[e] == 1)
	}
}

// grade gives a column credit for its right values, as a share of the best column's, unless it has more than a few wrong ones.
func (o *columnOracle) grade(c *assign.Contest) {
	const mostWrong, fewestValues = 0.15, 2
	best, most := 0.0, 0.0
	for _, e := range c.Entries {
		var good, bad float64
		for p, texts := range c.Texts(e) {
			right, wrong := o.count(c.Path, o.truth[p], texts)
			good, bad = good+right, bad+wrong
		}
		if bad <= mostWrong*(good+bad) && good >= fewestValues*nearCredit {
			o.credits[e] = good - bad
		}
		best, most = max(best, o.credits[e]), max(most, good+bad)
	}
	if most < fewestValues {
		return
	}
	whole := sample{from: o.crawl.from, field: strings.Join(c.Path, "/"), weight: o.crawl.weight, class: o.crawl.class}
	gone := whole
	gone.weight *= withoutTruthWeight
	for _, e := range c.Entries {
		if o.credits[e] > 0 {
			share := o.credits[e] / best
			o.credits[e] = share * share
		}
		next := option{terms: terms(e.Evidence), credit: o.credits[e]}
		whole.options = append(whole.options, next)
		if next.credit == 0 && !o.overlapsTruth(c, e) {
			gone.options = append(gone.options, next)
		}
	}
	whole.options = append(whole.options, option{terms: terms(c.None), credit: read.Bit(best == 0)})
	gone.options = append(gone.options, option{terms: terms(c.None), credit: 1})
	o.samples = append(o.samples, whole)
	if best > 0 {
		o.samples = append(o.samples, gone)
	}
	if hasKnownValues(whole) {
		o.samples = append(o.samples, unmarked(whole), unmarked(gone))
	}
}

func hasKnownValues(s sample) bool {
	return slices.ContainsFunc(s.options, func(o option) bool {
		return slices.ContainsFunc(o.terms, func(t term) bool { return assign.Features[t.feature].Source == assign.Known })
	})
}

// unmarked returns a sample as it would be if no page's markup spoke for any column. Few real redesigns
// leave as little as that, but it is then that known values must do the work.
func unmarked(s sample) sample {
	const lowOdds = -1.5
	odds := slices.IndexFunc(assign.Features, func(f assign.Feature) bool { return f.Name == "the pages' odds" })
	s.options = without(s.options, func(f assign.Feature) bool { return f.Source == assign.Setting })
	for i := range s.options[:len(s.options)-1] {
		s.options[i].terms = append(s.options[i].terms, term{int32(odds), lowOdds})
	}
	s.weight *= unmarkedWeight
	return s
}

// without returns some options without some of their evidence.
func without(options []option, isLeftOut func(assign.Feature) bool) []option {
	options = slices.Clone(options)
	for i, o := range options {
		options[i].terms = slices.DeleteFunc(slices.Clone(o.terms), func(t term) bool { return isLeftOut(assign.Features[t.feature]) })
	}
	return options
}

// count returns how many of a column's texts on one page are right, and how many wrong.
func (o *columnOracle) count(path []string, truth *entry, texts []string) (good, bad float64) {
	want := truth.Fields[path[len(path)-1]]
	if len(path) > 1 {
		share := read.Share(texts, func(text string) bool {
			return slices.ContainsFunc(want.texts, func(cell string) bool { return read.Same(cell, text) })
		})
		return share * float64(len(texts)), (1 - share) * float64(len(texts))
	}
	switch grade := gradeOf(want, texts); {
	case len(texts) == 0:
		return 0, 0
	case grade == right:
		return 1, 0
	case grade == near && !slices.ContainsFunc(want.texts, read.HasDigit):
		return nearCredit, 0
	}
	return 0, 1
}

// overlapsTruth reports whether a column often holds the right value, or a part of it. It would be gone with the field.
func (o *columnOracle) overlapsTruth(c *assign.Contest, e *assign.Entry) bool {
	const half = 0.5
	var overlaps []bool
	for p, texts := range c.Texts(e) {
		want := strings.Join(o.truth[p].Fields[c.Path[len(c.Path)-1]].texts, " ")
		if got := strings.Join(texts, " "); got != "" && want != "" {
			overlaps = append(overlaps, eitherContains(got, want) || wordOverlap([]string{got}, []string{want}) >= half)
		}
	}
	return read.Share(overlaps, func(holds bool) bool { return holds }) >= half
}

// fitColumns returns the weights for some sources of evidence. The others get none.
func fitColumns(samples []sample, sources ...assign.Source) assign.Weights {
	isLeftOut := func(f assign.Feature) bool { return f.Source != assign.None && !slices.Contains(sources, f.Source) }
	samples = slices.Clone(samples)
	for i, s := range samples {
		samples[i].options = without(s.options, isLeftOut)
	}
	var signs []score.Sign
	for _, f := range assign.Features {
		signs = append(signs, f.Sign)
	}
	weights := assign.Weights{}
	for f, ofClasses := range fit(samples, signs).Features {
		weights[assign.Features[f].Name] = ofClasses[0]
	}
	return weights
}

func columnSource(w assign.Weights) []byte {
	var b bytes.Buffer
	b.WriteString("// Code generated by ../score/fit. DO NOT EDIT.\n\npackage assign\n\nvar fitted = Weights{\n")
	for _, f := range assign.Features {
		fmt.Fprintf(&b, "%q: %v,\n", f.Name, w[f.Name])
	}
	b.WriteString("}\n")
	return must(format.Source(b.Bytes()))
}
