package core

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// Bounds on a set's history.
const (
	maxRevisions = 32
	maxVariants  = 5
	maxRejected  = 64
)

// The causes when [Set.Revise] declines.
var (
	ErrNothingNew = errors.New("the set already has these wrappers")
	ErrRolledBack = errors.New("these wrappers were rolled back")
)

// Revisions returns the latest few dozen, oldest first.
func (s *Set) Revisions() []Revision { return s.file.Revisions }

// Revision returns the number of the latest one.
func (s *Set) Revision() int { return s.file.Revisions[len(s.file.Revisions)-1].Number }

// Revise returns the set with the variants of learnt added as a new revision. A field of both must be of one kind.
func (s *Set) Revise(learnt *Set, reason string, at time.Time) (*Set, error) {
	return s.add(learnt.file.Fields, *learnt.file.Layouts[0], reason, at)
}

func (s *Set) add(fields []*schema.Field, from layout.Layout, reason string, at time.Time) (*Set, error) {
	number := s.Revision() + 1
	next := s.file.clone()
	fields = cloneFields(fields)
	s.concealRepair(fields)
	declined := ErrNothingNew
	for _, f := range fields {
		old := variantsOf(next.Fields, f.Name)
		f.Variants = slices.DeleteFunc(f.Variants, func(v *schema.Variant) bool { return slices.ContainsFunc(old, v.Repeats) })
		isRejected := func(v *schema.Variant) bool { return slices.Contains(next.Rejected, rejection{f.Name, v.Mark()}) }
		if slices.ContainsFunc(f.Variants, isRejected) {
			declined = ErrRolledBack
		}
		f.Variants = slices.DeleteFunc(f.Variants, isRejected)
		if len(f.Variants) > 0 {
			stamp(f, number)
			next.put(f)
		}
	}
	if !next.holds(number) {
		return nil, declined
	}
	from.ID = number
	next.Layouts = slices.Insert(next.Layouts, 0, &from)
	return s.commit(next, reason, at), nil
}

func stamp(f *schema.Field, number int) {
	for _, v := range f.Variants {
		v.Revision = number
		for _, cell := range v.Cells {
			stamp(cell, number)
		}
	}
}

// put adds a new field, or puts its variants before those of the field with its name.
// Where those are too many it keeps the newest, and the oldest, which rests on the user's own labels.
func (f *file) put(field *schema.Field) {
	i, known := slices.BinarySearchFunc(f.Fields, field, byName)
	if !known {
		f.Fields = slices.Insert(f.Fields, i, field)
		return
	}
	old := f.Fields[i].Variants
	if room := max(1, maxVariants-len(field.Variants)); len(old) > room {
		old = slices.Delete(old, room-1, len(old)-1)
	}
	f.Fields[i].Variants = slices.Concat(field.Variants, old)
}

func byName(a, b *schema.Field) int { return strings.Compare(a.Name, b.Name) }

// holds reports whether any variant or ruling of the numbered revision is left.
func (f *file) holds(number int) bool {
	hasRuling := slices.ContainsFunc(f.Rulings, func(r layout.Ruling) bool { return r.Revision == number })
	return hasRuling || slices.ContainsFunc(f.Fields, func(field *schema.Field) bool {
		return slices.ContainsFunc(field.Variants, func(v *schema.Variant) bool { return v.Revision == number })
	})
}

// Correct returns a revision in which some of the named fields have another primary, where the memory shows that
// the present one read the examples' values only by coincidence. If there is none, its error is [ErrNothingNew].
func (s *Set) Correct(at time.Time, names ...string) (*Set, error) {
	var corrected []*schema.Field
	var from *layout.Layout
	for _, f := range s.learnt.Fields {
		for _, v := range f.Variants {
			next := s.memory.site.Corrected(f, v)
			if next == nil || !slices.Contains(names, f.Name) {
				continue
			}
			next.Corrects = v.ID()
			corrected = append(corrected, &schema.Field{Name: f.Name, Kind: f.Kind, Variants: []*schema.Variant{next}})
			i := slices.IndexFunc(s.learnt.Layouts, func(l *layout.Layout) bool { return l.ID == v.Revision })
			if from == nil && i >= 0 {
				from = s.learnt.Layouts[i]
			}
			break
		}
	}
	if from == nil {
		return nil, ErrNothingNew
	}
	return s.add(corrected, *from, "on other items, the primary parted from the field's other copies", at)
}

