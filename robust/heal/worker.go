package heal

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// A worker runs rounds of work on one goroutine, which lives only as long as there is any.
type worker struct {
	name    string
	onEvent func(Event)
	// round does the work in hand, and returns how long the work that it put off may wait. In a hurry, it puts nothing off.
	round func(ctx context.Context, hurry bool) time.Duration

	mu     sync.Mutex
	woken  bool
	events []Event
	shift  *shift
}

// A shift is one life of the goroutine, from the first work to the last.
type shift struct {
	cancel context.CancelFunc
	nudge  chan struct{}
	done   chan struct{}
	hurry  bool // someone waits; guarded by the worker's mu
	cut    bool // it was cancelled; may be read once done is closed
}

// wake sees to it that another round follows.
func (w *worker) wake() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.wakeLocked()
}

func (w *worker) wakeLocked() {
	w.woken = true
	if w.shift == nil {
		ctx, cancel := context.WithCancel(context.Background())
		w.shift = &shift{cancel: cancel, nudge: make(chan struct{}, 1), done: make(chan struct{})}
		go w.work(ctx, w.shift)
		return
	}
	select {
	case w.shift.nudge <- struct{}{}:
	default:
	}
}

// cancelGrace is how long a model, a fetch or a hook is given to heed a cancellation.
const cancelGrace = time.Second

// finish calls prepare, and returns when a round has followed and no work is left. If ctx ends first, it cancels the work.
func (w *worker) finish(ctx context.Context, prepare func()) error {
	for {
		prepare()
		w.mu.Lock()
		w.wakeLocked()
		s := w.shift
		s.hurry = true
		w.mu.Unlock()

		select {
		case <-s.done:
			if !s.cut {
				return nil
			}
		case <-ctx.Done():
			s.cancel()
			select {
			case <-s.done:
			case <-time.After(cancelGrace):
			}
			return ctx.Err()
		}
	}
}

func (w *worker) work(ctx context.Context, s *shift) {
	defer close(s.done)
	defer s.cancel()
	for pause := time.Duration(0); ; {
		w.deliverEvents()
		w.mu.Lock()
		s.cut = ctx.Err() != nil
		idle := !w.woken && pause == 0
		if len(w.events) == 0 && (s.cut || idle) {
			w.shift = nil
			w.mu.Unlock()
			return
		}
		woken, hurry := w.woken, s.hurry
		w.woken = false
		w.mu.Unlock()

		if !woken {
			select {
			case <-time.After(pause):
			case <-s.nudge:
			case <-ctx.Done():
			}
		}
		pause = 0
		if ctx.Err() != nil {
			continue
		}
		if err := protect(func() error { pause = max(0, w.round(ctx, hurry)); return nil }); err != nil {
			w.send(Event{Kind: RepairFailed, Err: err})
		}
	}
}

// send queues an event. Events wait for the goroutine, so that no hook is called under a lock.
func (w *worker) send(e Event) {
	if w.onEvent == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	e.Name = w.name
	w.events = append(w.events, e)
	w.wakeLocked()
}

func (w *worker) deliverEvents() {
	w.mu.Lock()
	events := w.events
	w.events = nil
	w.mu.Unlock()
	for _, e := range events {
		err := protect(func() error { w.onEvent(e); return nil })
		if err != nil && e.Err == nil { // a panic on an error event is dropped, or such a hook would loop for ever
			w.send(Event{Kind: RepairFailed, Err: fmt.Errorf("the hook for event %q: %w", e.Kind, err)})
		}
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
