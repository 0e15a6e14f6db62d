package heal

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/collyheal/collyheal/robust"
)

// pollPeriod is how often the store is asked for the revisions of others, as long as pages keep coming.
const pollPeriod = 5 * time.Second

// A Healer extracts with the current revision of one set, remembers what its pages show, and repairs it in
// the background. Goroutines may share it. It runs a goroutine only while it has work, and needs no closing.
type Healer struct {
	mode  Mode
	store *guardedStore

	worker   *worker   // runs the rest in the background, and delivers events
	replica  *replica  // keeps the set in use and the stored one the same
	recorder *recorder // keeps the memory
	watch    *watch    // picks the pages that can teach something
	lessons  *lessons  // holds taught pages until they are learnt from
	fetcher  *fetcher  // gets known pages again
	reviser  *reviser  // learns, checks and saves revisions

	polled stopwatch
	poll   atomic.Bool
}

// New returns a healer for the named set. It has no set until [Healer.Load] or
// [Healer.Install] is called, or one turns up in the background.
func New(store Store, name string, opts Options) *Healer {
	h := &Healer{mode: opts.Mode, store: &guardedStore{Store: store}, lessons: &lessons{}}
	store = h.store
	h.worker = &worker{name: name, onEvent: opts.OnEvent, round: h.attend}
	h.replica = &replica{store: store, key: Key{name, Wrappers}, send: h.worker.send, onPublish: h.begin}
	h.replica.current.Store(&edition{})
	h.recorder = &recorder{store: store, name: name, mode: opts.Mode, send: h.worker.send}

	shelf := &shelf{store: store, name: name, report: h.replica.noteOutage}
	if opts.Mode == ReportOnly {
		shelf.store = Memory()
	}
	setbacks := &setbacks{frozen: slices.Clone(opts.Frozen), fields: map[string]setback{}}
	h.watch = newWatch(setbacks)
	h.fetcher = &fetcher{fetch: opts.Fetch, shelf: shelf, watch: h.watch, send: h.worker.send}
	h.reviser = &reviser{opts: opts, replica: h.replica, recorder: h.recorder, shelf: shelf, watch: h.watch, setbacks: setbacks, send: h.worker.send}
	return h
}

// Load takes up the stored set and its memory now, without an event. If there is no set, its error
// matches [io/fs.ErrNotExist]. After any error the healer still works, and goes on asking the store.
func (h *Healer) Load(ctx context.Context) error {
	defer h.polled.reset()
	err := h.replica.load(ctx)
	if err == nil {
		h.recorder.load(ctx)
	}
	return err
}

// Install puts a newly learnt set to use and saves it in the place of the stored one. But if
// that has the same [robust.Set.Source], it is used instead, with its repairs.
// A failure to save is an event, and the save is tried again later.
func (h *Healer) Install(ctx context.Context, set *robust.Set) {
	defer h.polled.reset()
	h.replica.install(ctx, set)
}

// Set returns the set in use, with its memory, or nil if there is none yet.
func (h *Healer) Set() *robust.Set { return h.recorder.inform(h.replica.set()) }

// Extract is [robust.Set.Extract] with the set in use; without one, the result has no fields.
// It notes what the page can teach, and never waits for the store, a fetch or learning.
// A repair heeds the latest validator, and so may call it from another goroutine.
func (h *Healer) Extract(page robust.Page, opts robust.ExtractOptions) robust.Result {
	base := h.replica.set()
	if base == nil {
		h.pollEvery(pollPeriod)
		return robust.Result{}
	}
	set := h.recorder.inform(base)
	result := extract(set, page, opts)
	sound := allWellRead(result)
	if h.mode != Off && !opts.PrimaryOnly {
		recorded := len(opts.Given) == 0 && h.recorder.note(set, page, result)
		if !sound || recorded {
			h.watch.heed(opts)
		}
		if h.note(set, page, result, sound) || recorded {
			h.worker.wake()
		}
	}
	if sound {
		h.pollEvery(pollPeriod)
	} else {
		h.pollEvery(pollPeriod / 10) // another process may have saved a repair
	}
	return result
}

