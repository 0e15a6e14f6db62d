package mdl

import (
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// An Alphabet says which tags become tokens. The others are decoration, and are dropped.
// In each, "U" stands for a link's address and "X" for any run of text.
type Alphabet uint8

const (
	// Modern is the alphabet for today's HTML. It keeps every tag, as tokens such as "<li>"
	// and "</li>", but for those that only style text: <b>, <font>, a bare <span> and the like.
	Modern Alphabet = iota
	// Figure2 is the paper's alphabet: "T", "R", "D" and "A" open a table, a row, a cell and
	// a link, and "t", "r", "d" and "a" close them.
	Figure2
)

// The symbols that every vocabulary starts with.
const (
	textSymbol symbol = iota
	addressSymbol
)

var figure2 = map[string]string{"table": "T", "tr": "R", "td": "D", "a": "A"}

// drops reports whether the element n is decoration.
func (a Alphabet) drops(page *dom.Tree, n dom.Node) bool {
	if a == Figure2 {
		return figure2[page.Tag(n)] == ""
	}
	switch page.Tag(n) {
	case "b", "big", "br", "center", "em", "font", "i", "mark", "nobr", "s", "small", "strike", "strong",
		"sub", "sup", "tt", "u", "wbr":
		return true
	case "span": // with attributes, it is how today's pages name a value
		return len(page.Attrs(n)) == 0
	}
	return false
}

// spell returns the tokens that open and close a tag which the alphabet keeps.
func (a Alphabet) spell(tag string) (opening, closing string) {
	if a == Figure2 {
		return figure2[tag], strings.ToLower(figure2[tag])
	}
	return "<" + tag + ">", "</" + tag + ">"
}

// opaque reports whether what n holds is neither text nor layout, as in a script or a drawing.
func opaque(page *dom.Tree, n dom.Node) bool { return page.Unseen(n) || page.Tag(n) == "svg" }

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// A tokeniser turns pages into sequences over one vocabulary.
type tokeniser struct {
	alphabet Alphabet
	tokens   []string          // by symbol
	opening  map[string]symbol // by tag; the closing symbol is the next
}

func newTokeniser(a Alphabet) *tokeniser {
	return &tokeniser{alphabet: a, tokens: []string{textSymbol: "X", addressSymbol: "U"}, opening: map[string]symbol{}}
}

// A sequence is a page as tokens.
type sequence struct {
	symbols []symbol
	spans   []span // by node: where its subtree stands in symbols
}

type span struct{ from, to int32 }

func (s span) len() int { return int(s.to - s.from) }

func (t *tokeniser) tokenise(page *dom.Tree) sequence {
	seq := sequence{symbols: make([]symbol, 0, 2*page.Len()), spans: make([]span, page.Len())}
	t.write(&seq, page, dom.Root)
	return seq
}

func (t *tokeniser) write(seq *sequence, page *dom.Tree, n dom.Node) {
	from := len(seq.symbols)
	switch {
	case page.Kind(n) == dom.Text:
		if !blank(page.Data(n)) && (from == 0 || seq.symbols[from-1] != textSymbol) {
			seq.symbols = append(seq.symbols, textSymbol)
		}
	case opaque(page, n):
	case n == dom.Root || t.alphabet.drops(page, n):
		for c := range page.Children(n) {
			t.write(seq, page, c)
		}
	default:
		opening := t.open(page.Tag(n))
		seq.symbols = append(seq.symbols, opening)
		if _, linked := page.Attr(n, "href"); linked {
			seq.symbols = append(seq.symbols, addressSymbol)
		}
		for c := range page.Children(n) {
			t.write(seq, page, c)
		}
		seq.symbols = append(seq.symbols, opening+1)
	}
	seq.spans[n] = span{int32(from), int32(len(seq.symbols))}
}

func (t *tokeniser) open(tag string) symbol {
	s, known := t.opening[tag]
	if !known {
		opening, closing := t.alphabet.spell(tag)
		s = symbol(len(t.tokens))
		t.tokens = append(t.tokens, opening, closing)
		t.opening[tag] = s
	}
	return s
}
