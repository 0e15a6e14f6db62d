package memory

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/setting"
)

// Inform returns a site as it would be if the remembered pages had been among its examples.
func (s *Site) Inform(learnt *layout.Site) *layout.Site {
	if len(s.Visits) == 0 {
		return learnt
	}
	informed := &layout.Site{Layouts: s.layouts(learnt.Layouts), Rulings: learnt.Rulings, Histories: map[string]*layout.History{}}
	others := map[uint64]schema.Marks{} // most fields were found on the same visits
	for _, f := range learnt.Fields {
		wider := *f
		wider.Variants = nil
		for _, v := range f.Variants {
			wider.Variants = append(wider.Variants, s.informVariant(f, v))
		}
		informed.Fields = append(informed.Fields, &wider)

		proved := s.proved(f)
		if others[proved] == nil {
			others[proved] = s.namesOn(proved)
		}
		history := s.history(f, learnt.Histories[f.Name].Examples, informed.Layouts)
		history.Others = others[proved]
		informed.Histories[f.Name] = history
	}
	return informed
}

// Settle is [Site.Inform] for a site that is being learnt, and is to be stored. It may drop a primary, and
// it counts only the pages on which no field was in doubt, since all fields then share what they had.
func (s *Site) Settle(learnt *layout.Site) *layout.Site {
	settled := s.Inform(learnt)
	sure := &Site{}
	for _, v := range s.Visits {
		if v.Layout > 0 && v.isWellRead(learnt.Fields) {
			sure.Visits = append(sure.Visits, v)
		}
	}
	fields := slices.Clone(settled.Fields)
	for i, f := range learnt.Fields {
		rest := *fields[i]
		rest.Variants = slices.Clone(rest.Variants)
		for k, v := range f.Variants {
			if corrected := s.Corrected(f, v); corrected != nil {
				rest.Variants[k] = corrected
			}
			rest.Variants[k].Profile.Constants = s.constants(f)
		}
		fields[i] = &rest
	}
	return layout.NewSite(fields, sure.layouts(learnt.Layouts))
}

// layouts returns the learnt ones with their visits counted, and then those that only visits have shown.
func (s *Site) layouts(learnt []*layout.Layout) (all []*layout.Layout) {
	all = slices.Clone(learnt)
	for _, v := range s.Visits {
		if v.Layout < 0 && !slices.ContainsFunc(all, func(l *layout.Layout) bool { return l.ID == v.Layout }) {
			all = append(all, &layout.Layout{ID: v.Layout, Nodes: learnt[0].Nodes, Prose: learnt[0].Prose, Closed: learnt[0].Closed})
		}
	}
	for i, l := range all {
		var names, texts []schema.Marks
		for _, v := range s.Visits {
			if v.Layout == l.ID && v.Names != nil {
				names, texts = append(names, v.Names), append(texts, v.Texts)
			}
		}
		var root *outline.Part
		if k := slices.IndexFunc(s.Outlines, func(o Outline) bool { return o.Layout == l.ID }); k >= 0 {
			root = s.Outlines[k].Root
		}
		all[i] = l.With(names, texts, root)
	}
	return all
}

// proved returns a bit for each visit on which the field cannot have moved to another of the page's names:
// either it was found in a known place, or it was absent and has come back since.
func (s *Site) proved(f *schema.Field) (visits uint64) {
	cameBack := false
	for i, v := range slices.Backward(s.Visits) {
		sighting := v.Fields[f.Name]
		cameBack = cameBack || sighting.HasValue()
		isPlaced := sighting.HasValue() && (sighting.Setting != nil || f.Profile().MainLook().Channel == "")
		if isPlaced || sighting.Standing == Absent && cameBack {
			visits |= 1 << i
		}
	}
	return visits
}

func (s *Site) namesOn(visits uint64) schema.Marks {
	names := schema.Marks{}
	for i, v := range s.Visits {
		if visits>>i&1 == 1 {
			names = names.Union(v.Names).Union(v.NewNames)
		}
	}
	return names
}

// fewestItems is how many different items must show something for it to count as the site's way.
const fewestItems = 3

