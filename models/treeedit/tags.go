package treeedit

import (
	"maps"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/models/treeedit/internal/transducer"
)

// commonTags are the tags that the transducer tells apart, the commonest first.
const commonTags = "div span a li p ul img section button svg script strong h2 h3 br i em b figure label input " +
	"meta link style header footer nav article aside h4 ol picture source figcaption form time noscript iframe " +
	"td tr th table tbody thead option select path g use small sup u hr h5 h6 dl dt dd blockquote font main h1 " +
	"title html head body"

// otherTag is the label of every other tag, custom elements among them.
const otherTag = "other"

var isCommon = func() map[string]bool {
	set := map[string]bool{}
	for tag := range strings.FieldsSeq(commonTags) {
		set[tag] = true
	}
	return set
}()

// labelOf returns the transducer's label for a tag, which is "" for a text.
func labelOf(tag string) string {
	switch {
	case tag == "":
		return transducer.Text
	case isCommon[tag]:
		return tag
	}
	return otherTag
}

// tagLogit returns the transducer's log-odds for one of its three edits, and 0 for any other event.
func tagLogit(p *transducer.Params, e event, label string) float64 {
	switch e {
	case deleted:
		return logit(p.Del[label])
	case relabelled:
		if len(p.Sub[label]) == 0 {
			return logit(0)
		}
		return logit(1 - p.Sub[label][label])
	case insertedIn, insertedAfter:
		return logit(1 - p.Stop)
	default:
		return 0
	}
}

// A wheel draws tags by their chances.
type wheel struct {
	tags []string
	upTo []float64
}

// newWheel leaves out the label that is not wanted, and texts.
func newWheel(chances map[string]float64, unwanted string) wheel {
	var w wheel
	total := 0.0
	for _, label := range slices.Sorted(maps.Keys(chances)) {
		if label != unwanted && label != transducer.Text && chances[label] > 0 {
			total += chances[label]
			w.tags, w.upTo = append(w.tags, label), append(w.upTo, total)
		}
	}
	return w
}

// spin returns the tag for a number in [0, 1).
func (w wheel) spin(at float64) string {
	if len(w.tags) == 0 {
		return "div"
	}
	i, _ := slices.BinarySearch(w.upTo, at*w.upTo[len(w.upTo)-1])
	return w.tags[i]
}
