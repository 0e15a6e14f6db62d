package runs

import (
	"context"
	"errors"
	"slices"

	"github.com/collyheal/collyheal/robust/heal"
)

// A Book is one process's view of a set's runs. It is for one goroutine at a time.
type Book struct {
	store heal.Store
	name  string

	// History is as this process last saw it.
	History History
	// before is the history as it was when the present run began.
	before History
	// saved is what of the present run the store has from this process.
	saved Run
	// loss says why the present run has no earlier ones to be compared with, though there were some.
	loss error
}

// Open reads the named set's runs. The book can be used after an error too.
func Open(ctx context.Context, store heal.Store, name string) (*Book, error) {
	history, err := Record.Load(ctx, store, name)
	b := &Book{store: store, name: name, History: history, before: history}
	if errors.Is(err, heal.ErrDamaged) {
		b.loss = err
	}
	return b, err
}

// Has reports whether the store has all of this process's counts of a run.
func (b *Book) Has(run Run) bool { return run.Pages == b.saved.Pages && run.Refused == b.saved.Refused }

// Save stores this process's counts of the present run, and returns that run with its findings.
// Processes that give a run the same ID add to the same run, unless that had ended before they began. If the store fails, that is a finding too.
func (b *Book) Save(ctx context.Context, own Run, s Standard) (whole Run, err error) {
	own.Attempt = b.before.openAttempt(own.ID)
	enter := func(stored History) History {
		if len(stored) == 0 {
			stored = slices.DeleteFunc(slices.Clone(b.History), own.is) // the store has lost them
		}
		return b.entered(stored, own, s)
	}
	history, err := Record.Update(ctx, b.store, b.name, enter)
	if err != nil {
		history = enter(b.History)
	} else {
		b.History, b.saved = history, own
	}
	whole = history[slices.IndexFunc(history, own.is)]
	if err != nil {
		whole.Findings = append(whole.Findings, Finding{Words: "the record of runs could not be read or saved: " + err.Error()})
	}
	return whole, err
}

func (b *Book) entered(h History, own Run, s Standard) History {
	i := slices.IndexFunc(h, own.is)
	if i < 0 {
		h = h.with(own)
		i = len(h) - 1
	} else {
		h = slices.Clone(h)
		h[i].add(b.saved, -1)
		h[i].add(own, 1)
		h[i].Time, h[i].Ended = own.Time, h[i].Ended || own.Ended
	}
	h[i].Findings = s.Judge(h[:i], h[i])
	if b.loss != nil {
		h[i].Findings = append(h[i].Findings, Finding{Words: b.loss.Error()})
	}
	return h
}

// EndRun begins the next run.
func (b *Book) EndRun() { b.before, b.saved, b.loss = b.History, Run{}, nil }
