package read

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Cut takes the part of a text after its first Prefix and before a Suffix. Either may be empty.
type Cut struct {
	Prefix string `json:"prefix,omitempty"`
	Suffix string `json:"suffix,omitempty"`
	// Greedy cuts at the last Suffix, so that "A - B - Site" keeps "A - B".
	Greedy bool `json:"greedy,omitempty"`
}

// Apply returns the part, or "" if the prefix or suffix is missing.
func (c Cut) Apply(text string) string {
	if c == (Cut{}) {
		return text
	}
	_, text, ok := strings.Cut(text, c.Prefix)
	if !ok {
		return ""
	}
	if c.Suffix != "" {
		end := strings.Index(text, c.Suffix)
		if c.Greedy {
			end = strings.LastIndex(text, c.Suffix)
		}
		text = text[:max(end, 0)]
	}
	return strings.TrimSpace(text)
}

// A Part is a text split around a value.
type Part struct{ Before, Value, After string }

// LearnCut returns a cut that gives each part's value. It keeps to the nearest
// word before the value and the nearest punctuation or word after it, since the
// rest of a text tends to vary, and takes in more only where it must.
func LearnCut(parts []Part) (Cut, bool) {
	before, after := parts[0].Before, parts[0].After
	for _, p := range parts[1:] {
		for !strings.HasSuffix(p.Before, before) {
			_, size := utf8.DecodeRuneInString(before)
			before = before[size:]
		}
		for !strings.HasPrefix(p.After, after) {
			_, size := utf8.DecodeLastRuneInString(after)
			after = after[:len(after)-size]
		}
	}
	for _, prefix := range prefixes(before) {
		for _, suffix := range suffixes(after) {
			for _, greedy := range []bool{strings.TrimSpace(suffix) != "", false} {
				if c := (Cut{prefix, suffix, greedy}); c.gives(parts) {
					return c, true
				}
			}
		}
	}
	return Cut{}, false
}

func (c Cut) gives(parts []Part) bool {
	for _, p := range parts {
		if c.Apply(p.Before+p.Value+p.After) != p.Value {
			return false
		}
	}
	return true
}

const maxAffixWords = 4

// prefixes returns the endings of s that start at a word, shortest first. None reaches past a number.
func prefixes(s string) []string {
	if i := strings.LastIndexFunc(s, unicode.IsDigit); i >= 0 {
		_, size := utf8.DecodeRuneInString(s[i:])
		s = s[i+size:]
	}
	var found []string
	for i := len(s) - 1; i > 0 && len(found) < maxAffixWords; i-- {
		if s[i-1] == ' ' && HasLetter(s[i:]) {
			found = append(found, s[i:])
		}
	}
	return append(found, s)
}

// suffixes returns the beginnings of s that end before a word or after one, shortest first.
func suffixes(s string) []string {
	if i := strings.IndexFunc(s, unicode.IsDigit); i >= 0 {
		s = s[:i]
	}
	var found []string
	word := strings.IndexFunc(s, unicode.IsLetter)
	if word > 0 && strings.TrimSpace(s[:word]) != "" {
		found = append(found, s[:word])
	}
	for i := word + 1; word >= 0 && i < len(s) && len(found) < maxAffixWords; i++ {
		if s[i] == ' ' {
			found = append(found, s[:i])
		}
	}
	return append(found, s)
}
