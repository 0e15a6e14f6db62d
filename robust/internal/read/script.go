package read

import (
	"net/url"
	"path"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/payload"
)

// This file finds the JSON in a script without running it: what it is, assigns or passes on, also
// within strings. It takes one pass for each level of strings. All is read leniently, since
// the JSON of real pages often has raw line breaks and needless escapes.

// A script is the JSON in one holder.
type script struct {
	documents []gjson.Result
	// address has the terms of the page's, and slug the words that it ends in.
	address TermSet
	slug    string
	// declared says that it is JSON-LD by its type. Another script may hold some too.
	declared bool
	*graph
	// isTyped says that it has typed objects, and subjects are those of them that are about the page.
	isTyped  bool
	subjects []subject
}

// A holder is a script, or an attribute of any element.
type holder struct {
	node dom.Node
	attr string
}

func (p *Page) script(n dom.Node, attr string) *script {
	if attr == "" && p.isLinkedData(n) {
		return p.linked()[n]
	}
	return p.scripts.Get(holder{n, attr}, func() *script {
		s := p.scan(n, attr)
		newGraph([]*script{s}, p.URL, p.headline())
		return s
	})
}

func (p *Page) scan(n dom.Node, attr string) *script {
	s := &script{address: NewTermSet(p.URL), declared: attr == "" && p.isLinkedData(n)}
	if address, err := url.Parse(p.URL); err == nil && strings.ContainsFunc(path.Base(address.Path), unicode.IsLetter) {
		s.slug = path.Base(address.Path)
	}
	s.scan(p.source(n, attr), 0)
	return s
}

func (p *Page) isLinkedData(n dom.Node) bool {
	kind, _ := p.Attr(n, "type")
	return p.Tag(n) == "script" && strings.HasPrefix(kind, "application/ld+json")
}

var allScripts = expr.Path{Steps: []expr.Step{{Name: "script"}}}

// link reads all of a page's JSON-LD, which is one graph however many scripts it comes in.
func (p *Page) link() map[dom.Node]*script {
	var inOrder []*script
	byNode := map[dom.Node]*script{}
	for _, n := range p.Select(allScripts, p.Scope(dom.Root)) {
		if p.isLinkedData(n) {
			byNode[n] = p.scan(n, "")
			inOrder = append(inOrder, byNode[n])
		}
	}
	newGraph(inOrder, p.URL, p.headline())
	return byNode
}

func (p *Page) findHeadline() string {
	if nodes := p.Select(expr.Path{Steps: []expr.Step{{Name: "h1"}}}, p.Scope(dom.Root)); len(nodes) > 0 {
		return p.Text(nodes[0])
	}
	return ""
}

// source returns what is searched for JSON.
func (p *Page) source(n dom.Node, attr string) string {
	if attr != "" {
		value, _ := p.Attr(n, attr)
		return value
	}
	return p.Decoded(n)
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
			end := payload.StringEnd(source, i)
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
