package schema

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/collyheal/collyheal/robust/internal/read"
)

// A Shape sums up what some values are made of.
type Shape struct {
	// Length is the mean logarithm of their characters, Spread its deviation, and Count
	// the mean logarithm of the items in a list.
	Length float64 `json:"length"`
	Spread float64 `json:"spread,omitempty"`
	Count  float64 `json:"count,omitempty"`
	// These are shares of the characters,
	Digits  float64 `json:"digits,omitempty"`
	Symbols float64 `json:"symbols,omitempty"`
	// of the words,
	Capitals float64 `json:"capitals,omitempty"`
	// and of the values: those that have a digit, start with one, end a sentence or are URLs.
	Numeric   float64 `json:"numeric,omitempty"`
	Counted   float64 `json:"counted,omitempty"`
	Sentences float64 `json:"sentences,omitempty"`
	URLs      float64 `json:"urls,omitempty"`
	// Patterns are those of the short values with digits, such as "€9" or "9 a".
	Patterns []string `json:"patterns,omitempty"`
}

// Bounds on what goes into a shape.
const (
	shapedItems   = 24
	shapedBytes   = 240
	maxPatterns   = 6
	patternedSize = 32
)

// ShapeOf sums up some texts, or a sample of them if they are many.
func ShapeOf(texts []string) Shape {
	s := Shape{Count: math.Log(float64(max(1, len(texts))))}
	step := max(1, len(texts)/shapedItems)
	n := float64((len(texts) + step - 1) / step)
	for i := 0; i < len(texts); i += step {
		s.add(texts[i], 1/n)
	}
	s.Spread = math.Sqrt(max(0, s.Spread-s.Length*s.Length))
	return s
}

func (s *Shape) add(text string, weight float64) {
	length := math.Log(float64(1 + utf8.RuneCountInString(text)))
	s.Length += weight * length
	s.Spread += weight * length * length // the mean square, until ShapeOf has all the texts
	var runes, digits, symbols, words, capitals float64
	before := ' '
	for _, r := range text[:min(len(text), shapedBytes)] {
		runes++
		switch {
		case unicode.IsLetter(r):
			if before == ' ' {
				words++
				capitals += read.Bit(unicode.IsUpper(r))
			}
		case unicode.IsNumber(r):
			digits++
		case r != ' ':
			symbols++
		}
		before = r
	}
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	s.Digits += weight * digits / max(1, runes)
	s.Symbols += weight * symbols / max(1, runes)
	s.Capitals += weight * capitals / max(1, words)
	s.Numeric += weight * read.Bit(digits > 0)
	s.Counted += weight * read.Bit(unicode.IsNumber(first))
	s.Sentences += weight * read.Bit(strings.ContainsRune(".!?…。", last))
	s.URLs += weight * read.Bit(read.IsAddress(text))
	if p := Pattern(text); p != "" && len(s.Patterns) < maxPatterns && !slices.Contains(s.Patterns, p) {
		s.Patterns = append(s.Patterns, p)
	}
}

// Repeats returns the share of a sample of some texts that repeat an earlier one.
func Repeats(texts []string) float64 {
	texts = read.Sample(texts, shapedItems)
	distinct := slices.Compact(slices.Sorted(slices.Values(texts)))
	return 1 - float64(len(distinct))/float64(max(1, len(texts)))
}

// Pattern turns each number into 9 and each run of words into a. It is "" for a text without digits.
func Pattern(text string) string {
	if len(text) > patternedSize || !read.HasDigit(text) {
		return ""
	}
	var out []rune
	for _, r := range text {
		switch {
		case unicode.IsDigit(r):
			r = '9'
		case unicode.IsLetter(r):
			r = 'a'
		}
		n := len(out)
		if n > 1 && out[n-2] == r && joins(out[n-1], r) {
			out = out[:n-1]
		} else if n == 0 || out[n-1] != r {
			out = append(out, r)
		}
	}
	return string(out)
}

// joins reports whether a divider makes one of the two numbers, or the two words, on its sides.
func joins(divider, kind rune) bool {
	if kind == '9' {
		return strings.ContainsRune(".,' ", divider)
	}
	return kind == 'a' && divider == ' '
}

// SharesPattern reports whether the two shapes have a pattern in common.
func (s *Shape) SharesPattern(other *Shape) bool {
	return slices.ContainsFunc(other.Patterns, func(p string) bool { return slices.Contains(s.Patterns, p) })
}

// allValues is the share above which all values count, whatever the rounding.
const allValues = 0.99

// Patterned reports whether all the values are short and have digits, so that their patterns say what they are.
func (s *Shape) Patterned() bool {
	return s.Numeric > allValues && len(s.Patterns) > 0 && s.Length < math.Log(patternedSize)
}

// IsNumber reports whether the values are numbers, perhaps with a unit.
func (s *Shape) IsNumber() bool {
	const manyDigits = 0.2
	return s.Numeric > allValues && s.Digits > manyDigits && s.URLs == 0
}

// Admits reports whether other values may be of the same field. The test is loose, since a field's values differ a lot.
func (s *Shape) Admits(other *Shape) bool {
	const lengthRatio = 1.7 // as a logarithm: about five times
	return math.Abs(s.Length-other.Length) <= lengthRatio+s.Spread && s.SameKind(other)
}

// SameKind tells numbers, addresses and words apart.
func (s *Shape) SameKind(other *Shape) bool {
	const nearlyAll, few, most = 0.9, 0.4, 0.5
	onlyOneHasURLs := math.Abs(s.URLs-other.URLs) >= nearlyAll
	numbersBecomeWords := s.IsNumber() && other.Numeric <= few
	wordsBecomeNumbers := s.Numeric <= 0 && other.Digits > most
	return !onlyOneHasURLs && !numbersBecomeWords && !wordsBecomeNumbers
}

// IsShort reports whether the values have fewer than some 60 characters.
func (s *Shape) IsShort() bool {
	const short = 4.1 // as a logarithm
	return s.Length < short
}

// CloseShapes is the distance within which values are of one kind.
const CloseShapes = 0.35

// Distance is a plain measure for choosing among columns, about 1 for values of different kinds.
func (s *Shape) Distance(other *Shape) float64 {
	d := 0.35*math.Abs(s.Length-other.Length) + math.Abs(s.Digits-other.Digits) + math.Abs(s.URLs-other.URLs) +
		0.4*math.Abs(s.Numeric-other.Numeric) + 0.2*math.Abs(s.Capitals-other.Capitals) + 0.2*math.Abs(s.Sentences-other.Sentences)
	return d + 0.3*read.Bit(s.IsNumber() && !s.SharesPattern(other))
}

// Round makes the shape ready to be stored.
func (s *Shape) Round() {
	for _, v := range []*float64{&s.Length, &s.Spread, &s.Count, &s.Digits, &s.Symbols, &s.Capitals, &s.Numeric, &s.Counted, &s.Sentences, &s.URLs} {
		*v = Round(*v)
	}
}

// Round keeps two decimals, so that a stored figure reads well and is the same on every machine.
// Adding 0 turns -0 into 0.
func Round(v float64) float64 { return math.Round(v*100)/100 + 0 }
