package labeller

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/collyheal/collyheal/robust/dom"
)

// This file proposes names from what a page says of a value.

// nameOf returns a name for an element's value, from its label or else from its classes, or "".
func nameOf(t *dom.Tree, n dom.Node) string { return cmp.Or(statedName(t, n), className(t, n)) }

// closeAround returns n and the elements that hold little more than it.
func closeAround(t *dom.Tree, n dom.Node) (elements []dom.Node) {
	const spareNodes = 4
	for at := n; at > dom.Root && size(t, at) <= size(t, n)+spareNodes; at = t.Parent(at) {
		elements = append(elements, at)
	}
	return elements
}

// statedName returns what a label or an itemprop calls a value.
func statedName(t *dom.Tree, n dom.Node) string {
	for _, at := range closeAround(t, n) {
		if t.Tag(at) == "h1" {
			return "title"
		}
		if name := cmp.Or(labelBefore(t, at), plainName(attr(t, at, "itemprop"))); name != "" {
			return name
		}
	}
	return ""
}

func labelBefore(t *dom.Tree, n dom.Node) string {
	const maxLabelNodes = 5
	before := t.PrevSibling(n)
	if before != dom.None && t.Text(before) == "" {
		before = t.PrevSibling(before)
	}
	if before == dom.None || size(t, before) > maxLabelNodes {
		return ""
	}
	text := t.Text(before)
	hasLabelTag := slices.Contains([]string{"th", "dt", "label"}, t.Tag(before))
	if hasLabelTag || strings.HasSuffix(text, ":") {
		return plainName(text)
	}
	return ""
}

// styleWords make up the classes that say how a value looks, and not what it is.
var styleWords = strings.Fields(`active align big block bold border bottom box btn button cell center clear clearfix col column container content
	dark flex float font grid hidden hide highlight inline inner item large left lg light md medium meta muted nowrap plain pull right row show sm small span
	strong tags text top truncate value visible wrap wrapper xl xs`)

func className(t *dom.Tree, n dom.Node) string {
	for _, at := range closeAround(t, n) {
		for _, name := range append(strings.Fields(attr(t, at, "class")), attr(t, at, "id")) {
			name = plainName(name[strings.LastIndex(name, "__")+1:])
			saysWhat := slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool { return !slices.Contains(styleWords, word) })
			if isWord(name) && saysWhat {
				return strings.TrimPrefix(name, "col_")
			}
		}
	}
	return ""
}

// linkName knows the link to a list's next page, which the crawler will follow.
func linkName(t *dom.Tree, a dom.Node) string {
	said := []string{t.Text(a), attr(t, a, "rel"), attr(t, a, "class"), attr(t, t.Parent(a), "class"), attr(t, a, "aria-label"), attr(t, a, "title")}
	if slices.ContainsFunc(said, isNext) || slices.Contains([]string{"›", ">", "→"}, t.Text(a)) {
		return "next"
	}
	return "link"
}

func isNext(text string) bool { return slices.Contains(strings.Split(plainName(text), "_"), "next") }

// sharedWords returns those that all of some values have beside a number, as "12 reviews" and "3 reviews" do.
func sharedWords(values []string) string {
	const shortest = 4 // bytes, which leaves out units and words such as "of"
	if !slices.ContainsFunc(values, hasDigit) {
		return ""
	}
	wordsOf := func(value string) []string {
		return strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return !unicode.IsLetter(r) })
	}
	shared := slices.DeleteFunc(wordsOf(values[0]), func(word string) bool { return len(word) < shortest })
	for _, value := range values[1:] {
		words := wordsOf(value)
		shared = slices.DeleteFunc(shared, func(word string) bool {
			return !slices.ContainsFunc(words, func(other string) bool { return singular(other) == singular(word) })
		})
	}
	return plainName(strings.Join(shared, " "))
}

func singular(word string) string { return strings.TrimSuffix(word, "s") }

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// isWord tells a name that a person has chosen from an abbreviation or a generated one.
func isWord(name string) bool { return len(name) > 2 && !hasDigit(name) }

func partsWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// kindName is the last resort: what some values look like.
func kindName(values []string) string {
	all := strings.Join(values, "")
	switch {
	case strings.ContainsFunc(values[0], func(r rune) bool { return unicode.Is(unicode.Sc, r) }):
		return "price"
	case !strings.ContainsFunc(all, unicode.IsLetter):
		return "number"
	}
	return "text"
}

// plainName returns a few words in lower case with underscores between them, or "" for a longer text.
func plainName(text string) string {
	const mostWords = 4
	words := strings.FieldsFunc(strings.ToLower(text), partsWords)
	if len(words) > mostWords {
		return ""
	}
	return strings.Join(words, "_")
}

// freeName returns a name, with a number if it is taken.
func freeName(name string, isTaken func(string) bool) string {
	free := name
	for i := 2; name != "" && isTaken(free); i++ {
		free = fmt.Sprint(name, "_", i)
	}
	return free
}
