package read

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/payload"
)

// A page that scripts draw has its lists only as data. Written as markup, they are lists like any other:
// an array of objects is a <ul>, and each key is a class.

// RecordsTag is that of the element which holds a page's data as markup, at the end of its body.
const RecordsTag = "page-data"

func (p *Page) findRecords() []dom.Node {
	return p.Select(expr.Path{Steps: []expr.Step{{Name: RecordsTag}}}, p.Scope(dom.Root))
}

// IsInData reports whether a node is part of that markup.
func (p *Page) IsInData(n dom.Node) bool {
	return slices.ContainsFunc(p.records(), func(records dom.Node) bool { return p.Contains(records, n) })
}

// maxRecordsBytes bounds the markup of one page's data. A list that does not fit is left out whole.
const maxRecordsBytes = 8 << 20

// A dataList is a value that is, or may be, a list of records.
type dataList struct {
	gjson.Result
	in *script
	// owner is the type or else the key of the object that has the list, and key its own.
	owner, key string
}

// crease returns the one that unfolds only the lists of this owner and key.
func (l dataList) crease() Crease {
	key, _ := generalKey(l.key)
	return l.creasesOfOwner() + Crease(key)
}

// creasesOfOwner is how the creases of all its owner's lists begin.
func (l dataList) creasesOfOwner() Crease {
	owner, _ := generalKey(l.owner)
	return Data + Crease(":"+owner+"/")
}

// IsData reports whether a crease unfolds all the lists in a page's data, or one of them.
func (c Crease) IsData() bool { return strings.HasPrefix(string(c), string(Data)) }

// eachValue visits the values in a page's scripts and attributes, but for those within a list of records.
func (p *Page) eachValue(visit func(l dataList, isRecords bool)) {
	var walk func(l dataList, depth int)
	walk = func(l dataList, depth int) {
		l.Result = unwrapped(l.Result)
		isRecords := l.key != "@graph" && holdsRecords(l.Result)
		visit(l, isRecords)
		if isRecords || l.Type != gjson.JSON || depth > maxJSONDepth {
			return
		}
		isObject := l.IsObject()
		if isObject {
			l.owner = cmp.Or(member(l.Result, "@type").Str, l.key)
		}
		l.ForEach(func(name, value gjson.Result) bool {
			walk(dataList{value, l.in, l.owner, cmp.Or(name.Str, l.key)}, depth+1)
			return true
		})
	}
	for n, attr := range p.Holders(dom.Root, dom.Node(p.Len()), "{") {
		s := p.script(n, attr)
		for _, document := range s.documents {
			walk(dataList{Result: document, in: s}, 0)
		}
	}
}

// holdsRecords reports whether a value is an array that starts with an object, or with one of React's list items.
func holdsRecords(v gjson.Result) (holds bool) {
	if v.IsArray() {
		v.ForEach(func(_, first gjson.Result) bool {
			holds = untagged(first).IsObject() || payload.IsListItem(first)
			return first.Type == gjson.Null
		})
	}
	return holds
}

// recordsMarkup returns the lists that some creases name, or "" if there is none. So suggestions cannot pass for an empty
// result. Only if the owners of those lists are gone too, as when a site has moved its data, does it return all.
func (p *Page) recordsMarkup(creases []Crease) string {
	var all, named []dataList
	ownerStands := false
	p.eachValue(func(l dataList, isRecords bool) {
		if isRecords {
			all = append(all, l)
		}
		if slices.Contains(creases, Data) {
			return
		}
		owner := string(l.creasesOfOwner())
		isOwners := l.key != "" && slices.ContainsFunc(creases, func(c Crease) bool { return strings.HasPrefix(string(c), owner) })
		ownerStands = ownerStands || isOwners
		if isEmpty := l.Raw == "[]"; (isRecords || isEmpty) && slices.Contains(creases, l.crease()) {
			named = append(named, l)
		}
	})
	if ownerStands || named != nil {
		all = named
	}
	var out strings.Builder
	for _, l := range all {
		if markup := l.markup(); out.Len()+len(markup) < maxRecordsBytes {
			out.WriteString(markup)
		}
	}
	if out.Len() == 0 {
		return ""
	}
	return "<" + RecordsTag + ">" + out.String() + "</" + RecordsTag + ">"
}