func (s *Site) history(f *schema.Field, examples, layouts []*layout.Layout) *layout.History {
	h := &layout.History{Examples: examples, Constants: s.constants(f), Values: map[string]string{}, Columns: map[string][]string{}}
	readOn := map[int]bool{}
	for _, l := range examples {
		readOn[l.ID] = true
	}
	absences := 0 // since the field last had a value
	for _, v := range s.Visits {
		switch sighting := v.Fields[f.Name]; {
		case sighting.HasValue():
			readOn[v.Layout] = true
			absences = 0
			if v.URL != "" {
				h.Values[v.URL] = strings.Join(sighting.Texts, " ")
			}
			if v.URL != "" && len(sighting.Rows) > 0 {
				h.Columns[v.URL] = slices.Collect(maps.Keys(sighting.Rows[0]))
			}
		case sighting.Standing == Absent:
			delete(h.Values, v.URL)
			absences++
		}
	}
	h.Layouts = slices.DeleteFunc(slices.Clone(layouts), func(l *layout.Layout) bool { return !readOn[l.ID] })
	absent := s.count(f.Name, Absent)
	found := len(s.Visits) - absent - s.count(f.Name, Failed)
	h.Presence = float64(found) / float64(found+absent+1)
	h.Missed = absences >= fewestItems && absences == absent && !f.Optional()
	return h
}

// constants returns the texts that most of the pages without a field have had, such as the postage or a voucher.
// Different items would not all have one value there, unless the field's own values often repeat.
func (s *Site) constants(f *schema.Field) (marks schema.Marks) {
	const byChance = 0.005
	var texts schema.Counts
	items := map[schema.Hash]bool{}
	for _, v := range s.Visits {
		if !v.Fields[f.Name].HasValue() && !items[v.Item] {
			items[v.Item] = true
			texts = texts.With(v.Texts)
		}
	}
	if texts.Of < fewestItems {
		return nil
	}
	rate := s.repeatRate(f)
	for _, m := range texts.Seen() {
		times := texts.Times(m)
		isOnMost := times >= fewestItems && 2*times > texts.Of
		if isOnMost && math.Pow(rate, float64(times-1)) < byChance {
			marks = append(marks, m)
		}
	}
	return marks
}

// repeatRate returns the chance that an item has the value of the one before. Any value may
// be as common as the commonest so far, and the crawl may be sorted by the field.
func (s *Site) repeatRate(f *schema.Field) float64 {
	remembered := s.values(f.Name)
	values := slices.Clone(remembered)
	for _, seen := range f.Variants[len(f.Variants)-1].Profile.Seen {
		if len(seen.Texts) > 0 && !slices.Contains(remembered, seen.Texts[0]) {
			values = append(values, seen.Texts[0])
		}
	}
	commonest, counts := 0, map[string]int{}
	for _, text := range values {
		counts[text]++
		commonest = max(commonest, counts[text])
	}
	if len(counts) < 2 {
		return 1
	}
	inARow := len(values) - len(slices.Compact(slices.Clone(values)))
	return max(float64(commonest)/float64(len(values)+1), float64(inARow)/float64(len(values)))
}

func (s *Site) informVariant(f *schema.Field, v *schema.Variant) *schema.Variant {
	wider := *v
	p := &wider.Profile
	p.Optional = p.Optional || s.count(f.Name, Absent) > 1 || s.takesTurnsWithWords(f.Name)
	p.Looks = slices.Clone(p.Looks)
	if look := p.MainLook(); look.Channel != "" {
		look.Setting = setting.With(look.Setting, s.settings(f.Name, v)...)
		look.Places = look.Places.Union(look.Setting[schema.OwnNames].Seen())
	}
	if f.Kind != schema.Text {
		return &wider
	}
	values := s.values(f.Name)
	for _, text := range values {
		p.Values = p.Values.With(schema.TextMark(text))
	}
	values = slices.DeleteFunc(values, func(text string) bool { return strings.HasSuffix(text, "…") }) // their lengths are not known
	p.Shape = widerShape(p.Shape, len(p.Seen), values)
	if strays := s.strays(f, v); len(strays) > 0 && !slices.Contains(strays, v.Wrappers[0].Copy) {
		return wider.WithoutCopies(strays)
	}
	return &wider
}

// takesTurnsWithWords reports whether words have stood in the place of a field's number, and a number has come back
// soon. Such words are the site's way to say that an item has none. On many items in a row, they were a fault of the site.
func (s *Site) takesTurnsWithWords(field string) bool {
	inARow := 0
	for _, v := range s.Visits {
		sighting := v.Fields[field]
		number, counted := sighting.Setting[schema.Number]
		switch {
		case sighting.Standing == Failed && counted && len(number) == 0:
			inARow++
		case !sighting.HasValue():
		case inARow > 0 && inARow <= fewestItems:
			return true
		default:
			inARow = 0
		}
	}
	return false
}

// settings returns the settings to count for a variant: those of its checked values, and
// the words beside it that were doubted at first, but have proved to differ from item to item.
func (s *Site) settings(field string, v *schema.Variant) (counted []setting.Sighting) {
	id := v.ID()
	for _, visit := range s.Visits {
		if sighting := visit.Fields[field]; sighting.Variant == id && sighting.HasValue() && sighting.Setting != nil {
			counted = append(counted, sighting.Setting)
		}
	}
	for _, aspect := range []schema.Aspect{schema.Label, schema.Suffix, schema.Prefix, schema.Section, schema.Icon} {
		for _, marks := range s.itemsOwn(field, v, aspect) {
			counted = append(counted, setting.Sighting{aspect: marks})
		}
	}
	return counted
}

