package collyext

import (
	"io/fs"
	"log/slog"

	"github.com/gocolly/colly/v2"

	"github.com/collyheal/collyheal/collyext/internal/runs"
	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/heal"
)

// An Option changes a setting of [New].
type Option func(*settings)

type settings struct {
	model         change.Model
	store         heal.Store
	isForgetful   bool // the store keeps no history, by the user's choice
	logger        *slog.Logger
	minConfidence float64
	strict        bool
	withholdDoubt bool
	mode          heal.Mode
	frozen        map[string][]string
	bounds        runs.Bounds
	floors        map[string]runs.Floor
	run           string
	setUpFetch    func(*colly.Collector)
}

// WithModel ranks wrappers under model in place of the default tree-edit model.
func WithModel(model change.Model) Option { return func(s *settings) { s.model = model } }

// WithDir keeps each set in NAME.json under dir. The default is "wrappers".
func WithDir(dir string) Option { return WithStore(heal.Dir(dir)) }

// WithFS reads each set from NAME.json in the root of fsys, and keeps changes in memory.
func WithFS(fsys fs.FS) Option {
	store := heal.FS(fsys)
	return func(s *settings) { s.store, s.isForgetful = store, true }
}

// WithStore keeps the sets in any store, such as [heal.Memory] or one on Redis.
func WithStore(store heal.Store) Option { return func(s *settings) { s.store = store } }

// WithLogger logs to logger in place of [slog.Default].
func WithLogger(logger *slog.Logger) Option { return func(s *settings) { s.logger = logger } }

// WithMinConfidence sets the least confidence, from 0 to 1, at which a value is accepted.
// Raising it trades values for fewer wrong ones. Zero means the default.
func WithMinConfidence(least float64) Option { return func(s *settings) { s.minConfidence = least } }

// WithStrict turns every fallback into a failure, for a test that is to notice when a site
// changes. It also stops repairs from being saved, which would hide the change.
func WithStrict() Option { return func(s *settings) { s.strict = true } }

// WithDoubtWithheld gives a callback of [Pages] nothing for a selector whose matches are in doubt, such as
// a column that has moved, and reports a failure. Every page is then checked, where otherwise a sample is.
func WithDoubtWithheld() Option { return func(s *settings) { s.withholdDoubt = true } }

// WithRepair says whether a changed site leads to a new revision ([heal.Repair], the default),
// only to a proposal ([heal.ReportOnly]) or to neither ([heal.Off]). Fallbacks work in every mode.
func WithRepair(mode heal.Mode) Option { return func(s *settings) { s.mode = mode } }

// WithFrozen switches repair off for some fields of the named set.
func WithFrozen(set string, fields ...string) Option {
	return func(s *settings) {
		if s.frozen == nil {
			s.frozen = map[string][]string{}
		}
		s.frozen[set] = append(s.frozen[set], fields...)
	}
}

// WithFetchSetup calls setUp with each clone of the collector by which the extension fetches
// an example. A clone keeps limits, cookies and robots rules, but no callbacks:
// add here the OnRequest that sets your headers. It may be called from any goroutine.
func WithFetchSetup(setUp func(clone *colly.Collector)) Option {
	return func(s *settings) { s.setUpFetch = setUp }
}

// repairMode is off under [WithStrict], since a saved repair would hide the change.
func (s *settings) repairMode() heal.Mode {
	if s.strict && s.mode == heal.Repair {
		return heal.Off
	}
	return s.mode
}
