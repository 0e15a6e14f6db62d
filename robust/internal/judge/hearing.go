package judge

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A Hearing weighs the values that could be one field.
type Hearing struct {
	Path []string
	Form Form
	// Candidates are the distinct values, and None the evidence that it is none of them.
	Candidates []*Candidate
	None       Evidence

	*judge
	templates
	familiar *familiarity
	field    *Field
	layout   *Layout // the one that the page is most like
	wrappers []*Wrapper
	rows     []expr.Scope // for a cell
	// near is the share of the field's neighbours that are still there.
	near               float64
	intact, homeStands bool
	objection          string // the validator's, or the shape's, to a value in the field's very place
}

// A Candidate is one value, in all its copies.
type Candidate struct {
	Items      []read.Item
	Evidence   Evidence
	Confidence float64

	spots   []*spot
	opening string // its first text, folded
	form    Form
	termSet map[string]bool
}

// Run reports whether the candidate's nodes start runs of siblings.
func (c *Candidate) Run() bool { return c.spots[0].run }

// maxSearchedNodes is the size of the largest page that is searched for look-alikes.
// It keeps a hearing to a second or two and some hundred megabytes.
const maxSearchedNodes = 400_000

// shortlist is how many values get a full hearing, beside those that a wrapper selects.
const shortlist = 20

// hear gathers and weighs the candidates for a page's field or, given rows, for a cell of them.
func (j *judge) hear(f *Field, path []string, rows []expr.Scope) *Hearing {
	j.surveyed()
	h := &Hearing{judge: j, field: f, Path: path, rows: rows}
	h.templates = j.templatesOf(f)
	h.familiar = j.familiarity(h.templates)
	h.takeStock()
	h.Form = h.form()
	spots := h.votes()
	switch {
	case j.Len() > maxSearchedNodes:
	case rows != nil:
		spots = h.columns(spots, h.layout, rows, f.single(h.layout))
	case f.single(h.layout):
		spots = h.singles(spots, h.layout)
	default:
		spots = h.lists(spots, h.layout)
	}
	h.shortlist(spots)
	h.weigh()
	h.score()
	return h
}

// takeStock picks the layout whose surroundings the page has kept best.
func (h *Hearing) takeStock() {
	stands := func(m Mark) bool { return h.survey.count[m].n > 0 }
	h.near = -1
	for _, l := range h.field.Layouts {
		near := h.familiar.kept // for a field that is in the metadata only
		if i := slices.IndexFunc(l.Profile.Looks, func(look Look) bool { return len(look.Near) > 0 }); i >= 0 {
			near = shareOf(l.Profile.Looks[i].Near, stands)
		}
		if near > h.near {
			h.layout, h.near = l, near
		}
		for i := range l.Wrappers {
			h.wrappers = append(h.wrappers, &l.Wrappers[i])
		}
	}
	h.intact = h.near >= 0.7 && h.familiar.known >= 0.75
	h.homeStands = slices.ContainsFunc(h.layout.Profile.Looks, func(look Look) bool {
		return look.Channel.inPage() && slices.ContainsFunc(look.Home, stands) && shareOf(look.Near, stands) >= 0.5
	})
}

func shareOf[T any](all []T, counts func(T) bool) float64 {
	n := 0
	for _, v := range all {
		if counts(v) {
			n++
		}
	}
	return float64(n) / float64(max(1, len(all)))
}

// maxRivals bounds the values that are taken from a wrapper that now selects many.
const maxRivals = 4

// votes returns what the wrappers select.
func (h *Hearing) votes() (spots []spot) {
	scopes := h.rows
	if scopes == nil {
		scopes = []expr.Scope{h.Scope(dom.Root)}
	}
	single := h.field.single(h.layout)
	for i, w := range h.wrappers {
		var items []read.Item
		for _, scope := range scopes {
			found := w.Run(h.Page.Page, scope)
			if single && (h.rows != nil || w.Reader.JSON != read.Route{}) {
				found = found[:min(len(found), 1)]
			}
			items = append(items, found...)
		}
		if items = h.withoutTotals(items); len(items) == 0 {
			continue
		}
		parts := [][]read.Item{items}
		if single && h.rows == nil {
			parts = slices.Collect(slices.Chunk(items[:min(len(items), maxRivals)], 1))
		}
		for _, part := range parts {
			sp := h.newSpot(w.Reader, read.Nodes(part))
			sp.texts, sp.wrappers, sp.run = read.Texts(part), []int{i}, h.layout.Run
			h.seePast(&sp)
			spots = append(spots, sp)
		}
	}
	if h.field.Kind == Records {
		h.joinOddRows(spots)
	}
	return spots
}

