package decide

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/score"
	"github.com/collyheal/collyheal/robust/internal/setting"
)

// This file is the short way: a value costs its wrappers and one comparison of settings.

// checkAll accepts a field in each scope where the caller has found it, or where it stands in its usual setting. It leaves the others open.
func (d *decider) checkAll(q *candidate.Query, given []map[string]Given) []Outcome {
	outcomes := make([]Outcome, len(q.Scopes))
	for i, scope := range q.Scopes {
		switch nodes := given[i][q.Field.Name].Nodes; {
		case len(nodes) > 0:
			outcomes[i] = take(q, nodes)
		case d.opts.PrimaryOnly:
			outcomes[i] = d.unchecked(q, scope)
		default:
			outcomes[i] = d.check(q, scope, d.opts.MinConfidence)
		}
	}
	return outcomes
}

// take accepts the caller's elements.
func take(q *candidate.Query, nodes []dom.Node) Outcome {
	o := Outcome{Status: Primary, Confidence: 1, variant: q.Field.Variants[0], shown: true, firm: true}
	for _, n := range nodes {
		if n > dom.Root && int(n) < q.Page.Len() {
			o.Items = append(o.Items, read.Item{Node: n, Text: read.Reader{Element: true}.Text(q.Page.Page, n)})
		}
	}
	for _, v := range slices.Backward(q.Field.Variants) {
		if len(o.Items) > 0 && v.Profile.Stood(q.Page.Place(o.Items[0].Node)) {
			o.variant = v
		}
	}
	return o
}

// unchecked returns what the first primary to select anything selects.
func (d *decider) unchecked(q *candidate.Query, scope expr.Scope) Outcome {
	for _, v := range q.Field.Variants {
		items := v.Wrappers[0].Run(q.Page.Page, scope)
		if len(items) == 0 {
			continue
		}
		if q.Field.Kind == schema.Text {
			items = items[:1]
		}
		if v.Profile.IsPlaceholder(items[0].Text) {
			return Outcome{Status: Absent, Reason: quote(items[0].Text) + " stands in its place"}
		}
		confidence := d.opts.Arbiter.Trust(score.Unchecked)
		return Outcome{Status: Primary, Items: items, Wrapper: &v.Wrappers[0], Confidence: confidence, variant: v, run: v.Run}
	}
	if q.InRows() {
		return Outcome{Status: Absent, Reason: "the primary selects nothing"}
	}
	return Outcome{Status: Failed, Reason: "the primary selects nothing"}
}

// check returns an open outcome unless one of the ways finds the field with the least confidence.
func (d *decider) check(q *candidate.Query, scope expr.Scope, least float64) Outcome {
	for _, way := range []func(*candidate.Query, *schema.Variant, expr.Scope) Outcome{d.byPrimary, d.bySetting, d.byRoute} {
		for _, v := range q.Field.Variants {
			o := way(q, v, scope)
			if o.Found() {
				o.variant, o.run, o.firm = v, v.Run, true
				o.Confidence = d.opts.Arbiter.Trust(o.Pass)
			}
			if o.Status != open && (!o.Found() || o.Confidence >= least) {
				return o
			}
		}
	}
	return Outcome{}
}

// A find is a value that a wrapper has read, with its setting.
type find struct {
	wrapper *schema.Wrapper
	// look is nil for a wrapper that was added by hand, which is taken at its word.
	look    *schema.Look
	items   []read.Item
	setting setting.Comparison
}

func (f *find) isUsual() bool { return !f.setting.Moved && !f.setting.Surprising() }

func (f *find) isInPage() bool { return f.look == nil || f.look.Channel.InPage() }

// findsIn returns the different values among some items that a wrapper's reader has read: each by itself, or all as one list.
func findsIn(q *candidate.Query, v *schema.Variant, w *schema.Wrapper, items []read.Item) (finds []find) {
	add := func(items []read.Item) {
		f := find{wrapper: w, look: v.Look(w), items: items}
		if isLearntInPage(f.look) {
			f.setting = q.Compare(f.look, w.Reader, items)
		}
		i := slices.IndexFunc(finds, func(other find) bool { return read.SameTexts(other.items, items) })
		if i < 0 {
			finds = append(finds, f)
		} else if !finds[i].isUsual() {
			finds[i] = f
		}
	}
	if len(items) == 0 {
		return nil
	}
	if q.Field.Kind != schema.Text {
		add(items)
		return finds
	}
	if w.Reader.JSON != (read.Route{}) {
		items = items[:1]
	}
	for i := range min(len(items), maxFinds) {
		add(items[i : i+1])
	}
	return finds
}

