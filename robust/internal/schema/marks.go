package schema

import (
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/internal/read"
)

// A Mark is a 24-bit hash of a text, or of a place in a page. Marks let a set recognise
// a page's parts without holding them. They are stored, so how they are made never changes.
type Mark uint32

// Marks is a sorted set, stored as base64.
type Marks []Mark

// Has reports whether the set holds a mark.
func (m Marks) Has(mark Mark) bool {
	_, found := slices.BinarySearch(m, mark)
	return found
}

// With returns a new set with more marks. Neither need be sorted, so With() turns any marks into a set.
func (m Marks) With(more ...Mark) Marks {
	all := slices.Concat(m, more)
	slices.Sort(all)
	return slices.Compact(all)
}

// Union returns the marks of both sets, in one pass.
func (m Marks) Union(other Marks) Marks {
	all := make(Marks, 0, max(len(m), len(other)))
	for len(m) > 0 && len(other) > 0 {
		least := min(m[0], other[0])
		all = append(all, least)
		if m[0] == least {
			m = m[1:]
		}
		if other[0] == least {
			other = other[1:]
		}
	}
	return append(append(all, m...), other...)
}

// MarshalText returns three bytes a mark, in base64.
func (m Marks) MarshalText() ([]byte, error) {
	raw := make([]byte, 0, 3*len(m))
	for _, mark := range m {
		raw = append(raw, byte(mark>>16), byte(mark>>8), byte(mark))
	}
	return base64.StdEncoding.AppendEncode(nil, raw), nil
}

// UnmarshalText is the inverse of [Marks.MarshalText].
func (m *Marks) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil || len(raw)%3 != 0 {
		return errors.New("invalid marks")
	}
	*m = make(Marks, 0, len(raw)/3)
	for b := range slices.Chunk(raw, 3) {
		*m = append(*m, Mark(b[0])<<16|Mark(b[1])<<8|Mark(b[2]))
	}
	slices.Sort(*m)
	return nil
}

// A Hash is FNV-1a in progress.
type Hash uint32

// Fresh is the hash of nothing.
const Fresh Hash = 2166136261

const fnvPrime = 16777619

// Add returns the hash after a text.
func (h Hash) Add(s string) Hash {
	for i := range len(s) {
		h = (h ^ Hash(s[i])) * fnvPrime
	}
	return h
}

// Mix returns the hash after another hash.
func (h Hash) Mix(other Hash) Hash { return ((h<<5 | h>>27) ^ other) * fnvPrime }

// Mark shortens the hash.
func (h Hash) Mark() Mark { return Mark(h^h>>24) & 0xffffff }

// markedBytes of a text tell it from the others well enough.
const markedBytes = 96

// TextMark marks a text by its start.
func TextMark(text string) Mark { return Fresh.Add(text[:min(len(text), markedBytes)]).Mark() }

// signedClasses keeps out the tail of a long class list, where sites put an item's categories.
const signedClasses = 3

// Signature hashes what a template says of an element: its tag and its naming attributes.
func Signature(tag string, attrs []html.Attribute) Hash {
	sum := Fresh.Add(tag)
	if tag == "body" || tag == "html" {
		return sum
	}
	for i := range attrs {
		switch a := &attrs[i]; a.Key {
		case "class":
			sum += classesHash(a.Val)
		case "itemprop", "name", "property", "data-testid":
			if !read.Numbered(a.Val) {
				sum += Fresh.Add(a.Key).Add(a.Val)
			}
		}
	}
	return sum
}

// classesHash hashes the first few classes that are the template's, in any order.
func classesHash(classes string) (sum Hash) {
	for signed := 0; classes != "" && signed < signedClasses; {
		class, rest, _ := strings.Cut(classes, " ")
		classes = rest
		class = strings.TrimSpace(class)
		if class == "" || read.Numbered(class) {
			continue
		}
		if stem := read.Stem(class); strings.HasSuffix(stem, "_") { // as CSS modules name things
			class = stem
		}
		sum += Fresh.Add(class)
		signed++
	}
	return sum
}

// PlaceMark marks a node's place by its own signature and those of its parent and grandparent.
func PlaceMark(own, parent, grandparent Hash) Mark { return grandparent.Mix(parent).Mix(own).Mark() }

// Overlap returns Dice's coefficient of the set and some distinct marks.
func (m Marks) Overlap(others []Mark) float64 {
	return 2 * float64(len(others)) * read.Share(others, m.Has) / float64(max(1, len(m)+len(others)))
}
