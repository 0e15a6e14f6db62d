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

// Lost stands for a hidden text that its page no longer has. No page has this one.
const Lost = "\x00lost"

// Revealed returns the value with its texts back in the place of their marks, given the texts of its page by their marks.
func (s Seen) Revealed(onPage map[Mark]string) Seen {
	open := Seen{URL: s.URL, Clipped: s.Clipped}
	for _, mark := range s.AllItems() {
		text, found := onPage[mark]
		switch kept := slices.IndexFunc(s.Texts, func(text string) bool { return TextMark(text) == mark }); {
		case kept >= 0:
			open.Texts = append(open.Texts, s.Texts[kept])
		case found:
			open.Texts = append(open.Texts, text)
		case len(s.Texts) > 0: // the labelled ones are enough
			open.Clipped = true
		default:
			open.Texts = append(open.Texts, Lost)
		}
	}
	return open
}
