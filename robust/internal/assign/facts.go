package assign

import (
	"cmp"
	"math"

	"github.com/collyheal/collyheal/robust/internal/candidate"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/score"
	"github.com/collyheal/collyheal/robust/internal/setting"
)

// facts are what a column's evidence is worked out from.
type facts struct {
	contest *Contest
	was     *past
	is      *summary
	recall  recall

	// These are means over the pages on which the column has a value.
	odds, chance, unproposed, teasing float64
	labelled, surprise, reworded      float64
	superseded                        float64

	// fill is the share of the open scopes in which it has a value.
	fill float64

	isTemplate, isPart bool
}

// maxOdds bounds what one page can say for a column or against it, as a logarithm.
const maxOdds = 8

func (c *Contest) factsOf(column *Column, polls []poll) facts {
	f := facts{
		contest: c, was: c.was, is: column.summarise(), recall: c.recall(column),
		fill:       float64(len(column.filled())) / float64(len(c.answer.open)),
		isTemplate: c.isTemplate(column), isPart: column.isPart,
	}
	var sheets []int
	for i, p := range polls {
		if p.Contest != nil && len(c.table.items(column, i)) > 0 {
			sheets = append(sheets, i)
		}
	}
	weight := 1 / float64(len(sheets))
	for _, i := range sheets {
		f.addVote(polls[i].entryFor(c.table.items(column, i)), weight)
		one, _ := c.copyOf(column, i)
		cells := (&candidate.Copy{Copy: one}).Sample()
		for _, cell := range cells {
			f.addSetting(c.searches[i].Setting(cell), weight/float64(len(cells)))
		}
	}
	if f.recall.bearsOut() { // the pages may simply not have recognised it
		f.odds = max(f.odds, -maxOdds/4)
	}
	return f
}

// addVote takes in what one page says of the column. Its entry is nil if the page has passed it over or ruled it out.
func (f *facts) addVote(e *score.Entry, weight float64) {
	if e == nil {
		f.unproposed += weight
		f.odds -= weight * maxOdds
		return
	}
	f.odds += weight * min(max(e.Odds, -maxOdds), maxOdds)
	f.chance += weight / (1 + math.Exp(-e.Odds))
	f.teasing += weight * read.Bit(e.AmongTeasers())
}

func (f *facts) addSetting(s setting.Comparison, weight float64) {
	f.labelled += weight * read.Bit(s.Labelled())
	f.surprise += weight * min(1, s.Surprise())
	f.reworded += weight * s.Of(schema.Label, schema.Prefix, schema.Suffix, schema.Column)
	f.superseded += weight * s.Of(schema.Stroke, schema.Cheaper)
}

// usualFill is the share of the scopes in which the field is expected.
func (f *facts) usualFill() float64 {
	const unknown = 0.6
	s := f.contest.search()
	if !s.Field.Optional() {
		return 1
	}
	return cmp.Or(s.Presence(), unknown)
}