// joinOddRows settles a quarrel of wrappers over a few rows that are styled apart: they are
// taken in, and dropped later if they turn out to lack their cells.
func (h *Hearing) joinOddRows(spots []spot) {
	for i := range spots {
		for _, wider := range spots {
			rows, more := spots[i].nodes, len(wider.nodes)-len(spots[i].nodes)
			parent := h.Parent(rows[0])
			if more > 0 && more <= len(rows) && !slices.ContainsFunc(wider.nodes, func(n dom.Node) bool { return h.Parent(n) != parent || h.Tag(n) != h.Tag(rows[0]) }) &&
				h.Parent(rows[len(rows)-1]) == parent {
				spots[i].nodes, spots[i].texts = wider.nodes, wider.texts
			}
		}
	}
}

// withoutTotals drops the items in a table's footer, unless the field was there.
func (h *Hearing) withoutTotals(items []read.Item) []read.Item {
	return slices.DeleteFunc(items, func(item read.Item) bool {
		n := item.Node
		for climbed := 0; n > dom.Root && h.Tag(n) != "tfoot" && climbed < maxLabelClimb; climbed++ {
			n = h.Parent(n)
		}
		return h.Tag(n) == "tfoot" && !h.field.single(h.layout) &&
			!slices.ContainsFunc(h.layout.Profile.Looks, func(look Look) bool { return look.Places.has(h.place(item.Node)) })
	})
}

// seePast takes the addresses behind a spot's placeholders.
func (h *Hearing) seePast(sp *spot) {
	if sp.reader.Attr != "src" || h.layout.Profile.Traits&lazy != 0 {
		return
	}
	r := sp.reader
	for i, n := range sp.nodes {
		if behind, text := h.readAt(r, n); behind != r && text != "" {
			sp.reader, sp.texts[i] = behind, text
		}
	}
}

// shortlist joins the spots into candidates, and keeps those that are voted for or look most promising.
func (h *Hearing) shortlist(spots []spot) {
	c, profile := h.newComparer(h.field.Name, h.layout.Profile.Looks), &h.layout.Profile
	// A value is a chain of the spots that share a key, which spares a slice for each of thousands.
	type value struct {
		first, last int32
		promise     float32
	}
	values, next, byKey := make([]value, 0, len(spots)), make([]int32, len(spots)), make(map[hash]int32, len(spots))
	for i := range int32(len(spots)) {
		sp := &spots[i]
		c.compare(sp)
		key, promise := sp.key(h.Page), h.promise(sp, profile)
		if known, ok := byKey[key]; ok {
			v := &values[known]
			next[v.last], v.last, v.promise = i, i, max(v.promise, promise)
		} else {
			byKey[key], values = int32(len(values)), append(values, value{i, i, promise})
		}
	}
	slices.SortFunc(values, func(a, b value) int { return cmp.Or(cmp.Compare(b.promise, a.promise), cmp.Compare(a.first, b.first)) })
	for _, v := range values {
		if len(h.Candidates) >= shortlist && spots[v.first].wrappers == nil {
			break
		}
		copies := []*spot{&spots[v.first]}
		for i := next[v.first]; i != 0 && len(copies) < maxCopies; i = next[i] {
			copies = append(copies, &spots[i])
		}
		h.admit(copies)
	}
}

// maxCopies of one value are looked at.
const maxCopies = 24

// promise is a rough score that decides only who is heard.
func (h *Hearing) promise(sp *spot, profile *Profile) float32 {
	if sp.wrappers != nil {
		return 10
	}
	misfit := 0.12 * math.Abs(sp.length(h.Page)-profile.Shape.Length)
	if len(sp.nodes) > 1 && h.rows == nil {
		misfit += 0.08 * math.Abs(math.Log(float64(len(sp.nodes)))-profile.Shape.Count)
	}
	text := sp.text(h.Page, len(sp.nodes)/2)
	bonus := 0.6*number(profile.Values.has(textMark(text))) - 0.3*number(profile.Shape.isNumber() && !read.HasDigit(text))
	if sp.channel.inPage() {
		n := sp.sample()
		traits := h.survey.nodes[h.survey.nodes[n].bottom].inherited
		_, offset := h.survey.depth(sp.nodes[0])
		bonus += 0.25*number(traits&profile.Traits&headline != 0) - 0.2*number(traits&^profile.Traits&(aside|control) != 0) -
			0.1*number(traits&^profile.Traits&link != 0) - 0.03*profile.offsetGap(offset)
	}
	return sp.like.total + 0.25*sp.like.named + 0.15*sp.like.namedAround + float32(bonus-misfit)
}

