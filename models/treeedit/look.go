package treeedit

import (
	"iter"
	"strings"
)

// maxName is the length above which a value is no name but data.
const maxName = 80

// lookOf says what kind of thing a class token or an attribute's value is.
func lookOf(value string) string {
	switch {
	case value == "":
		return "empty"
	case strings.HasPrefix(value, "data:"):
		return "inline"
	case isAddress(value):
		return "address"
	case len(value) > maxName || strings.ContainsAny(value, "{;"):
		return "data"
	case strings.Contains(value, " "):
		return "prose"
	case strings.Trim(value, "0123456789.") == "":
		return "number"
	case strings.ContainsAny(value, ":[/!"):
		return "punctuated"
	}
	look := "words"
	for _, piece := range pieces(value) {
		switch {
		case isGenerated(piece):
			return "generated"
		case isSerial(piece):
			look = "serial"
		case look == "words" && strings.ContainsAny(piece, digits):
			look = "sized" // as "col-6" and "h2" are
		}
	}
	if look == "words" && len(value) <= 3 {
		return "short"
	}
	return look
}

const digits = "0123456789"

func isAddress(value string) bool {
	return strings.HasPrefix(value, "/") || strings.HasPrefix(value, "http:") || strings.HasPrefix(value, "https:")
}

// pieces yields the runs of ASCII letters and digits in s, with where they start.
func pieces(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		for i := 0; i <= len(s); i++ {
			if i < len(s) && (isDigit(s[i]) || isLower(s[i]) || isUpper(s[i])) {
				continue
			}
			if start < i && !yield(start, s[start:i]) {
				return
			}
			start = i + 1
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// isSerial reports whether a piece ends in a number long enough to be one item's own.
func isSerial(piece string) bool {
	return len(piece)-len(strings.TrimRight(piece, digits)) >= 3
}

// isGenerated reports whether a piece looks like a hash: it has digits among its
// letters, more capitals than words would have, or no vowel.
func isGenerated(piece string) bool {
	letters := strings.TrimRight(piece, digits)
	if len(piece) < 5 || letters == "" {
		return false
	}
	capitals := 0
	for i := range len(letters) {
		if isUpper(letters[i]) {
			capitals++
		}
	}
	jumbled := capitals >= 2 && capitals < len(letters) && 3*capitals >= len(letters)
	return jumbled || strings.ContainsAny(letters, digits) || len(letters) >= 4 && !strings.ContainsAny(letters, "aeiouyAEIOUY")
}

// stemOf returns the start of a value that may outlast its end: "Price_amount__" of
// "Price_amount__x7Gq2", or an address up to its last slash. It is "" if there is none.
func stemOf(value string) string {
	if isAddress(value) {
		path, _, _ := strings.Cut(value, "?")
		return path[:strings.LastIndexByte(path, '/')+1]
	}
	last := 0
	for start, piece := range pieces(value[:min(len(value), maxName)]) {
		if last = start; start > 0 && (isGenerated(piece) || strings.ContainsAny(piece, digits)) {
			break
		}
	}
	return value[:last]
}

// familyOf returns a name's first piece. Names of a family come from one plugin or one
// block of a style sheet, and tend to go together.
func familyOf(name string) string {
	for _, piece := range pieces(name) {
		return piece
	}
	return name
}

// words yields the words of a name in lower case: "recipe" and "title" for "RecipeTitle_x7Gq2".
func words(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, piece := range pieces(name[:min(len(name), maxName)]) {
			if isGenerated(piece) {
				continue
			}
			piece = strings.TrimRight(piece, digits)
			for len(piece) > 0 {
				end := 1
				for end < len(piece) && (!isUpper(piece[end]) || isUpper(piece[end-1])) {
					end++
				}
				if end >= 2 && !yield(strings.ToLower(piece[:end])) {
					return
				}
				piece = piece[end:]
			}
		}
	}
}
