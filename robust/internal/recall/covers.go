package recall

import (
	"slices"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// IsBlank reports whether a label says that its field is absent.
func IsBlank(l robust.Label) bool { return l.Text == "" && len(l.Items)+len(l.Rows)+len(l.Nodes) == 0 }

// Covers reports whether got says all that want says. Cells that want leaves out may be anything.
func Covers(got, want robust.Label) bool {
	if IsBlank(want) {
		return IsBlank(got)
	}
	return got.Text == want.Text &&
		aligns(got.Items, want.Items, want.Partial, func(a, b string) bool { return a == b }) &&
		aligns(got.Nodes, want.Nodes, want.Partial, func(a, b dom.Node) bool { return a == b }) &&
		aligns(got.Rows, want.Rows, want.Partial, func(got, want robust.Labels) bool {
			for cell, label := range want {
				if !Covers(got[cell], label) {
					return false
				}
			}
			return true
		})
}

// aligns reports whether want is got or, if partial, some of it in order. An empty want matches anything.
func aligns[T any](got, want []T, partial bool, same func(got, want T) bool) bool {
	if !partial && len(want) > 0 {
		return slices.EqualFunc(got, want, same)
	}
	for _, item := range got {
		if len(want) > 0 && same(item, want[0]) {
			want = want[1:]
		}
	}
	return len(want) == 0
}
