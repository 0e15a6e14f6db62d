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

// This file tells a field that is absent from one that we have lost. Absence is silent, so it is
// only concluded on a page that we know, where nothing unseen stands in the field's place.

const absentReason = "its surroundings are intact, and nothing like it stands there"

// isVacant reports whether a scope plainly lacks a field. A contest would find the same, at many times the cost.
func isVacant(q *candidate.Query, scope expr.Scope) bool {
	isFamiliar := q.Usual != nil || q.Fit().Known && !q.InNewRows && !isMissed(q) && !q.IsUnplaced()
	if !isFamiliar {
		return false
	}
	mayHaveMoved := func(v *schema.Variant) bool {
		return isReworded(q, v, scope) || hasLostAttribute(q, v, scope) || hasSuccessor(q, v, scope)
	}
	return isEmpty(q, scope) && !slices.ContainsFunc(q.Field.Variants, mayHaveMoved)
}

// isEmpty reports whether all that the wrappers read in a scope, and all that stands in the field's places, is something else.
func isEmpty(q *candidate.Query, scope expr.Scope) bool {
	for _, v := range q.Field.Variants {
		for i := range v.Wrappers {
			w := &v.Wrappers[i]
			look := v.Look(w)
			if i > 0 && isLearntInPage(look) && !v.Profile.IsSure(look) {
				continue
			}
			finds := findsIn(q, v, w, q.Run(v, w, scope))
			if isLearntInPage(look) && w == v.WrapperOf(look) {
				finds = append(finds, findsInPlace(q, v, w, scope)...)
			}
			if slices.ContainsFunc(finds, func(f find) bool { return !isSomethingElse(q, &f) }) {
				return false
			}
		}
	}
	return true
}

// isMissed reports whether a field's absence points to a change: it has been absent for too long, it was at
// this address the last time, or every page had it and this one has lost more names than pages usually do.
func isMissed(q *candidate.Query) bool {
	if q.InRows() {
		return false
	}
	_, wasHere := q.History.Values[q.Page.URL]
	return q.History.Missed || wasHere || !q.Field.Optional() && q.Fit().Kept() < usuallyKept
}

// isSomethingElse reports whether a find is known as another part of the page, or is another value in the field's place.
func isSomethingElse(q *candidate.Query, f *find) bool {
	if !isLearntInPage(f.look) {
		return false
	}
	if isOtherLink(q, f.look, &f.setting, f.items[0]) {
		return true
	}
	if f.setting.Moved {
		mayBeIt := func(item read.Item) bool { return q.IsNew(item.Node) || f.look.Places.Has(q.Page.Place(item.Node)) }
		return !f.setting.Labelled() && !slices.ContainsFunc(f.items, mayBeIt)
	}
	return isPeer(q, f.look, &f.setting, f.items[0])
}

// isPeer reports whether a value in the field's place is plainly another one that shares the place.
// Where the field had that place to itself, a new label does not show this. It only puts the value in doubt.
func isPeer(q *candidate.Query, look *schema.Look, s *setting.Comparison, item read.Item) bool {
	if item.Text == q.History.Values[q.Page.URL] {
		return false
	}
	isSetAside := s.Of(schema.Region) > 0 && (look.Peered || q.Page.Aside(item.Node))
	isOtherKind := s.Of(schema.Number) > 0 && q.Field.Optional()
	if isSetAside || isOtherKind {
		return true
	}
	if mark := schema.TextMark(item.Text); look.Setting[schema.PeerTexts].Times(mark) > 0 && q.Fit().Layout.IsFixed(mark) {
		return true
	}
	hasPeers := look.Peered || q.Field.Profile().MainLook().Peered
	return hasPeers && s.Renamed(q.HasText)
}

// isOtherLink reports whether an address is that of a link with other words, unless its markup still names the field.
func isOtherLink(q *candidate.Query, look *schema.Look, s *setting.Comparison, item read.Item) bool {
	isRenamed := q.Page.Tag(item.Node) == "a" && look.Channel == schema.Attribute && s.Of(schema.Label) > 0
	return isRenamed && item.Text != q.History.Values[q.Page.URL] && !q.Page.IsCalled(item.Node, schema.WordsOf(look.Label+" "+q.Field.Name))
}

