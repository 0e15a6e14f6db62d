package collyext

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/collyheal/collyheal/collyext/internal/runs"
	"github.com/collyheal/collyheal/robust/heal"
)

// ErrSuspectRun is the cause of an error from [Extension.Verdict].
var ErrSuspectRun = errors.New("the run looks wrong")

// Bounds say how far a run may differ from earlier ones. Each is a share from 0 to 1.
// Zero means the default, and 1 switches its check off.
type Bounds struct {
	// Fill is by how much a field may be found less often than usual, and by how much the share of refused pages may rise. The default is 0.25.
	Fill float64
	// Size is by how much the number of pages, of items and of rows a page may fall. The default is 0.5.
	Size float64
	// Failed is by how much the share of a field's values that fail may rise, and the share of items that may. The default is 0.02.
	Failed float64
	// Healed is by how much the share of a field's values that needed a fallback may rise. The default is 0.25.
	Healed float64
	// Constant is by how much the share of a field's values that repeat the one before may rise. The default is 0.5.
	Constant float64
}

// WithBounds sets the bounds of [Extension.Verdict].
func WithBounds(bounds Bounds) Option { return func(s *settings) { s.bounds = runs.Bounds(bounds) } }

// Verdict compares this run with the earlier ones in the store. Call it after [Extension.Wait].
// It returns nil if all looks as usual, and otherwise an error that says in a sentence for
// each set what does not. Make that the exit status of a scheduled job.
//
// The run ends here: the pages that follow belong to the next.
func (h *Extension) Verdict(ctx context.Context) error {
	var errs []error
	for _, t := range h.trackers.all() {
		errs = append(errs, t.verdict(ctx))
	}
	h.runPending()
	return errors.Join(errs...)
}

// job is the name under which a crawler's runs are recorded.
const job = "crawl"

// A logbook is what a tracker knows of the stored record of runs.
type logbook struct {
	mu      sync.Mutex
	earlier runs.History
	saved   int64 // the pages of this run that the store knows of
	// ended says that nothing has happened since the last verdict, which is kept.
	ended   bool
	verdict error
}

// resume takes up the earlier runs. Without them, a run is judged by itself.
func (t *tracker) resume(ctx context.Context) {
	earlier, err := runs.Record.Load(ctx, t.store, t.name)
	if errors.Is(err, heal.ErrDamaged) {
		t.trouble(string(heal.MemoryLost), err)
	}
	t.logbook.earlier = earlier
	t.tally.Resume(earlier)
}

// record saves the run so far, so that later ones can be compared with it even if nobody asks for its verdict.
func (t *tracker) record(ctx context.Context) {
	t.logbook.mu.Lock()
	defer t.logbook.mu.Unlock()
	t.logbook.ended = false
	if run := t.tally.Run(job); t.repairMode() == heal.Repair && run.Pages+run.Refused != t.logbook.saved {
		t.save(ctx, run)
	}
}

// save adds a run to the stored record. It needs the logbook's lock.
func (t *tracker) save(ctx context.Context, run runs.Run) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	others, err := runs.Save(ctx, t.store, t.name, run)
	if err == nil {
		t.logbook.earlier = others
		t.logbook.saved = run.Pages + run.Refused
	} else if t.tally.News("", "unrecorded") {
		t.log.Warn("collyheal: the run could not be recorded", "error", err)
	}
}

func (t *tracker) verdict(ctx context.Context) error {
	b := &t.logbook
	b.mu.Lock()
	defer b.mu.Unlock()
	run := t.tally.Run(job)
	if b.ended && run.Pages+run.Refused == 0 {
		return b.verdict
	}
	t.save(ctx, run)
	b.verdict = nil
	if findings := runs.Judge(b.earlier, run, t.bounds); findings != nil {
		b.verdict = fmt.Errorf("collyheal: set %q: %w: %s", t.name, ErrSuspectRun, runs.Sentence(findings))
	}
	b.earlier = b.earlier.With(run)
	b.saved = 0
	b.ended = true
	t.tally.EndRun()
	return b.verdict
}
