package read

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
)

// A Route leads to values in the JSON of a script.
//
// It starts at the outermost objects of its Type, wherever they are, or without one
// at the top. Arrays are looked through at every key. In JSON-LD, references by @id
// are followed, and an object stands for its text, name or URL and the other way round.
type Route struct {
	Type string `json:"type,omitempty"`
	// Keys are joined by slashes and escaped as in a JSON pointer.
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

// A script is parsed leniently, since the JSON of real pages often has raw line breaks in its strings.
type script struct {
	top     gjson.Result
	linked  bool
	objects []object // the typed ones, outer before inner
}

type object struct {
	gjson.Result
	types []string
	id    string
}

func (p *Page) script(n dom.Node) *script {
	return p.scripts.Get(n, func() *script { return p.parseScript(n) })
}

func (p *Page) parseScript(n dom.Node) *script {
	s := &script{}
	if p.End(n) > n+1 {
		source := p.Data(n + 1)
		if start := jsonStart(source); start >= 0 {
			s.top = gjson.Parse(source[start:])
		}
	}
	if kind, _ := p.Attr(n, "type"); kind == "application/ld+json" {
		s.linked = true
		s.collect(s.top, 0, 0)
	}
	return s
}

// jsonStart finds the JSON that a script is, or that it first assigns or passes on.
func jsonStart(source string) int {
	if rest := strings.TrimSpace(source); strings.HasPrefix(rest, "[") || strings.HasPrefix(rest, "{") {
		return 0
	}
	for at := 0; ; at++ {
		i := strings.IndexByte(source[at:], '{')
		if i < 0 {
			return -1
		}
		if at += i; strings.HasPrefix(strings.TrimLeft(source[at+1:], " \t\r\n"), `"`) {
			return at
		}
	}
}

// Only so many typed objects deep does a route start: a page's subject is near the top.
const maxSubjectDepth = 1

func (s *script) collect(v gjson.Result, depth, typed int) {
	if v.Type != gjson.JSON || depth > maxJSONDepth {
		return
	}
	o := object{Result: v}
	var inner []gjson.Result
	v.ForEach(func(key, value gjson.Result) bool {
		switch {
		case key.Str == "@type":
			for _, t := range value.Array() {
				o.types = append(o.types, t.Str)
			}
		case key.Str == "@id":
			o.id = value.Str
		case value.Type == gjson.JSON && (o.types == nil || key.Str == "mainEntity" || key.Str == "@graph"):
			inner = append(inner, value)
		}
		return true
	})
	if o.types != nil {
		s.objects = append(s.objects, o)
		typed++
	}
	for _, value := range inner {
		if typed <= maxSubjectDepth {
			s.collect(value, depth+1, typed)
		}
	}
}

// kindOf joins the schema.org types between which sites switch freely.
func kindOf(schemaType string) string {
	if strings.HasSuffix(schemaType, "Article") || schemaType == "BlogPosting" {
		return "Article"
	}
	return schemaType
}

func (s *script) follow(r Route, wantURL bool) []string {
	w := walker{script: s, wantURL: wantURL, headed: r.Headed}
	keys := strings.Split(r.Keys, "/")
	for i := range keys {
		keys[i] = unescapeKey.Replace(keys[i])
	}
	if r.Type == "" {
		w.walk(s.top, keys, 0)
	}
	for _, o := range s.objects {
		if slices.ContainsFunc(o.types, func(t string) bool { return r.Type != "" && kindOf(t) == r.Type }) {
			w.walk(o.Result, keys, 0)
		}
	}
	return w.texts
}

type walker struct {
	*script
	wantURL, headed bool
	texts           []string
}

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
			return true
		})
	case v.IsObject():
		w.enter(v, keys, depth+1)
	case len(keys) == 0 || w.linked && len(keys) == 1 && slices.Contains(w.standIns(), keys[0]):
		if text := leafText(v); text != "" {
			w.texts = append(w.texts, text)
		}
	}
}

func (w *walker) standIns() []string {
	if w.wantURL {
		return urlKeys
	}
	return textKeys
}

func (w *walker) enter(v gjson.Result, keys []string, depth int) {
	if w.linked {
		v = w.deref(v)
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
		w.walk(member(v, keys[0]), keys[1:], depth)
		return
	}
	for _, key := range w.standIns() {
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

// maxReference is the size above which an object is no mere reference to another.
const maxReference = 400

func (s *script) deref(v gjson.Result) gjson.Result {
	if len(v.Raw) > maxReference {
		return v
	}
	if id := member(v, "@id").Str; id != "" {
		for _, o := range s.objects {
			if o.id == id && len(o.Raw) > len(v.Raw) {
				return o.Result
			}
		}
	}
	return v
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
	switch {
	case v.Type == gjson.Number, v.IsBool():
		return v.Raw
	case !strings.ContainsAny(v.Str, "<&"):
		return Collapse(v.Str)
	case IsURL(v.Str):
		return strings.ReplaceAll(v.Str, "&amp;", "&")
	case !strings.Contains(v.Str, "</") && !strings.Contains(v.Str, "<br"):
		return Collapse(html.UnescapeString(v.Str))
	}
	root, err := html.Parse(strings.NewReader(v.Str))
	if err != nil {
		return ""
	}
	return dom.FromHTML(root).Text(dom.Root)
}

// A Leaf is all the texts that one route leads to in one script.
type Leaf struct {
	Route Route
	Texts []string
}

// Leaves returns every route in the script n, in the order in which they first occur.
func (p *Page) Leaves(n dom.Node) []Leaf {
	l := lister{script: p.script(n), at: map[Route]int{}}
	if len(l.objects) == 0 {
		l.list(l.top, Route{}, 0)
	}
	for _, o := range l.objects {
		l.list(o.Result, Route{Type: kindOf(o.types[0])}, 0)
	}
	for _, r := range l.sectioned {
		r.Keys, r.Headed = r.Keys+"/text", true
		if texts := l.follow(r, false); len(texts) > 0 {
			l.leaves = append(l.leaves, Leaf{r, texts})
		}
	}
	return l.leaves
}

type lister struct {
	*script
	at        map[Route]int
	leaves    []Leaf
	sectioned []Route // those that lead to lists with sub-headings
}

// maxLinkedKeys is as far as a route leads in JSON-LD, where references may run in circles.
const maxLinkedKeys = 3

func (l *lister) list(v gjson.Result, r Route, depth int) {
	if depth > maxJSONDepth || l.linked && strings.Count(r.Keys, "/") >= maxLinkedKeys {
		return
	}
	if v.Type != gjson.JSON {
		l.add(r, leafText(v))
		return
	}
	if l.linked && v.IsObject() && r.Keys != "" {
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
	isObject := v.IsObject()
	v.ForEach(func(key, value gjson.Result) bool {
		next := r
		if isObject {
			next.Keys = strings.TrimPrefix(r.Keys+"/"+escapeKey.Replace(key.Str), "/")
		}
		if key.Str != "@type" && key.Str != "@id" && key.Str != "@context" {
			l.list(value, next, depth+1)
		}
		return true
	})
}

func (l *lister) add(r Route, text string) {
	if text == "" || r.Keys == "" {
		return
	}
	i, ok := l.at[r]
	if !ok {
		i, l.at[r] = len(l.leaves), len(l.leaves)
		l.leaves = append(l.leaves, Leaf{Route: r})
	}
	l.leaves[i].Texts = append(l.leaves[i].Texts, text)
}
