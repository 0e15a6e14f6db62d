package read

import (
	"cmp"
	"fmt"
	"html"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/collyheal/collyheal/robust/dom"
)

// A page that scripts draw has its lists only as data. Written as markup, they are lists like any other:
// an array of objects is a <ul>, and each key is a class.

// RecordsTag is that of the element which holds a page's data as markup, at the end of its body.
const RecordsTag = "page-data"

// maxRecordsBytes bounds the markup of one page's data.
const maxRecordsBytes = 1 << 20

// recordsMarkup returns all the arrays of objects in a page's scripts and attributes, or "" if it has none.
func (p *Page) recordsMarkup() string {
	var out strings.Builder
	for n, attr := range p.Holders(dom.Root, dom.Node(p.Len()), "{") {
		for _, document := range p.script(n, attr).documents {
			writeLists(&out, "", document, 0)
		}
	}
	if out.Len() == 0 {
		return ""
	}
	return "<" + RecordsTag + ">" + out.String() + "</" + RecordsTag + ">"
}

// writeLists writes the outermost arrays of objects in a value.
func writeLists(out *strings.Builder, key string, v gjson.Result, depth int) {
	v = untagged(v)
	switch {
	case v.Type != gjson.JSON, depth > maxJSONDepth, out.Len() > maxRecordsBytes:
	case v.IsArray() && untagged(v.Get("0")).IsObject() && key != "@graph":
		writeValue(out, "ul", key, v, depth)
	default:
		v.ForEach(func(name, member gjson.Result) bool {
			writeLists(out, cmp.Or(name.Str, key), member, depth+1)
			return true
		})
	}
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

func writeValue(out *strings.Builder, tag, key string, v gjson.Result, depth int) {
	v = untagged(v)
	if depth > maxJSONDepth || out.Len() > maxRecordsBytes {
		return
	}
	class := html.EscapeString(strings.Join(strings.Fields(key), "-"))
	if v.Type != gjson.JSON {
		writeLeaf(out, tag, class, leafText(v))
		return
	}
	inner := "div"
	if v.IsArray() {
		inner = "li"
	}
	if v.IsArray() && tag == "div" {
		tag = "ul"
	}
	fmt.Fprintf(out, `<%s class="%s">`, tag, class)
	v.ForEach(func(name, member gjson.Result) bool {
		if !strings.HasPrefix(name.Str, "@") {
			writeValue(out, inner, cmp.Or(name.Str, key+"-item"), member, depth+1)
		}
		return true
	})
	fmt.Fprintf(out, "</%s>", tag)
}

// writeLeaf writes an address so that it can be read as a link's and as a picture's.
func writeLeaf(out *strings.Builder, tag, class, text string) {
	switch escaped := html.EscapeString(text); {
	case text == "":
	case IsAddress(text):
		fmt.Fprintf(out, `<%s class="%s"><a href="%s" src="%[3]s"></a></%[1]s>`, tag, class, escaped)
	default:
		fmt.Fprintf(out, `<%s class="%s">%s</%[1]s>`, tag, class, escaped)
	}
}
