package treeedit

import (
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/collyheal/collyheal/models/treeedit/internal/align"
	"github.com/collyheal/collyheal/robust/dom"
)

// A revision is two versions of a page, aligned. It tells which events happened between them.
type revision struct {
	old, new      *outline
	before, after *align.Side

	gaps    map[gap]insertions
	twins   map[dom.Node]bool   // the old rows that got another like them
	isTwin  map[dom.Node]bool   // the new blocks that are those others
	bearers map[hook][]dom.Node // the new page's elements with each hook
	// vouched marks the old nodes that hold a text which stayed. Any other node with text was
	// matched by its attributes, and would make them look more lasting than they are.
	vouched []bool
	says    map[string]bool // the new page's texts, metadata and JSON-LD values
	paths   map[string]bool // in the new page's data
}

// A gap is at the start of an old node, or after it.
type gap struct {
	event event
	node  dom.Node
}

type insertions struct{ nodes, blocks, alike int }

// A tally says how often an event happened, of the times that it could have.
type tally struct{ hits, trials float32 }

func (t *tally) add(hit bool) {
	t.trials++
	if hit {
		t.hits++
	}
}

// once weighs a tally as a single trial.
func (t tally) once() tally {
	if t.trials == 0 {
		return t
	}
	return tally{t.hits / t.trials, 1}
}

type outcome [events]tally

func newRevision(older, newer *dom.Tree) *revision {
	r := &revision{
		old: newOutline(older), new: newOutline(newer),
		gaps: map[gap]insertions{}, twins: map[dom.Node]bool{}, isTwin: map[dom.Node]bool{},
		bearers: map[hook][]dom.Node{}, paths: map[string]bool{}, says: map[string]bool{},
	}
	r.before, r.after = align.Pages(older, newer, func(page *dom.Tree, n dom.Node) string {
		if page == older {
			return r.old.facts[n].name
		}
		return r.new.facts[n].name
	})
	for v := range dom.Node(newer.Len()) {
		if u := r.after.Match[v]; u != dom.None {
			r.findInsertions(v, &gap{insertedIn, u})
		}
		r.says[strings.TrimSpace(r.new.Data(v))] = true
		r.says[contentOf(newer, v)] = true
		for _, object := range r.new.objects[v] {
			for _, k := range object.keys {
				r.says[k.value.Str] = true
			}
		}
		for h := range r.new.hooksOf(v) {
			r.bearers[h] = append(r.bearers[h], v)
		}
		if newer.Tag(v) == "script" && !r.new.facts[v].linked {
			addPaths(r.paths, gjson.Parse(dataIn(r.new.source(v))), "", 0)
		}
	}
	r.vouched = make([]bool, older.Len())
	for u := dom.Node(older.Len() - 1); u > dom.Root; u-- {
		if v := r.before.Match[u]; v != dom.None && older.Kind(u) == dom.Text {
			r.vouched[u] = r.sameWords(u, v)
		}
		r.vouched[older.Parent(u)] = r.vouched[older.Parent(u)] || r.vouched[u]
	}
	return r
}

func (r *revision) sameWords(u, v dom.Node) bool {
	return !r.old.facts[u].blank && slices.Equal(strings.Fields(r.old.Data(u)), strings.Fields(r.new.Data(v)))
}

// findInsertions credits each new node below parent to the gap that is open when it ends.
func (r *revision) findInsertions(parent dom.Node, open *gap) {
	rows := map[rowKey]dom.Node{}
	for v := range r.new.Children(parent) {
		if u := r.after.Match[v]; u != dom.None && r.old.facts[u].row {
			rows[r.new.rowKey(v, parent)] = u
		}
	}
	for v := range r.new.Children(parent) {
		switch fate := r.after.Fate[v]; fate {
		case align.Kept:
			*open = gap{insertedAfter, r.after.Match[v]}
			if r.old.facts[open.node].row {
				rows[r.new.rowKey(v, parent)] = open.node
			}
		case align.Level:
			r.findInsertions(v, open)
			r.insert(*open, v)
		case align.Block:
			if row, found := rows[r.new.rowKey(v, parent)]; found && r.new.facts[v].name == "" {
				r.twins[row], r.isTwin[v] = true, true
			} else if r.new.Kind(v) == dom.Element {
				r.insert(*open, v)
			}
		}
	}
}

func (r *revision) insert(at gap, v dom.Node) {
	in := r.gaps[at]
	in.nodes++
	if r.after.Fate[v] == align.Block {
		in.blocks++
		if r.new.Tag(v) == r.old.Tag(at.node) {
			in.alike++
		}
	}
	r.gaps[at] = in
}

// outcome returns what happened to a subject of the old page. Each event is tried only where
// the sampler would try it: nothing is said of the class of an element that was removed.
func (r *revision) outcome(s subject) (o outcome) {
	switch n := s.nodes[0]; s.kind {
	case anElement:
		r.observeElement(&o, n)
	case aText:
		r.observeText(&o, n)
	case aTag, aClass, anAttr:
		r.observeHook(&o, s)
	default:
		if r.before.Match[n] != dom.None || r.old.facts[n].linked {
			r.observeScript(&o, s)
		}
	}
	for _, e := range eventsOf[s.kind] {
		if !r.old.admits(s, e) {
			o[e] = tally{}
		}
	}
	return o
}

