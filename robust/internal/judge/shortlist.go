package judge

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/collyheal/collyheal/robust/internal/read"
)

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
	copies = slices.DeleteFunc(copies, func(sp *spot) bool {
		reason := h.veto(sp)
		if reason != "" && sp.wrappers != nil && h.ruledOut == "" {
			h.ruledOut = fmt.Sprintf("; a wrapper selects %q, which %s", read.Clip(sp.text(h.Page, 0), 40), reason)
		}
		return reason != ""
	})
	if len(copies) == 0 {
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
	h.Candidates = append(h.Candidates, &Candidate{Items: items, spots: copies, opening: opening, Form: h.Form})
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
