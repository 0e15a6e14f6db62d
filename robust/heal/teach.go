package heal

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/collyheal/collyheal/robust"
)

const (
	// lessonDelay is how long a first page waits for others, which make for better wrappers.
	lessonDelay = 2 * time.Second
	maxLessons  = 4 * quorum
)

// Teach offers a page with labels that are known to be right, such as the nodes that a
// crawler's own selectors matched. Call it once for every such page: it is cheap for all but a few.
//
// Fields and cells that the set lacks are learnt from the first three distinct pages that have
// them, or from fewer after a short while or on [Healer.Wait]. Of the other pages a sample is
// checked, and those that the set reads differently count towards a repair.
func (h *Healer) Teach(page robust.Page, labels robust.Labels) {
	if news := h.current.Load().paths.lacking(labels); len(news) > 0 && h.enrol(page, labels, news) {
		return
	}
	if h.opts.Mode != Off && h.Set() != nil && h.takesSample() {
		s := newSample(page, labels, byTeaching)
		h.mu.Lock()
		defer h.mu.Unlock()
		if len(h.inbox.audits) < maxGathered {
			h.inbox.audits = append(h.inbox.audits, s)
			h.wake()
		}
		return
	}
	h.pollEvery(pollPeriod)
}

// lessons are the taught pages that wait to be learnt from.
type lessons struct {
	samples []sample
	pages   map[path]int
	since   time.Time
}

// enrol keeps the page if one of its new paths needs more pages, and reports whether it did.
func (h *Healer) enrol(page robust.Page, labels robust.Labels, news map[path]bool) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	l := &h.lessons
	maps.DeleteFunc(news, func(p path, _ bool) bool { return l.pages[p] >= quorum || h.setbacks[p.field].resting() })
	if len(news) == 0 || len(l.samples) == maxLessons {
		return false
	}
	item := identify(page.Tree, labels)
	if slices.ContainsFunc(l.samples, sample{identity: item}.sameItem) {
		return false
	}
	if len(l.samples) == 0 {
		l.pages, l.since = map[path]int{}, time.Now()
	}
	for p := range news {
		l.pages[p]++
	}
	s := newSample(page, labels, byTeaching)
	s.identity = item
	l.samples = append(l.samples, s)
	h.wake()
	return true
}

// take hands over the samples if their time has come, and otherwise says how long they may wait yet.
func (l *lessons) take(hurry bool) ([]sample, time.Duration) {
	wanting := slices.ContainsFunc(slices.Collect(maps.Values(l.pages)), func(n int) bool { return n < quorum })
	if left := lessonDelay - time.Since(l.since); wanting && !hurry && left > 0 {
		return nil, left
	}
	samples := l.samples
	*l = lessons{}
	return samples, 0
}

// study learns the fields in which the samples show something that the set lacks.
func (h *Healer) study(ctx context.Context, samples []sample) {
	for i, s := range samples {
		samples[i] = s.scrubbed() // a set keeps some of its examples' texts and addresses
	}
	for range maxRaces {
		base := h.current.Load()
		fields := base.paths.incomplete(samples)
		if len(fields) == 0 {
			return
		}
		d := h.draft(ctx, base.set, samples, fields, false)
		if d.set != nil && !h.commit(ctx, base.set, d.set, Learnt) {
			h.catchUp(ctx)
			continue
		}
		for _, field := range h.current.Load().paths.incomplete(samples) {
			if d.rejected[field] == nil {
				d.rejected[field] = robust.ErrNoWrapper // for one of its cells
			}
		}
		h.settle(ctx, fields, d.rejected)
		return
	}
}

// audit returns the taught pages that the set reads differently, with the labels that it misses.
func (h *Healer) audit(samples []sample) []sample {
	var misread []sample
	for _, s := range samples {
		e := h.current.Load()
		result := extract(e.set, s.page(), robust.ExtractOptions{})
		news := e.paths.incomplete([]sample{s})
		var fields []string
		h.mu.Lock()
		for field, label := range s.labels {
			if !blank(label) && !slices.Contains(news, field) && h.repairs(field) && !readsAs(result.Fields[field], label) {
				fields = append(fields, field)
			}
		}
		h.mu.Unlock()
		if len(fields) == 0 {
			h.addWitness(s)
			continue
		}
		s.labels = only(s.labels, fields)
		misread = append(misread, s)
		h.wanted.Store(quorum)
	}
	return misread
}

// A pathTree holds the names of fields and, below each, those of its cells in any layout.
type pathTree map[string]pathTree

func pathsOf(fields []robust.Field) pathTree {
	cells := map[string][]robust.Field{}
	for _, f := range fields {
		all := cells[f.Name]
		for _, layout := range f.Layouts {
			all = append(all, layout.Fields...)
		}
		cells[f.Name] = all
	}
	tree := pathTree{}
	for name, all := range cells {
		tree[name] = pathsOf(all)
	}
	return tree
}

// A path names a field or, with the quoted names that lead to it, one of its cells.
type path struct{ field, cell string }

// lacking returns the paths that have a value in labels and no place in the tree.
// It allocates nothing where there are none.
func (t pathTree) lacking(labels robust.Labels) map[path]bool {
	var news map[path]bool
	for field, label := range labels {
		if cells, known := t[field]; blank(label) || known && cells.holdsCells(label) {
			continue
		}
		if news == nil {
			news = map[path]bool{}
		}
		if _, known := t[field]; !known {
			news[path{field: field}] = true
		}
		for _, row := range label.Rows {
			for p := range t[field].lacking(row) {
				news[path{field, strconv.Quote(p.field) + p.cell}] = true
			}
		}
	}
	return news
}

func (t pathTree) holdsCells(label robust.Label) bool {
	return !slices.ContainsFunc(label.Rows, func(row robust.Labels) bool { return t.lacking(row) != nil })
}

// incomplete returns the fields in which the samples have a path that the tree lacks.
func (t pathTree) incomplete(samples []sample) []string {
	fields := map[string]bool{}
	for _, s := range samples {
		for p := range t.lacking(s.labels) {
			fields[p.field] = true
		}
	}
	return slices.Sorted(maps.Keys(fields))
}
