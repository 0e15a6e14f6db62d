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
		s.pages.Add(1)
		if s.pages.Load() >= regularPages {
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
			for _, c := range s.children() {
				if usage[c] == nil { // what a callback asks for only on some pages, or no longer, it can do without
					t.mark(&c.optional)
				}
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

const (
	varies = -1
	// A callback is taken to count on a list's length once alwaysCalls in a row have got the same one.
	// A list that is longer than maxIndexed is surely looped over.
	alwaysCalls = 5
	maxIndexed  = 24
)

// Listed notes that a callback has got a list of so many matches, which it may index.
func (s *Selector) Listed(n int) {
	if n == 0 || s.always.Load() == varies { // an empty list may be that of a changed page
		return
	}
	count := int32(min(n, maxIndexed+1))
	s.firstLength.CompareAndSwap(0, count)
	calls := s.listCalls.Add(1)
	switch {
	case count != s.firstLength.Load() || count > maxIndexed:
		s.noteAlways(varies)
	case calls == alwaysCalls:
		s.noteAlways(count)
	}
}

// noteAlways notes how many matches a list always had. Once two numbers differ, it varies for good.
func (s *Selector) noteAlways(count int32) {
	known := s.always.Load()
	if count == 0 || known == count || known == varies {
		return
	}
	isFirst := s.always.CompareAndSwap(0, count)
	if !isFirst {
		s.always.Store(varies)
	}
	s.tree.changed.Store(true)
}

// suits reports whether the callback that uses the selector can be given so many elements for it.
func (s *Selector) suits(n int) bool {
	always := s.always.Load()
	return always <= 0 || int(always) == n
}
