package core

import (
	"slices"

	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/secret"
)

// A set quotes no value that its user did not label. It keeps a hash instead, by which the
// value is known again on a page that still has it.

// editSeen replaces what some fields and their cells keep of their examples. Clones share that slice, so it is copied.
func editSeen(fields []*schema.Field, edit func(f *schema.Field, seen schema.Seen) schema.Seen) {
	for _, f := range fields {
		for _, v := range f.Variants {
			v.Profile.Seen = slices.Clone(v.Profile.Seen)
			for i, seen := range v.Profile.Seen {
				v.Profile.Seen[i] = edit(f, seen)
			}
			editSeen(v.Cells, edit)
		}
	}
}

// Conceal hides what the user did not label: a crawler's elements, whole rows and the rest of a list.
// It also hides any address with a key.
func Conceal(fields []*schema.Field, isLabelled func(text string) bool) {
	editSeen(fields, func(f *schema.Field, seen schema.Seen) schema.Seen {
		isQuoted := f.Kind == schema.Text || f.Kind == schema.List
		return seen.Keeping(func(text string) bool { return isQuoted && isLabelled(text) && secret.Clean(text) == text })
	})
}

// concealRepair hides the values of a repair, which come from the crawl, unless the set already quotes them.
func (s *Set) concealRepair(fields []*schema.Field) {
	quoted := map[string]bool{}
	editSeen(cloneFields(s.file.Fields), func(_ *schema.Field, seen schema.Seen) schema.Seen {
		for _, text := range seen.Texts {
			quoted[text] = true
		}
		return seen
	})
	editSeen(fields, func(_ *schema.Field, seen schema.Seen) schema.Seen {
		return seen.Keeping(func(text string) bool { return quoted[text] })
	})
}
