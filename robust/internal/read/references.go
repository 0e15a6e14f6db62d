package read

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// This file follows references by "@id" in JSON-LD.

// A nodeID is an "@id" as it is compared.
type nodeID struct {
	text string
	// in is set for a blank node's, which holds only within its script.
	in *script
}

func (s *script) idOf(written string) nodeID {
	if strings.HasPrefix(written, "_:") {
		return nodeID{written, s}
	}
	if isRelative := strings.HasPrefix(written, "#") || strings.HasPrefix(written, "/"); isRelative && s.graph.address != nil {
		if u, err := s.graph.address.Parse(written); err == nil {
			return nodeID{text: u.String()}
		}
	}
	return nodeID{text: written}
}

// idIn returns the zero id for anything but an object that has one.
func (s *script) idIn(v gjson.Result) nodeID {
	if !v.IsObject() {
		return nodeID{}
	}
	return s.idOf(member(v, "@id").Str)
}

// nodesOf returns the longest object for each id in some scripts.
func nodesOf(scripts []*script) map[nodeID]gjson.Result {
	nodes := map[nodeID]gjson.Result{}
	var walk func(s *script, v gjson.Result, depth int)
	walk = func(s *script, v gjson.Result, depth int) {
		written := ""
		v.ForEach(func(key, value gjson.Result) bool {
			switch {
			case key.Str == "@id":
				written = value.Str
			case key.Str == "id" && s.declared:
				written = cmp.Or(written, value.Str)
			case value.Type == gjson.JSON && depth < maxJSONDepth:
				walk(s, value, depth+1)
			}
			return true
		})
		if id := s.idOf(written); written != "" && len(v.Raw) > len(nodes[id].Raw) {
			nodes[id] = v
		}
	}
	for _, s := range scripts {
		for document := range s.linkedDocuments {
			walk(s, document, 0)
		}
	}
	return nodes
}

// A resolver follows the references of one walk through a script. Those may run in circles, so it stops after a while.
type resolver struct {
	script *script
	// followed is the size of all that they have led to.
	followed int
}

const (
	// maxReference is the size above which an object is no mere reference to another.
	maxReference = 400
	maxFollowed  = 4 << 20
)

// deref returns the node that an object refers to, or else the object.
func (r *resolver) deref(v gjson.Result) gjson.Result {
	if len(v.Raw) > maxReference || r.followed > maxFollowed {
		return v
	}
	id := r.script.idIn(v)
	if id.text == "" {
		return v
	}
	whole := r.script.nodes()[id]
	// Some sites give every item the same id.
	name := member(v, "name").Str
	if len(whole.Raw) <= len(v.Raw) || name != "" && !Same(name, member(whole, "name").Str) {
		return v
	}
	r.followed += len(whole.Raw)
	return whole
}
