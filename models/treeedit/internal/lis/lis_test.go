package lis

import (
	"math/rand/v2"
	"testing"
)

func TestAgreesWithTheQuadraticWay(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 500 {
		values := make([]int, rng.IntN(15))
		ending, want := make([]int, len(values)), 0
		for i := range values {
			values[i], ending[i] = rng.IntN(10), 1
			for j := range i {
				if values[j] < values[i] {
					ending[i] = max(ending[i], ending[j]+1)
				}
			}
			want = max(want, ending[i])
		}
		got, last := 0, -1
		for i, member := range Members(values) {
			if member {
				if values[i] <= last {
					t.Fatalf("the members of %v do not increase", values)
				}
				got, last = got+1, values[i]
			}
		}
		if got != want {
			t.Fatalf("%v has %d members, want %d", values, got, want)
		}
	}
}