// admit makes a candidate of the copies of a value that are not ruled out, the best first.
func (h *Hearing) admit(copies []*spot) {
	if copies = slices.DeleteFunc(copies, func(sp *spot) bool { return h.veto(sp) != "" }); len(copies) == 0 {
		return
	}
	slices.SortStableFunc(copies, func(a, b *spot) int {
		return cmp.Or(len(b.wrappers)-len(a.wrappers), cmp.Compare(b.like.total, a.like.total))
	})
	items := copies[0].items(h.Page)
	if objection := h.objectTo(items); objection != "" {
		if slices.ContainsFunc(copies, func(sp *spot) bool {
			return sp.like.place > 0 && (h.layout.Profile.Traits&peered == 0 || slices.Contains(sp.wrappers, 0))
		}) {
			h.objection = cmp.Or(h.objection, objection)
		}
		return
	}
	opening := read.Fold(items[0].Text)
	for _, twin := range h.Candidates { // it differs in spacing or quotes only
		if twin.opening == opening && twin.Run() == copies[0].run && sameTexts(twin.Items, items) {
			twin.spots = append(twin.spots, copies...)
			return
		}
	}
	h.Candidates = append(h.Candidates, &Candidate{Items: items, spots: copies, opening: opening, form: h.Form})
}

// objectTo returns why the items are no value of the field, or "".
func (h *Hearing) objectTo(items []read.Item) string {
	if err := h.invalid(h.field, h.Path, items); err != nil {
		return notValid(items[0].Text, err)
	}
	if h.Form == Number && !read.HasDigit(items[0].Text) {
		return fmt.Sprintf("%q stands where a number stood", read.Clip(items[0].Text, 40))
	}
	return ""
}

func (h *Hearing) best() float64 {
	if len(h.Candidates) == 0 {
		return 0
	}
	return h.Candidates[0].Confidence
}

// Bounds on a ruling.
const (
	// maxRivalry is the most confidence that another value may have beside the accepted one.
	maxRivalry = 0.3
	// maxForAbsence is the most that any value may have if the field is to count as absent.
	maxForAbsence = 0.35
	// corroboratedFrom is the confidence from which a value is fit to learn from.
	corroboratedFrom = 0.85
)

// rule turns a hearing into an outcome, now that other fields may have taken some candidates.
func (j *judge) rule(h *Hearing) Outcome {
	for _, c := range h.Candidates {
		c.Evidence[taken] = float32(number(h.isTaken(c)))
	}
	h.score()
	o := Outcome{Status: Absent, Heard: h.Candidates, layout: h.layout, settled: h.near >= 0.6}
	if j.Oracle != nil {
		if c := j.Oracle(h); c != nil {
			h.award(&o, c)
		}
		return o
	}
	rival := 0.0
	if i := slices.IndexFunc(h.Candidates, func(c *Candidate) bool { return !alike(c, h.Candidates[0]) }); i >= 0 {
		rival = h.Candidates[i].Confidence
	}
	switch best := h.best(); {
	case best >= j.MinConfidence && (rival <= maxRivalry || rival < best/2):
		h.award(&o, h.Candidates[0])
	case h.objection != "":
		o.Status, o.Reason = Failed, h.objection
	case best < maxForAbsence && !h.succeeded() && (h.near >= 0.6 && h.familiar.known >= 0.5 || h.familiar.known >= 0.85 && len(j.taken) > 0):
		o.Status, o.Reason = Absent, "its surroundings are intact, and nothing like it stands there"
	case best >= j.MinConfidence:
		o.Status, o.Reason = Failed, "two different values are about as likely"
	default:
		o.Status, o.Reason = Failed, fmt.Sprintf("the markup has changed, and nothing is sure enough (best %.2f)", best)
	}
	return o
}

func (h *Hearing) award(o *Outcome, c *Candidate) {
	e := &c.Evidence
	o.Status, o.Items, o.Confidence, o.run = Relocated, c.Items, c.Confidence, c.spots[0].run
	o.Reason = "no wrapper selects it"
	o.firm = e[votes] > 0 && e[hookVotes] > 0 || e[words] > 0 || e[named] > 0 || e[labelled] > 0 || e[samePattern] > 0 || len(c.Items) > 1
	o.firm = o.firm && e[inPage] > 0
	o.Corroborated = c.Confidence >= corroboratedFrom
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