// Rollback returns the set without what the numbered revision added, as a new revision.
// Number 0 stands for the latest one that added something and still stands.
func (s *Set) Rollback(number int, at time.Time) (*Set, error) {
	next := s.file.clone()
	for latest := s.Revision(); number == 0 && latest > 1; latest-- {
		if next.holds(latest) {
			number = latest
		}
	}
	switch {
	case number == 0:
		return nil, errors.New("there is no repair to roll back")
	case number == 1:
		return nil, errors.New("revision 1 is what was learnt from the examples, and cannot be rolled back")
	case !next.holds(number):
		return nil, fmt.Errorf("revision %d has no wrappers in the set", number)
	}
	for _, f := range s.file.Fields {
		next.withdraw(number, []string{f.Name})
	}
	next.Rulings = slices.DeleteFunc(next.Rulings, func(r layout.Ruling) bool { return r.Revision == number })
	next.markIfUndone(number)
	return s.commit(next, fmt.Sprintf("revision %d was rolled back", number), at), nil
}

// withdraw takes out what the numbered revision has for a field, or for one of its cells. It is not taken again.
func (f *file) withdraw(number int, path []string) {
	i, known := slices.BinarySearchFunc(f.Fields, &schema.Field{Name: path[0]}, byName)
	if !known {
		return
	}
	field := f.Fields[i]
	field.Variants = slices.DeleteFunc(field.Variants, func(v *schema.Variant) bool {
		if v.Revision != number {
			return false
		}
		f.Rejected = last(append(f.Rejected, rejection{field.Name, v.Mark()}), maxRejected)
		v.Cells = slices.DeleteFunc(v.Cells, func(cell *schema.Field) bool { return len(path) == 1 || cell.Name == path[1] })
		return len(v.Cells) == 0
	})
	if len(field.Variants) == 0 {
		f.Fields = slices.Delete(f.Fields, i, i+1)
	}
}

func (f *file) markIfUndone(number int) {
	for i, r := range f.Revisions {
		if r.Number == number {
			f.Revisions[i].RolledBack = !f.holds(number)
		}
	}
}

// Replay returns the set with a repair that was made to another copy of it.
func (s *Set) Replay(other *Set, r Revision) (*Set, error) {
	fields := slices.DeleteFunc(cloneFields(other.file.Fields), func(f *schema.Field) bool {
		f.Variants = slices.DeleteFunc(f.Variants, func(v *schema.Variant) bool { return v.Revision != r.Number })
		hasOtherKind := slices.ContainsFunc(s.file.Fields, func(own *schema.Field) bool { return own.Name == f.Name && own.Kind != f.Kind })
		return len(f.Variants) == 0 || hasOtherKind
	})
	i := slices.IndexFunc(other.file.Layouts, func(l *layout.Layout) bool { return l.ID == r.Number })
	if i < 0 {
		return nil, ErrNothingNew
	}
	return s.add(fields, *other.file.Layouts[i], r.Reason, r.Time)
}

func last[T any](all []T, n int) []T { return all[max(0, len(all)-n):] }

// commit returns next as the revision that follows s.
func (s *Set) commit(next file, reason string, at time.Time) *Set {
	r := Revision{Number: s.Revision() + 1, Time: at.UTC().Truncate(time.Second), Reason: reason}
	r.Changes = changes("", s.file.Fields, next.Fields)
	next.Revisions = last(append(next.Revisions, r), maxRevisions)
	next.Layouts = slices.DeleteFunc(next.Layouts, func(l *layout.Layout) bool { return !next.holds(l.ID) })
	return open(next).WithMemory(s.memory)
}

// changes lists the fields and cells whose newest variant is another than before.
func changes(prefix string, before, after []*schema.Field) (all []Change) {
	newest := func(fields []*schema.Field, name string) (v *schema.Variant, primary string) {
		if variants := variantsOf(fields, name); variants != nil {
			return variants[0], variants[0].Wrappers[0].XPath.String()
		}
		return &schema.Variant{}, ""
	}
	var names []string
	for _, f := range slices.Concat(before, after) {
		names = append(names, f.Name)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		was, oldPrimary := newest(before, name)
		is, newPrimary := newest(after, name)
		if was.Revision == is.Revision {
			continue
		}
		if prefix == "" || oldPrimary != newPrimary {
			all = append(all, Change{prefix + name, oldPrimary, newPrimary})
		}
		all = append(all, changes(prefix+name+"/", was.Cells, is.Cells)...)
	}
	return all
}

// clone copies as much of the file as a revision changes.
func (f *file) clone() file {
	next := *f
	next.Fields = cloneFields(f.Fields)
	next.Layouts = slices.Clone(f.Layouts)
	next.Revisions = slices.Clone(f.Revisions)
	next.Rejected = slices.Clone(f.Rejected)
	next.Rulings = slices.Clone(f.Rulings)
	return next
}

func cloneFields(fields []*schema.Field) (clones []*schema.Field) {
	for _, f := range fields {
		field := *f
		field.Variants = nil
		for _, v := range f.Variants {
			variant := *v
			variant.Cells = cloneFields(v.Cells)
			field.Variants = append(field.Variants, &variant)
		}
		clones = append(clones, &field)
	}
	return clones
}
