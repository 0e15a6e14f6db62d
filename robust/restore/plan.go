package restore

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/outline"
)

// A plan is what one design would give back to a page.
type plan struct {
	match  *outline.Match
	design *design
	page   vocabulary
	// widespread says that the page has changed in many places, and not in one or two.
	widespread bool
	// lost counts the constant names that the page lacks, and isMissed says that one of the program's selectors finds nothing on it.
	lost     int
	isMissed bool

	edits      []edit
	attributes []attribute
	// withheld are parts that were found, but whose names would mislead.
	withheld map[*outline.Part]bool
	// unsure are those of an otherwise unchanged page in whose place something else may stand, and replaced those where it does.
	unsure, replaced []*outline.Part
	strays           map[[2]string]bool // see [plan.standsElsewhere]
}

// An edit gives the elements of a part its markup.
type edit struct {
	part  *outline.Part
	nodes []dom.Node
	names []string
}

const (
	// manyRenamed is the share of renamed parts from which a change is widespread.
	manyRenamed = 0.15
	// sameSite is the share of anchors that a page of another site seldom has.
	sameSite = 0.12
	// mostlyFound is the share from which a part that was not found in its place is taken to be absent.
	mostlyFound = 0.75
)

// fits reports whether a page has enough of the template to be of its kind. One of the same site needs
// least where the frame has changed too: in an unchanged frame, other content is another kind of page.
func fits(s outline.Shares) bool {
	if s.Covered < 0.1 {
		return false
	} else if s.Anchors < sameSite {
		return s.Own >= 0.5
	}
	return s.Own >= 0.15+0.6*min(s.Kept, 0.5)
}

// newPlan returns nil for a page of another kind.
func newPlan(d *design, m *outline.Match, page vocabulary, isMissed bool) *plan {
	change := d.compare(page)
	shares, keepsNames := m.Shares(), d.keepsNames(change)
	if shares.Kept+shares.Renamed < mostlyFound && !keepsNames {
		m.FindScattered()
		shares = m.Shares()
	}
	if !fits(shares) && !keepsNames {
		return nil
	}
	m.FindLikes()
	p := &plan{match: m, design: d, page: page, lost: change.Lost, isMissed: isMissed, withheld: map[*outline.Part]bool{}}
	p.widespread = (shares.Renamed >= manyRenamed || shares.Kept < 0.5) && countRenamed(m) > 2 && !keepsNames
	p.withhold()
	p.planEdits()
	return p
}

// withhold notes the parts whose names would mislead.
func (p *plan) withhold() {
	const selectorLevels = 4
	m, index := p.match, p.design.index
	for _, t := range index.Parts() {
		// A selector such as "td:nth-child(2)" would read the wrong column, where without us it reads nothing.
		if m.Disordered(t) {
			for up, level := t, 0; up != nil && level < selectorLevels; level++ {
				p.withheld[up] = true
				up = index.Above(up)
			}
		}
		if m.Renamed(t) {
			// Without its signs, a part that pages often lack is likelier gone than reworded.
			lost, moved := m.LostSigns(t)
			isGone := lost && p.widespread && t.Pages < index.Root.Pages
			p.withheld[t] = p.withheld[t] || moved || isGone
		}
	}
}

func (p *plan) planEdits() {
	m := p.match
	trusted := map[*outline.Part]bool{}
	for _, t := range p.design.index.Parts() {
		if p.withheld[t] {
			continue
		}
		if n, found := m.Around[t]; found && p.widespread && t.Named() {
			p.edits = append(p.edits, edit{t, []dom.Node{n}, p.lostNames(t, n)})
		}
		nodes, above := m.Nodes[t], p.design.index.Above(t)
		if nodes == nil {
			continue
		}
		changed := slices.DeleteFunc(slices.Clone(nodes), func(n dom.Node) bool { return m.Found[n].Kept() || m.IsOtherKind(t, n) })
		switch {
		case len(changed) == 0:
		case !p.widespread && m.StartsSale(changed[0]): // a variety of the page, and no renaming
			continue
		case !p.widespread && p.hasOtherState(t, changed[0]):
			trusted[t] = true
			p.replaced = append(p.replaced, t)
		case !p.widespread && m.SaysOtherwise(t):
			p.unsure = append(p.unsure, t)
			p.replaced = append(p.replaced, t)
			continue
		case p.widespread, (trusted[above] || p.isRenamed(t, changed[0])) && m.Resembles(t):
			trusted[t] = true
			if e := (edit{t, changed, p.lostNames(t, changed[0])}); len(e.names) > 0 || m.Tag(changed[0]) != t.Tag {
				p.edits = append(p.edits, e)
			}
		default:
			p.unsure = append(p.unsure, t)
			continue
		}
		if p.widespread {
			p.planUnkeyed(t, nodes)
		}
		if p.widespread || p.isDependable(t) {
			p.planAttributes(t, nodes)
		}
	}
}

// hasOtherState reports whether an element has kept its tag and the first of a part's classes, which is the part's own.
// Its other classes then say how it is, as in "change up" and "change down".
func (p *plan) hasOtherState(t *outline.Part, n dom.Node) bool {
	first, others, _ := strings.Cut(t.Class, " ")
	name := "class=" + first
	keepsFirst := others != "" && p.match.Tag(n) == t.Tag && outline.HasName(p.match.Attrs(n), name)
	index := p.design.index
	return keepsFirst && !slices.ContainsFunc(index.Parts(), func(other *outline.Part) bool {
		return (index.Above(other) != index.Above(t) || other.Tag != t.Tag) && slices.Contains(other.AllNames(), name)
	})
}

