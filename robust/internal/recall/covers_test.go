package recall

import (
	"testing"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

func TestCovers(t *testing.T) {
	list := func(partial bool, items ...string) robust.Label { return robust.Label{Items: items, Partial: partial} }
	row := func(cells robust.Labels) robust.Label { return robust.Label{Rows: []robust.Labels{cells}} }
	for i, test := range []struct {
		got, want robust.Label
		covers    bool
	}{
		{list(false, "a", "b", "c"), list(true, "a", "c"), true},
		{list(false, "a", "b", "c"), list(true, "c", "a"), false},
		{list(false, "a", "b", "c"), list(false, "a", "c"), false},
		{list(false, "a"), robust.Label{}, false},
		{row(robust.Labels{"x": {Text: "1"}, "y": {Text: "2"}}), row(robust.Labels{"x": {Text: "1"}}), true},
		{row(robust.Labels{"x": {Text: "1"}}), row(robust.Labels{"x": {}}), false},
		{robust.Label{Nodes: []dom.Node{4}}, robust.Label{Nodes: []dom.Node{5}}, false},
	} {
		if got := Covers(test.got, test.want); got != test.covers {
			t.Errorf("case %d: got %t", i, got)
		}
	}
}
