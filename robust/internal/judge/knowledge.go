// Package judge decides, at crawl time, what each field of a page is.
//
// The primary wrapper is checked against what its node looked like and against an
// independent runner-up (check.go). Where that fails, the field comes to a hearing
// (hearing.go) of the values that its wrappers select (votes.go) or that look like it
// (spots.go, shortlist.go). Some are ruled out (veto.go), one linear scorer weighs the
// others against "none of these" (evidence.go, score.go), and the best is accepted or
// not (ruling.go). Cells are decided column by column (cells.go), and last the page as
// a whole (verdict.go).
package judge

import (
	"slices"

	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// Knowledge is all that was learnt of a site's pages. It is stored as it stands here.
type Knowledge struct {
	Fields    []*Field    `json:"fields"`
	Templates []*Template `json:"templates"`
}

// A Kind is the form of a field's value.
type Kind string

// The kinds, as in package robust.
const (
	Text     Kind = "text"
	List     Kind = "list"
	Records  Kind = "records"
	Elements Kind = "elements"
)

// A Field is a page's field or a row's cell.
type Field struct {
	Name   string   `json:"name"`
	Kind   Kind     `json:"kind"`
	Advice []string `json:"advice,omitempty"`
	// Layouts has the newest first.
	Layouts []*Layout `json:"layouts"`
}

// A Layout is a field on one form of page.
type Layout struct {
	Revision int `json:"revision"`
	// Wrappers has the primary first.
	Wrappers []Wrapper `json:"wrappers"`
	// Run says that a row is a selected node and its siblings up to the next.
	Run     bool     `json:"run,omitempty"`
	Cells   []*Field `json:"cells,omitempty"`
	Profile Profile  `json:"profile"`
}

// A Wrapper selects nodes and reads them.
type Wrapper struct {
	XPath  expr.Query  `json:"xpath"`
	Reader read.Reader `json:"read,omitzero"`
	// Copy is the number of the look that it reads, from 1; 0 in a wrapper added by hand.
	Copy  int     `json:"copy,omitempty"`
	Right float64 `json:"right,omitempty"`
	Wrong float64 `json:"wrong,omitempty"`
}

// A Profile is what a field was like on the examples.
type Profile struct {
	// Single says that an [Elements] field had one element each time.
	Single   bool  `json:"single,omitempty"`
	Optional bool  `json:"optional,omitempty"`
	Shape    Shape `json:"shape"`
	// Traits are those of all its copies together.
	Traits Traits `json:"traits,omitempty"`
	Looks  []Look `json:"looks"`
	Seen   []Seen `json:"seen,omitempty"`
	// Values marks the texts of the examples' values.
	Values Marks `json:"values,omitempty"`
}

// A Look is how one copy of a field stood on the examples.
type Look struct {
	Channel Channel `json:"channel"`
	Tag     string  `json:"tag"`
	// Words are those of the node's attributes, Around those of its ancestors', and Path their tags.
	Words  string `json:"words,omitempty"`
	Around string `json:"around,omitempty"`
	Path   string `json:"path,omitempty"`
	// Label and Column are set where they can be trusted to name the value.
	Label  string `json:"label,omitempty"`
	Column string `json:"column,omitempty"`
	Traits Traits `json:"traits,omitempty"`
	// Depth is how far down the page's text it stood, from 0 to 1, and Offset how far from the
	// main heading, as a signed logarithm. Pieces is the logarithm of its number of text nodes.
	Depth  float64 `json:"depth,omitempty"`
	Offset float64 `json:"offset,omitempty"`
	Pieces float64 `json:"pieces,omitempty"`

	// Places marks the node itself, Home its container, and Near the elements around it.
	Places Marks `json:"places,omitempty"`
	Home   Marks `json:"home,omitempty"`
	Near   Marks `json:"near,omitempty"`
	// These mark the text just before it, the one just after, and the heading above.
	Before  Marks `json:"before,omitempty"`
	After   Marks `json:"after,omitempty"`
	Heading Marks `json:"heading,omitempty"`
}

// A Channel is the way in which a page states a value.
type Channel string

// The channels.
const (
	Shown     Channel = "text"      // text that a reader sees
	Attribute Channel = "attribute" // of an element in the page
	Metadata  Channel = "metadata"  // <title>, <meta> or <link>
	Data      Channel = "json"
)

func (c Channel) inPage() bool { return c == Shown || c == Attribute }

// Seen is a field's value on one example: the whole of it or, if Clipped, its start.
type Seen struct {
	URL     string   `json:"url,omitempty"`
	Texts   []string `json:"texts"`
	Clipped bool     `json:"clipped,omitempty"`
}

// A Template is the outline of the pages that one revision was learnt from.
type Template struct {
	Revision int      `json:"revision"`
	URLs     []string `json:"urls,omitempty"`
	// Nodes, Kinds and Prose are the least that a page had of nodes, of places and of running text.
	Nodes int `json:"nodes"`
	Kinds int `json:"kinds"`
	Prose int `json:"prose"`
	// Closed says that every page closed its body.
	Closed bool  `json:"closed,omitempty"`
	Places Marks `json:"places,omitempty"`
	Texts  Marks `json:"texts,omitempty"`
}

// look returns the look that w reads, or nil for a wrapper added by hand.
func (l *Layout) look(w *Wrapper) *Look {
	if w.Copy < 1 || w.Copy > len(l.Profile.Looks) {
		return nil
	}
	return &l.Profile.Looks[w.Copy-1]
}

// single reports whether the field has one value in a scope.
func (f *Field) single(l *Layout) bool { return f.Kind == Text || l.Profile.Single }

// cellNames returns the cells of all layouts, each once.
func (f *Field) cellNames() []string {
	var names []string
	seen := map[string]bool{}
	for _, l := range f.Layouts {
		for _, cell := range l.Cells {
			if !seen[cell.Name] {
				seen[cell.Name], names = true, append(names, cell.Name)
			}
		}
	}
	return names
}

// cell returns the named cell with its layouts from all of the field's, those of first before the others.
func (f *Field) cell(name string, first *Layout) *Field {
	merged := &Field{Name: name}
	add := func(l *Layout) {
		for _, cell := range l.Cells {
			if cell.Name == name && (merged.Kind == "" || merged.Kind == cell.Kind) {
				merged.Kind, merged.Layouts = cell.Kind, append(merged.Layouts, cell.Layouts...)
			}
		}
	}
	add(first)
	for _, l := range f.Layouts {
		if l != first {
			add(l)
		}
	}
	return merged
}

// Mark tells one layout of a field from another by where its values stand, whatever wrappers were chosen.
func (l *Layout) Mark() Mark {
	var sum hash
	for _, look := range l.Profile.Looks {
		if look.Channel.inPage() && len(look.Places) > 0 {
			sum = fresh.add(look.Label).add(look.Column).mix(hash(look.Places[0]))
			break
		}
	}
	if sum == 0 {
		sum = fresh.add(l.Wrappers[0].XPath.String()).add(l.Wrappers[0].Reader.String())
	}
	for _, cell := range l.Cells {
		sum = sum.add(cell.Name).mix(hash(cell.Layouts[0].Mark()))
	}
	return sum.mark()
}

// Repeats reports whether l adds nothing to an older layout: it has its primary, and as many copies in the same places.
func (l *Layout) Repeats(older *Layout) bool {
	a, b := &l.Wrappers[0], &older.Wrappers[0]
	return l.Mark() == older.Mark() && a.Reader == b.Reader && a.XPath.String() == b.XPath.String() && len(l.Profile.Looks) == len(older.Profile.Looks) &&
		!slices.ContainsFunc(l.Profile.Looks, func(look Look) bool {
			return !slices.ContainsFunc(older.Profile.Looks, func(old Look) bool { return slices.ContainsFunc(look.Places, old.Places.has) })
		}) &&
		slices.EqualFunc(l.Cells, older.Cells, func(x, y *Field) bool { return slices.ContainsFunc(y.Layouts, x.Layouts[0].Repeats) })
}
