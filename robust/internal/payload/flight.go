package payload

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Flight decodes what React's server components send, as for Next.js. It returns each row of JSON on a line, after
// its number and a colon. The rows are in the order of the page, whichever was ready first.
//
// A row is a number in hexadecimal, a colon, perhaps a letter for its type, and its content up to a line break.
// One of text or bytes has its length instead. In JSON, a string that starts with a dollar stands for something else.
func Flight(stream string) string {
	rows := map[string]*value{}
	var sent []string
	for rest := stream; rest != ""; {
		var id string
		var row *value
		id, row, rest = nextRow(rest)
		if row != nil && rows[id] == nil {
			rows[id], sent = row, append(sent, id)
		}
	}
	order := inPageOrder(rows, sent)
	return fitted(stream, func(w *writer) {
		f := flight{writer: w, rows: rows, copied: map[*value]bool{}}
		for _, id := range order {
			if row := rows[id]; !row.isText {
				f.WriteString(id + ":")
				f.write(row, 0)
				f.WriteByte('\n')
			}
		}
	})
}

// rowReference finds one to a whole row.
var rowReference = regexp.MustCompile(`"\$[L@]?([0-9a-f]+)"`)

// inPageOrder returns each row after the first one that refers to it, beginning with the root.
func inPageOrder(rows map[string]*value, sent []string) (order []string) {
	isPlaced := map[string]bool{}
	var place func(id string, depth int)
	place = func(id string, depth int) {
		if rows[id] == nil || isPlaced[id] || depth > maxPath {
			return
		}
		isPlaced[id], order = true, append(order, id)
		for _, found := range rowReference.FindAllStringSubmatch(rows[id].json, -1) {
			place(found[1], depth+1)
		}
	}
	for _, id := range append([]string{"0"}, sent...) {
		place(id, 0)
	}
	return order
}

// Props returns those of an element, which is written as ["$", type, key, props]. For any other value they do not exist.
func Props(v gjson.Result) gjson.Result {
	if !strings.HasPrefix(v.Raw, elementStart) {
		return gjson.Result{}
	}
	return v.Get("3")
}

// IsListItem reports whether a value is an element with a key, as React asks of those that are made from a list.
func IsListItem(v gjson.Result) bool {
	return strings.HasPrefix(v.Raw, elementStart) && v.Get("2").Type == gjson.String
}

const elementStart = `["$",`

// measuredTypes are the letters of the rows that have a length: text, and then the kinds of bytes.
const measuredTypes = "TAOoUSsLlGgMmVb"

// nextRow returns a nil row for one that holds no data, such as a module or a hint.
func nextRow(stream string) (id string, row *value, rest string) {
	id, rest, _ = strings.Cut(stream, ":")
	if rest == "" {
		return id, nil, ""
	}
	letter := rest[0]
	if strings.IndexByte(measuredTypes, letter) >= 0 {
		digits, content, _ := strings.Cut(rest[1:], ",")
		length, err := strconv.ParseUint(digits, 16, 31)
		if err != nil || int(length) > len(content) { // it is cut off, so its end is not known
			return id, nil, ""
		}
		if letter == 'T' {
			row = &value{json: quoted(content[:length]), isText: true}
		}
		return id, row, content[length:]
	}
	content, rest, _ := strings.Cut(rest, "\n")
	isTyped := 'A' <= letter && letter <= 'Z' || strings.IndexByte("rx#", letter) >= 0
	if !isTyped {
		row = &value{json: content}
	}
	return id, row, rest
}

// A value is a row, or a part of one.
type value struct {
	json   string
	isText bool // nothing in it stands for anything else
	isOpen bool // it is being written, and references may run in circles
	// members are found once, since many references may lead through one value.
	members map[string]*value
}

// elementKeys are those by which a reference leads into an element.
var elementKeys = map[string]string{"type": "1", "key": "2", "props": "3"}

