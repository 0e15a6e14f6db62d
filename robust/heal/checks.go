package heal

// This file holds what a revision must pass before it is saved.

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/collyheal/collyheal/robust"
)

var (
	errMisreads   = errors.New("the new wrappers do not read the gathered pages as agreed")
	errRegression = errors.New("the new wrappers change what is read from pages that are read well")
	errScattered  = errors.New("no two of the gathered pages share a layout")
)

// misreadings tries the whole revised set on the examples, and returns the fields that it does not read
// by a primary and as labelled. If the revision makes any other field lose its value, it returns all the revised fields.
func misreadings(read reader, base, next *robust.Set, examples []evidence, fields []string) map[string]error {
	faults := map[string]error{}
	for _, e := range examples {
		after := read(next, e.Page)
		for field, label := range e.Labels {
			if !readsAs(after.Fields[field], label) {
				faults[field] = errMisreads
			}
		}
		for other, was := range read(base, e.Page).Fields {
			if was.Status.Found() && !after.Fields[other].Status.Found() && !slices.Contains(fields, other) {
				return blame(fields, fmt.Errorf("with the new wrappers, field %q would no longer be found", other))
			}
		}
	}
	return faults
}

func blame(fields []string, err error) map[string]error {
	faults := map[string]error{}
	for _, field := range fields {
		faults[field] = err
	}
	return faults
}

// regressions finds the fields that were read well on a recent page and would be no longer.
func regressions(read reader, base, next *robust.Set, witnesses []sample, fields []string) map[string]error {
	faults := map[string]error{}
	for _, w := range witnesses {
		if base == nil || time.Since(w.time) > testimonyLasts {
			continue
		}
		page := w.page()
		before, after := read(base, page), read(next, page)
		for _, field := range fields {
			was, known := before.Fields[field]
			if known && wellRead(was) && !covers(after.Fields[field].Label(), was.Label()) {
				faults[field] = errRegression
			}
		}
	}
	return faults
}

// dropLoners removes each label whose new layout is used by no other example, since one page must not
// rewrite the set. It reports whether it removed any. Taught labels always stay. A recalled one stays if
// its layout reads a different value from another of the pages, as a menu entry with the same words would not.
func dropLoners(read reader, next *robust.Set, examples []evidence, pages []robust.Page) (dropped bool) {
	results := map[robust.Page]robust.Result{}
	for _, page := range pages {
		results[page] = read(next, page)
	}
	type layout struct{ field, primary string }
	users := map[layout][]evidence{}
	for _, e := range examples {
		for field := range e.Labels {
			l := layout{field, results[e.Page].Fields[field].Wrapper}
			users[l] = append(users[l], e)
		}
	}
	for l, all := range users {
		e := all[0]
		if len(all) > 1 || e.origin == byTeaching {
			continue
		}
		bearsOut := func(page robust.Page) bool {
			v := results[page].Fields[l.field]
			same := covers(v.Label(), e.Labels[l.field])
			if len(e.Labels[l.field].Nodes) > 0 { // node numbers differ between pages, so compare the texts
				same = slices.EqualFunc(v.Items, results[e.Page].Fields[l.field].Items, func(a, b robust.Value) bool { return a.Text == b.Text })
			}
			return v.Status == robust.Primary && v.Wrapper == l.primary && !same
		}
		confirmed := e.origin == byRecall && slices.ContainsFunc(pages, bearsOut)
		if !confirmed {
			delete(e.Labels, l.field)
			dropped = true
		}
	}
	return dropped
}
