package judge

import "slices"

// verdict returns why the page is none of the site's, or "".
//
// Block pages, login walls, soft 404s and script shells differ from a redesign in no
// word that could be listed. They are thin where a redesign has put new markup and text
// in the place of the old, and the fields, taken together, find no support on them.
func (j *judge) verdict(outcomes []Outcome) string {
	if j.cutOff() {
		return "the page is cut off"
	}
	s := j.support(outcomes)
	sized := slices.ContainsFunc(j.Templates, func(t *Template) bool { return 3*j.Len() >= 2*t.Nodes })
	if sized && s.settled > 0 && s.doubted == 0 && 2*s.found > s.expected { // the usual case, which needs no survey
		return ""
	}
	f := j.familiarity(j.Templates)
	switch {
	case !j.thin(f), j.supported(s, f):
		return ""
	case j.survey.prose < longPiece && f.texts < 0.5:
		return "the page is all but empty: a block page, or a shell that scripts fill"
	case f.known < 0.5 && f.texts < 0.3:
		return "the page has neither the site's markup nor the fields: a block or login page"
	}
	return "the page has the site's frame but not the fields: a not-found or login page"
}

// cutOff reports whether a page in the site's own markup ends without closing, as the examples did not.
func (j *judge) cutOff() bool {
	if j.Closed() || slices.ContainsFunc(j.Templates, func(t *Template) bool { return !t.Closed }) {
		return false
	}
	f := j.familiarity(j.Templates)
	return f.known > 0.5 && (f.lost > 0 || f.novel == 0)
}

// Bounds on a page that has too little on it to be a redesign.
const (
	thinShare  = 0.25 // of the examples' running text, or of the places lost
	tinyPlaces = 16
	tinyProse  = 300
)

func (j *judge) thin(f *familiarity) bool {
	hollowed := 3*f.lost > f.template.Kinds && float64(f.novel) < thinShare*float64(f.lost)
	tiny := f.lost > 0 && f.novel <= tinyPlaces && j.survey.prose < tinyProse
	return hollowed || tiny || j.lostItsText(f)
}

func (j *judge) lostItsText(f *familiarity) bool {
	return float64(j.survey.prose) < thinShare*float64(f.template.Prose)
}

// A support counts fields.
type support struct {
	// Of those that were expected, some were found, and some neither found nor plainly absent.
	expected, found, doubted int
	// Of those expected in the page itself, some were found there. Metadata is no
	// support, since a site puts its defaults on any page.
	expectedShown, shown int
	firm, settled        int // as in an Outcome
}

func (j *judge) support(outcomes []Outcome) (s support) {
	count := func(n *int, holds bool) { *n += int(number(holds)) }
	var add func(*Field, Outcome)
	add = func(f *Field, o Outcome) {
		if onAnyPage(f) {
			for k, cell := range o.Columns {
				add(cell, o.Cells[0][k])
			}
			return
		}
		profile := &f.Layouts[0].Profile
		expected := o.Found() || !profile.Optional
		inItself := o.Found() && (o.Heard == nil && o.settled || o.Heard != nil && o.Heard[0].Evidence[inPage] > 0)
		count(&s.expected, expected)
		count(&s.found, o.Found())
		count(&s.doubted, expected && !o.Found() && !o.firm)
		count(&s.expectedShown, expected && profile.Traits&shown != 0)
		count(&s.shown, inItself)
		count(&s.firm, inItself && o.firm)
		count(&s.firm, inItself && len(o.Items) > 1 && len(o.Columns) > 1) // a table is as good as two fields
		count(&s.settled, o.settled)
	}
	for i, o := range outcomes {
		add(j.Fields[i], o)
	}
	return s
}

// onAnyPage reports whether a field is an element that any page has. Only its cells speak for a page.
func onAnyPage(f *Field) bool {
	return f.Kind == Elements && slices.ContainsFunc(f.Layouts[0].Profile.Looks, func(look Look) bool {
		return slices.Contains([]string{"html", "head", "title", "body"}, look.Tag)
	})
}

// supported reports whether the fields vouch for a thin page.
func (j *judge) supported(s support, f *familiarity) bool {
	shortOfAField := s.firm > 0 && f.novel == 0 && 4*f.lost <= f.template.Kinds
	if shortOfAField || 2*s.settled > s.expected || j.surroundingsStand() {
		return true
	}
	// Any page has a heading. One field is enough only on a page with the site's words and text enough.
	needed := 1
	if f.texts <= 0.1 || f.template.Prose > tinyProse && j.lostItsText(f) {
		needed = 2
	}
	return s.firm >= needed && 2*s.shown > s.expectedShown
}

// surroundingsStand reports whether most of the fields' neighbours are on the page.
func (j *judge) surroundingsStand() bool {
	var sum, n float64
	for _, f := range j.Fields {
		if onAnyPage(f) {
			continue
		}
		best, counts := 0.0, false
		for _, l := range f.Layouts {
			for _, look := range l.Profile.Looks {
				if len(look.Near) > 0 && look.Traits&aside == 0 {
					best, counts = max(best, shareOf(look.Near, func(m Mark) bool { return j.survey.count[m].n > 0 })), true
				}
			}
		}
		sum, n = sum+best, n+number(counts)
	}
	if n == 0 {
		return j.familiarity(j.Templates).kept >= 0.7
	}
	return sum/n >= 0.55
}
