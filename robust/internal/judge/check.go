package judge

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// check accepts a primary whose value is alone, has the field's shape, stands where it stood and is
// not contradicted by an independent runner-up. It looks at a few nodes only, and leaves all doubt
// to the hearing by returning no status.
func (j *judge) check(f *Field) Outcome {
	for _, l := range f.Layouts {
		primary := &l.Wrappers[0]
		o := Outcome{Status: Primary, Wrapper: primary, layout: l, run: l.Run, firm: true}
		o.Items = primary.Run(j.Page.Page, j.Scope(dom.Root))
		alone := len(o.Items) > 0
		if f.Kind == Text {
			o.Items, alone = j.oneInPlace(l.look(primary), o.Items)
		}
		if j.PrimaryOnly && len(o.Items) > 0 {
			o.Confidence = j.Weights.Unchecked
			return o
		}
		if alone && j.sound(f, l, primary, o.Items) && j.crossCheck(f, &o) && o.Confidence >= j.MinConfidence {
			return o
		}
	}
	if j.PrimaryOnly {
		return Outcome{Status: Failed, Reason: "the primary selects nothing"}
	}
	return Outcome{}
}

// oneInPlace is [One], but where the items differ it passes over those that stand in other places than the look's.
func (j *judge) oneInPlace(look *Look, items []read.Item) ([]read.Item, bool) {
	first, alone := One(items)
	if alone || len(items) == 0 || look == nil || j.PrimaryOnly {
		return first, alone
	}
	first = slices.Clone(first)
	if placed, alone := One(slices.DeleteFunc(items, func(item read.Item) bool { return !look.Places.has(j.place(item.Node)) })); alone {
		return placed, true
	}
	return first, false
}

// sound reports whether a wrapper's items are valid, of the field's shape and in its place.
func (j *judge) sound(f *Field, l *Layout, w *Wrapper, items []read.Item) bool {
	if j.invalid(f, []string{f.Name}, items) != nil {
		return false
	}
	look := l.look(w)
	if look == nil { // the user's own word
		return true
	}
	// A node that its markup names may hold a value of any length.
	shape, named := shapeOf(read.Texts(items)), look.Words != "" && look.Traits&peered == 0
	if len(l.Cells) == 0 && !l.Profile.Shape.admits(&shape) && (!named || !l.Profile.Shape.sameKind(&shape) || shape.Length > l.Profile.Shape.Length+3) {
		return false
	}
	if look.Channel == Data {
		return true
	}
	if !w.XPath.Named() && look.Label == "" && look.Column == "" && !l.Profile.Shape.mayShare(&shape) {
		return false
	}
	if j.conflict(look, w.Reader, read.Nodes(items)) != "" || look.Label != "" && look.Traits&peered != 0 && !j.labelled(look, w.Reader, items[0].Node) {
		return false
	}
	strays := slices.ContainsFunc(items, func(item read.Item) bool { return !look.Places.has(j.place(item.Node)) })
	return !strays && (look.Traits&aside != 0 || !j.Aside(items[0].Node)) && !j.slidIn(f, l, look, items[0])
}

func (j *judge) labelled(look *Look, r read.Reader, n dom.Node) bool {
	return sameLabel(look.Label, j.label(n, r).text)
}

// slidIn reports whether a text that was one of the field's like neighbours now stands in its place.
func (j *judge) slidIn(f *Field, l *Layout, look *Look, item read.Item) bool {
	if look.Traits&peered == 0 || look.Label != "" || look.Column != "" || l.Profile.Values.has(textMark(item.Text)) || l.Profile.Shape.Count > 0 {
		return false
	}
	for n := item.Node; n < j.End(item.Node); n++ {
		if text := read.Collapse(j.Data(n)); text != "" {
			return len(text) > minKnownText && j.templatesOf(f).knownText(textMark(text))
		}
	}
	return false
}

// minKnownText is the length up to which a text may well turn up in another role.
const minKnownText = 8

