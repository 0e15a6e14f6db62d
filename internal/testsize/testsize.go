// Package testsize lets a long test do less of the same under the race detector, which slows it about eightfold.
package testsize

// Of returns raced under the race detector, and full otherwise.
func Of[N int | uint64](full, raced N) N {
	if isRacing {
		return raced
	}
	return full
}
