package restore

import (
	"cmp"
	"slices"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/dictionary"
	"github.com/collyheal/collyheal/robust/internal/outline"
)

// A restoration is what one earlier design would give back to a page.
type restoration struct {
	old   *design
	link  *link
	edits []dictionary.Edit
	// isOutgrown says that the program has been written for the page's own design, in part at least.
	isOutgrown bool
}

// report says how a page stands to its design and, if that follows others, looks its names up.
func (v *visit) report(ds designs, own *design) Report {
	if own == nil {
		if _, nearest := ds.place(v.census.Marks); v.isWanted(ds, nearest) {
			return Report{}
		}
	}
	if own == nil || own.isForeign() {
		const refusal = "the page is unlike the template: another kind of page, a block page, or a rebuilt site"
		return Report{Refusal: refusal, Displaced: ds.haveRead(v.at.address)}
	}
	v.own = own
	isOnPage := func(name string) bool { return v.census.Marks.Has(outline.NameMark(name)) }
	for _, l := range ds.predecessors(own) {
		if !l.Retired {
			old := ds.find(l.From)
			edits := l.lookUp().Edits(v.document, isOnPage)
			v.restorations = append(v.restorations, restoration{old, l, edits, v.program.isNewer(own, old)})
		}
	}
	slices.SortStableFunc(v.restorations, func(a, b restoration) int { return cmp.Compare(v.program.need(b), v.program.need(a)) })
	r := Report{Parts: v.parts(nil), Usurpers: own.Usurpers}
	for _, s := range v.suspects {
		r.Suspected = append(r.Suspected, s.Part)
	}
	if slices.ContainsFunc(v.restorations, func(r restoration) bool { return len(r.edits) > 0 }) {
		r.visit = v
	}
	return r
}

// need says how much the program needs a restoration. It counts the names that it asks for and that the old design had.
func (p *program) need(r restoration) (names int) {
	for _, s := range p.selectors {
		for _, name := range s.names {
			if r.old.hasInOutline(name) {
				names++
			}
		}
	}
	return names
}

// parts reports on the parts of the design that the program was written for.
// done is what has been made of the page, or nil if it has not been rewritten.
func (v *visit) parts(done *rewriting) (parts []Part) {
	if len(v.restorations) == 0 || v.restorations[0].isOutgrown {
		for _, w := range v.own.Watched {
			part := w.on(v.census)
			part.Selector = v.program.asking(w.Names)
			parts = append(parts, part)
		}
	}
	if len(v.restorations) == 0 {
		return parts
	}
	r := v.restorations[0]
	if done != nil && done.whole != nil {
		r = *done.whole
	}
	return append(parts, v.oldParts(r, done)...)
}

// oldParts reports on an old design's watched parts, on those that the program asks for and, if few are renamed, on all of those.
func (v *visit) oldParts(r restoration, done *rewriting) (parts []Part) {
	bearers := bearersOf(r.edits)
	areFew := len(bearers) <= maxWatched
	for _, t := range r.old.parts().all {
		isWatched := slices.ContainsFunc(r.old.Watched, func(w watched) bool { return w.mark() == t.Key.Mark() })
		selector := v.program.asking(t.names)
		isAskedFor := selector != "" && r.old.alwaysHad(t)
		isOfInterest := isWatched || selector != "" || areFew
		if !isOfInterest || r.isOutgrown && !isAskedFor {
			continue
		}
		part := v.oldPart(t, r, bearers, done)
		isMissed := isAskedFor && part.Status == robust.Failed
		if part.Status == robust.Relocated || isMissed || isWatched && !r.isOutgrown {
			part.Selector = selector
			parts = append(parts, part)
		}
	}
	if r.isOutgrown {
		return parts
	}
	return append(parts, v.otherLosses(r, parts, done)...)
}

func (v *visit) oldPart(t namedPart, r restoration, bearers bearers, done *rewriting) Part {
	part := Part{Was: t.markup, Status: robust.Absent}
	part.Count, part.Text = v.census.Filled(t.Key)
	if part.Count > 0 {
		part.Status = robust.Primary
		return part
	}
	if bearer, found := bearers.of(t); found {
		part.Is, part.Status = bearer.Markup().String(), robust.Relocated
		if done != nil && done.whole == nil {
			additions := len(bearer.Additions().Losses)
			part.Partly = additions < len(bearer.Losses)
			if additions == 0 || part.Partly && done.stillMisses(v.program.asking(t.names)) {
				part.Status = robust.Failed
			}
		}
		return part
	}
	// A part is lost if the new design has never shown it, under its old names or under others.
	isGone := func(name string) bool { return !v.own.hasCounted(name) }
	mayBeVariety := !r.old.alwaysHad(t) || r.link.Change == slight && v.program.asking(t.names) == ""
	if !mayBeVariety && slices.ContainsFunc(t.LastingNames(), isGone) && !slices.ContainsFunc(t.names, r.link.lookUp().Restores) {
		part.Status = robust.Failed
	}
	return part
}

// otherLosses reports on attributes and, if nothing else has been restored, on an element without names.
func (v *visit) otherLosses(r restoration, named []Part, done *rewriting) (parts []Part) {
	add := func(part Part) {
		if !slices.ContainsFunc(parts, func(other Part) bool { return other.Was == part.Was }) {
			parts = append(parts, part)
		}
	}
	isQuiet := !slices.ContainsFunc(named, func(p Part) bool { return p.Is != "" })
	for _, e := range r.edits {
		for _, l := range e.Losses {
			switch {
			case l.Attribute != "":
				is := e.Markup().String()
				add(Part{Was: is + " @" + l.Attribute, Is: is + " @" + l.From, Status: robust.Relocated})
			case l.Tag != "" && isQuiet && (done == nil || done.whole != nil):
				add(Part{Was: l.Tag, Is: e.Markup().String(), Status: robust.Relocated})
			}
		}
	}
	for _, w := range r.old.Watched {
		if w.Attribute != "" && v.census.Marks.Has(w.Key.Mark()) {
			add(w.on(v.census))
		}
	}
	return parts
}

// bearers has, for each old name or tag, the first few unlike elements that get it back.
type bearers map[dictionary.Loss][]dictionary.Edit

func bearersOf(edits []dictionary.Edit) bearers {
	all := bearers{}
	for _, e := range edits {
		for _, l := range e.Losses {
			const few = 64
			if len(all[l]) < few && !slices.ContainsFunc(all[l], e.IsLike) {
				all[l] = append(all[l], e)
			}
		}
	}
	return all
}

// of returns the element that is most like a part once it is restored. It then has at least half of its names.
func (b bearers) of(t namedPart) (best dictionary.Edit, found bool) {
	candidates := b[dictionary.Loss{Tag: t.Tag}]
	for _, name := range t.names {
		candidates = slices.Concat(b[dictionary.Loss{Name: name}], candidates)
	}
	most := 0
	for _, e := range candidates {
		shared := 0
		for _, name := range t.names {
			if e.Has(name) {
				shared++
			}
		}
		if shared > most && 2*shared >= len(t.names) {
			best, most = e, shared
		}
	}
	return best, most > 0
}
