package read

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/secret"
)

// A wrapper file is committed, and a page may have been saved while logged in. This file finds the texts that it must not quote.

var (
	email = regexp.MustCompile(`\S@\S+\.\pL|https?://|www\.`)
	// A long number is that of a telephone, an account, a postcode or a key. A year is shorter.
	longNumber    = regexp.MustCompile(`(?:^|[\s:#(+])(?:\d[ ()/-]{0,2}){5}|\pL\d{8}|(?:\d+\pL+){4}`)
	streetAddress = regexp.MustCompile(`(?i)\d.*\b(?:street|st|road|rd|avenue|ave|lane|drive|boulevard|blvd|rue|calle)\b|` +
		`(?:stra(?:ß|ss)e|str\.|weg|gasse|straat|gatan|\bvia \pL+|\bul\. \pL+) \d`)
	greeting = regexp.MustCompile(`^[^\pL\d]*(?i:hi|hello|hey|howdy|dear|welcome(?: back)?|good (?:morning|afternoon|evening)|` +
		`(?:signed|logged) in as|(?:deliver|delivering|ship|shipping) to|` +
		`hallo|willkommen(?: zurück)?|angemeldet als|bonjour|bienvenue|salut|hola|ciao|olá|witaj|cześć|hej|hei|привет|здравствуйте)` +
		`[,:!]? (\p{Lu}.*|\S+$)|^(\p{Lu}\pL+)['’]s (?:account|basket|cart|profile)`)
	// In any language, a name or a town after a comma is no part of a label, though a unit may be.
	afterComma  = regexp.MustCompile(`, \p{Lu}\p{Ll}|^(?i:hi|hello|hey), |(?:さん|様|님)$`)
	accountName = regexp.MustCompile(`(?i)greeting|(?:user|account|profile|customer|member|display)[_-]*name|(?:current|logged)[_-]*(?:in|user)`)
)

// Private reports whether a text holds an address of any kind, a long number, or the name by which the page greets its visitor.
func (p *Page) Private(text string) bool {
	switch {
	case strings.ContainsAny(text, "@/.") && email.MatchString(text),
		HasDigit(text) && (longNumber.MatchString(text) || streetAddress.MatchString(text)),
		afterComma.MatchString(text),
		secret.Clean(text) != text:
		return true
	}
	return len(p.visitor()) > 0 && slices.ContainsFunc(Terms(text), func(term string) bool { return p.visitor()[term] })
}

// findVisitor returns the words of the visitor's name.
func (p *Page) findVisitor() TermSet {
	const maxNodes, maxBytes = 6, 60
	var names []string
	named := false // only the first such element is the visitor's, where a page lists other users
	for n := range dom.Node(p.Len()) {
		size := p.End(n) - n
		isSmall := size > 1 && size <= maxNodes && len(p.Data(n+1)) <= 4*maxBytes
		if !isSmall || p.Kind(n) != dom.Element || p.Unseen(n) {
			continue
		}
		text := p.Text(n)
		if len(text) > maxBytes || text == "" {
			continue
		}
		class, _ := p.Attr(n, "class")
		id, _ := p.Attr(n, "id")
		if found := greeting.FindStringSubmatch(text); found != nil {
			names = append(names, found[1]+found[2])
		} else if !named && strings.ContainsAny(class+id, "mMgG") && accountName.MatchString(class+" "+id) {
			names = append(names, text)
			named = true
		}
	}
	words := NewTermSet(names...)
	maps.DeleteFunc(words, func(word string, _ bool) bool { return len(word) < 3 })
	return words
}

// HoldsValue reports whether a node with a short text is a row of facts, with its label and its value, or is that value.
// That is no label for what follows: the next item has another value there, and nobody has asked for this one to be stored.
func HoldsValue(t *dom.Tree, n dom.Node, text string) bool {
	label, value, _ := strings.Cut(text, ": ")
	switch tag := t.Tag(n); {
	case HasLetter(label) && !IsSymbol(value), tag == "dd", tag == "td" && followsHeading(t, n):
		return true
	case tag == "th", tag == "dt", tag == "td", tag == "label", IsHeading(tag), strings.HasSuffix(text, ":"):
		return false
	}
	texts := 0
	for d := n; d < t.End(n); d++ {
		if !IsSymbol(t.Data(d)) {
			texts++
		}
	}
	return texts > 1
}

func followsHeading(t *dom.Tree, cell dom.Node) bool {
	before := t.PrevSibling(cell)
	for before != dom.None && t.Kind(before) != dom.Element {
		before = t.PrevSibling(before)
	}
	return before != dom.None && t.Tag(before) == "th" && t.Text(before) != ""
}
