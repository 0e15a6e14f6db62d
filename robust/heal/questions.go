package heal

import (
	"context"
	"slices"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/layout"
	facts "github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// This file has what a reviser leaves for a user to look at.

// ask records a question for each field that still fails on some pages that were just gathered into a pool.
func (r *reviser) ask(ctx context.Context, fresh []sample, p pool) {
	set := r.recorder.inform(r.replica.set())
	fresh = slices.Clone(fresh)
	for i, s := range fresh {
		fresh[i].failures = r.stillFailing(set, s)
		if s.refused && !differInMuch(p.layoutOf(s)) {
			fresh[i].failures = nil
		}
	}
	if !slices.ContainsFunc(fresh, func(s sample) bool { return len(s.failures) > 0 }) {
		return
	}
	r.editDocket(ctx, set, func(d *docket) {
		for _, s := range fresh {
			for _, f := range s.failures {
				d.ask(set, f, s)
			}
		}
	})
}

// stillFailing reads a page again if the set has changed. Its scrubbed copy may lack values that were found on the page itself.
func (r *reviser) stillFailing(set *robust.Set, s sample) []failure {
	failures := s.failures
	if s.revision != set.Revision() && failures != nil {
		failures = failuresOf(nil, r.watch.read(set, s.page()).Fields)
	}
	return slices.DeleteFunc(slices.Clone(failures), func(f failure) bool {
		hadFailed := slices.ContainsFunc(s.failures, func(was failure) bool { return was.field[0] == f.field[0] })
		return !hadFailed || r.setbacks.isFrozen(f.field[0])
	})
}

// noticeTexts may differ between two block pages: a time, an address, and a number or two to quote.
const noticeTexts = 4

// differInMuch reports whether some refused pages show different items, as block pages do not. All that differs in those has digits.
func differInMuch(pages []sample) bool {
	if len(pages) < 2 {
		return false
	}
	first, last := pages[0], pages[len(pages)-1]
	textsOf := func(s sample) schema.Marks { return layout.TextsOf(facts.New(read.NewPage(s.page().Tree, ""))) }
	own := slices.DeleteFunc(slices.Clone(textsOf(last)), textsOf(first).Has)
	known := map[string]bool{}
	for _, n := range first.nodes {
		known[n.Text] = true
	}
	hasNewWords := slices.ContainsFunc(last.nodes, func(n node) bool {
		return !known[n.Text] && read.HasLetter(n.Text) && !read.HasDigit(n.Text) && !read.IsAddress(n.Text)
	})
	return len(own) > noticeTexts && hasNewWords
}

// report keeps the pages on which the latest repair can be looked at, and drops the questions that it has settled.
func (r *reviser) report(ctx context.Context, set *robust.Set, pages []sample) {
	pages = slices.Clone(pages)
	slices.SortStableFunc(pages, func(a, b sample) int { return int(read.Bit(b.telling) - read.Bit(a.telling)) })
	r.editDocket(ctx, set, func(d *docket) { d.report(set, pages) })
}

// editDocket changes the stored docket, once that is brought up to date. It may call edit more than once.
// What the store does not take is kept for the next time.
func (r *reviser) editDocket(ctx context.Context, set *robust.Set, edit func(*docket)) {
	if r.opts.Mode != Repair {
		return
	}
	apply := func(d docket) docket {
		d = d.of(set, r.watch.read)
		d.merge(set, r.unsaved)
		edit(&d)
		d.review(set, r.watch.read)
		return d
	}
	_, err := storedDocket.Update(ctx, r.shelf.store, r.shelf.name, apply)
	if err != nil {
		r.unsaved = apply(docket{})
	} else {
		r.unsaved = docket{}
	}
	r.replica.noteOutage(ctx, underReview, err)
}

// saveDocket gives the store the questions and repairs that it has missed.
func (r *reviser) saveDocket(ctx context.Context) {
	if len(r.unsaved.entries) > 0 {
		r.editDocket(ctx, r.recorder.inform(r.replica.set()), func(*docket) {})
	}
}
