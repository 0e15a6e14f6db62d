package memory

import (
	"fmt"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/internal/schema"
)

// Describe says what is remembered of a field.
func (s *Site) Describe(f *schema.Field) (sentences []string) {
	if len(s.Visits) == 0 {
		return nil
	}
	say := func(holds bool, sentence string) {
		if holds {
			sentences = append(sentences, sentence)
		}
	}
	found, absent := s.count(f.Name, Checked)+s.count(f.Name, agreed), s.count(f.Name, Absent)
	say(true, fmt.Sprintf("found on %d and absent on %d of %d remembered pages", found, absent, len(s.Visits)))
	var counts []int
	for _, visit := range s.Visits {
		if n := visit.Fields[f.Name].Count; n > 0 {
			counts = append(counts, n)
		}
	}
	if len(counts) > 0 {
		say(true, fmt.Sprintf("from %d to %d items a page", slices.Min(counts), slices.Max(counts)))
	}
	if f.Kind != schema.Text {
		return sentences
	}
	for _, v := range f.Variants {
		was := v.Profile.Shape
		patterns := widerShape(was, 1, s.values(f.Name)).Patterns[len(was.Patterns):]
		say(was.IsNumber() && len(patterns) > 0, "also in the patterns "+strings.Join(patterns, ", "))
		for _, number := range s.strays(f, v) {
			w := v.Wrappers[max(0, slices.IndexFunc(v.Wrappers, func(w schema.Wrapper) bool { return w.Copy == number }))]
			say(true, fmt.Sprintf("%s reads something else on other items", w.XPath))
		}
	}
	constants := len(s.constants(f))
	say(constants > 0, fmt.Sprintf("%d texts are the same on different items, and are ruled out", constants))
	return slices.Compact(sentences)
}
