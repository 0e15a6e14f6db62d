package heal

import (
	"context"
	"errors"
	"slices"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/core"
)

// A reviser makes revisions. It belongs to the worker's goroutine.
//
// No lock or lease is held while it learns, so a process may die at any point: of several that learn
// at once the first to save wins, and the others find that its revision reads their pages.
type reviser struct {
	opts     Options
	replica  *replica
	recorder *recorder
	shelf    *shelf
	watch    *watch
	setbacks *setbacks
	send     func(Event)
}

// maxRaces is how often a revision is learnt anew because another writer came first.
const maxRaces = 4

// revise saves the draft that plan makes of the set in use, and returns it. It reports false if others always came first.
func (r *reviser) revise(ctx context.Context, plan func(e *edition, set *robust.Set) draft) (draft, bool) {
	for range maxRaces {
		e := r.replica.current.Load()
		d := plan(e, r.recorder.inform(e.set))
		if d.set == nil || d.kind == Proposed || r.replica.commit(ctx, e.set, d.set, d.kind) {
			return d, true
		}
		r.replica.catchUp(ctx)
	}
	return draft{}, false
}

// repair gathers the samples, and revises the fields for which there are now enough.
// The pages on which a field was lost are not gathered, but may bear out what is learnt.
func (r *reviser) repair(ctx context.Context, fresh, lost []sample) {
	for i, s := range fresh {
		fresh[i] = s.scrubbed()
	}
	var fields []string
	d, done := r.revise(ctx, func(_ *edition, set *robust.Set) draft {
		p := r.shelf.edit(ctx, set, func(p *pool) {
			p.samples = append(p.samples, fresh...)
			p.review(set, r.watch.read)
		})
		fields = slices.DeleteFunc(p.ripe(set), func(field string) bool { return !r.setbacks.open(field) })
		return r.asAllowed(r.draft(ctx, set, slices.Concat(p.samples, lost), fields, true))
	})
	if !done || len(fields) == 0 {
		return
	}
	r.settle(ctx, fields, d)
	// The labels are now used up: those that made a bad revision would only make it again.
	// They are kept only if the model failed, or if more pages of their layout are needed.
	spent := slices.DeleteFunc(fields, func(field string) bool {
		return errors.Is(d.rejected[field], errLearning) || errors.Is(d.rejected[field], errScattered)
	})
	r.shelf.edit(ctx, r.replica.set(), func(p *pool) { p.forget(spent) })
}

// correct replaces each primary that, as the memory shows, read the examples' values only by coincidence.
func (r *reviser) correct(ctx context.Context) {
	d, _ := r.revise(ctx, func(e *edition, set *robust.Set) (d draft) {
		for field := range e.paths {
			if r.setbacks.open(field) {
				d.fields = append(d.fields, field)
			}
		}
		next, err := (*core.Set)(set).Correct(now(), d.fields...)
		if err != nil {
			return draft{}
		}
		d = draft{set: (*robust.Set)(next), kind: Repaired}
		for _, change := range latest(d.set).Changes {
			d.fields = append(d.fields, change.Field)
		}
		return r.asAllowed(d)
	})
	r.settle(ctx, d.fields, d)
}

// study learns the fields in which the samples show something that the set lacks.
func (r *reviser) study(ctx context.Context, samples []sample) {
	for i, s := range samples {
		samples[i] = s.scrubbed() // a set keeps some of its examples' texts and addresses
	}
	var fields []string
	d, done := r.revise(ctx, func(e *edition, set *robust.Set) draft {
		fields = e.paths.incomplete(samples)
		return r.draft(ctx, set, samples, fields, false)
	})
	if !done {
		return
	}
	for _, field := range r.replica.current.Load().paths.incomplete(samples) {
		if d.rejected[field] == nil {
			d.rejected[field] = robust.ErrNoWrapper // the field was learnt, but one of its cells was not
		}
	}
	r.settle(ctx, fields, d)
}

// asAllowed turns a repair into a proposal under [ReportOnly].
func (r *reviser) asAllowed(d draft) draft {
	if r.opts.Mode == ReportOnly {
		d.kind = Proposed
	}
	return d
}

// settle reports how a draft of some fields fared.
func (r *reviser) settle(ctx context.Context, fields []string, d draft) {
	if ctx.Err() != nil {
		return
	}
	if err := r.setbacks.settle(fields, d.rejected); err != nil {
		r.send(Event{Kind: RepairFailed, Err: err})
	}
	if d.set != nil && d.kind == Proposed {
		r.setbacks.propose(d.fields)
		r.send(Event{Kind: Proposed, Revision: latest(d.set)})
	}
}
