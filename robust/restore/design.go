package restore

import (
	"cmp"
	"slices"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/outline"
)

// A design is the outline of a site's pages between two changes.
type design struct {
	index   *outline.Index
	lesson  lesson
	watched []watched
	bearers map[string]int // how many parts have each name
	// known has what any of its pages had, and constant what they all had.
	known, constant vocabulary
}

// A watched part is one whose presence is reported on every page.
type watched struct {
	name    string
	numbers []int // of the parts with that name
}

// maxWatched keeps a report short.
const maxWatched = 24

func newDesign(l lesson) *design {
	d := &design{index: outline.NewIndex(l.Outline), lesson: l, bearers: map[string]int{}, known: vocabulary{}, constant: vocabulary{}}
	for _, t := range d.index.Parts() {
		d.known.add(t.Markup)
		if d.isConstant(t) {
			d.constant.add(t.Markup)
		}
		for _, name := range t.AllNames() {
			d.bearers[name]++
		}
	}
	likely := slices.DeleteFunc(slices.Clone(d.index.Parts()), func(t *outline.Part) bool { return !d.isValue(t) })
	slices.SortStableFunc(likely, func(a, b *outline.Part) int { return cmp.Compare(b.Pages, a.Pages) })
	for _, t := range likely {
		if i := slices.IndexFunc(d.watched, func(w watched) bool { return w.name == t.String() }); i >= 0 {
			d.watched[i].numbers = append(d.watched[i].numbers, d.index.Number(t))
		} else if len(d.watched) < maxWatched {
			d.watched = append(d.watched, watched{t.String(), []int{d.index.Number(t)}})
		}
	}
	return d
}

// isValue reports whether a part is one that a crawler may well read: it has a name, and a text that differs from page to page.
func (d *design) isValue(t *outline.Part) bool {
	wrapsValue := len(t.Parts) == 1 && !t.Parts[0].Named() && t.Parts[0].Varies()
	recurs := t.Count > 1 && d.index.Common(t)
	return t.Named() && recurs && (t.Varies() || wrapsValue)
}

func (d *design) census(counts []int32) []Part {
	parts := make([]Part, len(d.watched))
	for i, w := range d.watched {
		parts[i] = Part{Was: w.name, Status: robust.Absent}
		for _, number := range w.numbers {
			parts[i].Count += int(counts[number])
		}
		if parts[i].Count > 0 {
			parts[i].Status = robust.Primary
		}
	}
	return parts
}
