package mdl

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestDrawsAreStratified(t *testing.T) {
	l := newLottery(100, rand.New(rand.NewPCG(1, 2)))
	for range 200 {
		// Independent draws would range from about 0 to 12.
		if futures := slices.Collect(l.draw(0.05)); len(futures) < 3 || len(futures) > 5 {
			t.Fatalf("a change of rate 0.05 happens in the futures %v of 100", futures)
		}
	}
}

func TestChangesComeTogether(t *testing.T) {
	l := newLottery(100, rand.New(rand.NewPCG(1, 2)))
	changes := make([]int, 100)
	for range 1000 {
		for f := range l.draw(0.1) {
			changes[f]++
		}
	}
	if slight, severe := slices.Min(changes), slices.Max(changes); slight > 10 || severe < 300 {
		t.Errorf("futures have from %d to %d changes; want touch-ups and redesigns around a mean of 100", slight, severe)
	}
}
