package judge

import (
	"math"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
)

// maxTemplateMarks bounds each of a template's two sets to 8 KB in the file.
const maxTemplateMarks = 2000

// NewTemplate outlines the example pages.
func NewTemplate(pages []*Page) *Template {
	t := &Template{Nodes: math.MaxInt, Kinds: math.MaxInt, Prose: math.MaxInt, Closed: true}
	share := maxTemplateMarks / min(len(pages), 2) // later pages mostly repeat the first
	for _, p := range pages {
		s := p.surveyed()
		t.Nodes, t.Kinds, t.Prose = min(t.Nodes, p.Len()), min(t.Kinds, len(s.count)), min(t.Prose, s.prose)
		t.Closed = t.Closed && p.Closed()
		if address := PublicURL(p.URL); address != "" && !slices.Contains(t.URLs, address) {
			t.URLs = append(t.URLs, address)
		}
		var places []Mark
		for _, leaf := range p.allLeaves() {
			places = append(places, p.placeOf(&leaf))
		}
		for n, place := range s.places {
			if s.count[place].first == dom.Node(n) && n > 0 {
				places = append(places, place)
			}
		}
		t.Places, t.Texts = t.Places.fill(places, share), t.Texts.fill(s.marks, share)
	}
	return t
}

// fill adds up to limit new marks, while there is room.
func (m Marks) fill(more []Mark, limit int) Marks {
	added := map[Mark]bool{}
	var list []Mark
	for _, mark := range more {
		if !added[mark] && !m.has(mark) && len(list) < limit && len(m)+len(list) < maxTemplateMarks {
			added[mark], list = true, append(list, mark)
		}
	}
	return m.with(list...)
}

type templates []*Template

// templatesOf returns the templates of the revisions that learnt a field. The others show
// pages on which it was not found, so what they know as another part may well be the field.
func (k *Knowledge) templatesOf(f *Field) templates {
	if len(k.Templates) == 1 {
		return k.Templates
	}
	return slices.DeleteFunc(slices.Clone(k.Templates), func(t *Template) bool {
		return !slices.ContainsFunc(f.Layouts, func(l *Layout) bool { return l.Revision == t.Revision })
	})
}

func (ts templates) knownPlace(m Mark) bool {
	return slices.ContainsFunc(ts, func(t *Template) bool { return t.Places.has(m) })
}

func (ts templates) knownText(m Mark) bool {
	return slices.ContainsFunc(ts, func(t *Template) bool { return t.Texts.has(m) })
}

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

func (j *judge) familiarity(ts templates) *familiarity {
	key := fresh
	for _, t := range ts {
		key = key.mix(hash(t.Revision))
	}
	if f := j.familiar[key]; f != nil {
		return f
	}
	s := j.surveyed()
	f := &familiarity{template: &Template{}}
	shared := -1
	for _, t := range ts {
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
		known := ts.knownText(mark)
		f.texts += number(known) / float64(len(s.marks))
		if size := len(s.Of(s.pieces[i])); size >= longPiece && s.nodes[s.pieces[i]].inherited&(aside|link) == 0 {
			long, longKnown = long+size, longKnown+size*int(number(known))
		}
	}
	f.sameItem = longKnown > 5*longPiece && 2*longKnown > long
	j.familiar[key] = f
	return f
}
