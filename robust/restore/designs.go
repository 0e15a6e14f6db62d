package restore

import (
	"cmp"
	"slices"

	"github.com/collyheal/collyheal/robust/internal/schema"
)

// designs are all that a template knows, the oldest first. They never change, so goroutines may share them.
type designs []*design

// find returns nil if there is no such design.
func (ds designs) find(wanted id) *design {
	if i := slices.IndexFunc(ds, func(d *design) bool { return d.ID == wanted }); i >= 0 {
		return ds[i]
	}
	return nil
}

// replace returns the designs with d in the place of the one that has its id, or after them all.
func (ds designs) replace(d *design) designs {
	next := slices.Clone(ds)
	if i := slices.IndexFunc(ds, func(other *design) bool { return other.ID == d.ID }); i >= 0 {
		next[i] = d
		return next
	}
	return append(next, d)
}

// own returns the designs that are not foreign.
func (ds designs) own() designs { return slices.DeleteFunc(slices.Clone(ds), (*design).isForeign) }

// place compares a page with every design. It returns the best of the fits that hold, which is the page's
// own design, and the fit to the nearest design that has an outline. Either may have no design.
func (ds designs) place(marks schema.Marks) (own, nearest fit) {
	for _, d := range ds {
		f := d.fit(marks)
		if f.holds() && (own.design == nil || f.Kept-f.Lost > own.Kept-own.Lost) {
			own = f
		}
		if !d.isForeign() && (nearest.design == nil || f.kept() > nearest.kept()) {
			nearest = f
		}
	}
	return own, nearest
}

// across returns the design of a page that d fits. The designs before and after a slight change
// fit the same pages, so it goes back or forth between them by the marks that the change took away.
func (ds designs) across(d *design, marks schema.Marks) *design {
	for _, earlier := range slices.Backward(ds) {
		if l := d.linkTo(earlier.ID); l != nil && l.Stopped != nil && l.isOldOn(marks) {
			d = earlier
		}
	}
	for _, later := range ds {
		if l := later.linkTo(d.ID); l != nil && l.Stopped != nil && ds.succeeds(later, l) && !l.isOldOn(marks) {
			d = later
		}
	}
	return d
}

// succeeds reports whether a design has taken the place of the one that it has a link to.
//
// A restyling is beyond doubt. Any other change may be a kind of page that the crawl had not come to yet. So it is dropped
// when the old design returns, unless addresses of the old one have shown it. The site then serves two designs at once.
func (ds designs) succeeds(d *design, l *link) bool {
	old := ds.find(l.From)
	if old == nil || old.isForeign() || l.Change == "" {
		return false
	}
	if l.Change == restyled || !l.Returned {
		return true
	}
	// This counts the addresses at which both have been seen.
	shown := len(d.Addresses) + len(old.Addresses) - len(d.Addresses.Union(old.Addresses))
	if l.Change == slight { // an item's state may change at its address, and change back
		return shown >= trustedPages && !l.Flipped
	}
	return shown > 0
}

// predecessors returns the links to the designs whose place d has taken.
func (ds designs) predecessors(d *design) (links []*link) {
	for i := range d.Links {
		if l := &d.Links[i]; ds.succeeds(d, l) {
			links = append(links, l)
		}
	}
	return links
}

// successors returns the links of the designs that have taken d's place.
func (ds designs) successors(d *design) (links []*link) {
	for _, later := range ds {
		if l := later.linkTo(d.ID); l != nil && ds.succeeds(later, l) {
			links = append(links, l)
		}
	}
	return links
}

// areKin reports whether two designs are of one kind of page: one has taken the other's place, or both that of a third.
func (ds designs) areKin(a, b *design) bool {
	line := func(d *design) []id {
		ids := []id{d.ID}
		for _, l := range ds.predecessors(d) {
			ids = append(ids, l.From)
		}
		return ids
	}
	others := line(b)
	return slices.ContainsFunc(line(a), func(one id) bool { return slices.Contains(others, one) })
}

// haveRead reports whether a page at an address was of a design that is not foreign.
func (ds designs) haveRead(address schema.Mark) bool {
	return slices.ContainsFunc(ds, func(d *design) bool { return !d.isForeign() && d.Addresses.Has(address) })
}

// isAnothers reports whether an address has shown a page of another kind than d, and never one of d's kind.
func (ds designs) isAnothers(address schema.Mark, d *design) bool {
	return ds.haveRead(address) && !slices.ContainsFunc(ds, func(other *design) bool { return other.Addresses.Has(address) && ds.areKin(other, d) })
}

// Bounds on the designs that are kept.
const (
	maxOwn     = 12
	maxForeign = 8
	// maxSpare bounds those between a kind's first design and its latest, for which no program is known to be written.
	maxSpare = 2
)

// trimmed returns the designs within their bounds. The first design of a kind is the last to go.
func (ds designs) trimmed() designs {
	var foreign, spare, used, lone designs
	for i, d := range ds {
		isFirst, isLatest := ds.predecessors(d) == nil, ds.successors(d) == nil
		switch {
		case i == len(ds)-1 || i == 0 && !d.isForeign():
		case d.isForeign():
			foreign = append(foreign, d)
		case isFirst && isLatest:
			lone = append(lone, d)
		case isFirst || isLatest:
		case d.Used:
			used = append(used, d)
		default:
			spare = append(spare, d)
		}
	}
	rarestFirst := func(a, b *design) int { return cmp.Compare(a.Names.Of, b.Names.Of) }
	slices.SortStableFunc(foreign, rarestFirst)
	slices.SortStableFunc(lone, rarestFirst)
	excess := max(len(ds.own())-maxOwn, len(spare)-maxSpare, 0)
	dispensable := slices.Concat(spare, used[:max(0, len(used)-1)], lone)
	gone := slices.Concat(foreign[:max(0, len(foreign)-maxForeign)], dispensable[:min(excess, len(dispensable))])
	if len(gone) == 0 {
		return ds
	}
	kept := slices.DeleteFunc(slices.Clone(ds), func(d *design) bool { return slices.Contains(gone, d) })
	return kept.withoutLooseLinks()
}

// withoutLooseLinks drops the links to designs that are not among ds.
func (ds designs) withoutLooseLinks() designs {
	isLoose := func(l link) bool { return ds.find(l.From) == nil }
	next := slices.Clone(ds)
	for i, d := range ds {
		if slices.ContainsFunc(d.Links, isLoose) {
			next[i] = d.changed(func(d *design) { d.Links = slices.DeleteFunc(d.Links, isLoose) })
		}
	}
	return next
}

// merged returns the designs of both. Where both have one, that of later wins. It only takes
// from the other an outline or links that it lacks, and whether it is used and its links are retired.
func (ds designs) merged(later designs) designs {
	for _, d := range later {
		if earlier := ds.find(d.ID); earlier != nil {
			d = d.changed(func(d *design) {
				d.Outline = cmp.Or(d.Outline, earlier.Outline)
				d.Used = d.Used || earlier.Used
				for _, l := range earlier.Links {
					if own := d.linkTo(l.From); own != nil {
						own.Retired = own.Retired || l.Retired
					} else {
						d.Links = append(d.Links, l)
					}
				}
			})
		}
		ds = ds.replace(d)
	}
	return ds
}