// note passes a page on to those that can use it, and reports whether there is work.
func (h *Healer) note(set *robust.Set, page robust.Page, result robust.Result, sound bool) bool {
	if sound {
		h.fetcher.endStreak()
		h.watch.noteSound(page, result)
		return false
	}
	lost := h.watch.lostFields(result)
	gathered := h.watch.gather(set, page, result, lost)
	needsKnownValues := slices.ContainsFunc(lost, func(field string) bool {
		return failed(result.Fields[field]) || guessed(result.Fields[field])
	})
	if !needsKnownValues {
		h.fetcher.endStreak()
	}
	isCurrent := h.replica.set().Revision() == set.Revision() // a revision made since may read the page
	fetchDue := needsKnownValues && isCurrent && h.fetcher.noteLoss()
	return gathered || fetchDue
}

// Hold keeps the healer from writing to the store until the next [Healer.Wait]. It still repairs the set in use.
func (h *Healer) Hold() { h.store.held.Store(true) }

// Teach offers a page with labels that are known to be right, such as the nodes that a
// crawler's own selectors matched. Call it once for every such page: it is cheap for all but a few.
//
// Fields and cells that the set lacks are learnt from the first three distinct pages that have
// them, or from fewer after a short while or on [Healer.Wait]. Of the other pages a sample is
// checked, and those that the set reads differently count towards a repair.
func (h *Healer) Teach(page robust.Page, labels robust.Labels) {
	e := h.replica.current.Load()
	news := e.paths.lacking(labels)
	enrolled := len(news) > 0 && h.lessons.enrol(page, labels, news, h.reviser.setbacks)
	canAudit := h.mode != Off && e.set != nil
	if enrolled || canAudit && h.watch.noteTaught(page, labels) {
		h.worker.wake()
	} else {
		h.pollEvery(pollPeriod)
	}
}

// Wait finishes the work in hand, brings the healer and the store up to date with each other
// if it can, and returns when its goroutine has ended. If ctx ends first, Wait cancels that
// work and returns the context's error. The healer can be used again afterwards.
func (h *Healer) Wait(ctx context.Context) error {
	h.store.held.Store(false)
	return h.worker.finish(ctx, func() { h.poll.Store(true) })
}

// attend does one round of work, and returns how long the taught pages that are left may wait.
// It first takes up the stored set, since another process may have made the same repair already.
func (h *Healer) attend(ctx context.Context, hurry bool) time.Duration {
	before := h.replica.set()
	samples, audits := h.watch.take()
	taught, ripensIn := h.lessons.take(hurry)
	called := h.fetcher.takeCall()
	if h.poll.Swap(false) || len(samples)+len(audits)+len(taught) > 0 || called {
		h.replica.catchUp(ctx)
		h.reviser.saveDocket(ctx)
		h.polled.reset()
	}
	if len(taught) > 0 {
		h.reviser.study(ctx, taught)
	}
	if h.recorder.grown.Swap(false) {
		h.reviser.correct(ctx)
	}
	for _, s := range audits {
		samples = append(samples, h.watch.audit(h.replica.current.Load(), s)...)
	}
	if called && h.replica.set() == before {
		samples = append(samples, h.fetcher.round(ctx, h.Set())...)
	}
	if len(samples) > 0 {
		h.reviser.repair(ctx, samples)
	}
	if hurry && h.reviser.shelf.unsaved {
		h.reviser.tidy(ctx, func(*pool) {})
	}
	tried, err := h.recorder.save(ctx, hurry)
	if tried {
		h.replica.noteOutage(ctx, remembered, err)
	}
	return ripensIn
}

// begin is called with each new set in use. What went wrong with the one before no longer counts.
func (h *Healer) begin(kind EventKind) {
	h.fetcher.reset()
	h.watch.begin()
	if kind == Updated || kind == silently {
		h.reviser.setbacks.clear()
	}
}

func (h *Healer) pollEvery(period time.Duration) {
	if h.polled.lap(period) {
		h.poll.Store(true)
		h.worker.wake()
	}
}

// extract turns a panic, such as one in the caller's validator, into a refusal of that page.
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
