package adopt

import "sync/atomic"

// A Usage is what callbacks did with their selectors on one page, outside of stand-ins.
type Usage map[*Selector]*Use

// A Use sums up the calls with one selector.
type Use struct {
	// Matched says that some call found something, and Empty that one found that there was nothing.
	Matched, Empty bool
	// Shown says that a match was handed to a callback, or to the fields of a struct.
	Shown bool
}

// Of returns the use of s.
func (u Usage) Of(s *Selector) *Use {
	if u[s] == nil {
		u[s] = new(Use)
	}
	return u[s]
}

// Close takes in what a page showed of the callbacks' habits. It reports whether the page
// is worth teaching, for a selector that matched, is not learnt and is not among those taught.
func (t *Tree) Close(usage Usage, taught map[*Selector]bool) (teach bool) {
	t.closed.Add(1)
	for s, use := range usage {
		if s.pages.Load() < 2 && s.pages.Add(1) >= 2 {
			s.regular.Store(true)
		}
		if use.Empty {
			t.mark(&s.optional)
		}
		if !use.Matched {
			continue
		}
		if use.Shown {
			t.mark(&s.observed)
		}
		for _, c := range s.children() {
			// What a callback asks for only on some pages, or no longer, it can do without.
			if use.Shown && usage[c] == nil {
				t.mark(&c.optional)
			}
		}
		if s.needsLesson() && s.regular.Load() && !taught[s] {
			teach = true
		}
	}
	return teach
}

func (t *Tree) mark(flag *atomic.Bool) {
	if !flag.Load() {
		flag.Store(true)
		t.changed.Store(true)
	}
}

// lists counts a run's calls for all of a selector's matches, and keeps the first number that one got.
type lists struct{ calls, first atomic.Int32 }

const (
	varies = -1
	// alwaysCalls in a row must get as many matches, and no more than maxIndexed, before a callback is taken to count on that.
	alwaysCalls = 5
	maxIndexed  = 24
)

// Listed notes that a callback has got a list of so many matches, which it may index.
func (s *Selector) Listed(n int) {
	always := s.always.Load()
	if n == 0 || always == varies { // an empty list may be that of a changed page
		return
	}
	count := int32(min(n, maxIndexed+1))
	s.lists.first.CompareAndSwap(0, count)
	switch calls := s.lists.calls.Add(1); {
	case count != s.lists.first.Load() || count > maxIndexed:
		s.noteAlways(varies)
	case calls == alwaysCalls:
		s.noteAlways(count)
	}
}

// noteAlways notes how many matches a list always had. Once two numbers differ, it varies for good.
func (s *Selector) noteAlways(count int32) {
	if count != 0 && s.always.Load() != count && s.always.Load() != varies {
		if !s.always.CompareAndSwap(0, count) {
			s.always.Store(varies)
		}
		s.tree.changed.Store(true)
	}
}

// Suits reports whether the callback that uses the selector can be given so many elements for it.
func (s *Selector) Suits(n int) bool {
	always := s.always.Load()
	return always <= 0 || int(always) == n
}
