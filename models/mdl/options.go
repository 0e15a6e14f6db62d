package mdl

// An Option changes how pages are tokenised or how patterns are scored.
type Option func(*settings)

type settings struct {
	alphabet Alphabet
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

// WithAlpha sets α, which is what a pattern scores for each token of its length. The default is 1.
func WithAlpha(alpha float64) Option { return func(s *settings) { s.alpha = alpha } }
