package restore

import (
	"slices"
	"time"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/internal/dictionary"
	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A visit is the work on one page.
type visit struct {
	document *html.Node
	census   *outline.Census
	program  *program
	at       location

	// These are for a page that is learnt from or has changed.
	page        *dictionary.Page
	comparisons map[*design]*dictionary.Comparison

	// These are what is made of it.
	suspects     []dictionary.Suspect
	own          *design
	restorations []restoration
}

// outlined returns the page made ready for comparing, or nil if it is too large to learn from.
func (v *visit) outlined() *dictionary.Page {
	if v.page == nil {
		v.page = dictionary.NewPage(v.document)
	}
	if v.page.Len() > outline.MaxNodes {
		return nil
	}
	return v.page
}

// compare pairs the page with a design's outline. [visit.outlined] must have returned a page.
func (v *visit) compare(d *design) *dictionary.Comparison {
	if v.comparisons[d] == nil {
		f := d.fit(v.census.Marks)
		counts := dictionary.Old{Seen: d.Names.Seen(), Kept: f.kept(), Holds: f.holds(), IsKnown: d.Addresses.Has(v.at.address)}
		v.comparisons[d] = dictionary.Compare(v.page, d.index(), counts)
	}
	return v.comparisons[d]
}

// examine returns the page's design, which is nil unless it is a known one, and what there is to learn from the page.
func (v *visit) examine(ds designs, sample, beginnings *sampler) (*design, []sighting) {
	f, nearest := ds.place(v.census.Marks)
	if f.design == nil && nearest.showsNothingNew() {
		f = nearest
	}
	if f.design == nil {
		// Comparing a page with every design is dear, and a crawl of many sites would do little else.
		isWorthIt := ds.haveRead(v.at.address) || beginnings.takes(true)
		if !isWorthIt || v.outlined() == nil {
			return nil, nil
		}
		if !v.differsSlightly(nearest.design) {
			return nil, []sighting{v.beginDesign(ds, nearest)}
		}
		f = nearest
	}
	own := ds.across(f.design, v.census.Marks)
	if own != f.design {
		f = own.fit(v.census.Marks)
	}
	isSampled := sample.takes(f.Gained > 0)
	if own.isForeign() {
		return own, v.examineForeign(ds, own, nearest, isSampled)
	}
	return own, v.examineOwn(ds, f, isSampled)
}

// differsSlightly reports whether the page is a mere variety of a design, which may be nil.
func (v *visit) differsSlightly(d *design) bool {
	return d != nil && !v.at.isOffRoute(d) && v.compare(d).Extent == dictionary.Slight
}

func (v *visit) sighting(of id) sighting {
	return sighting{time: time.Now().UTC(), design: of, marks: v.census.Marks, at: v.at, program: v.program}
}

// beginDesign returns the sighting of a page that is of no known design, which begins a new one.
func (v *visit) beginDesign(ds designs, nearest fit) sighting {
	s := v.sighting(v.newID(ds))
	s.begins = true
	s.ballots = v.ballots(ds, &design{ID: s.design})
	inherit(ds, s.ballots, nearest)
	if isSuccessor(s.ballots) {
		s.outline = outline.Of(v.page.Page)
	} else if v.isWanted(ds, nearest) {
		s.outline = outline.Of(v.page.Page)
		// At a known address it is no other kind of page, but a change that we cannot read. What it has lost must still be reported.
		for i, b := range s.ballots {
			if ds.find(b.from).Addresses.Has(v.at.address) {
				s.ballots[i].change = redesigned
			}
		}
	}
	return s
}

// newID returns an id for a design that begins with this page. Workers that meet one change on one page get the same.
func (v *visit) newID(ds designs) id {
	sum := schema.Fresh
	for _, m := range v.census.Marks {
		sum = sum.Mix(schema.Hash(m))
	}
	for sum == 0 || ds.find(id(sum)) != nil {
		sum++
	}
	return id(sum)
}

// isWanted reports whether the program is written for a page that is of none of its designs. Selectors that ask for
// a name tell. Without those, a page is wanted if it stands in the site's frame, at an address that no other design had.
func (v *visit) isWanted(ds designs, nearest fit) bool {
	const frame = 0.4 // of the nearest design's constant names
	if nearest.design == nil || v.program.findsByName(v.document) {
		return true
	}
	isTooEarly := len(ds.own()) == 1 && nearest.design.Names.Of < trustedPages // the first page may have been the odd one
	mayBeOfSite := nearest.kept() >= frame || isTooEarly
	return mayBeOfSite && v.program.mayRead(v.document) && !ds.haveRead(v.at.address)
}

// examineForeign looks again, now and then, at pages that the program has not wanted.
func (v *visit) examineForeign(ds designs, own *design, nearest fit, isSampled bool) []sighting {
	isWanted := v.isWanted(ds, nearest)
	isWorthIt := isWanted || isSampled || own.Names.Of < trustedPages
	if !isWorthIt || v.outlined() == nil {
		return nil
	}
	s := v.sighting(own.ID)
	s.ballots = v.ballots(ds, own)
	if isWanted || isSuccessor(s.ballots) {
		s.outline = outline.Of(v.page.Page)
	}
	return []sighting{s}
}

// examineOwn looks for a slight change on a page of a known design, and has some pages vote on its dictionaries.
func (v *visit) examineOwn(ds designs, f fit, isSampled bool) []sighting {
	own := f.design
	isCompared := v.findSuspects(ds, f)
	isVoting := v.isWorthComparing(ds, f, isSampled)
	isLearnt := isSampled || isVoting || v.confirmsAddress(ds, own)
	if isLearnt && v.outlined() == nil {
		return nil
	}
	isTelling := isLearnt || isCompared || v.suspects != nil
	if !isTelling && !v.bringsBack(ds, own) {
		return nil
	}
	s := v.sighting(own.ID)
	s.suspects = v.suspects
	if isVoting {
		s.ballots = v.ballots(ds, own)
	}
	if isCompared {
		s.usurpers = v.compare(own).Usurpers()
	}
	s.used = slices.ContainsFunc(ds.predecessors(own), func(l *link) bool { return v.program.isNewer(own, ds.find(l.From)) })
	switch confirmed := v.confirmed(own); {
	case len(confirmed) > 0 && v.outlined() != nil:
		return []sighting{s, v.beginSuccessor(ds, own, confirmed)}
	case isLearnt && (v.suspects == nil || own.Outline.Pages < trustedPages):
		// The old outline must not take in what may be a change. On a design's first pages, though, all that varies is suspect.
		s.outline = outline.Of(v.page.Page)
	}
	return []sighting{s}
}

// findSuspects notes the parts that the page shows renamed. It reports whether the page is to be compared with its design.
func (v *visit) findSuspects(ds designs, f fit) (isCompared bool) {
	own := f.design
	if v.at.isOffRoute(own) {
		return false
	}
	for _, s := range own.Suspects {
		if s.ShowsOn(v.document, v.census) {
			v.suspects = append(v.suspects, s)
		}
	}
	if f.Gained == 0 || !own.checklist().Suspects(v.census, own.Names) || v.outlined() == nil {
		return v.comparisons[own] != nil
	}
	// A page with the names from before a slight change has gone back, and shows no further change.
	if slices.ContainsFunc(ds.predecessors(own), func(l *link) bool { return l.isOldOn(v.census.Marks) }) {
		return true
	}
	for _, s := range v.compare(own).Suspects() {
		if !slices.ContainsFunc(v.suspects, func(known dictionary.Suspect) bool { return known.Stopped == s.Stopped }) {
			v.suspects = append(v.suspects, s)
		}
	}
	return true
}

// confirmed returns the suspects that the page puts beyond doubt. A name that has stopped vouches for the others too.
func (v *visit) confirmed(own *design) []dictionary.Suspect {
	sure := slices.DeleteFunc(slices.Clone(v.suspects), func(s dictionary.Suspect) bool {
		isSure := s.Pages+1 >= s.Patience || s.Plain && own.Addresses.Has(v.at.address)
		return !isSure
	})
	if slices.ContainsFunc(sure, func(s dictionary.Suspect) bool { return s.Renamings.HasName() }) {
		return v.suspects
	}
	return sure
}

// bringsBack reports whether the page has a name or is of a design that was thought to have stopped.
func (v *visit) bringsBack(ds designs, own *design) bool {
	for _, later := range ds {
		if l := later.linkTo(own.ID); l != nil && l.isNews(later, v.at.address) {
			return true
		}
	}
	return slices.ContainsFunc(own.Suspects, func(s dictionary.Suspect) bool { return v.census.Marks.Has(s.Stopped) })
}

// confirmsAddress reports whether the page is one of the first to show a design at an address of an earlier one.
func (v *visit) confirmsAddress(ds designs, own *design) bool {
	isWorthKeeping := len(own.Addresses) < maxAddresses && !own.Addresses.Has(v.at.address)
	return isWorthKeeping && slices.ContainsFunc(own.Links, func(l link) bool {
		old := ds.find(l.From)
		needsProof := l.Change != "" && l.Change != restyled
		return needsProof && old != nil && old.Addresses.Has(v.at.address)
	})
}

// beginSuccessor returns the sighting of the page that puts a slight change beyond doubt, which begins the changed design.
func (v *visit) beginSuccessor(ds designs, old *design, confirmed []dictionary.Suspect) sighting {
	s := v.sighting(v.newID(ds))
	s.begins, s.follows = true, old.ID
	s.outline = outline.Of(v.page.Page)
	b := ballot{from: old.ID, change: slight, stopped: schema.Marks{}}
	for _, suspect := range confirmed {
		b.votes = append(b.votes, suspect.Renamings...)
		b.stopped = b.stopped.With(suspect.Stopped)
	}
	s.ballots = []ballot{b}
	for _, l := range ds.predecessors(old) {
		switch earlier := ds.find(l.From); {
		case l.Retired:
		case l.Change == slight:
			s.ballots = append(s.ballots, ballot{from: l.From, votes: v.slightVotes(earlier, l.Dictionary)})
		case v.changeFrom(earlier) != "":
			s.ballots = append(s.ballots, ballot{from: l.From, votes: v.compare(earlier).Votes(l.Dictionary)})
		}
	}
	v.suspects = nil
	return s
}
