package treeedit

import "math"

// An event is something that may happen to a [subject] between two versions of a page.
type event uint8

const (
	// To an element.
	removed       event = iota // with all that it holds
	lifted                     // out of its parent
	shifted                    // among its siblings
	twinned                    // a row gets another like it
	deleted                    // its children take its place
	relabelled                 // it gets another tag
	classAdded                 // it gets its first class
	insertedIn                 // a node is inserted at its start
	insertedAfter              // a node is inserted after it, and perhaps around it
	insertedAlike              // given a new block after it: the block has its tag
	diverged                   // a <meta> says something else, though the page still says what it said

	// To a text.
	reworded

	// To a class token, an attribute's value, or a tag that is rare on the page.
	classLost
	attrLost
	attrDropped // given that the value is lost: the attribute goes too
	stemKept    // given a new value: it starts as the old one did
	echoed      // it turns up on an unrelated element

	// To the JSON of a script.
	dataLost // data other than JSON-LD is no longer where it was
	typeLost
	typeEchoed
	keyLost // or, as a <meta> may, it diverges

	events
)

var eventNames = [events]string{
	"removed", "lifted", "shifted", "twinned", "deleted", "relabelled", "class added",
	"inserted in", "inserted after", "inserted alike", "diverged", "reworded",
	"class lost", "attribute lost", "attribute dropped", "stem kept", "echoed",
	"data lost", "type lost", "type echoed", "key lost",
}

// severities is the number of kinds of revision, from a slight one to a site rebuilt.
const severities = 4

// A trait is one thing that can be said of a subject, such as that its tag is "h1".
type trait struct{ kind, value string }

func (t trait) String() string { return t.kind + "=" + t.value }

// rates say how likely each event is. Its log-odds are the sum of a base for the revision's
// severity and a weight for each of the subject's traits, so a trait that was never seen leaves
// the general rate. For the paper's three edits, the transducer's log-odds are added too.
type rates struct {
	shares  [severities]float64 // of all revisions
	bases   [events][severities]float64
	weights map[trait]*[events]float64
}

func (r *rates) clone() rates {
	c := rates{shares: r.shares, bases: r.bases, weights: make(map[trait]*[events]float64, len(r.weights))}
	for t, weights := range r.weights {
		c.weights[t] = new(*weights)
	}
	return c
}

func (r *rates) set(t trait, e event, weight float64) {
	if r.weights[t] == nil {
		r.weights[t] = new([events]float64)
	}
	r.weights[t][e] = weight
}

// sum adds up the weights of some traits for every event.
func (r *rates) sum(traits []trait) (sums [events]float64) {
	for _, t := range traits {
		if weights := r.weights[t]; weights != nil {
			for e, weight := range weights {
				sums[e] += weight
			}
		}
	}
	return sums
}

// logit keeps p off 0 and 1, so that sums of log-odds stay finite.
func logit(p float64) float64 {
	const least = 1e-6
	p = min(max(p, least), 1-least)
	return math.Log(p / (1 - p))
}
