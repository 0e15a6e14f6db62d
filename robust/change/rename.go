package change

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// renames holds a future's [Rename] edits.
type renames struct {
	values map[[2]string]string // by attribute and old value
	// sieve has a bit for each old value, which spares nearly all of a page's attributes a lookup.
	sieve [16]uint64
	// classes has each list of classes that has been met, as it is after the renames.
	classes map[string]string
}

// bitOf returns a value's bit in the sieve. It hashes only the length and three of the bytes.
func bitOf(value string) (word int, bit uint64) {
	h := uint64(len(value))
	if h > 0 {
		h = (h | uint64(value[0])<<8 | uint64(value[h/2])<<16 | uint64(value[h-1])<<24) * 0x9e3779b97f4a7c15
	}
	return int(h >> 60), 1 << (h >> 54 & 63)
}

func (r *renames) add(attr, old, value string) {
	if r.values == nil {
		r.values, r.classes = map[[2]string]string{}, map[string]string{}
	}
	word, bit := bitOf(old)
	r.sieve[word] |= bit
	r.values[[2]string{attr, old}] = value
}

func (r *renames) get(attr, old string) (value string, ok bool) {
	if word, bit := bitOf(old); r.sieve[word]&bit != 0 {
		value, ok = r.values[[2]string{attr, old}]
	}
	return value, ok
}

// apply returns attrs renamed, and the very same slice if nothing in it changes.
func (r *renames) apply(attrs []html.Attribute) []html.Attribute {
	if len(r.values) == 0 {
		return attrs
	}
	shared := true
	for i := range slices.Backward(attrs) {
		value, changed := r.value(&attrs[i])
		if !changed {
			continue
		}
		if shared {
			attrs = slices.Clone(attrs)
			shared = false
		}
		attrs[i].Val = value
		if value == "" {
			attrs = slices.Delete(attrs, i, i+1)
		}
	}
	return attrs
}

func (r *renames) value(a *html.Attribute) (value string, changed bool) {
	if a.Key != "class" {
		return r.get(a.Key, a.Val)
	}
	value, met := r.classes[a.Val]
	if !met {
		value = r.class(a.Val)
		r.classes[a.Val] = value
	}
	return value, value != a.Val
}

func (r *renames) class(list string) string {
	tokens := make([]string, 0, 8)
	changed := false
	for token := range strings.FieldsSeq(list) {
		if renamed, ok := r.get("class", token); ok {
			token = renamed
			changed = true
		}
		if token != "" {
			tokens = append(tokens, token)
		}
	}
	if !changed {
		return list
	}
	return strings.Join(tokens, " ")
}
