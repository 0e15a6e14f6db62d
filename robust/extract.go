package robust

import (
	"cmp"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/assign"
	"github.com/collyheal/collyheal/robust/internal/decide"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// DefaultMinConfidence is the least confidence at which a value is accepted.
const DefaultMinConfidence = 0.84

// ExtractOptions are the settings of [Set.Extract]. The zero value is ready to use.
type ExtractOptions struct {
	// MinConfidence is the least confidence to accept; 0 means [DefaultMinConfidence].
	MinConfidence float64
	// PrimaryOnly uses each field's primary alone and unchecked.
	PrimaryOnly bool
	// Validate rejects texts that cannot be the field. The path of a cell is its
	// records' name and then its own.
	Validate func(path []string, text string) error
	// Given points at elements that the caller has already found, for [Elements] fields.
	// They are taken as they are, and whatever has no nodes here is searched within them.
	Given Labels
	// Trace fills in [Value.Trace].
	Trace bool
}

// Extract decides every field on a page.
func (s *Set) Extract(on Page, opts ExtractOptions) Result {
	if on.Tree == nil {
		return s.Refuse("there is no page")
	}
	p := s.unfolded(on, opts)
	result := s.decide(p, opts)
	if !opts.PrimaryOnly {
		result = s.withListsInData(result, p, opts)
	}
	return result
}

// withListsInData looks in a page's data for the lists of records that its markup has lost.
// It takes one only with all its cells, since data is full of lists that nobody sees.
func (s *Set) withListsInData(result Result, p *read.Page, opts ExtractOptions) Result {
	lost := slices.DeleteFunc(slices.Clone(s.core().Fields()), func(f *schema.Field) bool {
		status := result.Fields[f.Name].Status
		isSettled := status.Found() || status == Absent && f.Optional()
		return f.Kind != schema.Records || isSettled
	})
	if len(lost) == 0 || slices.ContainsFunc(s.core().Learnt().Unfolded(), read.Crease.IsData) {
		return result
	}
	withData := p.Unfold([]read.Crease{read.Data}, nil)
	if withData == p {
		return result
	}
	again := s.decide(withData, opts)
	for _, f := range lost {
		if !again.Fields[f.Name].isWhole() {
			continue
		}
		if result.Refusal != "" {
			return again
		}
		result.Fields[f.Name] = again.Fields[f.Name]
	}
	return result
}

// isWhole reports whether a list has rows, and none of their cells has failed.
func (v Value) isWhole() bool {
	for _, row := range v.Items {
		for _, cell := range row.Fields {
			if cell.Status == Failed {
				return false
			}
		}
	}
	return v.Status.Found()
}

func (s *Set) decide(p *read.Page, opts ExtractOptions) Result {
	settings := assign.Defaults(cmp.Or(opts.MinConfidence, DefaultMinConfidence))
	settings.Past = s.core().Past
	settings.Decide.PrimaryOnly = opts.PrimaryOnly
	settings.Decide.Validate = opts.Validate
	settings.Decide.Given = given(opts.Given)
	surveyed := page.New(p)
	hearing := decide.Hear(s.core().Informed(), surveyed, settings.Decide)
	if hearing.Refusal == "" && !opts.PrimaryOnly {
		assign.Cells(surveyed, hearing, settings)
	}
	result := s.Refuse(hearing.Refusal)
	for i, f := range s.core().Informed().Fields {
		v := result.Fields[f.Name]
		if hearing.Refusal == "" {
			v = valueOf(p, f, hearing.Outcome(i, 0), dom.Root)
		}
		if opts.Trace {
			v.Trace = trace(p, p.Scope(dom.Root), f, hearing.Outcome(i, 0), v)
			traceFailedCells(p, hearing.Outcome(i, 0), v)
		}
		result.Fields[f.Name] = v
	}
	return result
}

// Refuse returns the result for a page that is known to be none of the set's, such as an
// error page: every field has failed for the reason given.
func (s *Set) Refuse(reason string) Result {
	result := Result{Fields: make(map[string]Value, len(s.core().Fields())), Refusal: reason}
	for _, f := range s.core().Fields() {
		result.Fields[f.Name] = Value{Node: dom.None, Status: Failed, Reason: reason}
	}
	return result
}

func given(labels Labels) map[string]decide.Given {
	if len(labels) == 0 {
		return nil
	}
	all := make(map[string]decide.Given, len(labels))
	for name, label := range labels {
		g := decide.Given{Nodes: label.Nodes}
		for _, row := range label.Rows {
			g.Cells = append(g.Cells, given(row))
		}
		all[name] = g
	}
	return all
}

func valueOf(p *read.Page, f *schema.Field, o *decide.Outcome, scope dom.Node) Value {
	v := Value{Node: dom.None, Status: Status(o.Status.String()), Reason: o.Reason, Reviewed: o.Reviewed, variety: o.Variety}
	if !o.Found() || len(o.Items) == 0 {
		return v
	}
	v.kind = Kind(f.Kind)
	v.Node = p.Sent(o.Items[0].Node)
	v.Confidence = min(o.Confidence, maxConfidence)
	v.Corroborated = o.Corroborated
	if o.Wrapper != nil {
		v.Wrapper = o.Wrapper.XPath.String()
	} else if o.Status == decide.Relocated {
		v.Wrapper = p.PathTo(scope, read.Nodes(o.Items)).String()
	}
	if f.Kind == schema.Text {
		v.Text = o.Items[0].Text
		return v
	}
	v.Items = make([]Value, len(o.Items))
	for i, item := range o.Items {
		v.Items[i] = Value{Node: p.Sent(item.Node), Status: v.Status, Confidence: v.Confidence}
		if f.Kind != schema.Records {
			v.Items[i].Text = item.Text
		}
		if o.Cells != nil {
			v.Items[i].Fields = make(map[string]Value, len(o.Columns))
			for k, cell := range o.Columns {
				v.Items[i].Fields[cell.Name] = valueOf(p, cell, &o.Cells[i][k], item.Node)
			}
		}
	}
	return v
}

// maxConfidence is as sure as a figure fitted on some thousand values can be.
const maxConfidence = 0.999
