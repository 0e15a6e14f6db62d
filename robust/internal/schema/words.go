package schema

import (
	"slices"
	"strings"
	"unicode"

	"github.com/collyheal/collyheal/robust/dom"
)

// A Word is the stem of a word in a name: up to eight lower-case ASCII letters, packed into a number.
type Word uint64

const stemLength = 8

func (w Word) String() string {
	var letters []byte
	for ; w != 0; w >>= 8 {
		letters = append(letters, byte(w))
	}
	return string(letters)
}

// AppendWords splits a name such as "recipeIngredients__item" into words. Short runs of
// letters that touch a digit are left out, since generated names are made of them.
func AppendWords(words []Word, name string) []Word {
	const shortest, shortestPlural, shortestByDigit = 2, 4, 5
	for i := 0; i < len(name); {
		start := i
		i = wordEnd(name, start)
		if i == start {
			i++
			continue
		}
		word := name[start:i]
		if len(word) >= shortestPlural && name[i-1]|lowerCase == 's' {
			word = word[:len(word)-1]
		}
		byDigit := isDigitAt(name, start-1) || isDigitAt(name, i)
		if len(word) >= shortestByDigit || len(word) >= shortest && !byDigit {
			words = append(words, pack(word, lowerCase))
		}
	}
	return words
}

// wordEnd returns where the letters from start end, or a capital follows a small one.
func wordEnd(name string, start int) int {
	i := start
	for i < len(name) && 'A' <= name[i] && name[i] <= 'Z' {
		i++
	}
	for i < len(name) && 'a' <= name[i] && name[i] <= 'z' {
		i++
	}
	return i
}

func isDigitAt(s string, i int) bool { return uint(i) < uint(len(s)) && '0' <= s[i] && s[i] <= '9' }

// lowerCase is the bit that makes an ASCII letter a small one.
const lowerCase = 0x20

// pack makes a word of the first few letters, with some bits set in each.
func pack(letters string, bits byte) (w Word) {
	for k := min(len(letters), stemLength) - 1; k >= 0; k-- {
		w = w<<8 | Word(letters[k]|bits)
	}
	return w
}

// WordsOf returns the words of a name.
func WordsOf(text string) []Word { return AppendWords(nil, text) }

// StoredWords reads what [JoinWords] wrote.
func StoredWords(text string) (words []Word) {
	for stem := range strings.FieldsSeq(text) {
		words = append(words, pack(stem, 0))
	}
	return words
}

// JoinWords returns the first few distinct words, as they are stored.
func JoinWords(words []Word, limit int) string {
	var stems []string
	for _, w := range words {
		if stem := w.String(); len(stems) < limit && !slices.Contains(stems, stem) {
			stems = append(stems, stem)
		}
	}
	return strings.Join(stems, " ")
}

// These keep long lists of utility classes, and data attributes, from drowning the rest.
const maxNameBytes, maxDataBytes = 100, 40

// AppendNodeWords appends the words by which the markup names n.
func AppendNodeWords(words []Word, p *dom.Tree, n dom.Node) []Word {
	attrs := p.Attrs(n)
	for i := range attrs {
		switch a := &attrs[i]; a.Key {
		case "class", "id", "itemprop", "name", "property", "rel":
			words = AppendWords(words, a.Val[:min(len(a.Val), maxNameBytes)])
		case "itemtype":
			words = AppendWords(words, a.Val[strings.LastIndexByte(a.Val, '/')+1:])
		case "href":
			words = AppendWords(words, folderOf(a.Val))
		default:
			if strings.HasPrefix(a.Key, "data-") && len(a.Val) <= maxDataBytes && !strings.ContainsAny(a.Val, " /{") {
				words = AppendWords(words, a.Val)
			}
		}
	}
	return words
}

// folderOf returns "author" for a link to "https://news.example/en/author/kim".
func folderOf(link string) string {
	link = strings.TrimSuffix(link, "/")
	link = link[:max(0, strings.LastIndexByte(link, '/'))]
	folder := link[strings.LastIndexByte(link, '/')+1:]
	if strings.ContainsAny(folder, ".:") {
		return ""
	}
	return folder
}

// Plain returns a text's letters and digits in lower case, as an id or class would be made of them.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// Bounds on the stems of a text.
const (
	maxStemmedWords = 8
	stemRunes       = 3
)

// Stems marks the first few words of a text in any script. Each word gives two marks, one of all
// its letters and one of its first three, so that "bedrooms" half agrees with "bed".
func Stems(text string) (stems []Mark) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		whole, start, runes := Fresh, Fresh, 0
		if len(word) > stemRunes {
			word = strings.TrimRight(word, "sS")
		}
		for _, r := range word {
			whole = whole.Mix(Hash(unicode.ToLower(r)))
			runes++
			if runes <= stemRunes {
				start = whole.Add("…")
			}
		}
		for _, m := range [...]Mark{whole.Mark(), start.Mark()} {
			if !slices.Contains(stems, m) {
				stems = append(stems, m)
			}
		}
		if len(stems) >= 2*maxStemmedWords {
			break
		}
	}
	return stems
}

// StemsOf returns the [Stems] of a text as a set.
func StemsOf(text string) Marks { return Marks(Stems(text)).With() }

// LabelStems returns those of a label up to its first number, since a date or a count in a label moves on.
func LabelStems(label string) Marks {
	if digit := strings.IndexFunc(label, unicode.IsDigit); digit > 0 {
		label = label[:digit]
	}
	return StemsOf(label)
}

// Currencies marks the currency and percent signs in some texts.
func Currencies(texts ...string) (marks Marks) {
	for _, text := range texts {
		for _, r := range text {
			isCurrency := r == '$' || r > unicode.MaxASCII && unicode.Is(unicode.Sc, r)
			if isCurrency || r == '%' {
				marks = marks.With(Mark(r))
			}
		}
	}
	return marks
}

var flag = Marks{1}

// Flag marks an aspect that either holds or does not.
func Flag(holds bool) Marks {
	if holds {
		return flag
	}
	return nil
}

// OrderMarks marks which of so many like things one is. There is a mark for each of them and one for the number,
// so a mark is lost if it moves, if they become fewer, or if it is no longer alone.
func OrderMarks(number, of int) Marks {
	const firstPosition = 1000
	if of == 1 {
		return Marks{0}
	}
	var marks Marks
	for i := range of {
		marks = append(marks, Mark(i+1))
	}
	return marks.With(Mark(firstPosition + number))
}
