package core

import (
	"slices"
	"time"

	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// Only returns the set with nothing but one variant of one field.
func (s *Set) Only(name string, v *schema.Variant) *Set {
	next := s.file.clone()
	next.Fields = slices.DeleteFunc(next.Fields, func(f *schema.Field) bool { return f.Name != name })
	next.Fields[0].Variants = []*schema.Variant{v}
	return open(next)
}

// Rebase returns learnt with those variants of s that pass a test, as the next revision of s. If there are none, it
// returns learnt itself. It names the fields that have lost a repair.
func (s *Set) Rebase(learnt *Set, keeps func(field string, v *schema.Variant) bool, at time.Time) (rebased *Set, dropped []string) {
	next, isKept := learnt.file.clone(), false
	for _, old := range cloneFields(s.file.Fields) {
		repairs := countRepairs(old)
		i, isLearnt := slices.BinarySearchFunc(next.Fields, old, byName)
		old.Variants = slices.DeleteFunc(old.Variants, func(v *schema.Variant) bool {
			return !isLearnt || old.Kind != next.Fields[i].Kind || !keepCells(v, next.Fields[i]) || !keeps(old.Name, v)
		})
		if countRepairs(old) < repairs {
			dropped = append(dropped, old.Name)
		}
		if len(old.Variants) > 0 {
			f := next.Fields[i]
			f.Variants, isKept = slices.Concat(old.Variants[:min(len(old.Variants), maxVariants-1)], f.Variants), true
		}
	}
	if !isKept {
		return learnt, dropped
	}
	repaired := slices.DeleteFunc(slices.Clone(s.file.Layouts), func(l *layout.Layout) bool { return l.ID == 1 })
	next.Layouts = slices.Concat(repaired, next.Layouts)
	next.Revisions, next.Rejected = slices.Clone(s.file.Revisions), slices.Clone(s.file.Rejected)
	next.Rulings = slices.Clone(s.file.Rulings)
	return s.commit(next, "labelled again", at).WithMemory(&Memory{}), dropped
}

func countRepairs(f *schema.Field) (count int) {
	for _, v := range f.Variants {
		if v.Revision > 1 {
			count++
		}
	}
	return count
}

// keepCells takes from a variant the cells that a field no longer has, and reports whether it is still of use.
func keepCells(v *schema.Variant, of *schema.Field) bool {
	had := len(v.Cells)
	v.Cells = slices.DeleteFunc(v.Cells, func(cell *schema.Field) bool { return !slices.Contains(of.CellNames(), cell.Name) })
	return had == 0 || len(v.Cells) > 0
}
