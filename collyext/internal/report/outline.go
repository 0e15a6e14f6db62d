package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// The widths of a line's parts, in characters.
const (
	tagWidth      = 30
	namesWidth    = 28
	lineTextWidth = 40
)

// A Line of an outline is one node, or stands for a run of siblings that are left out.
type Line struct {
	Depth int
	// Tag is empty for a text node. Names holds the id and classes, or else what a <meta> is for.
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

// An outliner lists the first few marked nodes of each field, their ancestors, and the
// siblings next to either.
type outliner struct {
	page   *dom.Tree
	marks  map[dom.Node][]Mark
	values map[dom.Node]string // for a node that shows no text of its own
	wanted map[dom.Node]bool
	opened map[dom.Node]bool
	lines  []Line
}

func newOutliner(page *dom.Tree) *outliner {
	return &outliner{
		page: page, marks: map[dom.Node][]Mark{}, values: map[dom.Node]string{},
		wanted: map[dom.Node]bool{}, opened: map[dom.Node]bool{},
	}
}

// add marks the nodes of a field or cell.
func (o *outliner) add(field string, values []robust.Value) {
	chosen := 0
	for _, v := range values {
		for _, item := range foundItems(v) {
			o.mark(item.Node, Mark{field, v.Status, true}, chosen < shownTexts)
			o.values[item.Node] = item.Text
			chosen++
		}
		if v.Trace == nil {
			continue
		}
		for _, trial := range v.Trace.Trials {
			if !trial.Agrees && len(trial.Nodes) > 0 {
				o.mark(trial.Nodes[0], Mark{field, v.Status, false}, true)
			}
		}
	}
}

func (o *outliner) mark(n dom.Node, mark Mark, wanted bool) {
	if n <= dom.Root || slices.ContainsFunc(o.marks[n], func(other Mark) bool { return other.Field == mark.Field }) {
		return
	}
	o.marks[n] = append(o.marks[n], mark)
	if wanted {
		o.wanted[n] = true
		o.open(o.page.Parent(n))
	}
}

func (o *outliner) open(n dom.Node) {
	for ; n != dom.None; n = o.page.Parent(n) {
		o.opened[n] = true
	}
}

// outline always opens the body, so that a page with no marks still shows what it is.
func (o *outliner) outline() []Line {
	for n := range dom.Node(o.page.Len()) {
		if o.page.Tag(n) == "body" {
			o.open(n)
			break
		}
	}
	o.list(dom.Root, 0)
	return o.lines
}

func (o *outliner) list(parent dom.Node, depth int) {
	const few = 6 // so many siblings are listed whole
	var children []dom.Node
	for n := range o.page.Children(parent) {
		if o.page.Kind(n) == dom.Element || strings.TrimSpace(o.page.Data(n)) != "" {
			children = append(children, n)
		}
	}
	matters := func(n dom.Node) bool { return o.opened[n] || o.wanted[n] }
	for i, n := range children {
		if len(children) <= few || i == 0 || slices.ContainsFunc(children[i-1:min(i+2, len(children))], matters) {
			o.show(n, depth)
			continue
		}
		if last := o.lines[len(o.lines)-1]; last.Omitted == 0 || last.Depth != depth {
			o.lines = append(o.lines, Line{Depth: depth})
		}
		o.lines[len(o.lines)-1].Omitted++
	}
}

// show adds the line of n, with its children if it is opened and otherwise with its text.
func (o *outliner) show(n dom.Node, depth int) {
	line := Line{Depth: depth, Tag: Shorten(o.page.Tag(n), tagWidth), Names: o.names(n), Marks: o.marks[n]}
	if o.opened[n] {
		o.lines = append(o.lines, line)
		o.list(n, depth+1)
		return
	}
	if !o.page.Unseen(n) {
		line.Text = o.page.Text(n)
	}
	line.Text = Shorten(cmp.Or(line.Text, o.values[n]), lineTextWidth)
	o.lines = append(o.lines, line)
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
	for _, attr := range []string{"property", "itemprop", "name"} {
		if value, _ := o.page.Attr(n, attr); value != "" && names.Len() == 0 {
			names.WriteString("[" + value + "]")
		}
	}
	return Shorten(names.String(), namesWidth)
}
