package restore

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/internal/outline"
)

const (
	format = 1
	// maxDesigns are kept: the first, and the latest ones.
	maxDesigns = 4
)

// Open returns the template that is stored under name, or an empty one. It returns a template with
// any error too. That one learns for this process only, until [Template.Save] can read the stored one.
func Open(ctx context.Context, store heal.Store, name string) (*Template, error) {
	t := &Template{store: store, name: name}
	t.publish(nil)
	return t, t.load(ctx)
}

// load takes up the stored template. What was learnt without it is dropped, since
// the site may have changed by then, and its new design would pass for the first.
func (t *Template) load(ctx context.Context) error {
	stored, err := document.Load(ctx, t.store, t.name)
	if err != nil {
		return fmt.Errorf("reading the template of %q: %w", t.name, err)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if stored != nil {
		t.unsaved = nil
		t.publish(stored)
	}
	t.loaded.Store(true)
	return nil
}

// Save merges what has been learnt with what is stored, and takes up what other processes have saved.
// Call it at the end of a crawl, and now and then during a long one. It fills a store that has
// been emptied again, and never overwrites a template that it cannot read.
func (t *Template) Save(ctx context.Context) error {
	if !t.loaded.Load() {
		if err := t.load(ctx); err != nil {
			return err
		}
	}
	t.mu.Lock()
	fresh, known := t.unsaved, t.lessons()
	t.unsaved = nil
	t.mu.Unlock()
	if fresh == nil {
		return nil
	}
	all, err := document.Update(ctx, t.store, t.name, func(stored []lesson) []lesson {
		if stored == nil {
			return known
		}
		return join(stored, fresh)
	})
	t.mu.Lock()
	defer t.mu.Unlock()
	if err != nil {
		t.unsaved = join(fresh, t.unsaved)
		return fmt.Errorf("saving the template of %q: %w", t.name, err)
	}
	t.publish(join(all, t.unsaved))
	return nil
}

// lessons returns those of all the designs, saved or not.
func (t *Template) lessons() (all []lesson) {
	for _, d := range *t.designs.Load() {
		all = append(all, d.lesson)
	}
	return all
}

// A lesson is the outline of some pages of one design.
type lesson struct {
	// ID is that of the design. It is a hash of its first page's parts, so that workers that meet one change tend to agree on it.
	ID outline.Key `json:"id"`
	// Follows says that an older design's names were restored on its pages. Otherwise it is the first, or another kind of page.
	Follows bool          `json:"follows,omitempty"`
	Outline *outline.Part `json:"outline"`
}

type file struct {
	Format  int      `json:"format"`
	Designs []lesson `json:"designs"`
}

var document = heal.Document[[]lesson]{
	Part: "template", Title: "it", Format: format, Decode: decode, Irreplaceable: true,
	Encode: func(designs []lesson) ([]byte, error) { return json.Marshal(file{format, designs}) },
}

func decode(doc []byte) ([]lesson, int, error) {
	var f file
	err := json.Unmarshal(doc, &f)
	malformed := func(l lesson) bool { return l.Outline == nil || !l.Outline.Valid() }
	if f.Format < 1 || len(f.Designs) > maxDesigns || slices.ContainsFunc(f.Designs, malformed) {
		err = cmp.Or(err, errors.New("it is not a template"))
	}
	return f.Designs, f.Format, err
}

// join adds lessons to some designs, both with the latest first. A lesson goes to its own design or
// else, since another worker may have begun that one, to one of its kind that knows its pages.
func join(designs, lessons []lesson) []lesson {
	designs = slices.Clone(designs)
	for _, l := range slices.Backward(lessons) {
		i := slices.IndexFunc(designs, func(d lesson) bool { return d.ID == l.ID })
		if i < 0 {
			i = slices.IndexFunc(designs, func(d lesson) bool { return d.Follows == l.Follows && d.Outline.Has(l.Outline) })
		}
		if i >= 0 {
			designs[i].Outline = outline.Merge(designs[i].Outline, l.Outline)
			continue
		}
		designs = slices.Insert(designs, 0, l)
		if len(designs) > maxDesigns {
			designs = slices.Delete(designs, maxDesigns-1, maxDesigns)
		}
	}
	return designs
}

// publish needs the lock, once the template is shared.
func (t *Template) publish(lessons []lesson) {
	var known []*design
	if old := t.designs.Load(); old != nil {
		known = *old
	}
	designs := make([]*design, len(lessons))
	for i, l := range lessons {
		if k := slices.IndexFunc(known, func(d *design) bool { return d.index.Root == l.Outline }); k >= 0 {
			designs[i] = known[k]
		} else {
			designs[i] = newDesign(l)
		}
	}
	t.designs.Store(&designs)
}

// learn takes a sample of the pages into their design. A changed page begins a new one, so the old one stays as it was.
func (t *Template) learn(v *visit, own *design) {
	if !t.sampler.takes(v.novel) || v.outlined().Len() > outline.MaxNodes {
		return
	}
	root := outline.Of(v.page)
	l := lesson{ID: root.Hash(), Follows: len(v.plans) > 0, Outline: root}
	if d := cmp.Or(own, v.variety); d != nil {
		l.ID, l.Follows = d.lesson.ID, d.lesson.Follows
	} else if l.Follows {
		l.ID++ // a page that has only changed its attributes has the hash of the design that it follows
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.unsaved = join(t.unsaved, []lesson{l})
	t.publish(join(t.lessons(), []lesson{l}))
}

// A sampler takes the first pages of a process, and then one now and again: sooner if it shows something new.
type sampler struct {
	pages atomic.Int64
	last  atomic.Int64 // when, in nanoseconds
}

const (
	firstPages  = 12
	novelPeriod = time.Second
	usualPeriod = 30 * time.Second
)

func (s *sampler) takes(novel bool) bool {
	period, now, last := usualPeriod, time.Now().UnixNano(), s.last.Load()
	if novel {
		period = novelPeriod
	}
	return s.pages.Add(1) <= firstPages || now-last >= int64(period) && s.last.CompareAndSwap(last, now)
}
