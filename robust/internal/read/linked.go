package read

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// This file finds the subjects of JSON-LD: the typed objects that are about the page, and not about something that it mentions.

// A graph is all the JSON-LD that belongs together: that of a page's scripts of that type, or of one other script.
type graph struct {
	// subjects are in the order of the page, outer before inner.
	subjects []subject
	main     []gjson.Result
	byID     map[string]gjson.Result
}

type subject struct {
	gjson.Result
	kinds []string
	id    string
	in    *script
	// hasRole says that another subject refers to it, as its author for instance. Only that says what it is to the page.
	hasRole bool
}

// newGraph links some scripts, and gives each its subjects.
func newGraph(scripts []*script, address, headline string) {
	g := &graph{byID: map[string]gjson.Result{}}
	for _, s := range scripts {
		s.graph = g
		for _, document := range s.documents {
			if s.declared || strings.Contains(document.Raw[:min(len(document.Raw), 64)], `"@context"`) {
				g.collect(s, document, 0, 0)
			}
		}
	}
	for _, o := range g.own(address, headline) {
		o.in.subjects = append(o.in.subjects, o)
	}
}

// Only so many typed objects deep does a route start: a page's subject is near the top.
const maxSubjectDepth = 1

// collect notes the subjects in v, and what has an id. typed counts the subjects around v.
func (g *graph) collect(s *script, v gjson.Result, depth, typed int) {
	if v.Type != gjson.JSON || depth > maxJSONDepth {
		return
	}
	o := subject{Result: v, in: s}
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
			g.main = append(g.main, value.Array()...)
			main = append(main, value)
		case key.Str == "@graph":
			main = append(main, value)
		case value.Type == gjson.JSON:
			inner = append(inner, value)
		}
		return true
	})
	if o.id != "" && len(v.Raw) > len(g.byID[o.id].Raw) {
		g.byID[o.id] = v
	}
	if o.kinds != nil {
		g.subjects, s.isTyped = append(g.subjects, o), true
		inner = nil // what a subject refers to is no subject, but for its main entity
		typed++
	}
	for _, value := range append(main, inner...) {
		if typed <= maxSubjectDepth {
			g.collect(s, value, depth+1, typed)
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

// own drops other items where the page's own is known: the main entity, the one with the
// page's address or headline or, of several of a kind, those that the others do not refer to.
func (g *graph) own(address, headline string) (kept []subject) {
	main := map[string]bool{} // by source and by id
	for _, v := range g.main {
		main[v.Raw] = true
		main[member(v, "@id").Str] = true
	}
	mentioned, roles := g.references()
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
	best := map[string]int{} // by kind
	for _, o := range g.subjects {
		best[o.kinds[0]] = max(best[o.kinds[0]], standing(o))
	}
	for _, o := range g.subjects {
		if standing(o) == best[o.kinds[0]] {
			o.hasRole = roles[o.id] && best[o.kinds[0]] < named
			kept = append(kept, o)
		}
	}
	return kept
}

// wholes are the properties by which a subject names what it belongs to or is about, and gives that no role.
var wholes = []string{"isPartOf", "mainEntity", "mainEntityOfPage", "about", "itemReviewed"}

// references returns the ids that subjects refer to: with the kind of the subject, and those that they give a role.
func (g *graph) references() (mentioned map[[2]string]bool, roles map[string]bool) {
	mentioned, roles = map[[2]string]bool{}, map[string]bool{}
	for _, o := range g.subjects {
		if len(g.byID) == 0 || len(g.subjects) == 1 {
			break
		}
		o.ForEach(func(key, value gjson.Result) bool {
			for _, v := range value.Array() {
				if id := member(v, "@id").Str; v.IsObject() && id != "" && id != o.id {
					mentioned[[2]string{o.kinds[0], id}] = true
					roles[id] = roles[id] || !slices.Contains(wholes, key.Str)
				}
			}
			return true
		})
	}
	return mentioned, roles
}

// maxReference is the size above which an object is no mere reference to another.
const maxReference = 400

func (g *graph) deref(v gjson.Result) gjson.Result {
	if len(v.Raw) <= maxReference {
		if whole := g.byID[member(v, "@id").Str]; len(whole.Raw) > len(v.Raw) {
			return whole
		}
	}
	return v
}
