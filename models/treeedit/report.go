package treeedit

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
)

// A Report says what changed in the pairs that a model was trained on, as figures 7 and 8 of
// the paper do. Each list has the most volatile first, and leaves out what never changed.
type Report struct {
	// Inserted counts the elements of each tag in the newer pages, and those that were new.
	Inserted []Volatility
	// Deleted counts the elements of each tag in the older pages, and those that went.
	Deleted []Volatility
	// Attributes counts each attribute on the elements that stayed, and where it changed or went.
	Attributes []Volatility
}

// A Volatility says how often something changed, of the times that it was seen.
type Volatility struct {
	Name          string
	Changed, Seen int
}

// atLeast is the lower end of Wilson's 95% interval for the share that changes. Ranking
// by it keeps one change in one sighting from coming first.
func (v Volatility) atLeast() float64 {
	const z = 1.96
	changed, seen := float64(v.Changed), float64(v.Seen)
	return (changed + z*z/2 - z*math.Sqrt(changed*(seen-changed)/seen+z*z/4)) / (seen + z*z)
}

type counts struct{ inserted, deleted, attributes volatilities }

type volatilities map[string]*Volatility

func newCounts() counts { return counts{volatilities{}, volatilities{}, volatilities{}} }

func (c counts) add(r *revision) {
	c.deleted.addElements(r.old.Tree, r.before.Match)
	c.inserted.addElements(r.new.Tree, r.after.Match)
	for u, v := range r.before.Match {
		for _, a := range r.old.Attrs(dom.Node(u)) {
			if v != dom.None {
				value, has := r.new.Attr(v, a.Key)
				c.attributes.add(a.Key, !has || value != a.Val)
			}
		}
	}
}

func (c counts) report() Report {
	return Report{Inserted: c.inserted.ranked(), Deleted: c.deleted.ranked(), Attributes: c.attributes.ranked()}
}

func (all volatilities) addElements(page *dom.Tree, match []dom.Node) {
	for n := range dom.Node(page.Len()) {
		if page.Kind(n) == dom.Element {
			all.add(page.Tag(n), match[n] == dom.None)
		}
	}
}

func (all volatilities) add(name string, changed bool) {
	if all[name] == nil {
		name = strings.Clone(name)
		all[name] = &Volatility{Name: name}
	}
	all[name].Seen++
	if changed {
		all[name].Changed++
	}
}

func (all volatilities) ranked() []Volatility {
	var list []Volatility
	for _, v := range all {
		if v.Changed > 0 {
			list = append(list, *v)
		}
	}
	slices.SortFunc(list, func(a, b Volatility) int {
		return cmp.Or(cmp.Compare(b.atLeast(), a.atLeast()), cmp.Compare(a.Name, b.Name))
	})
	return list
}
