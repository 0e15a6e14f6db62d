// Package lis finds which of some matches can stand without crossing.
package lis

import (
	"cmp"
	"slices"
)

// Members marks a longest strictly increasing subsequence of values, by patience
// sorting in O(n log n).
func Members[T cmp.Ordered](values []T) []bool {
	var tails []int // tails[k] ends the subsequence of length k+1 that ends lowest
	before := make([]int, len(values))
	for i, value := range values {
		k, _ := slices.BinarySearchFunc(tails, value, func(tail int, value T) int { return cmp.Compare(values[tail], value) })
		if k == len(tails) {
			tails = append(tails, i)
		}
		tails[k] = i
		if k > 0 {
			before[i] = tails[k-1]
		}
	}
	members := make([]bool, len(values))
	if len(tails) > 0 {
		for i, left := tails[len(tails)-1], len(tails); left > 0; i, left = before[i], left-1 {
			members[i] = true
		}
	}
	return members
}
