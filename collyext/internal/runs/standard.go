package runs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// A Standard is what a run is held to, beside the earlier ones.
type Standard struct {
	Bounds Bounds
	Floor  Floor
	// Examples are the labelled pages as a run. They stand in where no earlier run was good.
	Examples Run
}

// Bounds say how far a run may differ. Package collyext documents each.
type Bounds struct{ Fill, Size, Failed, Healed, Constant float64 }

// Defaults are the bounds for which none is set.
var Defaults = Bounds{Fill: 0.25, Size: 0.5, Failed: 0.02, Healed: 0.25, Constant: 0.5}

func (b Bounds) fill() float64     { return cmp.Or(b.Fill, Defaults.Fill) }
func (b Bounds) size() float64     { return cmp.Or(b.Size, Defaults.Size) }
func (b Bounds) failed() float64   { return cmp.Or(b.Failed, Defaults.Failed) }
func (b Bounds) healed() float64   { return cmp.Or(b.Healed, Defaults.Healed) }
func (b Bounds) constant() float64 { return cmp.Or(b.Constant, Defaults.Constant) }

// tenfold is the bound on the size of amounts, which is switched off with that on their sameness.
func (b Bounds) tenfold() float64 { return max(0.9, b.Constant) }

// Check returns an error for a bound that is no share.
func (b Bounds) Check() error {
	for _, bound := range []float64{b.Fill, b.Size, b.Failed, b.Healed, b.Constant} {
		if !isShare(bound) {
			return fmt.Errorf("a bound is a share from 0 to 1, not %v", bound)
		}
	}
	return nil
}

// isShare is false for NaN too.
func isShare(x float64) bool { return x >= 0 && x <= 1 }

// A Floor is the least that a run must have. Package collyext documents it.
type Floor struct {
	Pages, Items int
	Found        map[string]float64
}

// Check returns an error for a floor that is negative, or no share where it should be one.
func (f Floor) Check() error {
	if f.Pages < 0 || f.Items < 0 {
		return fmt.Errorf("a floor cannot be negative, as %d is", min(f.Pages, f.Items))
	}
	for field, least := range f.Found {
		if !isShare(least) {
			return fmt.Errorf("the floor of %q is a share from 0 to 1, not %v", field, least)
		}
	}
	return nil
}

func (f Floor) judge(run Run) (findings []Finding) {
	add := func(format string, args ...any) {
		findings = append(findings, Finding{Words: fmt.Sprintf(format, args...)})
	}
	if run.Pages < int64(f.Pages) {
		add("%d of at least %d pages were read", run.Pages, f.Pages)
	}
	if run.Items < int64(f.Items) {
		add("%d of at least %d items were delivered", run.Items, f.Items)
	}
	for _, name := range slices.Sorted(maps.Keys(f.Found)) {
		field := run.Fields[name]
		switch tries := field.Found + field.Absent + field.Failed; {
		case tries == 0 && f.Found[name] > 0:
			add("%q has a floor, but no field of that name was read", name)
		case float64(field.Found) < f.Found[name]*float64(tries):
			add("%q was found %d of %d times (at least %.0f%%)", name, field.Found, tries, 100*f.Found[name])
		}
	}
	return findings
}
