package heal

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/collyheal/collyheal/robust"
)

const (
	// lessonDelay is how long a first page waits for others, which make for better wrappers.
	lessonDelay = 2 * time.Second
	maxLessons  = 4 * quorum
)

// lessons are the taught pages that wait to be learnt from.
type lessons struct {
	mu      sync.Mutex
	samples []sample
	pages   map[path]int
	since   time.Time
}

// enrol keeps the page if one of its new paths needs more pages, and reports whether it did.
func (l *lessons) enrol(page robust.Page, labels robust.Labels, news map[path]bool, s *setbacks) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(news, func(p path, _ bool) bool { return l.pages[p] >= quorum || s.resting(p.field) })
	if len(news) == 0 || len(l.samples) == maxLessons {
		return false
	}
	item := identify(page.Tree, labels)
	if slices.ContainsFunc(l.samples, sample{identity: item, origin: byTeaching}.sameItem) {
		return false
	}
	if len(l.samples) == 0 {
		l.pages, l.since = map[path]int{}, time.Now()
	}
	for p := range news {
		l.pages[p]++
	}
	l.samples = append(l.samples, newSample(page, labels, byTeaching))
	l.samples[len(l.samples)-1].identity = item
	return true
}

// take hands over the samples if their time has come, and otherwise says how long they may wait yet.
func (l *lessons) take(hurry bool) ([]sample, time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	wanting := slices.ContainsFunc(slices.Collect(maps.Values(l.pages)), func(n int) bool { return n < quorum })
	left := lessonDelay - time.Since(l.since)
	if wanting && !hurry && left > 0 {
		return nil, left
	}
	samples := l.samples
	l.samples, l.pages = nil, nil
	return samples, 0
}
