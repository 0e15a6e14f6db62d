package score

import (
	"math"

	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Feature is one kind of evidence.
type Feature struct {
	// Name is what explain prints, and the key of its weights.
	Name string
	// Sign bounds its weights, so that a coincidence in the corpus cannot make it speak for the wrong side.
	Sign Sign
	// forNone says that it is evidence about "none of these", and not about a candidate.
	forNone bool
	of      func(*facts) float64
}

// A Sign is 1 for evidence that speaks for a candidate, -1 for evidence against it, and 0 for either.
type Sign int

func pro(name string, of func(*facts) float64) Feature    { return Feature{name, 1, false, of} }
func con(name string, of func(*facts) float64) Feature    { return Feature{name, -1, false, of} }
func either(name string, of func(*facts) float64) Feature { return Feature{name, 0, false, of} }
func none(name string, of func(*facts) float64) Feature   { return Feature{name, 0, true, of} }

func aspect(number int) func(*facts) float64 {
	return func(f *facts) float64 { return float64(f.like[number]) }
}

func is(test func(*facts) bool) func(*facts) float64 {
	return func(f *facts) float64 { return read.Bit(test(f)) }
}

// gap compares one figure of a candidate's shape with the field's.
func gap(figure func(*schema.Shape) float64) func(*facts) float64 {
	return func(f *facts) float64 { return math.Abs(figure(&f.shape) - figure(&f.was.Shape)) }
}

func root(of func(*facts) float64) func(*facts) float64 {
	return func(f *facts) float64 { return math.Sqrt(of(f)) }
}

// ofTexts is for what says nothing of rows, whose text any redesign puts together anew.
func ofTexts(of func(*facts) float64) func(*facts) float64 {
	return func(f *facts) float64 { return read.Bit(!f.search.HasCells()) * of(f) }
}

func ofLists(of func(*facts) float64) func(*facts) float64 {
	return func(f *facts) float64 { return read.Bit(!f.search.Single() && !f.search.InRows()) * of(f) }
}

func kept(t schema.Traits) func(*facts) float64 {
	return is(func(f *facts) bool { return f.traits&f.was.Traits&t&f.telling != 0 })
}

func lost(t schema.Traits) func(*facts) float64 {
	return is(func(f *facts) bool { return f.was.Traits&^f.traits&t&f.telling != 0 })
}

func gained(t schema.Traits) func(*facts) float64 {
	return is(func(f *facts) bool { return f.traits&^f.was.Traits&t&f.telling != 0 })
}

// Features is all the evidence that the scorer weighs.
var Features = []Feature{
	// The wrappers.
	pro("wrappers select it", root(func(f *facts) float64 { return f.votes.share })),
	pro("a wrapper selects it by a name", func(f *facts) float64 { return f.votes.byName }),
	pro("a wrapper selects it by a label", func(f *facts) float64 { return f.votes.byLabel }),
	pro("the primary selects it", func(f *facts) float64 { return f.votes.primary }),
	pro("wrappers select several copies", func(f *facts) float64 { return math.Log1p(float64(f.votes.copies)) }),

	// Its markup.
	pro("marked up like the field", aspect(candidate.Total)),
	pro("same classes and attributes", aspect(candidate.Words)),
	con("its names fit worse than another's", func(f *facts) float64 {
		return f.inPage * float64(f.field.bestWords-f.like[candidate.Words]-f.like[candidate.Named])
	}),
	pro("same classes around it", aspect(candidate.Around)),
	pro("same tag", aspect(candidate.Tag)),
	pro("same tags around it", aspect(candidate.Path)),
	pro("same markup, three levels up", aspect(candidate.Place)),
	either("copies on the page", func(f *facts) float64 { return math.Log(float64(min(f.copies, 3))) }),
	con("all over the page", func(f *facts) float64 { return math.Log(max(1, float64(f.copies)/3)) * (1 - f.around.fixedWords) }),
	either("in the visible text", is(func(f *facts) bool { return f.traits&schema.InText != 0 })),
	pro("its markup names the field", aspect(candidate.Named)),
	pro("the markup around it names the field", aspect(candidate.NamedAround)),
	con("its markup names something else", func(f *facts) float64 {
		return float64(f.like[candidate.NamedOther] * (1 - f.like[candidate.Named]) * (1 - f.like[candidate.Place]))
	}),

	// Its setting.
	pro("same label", func(f *facts) float64 { return f.around.labelled }),
	con("its label is on another value", func(f *facts) float64 { return f.inPage * max(0, f.field.bestLabel-f.around.labelled) }),
	pro("same words before", aspect(candidate.WordsBefore)),
	pro("same words after", aspect(candidate.WordsAfter)),
	pro("same fixed words", func(f *facts) float64 { return f.around.fixedWords }),
	pro("same fixed words, though other texts changed", func(f *facts) float64 { return f.around.fixedWords * (1 - f.sameTexts()) }),
	con("its fixed words are beside another value", func(f *facts) float64 { return f.inPage * (f.field.bestFixedWords - f.around.fixedWords) }),
	pro("same text before", aspect(candidate.Before)),
	pro("same text after", aspect(candidate.After)),
	pro("label or heading names the field", func(f *facts) float64 { return f.around.namedAbove }),
	con("label or heading names something else", func(f *facts) float64 { return f.around.otherAbove * f.unnamed() }),
	con("another label, though other texts stayed", func(f *facts) float64 { return f.around.otherLabel * f.sameTexts() }),
	con("other words in or around it", func(f *facts) float64 { return f.around.otherWords }),
	con("new words beside it, and none beside a rival", func(f *facts) float64 { return f.newWords() * read.Bit(f.field.plainValue) }),
	con("another unit or currency", func(f *facts) float64 { return f.around.otherUnit }),
	con("struck out, hidden or aside", func(f *facts) float64 { return f.around.otherState }),
	con("other amounts beside it", func(f *facts) float64 { return f.around.rival }),
	con("more or fewer of its like", func(f *facts) float64 { return f.around.otherOrder }),

	// Where it stands.
	pro("same position", func(f *facts) float64 { return f.around.fromFirst }),
	pro("same position from the end", func(f *facts) float64 { return f.around.fromLast }),
	pro("exactly the same position", func(f *facts) float64 { return f.around.samePosition * f.sameTexts() }),
	pro("new, where the field stood", func(f *facts) float64 { return f.around.inGap }),
	pro("where the field stood, with its pattern", func(f *facts) float64 { return f.around.inGap * read.Bit(f.samePattern()) * (1 - f.newWords()) }),
	pro("the outline has the field there", func(f *facts) float64 { return min(1, 2*f.around.outlined) }),
	pro("a sure outline has the field there", func(f *facts) float64 { return f.around.outlined * f.around.outlined }),
	con("the outline has the field elsewhere", func(f *facts) float64 { return f.inPage * (f.field.bestOutlined - f.around.outlined) }),
	con("only a part of what the outline has", func(f *facts) float64 { return f.around.outlinedPart }),
	con("the outline has another part there", func(f *facts) float64 { return f.around.outlinedOther }),
	con("in a teaser", func(f *facts) float64 { return f.around.inTeaser }),
	con("outside the field's container", func(f *facts) float64 { return f.displaced }),
	con("higher or lower on the page", func(f *facts) float64 { return f.depthGap }),
	con("nearer to or further from the headline", func(f *facts) float64 { return f.offsetGap / 4 }),
	con("marked up as another part of the page", func(f *facts) float64 { return f.otherPlace }),
	con("some items are unlike the rest", func(f *facts) float64 { return f.odd }),
	con("taken by another field", func(f *facts) float64 { return f.taken }),

	// Its shape.
	con("shorter", func(f *facts) float64 { return max(0, -f.longer()) }),
	con("longer", func(f *facts) float64 { return max(0, f.longer()) }),
	con("far off in length", func(f *facts) float64 { return min(f.longer()*f.longer(), 9) / 3 }),
	con("split into more or fewer elements", ofTexts(func(f *facts) float64 { return f.piecesGap / 2 })),
	con("a part of it fits as well", func(f *facts) float64 { return f.betterPart }),
	con("a cut of it fits better", func(f *facts) float64 { return f.betterCut }),
	either("cut from a longer text", func(f *facts) float64 { return f.isCut }),
	con("more or fewer digits", root(gap(func(s *schema.Shape) float64 { return s.Digits }))),
	con("more or fewer symbols", root(gap(func(s *schema.Shape) float64 { return s.Symbols }))),
	con("more or fewer capitals", ofTexts(gap(func(s *schema.Shape) float64 { return s.Capitals }))),
	con("numbers differ", gap(func(s *schema.Shape) float64 { return s.Numeric })),
	con("leading numbers differ", ofTexts(gap(func(s *schema.Shape) float64 { return s.Counted }))),
	con("sentences differ", ofTexts(gap(func(s *schema.Shape) float64 { return s.Sentences }))),
	con("only one of the two is a URL", gap(func(s *schema.Shape) float64 { return s.URLs })),
	pro("same pattern", is((*facts).samePattern)),
	con("another pattern", is(func(f *facts) bool { return f.was.Shape.Patterned() && !f.was.Shape.SharesPattern(&f.shape) })),
	pro("same unit", func(f *facts) float64 { return f.sameUnit }),
	con("another unit", is(func(f *facts) bool { return len(f.was.Units) > 0 && f.sameUnit == 0 })),
	pro("another shape, but its fixed words", func(f *facts) float64 { return f.around.fixedWords * min(1, f.was.Shape.Distance(&f.shape)) }),
	con("fewer items", ofLists(func(f *facts) float64 { return min(2, max(0, f.was.Shape.Count-f.shape.Count)) })),
	con("more items", ofLists(func(f *facts) float64 { return min(2, max(0, f.shape.Count-f.was.Shape.Count)) })),
	con("uneven items", ofLists(func(f *facts) float64 { return max(0, f.shape.Spread-f.was.Shape.Spread) })),
	con("repeated items", func(f *facts) float64 { return f.repeats }),

	// What the examples showed.
	pro("the example's value", func(f *facts) float64 { return f.remembered }),
	pro("the example's words", func(f *facts) float64 { return f.rememberedWords * f.rememberedWords }),
	con("was another text on the examples", func(f *facts) float64 { return f.otherText * (1 - f.around.fixedWords) }),
	con("was another text of this item", func(f *facts) float64 { return f.otherText * read.Bit(f.search.Fit().Wording().SameItem) }),

	// Rows and columns.
	con("its columns fit the cells badly", func(f *facts) float64 { return read.Bit(f.search.HasCells()) * (1 - f.cells.Mean) }),
	pro("its cells are marked up as before", func(f *facts) float64 { return f.cells.Like }),
	con("cells fit worse than the best", func(f *facts) float64 { return f.field.bestCells - f.cells.Mean }),
	con("a longer list fits as well", func(f *facts) float64 { return f.smaller }),
	pro("fills much of the page", func(f *facts) float64 { return f.coverage }),
	con("its rows differ in their markup", func(f *facts) float64 { return read.Bit(f.search.HasCells()) * (1 - f.uniform) }),
	con("more like another cell", func(f *facts) float64 { return f.otherShape }),
	con("some rows lack it", func(f *facts) float64 { return 1 - f.filled }),

	// A field tends to keep its traits.
	con("no longer the headline", lost(schema.Headline)),
	either("now the headline", gained(schema.Headline)),
	pro("still a heading", kept(schema.Heading)),
	con("no longer a heading", lost(schema.Heading)),
	con("now a heading", gained(schema.Heading)),
	con("no longer a link", lost(schema.Link)),
	con("now a link", gained(schema.Link)),
	con("now in a button or form field", gained(schema.Control)),
	con("into or out of a list", func(f *facts) float64 { return lost(schema.Listed)(f) + gained(schema.Listed)(f) }),
	con("no longer numbered", lost(schema.Ordered)),
	pro("still a paragraph", kept(schema.Paragraph)),
	pro("still bold", kept(schema.Emphasis)),
	either("still in a sidebar or menu", kept(schema.Aside)),
	con("now in a sidebar or menu", gained(schema.Aside)),
	con("now hidden", gained(schema.Hidden)),
	either("still shown", kept(schema.InText)),
	either("now shown", gained(schema.InText)),
	either("now in the metadata", gained(schema.Declared)),
	pro("still in JSON", kept(schema.InData)),
	either("now in JSON", gained(schema.InData)),
	pro("still in the title", kept(schema.Titled)),
	either("now in the title", gained(schema.Titled)),
	pro("still in the page's URL", kept(schema.Slugged)),
	con("no longer in the page's URL", lost(schema.Slugged)),
	either("still among like elements", kept(schema.Peered)),
	either("no longer among like elements", lost(schema.Peered)),
	con("now among like elements", gained(schema.Peered)),
	either("still not the first of its like", kept(schema.Trailing)),
	either("now the first of its like", lost(schema.Trailing)),
	con("no longer the first of its like", gained(schema.Trailing)),
	con("now several blocks", gained(schema.Blocks)),

	none("none", func(*facts) float64 { return 1 }),
	none("none: neighbours stand", func(f *facts) float64 { return f.search.Near }),
	none("none: markup is known", func(f *facts) float64 { return f.search.Fit().Seen() }),
	none("none: field is optional", func(f *facts) float64 { return read.Bit(f.was.Optional) * min(1, 2*(1-f.search.Presence())) }),
	none("none: no wrapper selects", is(func(f *facts) bool { return !f.field.anyVote })),
	none("none: many copies", func(f *facts) float64 { return math.Log(float64(max(1, len(f.was.Looks)))) }),
	none("none: its label is gone", func(f *facts) float64 { return f.labelGone() }),
	none("none: its label is gone, and other texts are not", func(f *facts) float64 { return f.labelGone() * f.sameTexts() }),
	none("none: its label is gone, and other labels are not", func(f *facts) float64 { return f.labelGone() * f.labelsKept() }),
	none("none: the outline finds no place for it", func(f *facts) float64 {
		return f.search.Outlined.Trust * read.Bit(f.search.Outlined.Items == nil)
	}),
	none("none: the outline has its place vacant", func(f *facts) float64 { return f.search.Outlined.Trust * f.search.Outlined.Vacant }),
	none("none: what stands in its place is in doubt", is(func(f *facts) bool { return f.search.Doubted })),
	none("none: other rows have it", is(func(f *facts) bool { return f.search.Usual != nil })),
}
