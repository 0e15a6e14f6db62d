package labeller

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/unstable"
)

// A receipt says what was saved.
type receipt struct {
	Files []string `json:"files"`
	// Warnings name what the wrappers lack, and any backup.
	Warnings []string `json:"warnings"`
	Code     string   `json:"code"`
}

func (r *receipt) warn(format string, name string) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, name))
}

func (s *Session) save(ctx context.Context) (r receipt, err error) {
	s.editing.Lock()
	defer s.editing.Unlock()
	if err := s.settle(ctx); err != nil {
		return r, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.announce()
	if len(s.work().fields()) == 0 {
		return r, errors.New("there is nothing to save yet: click a value on the page, and name it")
	}
	if err := s.saveExamples(&r); err != nil {
		return r, fmt.Errorf("nothing was saved: %w", err)
	}
	if s.trial.set == nil {
		r.warn("No field could be learnt, so %s was not written.", s.opts.Wrappers)
		return r, nil
	}
	s.disk.wrappersFault = s.saveWrappers(ctx, &r)
	if s.disk.wrappersFault != nil {
		return r, errors.New("only the examples were saved")
	}
	r.Code, err = s.crawler()
	return r, err
}

func (s *Session) saveExamples(r *receipt) error {
	if err := s.backUpOtherEdits(); err != nil {
		return err
	}
	copies, err := s.writeWork(s.opts.Examples)
	if err != nil {
		return err
	}
	r.Files = append([]string{s.opts.Examples}, copies...)
	if s.disk.backup != "" {
		r.Warnings = append(r.Warnings, s.disk.backup)
	}
	s.disk.text, _ = os.ReadFile(s.opts.Examples) // at worst, the next save makes a needless backup
	s.disk.examples, s.disk.backup = s.work(), ""
	s.disk.draftFault = s.writeDraft()
	return nil
}

func (s *Session) saveWrappers(ctx context.Context, r *receipt) error {
	store, name, set := heal.File(s.opts.Wrappers), stem(s.opts.Wrappers), s.trial.set
	earlier, err := heal.Load(ctx, store, name)
	switch {
	case err == nil:
		var dropped []string
		set, dropped = unstable.Relearnt(set, earlier, examplesOf(s.pages, s.work().labels), time.Now())
		for _, field := range dropped {
			r.warn("A repair of %q does not agree with the labels, and was dropped.", field)
		}
	case !errors.Is(err, fs.ErrNotExist):
		return err // it may hold repairs, so it is not ours to replace
	}
	if err := heal.Save(ctx, store, name, set); err != nil {
		return err
	}
	for _, fault := range s.trial.faults {
		if e, ok := errors.AsType[*robust.FieldError](fault); ok {
			r.warn("%q could not be learnt, and is not in the wrappers.", e.Field)
		}
	}
	r.Files = append(r.Files, s.opts.Wrappers)
	s.disk.wrappers = s.work()
	return nil
}
