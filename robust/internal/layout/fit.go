package layout

import (
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A View compares one page with layouts, and keeps the results. It is for one goroutine.
type View struct {
	page       *page.Page
	fits       map[*Layout]*Fit
	restylings map[*Layout]*Restyling
}

// NewView returns a view of a page.
func NewView(p *page.Page) *View { return &View{p, map[*Layout]*Fit{}, map[*Layout]*Restyling{}} }

// A Fit is a page beside one layout.
type Fit struct {
	Layout *Layout
	// Known says that the page is of the layout.
	Known bool
	// Names is how the page's names differ from the layout's.
	Names schema.Change

	page    *page.Page
	wording *Wording
}

// Best returns the page's fit to the layout that it is of or, if there is none, is most like.
// Of several that it is of, the one with the most constant names wins.
func (v *View) Best(layouts []*Layout) (best *Fit) {
	for _, l := range layouts {
		if f := v.fit(l); best == nil || f.isBetter(best) {
			best = f
		}
	}
	return best
}

func (v *View) fit(l *Layout) *Fit {
	if v.fits[l] == nil {
		f := &Fit{Layout: l, Names: l.Names.Compare(v.page.Names()), page: v.page}
		change := f.Names
		change.Lost -= l.Spare
		f.Known = Allows(change, l.Names.Of) && !f.isReplaced()
		v.fits[l] = f
	}
	return v.fits[l]
}

func (f *Fit) isBetter(other *Fit) bool {
	if f.Known != other.Known {
		return f.Known
	}
	return f.Names.Kept-f.Names.Lost > other.Names.Kept-other.Names.Lost
}

// mostOfIt is the share of a page's running text that makes it the page's subject.
const mostOfIt = 0.8

// isReplaced reports whether names are lost, and the page's subject stands under new ones.
// Beside a large menu, that may be a small share of all the names.
func (f *Fit) isReplaced() bool {
	if f.Names.Lost-f.Layout.Spare <= fewNames || f.Names.Gained <= fewNames {
		return false
	}
	p := f.page
	var all, renamed int
	for n := dom.Root + 1; int(n) < p.Len(); n++ {
		tag := p.Tag(n)
		holdsNoProse := tag == "a" || tag == "head" || tag == "select"
		if holdsNoProse || p.Unseen(n) {
			n = p.End(n) - 1
			continue
		}
		if size := len(p.Data(n)); size > 0 && !read.IsSymbol(p.Data(n)) {
			all += size
			if !f.Layout.Names.Seen().Has(p.Place(p.Parent(n))) {
				renamed += size
			}
		}
	}
	return float64(renamed) > mostOfIt*float64(all)
}

// Kept returns the share of the layout's constant names that the page has.
func (f *Fit) Kept() float64 {
	return min(1, float64(f.Names.Kept)/float64(max(1, f.Names.Kept+f.Names.Lost-f.Layout.Spare)))
}

// Seen returns the share of the page's names that the layout has.
func (f *Fit) Seen() float64 {
	return 1 - float64(f.Names.Gained)/float64(max(1, len(f.page.Names())))
}

// A Wording says how a page's texts compare with a layout's.
type Wording struct {
	// Kept is the share of the constant texts that the page has, and Seen the share of the page's that the layout has.
	Kept, Seen float64
	// SameItem says that most of its running text is an example's.
	SameItem bool
}

// LongText is the length from which a text is an item's own, and not the site's.
const LongText = 60

// Wording compares the texts. It costs a survey of the page.
func (f *Fit) Wording() *Wording {
	if f.wording != nil {
		return f.wording
	}
	s, texts := f.page.Survey(), f.Layout.Texts
	change := texts.Compare(s.Marks())
	f.wording = &Wording{Kept: float64(change.Kept) / float64(max(1, change.Kept+change.Lost))}
	var long, longSeen float64
	for i, piece := range s.Pieces {
		seen := read.Bit(texts.Seen().Has(s.Mark(i)))
		f.wording.Seen += seen / float64(len(s.Pieces))
		if size := float64(len(s.Of(piece))); size >= LongText && s.Inherited(piece)&(schema.Aside|schema.Link) == 0 {
			long += size
			longSeen += size * seen
		}
	}
	const enoughSeen = 5 * LongText
	f.wording.SameItem = longSeen > enoughSeen && 2*longSeen > long
	return f.wording
}