// member returns nil if there is none.
func (v *value) member(key string) *value {
	if v.members == nil {
		v.members = map[string]*value{}
		parsed := gjson.Parse(v.json)
		parsed.ForEach(func(name, member gjson.Result) bool {
			if parsed.IsArray() {
				name.Str = strconv.Itoa(len(v.members))
			}
			v.members[name.Str] = &value{json: member.Raw}
			return parsed.Type == gjson.JSON
		})
	}
	if position, isElementKey := elementKeys[key]; isElementKey && strings.HasPrefix(v.json, elementStart) {
		key = position
	}
	return v.members[key]
}

type flight struct {
	*writer
	rows   map[string]*value
	copied map[*value]bool
}

// write copies a value, but for the strings that stand for something else.
func (f *flight) write(v *value, depth int) {
	rest := v.json
	v.isOpen = true
	for start := strings.IndexByte(rest, '"'); start >= 0 && !v.isText; start = strings.IndexByte(rest, '"') {
		end := StringEnd(rest, start)
		f.WriteString(rest[:start])
		literal := rest[start:end]
		rest = rest[end:]
		if isKey := strings.HasPrefix(rest, ":"); isKey || !strings.HasPrefix(literal, `"$`) || literal == `"$"` {
			f.WriteString(literal)
		} else {
			f.writeSpecial(gjson.Parse(literal).Str, depth)
		}
	}
	f.WriteString(rest)
	v.isOpen = false
}

func (f *flight) writeSpecial(text string, depth int) {
	kind, rest := text[:min(2, len(text))], text[min(2, len(text)):]
	switch {
	case kind == "$$":
		f.WriteString(quoted("$" + rest))
	case kind == "$D": // a date
		f.WriteString(quoted(rest))
	case kind == "$n" && gjson.Valid(rest), text == "$-0": // a large integer, and zero
		f.WriteString(rest)
	case kind == "$@", kind == "$W", kind == "$i": // a promise, a set and an iterator
		f.writeCopy(f.find(rest, depth), depth)
	case kind == "$Q":
		f.writeMap(f.find(rest, depth), depth)
	case kind == "$L" && f.rows[rest] != nil && IsListItem(gjson.Parse(f.rows[rest].json)): // React puts off the end of a long list
		f.writeCopy(f.rows[rest], depth)
	default: // undefined, symbols, functions and other lazy elements lead nowhere here. Such an element is a row by itself.
		f.writeCopy(f.find(strings.TrimPrefix(text, "$"), depth), depth)
	}
}

func (f *flight) writeCopy(v *value, depth int) {
	if v == nil || v.isOpen || !f.mayFollow(depth) || f.copied[v] && !f.mayRepeat(v.json, depth) {
		f.null()
		return
	}
	f.copied[v] = true
	f.budget -= len(v.json) / 4 // its references may all come to nothing
	f.write(v, depth+1)
}

// writeMap writes a list of pairs as an object.
func (f *flight) writeMap(pairs *value, depth int) {
	f.WriteByte('{')
	for i := 0; pairs != nil && pairs.member(strconv.Itoa(i)) != nil && f.mayFollow(depth); i++ {
		pair, key := pairs.member(strconv.Itoa(i)), ""
		if first := pair.member("0"); first != nil {
			key = gjson.Parse(first.json).String()
		}
		if i > 0 {
			f.WriteByte(',')
		}
		f.WriteString(quoted(key) + ":")
		f.writeCopy(pair.member("1"), depth)
	}
	f.WriteByte('}')
}

// find returns what a reference such as "5:props:maker" leads to, or nil. It may lead through others.
func (f *flight) find(reference string, depth int) *value {
	keys := strings.Split(reference, ":")
	if len(keys) > maxPath || !f.mayFollow(depth) {
		return nil
	}
	v := f.rows[keys[0]]
	for _, key := range keys[1:] {
		if v != nil && !v.isText && strings.HasPrefix(v.json, `"$`) {
			v = f.find(strings.TrimLeft(gjson.Parse(v.json).Str, "$L@"), depth+1)
		}
		if v == nil || v.isText {
			return nil
		}
		v = v.member(key)
	}
	return v
}

// maxPath bounds the keys of a reference, at each of which the rest of a row is scanned once.
const maxPath = 128
