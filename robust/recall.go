package robust

import (
	"cmp"
	"maps"
	"slices"

	"github.com/collyheal/collyheal/robust/internal/assign"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/secret"
)

// RecallFrom labels a page that was fetched again with those of its known values, from an earlier visit,
// that are still its fields. It leaves out one that has moved on, such as the price before a sale.
func (s *Set) RecallFrom(on Page, known Labels) Labels {
	if on.Tree == nil {
		return nil
	}
	address := cmp.Or(secret.Clean(on.URL), "about:blank")
	past := func(path []string) []schema.Seen {
		elsewhere := slices.DeleteFunc(s.core().Past(path), func(v schema.Seen) bool { return v.URL == address })
		return append(known.seenAt(address, path), elsewhere...)
	}
	p := read.NewPage(on.Tree, address).Unfold(s.core().Learnt().Unfolded(), nil)
	opts := assign.Defaults(DefaultMinConfidence)
	opts.Past, opts.Wanted = past, slices.Collect(maps.Keys(known))
	settled := assign.Pages(s.core().Informed(), []*page.Page{page.New(p)}, opts)

	recalled := Labels{}
	for name, v := range s.Extract(on, ExtractOptions{}).Fields {
		found := v.Label().texts(on.Tree)
		if settled != nil {
			found = append(found, settled[0][name].Texts()...)
		}
		isGone := func(text string) bool {
			return !slices.ContainsFunc(found, func(other string) bool { return read.Same(text, other) })
		}
		if label := known[name]; label.kind() != "" && !slices.ContainsFunc(label.texts(nil), isGone) {
			recalled[name] = label
		}
	}
	return recalled
}

// seenAt returns the values that labels quote for the field or cell at a path.
func (l Labels) seenAt(address string, path []string) (values []schema.Seen) {
	label := l[path[0]]
	if len(path) == 1 && (label.kind() == Text || label.kind() == List) {
		return []schema.Seen{schema.SeenOf(address, label.texts(nil))}
	}
	for i := 0; len(path) > 1 && i < len(label.Rows); i++ {
		values = append(values, label.Rows[i].seenAt(address, path[1:])...)
	}
	return values
}
