package read

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/payload"
)

// A Route leads to values in the JSON of a script or an attribute.
//
// It starts at the page's own objects of its Type, wherever they are, or without one at the
// top of the first document that has it. Arrays are looked through at every key. In JSON-LD,
// references by @id are followed, and an object stands for its text, name or URL and the other way round.
type Route struct {
	Type string `json:"type,omitempty"`
	// Keys are joined by slashes and escaped as in a JSON pointer. One that ends in "~*" has an item's id there.
	Keys string `json:"keys"`
	// Headed takes the names of a list's sections and items too, as sub-headings.
	Headed bool `json:"headed,omitempty"`
}

func (r Route) String() string { return strings.TrimPrefix(r.Type+"/"+r.Keys, "/") }

var (
	escapeKey   = strings.NewReplacer("~", "~0", "/", "~1")
	unescapeKey = strings.NewReplacer("~0", "~", "~1", "/")
)

// LinkedData selects a page's JSON-LD scripts.
var LinkedData = expr.Path{Steps: []expr.Step{
	{Name: "script", Tests: []expr.Test{{Op: expr.Equals, Name: "type", Value: "application/ld+json"}}},
}}

// maxJSONDepth bounds the work: gjson scans a value again at each level above it.
const maxJSONDepth = 24

// follow returns the texts at the ends of a route. If the first thing on it is a null, that says that there is none.
func (s *script) follow(r Route, wantURL bool) (texts []string, isNull bool) {
	w := walker{resolver: resolver{script: s}, standIns: textKeys, headed: r.Headed, linked: s.declared || r.Type != ""}
	if wantURL {
		w.standIns = urlKeys
	}
	keys := strings.Split(r.Keys, "/")
	for i := 0; i < len(s.documents) && r.Type == "" && w.texts == nil && !w.isNull(); i++ {
		w.walk(s.documents[i], keys, 0)
	}
	for _, o := range s.subjects {
		if r.Type != "" && slices.Contains(o.kinds, r.Type) {
			w.walk(o.Result, keys, 0)
		}
	}
	return w.texts, w.isNull()
}

// A walker follows one route through a script, and gathers the texts at its ends.
type walker struct {
	resolver
	linked   bool     // the data is JSON-LD
	standIns []string // the keys whose value stands for a whole object of JSON-LD
	headed   bool
	texts    []string
	metNull  bool
}

func (w *walker) isNull() bool { return w.metNull && w.texts == nil }

var (
	textKeys = []string{"text", "name", "@value"}
	urlKeys  = []string{"url", "contentUrl"}
)

func (w *walker) walk(v gjson.Result, keys []string, depth int) {
	switch {
	case depth > maxJSONDepth:
	case v.IsArray():
		v.ForEach(func(_, item gjson.Result) bool {
			w.walk(item, keys, depth+1)
			isComponent := payload.Props(item).Exists() && !payload.IsListItem(item) // and the next one is another's
			return !isComponent || !w.isNull()
		})
	case v.IsObject():
		w.enter(v, keys, depth+1)
	case len(keys) == 0, w.linked && len(keys) == 1 && slices.Contains(w.standIns, keys[0]):
		if text := leafText(v); text != "" {
			w.texts = append(w.texts, text)
		}
	}
}

func (w *walker) enter(v gjson.Result, keys []string, depth int) {
	if w.linked && depth > 1 { // each part of a subject speaks for itself
		v = w.deref(v)
	}
	if w.linked {
		if list := member(v, "itemListElement"); list.Exists() && (len(keys) == 0 || keys[0] == "text") {
			if w.headed {
				w.walk(member(v, "name"), nil, depth)
			}
			w.walk(list, keys, depth)
			return
		}
	}
	if w.headed && slices.Equal(keys, []string{"text"}) && hasHeading(v) {
		w.walk(member(v, "name"), nil, depth)
	}
	if len(keys) > 0 {
		value := w.script.at(v, keys)
		w.metNull = w.metNull || value.Raw == "null" && keys[0] != "children" // a lazy element's place
		w.walk(value, keys[1:], depth)
		return
	}
	for _, key := range w.standIns {
		if value := member(v, key); w.linked && value.Exists() {
			w.walk(value, nil, depth)
			return
		}
	}
}

