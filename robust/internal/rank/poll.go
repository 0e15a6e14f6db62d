package rank

import (
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Scope is a page without labels, or a row of one.
type Scope struct {
	Page *read.Page
	expr.Scope
}

// votes weighs the families. A label says most about what a value is, and a position least.
var votes = [...]float64{byStructure: 0.6, byName: 1, byLabel: 1.2}

// dissentDoubt is for a candidate that is outvoted in every scope. It is more than any robustness makes up for.
const dissentDoubt = 2

// Poll doubts each candidate by the share of some scopes in which it reads something else than most of those for its copy.
// The candidates of a family share one vote. It returns what those for the first copy agree on in each scope.
func (contest *Contest) Poll(scopes []Scope) (agreed [][]read.Item) {
	type reading struct {
		copy  int
		texts schema.Hash
	}
	members := map[family]float64{}
	for _, c := range contest.Candidates {
		members[c.family()]++
	}
	for _, in := range scopes {
		tally := map[reading]float64{}
		readings := make([]reading, len(contest.Candidates))
		items := make([][]read.Item, len(readings))
		for i, c := range contest.Candidates {
			items[i] = c.Read(in.Page, in.Scope)
			one, alone := read.One(items[i])
			if !contest.List && alone {
				items[i] = one
			}
			readings[i] = reading{c.Copy, schema.Fresh}
			for _, item := range items[i] {
				readings[i].texts = readings[i].texts.Add(item.Text).Mix(1)
			}
			if contest.List || len(items[i]) <= 1 { // several values are never the answer for one
				tally[readings[i]] += votes[c.family().grip] / members[c.family()]
			}
		}
		winners := map[int]int{} // for each copy, a candidate whose reading has most votes
		for i, r := range readings {
			if best, known := winners[r.copy]; !known || tally[r] > tally[readings[best]] {
				winners[r.copy] = i
			}
		}
		for i, c := range contest.Candidates {
			if readings[i] != readings[winners[c.Copy]] {
				c.Doubt += dissentDoubt / float64(len(scopes))
			}
		}
		agreed = append(agreed, items[winners[readings[0].copy]])
	}
	return agreed
}
