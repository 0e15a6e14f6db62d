package heal

import (
	"context"
	"slices"
	"time"

	"github.com/collyheal/collyheal/robust"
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
	var edited pool
	isLoaded := false
	apply := func(p pool) pool {
		if p.source != set.Source() {
			p = pool{source: set.Source()}
		}
		p.samples = slices.Clone(p.samples)
		if s.unsaved && s.copy.source == p.source {
			p.merge(s.copy)
		}
		edit(&p)
		edited, isLoaded = p, true
		return p
	}
	_, err := storedPool.Update(ctx, s.store, s.name, apply)
	if !isLoaded {
		apply(s.copy)
	}
	s.copy, s.unsaved = edited, err != nil
	s.report(ctx, gatheredPages, err)
	return edited
}

// merge takes in what a later pool has.
func (p *pool) merge(later pool) {
	for _, s := range later.samples {
		p.add(s)
	}
	if later.claim.Until.After(p.claim.Until) {
		p.claim = later.claim
	}
}

// add takes in a sample, in the place of any of the same item.
func (p *pool) add(s sample) {
	isAsBefore := func(old sample) bool {
		return s.identity == old.identity && s.origin == old.origin && slices.Equal(s.lost, old.lost) && slices.Equal(s.names, old.names)
	}
	if !slices.ContainsFunc(p.samples, isAsBefore) { // which spares a write for each block page
		p.samples = append(slices.DeleteFunc(p.samples, s.sameItem), s)
		p.trim()
	}
}

// review drops the fields that set reads well, from the pages that were gathered under another revision.
func (p *pool) review(set *robust.Set, read reader) {
	for i := range p.samples {
		s := &p.samples[i]
		if s.revision == set.Revision() {
			continue
		}
		result := read(set, s.page())
		s.forget(func(field string) bool {
			value, known := result.Fields[field]
			if s.origin == byTeaching {
				return !known || readsAs(value, s.labels[field])
			}
			return !known || wellRead(value)
		})
		s.revision, s.refused = set.Revision(), result.Refusal != ""
	}
	p.trim()
}

// forget drops some of a sample's lost fields.
func (s *sample) forget(isDone func(field string) bool) {
	s.lost = slices.DeleteFunc(slices.Clone(s.lost), isDone)
	s.labels = only(s.labels, s.lost)
}

// forget drops some fields from the pages of one layout.
func (p *pool) forget(like sample, fields []string) {
	for i := range p.samples {
		if s := &p.samples[i]; s.isLike(like) {
			s.forget(func(field string) bool { return slices.Contains(fields, field) })
		}
	}
	p.trim()
}

// layoutOf returns the samples that are of one layout with another.
func (p *pool) layoutOf(s sample) []sample {
	return slices.DeleteFunc(slices.Clone(p.samples), func(other sample) bool { return !s.isLike(other) })
}

// trim drops the samples that have nothing left to teach or are too old, and then others until the pool is within its bounds.
func (p *pool) trim() {
	p.samples = slices.DeleteFunc(p.samples, func(s sample) bool {
		return len(s.lost) == 0 || time.Since(s.time) >= maxGatheredAge || s.size() > maxGatheredBytes
	})
	for len(p.samples) > maxGathered || sizeOf(p.samples) > maxGatheredBytes {
		i := p.leastNeeded()
		if len(p.samples) <= maxGathered { // too many bytes
			i = slices.IndexFunc(p.samples, func(s sample) bool { return s.size() > maxGatheredBytes/maxGathered })
		}
		p.samples = slices.Delete(p.samples, i, i+1)
	}
}

func sizeOf(samples []sample) (bytes int) {
	for _, s := range samples {
		bytes += s.size()
	}
	return bytes
}

// leastNeeded returns the number of the sample that goes first: a refused page or a stray one, so that a wave of those
// does not push out a layout. Otherwise the oldest page's layout gives one up, if it can one that tells little.
func (p *pool) leastNeeded() int {
	older := p.samples[:len(p.samples)-1]
	for _, isSpare := range []func(sample) bool{
		func(s sample) bool { return s.refused && len(p.layoutOf(s)) > quorum },
		func(s sample) bool { return s.identity != older[len(older)-1].identity && len(p.layoutOf(s)) == 1 },
		func(s sample) bool { return s.isLike(older[0]) && !s.telling },
	} {
		if i := slices.IndexFunc(older, isSpare); i >= 0 {
			return i
		}
	}
	return 0
}

// ripe returns the fields that enough of some samples have lost. If one was fetched again, two are
// enough: it has known values, and there may be no more such pages.
func ripe(samples []sample) (fields []string) {
	enough := quorum
	if slices.ContainsFunc(samples, func(s sample) bool { return s.origin == byFetching }) {
		enough = 2
	}
	counts := map[string]int{}
	for _, s := range samples {
		for _, field := range s.lost {
			counts[field]++
			if counts[field] == enough {
				fields = append(fields, field)
			}
		}
	}
	slices.Sort(fields)
	return fields
}
