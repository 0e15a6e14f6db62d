package heal

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/secret"
)

// This file scrubs JSON and scripts.

var (
	// A literal is a string with the colon that makes it a key, a number, or a comment.
	literal  = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"(?:\s*:)?|'(?:[^'\\]|\\.)*'(?:\s*:)?|` + "`[^`]*`" + `|\b\d[\w.]*|/\*.*?\*/|//[^\n]*`)
	codeWord = regexp.MustCompile(`[\pL\pN_$@][\pL\pN_$@.-]*`)
	// valueName ends the code before a value, as in "{stock: ".
	valueName = regexp.MustCompile(`\w+\s*[:=]\s*$`)
	plainKey  = regexp.MustCompile(`^@?[^@]*$`) // not an email address

	// jsonWords are those by which JSON is found and read.
	jsonWords = []string{"true", "false", "null", "JSON.parse"}
	// These keys say what kind of thing an object is and, in JSON-LD, which one it is.
	kindKeys     = []string{"@type", "@context", "__typename"}
	identityKeys = []string{"@id", "url", "name", "headline", "mainEntityOfPage"}
)

// data scrubs JSON or a script; linked says that it is JSON-LD. It keeps the keys and the labelled values,
// and blanks the other values. If no labelled value is in it, nothing is kept.
func (c scrubber) data(code string, linked bool) string {
	var out strings.Builder
	var key string
	holds, end := false, 0
	for _, at := range literal.FindAllStringIndex(code, -1) {
		before, token := code[end:at[0]], code[at[0]:at[1]]
		kept, isValue := "", false
		switch quote := token[:1]; {
		case quote == "/":
		case !strings.ContainsAny(quote, "\"'`"):
			kept, isValue = c.number(token, key)
		case strings.HasSuffix(token, ":"):
			kept, key = token, strings.Trim(token, "\"': \t\r\n")
			if !plainKey.MatchString(key) || secret.IsOpaque(key) {
				kept = `"":`
			}
		default:
			kept, isValue = c.quoted(token, key, linked)
		}
		if end > 0 { // a wrapper may know a script by its start
			before = withoutWords(before, isValue)
		}
		out.WriteString(before + kept)
		holds, end = holds || isValue, at[1]
	}
	if !holds {
		return ""
	}
	return out.String() + withoutWords(code[end:], false)
}

// withoutWords blanks the code between two literals, but for the name of a value. It
// may really be a string, since a quote in a pattern such as /"/ turns a script inside out.
func withoutWords(code string, precedesValue bool) string {
	name := ""
	if precedesValue {
		name = valueName.FindString(code)
	}
	return codeWord.ReplaceAllStringFunc(strings.TrimSuffix(code, name), func(word string) string {
		if slices.Contains(jsonWords, word) {
			return word
		}
		return ""
	}) + name
}

// number returns what is kept of one, and whether that is a labelled value.
func (c scrubber) number(token, key string) (kept string, isValue bool) {
	const byChance = 2 // so many digits are a part of some value on any page
	isPart := slices.ContainsFunc(c.values, func(value string) bool { return strings.Contains(value, token) })
	if isHarmless := len(token) == 1 && !secret.IsName(key); !isPart && !isHarmless {
		return "0", false
	}
	return token, isPart && len(token) > byChance || slices.Contains(c.values, token)
}

// quoted returns what is kept of a string, and whether that has a labelled value.
func (c scrubber) quoted(token, key string, linked bool) (kept string, isValue bool) {
	quote, text := token[:1], token[1:len(token)-1]
	if quote == `"` {
		text = gjson.Parse(token).Str
	}
	describesObject := slices.Contains(kindKeys, key) || linked && slices.Contains(identityKeys, key)
	switch {
	case strings.Contains(text, `":`): // JSON within a string
		text = c.data(text, false)
		isValue = text != ""
	case c.isValue(text), linked && text != "" && c.shown[read.Fold(text)]:
		isValue = true
	case text == "$": // it starts one of React's elements
	case !describesObject:
		text = ""
	}
	text = c.text(text)
	if quote == `"` {
		encoded, _ := json.Marshal(text) // encoding a string never fails
		return string(encoded), isValue
	}
	return quote + text + quote, isValue
}
