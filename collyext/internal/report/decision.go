package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/collyext/internal/tally"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// A Decision is what became of a field on a page. That of a cell is its weakest over all rows.
type Decision struct {
	Status     robust.Status
	Confidence float64
	Value      Texts
	// Why is a sentence or two.
	Why        string
	Candidates []Candidate
}

// A Candidate is a value that the scorer weighed.
type Candidate struct {
	Value      Texts
	Confidence float64
	Evidence   []robust.Evidence
}

// weakness orders the statuses of cells. A row that lacks a cell is no cause for concern.
var weakness = []robust.Status{robust.Absent, robust.Primary, robust.Fallback, robust.Relocated, robust.Failed}

// The best candidate and its closest rival are always shown, and any other that has a fair chance.
const (
	shownCandidates = 2
	fairChance      = 0.05
)

func (f *Field) decide(page *dom.Tree, values []robust.Value) {
	if len(values) == 0 { // the cell of records that have no rows here
		return
	}
	weakest := slices.MaxFunc(values, func(a, b robust.Value) int {
		return slices.Index(weakness, a.Status) - slices.Index(weakness, b.Status)
	})
	d := &Decision{Status: weakest.Status, Confidence: weakest.Confidence}
	var texts []string
	for _, v := range values {
		for _, item := range foundItems(v) {
			texts = append(texts, textOf(page, item))
		}
	}
	d.Value = firstTexts(texts)
	f.Decision = d
	if trace := weakest.Trace; trace != nil {
		f.addTrials(page, trace.Trials)
		for i, c := range trace.Candidates {
			if i < shownCandidates || c.Confidence >= fairChance {
				d.Candidates = append(d.Candidates, Candidate{selected(page, c.Nodes, c.Texts), c.Confidence, c.Evidence})
			}
		}
	}
	if !f.IsCell {
		d.Why = f.why(weakest)
		return
	}
	f.countCells(values)
	d.Why = countStatuses(values) + sentence(weakest.Reason)
	if weakest.Trace != nil {
		row := 1 + slices.IndexFunc(values, func(v robust.Value) bool { return v.Trace != nil })
		d.Why += fmt.Sprintf(" What follows is for row %d.", row)
	}
}

// foundItems returns the items of a list, or else the value itself, if it was found.
func foundItems(v robust.Value) []robust.Value {
	switch {
	case !v.Status.Found():
		return nil
	case len(v.Items) == 0:
		return []robust.Value{v}
	}
	return v.Items
}

// textOf stands for a row, which has no text of its own, by what a reader sees in it.
func textOf(page *dom.Tree, v robust.Value) string {
	if v.Text == "" && v.Node > dom.Root {
		return page.Text(v.Node)
	}
	return v.Text
}

func selected(page *dom.Tree, nodes []dom.Node, texts []string) Texts {
	if len(texts) > 0 {
		return firstTexts(texts)
	}
	for _, n := range nodes[:min(len(nodes), shownTexts)] {
		texts = append(texts, page.Text(n))
	}
	t := firstTexts(texts)
	t.More = len(nodes) - len(texts)
	return t
}

func (f *Field) addTrials(page *dom.Tree, trials []robust.Trial) {
	for _, trial := range trials {
		for i := range f.Wrappers {
			if w := &f.Wrappers[i]; w.Wrapper == trial.Wrapper && w.Revision == trial.Revision {
				w.Tried = true
				w.Selected = selected(page, trial.Nodes, trial.Texts)
				w.Agrees = trial.Agrees
			}
		}
	}
}

func (f *Field) countCells(cells []robust.Value) {
	for _, cell := range cells {
		i := slices.IndexFunc(f.Wrappers, func(w Wrapper) bool { return w.XPath == cell.Wrapper })
		if i >= 0 && cell.Status.Found() {
			f.Wrappers[i].Cells++
		}
	}
}

func countStatuses(cells []robust.Value) string {
	counts := map[robust.Status]int{}
	for _, cell := range cells {
		counts[cell.Status]++
	}
	var parts []string
	for _, status := range tally.Statuses {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	return "Row by row: " + strings.Join(parts, ", ") + "."
}

func (f *Field) why(v robust.Value) string {
	agree := 0
	for _, w := range f.Wrappers {
		if w.Agrees {
			agree++
		}
	}
	votes := fmt.Sprintf(" Wrappers that agree: %d of %d.", agree, len(f.Wrappers))
	switch v.Status {
	case robust.Primary:
		return "The primary’s value stood up to its checks." + sentence(v.Reason) + votes
	case robust.Fallback:
		return "A runner-up backs the value." + sentence(v.Reason) + votes
	case robust.Relocated:
		return "Found by its looks, at " + v.Wrapper + "." + sentence(v.Reason)
	case robust.Absent:
		return "The page does not have this field." + sentence(v.Reason)
	}
	return "No value is given." + sentence(v.Reason)
}

// sentence makes a reason fit to follow another sentence.
func sentence(reason string) string {
	if reason == "" {
		return ""
	}
	if first := reason[0]; 'a' <= first && first <= 'z' {
		reason = strings.ToUpper(reason[:1]) + reason[1:]
	}
	return " " + strings.TrimSuffix(reason, ".") + "."
}
