package core

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// This file makes the revisions that a user asks for. names are always those of the pages that the user was shown.

// Answer is [Set.Revise] for wrappers that were learnt from a user's answer about a field or a cell. They are taken
// even if the set has their like or has rejected it, and they end any ruling on that field for those pages.
func (s *Set) Answer(learnt *Set, field []string, names []schema.Marks, at time.Time) *Set {
	number, next := s.Revision()+1, s.file.clone()
	fields := cloneFields(learnt.file.Fields)
	s.concealRepair(fields)
	for _, f := range fields {
		stamp(f, number)
		next.put(f)
	}
	next.rule(number, field, layout.Placed, names)
	from := *learnt.file.Layouts[0]
	from.ID = number
	next.Layouts = slices.Insert(next.Layouts, 0, &from)
	return s.commit(next, fmt.Sprintf("an answer said where %q is", strings.Join(field, "/")), at)
}

// Forgo returns a revision in which a field or a cell is gone from some pages' layout.
func (s *Set) Forgo(field []string, names []schema.Marks, at time.Time) *Set {
	next := s.file.clone()
	next.rule(s.Revision()+1, field, layout.Gone, names)
	return s.commit(next, fmt.Sprintf("an answer said that %q is gone", strings.Join(field, "/")), at)
}

// Reject takes some fields or cells out of the numbered repair, and keeps them from being healed to the same mistake.
func (s *Set) Reject(number int, fields [][]string, names []schema.Marks, at time.Time) *Set {
	next := s.file.clone()
	var rejected []string
	for _, field := range fields {
		next.withdraw(number, field)
		next.Rulings = slices.DeleteFunc(next.Rulings, func(r layout.Ruling) bool { return r.Revision == number && slices.Equal(r.Field, field) })
		next.rule(s.Revision()+1, field, layout.Mistaken, names)
		rejected = append(rejected, fmt.Sprintf("%q", strings.Join(field, "/")))
	}
	next.markIfUndone(number)
	return s.commit(next, fmt.Sprintf("revision %d was rejected for %s", number, strings.Join(rejected, ", ")), at)
}

// maxRulings bounds those of a set.
const maxRulings = 64

func (f *file) rule(number int, field []string, is layout.Fate, names []schema.Marks) {
	f.Rulings = last(append(f.Rulings, layout.Ruling{Revision: number, Field: field, Is: is, Names: schema.CountsOf(names...)}), maxRulings)
}

// Holds reports whether anything of the numbered revision is left.
func (s *Set) Holds(number int) bool { return s.file.holds(number) }

// Repaired returns the fields that the numbered revision has wrappers for. A list is followed by its cells.
func (s *Set) Repaired(number int) (paths [][]string) {
	for _, f := range s.file.Fields {
		for _, v := range f.Variants {
			if v.Revision != number {
				continue
			}
			paths = append(paths, []string{f.Name})
			for _, cell := range v.Cells {
				paths = append(paths, []string{f.Name, cell.Name})
			}
			break
		}
	}
	return paths
}