// isLearntInPage reports whether a wrapper's look is in the page itself, and so has a setting.
func isLearntInPage(look *schema.Look) bool { return look != nil && look.Channel.InPage() }

// maxFinds bounds the values that are compared, where a wrapper or a place has many.
const maxFinds = 100

// usual returns those finds that stand in their usual setting, and are valid.
func (d *decider) usual(q *candidate.Query, finds []find) []find {
	return slices.DeleteFunc(slices.Clone(finds), func(f find) bool { return !f.isUsual() || d.objection(q, f.items) != "" })
}

// likeliest chooses among several finds. If one has the field's label, it drops those without.
// If one has no surprise at all, it drops the links that lead to another folder.
func likeliest(finds []find) []find {
	if len(finds) < 2 {
		return finds
	}
	if slices.ContainsFunc(finds, func(f find) bool { return f.setting.Labelled() }) {
		finds = slices.DeleteFunc(finds, func(f find) bool { return !f.setting.Labelled() })
	}
	if slices.ContainsFunc(finds, func(f find) bool { return f.setting.Surprise() == 0 }) {
		finds = slices.DeleteFunc(finds, func(f find) bool { return f.setting.Of(schema.Target) > 0 })
	}
	return finds
}

// byPrimary accepts the one value of the primary that stands in its usual setting, or that another copy vouches for.
func (d *decider) byPrimary(q *candidate.Query, v *schema.Variant, scope expr.Scope) Outcome {
	primary := &v.Wrappers[0]
	all := findsIn(q, v, primary, q.Run(v, primary, scope))
	if len(all) == 0 {
		if nodes, _ := primary.XPath.Select(q.Page.Index, scope); len(nodes) == 1 && q.Page.IsNull(nodes[0]) {
			return Outcome{Status: Absent, Reason: "it is null in the page's data"}
		}
		return Outcome{}
	}
	if text := all[0].items[0].Text; len(all) == 1 && v.Profile.IsPlaceholder(text) {
		return Outcome{Status: Absent, Reason: quote(text) + " stands in its place"}
	}
	if q.Field.Kind == schema.Records && q.LeavesOutRows(read.Nodes(all[0].items)) {
		return Outcome{}
	}

	second := witness(q, v, scope, all[0])
	usual := likeliest(d.usual(q, all))
	if len(usual) == 1 && fitsShape(q, v, &usual[0]) {
		return d.crossCheck(q, v, &usual[0], &second)
	}
	// Another copy in its own usual setting vouches for a value, whatever is odd about this one.
	canVouch := second.items != nil && second.wrapper.Copy != primary.Copy && second.isUsual()
	for i := range all {
		isVouched := canVouch && read.SameTexts(second.items, all[i].items)
		if isVouched && !all[i].setting.Moved && d.objection(q, all[i].items) == "" {
			return d.crossCheck(q, v, &all[i], &second)
		}
	}
	usual = slices.DeleteFunc(usual, func(f find) bool {
		return !f.isInPage() || v.Profile.Shape.Distance(shapeOf(f.items)) > schema.CloseShapes
	})
	if len(usual) > 1 {
		one, other := usual[0].items[0].Text, usual[1].items[0].Text
		return Outcome{Status: Failed, Reason: "nothing tells " + quote(one) + " from " + quote(other), Doubted: one}
	}
	return Outcome{}
}

// witness returns what the variant's most independent runner-up reads, if that is one value.
func witness(q *candidate.Query, v *schema.Variant, scope expr.Scope, first find) find {
	w := v.Witness()
	if w == nil {
		return find{}
	}
	items := q.Run(v, w, scope)
	if w.Copy == first.wrapper.Copy && w.Reader == first.wrapper.Reader && slices.Equal(items, first.items) {
		first.wrapper = w // its setting has been read already
		return first
	}
	if finds := findsIn(q, v, w, items); len(finds) == 1 {
		return finds[0]
	}
	return find{}
}