// hasSuccessor reports whether something unseen stands in the field's gap, or anywhere in the scope with its label or,
// for a field that every page had, with its name.
func hasSuccessor(q *candidate.Query, v *schema.Variant, scope expr.Scope) bool {
	p, look := q.Page, v.Profile.MainLook()
	hasNewNames := q.InRows() || slices.ContainsFunc(p.Names(), func(name schema.Mark) bool { return !q.HasName(name) })
	w := v.WrapperOf(look)
	if w == nil || !hasNewNames {
		return false
	}
	names, seeksNames := candidate.NamesFor(q.Field.Name, v.Profile.Looks).Own, !q.Field.Optional()
	for n := scope.Node; n < scope.End; n++ {
		if p.Unseen(n) {
			n = p.End(n) - 1
			continue
		}
		hasAttrs, text := len(p.Attrs(n)) > 0, strings.TrimSpace(p.Data(n))
		mayHoldValue := text != "" || hasAttrs && w.Reader.Attr != ""
		isLabel := text != "" && text == look.Label
		isNamed := seeksNames && hasAttrs && q.IsNew(n) && p.IsCalled(n, names)
		if isLabel || isNamed || mayHoldValue && q.InGap(n, &v.Profile) {
			return true
		}
	}
	return false
}

// isReworded reports whether the field is known by its label, and none of the labels in its place is one that we know.
func isReworded(q *candidate.Query, v *schema.Variant, scope expr.Scope) bool {
	look := v.Profile.MainLook()
	if look.Label+look.Column == "" || !look.Peered {
		return false
	}
	var r read.Reader
	if w := v.WrapperOf(look); w != nil { // a user may have replaced the learnt wrappers
		r = w.Reader
	}
	unknown := 0
	for _, n := range q.Page.InPlaces(look.Places, scope) {
		label := q.Page.Label(n, r).Text
		if look.Label == "" {
			heading, _ := q.Page.ColumnHeading(n)
			label = heading.Text
		}
		if q.HasText(label) {
			return false
		}
		if label != "" {
			unknown++
		}
	}
	return unknown > 1
}

// hasLostAttribute reports whether the field's own element stands without the data attribute that always held it.
func hasLostAttribute(q *candidate.Query, v *schema.Variant, scope expr.Scope) bool {
	look := v.Profile.MainLook()
	w := v.WrapperOf(look)
	if w == nil || !strings.HasPrefix(w.Reader.Attr, "data-") || look.Peered || q.Field.Optional() {
		return false
	}
	return slices.ContainsFunc(q.Page.InPlaces(look.Places, scope), func(n dom.Node) bool {
		_, has := q.Page.Attr(n, w.Reader.Attr)
		return !has
	})
}

// isAbsent reports whether a contest without a winner shows that the field is not there.
func isAbsent(c *contest, all []*task) bool {
	s := c.scores.Search
	isKnown := s.Intact && !s.IsUnplaced() || s.Usual != nil
	if !isKnown {
		// An outline that has lost what every page had may fit no more than the site's frame.
		isLost := func(t *task) bool { return !t.query.Field.Optional() && !t.outcomes[0].Found() }
		isTrusted := s.InRows() || !slices.ContainsFunc(all, isLost)
		return isTrusted && isOutlinedVacant(s) && c.scores.Lead < plausibleNearby
	}
	if c.scores.Lead >= plausible || isReworded(&s.Query, s.Variant, s.Scopes[0]) || hasLostAttribute(&s.Query, s.Variant, s.Scopes[0]) {
		return false
	}
	return !slices.ContainsFunc(c.scores.Entries, func(e *score.Entry) bool { return maySucceed(s, e) })
}

// maySucceed reports whether an entry has the field's place, its label or its columns, or is plausible and new in its gap.
func maySucceed(s *candidate.Search, e *score.Entry) bool {
	c := e.Copies[0]
	if !c.Channel.InPage() || e.Taken() || !s.HasCells() && read.IsSymbol(e.Items[0].Text) {
		return false
	}
	isLabelled := e.Labelled() && !e.WasOtherText() && s.Profile.IsSure(s.LookOf(c)) && (s.InRows() || !s.InOtherPlace(c))
	isNearby := s.InGap(c.Typical(), s.Profile) || (s.InRows() || isMissed(&s.Query)) && s.IsNew(c.Typical())
	isSelected := c.Wrappers != nil && s.InOwnPlace(c)
	isPrimarys := isSelected && s.Wrappers[c.Wrappers[0]] == s.Primary()
	isPlausible := !s.Field.Optional() && e.Chance >= plausibleNearby
	return isPrimarys || isLabelled || e.HasCells() || isPlausible && (isNearby || isSelected)
}