// crossCheck asks an independent runner-up, and reports whether the outcome may stand.
// Where the page and its metadata disagree, what a reader sees wins.
func (j *judge) crossCheck(f *Field, o *Outcome) bool {
	l := o.layout
	look := l.look(o.Wrapper)
	o.settled = look == nil || look.Channel.inPage()
	o.Confidence = j.Weights.Alone
	witness := l.witness()
	if witness == nil {
		return true
	}
	items, alone := witness.Run(j.Page.Page, j.Scope(dom.Root)), true
	if f.Kind == Text {
		items, alone = j.oneInPlace(l.look(witness), items)
	}
	witnessed := l.look(witness) != nil && l.look(witness).Channel.inPage()
	switch {
	case len(items) == 0:
		return o.settled
	case sameTexts(items, o.Items):
		if o.Corroborated = witness.Copy != o.Wrapper.Copy || !witness.XPath.Positional() || !o.Wrapper.XPath.Positional(); o.Corroborated {
			o.Confidence = j.Weights.Corroborated
		}
		o.settled = o.settled || witnessed && l.look(witness).Places.has(j.place(items[0].Node))
		return true
	case look != nil && look.Channel == Attribute, witnessed && !o.settled && l.look(witness).Channel == Attribute:
		return false // no reader sees an address, so it has no more right than the metadata
	case o.settled:
		return !witnessed || !alone || !j.sound(f, l, witness, items) && len(items) <= len(o.Items)
	case witnessed && alone && l.look(witness).Traits&(aside|hidden) == 0 && j.sound(f, l, witness, items):
		o.Status, o.Items, o.Wrapper, o.settled = Fallback, items, witness, true
		o.Reason = "the page shows another value than its metadata"
		return true
	}
	return false
}

// witness returns the runner-up that is most independent of the primary: one that reads
// the page's text if the primary does not, else one that reads another copy, else any other.
func (l *Layout) witness() (best *Wrapper) {
	primary, bestRank := &l.Wrappers[0], 0
	for i := range l.Wrappers[1:] {
		w := &l.Wrappers[i+1]
		rank := 1
		if look := l.look(w); look != nil && w.Copy != primary.Copy {
			inPage := l.look(primary) != nil && l.look(primary).Channel.inPage()
			switch rank = 3; {
			case !inPage && look.Channel.inPage() && look.Traits&(aside|hidden) == 0:
				rank = 5
			case look.Channel != Data: // JSON is slow to read
				rank = 4
			}
		} else if !w.XPath.Positional() && !sharesHook(w, primary) {
			rank = 2
		}
		if rank > bestRank {
			best, bestRank = w, rank
		}
	}
	return best
}

func sharesHook(a, b *Wrapper) bool {
	hooks := b.XPath.Hooks()
	return slices.ContainsFunc(a.XPath.Hooks(), func(hook string) bool { return slices.Contains(hooks, hook) })
}

// plainlyAbsent reports whether every element of the page is known from the examples, and none is the
// field's. A hearing would rule all of them out, at ten times the cost.
func (j *judge) plainlyAbsent(f *Field) bool {
	var own Marks
	for _, l := range f.Layouts {
		for i := range l.Wrappers {
			w := &l.Wrappers[i]
			look := l.look(w)
			if look == nil || look.Channel != Shown || w.XPath.Anchored() && len(w.Run(j.Page.Page, j.Scope(dom.Root))) > 0 {
				return false
			}
			own = own.with(look.Places...)
		}
	}
	known, signatures := j.templatesOf(f), make([]hash, j.Len())
	signatures[dom.Root] = signature(j.Page.Page, dom.Root)
	for n := dom.Node(1); int(n) < j.Len(); n++ {
		parent, above := j.Parent(n), fresh
		if signatures[n] = signature(j.Page.Page, n); parent != dom.Root {
			above = signatures[j.Parent(parent)]
		}
		place := markPlace(signatures[n], signatures[parent], above)
		if own.has(place) || j.Kind(n) == dom.Element && !known.knownPlace(place) {
			return false
		}
	}
	return true
}
