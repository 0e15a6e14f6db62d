package robust

import (
	"fmt"
	"time"

	"github.com/collyheal/collyheal/robust/internal/core"
)

// A Revision is one step in the life of a set. The first is what [Learn] returned.
type Revision struct {
	Number  int
	Time    time.Time // zero for the first
	Reason  string
	Changes []Change
	// RolledBack says that the revision's wrappers are gone and will not be taken again.
	RolledBack bool
}

// A Change is the primary of a field before and after a revision. Before is empty for a
// new field, and After for a dropped one. A cell is named "records/cell".
type Change struct{ Field, Before, After string }

// Revisions returns the set's revisions, oldest first. Only the latest few dozen are kept.
func (s *Set) Revisions() (all []Revision) {
	for _, r := range s.core().Revisions() {
		described := Revision{Number: r.Number, Time: r.Time, Reason: r.Reason, RolledBack: r.RolledBack}
		for _, c := range r.Changes {
			described.Changes = append(described.Changes, Change(c))
		}
		all = append(all, described)
	}
	return all
}

// Revision returns the number of the latest revision. Every change to a set raises it.
func (s *Set) Revision() int { return s.core().Revision() }

// The causes when [Set.Revise] declines.
var (
	ErrNothingNew = core.ErrNothingNew // the set already has these wrappers
	ErrRolledBack = core.ErrRolledBack // these wrappers were rolled back
)

// Revise returns the set with the layouts of learnt added as a new revision. Fields that
// are new to the set are added whole. Earlier layouts stay usable, up to a few for each field.
func (s *Set) Revise(learnt *Set, reason string, at time.Time) (*Set, error) {
	for _, f := range learnt.core().Fields() {
		for _, old := range s.core().Fields() {
			if old.Name == f.Name && old.Kind != f.Kind {
				return nil, &FieldError{Field: f.Name, Err: fmt.Errorf("%w: it was %s and is now %s", ErrContradiction, old.Kind, f.Kind)}
			}
		}
	}
	next, err := s.core().Revise(learnt.core(), reason, at)
	return (*Set)(next), err
}

// Rollback returns the set without what the numbered revision added, as a new revision.
// Number 0 stands for the latest one that added something and still stands.
func (s *Set) Rollback(number int, at time.Time) (*Set, error) {
	next, err := s.core().Rollback(number, at)
	return (*Set)(next), err
}
