package score

import (
	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// Sources counts the independent kinds of evidence for an entry. Its shape does not count, since many
// values share that, unless it is the shape of a whole column. Nor does its score, which only adds the others up.
func (e *Entry) Sources() (n int) {
	f := &e.facts
	for _, speaks := range []bool{f.byName(), f.byWords(), f.byPosition(), f.byCopies(), f.remembered > 0.5, e.byColumn()} {
		if speaks {
			n++
		}
	}
	return n
}

func (f *facts) byName() bool {
	isHeadline := f.traits&f.was.Traits&schema.Headline != 0
	isNamedAlike := f.like[candidate.Words] >= 0.5 || f.like[candidate.Named] > 0
	return f.votes.byName > 0 || isNamedAlike || isHeadline
}

func (f *facts) byWords() bool {
	byLabel := max(f.votes.byLabel, f.around.labelled, f.around.fixedWords, f.around.namedAbove) >= 0.5
	return byLabel || f.like[candidate.Before]+f.like[candidate.After] > 0
}

func (f *facts) byPosition() bool {
	byBarePath := f.votes.share > 0 && f.votes.byName+f.votes.byLabel == 0
	return byBarePath || max(float64(f.like[candidate.Place]), f.around.inGap, f.around.samePosition, f.around.outlined) > 0.5
}

func (f *facts) byCopies() bool {
	isStatedToo := f.copies > 1 && f.traits&(schema.Declared|schema.InData) != 0 && f.inPage > 0
	return f.votes.copies > 1 || isStatedToo
}

func (e *Entry) byColumn() bool {
	f := &e.facts
	isColumn := f.search.InRows() && len(e.Items) >= examined/2
	return e.HasCells() || isColumn && f.was.Shape.Distance(&f.shape) < schema.CloseShapes
}

// HasCells reports whether the entry is rows whose columns fit the field's cells.
func (e *Entry) HasCells() bool { return len(e.Items) > 1 && e.Cells.Mean >= 1-schema.CloseShapes }

// Firm reports whether more than its tag and length speak for an entry in the page itself.
func (e *Entry) Firm() bool {
	f := &e.facts
	byWrapper := f.votes.byName+f.votes.byLabel > 0
	byText := f.around.labelled > 0 || f.around.fixedWords >= 0.5
	return f.inPage > 0 && (len(e.Items) > 1 || byWrapper || byText || e.Resembles())
}

// WasOtherText reports whether an entry is one of the site's own texts, and so not the field.
func (e *Entry) WasOtherText() bool { return e.facts.otherText > 0.5 }

// Taken reports whether an entry is another field's value.
func (e *Entry) Taken() bool { return e.facts.taken > 0.5 }

// Labelled reports whether an entry has the field's label.
func (e *Entry) Labelled() bool { return e.facts.around.labelled > 0.5 }

// Relabelled reports whether an entry has another label than the field, with none of its words.
func (e *Entry) Relabelled() bool {
	return e.facts.around.otherLabel > 0.5 && e.facts.around.fixedWords == 0
}

// Rivalled reports whether another amount stands beside an entry, as none did beside the field.
func (e *Entry) Rivalled() bool { return e.facts.around.rival > 0 }

// AmongTeasers reports whether an entry is one of several like values with their own links or headings, or
// stands on another item's card, as the field did not.
// A field that is a link stands beside other links on any page.
func (e *Entry) AmongTeasers() bool {
	f, n := &e.facts, e.Items[0].Node
	stoodAlone := f.was.Traits&(schema.Peered|schema.Link) == 0
	isOneOfSeveral := f.around.inTeaser > 0.5 && f.search.Page.Survey().Peers(n).Count >= several
	isOfThePage := f.search.Single() && !f.search.InRows() && f.was.Traits&schema.Aside == 0
	return stoodAlone && (isOneOfSeveral || isOfThePage && isOnCard(f.search.Page, n))
}

// Displaced reports whether the field's container is still there, and the entry is not in it.
func (e *Entry) Displaced() bool { return e.facts.displaced > 0.5 }

// Resembles reports whether an entry has some of the field's own names, or its pattern.
func (e *Entry) Resembles() bool {
	return e.facts.like[candidate.Words]+e.facts.like[candidate.Named] > 0 || e.facts.samePattern()
}
