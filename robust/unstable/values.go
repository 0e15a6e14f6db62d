package unstable

import (
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/decide"
	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// Amount takes apart a short text that has one number. It is quick, and good enough to compare the texts of one field.
func Amount(text string) (before string, number float64, after string, isAmount bool) {
	return page.Amount(text)
}

// Glance returns the text among an element's first few nodes.
func Glance(n *html.Node) string { return outline.Glance(n) }

// A Labelled is a field or a cell as the examples had it.
type Labelled struct {
	Path []string
	// Texts has those of each example that the set quotes.
	Texts [][]string
	// Optional says that some example lacked it.
	Optional bool
}

// Examples returns what a set knows of the pages that it was first learnt from.
func Examples(set *robust.Set) []Labelled { return labelled(nil, (*core.Set)(set).Fields()) }

func labelled(parent []string, fields []*schema.Field) (all []Labelled) {
	for _, f := range fields {
		first := f.Variants[len(f.Variants)-1]
		l := Labelled{Path: append(parent[:len(parent):len(parent)], f.Name), Optional: f.Optional()}
		for _, seen := range first.Profile.Seen {
			if len(seen.Texts) > 0 {
				l.Texts = append(l.Texts, seen.Texts)
			}
		}
		all = append(append(all, l), labelled(l.Path, first.Cells)...)
	}
	return all
}

// HasVanished reports whether a cell has failed only because no row has it.
func HasVanished(v robust.Value) bool {
	return v.Status == robust.Failed && v.Reason == decide.Vanished
}
