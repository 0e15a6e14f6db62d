package change

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// renames holds a future's [Rename] edits, by attribute and then by old value.
type renames map[string]map[string]string

func (r *renames) add(attr, old, value string) {
	if *r == nil {
		*r = renames{}
	}
	if (*r)[attr] == nil {
		(*r)[attr] = map[string]string{}
	}
	(*r)[attr][old] = value
}

// apply returns attrs renamed, and the very same slice if nothing in it changes.
func (r renames) apply(attrs []html.Attribute) []html.Attribute {
	if r == nil {
		return attrs
	}
	shared := true
	for i := range slices.Backward(attrs) {
		value, changed := r.value(&attrs[i])
		if !changed {
			continue
		}
		if shared {
			attrs, shared = slices.Clone(attrs), false
		}
		if attrs[i].Val = value; value == "" {
			attrs = slices.Delete(attrs, i, i+1)
		}
	}
	return attrs
}

func (r renames) value(a *html.Attribute) (value string, changed bool) {
	table := r[a.Key]
	if table == nil {
		return "", false
	}
	if a.Key != "class" {
		value, changed = table[a.Val]
		return value, changed
	}
	tokens := make([]string, 0, 8)
	for token := range strings.FieldsSeq(a.Val) {
		if renamed, ok := table[token]; ok {
			token, changed = renamed, true
		}
		if token != "" {
			tokens = append(tokens, token)
		}
	}
	if !changed {
		return "", false
	}
	return strings.Join(tokens, " "), true
}
