package restore

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/collyheal/collyheal/robust/internal/dictionary"
	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A sighting is what one page has taught. The designs are the sum of all sightings, so a
// process saves by adding its own to the stored designs, whatever other processes have added to those.
type sighting struct {
	time   time.Time
	design id
	// begins says that the design is new. After a slight change, follows is the one that it has changed from.
	begins  bool
	follows id

	marks schema.Marks
	// outline is nil if only the page's marks are to be counted.
	outline *outline.Part
	at      location
	used    bool
	program *program

	// suspects and usurpers are those that the page shows.
	suspects []dictionary.Suspect
	usurpers []string
	ballots  []ballot
}

// A ballot is what a page says of the link to one earlier design.
type ballot struct {
	from    id
	change  change
	votes   dictionary.Dictionary
	stopped schema.Marks
}

// maxUnsaved bounds the sightings kept by a process that cannot save. Those that begin a design
// have as much room again. The designs in its memory have taken in all of them.
const maxUnsaved = 200

// note takes in the sightings of a page, and returns the design of the last one.
func (t *Template) note(sightings []sighting) (designs, *design) {
	t.mu.Lock()
	defer t.mu.Unlock()
	known := *t.designs.Load()
	var own *design
	for _, s := range sightings {
		known, own = known.with(s)
		if own == nil {
			continue
		}
		s.design = own.ID
		hasRoom := len(t.unsaved) < maxUnsaved || s.begins && len(t.unsaved) < 2*maxUnsaved
		if hasRoom {
			t.unsaved = append(t.unsaved, s)
		}
	}
	t.designs.Store(&known)
	return known, own
}

// withAll returns the designs after some sightings. Another process may have begun
// the same design under another id, and later sightings are then added to that.
func (ds designs) withAll(sightings []sighting) designs {
	ids := map[id]id{}
	here := func(there id) id { return cmp.Or(ids[there], there) }
	for _, s := range sightings {
		there := s.design
		s.design, s.follows = here(s.design), here(s.follows)
		s.ballots = slices.Clone(s.ballots)
		for i := range s.ballots {
			s.ballots[i].from = here(s.ballots[i].from)
		}
		var own *design
		ds, own = ds.with(s)
		if own != nil {
			ids[there] = own.ID
		}
	}
	return ds
}

// with returns the designs after a sighting, and the one that has taken it in. That is nil if it has been dropped meanwhile.
func (ds designs) with(s sighting) (designs, *design) {
	d := ds.find(s.design)
	if d == nil && s.begins {
		d = ds.begun(s)
	}
	if d == nil {
		return ds, nil
	}
	d = d.changed(func(d *design) {
		d.count(s)
		d.suspect(s)
		if s.outline != nil && s.suspects == nil && ds.successors(d) == nil {
			d.Build = s.program.build
		}
		for _, b := range s.ballots {
			if ds.find(b.from) != nil && b.from != d.ID {
				d.vote(b, s.time)
			}
		}
	})
	ds = ds.replace(d)
	for _, later := range ds {
		if l := later.linkTo(d.ID); l != nil && l.isNews(later, s.at.address) && s.time.After(l.Since) {
			ds = ds.replace(later.changed(func(later *design) {
				l := later.linkTo(d.ID)
				l.Returned = true
				l.Flipped = l.Flipped || later.Addresses.Has(s.at.address)
			}))
		}
	}
	if old := ds.find(s.follows); old != nil && s.begins {
		ds = ds.replace(old.changed(func(old *design) { old.Suspects = nil }))
	}
	return ds.trimmed(), d
}

// isNews reports whether a link would change if the old design returned at an address.
func (l *link) isNews(owner *design, address schema.Mark) bool {
	return !l.Returned || !l.Flipped && owner.Addresses.Has(address)
}

// begun returns the design that a sighting begins, unless another goroutine or process has begun it first.
func (ds designs) begun(s sighting) *design {
	old := ds.find(s.follows)
	if old != nil {
		if d := ds.across(old, s.marks); d != old {
			return d
		}
		// What gave the old design's pages their still older names serves the new one's too.
		d := &design{ID: s.design}
		for _, l := range ds.predecessors(old) {
			d.Links = append(d.Links, link{From: l.From, Change: l.Change, Since: s.time, Retired: l.Retired, Dictionary: l.Dictionary})
		}
		return d.prepare(nil)
	}
	others := slices.DeleteFunc(slices.Clone(ds), func(d *design) bool {
		return slices.ContainsFunc(s.ballots, func(b ballot) bool { return b.from == d.ID })
	})
	if own, _ := others.place(s.marks); own.design != nil {
		return own.design
	}
	return (&design{ID: s.design}).prepare(nil)
}

// Bounds on what a design keeps.
const (
	// From maxCounted pages or maxMarks marks, the counts are halved.
	maxCounted   = 128
	maxMarks     = 12_000
	maxAddresses = 128
	maxSuspects  = 32
)

func (d *design) count(s sighting) {
	if d.Names.Of >= maxCounted || len(d.Names.Seen()) > maxMarks && d.Names.Of >= 2*trustedPages {
		d.Names = d.Names.Halved()
	}
	d.Names = d.Names.With(s.marks)
	d.Used = d.Used || s.used
	if s.outline == nil {
		return
	}
	d.Outline = outline.Merge(d.Outline, s.outline)
	if s.at.address != 0 && s.suspects == nil && len(d.Addresses) < maxAddresses {
		d.Addresses = d.Addresses.With(s.at.address)
	}
	if s.at.address != 0 && len(d.Routes) < maxAddresses {
		d.Routes = d.Routes.With(s.at.route, s.at.host)
	}
	d.watch(s.marks, s.program)
}

// suspect clears the parts that a page has as they were, and counts the page against those that it shows renamed.
func (d *design) suspect(s sighting) {
	d.Suspects = slices.DeleteFunc(d.Suspects, func(known dictionary.Suspect) bool { return s.marks.Has(known.Stopped) })
	for _, shown := range s.suspects {
		i := slices.IndexFunc(d.Suspects, shown.Is)
		if i < 0 {
			i = len(d.Suspects)
			shown.Pages = 0
			d.Suspects = append(d.Suspects, shown)
		}
		d.Suspects[i].Pages++
	}
	d.Suspects = d.Suspects[max(0, len(d.Suspects)-maxSuspects):]
	for _, selector := range s.usurpers {
		if len(d.Usurpers) < maxSuspects && !slices.Contains(d.Usurpers, selector) {
			d.Usurpers = append(slices.Clip(d.Usurpers), selector)
		}
	}
}

func (d *design) vote(b ballot, now time.Time) {
	if d.linkTo(b.from) == nil {
		d.Links = append(d.Links, link{From: b.from, Since: now})
	}
	l := d.linkTo(b.from)
	l.Pages++
	l.Dictionary = l.Dictionary.With(b.votes)
	if b.stopped != nil {
		l.Stopped = b.stopped
	}
	if l.Change == "" || b.change == restyled {
		l.Change = b.change
	}
}

// A sampler takes the first pages of a process, and then one now and again: sooner if it shows something new.
type sampler struct {
	pages atomic.Int64
	last  atomic.Int64 // when, in nanoseconds
}

const (
	firstPages  = 12
	novelPeriod = time.Second
	usualPeriod = 30 * time.Second
)

func (s *sampler) takes(novel bool) bool {
	if s.pages.Add(1) <= firstPages {
		return true
	}
	period := usualPeriod
	if novel {
		period = novelPeriod
	}
	now, last := time.Now().UnixNano(), s.last.Load()
	return now-last >= int64(period) && s.last.CompareAndSwap(last, now)
}
