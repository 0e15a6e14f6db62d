package robust

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/locate"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// manyValues is the number of them that do not all stay on a page by chance.
const manyValues = 4

// RecallFrom labels a page that was fetched again with those of its known values, from an earlier visit,
// that still stand on it. Values that may have moved on, such as numbers and the first of many
// headlines, are left out unless the rest shows the item to be unchanged, or the set finds the same.
func (s *Set) RecallFrom(page Page, known Labels) Labels {
	if page.Tree == nil {
		return nil
	}
	p := locate.NewPage(read.NewPage(page.Tree, page.URL).Unfold(s.core().Learnt().Unfolded(), nil))
	isGone := func(text string) bool { return !p.Shows(p.Scope(dom.Root), text) }
	recalled, fleeting := Labels{}, Labels{}
	unchanged, sameItem := true, true
	for _, f := range s.core().Fields() {
		label := known[f.Name]
		if !quotes(label, f) {
			continue
		}
		isFleeting := label.kind() == Text && f.Profile().Fleeting()
		switch {
		case slices.ContainsFunc(slices.Collect(label.texts(nil)), isGone):
			unchanged = false
			sameItem = sameItem && isFleeting
		case !isFleeting:
			recalled[f.Name] = label
		case !s.core().IsSuperseded(p.Page, dom.Root, label.Text):
			fleeting[f.Name] = label
		}
	}

	// A number that still stands may be yesterday's. The rest of the item must vouch for it, or the page's own evidence.
	vouched := unchanged && (len(recalled) > 0 || len(fleeting) >= manyValues)
	var found Result
	if sameItem && len(fleeting) > 0 {
		found = s.Extract(page, ExtractOptions{})
	}
	for name, label := range fleeting {
		v := found.Fields[name]
		isFound := v.Text == label.Text || len(v.Items) == 1 && v.Items[0].Text == label.Text
		if isFound || vouched && !strings.Contains(v.doubted, label.Text) {
			recalled[name] = label
		}
	}

	// An element is known by its text, but labelled by its node.
	for _, f := range s.core().Fields() {
		if label, ok := recalled[f.Name]; ok && core.IsLeaf(f) {
			delete(recalled, f.Name)
			if n, shown := p.Landmark(label.Text); shown {
				recalled[f.Name] = Label{Nodes: []dom.Node{n}}
			}
		}
	}
	return recalled
}

// quotes reports whether a label gives texts of the form that a field has.
func quotes(label Label, f *schema.Field) bool {
	if f.Kind == schema.Elements {
		return label.kind() == Text && core.IsLeaf(f)
	}
	return label.kind() == Kind(f.Kind)
}
