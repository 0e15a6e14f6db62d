package read

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// This file tells the page's own item in JSON-LD from related ones of its kind.

// How surely a subject is the page's own item, from least to most.
const (
	other = iota // another of its kind refers to it
	unknown
	nearby // its id is on this page, or its address is the page's but for the query
	named  // its name is the page's headline
	own    // it is the main entity, or has the page's address
)

// own returns the subjects without the other items of a kind, where the page's own is known.
func (g *graph) own(headline string) (kept []subject) {
	mentioned, roles := g.references()
	standings := g.standings(headline, mentioned)
	best := map[string]int{} // by kind
	for i, o := range g.subjects {
		for _, kind := range o.kinds {
			best[kind] = max(best[kind], standings[i])
		}
	}
	for i, o := range g.subjects {
		o.kinds = slices.DeleteFunc(slices.Clone(o.kinds), func(kind string) bool { return standings[i] < best[kind] })
		o.hasRole = roles[o.id] && standings[i] < named
		if len(o.kinds) > 0 {
			kept = append(kept, o)
		}
	}
	return kept
}

// standings returns that of each subject. The parts of one node share theirs.
func (g *graph) standings(headline string, mentioned map[mention]bool) []int {
	mainSources, mainIDs := map[string]bool{}, map[nodeID]bool{}
	for _, entity := range g.main {
		mainSources[entity.Raw], mainIDs[entity.id] = true, entity.id.text != ""
	}
	standings := make([]int, len(g.subjects))
	leaders := map[nodeID]int{} // the subject of each id that stands best
	for i, o := range g.subjects {
		address := addressIn(o)
		at := g.closeness(address)
		isElsewhere := address != "" && g.address != nil && at == unknown
		isMain := mainSources[o.Raw] || mainIDs[o.id]
		switch {
		case at == own, isMain && !isElsewhere:
			standings[i] = own
		case isMain, headline != "" && Same(nameOf(o), headline):
			standings[i] = named
		case at == nearby, address == "" && IsURL(member(o.Result, "@id").Str) && g.closeness(o.id.text) >= nearby:
			standings[i] = nearby
		case !mentioned[mention{o.kinds[0], o.id}]:
			standings[i] = unknown
		}
		if leader, isKnown := leaders[o.id]; !isKnown || standings[i] > standings[leader] {
			leaders[o.id] = i
		}
	}
	for i, o := range g.subjects {
		leader := g.subjects[leaders[o.id]]
		// Some sites give every item the same id.
		isSameItem := o.id.text != "" && o.kinds[0] == leader.kinds[0] && (nameOf(o) == "" || Same(nameOf(o), nameOf(leader)))
		if isSameItem {
			standings[i] = standings[leaders[o.id]]
		}
	}
	return standings
}

func nameOf(o subject) string {
	return cmp.Or(member(o.Result, "name").Str, member(o.Result, "headline").Str)
}

// addressIn returns that of the page which a subject calls its own, or "".
func addressIn(o subject) string {
	page := member(o.Result, "mainEntityOfPage")
	return cmp.Or(member(o.Result, "url").Str, page.Str, member(page, "@id").Str)
}

// closeness returns own for the page's address, and nearby for one that only has more or fewer parameters.
func (g *graph) closeness(address string) int {
	if g.address == nil || address == "" {
		return unknown
	}
	u, err := g.address.Parse(address)
	if err != nil || placeOf(u) != placeOf(g.address) {
		return unknown
	}
	ours, theirs := g.address.Query(), u.Query()
	if maps.EqualFunc(ours, theirs, slices.Equal) {
		return own
	}
	for name, values := range theirs {
		if ours.Has(name) && !slices.Equal(ours[name], values) {
			return unknown
		}
	}
	return nearby
}

func placeOf(u *url.URL) string {
	return strings.TrimPrefix(u.Host, "www.") + strings.TrimSuffix(u.Path, "/")
}

// A mention is a reference from a subject of some kind to an id.
type mention struct {
	by string
	of nodeID
}

// wholes are the properties by which a subject names what it belongs to or is about, and gives that no role.
var wholes = []string{"isPartOf", "mainEntity", "mainEntityOfPage", "about", "itemReviewed"}

// references returns all that the subjects mention, and the ids that they give a role.
func (g *graph) references() (mentioned map[mention]bool, roles map[nodeID]bool) {
	mentioned, roles = map[mention]bool{}, map[nodeID]bool{}
	if len(g.subjects) < 2 || !slices.ContainsFunc(g.subjects, func(o subject) bool { return o.id.text != "" }) {
		return mentioned, roles
	}
	for _, o := range g.subjects {
		o.ForEach(func(key, value gjson.Result) bool {
			for _, v := range value.Array() {
				if id := o.in.idIn(v); id.text != "" && id != o.id {
					mentioned[mention{o.kinds[0], id}] = true
					roles[id] = roles[id] || !slices.Contains(wholes, key.Str)
				}
			}
			return true
		})
	}
	return mentioned, roles
}
