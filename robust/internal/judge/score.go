package judge

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/internal/read"
)

// A Form is a class of fields for which the evidence weighs alike.
type Form int

// The forms.
const (
	Phrase Form = iota
	Passage
	Number
	Address
	Items
	Rows
	Column
	// Forms is the number of forms.
	Forms
)

func (h *Hearing) form() Form {
	const longText = 4.3 // as a logarithm: about 70 characters
	switch shape := &h.layout.Profile.Shape; {
	case h.rows != nil:
		return Column
	case len(h.layout.Cells) > 0:
		return Rows
	case !h.field.single(h.layout):
		return Items
	case shape.URLs > 0.5:
		return Address
	case shape.isNumber():
		return Number
	case shape.Length > longText:
		return Passage
	}
	return Phrase
}

// Weights are the parameters of the judge.
//
// The scorer is a conditional logit: a candidate's score is the sum of its evidence times these
// weights, "none of these" has a score too, and their softmax gives each its chance of being right.
type Weights struct {
	Evidence [Features][Forms]float32
	// The best candidate's log-odds are multiplied by 1+Steepen and moved by Shift, so
	// that its confidence is the share of such values that are right on real pages.
	Steepen float64
	Shift   [Forms]float64
	// These are the shares of right values among those that skip the hearing: a primary that a
	// runner-up agrees with, a value that stands alone or against the metadata,
	// and a primary that was not checked at all.
	Corroborated, Alone, Unchecked float64
}

// Score returns the log-odds that some evidence gives.
func (w *Weights) Score(e *Evidence, form Form) (score float64) {
	for f, v := range e {
		score += float64(v * w.Evidence[f][form])
	}
	return score
}

// score sets each candidate's confidence and sorts them, best first. Candidates that are
// one thing cut differently do not compete: each has the chance of them all.
func (h *Hearing) score() {
	odds := make(map[*Candidate]float64, len(h.Candidates))
	none, total := h.Weights.Score(&h.None, h.Form), 1.0
	for _, c := range h.Candidates {
		odds[c] = math.Exp(min(50, h.Weights.Score(&c.Evidence, h.Form)-none))
		total += odds[c]
	}
	slices.SortStableFunc(h.Candidates, func(a, b *Candidate) int { return cmp.Compare(odds[b], odds[a]) })
	for i, c := range h.Candidates {
		c.Confidence = odds[c] / total
		if top := h.Candidates[0]; i > 0 && c.Confidence > 0.005 && alike(top, c) {
			top.Confidence += c.Confidence
		}
	}
	if h.lead = 0; len(h.Candidates) > 0 {
		h.lead = h.Candidates[0].Confidence
		h.Candidates[0].Confidence = 1 / (1 + math.Exp(-(1+h.Weights.Steepen)*LogOdds(h.lead)-h.Weights.Shift[h.Form]))
	}
}

// LogOdds is the logit of a chance, kept finite.
func LogOdds(chance float64) float64 {
	chance = min(max(chance, 1e-4), 1-1e-4)
	return math.Log(chance / (1 - chance))
}

// alike reports whether two candidates are the same thing cut differently: a title with
// and without its site's name, two sizes of a picture, a list with and without its headings.
// For rows, b may also be most of a.
func alike(a, b *Candidate) bool {
	switch {
	case a == b:
		return true
	case a.Form == Rows:
		return a.Run() == b.Run() && (b.isMostOf(a) || len(a.Items) == len(b.Items) && overlap(a.terms(), b.terms()) >= sameWords)
	case len(a.Items) > 1 || len(b.Items) > 1:
		return a.size() < 2*b.size() && b.size() < 2*a.size() && overlap(a.terms(), b.terms()) >= sameWords
	}
	x, y := a.Items[0].Text, b.Items[0].Text
	if isAddress(x) {
		return len(pictureName(x)) > 7 && pictureName(x) == pictureName(y)
	}
	if x, y = strings.ToLower(a.opening), strings.ToLower(b.opening); len(x) > len(y) {
		x, y = y, x
	}
	return len(x) >= 6 && 2*len(x) >= len(y) && strings.Contains(y, x) && read.HasLetter(x)
}

// sameWords is the overlap from which two lists are one.
const sameWords = 0.87

func (c *Candidate) isMostOf(whole *Candidate) bool {
	return len(c.Items) < len(whole.Items) && 2*len(c.Items) >= len(whole.Items) &&
		slices.Contains(whole.Items, c.Items[0]) && slices.Contains(whole.Items, c.Items[len(c.Items)-1])
}

func (c *Candidate) size() (bytes int) {
	for _, item := range c.Items {
		bytes += len(item.Text)
	}
	return bytes
}

func (c *Candidate) terms() map[string]bool {
	if c.termSet == nil {
		c.termSet = termSet(read.Texts(c.Items[:min(len(c.Items), 100)])...)
	}
	return c.termSet
}

// pictureName returns a file's name without its type, and without a size such as "-300x200".
func pictureName(address string) string {
	address, _, _ = strings.Cut(address, "?")
	name := address[strings.LastIndexByte(address, '/')+1:]
	name = name[:max(0, strings.LastIndexByte(name, '.'))]
	if i := strings.LastIndexByte(name, '-'); i > 0 && strings.Trim(name[i+1:], "0123456789") == "x" {
		return name[:i]
	}
	return name
}

// A Term is one feature's part in a score.
type Term struct {
	Feature Feature
	Weight  float64
}

// Terms returns what counts most for and against the candidate.
func (c *Candidate) Terms(n int) []Term {
	var terms []Term
	for f, v := range c.Evidence {
		if weight := Round(float64(v * fitted.Evidence[f][c.Form])); weight != 0 {
			terms = append(terms, Term{Feature(f), weight})
		}
	}
	slices.SortStableFunc(terms, func(a, b Term) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	return terms[:min(len(terms), n)]
}
