package judge

import (
	"fmt"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

const absentReason = "its surroundings are intact, and nothing like it stands there"

// Bounds on a ruling.
const (
	// clearLead is the least that the scorer must give a value, whatever confidence the user asks for.
	clearLead = 0.6
	// maxRivalry is the most confidence that another value may have beside the accepted one.
	maxRivalry = 0.3
	// maxForAbsence is the most that the scorer may give any value if the field is to count as absent.
	maxForAbsence = 0.35
	// mostNeighbours is the share of them that makes a field's surroundings known.
	mostNeighbours = 0.6
	// corroboratedFrom is the lead from which a value is fit to learn from.
	corroboratedFrom = 0.85
)

// rule turns a hearing into an outcome, now that other fields may have taken some candidates.
func (j *judge) rule(h *Hearing) Outcome {
	for _, c := range h.Candidates {
		c.Evidence[taken] = float32(number(h.isTaken(c)))
	}
	h.score()
	o := Outcome{Status: Absent, Heard: h.Candidates, layout: h.layout, settled: h.near >= mostNeighbours}
	if j.Oracle != nil {
		if c := j.Oracle(h); c != nil {
			h.award(&o, c)
		}
		return o
	}
	best, rival := 0.0, 0.0
	if len(h.Candidates) > 0 {
		best = h.Candidates[0].Confidence
	}
	if i := slices.IndexFunc(h.Candidates, func(c *Candidate) bool { return !alike(h.Candidates[0], c) }); i >= 0 {
		rival = h.Candidates[i].Confidence
	}
	switch {
	case h.lead >= clearLead && best >= j.MinConfidence && rival <= maxRivalry:
		h.award(&o, h.Candidates[0])
	case h.objection != "":
		o.Status, o.Reason = Failed, h.objection
	case h.lead < maxForAbsence && h.surrounded() && !h.succeeded():
		o.Status, o.Reason = Absent, absentReason+h.ruledOut
	case best >= j.MinConfidence && rival > maxRivalry:
		o.Status, o.Reason = Failed, "two different values are about as likely"
	case best >= j.MinConfidence:
		o.Status, o.Reason = Failed, "the markup has changed, and no value stands out"+h.ruledOut
	default:
		o.Status, o.Reason = Failed, fmt.Sprintf("the markup has changed, and nothing is sure enough (best %.2f)%s", best, h.ruledOut)
	}
	return o
}

func (h *Hearing) award(o *Outcome, c *Candidate) {
	e := &c.Evidence
	o.Status, o.Items, o.Confidence, o.run = Relocated, c.Items, c.Confidence, c.spots[0].run
	o.Reason = "no wrapper selects it"
	o.firm = len(c.Items) > 1 || max(e[hookVotes], e[words], e[named], e[labelled], e[samePattern]) > 0
	o.Corroborated = h.lead >= corroboratedFrom
	first := len(h.wrappers)
	for _, sp := range c.spots {
		for _, i := range sp.wrappers {
			if i < first {
				first, o.Items = i, sp.items(h.Page)
			}
		}
	}
	if first == len(h.wrappers) {
		return
	}
	o.Status, o.Wrapper, o.Reason = Fallback, h.wrappers[first], "the primary does not select it"
	for _, l := range h.field.Layouts {
		if o.Wrapper == &l.Wrappers[0] && e[rivals] == 0 && c.spots[0].reader.Attr == o.Wrapper.Reader.Attr {
			o.Status, o.Reason, o.layout = Primary, "", l
		}
	}
}

// surrounded reports whether the field's neighbours are there or, where they went with it, the rest of the page is.
func (h *Hearing) surrounded() bool {
	return h.near >= mostNeighbours && h.familiar.known >= 0.5 || h.familiar.known >= 0.85 && len(h.taken) > 0
}

// succeeded reports whether something new that could be the field stands where it stood, or about there.
func (h *Hearing) succeeded() bool {
	looks := h.layout.Profile.Looks
	return slices.ContainsFunc(h.Candidates, func(c *Candidate) bool {
		sp, shape := c.spots[0], shapeOf(read.Texts(c.Items))
		if !sp.channel.inPage() || c.Evidence[knownText] > 0 || c.Evidence[taken] > 0 {
			return false
		}
		if c.Evidence[primaryVote] > 0 && c.Evidence[samePlace] > 0 {
			return true
		}
		if h.knownPlace(h.placeOf(sp)) || !h.layout.Profile.Shape.admits(&shape) {
			return false
		}
		n := h.Parent(h.survey.nodes[sp.nodes[0]].top)
		for n > dom.Root && !h.knownPlace(h.survey.places[n]) {
			n = h.Parent(n)
		}
		return h.rows != nil || slices.ContainsFunc(looks, func(look Look) bool {
			return look.Home.has(h.survey.places[n]) || !h.homeStands && look.Near.has(h.survey.places[n])
		})
	})
}

// isTaken reports whether another field has a node of the candidate's, though the two differed on the examples.
func (h *Hearing) isTaken(c *Candidate) bool {
	return slices.ContainsFunc(h.taken, func(other claim) bool {
		if other.field == h.field || other.field.Kind == Records || other.field.Kind == Elements || len(other.items) == 0 ||
			slices.ContainsFunc(h.layout.Profile.Values, other.field.Layouts[0].Profile.Values.has) && h.rows == nil {
			return false
		}
		mine := c.Items[0]
		return slices.ContainsFunc(other.items[:min(len(other.items), 50)], func(item read.Item) bool {
			return item.Text == mine.Text && (h.rows == nil && len(item.Text) > minKnownText || h.Contains(item.Node, mine.Node) || h.Contains(mine.Node, item.Node))
		})
	})
}

func notValid(text string, err error) string {
	return fmt.Sprintf("%q is not valid: %v", read.Clip(text, 40), err)
}
