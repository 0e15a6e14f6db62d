package score

import (
	"math"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/setting"
)

// A standing says how what stands around a copy compares with what stood around the field.
// For a column, each figure is the mean over a few of its cells.
type standing struct {
	// Any copy of a value may add to these.
	labelled, fixedWords, namedAbove, inGap, outlined float64
	// These are its best copy's.
	otherAbove, outlinedOther, outlinedPart, inTeaser float64
	fromFirst, fromLast, samePosition                 float64
	// These are the surprises in its setting.
	otherLabel, otherWords, otherUnit, otherState, rival, otherOrder float64
}

func (s *standing) figures() (ofAny, ofBest []*float64) {
	ofAny = []*float64{&s.labelled, &s.fixedWords, &s.namedAbove, &s.inGap, &s.outlined}
	ofBest = []*float64{
		&s.otherAbove, &s.outlinedOther, &s.outlinedPart, &s.inTeaser, &s.fromFirst, &s.fromLast, &s.samePosition,
		&s.otherLabel, &s.otherWords, &s.otherUnit, &s.otherState, &s.rival, &s.otherOrder,
	}
	return ofAny, ofBest
}

// join takes in what speaks for a further copy.
func (s *standing) join(other standing) {
	ours, _ := s.figures()
	theirs, _ := other.figures()
	for i, figure := range ours {
		*figure = max(*figure, *theirs[i])
	}
}

func standingOf(search *candidate.Search, c *candidate.Copy) (mean standing) {
	cells, sums := c.Sample(), slices.Concat(mean.figures())
	for i, cell := range cells {
		var s standing
		s.addSetting(search, cell, &c.Settings[i])
		s.addWords(search, cell)
		s.addPosition(search, cell)
		for k, figure := range slices.Concat(s.figures()) {
			*sums[k] += *figure / float64(len(cells))
		}
	}
	return mean
}

func (s *standing) addSetting(search *candidate.Search, c *candidate.Copy, setting *setting.Comparison) {
	s.labelled = read.Bit(setting.Labelled() || setting.Keeps(schema.Stroke) || search.HasLabel(c))
	s.otherLabel = setting.Of(schema.Label, schema.Column, schema.Icon)
	s.otherWords = setting.Of(schema.Prefix, schema.Suffix, schema.Section, schema.Parts)
	s.otherUnit = setting.Of(schema.Unit, schema.Currency, schema.Number)
	s.otherState = setting.Of(schema.Stroke, schema.Region)
	s.rival = setting.Of(schema.Cheaper, schema.Dearer)
	s.otherOrder = setting.Of(schema.Order)
}

func (s *standing) addWords(search *candidate.Search, c *candidate.Copy) {
	p := search.Page
	first, last := c.Ends()
	column, _ := p.ColumnHeading(first)
	above := p.Label(first, c.Reader).Text + " " + column.Text
	if heading := p.Survey().Heading(first); len(c.Nodes) > 1 && len(heading) <= page.MaxLabelBytes {
		above += " " + heading
	}
	next := p.Beside(last, c.Reader, page.After)
	namedAfter := next.Bond != page.Apart && candidate.Mentions(next.Text, schema.WordsOf(search.Field.Name))
	s.namedAbove = read.Bit(namedAfter || candidate.Mentions(above, search.Names.Own))
	s.otherAbove = read.Bit(candidate.Mentions(above, search.Names.Others))

	// A redesign may turn a heading into a label, or put a unit first.
	before, after := p.Stems(first, c.Reader, page.Before), p.Stems(last, c.Reader, page.After)
	heading := schema.Stems(column.Text)
	for i := range search.Profile.Looks {
		look := &search.Profile.Looks[i]
		var agreement float64
		for _, words := range []schema.Marks{schema.StemsOf(look.Label), schema.StemsOf(look.Column)} {
			agreement = max(agreement, words.Overlap(before), words.Overlap(heading))
		}
		if words := look.FixedSuffix(); look.Label+look.Column == "" {
			agreement = max(words.Overlap(after), words.Overlap(before)/2)
		}
		s.fixedWords = max(s.fixedWords, candidate.Trust(search.Profile, look)*agreement)
	}
}

