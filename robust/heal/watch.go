package heal

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/recall"
)

// A watch picks the pages to learn a repair from, and those to check it against. It runs on the callers' goroutines.
type watch struct {
	setbacks *setbacks
	sampled  stopwatch
	wanted   atomic.Int32 // how many well-read pages to copy without waiting for sampleEvery
	options  atomic.Pointer[robust.ExtractOptions]

	mu      sync.Mutex
	samples []sample // to be gathered
	audits  []sample // taught pages, to be compared with what the set reads
	// witnesses were read well lately. A repair must not change what is read from them. They are never stored.
	witnesses []sample
	rations   map[loss]ration
}

const (
	maxWitnesses = 3
	sampleEvery  = 30 * time.Second
	// testimonyLasts is how long after a layout was last seen a repair must still respect it.
	testimonyLasts = 10 * time.Minute
)

func newWatch(s *setbacks) *watch {
	w := &watch{setbacks: s, rations: map[loss]ration{}}
	w.options.Store(&robust.ExtractOptions{})
	w.wanted.Store(maxWitnesses)
	w.sampled.reset()
	return w
}

// heed keeps the caller's validator for the pages that are read in the background.
func (w *watch) heed(opts robust.ExtractOptions) {
	w.options.Store(&robust.ExtractOptions{Validate: opts.Validate})
}

// A reader reads a page as the caller would.
type reader func(*robust.Set, robust.Page) robust.Result

func (w *watch) read(set *robust.Set, page robust.Page) robust.Result {
	return extract(set, page, *w.options.Load())
}

// lostFields returns those of a result that were not read well, and are open to repair.
func (w *watch) lostFields(result robust.Result) (lost []string) {
	for field, value := range result.Fields {
		if !wellRead(value) && w.setbacks.open(field) {
			lost = append(lost, field)
		}
	}
	slices.Sort(lost)
	return lost
}

// gather keeps a page that has lost some fields, and reports whether it did.
func (w *watch) gather(set *robust.Set, page robust.Page, result robust.Result, lost []string) bool {
	if page.Tree == nil || len(lost) == 0 || !w.hasRoomFor(lossOf(lost, result.Refusal != "")) {
		return false
	}
	s := lostSample(set, page, result, lost, byCrawling)
	w.mu.Lock()
	defer w.mu.Unlock()
	isNew := len(w.samples) < maxGathered && !slices.ContainsFunc(w.samples, s.sameItem)
	if isNew {
		w.samples = append(w.samples, s)
	}
	return isNew
}

// A loss is what a page has lost. Pages with another loss are probably of another layout.
type loss string

func lossOf(fields []string, refused bool) loss { return loss(fmt.Sprint(fields, refused)) }

// A ration spaces out the pages that are gathered for a loss which they have often failed to settle.
type ration struct{ tries, toSkip int }

// maxSkipped keeps the cost of a loss that is never settled to a few percent of reading its pages.
const maxSkipped = 512

func (w *watch) hasRoomFor(l loss) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if r := w.rations[l]; r.toSkip > 0 {
		w.rations[l] = ration{r.tries, r.toSkip - 1}
		return false
	}
	return len(w.samples) < maxGathered
}

// noteUnsettled takes in that a gathered page has led to no repair. Once a pool's worth have not, the gaps between them double.
func (w *watch) noteUnsettled(s sample) {
	const maxLosses = 256
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.rations) == maxLosses {
		clear(w.rations)
	}
	l := lossOf(s.lost, s.refused)
	tries := w.rations[l].tries + 1
	w.rations[l] = ration{tries, min(maxSkipped, 1<<min(max(0, tries-maxGathered), 16)-1)}
}

// begin starts afresh, for a new revision.
func (w *watch) begin() {
	w.wanted.Store(maxWitnesses)
	w.mu.Lock()
	defer w.mu.Unlock()
	clear(w.rations)
}

func (w *watch) noteSound(page robust.Page, result robust.Result) {
	if !w.takesSample() {
		return
	}
	if labels := foundLabels(result); len(labels) > 0 {
		w.addWitness(newSample(page, labels, byCrawling))
	}
}

// noteTaught reports whether the page is to be audited.
func (w *watch) noteTaught(page robust.Page, labels robust.Labels) bool {
	if !w.takesSample() {
		return false
	}
	s := newSample(page, labels, byTeaching)
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.audits) < maxGathered {
		w.audits = append(w.audits, s)
	}
	return true
}

// takesSample picks the first few ordinary pages, and then one now and again.
func (w *watch) takesSample() bool {
	if n := w.wanted.Load(); n > 0 {
		return w.wanted.CompareAndSwap(n, n-1)
	}
	return w.sampled.lap(sampleEvery)
}

func (w *watch) take() (samples, audits []sample) {
	w.mu.Lock()
	defer w.mu.Unlock()
	samples, audits, w.samples, w.audits = w.samples, w.audits, nil, nil
	return samples, audits
}

// audit returns a taught page with the labels that the set misreads, or else keeps it as a witness.
func (w *watch) audit(e *edition, s sample) []sample {
	result, news := w.read(e.set, s.page()), e.paths.incomplete([]sample{s})
	var fields []string
	for _, field := range slices.Sorted(maps.Keys(s.labels)) {
		label := s.labels[field]
		repairable := !slices.Contains(news, field) && w.setbacks.open(field)
		misread := !recall.IsBlank(label) && !readsAs(result.Fields[field], label)
		if repairable && misread {
			fields = append(fields, field)
		}
	}
	if len(fields) == 0 {
		w.addWitness(s)
		return nil
	}
	s.identity = identify(s.page().Tree, s.labels)
	s.labels, s.lost, s.revision, s.telling = only(s.labels, fields), fields, e.set.Revision(), true
	w.wanted.Store(quorum)
	return []sample{s}
}

func (w *watch) addWitness(s sample) {
	w.mu.Lock()
	defer w.mu.Unlock()
	others := slices.DeleteFunc(slices.Clone(w.witnesses), func(old sample) bool { return s.url != "" && old.url == s.url })
	others = append(others, s)
	w.witnesses = others[max(0, len(others)-maxWitnesses):]
}

// recentWitnesses returns a slice that no one changes, oldest first.
func (w *watch) recentWitnesses() []sample {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.witnesses
}
