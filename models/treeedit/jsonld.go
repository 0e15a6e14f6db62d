package treeedit

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// An object is one of the outermost typed objects in a JSON-LD script.
type object struct {
	kind string
	at   int // where its type's name starts in the script
	keys []key
}

// A key is one of an object's, or of an object within it.
type key struct {
	name  string // the path to it, joined by slashes
	at    int    // where its last name starts in the script
	value gjson.Result
}

// maxJSONDepth bounds the work, since gjson scans a value again at each level above it.
const maxJSONDepth = 12

// objectsIn reads JSON-LD leniently: that of real pages is often not quite JSON.
func objectsIn(source string) []object {
	return appendObjects(nil, gjson.Parse(source), 0)
}

func appendObjects(objects []object, value gjson.Result, depth int) []object {
	if value.Type != gjson.JSON || depth > maxJSONDepth {
		return objects
	}
	var o object
	var inner []gjson.Result
	value.ForEach(func(name, member gjson.Result) bool {
		switch name.Str {
		case "@type":
			if at := strings.IndexByte(member.Raw, '"'); at >= 0 && len(member.Array()) > 0 {
				o.kind, o.at = kindOf(member.Array()[0].Str), member.Index+at+1
			}
		case "", "@graph", "mainEntity": // an array's items have no name
			inner = append(inner, member)
		default:
			o.keys = appendKeys(o.keys, "", name, member)
		}
		return true
	})
	if o.kind != "" {
		objects = append(objects, o)
	}
	for _, member := range inner {
		objects = appendObjects(objects, member, depth+1)
	}
	return objects
}

// maxKeyDepth is the most objects within an object that are looked into.
const maxKeyDepth = 2

// appendKeys leaves out the inner keys that only give an object's text or address: a site
// that writes that in the object's place has lost nothing.
func appendKeys(keys []key, path string, name, value gjson.Result) []key {
	standsIn := path != "" && slices.Contains([]string{"name", "text", "url"}, name.Str)
	if name.Str == "" || name.Str[0] == '@' || standsIn {
		return keys
	}
	keys = append(keys, key{path + name.Str, name.Index + 1, value})
	if value.IsObject() && strings.Count(path, "/") < maxKeyDepth {
		value.ForEach(func(inner, member gjson.Result) bool {
			keys = appendKeys(keys, path+name.Str+"/", inner, member)
			return true
		})
	}
	return keys
}

// kindOf joins the schema.org types between which sites switch freely.
func kindOf(schemaType string) string {
	if strings.HasSuffix(schemaType, "Article") || schemaType == "BlogPosting" {
		return "Article"
	}
	return schemaType
}

// dataIn returns the JSON that a script is, or that it first assigns or passes on, or "".
func dataIn(source string) string {
	if whole := strings.TrimSpace(source); strings.HasPrefix(whole, "{") || strings.HasPrefix(whole, "[") {
		return whole
	}
	if at := strings.Index(source, `{"`); at >= 0 {
		return source[at:]
	}
	if _, rest, _ := strings.Cut(source, "{"); strings.HasPrefix(strings.TrimSpace(rest), `"`) {
		return "{" + rest
	}
	return ""
}

// addPaths notes the path to each string in value. Arrays are looked through.
func addPaths(paths map[string]bool, value gjson.Result, path string, depth int) {
	if value.Type == gjson.String {
		paths[path] = true
	}
	if value.Type != gjson.JSON || depth > maxJSONDepth {
		return
	}
	value.ForEach(func(name, member gjson.Result) bool {
		addPaths(paths, member, path+"/"+name.Str, depth+1)
		return true
	})
}
