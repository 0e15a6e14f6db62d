package judge

import (
	"slices"
)

// Bounds on a page that has too little on it to be a redesign.
const (
	thinShare  = 0.25 // of the examples' running text, or of the places lost
	tinyPlaces = 16
	tinyProse  = 300
)

// verdict returns why the page is none of the site's, or "".
//
// Block pages, login walls, soft 404s and script shells differ from a redesign in no
// word that could be listed. They are thin where a redesign has put new markup and text
// in the place of the old, and the fields, taken together, find no support on them.
func (j *judge) verdict(outcomes []Outcome) string {
	if len(j.Templates) == 0 {
		return ""
	}
	if !j.Closed() && !slices.ContainsFunc(j.Templates, func(t *Template) bool { return !t.Closed }) {
		if f := j.familiarity(j.Templates); f.known > 0.5 && (f.lost > 0 || f.novel == 0) {
			return "the page is cut off"
		}
	}
	var expected, doubted, found, firm, settled int
	for i, o := range outcomes {
		if o.Found() || !j.Fields[i].Layouts[0].Profile.Optional {
			expected++
			doubted += int(number(!o.Found() && !o.firm))
		}
		if o.Found() {
			found++
		}
		firm, settled = firm+int(number(o.Found() && o.firm && (o.settled || o.Heard != nil))), settled+int(number(o.settled))
	}
	sized := slices.ContainsFunc(j.Templates, func(t *Template) bool { return 3*j.Len() >= 2*t.Nodes })
	if settled > 0 && sized && doubted == 0 && 2*found > expected {
		return ""
	}
	f, prose := j.familiarity(j.Templates), j.survey.prose
	thin := float64(prose) < thinShare*float64(f.template.Prose) || float64(f.novel) < thinShare*float64(f.lost) && 3*f.lost > f.template.Kinds ||
		f.novel <= tinyPlaces && f.lost > 0 && prose < tinyProse
	switch {
	case !thin, 2*settled > expected, firm > 0 && f.novel == 0 && 4*f.lost <= f.template.Kinds, j.surroundingsStand(), firm > 0 && 2*found > expected && (f.texts > 0.1 || firm > 1):
		return ""
	case prose < longPiece && f.texts < 0.5:
		return "the page is all but empty: a block page, or a shell that scripts fill"
	case f.known < 0.5 && f.texts < 0.3:
		return "the page has neither the site's markup nor the fields: a block or login page"
	}
	return "the page has the site's frame but not the fields: a not-found or login page"
}

// surroundingsStand reports whether most of the fields' neighbours are on the page.
func (j *judge) surroundingsStand() bool {
	var sum, n float64
	for _, f := range j.Fields {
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
