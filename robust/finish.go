package robust

import (
	"errors"
	"fmt"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/profile"
	"github.com/collyheal/collyheal/robust/internal/rank"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// finish chooses a ranked draft's wrappers, and describes what they select.
func (l *learner) finish(d *draft, pages []*page.Page) *schema.Field {
	f := &schema.Field{Name: d.name, Kind: schema.Kind(d.kind), Above: d.above}
	if d.above {
		f.Kind = schema.Text
	}
	for _, layout := range d.layouts {
		f.Variants = append(f.Variants, l.variant(d.kind, layout, pages))
	}
	f.Advice = append(advise(d, f), d.advice...)
	for _, fault := range d.faults {
		if cell, ok := errors.AsType[*FieldError](fault); ok {
			f.Advice = append(f.Advice, fmt.Sprintf("%q could not be learnt, so it is not read; label it again", cell.Field))
		}
	}
	return f
}

func (l *learner) variant(kind Kind, layout *layoutDraft, pages []*page.Page) *schema.Variant {
	v := &schema.Variant{Revision: 1, Run: layout.instances[0].table.Run}
	var copies []int
	for _, c := range l.agreeing(layout.contest.Choose(), layout) {
		if !slices.Contains(copies, c.Copy) {
			copies = append(copies, c.Copy)
		}
		right, wrong := c.Shares()
		v.Wrappers = append(v.Wrappers, schema.Wrapper{XPath: expr.Query{Path: c.Path}, Reader: c.Reader,
			Copy: 1 + slices.Index(copies, c.Copy), Right: schema.Round(right), Wrong: schema.Round(wrong)})
	}

	sightings := sight(v, len(copies), layout.instances, pages)
	if kind == Text {
		for i, s := range sightings {
			sightings[i].Texts = s.Texts[:min(1, len(s.Texts))]
		}
	}
	many := kind == List || kind == Records || slices.ContainsFunc(sightings, func(s profile.Sighting) bool { return len(s.Texts) > 1 })
	v.Profile = profile.New(sightings, many, func(text string) bool { return l.values[schema.Plain(text)] })
	v.Profile.Single = kind == Elements && !many
	v.Profile.Plain = kind != Elements && !slices.ContainsFunc(sightings[:len(layout.instances)], hasUnseenText)

	l.forgetClashingRows(layout.cells)
	for _, cell := range layout.cells {
		v.Cells = append(v.Cells, l.finish(cell, pages))
	}
	if kind == Records {
		adviseOnTwins(v.Cells)
	}
	return v
}

// agreeing drops the runner-ups of a cell that read other texts than its primary in unlabelled rows.
func (l *learner) agreeing(chosen []*rank.Candidate, layout *layoutDraft) []*rank.Candidate {
	primary := chosen[0]
	return slices.DeleteFunc(chosen, func(c *rank.Candidate) bool {
		return slices.ContainsFunc(layout.instances, func(in instance) bool {
			p := l.pages[in.page]
			return slices.ContainsFunc(in.others, func(row expr.Scope) bool {
				ours, theirs := primary.Read(p, row), c.Read(p, row)
				return len(ours) == 1 && len(theirs) == 1 && c.Copy == primary.Copy && !read.SameTexts(ours, theirs)
			})
		})
	})
}

// hasUnseenText reports whether a value has a text that a reader does not see.
func hasUnseenText(s profile.Sighting) bool {
	return slices.ContainsFunc(slices.Concat(s.Copies...), func(r profile.Reading) bool {
		readsAllText := r.Reader.Visible() && !r.Reader.Seen && !r.Reader.Own && !r.Reader.Element
		differs := func(n dom.Node) bool { return r.Reader.Apply(s.Page.SeenText(n)) != r.Reader.Apply(s.Page.Text(n)) }
		return readsAllText && slices.ContainsFunc(r.Nodes, differs)
	})
}

// sight runs a layout's wrappers on its instances and on the unlabelled rows beside them.
func sight(layout *schema.Variant, copies int, instances []instance, pages []*page.Page) (sightings []profile.Sighting) {
	add := func(on *page.Page, scope expr.Scope, absent bool) {
		s := profile.Sighting{Page: on, Scope: scope, Absent: absent, Copies: make([][]profile.Reading, copies)}
		for i, w := range layout.Wrappers {
			items := w.Run(on.Page, scope)
			if i == 0 {
				s.Texts = read.Texts(items)
			}
			if i == 0 && layout.Run {
				for k, row := range on.Rows(read.Nodes(items), true) {
					s.Texts[k] = on.RunText(row)
				}
			}
			s.Copies[w.Copy-1] = append(s.Copies[w.Copy-1], profile.Reading{Reader: w.Reader, Nodes: read.Nodes(items)})
		}
		sightings = append(sightings, s)
	}
	for _, in := range instances {
		add(pages[in.page], in.scope, !in.hasValue())
	}
	for _, in := range instances {
		for _, row := range in.others {
			add(pages[in.page], row, false)
		}
	}
	return sightings
}

// advise says where another example would help.
func advise(d *draft, f *schema.Field) (advice []string) {
	note := func(holds bool, text string) {
		if holds && !slices.Contains(advice, text) {
			advice = append(advice, text)
		}
	}
	for i, v := range f.Variants {
		shown := 0
		for _, look := range v.Profile.Looks {
			if look.Channel == schema.Shown {
				shown++
			}
		}
		primary := v.Wrappers[0]
		lone := len(v.Profile.Seen) == 1
		allPositional := !slices.ContainsFunc(v.Wrappers, func(w schema.Wrapper) bool { return !w.XPath.Positional() })
		note(lone && shown > 1 && d.layouts[i].instances[0].label.At == "", "the label stands in several places of its one example; a second example would show which is meant")
		note(lone && primary.Reader.Cut != read.Cut{}, "the value is cut from a longer text; a second example would show what stays the same around it")
		note(d.kind != Text && d.kind != Elements && v.Profile.Shape.Count == 0, "no example has more than one item; add one with several")
		note(allPositional && !primary.XPath.Anchored(), "only its position sets it apart; add an example on which it is absent or stands elsewhere")
		note(d.layouts[i].cut, "the search ran out of its budget before it found a short wrapper")
	}
	return advice
}

// adviseOnTwins warns of fields that read the same, as two do whose labels happen to be equal on every example.
func adviseOnTwins(fields []*schema.Field) {
	for i, f := range fields {
		readsText := f.Kind != schema.Elements && len(f.Variants[0].Cells) == 0
		for _, other := range fields[:i] {
			if readsText && f.Variants[0].SharesPrimary(other.Variants[0]) {
				f.Advice = append(f.Advice, fmt.Sprintf("it has the same wrapper as %q; add an example on which the two differ", other.Name))
			}
		}
	}
}
