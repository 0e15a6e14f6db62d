package treeedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/models/treeedit/internal/transducer"
)

// The causes when [Parse] fails.
var (
	ErrDamaged     = errors.New("damaged tree-edit model file")
	ErrNewerFormat = errors.New("tree-edit model file is from a newer version of collyheal")
)

const (
	modelName = "tree-edit"
	format    = 1
	// maxFileBytes is a hundred times the default model.
	maxFileBytes = 16 << 20
)

type header struct {
	Model  string `json:"model"`
	Format int    `json:"format"`
}

type file struct {
	header
	Severities []float64            `json:"severities"`
	Tags       *transducer.Params   `json:"tags"`
	Events     map[string]fileEvent `json:"events"`
}

type fileEvent struct {
	Base   []float64          `json:"base"`
	Traits map[string]float64 `json:"traits,omitempty"`
}

// Bytes returns the model as a file for [Parse]: indented JSON, the same bytes for the same model.
func (m *Model) Bytes() []byte {
	f := file{header{modelName, format}, m.rates.shares[:], m.tags, map[string]fileEvent{}}
	for e, name := range eventNames {
		traits := map[string]float64{}
		for t, weights := range m.rates.weights {
			if weights[e] != 0 {
				traits[t.String()] = weights[e]
			}
		}
		f.Events[name] = fileEvent{m.rates.bases[e][:], traits}
	}
	data, err := json.MarshalIndent(f, "", "\t")
	if err != nil { // only for a number that is not finite, and a Model has none
		panic("treeedit: " + err.Error())
	}
	return append(data, '\n')
}

// Parse reads the file of a trained model.
func Parse(data []byte) (*Model, error) {
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%w: it has more than %d MiB", ErrDamaged, maxFileBytes>>20)
	}
	var f file
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &f)
	switch {
	case f.Model == modelName && f.Format > format:
		return nil, fmt.Errorf("%w: its format is %d, and this version reads %d", ErrNewerFormat, f.Format, format)
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	case f.Model != modelName || f.Format < 1:
		return nil, fmt.Errorf(`%w: it does not say "model": %q and a format, as what "collyheal train" writes does`, ErrDamaged, modelName)
	}
	r, err := f.rates()
	if err == nil {
		err = checkTags(f.Tags)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return newModel(f.Tags, r), nil
}

// maxWeight is far beyond any log-odds that training finds.
const maxWeight = 100

func (f *file) rates() (rates, error) {
	r := rates{weights: map[trait]*[events]float64{}}
	if len(f.Severities) != severities || !isDistribution(f.Severities) {
		return r, fmt.Errorf(`"severities" must be %d shares that sum to 1`, severities)
	}
	r.shares = [severities]float64(f.Severities)
	for _, name := range slices.Sorted(maps.Keys(f.Events)) {
		if !slices.Contains(eventNames[:], name) {
			return r, fmt.Errorf("there is no event %q", name)
		}
	}
	tooLarge := func(weight float64) bool { return math.Abs(weight) > maxWeight }
	for e, name := range eventNames {
		stated := f.Events[name]
		if len(stated.Base) != severities {
			return r, fmt.Errorf("the event %q must have a base of %d numbers", name, severities)
		}
		if slices.ContainsFunc(slices.AppendSeq(slices.Clone(stated.Base), maps.Values(stated.Traits)), tooLarge) {
			return r, fmt.Errorf("the event %q has a number beyond ±%d", name, maxWeight)
		}
		r.bases[e] = [severities]float64(stated.Base)
		for text, weight := range stated.Traits {
			kind, value, found := strings.Cut(text, "=")
			if !found {
				return r, fmt.Errorf(`the event %q has a trait without "="`, name)
			}
			r.set(trait{kind, value}, event(e), weight)
		}
	}
	return r, nil
}

func checkTags(p *transducer.Params) error {
	switch {
	case p == nil:
		return errors.New(`"tags" is missing`)
	case !isChance(p.Stop) || !isChance(p.Adopt) || !areChances(slices.Collect(maps.Values(p.Del))):
		return errors.New(`"stop", "adopt" and "del" must lie between 0 and 1`)
	case !isDistribution(slices.Collect(maps.Values(p.Ins))):
		return errors.New(`"ins" must be chances that sum to 1`)
	}
	for _, label := range slices.Sorted(maps.Keys(p.Sub)) {
		if !isDistribution(slices.Collect(maps.Values(p.Sub[label]))) {
			return fmt.Errorf(`"sub" of %q must be chances that sum to 1`, label)
		}
	}
	return nil
}

func isChance(p float64) bool { return 0 <= p && p <= 1 }

func areChances(all []float64) bool {
	return !slices.ContainsFunc(all, func(p float64) bool { return !isChance(p) })
}

// isDistribution allows for rounding, and for the least chances having been left out.
func isDistribution(chances []float64) bool {
	const tolerance = 0.02
	sum := 0.0
	for _, p := range chances {
		sum += p
	}
	return areChances(chances) && math.Abs(sum-1) < tolerance
}

// Training rounds its results and leaves out those that make no difference. That keeps the
// file short, and hides the last bits, in which the arithmetic of two machines may differ.
const (
	leastChance = 2e-4
	leastWeight = 0.1
)

func roundChance(p float64) float64 { return math.Round(1e5*p) / 1e5 }

func roundWeight(weight float64) float64 {
	return math.Round(100*min(max(weight, -maxWeight), maxWeight)) / 100
}

// roundChances also leaves out the least ones.
func roundChances(chances map[string]float64) {
	for label, p := range chances {
		chances[label] = roundChance(p)
		if p < leastChance {
			delete(chances, label)
		}
	}
}

// round changes a model that is not yet in use.
func (m *Model) round() {
	m.tags.Stop, m.tags.Adopt = roundChance(m.tags.Stop), roundChance(m.tags.Adopt)
	for label, p := range m.tags.Del {
		m.tags.Del[label] = roundChance(p)
	}
	roundChances(m.tags.Ins)
	for _, row := range m.tags.Sub {
		roundChances(row)
	}
	for severity, share := range m.rates.shares {
		m.rates.shares[severity] = roundChance(share)
		for e := range events {
			m.rates.bases[e][severity] = roundWeight(m.rates.bases[e][severity])
		}
	}
	for _, weights := range m.rates.weights {
		for e, weight := range weights {
			weights[e] = roundWeight(weight)
			if math.Abs(weight) < leastWeight {
				weights[e] = 0
			}
		}
	}
}
