// Package change is the contract between collyheal and a change model.
//
// A model answers one question: what might these pages look like next? Each
// answer is a [Future], a script of edits to a page's tree. Nodes keep their
// identity through a script, so the host can tell whether a wrapper still finds
// its target, and the model needs to know nothing of wrappers or XPath.
package change

import (
	"context"

	"github.com/collyheal/collyheal/robust/dom"
)

// A Model samples futures. The same request must give the same response, and
// calls may come from several goroutines at once.
type Model interface {
	Futures(ctx context.Context, req Request) (Response, error)
}

// A Request asks for futures of some pages of one site.
type Request struct {
	Pages []*dom.Tree
	// Count is the number of futures wanted for each page.
	Count int
	// Seed is the only source of chance that a model may use.
	Seed uint64
	// Params is the file of a trained model, or nil for the model's own default.
	Params []byte
}

// A Response answers a [Request].
type Response struct {
	// Futures holds Count futures for each page, in the order of the pages.
	Futures [][]Future
}

// A Future is a script of edits, applied in order.
//
// Edits name nodes by their number in the page. A node that an edit creates takes
// the next free number, starting at the page's Len. A [Script] keeps that count.
type Future []Edit

// An Edit is one step of a [Future]. Its [Op] says which other fields count.
type Edit struct {
	Op   Op
	Node dom.Node
	// Parent and Before give a place: among the children of Parent, before the
	// child Before, or last if that is [dom.None].
	Parent, Before dom.Node
	Adopt          int32
	Name           string
	Old, Value     string
}

// An Op is a kind of edit.
type Op uint8

// The first three are the edits of Dalvi, Bohannon and Sha (SIGMOD 2009).
const (
	// Insert puts a new element Name in a place, where it adopts the Adopt siblings
	// before it. Without a Name, it puts a new text node Value there.
	Insert Op = iota + 1
	// Delete takes Node away and leaves its children in its place.
	Delete
	// Relabel changes the tag of Node to Name.
	Relabel
	// Remove takes Node away with all that it holds.
	Remove
	// Clone puts a copy of Node's subtree, as it is in the unedited page, in a place.
	// The copy's nodes are numbered in document order.
	Clone
	// Move takes Node and all that it holds to a place.
	Move
	// SetText changes the text node Node to Value. This is also how JSON in a script changes.
	SetText
	// SetAttr sets the attribute Name of Node to Value.
	SetAttr
	// DropAttr takes the attribute Name from Node.
	DropAttr
	// Rename replaces Old by Value in every attribute Name of the page: a token in
	// "class", the whole value in any other. An empty Value drops it. All renamings
	// take effect together, after the other edits.
	Rename
)

var opNames = [...]string{"unknown edit", "insert", "delete", "relabel", "remove", "clone", "move",
	"set text", "set attribute", "drop attribute", "rename"}

// String returns the edit's name in plain words.
func (op Op) String() string {
	if int(op) >= len(opNames) {
		op = 0
	}
	return opNames[op]
}
