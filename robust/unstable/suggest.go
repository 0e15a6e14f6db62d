package unstable

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A Suggestion is an example whose labels would teach a set something.
type Suggestion struct {
	// Example is its index among those given.
	Example int
	Reasons []string
}

// maxSuggestions is as many pages as one may be asked to label.
const maxSuggestions = 3

// A question is what a page leaves open about a field. One page's labels answer it for all.
type question struct {
	field  string
	weight int
}

// The weights of the questions.
const (
	whyAbsent = 1 + iota
	whyDisputed
	whyHealed
	whyFailed
)

// questions are those of one page, each in words.
type questions map[question]string

// Suggest returns the few examples without labels whose labels would help a set most, the most useful first.
func Suggest(set *robust.Set, examples []robust.Example) (suggestions []Suggestion) {
	open := make([]questions, len(examples))
	for i, e := range examples {
		open[i] = questionsOf(set, e)
	}
	for _, e := range examples {
		dropAnswered(open, "", e.Labels)
	}
	for len(suggestions) < maxSuggestions && len(open) > 0 {
		best := 0
		for i := range open {
			if open[i].worth() > open[best].worth() {
				best = i
			}
		}
		if len(open[best]) == 0 {
			break
		}
		next := Suggestion{Example: best}
		for _, q := range slices.SortedFunc(maps.Keys(open[best]), weightiestFirst) {
			next.Reasons = append(next.Reasons, open[best][q])
			drop(open, q)
		}
		suggestions = append(suggestions, next)
	}
	return suggestions
}

func weightiestFirst(a, b question) int {
	return cmp.Or(b.weight-a.weight, cmp.Compare(a.field, b.field))
}

func (open questions) worth() (sum int) {
	for q := range open {
		sum += q.weight * q.weight
	}
	return sum
}

func questionsOf(set *robust.Set, e robust.Example) questions {
	open := questions{}
	if len(e.Labels) > 0 {
		return open
	}
	result := set.Extract(e.Page, robust.ExtractOptions{Trace: true})
	if result.Refusal != "" {
		return questions{{"", whyHealed}: "it is unlike the labelled pages: " + result.Refusal}
	}
	open.add("", result.Fields)
	return open
}

// add notes what some values, and their cells, leave open.
func (open questions) add(prefix string, values map[string]robust.Value) {
	const quotedRunes = 40
	for name, v := range values {
		note := func(weight int, reason string) {
			q := question{prefix + name, weight}
			open[q] = cmp.Or(open[q], fmt.Sprintf("%q %s", q.field, reason))
		}
		hasCells := len(v.Items) > 0 && v.Items[0].Fields != nil
		switch other := disputed(v); {
		case v.Status == robust.Failed:
			note(whyFailed, "fails there: "+v.Reason)
		case v.Status == robust.Absent:
			note(whyAbsent, "seems to be absent there, and no example says that it can be")
		case v.Status != robust.Primary && !hasCells:
			note(whyHealed, "stands elsewhere there")
		case other != "":
			note(whyDisputed, fmt.Sprintf("may be %q or %q there", read.Clip(v.Text, quotedRunes), read.Clip(other, quotedRunes)))
		}
		for _, row := range v.Items {
			open.add(prefix+name+"/", row.Fields)
		}
	}
}

// disputed returns another single text that a runner-up reads, or "".
func disputed(v robust.Value) string {
	if v.Trace == nil || v.Items != nil {
		return ""
	}
	for _, trial := range v.Trace.Trials {
		if !trial.Agrees && len(trial.Texts) == 1 {
			return trial.Texts[0]
		}
	}
	return ""
}

// dropAnswered drops the question whether a field can be absent, where some labels say so.
func dropAnswered(open []questions, prefix string, labels robust.Labels) {
	for name, label := range labels {
		if label.Text == "" && len(label.Items)+len(label.Rows)+len(label.Nodes) == 0 {
			drop(open, question{prefix + name, whyAbsent})
		}
		for _, row := range label.Rows {
			dropAnswered(open, prefix+name+"/", row)
		}
	}
}

func drop(open []questions, q question) {
	for _, ofPage := range open {
		delete(ofPage, q)
	}
}
