// Package rank orders wrappers by their robustness under a change model.
//
// It is Algorithm 2 of Dalvi, Bohannon and Sha (SIGMOD 2009): robustness is the share
// of sampled futures in which a wrapper still selects its target. All candidates meet
// the same futures, so their failures can be compared: a runner-up is worth the futures
// that it rescues, not those that it shares with the primary.
//
// Each future is built once, and each candidate costs a scan of it. After a quarter of
// the futures, the candidates that are far behind others of their kind are dropped.
package rank

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A Contest is the candidates for one field.
type Contest struct {
	List       bool
	Cases      []Case
	Candidates []*Candidate
}

// A Case is a scope in which the field has a value.
type Case struct {
	Page  int
	Scope expr.Scope
}

// A Candidate is a wrapper that is right on the examples.
type Candidate struct {
	Path   expr.Path
	Reader read.Reader
	// Copy numbers the place from which it reads, and Doubt is taken from its robustness.
	Copy  int
	Doubt float64
	// Second says that it may only be a runner-up.
	Second bool

	items    [][]read.Item // what it reads in each case
	outcomes []outcome     // in each future
	dropped  bool
}

// Read returns what the candidate reads in a scope.
func (c *Candidate) Read(p *read.Page, scope expr.Scope) []read.Item {
	return c.Reader.Read(p, p.Select(c.Path, scope))
}

// An outcome is how a candidate fared in one future, from best to worst.
type outcome uint8

const (
	untried outcome = iota
	right
	empty
	wrong
)

// Run tries the candidates on the futures of the pages, and calls tried after each future.
func Run(ctx context.Context, pages []*read.Page, futures [][]change.Future, contests []*Contest, tried func()) error {
	count := len(futures[0])
	for _, contest := range contests {
		for _, c := range contest.Candidates {
			c.outcomes = make([]outcome, len(pages)*count)
			for _, in := range contest.Cases {
				c.items = append(c.items, c.Read(pages[in.Page], in.Scope))
			}
		}
	}
	// Every future reads all of its page, which is quicker in a built copy than among the parser's scattered nodes.
	packed := make([]*read.Page, len(pages))
	for i, p := range pages {
		out, err := change.Apply(p.Tree, nil)
		if err != nil {
			return fmt.Errorf("change model, page %d: %w", i, err)
		}
		packed[i] = read.NewPage(out.Tree, p.URL)
	}
	const earlyEvery = 4 // every fourth future is tried before the hopeless candidates are dropped
	for _, early := range []bool{true, false} {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i := range len(pages) * count {
			if page := i / count; early == (i%earlyEvery == 0) {
				group.Go(func() error {
					defer tried()
					return try(ctx, packed[page], page, i, futures[page][i%count], contests)
				})
			}
		}
		if err := group.Wait(); err != nil {
			return err
		}
		for _, contest := range contests {
			contest.dropHopeless()
		}
	}
	return nil
}

// try builds the numbered future of a page, and judges all candidates on it.
func try(ctx context.Context, page *read.Page, pageNumber, number int, edits change.Future, contests []*Contest) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	out, err := change.Apply(page.Tree, edits)
	if err != nil {
		return fmt.Errorf("change model, future %d: %w", number, err)
	}
	f := newFuture(page, out)
	for _, contest := range contests {
		for i, in := range contest.Cases {
			if in.Page == pageNumber {
				f.judge(contest, i, number)
			}
		}
	}
	return nil
}

// A family is the wrappers for one copy that hold on to the same kind of thing.
type family struct {
	copy int
	grip grip
}

// A grip is the kind of thing that a wrapper holds on to.
type grip uint8

const (
	byStructure grip = iota
	byName
	byLabel
)

func (c *Candidate) family() family {
	switch {
	case c.Path.Anchored() && !c.Path.Positional():
		return family{c.Copy, byLabel}
	case c.Path.Named() && !c.Path.Positional():
		return family{c.Copy, byName}
	}
	return family{c.Copy, byStructure}
}

// keptPerFamily candidates see all the futures.
const keptPerFamily = 4

func (contest *Contest) dropHopeless() {
	kept := map[family]int{}
	for _, c := range contest.byScore() {
		kept[c.family()]++
		c.dropped = kept[c.family()] > keptPerFamily
	}
}

// byScore returns the candidates still in the running, best first. Ties keep the order of enumeration.
func (contest *Contest) byScore() []*Candidate {
	live := slices.DeleteFunc(slices.Clone(contest.Candidates), func(c *Candidate) bool { return c.dropped })
	scores := make(map[*Candidate]float64, len(live))
	for _, c := range live {
		right, wrong := c.Shares()
		scores[c] = right - wrongPenalty*wrong - c.Doubt
	}
	slices.SortStableFunc(live, func(a, b *Candidate) int { return cmp.Compare(scores[b], scores[a]) })
	return live
}

// wrongPenalty is what a wrong value costs beyond a missing one.
const wrongPenalty = 0.5

// Shares returns the shares of the futures in which the candidate was right and wrong.
func (c *Candidate) Shares() (rightShare, wrongShare float64) {
	var counts [wrong + 1]float64
	for _, o := range c.outcomes {
		counts[o]++
	}
	tried := max(1, counts[right]+counts[empty]+counts[wrong])
	return counts[right] / tried, counts[wrong] / tried
}