func (s *standing) addPosition(search *candidate.Search, c *candidate.Copy) {
	p := search.Page
	first, _ := c.Ends()
	s.inGap = read.Bit(search.Intact && search.InGap(c.Typical(), search.Profile))
	s.inTeaser = read.Bit(search.Single() && !search.InRows() && !search.InOwnPlace(c) && isInTeaser(search, first))
	items := p.Items(&c.Copy)
	outlined := read.Share(items, search.IsOutlined)
	if !search.InRows() { // a part of the list is another list
		covered := min(1, float64(len(items))/float64(max(1, len(search.Outlined.Items))))
		s.outlinedPart = search.Outlined.Trust * outlined * min(1, 2*(1-covered))
		outlined = math.Pow(outlined*covered, 4)
	}
	s.outlined = search.Outlined.Trust * outlined
	// An outline that has something odd in the field's place has paired the parts around it wrongly.
	hasAnswer := search.Outlined.Items != nil || search.Outlined.Vacant > 0
	s.outlinedOther = search.Outlined.Trust * read.Bit(hasAnswer && outlined == 0 && search.WasOtherPart(c.Typical()))

	fromFirst, fromLast := p.Survey().Positions(first, search.ScopeAround(first))
	for i := range search.Profile.Looks {
		was := search.Profile.Looks[i].Position
		levels := max(float64(len(fromFirst)), 1)
		a, b := read.Share(fromFirst, was.Has)*levels, read.Share(fromLast, was.Has)*levels
		// Where the examples differed, the positions that they shared are all that can be asked for.
		s.samePosition = max(s.samePosition, read.Bit(a+b >= 2 && a+b+0.5 > float64(len(was))))
		// A level or two agree by chance, so the shares are squared.
		levels = max(levels, float64(len(was))/2)
		s.fromFirst = max(s.fromFirst, a*a/levels/levels)
		s.fromLast = max(s.fromLast, b*b/levels/levels)
	}
}

// several is the number of like blocks from which they are a list.
const several = 3

// largestTeaser is in nodes.
const largestTeaser = 60

// isOnCard reports whether n lies in a link or a small sidebar that has a linked heading too.
func isOnCard(p *page.Page, n dom.Node) bool {
	survey, card := p.Survey(), n
	isOfCard := func(up dom.Node) bool {
		return p.End(up)-up < largestTeaser && survey.Inherited(up)&(schema.Link|schema.Aside) != 0
	}
	for up := n; up > dom.Root && isOfCard(up); up = p.Parent(up) {
		card = up
	}
	const title = schema.Heading | schema.Link
	return hasOtherText(p, card, n, func(t schema.Traits) bool { return t&title == title })
}

// hasOtherText reports whether a block has a text outside n whose traits pass a test.
func hasOtherText(p *page.Page, block, n dom.Node, test func(schema.Traits) bool) bool {
	survey := p.Survey()
	from, to := survey.PiecesIn(block)
	return slices.ContainsFunc(survey.Pieces[from:to], func(piece dom.Node) bool { return !p.Contains(n, piece) && test(survey.Inherited(piece)) })
}

// isInTeaser reports whether n lies in a small block with a link or a heading of its own: one of several like blocks, or a new one on an intact page.
func isInTeaser(search *candidate.Search, n dom.Node) bool {
	p, survey := search.Page, search.Page.Survey()
	isOfBlock := func(up dom.Node) bool {
		return p.End(up)-up < largestTeaser && (survey.Peers(up).Count >= several || search.Intact && search.IsNew(up))
	}
	block := survey.Top(n)
	for p.Parent(block) > dom.Root && isOfBlock(p.Parent(block)) {
		block = p.Parent(block)
	}
	return hasOtherText(p, block, n, func(t schema.Traits) bool { return t&(schema.Heading|schema.Link) != 0 })
}
