package heal

import (
	"errors"
	"fmt"
	"testing"

	"github.com/collyheal/collyheal/robust"
)

// card is a page on which a name stands beside another text of its kind.
func card(t *testing.T, markup, name string) sample {
	return sampleOf(t, "", fmt.Sprintf("<html><body>"+markup+"</body></html>", name, "Other "+name), robust.Labels{"name": {Text: name}})
}

func evidenceOf(samples ...sample) (all []evidence) {
	for _, s := range samples {
		all = append(all, s.evidence(s.labels))
	}
	return all
}

func learn(t *testing.T, samples ...sample) *robust.Set {
	t.Helper()
	set, faults := New(Memory(), "", Options{}).reviser.learn(t.Context(), nil, evidenceOf(samples...), []string{"name"})
	if set == nil {
		t.Fatal(faults)
	}
	return set
}

func plainly(set *robust.Set, page robust.Page) robust.Result {
	return set.Extract(page, robust.ExtractOptions{})
}

const (
	nameFirst  = `<h2>%s</h2><p>%s</p>`
	nameSecond = `<h2>%[2]s</h2><p>%[1]s</p>`
	nameBoxed  = `<main><table><tr><td>%[2]s</td><th><q data-x="%[1]s"></q></th></tr></table></main>`
)

func TestChecksCatchWrappersThatReadSomethingElse(t *testing.T) {
	pages, fields := []sample{card(t, nameFirst, "Ada"), card(t, nameFirst, "Grace")}, []string{"name"}
	right, wrong := learn(t, pages...), learn(t, card(t, nameSecond, "Ada"), card(t, nameSecond, "Grace"))
	if faults := misreadings(plainly, right, right, evidenceOf(pages...), fields); len(faults)+len(regressions(plainly, right, right, pages, fields)) > 0 {
		t.Error("the right wrappers were faulted")
	}
	if err := misreadings(plainly, right, wrong, evidenceOf(pages...), fields)["name"]; !errors.Is(err, errMisreads) {
		t.Errorf("gathered pages: got %v", err)
	}
	if err := regressions(plainly, right, wrong, pages, fields)["name"]; !errors.Is(err, errRegression) {
		t.Errorf("recent pages: got %v", err)
	}
	for i := range pages {
		pages[i].time = now().Add(-2 * testimonyLasts)
	}
	if faults := regressions(plainly, right, wrong, pages, fields); len(faults) > 0 {
		t.Errorf("a layout that is long gone holds up the repair: %v", faults)
	}
}

func TestARevisionMustNotCostAnotherFieldItsValue(t *testing.T) {
	page := card(t, nameFirst, "Ada")
	base, next := learn(t, page), learn(t, card(t, nameBoxed, "Ada"))
	page.labels = nil
	if faults := misreadings(plainly, base, next, evidenceOf(page), []string{"price"}); faults["price"] == nil {
		t.Errorf("got %v", faults)
	}
}

func TestALayoutNeedsTwoPages(t *testing.T) {
	base := learn(t, card(t, `<div><b title="%s">%s</b></div>`, "Edsger"))
	h, fields := New(Memory(), "", Options{}), []string{"name"}
	samples := []sample{card(t, nameFirst, "Ada"), card(t, nameBoxed, "Barbara")}
	if d := h.reviser.draft(t.Context(), base, evidenceOf(samples...), fields, true); d.set != nil || !errors.Is(d.rejected["name"], errScattered) {
		t.Fatalf("got %+v", d)
	}
	d := h.reviser.draft(t.Context(), base, evidenceOf(append(samples, card(t, nameFirst, "Grace"))...), fields, true)
	if d.set == nil || len(d.set.Fields()[0].Layouts) != 2 {
		t.Errorf("got %+v, want the old layout and one new", d)
	}
}
