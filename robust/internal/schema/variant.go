package schema

import (
	"slices"

	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// Run returns what a wrapper reads in a scope.
func (w *Wrapper) Run(p *read.Page, scope expr.Scope) []read.Item {
	nodes, attr := w.XPath.Select(p.Index, scope)
	r := w.Reader
	if attr != "" {
		r.Attr = attr
	}
	return r.Read(p, nodes)
}

// SharesHook reports whether two wrappers rely on the same name or label, and so break together.
func (w *Wrapper) SharesHook(other *Wrapper) bool { return w.XPath.SharesHook(other.XPath.Path) }

// IsIndependentOf reports whether two wrappers can fail apart: they read different copies, or
// they share no name or label and one of them holds on to more than tags and positions.
func (w *Wrapper) IsIndependentOf(other *Wrapper) bool {
	holds := func(w *Wrapper) bool { return len(w.XPath.Hooks()) > 0 || w.XPath.Named() }
	return w.Copy != other.Copy || !w.SharesHook(other) && (holds(w) || holds(other))
}

// Witness returns the runner-up that is most independent of the primary, or nil if there is none.
func (v *Variant) Witness() (best *Wrapper) {
	bestRank := 0
	for i := range v.Wrappers[1:] {
		if w := &v.Wrappers[i+1]; v.rankAsWitness(w) > bestRank {
			best, bestRank = w, v.rankAsWitness(w)
		}
	}
	return best
}

// rankAsWitness is the higher, the less likely a runner-up is to fail together with the primary.
func (v *Variant) rankAsWitness(w *Wrapper) int {
	primary, look := &v.Wrappers[0], v.Look(w)
	isOtherCopy := look != nil && w.Copy != primary.Copy
	isPrimaryInPage := v.Look(primary) != nil && v.Look(primary).Channel.InPage()
	switch {
	case isOtherCopy && !isPrimaryInPage && look.Channel.InPage() && look.Traits&(Aside|Hidden) == 0:
		return 6
	case isOtherCopy && look.Channel != Data:
		return 5
	case isOtherCopy: // JSON is slow to read
		return 4
	case !primary.IsIndependentOf(w):
		return 1
	case w.XPath.Positional():
		return 2
	}
	return 3
}

// Held reports whether the field's first value held that of another field, or either has none on record.
func (p *Profile) Held(other *Profile) bool {
	return len(p.Seen) == 0 || len(other.Seen) == 0 || p.Seen[0].Holds(other.Seen[0])
}

// AddLook adds the look of one more copy, and joins its traits to the profile's.
func (p *Profile) AddLook(look Look) {
	if len(p.Looks) == 0 {
		p.Traits = look.Traits
	}
	p.Traits = p.Traits.Join(look.Traits)
	p.Looks = append(p.Looks, look)
}

// AnyLook reports whether one of the profile's looks passes the test.
func (p *Profile) AnyLook(test func(*Look) bool) bool {
	for i := range p.Looks {
		if test(&p.Looks[i]) {
			return true
		}
	}
	return false
}

// MainLook returns that of the first copy that is in the page itself, or else a blank one.
func (p *Profile) MainLook() *Look {
	for i := range p.Looks {
		if p.Looks[i].Channel.InPage() {
			return &p.Looks[i]
		}
	}
	return &Look{}
}

// IsSure reports whether a look is more than a coincidence. On one example, a copy
// other than the main one may be that, such as a director who is also the producer.
func (p *Profile) IsSure(look *Look) bool { return len(p.Seen) > 1 || look == p.MainLook() }

// Stood reports whether a copy stood in a place.
func (p *Profile) Stood(place Mark) bool {
	return p.AnyLook(func(look *Look) bool { return look.Places.Has(place) })
}

// Ever reports whether any copy had one of the traits.
func (p *Profile) Ever(t Traits) bool {
	return p.AnyLook(func(v *Look) bool { return v.Traits&t != 0 })
}

// FixedSuffix returns the stems that have stood after a look's value on several pages, such as its unit.
func (l *Look) FixedSuffix() Marks {
	if suffix := l.Setting[Suffix]; suffix.Of > 1 {
		return suffix.Constant()
	}
	return nil
}

// IsPlaceholder reports whether a text stands where the field has no value.
func (p *Profile) IsPlaceholder(text string) bool {
	return len(p.Placeholders) > 0 && p.Placeholders.Has(TextMark(text))
}

// Fleeting reports whether a single value may change while its page's item stays the same:
// it is a number, or the first of many headlines.
func (p *Profile) Fleeting() bool {
	const (
		headline   = 3.2  // as a logarithm: 24 characters
		someDigits = 0.08 // as a share of the characters
	)
	hasNumbers := p.Shape.Numeric > 0 && p.Shape.Digits > someDigits
	number := hasNumbers && p.Shape.URLs == 0 && p.Shape.IsShort()
	oneOfMany := p.Traits&Peered != 0 && p.Traits&(Link|Heading) != 0 && p.Traits&(Declared|InData) == 0
	return number || oneOfMany && p.Shape.Length > headline
}

// Look returns the look that w reads, or nil for a wrapper added by hand.
func (v *Variant) Look(w *Wrapper) *Look {
	if w.Copy < 1 || w.Copy > len(v.Profile.Looks) {
		return nil
	}
	return &v.Profile.Looks[w.Copy-1]
}

// WrapperOf returns the best wrapper that reads a look, or nil.
func (v *Variant) WrapperOf(look *Look) *Wrapper {
	for i := range v.Wrappers {
		if v.Look(&v.Wrappers[i]) == look {
			return &v.Wrappers[i]
		}
	}
	return nil
}

// Profile returns that of the field's newest variant.
func (f *Field) Profile() *Profile { return &f.Variants[0].Profile }

// Single reports whether the field has one value in a scope.
func (f *Field) Single(v *Variant) bool { return f.Kind == Text || v.Profile.Single }

// Ever reports whether a copy in any of the field's variants had one of the traits.
func (f *Field) Ever(t Traits) bool {
	return slices.ContainsFunc(f.Variants, func(v *Variant) bool { return v.Profile.Ever(t) })
}

// Optional reports whether any variant has seen the field absent. That of a repair is learnt only from pages that have it.
func (f *Field) Optional() bool {
	return slices.ContainsFunc(f.Variants, func(v *Variant) bool { return v.Profile.Optional })
}

// CellNames returns the cells of all variants, each once.
func (f *Field) CellNames() []string {
	var names []string
	seen := map[string]bool{}
	for _, v := range f.Variants {
		for _, cell := range v.Cells {
			if !seen[cell.Name] {
				seen[cell.Name] = true
				names = append(names, cell.Name)
			}
		}
	}
	return names
}

// Cell returns the named cell with its variants from all of the field's, those of first before the others.
func (f *Field) Cell(name string, first *Variant) *Field {
	merged := &Field{Name: name}
	add := func(v *Variant) {
		for _, cell := range v.Cells {
			fits := merged.Kind == "" || merged.Kind == cell.Kind && merged.Above == cell.Above
			if cell.Name == name && fits {
				merged.Kind, merged.Above = cell.Kind, cell.Above
				merged.Variants = append(merged.Variants, cell.Variants...)
			}
		}
	}
	add(first)
	for _, v := range f.Variants {
		if v != first {
			add(v)
		}
	}
	return merged
}

// Mark tells one variant of a field from another by where its values stand, whatever wrappers were chosen.
func (v *Variant) Mark() Mark {
	var sum Hash
	for _, look := range v.Profile.Looks {
		if look.Channel.InPage() && len(look.Places) > 0 {
			sum = Fresh.Add(look.Label).Add(look.Column).Mix(Hash(look.Places[0]))
			break
		}
	}
	if sum == 0 {
		sum = Fresh.Add(v.Wrappers[0].XPath.String()).Add(v.Wrappers[0].Reader.String())
	}
	for _, cell := range v.Cells {
		sum = sum.Add(cell.Name).Mix(Hash(cell.Variants[0].Mark()))
	}
	return sum.Mark()
}

// SharesPrimary reports whether two variants have the same primary.
func (v *Variant) SharesPrimary(other *Variant) bool {
	a, b := &v.Wrappers[0], &other.Wrappers[0]
	return a.Reader == b.Reader && a.XPath.String() == b.XPath.String()
}

// Repeats reports whether v adds nothing to an older variant: it has its primary, and as many copies in the same places.
func (v *Variant) Repeats(older *Variant) bool {
	isNew := func(look *Look) bool { return !slices.ContainsFunc(look.Places, older.Profile.Stood) }
	sameCopies := len(v.Profile.Looks) == len(older.Profile.Looks) && !v.Profile.AnyLook(isNew)
	return v.Mark() == older.Mark() && v.SharesPrimary(older) && sameCopies &&
		slices.EqualFunc(v.Cells, older.Cells, func(x, y *Field) bool { return slices.ContainsFunc(y.Variants, x.Variants[0].Repeats) })
}

// ID tells a variant from the others of its field by its revision and its primary.
func (v *Variant) ID() Mark {
	return max(1, Fresh.Mix(Hash(v.Revision)).Add(v.Wrappers[0].XPath.String()).Add(v.Wrappers[0].Reader.String()).Mark())
}

// WithoutCopies returns the variant without the wrappers and looks of some copies, which must not be all.
func (v *Variant) WithoutCopies(numbers []int) *Variant {
	rest := *v
	rest.Wrappers, rest.Profile.Looks = nil, nil
	var kept []int
	for _, w := range v.Wrappers {
		if slices.Contains(numbers, w.Copy) {
			continue
		}
		if look := v.Look(&w); look != nil {
			if !slices.Contains(kept, w.Copy) {
				kept = append(kept, w.Copy)
				rest.Profile.AddLook(*look)
			}
			w.Copy = 1 + slices.Index(kept, w.Copy)
		}
		rest.Wrappers = append(rest.Wrappers, w)
	}
	return &rest
}

// InUse returns the fields without the variants that later ones correct.
func InUse(fields []*Field) (used []*Field) {
	for _, f := range fields {
		corrected := func(v *Variant) bool {
			return slices.ContainsFunc(f.Variants, func(later *Variant) bool { return later.Revision > v.Revision && later.Corrects == v.ID() })
		}
		rest := *f
		rest.Variants = slices.DeleteFunc(slices.Clone(f.Variants), corrected)
		used = append(used, &rest)
	}
	return used
}
