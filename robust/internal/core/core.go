// Package core is the inside of a robust.Set: its file, its revisions and its memory.
//
// A robust.Set is defined as a [Set], so the packages below robust convert the
// pointer to reach what users do not need.
package core

import (
	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Set is a wrapper file with a memory. Neither it nor what its methods return is ever changed.
type Set struct {
	file             file
	learnt, informed *layout.Site
	memory           *Memory
}

// New returns the first revision of a set.
func New(fields []*schema.Field, layouts []*layout.Layout) *Set {
	return open(file{
		Revisions: []Revision{{Number: 1, Reason: "learnt from examples"}},
		Fields:    fields,
		Layouts:   layouts,
	})
}

func open(f file) *Set {
	f.Format = plainFormat
	if len(f.Rulings) > 0 {
		f.Format = format
	}
	learnt := layout.NewSite(schema.InUse(f.Fields), f.Layouts)
	learnt.Rulings = f.Rulings
	return &Set{file: f, learnt: learnt, informed: learnt, memory: &Memory{}}
}

// Fields returns the fields as they are stored, sorted by name.
func (s *Set) Fields() []*schema.Field { return s.file.Fields }

// Learnt returns what of the file is in use.
func (s *Set) Learnt() *layout.Site { return s.learnt }

// Informed returns [Set.Learnt] with what the memory adds to it.
func (s *Set) Informed() *layout.Site { return s.informed }

// Source returns the caller's note of what the set was learnt from.
func (s *Set) Source() string { return s.file.Source }

// WithSource returns the set with another such note.
func (s *Set) WithSource(source string) *Set {
	next := *s
	next.file.Source = source
	return &next
}

// variantsOf returns those of the named field, or nil if there is no such field.
func variantsOf(fields []*schema.Field, name string) []*schema.Variant {
	for _, f := range fields {
		if f.Name == name {
			return f.Variants
		}
	}
	return nil
}
