package heal

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/collyheal/collyheal/robust"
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
}

const (
	maxWitnesses = 3
	sampleEvery  = 30 * time.Second
	// testimonyLasts is how long after a layout was last seen a repair must still respect it.
	testimonyLasts = 10 * time.Minute
)

func newWatch(s *setbacks) *watch {
	w := &watch{setbacks: s}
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

// noteTrouble takes a page on which some field was not read by its primary. It reports
// whether the page is to be gathered, and whether it has lost a field.
func (w *watch) noteTrouble(page robust.Page, result robust.Result) (gathered, lost bool) {
	var agreed []string
	for field, value := range result.Fields {
		if wellRead(value) || !w.setbacks.open(field) {
			continue
		}
		if healed(value) && corroborated(value) && result.Refusal == "" {
			agreed = append(agreed, field)
		}
		guessed := value.Status == robust.Relocated && !value.Corroborated
		lost = lost || failed(value) || guessed
	}
	if len(agreed) == 0 || w.full() {
		return false, lost
	}
	found := foundLabels(result)
	s := newSample(page, only(found, agreed), byAgreement)
	s.identity = identify(page.Tree, found)
	w.mu.Lock()
	defer w.mu.Unlock()
	gathered = len(w.samples) < maxGathered && !slices.ContainsFunc(w.samples, s.sameItem)
	if gathered {
		w.samples = append(w.samples, s)
	}
	return gathered, lost
}

func (w *watch) full() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.samples) >= maxGathered
}

func (w *watch) noteSound(page robust.Page, result robust.Result) {
	if !w.takesSample() {
		return
	}
	if labels := foundLabels(result); len(labels) > 0 {
		w.addWitness(newSample(page, labels, byAgreement))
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
	for field, label := range s.labels {
		repairable := !slices.Contains(news, field) && w.setbacks.open(field)
		misread := !blank(label) && !readsAs(result.Fields[field], label)
		if repairable && misread {
			fields = append(fields, field)
		}
	}
	if len(fields) == 0 {
		w.addWitness(s)
		return nil
	}
	s.labels = only(s.labels, fields)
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
