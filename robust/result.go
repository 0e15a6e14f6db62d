package robust

import "github.com/collyheal/collyheal/robust/dom"

// A Status says how a value was found, or that there is none.
type Status string

// The statuses, from best to worst.
const (
	Primary   Status = "primary"   // by the field's best wrapper
	Fallback  Status = "fallback"  // by a runner-up
	Relocated Status = "relocated" // by its looks, with no wrapper behind it
	Absent    Status = "absent"    // the page is as we know it, and does not have the field
	Failed    Status = "failed"    // the field may be there, but nothing is sure enough
)

// Found reports whether a value goes with the status.
func (s Status) Found() bool { return s == Primary || s == Fallback || s == Relocated }

// A Result is what a [Set] made of one page.
type Result struct {
	// Fields holds every field of the set.
	Fields map[string]Value
	// Refusal says why this is not one of the set's pages, such as a block page,
	// and is empty if it is one. All fields of a refused page have failed.
	Refusal string
}

// A Value is one field, one item of a list, or one row, with the evidence for it.
type Value struct {
	// Text is the value of a [Text] field or of a list's item.
	Text string
	// Node is where Text was read, or a row's first element; [dom.None] if there is none.
	Node dom.Node
	// Items holds the items or rows of a [List], [Records] or [Elements] field.
	Items []Value
	// Fields holds every cell of a row.
	Fields map[string]Value

	// Status of records is that of their weakest cell that has a value.
	Status Status
	// Confidence estimates the chance that a found value is right. Each cell has its own.
	Confidence float64
	// Corroborated says that two sources that can fail apart agreed on a found value, such as
	// its label and its place, or two copies of it.
	Corroborated bool
	// Reviewed says that someone has answered a question or rejected a repair for this field, on such pages.
	Reviewed bool
	// Wrapper is the XPath that found the value; for a relocated one, a path to it.
	Wrapper string
	// Reason says why there is no value, or why the primary did not give it.
	Reason string
	// Trace is set under [ExtractOptions.Trace]: for a page's own fields, and for the first failed cell of each column.
	Trace *Trace

	kind    Kind
	variety bool
}

// Healed reports whether the value was found in spite of a change. Pages of an unchanged site differ too:
// a runner-up that reads a second copy of the value, where the examples had one, has healed nothing.
func (v Value) Healed() bool { return v.Status.Found() && v.Status != Primary && !v.variety }

// A Trace shows how a field was decided.
type Trace struct {
	// Trials has what each of the field's wrappers selected, each layout's primary first.
	Trials []Trial
	// Candidates has the best few of the values that the scorer weighed, best first.
	// It is empty where the primary passed its checks.
	Candidates []Candidate
}

// A Trial is one wrapper run on one page.
type Trial struct {
	Wrapper  Wrapper
	Revision int
	Nodes    []dom.Node
	Texts    []string
	// Agrees says that the wrapper gave the field's value, or nothing for an absent field.
	Agrees bool
}

// A Candidate is a value that the scorer weighed.
type Candidate struct {
	Nodes      []dom.Node
	Texts      []string
	Confidence float64
	// Evidence is what counted most, for and against.
	Evidence []Evidence
}

// Evidence is one term of a candidate's score, in log-odds.
type Evidence struct {
	Name   string
	Weight float64
}
