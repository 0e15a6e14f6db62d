package dictionary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/internal/css"
	"github.com/collyheal/collyheal/robust/internal/outline"
)

// A restyling puts one name in the place of another wherever that stands. So an old name and a new one belong together
// if the same elements have them, and a few elements that were paired wrongly do not matter. Such a renaming also
// serves the elements that no old page had. Of names that always stand together, the order tells which is which.

// A couple is an old name and a new one that some pair has.
type couple struct {
	old, new string
	// together and inOrder weigh the pairs that have both, and those that have both at the same position.
	together, inOrder float32
	pairs             int
	likeness          float32
}

// leastTogether is the share of their pairs that two names must have in common.
const leastTogether = 0.5

// oneToOne votes for the couples, the likeliest first, so that each name is in one at most.
func (c *Comparison) oneToOne(pairs []pair, cl *claims) (votes Dictionary) {
	couples, weights := c.couples(pairs, cl)
	for _, k := range couples {
		const orderWeight = 0.1
		k.likeness = k.together / (weights[k.old] + weights[k.new] - k.together)
		k.likeness *= 1 + orderWeight*k.inOrder/k.together
	}
	slices.SortStableFunc(couples, func(a, b *couple) int { return cmp.Compare(b.likeness, a.likeness) })
	taken := map[string]bool{}
	for _, k := range couples {
		if k.likeness < leastTogether || taken[k.old] || taken[k.new] {
			continue
		}
		taken[k.old], taken[k.new] = true, true
		sureness := min(1, k.likeness) * k.together / float32(k.pairs)
		renaming := Renaming{Is: css.TestFor(k.new), Was: Loss{Name: k.old}}
		votes = append(votes, Entry{Renaming: renaming, Support: max(leastSupport, supportOf(sureness, k.pairs)), OneToOne: true})
	}
	return votes
}

// couples returns the couples that some pairs have, and the weight of the pairs that have each name.
// Elements of one part that have the same new names count once.
func (c *Comparison) couples(pairs []pair, cl *claims) (couples []*couple, weights map[string]float32) {
	weights = map[string]float32{}
	known := map[[2]string]*couple{}
	for _, p := range pairs {
		counted := map[string]bool{}
		for _, n := range p.nodes {
			started := c.startedNames(p.part, n)
			markup := strings.Join(started, " ")
			if counted[markup] {
				continue
			}
			counted[markup] = true
			stopped := c.lostNames(p.part, n)
			weight := c.match.Found[n].Score
			for _, name := range slices.Concat(stopped, started) {
				weights[name] += weight
			}
			for _, old := range stopped {
				if _, isClaimed := cl.of[Loss{Name: old}][n]; !isClaimed {
					continue
				}
				olds, news := ofAttribute(stopped, attributeOf(old)), ofAttribute(started, attributeOf(old))
				for position, name := range news {
					if outline.IsItemsOwn(name) && !outline.IsItemsOwn(old) {
						continue
					}
					k := known[[2]string{old, name}]
					if k == nil {
						k = &couple{old: old, new: name}
						known[[2]string{old, name}] = k
						couples = append(couples, k)
					}
					k.pairs++
					k.together += weight
					if position == slices.Index(olds, old) {
						k.inOrder += weight
					}
				}
			}
		}
	}
	return couples, weights
}

func ofAttribute(names []string, key string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return attributeOf(name) != key })
}