// hasHeading reports whether an item has a name that is not just the start of its text.
func hasHeading(item gjson.Result) bool {
	name, text := strings.TrimRight(member(item, "name").Str, ".…"), member(item, "text").Str
	return name != "" && text != "" && !strings.HasPrefix(text, name)
}

// anyID ends a key that has an item's id.
const anyID = "~*"

// at returns an object's member for the first of a route's keys. Of those keyed by an id, it takes
// the one that the page's address names, or else the only one.
func (s *script) at(v gjson.Result, keys []string) (found gjson.Result) {
	key := keys[0]
	if !strings.HasSuffix(key, anyID) {
		return member(v, unescapeKey.Replace(key))
	}
	var all, named []gjson.Result
	v.ForEach(func(name, value gjson.Result) bool {
		switch general, id := generalKey(name.Str); {
		case value.Type != gjson.JSON:
		case s.withoutSlug(name.Str) == key:
			named = append(named, value)
		case general != key:
		case key == fetchKey+anyID: // its hash says nothing, so what it holds must
			if len(keys) == 1 || value.IsArray() || member(value, unescapeKey.Replace(keys[1])).Exists() {
				all = append(all, value)
			}
		case s.addressNames(id):
			all, named = append(all, value), append(named, value)
		default:
			all = append(all, value)
		}
		return true
	})
	switch {
	case len(named) == 1:
		return named[0]
	case len(all) == 1:
		return all[0]
	}
	return found
}

// withoutSlug returns a key that ends as the page's address does, such as "item-oak-tray", as a route has it. For any other it returns "".
func (s *script) withoutSlug(key string) string {
	start, endsSo := strings.CutSuffix(key, s.slug)
	if !endsSo || s.slug == "" || start == "" || !strings.ContainsAny(start[len(start)-1:], ":_-/") {
		return ""
	}
	return escapeKey.Replace(start) + anyID
}

// fetchKey starts the key under which Nuxt keeps a reply. A hash of the request follows.
const fetchKey = "$f"

// generalKey returns a key as a route has it, and the id that it leaves out, as "41" of "Product:41".
func generalKey(key string) (general, id string) {
	const shortestHash = 8
	if hash, isFetched := strings.CutPrefix(key, fetchKey); isFetched && len(hash) >= shortestHash {
		return fetchKey + anyID, hash
	}
	digit := strings.IndexFunc(key, unicode.IsDigit)
	if digit < 0 {
		return escapeKey.Replace(key), ""
	}
	start := 1 + strings.LastIndexAny(key[:digit], ":_-/(\"=")
	if separator := strings.IndexAny(key[:digit], ":("); separator >= 0 {
		start = separator + 1
	} else if digit > 0 && !threeDigits.MatchString(key[start:]) { // a name such as "address2"
		return escapeKey.Replace(key), ""
	}
	return escapeKey.Replace(key[:start]) + anyID, key[start:]
}

var threeDigits = regexp.MustCompile(`(?:\d\D*){3}`)

// addressNames reports whether the page's address has every number of an id.
func (s *script) addressNames(id string) bool {
	return !slices.ContainsFunc(Terms(id), func(term string) bool { return HasDigit(term) && !s.address[term] })
}

// member avoids gjson's path syntax, in which a key from a page would be code.
func member(v gjson.Result, name string) (found gjson.Result) {
	v.ForEach(func(key, value gjson.Result) bool {
		if key.Str == name {
			found = value
		}
		return key.Str != name
	})
	return found
}

// leafText returns a number as it is written, and a string without the HTML that sites leave in it.
func leafText(v gjson.Result) string {
	if v.Type == gjson.Number || v.IsBool() {
		return v.Raw
	}
	text := v.Str
	if v.Type == gjson.String && strings.Contains(v.Raw, `\`) { // gjson stops at the first fault
		text = unquote(v.Raw)
	}
	switch {
	case !strings.ContainsAny(text, "<&"):
		return Collapse(text)
	case !strings.Contains(text, "</") && !strings.Contains(text, "<br"):
		return Collapse(entity.ReplaceAllStringFunc(text, html.UnescapeString))
	}
	root, err := html.Parse(strings.NewReader(text))
	if err != nil {
		return ""
	}
	return dom.FromHTML(root).Text(dom.Root)
}

// entity asks for the semicolon, since "&region=" in a link is not "®ion=".
var entity = regexp.MustCompile(`&#?\w+;|&#\d+`)
