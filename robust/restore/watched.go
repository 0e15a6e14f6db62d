package restore

import (
	"cmp"
	"slices"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A watched part is one whose presence is reported on every page. It is either one that a crawler
// may well read and nearly every page has, or one that the program asks for and many pages have.
type watched struct {
	Part  string      `json:"part"`
	Key   outline.Key `json:"key"`
	Names []string    `json:"names,omitempty"`
	// Attribute is set if that is what is watched.
	Attribute string `json:"attribute,omitempty"`
	// Away says that it has been usual, and that the latest pages have lacked it.
	Away bool `json:"away,omitempty"`
}

// These keep a report short.
const (
	maxWatched           = 24
	maxWatchedAttributes = 12
)

func (w watched) mark() schema.Mark {
	if w.Attribute != "" {
		return w.Key.With(w.Attribute)
	}
	return w.Key.Mark()
}

// watch brings the watched parts up to date after a page. One that has been usual stays watched while it is
// away, or the pages that lack it would soon make its absence look usual. Once it is back, it has proved to come and go.
func (d *design) watch(marks schema.Marks, p *program) {
	const frequentOneIn = 3 // pages
	isUsual := func(w watched) bool {
		times := d.Names.Times(w.mark())
		isFrequent := times >= trustedPages && frequentOneIn*times >= d.Names.Of
		return d.Names.IsConstant(w.mark()) || isFrequent && p.asking(w.Names) != ""
	}
	var kept []watched
	for _, w := range d.Watched {
		w.Away = !marks.Has(w.mark()) && (w.Away || d.Names.Times(w.mark()) >= trustedPages)
		if w.Away || isUsual(w) {
			kept = append(kept, w)
		}
	}
	for _, w := range worthWatching(d.Outline, p) {
		isWatched := slices.ContainsFunc(kept, func(other watched) bool { return other.mark() == w.mark() })
		if !isWatched && hasRoom(kept, w) && isUsual(w) {
			kept = append(kept, w)
		}
	}
	d.Watched = kept
}

// hasRoom reports whether one more may be watched. Elements and attributes have a bound each.
func hasRoom(all []watched, w watched) bool {
	attributes := 0
	for _, other := range all {
		if other.Attribute != "" {
			attributes++
		}
	}
	if w.Attribute != "" {
		return attributes < maxWatchedAttributes
	}
	return len(all)-attributes < maxWatched
}

// worthWatching returns the parts that a program asks for, the named ones whose text differs
// from page to page, and the attributes of those that are many.
func worthWatching(root *outline.Part, p *program) []watched {
	const many = 10
	var parts []*outline.Part
	root.Walk(func(t, _ *outline.Part) bool {
		if t.Named() && t.Count > 1 {
			parts = append(parts, t)
		}
		return true
	})
	slices.SortStableFunc(parts, func(a, b *outline.Part) int { return cmp.Compare(b.Pages, a.Pages) })
	var askedFor, others []watched
	for _, t := range parts {
		w := watched{Part: t.String(), Key: t.Key, Names: t.AllNames()}
		wrapsValue := len(t.Parts) == 1 && !t.Parts[0].Named() && t.Parts[0].Varies()
		switch {
		case p.asking(w.Names) != "":
			askedFor = append(askedFor, w)
		case t.Varies() || wrapsValue:
			others = append(others, w)
		}
		for _, key := range t.Readable() {
			if t.Count >= many && len(t.Fixed) < len(t.Seen) {
				others = append(others, watched{Part: w.Part, Key: t.Key, Attribute: key})
			}
		}
	}
	return append(askedFor, others...)
}

// on returns how the part stands on a page of its design.
func (w watched) on(census *outline.Census) Part {
	part := Part{Was: w.Part, Status: robust.Absent}
	if w.Attribute == "" {
		part.Count, part.Text = census.Filled(w.Key)
	} else {
		part.Was += " @" + w.Attribute
		if census.Marks.Has(w.mark()) {
			part.Count = 1
		}
	}
	if part.Count > 0 {
		part.Status = robust.Primary
	}
	return part
}
