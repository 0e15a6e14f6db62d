package collyext

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/collyheal/collyheal/collyext/internal/runs"
	"github.com/collyheal/collyheal/collyext/internal/tally"
	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/unstable"
)

// ErrSuspectRun is the cause of an error from [Extension.Verdict].
var ErrSuspectRun = errors.New("the run looks wrong")

// Bounds say how far a run may differ from earlier ones. Each is a share from 0 to 1.
// Zero means the default, and 1 switches its check off.
type Bounds struct {
	// Fill is by how much a field may be found less often than usual. It is also by how much the share of
	// refused pages may rise, and that of a field's values which are blank or zero. The default is 0.25.
	Fill float64
	// Size is by how much the number of pages, of items and of rows a page may fall. The default is 0.5.
	Size float64
	// Failed is by how much the share of a field's values that fail may rise, and the share of items that may. The default is 0.02.
	Failed float64
	// Healed is by how much the share of a field's values that needed a fallback may rise. The default is 0.25.
	Healed float64
	// Constant is by how much the share of a field's values that repeat the one before may rise, and that of such pages,
	// and that of its amounts in one currency. It is also by how much a field of numbers may have fewer of them.
	// The default is 0.5. At 1, amounts may also become ten times larger or smaller.
	Constant float64
}

// WithBounds sets the bounds of [Extension.Verdict].
func WithBounds(bounds Bounds) Option { return func(s *settings) { s.bounds = runs.Bounds(bounds) } }

// A Floor is the least that a run must have, whatever earlier ones had. A zero asks for nothing.
type Floor struct {
	// Pages must be read, and Items delivered. Only [Learn] and [Load] deliver items.
	Pages, Items int
	// Found has, by a field's name, the share of the items that must have it.
	Found map[string]float64
}

// WithFloor has [Extension.Verdict] hold each run of the named set to a floor. It suits a job that keeps no history.
func WithFloor(set string, floor Floor) Option {
	return func(s *settings) {
		if s.floors == nil {
			s.floors = map[string]runs.Floor{}
		}
		s.floors[set] = runs.Floor(floor)
	}
}

// WithRun names the run, for instance by its date. Workers that share a store and give the same name add up
// to one run. Each calls [Extension.Wait], and one calls [Extension.Verdict] when all are done. That ends the run,
// so workers that start later with the same name make a new one.
func WithRun(name string) Option { return func(s *settings) { s.run = name } }

// Verdict compares this run with the good ones in the store. Call it after [Extension.Wait].
// It returns nil if all looks as usual, and otherwise an error that says in a sentence for
// each set what does not. Make that the exit status of a scheduled job.
//
// A loss is reported until it ends, or until "collyheal status --accept" makes it the standard.
// A store in which the runs cannot be read or saved gives an error too.
//
// The run ends here: the pages that follow belong to the next.
func (h *Extension) Verdict(ctx context.Context) error {
	var errs []error
	for _, t := range h.trackers.all() {
		errs = append(errs, t.verdict(ctx))
	}
	for _, name := range slices.Sorted(maps.Keys(h.floors)) {
		if h.named(name) == nil {
			errs = append(errs, suspect(name, "it has a floor, but no set of that name was read"))
		}
	}
	h.runPending()
	return errors.Join(errs...)
}

func suspect(set string, faults ...string) error {
	return fmt.Errorf("collyheal: set %q: %w: %s", set, ErrSuspectRun, unstable.CleanURL(runs.Sentence(faults)))
}

// job is the name under which a crawler's runs are recorded.
const job = "crawl"

// A logbook is what a tracker knows of the stored record of runs.
type logbook struct {
	mu sync.Mutex
	*runs.Book
	// nameOf gives a field's name in the counts, from its path in the set. It is nil where the set has no labelled examples.
	nameOf func(path []string) string
	// ended says that nothing has happened since the last verdict, which is kept.
	ended   bool
	verdict error
}

// resume takes up the earlier runs.
func (t *tracker) resume(ctx context.Context) {
	book, err := runs.Open(ctx, t.store, t.name)
	if errors.Is(err, heal.ErrDamaged) {
		t.trouble(string(heal.MemoryLost), err)
	}
	t.logbook.Book = book
	t.tally.Resume(book.History)
}

// record saves the run so far, so that later ones can be compared with it even if nobody asks for its verdict.
func (t *tracker) record(ctx context.Context) {
	t.logbook.mu.Lock()
	defer t.logbook.mu.Unlock()
	t.logbook.ended = false
	isWanted := t.repairMode() == heal.Repair || t.run != ""
	if run := t.tally.Run(job); isWanted && !t.logbook.Has(run) {
		t.save(ctx, run)
	}
}

// save adds this process's counts to the stored record, and returns the whole run. It needs the logbook's lock.
func (t *tracker) save(ctx context.Context, own runs.Run) runs.Run {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	standard := runs.Standard{Bounds: t.bounds, Floor: t.floors[t.name]}
	if t.logbook.nameOf != nil {
		standard.Examples = tally.Examples(t.healer.Set(), t.logbook.nameOf)
	}
	own.ID = cmp.Or(t.run, own.ID)
	whole, err := t.logbook.Save(ctx, own, standard)
	if err != nil && t.tally.News("", "unrecorded") {
		t.log.Warn("collyheal: the run could not be recorded", "error", err)
	}
	return whole
}

func (t *tracker) verdict(ctx context.Context) error {
	b := &t.logbook
	b.mu.Lock()
	defer b.mu.Unlock()
	own := t.tally.Run(job)
	if b.ended && own.Pages+own.Refused == 0 {
		return b.verdict
	}
	b.verdict, own.Ended = nil, true
	if faults := t.save(ctx, own).Faults(); faults != nil {
		b.verdict = suspect(t.name, faults...)
	}
	if len(b.History) == 1 && !t.isForgetful {
		t.log.Warn("collyheal: no earlier run is on record to compare with; keep the set's working data for the next")
	}
	b.ended = true
	b.EndRun()
	t.tally.EndRun()
	return b.verdict
}
