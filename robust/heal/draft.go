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
	"github.com/collyheal/collyheal/robust/internal/recall"
)

const learnTimeout = 5 * time.Minute

// errLearning is a fault of the model or the machine, and not of the pages.
var errLearning = errors.New("learning failed")

// A draft is a revision that has been learnt and checked, but not saved.
type draft struct {
	set      *robust.Set // nil if every field was rejected
	fields   []string
	kind     EventKind
	rejected map[string]error
}

// draft learns fields from some examples as a revision of base, which may be nil. A field that
// fails is rejected, and the rest are learnt again without it.
func (r *reviser) draft(ctx context.Context, base *robust.Set, examples []evidence, fields []string, repairing bool) draft {
	ctx, cancel := context.WithTimeout(ctx, learnTimeout)
	defer cancel()
	d := draft{fields: slices.Clone(fields), rejected: map[string]error{}}
	for _, field := range fields {
		if repairing && flapping(base, field) {
			d.rejected[field] = errFlapping
		}
	}
	if len(fields) == 0 {
		return d
	}
	all := slices.Clone(examples)
	for {
		for _, field := range d.fields {
			if !slices.ContainsFunc(all, func(e evidence) bool { return !recall.IsBlank(e.Labels[field]) }) {
				d.rejected[field] = errScattered
			}
		}
		d.fields = slices.DeleteFunc(d.fields, func(field string) bool { return d.rejected[field] != nil })
		if len(d.fields) == 0 {
			return d
		}
		for i := range all {
			all[i].Labels = only(all[i].Labels, d.fields)
		}
		all = slices.DeleteFunc(all, func(e evidence) bool { return len(e.Labels) == 0 })

		next, faults := r.learn(ctx, base, all, d.fields)
		if next != nil && repairing {
			faults = misreadings(r.watch.read, base, next, all, d.fields)
			if len(faults) == 0 && dropLoners(r.watch.read, next, all) {
				continue
			}
		}
		if len(faults) == 0 {
			faults = regressions(r.watch.read, base, next, r.watch.recentWitnesses(), d.fields)
		}
		if len(faults) == 0 {
			d.set, d.kind = next, Learnt
			if slices.ContainsFunc(all, isOurs) {
				d.kind = Repaired // if all the pages were taught, the caller never lacked a value
			}
			return d
		}
		for field, err := range faults {
			// With taught pages alone, a misreading is no failed repair: no wrapper can select what the caller's selectors do.
			if errors.Is(err, errMisreads) && !slices.ContainsFunc(all, isOurs) {
				err = fmt.Errorf("%w: %w", robust.ErrNoWrapper, err)
			}
			d.rejected[field] = err
		}
	}
}

// evidence is a sample made ready to learn from.
type evidence struct {
	robust.Example
	origin origin
}

func (s sample) evidence(labels robust.Labels) evidence {
	return evidence{robust.Example{Page: s.page(), Labels: labels}, s.origin}
}

// labelledFields returns those that have a label on any of some examples.
func labelledFields(examples []evidence) (fields []string) {
	for _, e := range examples {
		fields = slices.AppendSeq(fields, maps.Keys(e.Labels))
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// isOurs reports whether the healer found the labels itself, and was not taught them.
func isOurs(e evidence) bool { return e.origin != byTeaching }

// learn returns either the revision or the faults of at least one of the fields.
func (r *reviser) learn(ctx context.Context, base *robust.Set, all []evidence, fields []string) (*robust.Set, map[string]error) {
	examples := make([]robust.Example, len(all))
	for i, e := range all {
		examples[i] = e.Example
	}
	var learnt *robust.Set
	err := protect(func() (err error) { learnt, err = robust.Learn(ctx, examples, r.opts.Learn); return err })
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
	next, err := base.Revise(learnt, reason(all), now())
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

func reason(all []evidence) string {
	origins := map[origin]int{}
	for _, e := range all {
		origins[e.origin]++
	}
	var parts []string
	for _, source := range []struct {
		origin origin
		words  string
	}{
		{byCrawling, "of the crawl"},
		{byFetching, "fetched again for values already known"},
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
