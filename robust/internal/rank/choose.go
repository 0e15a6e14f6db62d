package rank

import (
	"cmp"
	"slices"
)

// rescuers is how many wrappers are chosen by the futures alone; each copy adds its best to those.
const rescuers = 4

// Choose returns the primary and the runner-ups. Without futures, it takes the shortest first.
func (contest *Contest) Choose() []*Candidate {
	ranked := contest.byScore()
	if ranked[0].outcomes == nil {
		slices.SortStableFunc(ranked, func(a, b *Candidate) int { return cmp.Compare(len(a.Path.String()), len(b.Path.String())) })
	}
	primary := max(0, slices.IndexFunc(ranked, func(c *Candidate) bool { return !c.Second }))
	chosen := []*Candidate{ranked[primary]}
	for len(chosen) < rescuers {
		next := rescuer(ranked, chosen)
		if next == nil {
			break
		}
		chosen = append(chosen, next)
	}
	// A decision needs a way to every copy, by its name and by its label, even where no future called for one.
	for _, c := range ranked {
		standsIn := func(other *Candidate) bool {
			return other.family() == c.family() || other.Copy == c.Copy && c.family().grip == byStructure
		}
		if !slices.ContainsFunc(chosen, standsIn) {
			chosen = append(chosen, c)
		}
	}
	for _, c := range ranked {
		if len(chosen) < rescuers && !slices.ContainsFunc(chosen, c.breaksWith) {
			chosen = append(chosen, c)
		}
	}
	return chosen
}

// rescuer returns the candidate that gains most in the futures that all the chosen lose.
func rescuer(ranked, chosen []*Candidate) (best *Candidate) {
	bestGain := 0.0
	for _, c := range ranked {
		gain := 0.0
		for i, o := range c.outcomes {
			switch {
			case slices.ContainsFunc(chosen, func(other *Candidate) bool { return other.outcomes[i] == right }):
			case o == right:
				gain += 1 - c.Doubt
			case o == wrong:
				gain -= wrongPenalty
			}
		}
		if gain > bestGain {
			best = c
			bestGain = gain
		}
	}
	return best
}

// breaksWith reports whether two candidates read one copy, and rely on the same name or label, or both on none.
func (c *Candidate) breaksWith(other *Candidate) bool {
	haveNoHooks := len(c.Path.Hooks())+len(other.Path.Hooks()) == 0
	return c.Copy == other.Copy && (haveNoHooks || c.Path.SharesHook(other.Path))
}