// otherWords returns the distinct new words that an aspect had on the visits where a field got no value.
// alone says that each of those visits had new words of its own, and nothing else unusual.
func (s *Site) otherWords(field string, v *schema.Variant, aspect schema.Aspect) (distinct []schema.Marks, alone bool) {
	usual, alone := v.Profile.MainLook().Setting, true
	id := v.ID()
	for _, visit := range s.Visits {
		sighting := visit.Fields[field]
		if sighting.HasValue() || sighting.Variant != id {
			continue
		}
		marks, isRead := sighting.Setting[aspect]
		isListed := slices.ContainsFunc(distinct, func(other schema.Marks) bool { return slices.Equal(marks, other) })
		isNew := isRead && !isListed && usual[aspect].Compare(marks).Gained > 0
		if isNew {
			distinct = append(distinct, marks)
		}
		alone = alone && isNew && sighting.Setting.IsUsualBut(aspect, usual)
	}
	return distinct, alone
}

// itemsOwn returns the new words of an aspect, if they show it to be the item's own text, which the examples shared by chance.
// The sign is that they keep changing: a redesign would bring just one new label. Among peers, values that slide
// into the field's place bring many labels too, so there nothing else may have been unusual.
func (s *Site) itemsOwn(field string, v *schema.Variant, aspect schema.Aspect) []schema.Marks {
	distinct, alone := s.otherWords(field, v, aspect)
	isBorneOut := s.count(field, Checked) > len(v.Profile.Seen)
	if len(distinct) < fewestItems || isBorneOut || v.Profile.MainLook().Peered && !alone {
		return nil
	}
	return distinct
}

// Corrected returns a variant without the wrappers that were right only by coincidence, if its primary is one of them, or else nil.
// They read a copy that parts from the others, or go by a label that was the item's own text.
func (s *Site) Corrected(f *schema.Field, v *schema.Variant) *schema.Variant {
	if strays := s.strays(f, v); slices.Contains(strays, v.Wrappers[0].Copy) {
		return v.WithoutCopies(strays)
	}
	label := v.Profile.MainLook().Label
	goesByLabel := func(w schema.Wrapper) bool { return label != "" && slices.Contains(w.XPath.Hooks(), label) }
	if !goesByLabel(v.Wrappers[0]) || s.itemsOwn(f.Name, v, schema.Label) == nil {
		return nil
	}
	rest := *v
	rest.Wrappers = slices.DeleteFunc(slices.Clone(v.Wrappers), goesByLabel)
	if len(rest.Wrappers) == 0 {
		return nil
	}
	rest.Profile.Looks = slices.Clone(v.Profile.Looks)
	look := rest.Profile.MainLook()
	look.Label, look.Setting = "", maps.Clone(look.Setting)
	delete(look.Setting, schema.Label)
	return &rest
}

// count returns the number of visits on which a field had a standing.
func (s *Site) count(field string, standing Standing) (n int) {
	for _, v := range s.Visits {
		n += int(read.Bit(v.Fields[field].Standing == standing))
	}
	return n
}

// values returns the first text of a field on each visit that had one, oldest first.
func (s *Site) values(field string) (texts []string) {
	for _, v := range s.Visits {
		if sighting := v.Fields[field]; len(sighting.Texts) > 0 {
			texts = append(texts, sighting.Texts[0])
		}
	}
	return texts
}

// widerShape takes in the lengths and patterns of further values. Those of another
// kind, such as "N/A" for a number, must not make the field any less a number.
func widerShape(was schema.Shape, examples int, values []string) schema.Shape {
	was.Patterns = slices.Clone(was.Patterns)
	values = slices.DeleteFunc(slices.Clone(values), func(text string) bool { return !was.SameKind(new(schema.ShapeOf([]string{text}))) })
	for _, text := range values {
		if pattern := schema.Pattern(text); pattern != "" && !slices.Contains(was.Patterns, pattern) {
			was.Patterns = append(was.Patterns, pattern)
		}
	}
	is, share := schema.ShapeOf(values), float64(len(values))/float64(len(values)+max(1, examples))
	gap := is.Length - was.Length
	was.Spread = math.Sqrt((1-share)*was.Spread*was.Spread + share*is.Spread*is.Spread + share*(1-share)*gap*gap)
	was.Length += share * gap
	was.Round()
	return was
}
