package judge

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A Status says how a value was found, or that there is none. They run from best to worst.
type Status uint8

// The statuses, as in package robust.
const (
	Primary Status = iota + 1
	Fallback
	Relocated
	Absent
	Failed
)

// An Outcome is the decision on one field in one scope.
type Outcome struct {
	Status Status
	Items  []read.Item
	// Cells holds, for each item, the outcome of each of the Columns.
	Columns      []*Field
	Cells        [][]Outcome
	Confidence   float64
	Corroborated bool
	// Wrapper is nil unless one found the value.
	Wrapper *Wrapper
	Reason  string
	// Heard holds the best candidates, if the field came to a hearing.
	Heard []*Candidate

	layout *Layout
	run    bool
	// settled says that the value stands in the page among its known surroundings,
	// and firm that more than its tag and length speak for it, or that its absence is beyond doubt.
	settled, firm bool
}

// Found reports whether there is a value.
func (o *Outcome) Found() bool { return o.Status != 0 && o.Status < Absent }

// Given is elements that the caller has found, and those within each of them.
type Given struct {
	Nodes []dom.Node
	Cells []map[string]Given
}

// Options are the settings of [Knowledge.Extract].
type Options struct {
	MinConfidence float64
	PrimaryOnly   bool
	Validate      func(path []string, text string) error
	Given         map[string]Given

	// The rest is for fitting. Weights replaces the built-in ones. Oracle decides every hearing
	// instead of the scorer, and HearAll sends even a primary that passes its checks to one.
	Weights *Weights
	Oracle  func(*Hearing) *Candidate
	HearAll bool
}

// A judge decides one page.
type judge struct {
	*Page
	*Knowledge
	Options
	// familiar holds the page's familiarity by the revisions of the templates that were asked.
	familiar map[hash]*familiarity
	// taken holds the nodes of the values found so far.
	taken []claim
}

type claim struct {
	field *Field
	items []read.Item
}

// Extract decides each field of a page, in the order of k.Fields. If the page is
// none of the site's, it returns only the reason.
func (k *Knowledge) Extract(page *read.Page, opts Options) (outcomes []Outcome, refusal string) {
	j := &judge{Page: NewPage(page), Knowledge: k, Options: opts, familiar: map[hash]*familiarity{}}
	if j.Oracle != nil {
		j.Weights = &Weights{}
	} else if j.Weights == nil {
		j.Weights = &fitted
	}
	outcomes = make([]Outcome, len(k.Fields))
	for i, f := range k.Fields {
		if given := opts.Given[f.Name]; len(given.Nodes) > 0 {
			outcomes[i] = j.take(f, given)
		} else if !opts.HearAll {
			outcomes[i] = j.check(f)
		}
		if outcomes[i].Found() {
			j.taken = append(j.taken, claim{f, outcomes[i].Items})
		}
	}
	j.hearRest(outcomes)
	for i, f := range k.Fields {
		j.fillRows(f, []string{f.Name}, []*Outcome{&outcomes[i]}, []Given{opts.Given[f.Name]})
	}
	if !opts.PrimaryOnly {
		refusal = j.verdict(outcomes)
	}
	return outcomes, refusal
}

// take accepts the caller's elements.
func (j *judge) take(f *Field, given Given) Outcome {
	o := Outcome{Status: Primary, Confidence: 1, layout: f.Layouts[0], settled: true, firm: true}
	for _, n := range given.Nodes {
		if n > dom.Root && int(n) < j.Len() {
			o.Items = append(o.Items, read.Item{Node: n, Text: read.Reader{Element: true}.Text(j.Page.Page, n)})
		}
	}
	if i := slices.IndexFunc(f.Layouts, func(l *Layout) bool {
		return len(o.Items) > 0 && len(l.Profile.Looks) > 0 && l.Profile.Looks[0].Places.has(j.place(o.Items[0].Node))
	}); i > 0 {
		o.layout = f.Layouts[i]
	}
	return o
}

// hearRest hears the fields that are still open. The surest is decided first, since
// what one field takes another cannot have.
func (j *judge) hearRest(outcomes []Outcome) {
	open := map[int]*Hearing{}
	for i, f := range j.Fields {
		switch {
		case outcomes[i].Status != 0:
		case 2*len(j.taken) >= len(j.Fields) && j.Oracle == nil && j.plainlyAbsent(f):
			outcomes[i] = Outcome{Status: Absent, Reason: absentReason, firm: true}
		default:
			open[i] = j.hear(f, []string{f.Name}, nil)
		}
	}
	for len(open) > 0 {
		next := -1
		for i := range j.Fields {
			if open[i] != nil && (next < 0 || open[i].lead > open[next].lead) {
				next = i
			}
		}
		if outcomes[next] = j.rule(open[next]); outcomes[next].Found() {
			j.taken = append(j.taken, claim{j.Fields[next], outcomes[next].Items})
		}
		delete(open, next)
	}
}

// Run returns what a wrapper reads in a scope.
func (w *Wrapper) Run(p *read.Page, scope expr.Scope) []read.Item {
	nodes, attr := w.XPath.Select(p.Index, scope)
	r := w.Reader
	if attr != "" {
		r.Attr = attr
	}
	return r.Read(p, nodes)
}

// One returns the single value among the items: the first, if all are the same or they are a script's.
func One(items []read.Item) ([]read.Item, bool) {
	for _, item := range items {
		if item.Node != items[0].Node && !read.Same(item.Text, items[0].Text) {
			return items[:1], false
		}
	}
	return items[:min(len(items), 1)], len(items) > 0
}

func sameTexts(a, b []read.Item) bool {
	return slices.EqualFunc(a, b, func(x, y read.Item) bool { return read.Same(x.Text, y.Text) })
}

var errPlaceholder = errors.New("a script has not filled it in")

// isPlaceholder reports whether a text is what templates and scripts leave where they have no value.
func isPlaceholder(text string) bool {
	switch text {
	case "undefined", "NaN", "[object Object]":
		return true
	}
	return len(text) < 80 && (strings.Contains(text, "{{") && strings.Contains(text, "}}") || strings.HasPrefix(text, "${") && strings.HasSuffix(text, "}"))
}

// invalid returns the objection to most of the items, the user's or our own, if there is one.
func (j *judge) invalid(f *Field, path []string, items []read.Item) error {
	if f.Kind == Records || f.Kind == Elements {
		return nil
	}
	var first error
	objections := 0
	for _, item := range items {
		var err error
		if isPlaceholder(item.Text) && !f.Layouts[0].Profile.Values.has(textMark(item.Text)) {
			err = errPlaceholder
		} else if j.Validate != nil {
			err = j.Validate(path, item.Text)
		}
		if first = cmp.Or(first, err); err != nil {
			objections++
		}
	}
	if 2*objections <= len(items) {
		return nil
	}
	return first
}