// fitsShape reports false for a text of another shape, where only its position says that it is the field.
func fitsShape(q *candidate.Query, v *schema.Variant, f *find) bool {
	if f.look == nil || len(v.Cells) > 0 || f.setting.Labelled() {
		return true
	}
	isNamed := !f.look.Peered && (f.look.Words != "" || f.look.Traits&schema.Headline != 0)
	if isNamed && f.look.Channel.InPage() && q.Field.Single(v) {
		return true
	}
	return v.Profile.Shape.Admits(shapeOf(f.items))
}

// crossCheck accepts the primary's value unless the witness, an independent runner-up, speaks against it.
// Where the page and its metadata disagree, what a reader sees wins.
func (d *decider) crossCheck(q *candidate.Query, v *schema.Variant, first, second *find) Outcome {
	o := Outcome{Status: Primary, Items: first.items, Wrapper: first.wrapper, reader: first.wrapper.Reader, shown: first.isInPage()}
	isShown := second.look != nil && second.look.Channel == schema.Shown && second.isUsual()
	switch {
	case second.items == nil:
		isOnlyCopy := second.wrapper == nil && v.Profile.MainLook().Channel == ""
		if !o.shown && !isOnlyCopy {
			return Outcome{}
		}
	case read.SameTexts(first.items, second.items):
		o.Corroborated = first.wrapper.IsIndependentOf(second.wrapper)
		if isShown && !o.shown { // it may be spelt otherwise
			o.Items, o.reader, o.shown = second.items, second.wrapper.Reader, true
		}
	case first.look == nil: // it was added by hand, perhaps because the others are wrong
	case first.look.Channel == schema.Attribute: // no reader sees an address, so it has no more right than the metadata
		return Outcome{}
	case !q.InRows() && isShortened(first.items, second.items):
		o.Items, o.Wrapper, o.reader = second.items, second.wrapper, second.wrapper.Reader
	case o.shown:
		isPart := q.Field.Single(v) && q.Page.Contains(first.items[0].Node, second.items[0].Node)
		if isShown && !isPart || second.isInPage() && len(second.items) > len(first.items) {
			return Outcome{}
		}
	case isShown && isShownToo(q, v, first.items):
		o.Corroborated, o.shown = true, true
	case isShown && second.look.Traits&(schema.Aside|schema.Hidden) == 0 && d.objection(q, second.items) == "":
		o.Items, o.Wrapper, o.reader = second.items, second.wrapper, second.wrapper.Reader
		o.Status, o.Reason, o.shown = Fallback, "the page shows another value than its metadata", true
	default:
		return Outcome{}
	}
	o.Pass = passOf(q, v, &o, first.look)
	return o
}

// isShownToo reports whether any of a variant's wrappers reads some items in the page's text.
func isShownToo(q *candidate.Query, v *schema.Variant, items []read.Item) bool {
	return slices.ContainsFunc(v.Wrappers, func(w schema.Wrapper) bool {
		look := v.Look(&w)
		return look != nil && look.Channel == schema.Shown && read.SameTexts(q.Run(v, &w, q.ScopeAround(items[0].Node)), items)
	})
}

// isShortened reports whether the page has cut some texts short, of which another copy has the whole.
func isShortened(shown, whole []read.Item) bool {
	return slices.EqualFunc(shown, whole, func(a, b read.Item) bool {
		start := strings.TrimRight(a.Text, ".… ")
		isCut := strings.HasSuffix(a.Text, "...") || strings.HasSuffix(a.Text, "…")
		return read.Same(a.Text, b.Text) || isCut && len(b.Text) > len(start) && strings.HasPrefix(b.Text, start)
	})
}

