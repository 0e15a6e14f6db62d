package decide

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/score"
)

// A Hearing is the decision on some fields that share their scopes, kept so that they can be heard again with
// what other pages have shown. It is for one goroutine.
type Hearing struct {
	// Refusal is that of [Page], for the fields of a page.
	Refusal string

	decider *decider
	tasks   []*task
}

// Hear decides each field of a page.
func Hear(site *layout.Site, p *page.Page, opts Options) *Hearing {
	d := &decider{opts, site, p, layout.NewView(p)}
	h := &Hearing{decider: d}
	h.tasks = d.decide(site.Fields, nil, []expr.Scope{p.Scope(dom.Root)}, []map[string]Given{opts.Given})
	if !opts.PrimaryOnly {
		h.Refusal = d.refusal(h.firstOutcomes())
	}
	return h
}

func (h *Hearing) firstOutcomes() (outcomes []Outcome) {
	for _, t := range h.tasks {
		outcomes = append(outcomes, t.outcomes[0])
	}
	return outcomes
}

// Fields returns the fields that were decided. The other methods take their numbers.
func (h *Hearing) Fields() []*schema.Field {
	if len(h.tasks) == 0 {
		return nil
	}
	return h.tasks[0].query.Siblings
}

// Outcome returns a field's outcome in the numbered scope.
func (h *Hearing) Outcome(field, scope int) *Outcome { return &h.tasks[field].outcomes[scope] }

// Search begins a search for a field in some of the scopes.
func (h *Hearing) Search(field int, scopes []expr.Scope) *candidate.Search {
	t := h.tasks[field]
	q := t.query
	if len(scopes) < len(q.Scopes) {
		q.Usual = t.usualNames(func(o *Outcome) bool { return o.Status == Primary && o.Contest == nil })
	}
	q.Scopes = scopes
	return h.decider.newSearch(q)
}

// Contest ranks what a field's search finds and is offered.
func (h *Hearing) Contest(field int, s *candidate.Search) *score.Contest {
	c := &contest{task: h.tasks[field]}
	h.decider.propose(c, s)
	h.decider.rank(c, h.tasks)
	return c.scores
}

// Cells decides a field's cells in some rows, leaving out the headings above them.
func (h *Hearing) Cells(field int, rows []expr.Scope) *Hearing {
	t := h.tasks[field]
	variant := t.query.Field.Variants[0]
	if i := slices.IndexFunc(t.outcomes, func(o Outcome) bool { return o.Found() }); i >= 0 {
		variant = t.outcomes[i].variant
	}
	columns, _ := cellsOf(t.query.Field, variant)
	tasks := h.decider.decide(columns, t.query.Path, rows, make([]map[string]Given, len(rows)))
	return &Hearing{decider: h.decider, tasks: tasks}
}
