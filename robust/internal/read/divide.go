package read

import "regexp"

// Bounds on a text that is divided into parts.
const (
	MaxDividedBytes = 160
	MaxDividers     = 5
)

// IsDivisible reports whether a reader takes a whole text, of which a cut could take a part.
func (r Reader) IsDivisible() bool {
	return r.Cut == (Cut{}) && !r.Element && !r.URL && (r.Attr == "" || r.Attr == "content")
}

// token matches a word, or a sign that does not lie within a word or a number.
var token = regexp.MustCompile(`\pL+| ?[(\[]~?|[)\]]|[,;:] | [^\pL\pN ] `)

// Tokens returns what may divide a text into parts: its signs, and its words with the spaces beside them.
func Tokens(text string) (tokens []string) {
	for _, at := range token.FindAllStringIndex(text, -1) {
		from, to := at[0], at[1]
		if HasLetter(text[from:to]) {
			if from > 0 && text[from-1] == ' ' {
				from--
			}
			if to < len(text) && text[to] == ' ' {
				to++
			}
		}
		tokens = append(tokens, text[from:to])
	}
	return tokens
}

// Cuts returns those that take the part before each of some dividers, the part after it, and the parts up to the next two.
func Cuts(dividers []string) (cuts []Cut) {
	for i, d := range dividers {
		cuts = append(cuts, Cut{Suffix: d}, Cut{Suffix: d, Greedy: true}, Cut{Prefix: d}, Cut{Prefix: d, Last: true})
		for _, next := range dividers[i+1 : min(len(dividers), i+3)] {
			cuts = append(cuts, Cut{Prefix: d, Suffix: next})
		}
	}
	return cuts
}
