package read

import (
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// This file finds the subjects of JSON-LD: the typed objects that are about the page, and not about something that it mentions.

// A graph is all the JSON-LD that belongs together: that of a page's scripts of that type, or of one other script.
type graph struct {
	// subjects are in the order of the page, outer before inner.
	subjects []subject
	main     []subject
	// parts have an id but no type. They may add to a subject.
	parts []subject
	// address is the page's, or nil.
	address *url.URL
	// nodes returns the longest object for each id, at any depth.
	nodes func() map[nodeID]gjson.Result
}

type subject struct {
	gjson.Result
	kinds []string
	id    nodeID
	in    *script
	// hasRole says that another subject refers to it, as its author for instance. Only that says what it is to the page.
	hasRole bool
}

// newGraph links some scripts, and gives each its subjects.
func newGraph(scripts []*script, address, headline string) {
	g := &graph{}
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		g.address = parsed
	}
	for _, s := range scripts {
		s.graph = g
		for document := range s.linkedDocuments {
			g.collect(s, document, 0, 0)
		}
	}
	g.nodes = sync.OnceValue(func() map[nodeID]gjson.Result { return nodesOf(scripts) })
	g.joinParts()
	for _, o := range g.own(headline) {
		o.in.subjects = append(o.in.subjects, o)
	}
}

func (s *script) linkedDocuments(yield func(gjson.Result) bool) {
	for _, document := range s.documents {
		isLinked := s.declared || strings.Contains(document.Raw[:min(len(document.Raw), 64)], `"@context"`)
		if isLinked && !yield(document) {
			return
		}
	}
}

// Only so many typed objects deep does a route start: a page's subject is near the top.
const maxSubjectDepth = 1

// collect notes the subjects in v, and their parts. typed counts the subjects around v.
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
		case key.Str == "@id", key.Str == "id" && s.declared && o.id.text == "":
			o.id = s.idOf(value.Str)
		case key.Str == "mainEntity":
			for _, entity := range value.Array() {
				g.main = append(g.main, subject{Result: entity, id: s.idIn(entity)})
			}
			main = append(main, value)
		case key.Str == "@graph":
			main = append(main, value)
		case value.Type == gjson.JSON:
			inner = append(inner, value)
		}
		return true
	})
	if o.kinds == nil && o.id.text != "" {
		g.parts = append(g.parts, o)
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

// joinParts makes a subject of each part that has a subject's id, as one script may add an offer to another's product.
func (g *graph) joinParts() {
	kinds := map[nodeID][]string{}
	for _, o := range slices.Backward(g.subjects) {
		kinds[o.id] = o.kinds
	}
	for _, part := range g.parts {
		if part.kinds = kinds[part.id]; part.kinds != nil {
			g.subjects, part.in.isTyped = append(g.subjects, part), true
		}
	}
}

func startsUpper(s string) bool { return s != "" && 'A' <= s[0] && s[0] <= 'Z' }

// kindOf joins the ways to write a schema.org type, and the types between which sites switch freely.
func kindOf(schemaType string) string {
	if _, name, qualified := strings.Cut(schemaType, "schema.org/"); qualified {
		schemaType = name
	}
	schemaType = strings.TrimPrefix(schemaType, "schema:")
	if strings.HasSuffix(schemaType, "Article") || schemaType == "BlogPosting" {
		return "Article"
	}
	return schemaType
}
