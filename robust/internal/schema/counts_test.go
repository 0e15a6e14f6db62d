package schema

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"
)

// naiveChange compares a sighting with earlier ones, by counting them anew.
func naiveChange(earlier []Marks, sighting Marks) (c Change) {
	times := map[Mark]int{}
	for _, m := range slices.Concat(earlier...) {
		times[m]++
	}
	for _, m := range sighting {
		if times[m] == 0 {
			c.Gained++
		}
	}
	for m, n := range times {
		switch isConstant := float64(n)/float64(len(earlier)) >= 0.9; {
		case isConstant && sighting.Has(m):
			c.Kept++
		case isConstant:
			c.Lost++
		}
	}
	return c
}

func TestCountsAgreeWithCountingAnew(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var counts Counts
		var earlier []Marks
		changes := 0
		for range random.IntN(30) {
			var sighting Marks
			for m := range Mark(10) {
				if random.IntN(30) >= int(m*m)/3 { // the low marks are all but constant
					sighting = append(sighting, m)
				}
			}
			want := naiveChange(earlier, sighting)
			if got := counts.Compare(sighting); got != want {
				t.Fatalf("after %v, %v gives %+v, want %+v", earlier, sighting, got, want)
			}
			if len(earlier) > 0 && want.Gained+want.Lost > 0 {
				changes++
			}
			counts, earlier = stored(t, counts.With(sighting)), append(earlier, sighting)
		}
		if counts.Of != len(earlier) || counts.Changes != changes {
			t.Fatalf("%v has %d changes in %d, want %d", earlier, counts.Changes, counts.Of, changes)
		}
	}
}

// stored returns counts as they come back from a file.
func stored(t *testing.T, c Counts) (back Counts) {
	t.Helper()
	data, err := json.Marshal(c)
	if err == nil {
		err = json.Unmarshal(data, &back)
	}
	if err != nil {
		t.Fatal(err)
	}
	return back
}

func FuzzCounts(f *testing.F) {
	f.Add(`{"of":3,"changes":1,"times":{"1":"AAAB","3":"AAACAAAD"}}`)
	f.Add(`{"of":0,"times":{"-4":"AAAB","7":"AAAB"}}`)
	f.Fuzz(func(t *testing.T, data string) {
		var c Counts
		if json.Unmarshal([]byte(data), &c) != nil {
			return
		}
		if change := c.Compare(c.Seen()); change.Gained != 0 || change.Lost != 0 {
			t.Errorf("its own marks are a change: %+v", change)
		}
		if back := stored(t, c); !slices.Equal(back.Constant(), c.Constant()) {
			t.Errorf("its constant marks were %v, and come back as %v", c.Constant(), back.Constant())
		}
	})
}
