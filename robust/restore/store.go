package restore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/collyheal/collyheal/robust/heal"
)

// Open returns the template that is stored under name, or an empty one. It returns a template with
// any error too. That one learns for this process only, until [Template.Save] can read the stored one.
func Open(ctx context.Context, store heal.Store, name string) (*Template, error) {
	t := &Template{store: store, name: name}
	t.designs.Store(&designs{})
	return t, t.load(ctx)
}

// load takes up what is stored. What was learnt without that is dropped, since the
// site may have changed by then, and its new design would pass for the first.
func (t *Template) load(ctx context.Context) error {
	kept, keptErr := keptFile.Load(ctx, t.store, t.name)
	working, err := workingFile.Load(ctx, t.store, t.name)
	if errors.Is(err, heal.ErrDamaged) {
		err = nil
	}
	err = errors.Join(keptErr, err)
	// Either file heals alone, so one is used even if the other cannot be read.
	stored := kept.Designs.merged(working.Designs)
	if len(stored) > 0 && (err == nil || t.saved == nil) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.saved, t.unsaved = stored, nil
		t.designs.Store(&stored)
	}
	if err != nil {
		return fmt.Errorf("reading the template of %q: %w", t.name, err)
	}
	t.loaded = true
	return nil
}

// IsEmpty reports whether the template knows no page yet, and so could heal none.
func (t *Template) IsEmpty() bool { return len(*t.designs.Load()) == 0 }

// Save merges what has been learnt with what is stored, and takes up what other processes have saved.
// Call it at the end of a crawl, and now and then during a long one. It fills a store that has
// been emptied again, and never overwrites a template that it cannot read.
func (t *Template) Save(ctx context.Context) error {
	t.saving.Lock()
	defer t.saving.Unlock()
	if !t.loaded {
		if err := t.load(ctx); err != nil {
			return err
		}
	}
	t.mu.Lock()
	fresh := slices.Clone(t.unsaved)
	t.mu.Unlock()
	if len(fresh) == 0 && !t.behind {
		return nil
	}
	return t.save(ctx, len(fresh), func(stored designs) designs { return stored.withAll(fresh) })
}

// Retire stops the template from restoring the designs that the site has left. Call it once no selector is written for those.
// It returns how many it has retired.
func (t *Template) Retire(ctx context.Context) (retired int, err error) {
	t.saving.Lock()
	defer t.saving.Unlock()
	if err := t.load(ctx); err != nil {
		return 0, err
	}
	err = t.save(ctx, 0, func(stored designs) designs {
		next := slices.Clone(stored)
		for i, d := range stored {
			next[i] = d.changed(func(d *design) {
				for _, l := range stored.predecessors(d) {
					l.Retired, d.Used = true, true
				}
			})
		}
		retired = 0 // the edit runs again if another process has saved meanwhile
		for _, d := range next {
			if next.isRetired(d) && !stored.isRetired(d) {
				retired++
			}
		}
		return next
	})
	return retired, err
}

// save stores what edit makes of the stored designs, and then forgets the first so many unsaved sightings,
// which edit has taken in. The caller holds t.saving.
func (t *Template) save(ctx context.Context, sightings int, edit func(designs) designs) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("saving the template of %q: %w", t.name, err)
		}
	}()
	kept, err := keptFile.Load(ctx, t.store, t.name)
	if err != nil {
		return err
	}
	working, err := workingFile.Update(ctx, t.store, t.name, func(stored file) file {
		return file{format, edit(kept.Designs.merged(t.saved).merged(stored.Designs).trimmed())}
	})
	if err != nil {
		return err
	}
	t.publish(working.Designs, sightings)
	t.behind = kept.isBehind(working.Designs)
	if t.behind {
		_, err = keptFile.Update(ctx, t.store, t.name, func(stored file) file {
			return file{format, stored.Designs.merged(working.Designs).trimmed().lasting()}
		})
		t.behind = err != nil
	}
	return err
}

// publish takes up designs that have been saved with so many of the unsaved sightings.
func (t *Template) publish(saved designs, sightings int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.saved, t.unsaved = saved, slices.Clone(t.unsaved[sightings:])
	known := saved.withAll(t.unsaved)
	t.designs.Store(&known)
}
