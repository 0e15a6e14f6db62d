package heal

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/collyheal/collyheal/robust"
)

// pollPeriod is how often the store is asked for the revisions of others, as long as pages keep coming.
const pollPeriod = 5 * time.Second

// A Healer extracts with the current revision of one set, and repairs it in the background.
// Goroutines may share it. It runs a goroutine only while it has work, and needs no closing.
type Healer struct {
	store Store
	name  string
	opts  Options

	// A well-read page touches nothing but these, and takes no lock.
	current atomic.Pointer[edition]
	polled  stopwatch
	sampled stopwatch
	wanted  atomic.Int32 // how many well-read pages to copy without waiting for sampleEvery
	streak  atomic.Int64 // how many pages in a row have lost a field

	link link // locked before mu

	mu        sync.Mutex
	inbox     inbox
	lessons   lessons
	witnesses []witness
	fetching  fetchBackoff
	setbacks  map[string]setback // by field
	events    []Event
	shift     *shift

	shelf shelf // belongs to the goroutine
}

// An edition is a set with the paths of its fields and cells.
type edition struct {
	set   *robust.Set
	paths pathTree
}

// New returns a healer for the named set. It has no set until [Healer.Load] or
// [Healer.Install] is called, or one turns up in the background.
func New(store Store, name string, opts Options) *Healer {
	opts.Frozen = slices.Clone(opts.Frozen)
	h := &Healer{store: guardedStore{store}, name: name, opts: opts, setbacks: map[string]setback{}}
	h.shelf.store = h.store
	if opts.Mode == ReportOnly {
		h.shelf.store = Memory()
	}
	h.current.Store(&edition{})
	h.wanted.Store(maxWitnesses)
	h.sampled.reset()
	return h
}

// Load takes up the stored set now, without an event. If there is none, its error matches
// [io/fs.ErrNotExist]. After any error the healer still works, and goes on asking the store.
func (h *Healer) Load(ctx context.Context) error {
	h.link.Lock()
	defer h.link.Unlock()
	return h.reconcile(ctx, silently)
}

// Install puts a newly learnt set to use and saves it in the place of the stored one. But if
// that has the same [robust.Set.Source], it is used instead, with its repairs.
// A failure to save is an event, and the save is tried again later.
func (h *Healer) Install(ctx context.Context, set *robust.Set) {
	h.link.Lock()
	defer h.link.Unlock()
	h.publish(set, silently)
	h.link.stored, h.link.unsaved, h.link.installing = nil, true, true
	h.reportOutage(ctx, h.reconcile(ctx, silently))
}

// Set returns the set in use, or nil if there is none yet.
func (h *Healer) Set() *robust.Set { return h.current.Load().set }

// Extract is [robust.Set.Extract] with the set in use; without one, the result has no fields.
// It notes what the page can teach, and never waits for the store, a fetch or learning.
func (h *Healer) Extract(page robust.Page, opts robust.ExtractOptions) robust.Result {
	set := h.Set()
	if set == nil {
		h.pollEvery(pollPeriod)
		return robust.Result{}
	}
	result := extract(set, page, opts)
	learning := h.opts.Mode != Off && !opts.PrimaryOnly
	if !allWellRead(result) {
		if learning {
			h.noteTrouble(set, page, result)
		}
		h.pollEvery(pollPeriod / 10) // another worker may have the cure
		return result
	}
	h.endStreak()
	if learning && h.takesSample() {
		h.keepWitness(page, foundLabels(result))
	}
	h.pollEvery(pollPeriod)
	return result
}

// extract contains a panic, such as one in the caller's validator, to its page.
func extract(set *robust.Set, page robust.Page, opts robust.ExtractOptions) (result robust.Result) {
	if err := protect(func() error { result = set.Extract(page, opts); return nil }); err != nil {
		return set.Refuse(err.Error())
	}
	return result
}

// protect turns a panic in f into an error.
func protect(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return f()
}

func (h *Healer) pollEvery(period time.Duration) {
	if h.polled.lap(period) {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.inbox.poll = true
		h.wake()
	}
}

// A stopwatch lets one of many goroutines act once in a period. At first, a period has passed.
type stopwatch struct{ started atomic.Pointer[time.Time] }

// lap restarts the watch if period has passed, and reports whether this call did.
func (w *stopwatch) lap(period time.Duration) bool {
	started := w.started.Load()
	if started != nil && time.Since(*started) < period {
		return false
	}
	return w.started.CompareAndSwap(started, new(time.Now()))
}

func (w *stopwatch) reset() { w.started.Store(new(time.Now())) }
