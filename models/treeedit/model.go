package treeedit

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/collyheal/collyheal/models/treeedit/internal/transducer"
	"github.com/collyheal/collyheal/robust/change"
)

// A Model is a [change.Model]. Get one from [Default], [Parse] or [Train]. It never changes,
// and goroutines may share it.
type Model struct {
	tags  *transducer.Params
	rates rates
	// extras is the odds that a future has the extra parts of another item.
	extras float32
}

func newModel(tags *transducer.Params, r rates) *Model { return &Model{tags, r, otherItemOdds} }

//go:embed default.json
var defaultFile []byte

var defaultModel = sync.OnceValue(func() *Model {
	m, err := Parse(defaultFile)
	if err != nil {
		panic("treeedit: the embedded model does not parse: " + err.Error())
	}
	return m
})

// Default returns the model that collyheal ships.
func Default() *Model { return defaultModel() }

// Futures samples futures of each page, in time linear in its size. If req.Params holds
// the file of a trained model, that model samples them instead.
//
// The futures with one number are of one revision of the site: on every page they have
// the same severity, and a class that is lost on one is as a rule lost on all.
func (m *Model) Futures(ctx context.Context, req change.Request) (change.Response, error) {
	if req.Count < 0 {
		return change.Response{}, fmt.Errorf("cannot sample %d futures", req.Count)
	}
	if req.Params != nil {
		var err error
		m, err = Parse(req.Params)
		if err != nil {
			return change.Response{}, err
		}
	}
	dice := newDice(req.Count, m.rates.samplingShares(), req.Seed)
	futures := make([][]change.Future, len(req.Pages))
	for p := range req.Pages {
		odds, err := m.forecast(ctx, req.Pages, p)
		if err != nil {
			return change.Response{}, err
		}
		futures[p] = make([]change.Future, req.Count)
		// Each future has its own source of chance, so it does not matter who samples it when.
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i := 0; i < req.Count && ctx.Err() == nil; i++ {
			group.Go(func() (err error) {
				defer func() {
					if cause := recover(); cause != nil { // the caller cannot recover a panic of this goroutine
						err = fmt.Errorf("sampling panicked: %v", cause)
					}
				}()
				stream := mix(uint64(p)<<32 | uint64(i) + 1)
				futures[p][i] = sample(odds, &dice[i], rand.New(rand.NewPCG(req.Seed, stream)))
				return nil
			})
		}
		if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
			return change.Response{}, err
		}
	}
	return change.Response{Futures: futures}, nil
}

// samplingShares are halfway between the learnt shares and equal ones. Futures in which
// next to nothing changes cannot tell wrappers apart, and a calm site would have few others.
func (r *rates) samplingShares() (shares [severities]float64) {
	for i, share := range r.shares {
		shares[i] = (share + 1.0/severities) / 2
	}
	return shares
}
