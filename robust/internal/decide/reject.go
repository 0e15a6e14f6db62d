package decide

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/score"
	"github.com/collyheal/collyheal/robust/internal/setting"
)

// This file says what cannot win a contest, however like the field it is.

// A rejection says why a copy cannot be the field. The zero value lets it through.
type rejection struct {
	reason string
	// doubted is set where the copy stands in the field's place, and may be its value after all. The field is then not absent.
	doubted string
	nodes   []dom.Node
}

// reject judges a column by most of the few cells whose settings have been compared.
func (d *decider) reject(s *candidate.Search, c *candidate.Copy) (r rejection) {
	cells, rejected := c.Sample(), 0
	for i, cell := range cells {
		if why := d.rejectOne(s, cell, &c.Settings[i]); why.reason != "" {
			r, rejected = why, rejected+1
		}
	}
	if 2*rejected <= len(cells) {
		return rejection{}
	}
	return r
}

// rejectOne judges a single value, a list or one cell.
func (d *decider) rejectOne(s *candidate.Search, c *candidate.Copy, compared *setting.Comparison) (r rejection) {
	items := s.Page.Items(&c.Copy)
	text, inPlace := items[0].Text, c.Channel.InPage() && s.InOwnPlace(c)
	byHand := slices.ContainsFunc(c.Wrappers, func(i int) bool { return s.Wrappers[i].Copy == 0 })
	isOutlined := s.IsOutlined(items[0])
	isStated := c.Wrappers != nil && !c.Channel.InPage()
	switch {
	case s.Profile.IsPlaceholder(text):
		return rejection{reason: quote(text) + " is a placeholder"}
	case !byHand && !isStated && !isOutlined && (s.IsOtherPart(c) || wasOtherPart(s, c)):
		r.reason = quote(text) + " is known as another part of the page"
		if wasValueHere := text == s.History.Values[s.Page.URL]; wasValueHere && c.Wrappers != nil && len(text) > score.ShortText {
			r.doubted = text
		}
		return r
	case c.Wrappers == nil && !inPlace && !isOutlined && isFarOff(s, c):
		return rejection{reason: quote(text) + " stands elsewhere"}
	case !byHand && !isOutlined && isRuledOut(s, compared):
		r.reason = quote(text) + " " + compared.String()
		look := s.LookOf(c)
		if inPlace && isPeer(&s.Query, look, compared, items[0]) || isOtherLink(&s.Query, look, compared, items[0]) {
			return r
		}
	default:
		r.reason = d.objection(&s.Query, items)
	}
	if r.reason == "" {
		return r
	}

	// It is turned down. If it may be the field all the same, the field must fail and not be called absent.
	isSelected := slices.ContainsFunc(c.Wrappers, func(i int) bool { return s.Wrappers[i] == s.Primary() })
	isFields := inPlace && (isSelected || compared.Of(schema.Region, schema.Number) == 0)
	isLabelled := compared.Labelled() && compared.Of(schema.Region) == 0 && !s.InOtherPlace(c)
	isExpected := !s.Field.Optional() && isMissed(&s.Query)
	isNew := c.Channel.InPage() && s.IsNew(c.Typical())
	mayHaveMoved := isExpected && isNew && s.Profile.Shape.Distance(shapeOf(items)) < schema.CloseShapes
	isNamed := isSelected && s.Primary().XPath.Named()
	if isFields || isNamed || isLabelled || mayHaveMoved {
		r.doubted = text
		if isFields || isSelected {
			r.nodes = c.Nodes
		}
	}
	return r
}

// wasOtherPart reports whether a copy is known as something else on a restyled page, where the field's own place is empty.
func wasOtherPart(s *candidate.Search, c *candidate.Copy) bool {
	return isOutlinedVacant(s) && c.Channel.InPage() && s.WasOtherPart(c.Typical()) && !s.HasLabel(c)
}

// isOutlinedVacant reports whether the remembered outline shows that a changed page lacks the field.
// It cannot show that of a list of records, whose rows it may simply not have recognised.
func isOutlinedVacant(s *candidate.Search) bool {
	isList := s.HasCells() && !s.InRows()
	return !isList && s.Outlined.Trust*s.Outlined.Vacant >= restyled
}

// isFarOff reports whether a look-alike is neither in the gap of an optional field nor under its label, on a page that shows no change.
func isFarOff(s *candidate.Search, c *candidate.Copy) bool {
	mayBeAbsent := !s.InRows() && s.Field.Optional() && !isMissed(&s.Query)
	if !mayBeAbsent || !s.Fit().Known || s.IsUnplaced() {
		return false
	}
	return !c.Channel.InPage() || !s.InGap(c.Typical(), s.Profile) && !s.HasLabel(c)
}

// isRuledOut reports whether a surprise in a value's setting is more than a point against it.
// The more of the page is as it was, the more of the setting can be relied on.
func isRuledOut(s *candidate.Search, compared *setting.Comparison) bool {
	switch {
	case !compared.Moved && compared.IsOnlyRelabelled() && isReworded(&s.Query, s.Variant, s.Scopes[0]):
		return false // labels that all change together say nothing of any one value
	case s.Intact || s.Usual != nil:
		return compared.Surprising()
	case s.Outlined.Trust >= restyled || s.Fit().Wording().Kept >= sameWording:
		return compared.SurprisingInWords()
	}
	return compared.SurprisingInWords() && compared.Of(schema.Stroke, schema.Cheaper) > 0
}

// isStranger reports whether a contest's winner, which lacks the field's label, may well be something else.
// The scorer cannot say so, since real changes seldom show it such a value in the field's absence.
func isStranger(c *score.Contest) bool {
	s, best := c.Search, c.Entries[0]
	if best.Labelled() || !s.Single() {
		return false
	}
	isOutlabelled := slices.ContainsFunc(c.Entries, func(e *score.Entry) bool { return e.Labelled() && e.Chance >= plausibleNearby })
	isElsewhere := best.AmongTeasers() || s.Fit().Known && best.Displaced()
	mayBeAbsent := s.Intact && s.Field.Optional() && !s.InRows() && !isMissed(&s.Query)
	isOnlyInItsPlace := mayBeAbsent && !best.Resembles()
	isOtherFact := best.Relabelled() && keepsPeerLabel(s, best.Copies[0])
	isOneOfTwo := best.Rivalled() && best.Sources() == 0
	return isOutlabelled || isElsewhere || isOnlyInItsPlace || isOtherFact || isOneOfTwo
}

// keepsPeerLabel reports whether another value in a copy's place has a label that we know. Its table has then not been worded anew.
func keepsPeerLabel(s *candidate.Search, c *candidate.Copy) bool {
	own := c.Nodes[0]
	peers := s.Page.InPlaces(schema.Marks{s.Page.Place(own)}, s.ScopeAround(own))
	return slices.ContainsFunc(peers, func(n dom.Node) bool { return n != own && s.HasText(s.Page.Label(n, c.Reader).Text) })
}
