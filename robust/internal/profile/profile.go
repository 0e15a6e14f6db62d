// Package profile describes what the examples showed, so that later pages can be compared with it.
package profile

import (
	"math"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/secret"
)

// A Sighting is a field in one scope of an example.
type Sighting struct {
	Page  *page.Page
	Scope expr.Scope
	// Texts is what the primary reads there. Absent says that the field is labelled so, whatever that is.
	Texts  []string
	Absent bool
	// Copies holds what each wrapper selects there, by the number of its copy less one.
	Copies [][]Reading
}

// A Reading is what one wrapper selects.
type Reading struct {
	Reader read.Reader
	Nodes  []dom.Node
}

// seenExamples is how many of its values a profile keeps.
const seenExamples = 5

// maxMarks bounds each set of marks in a profile.
const maxMarks = 64

type builder struct {
	sightings []Sighting // those with a value
	many      bool
	isValue   func(string) bool
}

// New describes a field from its sightings, the first of which has a value.
// isValue reports whether a text is the value of some field, and so no label.
func New(sightings []Sighting, many bool, isValue func(string) bool) schema.Profile {
	var p schema.Profile
	for _, s := range sightings {
		if s.Absent && len(s.Texts) > 0 {
			add(&p.Placeholders, schema.TextMark(s.Texts[0]))
		}
	}
	isBlank := func(s Sighting) bool { return len(s.Texts) == 0 || p.IsPlaceholder(s.Texts[0]) }
	b := builder{sightings: slices.DeleteFunc(slices.Clone(sightings), isBlank), many: many, isValue: isValue}
	if len(b.sightings) == 0 { // the same text is a value in one example, and none in another
		b.sightings, p.Placeholders = sightings[:1], nil
	}
	p.Optional = len(b.sightings) < len(sightings)
	var texts []string
	var counts float64
	for _, s := range b.sightings {
		texts = append(texts, s.Texts...)
		counts += math.Log(float64(len(s.Texts)))
		if len(p.Seen) < seenExamples {
			p.Seen = append(p.Seen, schema.SeenOf(secret.Clean(s.Page.URL), s.Texts))
		}
	}
	p.Shape = schema.ShapeOf(texts)
	p.Shape.Count = counts / float64(len(b.sightings))
	p.Shape.Round()
	if sightings[0].Scope.Node != dom.Root {
		p.Repeats = schema.Round(schema.Repeats(texts))
	}
	for _, text := range texts[:min(len(texts), maxMarks)] {
		p.Values = p.Values.With(schema.TextMark(text))
	}
	isOneNumber := len(p.Shape.Patterns) == 1 && strings.Count(p.Shape.Patterns[0], "9") == 1
	if !many && p.Shape.Patterned() && isOneNumber {
		p.Units = sharedStems(texts)
	}
	for number := range b.sightings[0].Copies {
		p.AddLook(b.look(number, &p.Shape))
	}
	return p
}

func add(to *schema.Marks, m schema.Mark) {
	if m != 0 && len(*to) < maxMarks && !to.Has(m) {
		*to = to.With(m)
	}
}

// common returns the marks that more than half of the sets have.
func common(sets [][]schema.Mark) (marks schema.Marks) {
	counts := map[schema.Mark]int{}
	for _, set := range sets {
		for _, m := range set {
			counts[m]++
			if 2*counts[m] > len(sets) {
				add(&marks, m)
			}
		}
	}
	return marks
}

// sharedStems returns those that all the texts have.
func sharedStems(texts []string) schema.Marks {
	var sets [][]schema.Mark
	for _, text := range texts {
		sets = append(sets, schema.Stems(text))
	}
	return slices.DeleteFunc(common(sets), func(m schema.Mark) bool {
		return slices.ContainsFunc(sets, func(set []schema.Mark) bool { return !slices.Contains(set, m) })
	})
}
