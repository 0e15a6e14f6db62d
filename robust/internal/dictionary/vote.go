package dictionary

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/outline"
)

// Votes returns what the page says of the entries of a dictionary, and the new ones that it needs.
// Where little has changed, it speaks only of the parts that the dictionary has, and of those within them.
func (c *Comparison) Votes(known Dictionary) Dictionary {
	pairs := c.pairs(func(t *outline.Part) bool {
		return slices.ContainsFunc(known, func(e Entry) bool { return e.Was.Name != "" && slices.Contains(t.AllNames(), e.Was.Name) })
	})
	cl := c.claimsOf(pairs...)
	c.claimWrappers(cl, pairs...)
	var votes Dictionary
	if c.Extent == Restyled {
		votes = c.oneToOne(pairs, cl)
	}
	b := newBallot(c, cl)
	b.settle(known.With(votes).InUse(c.page.has))
	for _, e := range known {
		isVotedFor := e.OneToOne && slices.ContainsFunc(votes, func(vote Entry) bool { return vote.Renaming == e.Renaming })
		if !isVotedFor {
			b.review(e)
		}
	}
	b.describe()
	return append(votes, b.votes...)
}

// A ballot is the votes of one page, as they are cast.
type ballot struct {
	*Comparison
	claims *claims
	votes  Dictionary
	// met has the claims that some entry meets already.
	met map[claim]bool
	// void has the elements whose pairs say nothing, for or against.
	void map[dom.Node]bool
}

// A claim says that an element has a loss.
type claim struct {
	node dom.Node
	loss Loss
}

// claimOf makes one claim of all that are about an element's tag, since it can get only one back.
func claimOf(n dom.Node, l Loss) claim {
	if l.Tag != "" {
		l.Tag = "*"
	}
	return claim{n, l}
}

func newBallot(c *Comparison, cl *claims) *ballot {
	return &ballot{Comparison: c, claims: cl, met: map[claim]bool{}, void: map[dom.Node]bool{}}
}

// settle lets the one-to-one renamings decide the claims that they bear on, since they rest on whole pages and a claim on one element.
// If one gives an element a name that its part never had, the element was paired wrongly, and its claims are void.
func (b *ballot) settle(used Dictionary) {
	for _, e := range used {
		if !e.OneToOne {
			continue
		}
		r := compile(e)
		if r == nil {
			continue
		}
		for n := range b.claims.of[e.Was] {
			b.met[claimOf(n, e.Was)] = true
		}
		for _, n := range b.page.find(r) {
			b.met[claimOf(n, Loss{Wrapper: true})] = true
			if t := b.match.Found[n].Part; t != nil && !t.MayHave(e.Was.Name) {
				b.void[n] = true
			}
		}
	}
}

// A tally is how the elements that a rule finds bear on it.
type tally struct {
	agreed   []dom.Node
	sureness float32 // their mean
	against  int
}

// count tallies the elements that a rule finds. One without a part counts against the rule only
// if isStrict is set, since in a restyling it is mostly one that no old page had.
func (b *ballot) count(r *rule, isStrict bool) (t tally) {
	claimed := b.claims.of[r.Was]
	for _, n := range b.page.find(r) {
		sureness, isClaimed := claimed[n]
		switch {
		case b.void[n] && !r.OneToOne:
		case isClaimed:
			t.agreed = append(t.agreed, n)
			t.sureness += (sureness - t.sureness) / float32(len(t.agreed))
		case isStrict || b.match.Found[n].Part != nil:
			t.against++
		}
	}
	return t
}

// review votes on a known entry, if the page has anything to say about it.
func (b *ballot) review(e Entry) {
	r := compile(e)
	if r == nil {
		return
	}
	isClaimed := len(b.claims.of[e.Was]) > 0
	t := b.count(r, isClaimed && b.Extent != Restyled)
	switch {
	case b.Extent == Slight && len(t.agreed) == 0: // most of the page has not been looked at
	case t.against > len(t.agreed), e.OneToOne && isClaimed && len(t.agreed) == 0:
		e.Support = -oneVote / 2
		b.votes = append(b.votes, e)
	case len(t.agreed) > 0 && !e.OneToOne:
		b.voteFor(e, t)
	}
}

// voteFor votes for an entry, the more strongly the more elements agree. What looks like
// a placeholder on one picture may be its real address, so that needs several pages.
func (b *ballot) voteFor(e Entry, t tally) {
	e.Support = supportOf(t.sureness, len(t.agreed))
	if e.Was.Placeholder != 0 && len(t.agreed) == 1 {
		const pagesNeeded = 3
		e.Support = leastSupport/pagesNeeded + 1
	}
	b.votes = append(b.votes, e)
	for _, n := range t.agreed {
		b.met[claimOf(n, e.Was)] = true
	}
}

func supportOf(sureness float32, elements int) int {
	return int(oneVote * float64(sureness) * (1 + math.Log10(float64(elements))))
}

// describe votes for new entries until all claims are met, the commonest losses first.
func (b *ballot) describe() {
	losses := slices.Clone(b.claims.losses)
	slices.SortStableFunc(losses, func(x, y Loss) int { return cmp.Compare(len(b.claims.of[y]), len(b.claims.of[x])) })
	tried := map[Renaming]tally{}
	for _, l := range losses {
		for _, n := range slices.Sorted(maps.Keys(b.claims.of[l])) {
			if b.met[claimOf(n, l)] || b.void[n] || len(tried) > maxTried {
				continue
			}
			if e, t := b.simplest(n, l, tried); len(t.agreed) > 0 {
				b.voteFor(e, t)
			}
		}
	}
}

// maxTried bounds the selectors that are tried on one page.
const maxTried = 5000

// simplest returns the plainest renaming that finds an element and no objection. Of several, it takes the one that meets most claims.
func (b *ballot) simplest(n dom.Node, l Loss, tried map[Renaming]tally) (best Entry, most tally) {
	for renamings := range b.descriptions(n, l) {
		for _, renaming := range renamings {
			t, isTried := tried[renaming]
			if !isTried {
				t = b.try(renaming)
				tried[renaming] = t
			}
			if len(t.agreed) > len(most.agreed) {
				best, most = Entry{Renaming: renaming}, t
			}
		}
		if len(most.agreed) > 0 {
			break
		}
	}
	return best, most
}

// try returns the tally of a new renaming, or an empty one if the page objects to it.
func (b *ballot) try(renaming Renaming) tally {
	const outvoting = 10 // in a restyling, so many elements outweigh one that was paired otherwise
	r := compile(Entry{Renaming: renaming})
	if r == nil {
		return tally{}
	}
	isLenient := b.Extent == Restyled && len(r.names) > 0
	t := b.count(r, !isLenient)
	outvotes := b.Extent == Restyled && outvoting*t.against <= len(t.agreed)
	if t.against == 0 || outvotes {
		return t
	}
	return tally{}
}
