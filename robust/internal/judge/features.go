package judge

import "math/bits"

// A Feature is one kind of evidence.
type Feature int

const (
	// The wrappers.
	votes Feature = iota
	hookVotes
	primaryVote
	copiesVoting
	votesAgainst
	rivals
	firstRival
	// The markup.
	like
	likeGap
	looksFound
	words
	around
	sameTag
	samePath
	samePlace
	sameBefore
	sameAfter
	sameHeading
	labelled
	labelledInPlace
	labelElsewhere
	otherLabel
	depthGap
	offsetGap
	piecesGap
	copies
	inPage
	// The field's name and its conventions.
	named
	namedAround
	namedOther
	namedAbove
	otherAbove
	// The value's shape.
	shorter
	longer
	lengthGap2
	digitsGap
	symbolsGap
	capitalsGap
	numericGap
	countedGap
	sentencesGap
	urlGap
	samePattern
	otherPattern
	fewer
	more
	uneven
	repeats
	strays
	sameStart
	// What the set remembers.
	remembered
	rememberedWords
	knownPlace
	knownPlaceIntact
	knownText
	knownTextSameItem
	displaced
	taken
	// Rows and cells.
	cellsFit
	worstCellFit
	rowsFilled
	// For "none of these".
	none
	noneNear
	noneKnown
	noneOptional
	noneNoVotes
	noneLooks
	noneLabel
	// Three for each trait follow: kept, lost and gained.
	traitFeatures

	// Features is the number of features.
	Features = traitFeatures + 3*traitCount
)

var featureNames = [traitFeatures]string{
	"wrappers select it", "wrappers with a name or label select it", "the primary selects it", "copies selected",
	"wrappers select another value", "its wrappers select others too", "first of those",
	"like the field", "less like it than the best", "copies with a counterpart", "attribute words", "ancestors' words",
	"same tag", "same ancestors", "same place", "same text before", "same text after", "same heading", "same label",
	"same label in the same place", "its label is on another value", "another label", "elsewhere down the page", "elsewhere from the headline", "more or fewer pieces", "copies on the page",
	"in the page itself",
	"named like the field", "in something named like it", "named like something else", "headed like the field",
	"headed like something else",
	"shorter", "longer", "far off in length", "digits differ", "symbols differ", "capitals differ", "numbers differ",
	"leading numbers differ", "sentences differ", "address or not", "same pattern", "another pattern", "fewer items",
	"more items", "uneven items", "repeated items", "odd items among them", "same start",
	"remembered value", "remembered words", "known as another place", "known as another place on an intact page",
	"known as another text", "known as another text of this item", "outside its container", "taken by another field",
	"cells fit", "worst cell fits", "rows filled",
	"none", "none: neighbours intact", "none: page familiar", "none: field optional", "none: no wrapper selects", "none: many copies",
	"none: its label has a value",
}

func (f Feature) String() string {
	if f < traitFeatures {
		return featureNames[f]
	}
	f -= traitFeatures
	return [...]string{"still ", "no longer ", "newly "}[f%3] + traitNames[f/3]
}

// Sign returns 1 for evidence that can only speak for a candidate, -1 for evidence that
// can only speak against it, and 0 for the rest.
func (f Feature) Sign() int {
	switch f {
	case votes, hookVotes, primaryVote, copiesVoting, like, looksFound, words, around, sameTag, samePath, samePlace,
		sameBefore, sameAfter, sameHeading, labelled, labelledInPlace, named, namedAround, namedAbove, samePattern, sameStart,
		remembered, rememberedWords, cellsFit, worstCellFit, rowsFilled:
		return 1
	case votesAgainst, rivals, likeGap, labelElsewhere, strays, noneLabel, otherLabel, depthGap, offsetGap, piecesGap, namedOther, otherAbove, shorter, longer,
		lengthGap2, digitsGap, symbolsGap, capitalsGap, numericGap, countedGap, sentencesGap, urlGap, otherPattern, fewer, more,
		uneven, repeats, knownPlace, knownPlaceIntact, knownText, knownTextSameItem, displaced, taken:
		return -1
	}
	if f < traitFeatures {
		return 0
	}
	// A field tends to keep its traits. But more copies do no harm, nor does losing a drawback.
	switch trait, change := Traits(1)<<((f-traitFeatures)/3), (f-traitFeatures)%3; {
	case change == 0:
		return int(number(trait&(drawbacks|shown) == 0))
	case change == 1 && trait&drawbacks == 0, change == 2 && trait&(headline|shown|declared|inData|titled|slugged) == 0:
		return -1
	}
	return 0
}

// Evidence holds a value for each feature, mostly from 0 to 1.
type Evidence [Features]float32

func (e *Evidence) set(f Feature, v float64) { e[f] = float32(v) }

// ofTrait returns the evidence that a trait was kept, lost and gained.
func (e *Evidence) ofTrait(t Traits) []float32 {
	return e[traitFeatures+3*Feature(bits.TrailingZeros32(uint32(t))):][:3]
}
