package score

import (
	"math/bits"
	"slices"

	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// votes say how the wrappers stand to one candidate. A wrapper that selects several gives each a part of its vote.
type votes struct {
	// share is of all the wrappers' weight.
	share                    float64
	byName, byLabel, primary float64
	// copies counts the field's copies whose wrappers select it.
	copies int
}

func (v *votes) join(other votes) {
	v.share = min(1, v.share+other.share)
	v.byName = max(v.byName, other.byName)
	v.byLabel = max(v.byLabel, other.byLabel)
	v.primary = max(v.primary, other.primary)
	v.copies += other.copies
}

// A ballot weighs each wrapper by how rarely it goes wrong. Wrappers that differ only slightly share one vote.
type ballot struct {
	search  *candidate.Search
	weights []float64
	choices [][]*candidate.Candidate // of each wrapper
	total   float64
}

func newBallot(s *candidate.Search, candidates []*candidate.Candidate) *ballot {
	b := &ballot{search: s, weights: make([]float64, len(s.Wrappers)), choices: make([][]*candidate.Candidate, len(s.Wrappers))}
	for _, c := range candidates {
		for _, one := range c.Copies {
			for _, i := range one.Wrappers {
				if !slices.Contains(b.choices[i], c) {
					b.choices[i] = append(b.choices[i], c)
				}
			}
		}
	}
	first := slices.Index(s.Wrappers, s.Primary())
	for i, w := range s.Wrappers {
		twins := float64(len(s.Wrappers)) * read.Share(s.Wrappers, func(other *schema.Wrapper) bool {
			return other == w || other.Copy == w.Copy && w.SharesHook(other)
		})
		b.weights[i] = max(0.1, 1-3*w.Wrong) / twins
		if w.XPath.Positional() {
			b.weights[i] /= 2
		}
		voted, ofThisVariant := len(b.choices[i]) > 0, first <= i && i < first+len(s.Variant.Wrappers)
		b.total += b.weights[i] * read.Bit(voted || ofThisVariant) // those of other variants are expected to fail
	}
	return b
}

func (b *ballot) count(c *candidate.Candidate) (v votes) {
	var copies uint64
	for i, w := range b.search.Wrappers {
		if !slices.Contains(b.choices[i], c) {
			continue
		}
		part := 1 / float64(len(b.choices[i]))
		v.share += part * b.weights[i] / b.total
		copies |= 1 << (w.Copy % 64)
		switch {
		case w.XPath.Positional():
		case w.XPath.Anchored():
			v.byLabel = max(v.byLabel, part)
		case len(w.XPath.Hooks()) > 0 || w.XPath.Foreign():
			v.byName = max(v.byName, part)
		}
		if w == b.search.Primary() {
			v.primary = part
		}
	}
	v.copies = bits.OnesCount64(copies)
	return v
}
