package read

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
)

// This file finds the JSON in a script without running it: what it is, assigns or passes on, also
// within strings. It takes one pass for each level of strings. All is read leniently, since
// the JSON of real pages often has raw line breaks and needless escapes.

// A script is the JSON in one holder.
type script struct {
	documents []gjson.Result
	address   TermSet // the page's
	// declared says that it is JSON-LD by its type. Another script may hold some too.
	declared  bool
	subjects  []subject
	standings map[string]int // the best of the subjects of each kind
	main      []gjson.Result
	byID      map[string]gjson.Result
}

// A holder is a script, or an attribute of any element.
type holder struct {
	node dom.Node
	attr string
}

func (p *Page) script(n dom.Node, attr string) *script {
	return p.scripts.Get(holder{n, attr}, func() *script {
		kind, _ := p.Attr(n, "type")
		s := &script{address: NewTermSet(p.URL), byID: map[string]gjson.Result{}}
		s.declared = attr == "" && strings.HasPrefix(kind, "application/ld+json")
		s.scan(p.source(n, attr), 0)
		for _, document := range s.documents {
			if s.declared || strings.Contains(document.Raw[:min(len(document.Raw), 64)], `"@context"`) {
				s.collect(document, 0, 0)
			}
		}
		s.keepOwn(p.URL, p.headline())
		return s
	})
}

func (p *Page) findHeadline() string {
	if nodes := p.Select(expr.Path{Steps: []expr.Step{{Name: "h1"}}}, p.Scope(dom.Root)); len(nodes) > 0 {
		return p.Text(nodes[0])
	}
	return ""
}

// flightChunk starts each script in which Next.js sends a piece of its data.
const flightChunk = "self.__next_f.push([1,"

// source returns what is searched for JSON. The first flight chunk stands for them all.
func (p *Page) source(n dom.Node, attr string) string {
	if attr != "" {
		value, _ := p.Attr(n, attr)
		return value
	}
	if p.End(n) == n+1 {
		return ""
	}
	source := p.Data(n + 1)
	if id, _ := p.Attr(n, "id"); id == "__NUXT_DATA__" {
		return hydrate(source)
	}
	if !strings.HasPrefix(source, flightChunk) {
		return source
	}
	if first, whole := p.flight(); n == first {
		return whole
	}
	return ""
}

func (p *Page) joinFlight() (first dom.Node, whole string) {
	var joined strings.Builder
	for _, n := range p.Select(expr.Path{Steps: []expr.Step{{Name: "script"}}}, p.Scope(dom.Root)) {
		if chunk, ok := strings.CutPrefix(p.Data(min(n+1, p.End(n)-1)), flightChunk); ok && strings.HasPrefix(chunk, `"`) {
			joined.WriteString(unquote(chunk[:stringEnd(chunk, 0)]))
			first = cmp.Or(first, n)
		}
	}
	return first, joined.String()
}

// maxQuoting is how often JSON may have been put into a string.
const maxQuoting = 3

const whiteSpace = " \t\r\n"

// scan notes the JSON documents in a source, and then those within its strings.
func (s *script) scan(source string, quoting int) {
	source = strings.TrimLeft(source, whiteSpace)
	var start, depth int // of the document that is open
	var quoted []string
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case depth == 0 && opensDocument(source, i):
			start = i
			depth = 1
		case depth > 0 && (c == '{' || c == '['):
			depth++
		case depth > 0 && (c == '}' || c == ']'):
			depth--
			if depth == 0 {
				s.documents = append(s.documents, gjson.Parse(source[start:i+1]))
			}
		case c == '"' && depth > 0, opensJSONString(source, i):
			end := stringEnd(source, i)
			if literal := source[i:end]; strings.Contains(literal, `{\"`) || c != '"' || depth == 0 {
				quoted = append(quoted, literal)
			}
			i = end - 1
		}
	}
	if depth > 0 {
		s.documents = append(s.documents, gjson.Parse(source[start:]))
	}
	for i := 0; i < len(quoted) && quoting < maxQuoting; i++ {
		s.scan(unquote(quoted[i]), quoting+1)
	}
}

