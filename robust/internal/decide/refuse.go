package decide

import (
	"slices"

	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// refusal returns why the page is none of the site's, or "".
//
// No list of words could tell block pages, login walls, not-found pages and script shells from a redesign.
// But they are thin where a redesign has new markup and text, and the fields, taken together, find no support on them.
func (d *decider) refusal(outcomes []Outcome) string {
	if d.isCutOff() {
		return "the page is cut off"
	}
	var s support
	for i, o := range outcomes {
		s.add(d.site.Fields[i], o)
	}
	areMostFirm := s.firm > 1 && 2*s.firm > s.fields
	if s.rows || areMostFirm { // which spares most pages the comparison with the layouts
		return ""
	}
	fit := d.view.Best(d.site.Layouts)
	hasLostSubject := s.expected > 0 && s.shown == 0 && d.hasLittleProse(fit)
	switch {
	case fit.Known && !hasLostSubject, !d.isThin(fit), s.vouches(fit), d.statesItem(outcomes):
		return ""
	case d.page.Survey().Prose < layout.LongText && fit.Wording().Seen < 0.5:
		return "the page is all but empty: a block page, or a shell that scripts fill"
	case fit.Seen() < 0.5:
		return "the page has neither the site's markup nor the fields: a block or login page"
	}
	return "the page has the site's frame but not the fields: a not-found or login page"
}

// isCutOff reports whether a page in the site's own markup ends without closing, as the examples did not.
func (d *decider) isCutOff() bool {
	if d.page.Closed() || slices.ContainsFunc(d.site.Layouts, func(l *layout.Layout) bool { return !l.Closed }) {
		return false
	}
	fit := d.view.Best(d.site.Layouts)
	return fit.Seen() > 0.5 && (fit.Kept() < 1 || fit.Names.Gained == 0)
}

func (d *decider) isThin(fit *layout.Fit) bool {
	prose, gained := d.page.Survey().Prose, fit.Names.Gained
	if gained >= rebuiltNames && prose >= noticeProse {
		return false
	}
	isNotice := gained <= noticeNames && prose < noticeProse
	return isHollowed(fit) || isNotice || d.hasLittleProse(fit)
}

// isHollowed reports whether a page has little in the place of the names that it has lost.
func isHollowed(fit *layout.Fit) bool {
	return float64(fit.Names.Gained) < thinShare*float64(fit.Names.Lost)
}

func (d *decider) hasLittleProse(fit *layout.Fit) bool {
	return float64(d.page.Survey().Prose) < thinShare*float64(fit.Layout.Prose)
}

// statesItem reports whether the page has values that a site's defaults cannot be: a list in its
// data, or a headline that its address spells out and that another copy bears out.
func (d *decider) statesItem(outcomes []Outcome) bool {
	const spelt = schema.Headline | schema.Slugged
	return slices.ContainsFunc(outcomes, func(o Outcome) bool {
		if !o.Found() || len(o.Items) == 0 {
			return false
		}
		shown := d.page.CopyOf(read.Reader{}, o.Items[:1])
		isData := d.page.Tag(o.Items[0].Node) == "script"
		return o.Corroborated && d.page.Traits(&shown)&spelt == spelt || isData && len(o.Items) > 1
	})
}

// A support counts what the fields say for a page. Metadata says nothing, since a site puts its defaults on any page.
type support struct {
	// Of all the fields, some were expected in the page itself. Some were found there, and some of those firmly.
	fields, expected, shown, firm int
	// headings are the firm ones that any page may have.
	headings int
	// rows says that the page has the rows of a list, whether or not their cells could be told apart.
	rows bool
}

func (s *support) add(f *schema.Field, o Outcome) {
	was := f.Profile()
	isWholePage := f.Kind == schema.Elements && was.AnyLook(func(look *schema.Look) bool {
		return slices.Contains([]string{"html", "head", "title", "body"}, look.Tag)
	})
	if isWholePage { // only its cells speak for a page
		for k, cell := range o.Columns {
			s.add(cell, o.Cells[0][k])
		}
		return
	}
	count := func(n *int, holds bool) { *n += int(read.Bit(holds)) }
	s.fields++
	count(&s.expected, (o.Found() || !was.Optional) && was.Traits&schema.InText != 0)
	count(&s.shown, o.shown)
	count(&s.firm, o.shown && o.firm)
	count(&s.headings, o.shown && o.firm && was.Traits&schema.Headline != 0)

	s.rows = s.rows || len(o.Items) > 1 && len(o.Columns) > 1
	if c := o.Contest; c != nil && len(c.Entries) > 0 && o.Status != Absent {
		s.rows = s.rows || len(c.Search.Variant.Cells) > 1 && c.Entries[0].HasCells()
	}
}

// vouches reports whether most fields were found on a thin page, and one firmly that is more than a heading.
// A heading will do where the page has a new design, or only lacks a block and has nothing new that might be a notice.
func (s *support) vouches(fit *layout.Fit) bool {
	firm := s.firm
	mayBeNotice := isHollowed(fit) && (fit.Names.Gained > 0 || fit.Kept() < guttedShare)
	if mayBeNotice || fit.Wording().Seen <= strangeWording {
		firm -= s.headings
	}
	return firm > 0 && 2*s.shown >= s.expected || s.firm > 2
}
