package robust

import (
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/decide"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/score"
)

// Bounds on a trace.
const (
	tracedCandidates = 5
	tracedEvidence   = 6
)

func trace(p *read.Page, scope expr.Scope, f *schema.Field, o *decide.Outcome, v Value) *Trace {
	t := &Trace{}
	for _, variant := range f.Variants {
		for _, w := range variant.Wrappers {
			items := w.Run(p, scope)
			trial := Trial{Wrapper: describeWrapper(w), Revision: variant.Revision, Nodes: sent(p, items), Texts: read.Texts(items)}
			trial.Agrees = v.Status == Absent && len(items) == 0 || v.Status.Found() && agrees(f, items, o.Items)
			t.Trials = append(t.Trials, trial)
		}
	}
	if o.Contest == nil {
		return t
	}
	for i, e := range o.Contest.Entries[:min(len(o.Contest.Entries), tracedCandidates)] {
		c := Candidate{Nodes: sent(p, e.Items), Texts: read.Texts(e.Items), Confidence: e.Chance}
		if i == 0 && v.Status.Found() {
			c.Confidence = o.Contest.Confidence
		}
		for _, term := range o.Contest.Terms(e, score.Fitted(), tracedEvidence) {
			c.Evidence = append(c.Evidence, Evidence(term))
		}
		t.Candidates = append(t.Candidates, c)
	}
	return t
}

// traceFailedCells traces each column of a list in the first row in which it has failed.
func traceFailedCells(p *read.Page, o *decide.Outcome, list Value) {
	if len(list.Items) != len(o.Cells) {
		return
	}
	for k, column := range o.Columns {
		i := slices.IndexFunc(o.Cells, func(row []decide.Outcome) bool { return row[k].Status == decide.Failed })
		if i < 0 || column.Above {
			continue
		}
		cell := list.Items[i].Fields[column.Name]
		cell.Trace = trace(p, p.Records(read.Nodes(o.Items), o.Run())[i], column, &o.Cells[i][k], cell)
		list.Items[i].Fields[column.Name] = cell
	}
}

// sent returns the items' nodes in the caller's tree.
func sent(p *read.Page, items []read.Item) []dom.Node {
	nodes := read.Nodes(items)
	for i, n := range nodes {
		nodes[i] = p.Sent(n)
	}
	return nodes
}

func agrees(f *schema.Field, items, chosen []read.Item) bool {
	if f.Kind == schema.Text {
		items, _ = read.One(items)
		return len(items) == 1 && read.Same(items[0].Text, chosen[0].Text)
	}
	return read.SameTexts(items, chosen)
}