// opensDocument reports whether JSON starts at i. Within a program, only a quoted key tells it from code.
func opensDocument(source string, i int) bool {
	if i == 0 {
		return source[i] == '{' || source[i] == '['
	}
	return source[i] == '{' && strings.HasPrefix(strings.TrimLeft(source[i+1:], whiteSpace), `"`)
}

// opensJSONString reports whether a string with JSON starts at i. Other strings of a program are
// not followed, since a quote in a comment or a pattern would turn them inside out.
func opensJSONString(source string, i int) bool {
	c := source[i]
	if c != '"' && c != '\'' && c != '`' {
		return false
	}
	holdsJSON := strings.HasPrefix(source[i:], `"{\"`) || strings.HasPrefix(source[i:], `"[{\"`)
	return holdsJSON || strings.HasSuffix(source[:i], "JSON.parse(")
}

// stringEnd returns the position after the string that starts at i.
func stringEnd(source string, i int) int {
	quote := source[i]
	for i++; i < len(source) && source[i] != quote; i++ {
		if source[i] == '\\' {
			i++
		}
	}
	return min(i+1, len(source))
}

var hexDigits = map[string]int{`\u`: 4, `\x`: 2}

// unquote reads a string as JavaScript does, to which an unknown escape is just its character.
func unquote(literal string) string {
	rest := strings.TrimSuffix(literal[1:], literal[:1])
	var text strings.Builder
	var units []uint16 // of successive escapes, since one character may take two
	for rest != "" {
		if digits := hexDigits[rest[:min(2, len(rest))]]; digits > 0 && len(rest) >= 2+digits {
			if unit, err := strconv.ParseUint(rest[2:2+digits], 16, 16); err == nil {
				units = append(units, uint16(unit))
				rest = rest[2+digits:]
				continue
			}
		}
		text.WriteString(string(utf16.Decode(units)))
		units = units[:0]
		switch plain := strings.IndexByte(rest, '\\'); {
		case plain < 0 || len(rest) == 1:
			return text.String() + rest
		case plain > 0:
			text.WriteString(rest[:plain])
			rest = rest[plain:]
		case strings.IndexByte("nrtbf", rest[1]) >= 0:
			text.WriteByte("\n\r\t\b\f"[strings.IndexByte("nrtbf", rest[1])])
			rest = rest[2:]
		default:
			text.WriteByte(rest[1])
			rest = rest[2:]
		}
	}
	return text.String() + string(utf16.Decode(units))
}

// hydrate turns Nuxt's payload into plain JSON. The payload is one array, in which objects
// and arrays hold the numbers of their values. An array that starts with a name wraps one value.
func hydrate(payload string) string {
	values := gjson.Parse(payload).Array()
	budget := 8 * len(payload) // for steps and bytes, since shared values may multiply
	var out strings.Builder
	open := make([]bool, len(values)) // references may run in circles
	var write func(reference gjson.Result, depth int)
	write = func(reference gjson.Result, depth int) {
		i := reference.Int()
		budget--
		isValid := reference.Type == gjson.Number && 0 <= i && i < int64(len(values))
		isSpent := depth > maxJSONDepth || out.Len() > budget
		if !isValid || isSpent || open[i] {
			out.WriteString("null")
			return
		}
		open[i] = true
		switch v := values[i]; {
		case v.Type != gjson.JSON:
			out.WriteString(v.Raw)
		case v.IsArray() && v.Get("0").Type == gjson.String && v.Get("1").Type == gjson.String:
			out.WriteString(v.Get("1").Raw)
		case v.IsArray() && v.Get("0").Type == gjson.String:
			write(v.Get("1"), depth+1)
		default:
			separator := ""
			out.WriteByte(v.Raw[0])
			v.ForEach(func(key, value gjson.Result) bool {
				out.WriteString(separator)
				if v.IsObject() {
					out.WriteString(key.Raw + ":")
				}
				write(value, depth+1)
				separator = ","
				return true
			})
			out.WriteByte(v.Raw[0] + '}' - '{') // ']' is as far from '['
		}
		open[i] = false
	}
	write(gjson.Parse("0"), 0)
	return out.String()
}
