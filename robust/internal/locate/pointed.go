package locate

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// Values returns the copies of a single value that all instances share. The first
// instance must have the value. near holds nodes of the page's other fields, if any.
//
// If a label has a place, that comes first, and other copies follow only if they are unlikely to be coincidences.
func Values(instances []Instance, near []dom.Node) []Copy {
	if !slices.ContainsFunc(instances, Instance.isPlaced) {
		return values(instances, near)
	}
	narrowed, texts := slices.Clone(instances), map[string]bool{}
	for i, in := range instances {
		narrowed[i] = in.Narrowed()
		if len(in.Texts) > 0 {
			texts[in.Texts[0]] = true
		}
	}
	copies := values(narrowed, near)
	if copies == nil {
		return nil
	}
	others := slices.DeleteFunc(values(instances, near), func(other Copy) bool {
		return slices.ContainsFunc(copies, func(c Copy) bool { return c.Place == other.Place })
	})
	isInBody := func(c Copy) bool {
		return c.Reader.JSON == (read.Route{}) && !slices.Contains([]string{"title", "meta", "link"}, instances[0].Page.Tag(c.Seed))
	}
	isShownTwice := slices.ContainsFunc(others, func(c Copy) bool { return isInBody(c) && c.Reader.Visible() })
	for _, c := range others {
		// A copy that follows two different values is no coincidence. Nor is metadata,
		// unless the page shows the text twice, when it may be about either.
		if len(texts) > 1 || !isInBody(c) && !isShownTwice {
			c.Second = true
			copies = append(copies, c)
		}
	}
	return copies
}

func (in Instance) isPlaced() bool { return in.Place != expr.Scope{} }

// Narrowed returns the instance with its place, if it has one, as its scope.
func (in Instance) Narrowed() Instance {
	if in.isPlaced() {
		in.Scope = in.Place
	}
	return in
}

// Around returns n with the elements around it, within a scope, that have no other text. They are all one place.
func (p *Page) Around(n dom.Node, within expr.Scope) expr.Scope {
	for top := p.outermost(n); n != top && within.Holds(p.Parent(n)) && p.Tag(p.Parent(n)) != "body"; {
		n = p.Parent(n)
	}
	return p.Scope(n)
}
