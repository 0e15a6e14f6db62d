package heal

import (
	"context"
	"errors"
	"slices"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/recall"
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
	// unsaved has the questions and repairs that the store has missed.
	unsaved docket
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

// repair gathers the samples, and revises each of their layouts of which there are now enough pages.
func (r *reviser) repair(ctx context.Context, fresh []sample) {
	set := r.recorder.inform(r.replica.set())
	for i, s := range fresh {
		fresh[i] = s.gathered(set)
	}
	p := r.tidy(ctx, func(p *pool) { p.merge(pool{samples: fresh}) })
	for i, s := range fresh {
		if !slices.ContainsFunc(fresh[i+1:], s.isLike) && !r.repairLayout(ctx, p.layoutOf(s)) {
			r.watch.noteUnsettled(s)
		}
	}
	r.ask(ctx, fresh, p)
}

// repairLayout revises the fields that the gathered pages of one layout settle, and reports whether there were any.
func (r *reviser) repairLayout(ctx context.Context, samples []sample) bool {
	var fields []string
	d, done := r.revise(ctx, func(_ *edition, set *robust.Set) draft {
		examples := r.label(set, samples)
		fields = labelledFields(examples)
		return r.asAllowed(r.draft(ctx, set, examples, fields, true))
	})
	if !done || len(fields) == 0 {
		return false
	}
	r.settle(ctx, fields, d)
	if d.set != nil && d.kind == Repaired {
		r.report(ctx, d.set, samples)
	}

	// Pages that made a bad revision would only make it again. They are kept if the model failed, or if more are needed.
	spent := slices.DeleteFunc(fields, func(field string) bool {
		err := d.rejected[field]
		return errors.Is(err, errLearning) || errors.Is(err, errScattered) || err == nil && d.kind != Proposed
	})
	r.tidy(ctx, func(p *pool) { p.forget(samples[0], spent) })
	return d.set != nil
}

// tidy edits the pool, and drops from it what the set in use reads well.
func (r *reviser) tidy(ctx context.Context, edit func(*pool)) pool {
	set := r.recorder.inform(r.replica.set())
	return r.shelf.edit(ctx, set, func(p *pool) {
		edit(p)
		p.review(set, r.watch.read)
	})
}

// label returns the pages of one layout with the labels that they were taught, or that they settle together.
func (r *reviser) label(set *robust.Set, samples []sample) (examples []evidence) {
	isTaught := func(s sample) bool { return s.origin == byTeaching }
	isClosed := func(field string) bool { return !r.setbacks.open(field) }
	taught := slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return !isTaught(s) })
	if fields := slices.DeleteFunc(ripe(taught), isClosed); len(fields) > 0 {
		for _, s := range taught {
			examples = append(examples, s.evidence(only(s.labels, fields)))
		}
		return examples
	}
	samples = slices.DeleteFunc(slices.Clone(samples), isTaught)
	fields := slices.DeleteFunc(ripe(samples), isClosed)
	if len(fields) == 0 {
		return nil
	}
	var pages []robust.Page
	for _, s := range samples {
		examples = append(examples, s.evidence(nil))
		pages = append(pages, examples[len(examples)-1].Page)
	}
	for i, labels := range recall.Labels(set, pages, fields, r.watch.options.Load().Validate) {
		examples[i].Labels = labels
	}
	return examples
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
	var examples []evidence
	for _, s := range samples {
		s = s.scrubbed() // a set keeps some of its examples' texts and addresses
		examples = append(examples, s.evidence(s.labels))
	}
	var fields []string
	d, done := r.revise(ctx, func(e *edition, set *robust.Set) draft {
		fields = e.paths.incomplete(samples)
		return r.draft(ctx, set, examples, fields, false)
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
