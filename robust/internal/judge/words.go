package judge

import (
	"slices"
	"strings"
	"unicode"

	"github.com/collyheal/collyheal/robust/dom"
)

// A word is the stem of a word in a name: up to eight lower-case ASCII letters, packed into a number.
type word uint64

const stemLength = 8

func (w word) String() string {
	var letters []byte
	for ; w != 0; w >>= 8 {
		letters = append(letters, byte(w))
	}
	return string(letters)
}

// appendWords splits a name such as "recipeIngredients__item" into words. Runs of
// letters that touch a digit are left out, since generated names are made of them.
func appendWords(words []word, name string) []word {
	isDigit := func(i int) bool { return 0 <= i && i < len(name) && '0' <= name[i] && name[i] <= '9' }
	for i := 0; i < len(name); {
		start := i
		for i < len(name) && ('a' <= name[i] && name[i] <= 'z' || 'A' <= name[i] && name[i] <= 'Z' && (i == start || name[i-1] <= 'Z')) {
			i++
		}
		if i == start {
			i++
			continue
		}
		end := i
		if end-start > 3 && name[end-1]|0x20 == 's' {
			end--
		}
		if end-start < 2 || end-start < 5 && (isDigit(start-1) || isDigit(i)) {
			continue
		}
		var w word
		for k := min(end, start+stemLength) - 1; k >= start; k-- {
			w = w<<8 | word(name[k]|0x20)
		}
		words = append(words, w)
	}
	return words
}

func wordsOf(text string) []word { return appendWords(nil, text) }

// storedWords reads what [joinWords] wrote.
func storedWords(text string) (words []word) {
	for stem := range strings.FieldsSeq(text) {
		var w word
		for k := min(len(stem), stemLength) - 1; k >= 0; k-- {
			w = w<<8 | word(stem[k])
		}
		words = append(words, w)
	}
	return words
}

func joinWords(words []word, limit int) string {
	var stems []string
	for _, w := range words {
		if stem := w.String(); len(stems) < limit && !slices.Contains(stems, stem) {
			stems = append(stems, stem)
		}
	}
	return strings.Join(stems, " ")
}

// maxNameBytes keeps long lists of utility classes and data attributes from drowning the rest.
const maxNameBytes = 100

// appendNodeWords appends the words by which the markup names n.
func (p *Page) appendNodeWords(words []word, n dom.Node) []word {
	attrs := p.Attrs(n)
	for i := range attrs {
		switch a := &attrs[i]; {
		case a.Key == "class" || a.Key == "id" || a.Key == "itemprop" || a.Key == "name" || a.Key == "property" || a.Key == "rel":
			words = appendWords(words, a.Val[:min(len(a.Val), maxNameBytes)])
		case a.Key == "itemtype":
			words = appendWords(words, a.Val[strings.LastIndexByte(a.Val, '/')+1:])
		case a.Key == "href":
			words = appendWords(words, folderOf(a.Val))
		case strings.HasPrefix(a.Key, "data-") && len(a.Val) <= 40 && !strings.ContainsAny(a.Val, " /{"):
			words = appendWords(words, a.Val)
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

// terms splits a text in any script into its words, in lower case.
func terms(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func termSet(texts ...string) map[string]bool {
	set := map[string]bool{}
	for _, text := range texts {
		for _, term := range terms(text) {
			set[term] = true
		}
	}
	return set
}

// overlap returns Dice's coefficient.
func overlap(a, b map[string]bool) float64 {
	shared := 0
	for term := range a {
		if b[term] {
			shared++
		}
	}
	return float64(2*shared) / float64(max(1, len(a)+len(b)))
}
