package judge

import (
	"slices"
)

// A familiarity says how much of a page is as on the examples.
type familiarity struct {
	// known is the share of its places that the examples had, and kept the share of theirs that it has.
	known, kept float64
	// novel and lost count the places that it has gained and lost.
	novel, lost int
	// texts is the share of its texts that the examples had.
	texts float64
	// sameItem says that most of its running text is an example's.
	sameItem bool
	template *Template // the one that it is most like
}

// longPiece is the length from which a text is an item's own, and not the site's.
const longPiece = 60

func (j *judge) familiarity() *familiarity {
	if j.familiar != nil {
		return j.familiar
	}
	s := j.surveyed()
	f := &familiarity{template: &Template{}}
	shared := -1
	for _, t := range j.Templates {
		n := 0
		for place := range s.count {
			if t.Places.has(place) {
				n++
			}
		}
		if n > shared {
			shared, f.template = n, t
		}
	}
	shared = max(shared, 0)
	f.known, f.kept = float64(shared)/float64(len(s.count)), min(1, float64(shared)/float64(max(1, f.template.Kinds)))
	f.novel, f.lost = len(s.count)-shared, max(0, f.template.Kinds-shared)
	var long, longKnown int
	for i, mark := range s.marks {
		known := j.knownText(mark)
		f.texts += number(known) / float64(len(s.marks))
		if size := len(s.Of(s.pieces[i])); size >= longPiece && s.nodes[s.pieces[i]].inherited&(aside|link) == 0 {
			long, longKnown = long+size, longKnown+size*int(number(known))
		}
	}
	f.sameItem = longKnown > 5*longPiece && 2*longKnown > long
	j.familiar = f
	return f
}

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
		if f := j.familiarity(); f.known > 0.5 && (f.lost > 0 || f.novel == 0) {
			return "the page is cut off"
		}
	}
	var expected, found, firm, settled int
	for i, o := range outcomes {
		if o.Found() || !j.Fields[i].Layouts[0].Profile.Optional {
			expected++
		}
		if o.Found() {
			found++
		}
		firm, settled = firm+int(number(o.Found() && o.firm && (o.settled || o.Heard != nil))), settled+int(number(o.settled))
	}
	sized := slices.ContainsFunc(j.Templates, func(t *Template) bool { return 3*j.Len() >= 2*t.Nodes })
	if settled > 0 && sized && found == expected {
		return ""
	}
	f, prose := j.familiarity(), j.survey.prose
	thin := float64(prose) < thinShare*float64(f.template.Prose) || float64(f.novel) < thinShare*float64(f.lost) && 3*f.lost > f.template.Kinds ||
		f.novel <= tinyPlaces && f.lost > 0 && prose < tinyProse
	switch {
	case !thin, 2*settled > expected, j.surroundingsStand(), firm > 0 && 2*found > expected && (f.texts > 0.1 || firm > 1):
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
		return j.familiarity().kept >= 0.7
	}
	return sum/n >= 0.55
}
