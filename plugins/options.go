package plugins

import "time"

// An Option is a setting of [Open].
type Option func(*settings)

type settings struct {
	args      []string
	modelFile string
	checksum  string
	timeout   time.Duration
}

// WithModelFile sends a trained model, such as "collyheal train" writes, with every
// request that has no Params of its own. The file is read once, by [Open].
func WithModelFile(path string) Option { return func(s *settings) { s.modelFile = path } }

// WithChecksum runs the program only if this is its SHA-256, in hexadecimal.
// It is checked at every start.
func WithChecksum(sha256 string) Option { return func(s *settings) { s.checksum = sha256 } }

// WithTimeout limits the plugin's start and each call. Without it, the start may take 10 s,
// and a call 20 s and 2 s more for each million nodes in the futures that it asks for.
func WithTimeout(limit time.Duration) Option { return func(s *settings) { s.timeout = limit } }

// WithArgs passes arguments to the program. With them a program can be its own plugin:
// it opens [os.Executable], and calls [Serve] when it sees the arguments.
func WithArgs(args ...string) Option { return func(s *settings) { s.args = args } }
