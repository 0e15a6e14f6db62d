package treeedit

import (
	"iter"
	"strings"
	"unicode"
)

// Lengths in bytes, by which a name's look is told.
const (
	maxName   = 80 // a longer value is data
	maxShort  = 3
	minSerial = 3 // of a number that is one item's own
	minHash   = 5
	maxHash   = 8 // of a build's hash; a longer piece with odd capitals is words
	// minVowelless is how many letters without a vowel are no abbreviation.
	minVowelless = 4
)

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
	for start, piece := range pieces(value) {
		switch {
		case isBuildHash(piece) && (start > 0 || piece == value):
			return "generated"
		case isGenerated(piece):
			look = "coded"
		case look != "coded" && isSerial(piece):
			look = "serial"
		case look == "words" && strings.ContainsAny(piece, digits):
			look = "sized" // as "col-6" and "h2" are
		}
	}
	if look == "words" && len(value) <= maxShort {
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
			if i < len(s) && isAlphanumeric(s[i]) {
				continue
			}
			if start < i && !yield(start, s[start:i]) {
				return
			}
			start = i + 1
		}
	}
}

func isAlphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || isUpper(c) }

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// isSerial reports whether a piece ends in a number long enough to be one item's own.
func isSerial(piece string) bool {
	return len(piece)-len(strings.TrimRight(piece, digits)) >= minSerial
}

// isBuildHash tells what a bundler makes anew with each build from the keys of a
// database and from sizes such as "300x250", which last.
func isBuildHash(piece string) bool {
	return len(piece) <= maxHash && isGenerated(piece) && strings.Trim(piece, digits+"abcdefx") != ""
}

// isGenerated reports whether a piece looks like a hash: it has digits among its
// letters, a capital that starts no word, or no vowel.
func isGenerated(piece string) bool {
	letters := strings.TrimRight(piece, digits)
	if len(piece) < minHash || letters == "" {
		return false
	}
	if len(piece) <= maxHash && strings.ContainsFunc(letters, unicode.IsLower) {
		for i := 1; i < len(letters); i++ {
			startsWord := i+2 < len(letters) && !isUpper(letters[i+1]) && !isUpper(letters[i+2])
			if isUpper(letters[i]) && !startsWord {
				return true
			}
		}
	}
	isVowelless := len(letters) >= minVowelless && !strings.ContainsAny(letters, "aeiouyAEIOUY")
	return isVowelless || strings.ContainsAny(letters, digits)
}

func isHashed(class string) bool { return lookOf(class) == "generated" }

// stemOf returns the part of a value that may outlast the rest: "Price_amount__" of
// "Price_amount__x7Gq2", or an address's first folder. It is "" if there is none.
func stemOf(value string) string {
	if isAddress(value) {
		path, _, _ := strings.Cut(value, "?")
		if _, rest, absolute := strings.Cut(path, "//"); absolute {
			path = rest[max(strings.IndexByte(rest, '/'), 0):]
		}
		if parts := strings.SplitN(path, "/", 3); len(parts) == 3 {
			return "/" + parts[1] + "/"
		}
		return ""
	}
	last := 0
	for start, piece := range pieces(value[:min(len(value), maxName)]) {
		last = start
		if start > 0 && (isGenerated(piece) || strings.ContainsAny(piece, digits)) {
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