func (r *revision) observeElement(o *outcome, u dom.Node) {
	fate, v := r.before.Fate[u], r.before.Match[u]
	if fate == align.Inside {
		return
	}
	o[removed].add(fate == align.Block)
	if fate == align.Block {
		return
	}
	if v != dom.None {
		o[diverged].add(r.diverges(contentOf(r.old.Tree, u), contentOf(r.new.Tree, v)))
	}
	o[twinned].add(r.twins[u])
	o[deleted].add(fate == align.Level)
	if fate == align.Level {
		return
	}
	o[relabelled].add(r.old.Tag(u) != r.new.Tag(v))
	o[classAdded].add(len(classesOf(r.new.Tree, v)) > 0)
	o[lifted].add(fate == align.Lifted)
	r.observeGap(o, gap{insertedIn, u})
	if fate != align.Lifted {
		o[shifted].add(fate == align.Shifted)
	}
	if fate == align.Kept {
		r.observeGap(o, gap{insertedAfter, u})
	}
}

func (r *revision) observeGap(o *outcome, at gap) {
	in := r.gaps[at]
	o[at.event] = tally{float32(min(in.nodes, maxInsertions)), float32(min(in.nodes+1, maxInsertions))}
	if at.event == insertedAfter && r.old.Kind(at.node) == dom.Element {
		o[insertedAlike] = tally{float32(in.alike), float32(in.blocks)}.once()
	}
}

func (r *revision) observeText(o *outcome, u dom.Node) {
	switch fate, v := r.before.Fate[u], r.before.Match[u]; {
	case fate == align.Inside:
	case v == dom.None:
		o[reworded].add(true)
	default:
		o[reworded].add(!r.sameWords(u, v))
		if fate == align.Kept {
			r.observeGap(o, gap{insertedAfter, u})
		}
	}
}

// diverges reports whether one copy of a value changed while another stayed. If all changed, the
// value did, and that is no fault of a wrapper.
func (r *revision) diverges(before, after string) bool {
	return before != "" && before != after && r.says[before]
}

func contentOf(page *dom.Tree, n dom.Node) string {
	content, _ := page.Attr(n, "content")
	return strings.TrimSpace(content)
}

func classesOf(page *dom.Tree, n dom.Node) []string {
	class, _ := page.Attr(n, "class")
	return strings.Fields(class)
}

func (r *revision) observeHook(o *outcome, s subject) {
	var heirs []dom.Node // the counterparts that still have the hook
	stem := stemOf(s.value)
	hasStem := func(value string) bool { return strings.Contains(value, stem) }
	for _, u := range s.nodes {
		v := r.before.Match[u]
		if v == dom.None || r.old.facts[u].text > 0 && !r.vouched[u] {
			continue
		}
		var kept bool
		switch s.kind {
		case aClass:
			classes := classesOf(r.new.Tree, v)
			kept = slices.Contains(classes, s.value)
			o[classLost].add(!kept)
			if !kept {
				o[stemKept].add(slices.ContainsFunc(classes, hasStem))
			}
		case anAttr:
			value, has := r.new.Attr(v, s.name)
			kept = has && value == s.value
			o[attrLost].add(!kept)
			if !kept {
				o[attrDropped].add(!has)
				if has {
					o[stemKept].add(hasStem(value))
				}
			}
		default:
			kept = r.new.Tag(v) == s.value
		}
		if kept {
			heirs = append(heirs, v)
		}
	}
	if len(heirs) > 0 {
		o[echoed].add(r.echoes(hook{s.kind, s.name, s.value}, heirs))
	}
	for e := range o {
		o[e] = o[e].once()
	}
}

// echoes reports whether the hook is now also on an element that says something else, outside
// the part of the page that its heirs span.
func (r *revision) echoes(h hook, heirs []dom.Node) bool {
	home := around(r.new.Tree, slices.Min(heirs), slices.Max(heirs))
	return slices.ContainsFunc(r.bearers[h], func(v dom.Node) bool {
		return !r.new.Contains(home, v) && r.valueOf(v) != r.valueOf(heirs[0])
	})
}

func (r *revision) valueOf(v dom.Node) string {
	src, _ := r.new.Attr(v, "src")
	return contentOf(r.new.Tree, v) + src + r.new.Text(v)
}

func (r *revision) observeScript(o *outcome, s subject) {
	if s.kind == someData {
		paths := map[string]bool{}
		addPaths(paths, gjson.Parse(dataIn(r.old.source(s.nodes[0]))), "", 0)
		for route := range paths {
			o[dataLost].add(!r.paths[route])
		}
		o[dataLost] = o[dataLost].once()
		return
	}
	heirs := r.new.objectsOf(s.name)
	switch {
	case s.kind == aType:
		o[typeLost].add(len(heirs) == 0)
		if len(heirs) > 0 {
			o[typeEchoed].add(len(heirs) > len(r.old.objectsOf(s.name)))
		}
	case len(heirs) > 0:
		if outer := path.Dir(s.value); outer != "." && len(valuesOf(heirs, outer)) == 0 {
			return
		}
		before := valuesOf(r.old.objectsOf(s.name), s.value)
		lasts := func(after gjson.Result) bool {
			return after.Type != gjson.String || slices.ContainsFunc(before, func(b gjson.Result) bool { return !r.diverges(b.Str, after.Str) })
		}
		o[keyLost].add(!slices.ContainsFunc(valuesOf(heirs, s.value), lasts))
	}
}

func valuesOf(objects []object, name string) (values []gjson.Result) {
	for _, object := range objects {
		for _, k := range object.keys {
			if k.name == name {
				values = append(values, k.value)
			}
		}
	}
	return values
}

// objectsOf returns the page's JSON-LD objects of a kind, in no order.
func (o *outline) objectsOf(kind string) []object {
	var found []object
	for _, objects := range o.objects {
		for _, object := range objects {
			if object.kind == kind {
				found = append(found, object)
			}
		}
	}
	return found
}
