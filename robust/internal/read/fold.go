package read

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Collapse trims s and turns each run of white space, no-break spaces too, into one space.
func Collapse(s string) string {
	for i := range len(s) {
		c := s[i]
		mayStay := c > ' ' && c < utf8.RuneSelf
		if c == ' ' {
			mayStay = i > 0 && i < len(s)-1 && s[i+1] != ' '
		}
		if !mayStay {
			return strings.Join(strings.Fields(s), " ")
		}
	}
	return s
}

// Fold returns the form in which texts are compared: without white space and
// invisible characters, in one Unicode form and one style of quotes and dashes.
func Fold(s string) string { return string(AppendFold(make([]byte, 0, len(s)), s)) }

// AppendFold appends [Fold] of s.
func AppendFold(dst []byte, s string) []byte {
	start := len(dst)
	for i := range len(s) {
		if c := s[i]; c >= utf8.RuneSelf {
			return appendFoldedRunes(dst[:start], s)
		} else if c > ' ' {
			dst = append(dst, c)
		}
	}
	return dst
}

func appendFoldedRunes(dst []byte, s string) []byte {
	for _, r := range norm.NFKC.String(s) {
		switch r {
		case '‘', '’', '‚', '‛', '′', 'ʼ', '‹', '›':
			r = '\''
		case '“', '”', '„', '‟', '«', '»':
			r = '"'
		case '‐', '‒', '–', '—', '−':
			r = '-'
		}
		isInvisible := r >= utf8.RuneSelf && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r))
		if r > ' ' && !isInvisible {
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

// Same reports whether two texts are one value.
func Same(a, b string) bool { return a == b || Fold(a) == Fold(b) }

// Clip returns s cut to at most n runes, with an ellipsis if it was longer.
func Clip(s string, n int) string {
	for i := range s {
		if n <= 0 {
			return s[:i] + "…"
		}
		n--
	}
	return s
}

// HasDigit reports whether s holds a digit.
func HasDigit(s string) bool { return strings.ContainsFunc(s, unicode.IsDigit) }

// HasLetter reports whether s holds a letter.
func HasLetter(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) }

// Wordy reports whether a text is words with at most a small number among them, as "ISBN-13" is and "12 May" is not.
func Wordy(s string) bool {
	letters, digits := 0, 0
	for _, r := range s {
		if unicode.IsLetter(r) {
			letters++
		} else if unicode.IsDigit(r) {
			if letters == 0 {
				return false
			}
			digits++
		}
	}
	return letters > 0 && letters >= 2*digits
}

// IsSymbol reports whether a text has no word or number, as an arrow or a dash has none.
func IsSymbol(s string) bool { return !HasLetter(s) && !HasDigit(s) }

func isSign(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
