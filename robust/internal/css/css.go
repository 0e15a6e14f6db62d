// Package css takes a selector apart into its compounds, and puts it together again.
// A library finds the tokens, and cascadia says what they mean.
package css

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/tdewolff/parse/v2"
	lexer "github.com/tdewolff/parse/v2/css"

	"github.com/collyheal/collyheal/robust/internal/expr"
)

// A Compound is the part of a selector that describes one element, such as "a.next:last-child".
type Compound struct {
	// Combinator joins it to the compound before: " ", ">", "+" or "~". The first has none.
	Combinator string
	// Tag is empty for any element.
	Tag string
	// Tests are the rest, each as it was written: ".next", "[rel=next]" or ":last-child".
	Tests []string
}

// A Chain is a selector without a comma.
type Chain []Compound

// A Group is any selector.
type Group []Chain

// Parse takes a selector apart.
func Parse(selector string) (Group, error) {
	meant, err := cascadia.ParseGroup(selector)
	if err != nil {
		return nil, err
	}
	group := groupOf(piecesOf(selector))
	// Cascadia has extensions that a CSS tokenizer may cut wrongly, such as regular expressions.
	again, err := cascadia.ParseGroup(group.String())
	if err != nil || again.String() != meant.String() {
		return nil, errors.New("it is not standard CSS")
	}
	return group, nil
}

// piecesOf returns the tags, tests, combinators and commas of a selector.
func piecesOf(selector string) (pieces []string) {
	tokens, depth := lexer.NewLexer(parse.NewInputString(selector)), 0
	for {
		kind, text := tokens.Next()
		last := len(pieces) - 1
		switch {
		case kind == lexer.ErrorToken:
			return pieces
		case last >= 0 && (depth > 0 || pieces[last] == "." || pieces[last] == ":"):
			pieces[last] += string(text)
		case kind == lexer.WhitespaceToken || kind == lexer.CommentToken:
			pieces = append(pieces, " ")
		default:
			pieces = append(pieces, string(text))
		}
		switch kind {
		case lexer.FunctionToken, lexer.LeftParenthesisToken, lexer.LeftBracketToken:
			depth++
		case lexer.RightParenthesisToken, lexer.RightBracketToken:
			depth--
		}
	}
}

func groupOf(pieces []string) Group {
	var group Group
	var chain Chain
	combinator := ""
	for _, piece := range pieces {
		switch piece {
		case ",":
			group = append(group, chain)
			chain, combinator = nil, ""
		case " ":
			if combinator == "" && chain != nil {
				combinator = piece
			}
		case ">", "+", "~":
			combinator = piece
		default:
			if chain == nil || combinator != "" {
				chain = append(chain, Compound{Combinator: combinator})
			}
			combinator = ""
			chain[len(chain)-1].add(piece)
		}
	}
	return append(group, chain)
}

func (c *Compound) add(piece string) {
	switch piece[0] {
	case '*':
	case '.', '#', '[', ':':
		c.Tests = append(c.Tests, piece)
	default:
		c.Tag = strings.ToLower(piece)
	}
}

// String leaves out the combinator.
func (c Compound) String() string {
	if c.Tag == "" && len(c.Tests) == 0 {
		return "*"
	}
	return c.Tag + strings.Join(c.Tests, "")
}

func (c Chain) String() string {
	var steps []string
	for i, compound := range c {
		if i > 0 && compound.Combinator != " " {
			steps = append(steps, compound.Combinator)
		}
		steps = append(steps, compound.String())
	}
	return strings.Join(steps, " ")
}

func (g Group) String() string {
	chains := make([]string, len(g))
	for i, chain := range g {
		chains[i] = chain.String()
	}
	return strings.Join(chains, ", ")
}

// Names returns the names that the selector asks for, such as "class=price". It leaves out what stands within a pseudo-class.
func (g Group) Names() (names []string) {
	for _, chain := range g {
		for _, compound := range chain {
			names = append(names, compound.Names()...)
		}
	}
	return names
}

// Names is [Group.Names] for one compound.
func (c Compound) Names() (names []string) {
	for _, test := range c.Tests {
		if name := nameOf(test); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// nameOf returns the attribute and value that a test asks for, such as "class=price" for ".price", or "" for another kind of test.
func nameOf(test string) string {
	switch test[0] {
	case '.':
		return "class=" + unescape(test[1:])
	case '#':
		return "id=" + unescape(test[1:])
	case '[':
		words := wordsOf(test) // such as [ rel = next ]
		if len(words) == 5 && (words[2] == "=" || words[2] == "~=") {
			return strings.ToLower(words[1]) + "=" + words[3]
		}
	}
	return ""
}

// AttributeOf returns the attribute that a test is about, or "" for a pseudo-class.
func AttributeOf(test string) string {
	switch test[0] {
	case '.':
		return "class"
	case '#':
		return "id"
	case '[':
		return strings.ToLower(wordsOf(test)[1])
	}
	return ""
}

// wordsOf returns the values of some tokens, without white space.
func wordsOf(text string) (words []string) {
	tokens := lexer.NewLexer(parse.NewInputString(text))
	for {
		switch kind, word := tokens.Next(); {
		case kind == lexer.ErrorToken:
			return words
		case kind == lexer.StringToken && len(word) > 1:
			words = append(words, unescape(string(word[1:len(word)-1])))
		case kind != lexer.WhitespaceToken:
			words = append(words, unescape(string(word)))
		}
	}
}

var escape = regexp.MustCompile(`\\([0-9a-fA-F]{1,6}\s?|.)`)

func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return escape.ReplaceAllStringFunc(text, func(escaped string) string {
		if code, err := strconv.ParseInt(strings.TrimSpace(escaped[1:]), 16, 32); err == nil {
			return string(rune(code))
		}
		return escaped[1:]
	})
}

// TestFor returns the test that asks for a name, such as ".price" for "class=price".
func TestFor(name string) string {
	key, value, _ := strings.Cut(name, "=")
	if key == "class" {
		return expr.Test{Op: expr.Token, Name: key, Value: value}.CSS()
	}
	return expr.Test{Op: expr.Equals, Name: key, Value: value}.CSS()
}

// Describe returns the compound for an element with a tag and some names. It leaves out a tag that CSS could not say plainly.
func Describe(tag string, names ...string) Compound {
	var c Compound
	if expr.PlainName(tag) && tag == strings.ToLower(tag) {
		c.Tag = tag
	}
	for _, name := range names {
		c.Tests = append(c.Tests, TestFor(name))
	}
	return c
}

// Pseudo returns the name of a pseudo-class and what stands in its brackets. The name is "" for another kind of test.
func Pseudo(test string) (name, argument string) {
	if test[0] != ':' {
		return "", ""
	}
	name, argument, _ = strings.Cut(test[1:], "(")
	return strings.ToLower(name), strings.TrimSuffix(argument, ")")
}
