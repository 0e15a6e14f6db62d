package main

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/internal/read"
)

// A grade says how an answer compares with the truth, by the corpus's own rules.
type grade int

const (
	right grade = iota
	near        // the same thing cut differently
	wrong
	missed
)

func (g grade) String() string { return [...]string{"right", "close", "wrong", "missed"}[g] }

// Shares of a list's items that make it right, and of its words that make it near.
const (
	rightItems = 0.9
	nearWords  = 0.75
)

func gradeOf(want value, got []string) grade {
	switch {
	case len(got) == 0 && len(want.texts) == 0:
		return right
	case len(got) == 0:
		return missed
	case len(want.texts) == 0:
		return wrong
	case agreement(want.texts, got) >= rightItems:
		return right
	case want.list && wordOverlap(want.texts, got) >= nearWords, !want.list && recut(want.texts[0], got[0]):
		return near
	}
	return wrong
}

// agreement is the share of two lists' items that lie on their longest common subsequence.
func agreement(a, b []string) float64 {
	if len(a) > 2*len(b) || len(b) > 2*len(a) {
		return 0
	}
	folded := make([]string, len(b))
	for j := range b {
		folded[j] = read.Fold(b[j])
	}
	longest := make([]int, len(b)+1)
	for _, text := range a {
		text, diagonal := read.Fold(text), 0
		for j := range b {
			next := max(longest[j], longest[j+1])
			if text == folded[j] {
				next = diagonal + 1
			}
			diagonal, longest[j+1] = longest[j+1], next
		}
	}
	return float64(2*longest[len(b)]) / float64(len(a)+len(b))
}

func wordOverlap(a, b []string) float64 {
	sides := map[string]int{}
	for side, texts := range [][]string{a, b} {
		for _, w := range strings.FieldsFunc(strings.ToLower(strings.Join(texts, " ")), func(r rune) bool {
			return !read.HasLetter(string(r)) && !read.HasDigit(string(r))
		}) {
			sides[w] |= 1 << side
		}
	}
	both := 0
	for _, side := range sides {
		both += side / 3
	}
	return float64(both) / float64(max(1, len(sides)))
}

var pictureSize = regexp.MustCompile(`-(\d+x\d+|scaled)$`)

func recut(want, got string) bool {
	if read.IsURL(want) {
		name := func(address string) string {
			address, _, _ = strings.Cut(address, "?")
			return pictureSize.ReplaceAllString(strings.TrimSuffix(path.Base(address), path.Ext(address)), "")
		}
		return len(name(want)) > 7 && name(want) == name(got)
	}
	pair := []string{strings.ToLower(read.Fold(want)), strings.ToLower(read.Fold(got))}
	slices.SortFunc(pair, func(a, b string) int { return len(a) - len(b) })
	return len(pair[0]) >= 6 && 2*len(pair[0]) >= len(pair[1]) && strings.Contains(pair[1], pair[0])
}
