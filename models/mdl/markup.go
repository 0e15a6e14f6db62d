package mdl

import (
	"context"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/collyheal/collyheal/robust/dom"
)

const (
	// contextLength is how many symbols before it help to predict a symbol.
	contextLength = 2
	// maxWords is how much of a value is coded. By then it is as volatile as it can be.
	maxWords = 6
	// maxLabelBytes is the length of the longest text that may serve as a label.
	maxLabelBytes = 64
	// newWordBits is the cost of a plain word that nothing predicts.
	newWordBits = 12
)

// A name is something that a wrapper can hold on to: a class token, a link's first folder, the
// value of another attribute, or a short text.
type name struct {
	attr  string // empty for a text
	value string
}

// A use is one occurrence of a name.
type use struct {
	name
	node dom.Node
	at   span // its words
}

// A markup is a page as the words of its tags, attributes and short texts, with their code lengths.
type markup struct {
	symbols []symbol
	bits    []float64 // by position in symbols
	tags    []int32   // by element: the position of its tag
	uses    []use
}

// A codebook numbers the words of a site.
type codebook struct {
	symbols map[string]symbol
	noise   []float64 // by symbol
}

// describe codes the pages in two parts, as the minimum description length principle has it:
// each word costs what it takes to spell its arbitrary part, and what it takes to name it in
// its context, given all the rest of the site.
func describe(ctx context.Context, pages []*dom.Tree) ([]*markup, error) {
	book := codebook{symbols: map[string]symbol{}}
	markups := make([]*markup, len(pages))
	sequences := make([][]symbol, len(pages))
	for i, page := range pages {
		markups[i] = book.read(page)
		sequences[i] = markups[i].symbols
	}
	tree, err := newSuffixTree(ctx, sequences...)
	if err != nil {
		return nil, err
	}
	for _, m := range markups {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m.bits = tree.surprise(m.symbols)
		for i, s := range m.symbols {
			m.bits[i] += book.noise[s]
		}
	}
	return markups, nil
}

// surprise returns the code length in bits of each symbol of one of the tree's sequences.
//
// As in prediction by partial matching (Cleary and Witten, 1984), the estimate from each context
// falls back on that from the next shorter one. The occurrence at hand is left out of the
// counts, or everything would predict itself.
func (t *suffixTree) surprise(sequence []symbol) []float64 {
	bits := make([]float64, len(sequence))
	var contexts [contextLength + 2]state // contexts[k] stands for the last k symbols
	for i := range sequence {
		p := math.Exp2(-newWordBits)
		before := contexts
		for k := range min(i, contextLength) + 1 {
			contexts[k+1] = t.descend(before[k], sequence[i-k:i+1])
			p = (float64(t.nodes[contexts[k+1]].count-1) + p) / float64(t.nodes[before[k]].count)
		}
		bits[i] = min(-math.Log2(p), newWordBits)
	}
	return bits
}

func (b *codebook) read(page *dom.Tree) *markup {
	m := &markup{symbols: make([]symbol, 0, 4*page.Len()), tags: make([]int32, page.Len()), uses: make([]use, 0, page.Len())}
	for n := range layout(page) {
		if page.Kind(n) == dom.Text {
			if text := strings.TrimSpace(page.Data(n)); len(text) <= maxLabelBytes {
				b.write(m, n, name{value: text})
			}
			continue
		}
		m.tags[n] = int32(len(m.symbols))
		m.symbols = append(m.symbols, b.symbol(page.Tag(n)))
		for named := range names(page, n) {
			b.write(m, n, named)
		}
	}
	return m
}

func (b *codebook) write(m *markup, n dom.Node, named name) {
	from := len(m.symbols)
	for word := range words(named.value) {
		m.symbols = append(m.symbols, b.symbol(word))
		if len(m.symbols)-from == maxWords {
			break
		}
	}
	m.uses = append(m.uses, use{named, n, span{int32(from), int32(len(m.symbols))}})
}

func (b *codebook) symbol(word string) symbol {
	s, known := b.symbols[word]
	if !known {
		s = symbol(len(b.noise))
		b.symbols[word] = s
		b.noise = append(b.noise, noise(word))
	}
	return s
}

// layout yields the elements of a page and its texts that are not blank, in document order,
// but for what lies within opaque elements.
func layout(page *dom.Tree) iter.Seq[dom.Node] {
	return func(yield func(dom.Node) bool) {
		for n := dom.Root + 1; int(n) < page.Len(); n++ {
			if hasContent(page, n) && !yield(n) {
				return
			}
			if opaque(page, n) {
				n = page.End(n) - 1
			}
		}
	}
}

// hasContent reports whether n is an element, or a text that is not blank.
func hasContent(page *dom.Tree, n dom.Node) bool {
	return page.Kind(n) == dom.Element || !blank(page.Data(n))
}

// names yields the names in an element's attributes.
func names(page *dom.Tree, n dom.Node) iter.Seq[name] {
	return func(yield func(name) bool) {
		for _, a := range page.Attrs(n) {
			switch {
			case a.Key == "class":
				for token := range strings.FieldsSeq(a.Val) {
					if !yield(name{a.Key, token}) {
						return
					}
				}
			case a.Key == "href":
				if folder := firstFolder(a.Val); folder != "" && !yield(name{a.Key, folder}) {
					return
				}
			case a.Key == "style", slices.Contains(contentAttributes, a.Key):
			case a.Key != "" && a.Val != "":
				if !yield(name{a.Key, a.Val}) {
					return
				}
			}
		}
	}
}

// firstFolder returns the part of a link that its like share: "title" of "https://films.example/title/1".
func firstFolder(link string) string {
	if _, rest, absolute := strings.Cut(link, "//"); absolute {
		_, link, _ = strings.Cut(rest, "/")
	}
	if folder, rest, _ := strings.Cut(strings.TrimPrefix(link, "/"), "/"); rest != "" {
		return folder
	}
	return ""
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// words yields the runs of letters and digits in s.
func words(s string) iter.Seq[string] {
	return strings.FieldsFuncSeq(s, func(r rune) bool { return !isWordRune(r) })
}

// noise returns the bits of a word that no language predicts: its digits, and the jumps between
// digits, capitals and small letters by which "x7Gq2" differs from "price" and "listPrice".
func noise(word string) float64 {
	const digitBits, jumpBits, shortestWord = 12, 20, 3
	var bits float64
	var last rune
	sinceCapital := math.MaxInt16
	for i, r := range word {
		switch {
		case unicode.IsDigit(r):
			bits += digitBits
		case unicode.IsDigit(last):
			bits += jumpBits
		case unicode.IsUpper(r) && unicode.IsLower(last) && min(i, sinceCapital) < shortestWord:
			bits += 2 * jumpBits // a hump too short to be a word
		}
		last = r
		sinceCapital++
		if unicode.IsUpper(r) {
			sinceCapital = 1
		}
	}
	return bits
}
