package payload

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Devalue decodes what the library of that name writes, as for Nuxt.
//
// It is one array, whose first entry is the whole. Objects and arrays hold the numbers of their members' entries.
// An array that starts with a string is a value of the type so named.
func Devalue(source string) string {
	entries := gjson.Parse(source).Array()
	return fitted(source, func(w *writer) {
		d := devalue{writer: w, entries: entries, open: make([]bool, len(entries)), copied: make([]bool, len(entries))}
		d.follow(gjson.Parse("0"), 0)
	})
}

type devalue struct {
	*writer
	entries []gjson.Result
	open    []bool // references may run in circles
	copied  []bool
}

// Negative numbers stand for what JSON lacks. All but these two are undefined or not finite.
const (
	negativeZero = -6
	sparseArray  = -7 // is followed by a length, and then by positions and members in turn
)

func (d *devalue) follow(reference gjson.Result, depth int) {
	i := reference.Int()
	isEntry := reference.Type == gjson.Number && 0 <= i && i < int64(len(d.entries))
	switch {
	case i == negativeZero:
		d.WriteString("0")
	case !isEntry || d.open[i] || !d.mayFollow(depth), d.copied[i] && !d.mayRepeat(d.entries[i].Raw, depth):
		d.null()
	default:
		d.open[i], d.copied[i] = true, true
		d.write(d.entries[i], depth+1)
		d.open[i] = false
	}
}

func (d *devalue) write(v gjson.Result, depth int) {
	if v.Type != gjson.JSON {
		d.WriteString(v.Raw)
		return
	}
	d.budget -= len(v.Raw) / 4 // for the work of taking it apart
	var parts []gjson.Result
	v.ForEach(func(key, value gjson.Result) bool {
		if v.IsObject() {
			parts = append(parts, key)
		}
		parts = append(parts, value)
		return true
	})
	switch {
	case v.IsObject():
		d.object(parts, depth)
	case len(parts) > 0 && parts[0].Type == gjson.String:
		d.typed(parts[0].Str, parts[1:], depth)
	case len(parts) > 1 && parts[0].Int() == sparseArray:
		d.array(seconds(parts[2:]), depth)
	default:
		d.array(parts, depth)
	}
}

func (d *devalue) typed(name string, parts []gjson.Result, depth int) {
	switch {
	case name == "Set":
		d.array(parts, depth)
	case name == "null": // an object without a prototype
		d.object(parts, depth)
	case name == "Map":
		for i := 0; i < len(parts); i += 2 {
			parts[i] = d.entry(parts[i])
		}
		d.object(parts, depth)
	case len(parts) == 0, strings.HasSuffix(name, "Array"), name == "ArrayBuffer": // bytes
		d.null()
	case name == "EmptyRef", name == "EmptyShallowRef":
		d.WriteString(heldByEmptyRef(d.entry(parts[0]).Str))
	case name == "BigInt" && gjson.Valid(parts[0].Str):
		d.WriteString(parts[0].Str)
	case parts[0].Type != gjson.Number: // a date, an address or the like, as its text
		d.WriteString(parts[0].Raw)
	default: // one of Nuxt's wrappers, such as "Ref", or a site's own type
		d.follow(parts[0], depth)
	}
}

// heldByEmptyRef takes the text that Nuxt writes for a value that JavaScript counts as false.
func heldByEmptyRef(text string) string {
	switch text {
	case "0", "0n":
		return "0"
	case "false":
		return text
	}
	return "null"
}

func (d *devalue) entry(reference gjson.Result) gjson.Result {
	if i := reference.Int(); 0 <= i && i < int64(len(d.entries)) && d.entries[i].Type != gjson.JSON {
		return d.entries[i]
	}
	return gjson.Result{}
}

func (d *devalue) array(members []gjson.Result, depth int) {
	d.WriteByte('[')
	for i, member := range members {
		if i > 0 {
			d.WriteByte(',')
		}
		d.follow(member, depth)
	}
	d.WriteByte(']')
}

// object takes keys and members in turn.
func (d *devalue) object(parts []gjson.Result, depth int) {
	d.WriteByte('{')
	for i := 0; i+1 < len(parts) && d.Len() < d.budget; i += 2 {
		if i > 0 {
			d.WriteByte(',')
		}
		d.WriteString(quoted(parts[i].String()) + ":")
		d.follow(parts[i+1], depth)
	}
	d.WriteByte('}')
}

func seconds(pairs []gjson.Result) (all []gjson.Result) {
	for pair := range slices.Chunk(pairs, 2) {
		all = append(all, pair[1:]...)
	}
	return all
}
