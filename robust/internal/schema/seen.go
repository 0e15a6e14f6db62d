package schema

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/internal/read"
)

// Seen is a field's value on one example: the whole of it or, if Clipped, its start.
type Seen struct {
	URL string `json:"url,omitempty"`
	// Texts are those that the user has labelled.
	Texts   []string `json:"texts,omitempty"`
	Clipped bool     `json:"clipped,omitempty"`
	// If any others were left out, Items marks them all in order, and Words their words.
	Items []Mark `json:"items,omitempty"`
	Words Marks  `json:"words,omitempty"`
}

// Bounds on what is kept of a value.
const (
	SeenItems = 8
	SeenRunes = 240
)

// SeenOf returns what is kept of a value at an address.
func SeenOf(address string, texts []string) Seen {
	kept := Seen{URL: address, Clipped: len(texts) > SeenItems}
	for _, text := range texts[:min(len(texts), SeenItems)] {
		clipped := read.Clip(text, SeenRunes)
		kept.Texts = append(kept.Texts, clipped)
		kept.Clipped = kept.Clipped || clipped != text
	}
	return kept
}

// Keeping returns the value with marks in the place of the texts that are not to be kept.
func (s Seen) Keeping(keep func(text string) bool) Seen {
	kept := slices.DeleteFunc(slices.Clone(s.Texts), func(text string) bool { return !keep(text) })
	if len(kept) < len(s.Texts) {
		return Seen{URL: s.URL, Texts: kept, Clipped: s.Clipped, Items: s.AllItems(), Words: s.AllWords()}
	}
	return s
}

// AllItems marks each text, kept or not.
func (s Seen) AllItems() []Mark {
	if s.Items != nil {
		return s.Items
	}
	var items []Mark
	for _, text := range s.Texts {
		items = append(items, TextMark(text))
	}
	return items
}

// AllWords marks the words of its texts, kept or not.
func (s Seen) AllWords() Marks {
	if s.Items != nil {
		return s.Words
	}
	return TermMarks(s.Texts...)
}

// Holds reports whether its texts had another's within them.
func (s Seen) Holds(other Seen) bool {
	if s.Items == nil && other.Items == nil {
		return strings.Contains(strings.Join(s.Texts, " "), strings.Join(other.Texts, " "))
	}
	return read.Share(other.AllWords(), s.AllWords().Has) == 1
}

// TermMarks marks the words and numbers of some texts.
func TermMarks(texts ...string) (marks Marks) {
	for term := range read.NewTermSet(texts...) {
		marks = append(marks, TextMark(term))
	}
	return marks.With()
}
