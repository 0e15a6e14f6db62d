package heal

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/recall"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// remembered is the part that holds a set's [core.Memory].
const remembered Part = "memory"

const (
	// A process remembers its firstPages, then one page in each notePeriod, and the first ofEachKind of each kind of page.
	firstPages = 16
	notePeriod = 10 * time.Second
	ofEachKind = 6
	savePeriod = time.Minute
)

// A recorder adds a sample of the pages to the memory, and now and then merges that with the stored one.
type recorder struct {
	store Store
	name  string
	mode  Mode
	send  func(Event)

	memory   atomic.Pointer[core.Memory]
	informed atomic.Pointer[informedSet]
	grown    atomic.Bool // a page was added since the reviser last checked the primaries

	pages  atomic.Int32
	kinds  [512]atomic.Int32 // how many pages had each kind of value, indexed by the kind's hash
	noted  stopwatch
	saved  stopwatch
	warned sync.Once
	// asked has the addresses of open questions, which close if their fields are found there. Each is noted once.
	asked sync.Map

	mu      sync.Mutex // is never held while the store is asked
	unsaved *core.Memory
}

type informedSet struct {
	base, set *robust.Set
	memory    *core.Memory
}

// inform returns base with the memory added, or nil if base is nil.
func (r *recorder) inform(base *robust.Set) *robust.Set {
	memory := r.memory.Load()
	if base == nil || memory == nil {
		return base
	}
	last := r.informed.Load()
	if last == nil || last.base != base || last.memory != memory {
		last = &informedSet{base, recall.WithMemory(base, memory), memory}
		r.informed.Store(last)
	}
	return last.set
}

// note remembers a page if it is one of the sample, and reports whether it was.
func (r *recorder) note(set *robust.Set, page robust.Page, result robust.Result) bool {
	if result.Refusal != "" || !r.wants(result) && !r.isAskedAbout(page.URL) {
		return false
	}
	one := recall.Observe(set, page, result, time.Now())
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unsaved == nil {
		r.saved.lap(savePeriod)
	}
	r.unsaved = merged(r.unsaved, one)
	r.memory.Store(merged(r.memory.Load(), one))
	r.grown.Store(true)
	return true
}

func (r *recorder) isAskedAbout(address string) bool {
	_, isAsked := r.asked.LoadAndDelete(address)
	return isAsked
}

func merged(earlier, later *core.Memory) *core.Memory {
	if earlier == nil || later == nil {
		return cmp.Or(earlier, later)
	}
	return earlier.Merge(later)
}

// wants reports whether a page belongs in the sample. For a page of a usual kind it
// only reads the counters, so that goroutines do not contend for them.
func (r *recorder) wants(result robust.Result) bool {
	take := func(count *atomic.Int32, limit int32) bool { return count.Load() < limit && count.Add(1) <= limit }
	wanted := take(&r.pages, firstPages)
	for name, v := range result.Fields {
		kind := schema.Fresh.Add(name).Add(string(v.Status))
		if len(v.Text) > 0 && v.Text[len(v.Text)/2] <= '9' { // probably a number: a title's pattern would make every page a new kind
			kind = kind.Add(schema.Pattern(v.Text))
		}
		wanted = take(&r.kinds[kind.Mark()%schema.Mark(len(r.kinds))], ofEachKind) || wanted
	}
	return r.noted.lap(notePeriod) || wanted
}

// document reports the first memory that cannot be read. [core.ParseMemory] checks the format itself.
func (r *recorder) document() Document[*core.Memory] {
	return Document[*core.Memory]{
		Part: remembered, Title: "the memory",
		Decode: func(doc []byte) (*core.Memory, int, error) {
			memory, err := core.ParseMemory(doc)
			return memory, 0, err
		},
		Encode:       func(m *core.Memory) ([]byte, error) { return m.Bytes(), nil },
		onUnreadable: func(err error) { r.warned.Do(func() { r.send(Event{Kind: MemoryLost, Err: err}) }) },
	}
}

// load takes up the stored memory. If the store fails, the crawl starts without one, and the next save will say so.
func (r *recorder) load(ctx context.Context) {
	stored, _ := r.document().Load(ctx, r.store, r.name)
	r.takeUp(stored)
	d, _ := storedDocket.Load(ctx, r.store, r.name)
	for _, e := range d.entries {
		for _, s := range e.pages {
			if e.isQuestion() && e.isOpen() {
				r.asked.Store(s.url, nil)
			}
		}
	}
}

func (r *recorder) takeUp(stored *core.Memory) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if stored != nil {
		r.memory.Store(merged(stored, r.unsaved))
	}
}

// save merges what is new with the stored memory, if it is time to.
func (r *recorder) save(ctx context.Context, hurry bool) (tried bool, err error) {
	r.mu.Lock()
	fresh := r.unsaved
	hasNews := fresh != nil && r.mode == Repair
	due := hasNews && (r.saved.lap(savePeriod) || hurry)
	if !due {
		r.mu.Unlock()
		return false, nil
	}
	r.unsaved = nil
	r.mu.Unlock()

	all, err := r.document().Update(ctx, r.store, r.name, func(stored *core.Memory) *core.Memory { return merged(stored, fresh) })
	if errors.Is(err, robust.ErrNewerFormat) {
		return true, nil // the store works, and a later try would fare no better
	}
	if err == nil {
		r.takeUp(all)
		return true, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unsaved = merged(fresh, r.unsaved)
	return true, err
}
