package treeedit

import (
	"math"
	"math/rand/v2"
)

// dice decide the events of one future. A request has only about a hundred futures, and with
// independent draws the best of some hundred wrappers would be the luckiest. So its dice form a
// Latin hypercube (McKay, Beckman and Conover, 1979): each future alone is a fair draw from the
// model, but an event of probability p happens in all but exactly p of the futures of a severity.
//
// A roll depends only on the event's key. Events that share one therefore go together, and a class
// has the same fate on every page of the request.
type dice struct {
	severity int
	salt     uint64
	// strata has the future's place among those of its severity in each of several shuffles, as
	// a fraction of 2³². A key picks a shuffle and turns it by an offset.
	strata [shuffles]uint32
}

const shuffles = 128

// newDice returns the dice of count futures. Severities come in the given shares, and so evenly
// spread that any run of futures is a fair sample.
func newDice(count int, shares [severities]float64, seed uint64) []dice {
	rng := rand.New(rand.NewPCG(seed, 0))
	all := make([]dice, count)
	groups := [severities][]*dice{}
	at := rng.Float64()
	for i := range all {
		at = math.Mod(at+math.Phi, 1)
		d := &all[i]
		for left := at - shares[0]; left >= 0 && d.severity < severities-1; left -= shares[d.severity] {
			d.severity++
		}
		groups[d.severity] = append(groups[d.severity], d)
	}
	for _, group := range groups {
		salt := rng.Uint64()
		for _, d := range group {
			d.salt = salt
		}
		for shuffle := range shuffles {
			for i, place := range rng.Perm(len(group)) {
				group[i].strata[shuffle] = uint32(uint64(place) << 32 / uint64(len(group)))
			}
		}
	}
	return all
}

// beats reports whether the event with the key happens, at the given odds.
func (d *dice) beats(key uint64, odds float32) bool {
	return odds > 0 && d.roll(key)*(1+odds) < odds
}

// roll returns a number in (0, 1).
func (d *dice) roll(key uint64) float32 {
	h := mix(key ^ d.salt)
	return float32((d.strata[h%shuffles]+uint32(h>>32))>>8|1) / (1 << 24)
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// keyOf hashes some strings to a key.
func keyOf(parts ...string) uint64 {
	const prime = 1099511628211 // FNV's
	var key uint64
	for _, part := range parts {
		for i := range min(len(part), 4*maxName) {
			key = (key ^ uint64(part[i])) * prime
		}
		key = mix(key + 1)
	}
	return key
}
