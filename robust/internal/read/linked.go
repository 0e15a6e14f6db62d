package read

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// This file finds the subjects of JSON-LD: the typed objects that are about the page, and not about something that it mentions.

type subject struct {
	gjson.Result
	kinds []string
	id    string
}

// Only so many typed objects deep does a route start: a page's subject is near the top.
const maxSubjectDepth = 1

// collect notes the subjects in v, outer before inner, and what has an id. typed counts the subjects around v.
func (s *script) collect(v gjson.Result, depth, typed int) {
	if v.Type != gjson.JSON || depth > maxJSONDepth {
		return
	}
	o := subject{Result: v}
	var inner, main []gjson.Result
	v.ForEach(func(key, value gjson.Result) bool {
		switch {
		case key.Str == "@type", key.Str == "type" && s.declared && startsUpper(value.Str):
			for _, t := range value.Array() {
				o.kinds = append(o.kinds, kindOf(t.Str))
			}
		case key.Str == "@id", key.Str == "id" && s.declared && o.id == "":
			o.id = value.Str
		case key.Str == "mainEntity":
			s.main = append(s.main, value.Array()...)
			main = append(main, value)
		case key.Str == "@graph":
			main = append(main, value)
		case value.Type == gjson.JSON:
			inner = append(inner, value)
		}
		return true
	})
	if o.id != "" && len(v.Raw) > len(s.byID[o.id].Raw) {
		s.byID[o.id] = v
	}
	if o.kinds != nil {
		s.subjects = append(s.subjects, o)
		inner = nil // what a subject refers to is no subject, but for its main entity
		typed++
	}
	for _, value := range append(main, inner...) {
		if typed <= maxSubjectDepth {
			s.collect(value, depth+1, typed)
		}
	}
}

func startsUpper(s string) bool { return s != "" && 'A' <= s[0] && s[0] <= 'Z' }

// kindOf joins the ways to write a schema.org type, and the types between which sites switch freely.
func kindOf(schemaType string) string {
	if _, name, qualified := strings.Cut(schemaType, "schema.org/"); qualified {
		schemaType = name
	}
	if strings.HasSuffix(schemaType, "Article") || schemaType == "BlogPosting" {
		return "Article"
	}
	return schemaType
}

// How surely a subject is the page's own item, from least to most.
const (
	other = iota // another of its kind refers to it
	unknown
	named // its name is the page's headline
	own   // it is the main entity, or has the page's address
)

// keepOwn drops other items where the page's own is known: the main entity, the one with the
// page's address or headline or, of several of a kind, those that the others do not refer to.
func (s *script) keepOwn(address, headline string) {
	main := map[string]bool{} // by source and by id
	for _, v := range s.main {
		main[v.Raw] = true
		main[member(v, "@id").Str] = true
	}
	kinds := map[string]int{}
	for _, o := range s.subjects {
		kinds[o.kinds[0]]++
	}
	mentioned := map[[2]string]bool{} // by kind and id
	for _, o := range s.subjects {
		if kinds[o.kinds[0]] == 1 { // it has no other of its kind to mention
			continue
		}
		o.ForEach(func(_, value gjson.Result) bool {
			for _, v := range value.Array() {
				if id := member(v, "@id").Str; v.IsObject() && id != "" && id != o.id {
					mentioned[[2]string{o.kinds[0], id}] = true
				}
			}
			return true
		})
	}
	standing := func(o subject) int {
		switch {
		case main[o.Raw], o.id != "" && main[o.id], address != "" && member(o.Result, "url").Str == address:
			return own
		case headline != "" && Same(member(o.Result, "name").Str, headline):
			return named
		case mentioned[[2]string{o.kinds[0], o.id}]:
			return other
		}
		return unknown
	}
	s.standings = map[string]int{}
	for _, o := range s.subjects {
		s.standings[o.kinds[0]] = max(s.standings[o.kinds[0]], standing(o))
	}
	s.subjects = slices.DeleteFunc(s.subjects, func(o subject) bool { return standing(o) < s.standings[o.kinds[0]] })
}

// maxReference is the size above which an object is no mere reference to another.
const maxReference = 400

func (s *script) deref(v gjson.Result) gjson.Result {
	if len(v.Raw) <= maxReference {
		if whole := s.byID[member(v, "@id").Str]; len(whole.Raw) > len(v.Raw) {
			return whole
		}
	}
	return v
}