// bySetting looks among all that stands in the field's place, for the one value that has its label, icon or unit.
// So a value is followed when a row comes before it, or its column moves.
func (d *decider) bySetting(q *candidate.Query, v *schema.Variant, scope expr.Scope) Outcome {
	if q.Field.Kind != schema.Text {
		return Outcome{}
	}
	var told []find
	for i := range v.Profile.Looks {
		look := &v.Profile.Looks[i]
		w := v.WrapperOf(look)
		if w == nil || !look.Channel.InPage() || !v.Profile.IsSure(look) {
			continue
		}
		for _, f := range d.usual(q, findsInPlace(q, v, w, scope)) {
			if f.setting.Told() && (told == nil || !read.SameTexts(told[0].items, f.items)) {
				told = append(told, f)
			}
		}
	}
	if len(told) != 1 || v.Profile.IsPlaceholder(told[0].items[0].Text) {
		return Outcome{}
	}
	f := told[0]
	o := Outcome{Status: Relocated, Items: f.items, Reason: "it has moved, with what names it", Corroborated: true, reader: f.wrapper.Reader, shown: true}
	for i := range v.Wrappers {
		if w := &v.Wrappers[i]; slices.Equal(q.Run(v, w, scope), o.Items) {
			o.Status, o.Wrapper, o.Reason = Fallback, w, fallbackReason
			break
		}
	}
	if o.Wrapper == &v.Wrappers[0] { // it has been checked, and something spoke against it
		return Outcome{}
	}
	o.Variety = o.Wrapper != nil && f.look != v.Profile.MainLook() && q.Fit().Known
	o.Pass = passOf(q, v, &o, f.look)
	return o
}

const fallbackReason = "the primary does not select it"

// findsInPlace returns what a wrapper's reader finds in all of its look's places.
func findsInPlace(q *candidate.Query, v *schema.Variant, w *schema.Wrapper, scope expr.Scope) []find {
	nodes := q.Page.InPlaces(v.Look(w).Places, scope)
	if q.InRows() && len(w.XPath.Steps) > 0 { // a row may be the cell of a row around it
		nodes = slices.DeleteFunc(nodes, func(n dom.Node) bool { return n == scope.Node })
	}
	return findsIn(q, v, w, q.Legible(v, w.Reader, w.Reader.Read(q.Page.Page, nodes)))
}

// byRoute looks for the field's keys in all of the page's data, where no wrapper finds anything.
func (d *decider) byRoute(q *candidate.Query, v *schema.Variant, scope expr.Scope) Outcome {
	i := slices.IndexFunc(v.Wrappers, func(w schema.Wrapper) bool { return w.Reader.JSON != read.Route{} })
	selects := func(w schema.Wrapper) bool { return len(w.Run(q.Page.Page, scope)) > 0 }
	if i < 0 || q.InRows() || slices.ContainsFunc(v.Wrappers, selects) {
		return Outcome{}
	}
	items := q.Page.Elsewhere(v.Wrappers[i].Reader)
	if q.Field.Single(v) {
		items = slices.CompactFunc(items, func(a, b read.Item) bool { return a.Text == b.Text })
	}
	isOneOfSeveral := q.Field.Single(v) && len(items) > 1
	if len(items) == 0 || isOneOfSeveral || !v.Profile.Shape.Admits(shapeOf(items)) || d.objection(q, items) != "" {
		return Outcome{}
	}
	o := Outcome{Status: Relocated, Items: items, Reason: "its data has moved", reader: v.Wrappers[i].Reader, shown: true}
	o.Pass = passOf(q, v, &o, v.Look(&v.Wrappers[i]))
	return o
}

// passOf says how a value was accepted without a contest, which decides its confidence.
func passOf(q *candidate.Query, v *schema.Variant, o *Outcome, look *schema.Look) score.Pass {
	was := &v.Profile.Shape
	isLink := look != nil && look.Tag == "a" && look.Label != "" // its words say what it is, as a picture's cannot
	isUnusual := len(v.Cells) == 0 && look != nil && !was.SameKind(shapeOf(o.Items))
	pass := score.Alone
	switch {
	case isUnusual:
		pass = score.Unusual
	case o.Corroborated:
		pass = score.Corroborated
	case was.URLs > 0.5 && !q.InRows() && !isLink:
		return score.Picture
	}
	if q.InRows() {
		pass += score.InRow
	}
	return pass
}
