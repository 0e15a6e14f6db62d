package treeedit

import (
	"strings"

	"github.com/collyheal/collyheal/models/treeedit/internal/transducer"
)

// Untrained returns a model whose rates were chosen by hand. [Default] was trained from it.
func Untrained() *Model { return newModel(untrainedTags(), untrainedRates()) }

func untrainedTags() *transducer.Params {
	tags := append(strings.Fields(commonTags), otherTag, transducer.Text)
	p := &transducer.Params{
		Stop: 0.97, Adopt: 0.4,
		Del: map[string]float64{}, Ins: map[string]float64{}, Sub: map[string]map[string]float64{},
	}
	total := 0.0 // of Zipf's law, by which tags are inserted and take each other's place
	for rank := range tags {
		total += 1 / float64(rank+1)
	}
	for rank, tag := range tags {
		p.Del[tag] = 0.03
		p.Ins[tag] = 1 / float64(rank+1) / total
	}
	const relabel = 0.02
	for _, from := range tags {
		p.Sub[from] = map[string]float64{from: 1 - relabel}
		for _, to := range tags {
			p.Sub[from][to] += relabel * p.Ins[to]
		}
	}
	return p
}

func untrainedRates() rates {
	r := rates{shares: [severities]float64{0.4, 0.25, 0.2, 0.15}, weights: map[trait]*[events]float64{}}
	for e, chances := range [events][severities]float64{
		removed:       {0.003, 0.02, 0.05, 0.1},
		lifted:        {0.0005, 0.003, 0.01, 0.04},
		shifted:       {0.002, 0.01, 0.02, 0.05},
		twinned:       {0.01, 0.02, 0.03, 0.03},
		classAdded:    {0.005, 0.03, 0.1, 0.3},
		insertedAlike: {0.4, 0.4, 0.4, 0.4},
		diverged:      {0.005, 0.02, 0.05, 0.1},
		reworded:      {0.01, 0.04, 0.1, 0.2},
		classLost:     {0.01, 0.08, 0.35, 0.85},
		attrLost:      {0.02, 0.1, 0.3, 0.7},
		attrDropped:   {0.1, 0.3, 0.5, 0.7},
		stemKept:      {0.6, 0.5, 0.3, 0.1},
		echoed:        {0.005, 0.02, 0.05, 0.1},
		dataLost:      {0.02, 0.1, 0.3, 0.8},
		typeLost:      {0.005, 0.02, 0.05, 0.15},
		typeEchoed:    {0.005, 0.01, 0.02, 0.05},
		keyLost:       {0.005, 0.02, 0.05, 0.1},
	} {
		for severity, chance := range chances {
			r.bases[e][severity] = logit(chance)
		}
	}
	for _, e := range []event{deleted, relabelled, insertedIn, insertedAfter} {
		r.bases[e] = [severities]float64{-2.5, -0.5, 0.7, 2} // on top of the transducer's
	}
	for _, e := range []event{classLost, attrLost} {
		r.set(trait{"look", "generated"}, e, 2.5)
		r.set(trait{"look", "coded"}, e, 1.5)
		r.set(trait{"look", "serial"}, e, 1.5)
		r.set(trait{"look", "sized"}, e, 0.5)
	}
	for name, weight := range map[string]float64{"property": -4, "name": -3, "type": -3, "rel": -2, "content": -1.5, "itemprop": -1.5, "id": -0.5} {
		r.set(trait{"attribute", name}, attrLost, weight)
	}
	for _, t := range []trait{{"share of text", "64+"}, {"share of text", "256+"}, {"is", "around the h1"}} {
		r.set(t, removed, -2)
	}
	r.set(trait{"tag", "h1"}, relabelled, -1.5)
	r.set(trait{"is", "around text"}, deleted, -1)
	r.set(trait{"text", "label"}, reworded, -0.7)
	return r
}
