package mdl

import "maps"

// An Option changes how pages are tokenised or how patterns are scored.
type Option func(*settings)

type settings struct {
	alphabet Alphabet
	weights  map[string]float64
	alpha    float64
}

func newSettings(options []Option) settings {
	s := settings{alpha: 1}
	for _, option := range options {
		option(&s)
	}
	return s
}

// WithAlphabet chooses the tokens. The default is [Modern].
func WithAlphabet(a Alphabet) Option { return func(s *settings) { s.alphabet = a } }

// WithWeights says how much tokens count in a pattern's score, by their spelling in the
// [Alphabet]. A token that is not named weighs 1.
func WithWeights(weights map[string]float64) Option {
	weights = maps.Clone(weights)
	return func(s *settings) { s.weights = weights }
}

// WithAlpha sets α, which is what a pattern scores for each token of its length. The default is 1.
func WithAlpha(alpha float64) Option { return func(s *settings) { s.alpha = alpha } }
