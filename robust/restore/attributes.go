package restore

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/outline"
)

// An attribute is one that the elements of a part have lost, and the new one that has its value, if that is known.
type attribute struct {
	part      *outline.Part
	nodes     []dom.Node
	key, from string
}

// alwaysHad is how many elements must have had an attribute for its loss to be a change.
const alwaysHad = 10

// planAttributes finds an attribute again if all of a part's elements have lost it, and it is the
// only one, and they have all gained just one of its kind. A picture may also keep a placeholder.
func (p *plan) planAttributes(t *outline.Part, nodes []dom.Node) {
	known, first := p.design.index.Attributes(t), p.match.Attrs(nodes[0])
	mayBeChance := t.Count < 2 && !p.widespread && t.Tag != "img"
	if len(known) == 0 || mayBeChance {
		return
	}
	all := func(test func([]html.Attribute) bool) bool {
		return !slices.ContainsFunc(nodes, func(n dom.Node) bool { return !test(p.match.Attrs(n)) })
	}
	isDeferred := func(a html.Attribute) bool { return outline.Deferred([]html.Attribute{a}, known) != "" }
	if i := slices.IndexFunc(first, isDeferred); t.Tag == "img" && i >= 0 {
		if first[i].Val != valueOf(first, "src") && !t.Seen.Has(outline.TokenOf("src", valueOf(first, "src"))) {
			p.attributes = append(p.attributes, attribute{t, nodes, "src", first[i].Key})
		}
		return
	}
	lost := slices.DeleteFunc(slices.Clone(known), func(key string) bool {
		return !all(func(attrs []html.Attribute) bool { return valueOf(attrs, key) == "" })
	})
	gained := slices.DeleteFunc(slices.Clone(first), func(a html.Attribute) bool {
		return !outline.IsReadable(a.Key) || slices.Contains(strings.Fields(t.Attrs), a.Key) ||
			!all(func(attrs []html.Attribute) bool { return valueOf(attrs, a.Key) != "" })
	})
	if len(lost) == 1 && len(gained) == 1 && t.Kinds[lost[0]] == outline.KindOf(gained[0].Val) {
		p.attributes = append(p.attributes, attribute{t, nodes, lost[0], gained[0].Key})
		return
	}
	for _, key := range lost {
		if t.Count >= alwaysHad {
			p.attributes = append(p.attributes, attribute{part: t, key: key})
		}
	}
}

func valueOf(attrs []html.Attribute, key string) string {
	if i := slices.IndexFunc(attrs, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
		return attrs[i].Val
	}
	return ""
}
