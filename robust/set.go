package robust

import (
	"slices"

	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Set holds the wrappers of some fields, with their revisions. It never changes,
// and goroutines may share it.
type Set core.Set

func (s *Set) core() *core.Set { return (*core.Set)(s) }

// The causes when [Parse] fails.
var (
	ErrDamaged     = core.ErrDamaged     // the file is not a valid set
	ErrNewerFormat = core.ErrNewerFormat // it is from a newer version of collyheal
)

// Parse reads a wrapper file.
func Parse(data []byte) (*Set, error) {
	s, err := core.Parse(data)
	return (*Set)(s), err
}

// Bytes returns the set as a wrapper file: indented JSON, the same bytes for the same set.
func (s *Set) Bytes() []byte { return s.core().Bytes() }

// Source returns what [Set.WithSource] noted.
func (s *Set) Source() string { return s.core().Source() }

// WithSource returns the set with a note of what it was learnt from, such as a digest of
// the examples, by which a caller can tell whether a stored set is still theirs.
func (s *Set) WithSource(source string) *Set { return (*Set)(s.core().WithSource(source)) }

// URLs returns the addresses of the pages that the set was learnt from, and the latest that package heal has remembered:
// first those at which the values of most fields are known, and among those the newest.
func (s *Set) URLs() (urls []string) { return s.core().URLs() }

// A Field describes one field of a set.
type Field struct {
	Name string
	Kind Kind
	// Layouts has one entry for each form of page on which the field is known, newest first.
	Layouts []Layout
	// Samples are some of the texts that the user labelled for the field.
	Samples []string
	// Advice says where another example would help.
	Advice []string
	// Remembered says in a few sentences what the pages of a crawl have shown of the field, where package heal has kept them.
	Remembered []string
}

// A Layout is a field's wrappers for one form of page.
type Layout struct {
	Revision int
	// Wrappers has the primary first, then the runner-ups.
	Wrappers []Wrapper
	// Fields are the cells of a row. Their wrappers start from the row.
	Fields []Field
}

// A Wrapper is an XPath and the way to read what it selects.
type Wrapper struct {
	XPath string
	// CSS selects the same, and is empty where CSS cannot say it.
	CSS string
	// Reader is in words, such as "text" or "attribute href as URL".
	Reader string
	// Right and Wrong are shares of the change model's futures; in the rest it selected nothing.
	// Both are 0 for a wrapper that no model ranked.
	Right, Wrong float64
}

// Fields describes the set's fields, by name.
func (s *Set) Fields() []Field {
	fields := s.core().Learnt().Fields
	described := describeFields(fields)
	for i, f := range fields {
		described[i].Remembered = s.core().Remembered(f)
	}
	return described
}

func describeFields(fields []*schema.Field) (described []Field) {
	for _, f := range fields {
		d := Field{Name: f.Name, Kind: Kind(f.Kind), Advice: slices.Clone(f.Advice)}
		for _, v := range f.Variants {
			layout := Layout{Revision: v.Revision, Fields: describeFields(v.Cells)}
			for _, w := range v.Wrappers {
				layout.Wrappers = append(layout.Wrappers, describeWrapper(w))
			}
			for _, seen := range v.Profile.Seen {
				d.Samples = append(d.Samples, seen.Texts...)
			}
			d.Layouts = append(d.Layouts, layout)
		}
		described = append(described, d)
	}
	return described
}

func describeWrapper(w schema.Wrapper) Wrapper {
	return Wrapper{XPath: w.XPath.String(), CSS: w.XPath.CSS(), Reader: w.Reader.String(), Right: w.Right, Wrong: w.Wrong}
}
