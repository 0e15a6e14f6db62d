package heal

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/collyheal/collyheal/robust"
)

const (
	firstRest = time.Second
	maxRest   = time.Hour
)

// setbacks keep a field that cannot be repaired from costing a round of learning on every page.
type setbacks struct {
	frozen []string

	mu     sync.Mutex
	fields map[string]setback
}

type setback struct {
	count    int
	until    time.Time
	proposed bool
}

// open reports whether the field is open to repair just now.
func (s *setbacks) open(field string) bool {
	return !s.isFrozen(field) && !s.resting(field)
}

func (s *setbacks) isFrozen(field string) bool {
	return slices.ContainsFunc(s.frozen, func(name string) bool { return within(name, field) })
}

// within reports whether name is that of the field or of one of its cells.
func within(name, field string) bool { return name == field || strings.HasPrefix(name, field+"/") }

func (s *setbacks) resting(field string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.fields[field]
	return f.proposed || f.count > 0 && time.Now().Before(f.until)
}

// propose leaves some fields alone until the set changes.
func (s *setbacks) propose(fields []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, field := range fields {
		s.fields[field] = setback{proposed: true}
	}
}

func (s *setbacks) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.fields)
}

// settle notes how the fields fared. A field's first failure is returned, and the field may be tried again at
// once. Each further failure in a row is not returned, and makes the field rest for longer.
func (s *setbacks) settle(fields []string, rejected map[string]error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var news []error
	for _, field := range fields {
		f, err := s.fields[field], rejected[field]
		switch {
		case err == nil:
			delete(s.fields, field)
			continue
		case f.count > 0:
			f.until = time.Now().Add(doubled(firstRest, 2*(f.count-1), maxRest))
		case !errors.Is(err, errScattered): // errScattered only means that more pages are needed
			news = append(news, naming(field, err))
		}
		f.count++
		s.fields[field] = f
	}
	return errors.Join(news...)
}

func naming(field string, err error) error {
	if _, named := errors.AsType[*robust.FieldError](err); named {
		return err
	}
	return &robust.FieldError{Field: field, Err: err}
}

// doubled returns first, doubled n times but no further than limit.
func doubled(first time.Duration, n int, limit time.Duration) time.Duration {
	return min(first<<min(max(n, 0), 20), limit)
}

// maxRevisionsAnHour stops a field from flapping between more layouts than a set can hold.
const maxRevisionsAnHour = 6

var errFlapping = fmt.Errorf("already revised %d times within the hour", maxRevisionsAnHour)

func flapping(set *robust.Set, field string) bool {
	count := 0
	for _, r := range set.Revisions() {
		if time.Since(r.Time) < time.Hour && slices.ContainsFunc(r.Changes, func(c robust.Change) bool {
			return c.Before != "" && c.Before != c.After && within(c.Field, field)
		}) {
			count++
		}
	}
	return count >= maxRevisionsAnHour
}
