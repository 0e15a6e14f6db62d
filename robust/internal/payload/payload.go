// Package payload turns the data that front ends send with a page into plain JSON.
//
// React's flight rows and devalue's arrays both write a value once, and refer to it elsewhere. Plain JSON has
// no references, so each is replaced by a copy. Those could multiply without end, so they have a budget.
package payload

import (
	"encoding/json"
	"strings"
)

// maxDepth bounds references within references.
const maxDepth = 24

// A writer has the JSON so far.
type writer struct {
	strings.Builder
	// budget is the length from which no reference is followed. Each one that is followed lowers it, so that empty copies end too.
	budget int
	// repeatDepth is the depth down to which a large value is copied more than once.
	repeatDepth int
}

// fitted returns what write makes of a source. If that is too much, it gives up the deepest repeats, such
// as the neighbours of a product's neighbours, since the end of a list must not go in their place.
func fitted(source string, write func(*writer)) string {
	const growth, least = 8, 256 << 10
	var w *writer
	for _, repeatDepth := range []int{maxDepth, 12, 9, 7, 5, 3, 0} {
		w = &writer{budget: growth*len(source) + least, repeatDepth: repeatDepth}
		write(w)
		if w.Len() < w.budget {
			break
		}
	}
	return w.String()
}

// mayFollow reports whether there is room for one more reference, at some depth.
func (w *writer) mayFollow(depth int) bool {
	w.budget--
	return depth <= maxDepth && w.Len() < w.budget
}

// mayRepeat reports whether a value that has been copied already may be so again.
func (w *writer) mayRepeat(json string, depth int) bool {
	const short = 200
	isPlain := len(json) < short && !strings.HasPrefix(json, "{") && !strings.HasPrefix(json, "[")
	return isPlain || depth <= w.repeatDepth
}

func (w *writer) null() { w.WriteString("null") }

func quoted(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // any string can be encoded
	return strings.TrimSuffix(out.String(), "\n")
}

// StringEnd returns the position after the string that starts at i, in JSON or JavaScript.
func StringEnd(source string, i int) int {
	quote := source[i]
	for i++; i < len(source) && source[i] != quote; i++ {
		if source[i] == '\\' {
			i++
		}
	}
	return min(i+1, len(source))
}
