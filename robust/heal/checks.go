package heal

// This file holds what a revision must pass before it is saved.

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/recall"
)

var (
	errMisreads   = errors.New("the new wrappers do not read the gathered pages as they were labelled")
	errRegression = errors.New("the new wrappers change what is read from pages that are read well")
	errScattered  = errors.New("no two of the gathered pages share a layout")
)

// misreadings tries the whole revised set on the examples. It returns the fields that it gives another value than their label,
// or that it does not read by a primary on most. If the revision makes any other field lose its value, it returns all the revised fields.
func misreadings(read reader, base, next *robust.Set, examples []evidence, fields []string) map[string]error {
	faults, margins := map[string]error{}, map[string]int{}
	for _, e := range examples {
		after := read(next, e.Page)
		for field, label := range e.Labels {
			v := after.Fields[field]
			switch {
			case v.Status.Found() && !recall.Covers(v.Label(), label):
				faults[field] = errMisreads
			case recall.IsBlank(label):
			case v.Status == robust.Primary, v.Status.Found() && isOurs(e) && label.Rows != nil: // a cell may still be unsettled
				margins[field]++
			case isOurs(e):
				margins[field] -= 2
			default:
				faults[field] = errMisreads
			}
		}
		before := sync.OnceValue(func() robust.Result { return read(base, e.Page) })
		for other, v := range after.Fields {
			if !v.Status.Found() && !slices.Contains(fields, other) && before().Fields[other].Status.Found() {
				return blame(fields, fmt.Errorf("with the new wrappers, field %q would no longer be found", other))
			}
		}
	}
	for field, margin := range margins {
		if margin < 0 {
			faults[field] = errMisreads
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
			if known && wellRead(was) && !recall.Covers(after.Fields[field].Label(), was.Label()) {
				faults[field] = errRegression
			}
		}
	}
	return faults
}

// dropLoners removes each label whose new layout is used by no other example, since one page must not
// rewrite the set. It reports whether it removed any. Taught labels always stay.
func dropLoners(read reader, next *robust.Set, examples []evidence) (dropped bool) {
	type layout struct{ field, primary string }
	users := map[layout][]evidence{}
	for _, e := range examples {
		for field, v := range read(next, e.Page).Fields {
			if !recall.IsBlank(e.Labels[field]) && v.Status.Found() {
				l := layout{field, v.Wrapper}
				users[l] = append(users[l], e)
			}
		}
	}
	for l, all := range users {
		if len(all) == 1 && isOurs(all[0]) {
			delete(all[0].Labels, l.field)
			dropped = true
		}
	}
	return dropped
}