// ListsWith returns the creases of the fewest lists in a page's data that have all that they can of some texts.
func (p *Page) ListsWith(texts []string) (creases []Crease) {
	held := map[Crease][]string{}
	var inOrder []Crease
	p.eachValue(func(l dataList, isRecords bool) {
		if isRecords {
			markup := l.markup()
			has := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !strings.Contains(markup, html.EscapeString(text)) })
			held[l.crease()], inOrder = append(held[l.crease()], has...), append(inOrder, l.crease())
		}
	})
	for len(inOrder) > 0 {
		share := func(c Crease) float64 {
			return Share(texts, func(text string) bool { return slices.Contains(held[c], text) })
		}
		best := slices.MaxFunc(inOrder, func(a, b Crease) int { return cmp.Compare(share(a), share(b)) })
		if len(texts) == 0 || share(best) == 0 {
			break
		}
		creases = append(creases, best)
		texts = slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return slices.Contains(held[best], text) })
	}
	return creases
}

// unwrapped returns the props of one of React's elements, and any other value untagged.
func unwrapped(v gjson.Result) gjson.Result {
	if props := payload.Props(v); props.Exists() {
		return props
	}
	return untagged(v)
}

// untagged returns the second of a pair whose first is the number of its type, as Astro writes every value.
func untagged(v gjson.Result) gjson.Result {
	if !v.IsArray() || v.Get("0").Type != gjson.Number || v.Get("2").Exists() {
		return v
	}
	if tag := v.Get("0").Raw; len(tag) == 1 && v.Get("1").Exists() {
		return v.Get("1")
	}
	return v
}

func (l dataList) markup() string {
	w := recordWriter{resolver: resolver{script: l.in}}
	w.write("ul", l.key, l.Result, 0)
	return w.String()
}

const nullAttribute = "json-null"

// IsNull reports whether an element stands for a null in a page's data. Its key has not been renamed, so the value is nowhere else.
func (p *Page) IsNull(n dom.Node) bool {
	_, isNull := p.Attr(n, nullAttribute)
	return isNull
}

type recordWriter struct {
	strings.Builder
	resolver
}

// maxReferringDepth is that of a row's member, down to which references in JSON-LD are followed.
const maxReferringDepth = 2

func (w *recordWriter) write(tag, key string, v gjson.Result, depth int) {
	v = unwrapped(v)
	if depth > maxJSONDepth || w.Len() > maxRecordsBytes || v.Type == gjson.Null && tag == "li" {
		return
	}
	if v.IsObject() && depth <= maxReferringDepth {
		v = w.deref(v)
	}
	class := html.EscapeString(strings.Join(strings.Fields(key), "-"))
	if v.Type == gjson.Null {
		fmt.Fprintf(w, `<%s class="%s" %s></%[1]s>`, tag, class, nullAttribute)
		return
	}
	if v.Type != gjson.JSON {
		w.writeLeaf(tag, class, leafText(v))
		return
	}
	inner := "div"
	if v.IsArray() {
		inner = "li"
	}
	if v.IsArray() && tag == "div" {
		tag = "ul"
	}
	fmt.Fprintf(w, `<%s class="%s">`, tag, class)
	v.ForEach(func(name, member gjson.Result) bool {
		if !strings.HasPrefix(name.Str, "@") {
			w.write(inner, cmp.Or(name.Str, key+"-item"), member, depth+1)
		}
		return true
	})
	fmt.Fprintf(w, "</%s>", tag)
}

// writeLeaf writes an address so that it can be read as a link's and as a picture's.
func (w *recordWriter) writeLeaf(tag, class, text string) {
	if escaped := html.EscapeString(text); IsAddress(text) {
		fmt.Fprintf(w, `<%s class="%s"><a href="%s" src="%[3]s"></a></%[1]s>`, tag, class, escaped)
	} else {
		fmt.Fprintf(w, `<%s class="%s">%s</%[1]s>`, tag, class, escaped)
	}
}
