package treeedit

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/collyheal/collyheal/models/treeedit/internal/transducer"
)

// evidence is what training keeps of its pairs, so that it holds one pair's pages at a time.
type evidence struct {
	minSites int
	omit     func(trait string) bool

	pairs  []pairEvidence
	traits []traitEvidence
	ids    map[trait]int32
	// rows has the traits of each distinct subject of each pair, and trials what became of them.
	rows   []row
	trials [events][]trial
	counts counts
}

type pairEvidence struct {
	site     string
	skeleton *transducer.Pair
	weight   float64
}

type traitEvidence struct {
	trait
	sites map[string]bool // up to as many as are asked for
}

// A row stands for all the subjects of one pair that have the same traits.
type row struct {
	pair int32
	// hash marks a generated name. Those change with any build, and say nothing of its severity.
	hash   bool
	label  string
	traits []int32
}

type trial struct {
	row int32
	// share is how often the event happened. The weight is the root of how often it could
	// have: subjects that look the same on one page seldom have fates of their own.
	share, weight float32
}

// fullWeight is the number of distinct subjects past which a page counts no more.
const fullWeight = 2000

func (ev *evidence) add(site string, r *revision) {
	first := len(ev.rows)
	var outcomes []outcome
	at := map[string]int{}
	var ids []int32
	var key []byte
	for s, traits := range r.old.subjects() {
		o := r.outcome(s)
		ids = ids[:0]
		key = append(key[:0], byte(s.kind))
		for _, t := range traits {
			if storable(t) {
				id := ev.intern(t, site)
				ids = append(ids, id)
				key = binary.AppendUvarint(key, uint64(id))
			}
		}
		i, seen := at[string(key)]
		if !seen {
			i = len(outcomes)
			at[string(key)] = i
			outcomes = append(outcomes, outcome{})
			ev.rows = append(ev.rows, row{
				pair: int32(len(ev.pairs)), hash: slices.Contains(traits, trait{"look", "generated"}),
				label: strings.Clone(labelOf(r.old.Tag(s.nodes[0]))), traits: slices.Clone(ids),
			})
		}
		for e, t := range o {
			outcomes[i][e].hits += t.hits
			outcomes[i][e].trials += t.trials
		}
	}
	for i := range outcomes {
		for e, t := range outcomes[i] {
			if t.trials > 0 {
				ev.trials[e] = append(ev.trials[e], trial{int32(first + i), t.hits / t.trials, float32(math.Sqrt(float64(t.trials)))})
			}
		}
	}
	ev.counts.add(r)
	ev.pairs = append(ev.pairs, pairEvidence{site, r.skeleton(), min(1, fullWeight/float64(len(outcomes)+1))})
}

// storable reports whether a trait comes back from a file as it went in, and reads well there.
func storable(t trait) bool {
	text := t.kind + t.value
	printable := utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
	return printable && len(text) <= maxName && !strings.Contains(t.kind, "=")
}

func (ev *evidence) intern(t trait, site string) int32 {
	id, known := ev.ids[t]
	if !known {
		t = trait{strings.Clone(t.kind), strings.Clone(t.value)} // lets go of the page
		id = int32(len(ev.traits))
		ev.ids[t] = id
		ev.traits = append(ev.traits, traitEvidence{t, map[string]bool{}})
	}
	if sites := ev.traits[id].sites; len(sites) < ev.minSites {
		sites[site] = true
	}
	return id
}

// mayLearn reports whether the model may have a weight for a trait.
func (ev *evidence) mayLearn(t traitEvidence) bool {
	return len(t.sites) >= ev.minSites && (ev.omit == nil || !ev.omit(t.String()))
}

// balance shares the pairs' weight among the sites by the root of how many each has, so that
// one long history does not drown the rest.
func (ev *evidence) balance() {
	pairs := map[string]float64{}
	for _, p := range ev.pairs {
		pairs[p.site]++
	}
	roots := 0.0
	for _, p := range ev.pairs {
		roots += 1 / math.Sqrt(pairs[p.site])
	}
	for i := range ev.pairs {
		p := &ev.pairs[i]
		p.weight *= float64(len(ev.pairs)) / roots / math.Sqrt(pairs[p.site])
		p.skeleton.Weight = p.weight
	}
}
