package heal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/collyheal/collyheal/robust"
)

// maxRaces is how often a revision is learnt anew because another writer came first.
const maxRaces = 4

// repair gathers the samples, and revises the fields for which there are now enough.
// The pages on which a field was lost are not gathered, but may bear out what is learnt.
//
// No lock or lease is held meanwhile, so a process may die at any point: of several that learn
// at once the first to save wins, and the others find that its revision reads their pages.
func (h *Healer) repair(ctx context.Context, fresh, lost []sample) {
	for i, s := range fresh {
		fresh[i] = s.scrubbed()
	}
	for range maxRaces {
		base := h.Set()
		p := h.editPool(ctx, base, func(p *pool) {
			p.samples = append(p.samples, fresh...)
			p.review(base)
		})
		h.mu.Lock()
		fields := slices.DeleteFunc(p.ripe(), func(field string) bool { return !h.repairs(field) })
		h.mu.Unlock()
		if len(fields) == 0 {
			return
		}

		d := h.draft(ctx, base, slices.Concat(p.samples, lost), fields, true)
		if d.set != nil && h.opts.Mode == Repair && !h.commit(ctx, base, d.set, d.kind) {
			h.catchUp(ctx)
			continue
		}
		h.settle(ctx, fields, d.rejected)
		if d.set != nil && h.opts.Mode == ReportOnly {
			h.propose(d)
		}
		// Pages that made a bad revision would make it again. The rest may wait for a mended
		// model, or for more of their kind.
		spent := slices.DeleteFunc(fields, func(field string) bool {
			return errors.Is(d.rejected[field], errLearning) || errors.Is(d.rejected[field], errScattered)
		})
		h.editPool(ctx, base, func(p *pool) { p.forget(spent) })
		return
	}
}

// propose reports a revision, and leaves its fields alone until the set changes.
func (h *Healer) propose(d draft) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, field := range d.fields {
		h.setbacks[field] = setback{proposed: true}
	}
	h.queue(Event{Kind: Proposed, Revision: latest(d.set)})
}

const (
	firstRest = time.Second
	maxRest   = time.Hour
)

// A setback keeps a field that cannot be repaired from costing a round of learning on every page.
type setback struct {
	count    int
	until    time.Time
	proposed bool
}

func (s setback) resting() bool { return s.proposed || s.count > 0 && time.Now().Before(s.until) }

// settle notes how the fields fared. The first of a run of failures is an event, and costs no rest.
func (h *Healer) settle(ctx context.Context, fields []string, rejected map[string]error) {
	if ctx.Err() != nil {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	var news []error
	for _, field := range fields {
		s, err := h.setbacks[field], rejected[field]
		switch {
		case err == nil:
			delete(h.setbacks, field)
			continue
		case s.count > 0:
			s.until = time.Now().Add(doubled(firstRest, 2*(s.count-1), maxRest))
		case !errors.Is(err, errScattered): // which only means that it is too early
			news = append(news, naming(field, err))
		}
		s.count++
		h.setbacks[field] = s
	}
	if len(news) > 0 {
		h.queue(Event{Kind: RepairFailed, Err: errors.Join(news...)})
	}
}

func naming(field string, err error) error {
	if _, named := errors.AsType[*robust.FieldError](err); named {
		return err
	}
	return &robust.FieldError{Field: field, Err: err}
}

// maxRevisionsAnHour stops a field from flapping between more layouts than a set can hold.
const maxRevisionsAnHour = 6

var errFlapping = fmt.Errorf("already revised %d times within the hour", maxRevisionsAnHour)

func flapping(set *robust.Set, field string) bool {
	count := 0
	for _, r := range set.Revisions() {
		if time.Since(r.Time) < time.Hour && slices.ContainsFunc(r.Changes, func(c robust.Change) bool {
			return c.Before != "" && c.Before != c.After && within(c.Field, field)
		}) {
			count++
		}
	}
	return count >= maxRevisionsAnHour
}
