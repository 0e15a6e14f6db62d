package read

import (
	"regexp"
	"slices"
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
	// Last cuts after the last Prefix, so that "A > B > C" keeps "C".
	Last bool `json:"last,omitempty"`
	// Pattern, such as "$9" or "9:9", takes the one part of what is left that has a number for each 9.
	// Between two numbers, "{word}" stands for any word, as in a date.
	Pattern string `json:"pattern,omitempty"`
}

// Apply returns the part, or "" if the prefix or suffix is missing.
func (c Cut) Apply(text string) string {
	if c == (Cut{}) {
		return text
	}
	start := strings.Index(text, c.Prefix)
	if c.Last {
		start = strings.LastIndex(text, c.Prefix)
	}
	if start < 0 {
		return ""
	}
	text = text[start+len(c.Prefix):]
	if c.Suffix != "" {
		end := strings.Index(text, c.Suffix)
		if c.Greedy {
			end = strings.LastIndex(text, c.Suffix)
		}
		text = text[:max(end, 0)]
	}
	if c.Pattern != "" {
		return onlyMatch(text, c.Pattern)
	}
	return strings.TrimSpace(text)
}

var numeral = regexp.MustCompile(`\d+(?:[.,']\d+| \d{3}\b)*`)

// onlyMatch returns the part of a text that has the pattern, or "" if there is none, or more than one, or it is one end of a range.
func onlyMatch(text, pattern string) (match string) {
	signs := strings.Split(pattern, "9")
	count := len(signs) - 1 // of the numbers in the pattern
	numbers := numeral.FindAllStringIndex(text, -1)
	for i := 0; count > 0 && i+count <= len(numbers); i++ {
		from := numbers[i][0] - len(signs[0])
		to := numbers[i+count-1][1] + len(signs[count])
		if from < 0 || to > len(text) || !hasPattern(text[from:to], pattern) {
			continue
		}
		if match != "" || rangeEnd.MatchString(text[max(0, from-8):from]) || rangeStart.MatchString(text[to:]) {
			return ""
		}
		match = text[from:to]
	}
	return match
}

const anyWord = "{word}"

var innerWord = regexp.MustCompile(`(9\W+)\pL+(\W+9)`)

func withAnyWords(pattern string) string {
	return innerWord.ReplaceAllString(pattern, "${1}"+anyWord+"${2}")
}

func hasPattern(text, pattern string) bool {
	own := numeral.ReplaceAllString(text, "9")
	return own == pattern || strings.Contains(pattern, anyWord) && withAnyWords(own) == pattern
}

var (
	rangeEnd   = regexp.MustCompile(`\d[-–/]$`)
	rangeStart = regexp.MustCompile(`^[-–/]\d`)
)

// A Part is a text split around a value.
type Part struct{ Before, Value, After string }

// LearnCut returns a cut that gives each part's value. It keeps to the nearest
// word before the value and the nearest punctuation or word after it, since the
// rest of a text tends to vary, and takes in more only where it must. Where
// no words stay the same, a number is cut by its pattern.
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
	var cuts []Cut
	separator := before[len(strings.TrimRightFunc(before, isSign)):]
	endsTrail := after == "" && strings.TrimSpace(separator) != "" && strings.Count(before, separator) > 1 // as C does in "A > B > C"
	if endsTrail {
		cuts = append(cuts, Cut{Prefix: separator, Last: true})
	}
	for _, last := range []bool{false, true} {
		for _, prefix := range prefixes(before) {
			for _, suffix := range suffixes(after, parts[0].Value) {
				cuts = append(cuts,
					Cut{Prefix: prefix, Suffix: suffix, Last: last, Greedy: strings.TrimSpace(suffix) != ""},
					Cut{Prefix: prefix, Suffix: suffix, Last: last})
			}
		}
	}
	pattern := numeral.ReplaceAllString(parts[0].Value, "9")
	if HasDigit(pattern) && len(pattern) <= maxPatternBytes {
		for _, suffix := range suffixes(after, parts[0].Value) {
			cuts = append(cuts, Cut{Suffix: suffix, Pattern: pattern})
		}
		for _, prefix := range prefixes(before) {
			cuts = append(cuts, Cut{Prefix: prefix, Pattern: pattern})
		}
	}
	if general := withAnyWords(pattern); general != pattern {
		cuts = append(cuts, Cut{Pattern: general})
	}
	if i := slices.IndexFunc(cuts, func(c Cut) bool { return c.gives(parts) }); i >= 0 {
		return cuts[i], true
	}
	return Cut{}, false
}

const maxPatternBytes = 16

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
// After a count, a word comes first without its ending, since "3 pages" may be "1 page".
func suffixes(s, value string) []string {
	if i := strings.IndexFunc(s, unicode.IsDigit); i >= 0 {
		s = s[:i]
	}
	var found []string
	word := strings.IndexFunc(s, unicode.IsLetter)
	if word > 0 && strings.TrimSpace(s[:word]) != "" {
		found = append(found, s[:word])
	}
	const ending, shortestStem = 3, 3
	if isCount := word == 1 && s[0] == ' ' && numeral.FindString(value) == value; isCount {
		noun := []rune(s[1:] + " ")
		length := slices.IndexFunc(noun, func(r rune) bool { return !unicode.IsLetter(r) })
		if length > shortestStem {
			found = append(found, " "+string(noun[:max(shortestStem, length-ending)]))
		}
	}
	for i := word + 1; word >= 0 && i < len(s) && len(found) < maxAffixWords; i++ {
		if s[i] == ' ' {
			found = append(found, s[:i])
		}
	}
	return append(found, s)
}
