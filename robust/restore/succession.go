package restore

import (
	"cmp"
	"slices"

	"github.com/collyheal/collyheal/robust/internal/dictionary"
)

// This file says which earlier designs a page has taken the place of, and has it vote on their dictionaries.

// settlingPages is how many of a design's first pages all vote. After them, only a page that shows something new does.
const settlingPages = 12

// earlierThan returns the designs before d that are not foreign, and that a program may still need.
func (ds designs) earlierThan(d *design) (earlier designs) {
	for _, other := range ds {
		if other.ID == d.ID {
			break
		}
		if !other.isForeign() && !ds.isRetired(other) {
			earlier = append(earlier, other)
		}
	}
	return earlier
}

func (ds designs) isRetired(d *design) bool {
	return slices.ContainsFunc(ds.successors(d), func(l *link) bool { return l.Retired })
}

// isWorthComparing reports whether a page of a known design has something to say about an earlier one.
func (v *visit) isWorthComparing(ds designs, f fit, isSampled bool) bool {
	own := f.design
	return slices.ContainsFunc(ds.earlierThan(own), func(old *design) bool {
		switch l := own.linkTo(old.ID); {
		case l == nil:
			return true
		case l.Change == "":
			return l.Pages < trustedPages || isSampled && f.isUnusual()
		case !ds.succeeds(own, l):
			return false
		default:
			return l.Pages < settlingPages || isSampled && f.Gained > 0
		}
	})
}

// ballots compares the page with the designs before its own. It can follow only one kind of page: that which it is most like.
func (v *visit) ballots(ds designs, own *design) (ballots []ballot) {
	earlier := ds.earlierThan(own)
	// Once a design follows one kind of page, its usual pages cannot follow another.
	isSettled := ds.predecessors(own) != nil && !own.fit(v.census.Marks).isUnusual()
	var likest *design
	for _, old := range earlier {
		mayBeItsKind := (!isSettled || ds.areKin(own, old)) && !ds.isAnothers(v.at.address, old)
		mayFollow := v.changeFrom(old) != "" && mayBeItsKind
		if mayFollow && (likest == nil || v.compare(old).Likeness > v.compare(likest).Likeness) {
			likest = old
		}
	}
	for _, old := range earlier {
		b := ballot{from: old.ID}
		var known dictionary.Dictionary
		l := own.linkTo(old.ID)
		if l != nil {
			known = l.Dictionary
		}
		switch change := v.changeFrom(old); {
		case l != nil && l.Change == slight:
			b.votes = v.slightVotes(old, known)
		case change != "" && likest != nil && ds.areKin(old, likest):
			b.change, b.votes = change, v.compare(old).Votes(known)
		}
		ballots = append(ballots, b)
	}
	return ballots
}

// inherit begins a new design's dictionaries with those of the nearest design, if it keeps most of that.
// Pages with much running text differ enough to make several designs, and all have the same renamings.
func inherit(ds designs, ballots []ballot, nearest fit) {
	if !nearest.keepsMost() {
		return
	}
	for i, b := range ballots {
		if l := nearest.design.linkTo(b.from); l != nil && l.Change == redesigned && ds.succeeds(nearest.design, l) {
			ballots[i].change = cmp.Or(b.change, l.Change)
			ballots[i].votes = l.inUse().With(b.votes)
		}
	}
}

// slightVotes extends the dictionary of a slight change. It goes by the old outline, since
// the old counts have the new names too, from the pages on which those were only suspected.
func (v *visit) slightVotes(old *design, known dictionary.Dictionary) dictionary.Dictionary {
	return dictionary.Compare(v.page, old.index(), dictionary.Old{Seen: old.Outline.MarksOn(0), Holds: true}).Votes(known)
}

// changeFrom returns the change that would make the page of an old design, or "" if none would.
func (v *visit) changeFrom(old *design) change {
	const frame = 1.0 / 3 // of the old design's constant names
	if v.at.isOffRoute(old) && old.fit(v.census.Marks).kept() > frame {
		return ""
	}
	switch extent := v.compare(old).Extent; {
	case extent == dictionary.Restyled:
		return restyled
	case extent == dictionary.Redesigned && !v.at.isOffSite(old): // two shops on one platform are as alike as that
		return redesigned
	}
	return ""
}

func isSuccessor(ballots []ballot) bool {
	return slices.ContainsFunc(ballots, func(b ballot) bool { return b.change != "" })
}
