package collyext

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"reflect"

	"github.com/collyheal/collyheal/collyext/internal/fill"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/heal"
	"github.com/collyheal/collyheal/robust/unstable"
)

// Learn returns an extractor of the struct T for the pages in scope, with wrappers learnt
// from the examples and stored under name. While the examples stay the same it reuses the
// stored set, with its repairs, and fetches nothing.
//
// A field of T is filled if it has a tag:
//
//	Title  string    `heal:"title"`
//	Price  float64   `heal:"price,decimal=,"`
//	Stock  bool      `heal:"stock,true=Ships today,false=Back in *"`
//	Rating *float64  `heal:"rating"`
//	Date   time.Time `heal:"date,layout=2 Jan 2006"`
//	Story  string    `heal:"story,html,optional"`
//
// It may be a string, a number, a bool, a [github.com/bojanz/currency.Amount], a [time.Time],
// a [time.Duration], a [net/url.URL], an [encoding.TextUnmarshaler], a pointer to one of these,
// or a slice of these or of structs. Pointers and slices may be absent and the rest is
// required, unless the tag says "optional" or "required".
func Learn[T any](ctx context.Context, h *Extension, name string, scope Scope, examples ...Example) (*Extractor[T], error) {
	if h.named(name) != nil {
		return nil, errNameTaken(name)
	}
	t, plan, err := h.learn(ctx, name, reflect.TypeFor[T](), examples)
	if err != nil {
		return nil, fmt.Errorf("collyheal: learning %q: %w", name, err)
	}
	return newExtractor[T](t, plan, scope)
}

// Load is [Learn] for a set that is already in the store, such as a committed or embedded
// file. It neither learns nor fetches. If there is no such set, its error matches [fs.ErrNotExist].
//
// T may have fewer fields than the set. If it has the cells of one of the set's lists,
// each row of that list is an item.
func Load[T any](ctx context.Context, h *Extension, name string, scope Scope) (*Extractor[T], error) {
	t, plan, err := h.load(ctx, name, reflect.TypeFor[T]())
	if err != nil {
		return nil, fmt.Errorf("collyheal: loading %q: %w", name, err)
	}
	return newExtractor[T](t, plan, scope)
}

func (h *Extension) load(ctx context.Context, name string, item reflect.Type) (*tracker, *fill.Plan, error) {
	set, err := heal.Load(ctx, h.store, name)
	if err != nil {
		return nil, nil, err
	}
	plan, err := fill.ForSet(item, set.Fields())
	if err != nil {
		return nil, nil, err
	}
	t := h.newTracker(ctx, name, h.frozenFields(name, plan))
	return t, plan, t.healer.Load(ctx)
}

func (h *Extension) learn(ctx context.Context, name string, item reflect.Type, examples []Example) (*tracker, *fill.Plan, error) {
	pages, rows, err := labelled(examples)
	if err != nil {
		return nil, nil, err
	}
	plan, err := fill.ForExamples(item, pages, rows)
	if err != nil {
		return nil, nil, err
	}
	if examples, err = withBodies(examples); err != nil {
		return nil, nil, err
	}

	for _, e := range examples {
		if stored := unstable.CleanURL(e.URL); stored != e.URL {
			h.fullURLs.Store(stored, e.URL)
		}
	}
	t := h.newTracker(ctx, name, h.frozenFields(name, plan))
	source := digest(examples, pages)
	err = t.healer.Load(ctx)
	switch {
	case err == nil && t.healer.Set().Source() == source:
		return t, plan, nil
	case errors.Is(err, robust.ErrDamaged), errors.Is(err, robust.ErrNewerFormat):
		return nil, nil, err // it may hold repairs, so it is not ours to replace
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		t.log.Warn("collyheal: learning afresh, since the store cannot be read", "error", err)
	}

	for i, e := range examples {
		if e.Body != nil {
			pages[i].Tree, err = dom.Parse(e.Body, "")
			pages[i].URL = unstable.WithoutLogin(e.URL)
		} else {
			pages[i].Page, err = h.fetch(ctx, h.collector, e.URL)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", pages[i].Name, err)
		}
	}
	set, err := robust.Learn(ctx, pages, robust.LearnOptions{Model: h.model})
	if err != nil {
		return nil, nil, err
	}
	if earlier := t.healer.Set(); earlier != nil && earlier.Revision() > 1 {
		t.log.Warn("collyheal: the examples have changed, so the set's repairs and answers are dropped", "revision", earlier.Revision())
	}
	t.healer.Install(ctx, set.WithSource(source))
	t.log.Info("collyheal: wrappers learnt", "examples", len(examples))
	for _, field := range set.Fields() {
		for _, advice := range field.Advice {
			t.log.Info("collyheal: another example would help", "field", field.Name, "advice", advice)
		}
	}
	for _, s := range unstable.Suggest(set, pages) {
		t.log.Info("collyheal: labels for this page would help", "page", pages[s.Example].Name, "reasons", s.Reasons)
	}
	return t, plan, nil
}

// frozenFields returns the set's names for the fields that the user froze by the struct's.
func (s *shared) frozenFields(name string, plan *fill.Plan) []string {
	var frozen []string
	for _, field := range s.frozen[name] {
		frozen = append(frozen, field)
		if plan.Rows() != "" {
			frozen = append(frozen, plan.Rows()+"/"+field)
		}
	}
	return frozen
}
