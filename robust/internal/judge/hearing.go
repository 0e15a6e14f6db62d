package judge

import (
	"slices"

	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A Hearing weighs the values that could be one field.
type Hearing struct {
	Path []string
	Form Form
	// Candidates are the distinct values, and None the evidence that it is none of them.
	Candidates []*Candidate
	None       Evidence

	*judge
	templates
	familiar *familiarity
	field    *Field
	layout   *Layout // the one that the page is most like
	wrappers []*Wrapper
	rows     []expr.Scope // for a cell
	// lead is the best candidate's chance as the scorer has it, before it is calibrated.
	lead float64
	// near is the share of the field's neighbours that are still there.
	near               float64
	intact, homeStands bool
	// objection is why a value in the field's very place is none of its values, and ruledOut
	// adds to a reason why something that a wrapper selects was not heard.
	objection, ruledOut string
}

// A Candidate is one value, in all its copies.
type Candidate struct {
	Items      []read.Item
	Form       Form
	Evidence   Evidence
	Confidence float64

	spots   []*spot
	opening string // its first text, folded
	termSet map[string]bool
}

// Run reports whether the candidate's nodes start runs of siblings.
func (c *Candidate) Run() bool { return c.spots[0].run }

// maxSearchedNodes is the size of the largest page that is searched for look-alikes.
// It keeps a hearing to a second or two and some hundred megabytes.
const maxSearchedNodes = 400_000

// shortlist is how many values get a full hearing, beside those that a wrapper selects.
const shortlist = 20

// hear gathers and weighs the candidates for a page's field or, given rows, for a cell of them.
func (j *judge) hear(f *Field, path []string, rows []expr.Scope) *Hearing {
	j.surveyed()
	h := &Hearing{judge: j, field: f, Path: path, rows: rows}
	h.templates = j.templatesOf(f)
	h.familiar = j.familiarity(h.templates)
	h.takeStock()
	h.Form = h.form()
	spots := h.votes()
	switch {
	case j.Len() > maxSearchedNodes:
	case rows != nil:
		spots = h.columns(spots, h.layout, rows, f.single(h.layout))
	case f.single(h.layout):
		spots = h.singles(spots, h.layout)
	default:
		spots = h.lists(spots, h.layout)
	}
	h.shortlist(spots)
	h.weigh()
	h.score()
	return h
}

// takeStock picks the layout whose surroundings the page has kept best.
func (h *Hearing) takeStock() {
	stands := func(m Mark) bool { return h.survey.count[m].n > 0 }
	h.near = -1
	for _, l := range h.field.Layouts {
		near := h.familiar.kept // for a field that is in the metadata only
		if i := slices.IndexFunc(l.Profile.Looks, func(look Look) bool { return len(look.Near) > 0 }); i >= 0 {
			near = shareOf(l.Profile.Looks[i].Near, stands)
		}
		if near > h.near {
			h.layout, h.near = l, near
		}
		for i := range l.Wrappers {
			h.wrappers = append(h.wrappers, &l.Wrappers[i])
		}
	}
	h.intact = h.near >= 0.7 && h.familiar.known >= 0.75
	h.homeStands = slices.ContainsFunc(h.layout.Profile.Looks, func(look Look) bool {
		return look.Channel.inPage() && slices.ContainsFunc(look.Home, stands) && shareOf(look.Near, stands) >= 0.5
	})
}

func shareOf[T any](all []T, counts func(T) bool) float64 {
	n := 0
	for _, v := range all {
		if counts(v) {
			n++
		}
	}
	return float64(n) / float64(max(1, len(all)))
}
