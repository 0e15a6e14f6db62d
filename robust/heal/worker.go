package heal

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// A shift is one life of the healer's goroutine, from the first work to the last.
type shift struct {
	cancel context.CancelFunc
	nudge  chan struct{}
	done   chan struct{}
	hurry  bool // someone waits, so nothing is put off; guarded by the healer's mu
	cut    bool // it was cancelled; may be read once done is closed
}

// wake sees to it that the goroutine looks for work. It needs mu.
func (h *Healer) wake() {
	if h.shift == nil {
		ctx, cancel := context.WithCancel(context.Background())
		h.shift = &shift{cancel: cancel, nudge: make(chan struct{}, 1), done: make(chan struct{})}
		go h.work(ctx, h.shift)
		return
	}
	select {
	case h.shift.nudge <- struct{}{}:
	default:
	}
}

// cancelGrace is how long Wait gives a model, a fetch or a hook to heed a cancellation.
const cancelGrace = time.Second

// Wait finishes the work in hand, brings the healer and the store up to date with each other
// if it can, and returns when its goroutine has ended. If ctx ends first, Wait cancels that
// work and returns the context's error. The healer can be used again afterwards.
func (h *Healer) Wait(ctx context.Context) error {
	for {
		h.mu.Lock()
		h.inbox.poll = true
		h.wake()
		s := h.shift
		s.hurry = true
		h.mu.Unlock()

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

func (h *Healer) work(ctx context.Context, s *shift) {
	defer close(s.done)
	defer s.cancel()
	for {
		h.deliverEvents()
		h.mu.Lock()
		s.cut = ctx.Err() != nil
		if len(h.events) == 0 && (s.cut || h.inbox.empty() && len(h.lessons.samples) == 0) {
			h.shift = nil
			h.mu.Unlock()
			return
		}
		in := h.inbox
		h.inbox = inbox{}
		taught, ripensIn := h.lessons.take(s.hurry)
		h.mu.Unlock()

		if !in.empty() || len(taught) > 0 {
			if err := protect(func() error { h.attend(ctx, in, taught); return nil }); err != nil {
				h.send(Event{Kind: RepairFailed, Err: err})
			}
		} else if ripensIn > 0 {
			select {
			case <-time.After(ripensIn):
			case <-s.nudge:
			case <-ctx.Done():
			}
		}
	}
}

// attend does one round of work. It starts from the store's set, where the work may be done already.
func (h *Healer) attend(ctx context.Context, in inbox, taught []sample) {
	before := h.Set()
	h.catchUp(ctx)
	if len(taught) > 0 {
		h.study(ctx, taught)
	}
	samples := slices.Concat(in.samples, h.audit(in.audits))
	if len(in.lost) > 0 && h.Set() == before {
		recalled, lost := h.refetch(ctx)
		samples, in.lost = append(samples, recalled...), append(in.lost, lost...)
	}
	if len(samples) > 0 {
		h.repair(ctx, samples, in.lost)
	}
}

func (h *Healer) send(e Event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.queue(e)
}

// queue needs mu. Events wait for the goroutine, so that no hook is called under a lock.
func (h *Healer) queue(e Event) {
	if h.opts.OnEvent != nil {
		e.Name = h.name
		h.events = append(h.events, e)
		h.wake()
	}
}

func (h *Healer) deliverEvents() {
	h.mu.Lock()
	events := h.events
	h.events = nil
	h.mu.Unlock()
	for _, e := range events {
		err := protect(func() error { h.opts.OnEvent(e); return nil })
		if err != nil && e.Err == nil { // a hook that always panics is told once
			h.send(Event{Kind: RepairFailed, Err: fmt.Errorf("the hook for event %q: %w", e.Kind, err)})
		}
	}
}
