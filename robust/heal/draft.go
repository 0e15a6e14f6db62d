package heal

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/collyheal/collyheal/robust"
)

const learnTimeout = 5 * time.Minute

var (
	errLearning   = errors.New("learning failed")
	errMisreads   = errors.New("the new wrappers do not read the gathered pages as agreed")
	errRegression = errors.New("the new wrappers change what is read from pages that are read well")
)

// A draft is a revision that has been learnt and checked, but not saved.
type draft struct {
	set      *robust.Set // nil if every field was rejected
	fields   []string
	kind     EventKind
	rejected map[string]error
}

// draft learns fields from the samples as a revision of base, which may be nil. A field that
// fails is rejected, and the rest are learnt again without it.
func (h *Healer) draft(ctx context.Context, base *robust.Set, samples []sample, fields []string, repairing bool) draft {
	ctx, cancel := context.WithTimeout(ctx, learnTimeout)
	defer cancel()
	d := draft{fields: slices.Clone(fields), rejected: map[string]error{}}
	for _, field := range fields {
		if repairing && flapping(base, field) {
			d.rejected[field] = errFlapping
		}
	}
	pages := make([]robust.Page, len(samples))
	for i, s := range samples {
		pages[i] = s.page()
	}
	for {
		d.fields = slices.DeleteFunc(d.fields, func(field string) bool { return d.rejected[field] != nil })
		if len(d.fields) == 0 {
			return d
		}
		var examples []robust.Example
		origins := map[origin]int{}
		for i, s := range samples {
			if labels := only(s.labels, d.fields); len(labels) > 0 {
				examples = append(examples, robust.Example{Page: pages[i], Labels: labels})
				origins[s.origin]++
			}
		}
		next, faults := h.revise(ctx, base, examples, d.fields, reason(origins))
		if next != nil && repairing {
			faults = misreadings(base, next, examples, d.fields)
		}
		if next != nil && len(faults) == 0 {
			faults = h.regressions(base, next, d.fields)
		}
		if len(faults) == 0 {
			d.set, d.kind = next, Repaired
			if origins[byTeaching] == len(examples) { // nothing was broken for the caller
				d.kind = Learnt
			}
			return d
		}
		maps.Copy(d.rejected, faults)
	}
}

// revise returns either the revision or the faults of at least one of the fields.
func (h *Healer) revise(ctx context.Context, base *robust.Set, examples []robust.Example, fields []string, reason string) (*robust.Set, map[string]error) {
	var learnt *robust.Set
	err := protect(func() (err error) { learnt, err = robust.Learn(ctx, examples, h.opts.Learn); return err })
	var got pathTree
	if learnt != nil {
		got = pathsOf(learnt.Fields())
	}
	faults := map[string]error{}
	for _, field := range fields {
		if _, ok := got[field]; !ok {
			faults[field] = faultOf(field, err)
		}
	}
	if len(faults) > 0 {
		return nil, faults
	}
	if base == nil {
		return learnt, nil
	}
	next, err := base.Revise(learnt, reason, now())
	if err != nil {
		return nil, blame(fields, err)
	}
	return next, nil
}

// faultOf picks a field's own error from those that [robust.Learn] joined.
func faultOf(field string, err error) error {
	if err == nil {
		return robust.ErrNoWrapper
	}
	all := []error{err}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		all = joined.Unwrap()
	}
	for _, one := range all {
		if e, ok := errors.AsType[*robust.FieldError](one); ok && within(e.Field, field) {
			return e
		}
	}
	return fmt.Errorf("%w: %w", errLearning, err)
}

// misreadings finds the fields that the whole revised set, with its earlier layouts and all its
// checks, does not read from the examples by a primary and as labelled. If the revision takes
// a value from a field that it leaves alone, all of its fields are at fault.
func misreadings(base, next *robust.Set, examples []robust.Example, fields []string) map[string]error {
	faults := map[string]error{}
	for _, e := range examples {
		after := extract(next, e.Page, robust.ExtractOptions{})
		for field, label := range e.Labels {
			if !readsAs(after.Fields[field], label) {
				faults[field] = errMisreads
			}
		}
		for other, was := range extract(base, e.Page, robust.ExtractOptions{}).Fields {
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
func (h *Healer) regressions(base, next *robust.Set, fields []string) map[string]error {
	faults := map[string]error{}
	for _, w := range h.recentWitnesses() {
		if base == nil || time.Since(w.time) > testimonyLasts {
			continue
		}
		page := w.page()
		before, after := extract(base, page, robust.ExtractOptions{}), extract(next, page, robust.ExtractOptions{})
		for _, field := range fields {
			if was, known := before.Fields[field]; known && wellRead(was) && !covers(after.Fields[field].Label(), was.Label()) {
				faults[field] = errRegression
			}
		}
	}
	return faults
}

func reason(origins map[origin]int) string {
	var parts []string
	for _, source := range []struct {
		origin origin
		words  string
	}{
		{byAgreement, "on which independent evidence agreed"},
		{byRecall, "fetched again for values already known"},
		{byTeaching, "labelled by the crawler"},
	} {
		if n := origins[source.origin]; n == 1 {
			parts = append(parts, "1 page "+source.words)
		} else if n > 1 {
			parts = append(parts, fmt.Sprintf("%d pages %s", n, source.words))
		}
	}
	return "learnt from " + strings.Join(parts, " and ")
}
