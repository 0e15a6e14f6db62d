package read

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/collyheal/collyheal/robust/dom"
)

// A Leaf is all the texts that one route leads to in one script.
type Leaf struct {
	Route Route
	Texts []string
}

// Leaves returns every route in the script n, or in its attribute, in the order in which they first occur.
func (p *Page) Leaves(n dom.Node, attr string) []Leaf {
	s := p.script(n, attr)
	l := lister{resolver: resolver{script: s}, index: map[Route]int{}}
	if !s.declared || !s.isTyped {
		for _, document := range s.documents {
			l.closed = len(l.leaves)
			l.list(document, Route{}, 0)
		}
	}
	for _, o := range s.subjects {
		if !o.hasRole {
			l.list(o.Result, Route{Type: o.kinds[0]}, 0)
		}
	}
	for _, r := range l.sectioned {
		r.Keys += "/text"
		r.Headed = true
		if texts, _ := s.follow(r, false); len(texts) > 0 {
			l.leaves = append(l.leaves, Leaf{r, texts})
		}
	}
	return l.leaves
}

type lister struct {
	resolver
	index     map[Route]int
	leaves    []Leaf
	closed    int     // the leaves of earlier documents, which later ones do not add to
	sectioned []Route // those that lead to lists with sub-headings
}

// maxLinkedKeys is as far as a route leads in JSON-LD, where references may run in circles.
const maxLinkedKeys = 3

func (l *lister) list(v gjson.Result, r Route, depth int) {
	linked := l.script.declared || r.Type != ""
	if depth > maxJSONDepth || linked && strings.Count(r.Keys, "/") >= maxLinkedKeys {
		return
	}
	if v.Type != gjson.JSON {
		l.add(r, leafText(v))
		return
	}
	if linked && v.IsObject() && r.Keys != "" {
		if !strings.Contains(r.Keys, "/") {
			v = l.deref(v)
		}
		list := member(v, "itemListElement")
		if (list.Exists() || hasHeading(v)) && !slices.Contains(l.sectioned, r) {
			l.sectioned = append(l.sectioned, r)
		}
		if list.Exists() {
			v = list
		}
	}
	own := map[string]int{}
	v.ForEach(func(key, value gjson.Result) bool {
		names := []string{escapeKey.Replace(key.Str)}
		if !linked && value.Type == gjson.JSON {
			names = l.namesOf(v, key.Str, value, own)
		}
		for _, name := range names {
			next := r
			if v.IsObject() {
				next.Keys = strings.TrimPrefix(r.Keys+"/"+name, "/")
			}
			if key.Str != "@type" && key.Str != "@id" && key.Str != "@context" {
				l.list(value, next, depth+1)
			}
		}
		return true
	})
}

// namesOf returns what a route may call the key of an object's member. For each key with
// an id, own keeps where the value for the page's own item starts.
func (l *lister) namesOf(object gjson.Result, key string, value gjson.Result, own map[string]int) []string {
	literal := escapeKey.Replace(key)
	general, id := generalKey(key)
	general = cmp.Or(l.script.withoutSlug(key), general)
	if general == literal {
		return []string{literal}
	}
	if key == fetchKey+id { // its request may or may not be the same on every page
		return []string{general, literal}
	}
	if _, known := own[general]; !known {
		own[general] = l.script.at(object, []string{general}).Index
	}
	if own[general] == value.Index {
		return []string{general}
	}
	return []string{literal}
}

func (l *lister) add(r Route, text string) {
	if text == "" || r.Keys == "" {
		return
	}
	i, ok := l.index[r]
	if !ok {
		i = len(l.leaves)
		l.index[r] = i
		l.leaves = append(l.leaves, Leaf{Route: r})
	}
	if i >= l.closed || r.Type != "" {
		l.leaves[i].Texts = append(l.leaves[i].Texts, text)
	}
}

// Holders yields the scripts in some nodes whose source has a word, and the attributes with JSON that have it.
func (p *Page) Holders(from, to dom.Node, word string) iter.Seq2[dom.Node, string] {
	return func(yield func(dom.Node, string) bool) {
		for n := from; n < to; n++ {
			if p.Tag(n) == "script" && strings.Contains(p.source(n, ""), word) && !yield(n, "") {
				return
			}
			for _, a := range p.Attrs(n) {
				isJSON := strings.HasPrefix(a.Val, `{"`) || strings.HasPrefix(a.Val, `[{"`)
				if isJSON && strings.Contains(a.Val, word) && !yield(n, a.Key) {
					return
				}
			}
		}
	}
}

// Elsewhere finds the value of a JSON reader in any of the page's data, for a site that has moved it. The route must end
// as it did, in two keys at least, and lead to one value. If the object that had the value is still there or is null, no other will do.
func (p *Page) Elsewhere(r Reader) (items []Item) {
	steps := func(r Route) []string { return strings.Split(strings.ToLower(r.String()), "/") }
	was := steps(r.JSON)
	lastKey := unescapeKey.Replace(r.JSON.Keys[strings.LastIndexByte(r.JSON.Keys, '/')+1:])
	parent := strings.Join(was[:len(was)-1], "/") + "/"
	mostShared := min(2, len(was))
	var parentStands, hasMoved, disagree bool
	for n, attr := range p.Holders(dom.Root, dom.Node(p.Len()), lastKey) {
		if _, isNull := p.script(n, attr).follow(r.JSON, r.URL); isNull {
			return nil
		}
		for _, leaf := range p.Leaves(n, attr) {
			is := steps(leaf.Route)
			parentStands = parentStands || strings.HasPrefix(strings.Join(is, "/"), parent)
			shared := 0
			for shared < min(len(was), len(is)) && was[len(was)-1-shared] == is[len(is)-1-shared] {
				shared++
			}
			if shared < mostShared {
				continue
			}
			found := Reader{Attr: attr, JSON: leaf.Route, Cut: r.Cut, URL: r.URL}.Read(p, []dom.Node{n})
			if items != nil && shared == mostShared {
				disagree = disagree || !SameTexts(items, found)
				continue
			}
			items = found
			mostShared = shared
			hasMoved = !slices.Equal(is, was)
			disagree = false
		}
	}
	if disagree || parentStands && hasMoved {
		return nil
	}
	return items
}
