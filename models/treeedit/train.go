package treeedit

import (
	"context"
	"errors"
	"iter"

	"github.com/collyheal/collyheal/models/treeedit/internal/transducer"
	"github.com/collyheal/collyheal/robust/dom"
)

// A Pair is one page at two dates.
type Pair struct {
	// Site is any name that the pairs of one site share. It is not kept in the model.
	Site     string
	Old, New *dom.Tree
}

// TrainOptions are the settings of [Train]. The zero value is ready to use.
type TrainOptions struct {
	// Start is the model to start from, and to stay near where the pairs say little.
	// Nil means [Default].
	Start *Model
	// MinSites is the number of sites that must use a word before the model may name it.
	// Raise it for a model that you publish.
	MinSites int
	// Omit, if set, tells the traits that the model must not learn, such as "word=acme".
	Omit func(trait string) bool
	// Progress, if set, is called as the fitting goes on, once all pairs have been read.
	Progress func(done, total int)
}

const (
	gradientSteps = 20
	rounds        = 6
	// tagInertia is how many nodes of a tag weigh as much as the starting model's rates for it.
	tagInertia = 200
)

// Train learns a model from pages as they were at two dates, and reports what changed most
// between them. It lets go of each pair's pages before it asks for the next, and ends at the
// first error that pairs yields. The same pairs in the same order give the same model.
func Train(ctx context.Context, pairs iter.Seq2[Pair, error], opts TrainOptions) (*Model, Report, error) {
	if opts.Start == nil {
		opts.Start = Default()
	}
	if opts.Progress == nil {
		opts.Progress = func(int, int) {}
	}
	ev := &evidence{minSites: opts.MinSites, omit: opts.Omit, ids: map[trait]int32{}, counts: newCounts()}
	for pair, err := range pairs {
		if err := errors.Join(err, ctx.Err()); err != nil {
			return nil, Report{}, err
		}
		if pair.Old == nil || pair.New == nil {
			return nil, Report{}, errors.New("a pair lacks one of its pages")
		}
		ev.add(pair.Site, newRevision(pair.Old, pair.New))
	}
	if len(ev.pairs) == 0 {
		return nil, Report{}, errors.New("there is no pair of pages to train on")
	}
	m, err := ev.fit(ctx, opts)
	if err != nil {
		return nil, Report{}, err
	}
	return m, ev.counts.report(), nil
}

// fit learns the transducer first, since the rates of its edits are relative to it.
func (ev *evidence) fit(ctx context.Context, opts TrainOptions) (*Model, error) {
	const total = gradientSteps + rounds
	ev.balance()
	skeletons := make([]*transducer.Pair, len(ev.pairs))
	for i, p := range ev.pairs {
		skeletons[i] = p.skeleton
	}
	tags, err := transducer.Fit(ctx, withEveryEdit(opts.Start.tags), skeletons, transducer.FitOptions{
		Steps: gradientSteps, Inertia: tagInertia, Progress: func(step int, _ float64) { opts.Progress(step, total) },
	})
	if err != nil {
		return nil, err
	}
	g := regression{evidence: ev, tags: tags, start: opts.Start.rates, fitted: opts.Start.rates.clone()}
	for round := 1; round <= rounds; round++ {
		g.assign()
		for e := range events {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			g.improve(e)
		}
		opts.Progress(gradientSteps+round, total)
	}
	m := newModel(tags, g.fitted)
	m.round()
	return m, nil
}

// withEveryEdit blends in a little of the untrained transducer. A file leaves out the
// least chances, and what starts as impossible could never be learnt.
func withEveryEdit(p *transducer.Params) *transducer.Params {
	const little = 0.01
	blend := func(untrained, trained float64) float64 { return little*untrained + (1-little)*trained }
	blendAll := func(untrained, trained map[string]float64) {
		for label, chance := range untrained {
			untrained[label] = blend(chance, trained[label])
		}
	}
	all := untrainedTags()
	all.Stop, all.Adopt = blend(all.Stop, p.Stop), blend(all.Adopt, p.Adopt)
	blendAll(all.Del, p.Del)
	blendAll(all.Ins, p.Ins)
	for label, row := range all.Sub {
		blendAll(row, p.Sub[label])
	}
	return all
}
