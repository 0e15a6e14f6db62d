package read

import (
	"slices"
	"strings"
)

// One returns the single value among the items: the first, if all are the same or they are a script's.
func One(items []Item) ([]Item, bool) {
	for _, item := range items {
		if item.Node != items[0].Node && !Same(item.Text, items[0].Text) {
			return items[:1], false
		}
	}
	return items[:min(len(items), 1)], len(items) > 0
}

// SameTexts reports whether two lists of items are one value.
func SameTexts(a, b []Item) bool {
	return slices.EqualFunc(a, b, func(x, y Item) bool { return Same(x.Text, y.Text) })
}

// IsAddress reports whether a text is a URL, or a path from a site's root.
func IsAddress(text string) bool {
	isPath := strings.HasPrefix(text, "/") && len(text) > 1 && !strings.Contains(text, " ")
	return isPath || IsURL(text)
}

// Terms splits a text in any script into its words and numbers, in lower case.
func Terms(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), isSign)
}

// A TermSet holds the [Terms] of some texts.
type TermSet map[string]bool

// NewTermSet returns the terms of the texts.
func NewTermSet(texts ...string) TermSet {
	set := TermSet{}
	for _, text := range texts {
		for _, term := range Terms(text) {
			set[term] = true
		}
	}
	return set
}

// Overlap returns Dice's coefficient of two sets.
func (a TermSet) Overlap(b TermSet) float64 {
	shared := 0
	for term := range a {
		if b[term] {
			shared++
		}
	}
	return float64(2*shared) / float64(max(1, len(a)+len(b)))
}

// Share returns how many of all pass the test, from 0 to 1.
func Share[T any](all []T, test func(T) bool) float64 {
	n := 0
	for _, v := range all {
		if test(v) {
			n++
		}
	}
	return float64(n) / float64(max(1, len(all)))
}

// Sample returns at most n of all, evenly spaced.
func Sample[T any](all []T, n int) []T {
	if len(all) <= n {
		return all
	}
	some := make([]T, n)
	for i := range some {
		some[i] = all[i*len(all)/n]
	}
	return some
}

// Bit returns 1 for true and 0 for false.
func Bit(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