// planUnkeyed gives elements that have kept their key the names that it leaves out: later classes, and all of the body's.
func (p *plan) planUnkeyed(t *outline.Part, nodes []dom.Node) {
	if !p.match.Found[nodes[0]].Kept() {
		return
	}
	if names := p.lostNames(t, nodes[0]); len(names) > 0 {
		p.edits = append(p.edits, edit{t, slices.DeleteFunc(slices.Clone(nodes), func(n dom.Node) bool {
			return !p.match.Found[n].Kept() || outline.HasName(p.match.Attrs(n), names[0])
		}), names})
	}
}

func countRenamed(m *outline.Match) (n int) {
	for t := range m.Nodes {
		if t.Named() && m.Renamed(t) {
			n++
		}
	}
	return n
}

// lostNames returns those of a part that an element lacks. It leaves out one that has come to mean something
// else close by, and on a textless element one that may be data, such as the number of stars.
func (p *plan) lostNames(t *outline.Part, n dom.Node) []string {
	has := func(n dom.Node, name string) bool { return outline.HasName(p.match.Attrs(n), name) }
	around := p.match.Parent(n)
	for around > dom.Root && p.match.Found[around].Part == nil {
		around = p.match.Parent(around)
	}
	rival := p.match.Found[n].Rival
	if p.match.Found[n].Part != t {
		rival = nil
	}
	return slices.DeleteFunc(t.AllNames(), func(name string) bool {
		isDoubtful := rival != nil && len(t.Parts) == 0 && !slices.Contains(rival.AllNames(), name)
		if has(n, name) || p.standsElsewhere(name, t) || isDoubtful {
			return true
		}
		const reach = 200
		for other := around + 1; other < min(p.match.End(around), around+reach); other++ {
			if has(other, name) && p.isStray(name, other) {
				return true
			}
		}
		return false
	})
}

// isStray reports whether a name on an element is not one of its part's.
func (p *plan) isStray(name string, n dom.Node) bool {
	t := p.match.Found[n].Part
	return t == nil || !slices.Contains(t.AllNames(), name)
}

func (p *plan) markup(n dom.Node) outline.Markup {
	return outline.MarkupOf(p.match.Tag(n), p.match.Attrs(n))
}

// standsElsewhere reports whether a name that only one part had is still on the page, on an element with that tag.
func (p *plan) standsElsewhere(name string, t *outline.Part) bool {
	if p.design.bearers[name] > 1 {
		return false
	}
	if p.strays == nil {
		p.strays = map[[2]string]bool{}
		for n := range dom.Node(p.match.Len()) {
			if p.match.Kind(n) != dom.Element || p.match.Found[n].Kept() {
				continue
			}
			for _, name := range p.markup(n).AllNames() {
				if p.design.bearers[name] == 1 && p.isStray(name, n) {
					p.strays[[2]string{p.match.Tag(n), name}] = true
				}
			}
		}
	}
	return p.strays[[2]string{t.Tag, name}]
}

// parts reports on the parts that were restored, those that have failed and the watched ones.
func (p *plan) parts() (parts []Part) {
	add := func(part Part) {
		if !slices.ContainsFunc(parts, func(other Part) bool { return other.Was == part.Was }) {
			parts = append(parts, part)
		}
	}
	for _, e := range p.edits {
		if e.part.Named() {
			add(Part{Was: e.part.String(), Is: p.markup(e.nodes[0]).String(), Status: robust.Relocated})
		}
	}
	for _, a := range p.attributes {
		if a.from == "" {
			add(Part{Was: a.part.String() + " @" + a.key, Status: robust.Absent})
		} else {
			add(Part{Was: a.part.String() + " @" + a.key, Is: a.part.String() + " @" + a.from, Status: robust.Relocated})
		}
	}
	if len(parts) == 0 && len(p.edits) > 0 {
		add(Part{Was: p.edits[0].part.String(), Is: p.match.Tag(p.edits[0].nodes[0]), Status: robust.Relocated})
	}
	changed := len(parts) > 0 || p.widespread
	index := p.design.index
	counts := make([]int32, len(index.Parts()))
	for i, t := range index.Parts() {
		lost := p.match.Nodes[t] == nil || slices.Contains(p.unsure, t)
		if !lost {
			counts[i] = int32(len(p.match.Nodes[t]))
		}
		isWithheld := p.withheld[t] && p.match.Renamed(t) && t.Named() && (changed || p.isRenamed(t, p.match.Nodes[t][0]))
		isLost := changed && lost && t.Pages == index.Root.Pages
		if isWithheld || isLost && p.design.isValue(t) {
			add(Part{Was: t.String(), Status: robust.Failed})
		}
	}
	for _, t := range p.replaced {
		if p.match.Renamed(t) {
			add(Part{Was: t.String(), Is: p.markup(p.match.Nodes[t][0]).String(), Status: robust.Absent})
		}
	}
	for _, part := range p.design.census(counts) {
		add(part)
	}
	return parts
}
