package heal

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/core"
)

const (
	// quorum is the number of distinct pages that make a repair.
	quorum = 3

	maxGathered      = 8
	maxGatheredBytes = 32 << 20
	// maxGatheredAge leaves room for a job that reads one page a month.
	maxGatheredAge = 100 * 24 * time.Hour
)

// A pool is what all the healers of a set have gathered for its next repair.
type pool struct {
	source  string   // of the set
	samples []sample // scrubbed, oldest first
	claim   fetchClaim
}

// A shelf is where the pool is kept. While the store fails, the healer goes on with its own copy.
type shelf struct {
	store  Store
	name   string
	report func(context.Context, Part, error)

	copy    pool
	unsaved bool
}

// edit changes the pool and returns the result. It may call edit more than once.
func (s *shelf) edit(ctx context.Context, set *robust.Set, edit func(*pool)) pool {
	apply := func(p pool) pool {
		if s.unsaved {
			p = s.copy
		}
		if p.source != set.Source() {
			p = pool{source: set.Source()}
		}
		p.samples = slices.Clone(p.samples)
		edit(&p)
		return p
	}
	edited, err := storedPool.Update(ctx, s.store, s.name, apply)
	if err != nil {
		edited = apply(s.copy)
	}
	s.copy, s.unsaved = edited, err != nil
	s.report(ctx, gatheredPages, err)
	return edited
}

// review drops the labels that set already reads, and all but one for the same field of the same item. Then it trims the pool.
func (p *pool) review(set *robust.Set, read reader) {
	type fieldOfItem struct {
		field string
		item  identity
	}
	holder := map[fieldOfItem]int{}
	for i := range p.samples {
		s := &p.samples[i]
		again := func(later sample) bool { return later.origin == byRecall && later.url == s.url }
		if s.origin == byRecall && slices.ContainsFunc(p.samples[i+1:], again) {
			s.labels = nil // a second fetch of one address is no new evidence, even if the page differs
			continue
		}
		page, labels := s.page(), s.labels
		result := read(set, page)
		s.labels = robust.Labels{}
		for field, label := range labels {
			value, known := result.Fields[field]
			if !known || !s.disputes(value, label) {
				continue
			}
			shown := foundLabels(result)
			shown[field] = label
			key := fieldOfItem{field, identify(page.Tree, shown)}
			if earlier, seen := holder[key]; seen {
				if s.origin != byRecall { // only a recalled label replaces an earlier one, since it is enough for a repair by itself
					continue
				}
				delete(p.samples[earlier].labels, field)
			}
			holder[key], s.labels[field] = i, label
		}
	}
	p.trim()
}

// disputes reports whether the sample's label still calls for a repair, given what is read now.
func (s sample) disputes(value robust.Value, label robust.Label) bool {
	if s.origin == byTeaching {
		return !readsAs(value, label)
	}
	return !wellRead(value)
}

// forget drops the labels of some fields.
func (p *pool) forget(fields []string) {
	for i := range p.samples {
		labels := maps.Clone(p.samples[i].labels)
		maps.DeleteFunc(labels, func(field string, _ robust.Label) bool { return slices.Contains(fields, field) })
		p.samples[i].labels = labels
	}
	p.trim()
}

// trim drops the samples that have no labels left or are too old, and the oldest of those past the bounds.
func (p *pool) trim() {
	var kept []sample
	room := maxGatheredBytes
	for _, s := range slices.Backward(p.samples) {
		size := s.size()
		useful := len(s.labels) > 0 && time.Since(s.time) < maxGatheredAge
		fits := len(kept) < maxGathered && size <= room
		if useful && fits {
			kept, room = append(kept, s), room-size
		}
	}
	slices.Reverse(kept)
	p.samples = kept
}

// ripe returns the fields that are worth learning: those with a recalled value, or with a quorum of pages.
// A value that is the same on different items is the site's own text, unless the field has had it before.
func (p *pool) ripe(set *robust.Set) (fields []string) {
	for _, f := range set.Fields() {
		var values []string
		taught := false
		for _, s := range p.samples {
			if label, has := s.labels[f.Name]; has {
				values = append(values, s.gist(label))
				taught = taught || s.origin == byTeaching
				if s.origin == byRecall {
					fields = append(fields, f.Name)
				}
			}
		}
		if len(values) < quorum {
			continue
		}
		varies := slices.Min(values) != slices.Max(values)
		if taught || varies || (*core.Set)(set).Knows(f.Name, values[0]) {
			fields = append(fields, f.Name)
		}
	}
	return slices.Compact(fields)
}
