package labeller

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/unstable"
)

// A trial is what the wrappers of some work make of the pages.
type trial struct {
	// number is raised with each trial that ends.
	number      int
	of          *work
	set         *robust.Set // nil if nothing could be learnt
	fields      []robust.Field
	faults      []error
	results     []robust.Result
	suggestions []unstable.Suggestion
	// progress says what is being done for the next trial, and is empty if this is up to date.
	progress string
}

// retry starts a trial of the present work, in the place of any under way. It needs the lock.
func (s *Session) retry() {
	s.cancel()
	ctx, cancel := context.WithCancel(context.Background())
	w := s.work()
	s.cancel = cancel
	s.trial.progress = "Learning"
	s.announce()
	publish := func(update func()) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if ctx.Err() == nil {
			update()
			s.announce()
		}
	}
	s.running.Go(func() {
		t := s.try(ctx, w, func(progress string) { publish(func() { s.trial.progress = progress }) })
		publish(func() {
			t.number = s.trial.number + 1
			s.trial = t
		})
	})
}

// pagesPerReport spares the browser a new view after every page.
const pagesPerReport = 5

func (s *Session) try(ctx context.Context, w *work, progress func(string)) (t trial) {
	defer func() {
		if cause := recover(); cause != nil { // the labels must outlast a fault of ours
			t = trial{of: w, faults: []error{fmt.Errorf("learning failed: %v", cause)}}
		}
	}()
	t.of = w
	all := examplesOf(s.pages, w.labels)
	labelled := withLabels(all)
	if len(labelled) == 0 {
		return t
	}
	set, err := robust.Learn(ctx, labelled, s.opts.Learn)
	t.faults = leaves(err)
	if set == nil || len(set.Fields()) == 0 {
		return t
	}
	t.set, t.fields = set, set.Fields()
	for i := 0; i < len(all) && ctx.Err() == nil; i++ {
		if i%pagesPerReport == 0 {
			progress(fmt.Sprintf("Reading page %d of %d", i+1, len(all)))
		}
		t.results = append(t.results, set.Extract(all[i].Page, robust.ExtractOptions{}))
	}
	if ctx.Err() == nil {
		t.suggestions = unstable.Suggest(set, all)
	}
	return t
}

// leaves takes joined errors apart.
func leaves(err error) (all []error) {
	joined, ok := err.(interface{ Unwrap() []error })
	switch {
	case err == nil || errors.Is(err, context.Canceled):
		return nil
	case !ok:
		return []error{err}
	}
	for _, one := range joined.Unwrap() {
		all = append(all, leaves(one)...)
	}
	return all
}

// settle returns once the trial is up to date.
func (s *Session) settle(ctx context.Context) error {
	return s.await(ctx, func() bool { return s.trial.progress == "" })
}

// value returns what the wrappers read for a field on a page.
func (t *trial) value(page int, field string) robust.Value {
	if page >= len(t.results) {
		return robust.Value{}
	}
	return t.results[page].Fields[field]
}

func examplesOf(pages []Page, labels []robust.Labels) (all []robust.Example) {
	for i, p := range pages {
		all = append(all, robust.Example{Page: p.Page, Name: p.name(), Labels: labels[i]})
	}
	return all
}

func withLabels(all []robust.Example) []robust.Example {
	return slices.DeleteFunc(slices.Clone(all), func(e robust.Example) bool { return len(e.Labels) == 0 })
}
