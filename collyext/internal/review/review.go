// Package review has the questions and repairs of a store's sets as plain data, and takes answers in the same form.
// The command prints and reads that as JSON, and the page of "collyheal review" is drawn from it.
package review

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"time"

	"github.com/collyheal/collyheal/collyext/internal/report"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/heal"
)

// A Board is the desks of some sets.
type Board []heal.Desk

// A List is all that is open on a board.
type List struct {
	Questions []Question `json:"questions"`
	Repairs   []Repair   `json:"repairs"`
}

// A Head is what questions and repairs have in common.
type Head struct {
	ID     string    `json:"id"`
	Set    string    `json:"set"`
	Since  time.Time `json:"since"`
	Reason string    `json:"reason"`
	Pages  []Page    `json:"pages"`
}

// A Page is one of the kept ones.
type Page struct {
	URL string `json:"url"`
	// Text is what a reader sees, for a question.
	Text string `json:"text,omitempty"`

	Kept robust.Page `json:"-"`
}

// A Field is a field or a cell, with its old values.
type Field struct {
	Name  string      `json:"field"`
	Kind  robust.Kind `json:"kind"`
	Cells []string    `json:"cells,omitempty"`
	// Was has some from anywhere, and WasOn those at each page's address.
	Was   []string   `json:"was"`
	WasOn [][]string `json:"was_on"`
}

// A Question asks where a field is on one layout.
type Question struct {
	Head
	Field
	Columns []Column `json:"columns"`
}

// A Column is one thing that a field may be.
type Column struct {
	ID     string  `json:"id"`
	Chance float64 `json:"chance"`
	Reading
}

// A Reading is a field's values on each page. They are null where it has failed, and empty where it is absent.
type Reading struct {
	Values [][]string `json:"values"`
	// Nodes are where they stand, for the browser.
	Nodes [][]dom.Node `json:"nodes,omitempty"`
}

// A Repair is a revision, shown in values.
type Repair struct {
	Head
	Revision int      `json:"revision"`
	Changes  []Change `json:"changes"`
}

// A Change is what a revision has made of one field.
type Change struct {
	Field
	Before Reading `json:"before"`
	After  Reading `json:"after"`
}

// An Audience is who the data is for.
type Audience bool

// A script gets the text of a question's pages. A browser shows the pages, and gets the places of the values.
const (
	Script  Audience = false
	Browser Audience = true
)

// IsClear reports whether surely nothing is open.
func (b Board) IsClear(ctx context.Context) bool {
	return !slices.ContainsFunc(b, func(desk heal.Desk) bool {
		questions, repairs, err := desk.Count(ctx)
		return questions+repairs > 0 || err != nil && !errors.Is(err, fs.ErrNotExist)
	})
}

// List returns what is open. A set that cannot be read is an error, and hides no other.
func (b Board) List(ctx context.Context, to Audience) (List, error) {
	list := List{Questions: []Question{}, Repairs: []Repair{}}
	var errs []error
	for _, desk := range b {
		matters, err := desk.Matters(ctx)
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // a set of Protect's has no wrappers
			errs = append(errs, fmt.Errorf("set %q: %w", desk.Name, err))
		}
		for _, m := range matters {
			if m.Revision == 0 {
				list.Questions = append(list.Questions, to.question(desk.Name, m))
			} else {
				list.Repairs = append(list.Repairs, to.repair(desk.Name, m))
			}
		}
	}
	return list, errors.Join(errs...)
}

// Bounds on what is shown.
const (
	maxPageRunes = 20_000
	maxItems     = 5 // of a list, on each page
)

func (to Audience) head(set string, m heal.Matter) Head {
	h := Head{ID: m.ID, Set: set, Since: m.Since, Reason: m.Reason}
	for _, page := range m.Pages {
		p := Page{URL: page.URL, Kept: page}
		if to == Script && m.Revision == 0 {
			p.Text = report.Shorten(page.Tree.Text(dom.Root), maxPageRunes)
		}
		h.Pages = append(h.Pages, p)
	}
	return h
}

func fieldOf(a heal.Account) Field {
	return Field{Name: a.Field, Kind: a.Kind, Cells: a.Cells, Was: append([]string{}, a.Was...), WasOn: a.WasOn}
}

func (to Audience) question(set string, m heal.Matter) Question {
	q := Question{Head: to.head(set, m), Field: fieldOf(m.Fields[0]), Columns: []Column{}}
	for _, c := range m.Fields[0].Columns {
		q.Columns = append(q.Columns, Column{c.ID, math.Round(100*c.Chance) / 100, to.reading(c)})
	}
	return q
}

func (to Audience) repair(set string, m heal.Matter) Repair {
	r := Repair{Head: to.head(set, m), Revision: m.Revision}
	for _, a := range m.Fields {
		r.Changes = append(r.Changes, Change{fieldOf(a), to.reading(a.Columns[0]), to.reading(a.Columns[1])})
	}
	return r
}

func (to Audience) reading(c heal.Column) (r Reading) {
	for _, values := range c.Values {
		texts, nodes := []string{}, []dom.Node{}
		for _, v := range values {
			switch {
			case v.Node != dom.None:
				texts, nodes = append(texts, v.Text), append(nodes, v.Node)
			case v.Status == robust.Failed:
				texts = nil
			}
		}
		r.Values = append(r.Values, texts[:min(len(texts), maxItems)])
		if to == Browser {
			r.Nodes = append(r.Nodes, nodes)
		}
	}
	return r
}
