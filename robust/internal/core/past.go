package core

import (
	"slices"
	"time"

	"github.com/collyheal/collyheal/robust/internal/memory"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// Past returns the values that the field or cell at a path has had, the newest first.
// Only those of the latest visit to an address have that address.
func (s *Set) Past(path []string) (values []schema.Seen) {
	visited := map[string]bool{}
	add := func(visit []schema.Seen) {
		visit = slices.DeleteFunc(slices.Clone(visit), func(v schema.Seen) bool {
			isRepeated := func(later schema.Seen) bool {
				return later.URL == v.URL && slices.Equal(later.AllItems(), v.AllItems())
			}
			return len(v.AllItems()) == 0 || visited[v.URL] && slices.ContainsFunc(values, isRepeated)
		})
		for _, v := range visit {
			if visited[v.URL] {
				v.URL = ""
			}
			values = append(values, v)
		}
		for _, v := range visit {
			visited[v.URL] = v.URL != ""
		}
	}
	for _, visit := range slices.Backward(s.memory.site.Visits) {
		add(visit.Values(path))
	}
	for _, v := range variantsAt(s.file.Fields, path) {
		add(v.Profile.Seen)
	}
	return values
}

// variantsAt returns those of the field or cell at a path, the newest first.
func variantsAt(fields []*schema.Field, path []string) (variants []*schema.Variant) {
	if len(path) == 1 {
		return variantsOf(fields, path[0])
	}
	for _, v := range variantsOf(fields, path[0]) {
		variants = append(variants, variantsAt(v.Cells, path[1:])...)
	}
	return variants
}

// KnownAt returns the values that the fields and their cells had at an address, by the field's name.
func (s *Set) KnownAt(address string) map[string][]schema.Seen {
	known := map[string][]schema.Seen{}
	if address == "" {
		return known
	}
	for _, f := range s.file.Fields {
		values := s.Past([]string{f.Name})
		for _, cell := range f.CellNames() {
			values = append(values, s.Past([]string{f.Name, cell})...)
		}
		if values = slices.DeleteFunc(values, func(v schema.Seen) bool { return v.URL != address }); len(values) > 0 {
			known[f.Name] = values
		}
	}
	return known
}

// HasRead reports whether the crawl has surely read a field at an address, after some time.
func (s *Set) HasRead(field, address string, after time.Time) bool {
	return address != "" && slices.ContainsFunc(s.memory.site.Visits, func(v *memory.Visit) bool {
		return v.URL == address && v.Time.After(after) && v.Fields[field].HasValue()
	})
}

// recentPages is how many of the memory's addresses are offered for a repair.
const recentPages = 8

// URLs returns the memory's latest addresses and those of the examples, the ones with most known fields first.
func (s *Set) URLs() (urls []string) {
	var all []string
	for _, v := range slices.Backward(s.memory.site.Visits) {
		if v.URL != "" && v.HasValues() && len(all) < recentPages {
			all = append(all, v.URL)
		}
	}
	for _, l := range s.file.Layouts {
		all = append(all, l.URLs...)
	}
	known := map[string]int{}
	for _, address := range all {
		if _, listed := known[address]; !listed {
			known[address] = len(s.KnownAt(address))
			urls = append(urls, address)
		}
	}
	slices.SortStableFunc(urls, func(a, b string) int { return known[b] - known[a] })
	return urls
}
