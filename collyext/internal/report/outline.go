package report

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// A Line of an outline is one node, or stands for a run of siblings that are left out.
type Line struct {
	Depth int
	// Tag is empty for a text node. Names holds the id and classes as CSS writes them.
	Tag, Names string
	// Text is given where the node's children are not listed.
	Text    string
	Marks   []Mark
	Omitted int
}

// Chosen reports whether some field's value was read at the line's node.
func (l Line) Chosen() bool {
	return slices.ContainsFunc(l.Marks, func(m Mark) bool { return m.Chosen })
}

// A Mark says that a field's value was read at a node, or that one of its wrappers was
// overruled there.
type Mark struct {
	Field  string
	Status robust.Status
	Chosen bool
}

type marks map[dom.Node][]Mark

// add marks the first few nodes of a field or cell.
func (m marks) add(field string, values []robust.Value) {
	marked := 0
	for _, v := range values {
		items := v.Items
		if len(items) == 0 {
			items = []robust.Value{v}
		}
		for _, item := range items {
			if v.Status.Found() && marked < shownTexts {
				m.put(item.Node, Mark{field, v.Status, true})
				marked++
			}
		}
		if v.Trace == nil {
			continue
		}
		for _, trial := range v.Trace.Trials {
			if !trial.Agrees && len(trial.Nodes) > 0 {
				m.put(trial.Nodes[0], Mark{field, v.Status, false})
			}
		}
	}
}

func (m marks) put(n dom.Node, mark Mark) {
	if n > dom.Root && !slices.ContainsFunc(m[n], func(other Mark) bool { return other.Field == mark.Field }) {
		m[n] = append(m[n], mark)
	}
}

// outline lists the marked nodes, their ancestors, and the siblings next to either.
// The body is always opened, so that a page with no marks still shows what it is.
func outline(page *dom.Tree, marks marks) []Line {
	o := outliner{page: page, marks: marks, opened: map[dom.Node]bool{}}
	open := func(n dom.Node) {
		for ; n != dom.None; n = page.Parent(n) {
			o.opened[n] = true
		}
	}
	for n := range marks {
		open(page.Parent(n))
	}
	for n := range dom.Node(page.Len()) {
		if page.Tag(n) == "body" {
			open(n)
			break
		}
	}
	o.list(dom.Root, 0)
	return o.lines
}

type outliner struct {
	page   *dom.Tree
	marks  marks
	opened map[dom.Node]bool
	lines  []Line
}

func (o *outliner) list(parent dom.Node, depth int) {
	const few = 6 // so many siblings are listed whole
	var children []dom.Node
	for n := range o.page.Children(parent) {
		if o.page.Kind(n) == dom.Element || strings.TrimSpace(o.page.Data(n)) != "" {
			children = append(children, n)
		}
	}
	matters := func(n dom.Node) bool { return o.opened[n] || o.marks[n] != nil }
	omitted := 0
	flush := func() {
		if omitted > 0 {
			o.lines, omitted = append(o.lines, Line{Depth: depth, Omitted: omitted}), 0
		}
	}
	for i, n := range children {
		if len(children) > few && i > 0 && !slices.ContainsFunc(children[i-1:min(i+2, len(children))], matters) {
			omitted++
			continue
		}
		flush()
		line := Line{Depth: depth, Tag: shorten(o.page.Tag(n), 30), Names: o.names(n), Marks: o.marks[n]}
		if !o.opened[n] && !o.page.Unseen(n) {
			line.Text = shorten(o.page.Text(n), 40)
		}
		o.lines = append(o.lines, line)
		if o.opened[n] {
			o.list(n, depth+1)
		}
	}
	flush()
}

func (o *outliner) names(n dom.Node) string {
	var names strings.Builder
	if id, _ := o.page.Attr(n, "id"); id != "" {
		names.WriteString("#" + id)
	}
	classes, _ := o.page.Attr(n, "class")
	for class := range strings.FieldsSeq(classes) {
		names.WriteString("." + class)
	}
	return shorten(names.String(), 36)
}
