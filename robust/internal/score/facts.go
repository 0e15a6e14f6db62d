package score

import (
	"cmp"
	"math"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// facts are what the features are computed from. A figure is from 0 to 1 unless it is a gap.
type facts struct {
	search *candidate.Search
	// was is what the field was like, and field what all its candidates have together.
	was   *schema.Profile
	field *fieldFacts

	votes  votes
	like   candidate.Likeness
	around standing
	copies int
	// telling has the traits that mean something for this candidate.
	traits, telling schema.Traits

	inPage, displaced, otherPlace, odd float64
	depthGap, offsetGap, piecesGap     float64

	shape                                         schema.Shape
	sameUnit, repeats, filled, otherShape         float64
	remembered, rememberedWords, otherText        float64
	betterPart, smaller, coverage, uniform, taken float64
	betterCut, isCut                              float64
	cells                                         candidate.CellFit
}

// fieldFacts are what the candidates of a contest share.
type fieldFacts struct {
	bestLabel, bestFixedWords, bestCells, bestOutlined float64
	bestWords                                          float32
	anyVote                                            bool
	// plainValue says that a number of the field's pattern stands in its place or its gap, in its usual setting.
	plainValue bool
}

// NewContest gathers the facts about the candidates.
func NewContest(s *candidate.Search, candidates []*candidate.Candidate) *Contest {
	all := &fieldFacts{}
	contest := &Contest{Search: s, Class: classOf(s), none: facts{search: s, was: s.Profile, field: all}}
	ballot, words := newBallot(s, candidates), wordsOfThisItem(s)
	for _, c := range candidates {
		f := facts{search: s, was: s.Profile, field: all, votes: ballot.count(c), cells: c.Cells, filled: 1}
		f.addMarkup(c)
		f.addPosition(c)
		f.addShape(c)
		f.addExamples(c, words)
		all.add(&f)
		contest.Entries = append(contest.Entries, &Entry{Candidate: c, facts: f})
	}
	if s.HasCells() {
		contest.compareRows()
	} else if s.Single() {
		contest.compareParts()
	}
	return contest
}

func (all *fieldFacts) add(f *facts) {
	all.bestLabel = max(all.bestLabel, f.around.labelled)
	all.bestFixedWords = max(all.bestFixedWords, f.around.fixedWords)
	all.bestCells = max(all.bestCells, f.cells.Mean)
	all.bestOutlined = max(all.bestOutlined, f.around.outlined)
	all.bestWords = max(all.bestWords, f.like[candidate.Words]+f.like[candidate.Named])
	all.anyVote = all.anyVote || f.votes.share > 0
	inPlace := max(f.around.inGap, float64(f.like[candidate.Place])) > 0.5
	all.plainValue = all.plainValue || inPlace && f.samePattern() && f.newWords() == 0
}

// examined is how many copies of a candidate, or items of a list, are looked at closely.
const examined = 6

func (f *facts) addMarkup(c *candidate.Candidate) {
	type place struct {
		top   dom.Node
		route read.Route
	}
	const mostPlaces, leastAlike = 8, 0.3
	var places []place
	p := f.search.Page
	f.traits = p.Traits(&c.Copies[0].Copy)
	for _, one := range c.Copies {
		f.like.Raise(&one.Like)
		at := place{p.Survey().Top(one.Nodes[0]), one.Reader.JSON}
		if len(places) == mostPlaces || slices.Contains(places, at) {
			continue
		}
		places = append(places, at)
		// A value may recur by chance, so a copy lends it its traits only if it is like the field, or describes the page.
		alike := one.Like[candidate.Total]+one.Like[candidate.Named] > leastAlike
		describes := !one.Channel.InPage() && len(c.Items[0].Text) > ShortText
		if alike || describes {
			f.traits = f.traits.Join(p.Traits(&one.Copy))
		} else if one.Channel.InPage() {
			f.traits |= schema.InText
		}
	}
	f.copies = len(places)
}

func (f *facts) addPosition(c *candidate.Candidate) {
	s, copies := f.search, c.Copies[:min(len(c.Copies), examined)]
	f.otherPlace = math.Floor(read.Share(copies, s.InOtherPlace))
	f.depthGap, f.offsetGap, f.piecesGap = 0.3, 2, 0.5 // as if it were middling, where there is nothing to compare
	for _, one := range copies {
		switch {
		case !one.Channel.InPage():
			continue
		case f.inPage > 0:
			f.around.join(standingOf(s, one))
		default:
			f.around, f.inPage = standingOf(s, one), 1
			if f.was.MainLook().Channel != "" {
				f.depthGap, f.offsetGap, f.piecesGap = 1, 8, 4 // the widest that count
			}
		}
		f.narrowGaps(one)
	}
	f.telling = ^schema.Traits(0)
	if f.around.labelled > 0.5 { // its order among its peers then says nothing
		f.telling &^= schema.Peered | schema.Trailing
	}
	if s.HasCells() {
		f.telling &^= schema.Blocks | schema.Listed
	}
	if s.InRows() { // these are the rows', not the cell's
		f.telling &^= schema.Peered | schema.Trailing | schema.Blocks | schema.Listed | schema.Paragraph | schema.Titled | schema.Slugged
		f.depthGap, f.offsetGap = 0, 0
		return
	}
	f.displaced = math.Floor(read.Share(copies, s.Displaced))
	if first := c.Copies[0]; first.Channel.InPage() && s.Field.Kind != schema.Records {
		placed := read.Share(first.Nodes, func(n dom.Node) bool { return f.was.Stood(s.Page.Place(n)) })
		f.odd = read.Bit(0 < placed && placed < 1)
	}
}

func (f *facts) narrowGaps(c *candidate.Copy) {
	survey := f.search.Page.Survey()
	depth, _ := survey.Depth(c.Nodes[0])
	from, to := survey.PiecesIn(c.Typical())
	f.offsetGap = min(f.offsetGap, f.search.OffsetGap(c))
	for i := range f.was.Looks {
		if look := &f.was.Looks[i]; look.Channel.InPage() {
			f.depthGap = min(f.depthGap, math.Abs(depth-look.Depth))
			f.piecesGap = min(f.piecesGap, math.Abs(math.Log1p(float64(to-from))-look.Pieces))
		}
	}
}

func (f *facts) addShape(c *candidate.Candidate) {
	s, p, texts := f.search, f.search.Page, read.Texts(c.Items)
	if c.Run() {
		for i, row := range p.Rows(read.Nodes(c.Items), true) {
			texts[i] = p.RunText(row)
		}
	}
	f.shape = schema.ShapeOf(texts)
	sampled := read.Sample(texts, examined)
	for _, text := range sampled {
		f.sameUnit += f.was.Units.Overlap(schema.Stems(text)) / float64(len(sampled))
	}
	if s.InRows() && s.Usual == nil { // the rows that are left over need have nothing in common
		f.filled = min(1, float64(len(texts))/float64(len(s.Scopes)))
		if f.was.Optional {
			f.filled = math.Sqrt(min(1, 2*f.filled))
		}
	}
	if s.HasCells() {
		middle := p.Place(c.Items[len(c.Items)/2].Node)
		f.coverage = math.Sqrt(p.Coverage(&c.Copies[0].Copy))
		f.uniform = read.Share(c.Items, func(row read.Item) bool { return p.Place(row.Node) == middle })
	}
	// A column of format 1 has no record of its repeats, but had few if it had many values.
	repeatsUnknown := s.InRows() && len(f.was.Values) < 2*examined && f.was.Repeats == 0
	if !repeatsUnknown {
		f.repeats = max(0, schema.Repeats(texts)-f.was.Repeats)
	}
	for _, other := range s.Siblings {
		if theirs := other.Profile(); s.InRows() && !theirs.Optional {
			f.otherShape = max(f.otherShape, min(1, f.was.Shape.Distance(&f.shape))-theirs.Shape.Distance(&f.shape))
		}
	}
}

// wordsOfThisItem returns the words of the field's value when this same item was an example, or nil.
// A value that may have changed, such as a number or the first of many headlines, has none.
func wordsOfThisItem(s *candidate.Search) schema.Marks {
	if s.InRows() || s.Single() && s.Profile.Fleeting() {
		return nil
	}
	for _, seen := range s.Profile.Seen {
		sameAddress := s.Page.URL != "" && page.Slug(seen.URL) == page.Slug(s.Page.URL)
		if sameAddress || len(s.Profile.Seen) == 1 && s.Fit().Wording().SameItem {
			return append(schema.Marks{}, seen.AllWords()...)
		}
	}
	return nil
}

// ShortText is the length up to which a text may well turn up in another role.
const ShortText = 8

func (f *facts) addExamples(c *candidate.Candidate, known schema.Marks) {
	s, survey := f.search, f.search.Page.Survey()
	items := c.Items[:min(len(c.Items), schema.SeenItems)]
	own := read.Share(c.Items, func(item read.Item) bool { return f.was.Values.Has(schema.TextMark(item.Text)) })
	if known != nil {
		var texts []string
		for _, item := range items {
			texts = append(texts, read.Clip(item.Text, schema.SeenRunes))
		}
		f.remembered, f.rememberedWords = own, known.Overlap(schema.TermMarks(texts...))
	}
	// Numbers recur by chance, and today's headline was a teaser on the examples.
	byChance := len(items[0].Text) <= ShortText && !read.HasLetter(items[0].Text) && len(schema.Currencies(items[0].Text)) == 0
	wasTeaser := survey.Inherited(items[0].Node)&(schema.Headline|schema.Link) == schema.Headline && !s.Fit().Wording().SameItem
	const mostWords = 0.6
	isOwn := own >= 0.5 || f.rememberedWords > mostWords || s.InRows() && f.like[candidate.Place] > 0
	if c.Copies[0].Channel != schema.Shown || isOwn || byChance || wasTeaser {
		return
	}
	f.otherText = read.Share(items, func(item read.Item) bool {
		from, to := survey.PiecesIn(item.Node)
		return from < to && s.History.HasText(survey.Mark(from)) && s.History.HasText(survey.Mark(to-1))
	})
}

func (f *facts) newWords() float64 { return max(f.around.otherLabel, f.around.otherWords) }

func (f *facts) labelGone() float64 {
	look := f.was.MainLook()
	return read.Bit(look.Label+look.Column != "") * (1 - max(f.field.bestLabel, f.field.bestFixedWords))
}

// labelsKept returns the share of the other fields' labels that are still on the page.
func (f *facts) labelsKept() float64 {
	var labels []schema.Mark
	for _, other := range f.search.Siblings {
		if look := other.Profile().MainLook(); other != f.search.Field && look.Label+look.Column != "" {
			labels = append(labels, schema.TextMark(cmp.Or(look.Label, look.Column)))
		}
	}
	return read.Share(labels, f.search.Page.Survey().Marks().Has)
}

// sameTexts is near 1 on a page that has only been restyled, and near 0 on one that has been rebuilt.
func (f *facts) sameTexts() float64 { return min(1, 2*f.search.Fit().Wording().Seen) }

func (f *facts) longer() float64 { return f.shape.Length - f.was.Shape.Length }

func (f *facts) samePattern() bool {
	return f.was.Shape.Patterned() && f.was.Shape.SharesPattern(&f.shape)
}

// unnamed is 1 for a candidate whose label says nothing for it.
func (f *facts) unnamed() float64 {
	return (1 - f.around.labelled) * (1 - f.around.namedAbove) * (1 - float64(f.like[candidate.WordsBefore]))
}
