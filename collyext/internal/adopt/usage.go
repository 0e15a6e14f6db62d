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
		if !s.Learnt() && !taught[s] && s.regular.Load() && s.lessons.Load() < maxLessons {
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
